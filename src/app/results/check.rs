//! Did borrowing help? Held-out errors, and the residuals.

use leptos::prelude::*;
use terrace::analysis::Check;
use terrace::chart::adaptive;
use terrace::worker::{CheckJob, Failure};

use super::time_chart::TimeChart;
use crate::analysis::Analysis;
use crate::link::{Activity, Link};
use crate::widgets::{Chart, Progress};

#[component]
pub fn CheckSection(analysis: Analysis) -> impl IntoView {
    let (link, result) = (Link::<CheckJob>::new(), RwSignal::new(None::<Result<Check, Failure>>));
    let choices =
        analysis.setting(|settings| (settings.scale, settings.pooling, settings.width, settings.min_length));
    Effect::new(move || {
        analysis.data.track();
        choices.track();
        link.stop(Activity::Idle);
        result.set(None);
    });
    let run = move |_| {
        if let Some(request) = analysis.request.get_untracked() {
            link.send(CheckJob(request), move |done| result.set(Some(done)));
        }
    };
    let verdict = move || {
        result.get().map(|result| result.map_or_else(|failure| failure.message, |check| check.verdict()))
    };
    let errors = Signal::derive(move || Some(adaptive::held_out_errors(&result.get()?.ok()?)));
    let residuals = Memo::new(move |_| {
        let (panel, view) = analysis.adaptive()?;
        Some(panel.target.trace.y.iter().zip(view.fit.fit.iter()).map(|(y, fit)| y - fit).collect())
    });
    let residual_plot = Signal::derive(move || {
        Some(adaptive::residuals(&*analysis.panel.get()?, residuals.get()?, analysis.span()?))
    });
    view! {
        <section class="check-errors">
            <h2>"Check: did borrowing help?"</h2>
            <p class="aside">
                <strong data-verdict>{verdict}</strong>
                " Each fifth of the target is held out in turn, and everything is refitted without it. Bars show the uncertainty against using no sources."
            </p>
            <div class="over-chart">
                <Chart plot=errors label="Each estimator's held-out error" />
                <Show when=move || result.read().is_none() && !matches!(*link.activity.read(), Activity::Working(_))>
                    <button class="again" on:click=run>"Run the check"</button>
                </Show>
                <Progress activity=link.activity doing="Checking" cancel=move || link.stop(Activity::Idle) />
            </div>
        </section>
        <section class="residuals">
            <h2>"Residuals"</h2>
            <p class="aside">"What the estimate leaves unexplained."</p>
            <TimeChart analysis plot=residual_plot label="The residuals over time" class="" />
        </section>
    }
}
