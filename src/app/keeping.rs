//! The workspace in the browser's storage, so that a reload or a crash loses nothing.

use std::time::Duration;

use js_sys::{Array, Promise, Uint8Array};
use leptos::{ev, prelude::*, task::spawn_local};
use terrace::worker::{DataJob, OpenJob};
use terrace::workspace::Workspace;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Blob;

use crate::link::{Activity, Link};
use crate::loading::Offered;
use crate::parts::{self, UNFETCHED};
use crate::store::Store;
use crate::timing::{Delay, pause};

const SAVE_AFTER: Duration = Duration::from_millis(150);
const UNAVAILABLE: &str = "This browser's storage is full or switched off, so your work will not survive a reload. Save a project file to keep it.";
const UNWRITTEN: &str = "Your latest change could not be stored, perhaps for lack of memory or of a connection, so it will not survive a reload. The next change tries again.";

// See assets/page.js.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = terraceStorage)]
    fn restore() -> Promise;
    #[wasm_bindgen(js_namespace = terraceStorage)]
    fn leave();
    #[wasm_bindgen(js_namespace = terraceStorage)]
    fn save(choices: &Uint8Array, data_tag: f64, data: Option<Blob>) -> Promise;
    #[wasm_bindgen(js_namespace = terraceStorage)]
    fn erase() -> Promise;
}

/// A workspace as it is stored, and the tag that its data went under.
#[derive(Clone)]
pub struct Stored {
    pub workspace: Workspace,
    tag: f64,
}

/// `None` if it was cancelled.
async fn open(link: Link<OpenJob>, file: Blob) -> Option<Result<Workspace, String>> {
    let Ok(opening) = parts::opened(link, file).await else { return Some(Err(UNFETCHED.to_owned())) };
    Some(opening.await?.map_err(|failure| failure.message))
}

/// The stored workspace if there is one, or why it could not be had.
pub async fn restored(link: Link<OpenJob>) -> Result<Option<Stored>, String> {
    let found = JsFuture::from(restore()).await.map_err(|_| UNAVAILABLE)?;
    let Some(found) = found.dyn_ref::<Array>() else { return Ok(None) };
    let tag = found.get(1).as_f64().unwrap_or_else(js_sys::Math::random);
    let opened = open(link, found.get(0).unchecked_into()).await;
    let opened = opened.unwrap_or_else(|| Err("Opening it was cancelled.".to_owned()));
    opened.map(|workspace| Some(Stored { workspace, tag })).map_err(|reason| {
        leave();
        format!("The work kept in this browser was left untouched. {reason}")
    })
}

#[derive(Default)]
struct Saving {
    stored: Option<Stored>,
    /// One save runs at a time, so that an older one never lands on a newer.
    is_running: bool,
    is_due: bool,
    erasures: u32,
}

#[derive(Clone, Copy)]
pub struct Keeper {
    pub store: Store,
    pub problem: RwSignal<Option<String>>,
    pub opener: Link<OpenJob>,
    pub is_opening: RwSignal<bool>,
    writer: Link<DataJob>,
    delay: Delay,
    saving: StoredValue<Saving>,
}

impl Keeper {
    pub fn new(store: Store, restored: Result<Option<Stored>, String>) -> Self {
        let keeper = Self {
            store,
            problem: RwSignal::new(restored.clone().err()),
            opener: Link::new(),
            is_opening: RwSignal::new(false),
            writer: Link::new(),
            delay: Delay::new(),
            saving: StoredValue::new(Saving { stored: restored.ok().flatten(), ..Saving::default() }),
        };
        // Only settings change in a stream, so new data need not wait.
        let plan = move |now: &Workspace, last: Option<&Workspace>, _: Option<()>| match store.is_touched() {
            true if last.is_some_and(|last| !last.has_data_of(now)) => keeper.save_now(),
            true => keeper.delay.restart(SAVE_AFTER, move || keeper.save_now()),
            false => _ = keeper.delay.cancel(),
        };
        Effect::watch(move || store.with(Clone::clone), plan, false);
        let hurry = move || {
            if keeper.delay.cancel() {
                keeper.save_now()
            }
        };
        window_event_listener(ev::visibilitychange, move |_| hurry());
        // New data takes a worker a moment to write, and closing the tab would end that.
        window_event_listener(ev::beforeunload, move |event| {
            hurry();
            if keeper.saving.read_value().is_running && keeper.stored_tag().is_none() {
                event.prevent_default();
            }
        });
        keeper
    }

    /// The tag of the data on show, if that is stored.
    fn stored_tag(self) -> Option<f64> {
        let saving = self.saving.read_value();
        let is_current =
            |stored: &&Stored| untrack(|| self.store.with(|now| now.has_data_of(&stored.workspace)));
        saving.stored.as_ref().filter(is_current).map(|stored| stored.tag)
    }

    fn save_now(self) {
        self.delay.cancel();
        self.saving.write_value().is_due = true;
        if std::mem::replace(&mut self.saving.write_value().is_running, true) {
            return;
        }
        spawn_local(async move {
            while std::mem::take(&mut self.saving.write_value().is_due) {
                match self.write().await {
                    Ok(()) => self.problem.maybe_update(|problem| {
                        problem.take_if(|problem| problem == UNAVAILABLE || problem == UNWRITTEN).is_some()
                    }),
                    Err(problem) => self.problem.set(Some(problem.to_owned())),
                }
            }
            self.saving.write_value().is_running = false;
        });
    }

    async fn write(self) -> Result<(), &'static str> {
        let (workspace, known) = (untrack(|| self.store.with(Clone::clone)), self.stored_tag());
        let (tag, erasures) = (known.unwrap_or_else(js_sys::Math::random), self.saving.read_value().erasures);
        let is_erased = || self.saving.read_value().erasures != erasures;
        let choices = Uint8Array::from(&*parts::choice_bytes(&workspace).await.map_err(|_| UNWRITTEN)?);
        let put = async |data| match is_erased() {
            true => Ok(true),
            false => JsFuture::from(save(&choices, tag, data))
                .await
                .map(|done| done.is_truthy())
                .map_err(|_| UNAVAILABLE),
        };
        // Another tab may have erased the data that this one stored.
        if known.is_none() || !put(None).await? {
            // The change that brought the data has work enough in its own task.
            pause().await;
            let writing = parts::data_blob(self.writer, workspace.clone()).await.map_err(|_| UNWRITTEN)?;
            let Some(data) = writing.await else { return Ok(()) };
            put(Some(data.map_err(|_| UNWRITTEN)?.0)).await?;
        }
        if !is_erased() {
            self.saving.write_value().stored = Some(Stored { workspace, tag });
        }
        Ok(())
    }

    /// Replaces the workspace, as one step that can be undone. A file that cannot be opened replaces nothing.
    pub fn open_project(self, (name, file): Offered) {
        self.is_opening.set(true);
        spawn_local(async move {
            let opened = open(self.opener, file).await;
            self.is_opening.set(self.opener.is_busy());
            let Some(opened) = opened else { return };
            let opened = opened.map(|opened| self.store.edit(|workspace| *workspace = opened));
            self.problem.set(
                opened
                    .err()
                    .map(|reason| format!("{name} was not opened, and nothing has changed. {reason}")),
            );
        });
    }

    /// Erases every stored workspace, and this tab's with its history.
    pub fn erase_all(self) {
        self.delay.cancel();
        self.writer.stop(Activity::Idle);
        self.saving.update_value(|saving| {
            (saving.stored, saving.is_due) = (None, false);
            saving.erasures += 1;
        });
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
