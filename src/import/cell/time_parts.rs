//! A time put together from several cells: a row's columns, or a row and a header.

use chrono::{Datelike, NaiveDate};

use super::date::{self, DateStyle, Grain, Stamp};
use super::date_tokens::compact_clock;
use super::number;
use super::words::Folded;
use crate::import::Role;
use crate::series::calendar::{self, DAY, HOUR, MINUTE, SECOND};

/// Stands in for the year of rows whose years are in the header. It has a 29 February.
pub const ANY_YEAR: i32 = 2000;

/// The time in a cell whose role needs no other column.
#[inline]
pub fn whole(role: Role, text: &str, style: DateStyle) -> Option<Stamp> {
    if role == Role::Date {
        return date::read(text, style);
    }
    let value = number::read_either(text).number();
    match role {
        Role::SerialDate => value.and_then(serial_date),
        Role::UnixTime => value.and_then(unix_time),
        Role::DecimalYear => value.and_then(decimal_year),
        Role::YearQuarter | Role::YearMonth | Role::YearWeek => {
            let (year, number) = year_and_number(text)?;
            match role {
                Role::YearWeek => date::iso_week(year, number),
                Role::YearQuarter => Stamp::on(year, (number * 3).checked_sub(2)?, 1, Grain::Quarter),
                _ => Stamp::on(year, if text.ends_with(".1") { 10 } else { number }, 1, Grain::Month),
            }
        }
        _ => match value.filter(|year| year.fract() == 0.0 && (0.0..3000.0).contains(year)) {
            Some(year) if text.len() == 2 => {
                style.in_year(year as u32, 2, |year| Stamp::on(year, 1, 1, Grain::Year))
            }
            Some(year) => Stamp::on(year as i32, 1, 1, Grain::Year),
            None => date::read_year_span(text)
                .or_else(|| date::read(text, style).filter(|stamp| stamp.grain == Grain::Year)),
        },
    }
}

/// The two parts of "2024-3", "2024.03" or "202403".
pub fn year_and_number(text: &str) -> Option<(i32, u32)> {
    let (year, rest) = text.split_at_checked(4)?;
    let number = rest.strip_prefix(['-', '/', '.', ':', '_', ' ']).unwrap_or(rest);
    Some((
        year.parse().ok().filter(|year| (1500..=2200).contains(year))?,
        number.parse().ok().filter(|_| number.len() <= 2)?,
    ))
}

/// Narrows a time by a cell that holds a smaller part of it.
pub fn refine(stamp: Stamp, role: Role, text: &str) -> Option<Stamp> {
    let count = || text.strip_suffix(".0").unwrap_or(text).parse::<u32>().ok();
    let within = |most: u32, unit: f64| {
        count().filter(|&count| count <= most).map(|count| Slot::Clock(f64::from(count) * unit))
    };
    let season = || date::read_season(text).map(|(month, grain)| Slot::Season(month, grain));
    let year = || calendar::civil(stamp.time).year();
    let slot = match role {
        Role::Month | Role::Quarter => match count() {
            Some(month) if role == Role::Month => Slot::Season(month, Grain::Month),
            Some(quarter) => {
                (1..=4).contains(&quarter).then(|| Slot::Season(quarter * 3 - 2, Grain::Quarter))?
            }
            None if Folded::new(text).is_in("annual year a01") => Slot::Season(1, Grain::Year),
            None => season()?,
        },
        Role::Week => return date::iso_week(year(), text.trim_start_matches(['W', 'w']).parse().ok()?),
        Role::DayOfYear => {
            return NaiveDate::from_yo_opt(year(), count()?).map(|date| Stamp::of(date, Grain::Day));
        }
        Role::Day => Slot::Day(count()?),
        Role::Hour => within(24, HOUR)?,
        Role::Minute => within(59, MINUTE)?,
        Role::Second => within(60, SECOND)?,
        _ => {
            let compact = || Some((compact_clock(count()?, if text.len() > 4 { 6 } else { 4 })?, false));
            let (clock, has_zone) = date::read_zoned_clock(text).or_else(compact)?;
            return Some(Stamp {
                grain: Grain::Day,
                has_zone: has_zone || stamp.has_zone,
                ..stamp.later(clock)
            });
        }
    };
    slot.place(stamp.time).map(|placed| Stamp { time: placed.time, grain: placed.grain, ..stamp })
}

/// What a column's header says of the times of its cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    At(Stamp),
    /// The rows give the month or the day.
    Year(i32),
    /// The rows give the year. It holds the period's first month, from 1.
    Season(u32, Grain),
    /// The rows give the month.
    Day(u32),
    /// The rows give the day.
    Clock(f64),
}

impl Slot {
    /// The time of this column's cell in a row, unless the calendar has no such day.
    pub fn place(self, row_time: f64) -> Option<Stamp> {
        let row = || calendar::civil(row_time);
        match self {
            Self::At(stamp) => Some(stamp),
            Self::Year(year) => Stamp::on(year, row().month(), row().day(), Grain::Day),
            Self::Season(month, grain) => Stamp::on(row().year(), month, 1, grain),
            Self::Day(day) => Stamp::on(row().year(), row().month(), day, Grain::Day),
            Self::Clock(time) => Some(Stamp::at(row_time + time, Grain::Day)),
        }
    }

    /// The length of the column's periods, where its header fixes that.
    pub fn grain(self) -> Option<Grain> {
        match self {
            Self::At(Stamp { grain, .. }) | Self::Season(_, grain) => Some(grain),
            Self::Day(_) | Self::Clock(_) => Some(Grain::Day),
            Self::Year(_) => None,
        }
    }
}

fn serial_date(days: f64) -> Option<Stamp> {
    const SERIAL_OF_1970: f64 = 25_569.0;
    // Spreadsheets count a 29 February 1900 that never was.
    let since_1970 = days - SERIAL_OF_1970 + if days < 60.0 { 1.0 } else { 0.0 };
    (1.0..2_958_466.0)
        .contains(&days)
        .then(|| Stamp::at((since_1970 * DAY / SECOND).round() * SECOND, Grain::Day))
}

/// The unit is the largest that puts the time before the year 5000.
fn unix_time(count: f64) -> Option<Stamp> {
    let per_second = [1.0, 1e3, 1e6, 1e9].into_iter().find(|per_second| count.abs() / per_second < 1e11)?;
    Some(Stamp::at((count * (SECOND / per_second)).round(), Grain::Day))
}

/// Twelfths are the starts of months, which differ in length. Other fractions count days.
fn decimal_year(value: f64) -> Option<Stamp> {
    if !(1.0..3000.0).contains(&value) {
        return None;
    }
    let months = value * 12.0;
    if (months - months.round()).abs() < 0.005 {
        return Some(Stamp::at(calendar::month_start(months.round() as i32), Grain::Day));
    }
    let [start, end] = [0, 12].map(|months| calendar::month_start(value as i32 * 12 + months));
    Some(Stamp::at(((start + value.fract() * (end - start)) / MINUTE).round() * MINUTE, Grain::Day))
}
