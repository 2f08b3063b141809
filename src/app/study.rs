//! A study on a pool of workers, with charts that fill in as trials arrive.

use std::{collections::VecDeque, time::Duration};

use leptos::prelude::*;
use terrace::chart::{Ink, lab};
use terrace::export::Sheet;
use terrace::lab::{Batch, Results, Study};
use terrace::wording::{brief, grouped, sentence};
use terrace::worker::{Subject, TrialsJob};

use crate::display::Display;
use crate::lasting::LastingSignal;
use crate::link::{Activity, Link};
use crate::takeaway::{Dossier, offer};
use crate::widgets::{Chart, Table, TextField};

const MOST_WORKERS: f64 = 8.0;
const REDRAW_EVERY: Duration = Duration::from_millis(120);

#[derive(Clone, Copy)]
pub struct StudyRun {
    pool: StoredValue<Vec<Link<TrialsJob>>>,
    queue: StoredValue<VecDeque<Batch>>,
    results: LastingSignal<Option<Results>>,
    is_redraw_due: StoredValue<bool>,
    /// For the JavaScript API, to run the same study.
    script: StoredValue<String>,
    pub is_running: LastingSignal<bool>,
    problem: LastingSignal<Option<String>>,
}

impl StudyRun {
    pub fn new() -> Self {
        let workers = window().navigator().hardware_concurrency().clamp(1.0, MOST_WORKERS) as usize;
        Self {
            pool: StoredValue::new((0..workers).map(|_| Link::new()).collect()),
            queue: StoredValue::default(),
            results: LastingSignal::default(),
            is_redraw_due: StoredValue::new(false),
            script: StoredValue::default(),
            is_running: LastingSignal::new(false),
            problem: LastingSignal::default(),
        }
    }

    pub fn start(self, study: Result<Study, impl ToString>, script: String) {
        match study
            .map_err(|error| error.to_string())
            .and_then(|study| Results::new(study).map_err(|error| error.to_string()))
        {
            Ok(results) => {
                self.stop(None);
                self.script.set_value(script);
                self.queue.set_value(results.batches().into());
                self.results.set(Some(results));
                self.is_running.set(true);
                self.pool.get_value().into_iter().for_each(|link| self.feed(link));
            }
            Err(message) => self.problem.set(Some(sentence(&message))),
        }
    }

    fn stop(self, problem: Option<String>) {
        self.pool.get_value().into_iter().for_each(|link| link.stop(Activity::Idle));
        self.problem.set(problem);
        self.is_running.set(false);
        self.results.notify();
    }

    fn feed(self, link: Link<TrialsJob>) {
        let next = self.queue.write_value().pop_front();
        let Some(batch) = next else {
            let is_finished = !self.pool.read_value().iter().any(|link| link.is_busy());
            return if is_finished {
                self.stop(None)
            };
        };
        link.send(TrialsJob(batch.clone()), move |outcomes| match outcomes {
            Ok(outcomes) => {
                self.results.update_untracked(|results| {
                    results.as_mut().map(|results| results.record(&batch, outcomes))
                });
                self.redraw_soon();
                self.feed(link);
            }
            Err(failure) => self.stop(Some(failure.message)),
        });
    }

    fn redraw_soon(self) {
        if !std::mem::replace(&mut *self.is_redraw_due.write_value(), true) {
            let redraw = move || {
                self.is_redraw_due
                    .try_update_value(|is_due| *is_due = false)
                    .into_iter()
                    .for_each(|()| self.results.notify())
            };
            set_timeout(redraw, REDRAW_EVERY);
        }
    }

    pub fn has_results(self) -> bool {
        self.results.read().is_some()
    }

    fn read<T>(self, read: impl FnOnce(&Results) -> T) -> Option<T> {
        self.results.read().as_ref().map(read)
    }
}

#[component]
pub fn StudyView(run: StudyRun) -> impl IntoView {
    let display = use_context::<Display>();
    offer(move || {
        let results = run.results.get()?;
        let (Study { title, trials, seed, .. }, (done, all)) = (results.study.clone(), results.progress());
        let method = format!(
            "Each point is a mean over up to {trials} simulated data sets from seed {seed}, with its standard error. {done} of {all} trials were run. The script has every setting."
        );
        let dossier = Dossier {
            answer: title,
            sections: vec![("Methods", vec![method, run.script.get_value()])],
            script: run.script.get_value(),
            sheets: Vec::new(),
        };
        Some(dossier.with_sheet("Study results", Subject::Sheet(Sheet::of_study(&results))))
    });
    let panels = Memo::new(move |_| {
        run.read(|results| results.study.sweeps.iter().map(|sweep| sweep.title.clone()).collect::<Vec<_>>())
            .unwrap_or_default()
    });
    let status = move || {
        let (done, all) = run.read(Results::progress)?;
        let end = if run.is_running.get() || done == all { "" } else { ", then stopped" };
        Some(format!("{} of {} trials{end}", grouped(done as u64), grouped(all as u64)))
    };
    let keys = Memo::new(move |_| {
        run.read(|results| {
            results.study.sweeps.first().map(|sweep| {
                results.study.names().into_iter().zip(lab::styles(&sweep.points[0].1)).collect::<Vec<_>>()
            })
        })
        .flatten()
    });
    let key = move |(name, (ink, is_dashed)): (String, (Ink, bool))| {
        let colour = move || display.map(|display| display.theme.get().css(ink)).unwrap_or_default();
        view! { <li><span class="swatch" class:dashed=is_dashed style:color=colour />{name}</li> }
    };
    let panel = move |(place, title): (usize, String)| {
        let summaries = Memo::new(move |_| {
            run.read(|results| results.study.sweeps.get(place).map(|sweep| results.summaries(sweep)))
                .flatten()
                .unwrap_or_default()
        });
        let plot = Signal::derive(move || {
            let summaries = summaries.read();
            run.results.with_untracked(|results| {
                Some(lab::losses(results.as_ref()?.study.sweeps.get(place)?, &summaries))
            })
        });
        let right = move || {
            let shares: Vec<String> = summaries
                .read()
                .iter()
                .filter(|point| !point.right.is_nan())
                .map(|point| format!("{:.0}%", 100.0 * point.right))
                .collect();
            (!shares.is_empty()).then(|| format!("True set found: {}", shares.join(", ")))
        };
        view! { <li><h3>{title.clone()}</h3><Chart plot label=title class="panel" shares_legend=true /><p class="aside">{right}</p></li> }
    };
    let table = Signal::derive(move || {
        let rows = |results: &Results| {
            let header =
                ["Panel".to_owned(), "Value".to_owned()].into_iter().chain(results.study.names()).collect();
            let points = results.study.sweeps.iter().flat_map(|sweep| {
                results.summaries(sweep).into_iter().map(|point| (sweep.title.clone(), point))
            });
            let row = |(title, point): (String, terrace::lab::Summary)| {
                let losses = point.means.iter().zip(&point.standard_errors).map(|(&mean, &error)| {
                    format!(
                        "{} ({})",
                        brief(mean),
                        terrace::wording::to_step(error, terrace::wording::last_place(mean, 3))
                    )
                });
                [title, point.value.to_string()].into_iter().chain(losses).collect()
            };
            [header].into_iter().chain(points.map(row)).collect()
        };
        (!run.is_running.get()).then(|| run.read(rows)).flatten().unwrap_or_default()
    });
    view! {
        {move || run.problem.get().map(|problem| view! { <p class="problem" role="alert">{problem}</p> })}
        <section class="study" hidden=move || panels.read().is_empty()>
            <div class="title">
                <h2>{move || run.read(|results| results.study.title.clone())}</h2>
                <span class="aside" data-trials>{status}</span>
                <Show when=move || run.is_running.get()>
                    <progress aria-label="Trials done" value=move || run.read(Results::progress).map(|(done, all)| done as f64 / all as f64) />
                    <button on:click=move |_| run.stop(None)>"Cancel"</button>
                </Show>
            </div>
            <ul class="keys">{move || keys.get().into_iter().flatten().map(key).collect_view()}</ul>
            <ul class="panels">{move || panels.get().into_iter().enumerate().map(panel).collect_view()}</ul>
            <details class="fold">
                <summary>"Means and standard errors"</summary>
                <Table label="Means and standard errors" rows=table />
            </details>
        </section>
    }
}

/// The values of a sweep, and the button that starts it.
#[component]
pub fn SweepFields(usual: Signal<Vec<f64>>, #[prop(into)] start: Callback<(Vec<f64>,)>) -> impl IntoView {
    let (text, is_wrong) = (RwSignal::new(String::new()), RwSignal::new(false));
    let usual = Memo::new(move |_| usual.get().iter().map(f64::to_string).collect::<Vec<_>>().join(" "));
    Effect::new(move || text.set(usual.get()));
    let run = move |_| {
        let values: Result<Vec<f64>, _> =
            text.get().split_whitespace().map(|word| word.trim_end_matches([',', ';']).parse()).collect();
        is_wrong.set(values.is_err());
        values.into_iter().for_each(|values| start.run((values,)));
    };
    view! {
        <TextField label="Values" value=text set=move |typed| text.set(typed) />
        <p class="problem" role="alert" hidden=move || !is_wrong.get()>"Enter numbers with spaces between them, such as 0.5 1 2."</p>
        <button on:click=run>"Run the sweep"</button>
    }
}
