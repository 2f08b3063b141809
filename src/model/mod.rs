//! One series as a sum of parts: a level that steps, bends and wanders, known shapes, spikes, and noise that may last.
//!
//! It is a linear Gaussian state-space model, written out in `docs/adaptive.md`. A part plugs in at one
//! place: a known shape as a [`Term`], something that happens at a bin in `event`, a kind of noise in `noise`.

mod alternatives;
pub mod cycles;
mod event;
mod evidence;
mod explore;
mod kalman;
mod levels;
mod noise;
pub mod priors;
mod problem;
mod regression;
pub mod scale;
mod search;
mod summary;
mod term;
#[cfg(test)]
mod tests;
pub mod volatility;

use crate::Numbers;
pub use alternatives::{Jump, Mark};
use evidence::Evidence;
use levels::Levels;
use problem::{Account, Problem};
pub use scale::{Grain, Scale};
use summary::Weight;
pub use summary::{Curve, Summary, add_weighted};
pub use term::{Role, Term};

/// Where the level starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Start {
    Anywhere,
    /// About zero, with this variance over the noise's.
    Near(f64),
}

#[derive(Clone)]
pub struct Model {
    /// NaN is a gap. There must be a value.
    pub y: Vec<f64>,
    /// The white noise's variance in each bin, up to a factor.
    pub shape: Numbers,
    pub grain: Grain,
    pub terms: Vec<Term>,
    pub start: Start,
    /// Whether the level may slope, bend and wander.
    pub may_trend: bool,
    /// Whether a spike is an error, or something that the series did.
    pub spikes_are_errors: bool,
    /// In white noise, and in any other.
    pub step_rates: [priors::Rate; 2],
    /// The usual variance of a step over the noise's, or 0 for no steps.
    pub step_variance: f64,
    /// The prior odds of a step at each bin, where they are above 0. It may be empty.
    pub hints: Vec<f64>,
    /// A guess at how the noise's size varies from bin to bin, which is taken as far as the values bear it out.
    /// It may be empty.
    pub unrest: Vec<f64>,
}

/// The accounts of a series that its values support, with their weights.
pub struct Fit {
    problem: Problem,
    accounts: Vec<(Account, Weight)>,
    levels: Option<(Levels, Weight)>,
    pub log_evidence: f64,
}

impl Model {
    /// The search is cut short if the log evidence plainly cannot reach `bar`.
    pub fn fit(self, bar: f64) -> Fit {
        let mut problem = Problem::new(self);
        let found = explore::explore(&mut problem, bar);
        let least = found[0].promise().max(bar) - priors::WORTH_WEIGHING;
        let white = found.iter().find(|found| found.account.noise == noise::Noise::WHITE);
        let levels = white.filter(|white| white.promise() + explore::slack(&problem, &white.account) > least);
        let levels = levels.and_then(|white| Levels::new(&problem, &white.account));
        let evidence = |found: &explore::Found| match found.promise() > least {
            true => alternatives::log_evidence(&Evidence::new(
                &problem,
                &problem.solve(found.account.clone(), false),
            )),
            false => found.promise(),
        };
        let count = found.iter().take_while(|found| found.promise() > least).count().max(1);
        let logs: Vec<f64> = found[..count]
            .iter()
            .map(evidence)
            .chain(levels.iter().map(|levels| levels.log_evidence))
            .collect();
        let (weights, log_evidence) = shares(&logs);
        // Many small steps follow a swing well, but are seldom worth listing.
        let wary: Vec<f64> = logs
            .iter()
            .enumerate()
            .map(|(k, log)| log + if k == count { priors::LEVELS_FOR_LISTING.ln() } else { 0.0 })
            .collect();
        let weights: Vec<Weight> =
            weights.into_iter().zip(shares(&wary).0).map(|(fit, listing)| Weight { fit, listing }).collect();
        let counts = |weight: &Weight| weight.fit + weight.listing > 0.0;
        let levels = levels.zip(weights.get(count).copied().filter(counts));
        let accounts = found
            .into_iter()
            .map(|found| found.account)
            .zip(weights)
            .take(count)
            .filter(|(_, weight)| counts(weight));
        Fit { accounts: accounts.collect(), levels, problem, log_evidence }
    }
}

impl Fit {
    pub fn summary(&self) -> Summary {
        let mut summary = Summary::default();
        self.accounts.iter().for_each(|(account, weight)| summary.add(&self.problem, account, *weight));
        self.levels.iter().for_each(|(levels, weight)| summary.add_levels(&self.problem, levels, *weight));
        summary
    }
}

/// Shares that add up to 1, without those too small to be worth working out, and the log of the weights' sum.
pub fn shares(log_weights: &[f64]) -> (Vec<f64>, f64) {
    let best = log_weights.iter().copied().fold(f64::MIN, f64::max);
    let all = log_weights.iter().map(|weight| (weight.max(f64::MIN) - best).exp());
    let kept: Vec<f64> =
        all.clone().map(|weight| if weight >= priors::LEAST_WEIGHT { weight } else { 0.0 }).collect();
    let total: f64 = kept.iter().sum();
    (kept.iter().map(|weight| weight / total).collect(), best + all.sum::<f64>().ln())
}
