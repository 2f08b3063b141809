//! When each series has values, and which of them the fit uses.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Numbers;
use crate::series::calendar::DAY;
use crate::series::{Bins, Cadence, Column};

/// A gap under this share of a series' span is too small to see.
const FINEST: f64 = 1e-3;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    /// Each stretch's start, then its end.
    used: Numbers,
    unused: Numbers,
}

impl Presence {
    pub(super) fn new(column: &Column, bins: &Bins) -> Self {
        let series = &column.series;
        let dated = series
            .times
            .as_deref()
            .filter(|_| bins.cadence.is_some())
            .map(|times| (times, Cadence::infer(times)));
        let whole = bins.whole_span();
        let step = dated
            .map_or((whole.end - whole.start) / series.values.len() as f64, |(_, cadence)| cadence.step());
        let start = |i: usize| dated.map_or(whole.start + i as f64 * step, |(times, _)| times[i]);
        let period =
            |i: usize| dated.map_or((start(i), start(i) + step), |(times, cadence)| cadence.period(times[i]));
        let observed = series.observed_range();
        let weekend = if matches!(dated, Some((_, Cadence::Weekdays))) { 2.0 * DAY } else { 0.0 };
        let span = observed.clone().last().map_or(0.0, |last| start(last) - start(observed.start));
        let least_gap = (1.5 * step + weekend).max(FINEST * span);
        let stretches = |points: Range<usize>| {
            let mut runs: Vec<(usize, usize)> = Vec::new();
            for i in points.filter(|&i| !series.values[i].is_nan()) {
                match runs.last_mut() {
                    Some((_, last)) if start(i) - start(*last) <= least_gap => *last = i,
                    _ => runs.push((i, i)),
                }
            }
            runs.into_iter().flat_map(|(first, last)| [period(first).0, period(last).1])
        };
        let used = if column.shared_bins > 0 { column.used.clone() } else { 0..0 };
        let unused = stretches(0..used.start).chain(stretches(used.end..series.values.len())).collect();
        Self { used: stretches(used).collect(), unused }
    }

    pub fn stretches(&self, is_used: bool) -> impl Iterator<Item = Range<f64>> + '_ {
        if is_used { &self.used } else { &self.unused }.chunks_exact(2).map(|pair| pair[0]..pair[1])
    }
}
