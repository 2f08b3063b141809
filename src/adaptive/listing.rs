//! From a probability at each bin to a list of events.

use std::ops::RangeInclusive;

use super::Shift;
use crate::model::{Mark, priors};

/// Neighbouring bins that together hold at most one event.
pub(super) struct Run {
    pub bins: RangeInclusive<usize>,
    pub peak: usize,
    /// Of all its bins together.
    pub mark: Mark,
}

/// The runs with a probability of `least` or more, in order.
pub(super) fn runs(marks: &[Mark], least: f64) -> Vec<Run> {
    let len = marks.len();
    let background = (priors::RUN_OVER_BACKGROUND / len as f64).min(priors::RUN_DENSITY);
    let mut peaks: Vec<usize> = (1..len).filter(|&bin| marks[bin].chance > background).collect();
    peaks.sort_by(|&a, &b| marks[b].chance.total_cmp(&marks[a].chance));
    let (mut is_taken, mut runs) = (vec![false; len], Vec::new());
    is_taken[0] = true;
    for peak in peaks {
        if is_taken[peak] {
            continue;
        }
        let (mut first, mut last, mut mark) = (peak, peak, marks[peak]);
        let is_alike = |bin: usize| marks[bin].size * marks[peak].size > 0.0;
        while mark.chance < priors::RANGE_HOLDS {
            // The nearest bin on one side that is worth taking in, past a few that are not.
            let next = |side: isize, from: usize| {
                let ahead = (1..=(priors::NEARBY + 1).max((last - first) / 2) as isize)
                    .map_while(|step| from.checked_add_signed(side * step));
                let mut open = ahead.take_while(|&bin| {
                    bin < len && !is_taken[bin] && (is_alike(bin) || marks[bin].chance < mark.chance / 2.0)
                });
                open.find(|&bin| {
                    is_alike(bin) && marks[bin].chance > priors::RANGE_DENSITY * marks[peak].chance
                })
            };
            // Where two events lie close, this one leaves the other its bins.
            let fits = |&bin: &usize| mark.chance + marks[bin].chance / 2.0 < 1.0 + priors::LEAST_CHANCE;
            let sides = [next(-1, first), next(1, last)].into_iter().flatten().filter(fits);
            let Some(bin) = sides.max_by(|&a, &b| marks[a].chance.total_cmp(&marks[b].chance)) else { break };
            let added = if bin < first { bin..first } else { last + 1..bin + 1 };
            added.filter(|&bin| is_alike(bin)).for_each(|bin| mark.add(marks[bin], 1.0));
            (first, last) = (first.min(bin), last.max(bin));
        }
        is_taken[first..=last].fill(true);
        if mark.chance >= least {
            runs.push(Run { bins: first..=last, peak, mark });
        }
    }
    runs.sort_by_key(|run| run.peak);
    runs
}

impl Run {
    pub fn chance(&self) -> f64 {
        self.mark.chance.min(1.0)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.bins.start() <= other.bins.end() && other.bins.start() <= self.bins.end()
    }

    /// As a change in `path`, dated on a bin where `y` has a value if there is one.
    pub fn shift(&self, marks: &[Mark], path: &[f64], y: &[f64]) -> Shift {
        let (earliest, latest) = (*self.bins.start(), *self.bins.end());
        let around = |bin: usize| {
            let near = bin.saturating_sub(priors::NEARBY).max(earliest)..=latest.min(bin + priors::NEARBY);
            marks[bin].chance + near.map(|other| marks[other].chance).sum::<f64>()
        };
        let seen = self.bins.clone().filter(|&bin| !y[bin].is_nan());
        let index = seen.max_by(|&a, &b| around(a).total_cmp(&around(b))).unwrap_or(self.peak);
        let ((size, variance), middle) = (self.mark.moments(), path[earliest - 1].midpoint(path[latest]));
        let margin = priors::BAND * variance.sqrt();
        Shift {
            index,
            probability: self.chance(),
            earliest,
            latest,
            before: middle - size / 2.0,
            after: middle + size / 2.0,
            margin,
        }
    }
}
