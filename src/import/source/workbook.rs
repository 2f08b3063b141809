//! One sheet of an xlsx workbook, as tab-separated text with a line for each of its rows.

use std::fmt::{Display, Write};
use std::io::{self, Cursor, Read};

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use zip::ZipArchive;

use super::{Origin, Source};
use crate::import::cell::{clean, number};
use crate::import::votes::DecimalVotes;
use crate::import::{Decimal, ImportError, ReadOptions};
use crate::limits::UNPACKED_BYTES;
use crate::wording::listed;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn open(bytes: &[u8], options: &ReadOptions) -> Result<Source<'static>, ImportError> {
    for (option, is_set) in
        [("encoding", options.encoding.is_some()), ("separator", options.separator.is_some())]
    {
        if is_set {
            return Err(ImportError::option(option, "this is a workbook, and that option is for text files"));
        }
    }
    check_archive(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let listing: Vec<_> = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .cloned()
        .collect();
    let sheets: Vec<String> = listing.iter().map(|sheet| sheet.name.clone()).collect();
    let (name, rivals) = match &options.sheet {
        Some(name) if sheets.contains(name) => (name.clone(), Vec::new()),
        Some(name) => {
            return Err(ImportError::option(
                "sheet",
                format!("there is no sheet \"{name}\"; the sheets are {}", listed(&sheets, 20)),
            ));
        }
        None => {
            let visible = listing.into_iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
            choose_sheet(&mut workbook, visible.map(|sheet| sheet.name))?
        }
    };
    // Numeric cells are written the way that the sheet's numbers stored as text are.
    let votes = survey(&mut workbook, &name)?.1;
    let decimal = options.decimal.or(votes.winner()).unwrap_or(Decimal::Point);
    let doubtful = votes.doubtful.clone().filter(|_| votes.winner().is_none());
    let text = sheet_text(&mut workbook, &name, decimal)?;
    Ok(Source {
        text: text.into(),
        delimiter: b'\t',
        origin: Origin::Sheet { name, sheets, rivals, decimal, doubtful },
    })
}

fn damaged(cause: impl Display) -> ImportError {
    ImportError::Workbook { cause: cause.to_string() }
}

/// Measures the archive by unpacking it into nothing, as its own account of its size may be false.
fn check_archive(bytes: &[u8]) -> Result<(), ImportError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let declared = archive.decompressed_size().unwrap_or(0);
    UNPACKED_BYTES.check(u64::try_from(declared).unwrap_or(u64::MAX))?;
    let (mut unpacked, mut is_workbook) = (0, false);
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(damaged)?;
        is_workbook |= entry.name_raw().to_ascii_lowercase().ends_with(b"workbook.xml");
        unpacked += io::copy(&mut entry.take(UNPACKED_BYTES.most + 1 - unpacked), &mut io::sink())
            .map_err(damaged)?;
        UNPACKED_BYTES.check(unpacked)?;
    }
    if !is_workbook {
        let what = "a zip archive, or a spreadsheet other than .xlsx";
        return Err(ImportError::Unsupported { what, fix: "unpack it, or save it as .xlsx or CSV" });
    }
    Ok(())
}

/// The first sheet with a fair share of the numbers, and the others that have some.
fn choose_sheet(
    workbook: &mut Workbook,
    names: impl Iterator<Item = String>,
) -> Result<(String, Vec<String>), ImportError> {
    let mut counts = Vec::new();
    for name in names {
        counts.push((survey(workbook, &name)?.0, name));
    }
    let most = counts.iter().map(|sheet| sheet.0).max().unwrap_or(0);
    let chosen = counts.iter().position(|sheet| sheet.0 * 4 >= most.min(400)).ok_or(ImportError::Empty)?;
    let name = counts.remove(chosen).1;
    Ok((name, counts.into_iter().filter(|sheet| sheet.0 > 1).map(|sheet| sheet.1).collect()))
}

/// How many numbers stand beside another in the top of a sheet, and how its texts write decimals.
fn survey(workbook: &mut Workbook, name: &str) -> Result<(usize, DecimalVotes), ImportError> {
    const CELLS: usize = 10_000;
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut numbers, mut votes) = (0, DecimalVotes::default());
    for _ in 0..CELLS {
        let Some(cell) = cells.next_cell().map_err(damaged)? else { break };
        let text = match cell.get_value() {
            DataRef::Int(_) | DataRef::Float(_) | DataRef::DateTime(_) => {
                numbers += 1;
                continue;
            }
            DataRef::String(text) => clean(text),
            DataRef::SharedString(text) => clean(text),
            _ => continue,
        };
        // Lists of a table's years, which some workbooks have a sheet for, are not its data.
        numbers += usize::from(
            number::read_either(text).number().is_some()
                && !(text.len() == 4 && text.starts_with(['1', '2']) && text.parse::<u32>().is_ok()),
        );
        votes.count(text);
    }
    Ok((numbers, votes))
}

/// Reads cell by cell, so that a lone far-away cell costs only the tabs and lines before it.
fn sheet_text(workbook: &mut Workbook, name: &str, decimal: Decimal) -> Result<String, ImportError> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut text, mut written) = (String::new(), String::new());
    let mut last: Option<(u32, u32)> = None;
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        written.clear();
        write_cell(cell.get_value(), decimal, &mut written).map_err(damaged)?;
        if written.is_empty() {
            continue;
        }
        let (row, column) = cell.get_position();
        if last.is_some_and(|last| last >= (row, column)) {
            return Err(damaged(format!("the cells of row {} are out of order", u64::from(row) + 1)));
        }
        let (last_row, last_column) = last.replace((row, column)).unwrap_or_default();
        let (lines, tabs) = (row - last_row, if row == last_row { column - last_column } else { column });
        UNPACKED_BYTES.check((text.len() + written.len()) as u64 + u64::from(lines) + u64::from(tabs))?;
        text.extend(
            std::iter::repeat_n('\n', lines as usize).chain(std::iter::repeat_n('\t', tabs as usize)),
        );
        text.push_str(&written);
    }
    Ok(text)
}

fn write_cell(value: &DataRef, decimal: Decimal, out: &mut String) -> std::fmt::Result {
    match value {
        DataRef::Empty => Ok(()),
        DataRef::Int(value) => write!(out, "{value}"),
        DataRef::Float(value) => {
            if *value == 0.0 || (1e-9..1e20).contains(&value.abs()) {
                write!(out, "{value}")?
            } else {
                write!(out, "{value:e}")?
            }
            if let Some(point) = out.find('.').filter(|_| decimal == Decimal::Comma) {
                out.replace_range(point..=point, ",");
            }
            Ok(())
        }
        DataRef::Bool(value) => write!(out, "{value}"),
        DataRef::Error(error) => write!(out, "{error}"),
        DataRef::DateTime(time) => write_time(time, out),
        DataRef::SharedString(text) => write_text(text, out),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            write_text(text, out)
        }
    }
}

fn write_text(text: &str, out: &mut String) -> std::fmt::Result {
    if text.contains(['"', '\t', '\r', '\n']) {
        write!(out, "\"{}\"", text.replace('"', "\"\"").replace(['\t', '\r', '\n'], " "))
    } else {
        out.write_str(text)
    }
}

fn write_time(time: &ExcelDateTime, out: &mut String) -> std::fmt::Result {
    const LAST_SERIAL: f64 = 2_958_465.0;
    let days = time.as_f64();
    if (0.0..=1.0).contains(&days) {
        let seconds = (days * 86_400.0).round() as u32;
        return write!(out, "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    if time.is_duration() || !(1.0..LAST_SERIAL).contains(&days) {
        return write!(out, "{days}");
    }
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    write!(out, "{year:04}-{month:02}-{day:02}")?;
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => Ok(()),
        (.., 0) => write!(out, " {hour:02}:{minute:02}:{second:02}"),
        _ => write!(out, " {hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}
