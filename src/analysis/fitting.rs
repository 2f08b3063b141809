//! Fits of pooled sources, staged so that moving λ costs one solve, and moving τ back costs none.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::stage::Stage;
use super::{AnalysisError, Borrow, Estimator, Lambda, Progress, Settings, Tuning};
use crate::Note;
use crate::solve::{Observed, Penalty, Steps, Tuner};
use crate::transfer::{Pooled, Pooling, ScaledPanel};
use crate::wording::counted;

/// Problems are remembered until together they hold this many bins.
const REMEMBERED_BINS: usize = 1_000_000;
/// Enough for every estimator under both penalties.
const REMEMBERED_PROBLEMS: std::ops::RangeInclusive<usize> = 12..=128;

/// One estimator's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fit {
    pub estimator: Estimator,
    /// The sources pooled; none means that the target itself was fitted.
    pub sources: Vec<usize>,
    pub lambda: f64,
    pub steps: Steps,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq)]
struct Key {
    set: Vec<usize>,
    pooling: Pooling,
    penalty: Penalty,
    min_length: usize,
}

/// One pooled series under one penalty.
#[derive(Debug)]
pub(super) struct Problem {
    key: Key,
    pub pooled: Pooled,
    pub tuner: Tuner,
    pub tuning: Stage<(), Tuning>,
    /// The bins in which the target has a value and no pooled source does.
    uncovered: usize,
    steps: Stage<f64, Steps>,
}

#[derive(Debug, Default)]
pub(super) struct Fitter {
    /// The most recently used comes last.
    problems: Vec<Problem>,
    last_lambdas: Vec<(Estimator, f64)>,
}

impl Fitter {
    pub fn problem(
        &mut self,
        scaled: &ScaledPanel,
        set: &[usize],
        penalty: Penalty,
        settings: &Settings,
    ) -> Result<&mut Problem, AnalysisError> {
        let min_length = if penalty == Penalty::L0 { settings.min_length } else { 1 };
        let key = Key { set: set.to_vec(), pooling: settings.pooling, penalty, min_length };
        let problem = match self.problems.iter().position(|problem| problem.key == key) {
            Some(place) => self.problems.remove(place),
            None => Problem::new(scaled, key)?,
        };
        let room = (REMEMBERED_BINS / scaled.panel.bins.len())
            .clamp(*REMEMBERED_PROBLEMS.start(), *REMEMBERED_PROBLEMS.end());
        if self.problems.len() == room {
            self.problems.remove(0);
        }
        let place = self.problems.len();
        self.problems.push(problem);
        Ok(&mut self.problems[place])
    }

    /// With `hold`, the estimator keeps the λ that it last had, in place of being tuned again.
    pub fn fit(
        &mut self,
        scaled: &ScaledPanel,
        (estimator, set): (&Estimator, Vec<usize>),
        settings: &Settings,
        hold: bool,
        progress: Progress,
    ) -> Result<Fit, AnalysisError> {
        let last = self.last_lambdas.iter().position(|(known, _)| known == estimator);
        let last = last.map(|place| self.last_lambdas.remove(place).1).filter(|_| hold);
        let problem = self.problem(scaled, &set, estimator.penalty, settings)?;
        let rule = last.map_or(settings.lambda(estimator.penalty), Lambda::Fixed);
        let lambda = match rule {
            Lambda::Fixed(lambda) => lambda,
            Lambda::CrossValidated => {
                problem.tuner.validated_lambda(&mut |done| progress("Choosing λ", done))
            }
            Lambda::Changes(changes) => problem.tuner.lambda_for(changes),
            Lambda::Theory(guess) => guess.lambda(
                estimator.penalty,
                scaled.panel.bins.len(),
                Pooled::variance(scaled, &set, settings.pooling),
            ),
        };
        let solve = || problem.tuner.fit_reporting(lambda, &mut |done| progress("Fitting", done));
        let steps = Arc::unwrap_or_clone(problem.steps.try_get(lambda, solve)?);
        let notes = notes(&estimator.borrow, problem, rule, &steps);
        self.last_lambdas.truncate(*REMEMBERED_PROBLEMS.end());
        self.last_lambdas.insert(0, (estimator.clone(), lambda));
        Ok(Fit { estimator: estimator.clone(), sources: set, lambda, steps, notes })
    }
}

impl Problem {
    fn new(scaled: &ScaledPanel, key: Key) -> Result<Self, AnalysisError> {
        let pooled = Pooled::new(scaled, &key.set, key.pooling);
        let tuner =
            Tuner::new(Observed::new(&pooled.values, Some(&pooled.weights))?, key.penalty, key.min_length)?;
        let uncovered = scaled
            .panel
            .y()
            .iter()
            .zip(&pooled.weights)
            .filter(|&(y, &weight)| !y.is_nan() && weight == 0.0)
            .count();
        Ok(Self { key, pooled, tuner, tuning: Stage::default(), uncovered, steps: Stage::default() })
    }
}

fn notes(borrow: &Borrow, problem: &Problem, rule: Lambda, steps: &Steps) -> Vec<Note> {
    let mut notes = Vec::new();
    if problem.key.set.is_empty() && *borrow != Borrow::None {
        let cause =
            if borrow.needs_selection() { "No source was kept" } else { "There is no source to borrow from" };
        notes.push(Note::new("target-alone", format!("{cause}, so this is the fit of the target alone.")));
    }
    if problem.uncovered > 0 {
        let bins = counted(problem.uncovered, "bin");
        let message = format!(
            "The sources used have no value in {bins} where the target has one. There the fit holds its level."
        );
        notes.push(Note::new("uncovered", message));
    }
    if let Lambda::Changes(wanted) = rule
        && wanted != steps.changes().len()
    {
        let message = format!(
            "No λ gives exactly {}; the nearest gives {}.",
            counted(wanted, "change"),
            steps.changes().len()
        );
        notes.push(Note::new("changes", message));
    }
    notes
}
