use leptos::prelude::*;
use terrace::analysis::Request;
use terrace::workspace::{Data, Example, History, Listing, Workspace};

use crate::lasting::{LastingMemo, LastingSignal};
use crate::shared::Shared;

/// The workspace, its history, and what is derived from it.
#[derive(Clone, Copy)]
pub struct Store {
    workspace: LastingSignal<Workspace>,
    history: LastingSignal<History>,
    pub data: LastingMemo<Shared<Data>>,
    pub listing: LastingMemo<Shared<Listing>>,
}

impl Store {
    pub fn new(restored: Option<Workspace>) -> Self {
        let workspace = LastingSignal::new(restored.unwrap_or_else(Example::first));
        let data = LastingMemo::new(move |_| Shared(workspace.read().data.clone()));
        Self {
            workspace,
            history: LastingSignal::default(),
            data,
            listing: LastingMemo::new(move |_| Shared::new(Listing::new(&data.read()))),
        }
    }

    pub fn with<T>(self, read: impl FnOnce(&Workspace) -> T) -> T {
        self.workspace.with(read)
    }

    pub fn request(self) -> Option<Request> {
        self.with(Clone::clone).request(&self.listing.read())
    }

    pub fn edit<T>(self, change: impl FnOnce(&mut Workspace) -> T) -> T {
        let before = self.workspace.get_untracked();
        let result = change(&mut self.workspace.write());
        self.record(before);
        result
    }

    fn record(self, before: Workspace) {
        self.history.write().record(before, &self.workspace.read_untracked(), js_sys::Date::now());
    }

    pub fn edit_data(self, change: impl FnOnce(&mut Data)) {
        self.edit(|workspace| workspace.change_data(change));
    }

    /// Whether there is a step to undo, and one to redo.
    pub fn steps(self) -> (bool, bool) {
        self.history.with(|history| (history.can_undo(), history.can_redo()))
    }

    /// Whether the file is loaded, or undoing or redoing could bring it back.
    pub fn remembers(self, file: u32) -> bool {
        let (present, history) = (self.workspace.read_untracked(), self.history.read_untracked());
        history
            .others()
            .chain([&*present])
            .flat_map(|workspace| &workspace.data.files)
            .any(|other| other.id == file)
    }

    pub fn is_touched(self) -> bool {
        untrack(|| self.steps()) != (false, false)
    }

    pub fn undo(self) {
        self.history.write().undo(&mut self.workspace.write());
    }

    pub fn redo(self) {
        self.history.write().redo(&mut self.workspace.write());
    }

    /// As on a first visit.
    pub fn reset(self) {
        self.history.set(History::default());
        self.workspace.set(Example::first());
    }
}
