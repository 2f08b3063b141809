//! Round places along an axis, with their labels.

use std::ops::Range;

use chrono::Datelike;

use super::Ticks;
use crate::series::calendar::{self, DAY, HOUR, MINUTE, MONTH, SECOND, WEEK};
use crate::wording::{last_place, to_step};

pub(super) type Tick = (f64, String);

impl Ticks {
    /// About `most` ticks within `range`, or fewer.
    pub(super) fn within(&self, range: &Range<f64>, most: f64) -> Vec<Tick> {
        let least_step = (range.end - range.start) / most.max(2.0);
        match self {
            Self::Linear => linear(range, round_step(least_step)),
            Self::Whole => linear(range, round_step(least_step).max(1.0)),
            Self::Points => {
                let counted = linear(&(range.start + 0.5..range.end + 0.5), round_step(least_step).max(1.0));
                counted.into_iter().map(|(point, label)| (point - 0.5, label)).collect()
            }
            Self::Share => vec![(0.0, "0".to_owned()), (1.0, "100%".to_owned())],
            Self::Log => logarithmic(range, most),
            Self::Time => times(range, least_step),
            Self::Names(names) => {
                names.iter().enumerate().map(|(i, name)| (i as f64 + 0.5, name.clone())).collect()
            }
            Self::Hidden => Vec::new(),
        }
    }
}

/// The least of 1, 2 and 5 times a power of ten that reaches `least`.
fn round_step(least: f64) -> f64 {
    let power = last_place(least, 1);
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= least).unwrap_or(10.0 * power)
}

fn multiples(range: &Range<f64>, step: f64) -> impl Iterator<Item = f64> + use<> {
    let (first, end) = ((range.start / step).ceil(), range.end);
    (0..100).map(move |i| (first + f64::from(i)) * step).take_while(move |&place| place <= end)
}

fn linear(range: &Range<f64>, step: f64) -> Vec<Tick> {
    let units = [(1e12, "tn"), (1e9, "bn"), (1e6, "m")];
    let largest = range.start.abs().max(range.end.abs());
    let (unit, suffix) =
        units.into_iter().find(|(unit, _)| largest >= *unit && step >= unit / 10.0).unwrap_or((1.0, ""));
    let label =
        |place: f64| if place == 0.0 { "0".to_owned() } else { to_step(place / unit, step / unit) + suffix };
    multiples(range, step).map(|place| (place, label(place))).collect()
}

fn logarithmic(range: &Range<f64>, most: f64) -> Vec<Tick> {
    let exponents = range.start.log10()..range.end.log10();
    let decades = exponents.end - exponents.start;
    if decades < 1.0 {
        return linear(range, round_step((range.end - range.start) / most.max(2.0)));
    }
    let digits: &[f64] = if 3.0 * decades <= most + 2.0 || decades < 2.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let powers = multiples(&(exponents.start.floor()..exponents.end), (decades / most).ceil());
    let places =
        powers.flat_map(|exponent| digits.iter().map(move |digit| digit * 10f64.powi(exponent as i32)));
    let label = |place: f64| {
        if (1e-3..1e5).contains(&place) { to_step(place, place) } else { format!("{place:.0e}") }
    };
    places
        .filter(|place| (range.start..=range.end).contains(place))
        .map(|place| (place, label(place)))
        .collect()
}

fn times(range: &Range<f64>, least_step: f64) -> Vec<Tick> {
    let clock = [
        (SECOND, &[1, 5, 15, 30][..]),
        (MINUTE, &[1, 5, 15, 30]),
        (HOUR, &[1, 3, 6, 12]),
        (DAY, &[1, 2, 7, 14]),
    ];
    let mut steps =
        clock.into_iter().flat_map(|(unit, counts)| counts.iter().map(move |&count| unit * f64::from(count)));
    let short_month = |time: f64| &calendar::month_name(time)[..3];
    let Some(step) = steps.find(|&step| step >= least_step) else {
        let least = least_step / MONTH;
        let months = [1.0, 2.0, 3.0, 6.0].into_iter().find(|&months| months >= least);
        let months = months.unwrap_or_else(|| 12.0 * round_step(least / 12.0).max(1.0));
        let indices = f64::from(calendar::month_index(range.start - 1.0) + 1)
            ..f64::from(calendar::month_index(range.end));
        let places: Vec<f64> =
            multiples(&indices, months).map(|index| calendar::month_start(index as i32)).collect();
        let has_january = places.iter().any(|&time| calendar::civil(time).month0() == 0);
        let label = |(i, &time): (usize, &f64)| match calendar::civil(time) {
            date if date.month0() == 0 => (time, date.year().to_string()),
            date if i == 0 && !has_january => (time, format!("{} {}", short_month(time), date.year())),
            _ => (time, short_month(time).to_owned()),
        };
        return places.iter().enumerate().map(label).collect();
    };
    let step = if least_step < SECOND / 2.0 { round_step(least_step).max(1.0) } else { step };
    // 1970 began on a Thursday, and weeks start on Monday.
    let origin = if step >= WEEK { 4.0 * DAY } else { 0.0 };
    let places = multiples(&(range.start - origin..range.end - origin), step).map(|place| place + origin);
    let label = |(i, time): (usize, f64)| match i {
        _ if time != calendar::day_start(time) => (time, calendar::clock_label(time)),
        0 => (time, calendar::day_label(time)),
        _ => (time, format!("{} {}", calendar::civil(time).day(), short_month(time))),
    };
    places.enumerate().map(label).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(ticks: Ticks, range: Range<f64>) -> Vec<String> {
        ticks.within(&range, 5.0).into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn numbers_fall_on_round_places() {
        assert_eq!(labels(Ticks::Linear, -0.6..1.3), ["−0.5", "0", "0.5", "1.0"]);
        assert_eq!(labels(Ticks::Linear, 1e6..9e6), ["2m", "4m", "6m", "8m"]);
        assert_eq!(labels(Ticks::Log, 5e-5..0.2), ["1e-4", "0.001", "0.01", "0.1"]);
        assert_eq!(labels(Ticks::Points, 0.0..100.0), ["20", "40", "60", "80", "100"]);
    }

    #[test]
    fn times_fall_on_the_calendar() {
        let month = |offset: i32| calendar::month_start(2024 * 12 + offset);
        assert_eq!(labels(Ticks::Time, month(0)..month(100)), ["2024", "2026", "2028", "2030", "2032"]);
        assert_eq!(labels(Ticks::Time, month(5)..month(16)), ["Jul", "Oct", "2025", "Apr"]);
        assert_eq!(labels(Ticks::Time, month(0)..month(0) + 20.0 * DAY), ["1 Jan 2024", "8 Jan", "15 Jan"]);
    }
}
