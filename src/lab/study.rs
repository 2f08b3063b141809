//! Monte Carlo studies, cut into batches that may be run anywhere and in any order.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Experiment, LabError, within};
use crate::solve::Moments;

const BATCH: usize = 5;
const MOST_TRIALS: f64 = 10_000.0;
const MOST_POINTS: f64 = 100.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    pub title: String,
    pub sweeps: Vec<Sweep>,
    pub trials: usize,
    pub seed: u64,
}

/// One panel: an experiment at each value of one setting.
#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    pub title: String,
    pub setting: String,
    pub points: Vec<(f64, Experiment)>,
}

/// Some trials of one experiment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    place: usize,
    experiment: Experiment,
    trials: Range<usize>,
    seed: u64,
}

/// A study, and the trials that are in. Each has a slot, so the order of arrival changes nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    pub study: Study,
    /// Panels share experiments, which are run once.
    experiments: Vec<Experiment>,
    outcomes: Vec<Vec<Option<Vec<f64>>>>,
    done: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct Summary {
    /// Of the setting.
    pub value: f64,
    pub trials: usize,
    /// Each estimator's mean loss.
    pub means: Vec<f64>,
    pub standard_errors: Vec<f64>,
    /// The share of trials in which selection found exactly the true set; NaN if there was none.
    pub right: f64,
}

impl Batch {
    /// Every experiment gets the same seeds, so that neighbouring points differ by their setting and not by luck.
    pub fn run(&self) -> Result<Vec<Vec<f64>>, LabError> {
        self.trials
            .clone()
            .map(|trial| self.experiment.trial(self.seed.wrapping_mul(1_000_003).wrapping_add(trial as u64)))
            .collect()
    }
}

impl Study {
    /// Runs every trial here and now.
    pub fn run(self) -> Result<Results, LabError> {
        let mut results = Results::new(self)?;
        for batch in results.batches() {
            results.record(&batch, batch.run()?);
        }
        Ok(results)
    }

    pub fn names(&self) -> Vec<String> {
        self.sweeps
            .iter()
            .flat_map(|sweep| &sweep.points)
            .next()
            .map(|(_, experiment)| experiment.names())
            .unwrap_or_default()
    }
}

impl Results {
    pub fn new(study: Study) -> Result<Self, LabError> {
        within("trials", study.trials as f64, 1.0, MOST_TRIALS)?;
        let mut experiments: Vec<Experiment> = Vec::new();
        for sweep in &study.sweeps {
            within("the number of values", sweep.points.len() as f64, 1.0, MOST_POINTS)?;
            for (_, experiment) in &sweep.points {
                experiment.check()?;
                experiments.extend((!experiments.contains(experiment)).then(|| experiment.clone()));
            }
        }
        Ok(Self { outcomes: vec![vec![None; study.trials]; experiments.len()], experiments, study, done: 0 })
    }

    /// The first trials of every experiment come first, so that all panels fill in together.
    pub fn batches(&self) -> Vec<Batch> {
        let (trials, seed) = (self.study.trials, self.study.seed);
        let round = |first: usize| {
            let batch = move |(place, experiment): (usize, &Experiment)| Batch {
                place,
                experiment: experiment.clone(),
                trials: first..trials.min(first + BATCH),
                seed,
            };
            self.experiments.iter().enumerate().map(batch)
        };
        (0..trials).step_by(BATCH).flat_map(round).collect()
    }

    pub fn record(&mut self, batch: &Batch, outcomes: Vec<Vec<f64>>) {
        for (slot, outcome) in self.outcomes[batch.place][batch.trials.clone()].iter_mut().zip(outcomes) {
            self.done += usize::from(slot.replace(outcome).is_none());
        }
    }

    /// The trials that are in, and all that there are to run.
    pub fn progress(&self) -> (usize, usize) {
        (self.done, self.experiments.len() * self.study.trials)
    }

    /// For each point of `sweep` that has any trials in.
    pub fn summaries(&self, sweep: &Sweep) -> Vec<Summary> {
        let summary = |(value, experiment): &(f64, Experiment)| {
            let place = self.experiments.iter().position(|other| other == experiment)?;
            let outcomes = self.outcomes[place].iter().flatten();
            let mut columns: Vec<Moments> = (0..outcomes.clone().next()?.len())
                .map(|k| Moments::of(outcomes.clone().map(|outcome| outcome[k])))
                .collect();
            let right = columns.pop().filter(|right| right.weight > 0.0).map_or(f64::NAN, |right| right.mean);
            let standard_errors =
                columns.iter().map(|column| (column.variance() / column.weight).sqrt()).collect();
            Some(Summary {
                value: *value,
                trials: outcomes.count(),
                means: columns
                    .iter()
                    .map(|column| if column.weight > 0.0 { column.mean } else { f64::NAN })
                    .collect(),
                standard_errors,
                right,
            })
        };
        sweep.points.iter().filter_map(summary).collect()
    }
}
