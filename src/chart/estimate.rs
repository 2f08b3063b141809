//! The charts of one analysis.

use std::ops::Range;

use super::{Align, Axis, Cell, Ink, Layer, Mark, Plot, Shape, Ticks, adaptive};
use crate::Numbers;
use crate::adaptive::Adaptive;
use crate::analysis::{Borrow, Estimator, Fit, Outcome, PanelView, Selection, Trace, Tuning};
use crate::series::Bins;
use crate::solve::{Penalty, Steps};
use crate::wording::brief;

/// Past this many, sources go unnamed in a chart, and only this many are drawn behind the fit.
pub const MOST_NAMED: usize = 40;
const MANY_STEPS: usize = 50;

pub fn time_axis(bins: &Bins, span: Range<f64>) -> Axis {
    Axis::new(if bins.cadence.is_some() { Ticks::Time } else { Ticks::Points }, "").over(span)
}

pub fn steps_mark(steps: &Steps, bins: &Bins) -> Mark {
    let end = (bins.span().end, steps.at(bins.len()));
    Mark::Steps(
        steps.segments().map(|(range, level)| (bins.edges[range.start], level)).chain([end]).collect(),
    )
}

/// Many steps in a wide line would hide what is under them.
fn bold_width(changes: usize) -> f64 {
    if changes > MANY_STEPS { 2.0 } else { 3.0 }
}

/// Each set of sources has its colour, and l0 is dashed.
pub fn overlay_style(estimator: &Estimator) -> (Ink, bool) {
    let colour = match estimator.borrow {
        Borrow::None => 0,
        Borrow::Selected => 1,
        Borrow::All => 2,
        Borrow::One(_) => 3,
        Borrow::Subset => 4,
        Borrow::Given(_) => 5,
    };
    (Ink::Series(colour), estimator.penalty == Penalty::L0)
}

/// What a chart of the fits shows, besides the paper's estimators.
#[derive(Clone, Copy, Default)]
pub struct Extras<'a> {
    /// Whether the adaptive estimate is the answer, and that estimate once it has arrived.
    pub adaptive: Option<Option<&'a Adaptive>>,
    pub with_sources: bool,
    pub truth: Option<&'a Numbers>,
}

/// The target's points and the fits. The one that gives the answer is bold.
pub fn fits(panel: &PanelView, outcome: &Outcome, span: Range<f64>, extras: Extras) -> Plot {
    let bins = &panel.bins;
    let is_used = |k: &usize| {
        extras
            .adaptive
            .map_or(outcome.chosen.sources.contains(k), |fit| fit.is_some_and(|fit| fit.sources[*k].is_kept))
    };
    let behind =
        (0..panel.sources.len()).filter(|_| extras.with_sources).filter(is_used).take(MOST_NAMED).enumerate();
    let behind = behind.map(|(place, k)| Layer {
        name: (place == 0).then(|| "Sources used".to_owned()),
        ..Mark::Line(panel.sources[k].trace.clone()).inked(Ink::Faint).sized(0.0).faded(0.8).unframed()
    });
    let overlay = |fit: &Fit| {
        let (ink, is_dashed) = overlay_style(&fit.estimator);
        let layer = steps_mark(&fit.steps, bins).inked(ink).dashed(is_dashed).named(fit.estimator.name());
        // A fit that chases every swing would bury the answer.
        let is_buried = extras.adaptive.is_some() && fit.steps.changes().len() > MANY_STEPS;
        if is_buried { layer.sized(0.0).faded(0.2).unframed() } else { layer.sized(1.4) }
    };
    let mut layers: Vec<Layer> = behind.collect();
    layers.push(Mark::Dots(panel.target.trace.clone()).inked(Ink::Muted).faded(0.75).named("Observed"));
    layers.extend(extras.truth.map(|truth| {
        Mark::Steps(adaptive::by_bin(bins, truth)).inked(Ink::Text).sized(6.0).faded(0.22).named("Truth")
    }));
    layers.extend(outcome.overlays.iter().rev().map(overlay));
    let chosen = &outcome.chosen;
    match extras.adaptive {
        Some(fit) => {
            let (band, on_top) = adaptive::layers(panel, fit);
            layers.extend([overlay(chosen), band].into_iter().chain(on_top));
        }
        None => layers.push(
            steps_mark(&chosen.steps, bins)
                .inked(Ink::Accent)
                .sized(bold_width(chosen.steps.changes().len()))
                .named(chosen.estimator.name()),
        ),
    }
    Plot { x: time_axis(bins, span), y: Axis::new(Ticks::Linear, panel.caption()), layers }
}

/// When the target and the first `sources` have values, and which go unused.
pub fn timeline(panel: &PanelView, sources: usize) -> Plot {
    let columns = || [&panel.target].into_iter().chain(panel.sources.iter().take(sources));
    let cells = |is_used: bool| {
        let stretches = columns()
            .zip(0..)
            .flat_map(|(column, row)| column.presence.stretches(is_used).map(move |x| (x, f64::from(row))));
        Mark::Cells(stretches.map(|(x, row)| Cell { x, y: row + 0.22..row + 0.78, strength: 1.0 }).collect())
    };
    let span = panel.bins.span();
    let edge = |x| Mark::Vertical(x).inked(Ink::Muted).dashed(true);
    Plot {
        x: Axis { range: None, ..time_axis(&panel.bins, span.clone()) },
        y: Axis::new(Ticks::Names(columns().map(|column| column.name.clone()).collect()), ""),
        layers: vec![
            edge(span.start),
            edge(span.end).named("The target's span"),
            cells(false).inked(Ink::Faint).named("Unused"),
            cells(true).inked(Ink::Accent).named("Lined up"),
        ],
    }
}

/// Each source's statistic, nearest first, against τ. The axis does not move with τ.
pub fn statistics(panel: &PanelView, selection: &Selection) -> Plot {
    let ranked = selection.ranked();
    let row = |place: usize| place as f64 + 0.5;
    let dots = |is_kept: bool| {
        let matching = ranked.iter().enumerate().filter(|(_, (_, verdict))| verdict.is_kept() == is_kept);
        matching.map(|(place, (_, verdict))| (verdict.deviation.statistic, row(place))).collect()
    };
    let is_named = ranked.len() <= MOST_NAMED;
    let radius = if is_named { 4.0 } else { 2.0 };
    let mut layers = match selection.shared_threshold() {
        Some(tau) => vec![
            Mark::Vertical(tau).inked(Ink::Text).sized(2.0),
            Mark::Label { x: tau, y: None, text: format!("τ = {}", brief(tau)), align: Align::Left }
                .inked(Ink::Text),
        ],
        None => {
            let own = ranked
                .iter()
                .enumerate()
                .filter_map(|(place, (_, verdict))| Some((verdict.threshold?, row(place))));
            vec![Mark::Scatter(own.collect(), Shape::Cross).inked(Ink::Text).sized(3.0).named("Its τ")]
        }
    };
    layers.push(Mark::Scatter(dots(false), Shape::Ring).inked(Ink::Muted).sized(radius).named("Dropped"));
    layers.push(Mark::Scatter(dots(true), Shape::Disc).inked(Ink::Accent).sized(radius + 0.5).named("Kept"));
    let names = ranked.iter().map(|(k, _)| panel.sources[*k].name.clone()).collect();
    Plot {
        x: Axis::new(Ticks::Log, "Distance from the target").over(selection.threshold_range()),
        y: if is_named {
            Axis::new(Ticks::Names(names), "")
        } else {
            Axis::new(Ticks::Whole, "Rank").over(0.0..ranked.len() as f64)
        },
        layers,
    }
}

/// One deviation vector, with its screened entries marked. `reach` bounds the y axis.
pub fn deviation(trace: &Trace, cutoff: f64, is_kept: bool, span: Range<f64>, reach: f64) -> Plot {
    let spikes = |cutoff| Mark::Spikes { trace: trace.clone(), cutoff };
    let screened = spikes(cutoff).inked(if is_kept { Ink::Accent } else { Ink::Muted });
    let unscreened = Cell { x: span.clone(), y: -cutoff..cutoff, strength: 1.0 };
    Plot {
        x: Axis::new(Ticks::Hidden, "").over(span),
        y: Axis::new(Ticks::Hidden, "").over(-reach..reach),
        layers: vec![
            spikes(0.0).inked(Ink::Faint),
            screened,
            Mark::Cells(vec![unscreened]).inked(Ink::Paper).faded(0.65),
        ],
    }
}

fn against_lambda(tuning: &Tuning, lambda: f64, y: Axis, mut layers: Vec<Layer>) -> Plot {
    layers.push(Mark::Vertical(lambda).inked(Ink::Accent).sized(2.0));
    Plot { x: Axis::new(Ticks::Log, "").over(tuning.lambda_range()), y, layers }
}

pub fn validation_curve(tuning: &Tuning, lambda: f64) -> Plot {
    let curve = Trace { x: tuning.lambdas.clone(), y: tuning.errors.clone() };
    let best = curve.points().filter(|point| point.0 == tuning.best_lambda).collect();
    let layers = vec![
        Mark::Line(curve).inked(Ink::Text).sized(1.4),
        Mark::Scatter(best, Shape::Ring).inked(Ink::Text).sized(3.5),
    ];
    against_lambda(tuning, lambda, Axis::new(Ticks::Linear, "Cross-validation error, by λ"), layers)
}

pub fn change_counts(tuning: &Tuning, lambda: f64) -> Plot {
    let counts = Trace { x: tuning.lambdas.clone(), y: tuning.changes.clone() };
    let counts = counts.points().chain([(tuning.lambda_range().end, 0.0)]).collect();
    let layers = vec![Mark::Steps(counts).inked(Ink::Text).sized(1.4)];
    against_lambda(tuning, lambda, Axis::new(Ticks::Whole, "Number of changes, by λ"), layers)
}
