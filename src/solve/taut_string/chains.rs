//! Corners in linear time, whatever the data.
//!
//! One chain of edges follows the tube's ceiling and one its floor, and each point joins and leaves each once.

use super::Corner;
use crate::solve::points::{Points, Weights};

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
    fn wrap_around<const OTHER: i8>(&mut self, other: &mut Chain<OTHER>, settle: &mut impl FnMut(Corner)) {
        let [edge] = &mut self.edges[self.first..] else { return };
        while let [next, _, ..] = other.edges[other.first..] {
            if f64::from(SIDE) * edge.steeper_by(next) >= 0.0 {
                break;
            }
            edge.run -= next.run;
            edge.rise -= next.rise;
            settle(Corner { end: next.end, side: OTHER });
            other.first += 1;
        }
    }
}

/// Settles the corners after `from`, up to `to`.
pub(super) fn follow(
    points: Points<impl Weights>,
    price: f64,
    from: Corner,
    to: Corner,
    settle: &mut impl FnMut(Corner),
) {
    let (mut ceiling, mut floor) = (Chain::<1>::default(), Chain::<-1>::default());
    for (i, (y, w)) in (from.end..).zip(points.part(from.end..to.end).pairs()) {
        // The tube opens from the first corner and closes to the last.
        let (opens, closes) = (i8::from(i == from.end), i8::from(i + 1 == to.end));
        let widening = |side: i8| price * f64::from(opens * (side - from.side) + closes * (to.side - side));
        ceiling.extend(Edge { end: i + 1, run: w, rise: w * y + widening(1) });
        floor.extend(Edge { end: i + 1, run: w, rise: w * y + widening(-1) });
        ceiling.wrap_around(&mut floor, settle);
        floor.wrap_around(&mut ceiling, settle);
    }
    let (above, below) = (&ceiling.edges[ceiling.first..], &floor.edges[floor.first..]);
    let (rest, side) = if above.len() > below.len() { (above, 1) } else { (below, -1) };
    for edge in rest {
        settle(if edge.end == to.end { to } else { Corner { end: edge.end, side } });
    }
}
