//! Notes for the user, and the other readings that they offer.

use super::cell::excerpt;
use super::{Alternative, ReadOptions};
use crate::Note;
use crate::wording::listed;

pub struct Remarks<'a> {
    options: &'a ReadOptions,
    pub notes: Vec<Note>,
    pub alternatives: Vec<Alternative>,
}

impl<'a> Remarks<'a> {
    pub fn new(options: &'a ReadOptions) -> Self {
        Self { options, notes: Vec::new(), alternatives: Vec::new() }
    }

    pub fn note(&mut self, kind: &str, message: String) {
        self.notes.push(Note::new(kind, message));
    }

    /// Offers another reading in place of the one that the last note describes.
    pub fn offer(&mut self, label: impl Into<String>, change: impl FnOnce(ReadOptions) -> ReadOptions) {
        let note = self.notes.last().map(|note| note.kind.clone()).unwrap_or_default();
        self.alternatives.push(Alternative {
            label: label.into(),
            note,
            options: change(self.options.clone()),
        });
    }
}

/// `"a", "b" and 7 more`.
pub fn quoted<S: AsRef<str>>(names: &[S]) -> String {
    let names: Vec<String> = names.iter().map(|name| format!("\"{}\"", excerpt(name.as_ref()))).collect();
    listed(&names, 8)
}

/// The verb that agrees with a count.
pub fn agree<'a>(count: usize, one: &'a str, many: &'a str) -> &'a str {
    if count == 1 { one } else { many }
}
