use leptos::prelude::*;
use terrace::analysis::Request;
use terrace::workspace::{Data, Example, Listing, Workspace};

use crate::shared::Shared;

/// The workspace, and what is derived from it.
#[derive(Clone, Copy)]
pub struct Store {
    workspace: RwSignal<Workspace>,
    pub data: Memo<Shared<Data>>,
    pub listing: Memo<Shared<Listing>>,
}

impl Store {
    pub fn new() -> Self {
        let workspace = RwSignal::new(Example::Unemployment.open());
        let data = Memo::new(move |_| Shared(workspace.read().data.clone()));
        Self { workspace, data, listing: Memo::new(move |_| Shared::new(Listing::new(&data.read()))) }
    }

    pub fn with<T>(self, read: impl FnOnce(&Workspace) -> T) -> T {
        self.workspace.with(read)
    }

    pub fn request(self) -> Option<Request> {
        self.with(Clone::clone).request(&self.listing.read())
    }

    pub fn edit<T>(self, change: impl FnOnce(&mut Workspace) -> T) -> T {
        change(&mut self.workspace.write())
    }

    pub fn edit_data(self, change: impl FnOnce(&mut Data)) {
        self.edit(|workspace| workspace.change_data(change));
    }
}
