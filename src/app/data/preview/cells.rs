//! The file's first rows, under each column's role.

use leptos::prelude::*;
use terrace::import::{ColumnReading, PreviewRow, Role, RowKind};
use terrace::wording::grouped;

use super::Previewed;
use crate::widgets::{Select, options};

const PAGE: usize = 20;
const ROLES: [(Role, &str); 20] = [
    (Role::Value, "values"),
    (Role::Key, "series names"),
    (Role::Ignore, "ignored"),
    (Role::Date, "dates"),
    (Role::SerialDate, "spreadsheet dates"),
    (Role::UnixTime, "Unix times"),
    (Role::DecimalYear, "decimal years"),
    (Role::Year, "years"),
    (Role::YearQuarter, "years with quarters"),
    (Role::YearMonth, "years with months"),
    (Role::YearWeek, "years with weeks"),
    (Role::Quarter, "quarters"),
    (Role::Month, "months"),
    (Role::Week, "weeks"),
    (Role::Day, "days"),
    (Role::DayOfYear, "days of the year"),
    (Role::Clock, "clock times"),
    (Role::Hour, "hours"),
    (Role::Minute, "minutes"),
    (Role::Second, "seconds"),
];

#[component]
pub(super) fn Cells(file: Previewed) -> impl IntoView {
    let shown = RwSignal::new(PAGE);
    let columns = Memo::new(move |_| {
        file.reading(|reading| reading.columns.iter().take(shown.get()).cloned().collect::<Vec<_>>())
            .unwrap_or_default()
    });
    let heading = move |place: usize, ColumnReading { column, name, .. }: ColumnReading| {
        let now = move || columns.read().get(place).cloned();
        let counts = move || {
            let ColumnReading { read, missing, unreadable, .. } = now()?;
            let counts = [(read, "read"), (missing, "missing"), (unreadable, "unreadable")]
                .into_iter()
                .filter(|(count, _)| *count > 0);
            Some(
                counts
                    .map(|(count, word)| view! { <div>{grouped(count.into())}" "{word}</div> })
                    .collect_view(),
            )
        };
        let label = if name.is_empty() { format!("Column {column}") } else { name };
        let value = Signal::derive(move || now().map_or(Role::Ignore, |column| column.role));
        let set = move |role| file.reread(|options| *options = options.clone().with_role(column, role));
        view! { <th><Select label options=options(&ROLES) value set />{counts}</th> }
    };
    let row = move |PreviewRow { line, kind, cells }| {
        let class = match kind {
            RowKind::Header => "header",
            RowKind::Data => "",
            RowKind::LeftOut => "left-out",
        };
        let cell = |(place, column): (usize, &ColumnReading)| view! { <td class:ignored={column.role == Role::Ignore}>{cells.get(place).cloned()}</td> };
        view! { <tr class=class><th scope="row">{line}</th>{columns.read().iter().enumerate().map(cell).collect_view()}</tr> }
    };
    let has_more = move || file.reading(|reading| reading.columns.len() > shown.get()) == Some(true);
    view! {
        <div class="scroller" tabindex=0 role="group" aria-label="The first rows" hidden=move || columns.read().is_empty()>
            <table class="cells">
                <thead>
                    <tr>
                        <th>"Line"</th>
                        <For each=move || columns.get().into_iter().enumerate() key=|(place, column)| (*place, column.name.clone()) children=move |(place, column)| heading(place, column) />
                    </tr>
                </thead>
                <tbody>{move || file.reading(|reading| reading.preview.iter().cloned().map(row).collect_view())}</tbody>
            </table>
        </div>
        <p hidden=move || !has_more()><button on:click=move |_| *shown.write() += 3 * PAGE>"Show more columns"</button></p>
    }
}
