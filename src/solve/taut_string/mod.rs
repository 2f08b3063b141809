//! The l1 fit, as the slope of the shortest path through a tube around the running sum.
//!
//! Three searches find the path's corners. `sight` is quickest where they are close together, and
//! `contacts` where they are far apart. `chains` keeps the time near linear where both would be slow.

mod chains;
mod contacts;
mod sight;

use std::cell::LazyCell;

use super::points::{Points, Run, Weights};
use super::{larger, smaller};
use contacts::Blocks;
use sight::Sight;

/// Levels closer than this, relative to the sums behind them, differ only by rounding.
const ROUNDING: f64 = 2e-14;
/// Splits can be lopsided. Past this many, the chains take over.
const DEEPEST: u32 = 40;
/// Corners count as close together with one in every `CLOSE` points, over the last `RECENT` corners.
const CLOSE: usize = 48;
const RECENT: usize = 16;
/// Where sight gives up on close corners, as on a ramp, the chains take stretches up to this long.
const CHAINED: usize = 2048;

/// Where the path touches the ceiling (1) or the floor (-1), or ends between them (0).
#[derive(Clone, Copy)]
struct Corner {
    end: usize,
    side: i8,
}

/// The path as far as it is known.
struct Settled<'a> {
    y: &'a [f64],
    price: f64,
    bounds: (f64, f64),
    runs: Vec<Run>,
    corner: Corner,
    last: Edge,
}

/// A straight stretch of the path.
#[derive(Clone, Copy, Default)]
struct Edge {
    weight: f64,
    rise: f64,
    slope: f64,
    /// How far rounding may have moved the slope.
    doubt: f64,
}

impl Edge {
    #[inline]
    fn new(weight: f64, rise: f64, price: f64) -> Self {
        Self { weight, rise, slope: rise / weight, doubt: ROUNDING * (rise.abs() + price) / weight }
    }
}

impl Settled<'_> {
    /// `weight` and `sum` are of the points since the last corner alone, so no other rounding reaches the level.
    #[inline]
    fn reach(&mut self, to: Corner, (weight, sum): (f64, f64)) {
        let mut edge =
            Edge::new(weight, sum + self.price * f64::from(to.side - self.corner.side), self.price);
        // Rounding must leave no step between equal values, nor at a price where two segments just fuse.
        let is_level = self.y[self.corner.end.saturating_sub(1)] == self.y[self.corner.end]
            || (self.last.slope - edge.slope).abs() <= self.last.doubt + edge.doubt;
        if is_level && self.runs.pop().is_some() {
            edge = Edge::new(self.last.weight + weight, self.last.rise + edge.rise, self.price);
        }
        // Only weights too far apart to be added can put a level outside the data.
        self.runs.push(Run { end: to.end, level: smaller(larger(edge.slope, self.bounds.0), self.bounds.1) });
        (self.corner, self.last) = (to, edge);
    }

    fn has_close_corners(&self) -> bool {
        let first_recent = self.runs.len().checked_sub(RECENT + 1);
        first_recent.is_some_and(|k| self.corner.end - self.runs[k].end < RECENT * CLOSE)
    }
}

/// Minimises `½ Σ w (y − θ)² + price · Σ |θ_{i+1} − θ_i|`.
pub(super) fn solve(points: Points<impl Weights>, price: f64) -> Vec<Run> {
    if price == 0.0 {
        return points.one_run_each();
    }
    // Far above the price at which the fit is flat, sums of it would overflow.
    let price = price.min(1e200);
    let start = Corner { end: 0, side: 0 };
    let mut settled = Settled {
        y: points.y,
        price,
        bounds: points.bounds,
        runs: Vec::new(),
        corner: start,
        last: Edge::default(),
    };
    let blocks = LazyCell::new(|| Blocks::new(points));
    let mut sight = Sight::default();
    let mut pending = vec![(Corner { end: points.len(), side: 0 }, 0)];
    while let Some((to, depth)) = pending.pop() {
        let is_close = settled.has_close_corners();
        if (is_close || depth == 0) && sight.follow(points, to, &mut settled) {
            continue;
        }
        let from = settled.corner;
        if depth > DEEPEST || (is_close && settled.has_close_corners() && to.end - from.end <= CHAINED) {
            chains::follow(points, price, from, to, &mut |corner| {
                settled.reach(corner, blocks.sums(settled.corner.end, corner.end));
            });
            continue;
        }
        let sums = blocks.sums(from.end, to.end);
        match blocks.farthest_out(from, to, sums, price) {
            Some(corner) => pending.extend([(to, depth + 1), (corner, depth + 1)]),
            None => settled.reach(to, sums),
        }
    }
    settled.runs
}
