//! Whose step it is. The target's steps are its own plus those of what it borrows, and the two may cancel.

use super::Origin;
use super::listing::{Run, runs};
use crate::model::{Jump, Mark, Summary, priors, shares};

/// A possible step in the target, on the model's scale.
pub(super) struct Claim {
    pub bin: usize,
    pub mark: Mark,
    /// Nothing where the sources stepped, and the target did not.
    pub origin: Option<Origin>,
}

/// What was borrowed, in its parts.
pub(super) struct Lender<'a> {
    pub parts: &'a Summary,
    /// What the target shows of a step at each bin without any source, on the same scale.
    pub alone: &'a [Jump],
    /// And the chance that it gives one there.
    pub alone_steps: &'a [Mark],
    /// The prior chance that the target follows one of its steps, beyond what its own model has weighed.
    pub follows: f64,
    /// The variance of the factor that it is taken by, which is 1.
    pub doubt: f64,
    /// Whether it comes mostly from sources that are coarser than the target, and so cannot date a step.
    pub is_coarse: bool,
}

impl Lender<'_> {
    /// The target's share of what is known about a step at `bin`. The sources tell no more of a target
    /// that wanders from them than that wandering lets them.
    fn say(&self, own: &Summary, bin: usize) -> f64 {
        let blur = self.parts.jumps[bin].precision.recip()
            + own.wanders / (own.jumps[bin].precision + f64::MIN_POSITIVE);
        if self.is_coarse {
            1.0
        } else {
            1.0 - 1.0 / (1.0 + (self.alone[bin].precision * blur).min(priors::WIDEST))
        }
    }
}

/// Steps at the target's own dates.
pub(super) fn own(steps: &[Mark], origin: impl Fn(usize) -> Origin) -> Vec<Claim> {
    steps.iter().enumerate().map(|(bin, &mark)| Claim { bin, mark, origin: Some(origin(bin)) }).collect()
}

/// Spreads a step of one size over the dates of `run`.
fn spread<'a>(
    run: &'a Run,
    marks: &'a [Mark],
    weight: f64,
    (size, variance): (f64, f64),
    origin: Option<Origin>,
) -> impl Iterator<Item = Claim> + 'a {
    let alike = run.bins.clone().filter(move |&bin| marks[bin].size * run.mark.size > 0.0);
    alike.map(move |bin| Claim {
        bin,
        mark: Mark::new(weight * marks[bin].chance / run.mark.chance.max(1.0), size, variance),
        origin,
    })
}

/// `own` is the model of the target less what it borrows. Spikes that are only a step on another date
/// are moved into its level.
pub(super) fn reconcile(own: &mut Summary, lender: &Lender) -> Vec<Claim> {
    let (own_runs, lent_runs) =
        (runs(&own.steps, priors::LEAST_CHANCE), runs(&lender.parts.steps, priors::LEAST_CHANCE));
    let overlapping = |run: &'_ Run, others: &'_ [Run]| {
        let first = others.partition_point(|other| other.bins.end() < run.bins.start());
        first..first + others[first..].iter().take_while(|other| other.overlaps(run)).count()
    };
    let mut claims = Vec::new();
    for run in &own_runs {
        let lent = lent_runs[overlapping(run, &lent_runs)]
            .iter()
            .filter(|lent| own.steps[lent.peak].chance > priors::RANGE_DENSITY * run.chance());
        let date = lent.max_by(|a, b| a.chance().total_cmp(&b.chance())).map_or(run.peak, |lent| lent.peak);
        let ((size, variance), jump) = (run.mark.moments(), lender.parts.jumps[date]);
        let any =
            size * size + (jump.score / jump.precision.max(f64::MIN_POSITIVE)).powi(2).min(priors::WIDEST);
        let likelihoods = [
            jump.log_likelihood(0.0, 0.0),
            jump.log_likelihood(0.0, any),
            jump.log_likelihood(-size, variance + lender.doubt * size * size),
        ];
        let chances = shares(&std::array::from_fn::<_, 3, _>(|k| likelihoods[k] + priors::ORIGINS[k].ln())).0;
        let doubt = any / (1.0 + jump.precision * any);
        let total = (size + jump.score * doubt, variance + doubt);
        let clear = 1.0 - (-total.0.powi(2) / total.1 / priors::SHOWN.powi(2)).exp();
        claims.extend(spread(run, &own.steps, chances[0], (size, variance), Some(Origin::Own)));
        claims.extend(spread(run, &own.steps, chances[1] * clear, total, Some(Origin::Shared)));
        claims.extend(spread(
            run,
            &own.steps,
            chances[2] + chances[1] * (1.0 - clear),
            (-size, variance),
            None,
        ));
    }
    for run in &lent_runs {
        let counted = own_runs[overlapping(run, &own_runs)]
            .iter()
            .filter(|other| own.steps[run.peak].chance > priors::RANGE_DENSITY * other.chance());
        let left = (1.0 - counted.map(Run::chance).sum::<f64>()).max(0.0);
        let (size, variance) = run.mark.moments();
        let delay = redate(own, run, size);
        let date = run.peak.saturating_add_signed(delay);
        let Jump { score, precision } = own.jumps[date];
        let seen = [Jump { score: score + precision * size, precision }, lender.alone[date]];
        let seen = if seen[0].precision > seen[1].precision { seen[0] } else { seen[1] };
        let variance = variance + lender.doubt * size * size;
        let odds = (seen.log_likelihood(size, variance).min(priors::LARGEST_LOG)).exp() * lender.follows
            / (1.0 - lender.follows);
        let follows = if odds.is_finite() { odds / (1.0 + odds) } else { 1.0 };
        // The target sees the same swings, and has its say on whether this is one, as far as it sees as clearly.
        let near = run.bins.start().saturating_add_signed(delay.min(0))
            ..=run.bins.end().saturating_add_signed(delay.max(0)).min(own.steps.len() - 1);
        let of_alone: f64 = lender.alone_steps[near]
            .iter()
            .filter(|mark| mark.size * size > 0.0)
            .map(|mark| mark.chance)
            .sum();
        let say = lender.say(own, run.peak);
        let left = left * (1.0 - say * (1.0 - of_alone / run.chance()).max(0.0));
        let is_shown = seen.score * size.signum() > priors::SHOWN * seen.precision.sqrt();
        let origin = Some(if is_shown { Origin::Shared } else { Origin::Sources });
        let redated = |claim: Claim| Claim {
            bin: claim.bin.saturating_add_signed(delay).min(own.steps.len() - 1),
            ..claim
        };
        claims
            .extend(spread(run, &lender.parts.steps, left * follows, (size, variance), origin).map(redated));
        claims.extend(spread(run, &lender.parts.steps, left * (1.0 - follows), (size, variance), None));
    }
    let missed = missed(own, lender, &claims);
    claims.into_iter().chain(missed).collect()
}

/// Steps that the target shows by itself, and that went into what it borrows without being found there.
fn missed(own: &Summary, lender: &Lender, claims: &[Claim]) -> Vec<Claim> {
    let (mut claimed, mut missed) = (vec![0.0; own.steps.len()], Vec::new());
    claims.iter().for_each(|claim| claimed[claim.bin] += claim.mark.chance);
    for run in &runs(lender.alone_steps, priors::LISTED_FROM) {
        let near =
            run.bins.start().saturating_sub(usize::from(run.bins.start() < run.bins.end()))..=*run.bins.end();
        let left = (1.0 - claimed[near].iter().sum::<f64>() / run.chance()).max(0.0);
        let (seen, lent) = (lender.alone[run.peak], lender.parts.jumps[run.peak]);
        let is_lent = lent.score * seen.score.signum() > priors::SHOWN * lent.precision.sqrt();
        if seen.precision > 0.0 && (is_lent || lender.is_coarse) {
            let weight = left * (priors::MISSED_SAY * lender.say(own, run.peak)).min(1.0);
            let size = (seen.score / seen.precision, 1.0 / seen.precision);
            missed.extend(spread(
                run,
                lender.alone_steps,
                weight,
                size,
                Some(if is_lent { Origin::Shared } else { Origin::Own }),
            ));
        }
    }
    missed
}

/// By how many bins the target takes the sources' step later, as told by its outliers beside it.
fn redate(own: &mut Summary, run: &Run, size: f64) -> isize {
    let mut take = |bin: Option<usize>, wanted: f64| {
        let spike = bin.and_then(|bin| Some((bin, *own.spikes.get(bin)?)));
        let Some((bin, spike)) = spike.filter(|(_, spike)| {
            spike.chance > priors::LISTED_FROM && (spike.moments().0 - wanted).abs() < size.abs() / 2.0
        }) else {
            return false;
        };
        own.spikes[bin] = Mark::default();
        for part in [&mut own.level, &mut own.signal.mean, &mut own.value.mean] {
            part[bin] += wanted * spike.chance.min(1.0);
        }
        true
    };
    let reach = if run.chance() > priors::LISTED_FROM { priors::LONGEST_LEAD } else { 0 };
    let later = (0..reach).take_while(|&step| take(run.peak.checked_add_signed(step), -size)).count();
    let earlier =
        (1..=reach).take_while(|&step| later == 0 && take(run.peak.checked_add_signed(-step), size)).count();
    (later as isize - earlier as isize)
        .clamp(1 - run.peak as isize, (own.steps.len() - 1 - run.peak) as isize)
}
