//! The l1 fit, as the slope of the shortest path through a tube around the running sum.
//!
//! From the last point where the path is settled, one chain of edges follows the tube's ceiling and
//! one its floor. Each point joins and leaves each chain once, so the time is linear on any input.

use super::observed::{Points, Run};

/// Levels closer than this, relative to the sums behind them, differ only by rounding.
const ROUNDING: f64 = 2e-14;

/// Where the path touches the ceiling (1) or the floor (-1), or ends between them (0).
#[derive(Clone, Copy)]
struct Corner {
    end: usize,
    side: i8,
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
    let count = points.len();
    if price == 0.0 {
        return points.y.iter().enumerate().map(|(i, &level)| Run { end: i + 1, level }).collect();
    }
    let (mean, flat_from) = flat_fit(points);
    if price >= flat_from {
        return vec![Run { end: count, level: mean }];
    }
    let (mut ceiling, mut floor) = (Chain::<1>::default(), Chain::<-1>::default());
    let mut settled = Vec::new();
    for (i, (y, w)) in points.pairs().enumerate() {
        // The tube opens after the first point and closes at the last.
        let widening = price * (f64::from(i == 0) - f64::from(i + 1 == count));
        ceiling.extend(Edge { end: i + 1, run: w, rise: w * y + widening });
        floor.extend(Edge { end: i + 1, run: w, rise: w * y - widening });
        ceiling.wrap_around(&mut floor, &mut settled);
        floor.wrap_around(&mut ceiling, &mut settled);
    }
    let (above, below) = (&ceiling.edges[ceiling.first..], &floor.edges[floor.first..]);
    let (rest, side) = if above.len() > below.len() { (above, 1) } else { (below, -1) };
    settled.extend(
        rest.iter().map(|edge| Corner { end: edge.end, side: if edge.end == count { 0 } else { side } }),
    );
    runs_between(&settled, points, price)
}

/// The weighted mean, and the least price at which it is the fit.
fn flat_fit(points: &Points) -> (f64, f64) {
    let (weight, sum) = points.sums(0, points.len());
    let mean = sum / weight;
    let (_, farthest) =
        points.pairs().take(points.len() - 1).fold((0.0, 0.0), |(drift, farthest), (y, w)| {
            let drift: f64 = drift + w * (y - mean);
            (drift, if drift.abs() > farthest { drift.abs() } else { farthest })
        });
    (mean, farthest)
}

/// Each level is summed afresh from its points, so that the chains' rounding does not reach it.
fn runs_between(corners: &[Corner], points: &Points, price: f64) -> Vec<Run> {
    let doubt = |edge: Edge| ROUNDING * (edge.rise.abs() + price) / edge.run;
    let level = |edge: Edge| edge.rise / edge.run;
    let mut edges: Vec<Edge> = Vec::with_capacity(corners.len());
    let mut from = Corner { end: 0, side: 0 };
    for &to in corners {
        let (run, sum) = points.sums(from.end, to.end);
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
    let (lowest, highest) = points.bounds;
    edges.into_iter().map(|edge| Run { end: edge.end, level: level(edge).max(lowest).min(highest) }).collect()
}
