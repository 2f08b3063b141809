//! Any file, brought down to one form: separated text, one row a line.

mod aligned;
mod rows;
mod separator;
mod simple_row;
mod text;
mod workbook;

use std::borrow::Cow;

use super::{Decimal, ImportError, ReadOptions, Separator};
use crate::limits;
pub use rows::Rows;

/// A row this long is a table's worth of cells to hold, name and guess at.
const MOST_COLUMNS: usize = 200_000;

pub struct Source<'a> {
    pub text: Cow<'a, str>,
    /// The byte between the cells of `text`.
    delimiter: u8,
    pub origin: Origin,
}

pub enum Origin {
    Text {
        encoding: &'static str,
        /// Whether some bytes had no meaning in the encoding.
        is_damaged: bool,
        separator: Separator,
        /// Another separator that fits as well.
        rival: Option<Separator>,
    },
    Sheet {
        name: String,
        sheets: Vec<String>,
        /// The other sheets that hold numbers.
        rivals: Vec<String>,
        /// The mark that numeric cells were written with.
        decimal: Decimal,
        /// A number stored as text that the other mark fits as well.
        doubtful: Option<String>,
    },
}

impl<'a> Source<'a> {
    pub fn open(bytes: &'a [u8], options: &ReadOptions) -> Result<Self, ImportError> {
        limits::FILE_BYTES.check(bytes.len() as u64)?;
        let source = if bytes.starts_with(b"PK\x03\x04") {
            workbook::open(bytes, options)?
        } else {
            text::open(bytes, options)?
        };
        source.check_widths()?;
        Ok(source)
    }

    fn check_widths(&self) -> Result<(), ImportError> {
        if self.text.as_bytes().chunks_exact(MOST_COLUMNS / 2).all(|chunk| chunk.contains(&b'\n')) {
            return Ok(());
        }
        for (line, text) in (1..).zip(self.text.split('\n')).filter(|(_, text)| text.len() >= MOST_COLUMNS) {
            let cells = 1 + text.bytes().filter(|&byte| byte == self.delimiter).count();
            if cells > MOST_COLUMNS {
                return Err(ImportError::TooManyColumns {
                    line,
                    cells: cells as u64,
                    most: MOST_COLUMNS as u64,
                });
            }
        }
        Ok(())
    }

    pub fn separator(&self) -> Option<Separator> {
        match self.origin {
            Origin::Text { separator, .. } => Some(separator),
            Origin::Sheet { .. } => None,
        }
    }

    /// The rows from line `first` to line `last`, or to the end.
    pub fn rows(&self, first: u32, last: Option<u32>) -> Rows<'_> {
        let end = last.map_or(self.text.len(), |last| line_start(&self.text, last.saturating_add(1)));
        Rows::new(&self.text[line_start(&self.text, first).min(end)..end], first, self.delimiter)
    }
}

/// Where a line starts, or the text's length if it has no such line. The first line is 1.
fn line_start(text: &str, line: u32) -> usize {
    text.split_inclusive('\n').take(line.saturating_sub(1) as usize).map(str::len).sum()
}
