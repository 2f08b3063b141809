//! The charts of the Sparse screen.

use super::{Align, Axis, Cell, Ink, Layer, Mark, Plot, Shape, Ticks};
use crate::sparse::rates::{Regime, Setup, Space};
use crate::sparse::{Fate, Groups, MethodError, SparseReport, Step};
use crate::wording::brief;

const MOST_NAMED_GROUPS: usize = 24;
const MOST_DOTS: usize = 2000;
const DIAGRAM_CELLS: usize = 50;

/// Each column's group, and its place in that group.
fn places(groups: &Groups) -> Vec<(f64, f64)> {
    let mut places = vec![(0.0, 0.0); groups.of_column.len()];
    for (group, columns) in groups.members.iter().enumerate() {
        columns
            .iter()
            .enumerate()
            .for_each(|(member, &column)| places[column] = (group as f64, member as f64));
    }
    places
}

fn group_axis(report: &SparseReport) -> Axis {
    let count = report.group_names.len();
    if count <= MOST_NAMED_GROUPS {
        Axis::new(Ticks::Names(report.group_names.clone()), "Group")
    } else {
        Axis::new(Ticks::Points, "Group").over(0.0..count as f64)
    }
}

/// Groups across and their columns up. A cell's shade is its standardised coefficient's size.
pub fn coefficient_map(report: &SparseReport) -> Plot {
    let groups = report.groups();
    let places = places(&groups);
    let effects: Vec<f64> = report
        .fit
        .coefficients
        .iter()
        .zip(report.scales.iter())
        .map(|(value, scale)| value * scale)
        .collect();
    let largest = effects.iter().fold(f64::MIN_POSITIVE, |largest, effect| effect.abs().max(largest));
    let cell = |(group, member): (f64, f64), strength| Cell {
        x: group + 0.05..group + 0.95,
        y: member + 0.05..member + 0.95,
        strength,
    };
    let signed = |sign: f64| {
        let shown = places.iter().zip(&effects).filter(|(_, effect)| sign * **effect > 0.01 * largest);
        Mark::Cells(shown.map(|(&place, effect)| cell(place, (effect.abs() / largest).sqrt())).collect())
    };
    let present = groups
        .members
        .iter()
        .zip(0..)
        .map(|(columns, group)| Cell { y: 0.0..columns.len() as f64, ..cell((f64::from(group), 0.0), 1.0) });
    let mut layers = vec![Mark::Cells(present.take(MOST_DOTS).collect()).inked(Ink::Grid).faded(0.55)];
    layers.extend([
        signed(-1.0).inked(Ink::Series(0)).named("Negative"),
        signed(1.0).inked(Ink::Accent).named("Positive"),
    ]);
    layers.extend(report.truth.as_ref().map(|truth| {
        let real = places.iter().zip(truth.iter()).filter(|(_, value)| **value != 0.0);
        Mark::Scatter(real.map(|(place, _)| (place.0 + 0.5, place.1 + 0.5)).collect(), Shape::Ring)
            .inked(Ink::Text)
            .sized(3.0)
            .named("Truly nonzero")
    }));
    Plot {
        x: group_axis(report),
        y: Axis::new(Ticks::Points, "Column within its group").over(0.0..groups.size()),
        layers,
    }
}

pub fn fitted_against_observed(report: &SparseReport) -> Plot {
    let (bounds, stride) = (report.observed.bounds(), report.observed.len().div_ceil(MOST_DOTS).max(1));
    let points = report.fitted.iter().copied().zip(report.observed.iter().copied()).step_by(stride).collect();
    let diagonal = [(bounds.start, bounds.start), (bounds.end, bounds.end)].into_iter().collect();
    Plot {
        x: Axis::new(Ticks::Linear, "Fitted"),
        y: Axis::new(Ticks::Linear, format!("Observed {}", report.response)),
        layers: vec![
            Mark::Line(diagonal).inked(Ink::Faint),
            Mark::Scatter(points, Shape::Disc).inked(Ink::Accent).sized(2.2).faded(0.6),
        ],
    }
}

pub fn method_errors(errors: &[MethodError]) -> Plot {
    let rows: Vec<_> =
        errors.iter().map(|row| (row.method.name().to_owned(), row.error, row.standard_error)).collect();
    super::adaptive::errors_with_bars(&rows, Vec::new())
}

/// One use of the operator: each entry's size, and the rule that removed it.
pub fn thresholding(report: &SparseReport, step: &Step) -> Plot {
    let groups = report.groups();
    let places = places(&groups);
    let dots = |fate: Fate, shape, ink, name: &str| -> Layer {
        let entries =
            step.columns.iter().zip(step.sizes.iter()).zip(&step.fates).filter(|(_, own)| **own == fate);
        let point = |((&column, &size), _): ((&f64, &f64), _)| {
            let (group, member) = places[column as usize];
            (group + (member + 0.5) / groups.members[group as usize].len() as f64, size)
        };
        let points: Vec<_> = entries.map(point).collect();
        let name = if fate == Fate::Element { name.to_owned() } else { format!("{name} ({})", points.len()) };
        Mark::Scatter(points, shape)
            .inked(ink)
            .sized(if fate == Fate::Element { 1.8 } else { 3.5 })
            .named(name)
    };
    let top =
        report.fit.steps.iter().map(|step| step.sizes.bounds().end.max(step.lambda)).fold(0.0, f64::max);
    let mut layers = vec![
        dots(Fate::Element, Shape::Disc, Ink::Faint, "Under λ"),
        Mark::Horizontal(step.lambda)
            .inked(Ink::Text)
            .dashed(true)
            .named(format!("λ = {}", brief(step.lambda))),
    ];
    layers
        .extend(report.settings.s.map(|_| dots(Fate::Rank, Shape::Cross, Ink::Series(2), "Removed by rank")));
    layers.extend([
        dots(Fate::Group, Shape::Ring, Ink::Series(0), "Removed by group"),
        dots(Fate::Kept, Shape::Disc, Ink::Accent, "Kept"),
    ]);
    Plot {
        x: group_axis(report),
        y: Axis::new(Ticks::Linear, "Size of each standardised entry").over(0.0..1.05 * top),
        layers,
    }
}

/// The regimes over `u` and `q`, pale where the theorem does not reach. A count is the limit at 0.
pub fn regimes(setup: &Setup) -> Plot {
    let step = 1.0 / DIAGRAM_CELLS as f64;
    let layer = |regime: Regime, ink| {
        let mut cells = Vec::new();
        for q in (0..DIAGRAM_CELLS).map(|row| row as f64 * step) {
            let strength = |column: usize| {
                let rate = Setup {
                    space: Space::LuLq,
                    u: (column as f64 + 0.5) * step,
                    q: q + step / 2.0,
                    ..*setup
                }
                .rate()
                .ok();
                rate.filter(|rate| rate.regime == regime)
                    .map_or(0.0, |rate| if rate.outside.is_some() { 0.25 } else { 1.0 })
            };
            let (strengths, mut start) = (Vec::from_iter((0..DIAGRAM_CELLS).map(strength)), 0);
            for run in strengths.chunk_by(|a, b| a == b) {
                cells.extend((run[0] > 0.0).then(|| Cell {
                    x: start as f64 * step..(start + run.len()) as f64 * step,
                    y: q..q + step,
                    strength: run[0],
                }));
                start += run.len();
            }
        }
        (!cells.is_empty()).then(|| Mark::Cells(cells).inked(ink).faded(0.6).named(regime.name()))
    };
    let here = (
        if setup.space == Space::LuLq { setup.u } else { 0.0 },
        if setup.space == Space::L0L0 { 0.0 } else { setup.q },
    );
    let regions = [
        (Regime::Ungrouped, Ink::Series(3)),
        (Regime::ManyGroups, Ink::Accent),
        (Regime::FewGroups, Ink::Series(1)),
    ];
    let marks = [
        Mark::Scatter(vec![here], Shape::Disc).inked(Ink::Text).sized(5.0),
        Mark::Label { x: here.0, y: Some(here.1.max(0.04)), text: "Here".to_owned(), align: Align::Left }
            .inked(Ink::Text),
    ];
    Plot {
        x: Axis::new(Ticks::Linear, "u: sparsity across groups").over(0.0..1.0),
        y: Axis::new(Ticks::Linear, "q: sparsity within groups").over(0.0..1.0),
        layers: regions.into_iter().filter_map(|(regime, ink)| layer(regime, ink)).chain(marks).collect(),
    }
}
