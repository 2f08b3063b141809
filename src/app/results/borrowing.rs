//! Where the adaptive estimator borrowed, and how much.

use leptos::prelude::*;
use terrace::chart::adaptive;
use terrace::chart::estimate::MOST_NAMED;

use super::time_chart::TimeChart;
use crate::analysis::Analysis;

#[component]
pub fn Borrowing(analysis: Analysis) -> impl IntoView {
    let plot = Signal::derive(move || {
        let (panel, view) = analysis.adaptive()?;
        Some(adaptive::source_map(&panel, &view.fit, analysis.span()?))
    });
    let relation = analysis.held(move || Some(analysis.adaptive()?.1.relation.clone()));
    let rows = move || analysis.panel.get().map_or(0, |panel| panel.sources.len().clamp(3, MOST_NAMED));
    view! {
        <section class="borrowing">
            <h2>"What was borrowed"</h2>
            <p class="aside relation"><strong>{relation}</strong></p>
            <div style:height=move || format!("{}px", 54 + 18 * rows())>
                <TimeChart analysis plot label="How much was borrowed from each source, over time" class="filling" />
            </div>
        </section>
    }
}
