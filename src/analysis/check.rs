//! Did borrowing help? Target values are held out, and everything is refitted without them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::session::Scaled;
use super::{AnalysisError, Borrow, Estimator, Lambda, Progress, Request, Settings, Threshold};
use crate::adaptive::{Fitted, Sources};
use crate::series::Panel;
use crate::solve::{Moments, Penalty};

const FOLDS: usize = 5;
const FEWEST_VALUES: usize = 2 * FOLDS;

/// Held-out errors. The adaptive estimator comes first, and then the same without sources: the baseline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub rows: Vec<HeldOutError>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct HeldOutError {
    pub name: String,
    /// The mean squared error, which includes the target's own noise.
    pub error: f64,
    /// The 95% interval of its difference from the baseline's reaches this far either way.
    pub margin: f64,
}

/// The paper's estimators tune λ and τ afresh in each fold, whatever was set by hand.
pub fn check(request: &Request, progress: Progress) -> Result<Check, AnalysisError> {
    let panel = request.adaptive_panel()?;
    let (l1, l0, threshold) = (Lambda::CrossValidated, Lambda::CrossValidated, Threshold::Permutation);
    let mut settings = Settings { l1, l0, threshold, overlays: Vec::new(), ..request.settings.clone() };
    settings.check(panel.bins.len(), panel.sources.len())?;
    let observed: Vec<usize> = (0..panel.bins.len()).filter(|&bin| !panel.y()[bin].is_nan()).collect();
    if observed.len() < FEWEST_VALUES {
        return Err(AnalysisError::TooFewToCheck(observed.len()));
    }
    let borrows = [Borrow::Selected, Borrow::All, Borrow::None]
        .into_iter()
        .filter(|borrow| *borrow == Borrow::None || !panel.sources.is_empty());
    let rivals: Vec<Estimator> = borrows
        .flat_map(|borrow| {
            [Penalty::L1, Penalty::L0].map(|penalty| Estimator { borrow: borrow.clone(), penalty })
        })
        .collect();

    let (sources, no_sources) = (Sources::new(&panel.bins, &panel.sources), Sources::new(&panel.bins, &[]));
    let bare = Panel { bins: panel.bins.clone(), target: panel.target.clone(), sources: Vec::new() };
    // The folds share one copy of the sources, which may be large.
    let mut rest = Arc::new(panel.clone());
    let mut squares = vec![vec![0.0; observed.len()]; 2 + rivals.len()];
    for fold in 0..FOLDS {
        let held = || observed.iter().copied().enumerate().skip(fold).step_by(FOLDS);
        let mut tell = |done: f64| {
            progress("Refitting without each fifth of the target", (fold as f64 + done) / FOLDS as f64)
        };
        let target = bare.without(held().map(|(_, bin)| bin)).target;
        let predictions = |fitted: Fitted| {
            (0..panel.bins.len()).filter_map(|bin| Some(fitted.predict(bin)?.mean)).collect::<Vec<_>>()
        };
        let mut fits =
            vec![predictions(sources.fit(&target, &request.structure, &mut |done| tell(done / 2.0)))];
        fits.push(predictions(no_sources.fit(&target, &request.structure, &mut |_| {})));
        Arc::make_mut(&mut rest).set_target(target);
        let mut scaled = Scaled::new(rest.clone(), settings.scale);
        for (done, estimator) in rivals.iter().enumerate() {
            tell(0.5 + 0.5 * done as f64 / rivals.len() as f64);
            settings.estimator = estimator.clone();
            fits.push(scaled.estimate(&settings, &mut |_, _| {})?.fit.steps.to_vec());
        }
        for (squares, fit) in squares.iter_mut().zip(fits) {
            held().for_each(|(place, bin)| squares[place] = (panel.y()[bin] - fit[bin]).powi(2));
        }
    }
    let names = ["Adaptive".to_owned(), "Adaptive, target alone".to_owned()]
        .into_iter()
        .chain(rivals.iter().map(Estimator::name));
    let row = |(name, own): (String, &Vec<f64>)| {
        // Neighbouring errors are alike, so the uncertainty comes from blocks of them.
        let gaps: Vec<f64> = own.iter().zip(&squares[1]).map(|(own, baseline)| own - baseline).collect();
        let length = (gaps.len() as f64).cbrt() as usize;
        let blocks = Moments::of(gaps.chunks(length).map(|block| block.iter().sum::<f64>() / length as f64));
        HeldOutError {
            name,
            error: Moments::of(own.iter().copied()).mean,
            margin: 2.0 * (blocks.variance() / blocks.weight).sqrt(),
        }
    };
    Ok(Check { rows: names.zip(&squares).map(row).collect() })
}

impl Check {
    /// The answer, in a sentence.
    pub fn verdict(&self) -> String {
        let [ours, baseline, ..] = &self.rows[..] else { return String::new() };
        let percent = |value: f64| if baseline.error > 0.0 { 100.0 * value / baseline.error } else { 0.0 };
        let (gain, margin) = (percent(baseline.error - ours.error), percent(ours.margin));
        let (answer, way) = match gain {
            _ if gain > margin => ("Yes", "lower"),
            _ if gain < -margin => ("No", "higher"),
            _ => ("It is too close to tell", if gain >= 0.0 { "lower" } else { "higher" }),
        };
        format!(
            "{answer}: with the sources, the held-out error is {:.0}% {way}, give or take {margin:.0}%.",
            gain.abs()
        )
    }
}
