//! Cross-validation of the l1 fit at any number of prices, for the cost of one path per fold.
//!
//! Between two fusions a fold's error is a parabola in the price, and a fusion changes only the
//! terms of the segments beside it.

use std::ops::{Add, Sub};

use super::Moments;
use super::fusion::{Line, Path};
use super::observed::{HeldOut, Points};

#[derive(Clone, Copy, Default)]
struct Parabola([f64; 3]);

impl Parabola {
    /// The squared error of predicting `held` by `line`, less the spread within `held`.
    fn error(held: Moments, line: Line) -> Self {
        let miss = line.at_zero - held.mean;
        Self([miss * miss, 2.0 * miss * line.slope, line.slope * line.slope].map(|term| held.weight * term))
    }

    fn constant(value: f64) -> Self {
        Self([value, 0.0, 0.0])
    }

    fn at(self, price: f64) -> f64 {
        self.0[0] + price * (self.0[1] + price * self.0[2])
    }
}

impl Add for Parabola {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self([0, 1, 2].map(|k| self.0[k] + other.0[k]))
    }
}

impl Sub for Parabola {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self([0, 1, 2].map(|k| self.0[k] - other.0[k]))
    }
}

/// The held-out points of one segment: those within it, and the one in the gap before it.
#[derive(Clone, Copy, Default)]
struct Held {
    within: Moments,
    before: Moments,
}

/// The cross-validation error at each of `prices`, which descend.
pub(super) fn errors(points: &Points, prices: &[f64], progress: &mut dyn FnMut(f64)) -> Vec<f64> {
    let mut errors = vec![0.0; prices.len()];
    for (fold, (training, held_out)) in points.folds().enumerate() {
        progress(fold as f64 / super::observed::FOLDS as f64);
        let (mut parabola, mut undo) = trace(&training, &held_out);
        // Walk from the flat fit down: the other way, large terms would have to cancel exactly.
        for (error, &price) in errors.iter_mut().zip(prices) {
            while let Some((_, change)) = undo.pop_if(|(fused_at, _)| *fused_at > price) {
                parabola = parabola + change;
            }
            *error += parabola.at(price).max(0.0);
        }
    }
    errors
}

/// The flat fit's error, and what undoing each fusion adds to it.
fn trace(training: &Points, held_out: &[HeldOut]) -> (Parabola, Vec<(f64, Parabola)>) {
    let mut held = vec![Held::default(); training.len()];
    for point in held_out {
        held[point.before].before = Moments { weight: point.share, mean: point.y, squares: 0.0 };
    }
    let within = |path: &Path, held: &[Held], segment: usize| {
        Parabola::error(held[segment].within, path.line(segment))
            + Parabola::constant(held[segment].within.squares)
    };
    let in_gap = |path: &Path, held: &[Held], right: Option<usize>| {
        let sides =
            right.filter(|&right| held[right].before.weight > 0.0).and_then(|r| Some((path.before(r)?, r)));
        sides.map_or(Parabola::default(), |(left, right)| {
            let (a, b) = (path.line(left), path.line(right));
            let between = Line { at_zero: (a.at_zero + b.at_zero) / 2.0, slope: (a.slope + b.slope) / 2.0 };
            Parabola::error(held[right].before, between)
        })
    };
    let around = |path: &Path, held: &[Held], segment: usize| {
        in_gap(path, held, Some(segment))
            + within(path, held, segment)
            + in_gap(path, held, path.after(segment))
    };
    let mut path = Path::new(training);
    let mut undo = Vec::with_capacity(training.len());
    while let Some(fusion) = path.next_fusion() {
        let (left, right) = (fusion.left, fusion.right);
        let apart =
            in_gap(&path, &held, Some(left)) + within(&path, &held, left) + around(&path, &held, right);
        for joining in [held[right].before, held[right].within].into_iter().filter(|part| part.weight > 0.0) {
            held[left].within = held[left].within.joined(joining);
        }
        path.fuse(fusion);
        undo.push((fusion.price, apart - around(&path, &held, left)));
    }
    (within(&path, &held, 0), undo)
}
