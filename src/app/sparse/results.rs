use leptos::prelude::*;
use terrace::chart::sparse;
use terrace::sparse::{MethodError, SparseReport};
use terrace::worker::{MethodErrorsJob, SparseJob};

use super::{Provenance, Regression, iterations::Iterations};
use crate::link::{Activity, Link};
use crate::shared::Shared;
use crate::widgets::{Chart, Progress, Table};

/// With more cells than this, the 25 refits of the held-out errors wait to be asked for.
const MOST_CELLS_UNASKED: usize = 200_000;

#[component]
pub(super) fn Results(
    regression: Regression,
    report: RwSignal<Option<Shared<SparseReport>>>,
    problem: RwSignal<Option<String>>,
    link: Link<SparseJob>,
) -> impl IntoView {
    let headline = move || match (problem.get(), report.get()) {
        (Some(problem), _) => problem,
        _ if *link.activity.read() == Activity::Cancelled => {
            "The fit was cancelled. Change a setting to fit again.".to_owned()
        }
        (_, report) => report.map_or("Fitting…".to_owned(), |report| report.headline()),
    };
    let notes = move || {
        report.get().map(|report| {
            report
                .against_truth()
                .into_iter()
                .chain(report.fit.notes.iter().map(|note| note.message.clone()))
                .collect::<Vec<_>>()
                .join(" ")
        })
    };
    let plot = move |draw: fn(&SparseReport) -> terrace::chart::Plot| {
        Signal::derive(move || Some(draw(&*report.get()?)))
    };
    let selected =
        Signal::derive(move || report.get().map(|report| report.selected_rows()).unwrap_or_default());
    view! {
        <div class="fit sheets">
            <h2 id="headline" class="headline short" aria-live="polite">{headline}</h2>
            <p class="aside fit-notes">{notes}</p>
            <div class="over-chart map">
                <Chart plot=plot(sparse::coefficient_map) label="The coefficients, by group" class="panel" />
                <Progress activity=link.activity doing="Fitting" cancel=move || link.stop(Activity::Cancelled) />
            </div>
            <div class="evidence">
                <section class="selected">
                    <h2>"Selected columns"</h2>
                    <Table label="Table of selected columns" rows=selected />
                    <p class="aside" hidden=move || selected.read().len() != 1>"None."</p>
                </section>
                <section>
                    <h2>"Fitted against observed"</h2>
                    <Chart plot=plot(sparse::fitted_against_observed) label="Fitted against observed" />
                </section>
                <HeldOut regression report />
                <Iterations report />
            </div>
            <Provenance />
        </div>
    }
}

#[component]
fn HeldOut(regression: Regression, report: RwSignal<Option<Shared<SparseReport>>>) -> impl IntoView {
    let (link, errors) =
        (Link::<MethodErrorsJob>::new(), RwSignal::new(None::<Result<Vec<MethodError>, String>>));
    let run = move || {
        link.send(MethodErrorsJob(regression.request.get_untracked()), move |result| {
            errors.set(Some(result.map_err(|failure| failure.message)))
        })
    };
    Effect::new(move || {
        link.drop_long_job();
        if report
            .get()
            .is_some_and(|report| report.observed.len() * report.scales.len() <= MOST_CELLS_UNASKED)
        {
            run();
        } else {
            link.stop(Activity::Idle);
            errors.set(None);
        }
    });
    view! {
        <section class="held-out">
            <h2>"Held-out error"</h2>
            <p class="aside">{move || errors.get().and_then(Result::err).unwrap_or("By five-fold cross-validation, with one standard error either way.".to_owned())}</p>
            <div class="over-chart">
                <Chart plot=Signal::derive(move || Some(sparse::method_errors(&errors.get()?.ok()?))) label="Each method's held-out error" />
                <Show when=move || errors.read().is_none() && *link.activity.read() == Activity::Idle && report.read().is_some()>
                    <button class="again" on:click=move |_| run()>"Compare the methods"</button>
                </Show>
                <Progress activity=link.activity doing="Refitting" cancel=move || link.stop(Activity::Idle) />
            </div>
        </section>
    }
}
