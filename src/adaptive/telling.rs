//! What one hypothesis says of the target, on the target's own scale, so that hypotheses can be averaged.

use super::design::{Contribution, Design};
use super::hypothesis::{self, Alone, Basis, Hypothesis, Template};
use super::noise::typical;
use super::origin::{self, Claim, Lender};
use super::sources::Sources;
use super::target::Target;
use super::{Origin, Relation};
use crate::model::{Curve, Jump, Mark, Model, Scale, Summary, add_weighted, priors};
use crate::series::Cycle;
use crate::solve::Moments;
use crate::solve::posterior::Noisy;

/// Every list has one entry for each bin.
#[derive(Clone, Default)]
pub(super) struct Telling {
    pub fit: Curve,
    pub value: Curve,
    pub levels: Vec<f64>,
    pub cycle: Vec<f64>,
    pub borrowed: Vec<f64>,
    pub noise: Vec<f64>,
    pub outlier: Vec<f64>,
    pub steps: Vec<Mark>,
    /// The chance of a step of each [`Origin`].
    pub origins: Vec<[f64; 3]>,
    /// Steps that the sources took, and the target did not.
    pub partings: Vec<Mark>,
    /// The probability of each [`Cycle`].
    pub cycles: [f64; 3],
}

/// What a hypothesis takes from one source.
pub(super) struct Loan {
    pub source: usize,
    /// Its share in each bin.
    pub shares: Vec<f64>,
    pub is_opposed: bool,
    pub lead: isize,
}

pub(super) struct Told {
    pub telling: Telling,
    pub relation: Relation,
    /// The probability that it uses any source.
    pub sourced: f64,
    pub loans: Vec<Loan>,
}

impl Telling {
    pub fn alone(target: &Target, scale: Scale, parts: &Summary) -> Self {
        Self::new(target, scale, parts, None, origin::own(&parts.steps, |_| Origin::Own))
    }

    /// `own.signal` holds all that is borrowed, and `lent` tells that into its parts.
    fn new(target: &Target, scale: Scale, own: &Summary, lent: Option<&Summary>, claims: Vec<Claim>) -> Self {
        let len = target.len();
        let plus_lent = |own: &[f64], part: fn(&Summary) -> &[f64]| {
            let mut sum = own.to_vec();
            lent.into_iter().for_each(|lent| add_weighted(&mut sum, part(lent), 1.0));
            sum
        };
        let (level, cycle) =
            (plus_lent(&own.level, |lent| &lent.level), plus_lent(&own.cycle, |lent| &lent.cycle));
        let usual_noise = typical(&own.noise, &target.y);
        let undo = |value: f64| scale.undo(value, usual_noise);
        let curve = |curve: &Curve| {
            let variance = curve
                .mean
                .iter()
                .zip(&curve.variance)
                .map(|(mean, variance)| variance * scale.stretch(*mean).powi(2));
            Curve::new(curve.mean.iter().copied().map(undo).collect(), variance.collect())
        };
        let fit = curve(&own.signal);
        let adjusted: Vec<f64> =
            own.signal.mean.iter().zip(&cycle).map(|(signal, cycle)| signal - cycle).collect();
        let taken: Vec<f64> = lent.map_or(vec![0.0; len], |lent| {
            own.borrowed.iter().zip(&lent.cycle).map(|(all, cycle)| all - cycle).collect()
        });
        let centre = Moments::of(taken.iter().copied()).mean;
        let mut telling = Self {
            value: curve(&own.value),
            levels: level.iter().copied().map(undo).collect(),
            cycle: fit.mean.iter().zip(&adjusted).map(|(fit, &adjusted)| fit - undo(adjusted)).collect(),
            borrowed: adjusted
                .iter()
                .zip(&taken)
                .map(|(&adjusted, taken)| undo(adjusted) - undo(adjusted - (taken - centre)))
                .collect(),
            noise: own
                .noise
                .iter()
                .zip(&own.signal.mean)
                .map(|(noise, &signal)| noise * scale.stretch(signal).powi(2))
                .collect(),
            outlier: own.spikes.iter().map(|spike| spike.chance).collect(),
            fit,
            steps: vec![Mark::default(); len],
            origins: vec![[0.0; 3]; len],
            partings: vec![Mark::default(); len],
            cycles: Cycle::ALL.map(|cycle| {
                let chances = own.cycles.iter().chain(lent.iter().flat_map(|lent| &lent.cycles));
                chances.filter(|found| found.0 == cycle).fold(0.0, |most, found| found.1.max(most))
            }),
        };
        let mut chances = vec![0.0; len];
        claims
            .iter()
            .filter(|claim| claim.origin.is_some())
            .for_each(|claim| chances[claim.bin] += claim.mark.chance);
        for Claim { bin, mark, origin } in
            claims.into_iter().filter(|claim| claim.mark.chance > 0.0 && claim.bin > 0)
        {
            // The level has climbed as far as the step is likely to have come by then.
            let ((size, variance), sure) = (mark.moments(), chances[bin].min(1.0));
            let before = level[bin - 1] - size * (1.0 - sure) / 2.0;
            let after = before + size;
            let stretch = scale.stretch(before.max(after));
            let mark = Mark::new(mark.chance, undo(after) - undo(before), variance * stretch * stretch);
            match origin {
                Some(origin) => {
                    telling.steps[bin].add(mark, 1.0);
                    telling.origins[bin][origin as usize] += mark.chance;
                }
                None => telling.partings[bin].add(mark, 1.0),
            }
        }
        telling
    }

    /// Averages `other` in. The weights must add up to 1.
    pub fn add(&mut self, other: &Self, weight: f64) {
        self.fit.add(&other.fit, weight);
        self.value.add(&other.value, weight);
        let sums =
            [&mut self.levels, &mut self.cycle, &mut self.borrowed, &mut self.noise, &mut self.outlier];
        let parts = [&other.levels, &other.cycle, &other.borrowed, &other.noise, &other.outlier];
        sums.into_iter().zip(parts).for_each(|(sum, part)| add_weighted(sum, part, weight));
        for (sum, part) in [(&mut self.steps, &other.steps), (&mut self.partings, &other.partings)] {
            sum.resize(part.len(), Mark::default());
            sum.iter_mut().zip(part).for_each(|(sum, part)| sum.add(*part, weight));
        }
        self.origins.resize(other.origins.len(), [0.0; 3]);
        let chances = self.origins.iter_mut().chain([&mut self.cycles]).flatten();
        chances
            .zip(other.origins.iter().chain([&other.cycles]).flatten())
            .for_each(|(sum, part)| *sum += weight * part);
    }

    fn fall_back_on(&mut self, alone: &Self, is_covered: &[bool]) {
        (0..is_covered.len()).filter(|&bin| !is_covered[bin]).for_each(|bin| self.take_bin(alone, bin));
    }

    fn take_bin(&mut self, other: &Self, bin: usize) {
        for (own, other) in [(&mut self.fit, &other.fit), (&mut self.value, &other.value)] {
            (own.mean[bin], own.variance[bin]) = (other.mean[bin], other.variance[bin]);
        }
        (self.levels[bin], self.cycle[bin], self.borrowed[bin]) =
            (other.levels[bin], other.cycle[bin], other.borrowed[bin]);
        (self.noise[bin], self.outlier[bin]) = (other.noise[bin], other.outlier[bin]);
        (self.steps[bin], self.origins[bin], self.partings[bin]) =
            (other.steps[bin], other.origins[bin], other.partings[bin]);
    }
}

impl Hypothesis<'_> {
    pub fn tell(&self, target: &Target, sources: &Sources, alone: &Alone) -> Told {
        let own = self.fit.summary();
        match &self.basis {
            Basis::Matched(template, relation) => matched(target, alone, own, template, *relation),
            Basis::Dated(template) => {
                let is_shared = |bin: usize| template.parts.steps[bin].chance > priors::LEAST_CHANCE;
                let claims =
                    origin::own(&own.steps, |bin| if is_shared(bin) { Origin::Shared } else { Origin::Own });
                let telling = Telling::new(target, Scale::Plain, &own, None, claims);
                Told { telling, relation: Relation::SameDates, sourced: 1.0, loans: template.loans(0.5) }
            }
            Basis::Regressed(design, scale) => regressed(target, sources, alone, own, design, *scale),
        }
    }
}

impl Alone {
    /// Its measures of a step at each bin, on `scale`.
    fn jumps(&self, scale: Scale) -> Vec<Jump> {
        let rescaled = |(jump, &level): (&Jump, &f64)| {
            let value = self.scale.undo(level, 0.0);
            let factor = Some(scale.stretch(scale.apply(value)) / self.scale.stretch(level))
                .filter(|factor| factor.is_finite());
            factor.map_or(Jump::default(), |factor| Jump {
                score: jump.score * factor,
                precision: jump.precision * factor * factor,
            })
        };
        self.parts.jumps.iter().zip(&self.parts.level).map(rescaled).collect()
    }
}

impl Template {
    fn loans(&self, part: f64) -> Vec<Loan> {
        let loan = |(source, shares): &(usize, Vec<f32>)| {
            let shares = shares
                .iter()
                .zip(&self.is_covered)
                .map(|(&share, &is_covered)| part * f64::from(share) * f64::from(is_covered));
            Loan { source: *source, shares: shares.collect(), is_opposed: false, lead: 0 }
        };
        self.guide.members.iter().map(loan).collect()
    }

    /// An equal target is one more source. That matters only while the sources are few.
    fn with_target(&self, target: &Target, own: &Summary) -> Option<Summary> {
        let guide = &self.guide;
        if priors::WORTH_POOLING * typical(&guide.variance, &guide.pooled) < typical(&own.noise, &target.y) {
            return None;
        }
        let both = |bin: usize| {
            let trust = (1.0 - own.spikes[bin].chance).max(priors::LEAST_VARIANCE);
            let parts =
                [(guide.pooled[bin], 1.0 / guide.variance[bin]), (target.y[bin], trust / own.noise[bin])];
            let present = parts.into_iter().filter(|(value, _)| !value.is_nan());
            let (sum, precision) = present.fold((0.0, 0.0), |(sum, total), (value, precision)| {
                (sum + precision * value, total + precision)
            });
            (sum / precision, 1.0 / precision)
        };
        let (y, variance): (Vec<f64>, Vec<f64>) = (0..target.len()).map(both).unzip();
        Some(hypothesis::parts(target, Noisy { y: &y, variance: &variance }, guide.size))
    }
}

fn matched(
    target: &Target,
    alone: &Alone,
    mut own: Summary,
    template: &Template,
    relation: Relation,
) -> Told {
    let pooled = (relation == Relation::Equal).then(|| template.with_target(target, &own)).flatten();
    let lent = pooled.as_ref().unwrap_or(&template.parts);
    let claims = origin::reconcile(
        &mut own,
        &Lender {
            parts: lent,
            alone: &alone.jumps(Scale::Plain),
            alone_steps: &alone.parts.steps,
            follows: priors::FOLLOWS_MATCH,
            doubt: 0.0,
            is_coarse: false,
        },
    );
    // A difference too small for the target to prove may still be there.
    let unproven = priors::UNPROVEN * typical(&own.noise, &target.y) / target.observed().count() as f64;
    for bin in 0..target.len() {
        let (mut mean, variance) = (lent.signal.mean[bin], lent.signal.variance[bin]);
        // Where the guide is unsure, as at the edge of a step, the target has a say.
        let miss = target.y[bin] - mean - own.value.mean[bin];
        if pooled.is_none() && !miss.is_nan() && own.spikes[bin].chance < priors::LISTED_FROM {
            mean += miss * (variance / own.noise[bin]).min(1.0);
        }
        own.borrowed[bin] = mean;
        own.signal.mean[bin] += mean;
        own.signal.variance[bin] += variance + unproven;
        own.value.mean[bin] += mean;
    }
    let mut telling = Telling::new(target, Scale::Plain, &own, Some(lent), claims);
    telling.fall_back_on(&alone.telling, &template.is_covered);
    Told { telling, relation, sourced: 1.0, loans: template.loans(1.0) }
}

/// What is borrowed has noise of its own, which the target may share, as it does weather, or not.
fn drop_source_noise(target: &Target, scale: Scale, own: &mut Summary, lent: &Summary) {
    let noise: Vec<f64> = (0..target.len())
        .map(|bin| own.borrowed[bin] - lent.signal.mean[bin] - lent.spikes[bin].size)
        .collect();
    let gain = |bin: usize| {
        let miss = scale.apply(target.y[bin]) - own.signal.mean[bin] - own.spikes[bin].size;
        -(2.0 * miss + noise[bin]) * noise[bin] / (2.0 * own.noise[bin])
    };
    let log_odds: f64 = (0..target.len()).map(gain).filter(|gain| !gain.is_nan()).sum();
    let apart = 1.0 / (1.0 + (-priors::TEMPER * log_odds).exp() / priors::NOISE_APART_ODDS);
    for (bin, noise) in noise.into_iter().enumerate() {
        for part in [&mut own.borrowed, &mut own.signal.mean, &mut own.value.mean] {
            part[bin] -= apart * noise;
        }
        own.signal.variance[bin] += apart * (lent.signal.variance[bin] + (1.0 - apart) * noise * noise);
    }
}

fn regressed(
    target: &Target,
    sources: &Sources,
    alone: &Alone,
    mut own: Summary,
    design: &Design,
    scale: Scale,
) -> Told {
    let sourced = own.sourced.min(1.0);
    if sourced == 0.0 {
        return Told {
            telling: Telling::alone(target, scale, &own),
            relation: Relation::Alone,
            sourced,
            loans: Vec::new(),
        };
    }
    let contributions = design.contributions(&own.coefficients);
    let is_seen = |source: usize, bin: usize| !sources.distinct[source].column.aligned.means[bin].is_nan();
    let is_present = |bin: usize| {
        let missing = contributions.iter().filter(|part| part.share > 0.0 && !is_seen(part.source, bin));
        missing.map(|part| part.share).sum::<f64>() < priors::MOST_MISSING
    };
    let is_present: Vec<bool> = (0..target.len()).map(is_present).collect();
    if !is_present.contains(&true) {
        return Told {
            telling: alone.telling.clone(),
            relation: Relation::Alone,
            sourced: 0.0,
            loans: Vec::new(),
        };
    }
    let seen = own
        .borrowed
        .iter()
        .zip(&is_present)
        .map(|(&value, &is_present)| if is_present { value } else { f64::NAN });
    // Where the target steps against its sources, it may well be they that moved.
    let hints = hypothesis::hints(&own.steps, priors::ORIGINS[2] / priors::ORIGINS[0]);
    let lent = Model { hints, ..target.model_of(seen.collect(), vec![1.0; target.len()].into()) }
        .fit(f64::MIN)
        .summary();
    drop_source_noise(target, scale, &mut own, &lent);
    let coarse =
        contributions.iter().filter(|part| sources.distinct[part.source].column.aligned.is_coarser());
    let lender = Lender {
        parts: &lent,
        alone: &alone.jumps(scale),
        alone_steps: &alone.parts.steps,
        follows: priors::FOLLOWS,
        doubt: own.borrowed_doubt,
        is_coarse: coarse.map(|part| part.share).sum::<f64>() > 0.5,
    };
    let claims = origin::reconcile(&mut own, &lender);
    let moves_alone = Moments::of(own.level.iter().copied()).variance()
        > priors::PARTLY_FROM * typical(&own.noise, &target.y);
    let (is_covered, mut telling) =
        (hypothesis::covered(&is_present), Telling::new(target, scale, &own, Some(&lent), claims));
    telling.fall_back_on(&alone.telling, &is_covered);
    let loan = |part: Contribution| {
        let shares =
            is_covered.iter().map(|&is_covered| sourced * part.share * f64::from(is_covered)).collect();
        Loan { source: part.source, shares, is_opposed: part.is_opposed, lead: part.lead }
    };
    let relation = if moves_alone { Relation::Partly } else { Relation::Rescaled };
    Told {
        telling,
        relation,
        sourced,
        loans: contributions.into_iter().filter(|part| part.share > 0.0).map(loan).collect(),
    }
}
