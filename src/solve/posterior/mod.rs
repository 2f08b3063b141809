//! The segment posterior: the average over all ways to cut a series into levels.
//!
//! A forward pass keeps one Gaussian belief about the current level for each place where its segment
//! may have begun. Unlikely starts are dropped and old neighbouring ones merged, so about `log n`
//! stay alive. A backward pass then weighs each segment by how likely it is to end where it does.

mod filter;
mod smoother;

use super::likelihood::Score;
use filter::Filter;

/// Values in time order, with NaN for a gap, and their noise variances.
#[derive(Clone, Copy)]
pub struct Noisy<'a> {
    pub y: &'a [f64],
    pub variance: &'a [f64],
}

#[derive(Clone, Copy, Debug)]
pub struct StepModel<'a> {
    /// The share of values that are outliers.
    pub outliers: f64,
    /// The variance of a segment's level about zero. The tails are heavier than a normal's.
    pub spread: f64,
    /// The chance that a level is exactly zero.
    pub at_zero: f64,
    pub changes: ChangePrior<'a>,
    /// About this many starts are told apart within each doubling of their age. `None` merges and drops none.
    pub resolution: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub enum ChangePrior<'a> {
    /// About this many in all, at a rate that is learnt from the data.
    About(f64),
    /// The chance of one before each value.
    Known(&'a [f64]),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Posterior {
    pub mean: Vec<f64>,
    pub variance: Vec<f64>,
    /// The probability that a new level starts at each position.
    pub change: Vec<f64>,
    /// The probability that the level there is exactly zero.
    pub at_zero: Vec<f64>,
}

impl Posterior {
    pub fn zeros(len: usize) -> Self {
        Self {
            mean: vec![0.0; len],
            variance: vec![0.0; len],
            change: vec![0.0; len],
            at_zero: vec![0.0; len],
        }
    }
}

impl StepModel<'_> {
    /// The evidence for this model, by the forward pass alone.
    pub fn score(&self, data: Noisy) -> Score {
        let mut filter = Filter::new(self, data);
        (0..data.y.len()).for_each(|position| filter.step(position));
        filter.score
    }

    pub fn posterior(&self, data: Noisy) -> Posterior {
        smoother::smooth(Filter::new(self, data), data.y.len())
    }
}
