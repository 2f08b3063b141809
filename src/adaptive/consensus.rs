//! Guides from sources in the target's units, each pooled only along the stretches where it agrees
//! with the pool. Few sources deviate, and each in few places.

use super::agreement::Chain;
use super::noise::typical;
use super::pool::Pool;
use super::sources::Sources;
use super::target::Target;
use crate::model::{Curve, priors};
use crate::solve::Moments;
use crate::solve::noise::running_median;
use crate::solve::posterior::{ChangePrior, Noisy, Posterior, StepModel};

/// A guess at the target, pooled from sources as they are.
pub(super) struct Guide {
    pub pooled: Vec<f64>,
    pub variance: Vec<f64>,
    /// A first guess at its level.
    pub level: Vec<f64>,
    /// How many sources of equal weight it is worth.
    pub size: f64,
    pub log_prior: f64,
    /// For each source in it: its index, and its share in each bin.
    pub members: Vec<(usize, Vec<f32>)>,
}

/// A source near enough to the target to be in its units.
struct Near {
    source: usize,
    distance: f64,
    means: Vec<f64>,
    variance: Vec<f64>,
}

impl Near {
    fn data(&self) -> Noisy<'_> {
        Noisy { y: &self.means, variance: &self.variance }
    }
}

/// One guide grows from the nearest source, one from the nearest quarter and one from all.
/// `alone` is the target's fit without sources, and `noise` its noise variance.
pub(super) fn guides(
    target: &Target,
    (alone, noise): (&Curve, f64),
    sources: &Sources,
    open: &[usize],
    progress: &mut dyn FnMut(f64),
) -> Vec<Guide> {
    let farthest = priors::FARTHEST.powi(2) * Moments::of(target.observed()).variance();
    let near = |&source: &usize| {
        let (own, means) = (&sources.distinct[source], sources.distinct[source].means(target.unit));
        let shared = || (0..target.len()).filter(|&i| !target.y[i].is_nan() && !means[i].is_nan());
        let gaps = Moments::of(shared().map(|i| (means[i] - alone.mean[i]).powi(2)));
        let is_near = gaps.mean < priors::FARTHEST.powi(2) * farthest
            && own.spread > priors::LEAST_VARIANCE * target.unit;
        let variance = is_near.then(|| own.variance(target.unit))?;
        let excess = gaps.mean - Moments::of(shared().map(|i| variance[i])).mean;
        // A close match counts for less on few bins, or from a noisy source.
        let distance = excess + 2.0 * (typical(&variance, &means) + noise) / gaps.weight.sqrt();
        (distance < farthest).then_some(Near { source, distance, means, variance })
    };
    let mut near: Vec<Near> = open.iter().filter_map(near).collect();
    near.sort_by(|a, b| a.distance.total_cmp(&b.distance));

    let mut sizes = vec![1, near.len().div_ceil(4), near.len()];
    sizes.retain(|&size| (1..=near.len()).contains(&size));
    sizes.dedup();
    let mut guides: Vec<(Guide, f64)> = Vec::new();
    for (done, &size) in sizes.iter().enumerate() {
        let mut progress = |share: f64| progress((done as f64 + share) / sizes.len() as f64);
        let (pool, level) = consensus(alone, &near, start(alone, &near[..size]), &mut progress);
        let (pooled, variance) = pool.mean();
        match guides
            .iter_mut()
            .find(|(guide, _)| coincide(Noisy { y: &pooled, variance: &variance }, &guide.pooled))
        {
            Some((_, starts)) => *starts += 1.0,
            None => {
                let (size, log_prior) = (pool.size(), credit(&pool, open.len(), sources.lasting()));
                guides.push((
                    Guide {
                        pooled,
                        variance,
                        level: level.mean,
                        size,
                        log_prior,
                        members: pool.into_shares(),
                    },
                    1.0,
                ));
            }
        }
    }
    let weighted = |(guide, starts): (Guide, f64)| Guide {
        log_prior: guide.log_prior + (starts / sizes.len() as f64).ln(),
        ..guide
    };
    guides.into_iter().map(weighted).collect()
}

/// The log odds that the target equals a pool, over those for any pool.
fn credit(pool: &Pool, sources: usize, lasting: f64) -> f64 {
    // Sources that bear each other out are seldom together by chance. One picked from many may be.
    let vouched = match pool.steadfast {
        0 | 1 => -priors::PICKING_DOUBT * (sources as f64).ln(),
        count => priors::VOUCHING * (count.min(priors::MOST_VOUCHERS) - 1) as f64,
    };
    // Series whose bins swing about their levels are real ones, and seldom equal unless most agree.
    let support = (2.0 * (pool.size() - 1.0) / sources as f64).clamp(0.0, 1.0);
    vouched - priors::LASTING_DOUBT * lasting.max(0.0) * (1.0 - support)
}

fn coincide(data: Noisy, other: &[f64]) -> bool {
    let miss = |i: usize| match (data.y[i].is_nan(), other[i].is_nan()) {
        (false, false) => (data.y[i] - other[i]).powi(2) / data.variance[i],
        (own, others) => f64::from(own != others),
    };
    (0..other.len()).map(miss).sum::<f64>() < priors::COINCIDE * other.len() as f64
}

/// The level of the sources' median, which a minority that deviates cannot move.
fn start(alone: &Curve, members: &[Near]) -> Posterior {
    let mut entries = Vec::new();
    let median = |i: usize| {
        entries.clear();
        let present = members.iter().filter(|source| !source.means[i].is_nan());
        entries.extend(present.map(|source| (source.means[i], source.variance[i].sqrt().recip())));
        entries.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let total: f64 = entries.iter().map(|entry| entry.1).sum();
        let mut below = 0.0;
        let middle = entries.iter().find(|entry| {
            below += entry.1;
            below >= total / 2.0
        });
        let inefficiency = if entries.len() > 1 { priors::MEDIAN_VARIANCE } else { 1.0 };
        middle
            .map_or((f64::NAN, 1.0), |entry| (entry.0, inefficiency * entries.len() as f64 / (total * total)))
    };
    let (values, variance): (Vec<f64>, Vec<f64>) = (0..alone.mean.len()).map(median).unzip();
    let witnesses = (members.len() as f64).min(priors::POOL_WITNESSES);
    quick_level(alone, Noisy { y: &values, variance: &variance }, priors::POOL_OUTLIERS.powf(witnesses))
}

/// Steps in white noise, about the series' own centre and as spread as it is.
pub(super) fn step_model(data: Noisy, outliers: f64) -> (StepModel<'static>, f64) {
    let moments = Moments::of(running_median(data.y).into_iter());
    let spread = moments.variance().max(priors::LEAST_SPREAD * typical(data.variance, data.y));
    (
        StepModel {
            outliers,
            spread,
            at_zero: 0.0,
            changes: ChangePrior::About(priors::USUAL_CHANGES),
            resolution: Some(priors::COARSE),
        },
        moments.mean,
    )
}

/// One pass with white noise is enough to tell who agrees. Where there are no values, the target stands in.
fn quick_level(alone: &Curve, data: Noisy, outliers: f64) -> Posterior {
    let (model, centre) = step_model(data, outliers);
    let centred: Vec<f64> = data.y.iter().map(|y| y - centre).collect();
    let mut level = model.posterior(Noisy { y: &centred, ..data });
    for (i, y) in data.y.iter().enumerate() {
        level.mean[i] += centre;
        if y.is_nan() && level.variance[i] > alone.variance[i] {
            (level.mean[i], level.variance[i]) = (alone.mean[i], alone.variance[i]);
        }
    }
    level
}

/// The pool that `level` leads to, and the level that the last round agreed with.
fn consensus(
    alone: &Curve,
    near: &[Near],
    mut level: Posterior,
    progress: &mut dyn FnMut(f64),
) -> (Pool, Posterior) {
    let (mut chain, (fewest, most)) = (Chain::default(), priors::AGREEMENT_WITHIN);
    // Each source that is still in, with the share of its bins at which it agrees.
    let mut active: Vec<(&Near, f64)> = near.iter().map(|source| (source, 0.5)).collect();
    let mut round = 0;
    loop {
        let mut agreements = Vec::with_capacity(active.len());
        for (done, (source, share)) in active.iter_mut().enumerate() {
            progress((round as f64 + done as f64 / near.len() as f64) / priors::CONSENSUS_ROUNDS as f64);
            let agreement = chain.agreement(source.data(), &level, share.clamp(fewest, most));
            let observed = || (0..agreement.len()).filter(|&i| !source.means[i].is_nan());
            *share = observed().map(|i| f64::from(agreement[i])).sum::<f64>() / observed().count() as f64;
            agreements.push(agreement);
        }
        let best = active.iter().map(|(_, share)| *share).fold(f64::MIN_POSITIVE, f64::max);
        let mut pool = Pool::new(level.mean.len());
        pool.steadfast = active.iter().filter(|(_, share)| *share >= priors::STEADFAST).count();
        for (&(source, share), agreement) in
            active.iter().zip(agreements).filter(|((_, share), _)| *share >= priors::LEAST_STANDING.0 * best)
        {
            let standing = (share / best).powi(priors::STANDING_POWER);
            pool.add(source.source, |i| {
                // One source's wild value must not move the pool.
                let reach = priors::WILD_IN_POOL.powi(2) * (source.variance[i] + level.variance[i]);
                let wildness = ((source.means[i] - level.mean[i]).powi(2) / reach).powi(4);
                let weight = (standing * f64::from(agreement[i]) + 1e-9)
                    / (source.variance[i] * (1.0 + wildness.min(1e6)));
                (source.means[i], source.variance[i], weight)
            });
        }
        round += 1;
        if round == priors::CONSENSUS_ROUNDS || near.len() == 1 {
            return (pool, level);
        }
        active.retain(|(_, share)| *share >= priors::LEAST_STANDING.1 * best);
        let (values, variance) = pool.mean();
        level = quick_level(alone, Noisy { y: &values, variance: &variance }, pool.outliers());
    }
}
