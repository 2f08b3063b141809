//! Which series is the target, at what cadence and over what span.

use leptos::prelude::*;
use terrace::series::calendar::{DAY, WEEKDAY_NAMES, iso_date};
use terrace::series::{Anchor, Cadence, Coarsening, Framing, Period, Summary};
use terrace::worker::Cause;
use terrace::workspace::Overview;

use crate::analysis::Analysis;
use crate::store::Store;
use crate::widgets::{NumberField, Select, options};

/// A longer menu is slow and no help: the list of series has a search.
const MOST_IN_MENU: usize = 500;
const THINNED: Summary = Summary::Thin { weekday: Summary::MIDWEEK };

#[derive(Clone, Copy)]
struct Target {
    store: Store,
    overview: Memo<Option<Overview>>,
    framing: Memo<Framing>,
}

impl Target {
    fn cadence(self) -> Option<Cadence> {
        self.overview.read().as_ref()?.cadence
    }

    fn edit(self, change: impl FnOnce(&mut Framing)) {
        self.store.edit(|workspace| change(&mut workspace.framing));
    }
}

#[component]
pub fn TargetControls(store: Store, analysis: Analysis) -> impl IntoView {
    let chosen = Memo::new(move |_| store.listing.get().target().map(|item| item.id));
    let target = Target {
        store,
        overview: Memo::new(move |_| store.listing.get().target().map(|item| item.entry.overview.clone())),
        framing: Memo::new(move |_| store.with(|workspace| workspace.framing)),
    };
    let options = Signal::derive(move || {
        let (listing, chosen) = (store.listing.get(), chosen.get());
        let items = listing
            .items
            .iter()
            .enumerate()
            .filter(|(place, item)| *place < MOST_IN_MENU || Some(item.id) == chosen);
        items.map(|(_, item)| (Some(item.id), item.label.clone())).collect()
    });
    let remarks = move || match analysis.failure.get().filter(|failure| failure.cause == Cause::Data) {
        Some(failure) => Some(view! { <p class="problem" role="alert">{failure.message}</p> }.into_any()),
        None => Some(
            analysis
                .panel
                .get()?
                .target
                .notes
                .iter()
                .map(|note| view! { <p class="aside">{note.message.clone()}</p> })
                .collect_view()
                .into_any(),
        ),
    };
    view! {
        <div class="group target">
            <h2>"Target"</h2>
            <Select label="Series to fit" options value=chosen set=move |id| store.edit_data(|data| data.target = id) />
            <Coarsen target />
            <Span target />
            <super::transforms::TransformControls store />
            {remarks}
        </div>
    }
}

#[component]
fn Coarsen(target: Target) -> impl IntoView {
    let coarsening = Memo::new(move |_| target.framing.get().coarsening);
    let periods = Signal::derive(move || {
        let cadence = target.cadence();
        let name = |period: Period| match period {
            Period::Points(count) => format!("every {count} points"),
            _ => period.cadence().map(Cadence::name).unwrap_or_default(),
        };
        let all = Period::CALENDAR
            .into_iter()
            .chain([2, 3, 4, 5, 6, 7, 10, 12, 14, 24, 30, 60, 100].map(Period::Points));
        let as_it_is =
            cadence.map_or("as it is".to_owned(), |cadence| format!("{}, as it is", cadence.name()));
        [(None, as_it_is)]
            .into_iter()
            .chain(all.filter(|period| period.suits(cadence)).map(|period| (Some(period), name(period))))
            .collect()
    });
    let period = Memo::new(move |_| coarsening.get().map(|coarsening| coarsening.period));
    let set_period = move |period: Option<Period>| {
        let summary = coarsening.get_untracked().map_or(THINNED, |coarsening| coarsening.summary);
        target.edit(|framing| framing.coarsening = period.map(|period| Coarsening { period, summary }));
    };
    let summaries = Signal::derive(move || {
        let thinned = match period.get() {
            Some(Period::Week) => (0..7)
                .map(|weekday| (Summary::Thin { weekday }, format!("{}s", WEEKDAY_NAMES[weekday])))
                .collect(),
            _ => vec![(THINNED, "one value".to_owned())],
        };
        thinned.into_iter().chain([(Summary::Mean, "the average".to_owned())]).collect()
    });
    let summary = Memo::new(move |_| match coarsening.get() {
        Some(Coarsening { summary, period }) if summary == Summary::Mean || period == Period::Week => summary,
        _ => THINNED,
    });
    let set_summary = move |summary| {
        target
            .edit(|framing| framing.coarsening.iter_mut().for_each(|coarsening| coarsening.summary = summary))
    };
    let has_anchor =
        move || period.get().is_none() && target.cadence().is_some_and(|cadence| !cadence.is_calendar());
    view! {
        <div class="pair">
            <Select label="Taken" options=periods value=period set=set_period />
            <Show when=move || period.get().is_some()>
                <Select label="Using" options=summaries value=summary set=set_summary />
            </Show>
            <Show when=has_anchor>
                <Select
                    label="Dates mark the"
                    options=options(&[(Anchor::Start, "start"), (Anchor::Centre, "middle"), (Anchor::End, "end")])
                    value=Memo::new(move |_| target.framing.get().anchor)
                    set=move |anchor| target.edit(|framing| framing.anchor = anchor)
                />
            </Show>
        </div>
    }
}

#[component]
fn Span(target: Target) -> impl IntoView {
    let bound = move |is_end: bool| {
        let value = Memo::new(move |_| {
            let (framing, overview) = (target.framing.get(), target.overview.get()?);
            Some(if is_end {
                framing.to.unwrap_or(overview.last)
            } else {
                framing.from.unwrap_or(overview.first)
            })
        });
        let set = move |bound: Option<f64>| {
            target.edit(|framing| *(if is_end { &mut framing.to } else { &mut framing.from }) = bound)
        };
        let label = if is_end { "To" } else { "From" };
        let set_day =
            move |day: f64| set((!day.is_nan()).then_some(if is_end { day + DAY - 1.0 } else { day }));
        let by_point = move || {
            view! {
                <NumberField
                    label=format!("{label} point")
                    whole=true
                    range=1.0..=f64::MAX
                    value=Signal::derive(move || value.get().map(|index| index + 1.0))
                    blank=("", Callback::new(move |()| set(None)))
                    set=move |point: f64| set(Some(point - 1.0))
                />
            }
        };
        // Writing back a date that the box already holds would undo half-typed digits.
        let input = NodeRef::<leptos::html::Input>::new();
        Effect::new(move || {
            if let Some((input, date)) =
                input.get().zip(value.get().map(iso_date)).filter(|(input, date)| input.value() != *date)
            {
                input.set_value(&date);
            }
        });
        view! {
            <Show when=move || target.cadence().is_some() fallback=by_point>
                <label class="field">
                    <span>{label}</span>
                    <input type="date" node_ref=input on:change:target=move |event| set_day(event.target().value_as_number()) />
                </label>
            </Show>
        }
    };
    view! { <div class="pair">{bound(false)}{bound(true)}</div> }
}
