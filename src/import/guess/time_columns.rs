//! Whether a column of numbers is a time, or a part of one.

use super::cells::Cells;
use super::sample::is_year;
use crate::import::Role;
use crate::import::cell::date::{self, Grain};
use crate::import::cell::{time_parts, words};

fn is_compact_date(text: &str) -> bool {
    text.len() >= 6
        && text.bytes().all(|byte| byte.is_ascii_digit())
        && text.get(..4).is_some_and(is_year)
        && date::read_any(text).is_some()
}

/// "2020-3" is March, unless the column's name or its other cells say that it counts quarters or weeks.
pub fn numbered_periods(name: &str, cells: &Cells) -> Option<Role> {
    let pairs: Vec<(i32, u32)> =
        cells.texts.iter().map(|text| time_parts::year_and_number(text)).collect::<Option<_>>()?;
    let (least, most) = (pairs.iter().map(|pair| pair.1).min()?, pairs.iter().map(|pair| pair.1).max()?);
    if least == 0
        || most > 53
        || !cells.numbers.is_empty() && !words::names_time(name) && !words::names_weeks(name)
    {
        return None;
    }
    let is_dotted = cells.texts.iter().all(|text| text.contains('.'));
    let wraps_at_four = cells.texts.iter().all(|text| text.len() <= 6 && !text[4..].contains('0'))
        && most == 4
        && pairs.iter().any(|pair| pair.0 != pairs[0].0);
    let is_consecutive =
        pairs.windows(2).any(|two| two[0].1.min(two[1].1) > 12 && two[0].1.abs_diff(two[1].1) == 1);
    if words::names_weeks(name) || is_consecutive && !is_dotted {
        Some(Role::YearWeek)
    } else if most <= 4 && (wraps_at_four || words::time_part(name) == Some(Role::Quarter)) {
        Some(Role::YearQuarter)
    } else {
        (is_dotted
            && most <= 12
            && cells.texts.iter().any(|text| text.contains(".0"))
            && !cells.numbers.is_empty())
        .then_some(Role::YearMonth)
    }
}

pub fn named_time(name: &str, cells: &Cells) -> Option<Role> {
    if !words::names_time(name) {
        return None;
    }
    let is_year_name = words::time_part(name) == Some(Role::Year);
    // A column called "time" may hold durations, which come in no order.
    if name.to_lowercase().contains("time")
        && cells.is_within(0.0, 1e5)
        && !cells.is_monotonic()
        && cells.usual_step().is_none()
        && cells.distinct() * 2 > cells.rows
    {
        return None;
    }
    let is_dotted_month =
        |text: &str| text.len() == 7 && date::read_any(text).is_some_and(|stamp| stamp.grain == Grain::Month);
    let is_short_year =
        is_year_name && cells.mostly(|text| text.len() == 2) && name.eq_ignore_ascii_case("yy");
    if cells.counts_within(1500.0, 2200.0)
        || is_year_name
            && cells.counts_within(1.0, 2999.0)
            && cells.numbers.iter().any(|&year| year >= 1000.0)
        || is_short_year
    {
        Some(Role::Year)
    } else if cells.mostly(is_compact_date) || cells.mostly(is_dotted_month) {
        Some(Role::Date)
    } else if cells.is_within(1500.0, 2200.0) {
        Some(Role::DecimalYear)
    } else if cells.is_within(3000.0, 80_000.0)
        && (!name.to_lowercase().contains("time") || cells.is_within(25_000.0, 60_000.0))
    {
        Some(Role::SerialDate)
    } else {
        cells.is_within(1e8, 5e18).then_some(Role::UnixTime)
    }
}

pub fn unnamed_time(cells: &Cells) -> Option<Role> {
    let step = cells.usual_step();
    let is_step =
        |steps: &[f64]| step.is_some_and(|step| steps.iter().any(|usual| (step / usual - 1.0).abs() < 0.05));
    let is_orderly = cells.numbers.len() >= 3 && cells.is_monotonic();
    let is_recent = |per_second: f64| cells.is_within(6e8 * per_second, 2.5e9 * per_second);
    if cells.counts_within(1500.0, 2200.0)
        && (is_step(&[1.0])
            || is_orderly
                && cells.numbers.len() > 4
                && is_step(&[5.0, 10.0])
                && cells.numbers.iter().all(|year| year % 5.0 == 0.0))
    {
        Some(Role::Year)
    } else if cells.texts.iter().all(|text| is_compact_date(text))
        && cells.distinct() > 1
        && (cells.texts.len() >= 6 || is_orderly)
    {
        Some(Role::Date)
    } else if is_orderly && cells.is_within(1500.0, 2200.0) && is_step(&[1.0 / 12.0, 0.25]) {
        Some(Role::DecimalYear)
    } else if is_orderly
        && cells.is_within(25_000.0, 60_000.0)
        && is_step(&[1.0 / 24.0, 1.0, 7.0, 30.4, 91.3])
    {
        Some(Role::SerialDate)
    } else {
        let is_round = step.is_some_and(|step| step % 10.0 == 0.0 || step == 1.0);
        (is_orderly && is_round && [1.0, 1e3, 1e6, 1e9].into_iter().any(is_recent)).then_some(Role::UnixTime)
    }
}

/// Whether a column holds `part` of a date. One with no name must stand just after the part before.
pub fn is_part(part: Role, name: &str, cells: &Cells, is_beside: bool) -> bool {
    let named = words::time_part(name);
    let leap_year = date::Stamp::on(2020, 1, 1, Grain::Year);
    let refines = |text: &str| leap_year.and_then(|year| time_parts::refine(year, part, text)).is_some();
    let spans = |most: f64| {
        name.is_empty()
            && is_beside
            && cells.usual_step() == Some(1.0)
            && cells.counts_within(0.0, most)
            && cells.numbers.iter().any(|&number| number >= most - 3.0)
    };
    let is_announced = match part {
        Role::Month => named == Some(part) || cells.numbers.is_empty() || spans(12.0),
        Role::Quarter => named == Some(part) || spans(4.0),
        Role::Day => named == Some(part) || spans(31.0),
        Role::Hour => named == Some(part) || spans(24.0),
        Role::Clock if words::names_duration(name) => false,
        Role::Clock => {
            cells.numbers.is_empty() && (is_beside || words::names_time(name) || name.is_empty())
                || is_beside
                    && named.is_none()
                    && words::names_time(name)
                    && cells.texts.iter().all(|text| text.len() == 4)
        }
        Role::Minute => is_beside && (named == Some(part) || name.eq_ignore_ascii_case("mm")),
        Role::Second => is_beside && named == Some(part),
        _ => named == Some(part),
    };
    is_announced
        && cells.texts.len() * 2 > cells.rows
        && (cells.mostly(refines)
            || part == Role::Month
                && cells.numbers.is_empty()
                && cells.texts.iter().filter(|text| refines(text) || words::names_total(text)).count() * 3
                    > cells.texts.len() * 2)
}
