//! A table on its way to a spreadsheet.

use crate::Numbers;
use crate::lab::Draw;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    /// NaN is blank.
    Number(f64),
}

#[derive(Clone, Debug, Default, PartialEq)]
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
        self.rows.iter().for_each(|row| drop(writer.write_record(row.iter().map(text))));
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
    }

    /// The truth and the target. Sources are of other lengths, so they have a sheet of their own.
    pub fn of_target(draw: &Draw) -> Self {
        Self::of_columns(&[("Target", &draw.target.values), ("Truth", &draw.truth.clone().into())])
    }

    pub fn of_sources(draw: &Draw) -> Self {
        Self::of_columns(
            &draw.sources.iter().map(|source| (source.name.as_str(), &source.values)).collect::<Vec<_>>(),
        )
    }

    /// A shorter column is spread over the rows, with gaps between, so that it still spans them all.
    fn of_columns(columns: &[(&str, &Numbers)]) -> Self {
        let length = columns.iter().map(|(_, values)| values.len()).max().unwrap_or(0);
        let mut rows = vec![vec![Cell::Number(f64::NAN); columns.len()]; length];
        for (column, (_, values)) in columns.iter().enumerate() {
            for (i, &value) in values.iter().enumerate() {
                rows[(i as u64 * length as u64).div_ceil(values.len() as u64) as usize][column] =
                    value.into();
            }
        }
        Self { rows, ..Self::new(columns.iter().map(|(name, _)| name)) }
    }
}
