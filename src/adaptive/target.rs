//! The target, made ready to be modelled.

use super::Structure;
use crate::Numbers;
use crate::model::{Grain, Model, Role, Scale, Start, Term, cycles, priors, scale};
use crate::series::{Bins, Column, Cycle};
use crate::solve::noise::{self, median, running_median};

pub(super) struct Target<'a> {
    pub bins: &'a Bins,
    /// A value here is the target's over this, so that no size overflows.
    pub unit: f64,
    /// Without the `wild` values.
    pub y: Vec<f64>,
    /// The bins whose values are so far out that they can only be errors.
    pub wild: Vec<usize>,
    /// Each bin's noise variance, up to a factor.
    pub shape: Numbers,
    quantum: f64,
    /// Its cycles, and its clock if that is uneven.
    terms: Vec<Term>,
    may_trend: bool,
}

/// The size of the largest value, or 1 if all are 0.
pub(super) fn magnitude(values: &[f64]) -> f64 {
    Some(values.iter().fold(0.0, |largest, value| value.abs().max(largest)))
        .filter(|size| size.is_normal())
        .unwrap_or(1.0)
}

impl<'a> Target<'a> {
    pub fn new(bins: &'a Bins, column: &Column, structure: &Structure) -> Self {
        let largest = magnitude(&column.aligned.means);
        let mut y: Vec<f64> = column.aligned.means.iter().map(|y| y / largest).collect();
        let (quantum, medians) = (scale::quantum(&y), running_median(&y));
        let usual = noise::variance(y.iter().copied()).sqrt()
            + quantum
            + Grain::new(&medians, 0.0).least_variance.sqrt();
        let wild: Vec<usize> =
            (0..y.len()).filter(|&bin| (y[bin] - medians[bin]).abs() > priors::WILD * usual).collect();
        wild.iter().for_each(|&bin| y[bin] = f64::NAN);
        let rest = magnitude(&y);
        y.iter_mut().for_each(|y| *y /= rest);

        let mut is_due: Vec<bool> = (0..y.len()).map(|bin| bins.is_due(bin)).collect();
        if !is_due.contains(&false) {
            is_due.clear();
        }
        let wanted = Cycle::ALL
            .into_iter()
            .filter(|cycle| structure.cycles.as_ref().is_none_or(|only| only.contains(cycle)));
        let shown = wanted.filter(|&cycle| cycles::can_show(cycle, bins, &y));
        Self {
            bins,
            unit: largest * rest,
            terms: shown
                .flat_map(|cycle| cycles::terms(cycle, bins, &is_due))
                .chain(
                    (bins.cadence.is_none() && structure.cycles.is_none())
                        .then(|| cycles::repetition(&y))
                        .flatten(),
                )
                .chain(Term::clock(bins).filter(|_| structure.may_trend))
                .collect(),
            y,
            wild,
            shape: column
                .aligned
                .coverage
                .iter()
                .map(|&share| if share > 0.0 { 1.0 / share } else { 1.0 })
                .collect(),
            quantum: quantum / rest,
            may_trend: structure.may_trend,
        }
    }

    pub fn len(&self) -> usize {
        self.y.len()
    }

    pub fn observed(&self) -> impl DoubleEndedIterator<Item = f64> + Clone {
        self.y.iter().copied().filter(|y| !y.is_nan())
    }

    /// The least and the greatest value.
    pub fn range(&self) -> (f64, f64) {
        self.observed().fold((f64::MAX, f64::MIN), |(least, most), y| (least.min(y), most.max(y)))
    }

    pub fn may_have(&self, cycle: Cycle) -> bool {
        self.terms.iter().any(|term| term.role == Role::Cycle(Some(cycle)))
    }

    pub fn is_rounded(&self) -> bool {
        self.quantum > 0.0
    }

    /// Whether it has only two values, as yes-or-no data has.
    pub fn is_binary(&self) -> bool {
        self.range() == (0.0, self.quantum)
    }

    /// The scale to try besides the plain one: roots for small counts, and logs where the values range widely.
    pub fn other_scale(&self) -> Option<Scale> {
        let ((least, most), usual) = (self.range(), median(&mut self.observed().collect::<Vec<_>>()));
        if least < 0.0 || most <= priors::LOG_RANGE * least || self.is_binary() {
            return None;
        }
        let is_count = self.is_rounded() && usual <= priors::LOG_QUANTA * self.quantum;
        if is_count { Some(Scale::Root(priors::ROOT_OFFSET * self.quantum)) } else { Scale::log_of(&self.y) }
    }

    /// Turns a log evidence on `scale` into one for the values themselves, with the scale's prior.
    pub fn log_price(&self, scale: Scale) -> f64 {
        let odds = if let Scale::Log(_) = scale { priors::LOG_ODDS } else { 1.0 };
        let count = self.observed().count() as f64;
        odds.ln()
            - self.observed().map(|y| scale.stretch(scale.apply(y)).ln()).sum::<f64>() * (count - 1.0) / count
    }

    /// The model of the target alone.
    pub fn model(&self, scale: Scale) -> Model {
        let y: Vec<f64> = self.y.iter().map(|&y| scale.apply(y)).collect();
        let stretch =
            scale.stretch(median(&mut y.iter().copied().filter(|y| !y.is_nan()).collect::<Vec<_>>()));
        Model { grain: Grain::new(&y, self.quantum / stretch), ..self.model_of(y, self.shape.clone()) }
    }

    /// The same model for another series on the target's bins.
    pub fn model_of(&self, y: Vec<f64>, shape: Numbers) -> Model {
        Model {
            grain: Grain::new(&y, 0.0),
            y,
            shape,
            terms: self.terms.clone(),
            start: Start::Anywhere,
            may_trend: self.may_trend,
            spikes_are_errors: true,
            step_rates: [priors::WHITE_STEPS, priors::STEPS],
            step_variance: priors::STEP_VARIANCE,
            hints: Vec::new(),
            unrest: Vec::new(),
        }
    }
}
