use chrono::Datelike;
use serde::{Deserialize, Serialize};

use super::calendar::{self, DAY, HOUR, MINUTE, MONTH, SECOND, WEEK, civil, day_start, month_index, weekday};
use crate::wording::counted;

/// How often a series is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cadence {
    /// Calendar periods of this many months: a divisor or a multiple of 12.
    Months(i32),
    Daily,
    /// Daily, without Saturdays and Sundays.
    Weekdays,
    /// A fixed step in milliseconds, other than a day: hours, weeks and the like.
    Every(f64),
    /// No fixed step. It holds the median one.
    Irregular(f64),
}

/// Enough steps to tell a cadence by, however long the series.
const SAMPLE: usize = 4096;

impl Cadence {
    /// The cadence of ascending times, which may repeat and have gaps.
    pub fn infer(times: &[f64]) -> Self {
        let pairs = sampled_pairs(times);
        let mut steps: Vec<f64> = pairs.iter().map(|(from, to)| to - from).collect();
        steps.sort_by(f64::total_cmp);
        let Some(&median) = steps.get(steps.len().saturating_sub(1) / 2) else {
            return times.first().map_or(Self::Daily, |&time| Self::of_lone_time(time));
        };
        if let Some(months) = (median >= 25.0 * DAY).then(|| months_between(&pairs)).flatten() {
            return Self::Months(months);
        }
        // Readings taken once a day count by the day, whatever the hour.
        if median >= 0.8 * DAY && share(&pairs, |&(from, to)| day_start(from) < day_start(to)) >= 0.98 {
            let mut days: Vec<f64> =
                pairs.iter().map(|&(from, to)| day_start(to) - day_start(from)).collect();
            days.retain(|&step| step > 0.0);
            days.sort_by(f64::total_cmp);
            if steps.iter().any(|step| (step - median).abs() > SECOND) || median % DAY == 0.0 {
                steps = days;
            }
        }
        match regular_step(&steps) {
            Some(DAY) if skips_weekends(times) => Self::Weekdays,
            Some(DAY) => Self::Daily,
            Some(step) => Self::Every(step),
            None => Self::Irregular(median),
        }
    }

    fn of_lone_time(time: f64) -> Self {
        if time == day_start(time) { Self::Daily } else { Self::Every(HOUR) }
    }

    /// The usual time from one value to the next.
    pub fn step(self) -> f64 {
        match self {
            Self::Months(months) => f64::from(months) * MONTH,
            Self::Daily | Self::Weekdays => DAY,
            Self::Every(step) | Self::Irregular(step) => step,
        }
    }

    /// The start and end of the period that a value stamped `time` stands for.
    pub fn period(self, time: f64) -> (f64, f64) {
        match self {
            Self::Months(months) => {
                let index = month_index(time);
                let first = index - index.rem_euclid(months.min(12));
                (calendar::month_start(first), calendar::month_start(first + months))
            }
            Self::Daily | Self::Weekdays => (day_start(time), day_start(time) + DAY),
            Self::Every(step) | Self::Irregular(step) => (time, time + step),
        }
    }

    /// Whether periods follow the calendar, and not the stamps.
    pub fn is_calendar(self) -> bool {
        matches!(self, Self::Months(_) | Self::Daily | Self::Weekdays)
    }

    /// "monthly", "every 15 minutes".
    pub fn name(self) -> String {
        let word = match self {
            Self::Months(1) => "monthly",
            Self::Months(3) => "quarterly",
            Self::Months(6) => "half-yearly",
            Self::Months(12) => "yearly",
            Self::Months(months) if months > 12 => return format!("every {} years", months / 12),
            Self::Months(months) => return format!("every {months} months"),
            Self::Daily => "daily",
            Self::Weekdays => "weekdays",
            Self::Every(WEEK) => "weekly",
            Self::Every(HOUR) => "hourly",
            Self::Every(step) => {
                let units =
                    [(WEEK, "week"), (DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (SECOND, "second")];
                let (unit, noun) =
                    units.into_iter().find(|(unit, _)| step % unit == 0.0).unwrap_or((1.0, "millisecond"));
                return format!(
                    "every {}",
                    if step == unit { noun.to_owned() } else { counted((step / unit) as usize, noun) }
                );
            }
            Self::Irregular(_) => "irregular",
        };
        word.to_owned()
    }

    /// The period stamped `time`, as people say it: "Q3 2008", "August 2024", "5 Nov 2017, 02:00".
    pub fn label(self, time: f64) -> String {
        let date = civil(time);
        match self {
            Self::Months(12..) => date.year().to_string(),
            Self::Months(3) => format!("Q{} {}", date.month0() / 3 + 1, date.year()),
            Self::Months(_) => format!("{} {}", calendar::month_name(time), date.year()),
            _ if self.step() >= DAY => calendar::day_label(time),
            _ => format!("{}, {}", calendar::day_label(time), calendar::clock_label(time)),
        }
    }
}

/// Neighbouring distinct times, spread over the whole series.
fn sampled_pairs(times: &[f64]) -> Vec<(f64, f64)> {
    let distinct = || times.windows(2).filter(|pair| pair[0] < pair[1]).map(|pair| (pair[0], pair[1]));
    // A stride that shares no factor with 5, 7 or 24 meets every weekday and hour.
    let least = times.len().div_ceil(SAMPLE).max(1);
    let stride = (least..).find(|stride| [2, 3, 5, 7].iter().all(|factor| stride % factor != 0)).unwrap_or(1);
    let pairs: Vec<_> = distinct().step_by(stride).collect();
    if pairs.len() < SAMPLE / 16 { distinct().take(SAMPLE).collect() } else { pairs }
}

fn share<T>(items: &[T], holds: impl Fn(&T) -> bool) -> f64 {
    items.iter().filter(|item| holds(item)).count() as f64 / items.len() as f64
}

/// The length of the calendar periods that the times stamp, if they do.
fn months_between(pairs: &[(f64, f64)]) -> Option<i32> {
    let spread = |offset: fn(f64) -> f64| {
        let offsets = pairs.iter().flat_map(|&(from, to)| [offset(from), offset(to)]);
        offsets.clone().fold(f64::MIN, f64::max) - offsets.fold(f64::MAX, f64::min)
    };
    let drift = spread(|time| time - calendar::month_start(month_index(time)))
        .min(spread(|time| calendar::month_start(month_index(time) + 1) - time));
    let first_step = pairs[0].1 - pairs[0].0;
    let is_whole_weeks = first_step % WEEK == 0.0 && pairs.iter().all(|(from, to)| to - from == first_step);
    if is_whole_weeks && drift > 0.0 {
        return None;
    }
    let apart = |months: i32, &(from, to): &(f64, f64)| {
        month_index(to).div_euclid(months) - month_index(from).div_euclid(months)
    };
    let are_distinct = |months| pairs.iter().all(|pair| apart(months, pair) > 0);
    if drift < WEEK && are_distinct(1) {
        let months = pairs.iter().map(|pair| apart(1, pair)).fold(0, gcd);
        return Some(if months % 12 == 0 { months } else { gcd(months, 12) });
    }
    [12, 3, 1]
        .into_iter()
        .find(|&months| are_distinct(months) && share(pairs, |pair| apart(months, pair) == 1) >= 0.75)
}

fn gcd(a: i32, b: i32) -> i32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The step that most of the sorted `steps` equal, the rest being its multiples.
fn regular_step(steps: &[f64]) -> Option<f64> {
    let median = steps[(steps.len() - 1) / 2];
    let fits = |step: f64, slack: f64, least_share: f64| {
        let multiple = |other: &f64| (other / step).round().max(1.0);
        share(steps, |other| (other / step - multiple(other)).abs() <= slack) >= 0.9
            && share(steps, |other| multiple(other) == 1.0) >= least_share
    };
    if steps[0] < median && fits(steps[0], 0.0, 0.25) {
        return Some(steps[0]);
    }
    // The slack admits a weekly reading moved by a holiday, or a logger's jitter.
    fits(median, 0.15, 0.5).then_some(median)
}

fn skips_weekends(times: &[f64]) -> bool {
    times[times.len() - 1] - times[0] >= WEEK && times.iter().all(|&time| weekday(time) < 5)
}
