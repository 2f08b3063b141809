//! Adding and removing files, and what was noted in reading them.

use leptos::{prelude::*, task::spawn_local};
use terrace::Note;
use terrace::wording::{counted, grouped, listed};
use terrace::workspace::{ColumnChoice, DataFile, Example, Origin, Workspace};

use crate::loading::{Attempt, Loader, Offered, Refusal};
use crate::parts::{self, UNFETCHED};
use crate::store::Store;
use crate::widgets::{FilePicker, Progress, Select};

#[component]
pub fn Files(store: Store, loader: Loader, add: Callback<Vec<Offered>>) -> impl IntoView {
    let refusal = move |Refusal { attempt, message }| {
        let is_loaded = store.data.read_untracked().files.iter().any(|file| file.id == attempt.id);
        view! {
            <p class="problem" role="alert">
                <strong>{attempt.name}</strong>
                {if is_loaded { " stays as it was. " } else { " was not added. " }}
                {message}
                <button class="quiet" on:click=move |_| loader.previewed.set(Some(attempt.id))>"Set how to read it"</button>
            </p>
        }
    };
    let reading = Signal::derive(move || format!("Reading {}", loader.current.get().unwrap_or_default()));
    let has_own_files = Memo::new(move |_| {
        store.with(|workspace| !workspace.is_example() && !workspace.data.files.is_empty())
    });
    view! {
        <div class="group">
            <h2>"Data"</h2>
            <FilePicker title="Add files" hint="or drop or paste them here. They are kept in this browser, and never leave it." multiple=true add=move |files| add.run(files) />
            <Progress activity=loader.link.activity doing=reading cancel=move || loader.cancel() />
            {move || loader.refusals.get().into_iter().map(refusal).collect_view()}
            <Show when=move || has_own_files.get()>
                <FileList store loader />
                <Doubts store loader />
                <SharedColumn store />
            </Show>
            <Examples store loader />
        </div>
    }
}

#[component]
fn Examples(store: Store, loader: Loader) -> impl IntoView {
    let open = Memo::new(move |_| {
        let data = store.data.get();
        Example::ALL
            .into_iter()
            .find(|example| data.files.first().is_some_and(|file| file.name == example.title()))
    });
    let options = Signal::derive(move || {
        let prompt = open.get().is_none().then(|| (None, "Open one…".to_owned()));
        prompt
            .into_iter()
            .chain(Example::ALL.map(|example| (Some(example), example.title().to_owned())))
            .collect()
    });
    let credit = move || match &store.data.read().files.first()?.origin {
        Origin::Example { credit } => Some(credit.clone()),
        Origin::Read(_) => None,
    };
    let is_unfetched = RwSignal::new(false);
    let set = move |example: Option<Example>| {
        let Some(example) = example else { return };
        loader.awaits_example.set(true);
        spawn_local(async move {
            let opened = parts::example(example).await;
            is_unfetched.try_set(opened.is_err());
            opened.into_iter().for_each(|opened| store.edit(|workspace| workspace.start_from(opened)));
            loader.awaits_example.set(false);
        });
    };
    view! {
        <Select label="Example" options value=open set />
        {move || is_unfetched.get().then(|| view! { <p class="problem" role="alert">{UNFETCHED}</p> })}
        <p class="aside">{credit}</p>
    }
}

#[component]
fn FileList(store: Store, loader: Loader) -> impl IntoView {
    let is_short = Memo::new(move |_| store.data.read().files.len() <= 3);
    let summary = move || {
        let data = store.data.get();
        let notes: usize = data.files.iter().map(|file| file.contents.notes.len()).sum();
        let noted = if notes > 0 { format!(", {}", counted(notes, "note")) } else { String::new() };
        format!("{}{noted}", counted(data.files.len(), "file"))
    };
    let row = move |file: DataFile| {
        let left_out = file.contents.reading.as_ref().map_or(0, |reading| reading.left_out.rows as usize);
        let counts = [(file.contents.notes.len(), "note", ""), (left_out, "row", " left out")]
            .into_iter()
            .filter(|(count, ..)| *count > 0);
        let counts: String =
            counts.map(|(count, noun, rest)| format!(", {}{rest}", counted(count, noun))).collect();
        let notes =
            view! { <p class="aside">{grouped(file.contents.entries.len() as u64)}" series"{counts}</p> };
        let remove = move |_| store.edit(|workspace| workspace.remove_file(file.id));
        view! {
            <li>
                <span title=file.name.clone()>{file.name.clone()}</span>
                <button class="quiet" aria-label=format!("Preview {}", file.name) on:click=move |_| loader.previewed.set(Some(file.id))>"Preview"</button>
                <button class="quiet" aria-label=format!("Remove {}", file.name) on:click=remove>"Remove"</button>
                {notes}
            </li>
        }
    };
    view! {
        <details class="files" open=move || is_short.get()>
            <summary>{summary}</summary>
            <ul>{move || store.data.get().files.iter().cloned().map(row).collect_view()}</ul>
            <button class="quiet" hidden=move || store.data.read().files.len() == 1 on:click=move |_| store.edit(|workspace| workspace.start_from(Workspace::default()))>"Remove all"</button>
        </details>
    }
}

/// The words for a button, and the files that it reads again.
type Offer = (String, Vec<Attempt>);

/// Where two readings fit, says which was taken and offers the other, to all such files at once.
#[component]
fn Doubts(store: Store, loader: Loader) -> impl IntoView {
    let doubts = move || {
        let mut doubts: Vec<(Note, Vec<Offer>)> = Vec::new();
        for file in &store.data.get().files {
            for other in file.contents.reading.iter().flat_map(|reading| &reading.alternatives) {
                let Some(note) = file.contents.notes.iter().find(|note| note.kind == other.note) else {
                    continue;
                };
                let offers = entry(&mut doubts, note, |a, b| a.kind == b.kind);
                entry(offers, &other.label, String::eq)
                    .push(Attempt { options: other.options.clone(), ..Attempt::of(file) });
            }
        }
        doubts
    };
    let doubt = move |(note, offers): (Note, Vec<Offer>)| {
        let files: Vec<String> = offers
            .iter()
            .take(1)
            .flat_map(|(_, attempts)| attempts)
            .map(|attempt| attempt.name.clone())
            .collect();
        let offer = move |(label, attempts): Offer| {
            view! { <button class="quiet" on:click=move |_| loader.read(attempts.clone())>{label}</button> }
        };
        view! { <p class="caution doubt"><strong>{listed(&files, 1)}": "</strong>{note.message}{offers.into_iter().map(offer).collect_view()}</p> }
    };
    move || doubts().into_iter().map(doubt).collect_view()
}

/// The list kept under `key`, in a map that remembers its order.
fn entry<'a, K: Clone, V>(
    map: &'a mut Vec<(K, Vec<V>)>,
    key: &K,
    is_same: fn(&K, &K) -> bool,
) -> &'a mut Vec<V> {
    let place = map.iter().position(|(other, _)| is_same(other, key)).unwrap_or_else(|| {
        map.push((key.clone(), Vec::new()));
        map.len() - 1
    });
    &mut map[place].1
}

/// With several files of one shape, one choice picks the column in all.
#[component]
fn SharedColumn(store: Store) -> impl IntoView {
    let options = Signal::derive(move || {
        let named = store
            .listing
            .get()
            .shared_columns
            .iter()
            .map(|name| (Some(name.clone()), name.clone()))
            .collect::<Vec<_>>();
        named.into_iter().chain([(None, "All columns".to_owned())]).collect()
    });
    let value = Memo::new(move |_| store.listing.get().column.clone());
    let set = move |name: Option<String>| {
        store.edit(|workspace| workspace.choose_column(name.map_or(ColumnChoice::All, ColumnChoice::Named)))
    };
    let lacking = move || {
        let listing = store.listing.get();
        let column = listing.column.as_ref().filter(|_| !listing.lacking.is_empty())?;
        Some(
            view! { <p class="caution">{format!("No numbers for {column} in {}.", listed(&listing.lacking, 6))}</p> },
        )
    };
    view! {
        <Show when=move || !store.listing.read().shared_columns.is_empty()>
            <Select label="Column to take from each file" options value set />
            {lacking}
        </Show>
    }
}
