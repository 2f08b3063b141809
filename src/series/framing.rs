//! Which part of the target is fitted, and at what cadence.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::calendar::{DAY, HOUR, WEEK, day_start, weekday};
use super::{Aligned, Bins, Cadence, Series, SeriesError, observed_range};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Framing {
    /// The first time kept or, for an undated target, the first index.
    pub from: Option<f64>,
    /// The last time or index kept.
    pub to: Option<f64>,
    pub coarsening: Option<Coarsening>,
    pub anchor: Anchor,
    /// Leave out the bins before the target's first value and after its last.
    pub trim: bool,
}

/// Where a stamp lies in a bin that does not follow the calendar, such as a week.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Anchor {
    #[default]
    Start,
    Centre,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coarsening {
    pub period: Period,
    pub summary: Summary,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Period {
    Hour,
    Day,
    Week,
    Month,
    Quarter,
    Year,
    /// For an undated target: this many points to a bin.
    Points(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Summary {
    /// The mean of each period. Weeks start on Monday.
    Mean,
    /// The one value nearest the middle of each period. Weeks are centred on `weekday` (Monday is 0),
    /// and take that day's value or none.
    Thin { weekday: usize },
}

impl Summary {
    /// Thursday: the weeks centred on it run from Monday to Sunday.
    pub const MIDWEEK: usize = 3;
}

impl Period {
    pub const CALENDAR: [Self; 6] =
        [Self::Hour, Self::Day, Self::Week, Self::Month, Self::Quarter, Self::Year];

    pub fn cadence(self) -> Option<Cadence> {
        match self {
            Self::Hour => Some(Cadence::Every(HOUR)),
            Self::Day => Some(Cadence::Daily),
            Self::Week => Some(Cadence::Every(WEEK)),
            Self::Month => Some(Cadence::Months(1)),
            Self::Quarter => Some(Cadence::Months(3)),
            Self::Year => Some(Cadence::Months(12)),
            Self::Points(_) => None,
        }
    }

    /// Whether a series at `cadence`, or without dates, can be taken at this period.
    pub fn suits(self, cadence: Option<Cadence>) -> bool {
        match (self.cadence(), cadence) {
            (Some(coarse), Some(fine)) => coarse.step() > fine.step(),
            (None, None) => self != Self::Points(0),
            _ => false,
        }
    }
}

impl Framing {
    /// The target's bins, its values on them, and which of its points those are made from.
    pub(super) fn frame(&self, target: &Series) -> Result<(Bins, Aligned, Range<usize>), SeriesError> {
        if target.observed_range().is_empty() {
            return Err(SeriesError::EmptyTarget);
        }
        let cadence = target.cadence();
        if self.coarsening.is_some_and(|coarsening| !coarsening.period.suits(cadence)) {
            return Err(SeriesError::Coarsening);
        }
        let (points, bins) = match (&target.times, cadence) {
            (Some(times), Some(cadence)) => {
                let points = self.crop(target, |i| cadence.period(times[i]).0)?;
                let bins = self.dated_bins(&times[points.clone()], cadence)?;
                (points, bins)
            }
            _ => {
                let points = self.crop(target, |i| i as f64)?;
                let per_bin = match self.coarsening {
                    Some(Coarsening { period: Period::Points(count), .. }) => count,
                    _ => 1,
                };
                (points.clone(), Bins::by_position(target.values.len(), per_bin, points)?)
            }
        };
        let on = |bins: &Bins| match self.coarsening {
            Some(Coarsening { summary: Summary::Thin { .. }, period }) => {
                let reach = if period == Period::Week { DAY / 2.0 } else { f64::INFINITY };
                Aligned::thinned(target, cadence, points.clone(), bins, reach)
            }
            Some(_) => Aligned::averaged(target, cadence, points.clone(), bins),
            None => Aligned::own(target, cadence, points.clone(), bins),
        };
        let aligned = on(&bins);
        let observed = observed_range(&aligned.means);
        if observed.is_empty() {
            return Err(SeriesError::EmptySpan);
        }
        if self.coarsening.is_none() || observed.len() == bins.len() {
            return Ok((bins, aligned, points));
        }
        let bins = bins.slice(observed);
        let aligned = on(&bins);
        Ok((bins, aligned, points))
    }

    fn crop(&self, target: &Series, place: impl Fn(usize) -> f64) -> Result<Range<usize>, SeriesError> {
        let first_where = |holds: &dyn Fn(f64) -> bool| {
            let (mut low, mut high) = (0, target.values.len());
            while low < high {
                let middle = low.midpoint(high);
                if holds(place(middle)) { high = middle } else { low = middle + 1 }
            }
            low
        };
        let start = first_where(&|place| self.from.is_none_or(|from| place >= from));
        let end = first_where(&|place| self.to.is_some_and(|to| place > to)).max(start);
        let observed = observed_range(&target.values[start..end]);
        match observed {
            _ if observed.is_empty() => Err(SeriesError::EmptySpan),
            _ if self.trim => Ok(start + observed.start..start + observed.end),
            _ => Ok(start..end),
        }
    }

    fn dated_bins(&self, times: &[f64], cadence: Cadence) -> Result<Bins, SeriesError> {
        let (first, last) = (times[0], times[times.len() - 1]);
        let Some((coarse, summary)) = self.coarsening.and_then(|c| Some((c.period.cadence()?, c.summary)))
        else {
            return if cadence.is_calendar() {
                Bins::calendar(first, last, cadence)
            } else {
                Bins::stamped(times, cadence, self.anchor)
            };
        };
        let week_from = |day: usize| day_start(first) - ((weekday(first) + 7 - day % 7) % 7) as f64 * DAY;
        match (coarse, summary) {
            (Cadence::Every(WEEK), Summary::Thin { weekday }) => {
                Bins::even(week_from(weekday % 7 + 4), last, coarse, 3.0 * DAY)
            }
            (Cadence::Every(WEEK), Summary::Mean) => Bins::even(week_from(0), last, coarse, 0.0),
            (Cadence::Every(step), _) => Bins::even((first / step).floor() * step, last, coarse, 0.0),
            _ => Bins::calendar(first, last, coarse),
        }
    }
}
