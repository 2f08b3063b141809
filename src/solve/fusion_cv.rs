//! Cross-validation of the l1 fit at any number of prices, for the cost of one path per fold.
//!
//! Between two fusions a fold's error is a parabola in the price, and a fusion changes only the
//! terms of the segments beside it.

use std::ops::{Add, Sub};

use super::Moments;
use super::fusion::{self, Fusion, Line};
use super::points::{FOLDS, HeldOut, Points};

#[derive(Clone, Copy, Default)]
struct Parabola([f64; 3]);

impl Parabola {
    /// The squared error of predicting `held` by `line`.
    #[inline]
    fn error(held: Moments, line: Line) -> Self {
        let (miss, weight) = (line.at_zero - held.mean, held.weight);
        Self([
            weight * miss * miss + held.squares,
            2.0 * weight * miss * line.slope,
            weight * line.slope * line.slope,
        ])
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
    /// Its share and its value.
    before: (f64, f64),
    /// The place in the record of the fusion that made the segment, or 0 for a single point.
    made_by: u32,
}

/// A fusion, seen from a higher price.
#[derive(Clone, Copy, Default)]
struct Split {
    price: f64,
    /// The lines of its left and right segments, and the fusions that made them.
    lines: [Line; 2],
    made_by: [u32; 2],
    /// What it adds to the error.
    change: Parabola,
}

/// The cross-validation error at each of `prices`, which descend.
pub(super) fn errors(points: Points, prices: &[f64], progress: &mut dyn FnMut(f64)) -> Vec<f64> {
    let mut errors = vec![0.0; prices.len()];
    let (mut record, mut changes) = (Record::default(), Vec::new());
    for (fold, (training, held_out)) in points.folds().enumerate() {
        progress(fold as f64 / FOLDS as f64);
        let mut parabola = record.trace(training.view(), &held_out);
        changes.clear();
        changes.extend(record.splits.iter().map(|split| (split.price, split.change)));
        changes.sort_unstable_by_key(|(price, _)| price.to_bits());
        // Walk from the flat fit down: the other way, large terms would have to cancel exactly.
        for (error, &price) in errors.iter_mut().zip(prices) {
            while let Some((_, change)) = changes.pop_if(|(fused_at, _)| *fused_at > price) {
                parabola = parabola + change;
            }
            *error += parabola.at(price).max(0.0);
        }
    }
    errors
}

#[derive(Default)]
struct Record {
    /// By each segment's first point.
    held: Vec<Held>,
    /// The first is a blank.
    splits: Vec<Split>,
}

impl Record {
    /// Records one fold's path, and gives the flat fit's error.
    fn trace(&mut self, training: Points, held_out: &[HeldOut]) -> Parabola {
        self.held.clear();
        self.held.resize(training.len(), Held::default());
        for point in held_out {
            self.held[point.before].before = (point.share, point.y);
        }
        self.splits.clear();
        self.splits.reserve(training.len());
        self.splits.push(Split::default());
        let mut flat = Line::default();
        fusion::trace(training, &mut |fusion| {
            flat = fusion.fused;
            self.add(fusion);
        });
        Parabola::error(self.held[0].within, flat)
    }

    #[inline]
    fn add(&mut self, Fusion { price, left, right, fused }: Fusion) {
        let (a, b) = (self.held[left.first as usize], self.held[right.first as usize]);
        let in_gap = Moments { weight: b.before.0, mean: b.before.1, squares: 0.0 };
        let parts = [in_gap, b.within].into_iter().filter(|part| part.weight > 0.0);
        let within = parts.fold(a.within, Moments::joined);
        let change = Parabola::error(a.within, left.line) + Parabola::error(b.within, right.line)
            - Parabola::error(within, fused);
        let made_by = self.splits.len();
        self.held[left.first as usize] = Held { within, made_by: made_by as u32, ..a };
        self.splits.push(Split {
            price,
            lines: [left.line, right.line],
            made_by: [a.made_by, b.made_by],
            change,
        });
        if in_gap.weight > 0.0 {
            self.follow_gap(made_by, in_gap);
        }
    }

    /// Once the split at `place` opens a gap, its point is predicted from the segments on either side.
    /// Each later split of one of those changes that prediction.
    fn follow_gap(&mut self, mut place: usize, point: Moments) {
        let Split { mut lines, mut made_by, .. } = self.splits[place];
        let mut error = Parabola::default();
        loop {
            let [a, b] = lines;
            let between = Line { at_zero: (a.at_zero + b.at_zero) / 2.0, slope: (a.slope + b.slope) / 2.0 };
            let before = std::mem::replace(&mut error, Parabola::error(point, between));
            self.splits[place].change = self.splits[place].change + (error - before);
            if made_by == [0, 0] {
                return;
            }
            let [on_left, on_right] = made_by.map(|k| (self.splits[k as usize].price, k));
            let side = usize::from(on_right > on_left);
            place = made_by[side] as usize;
            (lines[side], made_by[side]) =
                (self.splits[place].lines[1 - side], self.splits[place].made_by[1 - side]);
        }
    }
}
