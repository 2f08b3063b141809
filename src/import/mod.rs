//! Files to series, with notes on how they were read.
//!
//! A file becomes separated text (`source`). Its first rows suggest a plan (`guess`), by which one pass
//! fills columns (`scan`) from cells (`cell`). The columns are then grouped into series (`shape`).

mod cell;
mod error;
mod explain;
mod guess;
mod options;
mod preview;
mod reading;
mod records;
mod remarks;
mod scan;
mod shape;
mod source;
mod votes;

use serde::{Deserialize, Serialize};

use crate::limits::{SERIES, VALUES};
use crate::{Note, Series};
pub use error::ImportError;
use guess::Plan;
pub use options::{BelowLimit, ColumnRole, Dash, DateOrder, Decimal, Layout, ReadOptions, Role, Separator};
pub use reading::{Alternative, ColumnReading, LeftOut, Omission, PreviewRow, Reading, RowKind};
pub use records::{Field, Records, read_labels, read_records};
use remarks::Remarks;
use scan::{Frame, Reason};
use source::{Origin, Source};
use votes::Decimals;

/// The series in a file, and how they were found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct Table {
    pub series: Vec<Series>,
    pub notes: Vec<Note>,
    pub reading: Reading,
}

/// Reads separated text or an xlsx workbook, guessing whatever `options` leaves unset.
///
/// ```
/// use terrace::import::{ReadOptions, read_table};
///
/// let table = read_table(b"Quarter;GDP\n2024-Q2;1,5\n2024-Q1;0,5\n", &ReadOptions::default())?;
/// assert_eq!(table.series[0].name, "GDP");
/// assert_eq!(*table.series[0].values, [0.5, 1.5]);
/// # Ok::<(), terrace::import::ImportError>(())
/// ```
pub fn read_table(bytes: &[u8], options: &ReadOptions) -> Result<Table, ImportError> {
    read_table_with_progress(bytes, options, &mut |_| {})
}

/// As [`read_table`], telling `progress` the share done: a rising number up to 1, at most 100 times.
pub fn read_table_with_progress(
    bytes: &[u8],
    options: &ReadOptions,
    progress: &mut dyn FnMut(f64),
) -> Result<Table, ImportError> {
    options.check()?;
    let source = Source::open(bytes, options)?;
    let mut reported = 0.0;
    let mut report = |share: f64| {
        if share >= reported + 0.01 {
            reported = share;
            progress(0.95 * share);
        }
    };
    let plan = Plan::guess(&source, options)?;
    let table = if plan.side_tables.is_empty() {
        read_by(plan, &source, options, &mut report)?
    } else {
        read_side_by_side(&plan, &source, options, &mut report)?
    };
    progress(1.0);
    Ok(table)
}

fn read_by(
    mut plan: Plan,
    source: &Source,
    options: &ReadOptions,
    progress: &mut dyn FnMut(f64),
) -> Result<Table, ImportError> {
    let mut frame = scan::scan(source, &plan, options, progress)?;
    // A new date order admits new rows, whose numbers may in turn call for a change.
    for _ in 0..2 {
        if !revise(&mut plan, &frame, source, options) {
            break;
        }
        drop(frame);
        frame = scan::scan(source, &plan, options, progress)?;
    }
    if frame.values.iter().all(|column| column.values.iter().all(|value| value.is_nan())) {
        return Err(no_series(&frame, &plan, source));
    }
    let decimals = decimals(&frame, source, options);
    let mut remarks = Remarks::new(options);
    explain::source(source, &mut remarks);
    explain::layout(&plan, options, &mut remarks);
    explain::times(&plan, &frame, options, &mut remarks);
    explain::numbers(&frame, &decimals, options, &mut remarks);
    explain::omissions(&frame, &mut remarks);
    let mut shaped = shape::shape(&mut frame, &plan, options, &mut remarks)?;
    if shaped.series.is_empty() {
        return Err(no_series(&frame, &plan, source));
    }

    shaped.columns.truncate(preview::MOST_COLUMNS);
    let (sheets, sheet, encoding) = match &source.origin {
        Origin::Text { encoding, .. } => (Vec::new(), None, Some((*encoding).to_owned())),
        Origin::Sheet { name, sheets, .. } => (sheets.clone(), Some(name.clone()), None),
    };
    let reading = Reading {
        sheets,
        sheet,
        encoding,
        separator: source.separator(),
        first_line: plan.first_line,
        last_line: frame.last_line,
        header_rows: plan.header.len() as u32,
        layout: shaped.layout,
        date_order: frame.order_votes.is_needed.then_some(plan.style.order),
        two_digit_years_from: explain::has_two_digit_years(&plan, &frame)
            .then_some(plan.style.two_digit_years_from),
        decimal: decimals.usual,
        dash: shaped.dash,
        below_limit: (frame.oddities.below.count > 0).then(|| options.below_limit.unwrap_or_default()),
        missing: frame.oddities.missing_marks,
        preview: preview::rows(source, &plan, frame.last_line, &frame.omissions.left_out),
        columns: shaped.columns,
        column_count: plan.columns.len() as u32,
        row_count: frame.rows as u32,
        left_out: frame.omissions.left_out,
        alternatives: remarks.alternatives,
    };
    Ok(Table { series: shaped.series, notes: remarks.notes, reading })
}

fn decimals(frame: &Frame, source: &Source, options: &ReadOptions) -> Decimals {
    Decimals::choose(
        &frame.values.iter().map(|column| &column.votes).collect::<Vec<_>>(),
        options.decimal,
        &source.origin,
    )
}

/// Corrects the guesses that the whole file contradicts, and says whether it must be read again.
fn revise(plan: &mut Plan, frame: &Frame, source: &Source, options: &ReadOptions) -> bool {
    let mut is_changed = false;
    let best: Vec<DateOrder> = frame.order_votes.best().collect();
    if options.date_order.is_none() && !best.contains(&plan.style.order) {
        (plan.style.order, is_changed) = (best[0], true);
    }
    for (values, decimal) in frame.values.iter().zip(decimals(frame, source, options).columns) {
        let column = &mut plan.columns[values.index];
        if column.decimal != decimal && values.votes.has_marks() {
            (column.decimal, is_changed) = (decimal, true);
        } else if values.unreadable > 0
            && values.number_count() == 0
            && column.slot.is_none()
            && options.role_at(values.index).is_none()
        {
            // It was blank in the sample, and holds labels further down.
            (column.role, is_changed) = (Role::Key, true);
        }
    }
    is_changed
}

fn no_series(frame: &Frame, plan: &Plan, source: &Source) -> ImportError {
    if let Some((_, _, first)) =
        frame.omissions.reasons.iter().find(|reason| reason.0 == Reason::NoDate && frame.rows == 0)
    {
        return ImportError::NoDates { line: first.line, text: first.text.clone() };
    }
    let mut rows = source.rows(plan.data_line, None);
    rows.advance();
    ImportError::NoNumbers { line: plan.data_line, text: cell::excerpt(rows.raw()) }
}

/// Reads each of the tables that stand side by side, with the others' columns ignored.
fn read_side_by_side(
    plan: &Plan,
    source: &Source,
    options: &ReadOptions,
    progress: &mut dyn FnMut(f64),
) -> Result<Table, ImportError> {
    let dates: Vec<usize> = plan.with_role(Role::Date).chain(plan.side_tables.iter().copied()).collect();
    // Each takes a pass through the file.
    const MOST_TABLES: u64 = 1000;
    if dates.len() as u64 > MOST_TABLES {
        return Err(ImportError::TooManyTables { count: dates.len() as u64, most: MOST_TABLES });
    }
    let mut read_one = |place: usize| {
        let span = if place == 0 { 0 } else { dates[place] }
            ..dates.get(place + 1).copied().unwrap_or(plan.columns.len());
        let table = read_by(plan.side_table(dates[place], span.clone()), source, options, &mut |share| {
            progress((place as f64 + share) / dates.len() as f64)
        })?;
        Ok::<_, ImportError>((span, table))
    };
    let (mut whole, mut empty) = (None::<Table>, Vec::new());
    for (place, column) in dates.iter().enumerate() {
        let (span, table) = match read_one(place) {
            Err(ImportError::NoNumbers { .. }) if whole.is_some() || place + 1 < dates.len() => {
                empty.push(plan.name(column + 1));
                continue;
            }
            outcome => outcome?,
        };
        let Some(whole) = &mut whole else {
            whole = Some(table);
            continue;
        };
        whole.series.extend(table.series);
        SERIES.check(whole.series.len() as u64)?;
        VALUES.check(whole.series.iter().map(|series| series.values.len() as u64).sum())?;
        whole.absorb(table.notes, table.reading, span);
    }
    let mut whole = whole.ok_or(ImportError::Empty)?;
    if !empty.is_empty() {
        whole.notes.push(Note::new(
            "no-numbers",
            format!("There are no numbers under {}.", remarks::quoted(&empty)),
        ));
    }
    shape::make_names_unique(&mut whole.series);
    whole.notes.push(Note::new(
        "side-by-side",
        format!("{} tables stand side by side, and each was read with its own dates.", dates.len()),
    ));
    Ok(whole)
}

impl Table {
    /// Adds the account of a table that covers the columns in `span`.
    fn absorb(&mut self, notes: Vec<Note>, reading: Reading, span: std::ops::Range<usize>) {
        const MOST_NOTES: usize = 40;
        let own = &mut self.reading;
        for note in notes {
            if !self.notes.contains(&note) && self.notes.len() < MOST_NOTES {
                self.notes.push(note);
            }
        }
        for alternative in reading.alternatives {
            if !own.alternatives.contains(&alternative) && own.alternatives.len() < MOST_NOTES {
                own.alternatives.push(alternative);
            }
        }
        for (own, column) in own.columns.iter_mut().zip(reading.columns).take(span.end).skip(span.start) {
            *own = column;
        }
        let is_new =
            |omission: &Omission| omission.column.is_some_and(|column| span.contains(&(column as usize - 1)));
        own.left_out.cells += reading.left_out.cells;
        own.left_out.examples.extend(reading.left_out.examples.into_iter().filter(is_new));
        own.left_out.examples.sort_by_key(|omission| omission.line);
        own.left_out.examples.truncate(100);
        (own.last_line, own.row_count) =
            (own.last_line.max(reading.last_line), own.row_count.max(reading.row_count));
    }
}
