//! The workspace in the browser's storage, so that a reload or a crash loses nothing.

use std::time::Duration;

use js_sys::{Array, Promise, Uint8Array};
use leptos::{ev, prelude::*, task::spawn_local};
use terrace::workspace::Workspace;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::store::Store;

const SAVE_AFTER: Duration = Duration::from_millis(150);
const UNAVAILABLE: &str = "This browser's storage is full or switched off, so your work will not survive a reload. Save a project file to keep it.";

// See assets/page.js.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = terraceStorage)]
    fn restore() -> Promise;
    #[wasm_bindgen(js_namespace = terraceStorage)]
    fn leave();
    #[wasm_bindgen(js_namespace = terraceStorage)]
    fn save(choices: Uint8Array, data_tag: f64, read_data: &Closure<dyn Fn() -> Uint8Array>) -> Promise;
    #[wasm_bindgen(js_namespace = terraceStorage)]
    fn erase() -> Promise;
}

/// The stored workspace if there is one, or why it could not be had.
pub async fn restored() -> Result<Option<Workspace>, String> {
    let parts = JsFuture::from(restore()).await.map_err(|_| UNAVAILABLE)?;
    let Some(parts) = parts.dyn_ref::<Array>() else { return Ok(None) };
    let mut bytes = Vec::new();
    parts
        .iter()
        .filter_map(|part| part.dyn_into::<Uint8Array>().ok())
        .for_each(|part| bytes.append(&mut part.to_vec()));
    Workspace::from_bytes(&bytes).map(Some).map_err(|error| {
        leave();
        format!("The work kept in this browser was left untouched, because {error}.")
    })
}

#[derive(Clone, Copy)]
pub struct Keeper {
    store: Store,
    pub problem: RwSignal<Option<String>>,
    timer: StoredValue<Option<TimeoutHandle>>,
    /// What was last saved, and the tag that its data went under.
    saved: StoredValue<Option<(Workspace, f64)>>,
}

impl Keeper {
    pub fn new(store: Store, problem: Option<String>) -> Self {
        let keeper = Self {
            store,
            problem: RwSignal::new(problem),
            timer: StoredValue::default(),
            saved: StoredValue::default(),
        };
        let plan = move |_: &(), _: Option<&()>, _: Option<()>| {
            keeper.forget_timer();
            if store.is_touched() {
                keeper.timer.set_value(set_timeout_with_handle(move || keeper.save_now(), SAVE_AFTER).ok());
            }
        };
        Effect::watch(move || store.with(|_| ()), plan, false);
        window_event_listener(ev::visibilitychange, move |_| {
            if keeper.timer.read_value().is_some() {
                keeper.save_now()
            }
        });
        keeper
    }

    fn forget_timer(self) {
        self.timer.write_value().take().iter().for_each(TimeoutHandle::clear);
    }

    fn save_now(self) {
        self.forget_timer();
        let workspace = untrack(|| self.store.with(Clone::clone));
        let known = self.saved.get_value().filter(|(last, _)| last.has_data_of(&workspace));
        let tag = known.map_or_else(js_sys::Math::random, |(_, tag)| tag);
        self.saved.set_value(Some((workspace.clone(), tag)));
        let choices = Uint8Array::from(workspace.choice_bytes().as_slice());
        let read_data = Closure::new(move || Uint8Array::from(workspace.data_bytes().as_slice()));
        spawn_local(async move {
            match JsFuture::from(save(choices, tag, &read_data)).await {
                Ok(_) => self
                    .problem
                    .maybe_update(|problem| problem.take_if(|problem| problem == UNAVAILABLE).is_some()),
                Err(_) => self.problem.set(Some(UNAVAILABLE.to_owned())),
            }
        });
    }

    /// Erases every stored workspace, and this tab's with its history.
    pub fn erase_all(self) {
        self.forget_timer();
        self.saved.set_value(None);
        self.store.reset();
        spawn_local(async move {
            self.problem.set(
                JsFuture::from(erase())
                    .await
                    .err()
                    .map(|_| "The browser refused to erase its storage.".to_owned()),
            )
        });
    }
}
