//! The Lab: a playground, studies and lessons, all on simulated data.

mod controls;
mod lessons;
mod sketch;
mod studies;
mod truth;

use std::time::Duration;

use leptos::prelude::*;
use terrace::analysis::Request;
use terrace::export::script;
use terrace::lab::{Draw, LESSONS, Scenario, Scene};
use terrace::wording::sentence;
use terrace::worker::DrawJob;

use crate::analysis::Analysis;
use crate::lasting::{LastingMemo, LastingSignal};
use crate::link::{Activity, Link};
use crate::results::{Evidence, Fit};
use crate::route::{Route, Tabs};
use crate::saving::{CopyButton, at_hand};
use crate::settings::SettingsPanel;
use crate::shared::Shared;
use crate::store::Store;
use crate::study::StudyRun;
use crate::takeaway::offer;
use crate::timing::Delay;

/// Browsers limit how often the address may be rewritten.
const REWRITE_AFTER: Duration = Duration::from_millis(250);
/// More values than this are drawn by a worker, and the last draw stays on show meanwhile.
const MOST_DRAWN_HERE: usize = 200_000;

/// A scene, and the data drawn from it.
#[derive(Clone, Copy)]
struct Stage {
    scene: LastingSignal<Scene>,
    scenario: LastingMemo<Scenario>,
    draw: LastingMemo<Shared<Draw>>,
    link: Link<DrawJob>,
    problem: LastingSignal<Option<String>>,
}

impl Stage {
    fn new() -> Self {
        let scene = LastingSignal::new(Scene::default());
        let scenario = LastingMemo::new(move |_| scene.read().scenario.clone());
        let job = Memo::new(move |_| DrawJob(scenario.get(), scene.read().seed));
        let is_large = |DrawJob(scenario, _): &DrawJob| scenario.sources * scenario.points > MOST_DRAWN_HERE;
        let (link, problem) = (Link::new(), LastingSignal::default());
        let arrived = RwSignal::new(None::<(DrawJob, Shared<Draw>)>);
        Effect::new(move || {
            let job = job.get();
            if !is_large(&job) {
                arrived.set(None);
                return link.stop(Activity::Idle);
            }
            link.send(job.clone(), move |draw| match draw {
                Ok(draw) => arrived.set(Some((job, Shared::new(draw)))),
                Err(failure) => problem.set(Some(failure.message)),
            });
        });
        let draw = LastingMemo::new(move |last: Option<&Shared<Draw>>| match (job.get(), last) {
            (job, Some(last)) if is_large(&job) => {
                arrived.get().filter(|(done, _)| *done == job).map_or_else(|| last.clone(), |(_, draw)| draw)
            }
            (job, _) => Shared::new(job.run()),
        });
        Self { scene, scenario, draw, link, problem }
    }

    fn is_drawing(self) -> bool {
        *self.link.activity.read() != Activity::Idle
    }

    fn edit(self, change: impl FnOnce(&mut Scenario)) {
        let result = self.scene.write().change_scenario(change);
        self.problem.set(result.err().map(|error| sentence(&error.to_string())));
    }

    /// Takes the scene from a link if there is one, and otherwise `usual`.
    fn open(self, link: &str, usual: Option<Scene>) {
        let linked = (!link.is_empty()).then(|| Scene::from_link(link)).transpose();
        self.problem.set(
            linked
                .as_ref()
                .err()
                .map(|error| sentence(&error.to_string()) + " The usual scene is shown in its place."),
        );
        if let Some(scene) = linked.ok().flatten().or(usual) {
            self.scene.set(scene);
        }
    }

    fn analysis(self) -> Analysis {
        let settings = Signal::derive(move || self.scene.read().settings.clone());
        let request = Signal::derive(move || {
            let draw = self.draw.get();
            Some(Request {
                settings: settings.get(),
                ..Request::new(draw.target.clone(), draw.sources.clone())
            })
        });
        let mut analysis = Analysis::new(
            request,
            settings,
            Callback::new(move |settings| self.scene.write().settings = settings),
        );
        let truth = Memo::new(move |_| Some(self.draw.read().truth.clone().into()));
        analysis.truth = truth.into();
        offer(move || {
            let mut dossier = analysis
                .dossier(|request, nearest| script::of_scene(&self.scene.read(), request, nearest))?;
            let scene = (!self.is_drawing()).then(|| self.scene.read())?;
            dossier.sections.insert(
                0,
                (
                    "Simulation",
                    vec![format!(
                        "Seed {}, with the settings {}.",
                        scene.seed,
                        script::literal(&scene.scenario)
                    )],
                ),
            );
            Some(dossier)
        });
        analysis
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Playground,
    Studies,
    Lesson,
}

/// The playground keeps its scene while other screens are shown.
pub fn screen(route: Route, store: Store) -> ViewFn {
    let playground = Stage::new();
    (move || view! { <LabScreen route store playground /> }).into()
}

#[component]
fn LabScreen(route: Route, store: Store, playground: Stage) -> impl IntoView {
    let (classroom, run) = (Stage::new(), StudyRun::new());
    let lesson = Memo::new(move |_| {
        route
            .part(1)
            .strip_prefix("lesson-")?
            .parse::<usize>()
            .ok()?
            .checked_sub(1)
            .filter(|&k| k < LESSONS.len())
    });
    let tab = Memo::new(move |_| match route.part(1).as_str() {
        _ if lesson.get().is_some() => Tab::Lesson,
        "studies" => Tab::Studies,
        _ => Tab::Playground,
    });
    let stage = move || if tab.get() == Tab::Lesson { classroom } else { playground };
    let name = Signal::derive(move || match tab.get() {
        Tab::Playground => "playground".to_owned(),
        Tab::Studies => "studies".to_owned(),
        Tab::Lesson => format!("lesson-{}", lesson.get().unwrap_or(0) + 1),
    });
    let path = move || format!("/lab/{}/{}", name.get(), stage().scene.read().to_link());
    let follow = move || stage().open(&route.part(2), lesson.get().map(|k| LESSONS[k].scene()));
    untrack(follow);
    Effect::watch(move || route.part(2), move |_, _, _| follow(), false);

    let delay = Delay::new();
    Effect::new(move || {
        let path = path();
        delay.restart(REWRITE_AFTER, move || route.rewrite(&path));
    });
    let link = move || {
        route.rewrite(&path());
        window().location().href().unwrap_or_default()
    };

    let links = [("playground", "Playground"), ("studies", "Studies"), ("lesson-1", "Lessons")];
    let links = links.map(|(name, title)| (name.to_owned(), title, format!("#/lab/{name}"))).to_vec();
    let current =
        Signal::derive(move || if tab.get() == Tab::Lesson { "lesson-1".to_owned() } else { name.get() });
    view! {
        <div class="subhead">
            <Tabs label="Parts of the Lab" current links />
            <CopyButton label="Copy link" text=move || at_hand(&link()) />
        </div>
        {move || stage().problem.get().map(|problem| view! { <p class="problem banner" role="alert">{problem}</p> })}
        {move || match tab.get() {
            Tab::Playground => view! { <Playground stage=playground /> }.into_any(),
            Tab::Studies => view! { <studies::Studies stage=playground store run /> }.into_any(),
            Tab::Lesson => view! { <lessons::Lessons stage=classroom route place=Signal::derive(move || lesson.get().unwrap_or(0)) /> }.into_any(),
        }}
    }
}

#[component]
fn Playground(stage: Stage) -> impl IntoView {
    let analysis = stage.analysis();
    view! {
        <main class="screen" class:stale=move || analysis.is_stale() aria-busy=move || (analysis.is_busy() || stage.is_drawing()).to_string()>
            <Fit analysis />
            <controls::ScenarioPanel stage />
            <SettingsPanel analysis />
            <Evidence analysis>
                <sketch::DrawSignal stage />
                <sketch::PullSource stage analysis />
                <truth::TrueErrors stage analysis />
                <truth::Theory stage analysis />
            </Evidence>
        </main>
    }
}
