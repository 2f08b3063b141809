//! The tally of rows and cells that went into no series.

use crate::import::cell::excerpt;
use crate::import::source::Rows;
use crate::import::{LeftOut, Omission};

const MOST_EXAMPLES: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    AboveTable,
    BelowTable,
    NoDate,
    NoNumbers,
    RepeatedHeader,
    Total,
    TooLong,
    NotANumber,
    OutsideTable,
}

impl Reason {
    pub fn words(self) -> &'static str {
        match self {
            Self::AboveTable => "above the table",
            Self::BelowTable => "below the table",
            Self::NoDate => "no readable date",
            Self::NoNumbers => "no numbers",
            Self::RepeatedHeader => "a repeat of the header",
            Self::Total => "a total",
            Self::TooLong => "more cells than the header",
            Self::NotANumber => "not a number",
            Self::OutsideTable => "outside the table's columns",
        }
    }

    pub fn is_of_cell(self) -> bool {
        matches!(self, Self::NotANumber | Self::OutsideTable)
    }
}

#[derive(Default)]
pub struct Omissions {
    pub left_out: LeftOut,
    /// Each reason's count and first case.
    pub reasons: Vec<(Reason, usize, Omission)>,
}

impl Omissions {
    /// Leaves out the current row, or one cell of it.
    pub fn add(&mut self, reason: Reason, rows: &mut Rows, column: Option<usize>) {
        let total = if column.is_some() { &mut self.left_out.cells } else { &mut self.left_out.rows };
        *total += 1;
        let is_listed = *total as usize <= MOST_EXAMPLES;
        let mut describe = || Omission {
            line: rows.line(),
            column: column.map(|column| column as u32 + 1),
            text: excerpt(
                column.map_or_else(|| rows.raw().trim_end_matches([',', ';']), |column| rows.cell(column)),
            ),
            reason: reason.words().to_owned(),
        };
        if is_listed {
            self.left_out.examples.push(describe());
        }
        match self.reasons.iter_mut().find(|known| known.0 == reason) {
            Some(known) => known.1 += 1,
            None => self.reasons.push((reason, 1, describe())),
        }
    }

    /// Leaves out all the rows that remain.
    pub fn add_rest(&mut self, reason: Reason, rows: &mut Rows) {
        while rows.advance() {
            if !rows.is_blank() {
                self.add(reason, rows, None);
            }
        }
    }
}
