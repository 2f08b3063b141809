//! Files on their way from the user to the workspace.

use std::{collections::VecDeque, sync::Arc};

use leptos::prelude::*;
use terrace::import::ReadOptions;
use terrace::wording::sentence;
use terrace::worker::ImportJob;
use terrace::workspace::{DataFile, Origin};
use web_sys::{Blob, FileList};

use crate::link::{Activity, Link};
use crate::store::Store;

#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub file: String,
    pub message: String,
}

#[derive(Default)]
struct Batch {
    queue: VecDeque<(String, Blob)>,
    /// Added together at the end, so that the fit is made once and the page does not flicker.
    read: Vec<DataFile>,
    last_id: u32,
}

#[derive(Clone, Copy)]
pub struct Loader {
    store: Store,
    batch: StoredValue<Batch, LocalStorage>,
    pub link: Link<ImportJob>,
    /// The name of the file being read.
    pub current: RwSignal<Option<String>>,
    pub refusals: RwSignal<Vec<Refusal>>,
}

impl Loader {
    pub fn new(store: Store) -> Self {
        let batch = StoredValue::new_local(Batch::default());
        Self { store, batch, link: Link::new(), current: RwSignal::default(), refusals: RwSignal::default() }
    }

    pub fn add_files(self, files: &FileList) {
        self.add((0..files.length()).filter_map(|i| files.get(i)).map(|file| (file.name(), file.into())));
    }

    pub fn add_text(self, text: &str) {
        let blob = Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into()));
        self.add(blob.into_iter().map(|blob| ("Pasted cells".to_owned(), blob)));
    }

    fn add(self, files: impl Iterator<Item = (String, Blob)>) {
        self.batch.write_value().queue.extend(files);
        if !self.link.is_busy() {
            self.refusals.write().clear();
            self.read_next();
        }
    }

    /// The files already read are kept.
    pub fn cancel(self) {
        self.batch.write_value().queue.clear();
        self.read_next();
    }

    fn read_next(self) {
        let next = self.batch.write_value().queue.pop_front();
        let Some((name, file)) = next else { return self.finish() };
        self.current.set(Some(name.clone()));
        self.link.send(ImportJob { file, options: ReadOptions::default() }, move |result| {
            match result {
                Ok(contents) => self.batch.update_value(|batch| {
                    batch.last_id += 1;
                    let origin = Origin::Read(Box::default());
                    batch.read.push(DataFile {
                        id: batch.last_id,
                        name,
                        origin,
                        contents: Arc::new(contents),
                    });
                }),
                Err(failure) => self.refusals.write().push(Refusal { file: name, message: failure.message }),
            }
            self.read_next();
        });
    }

    fn finish(self) {
        // WebAssembly memory never shrinks, so the worker goes when its files are done.
        self.link.stop(Activity::Idle);
        let files = std::mem::take(&mut self.batch.write_value().read);
        if !files.is_empty() {
            let refused = self.store.edit(|workspace| workspace.add_files(files));
            let refusal = |(file, error): (String, terrace::limits::OverLimit)| Refusal {
                file,
                message: sentence(&error.to_string()),
            };
            self.refusals.write().extend(refused.into_iter().map(refusal));
        }
        self.current.set(None);
    }
}
