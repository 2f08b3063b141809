//! The part of the address after `#`, which any static host leaves alone.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsValue;

use crate::lasting::LastingSignal;

/// The address's parts, as they were when it was last followed.
#[derive(Clone, Copy)]
pub struct Route(LastingSignal<Vec<String>>);

fn read() -> Vec<String> {
    let hash = window().location().hash().unwrap_or_default();
    hash.trim_start_matches(['#', '/']).split('/').map(str::to_owned).collect()
}

impl Route {
    pub fn watch() -> Self {
        let route = Self(LastingSignal::new(read()));
        window_event_listener(ev::hashchange, move |_| route.0.set(read()));
        route
    }

    pub fn part(self, place: usize) -> String {
        self.0.read().get(place).cloned().unwrap_or_default()
    }

    pub fn go(self, path: &str) {
        window().location().set_hash(path).ok();
    }

    /// Changes the address without following it, and without a step for the back button.
    pub fn rewrite(self, path: &str) {
        if let Ok(history) = window().history() {
            history.replace_state_with_url(&JsValue::NULL, "", Some(&format!("#{path}"))).ok();
        }
    }
}

/// Links, of which the one whose name is `current` is marked.
#[component]
pub fn Tabs(
    label: &'static str,
    #[prop(into)] current: Signal<String>,
    links: Vec<(String, &'static str, String)>,
) -> impl IntoView {
    let link = move |(name, title, address): (String, &'static str, String)| {
        view! { <a href=address aria-current=move || (*current.read() == name).then_some("page")>{title}</a> }
    };
    view! { <nav class="tabs" aria-label=label>{links.into_iter().map(link).collect_view()}</nav> }
}
