//! Transforms, for the target, for one source or for many at once.

use leptos::prelude::*;
use terrace::series::{Cadence, Cycle, Growth, Transform};
use terrace::wording::counted;
use terrace::workspace::{Item, SeriesId};

use crate::store::Store;
use crate::widgets::{Checkbox, Select};

const MOST_IN_MENU: usize = 200;

#[component]
pub fn TransformControls(
    store: Store,
    /// The places in the listing of the series to choose sources from. Without it, the controls are the target's.
    #[prop(optional)]
    listed: Option<Memo<Vec<usize>>>,
) -> impl IntoView {
    let candidates = Memo::new(move |_| -> Vec<Item> {
        let listing = store.listing.get();
        match listed {
            Some(listed) => listed
                .read()
                .iter()
                .filter_map(|&place| listing.items.get(place))
                .filter(|item| item.is_source)
                .cloned()
                .collect(),
            None => listing.target().into_iter().cloned().collect(),
        }
    });
    let picked = RwSignal::new(None::<SeriesId>);
    let only =
        Memo::new(move |_| picked.get().filter(|&id| candidates.read().iter().any(|item| item.id == id)));
    let items = Memo::new(move |_| {
        Vec::from_iter(candidates.get().into_iter().filter(|item| only.get().is_none_or(|id| id == item.id)))
    });
    let edit = move |change: &dyn Fn(&mut Transform)| {
        let items = items.get_untracked();
        store.edit_data(|data| {
            items.iter().for_each(|item| change(data.transforms.entry(item.id).or_default()))
        });
    };
    let all_suit = move |suits: &dyn Fn(Option<Cadence>) -> bool| {
        items.read().iter().all(|item| suits(item.entry.overview.cadence))
    };

    let scopes = Signal::derive(move || {
        let candidates = candidates.read();
        let named = candidates.iter().take(MOST_IN_MENU).map(|item| (Some(item.id), item.label.clone()));
        [(None, format!("The {} listed and on", counted(candidates.len(), "source")))]
            .into_iter()
            .chain(named)
            .collect()
    });
    let change = Memo::new(move |_| common(&items.read(), |transform| transform.change));
    let changes = Signal::derive(move || {
        let offered = Growth::ALL.into_iter().filter(|growth| all_suit(&|cadence| growth.suits(cadence)));
        menu(change.get(), "level", offered.map(|growth| (growth, growth.name())))
    });
    let cycle = Memo::new(move |_| common(&items.read(), |transform| transform.cycle));
    let cycles = Signal::derive(move || {
        let offered = Cycle::ALL.into_iter().filter(|cycle| all_suit(&|cadence| cycle.suits(cadence)));
        menu(cycle.get(), "none", offered.map(|cycle| (cycle, cycle.name())))
    });
    let flag =
        move |read: fn(Transform) -> bool| Memo::new(move |_| common(&items.read(), read) == Some(true));
    let (title, whose) = if listed.is_some() {
        ("Transform the sources", "Sources'")
    } else {
        ("Transform the target", "Target's")
    };
    view! {
        <details class="fold" hidden=move || candidates.read().is_empty()>
            <summary>{title}</summary>
            {listed.map(|_| view! { <Select label="Apply to" options=scopes value=only set=move |id| picked.set(id) /> })}
            <Select
                label=format!("{whose} values")
                options=changes
                value=change
                set=move |change| change.into_iter().for_each(|change| edit(&|transform| transform.change = change))
            />
            <Select
                label=format!("{whose} cycle to remove")
                options=cycles
                value=cycle
                set=move |cycle| cycle.into_iter().for_each(|cycle| edit(&|transform| transform.cycle = cycle))
            />
            <Checkbox label="Take logs first" value=flag(|transform| transform.log) set=move |log| edit(&|transform| transform.log = log) />
            <Checkbox label="Sum in place of mean" value=flag(|transform| transform.sum) set=move |sum| edit(&|transform| transform.sum = sum) />
        </details>
    }
}

/// A part of the transform, if every item has it the same.
fn common<T: PartialEq>(items: &[Item], part: impl Fn(Transform) -> T) -> Option<T> {
    let first = part(items.first()?.transform);
    items.iter().all(|item| part(item.transform) == first).then_some(first)
}

fn menu<T>(
    now: Option<Option<T>>,
    nothing: &str,
    offered: impl Iterator<Item = (T, &'static str)>,
) -> Vec<(Option<Option<T>>, String)> {
    let mixed = now.is_none().then(|| (None, "mixed".to_owned()));
    mixed
        .into_iter()
        .chain([(Some(None), nothing.to_owned())])
        .chain(offered.map(|(value, name)| (Some(Some(value)), name.to_owned())))
        .collect()
}
