//! What the user has loaded and chosen, and the request that follows from it.

mod examples;
mod files;
mod history;
mod labels;
mod listing;
mod project;

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use crate::analysis::{Borrow, Estimator, Lambda, Request, Settings, Threshold};
use crate::limits::{self, OverLimit};
use crate::series::{Framing, Transform};
use crate::solve::Penalty;
use crate::sparse::SparseRequest;
pub use examples::Example;
pub use files::{Contents, DataFile, Entry, Origin, Overview};
pub use history::History;
pub use listing::{Item, Listing};
pub use project::ProjectError;

/// A series: its file's id, and its place in that file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SeriesId(pub u32, pub u32);

/// Cloning one copies no data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Workspace {
    pub data: Arc<Data>,
    pub framing: Framing,
    pub settings: Settings,
    /// The Sparse screen's data and settings.
    pub sparse: Arc<SparseRequest>,
}

/// The files, and the part that each series plays. What the user has not chosen follows a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Data {
    pub files: Vec<DataFile>,
    pub column: ColumnChoice,
    pub target: Option<SeriesId>,
    /// Sources that the user switched on or off.
    pub switched: BTreeMap<SeriesId, bool>,
    pub transforms: BTreeMap<SeriesId, Transform>,
    pub removed: BTreeSet<SeriesId>,
}

/// Which series to take from files of the same shape.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ColumnChoice {
    /// The first column that three files share, if any does.
    #[default]
    Auto,
    All,
    Named(String),
}

impl Default for Workspace {
    fn default() -> Self {
        let overlays = vec![Estimator { borrow: Borrow::None, penalty: Penalty::L1 }];
        let framing = Framing { trim: true, ..Framing::default() };
        Self {
            data: Arc::default(),
            sparse: Arc::default(),
            framing,
            settings: Settings { overlays, ..Settings::default() },
        }
    }
}

impl Workspace {
    pub fn is_example(&self) -> bool {
        self.data.files.iter().any(|file| matches!(file.origin, Origin::Example { .. }))
    }

    /// Takes the Estimate screen's data and settings from `other`.
    pub fn start_from(&mut self, other: Self) {
        *self = Self { sparse: self.sparse.clone(), ..other };
    }

    /// Changes the data, and keeps the settings true to it.
    pub fn change_data(&mut self, change: impl FnOnce(&mut Data)) {
        let before = Listing::new(&self.data);
        change(Arc::make_mut(&mut self.data));
        let after = Listing::new(&self.data);
        let (old, new) = (before.source_ids(), after.source_ids());
        self.settings.renumber_sources(|k| new.iter().position(|id| Some(id) == old.get(k)));
        let [old, new] = [&before, &after].map(|listing| {
            listing.target().map(|item| ((item.id, item.transform), item.entry.overview.cadence))
        });
        if old.map(|(values, _)| values) != new.map(|(values, _)| values) {
            self.forget_typed_penalties();
        }
        if old.map(|(_, cadence)| cadence) != new.map(|(_, cadence)| cadence) {
            self.framing = Self::default().framing;
        }
    }

    /// A number for λ or τ is in the units of the target that it was chosen for.
    fn forget_typed_penalties(&mut self) {
        for lambda in [&mut self.settings.l1, &mut self.settings.l0] {
            if matches!(lambda, Lambda::Fixed(_)) {
                *lambda = Lambda::default();
            }
        }
        if matches!(self.settings.threshold, Threshold::Fixed(_)) {
            self.settings.threshold = Threshold::default();
        }
    }

    /// Adds files, in an example's place. One with the id of a loaded file replaces it.
    /// Returns those that would pass a limit, which are left out.
    pub fn add_files(&mut self, files: Vec<DataFile>) -> Vec<(DataFile, OverLimit)> {
        let mut grown = self.clone();
        if self.is_example() {
            grown.start_from(Self::default());
        }
        let mut refused = Vec::new();
        grown.change_data(|data| {
            refused.extend(
                files.into_iter().filter_map(|file| Some((file.clone(), data.add_file(file).err()?))),
            );
        });
        if !grown.data.files.is_empty() {
            *self = grown;
        }
        refused
    }

    pub fn remove_file(&mut self, file: u32) {
        self.change_data(|data| {
            data.files.retain(|other| other.id != file);
            data.rename_ids(|id| (id.0 != file).then_some(id));
        });
    }

    /// Takes another column from files of the same shape. Each file keeps its part.
    pub fn choose_column(&mut self, column: ColumnChoice) {
        self.change_data(|data| {
            if let ColumnChoice::Named(name) = &column {
                let listing = Listing::new(data);
                let files = data.files.clone();
                let is_listed = |id: SeriesId| listing.items.iter().any(|item| item.id == id);
                let sibling = |id: SeriesId| files.iter().find(|file| file.id == id.0)?.find(name);
                let removed = data.removed.clone();
                data.rename_ids(|id| {
                    (is_listed(id) || removed.contains(&id)).then(|| sibling(id).unwrap_or(id))
                });
            }
            data.column = column;
        });
    }

    /// `listing` must be of this workspace's data.
    pub fn request(&self, listing: &Listing) -> Option<Request> {
        let (target, sources) = (listing.target()?.input(), listing.sources().map(Item::input).collect());
        Some(Request {
            target,
            sources,
            framing: self.framing,
            settings: self.settings.clone(),
            structure: Default::default(),
        })
    }
}

impl Data {
    fn add_file(&mut self, file: DataFile) -> Result<(), OverLimit> {
        let files = || self.files.iter().filter(|other| other.id != file.id).chain([&file]);
        let entries = || files().flat_map(|file| file.contents.entries.iter());
        limits::SERIES.check(entries().count() as u64)?;
        limits::VALUES.check(entries().map(|entry| entry.series.values.len() as u64).sum())?;
        match self.files.iter().position(|other| other.id == file.id) {
            Some(place) => {
                let old = std::mem::replace(&mut self.files[place], file.clone());
                self.rename_ids(|id| if id.0 == old.id { file.find(old.name_of(id)?) } else { Some(id) });
            }
            None => self.files.push(file),
        }
        Ok(())
    }

    fn rename_ids(&mut self, renamed: impl Fn(SeriesId) -> Option<SeriesId>) {
        self.target = self.target.and_then(&renamed);
        // Collecting would bring the code of three more sorts into the page's first load.
        let (switched, removed, transforms) =
            (take(&mut self.switched), take(&mut self.removed), take(&mut self.transforms));
        self.switched.extend(switched.into_iter().filter_map(|(id, is_on)| Some((renamed(id)?, is_on))));
        self.removed.extend(removed.into_iter().filter_map(&renamed));
        self.transforms.extend(transforms.into_iter().filter_map(|(id, steps)| Some((renamed(id)?, steps))));
    }
}
