//! Columns as they fill, cell by cell.

use std::collections::HashMap;
use std::ops::Range;

use crate::import::cell::number::{self, Cell, Mark};
use crate::import::cell::{digits, excerpt, words};
use crate::import::votes::DecimalVotes;
use crate::import::{BelowLimit, Decimal};
use crate::limits::SERIES;

/// Whole numbers bear on the decimal mark too, but a few of them are enough.
const CLOSELY_READ_ROWS: usize = 200;

/// How often something was met, and its first spelling.
#[derive(Clone, Default)]
pub struct Sightings {
    pub count: usize,
    pub first: String,
}

impl Sightings {
    fn add(&mut self, cell: &str) {
        if self.count == 0 {
            self.first = excerpt(cell);
        }
        self.count += 1;
    }
}

/// The cells of a table that were more, or less, than a bare number.
#[derive(Default)]
pub struct Oddities {
    pub flagged: Sightings,
    pub scaled: Sightings,
    pub below: Sightings,
    /// The limit in the first cell that was below one.
    pub first_limit: f64,
    pub above: Sightings,
    /// The first few marks for a missing value.
    pub missing_marks: Vec<String>,
}

impl Oddities {
    pub fn add_missing_mark(&mut self, mark: &str) {
        if self.missing_marks.len() < 8 && !self.missing_marks.iter().any(|known| known == mark) {
            self.missing_marks.push(excerpt(mark));
        }
    }
}

/// The options that bear on a single cell.
pub struct CellRules<'a> {
    pub missing: &'a [String],
    pub below_limit: BelowLimit,
}

impl BelowLimit {
    pub(in crate::import) fn value(self, limit: f64) -> f64 {
        match self {
            // Half of a negative limit would be above it.
            Self::Half if limit > 0.0 => limit / 2.0,
            Self::Half | Self::Limit => limit,
            Self::Zero => 0.0,
            Self::Missing => f64::NAN,
        }
    }
}

/// Which bare numbers may skip the close reading.
#[derive(Clone, Copy, PartialEq)]
enum Pace {
    Close,
    /// Those that cast no vote for a decimal mark.
    Voting,
    Settled,
}

pub struct ValueColumn {
    pub index: usize,
    pub decimal: Decimal,
    pub values: Vec<f64>,
    pub votes: DecimalVotes,
    /// The rows that hold a lone dash.
    pub dashes: Vec<u32>,
    pub has_missing_marks: bool,
    pub unreadable: usize,
    /// False only if no value is NaN, which saves counting them.
    pub may_have_gaps: bool,
    pace: Pace,
}

impl ValueColumn {
    pub fn new(index: usize, decimal: Decimal, rows: usize) -> Self {
        Self {
            index,
            decimal,
            values: Vec::with_capacity(rows),
            votes: DecimalVotes::default(),
            dashes: Vec::new(),
            has_missing_marks: false,
            unreadable: 0,
            may_have_gaps: false,
            pace: Pace::Close,
        }
    }

    /// Adds a cell if it is a bare number with nothing new to say of the decimal mark.
    #[inline(always)]
    pub fn push_bare(&mut self, text: &[u8], span: Range<usize>) -> bool {
        match digits::read(text, span.clone(), self.decimal) {
            Some((value, has_mark))
                if self.pace == Pace::Settled
                    || self.pace == Pace::Voting
                        && (!has_mark || self.votes.is_more_doubt(&text[span.clone()])) =>
            {
                self.values.push(value);
                true
            }
            _ => false,
        }
    }

    /// Adds any cell, and says whether it could be read.
    pub fn push(&mut self, cell: &str, rules: &CellRules, oddities: &mut Oddities) -> bool {
        if !self.votes.is_settled() {
            self.votes.count(cell);
        }
        if self.values.len() + 1 >= CLOSELY_READ_ROWS && rules.missing.is_empty() {
            self.pace = if self.votes.is_settled() { Pace::Settled } else { Pace::Voting };
        }
        let reading = if rules.missing.iter().any(|mark| mark == cell) {
            Cell::Missing
        } else {
            number::read(cell, self.decimal)
        };
        let value = match reading {
            Cell::Number(value) => value,
            Cell::Blank => f64::NAN,
            _ => self.odd_value(cell, reading, rules, oddities),
        };
        self.may_have_gaps |= value.is_nan();
        self.values.push(value);
        !matches!(reading, Cell::Text)
    }

    pub fn push_gaps(&mut self, count: usize) {
        self.may_have_gaps = true;
        self.values.resize(self.values.len() + count, f64::NAN);
    }

    fn odd_value(&mut self, cell: &str, reading: Cell, rules: &CellRules, oddities: &mut Oddities) -> f64 {
        match reading {
            Cell::Marked(limit, Mark::Below) => {
                if oddities.below.count == 0 {
                    oddities.first_limit = limit;
                }
                oddities.below.add(cell);
                return rules.below_limit.value(limit);
            }
            Cell::Marked(_, Mark::Above) => oddities.above.add(cell),
            Cell::Marked(_, Mark::Flag) => oddities.flagged.add(cell),
            Cell::Marked(_, Mark::Scaled) => oddities.scaled.add(cell),
            Cell::Dash => self.dashes.push(self.values.len() as u32),
            Cell::Missing => {
                self.has_missing_marks = true;
                oddities.add_missing_mark(cell);
            }
            Cell::Text => self.unreadable += 1,
            Cell::Blank | Cell::Number(_) => {}
        }
        reading.number().unwrap_or(f64::NAN)
    }

    pub fn number_count(&self) -> usize {
        if self.may_have_gaps {
            self.values.iter().filter(|value| !value.is_nan()).count()
        } else {
            self.values.len()
        }
    }
}

/// `a == b`, which WebAssembly would do a byte at a time.
#[inline(always)]
fn is_same(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        8..=16 => {
            a.len() == b.len()
                && a.first_chunk::<8>() == b.first_chunk()
                && a.last_chunk::<8>() == b.last_chunk()
        }
        _ => a == b,
    }
}

/// A column of labels, each kept once.
#[derive(Default)]
pub struct LabelColumn {
    pub index: usize,
    pub labels: Vec<String>,
    /// Each row's label. Empty while there is only one, and once there are too many.
    ids: Vec<u16>,
    known: HashMap<String, u16>,
    /// For each label, the one that came after it last time: labels mostly come in runs or in cycles.
    successors: Vec<u16>,
    last: u16,
    rows: usize,
    pub blanks: usize,
    /// Whether there are more labels than there may be series.
    pub is_overfull: bool,
}

impl LabelColumn {
    pub fn new(index: usize) -> Self {
        Self { index, ..Self::default() }
    }

    #[inline]
    pub fn push(&mut self, cell: &str) {
        self.blanks += usize::from(cell.is_empty());
        if self.is_overfull {
            return;
        }
        let expected = self
            .successors
            .get(usize::from(self.last))
            .copied()
            .filter(|&id| is_same(self.labels[usize::from(id)].as_bytes(), cell.as_bytes()));
        let Some(id) = expected.or_else(|| self.look_up(cell)) else {
            *self = Self { index: self.index, blanks: self.blanks, is_overfull: true, ..Self::default() };
            return;
        };
        if self.labels.len() > 1 {
            self.ids.resize(self.rows, 0);
            self.ids.push(id);
        }
        self.successors[usize::from(self.last)] = id;
        (self.last, self.rows) = (id, self.rows + 1);
    }

    fn look_up(&mut self, cell: &str) -> Option<u16> {
        if let Some(&id) = self.known.get(cell) {
            return Some(id);
        }
        SERIES.check(self.labels.len() as u64 + 1).ok()?;
        let id = u16::try_from(self.labels.len()).ok()?;
        self.labels.push(cell.to_owned());
        self.known.insert(cell.to_owned(), id);
        self.successors.push(id);
        Some(id)
    }

    pub fn id(&self, row: usize) -> usize {
        self.ids.get(row).map_or(0, |&id| usize::from(id))
    }

    pub fn label(&self, row: usize) -> &str {
        self.labels.get(self.id(row)).map_or("", String::as_str)
    }

    /// Where each label is written once, over a run of blanks, hands it down the run.
    pub fn fill_merged_cells(&mut self) {
        let Some(&blank) = self.known.get("") else { return };
        let filled = self.rows - self.blanks;
        if self.ids.first().is_none_or(|&id| id == blank)
            || filled < 2
            || self.blanks < filled
            || filled > 2 * self.labels.len()
            || self.labels.iter().any(|label| {
                label.len() == 1 && label.as_bytes()[0].is_ascii_lowercase()
                    || words::is_missing(label) && !label.is_empty() && label != "M"
            })
        {
            return;
        }
        for row in 1..self.ids.len() {
            if self.ids[row] == blank {
                self.ids[row] = self.ids[row - 1];
            }
        }
    }
}
