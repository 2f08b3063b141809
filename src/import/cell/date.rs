//! Dates and periods in their usual spellings.

use chrono::{Datelike, NaiveDate, Weekday};

use super::date_tokens::Token::{Digits, Half, Month, MonthName, Quarter, Week};
use super::date_tokens::{Token, Tokens, clock, compact_clock, split_clock, split_number};
use crate::import::DateOrder;
use crate::series::calendar::DAY;

/// The length of the period that a stamp names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Grain {
    Year,
    Half,
    Quarter,
    Month,
    Week,
    /// A day, or an instant.
    Day,
}

impl Grain {
    pub const COUNT: usize = Self::Day as usize + 1;

    pub fn adjective(self) -> &'static str {
        match self {
            Self::Year => "yearly",
            Self::Half => "half-yearly",
            Self::Quarter => "quarterly",
            Self::Month => "monthly",
            Self::Week => "weekly",
            Self::Day => "daily",
        }
    }
}

/// The start of a period, and what had to be assumed to find it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    pub time: f64,
    pub grain: Grain,
    pub used_order: bool,
    pub used_century: bool,
    /// Whether a zone or offset other than UTC was dropped.
    pub has_zone: bool,
}

impl Stamp {
    pub fn at(time: f64, grain: Grain) -> Self {
        Self { time, grain, used_order: false, used_century: false, has_zone: false }
    }

    pub fn on(year: i32, month: u32, day: u32, grain: Grain) -> Option<Self> {
        NaiveDate::from_ymd_opt(year, month, day).map(|date| Self::of(date, grain))
    }

    pub fn of(date: NaiveDate, grain: Grain) -> Self {
        const DAYS_TO_1970: i32 = 719_163;
        Self::at(f64::from(date.num_days_from_ce() - DAYS_TO_1970) * DAY, grain)
    }

    pub fn later(self, milliseconds: f64) -> Self {
        Self { time: self.time + milliseconds, ..self }
    }
}

/// What a date's text leaves open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DateStyle {
    pub order: DateOrder,
    pub two_digit_years_from: i32,
    /// "2023KW01" is a quarter in Dutch and a week in German.
    pub weeks_are_quarters: bool,
}

impl Default for DateStyle {
    fn default() -> Self {
        Self { order: DateOrder::DayFirst, two_digit_years_from: 1950, weeks_are_quarters: false }
    }
}

pub const ORDERS: [DateOrder; 3] = [DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst];

/// Whether the start of `text` has codes such as "2023KW01" over several years, and none past the fourth.
pub fn has_dutch_quarters(text: &str) -> bool {
    let codes = text.as_bytes()[..text.len().min(1 << 16)]
        .windows(8)
        .filter(|code| code[4..6] == *b"KW" && code[3].is_ascii_digit());
    let mut years = codes.clone().map(|code| code[3]);
    years.next().is_some_and(|first| years.any(|year| year != first))
        && codes.into_iter().all(|code| matches!(code[6..], [b'0', b'1'..=b'4']))
}

impl DateStyle {
    pub fn with_order(self, order: DateOrder) -> Self {
        Self { order, ..self }
    }

    /// Calls `build` with the year that a token stands for.
    pub fn in_year(
        self,
        value: u32,
        digits: usize,
        build: impl FnOnce(i32) -> Option<Stamp>,
    ) -> Option<Stamp> {
        let from = self.two_digit_years_from;
        match (digits, value) {
            (4, 1000..=2999) => build(value as i32),
            (2, _) => build(from + (value as i32 - from).rem_euclid(100))
                .map(|stamp| Stamp { used_century: true, ..stamp }),
            _ => None,
        }
    }
}

/// Reads a cleaned cell. A range of dates gives its start.
#[inline]
pub fn read(text: &str, style: DateStyle) -> Option<Stamp> {
    numeric(text, style).or_else(|| read_unusual(text, style))
}

/// Reads a cleaned cell in whichever order makes a date of it.
pub fn read_any(text: &str) -> Option<Stamp> {
    // Only three numbers can be ordered in several ways.
    let numbers = text.split(|c: char| !c.is_numeric()).filter(|digits| !digits.is_empty()).count();
    ORDERS
        .into_iter()
        .take(if numbers < 3 { 1 } else { ORDERS.len() })
        .find_map(|order| read(text, DateStyle::default().with_order(order)))
}

/// A time of day alone, in milliseconds.
pub fn read_clock(text: &str) -> Option<f64> {
    read_zoned_clock(text).map(|(clock, _)| clock)
}

/// A time of day alone, and whether it is in a zone other than UTC.
pub fn read_zoned_clock(text: &str) -> Option<(f64, bool)> {
    let start = text.split_once(" - ").map_or(text, |(start, _)| start);
    let tokens = Tokens::read(start).filter(|tokens| tokens.items()[0].is_none())?;
    Some((tokens.clock?, tokens.has_zone))
}

/// The first year of a span such as "2019/20" or "2019-2020".
pub fn read_year_span(text: &str) -> Option<Stamp> {
    match Tokens::read(text)?.items() {
        [Some(Digits(first @ 1000..=2999, 4)), Some(Digits(next, digits @ (2 | 4))), None, ..]
            if !text.contains(['.', ',', ' ']) || text.starts_with("FY") =>
        {
            let is_next = next == if digits == 2 { (first + 1) % 100 } else { first + 1 };
            Stamp::on(first as i32, 1, 1, Grain::Year).filter(|_| is_next)
        }
        _ => None,
    }
}

/// A period within a year, such as "March", "M03" or "Q1": its first month, from 1, and its length.
pub fn read_season(text: &str) -> Option<(u32, Grain)> {
    let tokens = Tokens::read(text).filter(|tokens| tokens.clock.is_none())?;
    match tokens.items() {
        [Some(MonthName(month)), None, ..] => Some((month, Grain::Month)),
        [Some(Digits(month @ 1..=12, _)), None, ..] if text.ends_with(['月', '월']) => {
            Some((month, Grain::Month))
        }
        // Statistical offices number a year's average as its thirteenth month or fifth quarter.
        [Some(Month), Some(Digits(13, _)), None, ..] | [Some(Quarter), Some(Digits(5, 2)), None, ..] => {
            Some((1, Grain::Year))
        }
        [Some(unit), Some(Digits(number, _)), None, ..] | [Some(Digits(number, _)), Some(unit), None, ..] => {
            season(unit, number)
        }
        _ => None,
    }
}

fn season(unit: Token, number: u32) -> Option<(u32, Grain)> {
    match (unit, number) {
        (Month, 1..=12) => Some((number, Grain::Month)),
        (Quarter, 1..=4) => Some((number * 3 - 2, Grain::Quarter)),
        (Half, 1..=2) => Some((number * 6 - 5, Grain::Half)),
        _ => None,
    }
}

/// Three numbers and perhaps a clock time, which need none of the tokeniser's work.
fn numeric(text: &str, style: DateStyle) -> Option<Stamp> {
    let (a, a_digits, rest) = split_number(text)?;
    let joint = rest.chars().next().filter(|joint| matches!(joint, '/' | '.' | '-'))?;
    let (b, b_digits, rest) = split_number(&rest[1..])?;
    let (c, c_digits, rest) = split_number(rest.strip_prefix(joint)?)?;
    let time = match rest {
        "" => 0.0,
        _ => split_clock(rest.strip_prefix([' ', 'T'])?).filter(|(_, zone)| matches!(*zone, "" | "Z"))?.0,
    };
    Some(of_three(Digits(a, a_digits), Digits(b, b_digits), Digits(c, c_digits), style)?.later(time))
}

fn read_unusual(text: &str, style: DateStyle) -> Option<Stamp> {
    if text.len() > 80 {
        return None;
    }
    if let Some(text) = super::narrowed(text) {
        return read(&text, style);
    }
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return compact(text);
    }
    spelled(text, style).or_else(|| {
        let before_remark = text.split_once(['(', '[']).map(|(date, _)| date.trim_end());
        let text = before_remark.unwrap_or(text);
        let range_start = [" - ", " – ", " to ", " bis ", "/"].into_iter().find_map(|joint| {
            let (start, end) = text.split_once(joint)?;
            let (start, end) = (spelled(start, style)?, spelled(end, style).map(|end| end.grain));
            (start.grain > Grain::Year && (end == Some(start.grain) || end.is_none() && joint == " - "))
                .then_some(start)
        });
        range_start.or_else(|| spelled(before_remark?, style)).or_else(|| read_year_span(text))
    })
}

/// yyyy, yyyymm or yyyymmdd, and then perhaps a clock time.
fn compact(digits: &str) -> Option<Stamp> {
    let part = |from: usize, to: usize| digits.get(from..to)?.parse::<u32>().ok();
    let year = part(0, 4).filter(|year| (1000..=2999).contains(year))? as i32;
    match digits.len() {
        4 => Stamp::on(year, 1, 1, Grain::Year),
        6 => Stamp::on(year, part(4, 6)?, 1, Grain::Month),
        8 => Stamp::on(year, part(4, 6)?, part(6, 8)?, Grain::Day),
        length => Some(
            Stamp::on(year, part(4, 6)?, part(6, 8)?, Grain::Day)?
                .later(compact_clock(part(8, length)?, length - 8)?),
        ),
    }
}

fn spelled(text: &str, style: DateStyle) -> Option<Stamp> {
    let tokens = Tokens::read(text)?;
    let (stamp, time) = match (tokens.items(), tokens.clock) {
        ([Some(a), None, ..], time) => (of_one(a)?, time),
        ([Some(a @ Digits(_, 8)), Some(Digits(time, digits @ (4 | 6))), None, ..], None) => {
            (of_one(a)?, Some(compact_clock(time, digits)?))
        }
        ([Some(a), Some(b), None, ..], None) => (of_two(a, b, style)?, None),
        ([Some(Digits(..)), Some(Digits(..)), Some(Digits(..)), ..], _) if has_mixed_joints(text) => {
            return None;
        }
        ([Some(a), Some(b), Some(c), None, ..], time) => (of_three(a, b, c, style)?, time),
        (
            [
                Some(Digits(year, 4)),
                Some(Week),
                Some(Digits(week, _)),
                Some(Digits(day @ 1..=7, 1)),
                None,
                ..,
            ],
            time,
        ) => (
            Stamp { grain: Grain::Day, ..iso_week(year as i32, week)? }.later(f64::from(day - 1) * DAY),
            time,
        ),
        ([Some(year), Some(Month), Some(month), Some(day), None, ..], time) => {
            (of_three(year, month, day, style)?, time)
        }
        // A clock time with dots, or with words between its parts.
        ([Some(a), Some(b), Some(c), Some(Digits(hour, 1 | 2)), Some(Digits(minute, 2)), second], None)
            if text.matches(' ').count() == 1 || !text.is_ascii() || text.contains(" kl") =>
        {
            let second =
                if let Some(Digits(second, 2)) = second { second } else { second.is_none().then_some(0)? };
            (of_three(a, b, c, style)?, Some(clock(hour, minute, second)?))
        }
        _ => return None,
    };
    (time.is_none() || stamp.grain == Grain::Day)
        .then(|| Stamp { has_zone: tokens.has_zone, ..stamp.later(time.unwrap_or(0.0)) })
}

/// "2020 5.3" is two numbers, and not a date.
fn has_mixed_joints(text: &str) -> bool {
    let from_digits = text.trim_start_matches(|c: char| !c.is_ascii_digit()).as_bytes();
    let mut joints = from_digits
        .windows(2)
        .filter(|pair| pair[0].is_ascii_digit() && !pair[1].is_ascii_digit())
        .map(|pair| pair[1]);
    let first = joints.next();
    first.is_some_and(|joint| joint.is_ascii()) && (first != joints.next() || first == Some(b','))
}

fn of_one(token: Token) -> Option<Stamp> {
    match token {
        Digits(year @ 1000..=2999, 4) => Stamp::on(year as i32, 1, 1, Grain::Year),
        Digits(date @ 10_000_000..30_000_000, 8) => {
            Stamp::on(date as i32 / 10_000, date / 100 % 100, date % 100, Grain::Day)
        }
        _ => None,
    }
}

fn of_two(a: Token, b: Token, style: DateStyle) -> Option<Stamp> {
    let (year, digits, month) = match (a, b) {
        (Digits(year, 4), Digits(month, 1 | 2) | MonthName(month))
        | (Digits(month, 1 | 2), Digits(year, 4)) => (year, 4, month),
        (MonthName(month), Digits(year, digits)) => (year, digits, month),
        _ => return None,
    };
    style.in_year(year, digits, |year| Stamp::on(year, month, 1, Grain::Month))
}

fn of_three(a: Token, b: Token, c: Token, style: DateStyle) -> Option<Stamp> {
    let day = |year, digits, month, day| {
        style.in_year(year, digits, |year| Stamp::on(year, month, day, Grain::Day))
    };
    match (a, b, c) {
        (Digits(year, 4), Digits(month, 1 | 2) | MonthName(month), Digits(date, 1 | 2)) => {
            day(year, 4, month, date)
        }
        (Digits(first, first_digits @ (1 | 2)), Digits(second, 1 | 2), Digits(last, digits)) => {
            let stamp = match style.order {
                DateOrder::DayFirst => day(last, digits, second, first),
                DateOrder::MonthFirst => day(last, digits, first, second),
                DateOrder::YearFirst => day(first, first_digits, second, last).filter(|_| digits <= 2),
            };
            stamp.map(|stamp| Stamp { used_order: true, ..stamp })
        }
        (Digits(date, 1 | 2), MonthName(month), Digits(year, digits))
        | (MonthName(month), Digits(date, 1 | 2), Digits(year, digits)) => day(year, digits, month, date),
        (Digits(year, digits @ 4), unit, Digits(number, 1 | 2))
        | (Digits(year, digits @ 4), Digits(number, 1 | 2), unit)
        | (Digits(year, digits @ 2), unit @ Quarter, Digits(number, 1))
        | (unit, Digits(number, 1 | 2), Digits(year, digits))
        | (Digits(number, 1), unit @ (Quarter | Half), Digits(year, digits)) => {
            style.in_year(year, digits, |year| match unit {
                Week if style.weeks_are_quarters => {
                    season(Quarter, number).and_then(|(month, grain)| Stamp::on(year, month, 1, grain))
                }
                Week => iso_week(year, number),
                _ => season(unit, number).and_then(|(month, grain)| Stamp::on(year, month, 1, grain)),
            })
        }
        _ => None,
    }
}

pub fn iso_week(year: i32, week: u32) -> Option<Stamp> {
    NaiveDate::from_isoywd_opt(year, week, Weekday::Mon).map(|monday| Stamp::of(monday, Grain::Week))
}
