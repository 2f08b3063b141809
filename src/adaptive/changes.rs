//! From a probability at each bin to a list of changes.

use serde::{Deserialize, Serialize};

use super::levels::Curve;
use crate::solve::Moments;

/// A 95% band reaches this many standard deviations.
pub(super) const BAND: f64 = 1.96;
/// A change's probability is that of one within this many bins of its likeliest place.
const NEAR: usize = 2;
const LISTED_FROM: f64 = 0.5;
/// Its range of dates holds this share of the probability around it.
const RANGE_HOLDS: f64 = 0.9;
const FARTHEST: usize = 30;

/// A run of neighbouring bins that together hold one change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProbableChange {
    /// The likeliest first bin of the new level.
    pub index: usize,
    pub probability: f64,
    /// The earliest and the latest that the new level may start.
    pub earliest: usize,
    pub latest: usize,
    pub before: f64,
    pub after: f64,
    /// The 95% interval of `after − before` reaches this far either way.
    pub margin: f64,
}

pub(super) fn list(level: &Curve, chances: &[f64]) -> Vec<ProbableChange> {
    let mut left = chances.to_vec();
    let len = left.len();
    let mut peaks: Vec<usize> =
        (1..len).filter(|&i| left[i] >= LISTED_FROM / (2 * NEAR + 1) as f64).collect();
    peaks.sort_by(|&a, &b| left[b].total_cmp(&left[a]));
    let mut found = Vec::new();
    for peak in peaks {
        let mut near: Vec<usize> = (peak.saturating_sub(NEAR)..len.min(peak + NEAR + 1)).collect();
        near.sort_by(|&a, &b| left[b].total_cmp(&left[a]));
        let total: f64 = near.iter().map(|&i| left[i]).sum();
        if near[0] != peak && left[near[0]] > left[peak] || total < LISTED_FROM {
            continue;
        }
        // Where two changes lie close, this one takes only its own probability, and leaves the other's bins.
        let (mut taken, mut run) = (0.0, peak..=peak);
        for i in near {
            if taken > 0.0 && taken + left[i] > 1.0 + left[i] / 2.0 {
                continue;
            }
            if taken < RANGE_HOLDS && left[i] > 0.02 {
                run = i.min(*run.start())..=i.max(*run.end());
            }
            taken += std::mem::take(&mut left[i]);
        }
        if taken >= LISTED_FROM {
            found.push((peak, taken.min(1.0), run));
        }
    }
    found.sort_by_key(|(peak, ..)| *peak);

    let change =
        |(place, (peak, probability, run)): (usize, &(usize, f64, std::ops::RangeInclusive<usize>))| {
            let first = place
                .checked_sub(1)
                .map_or(1, |before| found[before].0.midpoint(*peak) + 1)
                .max(peak.saturating_sub(FARTHEST));
            let last =
                found.get(place + 1).map_or(len - 1, |after| after.0.midpoint(*peak)).min(peak + FARTHEST);
            let (mut earliest, mut latest) = ((*run.start()).max(first), (*run.end()).min(last));
            let around = chances[first..=last].iter().sum::<f64>().min(1.0);
            let mut held: f64 = chances[earliest..=latest].iter().sum();
            while held < RANGE_HOLDS * around && (earliest > first || latest < last) {
                let is_earlier =
                    latest == last || (earliest > first && chances[earliest - 1] > chances[latest + 1]);
                (earliest, latest) = if is_earlier { (earliest - 1, latest) } else { (earliest, latest + 1) };
                held += chances[if is_earlier { earliest } else { latest }];
            }
            let margin = BAND * (level.variance[earliest - 1] + level.variance[latest]).sqrt();
            ProbableChange {
                index: *peak,
                probability: *probability,
                earliest,
                latest,
                before: level.mean[earliest - 1],
                after: level.mean[latest],
                margin,
            }
        };
    // A brief excursion can fill a window with probability, and leave the level where it was.
    found
        .iter()
        .enumerate()
        .map(change)
        .filter(|change| (change.after - change.before).abs() > change.margin / 2.0)
        .collect()
}

/// Where the signal wanders, a level is its mean between two changes. The models' own levels would not
/// do, as they put part of each step down to the wandering. Restates the changes, and returns the levels.
pub(super) fn level_between(changes: &mut [ProbableChange], signal: &Curve) -> Vec<f64> {
    let edges: Vec<usize> =
        [0].into_iter().chain(changes.iter().map(|change| change.index)).chain([signal.mean.len()]).collect();
    let stretches = || edges.windows(2).map(|pair| pair[0]..pair[1]);
    let mean = |values: &[f64]| Moments::of(values.iter().copied()).mean;
    let levels: Vec<f64> = stretches()
        .flat_map(|bins| std::iter::repeat_n(mean(&signal.mean[bins.clone()]), bins.len()))
        .collect();
    let swings: Vec<f64> = signal.mean.iter().zip(&levels).map(|(signal, level)| signal - level).collect();
    let squares = swings.iter().map(|swing| swing * swing).sum::<f64>().max(f64::MIN_POSITIVE);
    let rho = (swings.windows(2).map(|pair| pair[0] * pair[1]).sum::<f64>() / squares).max(0.0);
    let swing_variance = squares / (levels.len() - changes.len() - 1).max(1) as f64;
    let variance = |bins: std::ops::Range<usize>| {
        let independent = (bins.len() as f64 * (1.0 - rho) / (1.0 + rho)).max(1.0);
        mean(&signal.variance[bins]) + swing_variance / independent
    };
    for (change, (before, after)) in changes.iter_mut().zip(stretches().zip(stretches().skip(1))) {
        (change.before, change.after) = (levels[before.start], levels[after.start]);
        change.margin = BAND * (variance(before) + variance(after)).sqrt();
    }
    levels
}
