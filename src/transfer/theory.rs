//! The tuning that Wang and Yu's theorems prescribe, up to a constant that they leave open.

use serde::{Deserialize, Serialize};

use crate::solve::Penalty;

/// What the formulas need and the data does not tell.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Guess {
    /// The number of changes.
    pub s0: usize,
    pub constant: f64,
}

/// `R = (s0 + 1)(1 + log(n0 / (s0 + 1)))`: what it costs to find `s0` changes among `n0` bins.
pub fn complexity(s0: usize, bins: usize) -> f64 {
    let segments = s0 as f64 + 1.0;
    segments * (1.0 + (bins as f64 / segments).ln())
}

impl Guess {
    /// `variance` is the paper's `V` times the noise variance.
    pub fn lambda(self, penalty: Penalty, bins: usize, variance: f64) -> f64 {
        let segments = self.s0 as f64 + 1.0;
        match penalty {
            Penalty::L1 => self.constant * (variance / segments).sqrt(),
            Penalty::L0 => self.constant * variance * complexity(self.s0, bins) / segments,
        }
    }

    /// `t_k`, before rounding.
    pub fn width(self, bins: usize, points: usize) -> f64 {
        let points = points as f64;
        self.constant * points / (8.0 * bins as f64) * (complexity(self.s0, bins) / points.ln() + 1.0)
    }

    /// `τ_k`.
    pub fn threshold(self, bins: usize, points: usize, noise_variance: f64) -> f64 {
        self.constant * (complexity(self.s0, bins) + (points as f64).ln()) / bins as f64 * noise_variance
    }
}
