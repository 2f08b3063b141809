//! The Lab's own charts.

use super::estimate::overlay_style;
use super::{Axis, Cell, Ink, Layer, Mark, Plot, Shape, Ticks};
use crate::analysis::{Borrow, Trace};
use crate::lab::{Contender, Experiment, Summary, Sweep, pooled_variances};

/// A colour for each of an experiment's estimators, and whether it is dashed.
pub fn styles(experiment: &Experiment) -> Vec<(Ink, bool)> {
    let style = |contender: &Contender| match (contender, contender.estimator(&[])) {
        (_, None) => (Ink::Accent, false),
        (Contender::Subset(_), Some(estimator)) => {
            overlay_style(&crate::analysis::Estimator { borrow: Borrow::Subset, ..estimator })
        }
        (Contender::Precision(_), Some(estimator)) => (Ink::Series(1), overlay_style(&estimator).1),
        (_, Some(estimator)) => overlay_style(&estimator),
    };
    match experiment {
        Experiment::Transfer(_, contenders) => contenders.iter().map(style).collect(),
        Experiment::Sparse(_) => vec![
            (Ink::Accent, false),
            (Ink::Series(1), false),
            (Ink::Series(2), false),
            (Ink::Series(0), true),
            (Ink::Series(3), true),
        ],
    }
}

/// Mean losses, each with a bar of one standard error either way.
pub fn losses(sweep: &Sweep, summaries: &[Summary]) -> Plot {
    let values: crate::Numbers = sweep.points.iter().map(|(value, _)| *value).collect();
    let span = values.bounds();
    let margin = if span.is_empty() { 1.0 } else { 0.06 * (span.end - span.start) };
    let estimators = sweep
        .points
        .iter()
        .take(1)
        .flat_map(|(_, experiment)| experiment.names().into_iter().zip(styles(experiment)));
    let layers = estimators.enumerate().flat_map(|(k, (name, (ink, is_dashed)))| {
        let mut means: Vec<(f64, f64)> = summaries
            .iter()
            .map(|summary| (summary.value, summary.means[k]))
            .filter(|(_, mean)| !mean.is_nan())
            .collect();
        means.sort_by(|a, b| a.0.total_cmp(&b.0));
        let bar = |summary: &Summary| {
            let (mean, error) = (summary.means[k], summary.standard_errors[k]);
            Cell { x: summary.value..summary.value, y: mean - error..mean + error, strength: 1.0 }
        };
        let line = Mark::Line(means.iter().copied().collect()).inked(ink).sized(if ink == Ink::Accent {
            2.5
        } else {
            1.4
        });
        [
            Mark::Cells(summaries.iter().filter(|summary| !summary.means[k].is_nan()).map(bar).collect())
                .inked(ink)
                .unframed(),
            Mark::Scatter(means, Shape::Disc).inked(ink).sized(2.0),
            line.dashed(is_dashed).named(name),
        ]
    });
    let ticks = if values.iter().all(|value| value.fract() == 0.0) { Ticks::Whole } else { Ticks::Linear };
    Plot {
        x: Axis::new(ticks, &sweep.setting).over(span.start - margin..span.end + margin),
        y: Axis::new(Ticks::Log, sweep.points.first().map_or("", |(_, experiment)| experiment.loss())),
        layers: layers.collect(),
    }
}

/// Figure 2's curve: `1/V` as ever shorter sources are added, with `count` marked.
pub fn turning_point(count: usize) -> Plot {
    let variances = pooled_variances(&Vec::from_iter((1..=10).rev().map(|tenths| 200 * tenths)));
    let curve = |pick: fn(&(f64, f64)) -> f64| {
        Mark::Line((1..).map(f64::from).zip(variances.iter().map(|pair| pick(pair).recip())).collect())
    };
    let mut layers = vec![
        curve(|pair| pair.1).inked(Ink::Series(1)).sized(2.0).named("Precision weights"),
        curve(|pair| pair.0).inked(Ink::Series(2)).sized(2.0).named("Equal weights"),
    ];
    layers.extend(
        (1..=10).contains(&count).then(|| Mark::Vertical(count as f64).inked(Ink::Text).dashed(true)),
    );
    Plot {
        x: Axis::new(Ticks::Whole, "Sources pooled, K").over(0.7..10.3),
        y: Axis::new(Ticks::Linear, "1/V: the points that the pool is worth"),
        layers,
    }
}

/// The truth, and over it `more`, on an axis that stays put while either is dragged.
pub fn sketch(truth: &[f64], y: std::ops::Range<f64>, more: Vec<Layer>) -> Plot {
    let steps = Trace { x: (0..=truth.len()).map(|bin| bin as f64).collect(), y: truth.to_vec().into() };
    Plot {
        x: Axis::new(Ticks::Hidden, "").over(0.0..truth.len() as f64),
        y: Axis::new(Ticks::Linear, "").over(y),
        layers: more.into_iter().chain([Mark::Steps(steps).inked(Ink::Text).sized(2.0)]).collect(),
    }
}
