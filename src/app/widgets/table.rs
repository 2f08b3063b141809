use leptos::prelude::*;

use crate::takeaway::{Exhibit, exhibit};

/// The first row is the header, and each other row's first cell names it.
#[component]
pub fn Table(label: &'static str, #[prop(into)] rows: Signal<Vec<Vec<String>>>) -> impl IntoView {
    let rows = Memo::new(move |_| rows.get());
    exhibit(Exhibit::Table(label, rows));
    let header = move || {
        rows.read().iter().take(1).flatten().map(|name| view! { <th>{name.clone()}</th> }).collect_view()
    };
    let row = |cells: &Vec<String>| {
        let rest = cells.iter().skip(1).map(|cell| view! { <td>{cell.clone()}</td> }).collect_view();
        view! { <tr><th scope="row">{cells.first().cloned()}</th>{rest}</tr> }
    };
    view! {
        <div class="scroller" tabindex=0 role="group" aria-label=label>
            <table hidden={move || rows.read().len() < 2}>
                <thead><tr>{header}</tr></thead>
                <tbody>{move || rows.read().iter().skip(1).map(row).collect_view()}</tbody>
            </table>
        </div>
    }
}
