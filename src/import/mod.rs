//! Files to series, with notes on how they were read.

mod error;
mod options;
mod reading;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use crate::series::calendar;
use crate::{Note, Numbers, Series, limits};
pub use error::ImportError;
pub use options::{BelowLimit, ColumnRole, Dash, DateOrder, Decimal, Layout, ReadOptions, Role, Separator};
pub use reading::{Alternative, ColumnReading, LeftOut, Omission, PreviewRow, Reading, RowKind};

/// The series in a file, and how they were found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct Table {
    pub series: Vec<Series>,
    pub notes: Vec<Note>,
    pub reading: Reading,
}

/// Reads comma-separated values under one header row.
pub fn read_table(bytes: &[u8], options: &ReadOptions) -> Result<Table, ImportError> {
    read_table_with_progress(bytes, options, &mut |_| {})
}

/// As [`read_table`], telling `progress` the share done.
pub fn read_table_with_progress(
    bytes: &[u8],
    options: &ReadOptions,
    progress: &mut dyn FnMut(f64),
) -> Result<Table, ImportError> {
    limits::FILE_BYTES.check(bytes.len() as u64)?;
    if *options != ReadOptions::default() {
        return Err(ImportError::option("options", "only plain CSV is read"));
    }
    let (text, encoding, _) = encoding_rs::UTF_8.decode(bytes);
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let rows: Vec<_> = reader.records().flatten().collect();
    let (header, body) = rows.split_first().ok_or(ImportError::Empty)?;
    let time = |row: &csv::StringRecord| {
        NaiveDate::parse_from_str(&row.get(0)?.replace('/', "-"), "%Y-%m-%d").ok().map(calendar::midnight)
    };
    let mut body: Vec<_> = body.iter().map(|row| (time(row), row)).collect();
    let times: Option<Numbers> = body.iter().all(|row| row.0.is_some()).then(|| {
        body.sort_by_key(|row| row.0.map(|time| time as i64));
        body.iter().filter_map(|row| row.0).collect()
    });
    let (mut series, mut notes, mut columns) = (Vec::new(), Vec::new(), Vec::new());
    for (index, name) in header.iter().enumerate() {
        let values: Numbers = body
            .iter()
            .map(|row| row.1.get(index).and_then(|cell| cell.parse().ok()).unwrap_or(f64::NAN))
            .collect();
        let mut read = values.iter().filter(|value| !value.is_nan()).count() as u32;
        let role = if index == 0 && times.is_some() {
            read = body.len() as u32;
            Role::Date
        } else if read == 0 {
            notes.push(Note::new("no-numbers", format!("\"{name}\" holds no numbers.")));
            Role::Ignore
        } else {
            series.push(Series { name: name.to_owned(), values, times: times.clone() });
            Role::Value
        };
        columns.push(ColumnReading {
            column: index as u32 + 1,
            name: name.to_owned(),
            role,
            read,
            missing: body.len() as u32 - read,
            unreadable: 0,
        });
    }
    if series.is_empty() {
        return Err(ImportError::NoNumbers { line: 1, text: header.as_slice().to_owned() });
    }
    let preview = (1..).zip(rows.iter().take(12)).map(|(line, row)| PreviewRow {
        line,
        kind: if line == 1 { RowKind::Header } else { RowKind::Data },
        cells: row.iter().map(str::to_owned).collect(),
    });
    let reading = Reading {
        sheets: Vec::new(),
        sheet: None,
        encoding: Some(encoding.name().to_owned()),
        separator: Some(Separator::Comma),
        first_line: 1,
        last_line: rows.len() as u32,
        header_rows: 1,
        layout: Layout::Wide,
        date_order: None,
        two_digit_years_from: None,
        decimal: Decimal::Point,
        missing: Vec::new(),
        dash: None,
        below_limit: None,
        preview: preview.collect(),
        column_count: columns.len() as u32,
        columns,
        row_count: body.len() as u32,
        left_out: LeftOut::default(),
        alternatives: Vec::new(),
    };
    progress(1.0);
    Ok(Table { series, notes, reading })
}
