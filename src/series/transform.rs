//! What is done to a series before it is lined up.

use chrono::Months;
use serde::{Deserialize, Serialize};

use super::calendar::{DAY, HOUR, MONTH, WEEK, civil, month_index, month_start};
use super::{Cadence, Series, SeriesError, cycle};
use crate::limits::MAGNITUDE;
use crate::wording::counted;
use crate::{Note, Numbers};

/// The steps are taken in the order of the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct Transform {
    /// The natural logarithm.
    pub log: bool,
    /// The cycle to remove.
    pub cycle: Option<Cycle>,
    pub change: Option<Growth>,
    /// Add up the values in a bin, in place of averaging them.
    pub sum: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Cycle {
    Daily,
    Weekly,
    Yearly,
}

/// A value against an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Growth {
    Difference,
    Percent,
    YearDifference,
    YearPercent,
}

/// A series, and what is to be done to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub series: Series,
    pub transform: Transform,
}

impl From<Series> for Input {
    fn from(series: Series) -> Self {
        Self { series, transform: Transform::default() }
    }
}

impl Cycle {
    pub const ALL: [Self; 3] = [Self::Daily, Self::Weekly, Self::Yearly];

    /// In milliseconds.
    pub fn length(self) -> f64 {
        [DAY, WEEK, 12.0 * MONTH][self as usize]
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Daily => "daily",
            Self::Weekly => "weekly",
            Self::Yearly => "yearly",
        }
    }

    /// Whether values at `cadence` come often enough to show it.
    pub fn suits(self, cadence: Option<Cadence>) -> bool {
        let longest = [HOUR, DAY, 6.0 * MONTH][self as usize];
        cadence.is_some_and(|cadence| cadence.step() <= longest)
    }
}

impl Growth {
    pub const ALL: [Self; 4] = [Self::Difference, Self::Percent, Self::YearDifference, Self::YearPercent];

    pub fn name(self) -> &'static str {
        match self {
            Self::Difference => "change on the period before",
            Self::Percent => "% change on the period before",
            Self::YearDifference => "change on a year earlier",
            Self::YearPercent => "% change on a year earlier",
        }
    }

    fn is_yearly(self) -> bool {
        matches!(self, Self::YearDifference | Self::YearPercent)
    }

    pub fn suits(self, cadence: Option<Cadence>) -> bool {
        !self.is_yearly() || cadence.is_some_and(|cadence| cadence.step() <= Cadence::Months(12).step())
    }
}

impl Transform {
    /// "log, change on a year earlier", or nothing.
    pub fn describe(self) -> String {
        let steps = [
            self.log.then(|| "log".to_owned()),
            self.cycle.map(|cycle| format!("{} cycle removed", cycle.name())),
            self.change.map(|change| change.name().to_owned()),
            self.sum.then(|| "summed".to_owned()),
        ];
        steps.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// Every step but the sum, which needs bins. The series must have been checked.
    pub(crate) fn apply(self, series: &Series) -> Result<(Series, Vec<Note>), SeriesError> {
        let (mut result, mut notes) = (series.clone(), Vec::new());
        let cadence = (self.cycle.is_some() || self.change.is_some()).then(|| series.cadence()).flatten();
        let unsuited = |needs| SeriesError::Transform { name: series.name.clone(), needs };
        let mut drop_undefined = |values: Vec<f64>, why: &str| -> Numbers {
            let count = values.iter().filter(|value| value.abs() > MAGNITUDE).count();
            notes
                .extend((count > 0).then(|| {
                    Note::new("undefined", format!("{} left out: {why}.", counted(count, "value")))
                }));
            values.into_iter().map(|value| if value.abs() > MAGNITUDE { f64::NAN } else { value }).collect()
        };
        if self.log {
            let logs =
                result.values.iter().map(|&value| if value < 0.0 { f64::NEG_INFINITY } else { value.ln() });
            result.values = drop_undefined(logs.collect(), "only a positive number has a log");
        }
        if let Some(cycle) = self.cycle {
            let dated = series.times.as_deref().zip(cadence).filter(|_| cycle.suits(cadence));
            let (times, cadence) = dated
                .ok_or_else(|| unsuited("removing a cycle needs dates, and several values in each cycle"))?;
            let adjusted = cycle::removed(cycle, times, &result.values, cadence);
            result.values =
                adjusted.ok_or_else(|| unsuited("removing a cycle needs two whole cycles of values"))?.into();
        }
        if let Some(change) = self.change {
            if !change.suits(cadence) {
                return Err(unsuited("a change on a year earlier needs dates, at most a year apart"));
            }
            let bases = match series.times.as_deref().zip(cadence) {
                Some((times, cadence)) => earlier_values(times, &result.values, cadence, change.is_yearly()),
                None => [f64::NAN].into_iter().chain(result.values.iter().copied()).collect(),
            };
            let grown = result.values.iter().zip(bases).map(|(value, base)| match change {
                Growth::Difference | Growth::YearDifference => value - base,
                _ if base == 0.0 && !value.is_nan() => f64::INFINITY,
                Growth::Percent | Growth::YearPercent => 100.0 * (value - base) / base.abs(),
            });
            result.values = drop_undefined(grown.collect(), "there is no percent change from zero");
        }
        Ok((result, notes))
    }
}

/// For each time, the value one period or one year before it. A gap is never bridged.
fn earlier_values(times: &[f64], values: &[f64], cadence: Cadence, is_yearly: bool) -> Vec<f64> {
    let start = |time: f64| if cadence.is_calendar() { cadence.period(time).0 } else { time };
    let mut observed = Vec::with_capacity(times.len());
    observed.extend(
        times
            .iter()
            .zip(values)
            .filter(|(_, value)| !value.is_nan())
            .map(|(&time, &value)| (start(time), value)),
    );
    // Markets close for holidays as they do for weekends, and neither is a gap.
    let reach_back = match cadence {
        Cadence::Weekdays => 5.0 * DAY,
        Cadence::Irregular(_) => f64::INFINITY,
        _ => 1.5 * cadence.step(),
    };
    let mut next = 0;
    let mut earlier = |time: f64| {
        let wanted = if is_yearly { year_before(time, cadence) } else { time };
        // It moves back only on a leap day, which looks back to the same date as the day before.
        next -= observed[..next].iter().rev().take_while(|(other, _)| *other >= wanted).count();
        next += observed[next..].iter().take_while(|(other, _)| *other < wanted).count();
        let before = next.checked_sub(1).map(|place| observed[place]);
        if !is_yearly {
            return before.filter(|(other, _)| time - other <= reach_back);
        }
        let near = before.into_iter().chain(observed.get(next).copied());
        near.filter(|(other, _)| (other - wanted).abs() < cadence.step() / 2.0)
            .min_by(|a, b| (a.0 - wanted).abs().total_cmp(&(b.0 - wanted).abs()))
    };
    times.iter().map(|&time| earlier(start(time)).map_or(f64::NAN, |(_, value)| value)).collect()
}

/// A series that keeps to certain weekdays goes back 52 weeks, and any other to the same date.
fn year_before(time: f64, cadence: Cadence) -> f64 {
    match cadence {
        Cadence::Months(_) => month_start(month_index(time) - 12),
        Cadence::Weekdays => time - 52.0 * WEEK,
        Cadence::Every(step) if step % WEEK == 0.0 => time - 52.0 * WEEK,
        _ => civil(time)
            .checked_sub_months(Months::new(12))
            .map_or(f64::NAN, |date| date.and_utc().timestamp_millis() as f64),
    }
}
