//! How a file was read, column by column, with every guess open to change.

mod cells;
mod guesses;

use leptos::prelude::*;
use terrace::import::{LeftOut, Omission, ReadOptions, Reading};
use terrace::wording::{counted, listed};
use terrace::workspace::Contents;

use crate::loading::{Attempt, Loader};
use crate::shared::Shared;
use crate::store::Store;
use crate::widgets::Dialog;

/// The file on show. One that could not be read has options, but no contents.
#[derive(Clone, Copy)]
struct Previewed {
    loader: Loader,
    attempt: Memo<Option<Attempt>>,
    contents: Memo<Option<Shared<Contents>>>,
}

impl Previewed {
    fn reading<T>(self, read: impl FnOnce(&Reading) -> T) -> Option<T> {
        self.contents.get()?.reading.as_ref().map(read)
    }

    fn options(self) -> ReadOptions {
        self.attempt.get().map(|attempt| attempt.options).unwrap_or_default()
    }

    fn reread(self, change: impl FnOnce(&mut ReadOptions)) {
        if let Some(mut attempt) = self.attempt.get_untracked() {
            change(&mut attempt.options);
            self.loader.read(vec![attempt]);
        }
    }
}

#[component]
pub fn Preview(store: Store, loader: Loader) -> impl IntoView {
    let loaded =
        move || store.data.get().files.iter().find(|file| Some(file.id) == loader.previewed.get()).cloned();
    let refusal = move || {
        loader.refusals.get().into_iter().find(|refusal| Some(refusal.attempt.id) == loader.previewed.get())
    };
    // While a refused file is read again it is in neither list, and stays on show.
    let attempt = Memo::new(move |last: Option<&Option<Attempt>>| {
        let known = refusal().map(|refusal| refusal.attempt).or(loaded().as_ref().map(Attempt::of));
        known.or(last.cloned().flatten()).filter(|attempt| Some(attempt.id) == loader.previewed.get())
    });
    let file = Previewed {
        loader,
        attempt,
        contents: Memo::new(move |_| loaded().map(|file| Shared(file.contents))),
    };
    let title = Signal::derive(move || attempt.get().map(|attempt| attempt.name).unwrap_or_default());
    let found = move || {
        let contents = file.contents.get()?;
        let names: Vec<&str> = contents.entries.iter().map(|entry| entry.series.name.as_str()).collect();
        let (rows, first) =
            (contents.reading.as_ref()?.row_count as usize, contents.entries.first()?.overview.describe());
        Some(format!(
            "{} series from {}: {}. The first: {first}.",
            names.len(),
            counted(rows, "row"),
            listed(&names, 4)
        ))
    };
    let notes = move || {
        let contents = file.contents.get()?;
        let note = |note: &terrace::Note| {
            let others = contents
                .reading
                .iter()
                .flat_map(|reading| &reading.alternatives)
                .filter(|other| other.note == note.kind);
            let offers = others.cloned().map(|other| {
                view! { <button class="quiet" on:click=move |_| file.reread(|options| *options = other.options.clone())>{other.label.clone()}</button> }
            });
            view! { <li class="aside">{note.message.clone()}{offers.collect_view()}</li> }
        };
        Some(view! { <ul class="remarks">{contents.notes.iter().map(note).collect_view()}</ul> })
    };
    view! {
        <Show when=move || attempt.read().is_some()>
            <Dialog title close=move || loader.previewed.set(None)>
                <div>
                    {move || refusal().map(|refusal| view! { <p class="problem" role="alert">{refusal.message}</p> })}
                    <p data-found>{found}</p>
                    {notes}
                </div>
                <guesses::Guesses file />
                <cells::Cells file />
                {move || file.reading(|reading| reading.left_out.clone()).filter(|left| left.rows + left.cells > 0).map(left_out)}
            </Dialog>
        </Show>
    }
}

fn left_out(LeftOut { rows, cells, examples }: LeftOut) -> impl IntoView {
    let row = |Omission { line, column, text, reason }| {
        view! { <tr><th scope="row">{line}</th><td>{column.map_or("all".to_owned(), |column| column.to_string())}</td><td>{text}</td><td>{reason}</td></tr> }
    };
    let shown = if examples.len() < (rows + cells) as usize {
        format!("; the first {} are shown", examples.len())
    } else {
        String::new()
    };
    view! {
        <details class="fold">
            <summary>{format!("Left out: {} and {}{shown}", counted(rows as usize, "row"), counted(cells as usize, "cell"))}</summary>
            <div class="scroller" tabindex=0 role="group" aria-label="What was left out">
                <table class="cells omissions">
                    <thead><tr><th>"Line"</th><th>"Column"</th><th>"Text"</th><th>"Why"</th></tr></thead>
                    <tbody>{examples.into_iter().map(row).collect_view()}</tbody>
                </table>
            </div>
        </details>
    }
}
