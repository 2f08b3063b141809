use leptos::{ev, prelude::*};

use crate::display::Display;
use crate::estimate::EstimateScreen;
use crate::loading::Loader;
use crate::store::Store;

#[component]
pub fn Shell() -> impl IntoView {
    provide_context(Display::watch());
    let store = Store::new();
    let loader = Loader::new(store);
    view! {
        <header class="masthead">
            <h1 class="brand">
                <svg viewBox="0 0 26 20" aria-hidden="true"><path d="M0 17h9V10h8V3h9" /></svg>
                "terrace"
            </h1>
            <p class="tagline">"Find the level shifts in a sparse series by borrowing from related ones."</p>
        </header>
        <EstimateScreen store loader />
        <DropTarget loader />
    }
}

/// Takes files dropped, or cells pasted, anywhere on the page.
#[component]
fn DropTarget(loader: Loader) -> impl IntoView {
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
            loader.add_files(&files);
        }
    });
    window_event_listener(ev::paste, move |event| {
        let typed_into = "input:is([type=text], [type=search], [type=number], [type=date]), textarea";
        let is_typing =
            document().active_element().is_some_and(|element| element.matches(typed_into) == Ok(true));
        let Some(data) = event.clipboard_data().filter(|_| !is_typing) else { return };
        // A spreadsheet offers a picture of the cells too, so the text comes first.
        match (data.get_data("text/plain"), data.files()) {
            (Ok(text), _) if text.trim().contains(['\n', '\t']) => loader.add_text(&text),
            (_, Some(files)) if files.length() > 0 => loader.add_files(&files),
            _ => {}
        }
    });
    view! { <div class="drop-target" hidden=move || !is_over.get()>"Drop files to add them"</div> }
}
