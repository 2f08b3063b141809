//! Cross-validation of the l1 fit at any number of prices, for the cost of one path per fold.
//!
//! Between two fusions a fold's error is a parabola in the price, and a fusion changes only the
//! terms of the segments beside it.

use std::ops::{Add, Sub};

use super::Moments;
use super::fusion::{self, Fusion, Line, Segment};
use super::points::{FOLDS, HeldOut, Points};

/// Changes are sorted and added up in about this many batches for each fold, which bounds their memory.
const BATCHES: usize = 4;
const SMALLEST_BATCH: usize = 1 << 15;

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

/// What is kept about a segment.
#[derive(Clone, Copy, Default)]
struct Held {
    /// The held-out points within it.
    within: Moments,
    /// The point before which it was last fused, or 0 if it is a single point.
    seam: u32,
}

/// The fusion at one seam: its price, the segment that it made, and the seams of that segment's two parts.
#[derive(Clone, Copy, Default)]
struct Seam {
    price: f64,
    line: Line,
    parts: [u32; 2],
}

/// The cross-validation error at each of `prices`, which descend.
pub(super) fn errors(points: Points, prices: &[f64], progress: &mut dyn FnMut(f64)) -> Vec<f64> {
    let batch = (prices.len() / BATCHES).max(SMALLEST_BATCH);
    let mut curve = Curve { prices, errors: vec![0.0; prices.len()], changes: Vec::new(), batch };
    let mut seams = vec![Seam::default(); points.len()];
    for (fold, (training, held_out)) in points.folds().enumerate() {
        progress(fold as f64 / FOLDS as f64);
        Fold { training: training.view(), held_out: &held_out, seams: &mut seams, curve: &mut curve }.trace();
    }
    curve.errors.into_iter().map(|error| error.max(0.0)).collect()
}

/// The errors so far, and what has yet to be added to them.
struct Curve<'a> {
    prices: &'a [f64],
    errors: Vec<f64>,
    /// Each applies below its price.
    changes: Vec<(f64, Parabola)>,
    batch: usize,
}

impl Curve<'_> {
    /// Walks from the highest price down: the other way, large terms would have to cancel exactly.
    #[inline(never)]
    fn add_changes(&mut self, mut parabola: Parabola) {
        self.changes.sort_unstable_by_key(|(price, _)| price.to_bits());
        for (error, &price) in self.errors.iter_mut().zip(self.prices) {
            while let Some((_, change)) = self.changes.pop_if(|(fused_at, _)| *fused_at > price) {
                parabola = parabola + change;
            }
            *error += parabola.at(price);
        }
        self.changes.clear();
    }
}

struct Fold<'a, 'b> {
    training: Points<'a>,
    held_out: &'a [HeldOut],
    /// By the point after each.
    seams: &'a mut [Seam],
    curve: &'a mut Curve<'b>,
}

impl Fold<'_, '_> {
    fn trace(&mut self) {
        let mut flat = (Moments::default(), Line::default());
        fusion::trace(self.training, &mut |fusion| {
            let (line, held) = (fusion.fused, self.undo(fusion));
            flat = (held.within, line);
            held
        });
        self.curve.add_changes(Parabola::error(flat.0, flat.1));
    }

    /// Notes what undoing `fusion` would add to the error.
    #[inline]
    fn undo(&mut self, Fusion { price, left, right, fused }: Fusion<Held>) -> Held {
        let (a, b, seam) = (left.kept, right.kept, right.first as usize);
        let in_gap = self.held_before(seam);
        let parts = [in_gap, b.within].into_iter().filter(|part| part.weight > 0.0);
        let within = parts.fold(a.within, Moments::joined);
        self.seams[seam] = Seam { price, line: fused, parts: [a.seam, b.seam] };
        let mut change = Parabola::error(a.within, left.line) + Parabola::error(b.within, right.line)
            - Parabola::error(within, fused);
        if in_gap.weight > 0.0 {
            change = change + self.follow_gap(seam, [left.line, right.line], in_gap);
        }
        self.curve.changes.push((price, change));
        if self.curve.changes.len() >= self.curve.batch {
            self.curve.add_changes(Parabola::default());
        }
        Held { within, seam: right.first }
    }

    #[inline]
    fn held_before(&self, point: usize) -> Moments {
        let place = point.saturating_sub(self.held_out[0].before) / (FOLDS - 1);
        let found = self.held_out.get(place).filter(|held| held.before == point);
        found.map_or(Moments::default(), |held| Moments { weight: held.share, mean: held.y, squares: 0.0 })
    }

    /// A point in an open gap is predicted from the segments on either side, which shrink as the price falls.
    /// Notes what each such step adds to its error, and gives the error before the first.
    fn follow_gap(&mut self, gap: usize, mut lines: [Line; 2], point: Moments) -> Parabola {
        let error_between = |[a, b]: [Line; 2]| {
            Parabola::error(
                point,
                Line { at_zero: (a.at_zero + b.at_zero) / 2.0, slope: (a.slope + b.slope) / 2.0 },
            )
        };
        let (first, mut parts) = (error_between(lines), self.seams[gap].parts);
        let mut error = first;
        while parts != [0, 0] {
            let [on_left, on_right] = parts.map(|seam| (self.seams[seam as usize].price, seam));
            let side = usize::from(on_right > on_left);
            let Seam { price, parts: inner, .. } = self.seams[parts[side] as usize];
            parts[side] = inner[1 - side];
            lines[side] = match parts[side] {
                0 => Segment::<()>::of_point(self.training, gap - 1 + side).line,
                seam => self.seams[seam as usize].line,
            };
            let before = std::mem::replace(&mut error, error_between(lines));
            self.curve.changes.push((price, error - before));
        }
        first
    }
}
