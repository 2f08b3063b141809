//! Corners found from the top down.
//!
//! Between two corners, the point at which a straight line would leave the tube farthest is a corner
//! too. Most blocks of points provably do not hold it, and are passed over whole.

use wide::f64x2;

use super::{Corner, larger};
use crate::solve::points::{Points, Weights};

const BLOCK: usize = 32;

/// A block's sums, and a bound on how far its running sum strays from the line between its ends.
#[derive(Clone, Copy)]
struct Block {
    weight: f64,
    sum: f64,
    bulge: f64,
}

impl Block {
    #[inline]
    fn new(points: Points<impl Weights>) -> Self {
        let (weight, sum) = (total(points, |_, w| w), total(points, |y, w| w * y));
        let mean = sum / weight;
        Self { weight, sum, bulge: total(points, |y, w| w * (y - mean).abs()) / 2.0 }
    }
}

/// Over a block, in eight running sums.
#[inline]
fn total(points: Points<impl Weights>, term: impl Fn(f64x2, f64x2) -> f64x2) -> f64 {
    let at = |index: usize| {
        let (y, w) = points.two_from(index);
        term(y, w)
    };
    let mut lanes = [at(0), at(2), at(4), at(6)];
    for k in 4..BLOCK / 2 {
        lanes[k % 4] += at(2 * k);
    }
    let [even, odd] = ((lanes[0] + lanes[2]) + (lanes[1] + lanes[3])).to_array();
    even + odd
}

pub(super) struct Blocks<'a, W> {
    points: Points<'a, W>,
    blocks: Vec<Block>,
}

impl<'a, W: Weights> Blocks<'a, W> {
    pub fn new(points: Points<'a, W>) -> Self {
        let block = |k: usize| Block::new(points.part(k * BLOCK..k * BLOCK + BLOCK));
        Self { points, blocks: (0..points.len() / BLOCK).map(block).collect() }
    }

    /// The whole blocks among some points, unless they are too few to help.
    #[inline]
    fn within(from: usize, to: usize) -> Option<(usize, usize)> {
        (to - from >= 2 * BLOCK).then(|| (from.div_ceil(BLOCK), to / BLOCK))
    }

    /// The weight and the weighted sum of some points.
    pub fn sums(&self, from: usize, to: usize) -> (f64, f64) {
        let Some((first, last)) = Self::within(from, to) else { return self.points.part(from..to).sums() };
        let (head, tail) =
            (self.points.part(from..first * BLOCK).sums(), self.points.part(last * BLOCK..to).sums());
        let ends = (head.0 + tail.0, head.1 + tail.1);
        self.blocks[first..last]
            .iter()
            .fold(ends, |(weight, sum), block| (weight + block.weight, sum + block.sum))
    }

    pub fn farthest_out(
        &self,
        from: Corner,
        to: Corner,
        (weight, sum): (f64, f64),
        price: f64,
    ) -> Option<Corner> {
        let level = (sum + price * f64::from(to.side - from.side)) / weight;
        // How far the line runs above the running sum.
        let mut drift = price * f64::from(from.side);
        let (mut farthest, mut found) = (price, (0, 0.0));
        let mut search = |start: usize, end: usize, mut drift: f64, farthest: &mut f64| {
            for (i, (y, w)) in self.points.part(start..end).pairs().enumerate() {
                drift += w * (level - y);
                found =
                    std::hint::select_unpredictable(drift.abs() > *farthest, (start + i + 1, drift), found);
                *farthest = larger(drift.abs(), *farthest);
            }
            drift
        };
        let mut start = from.end;
        if let Some((first, last)) = Self::within(from.end, to.end - 1) {
            drift = search(start, first * BLOCK, drift, &mut farthest);
            let across = |drift: f64, block: &Block| drift + (block.weight * level - block.sum);
            let (_, reached) =
                self.blocks[first..last].iter().fold((drift, farthest), |(drift, reached), block| {
                    (across(drift, block), larger(across(drift, block).abs(), reached))
                });
            for (k, block) in self.blocks[first..last].iter().enumerate() {
                let after = across(drift, block);
                if larger(drift.abs(), after.abs()) + block.bulge >= reached {
                    search((first + k) * BLOCK, (first + k + 1) * BLOCK, drift, &mut farthest);
                }
                drift = after;
            }
            start = last * BLOCK;
        }
        search(start, to.end - 1, drift, &mut farthest);
        let (end, drift) = found;
        (end > 0).then_some(Corner { end, side: if drift > 0.0 { 1 } else { -1 } })
    }
}
