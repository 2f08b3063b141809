//! A table on its way to a spreadsheet.

use serde::{Deserialize, Serialize};

use crate::wording::{last_place, to_step};

const ROWS_AT_ONCE: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cell {
    Text(String),
    /// NaN is blank.
    Number(f64),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// A spreadsheet would run text that starts like a formula. An apostrophe first keeps it text.
fn inert(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

impl Sheet {
    pub fn new<S: ToString>(header: impl IntoIterator<Item = S>) -> Self {
        Self { header: header.into_iter().map(|name| name.to_string()).collect(), rows: Vec::new() }
    }

    /// With commas for a file, or tabs for the clipboard. Numbers keep every digit.
    pub fn separated(&self, separator: u8) -> String {
        self.separated_with_progress(separator, &mut |_| {})
    }

    /// `progress` is told the share of the rows that are written.
    pub fn separated_with_progress(&self, separator: u8, progress: &mut dyn FnMut(f64)) -> String {
        let mut writer =
            csv::WriterBuilder::new().delimiter(separator).flexible(true).from_writer(Vec::new());
        let text = |cell: &Cell| match cell {
            Cell::Text(text) => inert(text),
            Cell::Number(number) if !number.is_finite() => String::new(),
            Cell::Number(number) if *number != 0.0 && !(1e-6..1e16).contains(&number.abs()) => {
                format!("{number:e}")
            }
            Cell::Number(number) => number.to_string(),
        };
        // Writing to memory cannot fail.
        writer.write_record(self.header.iter().map(|name| inert(name))).ok();
        for (rows, done) in self.rows.chunks(ROWS_AT_ONCE).zip((0..).step_by(ROWS_AT_ONCE)) {
            progress(done as f64 / self.rows.len() as f64);
            rows.iter().for_each(|row| drop(writer.write_record(row.iter().map(text))));
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    /// The header and the rows, with numbers rounded for reading.
    pub fn to_text(&self) -> Vec<Vec<String>> {
        let text = |cell: &Cell| match cell {
            Cell::Text(text) => text.clone(),
            Cell::Number(number) => {
                to_step(*number, if number.fract() == 0.0 { 1.0 } else { last_place(*number, 4) })
            }
        };
        [self.header.clone()]
            .into_iter()
            .chain(self.rows.iter().map(|row| row.iter().map(text).collect()))
            .collect()
    }
}
