//! Algorithm 1's statistics on one axis, with τ as a line that can be dragged.

use leptos::prelude::*;
use terrace::analysis::Threshold;
use terrace::chart::Frame;
use terrace::chart::estimate::{self, MOST_NAMED};

use crate::analysis::Analysis;
use crate::widgets::{Chart, Pointer};

const ROW_HEIGHT: usize = 18;
const MARGINS: usize = 70;

#[component]
pub fn Sources(analysis: Analysis) -> impl IntoView {
    let selection = Memo::new(move |_| analysis.outcome.get().map(|outcome| outcome.selection.clone()));
    let plot = Signal::derive(move || {
        Some(estimate::statistics(&*analysis.panel.get()?, selection.read().as_ref()?))
    });
    let verdicts = move || {
        selection.read().iter().flat_map(|selection| selection.verdicts.clone()).flatten().collect::<Vec<_>>()
    };
    let height = move || {
        format!(
            "calc({}rem / 16)",
            MARGINS
                + ROW_HEIGHT * Some(verdicts().len().max(3)).filter(|&rows| rows <= MOST_NAMED).unwrap_or(16)
        )
    };
    let summary = move || {
        let verdicts = verdicts();
        format!("{} of {} kept.", verdicts.iter().filter(|verdict| verdict.is_kept()).count(), verdicts.len())
    };
    let pointer = move |action: Pointer, frame: Frame| match action {
        Pointer::Press(..) => analysis.is_dragging_tau.set(true),
        Pointer::Drag(x, _) => {
            analysis.edit(|settings| settings.threshold = Threshold::Fixed(frame.x.value(x)))
        }
        Pointer::Release => analysis.is_dragging_tau.set(false),
        _ => {}
    };
    view! {
        <section class="sources">
            <h2>"The paper's choice of sources"</h2>
            <p class="aside"><strong data-kept>{summary}</strong>" Algorithm 1 keeps those left of τ. Drag the line."</p>
            <div style:height=height>
                <Chart plot label="Each source's distance from the target, against τ" class="draggable filling" pointer />
            </div>
        </section>
    }
}
