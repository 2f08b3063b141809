//! Times, or parts of times, in the header.

use super::Column;
use super::header::tidy;
use super::sample::{Kind, Row};
use crate::import::Role;
use crate::import::cell::date::{self, DateStyle, Grain, Stamp};
use crate::import::cell::time_parts::{self, Slot};
use crate::import::cell::words::{self, Folded};
use crate::series::calendar::HOUR;

/// Gives each column the time in `header[at]`, narrowed by a row of months or quarters if there is one.
pub fn across(columns: &mut [Column], header: &[Row], at: usize, style: DateStyle) {
    let row = &header[at];
    let text = |column| row.cell(column).strip_suffix(".0").unwrap_or(row.cell(column));
    let timed: Vec<usize> =
        (0..columns.len()).filter(|&column| date::read_any(text(column)).is_some()).collect();
    let Some(&first) = timed.first() else { return };
    let is_spans = timed.iter().all(|&column| date::read_year_span(text(column)).is_some());
    let seasons = header.iter().position(|other| {
        let count = |holds: &dyn Fn(&str) -> bool| {
            (first..other.extent()).filter(|&column| holds(other.cell(column))).count()
        };
        count(&|cell| date::read_season(cell).is_some()) > 1
            || other.line > row.line && count(&|cell| cell == "12") > 0 && other.cell(first) == "1"
    });
    let others: Vec<&Row> = (0..header.len())
        .filter(|&index| index != at && Some(index) != seasons)
        .map(|index| &header[index])
        .collect();

    let mut carried: Option<Stamp> = None;
    for (index, column) in columns.iter_mut().enumerate().skip(first) {
        let is_spanned =
            text(index).is_empty() && header[at + 1..].iter().any(|below| below.kind(index) != Kind::Blank);
        if !is_spanned {
            carried =
                if is_spans { date::read_year_span(text(index)) } else { date::read(text(index), style) };
        }
        let season = seasons.map_or("", |seasons| header[seasons].cell(index));
        let stamp = match carried {
            Some(year) if year.grain == Grain::Year && !season.is_empty() => {
                time_parts::refine(year, Role::Month, season).or(words::names_total(season).then_some(year))
            }
            stamp => stamp,
        };
        column.slot = stamp.map(Slot::At);
        column.name =
            tidy(&format!("{} {season}", if is_spanned { column.name.as_str() } else { text(index) }));
    }
    name_measures(columns, &others);
}

/// Another header row may split the columns into measures, as "Men" and "Women" under each year.
fn name_measures(columns: &mut [Column], rows: &[&Row]) {
    let mut times: Vec<(u64, Grain)> = columns
        .iter()
        .filter_map(|column| column.slot?.place(0.0))
        .map(|stamp| (stamp.time.to_bits(), stamp.grain))
        .collect();
    times.sort_unstable();
    if times.windows(2).all(|pair| pair[0] != pair[1]) {
        return;
    }
    for row in rows {
        let mut carried = "";
        for (index, column) in columns.iter_mut().enumerate().filter(|(_, column)| column.slot.is_some()) {
            carried = if row.kind(index) == Kind::Blank { carried } else { row.cell(index) };
            column.measure = tidy(&format!("{} {carried}", column.measure));
        }
    }
}

/// Gives columns the months, days or hours that divide each row's period. Says whether it found any.
pub fn within_rows(columns: &mut [Column], row_grain: Grain) -> bool {
    let values: Vec<usize> = (0..columns.len()).filter(|&index| columns[index].role == Role::Value).collect();
    let by_name = |name: &str| match row_grain {
        Grain::Year => date::read_season(name)
            .filter(|season| season.1 != Grain::Year)
            .map(|(month, grain)| Slot::Season(month, grain)),
        Grain::Day => date::read_clock(name).map(Slot::Clock),
        _ => None,
    };
    let mut slots: Vec<(usize, Slot)> =
        values.iter().filter_map(|&index| Some((index, by_name(&columns[index].name)?))).collect();
    // "M1, M2, M3" are measures of money, and "T1, T2" are thermometers.
    let is_code = |name: &str| name.len() == 2 && !name.starts_with('Q');
    let is_doubtful = slots.iter().all(|(index, _)| is_code(&columns[*index].name))
        && !(slots.len() == 4 && columns[slots[0].0].name == "T1");
    if slots.len() < 3 || is_doubtful {
        slots = numbered(columns, &values, row_grain);
    }
    for &(index, slot) in &slots {
        columns[index].slot = Some(slot);
    }
    !slots.is_empty()
}

/// Columns numbered 1 to 12, 1 to 31, or through the hours of a day.
fn numbered(columns: &[Column], values: &[usize], row_grain: Grain) -> Vec<(usize, Slot)> {
    let number = |name: &str| {
        let digits = name.trim_start_matches(|c: char| !c.is_ascii_digit());
        let unit = name[..name.len() - digits.len()].trim_end_matches([' ', '_']);
        digits
            .parse::<u32>()
            .ok()
            .filter(|_| unit.is_empty() || Folded::new(unit).is_in("d day h he hr hour month"))
    };
    // Twelve nameless columns after a year are its months.
    let is_nameless = row_grain == Grain::Year && columns.iter().all(|column| column.name.is_empty());
    let number = |(place, &index): (u32, &usize)| {
        Some((index, if is_nameless { place } else { number(&columns[index].name)? }))
    };
    let numbers: Vec<(usize, u32)> = (1..).zip(values).filter_map(number).collect();
    let is_run = numbers.windows(2).all(|pair| pair[0].1.checked_add(1) == Some(pair[1].1));
    let slot = |number: u32| match (row_grain, numbers[0].1, numbers.len()) {
        (Grain::Year, 1, 12) => Some(Slot::Season(number, Grain::Month)),
        (Grain::Month, 1, 31) => Some(Slot::Day(number)),
        (Grain::Day, first @ (0 | 1), 24) => Some(Slot::Clock(f64::from(number - first) * HOUR)),
        _ => None,
    };
    numbers.iter().filter(|_| is_run).filter_map(|&(index, number)| Some((index, slot(number)?))).collect()
}
