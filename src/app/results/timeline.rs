use leptos::prelude::*;
use terrace::chart::estimate;
use terrace::wording::grouped;

use crate::analysis::Analysis;
use crate::widgets::Chart;

const PAGE: usize = 30;
/// A canvas cannot be much taller than this many rows.
const MOST_ROWS: usize = 300;

#[component]
pub fn Timeline(analysis: Analysis) -> impl IntoView {
    let shown = RwSignal::new(PAGE);
    let sources = move || analysis.panel.get().map_or(0, |panel| panel.sources.len());
    let plot = Signal::derive(move || Some(estimate::timeline(&*analysis.panel.get()?, shown.get())));
    let remarks = move || {
        let panel = analysis.panel.get()?;
        let columns = [&panel.target].into_iter().chain(panel.sources.iter().take(shown.get()));
        let remark = columns.map(|column| {
            let messages: Vec<&str> = column.notes.iter().map(|note| note.message.as_str()).collect();
            let text = if messages.is_empty() { "Complete.".to_owned() } else { messages.join(" ") };
            view! { <li class="aside"><strong>{column.name.clone()}": "</strong>{text}</li> }
        });
        Some(remark.collect_view())
    };
    view! {
        <section class="wide timeline">
            <h2>"Timeline"</h2>
            <p class="aside">"When each series has values. A gap lowers a weight, and is never filled in."</p>
            <div style:height=move || format!("{}px", 72 + 18 * (1 + sources().min(shown.get())))>
                <Chart plot label="Each series' span, its gaps, and what goes unused" class="filling" />
            </div>
            <button hidden={move || sources().min(MOST_ROWS) <= shown.get()} on:click=move |_| *shown.write() += PAGE>
                {move || format!("Show more ({} left)", grouped(sources().saturating_sub(shown.get()) as u64))}
            </button>
            <details class="fold">
                <summary>"What is missing or unused"</summary>
                <ul class="remarks">{remarks}</ul>
            </details>
        </section>
    }
}
