//! A control for each guess about the file as a whole.

use leptos::prelude::*;
use terrace::import::{BelowLimit, Dash, DateOrder, Decimal, Layout, ReadOptions, Reading, Separator};

use super::Previewed;
use crate::widgets::{NumberField, Select, TextField};

const SEPARATORS: [(Separator, &str); 6] = [
    (Separator::Comma, "comma"),
    (Separator::Semicolon, "semicolon"),
    (Separator::Tab, "tab"),
    (Separator::Pipe, "vertical bar"),
    (Separator::Spaces, "spaces"),
    (Separator::None, "none"),
];
const LAYOUTS: [(Layout, &str); 4] = [
    (Layout::Wide, "in columns"),
    (Layout::Long, "long, with keys"),
    (Layout::Across, "in rows"),
    (Layout::Grid, "years by months"),
];
const DATE_ORDERS: [(DateOrder, &str); 3] = [
    (DateOrder::DayFirst, "day first"),
    (DateOrder::MonthFirst, "month first"),
    (DateOrder::YearFirst, "year first"),
];
const BELOW_LIMITS: [(BelowLimit, &str); 4] = [
    (BelowLimit::Half, "half of it"),
    (BelowLimit::Zero, "zero"),
    (BelowLimit::Limit, "the limit"),
    (BelowLimit::Missing, "missing"),
];

type Field<T> = fn(&mut ReadOptions) -> &mut Option<T>;

impl Previewed {
    /// What was set, or else what was guessed. `None` where the option has no bearing on the file.
    fn taken<T>(self, field: Field<T>, guess: fn(&Reading) -> Option<T>) -> Option<T> {
        field(&mut self.options()).take().or(self.reading(guess).flatten())
    }

    fn shows<T>(self, field: Field<T>, guess: fn(&Reading) -> Option<T>) -> bool {
        self.contents.read().is_none() || self.taken(field, guess).is_some()
    }

    fn menu<T: Copy + PartialEq + Send + Sync + 'static>(
        self,
        label: &'static str,
        choices: &'static [(T, &'static str)],
        field: Field<T>,
        guess: fn(&Reading) -> Option<T>,
    ) -> AnyView {
        let value = Signal::derive(move || {
            choices.iter().position(|(choice, _)| Some(*choice) == self.taken(field, guess))
        });
        let names = choices.iter().map(|(_, name)| *name).collect();
        let set = move |place: Option<usize>| {
            self.reread(|options| *field(options) = place.map(|place| choices[place].0))
        };
        menu(label, names, value, Signal::derive(move || self.shows(field, guess)), Callback::new(set))
    }

    fn number(
        self,
        label: &'static str,
        least: f64,
        field: Field<u32>,
        guess: fn(&Reading) -> Option<u32>,
    ) -> AnyView {
        let set = move |value: Option<u32>| self.reread(|options| *field(options) = value);
        view! {
            <NumberField
                label
                whole=true
                range=least..=f64::MAX
                value=Signal::derive(move || self.taken(field, guess).map(f64::from))
                blank=("guess", Callback::new(move |()| set(None)))
                set=move |value: f64| set(Some(value as u32))
            />
        }
        .into_any()
    }
}

fn menu(
    label: &'static str,
    names: Vec<&'static str>,
    value: Signal<Option<usize>>,
    shows: Signal<bool>,
    set: Callback<Option<usize>>,
) -> AnyView {
    let options = Signal::derive(move || {
        let unset = value.get().is_none().then(|| (None, "guess".to_owned()));
        unset
            .into_iter()
            .chain(names.iter().enumerate().map(|(place, name)| (Some(place), (*name).to_owned())))
            .collect()
    });
    view! { <Show when=move || shows.get()><Select label options value set=move |place| set.run(place) /></Show> }.into_any()
}

#[component]
pub(super) fn Guesses(file: Previewed) -> impl IntoView {
    let sheets = Signal::derive(move || {
        let names = file.reading(|reading| reading.sheets.clone()).unwrap_or_default();
        names.into_iter().map(|name| (Some(name.clone()), name)).collect::<Vec<_>>()
    });
    let sheet =
        Signal::derive(move || file.taken(|options| &mut options.sheet, |reading| reading.sheet.clone()));
    let encoding = Signal::derive(move || {
        file.taken(|options| &mut options.encoding, |reading| reading.encoding.clone()).unwrap_or_default()
    });
    let missing = Signal::derive(move || {
        file.taken(|options| &mut options.missing, |reading| Some(reading.missing.clone()))
            .unwrap_or_default()
            .join("; ")
    });
    let set_missing = move |marks: String| {
        let marks =
            marks.split(';').map(str::trim).filter(|mark| !mark.is_empty()).map(str::to_owned).collect();
        file.reread(|options| options.missing = Some(marks));
    };
    let century = Memo::new(move |_| {
        file.taken(|options| &mut options.two_digit_years_from, |reading| reading.two_digit_years_from)
            .map(f64::from)
    });
    view! {
        <div class="read-options">
            <Show
                when=move || !sheets.read().is_empty()
                fallback=move || view! {
                    <TextField label="Encoding" value=encoding set=move |name: String| file.reread(|options| options.encoding = Some(name).filter(|name| !name.is_empty())) />
                }
            >
                // What was set for one sheet says nothing of another.
                <Select label="Sheet" options=sheets value=sheet set=move |sheet| file.reread(|options| *options = ReadOptions { sheet, ..ReadOptions::default() }) />
            </Show>
            {file.menu("Separator", &SEPARATORS, |options| &mut options.separator, |reading| reading.separator)}
            {file.menu("Layout", &LAYOUTS, |options| &mut options.layout, |reading| Some(reading.layout))}
            {file.number("First line", 1.0, |options| &mut options.first_line, |reading| Some(reading.first_line))}
            {file.number("Header rows", 0.0, |options| &mut options.header_rows, |reading| Some(reading.header_rows))}
            {file.number("Last line", 1.0, |options| &mut options.last_line, |reading| Some(reading.last_line))}
            {file.menu("Dates", &DATE_ORDERS, |options| &mut options.date_order, |reading| reading.date_order)}
            <Show when=move || century.get().is_some()>
                <NumberField label="Two-digit years from" whole=true range=1000.0..=2900.0 value=century set=move |year: f64| file.reread(|options| options.two_digit_years_from = Some(year as i32)) />
            </Show>
            {file.menu("Decimal mark", &[(Decimal::Point, "point: 1.5"), (Decimal::Comma, "comma: 1,5")], |options| &mut options.decimal, |reading| Some(reading.decimal))}
            <TextField label="Marks for missing" value=missing set=set_missing />
            {file.menu("A dash means", &[(Dash::Missing, "missing"), (Dash::Zero, "zero")], |options| &mut options.dash, |reading| reading.dash)}
            {file.menu("Below a limit, use", &BELOW_LIMITS, |options| &mut options.below_limit, |reading| reading.below_limit)}
        </div>
        <p hidden=move || file.options() == ReadOptions::default()>
            <button on:click=move |_| file.reread(|options| *options = ReadOptions::default())>"Guess everything again"</button>
        </p>
    }
}
