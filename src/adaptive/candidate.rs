//! One account of the target: its weight, and the level that it gives.

use super::Relation;
use super::bases::{Base, Kind};
use super::levels::{self, Level, OUTLIERS, Scored};
use super::prepared::Prepared;
use crate::solve::likelihood::outlier_probability;
use crate::solve::posterior::Noisy;

/// Every candidate is only roughly true, so its evidence is discounted.
const TEMPER: f64 = 0.75;
const CHANGE_TEMPER: f64 = 0.65;
/// A guide that the target follows only loosely says less about when the target changes.
const LOOSE_GUIDE_DOUBT: f64 = 1.5;
/// The band allows more than the fit does for a difference from the sources that is too small to prove.
const EQUALITY_DOUBT: f64 = 2.8;

pub(super) struct Candidate<'a> {
    pub base: &'a Base<'a>,
    pub relation: Relation,
    /// The model of the target's own level, on top of the base.
    pub own: Scored<'a>,
    pub log_prior: f64,
    pub evidence: f64,
}

impl Candidate<'_> {
    pub fn log_weight(&self) -> f64 {
        TEMPER * self.evidence + self.log_prior
    }

    pub fn log_weight_for_changes(&self) -> f64 {
        let doubt = if matches!(self.base.kind, Kind::Alone | Kind::Same) { 0.0 } else { LOOSE_GUIDE_DOUBT };
        CHANGE_TEMPER * self.evidence + self.log_prior + self.own.caution() - doubt
    }

    pub fn log_weight_for_band(&self) -> f64 {
        self.log_weight() - if self.relation == Relation::Equal { EQUALITY_DOUBT } else { 0.0 }
    }

    /// Scales its variance, as found by simulation. A regression counts its guide's doubt twice over,
    /// and a difference from the sources is larger than a model that failed to prove it would think.
    pub fn calibration(&self) -> f64 {
        match (self.base.kind, self.relation) {
            (Kind::Same, Relation::Equal) => 0.8,
            (Kind::Same, _) => 1.35,
            (Kind::Scaled, _) => 0.45,
            _ => 0.9,
        }
    }

    /// Its level, and how much of that each bin owes to the sources.
    pub fn level(&self, prepared: &Prepared) -> (Level, Vec<f64>) {
        let (base, rest, rho) = (self.base, self.base.rest(), self.own.rho());
        let own = self.own.posterior(rest, prepared.effort);
        let mut level = base.level.clone();
        for i in 0..prepared.len() {
            // Where the guide is unsure, as at the edge of a step, the target has a say.
            let miss = rest.y[i] - own.mean[i];
            if base.kind == Kind::Same && !miss.is_nan() {
                let trust = 1.0 - outlier_probability(miss, rest.variance[i], OUTLIERS);
                level.signal.mean[i] +=
                    level.signal.variance[i] / rest.variance[i] * (1.0 - rho) / (1.0 + rho) * trust * miss;
            }
            for curve in [&mut level.signal, &mut level.steps] {
                curve.mean[i] += own.mean[i];
                curve.variance[i] += own.variance[i];
            }
            level.change[i] = 1.0 - (1.0 - own.change[i]) * (1.0 - level.change[i]);
        }
        let mut level = (self.relation == Relation::Equal && rho == 0.0)
            .then(|| self.pooled_with_target(prepared))
            .flatten()
            .unwrap_or(level);
        let mut owed = match self.relation {
            Relation::EqualInPlaces => own.at_zero.iter().map(|equal| 0.5 + 0.5 * equal).collect(),
            Relation::Partly | Relation::SameDates => vec![0.5; prepared.len()],
            _ => vec![1.0; prepared.len()],
        };
        for i in (0..prepared.len()).filter(|&i| base.guide.is_some_and(|guide| !guide.is_covered[i])) {
            for (curve, alone) in
                [(&mut level.signal, &prepared.alone.signal), (&mut level.steps, &prepared.alone.steps)]
            {
                (curve.mean[i], curve.variance[i]) = (alone.mean[i], alone.variance[i]);
            }
            (level.change[i], owed[i]) = (prepared.alone.change[i], 0.0);
        }
        (level, owed)
    }

    /// An equal target is one more source. That matters only while the sources are few.
    fn pooled_with_target(&self, prepared: &Prepared) -> Option<Level> {
        let guide = self.base.guide?;
        if 30.0 * levels::typical(&guide.variance, &guide.pooled)
            < levels::typical(&prepared.variance, &prepared.y)
        {
            return None;
        }
        let both = |i: usize| {
            let miss = prepared.y[i] - guide.level.signal.mean[i];
            let trust = 1.0 - outlier_probability(miss, self.base.rest().variance[i], OUTLIERS);
            let parts = [
                (guide.pooled[i], 1.0 / guide.variance[i]),
                (prepared.y[i], trust.max(1e-9) / prepared.variance[i]),
            ];
            let present = parts.into_iter().filter(|(value, _)| !value.is_nan());
            let (sum, precision) = present.fold((0.0, 0.0), |(sum, total), (value, precision)| {
                (sum + precision * value, total + precision)
            });
            (sum / precision, if precision > 0.0 { 1.0 / precision } else { 1.0 })
        };
        let (y, variance): (Vec<f64>, Vec<f64>) = (0..prepared.len()).map(both).unzip();
        Some(levels::smooth(Noisy { y: &y, variance: &variance }, guide.outliers / 10.0, prepared.effort))
    }
}
