//! The l1 fit's corners, found from the top down.
//!
//! Between two corners of the taut string, the point at which a straight line would leave the tube
//! farthest is a corner too. Most blocks of points provably do not hold it, and are passed over whole.

use super::observed::Points;
use super::taut_string::{Corner, follow};

const BLOCK: usize = 16;
/// Splits can be lopsided. Past this many, the chains take over, which keeps the time near linear.
const DEEPEST: u32 = 40;
/// With a corner in every `DENSE` points, over the last `RECENT` corners, the chains are quicker.
const DENSE: usize = 8;
const RECENT: usize = 16;

/// A block's sums, and how far its running sum can stray from the line between its ends.
#[derive(Clone, Copy)]
struct Block {
    weight: f64,
    sum: f64,
    bulge: f64,
}

impl Block {
    #[inline]
    fn new((y, w): (&[f64; BLOCK], &[f64; BLOCK])) -> Self {
        let (weight, sum) = (total(|i| w[i]), total(|i| w[i] * y[i]));
        let mean = sum / weight;
        let (_, bulge) = (0..BLOCK).fold((0.0, 0.0), |(drift, bulge), i| {
            let drift: f64 = drift + w[i] * (mean - y[i]);
            (drift, larger(drift.abs(), bulge))
        });
        Self { weight, sum, bulge }
    }
}

/// Over a block, in four running sums so that they can be vectorised.
#[inline]
fn total(term: impl Fn(usize) -> f64) -> f64 {
    let lanes: [f64; 4] =
        std::array::from_fn(|lane| (term(lane) + term(lane + 4)) + (term(lane + 8) + term(lane + 12)));
    (lanes[0] + lanes[2]) + (lanes[1] + lanes[3])
}

/// `f64::max` also handles NaN, which takes several instructions.
#[inline]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

pub(super) struct Tube<'a> {
    points: &'a Points,
    price: f64,
    blocks: Vec<Block>,
}

impl<'a> Tube<'a> {
    pub fn new(points: &'a Points, price: f64) -> Self {
        let blocks = points.y.as_chunks().0.iter().zip(points.w.as_chunks().0).map(Block::new).collect();
        Self { points, price, blocks }
    }

    /// The whole blocks among some points, unless they are too few to help.
    #[inline]
    fn blocks_within(from: usize, to: usize) -> Option<(usize, usize)> {
        (to - from >= 4 * BLOCK).then(|| (from.div_ceil(BLOCK), to / BLOCK))
    }

    /// The weight and the weighted sum of some points.
    pub fn sums(&self, from: usize, to: usize) -> (f64, f64) {
        let Some((first, last)) = Self::blocks_within(from, to) else { return self.points.sums(from, to) };
        let (head, tail) = (self.points.sums(from, first * BLOCK), self.points.sums(last * BLOCK, to));
        let ends = (head.0 + tail.0, head.1 + tail.1);
        self.blocks[first..last]
            .iter()
            .fold(ends, |(weight, sum), block| (weight + block.weight, sum + block.sum))
    }

    /// Every corner after the start, in order.
    pub fn corners(&self) -> Vec<Corner> {
        let (mut corners, mut from) = (Vec::<Corner>::new(), Corner { end: 0, side: 0 });
        let mut pending = vec![(Corner { end: self.points.len(), side: 0 }, 0)];
        while let Some((to, depth)) = pending.pop() {
            let is_dense =
                corners.len().checked_sub(RECENT).is_some_and(|k| from.end - corners[k].end < RECENT * DENSE);
            if depth > DEEPEST || is_dense {
                follow(self.points, self.price, from, to, &mut corners);
            } else if let Some(corner) = self.farthest_out(from, to) {
                pending.extend([(to, depth + 1), (corner, depth + 1)]);
                continue;
            } else {
                corners.push(to);
            }
            from = to;
        }
        corners
    }

    fn farthest_out(&self, from: Corner, to: Corner) -> Option<Corner> {
        let (weight, sum) = self.sums(from.end, to.end);
        let level = (sum + self.price * f64::from(to.side - from.side)) / weight;
        // How far the line runs above the running sum.
        let mut drift = self.price * f64::from(from.side);
        let (mut farthest, mut found) = (self.price, (0, 0.0));
        let mut search = |start: usize, end: usize, mut drift: f64, farthest: &mut f64| {
            for (i, (y, w)) in self.points.y[start..end].iter().zip(&self.points.w[start..end]).enumerate() {
                drift += w * (level - y);
                found =
                    std::hint::select_unpredictable(drift.abs() > *farthest, (start + i + 1, drift), found);
                *farthest = larger(drift.abs(), *farthest);
            }
            drift
        };
        let mut start = from.end;
        if let Some((first, last)) = Self::blocks_within(from.end, to.end - 1) {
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
