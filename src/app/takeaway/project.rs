//! Project files, and what the browser keeps.

use js_sys::{Array, Uint8Array};
use leptos::{prelude::*, task::spawn_local};
use web_sys::Blob;

use super::{Exhibits, writer::Writing};
use crate::keeping::Keeper;
use crate::loading::Offered;
use crate::saving::download;
use crate::widgets::{Dialog, FilePicker};

#[component]
pub fn ProjectDialog(exhibits: Exhibits, keeper: Keeper, is_open: RwSignal<bool>) -> impl IntoView {
    let writer = exhibits.writer;
    let save = move |_| {
        let workspace = keeper.store.with(Clone::clone);
        let choices = Uint8Array::from(workspace.choice_bytes().as_slice());
        spawn_local(async move {
            let Some(data) = writer.data(workspace).await else { return };
            let whole = Blob::new_with_blob_sequence(&Array::of2(&data, &choices));
            whole.ok().and_then(|whole| download("project.terrace", &whole));
        });
    };
    let open = move |files: Vec<Offered>| {
        files.into_iter().take(1).for_each(|file| keeper.open_project(file));
        is_open.set(false);
    };
    let erase = move |_| {
        keeper.erase_all();
        is_open.set(false);
    };
    view! {
        <Dialog title="Project" class="narrow" close=move || is_open.set(false)>
            <Writing writer />
            <ul class="exports">
                <li><span>"A project file holds the data and settings of the Estimate and Sparse screens."</span><button on:click=save>"Save project"</button></li>
            </ul>
            <FilePicker title="Open a project" hint="in place of what is loaded. Undo brings that back." add=open />
            <ul class="exports">
                <li>
                    <span>"Your data and settings are kept in this browser, and nowhere else, so that a reload loses nothing. Erasing cannot be undone."</span>
                    <button class="danger" on:click=erase>"Erase it all"</button>
                </li>
            </ul>
        </Dialog>
    }
}
