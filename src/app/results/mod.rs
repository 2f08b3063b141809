//! The views of a report.

mod borrowing;
mod changes;
mod check;
mod decomposition;
mod deviations;
mod fit;
mod sources;
mod time_chart;
mod timeline;

use leptos::prelude::*;

use crate::analysis::Analysis;
pub use fit::Fit;
pub use sources::Sources;

/// What lies behind the answer.
#[component]
pub fn Evidence(analysis: Analysis, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    let has_report = Memo::new(move |_| analysis.outcome.read().is_some());
    let has_sources =
        Memo::new(move |_| analysis.panel.read().as_ref().is_some_and(|panel| !panel.sources.is_empty()));
    view! {
        <div class="evidence" hidden=move || !has_report.get()>
            {children.map(|children| children())}
            <changes::Changes analysis />
            <decomposition::Decomposition analysis />
            {move || has_sources.get().then(|| view! {
                <borrowing::Borrowing analysis />
                <sources::Sources analysis />
                <deviations::Deviations analysis />
            })}
            <check::CheckSection analysis />
            <timeline::Timeline analysis />
        </div>
    }
}
