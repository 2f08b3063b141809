//! Builds the parts of a report that exist only to be shown.

use std::ops::Range;

use super::trace::Thinner;
use super::{Answer, ColumnView, DeviationView, Fit, PanelView, Presence, Progress, Trace, Tuning};
use crate::Numbers;
use crate::series::{Column, Panel};
use crate::solve::Tuner;
use crate::transfer::{Pooled, ScaledPanel};
use crate::wording::last_place;

/// The sources' traces share this many columns, so that a report stays small at any size.
const TRACE_COLUMNS: usize = 200_000;
const CURVE_POINTS: usize = 400;

fn columns_each(scaled: &ScaledPanel) -> usize {
    TRACE_COLUMNS / scaled.maps.len().max(1)
}

impl PanelView {
    pub(super) fn new(scaled: &ScaledPanel) -> Self {
        let Panel { bins, target, sources } = &*scaled.panel;
        let middles: Numbers = (0..bins.len()).map(|bin| bins.middle(bin)).collect();
        let view = |column: &Column, trace| ColumnView {
            name: column.series.name.clone(),
            transform: column.transform,
            trace,
            presence: Presence::new(column, bins),
            notes: column.notes.clone(),
        };
        let sources = sources.iter().zip(&scaled.maps).map(|(source, map)| {
            let points = middles
                .iter()
                .zip(source.aligned.means.iter())
                .map(|(&middle, &mean)| (middle, map.apply(mean)));
            view(source, Trace::thinned(points, bins.span(), columns_each(scaled)))
        });
        let Range { start: low, end: high } = target.aligned.means.bounds();
        Self {
            sources: sources.collect(),
            target: view(target, Trace { x: middles, y: target.aligned.means.clone() }),
            precision: last_place(if high > low { high - low } else { high }, 3),
            bins: bins.clone(),
            scale_note: scaled.note.clone(),
        }
    }
}

impl DeviationView {
    pub(super) fn new(scaled: &ScaledPanel) -> Self {
        let bins = &scaled.panel.bins;
        let trace = |k| {
            let (mut thinner, mut count) = (Thinner::new(bins.span(), columns_each(scaled)), 0.0_f64);
            scaled.for_each_pair(k, |place, value, y| {
                let bin = (place as usize).min(bins.len() - 1);
                thinner.push(
                    bins.edges[bin] + (place - bin as f64) * (bins.edges[bin + 1] - bins.edges[bin]),
                    value - y,
                );
                count += 1.0;
            });
            let Trace { x, y } = thinner.finish();
            Trace { x, y: y.iter().map(|difference| difference / count.sqrt()).collect() }
        };
        let traces: Vec<Trace> = (0..scaled.maps.len()).map(trace).collect();
        let mut sizes: Vec<f64> = traces.iter().flat_map(|trace| trace.y.iter().map(|y| y.abs())).collect();
        let rank = sizes.len() - sizes.len().div_ceil(300);
        let reach =
            if sizes.is_empty() { 0.0 } else { *sizes.select_nth_unstable_by(rank, f64::total_cmp).1 };
        Self { traces, reach: if reach > 0.0 { reach } else { 1.0 } }
    }
}

impl Tuning {
    pub(super) fn new(tuner: &mut Tuner, progress: Progress) -> Self {
        let counts = tuner
            .change_counts_reporting(&mut |done| progress("Counting the changes at each λ", done))
            .to_vec();
        let validation = tuner.cross_validation(&mut |done| progress("Choosing λ", done));
        let lambdas = &validation.lambdas;
        // A log axis has no room for 0, nor for every knot of a long path.
        let positive = lambdas.partition_point(|&lambda| lambda > 0.0);
        let least_ratio = match lambdas[..positive] {
            [largest, .., smallest] if positive > CURVE_POINTS => {
                (largest / smallest).powf(1.0 / CURVE_POINTS as f64)
            }
            _ => 1.0,
        };
        let mut shown: Vec<usize> = Vec::new();
        for k in (0..positive).rev() {
            if k == 0
                || k == validation.best
                || shown.last().is_none_or(|&last| lambdas[k] >= lambdas[last] * least_ratio)
            {
                shown.push(k);
            }
        }
        Self {
            lambdas: shown.iter().map(|&k| lambdas[k]).collect(),
            errors: shown.iter().map(|&k| validation.errors[k]).collect(),
            changes: shown.iter().map(|&k| counts[k] as f64).collect(),
            best_lambda: lambdas[validation.best],
        }
    }
}

impl Answer {
    pub(super) fn new(pooled: &Pooled, fit: Fit) -> Self {
        let (mut squares, mut observed, mut weights) = (0.0, 0, Vec::new());
        for (range, level) in fit.steps.segments() {
            weights.push(pooled.weights[range.clone()].iter().sum::<f64>());
            for bin in range.filter(|&bin| pooled.weights[bin] > 0.0) {
                squares += pooled.weights[bin] * (pooled.values[bin] - level).powi(2);
                observed += 1;
            }
        }
        let variance = squares / (observed - weights.len()) as f64;
        let strengths = fit.steps.changes().zip(weights.windows(2)).map(|(change, pair)| {
            (change.after - change.before).abs() / (variance * (1.0 / pair[0] + 1.0 / pair[1])).sqrt()
        });
        Self { strengths: strengths.collect(), fit }
    }
}
