//! The first rows of a file, with each cell's kind.

use csv::StringRecord;

use crate::import::cell::date;
use crate::import::cell::number::{self, Cell};
use crate::import::source::Source;
use crate::import::{ImportError, ReadOptions};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Blank,
    Missing,
    Number,
    /// A date or period that could not be a number.
    Time,
    Text,
}

/// A row that is not blank.
#[derive(Clone)]
pub struct Row {
    pub line: u32,
    pub follows_gap: bool,
    pub record: StringRecord,
    pub kinds: Vec<Kind>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.record.get(column).unwrap_or_default()
    }

    pub fn kind(&self, column: usize) -> Kind {
        self.kinds.get(column).copied().unwrap_or(Kind::Blank)
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }

    /// How many of `columns` hold a cell of one of `kinds`.
    pub fn count(&self, columns: &[usize], kinds: &[Kind]) -> usize {
        columns.iter().filter(|&&column| kinds.contains(&self.kind(column))).count()
    }

    /// The number of cells up to the last that is not blank.
    pub fn extent(&self) -> usize {
        self.kinds.iter().rposition(|&kind| kind != Kind::Blank).map_or(0, |last| last + 1)
    }

    pub fn is_comment(&self) -> bool {
        self.cell(0).starts_with("# ")
    }
}

pub fn take(source: &Source, options: &ReadOptions) -> Result<Vec<Row>, ImportError> {
    const MOST_ROWS: usize = 2000;
    const LEAST_ROWS: usize = 30;
    const ENOUGH_CELLS: usize = 60_000;
    let marks = options.missing.as_deref().unwrap_or_default();
    let mut rows = source.rows(options.first_line.unwrap_or(1), options.last_line);
    let mut sample: Vec<Row> = Vec::new();
    let (mut cells, mut widest, mut follows_gap) = (0, 0, false);
    while sample.len() < MOST_ROWS && (cells < ENOUGH_CELLS || sample.len() < LEAST_ROWS) && rows.advance() {
        if rows.is_unclosed() {
            return Err(ImportError::UnclosedQuote { line: rows.line() });
        }
        if rows.is_blank() || sample.is_empty() && rows.cell(0).starts_with("sep=") {
            follows_gap = true;
            continue;
        }
        let mut kinds: Vec<Kind> = rows.cells().map(|cell| kind(cell, marks)).collect();
        if !sample.iter().any(|row| row.has(Kind::Number))
            && sample.last().is_none_or(|above| rows.blank_lines_before() > 0 || above.extent() < kinds.len())
        {
            // At the top of a column, "x" is a name and not a mark.
            for (kind, cell) in kinds.iter_mut().zip(rows.cells()) {
                *kind = if matches!(cell, "x" | "X" | "m" | "M") { Kind::Text } else { *kind };
            }
        }
        follows_gap |= rows.blank_lines_before() > 0;
        // Short rows cost as much to look through as the widest does.
        widest = widest.max(kinds.len());
        cells += if kinds.len() * 50 < widest { widest / 50 } else { kinds.len() };
        sample.push(Row { line: rows.line(), follows_gap, record: rows.cells().collect(), kinds });
        follows_gap = false;
    }
    Ok(sample)
}

fn kind(cell: &str, missing_marks: &[String]) -> Kind {
    match number::read_either(cell) {
        Cell::Blank => Kind::Blank,
        _ if missing_marks.iter().any(|mark| mark == cell) => Kind::Missing,
        Cell::Missing | Cell::Dash => Kind::Missing,
        Cell::Number(_) | Cell::Marked(..) => Kind::Number,
        Cell::Text if date::read_any(cell).is_some() => Kind::Time,
        Cell::Text => Kind::Text,
    }
}

/// Whether a number could be a year in a table of today.
pub fn is_year(cell: &str) -> bool {
    matches!(cell.strip_suffix(".0").unwrap_or(cell).parse(), Ok(1500..=2200_u32))
}
