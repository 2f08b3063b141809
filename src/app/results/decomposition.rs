//! What was fitted together with the steps: the cycles, and what the sources explain.

use leptos::prelude::*;
use terrace::chart::adaptive::{self, Part};

use super::time_chart::TimeChart;
use crate::analysis::Analysis;

#[component]
pub fn Decomposition(analysis: Analysis) -> impl IntoView {
    let is_adaptive = analysis.setting(|settings| settings.is_adaptive);
    let section = move |part: Part, title: &'static str, aside: &'static str| {
        let is_fitted = analysis.held(move || Some(part.is_in(&analysis.adaptive()?.1.fit)));
        let plot = Signal::derive(move || {
            let (panel, view) = analysis.adaptive()?;
            Some(adaptive::part(&panel, &view.fit, part, analysis.span()?))
        });
        view! {
            <Show when=move || is_adaptive.get() && is_fitted.get()>
                <section class="part">
                    <h2>{title}</h2>
                    <p class="aside">{aside}</p>
                    <TimeChart analysis plot label=title class="" />
                </section>
            </Show>
        }
    };
    view! {
        {section(Part::Cycle, "Cycles", "What repeats, and is taken for no step.")}
        {section(Part::Borrowed, "What the sources explain", "The moves that the target shares with them.")}
    }
}
