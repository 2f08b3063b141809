//! The controls of an analysis.

mod advanced;
mod estimators;
mod tuning;

use leptos::prelude::*;
use terrace::worker::Cause;

use crate::analysis::Analysis;
pub use advanced::PoolingChoice;
pub use estimators::PenaltyChoice;
pub use tuning::{LambdaControls, Tau};

#[component]
pub fn SettingsPanel(analysis: Analysis) -> impl IntoView {
    let problem = move || analysis.failure.get().filter(|failure| failure.cause == Cause::Settings);
    view! {
        <section class="side settings" aria-label="Settings">
            {move || problem().map(|failure| view! { <p class="problem" role="alert">{failure.message}</p> })}
            <estimators::Chosen analysis />
            <tuning::Tau analysis />
            <tuning::LambdaControls analysis />
            <estimators::Overlays analysis />
            <advanced::Advanced analysis />
        </section>
    }
}
