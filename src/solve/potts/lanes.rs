//! The l0 fit at several low prices at once.
//!
//! At a low price segments are short, so the plain recursion over recent starts is quick, and
//! every price can share each segment's cost. A start is dropped by the rule of PELT.

use std::array::from_fn;
use std::hint::select_unpredictable;
use std::ops::{Add, Div, Mul, Sub};

use wide::{CmpLe, f64x2};

use crate::solve::points::{Points, Run};

pub(super) const LANES: usize = 8;
const PAIRS: usize = LANES / 2;
/// With more starts alive than this, on average, one functional pruning for each price is quicker.
const MOST_STARTS: usize = 240;

/// Starts are dropped only this often, as the number that go is hard for the processor to predict.
const BETWEEN_DROPS: usize = 4;

type Costs = [f64x2; PAIRS];

/// A segment that grows backwards, with its values taken from its last one.
#[derive(Clone, Copy, Default)]
struct Tail<T> {
    weight: T,
    sum: T,
    squares: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Div<Output = T>> Tail<T> {
    /// Takes in a point, and gives the mean and the sum of squares about it.
    #[inline(always)]
    fn grow(&mut self, gap: T, w: T) -> (T, T) {
        *self =
            Self { weight: self.weight + w, sum: self.sum + w * gap, squares: self.squares + w * gap * gap };
        let mean = self.sum / self.weight;
        (mean, self.squares - self.sum * mean)
    }
}

/// Its memory serves batch after batch.
#[derive(Default)]
pub(super) struct Lanes {
    /// For each prefix, its least cost with the price of the change after it.
    best: Vec<Costs>,
    squares_from: Vec<f64>,
    fits: [Vec<Run>; LANES],
}

impl Lanes {
    /// The fit at each price, unless segments prove too long for this to pay.
    pub fn solve(&mut self, points: Points, prices: &[f64; LANES]) -> Option<[&mut [Run]; LANES]> {
        let price: Costs = from_fn(|k| f64x2::from([prices[2 * k], prices[2 * k + 1]]));
        self.find_costs(points, price).then(|| self.trace_back(points, price))
    }

    fn find_costs(&mut self, points: Points, price: Costs) -> bool {
        self.best.resize(points.len() + 1, [f64x2::ZERO; PAIRS]);
        self.squares_from.resize(points.len(), 0.0);
        let (best, squares_from) = (&mut self.best[..], &mut self.squares_from[..]);
        let (mut oldest, mut work) = (0, 0);
        for end in 1..=points.len() {
            let (mut least, mut tail) = ([f64x2::splat(f64::INFINITY); PAIRS], Tail::default());
            let origin = points.y[end - 1];
            let starts =
                points.part(oldest..end).pairs().zip(&best[oldest..end]).zip(&mut squares_from[oldest..end]);
            for (((y, w), before), squares) in starts.rev() {
                (_, *squares) = tail.grow(y - origin, w);
                least = from_fn(|k| least[k].fast_min(before[k] + *squares));
            }
            best[end] = from_fn(|k| least[k] + price[k]);
            if end.is_multiple_of(BETWEEN_DROPS) {
                work += (end - oldest) * BETWEEN_DROPS;
                if work > MOST_STARTS * (end + MOST_STARTS) {
                    return false;
                }
                let is_beaten = |start: usize| {
                    let lanes = (0..PAIRS).map(|k| best[end][k].cmp_le(best[start][k] + squares_from[start]));
                    lanes.reduce(|a, b| a & b).is_some_and(f64x2::all)
                };
                oldest = (oldest..end).find(|&start| !is_beaten(start)).unwrap_or(end);
            }
        }
        true
    }

    /// The same arithmetic gives the same cost, to the bit, so each segment's start can be found again.
    /// All lanes step back together, without a branch.
    fn trace_back(&mut self, points: Points, price: Costs) -> [&mut [Run]; LANES] {
        let (count, best) = (points.len(), &self.best[..]);
        let mut fits = self.fits.each_mut().map(|fit| {
            fit.resize(count, Run { end: 0, level: 0.0 });
            (&mut fit[..], count)
        });
        let (mut tails, mut origins) = ([Tail::<f64x2>::default(); PAIRS], [f64x2::ZERO; PAIRS]);
        let (mut wanted, mut is_complete) = (best[count], [!f64x2::ZERO; PAIRS]);
        for (start, (y, w)) in points.pairs().enumerate().rev() {
            for k in 0..PAIRS {
                let (Tail { weight, sum, squares }, goes_on) = (tails[k], !is_complete[k]);
                tails[k] = Tail { weight: weight & goes_on, sum: sum & goes_on, squares: squares & goes_on };
                origins[k] = goes_on.blend(origins[k], y.into());
                let (mean, squares) = tails[k].grow(y - origins[k], w.into());
                for (half, level) in (origins[k] + mean).to_array().into_iter().enumerate() {
                    let (fit, place) = &mut fits[2 * k + half];
                    let is_new = goes_on.move_mask() >> half & 1 == 0;
                    *place -= usize::from(is_new);
                    fit[*place] =
                        Run { end: select_unpredictable(is_new, start + 1, fit[*place].end), level };
                }
                is_complete[k] = (best[start][k] + squares + price[k]).cmp_le(wanted[k]);
                wanted[k] = is_complete[k].blend(best[start][k], wanted[k]);
            }
        }
        fits.map(|(fit, first)| &mut fit[first..])
    }
}
