//! What Wang and Yu's theorems say of a draw, up to constants.

use super::Draw;
use crate::transfer::theory::complexity;

/// Mean squared errors, for noise of variance 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    /// `R V`: the noise that is left after pooling.
    pub fluctuation: f64,
    /// The mean squared distance of the pooled sources from the truth.
    pub bias: f64,
    /// `R / n0`.
    pub alone: f64,
    /// What no estimator can beat, given sources as far away as the furthest of these.
    pub lower_bound: f64,
}

impl Rates {
    /// For the estimator that pools `set` with equal weights or, if that is empty, fits the target.
    pub fn new(draw: &Draw, set: &[usize]) -> Self {
        let (bins, changes) =
            (draw.truth.len() as f64, draw.truth.windows(2).filter(|pair| pair[0] != pair[1]).count());
        let (cost, size) = (complexity(changes, draw.truth.len()), set.len().max(1) as f64);
        let lengths = || set.iter().map(|&k| draw.sources[k].values.len() as f64);
        let distances = || set.iter().map(|&k| draw.discrepancies[k]);
        let search = if changes > 0 { changes as f64 * (bins / changes as f64).ln() } else { 0.0 };
        let borrowing = search / lengths().sum::<f64>() + distances().fold(0.0, f64::max).min(search / bins);
        Self {
            fluctuation: cost
                * if set.is_empty() {
                    1.0 / bins
                } else {
                    lengths().map(f64::recip).sum::<f64>() / (size * size)
                },
            bias: distances().fold(0.0, |sum, distance| sum + distance) / size,
            alone: cost / bins,
            lower_bound: if set.is_empty() { search / bins } else { borrowing },
        }
    }
}

/// The variance `V` of the pool of the first 1, 2, … of `lengths`: under equal weights, and under precision weights.
pub fn pooled_variances(lengths: &[usize]) -> Vec<(f64, f64)> {
    let first = |count: usize| lengths[..count].iter().map(|&length| length as f64);
    (1..=lengths.len())
        .map(|count| {
            (
                first(count).map(f64::recip).sum::<f64>() / (count as f64).powi(2),
                first(count).sum::<f64>().recip(),
            )
        })
        .collect()
}
