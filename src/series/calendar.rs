//! Times are milliseconds since 1970: the clock time as written, read as UTC.

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike};

pub const SECOND: f64 = 1000.0;
pub const MINUTE: f64 = 60.0 * SECOND;
pub const HOUR: f64 = 60.0 * MINUTE;
pub const DAY: f64 = 24.0 * HOUR;
pub const WEEK: f64 = 7.0 * DAY;
/// The mean length of a month.
pub const MONTH: f64 = 30.436_875 * DAY;
/// Times this far from 1970, some 30,000 years, are refused.
pub const FARTHEST: f64 = 1e15;

pub const MONTH_NAMES: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAY_NAMES: [&str; 7] =
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

pub fn civil(time: f64) -> NaiveDateTime {
    DateTime::from_timestamp_millis(time.floor() as i64).unwrap_or_default().naive_utc()
}

pub fn midnight(date: NaiveDate) -> f64 {
    date.and_time(NaiveTime::MIN).and_utc().timestamp_millis() as f64
}

/// Months since January of year 0.
pub fn month_index(time: f64) -> i32 {
    let date = civil(time);
    date.year() * 12 + date.month0() as i32
}

pub fn month_start(index: i32) -> f64 {
    let date = NaiveDate::from_ymd_opt(index.div_euclid(12), index.rem_euclid(12) as u32 + 1, 1);
    date.map_or(FARTHEST.copysign(f64::from(index)), midnight)
}

pub fn day_start(time: f64) -> f64 {
    (time / DAY).floor() * DAY
}

/// Monday is 0.
pub fn weekday(time: f64) -> usize {
    ((time / DAY).floor() + 3.0).rem_euclid(7.0) as usize
}

/// The count of Mondays to Fridays that begin before `time`, from a fixed origin.
pub fn weekdays_before(time: f64) -> f64 {
    let days = (time / DAY).ceil() + 3.0;
    5.0 * (days / 7.0).floor() + days.rem_euclid(7.0).min(5.0)
}

pub fn month_name(time: f64) -> &'static str {
    MONTH_NAMES[civil(time).month0() as usize]
}

/// "5 Nov 2017".
pub fn day_label(time: f64) -> String {
    let date = civil(time);
    format!("{} {} {}", date.day(), &month_name(time)[..3], date.year())
}

/// "02:00", with seconds and milliseconds only where there are any.
pub fn clock_label(time: f64) -> String {
    let clock = civil(time);
    let minutes = format!("{:02}:{:02}", clock.hour(), clock.minute());
    match (clock.second(), clock.nanosecond() / 1_000_000) {
        (0, 0) => minutes,
        (second, 0) => format!("{minutes}:{second:02}"),
        (second, milli) => format!("{minutes}:{second:02}.{milli:03}"),
    }
}

/// "2017-11-05".
pub fn iso_date(time: f64) -> String {
    let date = civil(time);
    format!("{:04}-{:02}-{:02}", date.year(), date.month(), date.day())
}

/// "2017-11-05", with the clock time unless that is midnight.
pub fn iso_time(time: f64) -> String {
    if time == day_start(time) { iso_date(time) } else { format!("{} {}", iso_date(time), clock_label(time)) }
}
