use leptos::{ev, prelude::*, task::spawn_local};

use crate::display::Display;
use crate::estimate::EstimateScreen;
use crate::keeping::{self, Keeper, Stored};
use crate::link::{Activity, Link};
use crate::loading::{Loader, Offered, pasted, picked};
use crate::parts::{self, Deferred};
use crate::route::{Route, Tabs};
use crate::store::Store;
use crate::takeaway::Exhibits;
use crate::timing::at_rest;
use crate::widgets::Progress;

const SCREENS: [(&str, &str); 3] = [("", "Estimate"), ("lab", "Lab"), ("sparse", "Sparse")];

/// The page, once any stored work has been read.
#[component]
pub fn App() -> impl IntoView {
    let (link, restored) = (Link::new(), RwSignal::new(None));
    spawn_local(async move {
        restored.set(Some(keeping::restored(link).await));
        at_rest().await;
        parts::fetch_all().await;
    });
    move || {
        restored.track();
        match restored.write_untracked().take() {
            Some(restored) => view! { <Shell restored /> }.into_any(),
            None => view! {
                <main class="starting" aria-busy="true">
                    <p>"Loading terrace…"</p>
                    <Progress activity=link.activity doing="Opening your work" cancel=move || link.stop(Activity::Idle) />
                </main>
            }
            .into_any(),
        }
    }
}

#[component]
fn Shell(restored: Result<Option<Stored>, String>) -> impl IntoView {
    let exhibits = Exhibits::new();
    provide_context(Display::watch());
    provide_context(exhibits);
    let store = Store::new(restored.clone().ok().flatten().map(|stored| stored.workspace));
    let (keeper, loader, route) = (Keeper::new(store, restored), Loader::new(store), Route::watch());
    let is_opening = keeper.is_opening;
    let for_sparse = RwSignal::new_local(Vec::new());
    let lab = Deferred::new(move || parts::lab(route, store));
    let sparse = Deferred::new(move || parts::sparse(route, store, for_sparse));
    let waiting = || view! { <main class="starting late" aria-busy="true">"Loading…"</main> }.into_any();
    let (is_exporting, is_in_project) = (RwSignal::new(false), RwSignal::new(false));
    let chart_dialog =
        move |figure| Deferred::new(move || parts::chart_dialog(exhibits, figure)).show(|| ().into_any());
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
            Some(place) => keeper.open_project(files.swap_remove(place)),
            None if is_sparse => for_sparse.set(files),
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
                <button on:click=move |_| is_exporting.set(true)>"Export"</button>
                <button on:click=move |_| is_in_project.set(true)>"Project"</button>
            </div>
        </header>
        {move || keeper.problem.get().map(|problem| view! { <p class="problem banner" role="alert">{problem}</p> })}
        <div class="opening" aria-busy=move || is_opening.get().to_string()>
            <Progress activity=keeper.opener.activity doing="Opening the project" cancel=move || keeper.opener.stop(Activity::Idle) />
        </div>
        {parts::dialog(move || is_exporting.get(), Deferred::new(move || parts::export_dialog(exhibits, is_exporting)))}
        {parts::dialog(move || is_in_project.get(), Deferred::new(move || parts::project_dialog(exhibits, keeper, is_in_project)))}
        {move || exhibits.opened.get().map(chart_dialog)}
        {move || match screen.get().as_str() {
            "lab" => lab.show(waiting),
            "sparse" => sparse.show(waiting),
            _ => view! { <EstimateScreen store loader add=Callback::new(add) /> }.into_any(),
        }}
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
