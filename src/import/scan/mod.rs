//! One pass through the whole file, from rows of text to columns.

mod columns;
mod omissions;
mod row_time;

use super::cell::date::{self, Grain};
use super::cell::number::{self, Cell};
use super::cell::words;
use super::guess::Plan;
use super::source::{Rows, Source};
use super::votes::OrderVotes;
use super::{ImportError, Layout, ReadOptions, Role};
use crate::limits::{SERIES, VALUES};
use columns::CellRules;
pub use columns::{LabelColumn, Oddities, Sightings, ValueColumn};
pub use omissions::{Omissions, Reason};
use row_time::RowTime;

/// A table's columns, in file order.
#[derive(Default)]
pub struct Frame {
    pub rows: usize,
    /// Empty if the rows have no times, as is `grains`.
    pub times: Vec<f64>,
    pub grains: Vec<Grain>,
    pub values: Vec<ValueColumn>,
    pub labels: Vec<LabelColumn>,
    pub oddities: Oddities,
    pub omissions: Omissions,
    pub order_votes: OrderVotes,
    pub used_century: bool,
    /// The first line whose time had a zone or offset other than UTC.
    pub zoned_line: Option<u32>,
    /// How many rows end before the header does, and the line of the first.
    pub short_rows: Option<(usize, u32)>,
    /// The first line on which stray quotes may have joined several rows into one.
    pub quoted_rows: Option<u32>,
    pub last_line: u32,
    /// The line on which another table starts, and the file's last line.
    pub next_table: Option<(u32, u32)>,
}

pub fn scan(
    source: &Source,
    plan: &Plan,
    options: &ReadOptions,
    progress: &mut dyn FnMut(f64),
) -> Result<Frame, ImportError> {
    let mut frame = Frame::default();
    frame.omissions.add_rest(Reason::AboveTable, &mut source.rows(1, Some(plan.first_line - 1)));
    let mut rows = source.rows(plan.data_line, options.last_line);
    let capacity = row_capacity(source, plan, options, &mut rows)?;
    // Growing WebAssembly's memory is slow, so it is done once and not for each column.
    std::hint::black_box(Vec::<f64>::with_capacity(capacity * plan.with_role(Role::Value).count()));
    frame.values = plan
        .with_role(Role::Value)
        .map(|index| ValueColumn::new(index, plan.columns[index].decimal, capacity))
        .collect();
    frame.labels = plan.with_role(Role::Key).map(LabelColumn::new).collect();
    let time = RowTime::of(plan);
    if time.is_some() {
        frame.times.reserve_exact(capacity);
        frame.grains.reserve_exact(capacity);
    }
    let rules = CellRules {
        missing: options.missing.as_deref().unwrap_or_default(),
        below_limit: options.below_limit.unwrap_or_default(),
    };
    let is_text = source.separator().is_some();
    let scanner = Scanner {
        plan,
        rules,
        rows,
        time,
        frame,
        is_text,
        may_stop: options.last_line.is_none(),
        pending_gaps: 0,
        follows_blank_row: false,
        last_offset: 0,
        header_again: None,
    };
    let mut frame = scanner.run(progress)?;
    if let Some(last) = options.last_line {
        frame.omissions.add_rest(Reason::BelowTable, &mut source.rows(last.saturating_add(1), None));
    }
    Ok(frame)
}

/// Room for every row, once it is known that they are within the limits.
fn row_capacity(
    source: &Source,
    plan: &Plan,
    options: &ReadOptions,
    rows: &mut Rows,
) -> Result<usize, ImportError> {
    let values = plan.with_role(Role::Value).count() as u64;
    if plan.layout == Layout::Wide {
        SERIES.check(values)?;
    }
    // A label takes a quarter of the room that a value does.
    let per_row = values.max(plan.with_role(Role::Key).count() as u64 / 4).max(1);
    let lines = rows.line_count();
    if VALUES.check(lines as u64 * per_row).is_ok() {
        return Ok(lines);
    }
    let (mut counting, mut count) = (source.rows(plan.data_line, options.last_line), 0);
    while counting.advance() {
        count += usize::from(!counting.is_blank());
    }
    VALUES.check(count as u64 * per_row)?;
    Ok(count)
}

/// Fills columns up to the first whose cell needs a closer look, and gives that one.
#[inline(always)]
fn push_bare_numbers<'a>(
    columns: &mut std::slice::IterMut<'a, ValueColumn>,
    rows: &Rows,
) -> Option<&'a mut ValueColumn> {
    let (text, spans) = rows.spans();
    columns.find_map(|column| {
        let is_bare = spans.get(column.index).is_some_and(|span| column.push_bare(text, span.clone()));
        (!is_bare).then_some(column)
    })
}

struct Scanner<'a> {
    plan: &'a Plan,
    rules: CellRules<'a>,
    rows: Rows<'a>,
    time: Option<RowTime>,
    frame: Frame,
    is_text: bool,
    /// Whether another table's header ends this table.
    may_stop: bool,
    /// Rows without numbers that keep their place in an undated table, if more numbers follow.
    pending_gaps: usize,
    follows_blank_row: bool,
    /// Where the last row that was used ends.
    last_offset: usize,
    /// The line of a header met since the last row that was used, and whether it repeats this table's.
    header_again: Option<(u32, bool)>,
}

impl Scanner<'_> {
    fn run(mut self, progress: &mut dyn FnMut(f64)) -> Result<Frame, ImportError> {
        // WebAssembly engines optimise a function only between its calls, so this one must not be inlined.
        let read_stretch = std::hint::black_box(Self::read_stretch as fn(&mut Self) -> _);
        while read_stretch(&mut self)? {
            progress(self.rows.share_done());
        }
        self.frame.last_line = self.rows.line_at(self.last_offset.saturating_sub(1));
        self.frame.order_votes =
            self.time.as_ref().map_or(&self.plan.header_votes, |time| &time.votes).clone();
        self.frame.used_century = self.time.is_some_and(|time| time.used_century);
        Ok(self.frame)
    }

    /// Reads some rows, and says whether the table goes on.
    fn read_stretch(&mut self) -> Result<bool, ImportError> {
        const STRETCH: usize = 1 << 16;
        let end = self.rows.offset() + STRETCH;
        while self.rows.offset() < end {
            if !self.rows.advance() {
                return Ok(false);
            }
            if self.rows.is_unclosed() {
                return Err(ImportError::UnclosedQuote { line: self.rows.line() });
            }
            if self.frame.quoted_rows.is_none() && self.rows.has_quoted_rows() {
                self.frame.quoted_rows = Some(self.rows.line());
            }
            let stamp = self.time.as_mut().and_then(|time| time.read(&self.rows));
            if stamp.is_none() && !self.is_undated_data() {
                continue;
            }
            self.follows_blank_row = false;
            if let Some(line) = self.next_table(stamp.map(|stamp| stamp.time)) {
                self.frame.omissions.add(Reason::BelowTable, &mut self.rows, None);
                self.frame.omissions.add_rest(Reason::BelowTable, &mut self.rows);
                self.frame.next_table = Some((line, self.rows.line_at(self.rows.offset())));
                return Ok(false);
            }
            if self.rows.cell_count() != self.plan.columns.len() && !self.accept_ragged_row() {
                continue;
            }
            match stamp {
                Some(stamp) => {
                    if stamp.has_zone && self.frame.zoned_line.is_none() {
                        self.frame.zoned_line = Some(self.rows.line());
                    }
                    self.frame.times.push(stamp.time);
                    self.frame.grains.push(stamp.grain);
                }
                None => self.fill_gaps()?,
            }
            self.push_row()?;
        }
        Ok(true)
    }

    #[inline]
    fn push_row(&mut self) -> Result<(), ImportError> {
        let frame = &mut self.frame;
        frame.rows += 1;
        VALUES.check(frame.rows as u64 * frame.values.len() as u64)?;
        let mut columns = frame.values.iter_mut();
        while let Some(column) = push_bare_numbers(&mut columns, &self.rows) {
            if !column.push(self.rows.cell(column.index), &self.rules, &mut frame.oddities) {
                frame.omissions.add(Reason::NotANumber, &mut self.rows, Some(column.index));
            }
        }
        for column in &mut frame.labels {
            column.push(self.rows.cell(column.index));
        }
        self.last_offset = self.rows.offset();
        Ok(())
    }

    fn value_cells(&self) -> impl Iterator<Item = Cell> {
        let read = |cell| {
            if self.rules.missing.iter().any(|mark| mark == cell) {
                Cell::Missing
            } else {
                number::read_either(cell)
            }
        };
        self.frame.values.iter().map(move |column| read(self.rows.cell(column.index)))
    }

    /// Whether a row with no time is one of data. If not, it is accounted for.
    fn is_undated_data(&mut self) -> bool {
        let (is_across, is_dated) = (self.plan.layout == Layout::Across, self.time.is_some());
        let keeps_places = !is_across && !is_dated;
        let is_beside = self.plan.span.len() < self.plan.columns.len();
        if self.rows.is_blank()
            || is_beside && self.plan.span.clone().all(|column| self.rows.cell(column).is_empty())
        {
            self.pending_gaps += usize::from(keeps_places && self.plan.columns.len() == 1);
            self.follows_blank_row = true;
            return false;
        }
        let has_number = self.value_cells().any(|cell| cell.number().is_some());
        let is_comment = self.rows.cell(0).starts_with("# ");
        let may_be_header = is_across || is_dated || !has_number;
        let is_repeat = may_be_header
            && self.plan.header.iter().any(|row| {
                (0..self.plan.columns.len()).all(|column| row.cell(column) == self.rows.cell(column))
            });
        let is_total = || {
            self.frame.labels.first().map(|labels| labels.index).into_iter().chain([0]).any(|column| {
                self.rows.cell(column).starts_with(char::is_alphabetic)
                    && words::names_total(self.rows.cell(column))
            })
        };
        let follows_gap = self.follows_blank_row || may_be_header && self.rows.blank_lines_before() > 0;
        let reason = if is_repeat {
            self.header_again.get_or_insert((self.rows.line(), true));
            Reason::RepeatedHeader
        } else if may_be_header && !is_comment && self.is_other_header(has_number, follows_gap) {
            self.header_again = Some((self.rows.line(), false));
            if is_dated { Reason::NoDate } else { Reason::NoNumbers }
        } else if !is_across && is_total() {
            Reason::Total
        } else if is_dated {
            if has_number { Reason::NoDate } else { Reason::NoNumbers }
        } else if !is_comment
            && (has_number
                || keeps_places
                    && self.value_cells().any(|cell| matches!(cell, Cell::Missing | Cell::Dash))
                    && !self.rows.raw().contains("---"))
        {
            return true;
        } else {
            self.pending_gaps +=
                usize::from(keeps_places && !is_comment && self.rows.cell_count() == self.plan.columns.len());
            Reason::NoNumbers
        };
        // A title between two tables does not close the gap between them.
        self.follows_blank_row = follows_gap;
        self.frame.omissions.add(reason, &mut self.rows, None);
        false
    }

    fn is_other_header(&self, has_number: bool, follows_gap: bool) -> bool {
        let filled = || {
            self.frame
                .values
                .iter()
                .map(|column| self.rows.cell(column.index))
                .filter(|cell| !cell.is_empty())
        };
        let has_same_corner =
            self.plan.header.iter().any(|row| !row.cell(0).is_empty() && row.cell(0) == self.rows.cell(0));
        if self.plan.layout == Layout::Across && has_number {
            return (follows_gap || has_same_corner)
                && filled().count() > 1
                && filled().all(|cell| {
                    cell.len() == 4
                        && date::read_any(cell).is_some()
                        && matches!(cell.get(..2), Some("19" | "20"))
                });
        }
        !has_number && (follows_gap || has_same_corner) && self.value_cells().any(|cell| cell == Cell::Text)
    }

    /// The line of the header, if the current row starts another table.
    #[inline]
    fn next_table(&mut self, time: Option<f64>) -> Option<u32> {
        let (line, is_repeat) = self.header_again.take()?;
        let starts_again =
            self.frame.labels.is_empty() && time.is_some() && time == self.frame.times.first().copied();
        (self.may_stop && self.frame.rows > 0 && (!is_repeat || starts_again)).then_some(line)
    }

    /// Accounts for cells that are lacking or spare, and says whether the rest can be trusted.
    fn accept_ragged_row(&mut self) -> bool {
        let (width, length) = (self.plan.columns.len(), self.rows.cell_count());
        if length < self.plan.span.end && self.is_text {
            let first = self.frame.short_rows.unwrap_or_else(|| (0, self.rows.line()));
            self.frame.short_rows = Some((first.0 + 1, first.1));
        }
        // A number just past the last column means that a stray separator has shifted the row.
        if self.is_text && number::read_either(self.rows.cell(width)).number().is_some() {
            self.frame.omissions.add(Reason::TooLong, &mut self.rows, None);
            self.pending_gaps += 1;
            return false;
        }
        for column in width..length {
            if !self.rows.cell(column).is_empty() {
                self.frame.omissions.add(Reason::OutsideTable, &mut self.rows, Some(column));
            }
        }
        true
    }

    /// An undated series lines up by position, so its gaps must keep their places.
    fn fill_gaps(&mut self) -> Result<(), ImportError> {
        let mut gaps = std::mem::take(&mut self.pending_gaps);
        if self.plan.columns.len() == 1 && !self.plan.is_double_spaced {
            gaps += self.rows.blank_lines_before();
        }
        if gaps > 0 && self.frame.rows > 0 && self.plan.layout != Layout::Across {
            self.frame.rows += gaps;
            VALUES.check(self.frame.rows as u64 * self.frame.values.len() as u64)?;
            self.frame.values.iter_mut().for_each(|column| column.push_gaps(gaps));
            self.frame.labels.iter_mut().for_each(|column| (0..gaps).for_each(|_| column.push("")));
        }
        Ok(())
    }
}
