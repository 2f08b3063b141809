//! The hypotheses' average, and what is read from it.

use super::hypothesis::{Alone, Weighed};
use super::listing::runs;
use super::sources::Sources;
use super::target::Target;
use super::telling::{Loan, Telling};
use super::{
    Adaptive, Borrowed, Course, Fitted, Move, NoiseChange, Parts, Relation, Shift, Step, Structure, moves,
    steps,
};
use crate::model::{Mark, Scale, priors, shares};
use crate::series::Cycle;
use crate::solve::{self, Moments};
use crate::wording::{brief, counted, listed};
use crate::{Note, Numbers};

pub(super) fn blend(
    target: &Target,
    sources: &Sources,
    weighed: Weighed,
    structure: &Structure,
    progress: &mut dyn FnMut(f64),
) -> Fitted {
    let Weighed { alone, others, copies } = weighed;
    let log_weights: Vec<f64> =
        others.iter().map(|other| other.log_weight).chain([alone.log_weight]).collect();
    let weights = shares(&log_weights).0;
    let (mut mixture, mut relations) = (Telling::default(), vec![(Relation::Alone, weights[others.len()])]);
    let mut loans = Loans::new(sources, target.len());
    if relations[0].1 > 0.0 {
        mixture.add(&alone.telling, relations[0].1);
    }
    for (done, (hypothesis, &weight)) in
        others.into_iter().zip(&weights).enumerate().filter(|(_, (_, weight))| **weight > 0.0)
    {
        progress(done as f64 / weights.len() as f64);
        let told = hypothesis.tell(target, sources, &alone);
        mixture.add(&told.telling, weight);
        told.loans.iter().for_each(|loan| loans.add(loan, weight));
        relations[0].1 += weight * (1.0 - told.sourced);
        relations.push((told.relation, weight * told.sourced));
    }
    let weight_of = |relation: Relation| {
        relations.iter().filter(|other| other.0 == relation).map(|other| other.1).sum::<f64>()
    };
    let unsourced = weight_of(Relation::Alone).min(1.0);
    let sourced = relations
        .iter()
        .map(|other| other.0)
        .filter(|&relation| relation != Relation::Alone && unsourced <= 0.5);
    let relation = sourced.max_by(|&a, &b| weight_of(a).total_cmp(&weight_of(b))).unwrap_or(Relation::Alone);
    follow_lasting_noise(
        target,
        sources,
        &mut mixture,
        1.0 - weight_of(Relation::Equal) - weight_of(Relation::NearlyEqual),
    );
    let bounds = bound(target, sources, &mut mixture);

    let (unit, course) = (target.unit, course(target, &mixture, alone.noise));
    let (changes, mut moves) = steps::list(target, &alone, &mut mixture, structure.min_size / unit, bounds);
    let mut explained: Vec<(usize, f64)> = changes.iter().map(|step| (step.index, step.size())).collect();
    explained.extend(moves.iter().map(|brief| (brief.first, f64::INFINITY)));
    explained.sort_by_key(|step| step.0);
    moves.extend(
        moves::gradual(target, &alone, &explained)
            .into_iter()
            .filter(|found| found.size.abs() * unit >= structure.min_size),
    );
    moves.sort_by_key(|found| found.first);
    let is_outlier =
        |&bin: &usize| mixture.outlier[bin] > priors::OUTLIER_FROM || target.wild.binary_search(&bin).is_ok();
    let outliers: Vec<usize> = (0..target.len()).filter(is_outlier).collect();
    let notes = notes(target, sources, &copies, &mixture.partings, outliers.len());
    let Telling { fit, value, levels, cycle, borrowed, steps, cycles, .. } = &mixture;
    let in_units = |values: &[f64]| values.iter().map(|value| value * unit).collect::<Numbers>();
    let edge = |side: f64| {
        let edges = fit
            .mean
            .iter()
            .zip(&fit.variance)
            .map(|(mean, variance)| mean + side * priors::BAND * variance.sqrt());
        edges.map(|edge| unit * edge.clamp(bounds.0, bounds.1)).collect()
    };
    let scaled = |shift: Shift| Shift {
        before: unit * shift.before,
        after: unit * shift.after,
        margin: unit * shift.margin,
        ..shift
    };
    let report = Adaptive {
        fit: in_units(&fit.mean),
        lower: edge(-1.0),
        upper: edge(1.0),
        levels: in_units(levels),
        parts: Parts {
            trend: (0..target.len()).map(|bin| unit * (fit.mean[bin] - cycle[bin] - borrowed[bin])).collect(),
            cycle: in_units(cycle),
            borrowed: in_units(borrowed),
        },
        change_probability: steps.iter().map(|step| step.chance.min(1.0)).collect(),
        bends: bends(target, &alone, &changes).into_iter().map(scaled).collect(),
        course,
        changes: changes.into_iter().map(|step| Step { shift: scaled(step.shift), ..step }).collect(),
        noise_changes: noise_changes(&alone, unit),
        moves: moves.into_iter().map(|found| Move { size: unit * found.size, ..found }).collect(),
        outliers,
        cycles: Cycle::ALL.into_iter().filter(|&cycle| cycles[cycle as usize] > 0.5).collect(),
        sources: loans.borrowed(unsourced),
        relation,
        alone: unsourced,
        notes,
    };
    Fitted { report, values: value.clone(), unit }
}

/// Where the sources show that much of a value's noise lasts through its whole bin, as weather does,
/// that part belongs to the bin's mean. Unless the sources have explained it, the fit leans towards the values.
fn follow_lasting_noise(target: &Target, sources: &Sources, mixture: &mut Telling, weight: f64) {
    let (lasting, fit) = (sources.lasting(), &mut mixture.fit);
    let noise = solve::noise::variance(target.y.iter().zip(&mixture.cycle).map(|(y, cycle)| y - cycle));
    if lasting <= 0.0 || noise == 0.0 {
        return;
    }
    let reach = |bin: usize| priors::LEAN_REACH * mixture.noise[bin].sqrt();
    let misses: Vec<f64> =
        (0..target.len()).map(|bin| (target.y[bin] - fit.mean[bin]).clamp(-reach(bin), reach(bin))).collect();
    let left = Moments::of(
        misses.iter().zip(&fit.variance).map(|(miss, variance)| miss * miss + variance.min(noise)),
    )
    .mean;
    // What lasts in all the sources alike has been borrowed already.
    let own = lasting * sources.regressors(Scale::Plain).unshared;
    let most = own / (own + 1.0 - lasting);
    let lean = weight.max(0.0) * (1.0 - (1.0 - lasting) * noise / left).clamp(0.0, most);
    for (bin, miss) in misses.into_iter().enumerate().filter(|(_, miss)| !miss.is_nan()) {
        fit.mean[bin] += lean * miss;
        fit.variance[bin] += lean * (1.0 - lean) * mixture.noise[bin];
    }
}

/// Keeps the fit to what the target can be, and returns those bounds. A target that is never negative is taken
/// to be unable to, unless its sources are negative where it is unseen.
fn bound(target: &Target, sources: &Sources, mixture: &mut Telling) -> (f64, f64) {
    let (least, most) = target.range();
    let unseen = || (0..target.len()).filter(|&bin| target.y[bin].is_nan() && mixture.fit.mean[bin] < 0.0);
    let is_led_below = least > 0.0
        && !target.is_rounded()
        && unseen().any(|bin| sources.distinct.iter().any(|source| source.column.aligned.means[bin] < 0.0));
    let bounds = match least {
        _ if least == most => (least, most),
        _ if target.is_binary() => (least, most),
        0.0.. if !is_led_below => (0.0, f64::MAX),
        _ => (f64::MIN, f64::MAX),
    };
    for part in [&mut mixture.fit.mean, &mut mixture.value.mean, &mut mixture.levels] {
        part.iter_mut().for_each(|value| *value = value.clamp(bounds.0, bounds.1));
    }
    bounds
}

/// The target's own values tell its slope, whatever the reason for it.
fn bends(target: &Target, alone: &Alone, steps: &[Step]) -> Vec<Shift> {
    let parts = &alone.parts;
    let bend = |run: super::listing::Run| {
        let mut shift = run.shift(&parts.bends, &parts.slope, &target.y);
        let stretch = alone.scale.stretch(parts.level[shift.index]);
        [&mut shift.before, &mut shift.after, &mut shift.margin]
            .into_iter()
            .for_each(|value| *value *= stretch);
        shift
    };
    // Without its sources, the target may have taken a step for a bend.
    let is_unseen = |step: &&Step| {
        parts.steps[step.earliest..=step.latest].iter().map(|mark| mark.chance).sum::<f64>()
            < priors::LISTED_FROM
    };
    let unseen: Vec<usize> = steps.iter().filter(is_unseen).map(|step| step.index).collect();
    let is_apart = |bend: &Shift| {
        unseen.get(unseen.partition_point(|&bin| bin < bend.earliest)).is_none_or(|&bin| bin > bend.latest)
    };
    runs(&parts.bends, priors::LISTED_FROM)
        .into_iter()
        .map(bend)
        .filter(|bend| bend.size().abs() > bend.margin)
        .filter(|bend| bend.index + moves::brief_bins(target, alone) < target.len())
        .filter(is_apart)
        .collect()
}

/// From the level's path without its steps, at the bins that have values.
fn course(target: &Target, mixture: &Telling, noise: f64) -> Course {
    let mut stepped = 0.0;
    let without_steps = mixture.levels.iter().zip(&mixture.steps).map(|(level, step)| {
        stepped += step.size;
        level - stepped
    });
    let path: Vec<f64> =
        without_steps.zip(&target.y).filter(|(_, y)| !y.is_nan()).map(|(height, _)| height).collect();
    let (low, high) =
        path.iter().fold((f64::MAX, f64::MIN), |(low, high), &height| (low.min(height), high.max(height)));
    match (path[path.len() - 1] - path[0]) / (high - low) {
        _ if high - low <= priors::NOTABLE_TREND * noise.sqrt() => Course::Steady,
        net if net > priors::ONE_WAY => Course::Rising,
        net if net < -priors::ONE_WAY => Course::Falling,
        _ => Course::Wandering,
    }
}

fn noise_changes(alone: &Alone, unit: f64) -> Vec<NoiseChange> {
    let variance = &alone.parts.disturbance;
    let change = |index: usize| {
        let [before, after] = [index - 1, index]
            .map(|bin| unit * alone.scale.stretch(alone.parts.level[bin]) * variance[bin].sqrt());
        (before.max(after) > priors::NOTABLE_NOISE_CHANGE * before.min(after)).then_some(NoiseChange {
            index,
            before,
            after,
        })
    };
    (1..variance.len()).filter(|&bin| variance[bin] != variance[bin - 1]).filter_map(change).collect()
}

fn notes(
    target: &Target,
    sources: &Sources,
    copies: &[Vec<usize>],
    partings: &[Mark],
    outliers: usize,
) -> Vec<Note> {
    let copy = |set: &Vec<usize>| {
        let names =
            listed(&set.iter().map(|&k| &sources.distinct[k].column.series.name).collect::<Vec<_>>(), 4);
        let what = if set.len() == 1 {
            "is the target in another form, so it was"
        } else {
            "add up to the target, so they were"
        };
        Note::new("copy-of-target", format!("{names} {what} not used."))
    };
    let parted = runs(partings, priors::LISTED_FROM)
        .into_iter()
        .filter(|run| run.mark.moments().0.powi(2) > priors::SHOWN.powi(2) * run.mark.moments().1)
        .collect::<Vec<_>>();
    let dates = parted.iter().map(|run| {
        let size = run.mark.moments().0 * target.unit;
        format!(
            "{} by {} from {}",
            if size > 0.0 { "rose" } else { "fell" },
            brief(size.abs()),
            target.bins.label(run.peak)
        )
    });
    let parted = (!parted.is_empty()).then(|| {
        Note::new(
            "parted",
            format!(
                "The target parted from its sources: in its units they {}, and it did not.",
                listed(&dates.collect::<Vec<_>>(), 3)
            ),
        )
    });
    let outliers = (outliers > 0).then(|| {
        Note::new(
            "outlier",
            format!("{} set aside, and not taken for a change of level.", counted(outliers, "outlier")),
        )
    });
    copies.iter().map(copy).chain(parted).chain(outliers).collect()
}

/// What the hypotheses take from each source, averaged.
struct Loans<'a> {
    sources: &'a Sources<'a>,
    bins: usize,
    /// Each source's shares by bin, and its largest loan's weight, sign and lead.
    totals: Vec<(Vec<f64>, (f64, bool, isize))>,
}

impl<'a> Loans<'a> {
    fn new(sources: &'a Sources<'a>, bins: usize) -> Self {
        Self { sources, bins, totals: vec![Default::default(); sources.distinct.len()] }
    }

    fn add(&mut self, loan: &Loan, weight: f64) {
        let (total, largest) = &mut self.totals[loan.source];
        total.resize(self.bins, 0.0);
        total.iter_mut().zip(&loan.shares).for_each(|(total, share)| *total += weight * share);
        let size = weight * Moments::of(loan.shares.iter().copied()).mean;
        if size > largest.0 {
            *largest = (size, loan.is_opposed, loan.lead);
        }
    }

    fn borrowed(self, alone: f64) -> Vec<Borrowed> {
        let mut all = vec![Borrowed::default(); self.sources.count];
        let weights: Vec<f64> =
            self.totals.iter().map(|(shares, _)| Moments::of(shares.iter().copied()).mean).collect();
        let most = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        for ((source, (shares, (_, is_opposed, lead))), weight) in
            self.sources.distinct.iter().zip(self.totals).zip(weights)
        {
            let (copies, is_kept) =
                (source.places.len() as f64, alone <= 0.5 && weight >= priors::KEPT_FROM * most);
            let each = Borrowed {
                by_bin: shares.into_iter().map(|share| share / copies).collect(),
                weight: weight / copies,
                is_kept,
                is_opposed,
                lead,
            };
            source.places.iter().for_each(|&place| all[place] = each.clone());
        }
        all
    }
}
