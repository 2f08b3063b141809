use leptos::prelude::*;
use serde_json::{Value, json};
use terrace::chart::lab;
use terrace::export::script;
use terrace::lab::{Figure, LabError, Setting, Study, Sweep, TestError};
use terrace::wording::to_step;
use terrace::worker::{Failure, TableOneJob};

use super::Stage;
use crate::link::{Activity, Link};
use crate::store::Store;
use crate::study::{StudyRun, StudyView, SweepFields};
use crate::widgets::{Chart, Checkbox, NumberField, Progress, Select, Table};

#[component]
pub(super) fn Studies(stage: Stage, store: Store, run: StudyRun) -> impl IntoView {
    let (trials, with_ours, setting) =
        (RwSignal::new(100), RwSignal::new(true), RwSignal::new(Setting::Deviation));
    let contenders = move |figure: Figure| {
        let mut all = figure.contenders();
        all.truncate(all.len() - usize::from(!with_ours.get()));
        all
    };
    let start = move |title: &str, sweeps: Result<Vec<Sweep>, LabError>, mut options: Value| {
        let (trials, seed) = (trials.get(), stage.scene.read().seed);
        (options["trials"], options["seed"]) = (trials.into(), seed.into());
        run.start(
            sweeps.map(|sweeps| Study { title: title.to_owned(), sweeps, trials, seed: seed.into() }),
            script::of_study("study", &options),
        );
    };
    let figure = move |(figure, number): (Figure, u8)| {
        let start = move |_| {
            let (placement, estimators) = (stage.scenario.read().placement, contenders(figure));
            start(
                figure.title(),
                Ok(figure.sweeps(placement, &estimators)),
                json!({ "figure": number, "placement": placement, "estimators": estimators }),
            );
        };
        view! { <button title=figure.title() on:click=start>"Figure "{number}</button> }
    };
    let settings = Signal::derive(move || {
        Setting::ALL.map(|setting| (setting, setting.label(&stage.scenario.read()).to_owned())).to_vec()
    });
    let sweep = move |values: Vec<f64>| {
        let (scenario, setting, estimators) = (stage.scenario.get(), setting.get(), contenders(Figure::One));
        let sweeps = Sweep::of(&scenario, setting, &values, &estimators).map(|sweep| vec![sweep]);
        start(
            "A sweep of the playground's scene",
            sweeps,
            json!({ "sweep": setting, "values": values, "scenario": scenario, "estimators": estimators }),
        );
    };
    view! {
        <main class="screen two" aria-busy=move || run.is_running.get().to_string()>
            <section class="side data" aria-label="Choose a study">
                <div class="group">
                    <h2>"The paper's figures"</h2>
                    <div class="pair">{Figure::ALL.into_iter().zip(1..).map(figure).collect_view()}</div>
                    <div class="inline">
                        <NumberField label="Trials" whole=true range=1.0..=10_000.0 value=Signal::derive(move || Some(trials.get() as f64)) set=move |count: f64| trials.set(count as usize) />
                    </div>
                    <Checkbox label="Add the adaptive estimator" value=with_ours set=move |is_on| with_ours.set(is_on) />
                    <p class="aside">"The seed, and where the deviating points lie, are the playground's."</p>
                </div>
                <div class="group">
                    <h2>"Sweep one setting"</h2>
                    <Select label="Setting" options=settings value=setting set=move |chosen| setting.set(chosen) />
                    <SweepFields usual=Signal::derive(move || setting.get().usual_values(&stage.scenario.read())) start=sweep />
                    <p class="aside">"All else is as in the playground."</p>
                </div>
            </section>
            <div class="fit sheets">
                <p class="lead" hidden=move || run.has_results()>"Choose a figure, and watch it fill in. Each point is the mean squared error over many simulated data sets."</p>
                <StudyView run />
                <div class="evidence">
                    <section>
                        <h2>"A short source can hurt"</h2>
                        <p class="aside">"Figure 2 in theory, up to constants. Under equal weights the pool peaks at eight sources. Under precision weights every source helps."</p>
                        <Chart plot=Signal::derive(|| Some(lab::turning_point(0))) label="What the pool is worth, as ever shorter sources are added" />
                    </section>
                    <TableOne store />
                </div>
            </div>
        </main>
    }
}

#[component]
fn TableOne(store: Store) -> impl IntoView {
    let (link, result) = (Link::<TableOneJob>::new(), RwSignal::new(None::<Result<Vec<TestError>, Failure>>));
    let target =
        move || store.listing.get().target().map_or("no data yet".to_owned(), |item| item.label.clone());
    let run = move |_| {
        if let Some(request) = store.request() {
            link.send(TableOneJob(request), move |errors| result.set(Some(errors)));
        }
    };
    let rows = Signal::derive(move || {
        let errors = result
            .get()
            .and_then(Result::ok)
            .into_iter()
            .flatten()
            .map(|row| vec![row.name, to_step(row.error, 1e-4)]);
        [vec!["Estimator".to_owned(), "Test error".to_owned()]].into_iter().chain(errors).collect()
    });
    view! {
        <section class="table-one">
            <h2>"Table 1, on your data"</h2>
            <p class="aside">
                "On the Estimate screen's target ("{target}") and sources. Every other value is fitted, and the rest are the test. All is standardised, so a flat fit scores just under 1."
            </p>
            <button on:click=run disabled=move || store.listing.read().target().is_none()>"Run the protocol"</button>
            <Progress activity=link.activity doing="Fitting" cancel=move || link.stop(Activity::Idle) />
            {move || result.get().and_then(Result::err).map(|failure| view! { <p class="problem" role="alert">{failure.message}</p> })}
            <Table label="Test errors" rows />
        </section>
    }
}
