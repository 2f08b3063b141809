//! The models of a single series' level, and their average.

use super::Effort;
use crate::solve::likelihood::{Score, outlier_probability};
use crate::solve::posterior::{ChangePrior, Noisy, Posterior, StepModel};
use crate::solve::{DriftModel, Moments};

/// The resolution of a posterior that reaches the result, and of one that is only scored.
const FINE: usize = 8;
const COARSE: usize = 2;
/// Of levels, as a share of the noise variance.
const LEAST_SPREAD: f64 = 0.25;
const USUAL_CHANGES: f64 = 3.0;
/// Prior weights, against 1 for steps in white noise.
const AUTOCORRELATED: f64 = 0.015;
pub(super) const FLAT: f64 = 0.5;
const DRIFTING: f64 = 0.1;
const AUTOCORRELATED_FOR_CHANGES: f64 = 1.5;
const FLAT_BONUS_FOR_CHANGES: f64 = 0.7;
/// Drift per bin, as a share of the noise variance, runs from this over n² to the fastest.
const SLOWEST_DRIFT: f64 = 30.0;
const FASTEST_DRIFT: f64 = 4.0;
/// The noise of a series of n values is taken to be larger by this over n.
const SHORTNESS: f64 = 5.0;
/// AR(1) coefficients of the noise.
const AUTOCORRELATIONS: [f64; 5] = [0.0, 0.3, 0.55, 0.75, 0.9];
pub(super) const OUTLIERS: f64 = 0.01;
/// Models this far behind the best, in log evidence, end a search along a grid.
const HOPELESS: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(super) enum Model<'a> {
    Steps(StepModel<'a>),
    Drift(DriftModel),
}

/// A model, and its log prior plus its log evidence.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scored<'a> {
    pub model: Model<'a>,
    pub log_prior: f64,
    pub score: Score,
}

impl Scored<'_> {
    pub fn log_weight(&self) -> f64 {
        self.log_prior + self.score.evidence()
    }

    pub fn rho(&self) -> f64 {
        if let Model::Steps(model) = self.model { model.rho } else { 0.0 }
    }

    /// What is added to the log weight when changes are judged. A slow swing in the noise is worth
    /// following, but is no change of level, so there autocorrelation gets the benefit of the doubt.
    pub fn caution(&self) -> f64 {
        match self.model {
            Model::Drift(_) => f64::NEG_INFINITY,
            Model::Steps(model) => {
                let is_flat = matches!(model.changes, ChangePrior::Never) && model.at_zero == 0.0;
                f64::from(is_flat) * FLAT_BONUS_FOR_CHANGES
                    + f64::from(model.rho > 0.0) * (AUTOCORRELATED_FOR_CHANGES / AUTOCORRELATED).ln()
            }
        }
    }

    pub fn posterior(&self, data: Noisy, effort: Effort) -> Posterior {
        // Noise that was underestimated would pass for changes, and a short series' may well be.
        let factor = self.score.noise_factor().max(1.0) * (1.0 + SHORTNESS / data.y.len() as f64);
        let variance: Vec<f64> = data.variance.iter().map(|variance| variance * factor).collect();
        let data = Noisy { variance: &variance, ..data };
        match self.model {
            Model::Steps(model) => StepModel { resolution: effort.resolution(FINE), ..model }.posterior(data),
            Model::Drift(model) => model.posterior(data),
        }
    }
}

impl Effort {
    pub(super) fn resolution(self, pruned: usize) -> Option<usize> {
        (self == Self::Pruned).then_some(pruned)
    }
}

pub(super) fn typical(variance: &[f64], y: &[f64]) -> f64 {
    let observed = variance.iter().zip(y).filter(|(_, y)| !y.is_nan());
    let (count, precision) = observed
        .fold((0.0, 0.0), |(count, precision), (variance, _)| (count + 1.0, precision + 1.0 / variance));
    if count > 0.0 { count / precision } else { 1.0 }
}

/// `y` with each value drawn to within a few standard deviations of the median of the five around it.
pub(super) fn without_spikes(data: Noisy) -> Vec<f64> {
    let observed: Vec<usize> = (0..data.y.len()).filter(|&i| !data.y[i].is_nan()).collect();
    let mut calm = data.y.to_vec();
    for (place, &i) in observed.iter().enumerate().filter(|_| observed.len() >= 5) {
        let first = place.saturating_sub(2).min(observed.len() - 5);
        let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|offset| data.y[observed[first + offset]]);
        let (low, high) = (a.min(b).max(c.min(d)), a.max(b).min(c.max(d)));
        let (median, reach) = (e.clamp(low.min(high), low.max(high)), 4.0 * data.variance[i].sqrt());
        calm[i] = calm[i].clamp(median - reach, median + reach);
    }
    calm
}

/// What a model of free levels needs to know of a series.
pub(super) struct Outline {
    pub centre: f64,
    pub noise: f64,
    /// The variance of the values, noise included.
    pub variance: f64,
    /// The lag-one autocorrelation. Changes of level raise it, so the noise's is no more than about this.
    pub autocorrelation: f64,
    pub count: f64,
}

impl Outline {
    pub fn of(data: Noisy) -> Self {
        let calm = without_spikes(data);
        let moments = Moments::of(calm.iter().copied());
        let observed = || calm.iter().filter(|y| !y.is_nan()).map(|y| y - moments.mean);
        let lagged: f64 = observed().zip(observed().skip(1)).map(|(a, b)| a * b).sum();
        let autocorrelation = lagged / (moments.squares + f64::MIN_POSITIVE);
        Self {
            centre: moments.mean,
            noise: typical(data.variance, data.y),
            variance: moments.variance(),
            autocorrelation,
            count: moments.weight,
        }
    }

    /// Levels that step, spread as widely as the series is.
    pub fn steps(&self, outliers: f64, effort: Effort) -> StepModel<'static> {
        let spread = (self.variance - 0.5 * self.noise).max(LEAST_SPREAD * self.noise);
        let resolution = effort.resolution(COARSE);
        StepModel {
            rho: 0.0,
            outliers,
            spread,
            at_zero: 0.0,
            changes: ChangePrior::About(USUAL_CHANGES),
            resolution,
        }
    }

    /// One level throughout.
    pub fn flat(&self, outliers: f64, effort: Effort) -> StepModel<'static> {
        StepModel { changes: ChangePrior::Never, ..self.steps(outliers, effort) }
    }

    /// `model` under each plausible autocorrelation.
    pub fn across_autocorrelations<'a>(&self, model: StepModel<'a>, data: Noisy) -> Vec<Scored<'a>> {
        let most = self.autocorrelation + 0.05 + 1.5 / self.count.sqrt();
        let (mut scored, mut best) = (Vec::new(), f64::NEG_INFINITY);
        for rho in AUTOCORRELATIONS.into_iter().filter(|&rho| rho <= most.max(0.0)) {
            let model = StepModel { rho, ..model };
            let next = Scored {
                model: Model::Steps(model),
                log_prior: if rho > 0.0 { AUTOCORRELATED.ln() } else { 0.0 },
                score: model.score(data),
            };
            best = best.max(next.score.evidence());
            scored.push(next);
            if next.score.evidence() < best - HOPELESS {
                break;
            }
        }
        scored
    }

    /// Levels that drift, from barely at all to as fast as the noise and beyond.
    pub fn drifts(&self, outliers: f64, data: Noisy) -> Vec<Scored<'static>> {
        let slowest = SLOWEST_DRIFT / (data.y.len() as f64).powi(2);
        let rates: Vec<f64> = std::iter::successors(Some(FASTEST_DRIFT), |rate| {
            Some(rate / 3.5).filter(|&rate| rate > slowest)
        })
        .collect();
        let model = |rate: &f64| DriftModel {
            step: rate * self.noise,
            spread: self.variance.max(self.noise),
            outliers,
        };
        let (models, log_prior) = (rates.iter().map(model).collect::<Vec<_>>(), -(rates.len() as f64).ln());
        let scored = |(&model, score)| Scored { model: Model::Drift(model), log_prior, score };
        models.iter().zip(DriftModel::scores(&models, data)).map(scored).collect()
    }
}

/// Shares that add up to 1, without those too small to be worth working out.
pub(super) fn shares(log_weights: impl Iterator<Item = f64> + Clone, least: f64) -> Vec<f64> {
    let best = log_weights.clone().fold(f64::NEG_INFINITY, f64::max);
    let weights: Vec<f64> = log_weights
        .map(|weight| (weight - best).exp())
        .map(|weight| if weight >= least { weight } else { 0.0 })
        .collect();
    let total: f64 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}

/// A mean and a variance for each bin.
#[derive(Clone)]
pub(super) struct Curve {
    pub mean: Vec<f64>,
    pub variance: Vec<f64>,
    /// Of all that has been averaged into it.
    weight: f64,
}

impl Curve {
    pub fn new(mean: Vec<f64>, variance: Vec<f64>) -> Self {
        Self { mean, variance, weight: 0.0 }
    }

    pub fn zeros(len: usize) -> Self {
        Self::new(vec![0.0; len], vec![0.0; len])
    }

    /// Averages another in, and returns its share. Their disagreement counts as variance.
    pub fn add(&mut self, mean: &[f64], variance: &[f64], weight: f64) -> f64 {
        self.weight += weight;
        let share = weight / (self.weight + f64::MIN_POSITIVE);
        for (((own, own_variance), mean), variance) in
            self.mean.iter_mut().zip(&mut self.variance).zip(mean).zip(variance)
        {
            let gap = mean - *own;
            *own += share * gap;
            *own_variance += share * (variance - *own_variance + (1.0 - share) * gap * gap);
        }
        share
    }
}

/// A series' signal, and its steps. Where the signal drifts or swings, the two differ.
#[derive(Clone)]
pub(super) struct Level {
    pub signal: Curve,
    pub steps: Curve,
    /// The probability that a step starts at each bin.
    pub change: Vec<f64>,
}

impl From<Posterior> for Level {
    fn from(Posterior { mean, variance, change, .. }: Posterior) -> Self {
        let signal = Curve::new(mean, variance);
        Self { steps: signal.clone(), signal, change }
    }
}

impl Level {
    pub fn zeros(len: usize) -> Self {
        Posterior::zeros(len).into()
    }

    /// `part` counts with `weight` towards the signal, and with `stepping` towards the steps.
    pub fn add(&mut self, part: &Self, weight: f64, stepping: f64) {
        self.signal.add(&part.signal.mean, &part.signal.variance, weight);
        let share = self.steps.add(&part.steps.mean, &part.steps.variance, stepping);
        self.change.iter_mut().zip(&part.change).for_each(|(own, change)| *own += share * (change - *own));
    }

    pub fn shift(&mut self, by: f64) {
        self.signal.mean.iter_mut().chain(&mut self.steps.mean).for_each(|mean| *mean += by);
    }
}

/// The level of a series on its own, averaged over the models that it supports.
pub(super) fn smooth(data: Noisy, outliers: f64, effort: Effort) -> Level {
    let outline = Outline::of(data);
    let centred: Vec<f64> = data.y.iter().map(|y| y - outline.centre).collect();
    let data = Noisy { y: &centred, ..data };
    let mut models = outline.across_autocorrelations(outline.steps(outliers, effort), data);
    models.extend(
        outline
            .across_autocorrelations(outline.flat(outliers, effort), data)
            .into_iter()
            .map(|flat| Scored { log_prior: flat.log_prior + FLAT.ln(), ..flat }),
    );
    let stepping = shares(models.iter().map(|model| model.log_weight() + model.caution()), 0.05);
    let drift_prior = DRIFTING.ln();
    models.extend(
        outline
            .drifts(outliers, data)
            .into_iter()
            .map(|drift| Scored { log_prior: drift.log_prior + drift_prior, ..drift }),
    );
    let mut mixture = Level::zeros(centred.len());
    for (k, share) in shares(models.iter().map(Scored::log_weight), 0.05).into_iter().enumerate() {
        let stepping = stepping.get(k).copied().unwrap_or(0.0);
        if share + stepping > 0.0 {
            mixture.add(&models[k].posterior(data, effort).into(), share, stepping);
        }
    }
    mixture.shift(outline.centre + skew(data, &mixture.signal, outliers));
    mixture
}

/// What setting outliers aside took from the mean, as far as they lean one way by more than chance.
/// One wild value then counts for nothing, and the long tail of skewed noise counts in full.
pub(super) fn skew(data: Noisy, fit: &Curve, outliers: f64) -> f64 {
    let (mut sum, mut squares, mut weight) = (0.0, f64::MIN_POSITIVE, f64::MIN_POSITIVE);
    for i in (0..data.y.len()).filter(|&i| !data.y[i].is_nan()) {
        let error = data.y[i] - fit.mean[i];
        let lost = error * outlier_probability(error, data.variance[i] + fit.variance[i], outliers)
            / data.variance[i];
        (sum, squares, weight) = (sum + lost, squares + lost * lost, weight + 1.0 / data.variance[i]);
    }
    let lean = sum / weight * (1.0 - squares / (sum * sum)).max(0.0);
    // Wild values that lean further than this are errors, and no tail.
    if lean * lean < typical(data.variance, data.y) { lean } else { 0.0 }
}
