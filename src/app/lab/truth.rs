//! What can be said only because the truth is known.

use leptos::prelude::*;
use terrace::lab::Rates;
use terrace::wording::brief;

use super::Stage;
use crate::analysis::Analysis;
use crate::widgets::Table;

fn row(name: &str, value: f64) -> Vec<String> {
    vec![name.to_owned(), brief(value)]
}

#[component]
pub(super) fn TrueErrors(stage: Stage, analysis: Analysis) -> impl IntoView {
    let rows = analysis.held(move || {
        let (draw, outcome, (_, ours)) =
            (stage.draw.get(), analysis.current_outcome()?, analysis.adaptive()?);
        let theirs = [&outcome.chosen]
            .into_iter()
            .chain(&outcome.overlays)
            .map(|fit| row(&fit.estimator.name(), draw.error_of(&fit.steps.to_vec())));
        let header = vec!["Estimator".to_owned(), "Mean squared error".to_owned()];
        Some(
            [header]
                .into_iter()
                .chain(theirs)
                .chain([row("Adaptive", draw.error_of(&ours.fit.fit))])
                .collect::<Vec<_>>(),
        )
    });
    view! {
        <section class="true-errors">
            <h2>"True errors"</h2>
            <Table label="Table of true errors" rows />
        </section>
    }
}

#[component]
pub(super) fn Theory(stage: Stage, analysis: Analysis) -> impl IntoView {
    let rows = analysis.held(move || {
        let (draw, outcome) = (stage.draw.get(), analysis.current_outcome()?);
        let rates = Rates::new(&draw, &outcome.chosen.sources);
        Some(vec![
            vec![outcome.chosen.estimator.name(), "Error".to_owned()],
            row("Measured", draw.error_of(&outcome.chosen.steps.to_vec())),
            row("Fluctuation term, R·V", rates.fluctuation),
            row("Bias term", rates.bias),
            row("Rate for the target alone, R/n₀", rates.alone),
            row("Minimax lower bound", rates.lower_bound),
        ])
    });
    view! {
        <section class="theory">
            <h2>"Theory"</h2>
            <Table label="Table of rates" rows />
            <p class="aside">"The error is at most the fluctuation plus the bias. All of these hold only up to constants, for independent noise of variance 1 and equal weights."</p>
        </section>
    }
}
