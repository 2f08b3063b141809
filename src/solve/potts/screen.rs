//! Rules out places at which no best l0 fit changes, at a given price or any higher one.
//!
//! A change must gain nothing by moving or by going. Take the means of the nearest 1, 2, … points on
//! each side of a rise, as far as its two segments reach.
//! - It would gain by moving unless every mean on the left is below every mean on the right.
//! - If both segments are short, their means are among these, and the rise must be worth its price.
//! - If only one is, of weight `a`, let `b` be the weight of the `REACH` points on the other side, and `d` the
//!   step to their mean. As the change gains nothing by moving past them, the rise is at most
//!   `d (1 + √p)` for `p = a / (a + b)`. So `a d² (1 + √p)²` must reach the price.

use wide::{CmpGe, CmpLt, f64x2};

use crate::solve::points::{Points, Weights};

/// How many points are looked at on each side.
const REACH: usize = 4;
const LAST: usize = REACH - 1;

/// The ends of the runs of points within which no best fit changes.
pub(super) fn possible_ends(points: Points<impl Weights>, price: f64) -> Vec<u32> {
    // Those too near either end of the series to be judged all stay.
    let mut is_possible = vec![true; points.len()];
    let judged = is_possible.get_mut(LAST..points.len().saturating_sub(REACH)).unwrap_or_default();
    for (k, pair) in judged.as_chunks_mut().0.iter_mut().enumerate() {
        let verdicts = can_change(points.part(2 * k..2 * k + 2 * REACH + 1), price).move_mask();
        *pair = [verdicts & 1 != 0, verdicts & 2 != 0];
    }
    // A loop of its own, so that no verdict waits for the one before it.
    let (mut ends, mut kept) = (vec![0; points.len()], 0);
    for (end, is_possible) in (1..).zip(is_possible) {
        ends[kept] = end;
        kept += usize::from(is_possible);
    }
    ends.truncate(kept);
    ends
}

/// The nearest 1, 2, … points on one side of a change, turned over if need be so that the change is a rise.
struct Side {
    /// The price over the weight. A squared step is worth the price when it reaches the sum of its sides' hurdles.
    hurdles: [f64x2; REACH],
    means: [f64x2; REACH],
    /// Of the means so far, the one nearest to the other side's.
    nearest: [f64x2; REACH],
}

impl Side {
    #[inline(always)]
    fn new(
        point: impl Fn(usize) -> (f64x2, f64x2),
        turn: f64x2,
        nearer: fn(f64x2, f64x2) -> f64x2,
        price: f64,
    ) -> Self {
        let (y, w) = point(0);
        let mut side = Self {
            hurdles: [price * (f64x2::ONE / w); REACH],
            means: [y ^ turn; REACH],
            nearest: [y ^ turn; REACH],
        };
        let (mut weight, mut sum) = (w, w * y);
        for k in 1..REACH {
            let (y, w) = point(k);
            sum += w * y;
            weight += w;
            side.hurdles[k] = price * (f64x2::ONE / weight);
            side.means[k] = (sum * (f64x2::ONE / weight)) ^ turn;
            side.nearest[k] = nearer(side.nearest[k - 1], side.means[k]);
        }
        side
    }

    /// Whether the first `k + 1` points can be a whole segment, beside a long one on the `other` side.
    #[inline(always)]
    fn can_end_at(&self, k: usize, other: &Self) -> f64x2 {
        let (own, others, step) = (self.hurdles[k], other.hurdles[LAST], self.means[k] - other.means[LAST]);
        // (1 + √p)² is at most 1.6 + 2.67 p, which needs no root.
        (step * step * (1.6 * own + 4.27 * others)).cmp_ge(own * (own + others))
    }
}

/// For the two places in the middle of `window`.
#[inline(always)]
fn can_change(window: Points<impl Weights>, price: f64) -> f64x2 {
    let turn = (window.two_from(REACH).0 - window.two_from(LAST).0) & f64x2::splat(-0.0);
    let left = Side::new(|k| window.two_from(LAST - k), turn, f64x2::fast_max, price);
    let right = Side::new(|k| window.two_from(REACH + k), turn, f64x2::fast_min, price);
    let stays = |i: usize, j: usize| left.nearest[i].cmp_lt(right.nearest[j]);
    let mut is_possible = stays(LAST, LAST);
    for i in 0..LAST {
        is_possible |= left.can_end_at(i, &right) & stays(i, LAST);
        is_possible |= right.can_end_at(i, &left) & stays(LAST, i);
        for j in 0..LAST {
            let step = right.means[j] - left.means[i];
            is_possible |= (step * step).cmp_ge(left.hurdles[i] + right.hurdles[j]);
        }
    }
    is_possible
}
