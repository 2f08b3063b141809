//! Levels in white noise, with nothing else. There the average over all sets of steps can be had whole, which
//! is better than a search wherever many steps are in doubt.

use std::f64::consts::TAU;

use super::event::Kind;
use super::noise::Noise;
use super::problem::{Account, Problem};
use super::{Start, priors};
use crate::solve::Moments;
use crate::solve::noise::running_median;
use crate::solve::posterior::{ChangePrior, Noisy, Posterior, StepModel};

pub(super) struct Levels {
    /// The nearest that the search came.
    pub account: Account,
    pub log_evidence: f64,
    centre: f64,
    spread: f64,
    pub variance: Vec<f64>,
    /// The prior chance of a step at each bin, where some are hinted at.
    chances: Vec<f64>,
}

impl Levels {
    /// From the search's `account` under white noise, unless that needs a term.
    pub fn new(problem: &Problem, account: &Account) -> Option<Self> {
        let (model, len) = (&problem.model, problem.y.len());
        let is_plain = account.noise == Noise::WHITE && account.rungs.iter().all(Option::is_none);
        let mut account = (is_plain && model.step_variance > 0.0).then(|| account.clone())?;
        let noise = problem.solve(account.clone(), false).squares / problem.freedom;
        account.events.retain(|event| event.kind != Kind::Bend);
        let calm = Moments::of(running_median(&problem.y).into_iter());
        let (centre, spread) = match model.start {
            Start::Anywhere => (calm.mean, calm.variance().max(priors::LEAST_SPREAD * noise)),
            Start::Near(_) => (0.0, model.step_variance * noise),
        };
        let chance = |odds: &f64| (odds + 1.0 / len as f64) / (1.0 + odds + 1.0 / len as f64);
        let mut levels = Self {
            account,
            log_evidence: 0.0,
            centre,
            spread,
            variance: model
                .shape
                .iter()
                .zip(&problem.volatility)
                .map(|(shape, volatility)| noise * shape * volatility)
                .collect(),
            chances: model.hints.iter().filter(|_| model.start == Start::Anywhere).map(chance).collect(),
        };
        let y: Vec<f64> = problem.y.iter().map(|y| y - centre).collect();
        let score = levels.model(problem, priors::COARSE).score(Noisy { y: &y, variance: &levels.variance });
        // As in the search, one value goes on the level, and the noise is no smaller than the values' rounding.
        let rounding = problem.floor / noise;
        let log_prior =
            priors::LEVELS.ln() + problem.lattice.log_prior(Noise::WHITE) + problem.volatility_price;
        levels.log_evidence = log_prior + score.evidence(rounding) + (1.0 + (TAU * noise).ln()) / 2.0;
        let factor = score.noise_factor(rounding).max(1.0) * (1.0 + priors::SHORTNESS / len as f64);
        levels.variance.iter_mut().for_each(|variance| *variance *= factor);
        Some(levels)
    }

    fn model(&self, problem: &Problem, resolution: usize) -> StepModel<'_> {
        StepModel {
            outliers: priors::OUTLIERS
                * f64::from(problem.model.spikes_are_errors && problem.model.grain.least_spike == 0.0),
            spread: self.spread,
            at_zero: if problem.model.start == Start::Anywhere { 0.0 } else { priors::AT_ZERO },
            changes: if self.chances.is_empty() {
                ChangePrior::About(priors::USUAL_CHANGES)
            } else {
                ChangePrior::Known(&self.chances)
            },
            resolution: Some(resolution),
        }
    }

    pub fn posterior(&self, problem: &Problem) -> Posterior {
        let mut y: Vec<f64> = problem.y.iter().map(|y| y - self.centre).collect();
        // A step cannot be told from a spike at either end.
        let prior = problem.event_prior(&self.account);
        let ends =
            self.account.events.iter().filter(|event| {
                !prior.allows(Kind::Step, event.bin) || !prior.allows(Kind::Step, event.bin + 1)
            });
        ends.filter(|event| event.kind == Kind::Spike && problem.model.spikes_are_errors)
            .for_each(|spike| y[spike.bin] = f64::NAN);
        let mut posterior =
            self.model(problem, priors::FINE).posterior(Noisy { y: &y, variance: &self.variance });
        posterior.mean.iter_mut().for_each(|mean| *mean += problem.centre + self.centre);
        posterior
    }
}
