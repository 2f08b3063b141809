//! Exact piecewise-constant fits of one series.
//!
//! With `n` values, missing ones included, both fits minimise
//! `(1/(2n)) Σ w_i (y_i − θ_i)² + λ · penalty(θ)`, the scaling of Wang and Yu.

mod earliest;
mod fusion;
mod fusion_cv;
mod likelihood;
mod moments;
pub mod noise;
mod observed;
mod points;
pub mod posterior;
mod potts;
mod steps;
mod taut_string;
mod tuner;

use serde::{Deserialize, Serialize};

pub use moments::Moments;
use observed::Checked;
pub use observed::Observed;
pub use steps::{Change, Steps};
pub use tuner::{CrossValidation, Tuner};

/// What a fit pays for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Penalty {
    /// The summed size of its changes: the fused lasso.
    L1,
    /// The number of its changes: the Potts model.
    L0,
}

impl Penalty {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::L1 => "L1",
            Self::L0 => "L0",
        }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SolveError {
    /// Every value is missing or has no weight.
    #[error("y has no value to fit: it is empty, or every value is missing or has weight 0")]
    NoValues,
    #[error("y[{index}] is {value:e}, but values must be finite and below 1e100 in size")]
    Value { index: usize, value: f64 },
    #[error("weights[{index}] is {weight:e}, but weights must be from 0 to 1e50")]
    Weight { index: usize, weight: f64 },
    #[error("weights has {weights} entries, but y has {values}")]
    WeightCount { weights: usize, values: usize },
    #[error("lambda is {0}, but must be finite and not negative")]
    Lambda(f64),
    #[error("minLength must be at least 1")]
    MinLength,
}

/// The l1 fit: the penalty is `Σ |θ_{i+1} − θ_i|`. Near linear time on every input.
///
/// NaN is a missing value. Through a gap the fit keeps the level before it.
///
/// ```
/// let fit = terrace::solve::fused_lasso(&[1.0, 2.0, 6.0], None, 1.0 / 3.0)?;
/// assert_eq!(fit.to_vec(), [2.0, 2.0, 5.0]);
/// # Ok::<(), terrace::solve::SolveError>(())
/// ```
pub fn fused_lasso(y: &[f64], weights: Option<&[f64]>, lambda: f64) -> Result<Steps, SolveError> {
    Checked::new(y, weights)?.fit(Penalty::L1, lambda, 1)
}

/// The l0 fit: the penalty is the number of changes. Each segment holds at least `min_length`
/// observed values, unless the whole series has fewer.
///
/// NaN is a missing value. Through a gap the fit keeps the level before it.
pub fn potts(
    y: &[f64],
    weights: Option<&[f64]>,
    lambda: f64,
    min_length: usize,
) -> Result<Steps, SolveError> {
    Checked::new(y, weights)?.fit(Penalty::L0, lambda, min_length)
}

fn check_lambda(lambda: f64) -> Result<f64, SolveError> {
    if lambda.is_finite() && lambda >= 0.0 { Ok(lambda) } else { Err(SolveError::Lambda(lambda)) }
}

/// `f64::max` also handles NaN, which takes several instructions, or a call in WebAssembly.
#[inline]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline]
fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}
