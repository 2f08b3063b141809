//! The answer in a sentence, and the chart of the fits.

use leptos::prelude::*;
use terrace::chart::estimate;
use terrace::wording::to_step;

use super::time_chart::{Readout, TimeChart};
use crate::analysis::Analysis;
use crate::link::Activity;
use crate::widgets::{Checkbox, Progress};

#[component]
pub fn Fit(analysis: Analysis) -> impl IntoView {
    let with_sources = RwSignal::new(false);
    let plot = Signal::derive(move || {
        let (panel, outcome) = analysis.report()?;
        Some(estimate::fits(&panel, &outcome, analysis.span()?, with_sources.get()))
    });
    let headline =
        Memo::new(move |_| match (analysis.failure.get(), analysis.link.activity.get(), analysis.report()) {
            (Some(failure), ..) => failure.message,
            (_, Activity::Cancelled, _) => "The fit was cancelled.".to_owned(),
            (.., Some((panel, outcome))) => format!("{}.", outcome.headline(&panel)),
            (_, Activity::Working(_), _) => "Fitting…".to_owned(),
            _ => "Add files, or open an example, to begin.".to_owned(),
        });
    let readout = move |bin: usize| -> Readout {
        let Some((panel, outcome)) = analysis.report() else { return Vec::new() };
        let fits = [&outcome.chosen]
            .into_iter()
            .chain(&outcome.overlays)
            .map(|fit| (fit.estimator.name(), fit.steps.at(bin)));
        let rows = [("Observed".to_owned(), panel.target.trace.y[bin])].into_iter().chain(fits);
        rows.map(|(name, value)| (name, to_step(value, panel.precision))).collect()
    };
    let notes = Memo::new(move |_| {
        let (panel, outcome) = analysis.report()?;
        let notes = outcome
            .chosen
            .notes
            .iter()
            .chain(panel.scale_note.iter().filter(|_| !outcome.chosen.sources.is_empty()));
        Some(notes.map(|note| note.message.as_str()).collect::<Vec<_>>().join(" "))
    });
    let is_whole = move || analysis.zoom.read().is_none();
    view! {
        <section class="fit" aria-labelledby="headline">
            <h2 id="headline" class="headline" aria-live="polite">{headline}</h2>
            <div class="over-chart">
                <TimeChart analysis plot label="The target's values, with the fitted levels" class="tall" readout />
                <Progress activity=analysis.link.activity doing="Fitting" cancel=move || analysis.link.stop(Activity::Cancelled) />
                <Show when=move || analysis.is_stale()>
                    <button class="again" on:click=move |_| analysis.again.notify()>"Try again"</button>
                </Show>
            </div>
            <div class="toolbar">
                <Checkbox label="Show the sources behind" value=with_sources set=move |is_on| with_sources.set(is_on) />
                <div class="segmented" role="group" aria-label="Zoom" title="Pinch or Ctrl+scroll to zoom, and drag to pan">
                    <button aria-label="Zoom out" disabled=is_whole on:click=move |_| analysis.zoom_by(2.0, 0.5)>"−"</button>
                    <button aria-label="Zoom in" on:click=move |_| analysis.zoom_by(0.5, 0.5)>"+"</button>
                    <button disabled=is_whole on:click=move |_| analysis.zoom.set(None)>"Whole span"</button>
                </div>
            </div>
            <p class="aside fit-notes">{notes}</p>
        </section>
    }
}
