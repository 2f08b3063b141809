//! The charts of the adaptive estimator, and of the check on it.

use std::ops::Range;

use super::estimate::{MOST_NAMED, time_axis};
use super::{Axis, Cell, Ink, Layer, Mark, Plot, Shape, Ticks};
use crate::Numbers;
use crate::adaptive::{Adaptive, Relation};
use crate::analysis::{Check, PanelView, Trace};
use crate::series::Bins;

/// Shades in the map of sources. Neighbouring cells of one shade are drawn as one.
const SHADES: f64 = 12.0;
/// A gap between two lines shows from this share of their height.
const VISIBLE: f64 = 0.1;
/// With more bins than this, a line that swings fills the space that it swings through.
const DENSE_FROM: usize = 500;

/// One step for each bin. The edges have one more entry, which ends the last step.
pub fn by_bin(bins: &Bins, values: &Numbers) -> Trace {
    Trace { x: bins.edges.clone(), y: values.clone() }
}

/// The band, then the outliers, the estimate and its level.
/// Until there is a fit they are empty, and only keep their places in the legend.
pub(super) fn layers(panel: &PanelView, fit: Option<&Adaptive>) -> (Layer, Vec<Layer>) {
    let trace = |values: fn(&Adaptive) -> &Numbers| {
        fit.map(|fit| by_bin(&panel.bins, values(fit))).unwrap_or_default()
    };
    let band = Mark::Band { low: trace(|fit| &fit.lower), high: trace(|fit| &fit.upper) }
        .inked(Ink::Accent)
        .faded(0.18)
        .named("95% band");
    let target = &panel.target.trace;
    let outliers: Vec<_> =
        fit.iter().flat_map(|fit| &fit.outliers).map(|&bin| (target.x[bin], target.y[bin])).collect();
    let outliers = (!outliers.is_empty()).then(|| {
        Mark::Scatter(outliers, Shape::Cross).inked(Ink::Text).sized(3.5).named("Outlier").unframed()
    });
    let swings = fit.is_some_and(swings);
    let estimate = Mark::Steps(trace(|fit| &fit.fit)).inked(Ink::Accent).named("Adaptive estimate");
    let is_dense = panel.bins.len() > DENSE_FROM;
    let estimate = if swings {
        estimate.sized(1.0).faded(if is_dense { 0.55 } else { 0.9 })
    } else {
        estimate.sized(3.0)
    };
    let level = swings
        .then(|| Mark::Steps(trace(|fit| &fit.levels)).inked(Ink::Text).sized(2.5).named("Trend and steps"));
    (band, outliers.into_iter().chain([estimate]).chain(level).collect())
}

/// Whether the estimate strays far enough from its level for each to need a line.
fn swings(fit: &Adaptive) -> bool {
    let bounds = fit.fit.bounds();
    fit.fit
        .iter()
        .zip(fit.levels.iter())
        .any(|(fit, level)| (fit - level).abs() > VISIBLE * (bounds.end - bounds.start))
}

/// A part of the fit that has a chart of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Cycle,
    Borrowed,
}

impl Part {
    pub fn is_in(self, fit: &Adaptive) -> bool {
        if self == Self::Cycle {
            let [cycle, whole] =
                [&fit.parts.cycle, &fit.fit].map(|values| values.bounds().end - values.bounds().start);
            !fit.cycles.is_empty() || cycle > VISIBLE * whole
        } else {
            fit.alone <= 0.5 && fit.relation != Relation::SameDates
        }
    }
}

pub fn part(panel: &PanelView, fit: &Adaptive, part: Part, span: Range<f64>) -> Plot {
    let (values, label) = match part {
        Part::Cycle => (&fit.parts.cycle, "Added by the cycles"),
        Part::Borrowed => (&fit.parts.borrowed, "Added by the sources"),
    };
    let line = Mark::Line(Trace { x: panel.target.trace.x.clone(), y: values.clone() }).inked(Ink::Accent);
    Plot {
        x: time_axis(&panel.bins, span),
        y: Axis::new(Ticks::Linear, label),
        layers: vec![Mark::Horizontal(0.0).inked(Ink::Faint), line],
    }
}

pub fn change_probabilities(panel: &PanelView, fit: &Adaptive, span: Range<f64>) -> Plot {
    let trace = by_bin(&panel.bins, &fit.change_probability);
    Plot {
        x: time_axis(&panel.bins, span),
        y: Axis::new(Ticks::Share, "Probability of a change").over(0.0..1.0),
        layers: vec![Mark::Spikes { trace, cutoff: 0.005 }.inked(Ink::Accent)],
    }
}

/// The sources that the map has a row for, the most used first.
pub fn most_used(fit: &Adaptive) -> Vec<usize> {
    let mut order: Vec<usize> = (0..fit.sources.len()).collect();
    order.sort_by(|&a, &b| fit.sources[b].weight.total_cmp(&fit.sources[a].weight));
    order.truncate(MOST_NAMED);
    order
}

/// Sources against time. The darker a cell, the more was borrowed there.
pub fn source_map(panel: &PanelView, fit: &Adaptive, span: Range<f64>) -> Plot {
    let (order, bins) = (most_used(fit), &panel.bins);
    let darkest = order
        .iter()
        .map(|&k| fit.sources[k].by_bin.bounds().end)
        .fold(if fit.alone > 0.5 { 1.0 } else { 0.02 }, f64::max);
    let mut cells = Vec::new();
    for (&k, row) in order.iter().zip((0..).map(f64::from)) {
        let shades: Vec<f64> =
            fit.sources[k].by_bin.iter().map(|share| (SHADES * share / darkest).round() / SHADES).collect();
        let (edge, mut start) = (
            |column: usize| bins.edges[(column as u64 * bins.len() as u64 / shades.len() as u64) as usize],
            0,
        );
        for run in shades.chunk_by(|a, b| a == b) {
            cells.extend((run[0] > 0.0).then(|| Cell {
                x: edge(start)..edge(start + run.len()),
                y: row + 0.1..row + 0.9,
                strength: run[0],
            }));
            start += run.len();
        }
    }
    let name = |&k: &usize| format!("{}\t{:.0}%", panel.sources[k].name, 100.0 * fit.sources[k].weight);
    Plot {
        x: time_axis(bins, span),
        y: Axis::new(Ticks::Names(order.iter().map(name).collect()), ""),
        layers: vec![
            Mark::Cells(cells)
                .inked(Ink::Accent)
                .named(format!("Share of the estimate, up to {:.0}%", 100.0 * darkest)),
        ],
    }
}

pub fn residuals(panel: &PanelView, residuals: Numbers, span: Range<f64>) -> Plot {
    let trace = Trace { x: panel.target.trace.x.clone(), y: residuals };
    Plot {
        x: time_axis(&panel.bins, span),
        y: Axis::new(Ticks::Linear, "Residuals: observed less the adaptive estimate"),
        layers: vec![Mark::Horizontal(0.0).inked(Ink::Faint), Mark::Dots(trace).inked(Ink::Muted)],
    }
}

pub fn held_out_errors(check: &Check) -> Plot {
    let rows: Vec<_> = check.rows.iter().map(|row| (row.name.clone(), row.error, row.margin)).collect();
    let baseline = check
        .rows
        .get(1)
        .map(|row| Mark::Vertical(row.error).inked(Ink::Muted).dashed(true).named("Without sources"));
    errors_with_bars(&rows, baseline.into_iter().collect())
}

/// Rows of a name, an error and its margin, over `layers`. The first stands out.
pub(super) fn errors_with_bars(rows: &[(String, f64, f64)], mut layers: Vec<Layer>) -> Plot {
    let placed = || rows.iter().zip((0..).map(|row| f64::from(row) + 0.5));
    let bars = placed().map(|((_, error, margin), row)| Cell {
        x: (error - margin).max(0.0)..error + margin,
        y: row - 0.06..row + 0.06,
        strength: 1.0,
    });
    let dots = || placed().map(|((_, error, _), row)| (*error, row));
    layers.push(Mark::Cells(bars.collect()).inked(Ink::Faint));
    layers.push(Mark::Scatter(dots().skip(1).collect(), Shape::Disc).inked(Ink::Muted).sized(4.0));
    layers.push(Mark::Scatter(dots().take(1).collect(), Shape::Disc).inked(Ink::Accent).sized(5.0));
    let names = rows.iter().map(|(name, ..)| name.clone()).collect();
    Plot {
        x: Axis::new(Ticks::Linear, "Held-out mean squared error"),
        y: Axis::new(Ticks::Names(names), ""),
        layers,
    }
}
