//! Stepping or playing through the iterations, as the threshold falls.

use std::time::Duration;

use leptos::prelude::*;
use terrace::chart::sparse;
use terrace::sparse::SparseReport;

use crate::shared::Shared;
use crate::widgets::Chart;

const FRAME: Duration = Duration::from_millis(450);

#[component]
pub(super) fn Iterations(report: RwSignal<Option<Shared<SparseReport>>>) -> impl IntoView {
    let (wanted, is_playing) = (RwSignal::new(usize::MAX), RwSignal::new(false));
    let count = Memo::new(move |_| report.get().map_or(0, |report| report.fit.steps.len()));
    // It opens on the step that gave the fit.
    let last_taken = move || report.get()?.fit.steps.iter().rposition(|step| step.is_taken);
    let place = Memo::new(move |_| {
        Some(wanted.get()).filter(|&wanted| wanted < count.get()).or(last_taken()).unwrap_or(0)
    });
    let step = move |by: isize| wanted.set(place.get_untracked().saturating_add_signed(by));
    let is_last = move || place.get() + 1 >= count.get();
    Effect::new(move || {
        if is_playing.get() && is_last() {
            is_playing.set(false);
        } else if let Some(timer) =
            is_playing.get().then(|| set_timeout_with_handle(move || step(1), FRAME).ok()).flatten()
        {
            on_cleanup(move || timer.clear());
        }
    });
    let play = move |_| {
        if !is_playing.get() {
            wanted.set(0);
        }
        is_playing.update(|is_on| *is_on = !*is_on);
    };
    let plot = Signal::derive(move || {
        let report = report.get()?;
        Some(sparse::thresholding(&report, report.fit.steps.get(place.get())?))
    });
    let status =
        move || match report.get().and_then(|report| Some(report.fit.steps.get(place.get())?.is_taken)) {
            None => "This method has no threshold. Choose Averaged, Adaptive or DSIHT.".to_owned(),
            Some(is_taken) => format!(
                "Step {} of {}{}",
                place.get() + 1,
                count.get(),
                if is_taken { "." } else { ": tried, and turned down." }
            ),
        };
    view! {
        <section class="wide iterations">
            <h2>"As the threshold falls"</h2>
            <p class="aside"><strong aria-live="polite">{status}</strong>" An entry must reach λ, and its group must be strong enough. DSIHT adds a rank rule, which is our reconstruction."</p>
            <fieldset class="player" disabled=move || count.get() == 0>
                <button on:click=play>{move || if is_playing.get() { "Pause" } else { "Play" }}</button>
                <button aria-label="Step back" disabled=move || place.get() == 0 on:click=move |_| step(-1)>"←"</button>
                <button aria-label="Step forward" disabled=is_last on:click=move |_| step(1)>"→"</button>
                <input type="range" aria-label="Step" min=0 max=move || count.get().saturating_sub(1) prop:value=move || count.with(|_| place.get()) on:input:target=move |event| wanted.set(event.target().value_as_number() as usize) />
            </fieldset>
            <Chart plot label="Each entry's size at this step, and the rule that removed it" class="panel" />
        </section>
    }
}
