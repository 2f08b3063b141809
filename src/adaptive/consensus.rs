//! Guides from sources in the target's units, each pooled only along the stretches where it agrees
//! with the pool. Few sources deviate, and each in few places.

use super::agreement::Chain;
use super::guide::{Guide, Pool};
use super::levels::{Outline, typical};
use super::prepared::{Prepared, Source};
use crate::solve::posterior::{Noisy, Posterior, StepModel};

/// The prior weight of all such guides together.
const PRIOR: f64 = 0.6;
const ROUNDS: usize = 3;
/// The share of its bins at which a source must agree to vouch for a guide.
const STEADFAST: f64 = 0.9;
/// A source this many of the target's standard deviations away is in other units.
const FARTHEST: f64 = 6.0;

pub(super) fn guides(prepared: &Prepared, progress: &mut dyn FnMut(f64)) -> Vec<Guide> {
    let distance = |source: &Source| {
        let bins = prepared.shared(&source.means).map(|i| {
            (
                (source.means[i] - prepared.alone.signal.mean[i]).powi(2) - source.variance[i],
                prepared.wary_variance[i],
            )
        });
        let (sum, weight) = bins.fold((0.0, 0.0), |(sum, weight), (square, variance)| {
            (sum + square / variance, weight + 1.0 / variance)
        });
        // A close match counts for less on few bins, or from a noisy source.
        let shared = prepared.shared(&source.means).count() as f64;
        sum / weight
            + (typical(&source.variance, &source.means) + typical(&prepared.variance, &prepared.y)) * 2.0
                / shared.sqrt()
    };
    let mut near: Vec<(usize, f64)> = prepared
        .sources
        .iter()
        .map(distance)
        .enumerate()
        .filter(|(_, distance)| *distance < FARTHEST.powi(2))
        .collect();
    near.sort_by(|a, b| a.1.total_cmp(&b.1));
    let near: Vec<usize> = near.into_iter().map(|(k, _)| k).collect();

    let mut sizes = vec![1, near.len().div_ceil(4), near.len()];
    sizes.retain(|&size| (1..=near.len()).contains(&size));
    sizes.dedup();
    let mut guides: Vec<Guide> = Vec::new();
    for (done, &size) in sizes.iter().enumerate() {
        let mut progress = |share: f64| progress((done as f64 + share) / sizes.len() as f64);
        let pool = consensus(prepared, &near, start(prepared, &near[..size]), &mut progress);
        let log_prior = (PRIOR / sizes.len() as f64).ln();
        let (pooled, variance) = pool.mean(1e-4);
        let twin = guides
            .iter_mut()
            .find(|guide| coincide(Noisy { y: &pooled, variance: &variance }, &guide.pooled));
        match twin {
            Some(twin) => twin.log_prior = (twin.log_prior.exp() + log_prior.exp()).ln(),
            None => guides.push(Guide::new(pool, prepared, true, log_prior)),
        }
    }
    guides
}

fn coincide(data: Noisy, other: &[f64]) -> bool {
    let miss = |i: usize| match (data.y[i].is_nan(), other[i].is_nan()) {
        (false, false) => (data.y[i] - other[i]).powi(2) / data.variance[i],
        (own, others) => f64::from(own != others),
    };
    (0..other.len()).map(miss).sum::<f64>() < 0.02 * other.len() as f64
}

/// The level of the sources' median, which a minority that deviates cannot move.
fn start(prepared: &Prepared, members: &[usize]) -> Posterior {
    let mut entries = Vec::new();
    let median = |i: usize| {
        entries.clear();
        entries.extend(
            members
                .iter()
                .map(|&k| &prepared.sources[k])
                .filter(|source| !source.means[i].is_nan())
                .map(|source| (source.means[i], source.variance[i].sqrt().recip())),
        );
        entries.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let total: f64 = entries.iter().map(|entry| entry.1).sum();
        let mut below = 0.0;
        let middle = entries.iter().find(|entry| {
            below += entry.1;
            below >= total / 2.0
        });
        let inefficiency = if entries.len() > 1 { 1.57 } else { 1.0 };
        middle
            .map_or((f64::NAN, 1.0), |entry| (entry.0, inefficiency * entries.len() as f64 / (total * total)))
    };
    let (values, variance): (Vec<f64>, Vec<f64>) = (0..prepared.len()).map(median).unzip();
    quick_level(
        prepared,
        Noisy { y: &values, variance: &variance },
        if members.len() > 2 { 1e-9 } else { 1e-3 },
    )
}

/// One pass with white noise is enough to tell who agrees. Where there are no values, the target stands in.
fn quick_level(prepared: &Prepared, data: Noisy, outliers: f64) -> Posterior {
    let outline = Outline::of(data);
    let centred: Vec<f64> = data.y.iter().map(|y| y - outline.centre).collect();
    let model: StepModel = outline.steps(outliers, prepared.effort);
    let mut level = model.posterior(Noisy { y: &centred, ..data });
    for (i, y) in data.y.iter().enumerate() {
        level.mean[i] += outline.centre;
        if y.is_nan() && level.variance[i] > prepared.alone.signal.variance[i] {
            (level.mean[i], level.variance[i]) =
                (prepared.alone.signal.mean[i], prepared.alone.signal.variance[i]);
        }
    }
    level
}

fn consensus(
    prepared: &Prepared,
    near: &[usize],
    mut level: Posterior,
    progress: &mut dyn FnMut(f64),
) -> Pool {
    let mut chain = Chain::default();
    // Each source that is still in, with the share of its bins at which it agrees.
    let mut active: Vec<(usize, f64)> = near.iter().map(|&k| (k, 0.5)).collect();
    let mut round = 0;
    loop {
        let mut agreements = Vec::with_capacity(active.len());
        for (done, (k, share)) in active.iter_mut().enumerate() {
            progress((round as f64 + done as f64 / near.len() as f64) / ROUNDS as f64);
            let source = &prepared.sources[*k];
            let agreement = chain.agreement(source, &level, share.clamp(0.05, 0.8));
            let observed = || (0..agreement.len()).filter(|&i| !source.means[i].is_nan());
            *share = observed().map(|i| f64::from(agreement[i])).sum::<f64>() / observed().count() as f64;
            agreements.push(agreement);
        }
        let most = active.iter().map(|(_, share)| *share).fold(f64::MIN_POSITIVE, f64::max);
        let mut pool = Pool::new(prepared.len());
        pool.steadfast = active.iter().filter(|(_, share)| *share >= STEADFAST).count();
        for (&(k, share), agreement) in
            active.iter().zip(agreements).filter(|((_, share), _)| *share >= 0.02 * most)
        {
            let (source, standing) = (&prepared.sources[k], (share / most).powi(3));
            pool.add(k, |i| {
                // One source's wild value must not move the pool.
                let wildness = ((source.means[i] - level.mean[i]).powi(2)
                    / (64.0 * (source.variance[i] + level.variance[i])))
                    .powi(4);
                let weight = (standing * f64::from(agreement[i]) + 1e-9)
                    / (source.variance[i] * (1.0 + wildness.min(1e6)));
                (source.means[i], source.variance[i], weight)
            });
        }
        round += 1;
        if round == ROUNDS || near.len() == 1 {
            return pool;
        }
        active.retain(|(_, share)| *share >= 0.002 * most);
        let (values, variance) = pool.mean(1e-4);
        level = quick_level(prepared, Noisy { y: &values, variance: &variance }, pool.outliers());
    }
}
