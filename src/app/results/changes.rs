use leptos::prelude::*;
use terrace::solve::Change;
use terrace::wording::{grouped, signed, to_step};

use crate::analysis::Analysis;

const MOST_ROWS: usize = 60;

/// Choosing the date from the data flatters a change, so the bar is higher than for a planned test.
fn sureness(strength: f64) -> String {
    match strength {
        _ if !strength.is_finite() => "Exact fit".to_owned(),
        6.0.. => format!("Strong, {strength:.0}×"),
        4.0.. => format!("Fair, {strength:.1}×"),
        _ => format!("Weak, {strength:.1}×"),
    }
}

#[component]
pub fn Changes(analysis: Analysis) -> impl IntoView {
    let count =
        Memo::new(move |_| analysis.outcome.get().map_or(0, |outcome| outcome.answer.strengths.len()));
    let rows = Memo::new(move |_| {
        let Some((panel, outcome)) = analysis.report() else { return Vec::new() };
        let size = |change: &Change| change.after - change.before;
        let mut changes: Vec<_> =
            outcome.answer.fit.steps.changes().zip(outcome.answer.strengths.iter().copied()).collect();
        if changes.len() > MOST_ROWS {
            changes.select_nth_unstable_by(MOST_ROWS, |a, b| size(&b.0).abs().total_cmp(&size(&a.0).abs()));
            changes.truncate(MOST_ROWS);
            changes.sort_by_key(|(change, _)| change.index);
        }
        let cells = |(change, strength): (Change, f64)| {
            let [before, after] = [change.before, change.after].map(|level| to_step(level, panel.precision));
            [
                panel.bins.label(change.index),
                before,
                after,
                signed(size(&change), panel.precision),
                sureness(strength),
            ]
        };
        changes.into_iter().map(cells).collect()
    });
    let row = |[from, before, after, size, sure]: [String; 5]| {
        view! { <tr><th scope="row">{from}</th><td>{before}</td><td>{after}</td><td class="size">{size}</td><td>{sure}</td></tr> }
    };
    let caption = move || match count.get() {
        0 => "The L0 fit holds one level throughout.".to_owned(),
        count @ ..=MOST_ROWS => format!(
            "{} from the L0 fit. How sure: the size over its standard error.",
            if count == 1 { "It comes" } else { "They come" }
        ),
        count => format!(
            "The {MOST_ROWS} largest of {}, from the L0 fit. How sure: the size over its standard error.",
            grouped(count as u64)
        ),
    };
    view! {
        <section class="changes">
            <h2>"Changes"</h2>
            <p class="aside"><strong>{move || analysis.panel.get().map(|panel| panel.caption())}". "</strong>{caption}</p>
            <div class="scroller" tabindex=0 role="group" aria-label="Table of changes">
                <table hidden=move || count.get() == 0>
                    <thead>
                        <tr><th>"New level from"</th><th>"Before"</th><th>"After"</th><th>"Size"</th><th>"How sure"</th></tr>
                    </thead>
                    <tbody>{move || rows.get().into_iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        </section>
    }
}
