use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::calendar::{DAY, day_start, month_index, month_start, weekday};
use super::{Anchor, Cadence, SeriesError};
use crate::Numbers;
use crate::limits::BINS;
use crate::wording::grouped;

/// The consecutive stretches of time that the target has one value for, gaps included.
/// For an undated target, time is the index of its points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bins {
    /// Bin `i` runs from `edges[i]` up to `edges[i + 1]`.
    pub edges: Numbers,
    /// The time that names each bin. A calendar period is named by its start.
    pub stamps: Numbers,
    /// `None` for an undated target.
    pub cadence: Option<Cadence>,
    /// Undated series span `whole` bins, of which these are the ones from `first`.
    whole: usize,
    first: usize,
}

/// Wang and Yu's alignment: the first of `points` in bin `bin` of `bins`.
pub(super) fn first_point(bin: usize, bins: usize, points: usize) -> usize {
    (bin as u64 * points as u64).div_ceil(bins as u64) as usize
}

impl Bins {
    fn dated(edges: Vec<f64>, stamps: Vec<f64>, cadence: Cadence) -> Self {
        Self {
            whole: stamps.len(),
            first: 0,
            edges: edges.into(),
            stamps: stamps.into(),
            cadence: Some(cadence),
        }
    }

    /// Bins of about `per_bin` of `count` points, for those that start within `kept`.
    pub(super) fn by_position(count: usize, per_bin: usize, kept: Range<usize>) -> Result<Self, SeriesError> {
        let whole = (count / per_bin).max(1);
        let bin_of = |point: usize| (point as u64 * whole as u64 / count as u64) as usize;
        let (first, end) = (bin_of(kept.start), bin_of(kept.end - 1) + 1);
        BINS.check((end - first) as u64)?;
        let edges: Numbers = (first..=end).map(|bin| first_point(bin, whole, count) as f64).collect();
        Ok(Self { stamps: edges[..end - first].to_vec().into(), edges, cadence: None, whole, first })
    }

    /// Bins of one length from `start` until they hold `last`, each stamped `offset` after its start.
    pub(super) fn even(start: f64, last: f64, cadence: Cadence, offset: f64) -> Result<Self, SeriesError> {
        let count = ((last - start) / cadence.step()) as u64 + 1;
        BINS.check(count)?;
        let edge = |bin: u64| start + bin as f64 * cadence.step();
        Ok(Self::dated(
            (0..=count).map(edge).collect(),
            (0..count).map(|bin| edge(bin) + offset).collect(),
            cadence,
        ))
    }

    /// Every calendar period from the one that holds `first` to the one that holds `last`.
    pub(super) fn calendar(first: f64, last: f64, cadence: Cadence) -> Result<Self, SeriesError> {
        let start = cadence.period(first).0;
        let Cadence::Months(months) = cadence else { return Self::even(start, last, cadence, 0.0) };
        let count = (month_index(last) - month_index(start)) / months + 1;
        BINS.check(count as u64)?;
        let edges: Vec<f64> = (0..=count).map(|bin| month_start(month_index(start) + bin * months)).collect();
        Ok(Self::dated(edges.clone(), edges[..count as usize].to_vec(), cadence))
    }

    /// One bin for each distinct time and, at a regular cadence, for each that was skipped.
    pub(super) fn stamped(times: &[f64], cadence: Cadence, anchor: Anchor) -> Result<Self, SeriesError> {
        let step = cadence.step();
        let bins_between = |pair: &[f64]| match cadence {
            _ if pair[0] == pair[1] => 0,
            Cadence::Irregular(_) => 1,
            _ => (((pair[1] - pair[0]) / step).round() as u64).max(1),
        };
        BINS.check(times.windows(2).map(bins_between).fold(1, u64::saturating_add))?;
        let filled = |pair: &[f64]| {
            let from = pair[0];
            (0..bins_between(pair)).map(move |skipped| from + skipped as f64 * step)
        };
        let (first, last) = (times[0], times[times.len() - 1]);
        let stamps: Vec<f64> = times.windows(2).flat_map(filled).chain([last]).collect();

        // A stamp with no clock time stands for its whole day; any other for its millisecond.
        let grain = if stamps.iter().all(|&stamp| stamp == day_start(stamp)) { DAY } else { 1.0 };
        let padded: Vec<f64> =
            [first - step].into_iter().chain(stamps.iter().copied()).chain([last + step]).collect();
        let edge = |pair: &[f64]| match anchor {
            Anchor::Start => pair[1],
            Anchor::Centre => pair[0].midpoint(pair[1]) + (grain / 2.0).floor(),
            Anchor::End => pair[0] + grain,
        };
        Ok(Self::dated(padded.windows(2).map(edge).collect(), stamps, cadence))
    }

    pub(super) fn slice(&self, kept: Range<usize>) -> Self {
        let (whole, first) =
            if self.cadence.is_some() { (kept.len(), 0) } else { (self.whole, self.first + kept.start) };
        let (edges, stamps) = (self.edges[kept.start..=kept.end].to_vec(), self.stamps[kept].to_vec());
        Self { edges: edges.into(), stamps: stamps.into(), cadence: self.cadence, whole, first }
    }

    /// These bins' place among all that an undated series spans, and how many those are.
    pub(super) fn place(&self) -> (Range<usize>, usize) {
        (self.first..self.first + self.len(), self.whole)
    }

    #[expect(clippy::len_without_is_empty, reason = "there is always a bin")]
    pub fn len(&self) -> usize {
        self.stamps.len()
    }

    pub fn span(&self) -> Range<f64> {
        self.edges[0]..self.edges[self.len()]
    }

    /// What an undated series is spread over: more than the span, if an undated target was cropped.
    pub fn whole_span(&self) -> Range<f64> {
        let Range { start, end } = self.span();
        let width = (end - start) / self.len() as f64;
        start - width * self.first as f64..end + width * (self.whole - self.first - self.len()) as f64
    }

    pub fn middle(&self, bin: usize) -> f64 {
        self.edges[bin].midpoint(self.edges[bin + 1])
    }

    /// The bin that holds `time`, or the nearest.
    pub fn nearest(&self, time: f64) -> usize {
        self.edges[1..self.len()].partition_point(|&edge| edge <= time)
    }

    /// Whether a complete series would have a value there.
    pub fn is_due(&self, bin: usize) -> bool {
        self.cadence != Some(Cadence::Weekdays) || weekday(self.stamps[bin]) < 5
    }

    /// A bin as people name it: "Q3 2008", or "point 8", counting from 1.
    pub fn label(&self, bin: usize) -> String {
        match self.cadence {
            Some(cadence) => cadence.label(self.stamps[bin]),
            None => format!("point {}", grouped(self.stamps[bin] as u64 + 1)),
        }
    }
}
