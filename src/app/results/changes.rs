use leptos::prelude::*;
use terrace::analysis::ChangeTable;

use crate::analysis::Analysis;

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
    let row = |cells: &Vec<String>| {
        let rest = cells[1..].iter().map(|cell| view! { <td>{cell.clone()}</td> }).collect_view();
        view! { <tr><th scope="row">{cells[0].clone()}</th>{rest}</tr> }
    };
    let header = Memo::new(move |_| table.read().header.clone());
    view! {
        <section class="changes wide" class:fixed=move || !is_adaptive.get()>
            <h2>"Changes"</h2>
            <p class="aside">{move || table.read().caption.clone()}</p>
            <div class="scroller" tabindex=0 role="group" aria-label="Table of changes">
                <table hidden=move || table.read().rows.is_empty()>
                    <thead><tr>{move || header.get().into_iter().map(|name| view! { <th>{name}</th> }).collect_view()}</tr></thead>
                    <tbody>{move || table.read().rows.iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        </section>
    }
}
