//! What the filters share: a running likelihood, the outliers' density and a quick exponential.

use std::f64::consts::{LN_2, LOG2_E, PI};

/// `1 / √(2π)`.
pub(super) const NORMAL_PEAK: f64 = 0.398_942_280_401_432_7;
/// Outliers are Cauchy, this many times as wide as the noise.
const OUTLIER_WIDTH: f64 = 3.5;
/// The noise variance that was given counts as this many values when it is estimated again.
const PRIOR_VALUES: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub struct Score {
    logged: f64,
    /// Densities are multiplied, and logged only before they would overflow.
    product: f64,
    /// The squared standardised errors of the values that were not outliers, and their number.
    squares: f64,
    count: f64,
}

impl Score {
    pub(super) const EMPTY: Self = Self { logged: 0.0, product: 1.0, squares: 0.0, count: 0.0 };

    #[inline]
    pub(super) fn add(&mut self, density: f64, squares: f64, count: f64) {
        self.product *= density;
        self.squares += squares;
        self.count += count;
        if !(1e-100..1e100).contains(&self.product) {
            (self.logged, self.product) = (self.log_likelihood(), 1.0);
        }
    }

    pub fn log_likelihood(&self) -> f64 {
        self.logged + self.product.ln()
    }

    /// By how much the noise variance should have been multiplied, with `more` added to the squared errors.
    pub fn noise_factor(&self, more: f64) -> f64 {
        (self.squares + more + PRIOR_VALUES) / (self.count + PRIOR_VALUES)
    }

    /// The log likelihood, as it would be with that factor applied.
    pub fn evidence(&self, more: f64) -> f64 {
        self.log_likelihood()
            + (self.squares - self.count - (self.count + PRIOR_VALUES) * self.noise_factor(more).ln()) / 2.0
    }
}

/// The density of an outlier that misses by `error`, times the `share` of outliers. It is never zero.
#[inline]
pub(super) fn outlier_density(error: f64, variance: f64, share: f64) -> f64 {
    let width = OUTLIER_WIDTH * variance.sqrt();
    share * width / (PI * (width * width + error * error)) + 1e-150
}

/// `exp(x)` for `x ≤ 0`, to 1e-9 and floored near 1e-200. It has no branch, so loops over it vectorise.
#[inline]
pub(super) fn exp_of_negative(x: f64) -> f64 {
    // Adding this rounds to a whole number, and leaves that number in the low bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    let x = if x < -460.0 { -460.0 } else { x };
    let shifted = x * LOG2_E + ROUNDER;
    let r = x - (shifted - ROUNDER) * LN_2;
    let (square, fourth) = (r * r, r * r * (r * r));
    let low = 1.0 + r + square * (1.0 / 2.0 + r * (1.0 / 6.0));
    let high = 1.0 / 24.0
        + r * (1.0 / 120.0)
        + square * (1.0 / 720.0 + r * (1.0 / 5040.0))
        + fourth * (1.0 / 40320.0);
    (low + fourth * high) * f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_quick_exponential_is_accurate() {
        for x in (0..45_000).map(|i| -f64::from(i) / 100.0) {
            assert!((super::exp_of_negative(x) / x.exp() - 1.0).abs() < 1e-9, "{x}");
        }
    }
}
