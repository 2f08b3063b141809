//! Files on their way from the user to the workspace.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use leptos::prelude::*;
use terrace::import::ReadOptions;
use terrace::wording::sentence;
use terrace::worker::{Attached, ImportJob};
use terrace::workspace::{DataFile, Origin};
use web_sys::{Blob, FileList};

use crate::lasting::LastingSignal;
use crate::link::{Activity, Link};
use crate::store::Store;

/// A file's name and contents.
pub type Offered = (String, Blob);

pub fn picked(files: &FileList) -> Vec<Offered> {
    (0..files.length()).filter_map(|i| files.get(i)).map(|file| (file.name(), file.into())).collect()
}

pub fn pasted(text: &str) -> Vec<Offered> {
    crate::saving::blob(&[text.into()], "text/plain")
        .into_iter()
        .map(|blob| (DataFile::PASTED.to_owned(), blob))
        .collect()
}

/// A file, and how to read it.
#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    pub id: u32,
    pub name: String,
    pub options: ReadOptions,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub attempt: Attempt,
    pub message: String,
}

#[derive(Default)]
struct Batch {
    queue: VecDeque<Attempt>,
    /// Added together at the end, so that the fit is made once and the page does not flicker.
    read: Vec<DataFile>,
    /// By file id, so that a file can be read again another way.
    originals: HashMap<u32, Blob>,
}

#[derive(Clone, Copy)]
pub struct Loader {
    store: Store,
    batch: StoredValue<Batch, LocalStorage>,
    pub link: Link<ImportJob>,
    /// The name of the file being read.
    pub current: LastingSignal<Option<String>>,
    pub awaits_example: LastingSignal<bool>,
    pub refusals: LastingSignal<Vec<Refusal>>,
    /// The id of the file whose preview is open.
    pub previewed: LastingSignal<Option<u32>>,
}

impl Attempt {
    pub fn of(file: &DataFile) -> Self {
        let options = if let Origin::Read(options) = &file.origin {
            (**options).clone()
        } else {
            ReadOptions::default()
        };
        Self { id: file.id, name: file.name.clone(), options }
    }
}

impl Loader {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            batch: StoredValue::new_local(Batch::default()),
            link: Link::new(),
            current: LastingSignal::default(),
            awaits_example: LastingSignal::default(),
            refusals: LastingSignal::default(),
            previewed: LastingSignal::default(),
        }
    }

    pub fn add(self, files: Vec<Offered>) {
        if !self.link.is_busy() {
            self.refusals.write().clear();
        }
        let attempt = |(name, blob)| {
            // Random, so that it is no file's from another visit or another project either.
            let id = 1 + (js_sys::Math::random() * f64::from(u32::MAX - 1)) as u32;
            self.batch.write_value().originals.insert(id, blob);
            Attempt { id, name, options: ReadOptions::default() }
        };
        self.read(files.into_iter().map(attempt).collect());
    }

    /// If a loaded file cannot be read the new way, it stays as it was.
    pub fn read(self, attempts: Vec<Attempt>) {
        self.refusals
            .write()
            .retain(|refusal| attempts.iter().all(|attempt| attempt.id != refusal.attempt.id));
        self.batch.write_value().queue.extend(attempts);
        if !self.link.is_busy() {
            self.read_next();
        }
    }

    /// The files already read are kept.
    pub fn cancel(self) {
        self.batch.write_value().queue.clear();
        self.read_next();
    }

    fn refuse(self, attempt: Attempt, message: impl ToString) {
        self.refusals.write().push(Refusal { attempt, message: sentence(&message.to_string()) });
    }

    fn read_next(self) {
        let next = self.batch.write_value().queue.pop_front();
        let Some(attempt) = next else { return self.finish() };
        let Some(file) = self.batch.read_value().originals.get(&attempt.id).cloned() else {
            self.refuse(attempt, "only its numbers were kept: add the file again to read it another way");
            return self.read_next();
        };
        self.current.set(Some(attempt.name.clone()));
        self.link.send(ImportJob { file: Attached(file), options: attempt.options.clone() }, move |result| {
            match result {
                Ok(contents) => {
                    let Attempt { id, name, options } = attempt;
                    let file = DataFile {
                        id,
                        name,
                        origin: Origin::Read(Box::new(options)),
                        contents: Arc::new(contents),
                    };
                    self.batch.write_value().read.push(file);
                }
                Err(failure) => self.refuse(attempt, failure.message),
            }
            self.read_next();
        });
    }

    fn finish(self) {
        // WebAssembly memory never shrinks, so the worker goes when its files are done.
        self.link.stop(Activity::Idle);
        let files = std::mem::take(&mut self.batch.write_value().read);
        if !files.is_empty() {
            for (file, error) in self.store.edit(|workspace| workspace.add_files(files)) {
                self.refuse(Attempt::of(&file), error);
            }
        }
        let is_refused = |id| self.refusals.read_untracked().iter().any(|refusal| refusal.attempt.id == id);
        self.batch.write_value().originals.retain(|&id, _| self.store.remembers(id) || is_refused(id));
        self.current.set(None);
    }
}
