//! Everything that leaves the page: charts, sheets, a report, a script and the project.

mod analysis;
mod chart_dialog;
mod export_dialog;
mod project;
mod writer;

use std::sync::Arc;

use leptos::prelude::*;
use terrace::chart::Plot;
use terrace::worker::Subject;

use crate::analysis::Analysis;
use crate::store::Store;
pub use chart_dialog::ChartDialog;
pub use export_dialog::ExportDialog;
pub use project::ProjectDialog;
pub use writer::{Writer, Writing};

/// What a screen has to give, beyond its charts and tables.
#[derive(Clone, Default)]
pub struct Dossier {
    pub answer: String,
    pub sheets: Vec<(String, Subject)>,
    /// Headings, each with its paragraphs.
    pub sections: Vec<(&'static str, Vec<String>)>,
    pub script: String,
}

#[derive(Clone, Copy)]
pub struct Figure {
    pub label: Signal<String>,
    pub plot: Signal<Option<Plot>>,
    /// Its size on screen, unless it is hidden.
    pub size: RwSignal<Option<(f64, f64)>>,
}

#[derive(Clone, Copy)]
#[expect(clippy::large_enum_variant, reason = "a screen has a few dozen, and they must be `Copy`")]
pub enum Exhibit {
    Figure(Figure),
    Table(&'static str, Memo<Vec<Vec<String>>>),
    Dossier(Callback<(), Option<Dossier>>),
    /// The first screen names its results, so that the code for its dossier need not load with it.
    Estimate(Store, Analysis),
}

/// What is on show, so that a report can be made of any screen.
#[derive(Clone, Copy)]
pub struct Exhibits {
    all: StoredValue<Vec<(Arc<()>, Exhibit)>>,
    /// The chart whose dialog is open.
    pub opened: RwSignal<Option<Figure>>,
    pub writer: Writer,
}

impl Exhibits {
    pub fn new() -> Self {
        Self { all: StoredValue::default(), opened: RwSignal::default(), writer: Writer::new() }
    }
}

/// Puts something on show for as long as the calling component lives.
pub fn exhibit(exhibit: Exhibit) {
    let Some(Exhibits { all, opened, .. }) = use_context() else { return };
    let ticket = Arc::new(());
    all.write_value().push((ticket.clone(), exhibit));
    on_cleanup(move || {
        all.try_update_value(|all| all.retain(|(other, _)| !Arc::ptr_eq(other, &ticket)));
        let is_own =
            |open: &mut Figure| matches!(exhibit, Exhibit::Figure(figure) if figure.size == open.size);
        opened.try_maybe_update(|open| (open.take_if(is_own).is_some(), ()));
    });
}

pub fn offer(dossier: impl Fn() -> Option<Dossier> + Send + Sync + 'static) {
    exhibit(Exhibit::Dossier(Callback::new(move |()| dossier())));
}

impl Dossier {
    pub fn with_sheet(mut self, name: &str, subject: Subject) -> Self {
        self.sheets.push((name.to_owned(), subject));
        self
    }
}

/// A title, as the name of a file.
fn file_name(title: &str) -> String {
    let words: Vec<&str> = title
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .take(8)
        .collect();
    words.join("-").to_lowercase()
}
