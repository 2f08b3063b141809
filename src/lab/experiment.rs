//! One trial of a study: draw data, fit each contender, and measure.

use serde::{Deserialize, Serialize};

use super::{LabError, Scenario};
use crate::analysis::{self, Borrow, Estimator, Request, Session};
use crate::solve::Penalty;
use crate::sparse::{Simulation, SparseMethod};
use crate::transfer::{Pooling, Scale, best_subset};

/// An estimator in a study. The paper's take the sources as they are, unscaled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Contender {
    Adaptive,
    Alone(Penalty),
    /// T-1, with the first source.
    One(Penalty),
    /// T-A, which is told the informative sources.
    Informative(Penalty),
    /// T-Â.
    Selected(Penalty),
    /// T-\[K\].
    All(Penalty),
    /// T-Ã, among the informative sources.
    Subset(Penalty),
    /// T-\[K\] with precision pooling.
    Precision(Penalty),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Experiment {
    Transfer(Scenario, Vec<Contender>),
    Sparse(Simulation),
}

impl Contender {
    /// The paper's eight.
    pub fn published() -> Vec<Self> {
        [Self::Alone, Self::One, Self::Informative, Self::Selected]
            .iter()
            .flat_map(|kind| [Penalty::L1, Penalty::L0].map(kind))
            .collect()
    }

    /// The paper's estimator that it is, given the lengths of the informative sources.
    pub fn estimator(self, informative: &[usize]) -> Option<Estimator> {
        let (borrow, penalty) = match self {
            Self::Adaptive => return None,
            Self::Alone(penalty) => (Borrow::None, penalty),
            Self::One(penalty) => (Borrow::One(Some(0)), penalty),
            Self::Informative(penalty) => (Borrow::Given((0..informative.len()).collect()), penalty),
            Self::Selected(penalty) => (Borrow::Selected, penalty),
            Self::All(penalty) | Self::Precision(penalty) => (Borrow::All, penalty),
            Self::Subset(penalty) => {
                (Borrow::Given(best_subset(informative.iter().copied().enumerate().collect())), penalty)
            }
        };
        Some(Estimator { borrow, penalty })
    }

    pub fn name(self) -> String {
        let (name, penalty) = match self {
            Self::Adaptive => return "Adaptive".to_owned(),
            Self::Alone(penalty) => ("Target alone", penalty),
            Self::One(penalty) => ("T-1", penalty),
            Self::Informative(penalty) => ("T-A", penalty),
            Self::Selected(penalty) => ("T-Â", penalty),
            Self::All(penalty) => ("T-[K]", penalty),
            Self::Subset(penalty) => ("T-Ã", penalty),
            Self::Precision(penalty) => ("T-[K] by precision", penalty),
        };
        format!("{name}, {}", penalty.symbol())
    }
}

pub(crate) fn mean_squared_error(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / a.len() as f64
}

impl Experiment {
    pub fn names(&self) -> Vec<String> {
        match self {
            Self::Transfer(_, contenders) => contenders.iter().map(|contender| contender.name()).collect(),
            Self::Sparse(_) => SparseMethod::ALL.map(|method| method.name().to_owned()).to_vec(),
        }
    }

    /// What a trial measures.
    pub fn loss(&self) -> &'static str {
        if matches!(self, Self::Sparse(_)) { "Relative error" } else { "Mean squared error" }
    }

    pub fn check(&self) -> Result<(), LabError> {
        match self {
            Self::Transfer(scenario, _) => scenario.check(),
            Self::Sparse(design) => Ok(design.check()?),
        }
    }

    /// Each contender's loss, then 1 if selection found exactly the true set, or NaN if there was none.
    pub fn trial(&self, seed: u64) -> Result<Vec<f64>, LabError> {
        self.check()?;
        match self {
            Self::Transfer(scenario, contenders) => transfer_trial(scenario, contenders, seed),
            Self::Sparse(design) => Ok(design.trial(seed)?),
        }
    }
}

fn transfer_trial(scenario: &Scenario, contenders: &[Contender], seed: u64) -> Result<Vec<f64>, LabError> {
    let draw = scenario.draw(seed);
    let informative: Vec<usize> =
        draw.sources.iter().take(scenario.informative).map(|source| source.values.len()).collect();
    let (mut request, mut session) = (Request::new(draw.target, draw.sources), Session::default());
    (request.settings.scale, request.settings.seed) = (Scale::None, seed);
    let (mut results, mut is_right) = (Vec::new(), f64::NAN);
    for &contender in contenders {
        let Some(mut estimator) = contender.estimator(&informative) else {
            results.push(mean_squared_error(
                &analysis::adaptive(&request, &mut |_, _| {})?.fit.fit,
                &draw.truth,
            ));
            continue;
        };
        if request.sources.is_empty() {
            estimator.borrow = Borrow::None;
        }
        request.settings.estimator = estimator;
        request.settings.pooling =
            if matches!(contender, Contender::Precision(_)) { Pooling::Precision } else { Pooling::Equal };
        let fit = session.estimate(&request, &mut |_, _| {})?.fit;
        if matches!(contender, Contender::Selected(_)) {
            is_right = f64::from(fit.sources.iter().copied().eq(0..informative.len()));
        }
        results.push(mean_squared_error(&fit.steps.to_vec(), &draw.truth));
    }
    results.push(is_right);
    Ok(results)
}
