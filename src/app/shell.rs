use leptos::{ev, prelude::*};
use terrace::workspace::Workspace;

use crate::display::Display;
use crate::estimate::EstimateScreen;
use crate::keeping::Keeper;
use crate::lab::{LabScreen, Stage};
use crate::loading::{Loader, Offered, pasted, picked};
use crate::route::{Route, Tabs};
use crate::sparse::{Regression, SparseScreen};
use crate::store::Store;
use crate::takeaway::{ChartDialog, Exhibits, ExportButton, ProjectButton, open_project};

const SCREENS: [(&str, &str); 3] = [("", "Estimate"), ("lab", "Lab"), ("sparse", "Sparse")];

#[component]
pub fn Shell(restored: Result<Option<Workspace>, String>) -> impl IntoView {
    let (display, exhibits) = (Display::watch(), Exhibits::default());
    provide_context(display);
    provide_context(exhibits);
    let store = Store::new(restored.clone().ok().flatten());
    let keeper = Keeper::new(store, restored.err());
    let loader = Loader::new(store);
    let (route, playground, regression) = (Route::watch(), Stage::new(), Regression::new(store));
    let screen = Memo::new(move |_| {
        Some(route.part(0)).filter(|name| SCREENS.iter().any(|(known, _)| known == name)).unwrap_or_default()
    });
    let links = SCREENS.map(|(name, title)| (name.to_owned(), title, format!("#/{name}"))).to_vec();
    Effect::new(move || {
        let title = SCREENS.iter().find(|(name, _)| *name == screen.get()).map_or("", |(_, title)| title);
        document().set_title(&format!("{title} · terrace"));
    });
    let add = move |mut files: Vec<Offered>| {
        let is_sparse = screen.get() == "sparse";
        route.go(if is_sparse { "/sparse" } else { "/" });
        match files.iter().position(|(name, _)| name.ends_with(".terrace")) {
            Some(place) => open_project(store, keeper, files.swap_remove(place)),
            None if is_sparse => regression.load(files),
            None => loader.add(files),
        }
    };
    view! {
        <header class="masthead">
            <h1 class="brand">
                <svg viewBox="0 0 26 20" aria-hidden="true"><path d="M0 17h9V10h8V3h9" /></svg>
                <span>"terrace"</span>
            </h1>
            <Tabs label="Screens" current=screen links />
            <p class="tagline">"Find the level shifts in a sparse series by borrowing from related ones."</p>
            <div class="tools">
                <Show when=move || screen.get() != "lab"><Undo store /></Show>
                <ExportButton exhibits />
                <ProjectButton store keeper />
            </div>
        </header>
        {move || keeper.problem.get().map(|problem| view! { <p class="problem banner" role="alert">{problem}</p> })}
        {move || match screen.get().as_str() {
            "lab" => view! { <LabScreen route store playground /> }.into_any(),
            "sparse" => view! { <SparseScreen route regression /> }.into_any(),
            _ => view! { <EstimateScreen store loader add=Callback::new(add) /> }.into_any(),
        }}
        <ChartDialog exhibits display />
        <DropTarget add />
    }
}

#[component]
fn Undo(store: Store) -> impl IntoView {
    let keys = window_event_listener(ev::keydown, move |event| {
        let is_command = (event.ctrl_key() || event.meta_key()) && !is_typing();
        match (event.key().to_lowercase().as_str(), event.shift_key()) {
            ("z", false) if is_command => store.undo(),
            ("z", true) | ("y", false) if is_command => store.redo(),
            _ => return,
        }
        event.prevent_default();
    });
    on_cleanup(move || keys.remove());
    view! {
        <div class="segmented">
            <button aria-label="Undo" title="Undo (Ctrl+Z)" disabled=move || !store.steps().0 on:click=move |_| store.undo()>"↶"</button>
            <button aria-label="Redo" title="Redo (Ctrl+Shift+Z)" disabled=move || !store.steps().1 on:click=move |_| store.redo()>"↷"</button>
        </div>
    }
}

/// A box that is being typed in has its own undo and paste.
fn is_typing() -> bool {
    let typed_into = "input:is([type=text], [type=search], [type=number], [type=date]), textarea";
    document().active_element().is_some_and(|element| element.matches(typed_into) == Ok(true))
}

/// Takes files dropped, or cells pasted, anywhere on the page.
#[component]
fn DropTarget(#[prop(into)] add: Callback<(Vec<Offered>,)>) -> impl IntoView {
    let is_over = RwSignal::new(false);
    let has_files = |event: &ev::DragEvent| {
        event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
    };
    window_event_listener(ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
            is_over.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |_| is_over.set(false));
    window_event_listener(ev::drop, move |event| {
        is_over.set(false);
        if let Some(files) = event.data_transfer().filter(|_| has_files(&event)).and_then(|data| data.files())
        {
            event.prevent_default();
            add.run((picked(&files),));
        }
    });
    window_event_listener(ev::paste, move |event| {
        let Some(data) = event.clipboard_data().filter(|_| !is_typing()) else { return };
        // A spreadsheet offers a picture of the cells too, so the text comes first.
        match (data.get_data("text/plain"), data.files()) {
            (Ok(text), _) if text.trim().contains(['\n', '\t']) => add.run((pasted(&text),)),
            (_, Some(files)) if files.length() > 0 => add.run((picked(&files),)),
            _ => {}
        }
    });
    view! { <div class="drop-target" aria-hidden="true" hidden=move || !is_over.get()>"Drop files to add them"</div> }
}
