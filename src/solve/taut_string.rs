//! The l1 fit, as the slope of the shortest path through a tube around the running sum.
//!
//! Where corners are few, `contacts` finds them from the top down. Where they are many, one chain of edges
//! follows the tube's ceiling and one its floor, and each point joins and leaves each chain once.

use super::contacts::Tube;
use super::observed::{Points, Run};

/// Levels closer than this, relative to the sums behind them, differ only by rounding.
const ROUNDING: f64 = 2e-14;

/// Where the path touches the ceiling (1) or the floor (-1), or ends between them (0).
#[derive(Clone, Copy)]
pub(super) struct Corner {
    pub end: usize,
    pub side: i8,
}

#[derive(Clone, Copy)]
struct Edge {
    end: usize,
    run: f64,
    rise: f64,
}

impl Edge {
    /// Positive when this edge is steeper than `other`.
    #[inline]
    fn steeper_by(self, other: Self) -> f64 {
        self.rise * other.run - other.rise * self.run
    }
}

/// `SIDE` is 1 for the ceiling, whose slopes rise, and -1 for the floor, whose slopes fall.
#[derive(Default)]
struct Chain<const SIDE: i8> {
    edges: Vec<Edge>,
    first: usize,
}

impl<const SIDE: i8> Chain<SIDE> {
    #[inline]
    fn extend(&mut self, mut edge: Edge) {
        while let Some(&last) = self.edges[self.first..].last() {
            if f64::from(SIDE) * edge.steeper_by(last) > 0.0 {
                break;
            }
            edge.run += last.run;
            edge.rise += last.rise;
            self.edges.pop();
        }
        if self.edges.len() == self.first {
            self.edges.clear();
            self.first = 0;
        }
        self.edges.push(edge);
    }

    /// Where this chain has become one edge that cuts through `other`, the path must follow `other`.
    #[inline]
    fn wrap_around<const OTHER: i8>(&mut self, other: &mut Chain<OTHER>, settled: &mut Vec<Corner>) {
        let [edge] = &mut self.edges[self.first..] else { return };
        while let [next, _, ..] = other.edges[other.first..] {
            if f64::from(SIDE) * edge.steeper_by(next) >= 0.0 {
                break;
            }
            edge.run -= next.run;
            edge.rise -= next.rise;
            settled.push(Corner { end: next.end, side: OTHER });
            other.first += 1;
        }
    }
}

/// Minimises `½ Σ w (y − θ)² + price · Σ |θ_{i+1} − θ_i|`.
pub(super) fn solve(points: &Points, price: f64) -> Vec<Run> {
    if price == 0.0 {
        return points.y.iter().enumerate().map(|(i, &level)| Run { end: i + 1, level }).collect();
    }
    // Far above the price at which the fit is flat, sums of it would overflow.
    let price = price.min(1e200);
    let tube = Tube::new(points, price);
    runs_between(&tube.corners(), &tube, points.bounds, price)
}

/// Adds the corners after `from`, up to `to`, in linear time.
pub(super) fn follow(points: &Points, price: f64, from: Corner, to: Corner, settled: &mut Vec<Corner>) {
    let (mut ceiling, mut floor) = (Chain::<1>::default(), Chain::<-1>::default());
    for (i, (y, w)) in points.pairs().enumerate().take(to.end).skip(from.end) {
        // The tube opens from the first corner and closes to the last.
        let (opens, closes) = (i8::from(i == from.end), i8::from(i + 1 == to.end));
        let widening = |side: i8| price * f64::from(opens * (side - from.side) + closes * (to.side - side));
        ceiling.extend(Edge { end: i + 1, run: w, rise: w * y + widening(1) });
        floor.extend(Edge { end: i + 1, run: w, rise: w * y + widening(-1) });
        ceiling.wrap_around(&mut floor, settled);
        floor.wrap_around(&mut ceiling, settled);
    }
    let (above, below) = (&ceiling.edges[ceiling.first..], &floor.edges[floor.first..]);
    let (rest, side) = if above.len() > below.len() { (above, 1) } else { (below, -1) };
    settled
        .extend(rest.iter().map(|edge| if edge.end == to.end { to } else { Corner { end: edge.end, side } }));
}

/// Each level is summed afresh from its points, so that the search's rounding does not reach it.
fn runs_between(corners: &[Corner], tube: &Tube, (lowest, highest): (f64, f64), price: f64) -> Vec<Run> {
    let doubt = |edge: Edge| ROUNDING * (edge.rise.abs() + price) / edge.run;
    let level = |edge: Edge| edge.rise / edge.run;
    let mut edges: Vec<Edge> = Vec::with_capacity(corners.len());
    let mut from = Corner { end: 0, side: 0 };
    for &to in corners {
        let (run, sum) = tube.sums(from.end, to.end);
        let edge = Edge { end: to.end, run, rise: sum + price * f64::from(to.side - from.side) };
        match edges.last_mut() {
            // At a price where two segments just fuse, rounding must not leave a step between them.
            Some(last) if (level(*last) - level(edge)).abs() <= doubt(*last) + doubt(edge) => {
                *last = Edge { end: edge.end, run: last.run + edge.run, rise: last.rise + edge.rise };
            }
            _ => edges.push(edge),
        }
        from = to;
    }
    // Only weights too far apart to be added can put a level outside the data.
    edges.into_iter().map(|edge| Run { end: edge.end, level: level(edge).max(lowest).min(highest) }).collect()
}
