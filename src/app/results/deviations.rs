//! Each source's deviation vector, with why it was kept or dropped.

use leptos::prelude::*;
use terrace::analysis::{Selection, Verdict};
use terrace::chart::estimate;
use terrace::wording::{brief, grouped};

use super::time_chart::TimeChart;
use crate::analysis::Analysis;

const PAGE: usize = 24;

fn reason(k: usize, verdict: &Verdict, selection: &Selection) -> String {
    let distance = brief(verdict.deviation.statistic);
    match verdict.threshold {
        None => "No source covers enough of the target to set τ.".to_owned(),
        Some(_) if selection.is_raised && selection.nearest == Some(k) => {
            format!("Nearest, at {distance}: τ rose to keep it")
        }
        Some(tau) if verdict.is_kept() => format!("Distance {distance} is within τ, {}", brief(tau)),
        Some(tau) => format!("Distance {distance} is over τ, {}", brief(tau)),
    }
}

#[component]
pub fn Deviations(analysis: Analysis) -> impl IntoView {
    let shown = RwSignal::new(PAGE);
    let order = Memo::new(move |_| {
        let Some(outcome) = analysis.outcome.get() else { return Vec::new() };
        let verdicts = &outcome.selection.verdicts;
        let apart = (0..verdicts.len()).filter(|&k| verdicts[k].is_none());
        outcome.selection.ranked().into_iter().map(|(k, _)| k).chain(apart).collect()
    });
    let left = move || order.read().len().saturating_sub(shown.get());
    view! {
        <section class="deviations">
            <h2>"Where each source deviates"</h2>
            <p class="aside">"Each source less the target, over time and to one scale. The solid parts are the screened entries, which make up its distance."</p>
            <ul class="multiples">
                <For each=move || Vec::from_iter(order.get().into_iter().take(shown.get())) key=|&k| k let:k>
                    <Deviation analysis k />
                </For>
            </ul>
            <button hidden=move || left() == 0 on:click=move |_| *shown.write() += PAGE>
                {move || format!("Show more ({} left)", grouped(left() as u64))}
            </button>
        </section>
    }
}

#[component]
fn Deviation(analysis: Analysis, k: usize) -> impl IntoView {
    let verdict = move || *analysis.outcome.get()?.selection.verdicts.get(k)?;
    let look = Memo::new(move |_| verdict().map(|verdict| (verdict.deviation.cutoff, verdict.is_kept())));
    let is_kept = move || look.get().is_some_and(|(_, is_kept)| is_kept);
    let plot = Signal::derive(move || {
        let ((cutoff, is_kept), view) = (look.get()?, analysis.deviations.get()?);
        Some(estimate::deviation(view.traces.get(k)?, cutoff, is_kept, analysis.span()?, view.reach))
    });
    let name = Memo::new(move |_| {
        analysis.panel.get().and_then(|panel| Some(panel.sources.get(k)?.name.clone())).unwrap_or_default()
    });
    let why = move || match verdict() {
        Some(verdict) => Some(reason(k, &verdict, &analysis.outcome.get()?.selection)),
        None => Some(analysis.panel.get()?.sources.get(k)?.notes.last()?.message.clone()),
    };
    view! {
        <li class:kept=is_kept>
            <h3><span title=name>{name}</span><span class="verdict">{move || if is_kept() { "● Kept" } else { "○ Dropped" }}</span></h3>
            <TimeChart analysis plot label=Signal::derive(move || format!("How {} deviates from the target", name.get())) class="strip" />
            <p class="aside">{why}</p>
        </li>
    }
}
