//! Corners found by looking along the tube from the last one.
//!
//! Each point narrows the range of slopes at which a line stays in the tube. When none is left, the
//! point that last narrowed it from the other side is a corner. The loop has no branch but its exit.

use wide::{CmpLe, f64x2};

use super::{Corner, Settled, smaller};
use crate::solve::points::{Points, Weights};

const FARTHEST: usize = 512;
/// Points are looked at again from each corner. Past this many looks for each, the search gives up.
const LOOKS: usize = 12;

pub(super) struct Sight {
    /// The weight and the weighted sum from the last corner to each point after it.
    sums: [(f64, f64); FARTHEST],
}

impl Default for Sight {
    fn default() -> Self {
        Self { sums: [(0.0, 0.0); FARTHEST] }
    }
}

impl Sight {
    /// Settles corners on the way to `to`, and says whether it got there.
    pub fn follow(&mut self, points: Points<impl Weights>, to: Corner, settled: &mut Settled) -> bool {
        let mut allowance = 2 * FARTHEST;
        loop {
            let from = settled.corner;
            let Some((corner, looks)) = self.next_corner(points, from, to, settled.price) else {
                return false;
            };
            let length = corner.end - from.end;
            settled.reach(corner, self.sums[length - 1]);
            if corner.end == to.end {
                return true;
            }
            let Some(left) = (allowance + LOOKS * length).checked_sub(looks) else { return false };
            allowance = left.min(4 * FARTHEST);
        }
    }

    /// The corner after `from`, if it is in sight, and how many points that took.
    #[inline]
    fn next_corner(
        &mut self,
        points: Points<impl Weights>,
        from: Corner,
        to: Corner,
        price: f64,
    ) -> Option<(Corner, usize)> {
        let length = to.end - from.end;
        // The first lane is the ceiling. The second is the floor, upside down.
        let mirror = f64x2::from([0.0, -0.0]);
        let rise_to = |side: i8| price * f64::from(side - from.side);
        let opening = f64x2::from([rise_to(1), -rise_to(-1)]);
        let (mut weight, mut sum) = (0.0, 0.0);
        let (mut steepest, mut set_by, mut count) = (f64x2::splat(f64::INFINITY), f64x2::ONE, f64x2::ZERO);
        let corner = |set_by: f64, side: i8| Corner { end: from.end + set_by as u32 as usize, side };
        let inner = points.part(from.end..from.end + (length - 1).min(FARTHEST));
        for (k, (y, w)) in inner.pairs().enumerate() {
            (weight, sum, count) = (weight + w, sum + w * y, count + 1.0);
            self.sums[k] = (weight, sum);
            let slopes = ((f64x2::splat(sum) ^ mirror) + opening) / weight;
            set_by = set_by.fast_max(slopes.cmp_le(steepest) & count);
            steepest = steepest.fast_min(slopes);
            let [ceiling, floor] = steepest.to_array();
            if ceiling + floor < 0.0 {
                let [above, below] = set_by.to_array();
                let side = i8::from(above < below) - i8::from(above >= below);
                return Some((corner(smaller(above, below), side), k + 1));
            }
        }
        let (y, w) = (points.y[to.end - 1], points.w.at(to.end - 1));
        (weight, sum) = (weight + w, sum + w * y);
        *self.sums.get_mut(length - 1)? = (weight, sum);
        let slope = (sum + rise_to(to.side)) / weight;
        let ([ceiling, floor], [above, below]) = (steepest.to_array(), set_by.to_array());
        let next = match slope {
            _ if slope > ceiling => corner(above, 1),
            _ if -slope > floor => corner(below, -1),
            _ => to,
        };
        Some((next, length))
    }
}
