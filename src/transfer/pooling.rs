//! From a set of sources to the one series that is fitted.

use serde::{Deserialize, Serialize};

use super::ScaledPanel;
use crate::series::Panel;
use crate::solve::noise;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Pooling {
    /// The plain mean of the sources present in a bin, as published.
    #[default]
    Equal,
    /// Each source weighs its points in the bin over its noise variance.
    Precision,
}

/// The paper's `z`, with a weight for each bin: its inverse variance, scaled to mean 1 over the observed bins.
#[derive(Clone, Debug)]
pub struct Pooled {
    pub values: Vec<f64>,
    pub weights: Vec<f64>,
}

impl Pooled {
    /// The mean of the sources in `set` or, if it is empty, the target itself.
    pub fn new(scaled: &ScaledPanel, set: &[usize], pooling: Pooling) -> Self {
        if set.is_empty() {
            let target = &scaled.panel.target.aligned;
            return Self::normalised(target.means.to_vec(), target.coverage.clone());
        }
        let count = scaled.panel.bins.len();
        // Summing from one of the values keeps equal values exactly equal.
        let (mut origins, mut sums) = (vec![f64::NAN; count], vec![0.0; count]);
        let (mut totals, mut variances) = (vec![0.0; count], vec![0.0; count]);
        for (&k, precision) in set.iter().zip(precisions(scaled, set, pooling)) {
            let (source, map) = (&scaled.panel.sources[k].aligned, scaled.maps[k]);
            let full_count = source.counts.iter().sum::<f64>() / source.coverage.iter().sum::<f64>();
            for bin in (0..count).filter(|&bin| source.counts[bin] > 0.0) {
                let (weight, variance) = match pooling {
                    Pooling::Equal => (1.0, 1.0 / (full_count * source.coverage[bin])),
                    Pooling::Precision => (source.counts[bin] * precision, source.counts[bin] * precision),
                };
                let value = map.apply(source.means[bin]);
                if totals[bin] == 0.0 {
                    origins[bin] = value;
                }
                sums[bin] += weight * (value - origins[bin]);
                totals[bin] += weight;
                variances[bin] += variance;
            }
        }
        let values = (0..count).map(|bin| origins[bin] + sums[bin] / totals[bin]).collect();
        let weight =
            |(total, variance): (&f64, &f64)| if *total > 0.0 { total * total / variance } else { 0.0 };
        Self::normalised(values, totals.iter().zip(&variances).map(weight).collect())
    }

    fn normalised(values: Vec<f64>, mut weights: Vec<f64>) -> Self {
        // Dividing by the largest first leaves equal weights at exactly 1.
        let largest = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let observed = weights.iter().filter(|&&weight| weight > 0.0).count().max(1);
        let mean = weights.iter().map(|weight| weight / largest).sum::<f64>() / observed as f64;
        weights
            .iter_mut()
            .filter(|weight| **weight > 0.0)
            .for_each(|weight| *weight = *weight / largest / mean);
        Self { values, weights }
    }

    /// The theory's `V`, with each series' noise variance in place of 1.
    pub fn variance(scaled: &ScaledPanel, set: &[usize], pooling: Pooling) -> f64 {
        let panel = &scaled.panel;
        let of_mean = |&k: &usize| scaled.noise_variance(k) / point_count(panel, k);
        match pooling {
            _ if set.is_empty() => {
                noise::variance(panel.y().iter().copied()) / panel.target.shared_bins as f64
            }
            Pooling::Equal => set.iter().map(of_mean).sum::<f64>() / (set.len() as f64).powi(2),
            Pooling::Precision => 1.0 / set.iter().map(|k| 1.0 / of_mean(k)).sum::<f64>(),
        }
    }
}

fn point_count(panel: &Panel, k: usize) -> f64 {
    panel.sources[k].aligned.counts.iter().sum()
}

/// Inverse noise variances, relative to the noisiest source's. One without noise counts as very precise.
fn precisions(scaled: &ScaledPanel, set: &[usize], pooling: Pooling) -> Vec<f64> {
    if pooling == Pooling::Equal {
        return vec![1.0; set.len()];
    }
    let noisiest = set.iter().map(|&k| scaled.noise_variance(k)).fold(f64::MIN_POSITIVE, f64::max);
    set.iter().map(|&k| 1.0 / (scaled.noise_variance(k) / noisiest).max(1e-12)).collect()
}

/// The subset of `(source, points)` that minimises `Σ(1/points) / size²`: the paper's Ã.
///
/// At any size the longest sources are best, so only the prefixes of one sort compete.
pub fn best_subset(mut sources: Vec<(usize, usize)>) -> Vec<usize> {
    sources.sort_by_key(|&(_, points)| std::cmp::Reverse(points));
    let (mut sum, mut best) = (0.0, (f64::INFINITY, 0));
    for (index, &(_, points)) in sources.iter().enumerate() {
        sum += 1.0 / points as f64;
        let variance = sum / ((index + 1) as f64).powi(2);
        if variance <= best.0 {
            best = (variance, index + 1);
        }
    }
    let mut subset: Vec<usize> = sources[..best.1].iter().map(|&(k, _)| k).collect();
    subset.sort_unstable();
    subset
}
