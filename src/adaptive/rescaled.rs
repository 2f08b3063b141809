//! Guides from the 1, 2, 4, … sources that are most correlated with the target, in any units.

use super::guide::{Guide, Pool};
use super::levels::{typical, without_spikes};
use super::prepared::Prepared;
use crate::solve::Moments;
use crate::solve::posterior::Noisy;

/// The prior weight of all such guides together.
const PRIOR: f64 = 0.1;
/// How far the best of sources still is from the target, as a share of the target's variance.
const UNLIKENESS: f64 = 0.02;
/// A correlation needs this many bins.
const FEWEST_SHARED: f64 = 4.0;

/// A source standardised to the target on the bins they share.
struct Match {
    source: usize,
    means: Vec<f64>,
    factor: f64,
    /// How far its correlation is from chance.
    strength: f64,
}

pub(super) fn guides(prepared: &Prepared, progress: &mut dyn FnMut(f64)) -> Vec<Guide> {
    let mut matches: Vec<Match> =
        (0..prepared.sources.len()).filter_map(|k| Match::new(prepared, k)).collect();
    matches.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    let count = matches.len();
    let doubling = std::iter::successors(Some(1), |size| Some(if *size < 8 { 2 * size } else { 4 * size }))
        .take_while(|&size| 3 * size <= 2 * count);
    let sizes: Vec<usize> = doubling.chain((count > 0).then_some(count)).collect();
    let guide = |(done, &size): (usize, &usize)| {
        progress(done as f64 / sizes.len() as f64);
        let mut pool = Pool::new(prepared.len());
        for chosen in &matches[..size] {
            let variance = |i: usize| prepared.sources[chosen.source].variance[i] * chosen.factor.powi(2);
            // However quiet a source is, it is not the target, so none may take all the weight.
            pool.add(chosen.source, |i| (chosen.means[i], variance(i), 1.0 / (variance(i) + UNLIKENESS)));
        }
        // The target chose these sources and their signs, and any other choice was as likely.
        let subsets: f64 = (0..size).map(|k| ((count - k) as f64 / (k + 1) as f64).ln()).sum();
        let signs = if matches[..size].iter().all(|chosen| chosen.factor > 0.0) {
            0.5
        } else {
            0.7 * (size as f64 + 1.0)
        };
        Guide::new(pool, prepared, false, (PRIOR / sizes.len() as f64).ln() - (subsets + signs))
    };
    sizes.iter().enumerate().map(guide).collect()
}

impl Match {
    fn new(prepared: &Prepared, k: usize) -> Option<Self> {
        let source = &prepared.sources[k];
        // Only the wildest values are drawn in: a spike may be one that the target shares.
        let wide: Vec<f64> = source.variance.iter().map(|variance| 9.0 * variance).collect();
        let means = without_spikes(Noisy { y: &source.means, variance: &wide });
        let weighted = |values: &[f64]| {
            Moments::weighted(prepared.shared(&means).map(|i| (values[i], 1.0 / prepared.wary_variance[i])))
        };
        let (own, target) = (weighted(&means), weighted(&prepared.y));
        let product: f64 = prepared
            .shared(&means)
            .map(|i| (means[i] - own.mean) * (prepared.y[i] - target.mean) / prepared.wary_variance[i])
            .sum();
        let shared = prepared.shared(&means).count() as f64;
        let correlation = product / (own.squares * target.squares).sqrt();

        let signal = |moments: Moments, noise: f64| {
            (moments.squares / moments.weight - noise).max(0.05 * moments.squares / moments.weight)
        };
        let wanted = signal(target, typical(&prepared.variance, &prepared.y));
        let factor = (wanted / signal(own, typical(&source.variance, &means))).sqrt().copysign(correlation);
        let strength = -shared * (1.0 - correlation * correlation).max(1e-12).ln();
        let means = means.iter().map(|mean| target.mean + factor * (mean - own.mean)).collect();
        (shared >= FEWEST_SHARED && factor.is_normal() && correlation.is_finite()).then_some(Self {
            source: k,
            means,
            factor,
            strength,
        })
    }
}
