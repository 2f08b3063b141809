//! The columns' names, from the rows above the data.

use std::collections::HashSet;

use super::body::Profile;
use super::sample::{Kind, Row};
use crate::import::cell::words::{self, Folded};

const FILLED: [Kind; 3] = [Kind::Text, Kind::Number, Kind::Time];

/// The first of the rows that could be a header: those that stand together just above `body_start`.
pub fn block_start(rows: &[Row], body_start: usize, profile: &Profile) -> usize {
    const MOST_ROWS: usize = 30;
    let mut start = body_start;
    let mut has_names = false;
    while start > 0 && body_start - start < MOST_ROWS && !(has_names && rows[start].follows_gap) {
        start -= 1;
        has_names |= rows[start].count(&profile.numbers, &FILLED) > 0;
    }
    start
}

pub struct Header {
    pub names: Vec<String>,
    /// Which of the rows the names came from, in order.
    pub used: Vec<usize>,
}

/// Takes the likeliest row's names, and adds those of other rows as far as is needed to tell columns apart.
pub fn name_columns(rows: &[Row], profile: &Profile, width: usize, body: &[Row]) -> Header {
    let columns = &profile.numbers;
    let lead = profile.lead.unwrap_or(0);
    let shift = |row: &Row| usize::from(lacks_corner(row, body, width));
    let filled = |row: &Row| {
        columns
            .iter()
            .filter(|&&column| {
                column.checked_sub(shift(row)).is_some_and(|at| FILLED.contains(&row.kind(at)))
            })
            .count()
    };
    let is_stray_numbers = |row: &Row| !row.has(Kind::Text) && filled(row) * 2 < columns.len();
    let candidates: Vec<usize> = (0..rows.len())
        .filter(|&index| filled(&rows[index]) > 0 && !is_stray_numbers(&rows[index]))
        // A line with no separator in it is a title.
        .filter(|&index| rows[index].record.len() > 1 || width <= 2)
        .collect();
    let rank = |&index: &usize| {
        let (row, label) = (&rows[index], rows[index].cell(lead));
        let is_metadata =
            row.count(columns, &[Kind::Time]) == columns.len() || filled(row) * 2 < columns.len();
        let announces = match label {
            _ if is_metadata
                || is_units(row, columns)
                    && !words::names_identifier(label)
                    && label.to_lowercase().contains("unit")
                || profile.lead.is_none() =>
            {
                0
            }
            _ if words::names_time(label) && !label.to_lowercase().contains("zone") => 3,
            _ if words::names_identifier(label) => 2,
            _ => u8::from(label.is_empty()),
        };
        let is_wordy = row.count(columns, &[Kind::Text]) > row.count(columns, &[Kind::Number]);
        let is_distinct = distinct_count(columns.iter().map(|&column| row.cell(column))) == columns.len();
        // Units follow names, and a file's own metadata comes before them.
        let place =
            if announces > 0 && (columns.len() > 1 || announces < 3) { rows.len() - index } else { index };
        (announces, filled(row) == columns.len(), is_wordy, !is_units(row, columns), is_distinct, place)
    };
    let Some(main) = candidates.iter().copied().max_by_key(rank) else {
        return Header { names: vec![String::new(); width], used: Vec::new() };
    };

    let mut used = vec![main];
    let is_grouping = |row: &Row| {
        row.kind(0) == Kind::Blank && row.count(columns, &[Kind::Text]) > 1 && !is_units(row, columns)
    };
    if main > 0 && is_grouping(&rows[main - 1]) {
        used.insert(0, main - 1);
    }
    let names_from = |used: &[usize]| {
        join(
            &used.iter().map(|&index| (&rows[index], shift(&rows[index]))).collect::<Vec<_>>(),
            columns,
            width,
        )
    };
    let told_apart = |names: &[String]| {
        distinct_count(columns.iter().filter_map(|&column| names.get(column)).map(String::as_str))
    };
    let mut names = names_from(&used);
    let mut others: Vec<usize> = candidates
        .into_iter()
        .filter(|index| !used.contains(index) && rows[*index].count(columns, &[Kind::Text]) > 0)
        .collect();
    others.sort_by_key(|&index| (is_units(&rows[index], columns), index.abs_diff(main)));
    for other in others.into_iter().take(6) {
        let mut more = [used.as_slice(), &[other]].concat();
        more.sort_unstable();
        let longer = names_from(&more);
        if told_apart(&longer) > told_apart(&names) {
            (used, names) = (more, longer);
        }
    }
    // A column of labels may have its name on a row of its own.
    for (column, name) in
        names.iter_mut().enumerate().filter(|(column, _)| columns.binary_search(column).is_err())
    {
        let mut cells = rows[used[0]..].iter().rev().map(|row| row.cell(column.wrapping_sub(shift(row))));
        if !words::names_time(name)
            && let Some(better) =
                cells.find(|cell| words::names_time(cell) || name.is_empty() && !cell.is_empty())
        {
            *name = tidy(better);
        }
    }
    Header { names, used }
}

/// R writes no name over its row names, so that the header is one cell short.
fn lacks_corner(row: &Row, body: &[Row], width: usize) -> bool {
    let Some(first) = body.first() else { return false };
    let is_row_name = first.kind(0) != Kind::Number || matches!(first.cell(0), "0" | "1");
    let names_first_column = words::names_time(row.cell(0)) && first.kind(1) != Kind::Time;
    row.record.len() + 1 == width
        && row.kind(0) == Kind::Text
        && is_row_name
        && !names_first_column
        && (width > 2
            || row.record.as_slice().len() <= 12 && !row.cell(0).contains(' ') && first.cell(0) == "1")
        && body.iter().take(20).all(|row| row.extent() == width)
}

fn distinct_count<'a>(names: impl Iterator<Item = &'a str>) -> usize {
    names.filter(|name| !name.is_empty()).collect::<HashSet<_>>().len()
}

fn is_units(row: &Row, columns: &[usize]) -> bool {
    const UNITS: &str = "percent index number count persons usd eur gbp kg t m mm cm km s c k hpa mw mwh kw kwh gwh ppm ppb \
        thousands millions billions unit units float int";
    let is_unit = |cell: &str| {
        cell.starts_with(['(', '[', '%', '°', '$', '€', '£'])
            || cell.contains('=')
            || cell.contains('/') && cell.len() <= 8
            || Folded::new(cell).is_in(UNITS)
    };
    Folded::new(row.cell(0)).is_in("unit units einheit unite")
        || columns.iter().filter(|&&column| is_unit(row.cell(column))).count() * 2 > columns.len()
}

/// Each column's cells from top to bottom. A merged cell also names the blanks to its right.
fn join(rows: &[(&Row, usize)], number_columns: &[usize], width: usize) -> Vec<String> {
    let mut names = vec![String::new(); width];
    for (place, &(row, shift)) in rows.iter().enumerate() {
        let mut carried = "";
        for (column, name) in names.iter_mut().enumerate().skip(shift) {
            let cell = row.cell(column - shift);
            let is_spanned = cell.is_empty()
                && rows[place + 1..].iter().any(|(below, _)| below.kind(column) != Kind::Blank);
            if !is_spanned {
                carried = if number_columns.binary_search(&column).is_ok() { cell } else { "" };
            }
            let part = tidy(if is_spanned { carried } else { cell });
            if !part.is_empty() && *name != part {
                *name = if name.is_empty() { part } else { format!("{name} {part}") };
            }
        }
    }
    names
}

/// A name on one line, without a comment sign before it.
pub fn tidy(cell: &str) -> String {
    const MOST_LETTERS: usize = 300;
    let name = cell
        .strip_prefix('#')
        .filter(|rest| words::names_time(rest) || rest.starts_with(' ') && !rest.starts_with(" of"))
        .unwrap_or(cell);
    let short = name.char_indices().nth(MOST_LETTERS).map_or(name, |(end, _)| &name[..end]);
    short.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The names in a header whose row `at` holds times. Those of the labels may be on the row below it.
pub fn name_labels(rows: &[Row], at: usize, width: usize) -> Header {
    let mut carried = "";
    let name = |column| {
        let own = rows[at].cell(column);
        let below = rows[at + 1..].iter().map(|row| row.cell(column)).find(|cell| !cell.is_empty());
        carried = if own.is_empty() && below.is_some() { carried } else { own };
        tidy(if carried.is_empty() { below.unwrap_or("") } else { carried })
    };
    Header { names: (0..width).map(name).collect(), used: (0..rows.len()).collect() }
}
