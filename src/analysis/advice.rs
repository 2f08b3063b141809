//! Trends and cycles that levels cannot explain, and the transform that removes each.

use serde::{Deserialize, Serialize};

use crate::Series;
use crate::adaptive::Adaptive;
use crate::series::{Cadence, Cycle, Growth, Panel, Transform};
use crate::solve::Moments;

/// A slope must be this many standard errors from nothing.
const CLEAR_SLOPE: f64 = 4.5;
const FEWEST_STAIRS: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    pub message: String,
    /// The words for a button, and the target's transform once it is pressed.
    pub action: String,
    pub transform: Transform,
}

pub(super) fn advice(panel: &Panel, fit: &Adaptive) -> Vec<Advice> {
    let now = panel.target.transform;
    let cycles = [Cycle::Weekly, Cycle::Yearly]
        .into_iter()
        .filter(|&cycle| now.cycle.is_none() && has_cycle(panel, cycle));
    let cycles = cycles.map(|cycle| Advice {
        message: format!("The target has a {} cycle, which can pass for changes of level.", cycle.name()),
        action: format!("Remove the {} cycle", cycle.name()),
        transform: Transform { cycle: Some(cycle), ..now },
    });
    let trend = (now.change.is_none() && has_trend(panel.y(), fit)).then(|| Advice {
        message: "The target has a trend, which levels fit badly. Its rate of change may have levels."
            .to_owned(),
        action: "Take differences".to_owned(),
        transform: Transform { change: Some(Growth::Difference), ..now },
    });
    cycles.chain(trend).collect()
}

/// Whether removing the cycle calms the moves across half of one by more than chance would.
fn has_cycle(panel: &Panel, cycle: Cycle) -> bool {
    let (y, Some(cadence)) = (panel.y(), panel.bins.cadence) else { return false };
    let series = Series::dated("", panel.bins.stamps.clone(), panel.target.aligned.means.clone());
    let Ok((adjusted, _)) = Transform { cycle: Some(cycle), ..Transform::default() }.apply(&series) else {
        return false;
    };
    let length =
        if cycle == Cycle::Weekly { 7.0 * Cadence::Daily.step() } else { Cadence::Months(12).step() };
    let bins = length / cadence.step();
    let moves = |values: &[f64]| {
        let over = |lag: usize| {
            Moments::of(values.iter().zip(values.iter().skip(lag)).map(|(from, to)| to - from)).squares
        };
        over(1) + over((bins / 2.0) as usize)
    };
    let cycles = panel.target.shared_bins as f64 / bins;
    1.0 - moves(&adjusted.values) / moves(y) > (0.15 + 1.4 / cycles).min(0.85)
}

/// Whether the values slope between the changes, or the changes make a staircase.
fn has_trend(y: &[f64], fit: &Adaptive) -> bool {
    let rises = fit.changes.iter().filter(|change| change.after > change.before).count();
    if fit.changes.len() >= FEWEST_STAIRS
        && 10 * rises.max(fit.changes.len() - rises) >= 9 * fit.changes.len()
    {
        return true;
    }
    let edges: Vec<usize> =
        [0].into_iter().chain(fit.changes.iter().map(|change| change.index)).chain([y.len()]).collect();
    let centred = edges.windows(2).flat_map(|pair| {
        let bins =
            (pair[0]..pair[1]).filter(|&bin| !y[bin].is_nan() && fit.outliers.binary_search(&bin).is_err());
        let (middle, level) = (
            Moments::of(bins.clone().map(|bin| bin as f64)).mean,
            Moments::of(bins.clone().map(|bin| y[bin])).mean,
        );
        bins.map(move |bin| (bin as f64 - middle, y[bin] - level))
    });
    let points: Vec<(f64, f64)> = centred.collect();
    let spread: f64 = points.iter().map(|(time, _)| time * time).sum();
    let slope = points.iter().map(|(time, value)| time * value).sum::<f64>() / spread;
    let misses: Vec<f64> = points.iter().map(|(time, value)| value - slope * time).collect();
    let squares = misses.iter().map(|miss| miss * miss).sum::<f64>() + f64::MIN_POSITIVE;
    let rho = (misses.windows(2).map(|pair| pair[0] * pair[1]).sum::<f64>() / squares).clamp(0.0, 0.98);
    points.len() >= 12
        && slope * slope * spread * points.len() as f64 * (1.0 - rho) / (1.0 + rho)
            > CLEAR_SLOPE.powi(2) * squares
}
