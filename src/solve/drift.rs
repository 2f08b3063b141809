//! A level that drifts as a random walk, seen through white noise: the rival to a level that steps.

use super::likelihood::{NORMAL_PEAK, Score, exp_of_negative, outlier_density};
use super::posterior::{Noisy, Posterior};

#[derive(Clone, Copy, Debug)]
pub struct DriftModel {
    /// The variance of the level's move from one position to the next.
    pub step: f64,
    /// The variance of the first level about zero.
    pub spread: f64,
    /// The share of values that are outliers.
    pub outliers: f64,
}

struct Belief {
    mean: f64,
    variance: f64,
    score: Score,
}

impl DriftModel {
    /// The differences hold the level's moves too.
    fn noise(&self, variance: f64) -> f64 {
        variance * variance / (variance + self.step / 2.0)
    }

    fn start(&self) -> Belief {
        Belief { mean: 0.0, variance: self.spread, score: Score::EMPTY }
    }

    /// One step of Kalman's filter, before the level moves on.
    #[inline]
    fn observe(&self, Belief { mean, variance, score }: &mut Belief, y: f64, noise: f64) {
        if !y.is_nan() {
            let (error, precision) = (y - *mean, 1.0 / (*variance + self.noise(noise)));
            let square = error * error * precision;
            let density = NORMAL_PEAK * precision.sqrt() * exp_of_negative(-0.5 * square);
            let total = density + outlier_density(error, noise, self.outliers);
            let (trust, pull) = (density / total, *variance * precision);
            *mean += trust * pull * error;
            *variance += trust * pull * ((1.0 - trust) * pull * error * error - *variance);
            score.add(total, trust * square, trust);
        }
    }

    /// Each step of a filter waits for the one before, so several filters take little longer than one.
    pub fn scores(models: &[Self], data: Noisy) -> Vec<Score> {
        let mut beliefs: Vec<Belief> = models.iter().map(Self::start).collect();
        for (&y, &noise) in data.y.iter().zip(data.variance) {
            Self::advance(models, &mut beliefs, y, noise);
        }
        beliefs.iter().map(|belief| belief.score).collect()
    }

    #[inline(never)]
    fn advance(models: &[Self], beliefs: &mut [Belief], y: f64, noise: f64) {
        for (model, belief) in models.iter().zip(beliefs) {
            model.observe(belief, y, noise);
            belief.variance += model.step;
        }
    }

    pub fn score(&self, data: Noisy) -> Score {
        Self::scores(&[*self], data)[0]
    }

    pub fn posterior(&self, data: Noisy) -> Posterior {
        let (mut mean, mut variance) = (Vec::with_capacity(data.y.len()), Vec::with_capacity(data.y.len()));
        let mut belief = self.start();
        for (&y, &noise) in data.y.iter().zip(data.variance) {
            self.observe(&mut belief, y, noise);
            mean.push(belief.mean);
            variance.push(belief.variance);
            belief.variance += self.step;
        }
        for i in (1..mean.len()).rev() {
            let ahead = variance[i - 1] + self.step;
            let pull = variance[i - 1] / ahead;
            mean[i - 1] += pull * (mean[i] - mean[i - 1]);
            variance[i - 1] += pull * pull * (variance[i] - ahead);
        }
        Posterior { mean, variance, ..Posterior::zeros(data.y.len()) }
    }

    /// The standardised errors with which this model foresees `series` wherever `data` has a value.
    /// Least squares on these is regression with a drifting intercept.
    pub fn whitened<const N: usize>(
        &self,
        data: Noisy,
        series: [&[f64]; N],
        mut visit: impl FnMut([f64; N]),
    ) {
        let (mut means, mut variance) = ([0.0; N], self.spread);
        for (i, (&y, &noise)) in data.y.iter().zip(data.variance).enumerate() {
            if !y.is_nan() {
                let precision = 1.0 / (variance + self.noise(noise));
                let errors: [f64; N] = std::array::from_fn(|k| series[k][i] - means[k]);
                visit(errors.map(|error| error * precision.sqrt()));
                means.iter_mut().zip(errors).for_each(|(mean, error)| *mean += variance * precision * error);
                variance *= self.noise(noise) * precision;
            }
            variance += self.step;
        }
    }
}
