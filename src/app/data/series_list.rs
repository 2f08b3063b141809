//! Every series, with a switch to use it as a source.

use std::ops::Range;

use leptos::{prelude::*, task::spawn_local};
use terrace::analysis::Trace;
use terrace::wording::grouped;
use terrace::workspace::Item;

use super::transforms::TransformControls;
use crate::analysis::Analysis;
use crate::store::Store;
use crate::timing::pause;

const PAGE: usize = 60;
/// A whole page of new rows would be a long task.
const ROWS_AT_ONCE: usize = 14;
const SEARCH_FROM: usize = 25;

/// An SVG path in a box of 100 by 20.
fn sparkline(trace: &Trace) -> String {
    let share = |value: f64, bounds: &Range<f64>| {
        if bounds.is_empty() { 0.5 } else { (value - bounds.start) / (bounds.end - bounds.start) }
    };
    let (across, up) = (&trace.x.bounds(), &trace.y.bounds());
    let points = trace
        .points()
        .map(|(x, y)| format!(" {:.0},{:.1}", 100.0 * share(x, across), 20.0 - 20.0 * share(y, up)));
    ["M".to_owned()].into_iter().chain(points).collect()
}

#[component]
pub fn SeriesList(store: Store, analysis: Analysis) -> impl IntoView {
    let (search, shown) = (RwSignal::new(String::new()), RwSignal::new(PAGE));
    let matching = Memo::new(move |_| {
        let (listing, search) = (store.listing.get(), search.get().to_lowercase());
        let matches = |item: &Item| {
            let text = format!("{} {}", item.label, item.describe()).to_lowercase();
            search.split_whitespace().all(|word| text.contains(word))
        };
        (0..listing.items.len())
            .filter(|&place| search.is_empty() || matches(&listing.items[place]))
            .collect::<Vec<_>>()
    });
    let built = RwSignal::new(ROWS_AT_ONCE);
    Effect::new(move || {
        let count = built.get();
        if count < shown.get().min(matching.read().len()) {
            spawn_local(async move {
                pause().await;
                built.try_set(count + ROWS_AT_ONCE);
            });
        }
    });
    let switch_all = move |is_on: bool| {
        let (listing, matching) = (store.listing.get_untracked(), matching.get_untracked());
        store.edit_data(|data| {
            data.switched.extend(matching.iter().map(|&place| (listing.items[place].id, is_on)))
        });
    };
    let left = move || matching.read().len().saturating_sub(shown.get());
    let is_searchable = move || store.listing.read().items.len() >= SEARCH_FROM || !search.read().is_empty();
    view! {
        <div class="group">
            <div class="title">
                <h2>"Sources"</h2>
                <span class="aside">{move || format!("{} on", grouped(store.listing.read().sources().count() as u64))}</span>
                <button class="quiet" aria-label="Switch on all listed" on:click=move |_| switch_all(true)>"All"</button>
                <button class="quiet" aria-label="Switch off all listed" on:click=move |_| switch_all(false)>"None"</button>
            </div>
            <input type="search" aria-label="Search the series" placeholder="Search" hidden=move || !is_searchable() bind:value=search />
            <TransformControls store listed=matching />
            <ul class="series">
                <For each=move || Vec::from_iter(matching.get().into_iter().take(shown.get().min(built.get()))) key=|&place| place let:place>
                    <Row store analysis place />
                </For>
            </ul>
            <p class="aside" hidden=move || !matching.read().is_empty()>"No series matches."</p>
            <button hidden=move || left() == 0 on:click=move |_| *shown.write() += PAGE>
                {move || format!("Show more ({} left)", grouped(left() as u64))}
            </button>
        </div>
    }
}

#[component]
fn Row(store: Store, analysis: Analysis, place: usize) -> impl IntoView {
    let item = Memo::new(move |_| store.listing.get().items.get(place).cloned());
    let id = move || item.read().as_ref().map(|item| item.id);
    let read = move |read: fn(&Item) -> String| {
        Memo::new(move |_| item.read().as_ref().map(read).unwrap_or_default())
    };
    let label = read(|item| item.label.clone());
    let is_target = Memo::new(move |_| store.listing.get().target().map(|target| target.id) == id());
    let problem = move || {
        let (panel, label) = (analysis.panel.get()?, label.get());
        let note = panel
            .sources
            .iter()
            .find(|source| source.name == label)?
            .notes
            .iter()
            .find(|note| note.kind == "no-overlap")?;
        Some(view! { <p class="caution">{note.message.clone()}</p> })
    };
    let switch = move |is_on: bool| {
        let id = id();
        store.edit_data(|data| data.switched.extend(id.map(|id| (id, is_on))));
    };
    let remove = move |_| {
        let id = id();
        store.edit_data(|data| data.removed.extend(id));
    };
    let make_target = move |_| {
        let id = id();
        store.edit_data(|data| data.target = id);
    };
    view! {
        <li class:is-target=is_target>
            <label>
                <input
                    type="checkbox"
                    aria-label=label
                    disabled=is_target
                    prop:checked=move || item.read().as_ref().is_some_and(|item| item.is_source)
                    on:change:target=move |event| switch(event.target().checked())
                />
                <span class="name" title=label>{label}</span>
                <span class="aside">{read(Item::describe)}</span>
            </label>
            <svg viewBox="0 -1 100 22" preserveAspectRatio="none" aria-hidden="true">
                <path d=read(|item| sparkline(&item.entry.overview.sparkline)) />
            </svg>
            <button class="quiet" aria-label=move || format!("Make {} the target", label.get()) disabled=is_target on:click=make_target>
                {move || if is_target.get() { "Target" } else { "Make target" }}
            </button>
            <button class="quiet remove" aria-label=move || format!("Remove the series {}", label.get()) title="Remove" on:click=remove>"×"</button>
            {problem}
        </li>
    }
}
