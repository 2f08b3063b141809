//! The answer in a sentence, and the chart of the fits.

use leptos::prelude::*;
use terrace::chart::adaptive;
use terrace::chart::estimate::{self, Extras};
use terrace::wording::to_step;

use super::time_chart::{Readout, TimeChart};
use crate::analysis::Analysis;
use crate::link::Activity;
use crate::widgets::{Checkbox, Progress};

#[component]
pub fn Fit(analysis: Analysis) -> impl IntoView {
    let with_sources = RwSignal::new(false);
    let is_adaptive = analysis.setting(|settings| settings.is_adaptive);
    let plot = Signal::derive(move || {
        let ((panel, outcome), ours, truth) = (analysis.report()?, analysis.adaptive(), analysis.truth.get());
        let adaptive = is_adaptive.get().then(|| ours.as_ref().map(|(_, view)| &view.fit));
        let extras = Extras {
            adaptive,
            with_sources: with_sources.get(),
            truth: truth.as_ref().filter(|truth| truth.len() == panel.bins.len()),
        };
        Some(estimate::fits(&panel, &outcome, analysis.span()?, extras))
    });
    let strip = Signal::derive(move || {
        let (panel, view) = analysis.adaptive()?;
        Some(adaptive::change_probabilities(&panel, &view.fit, analysis.span()?))
    });
    let answer = Memo::new(move |_| match is_adaptive.get() {
        true => analysis.adaptive().map(|(panel, view)| view.fit.headline(&panel)),
        false => {
            analysis.report().and_then(|(panel, outcome)| Some(outcome.answer.as_ref()?.headline(&panel)))
        }
    });
    let is_cancelled = Memo::new(move |_| {
        analysis.is_stale() || (analysis.activity() == Activity::Cancelled && answer.read().is_none())
    });
    let headline = Memo::new(move |last: Option<&String>| {
        match (analysis.failure.get(), answer.get(), analysis.activity()) {
            (Some(failure), ..) => failure.message,
            _ if is_cancelled.get() => "The fit was cancelled.".to_owned(),
            _ if analysis.data.read().is_none() => "Add files, or open an example, to begin.".to_owned(),
            (_, Some(answer), _) => answer,
            (.., Activity::Working(Some(_))) => "Fitting…".to_owned(),
            _ => last.map_or("Fitting…", String::as_str).to_owned(),
        }
    });
    let readout = move |bin: usize| -> Readout {
        let Some((panel, outcome)) = analysis.report() else { return Vec::new() };
        let level = |value: f64| to_step(value, panel.precision);
        let mut rows = vec![("Observed".to_owned(), level(panel.target.trace.y[bin]))];
        rows.extend(
            analysis.truth.get().and_then(|truth| Some(("Truth".to_owned(), level(*truth.get(bin)?)))),
        );
        if let Some((_, view)) = analysis.adaptive().filter(|_| is_adaptive.get()) {
            let fit = &view.fit;
            rows.push(("Adaptive estimate".to_owned(), level(fit.fit[bin])));
            rows.push(("Trend and steps".to_owned(), level(fit.levels[bin])));
            rows.push((
                "95% band".to_owned(),
                format!("{} to {}", level(fit.lower[bin]), level(fit.upper[bin])),
            ));
            rows.push((
                "Probability of a change".to_owned(),
                format!("{:.0}%", 100.0 * fit.change_probability[bin]),
            ));
        }
        rows.extend(
            [&outcome.chosen]
                .into_iter()
                .chain(&outcome.overlays)
                .map(|fit| (fit.estimator.name(), level(fit.steps.at(bin)))),
        );
        rows
    };
    let account = analysis.held(move || {
        let view = analysis.adaptive()?.1;
        Some(view.account.iter().map(|note| note.message.as_str()).collect::<Vec<_>>().join(" "))
    });
    let notes = Memo::new(move |_| {
        if is_adaptive.get() {
            return analysis.panel.read().is_some().then(|| account.get());
        }
        let (panel, outcome) = analysis.report()?;
        let notes = outcome
            .chosen
            .notes
            .iter()
            .chain(panel.scale_note.iter().filter(|_| !outcome.chosen.sources.is_empty()));
        let notes = notes
            .filter(|_| !panel.sources.is_empty())
            .map(|note| note.message.as_str())
            .collect::<Vec<_>>()
            .join(" ");
        (!notes.is_empty()).then(|| format!("{}: {notes}", outcome.chosen.estimator.name()))
    });
    let is_whole = move || analysis.zoom.read().is_none();
    view! {
        <section class="fit" aria-label="The fit">
            <h2 id="headline" class="headline" aria-live="polite">{headline}</h2>
            <div class="over-chart">
                <TimeChart analysis plot label=Signal::derive(move || analysis.panel.get().map(|panel| format!("{}: the values and the fitted levels", panel.target.name)).unwrap_or_default()) class="tall" readout />
                <div hidden=move || !is_adaptive.get()>
                    <TimeChart analysis plot=strip label="The probability of a change at each time" class="probabilities" />
                </div>
                <Progress activity=Signal::derive(move || analysis.activity()) doing="Fitting" cancel=move || analysis.cancel() />
                <Show when=move || is_cancelled.get()>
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
