//! The candidates' average, back in the target's units.

use super::bases::Kind;
use super::candidate::Candidate;
use super::levels::{Curve, Level, OUTLIERS, shares, typical};
use super::prepared::Prepared;
use super::{Adaptive, Borrowed, Effort, Relation, changes};
use crate::solve::likelihood::outlier_probability;
use crate::wording::counted;
use crate::{Note, Numbers};

/// A candidate with under this share of the best one's weight is not worked out.
const LEAST_WEIGHT: f64 = 0.02;
/// The signal wanders if it is further than this from its steps, as a share of the noise variance.
const WANDERING: f64 = 0.1;
const RELATIONS: [Relation; 7] = [
    Relation::Alone,
    Relation::Equal,
    Relation::NearlyEqual,
    Relation::EqualInPlaces,
    Relation::Rescaled,
    Relation::Partly,
    Relation::SameDates,
];

pub(super) fn blend(
    prepared: &Prepared,
    candidates: &[Candidate],
    progress: &mut dyn FnMut(f64),
) -> Adaptive {
    let least = if prepared.effort == Effort::Exact { 1e-6 } else { LEAST_WEIGHT };
    let weights = shares(candidates.iter().map(Candidate::log_weight), least);
    let stepping = shares(candidates.iter().map(Candidate::log_weight_for_changes), least);
    let wary = shares(candidates.iter().map(Candidate::log_weight_for_band), least);

    let len = prepared.len();
    let (mut mixture, mut by_source) = (Level::zeros(len), vec![Vec::<f64>::new(); prepared.sources.len()]);
    let (mut band, mut noise) = (Curve::zeros(len), vec![0.0; len]);
    for (k, candidate) in
        candidates.iter().enumerate().filter(|(k, _)| weights[*k] + stepping[*k] + wary[*k] > 0.0)
    {
        progress(k as f64 / candidates.len() as f64);
        let (level, owed) = candidate.level(prepared);
        mixture.add(&level, weights[k], stepping[k]);
        let calibrated: Vec<f64> =
            level.signal.variance.iter().map(|variance| variance * candidate.calibration()).collect();
        band.add(&level.signal.mean, &calibrated, wary[k]);
        let rho = candidate.own.rho();
        let factor = weights[k] * candidate.own.score.noise_factor().max(1.0) / (1.0 - rho);
        noise.iter_mut().zip(&prepared.variance).for_each(|(noise, variance)| *noise += factor * variance);
        for (source, share) in candidate.base.guide.iter().flat_map(|guide| &guide.members) {
            by_source[*source].resize(len, 0.0);
            for ((total, share), owed) in by_source[*source].iter_mut().zip(share).zip(&owed) {
                *total += weights[k] * owed * f64::from(*share);
            }
        }
    }
    let weight_of = |holds: &dyn Fn(&Candidate) -> bool| {
        total(candidates.iter().zip(&weights).filter(|(c, _)| holds(c)).map(|(_, weight)| *weight))
    };
    let alone = weight_of(&|candidate| candidate.relation == Relation::Alone);
    let relations = RELATIONS.into_iter().filter(|&relation| (relation == Relation::Alone) == (alone > 0.5));
    let relation = relations
        .map(|relation| (relation, weight_of(&|candidate| candidate.relation == relation)))
        .max_by(|a, b| a.1.total_cmp(&b.1));

    let Level { signal: mut level, mut steps, mut change } = mixture;
    level.variance = (0..len).map(|i| band.variance[i] + (band.mean[i] - level.mean[i]).powi(2)).collect();
    let matched = |candidate: &Candidate| {
        candidate.base.guide.filter(|_| candidate.base.kind == Kind::Same).map_or(0.0, |guide| guide.support)
    };
    follow_lasting_noise(
        prepared,
        &mut level,
        1.0 - candidates.iter().zip(&weights).map(|(c, weight)| weight * matched(c)).sum::<f64>(),
    );
    let is_outlier = |&i: &usize| {
        outlier_probability(prepared.y[i] - level.mean[i], noise[i] + level.variance[i], OUTLIERS) > 0.8
    };
    let outliers: Vec<usize> = (0..len).filter(|&i| !prepared.y[i].is_nan()).filter(is_outlier).collect();
    let mut notes = prepared.notes.clone();
    if !outliers.is_empty() {
        notes.push(Note::new(
            "outlier",
            format!("{} set aside, and not taken for a change of level.", counted(outliers.len(), "outlier")),
        ));
    }
    let observed = prepared.y.iter().filter(|y| !y.is_nan()).count() as f64;
    // The noise is only estimated, which widens the band of a short series.
    let widening = if prepared.is_constant { 0.0 } else { (prepared.unit * (1.0 + 3.0 / observed)).powi(2) };
    let apart = level.mean.iter().zip(&steps.mean).map(|(signal, step)| (signal - step).powi(2)).sum::<f64>()
        / len as f64;
    let wanders = apart > WANDERING * typical(&prepared.variance, &prepared.y);
    if !wanders {
        steps = level.clone();
    }
    for curve in [&mut level, &mut steps] {
        curve.mean.iter_mut().for_each(|mean| {
            *mean = prepared.centre + if prepared.is_constant { 0.0 } else { prepared.unit * *mean }
        });
        curve.variance.iter_mut().for_each(|variance| *variance *= widening);
    }
    if prepared.is_constant {
        change.fill(0.0);
    }
    let mut changes = changes::list(&steps, &change);
    let steps = if wanders { changes::level_between(&mut changes, &level) } else { steps.mean };
    let edge = |side: f64| {
        level
            .mean
            .iter()
            .zip(&level.variance)
            .map(|(mean, variance)| mean + side * changes::BAND * variance.sqrt())
            .collect()
    };
    Adaptive {
        lower: edge(-1.0),
        upper: edge(1.0),
        changes,
        fit: level.mean.into(),
        change_probability: change.into(),
        steps: steps.into(),
        outliers,
        sources: borrowed(prepared, by_source, alone),
        relation: relation.map_or(Relation::Alone, |(relation, _)| relation),
        alone,
        wanders,
        notes,
    }
}

/// Where the sources show that much of a value's noise lasts through its whole bin, as weather does,
/// that part belongs to the bin's mean. Unless a guide has explained it, the fit leans towards the values.
fn follow_lasting_noise(prepared: &Prepared, level: &mut Curve, weight: f64) {
    if prepared.lasting <= 0.0 {
        return;
    }
    let misses = || (0..prepared.len()).filter(|&i| !prepared.y[i].is_nan());
    let clipped = |i: usize, level: &Curve| {
        let reach = 3.0 * prepared.variance[i].sqrt();
        (prepared.y[i] - level.mean[i]).clamp(-reach, reach)
    };
    let left = misses()
        .map(|i| {
            (clipped(i, level).powi(2) + level.variance[i].min(prepared.variance[i])) / prepared.variance[i]
        })
        .sum::<f64>()
        / misses().count() as f64;
    let lean = weight * (1.0 - (1.0 - prepared.lasting) / left).clamp(0.0, prepared.lasting);
    for i in misses() {
        level.mean[i] += lean * clipped(i, level);
        level.variance[i] += lean * (1.0 - lean) * prepared.variance[i];
    }
}

fn borrowed(prepared: &Prepared, by_source: Vec<Vec<f64>>, alone: f64) -> Vec<Borrowed> {
    let mut all =
        vec![Borrowed { by_bin: Numbers::default(), weight: 0.0, is_kept: false }; prepared.source_count];
    let weights: Vec<f64> =
        by_source.iter().map(|shares| total(shares.iter().copied()) / prepared.len() as f64).collect();
    let most = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    for ((source, mut shares), weight) in prepared.sources.iter().zip(by_source).zip(weights) {
        let copies = source.places.len() as f64;
        shares.iter_mut().for_each(|share| *share /= copies);
        let each = Borrowed {
            by_bin: shares.into(),
            weight: weight / copies,
            is_kept: alone <= 0.5 && weight >= 0.1 * most,
        };
        source.places.iter().for_each(|&place| all[place] = each.clone());
    }
    all
}

/// `sum` gives −0 for nothing, and the sign would be shown.
fn total(terms: impl Iterator<Item = f64>) -> f64 {
    terms.sum::<f64>() + 0.0
}
