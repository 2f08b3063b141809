use leptos::prelude::*;
use terrace::analysis::ChangeTable;

use crate::analysis::Analysis;
use crate::widgets::Table;

const MOST_ROWS: usize = 60;

#[component]
pub fn Changes(analysis: Analysis) -> impl IntoView {
    let is_adaptive = analysis.setting(|settings| settings.is_adaptive);
    let table = analysis.held(move || match is_adaptive.get() {
        true => {
            analysis.adaptive().map(|(panel, view)| ChangeTable::of_adaptive(&panel, &view.fit, MOST_ROWS))
        }
        false => analysis.report().and_then(|(panel, outcome)| {
            Some(ChangeTable::of_l0(&panel, outcome.answer.as_ref()?, MOST_ROWS))
        }),
    });
    let rows = Signal::derive(move || {
        let ChangeTable { header, rows, .. } = table.get();
        [header.into_iter().map(str::to_owned).collect()].into_iter().chain(rows).collect()
    });
    view! {
        <section class="changes wide" class:fixed=move || !is_adaptive.get()>
            <h2>"Changes"</h2>
            <p class="aside">{move || table.read().caption.clone()}</p>
            <Table label="Table of changes" rows />
        </section>
    }
}
