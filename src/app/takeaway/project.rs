//! Project files, and what the browser keeps.

use js_sys::{Array, Uint8Array};
use leptos::{prelude::*, task::spawn_local};
use terrace::limits::PROJECT_BYTES;
use terrace::workspace::Workspace;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use crate::keeping::Keeper;
use crate::loading::Offered;
use crate::saving::download;
use crate::store::Store;
use crate::widgets::{Dialog, FilePicker};

/// Replaces the workspace, as one step that can be undone. A file that cannot be opened replaces nothing.
pub fn open_project(store: Store, keeper: Keeper, (name, file): Offered) {
    let read = async move {
        PROJECT_BYTES.check(file.size() as u64).map_err(|error| error.to_string())?;
        let buffer = JsFuture::from(file.array_buffer()).await.map_err(|_| "it could not be read")?;
        Workspace::from_bytes(&Uint8Array::new(&buffer).to_vec()).map_err(|error| error.to_string())
    };
    spawn_local(async move {
        let opened = read.await.map(|opened| store.edit(|workspace| *workspace = opened));
        keeper.problem.set(
            opened.err().map(|error| format!("{name} was not opened, and nothing has changed: {error}.")),
        );
    });
}

#[component]
pub fn ProjectButton(store: Store, keeper: Keeper) -> impl IntoView {
    let is_open = RwSignal::new(false);
    let save = move |_| {
        let parts = store.with(|workspace| [workspace.data_bytes(), workspace.choice_bytes()]);
        let parts: Array = parts.iter().map(|part| Uint8Array::from(part.as_slice())).collect();
        Blob::new_with_u8_array_sequence(&parts).ok().and_then(|blob| download("project.terrace", &blob));
    };
    let open = move |files: Vec<Offered>| {
        files.into_iter().take(1).for_each(|file| open_project(store, keeper, file));
        is_open.set(false);
    };
    let erase = move |_| {
        keeper.erase_all();
        is_open.set(false);
    };
    view! {
        <button on:click=move |_| is_open.set(true)>"Project"</button>
        <Show when=move || is_open.get()>
            <Dialog title="Project" class="narrow" close=move || is_open.set(false)>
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
        </Show>
    }
}
