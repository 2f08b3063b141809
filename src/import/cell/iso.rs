//! ISO dates in bulk: "2024-01-31", with or without "12:30" or "12:30:59".

use chrono::{Datelike, NaiveDate};

use super::date::{Grain, Stamp};
use super::date_tokens::clock;
use crate::series::calendar::DAY;

/// Consults the calendar only when the month changes.
#[derive(Default)]
pub struct IsoDates {
    /// "2024-01-".
    month: [u8; 8],
    start: f64,
    days: u32,
}

impl IsoDates {
    #[inline]
    pub fn read(&mut self, text: &str) -> Option<Stamp> {
        let (month, [tens, ones, rest @ ..]) = text.as_bytes().split_first_chunk()? else { return None };
        if *month != self.month {
            *self = Self::of_month(*month)?;
        }
        let day = pair(*tens, *ones).filter(|day| (1..=self.days).contains(day))?;
        let time = match *rest {
            [] => 0.0,
            [b' ' | b'T', h, hh, b':', m, mm] => clock(pair(h, hh)?, pair(m, mm)?, 0)?,
            [b' ' | b'T', h, hh, b':', m, mm, b':', s, ss]
            | [b' ' | b'T', h, hh, b':', m, mm, b':', s, ss, b'Z']
            | [b' ' | b'T', h, hh, b':', m, mm, b':', s, ss, b'+' | b'-', _, _, b':', _, _] => {
                clock(pair(h, hh)?, pair(m, mm)?, pair(s, ss)?)?
            }
            _ => return None,
        };
        let has_zone = rest.len() > b" 12:30:59Z".len() && !rest.ends_with(b"00:00");
        Some(Stamp { has_zone, ..Stamp::at(self.start + f64::from(day - 1) * DAY + time, Grain::Day) })
    }

    fn of_month(month: [u8; 8]) -> Option<Self> {
        let [c @ (b'1' | b'2'), cc, y, yy, b'-', m, mm, b'-'] = month else { return None };
        let first = NaiveDate::from_ymd_opt((pair(c, cc)? * 100 + pair(y, yy)?) as i32, pair(m, mm)?, 1)?;
        Some(Self { month, start: Stamp::of(first, Grain::Day).time, days: first.num_days_in_month().into() })
    }
}

#[inline]
fn pair(tens: u8, ones: u8) -> Option<u32> {
    let (tens, ones) = (tens.wrapping_sub(b'0'), ones.wrapping_sub(b'0'));
    (tens < 10 && ones < 10).then(|| u32::from(tens * 10 + ones))
}
