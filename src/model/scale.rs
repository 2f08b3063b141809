//! The scale on which a series' parts add up, and how finely its values are given.

use super::priors;
use crate::solve::noise::median;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Plain,
    /// The square root of the value plus this, on which counts have noise of one size.
    Root(f64),
    /// The logarithm of the value plus this, which is 0 unless some value is.
    Log(f64),
}

impl Scale {
    /// The log scale of values that cannot be negative.
    pub fn log_of(values: &[f64]) -> Option<Self> {
        let mut positive: Vec<f64> = values.iter().copied().filter(|&value| value > 0.0).collect();
        if positive.is_empty() || values.iter().any(|&value| value < 0.0) {
            return None;
        }
        let least = values.iter().copied().fold(f64::INFINITY, f64::min);
        let offset = priors::LOG_OFFSET * median(&mut positive);
        // Values near zero that the series soon leaves, as when a shop is shut, must not dwarf all others.
        let is_growth = least > 0.0 && !plunges(values);
        Some(Self::Log(if is_growth { 0.0 } else { offset }))
    }

    pub fn apply(self, value: f64) -> f64 {
        match self {
            Self::Plain => value,
            Self::Root(offset) => (value + offset).sqrt(),
            Self::Log(offset) => (value + offset).ln(),
        }
    }

    /// The mean of values that are `variance` about `centre` on this scale.
    pub fn undo(self, centre: f64, variance: f64) -> f64 {
        match self {
            Self::Plain => centre,
            Self::Root(offset) => centre.max(0.0).powi(2) + variance - offset,
            Self::Log(offset) => (centre + variance.min(1.0) / 2.0).min(priors::LARGEST_LOG).exp() - offset,
        }
    }

    /// How far the series moves for each unit of this scale, at `value` on this scale.
    pub fn stretch(self, value: f64) -> f64 {
        match self {
            Self::Plain => 1.0,
            Self::Root(offset) => 2.0 * value.max(offset.sqrt()),
            Self::Log(_) => value.min(priors::LARGEST_LOG).exp(),
        }
    }
}

fn plunges(values: &[f64]) -> bool {
    let observed = || values.iter().filter(|value| !value.is_nan());
    observed().zip(observed().skip(1)).any(|(a, b)| a.min(*b) < priors::LOG_OFFSET * a.max(*b))
}

/// How finely a series' values are given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grain {
    /// No noise is taken to be smaller.
    pub least_variance: f64,
    /// A smaller miss is a count or a rounding like any other, and no spike.
    pub least_spike: f64,
}

impl Grain {
    /// `quantum` is the gap between neighbouring values, or 0 if they are not rounded.
    pub fn new(values: &[f64], quantum: f64) -> Self {
        let observed = || values.iter().filter(|value| !value.is_nan());
        let largest_move = observed().zip(observed().skip(1)).map(|(a, b)| (b - a).abs()).fold(0.0, f64::max);
        let least = (priors::LEAST_NOISE * largest_move).max(1e-30);
        Self {
            least_variance: least * least + quantum * quantum / 12.0,
            least_spike: priors::LEAST_SPIKE * quantum,
        }
    }
}

/// The gap between the values of a series of counts or rounded readings, or 0.
///
/// Exact levels tie too, but only noise steps away and straight back.
pub fn quantum(values: &[f64]) -> f64 {
    let mut observed: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    let flickers = observed.windows(3).filter(|three| three[0] == three[2] && three[0] != three[1]).count();
    if flickers < 2 {
        return 0.0;
    }
    let count = observed.len();
    observed.sort_unstable_by(f64::total_cmp);
    observed.dedup();
    let smallest = observed.windows(2).map(|pair| pair[1] - pair[0]).fold(f64::INFINITY, f64::min);
    if 2 * observed.len() <= count { smallest } else { 0.0 }
}
