//! The protocol of the paper's Table 1, on any data.

use serde::{Deserialize, Serialize};

use super::experiment::mean_squared_error;
use super::{LabError, within};
use crate::Series;
use crate::analysis::{self, AnalysisError, Borrow, Estimator, Progress, Request, Session};
use crate::series::Panel;
use crate::series::calendar::HOUR;
use crate::solve::{Moments, Penalty};
use crate::transfer::Scale;

const WIDTH: usize = 200;
const FEWEST_PAIRS: f64 = 5.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestError {
    pub name: String,
    pub error: f64,
}

fn standardised(values: Vec<f64>) -> Vec<f64> {
    let moments = Moments::of(values.iter().copied());
    values
        .iter()
        .map(|value| (value - moments.mean) / moments.variance().sqrt().max(f64::MIN_POSITIVE))
        .collect()
}

/// Fits the target's first, third, … values, and scores on the others. Both halves and each source are
/// standardised on their own, so a flat fit scores just under 1.
pub fn table_one(request: &Request, progress: Progress) -> Result<Vec<TestError>, LabError> {
    let panel =
        Panel::new(&request.target, &request.sources, &request.framing).map_err(AnalysisError::from)?;
    let [train, test] =
        [0, 1].map(|half| standardised(panel.y().chunks_exact(2).map(|pair| pair[half]).collect()));
    let pairs = train.iter().zip(&test).filter(|(train, test)| !train.is_nan() && !test.is_nan()).count();
    within("the number of pairs of values in the target", pairs as f64, FEWEST_PAIRS, 1e6)?;

    // On a clock of one hour to a bin, each value of the new target spans two of the old bins.
    let target =
        Series::dated("", (0..train.len()).map(|pair| 2.0 * HOUR * pair as f64).collect::<Vec<_>>(), train);
    let everywhere = vec![0.0; panel.bins.len()];
    let sources = panel.sources.iter().map(|source| {
        let (mut times, mut values) = (Vec::new(), Vec::new());
        source.aligned.for_each_pair(&everywhere, |place, value, _| {
            times.push((place * HOUR).floor());
            values.push(value);
        });
        Series::dated("", times, standardised(values))
    });
    let (mut request, mut session) = (Request::new(target, sources.collect()), Session::default());
    (request.settings.scale, request.settings.width) = (Scale::None, Some(WIDTH));
    let score = |name: String, fit: &[f64]| {
        let (fit, test): (Vec<f64>, Vec<f64>) =
            fit.iter().zip(&test).filter(|(_, test)| !test.is_nan()).unzip();
        TestError { name, error: mean_squared_error(&fit, &test) }
    };
    let mut errors = Vec::new();
    for penalty in [Penalty::L1, Penalty::L0] {
        for borrow in [Borrow::None, Borrow::One(None), Borrow::Selected, Borrow::All] {
            request.settings.estimator = Estimator { borrow, penalty };
            errors.push(score(
                request.settings.estimator.name(),
                &session.estimate(&request, progress)?.fit.steps.to_vec(),
            ));
        }
    }
    errors.push(score("Adaptive".to_owned(), &analysis::adaptive(&request, progress)?.fit.fit));
    Ok(errors)
}
