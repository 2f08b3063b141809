//! The l0 fit. `screen` rules out most places for a change, and `pruning` chooses among the rest.
//! `lanes` and `path` solve at many prices.

mod lanes;
pub mod path;
mod pruning;
mod screen;

use super::points::{OwnedPoints, Points, Run, Weights};

/// Lighter weights than this underflow in the screen's sums.
const LIGHTEST_SCREENED: f64 = 1e-100;

/// Minimises `Σ w (y − θ)² + price · changes`, with at least `min_length` points in a segment.
pub(super) fn solve(
    points: Points<impl Weights>,
    price: f64,
    min_length: usize,
    progress: &mut dyn FnMut(f64),
) -> Vec<Run> {
    if price == 0.0 && min_length == 1 {
        return points.one_run_each();
    }
    Joined::new(points, price, min_length).fit(price, progress)
}

/// A series with the same best fits from some price up, in which each point stands for a run of the original's.
struct Joined {
    points: OwnedPoints,
    ends: Vec<u32>,
    min_length: usize,
}

impl Joined {
    fn new(points: Points<impl Weights>, price: f64, min_length: usize) -> Self {
        // The screen reasons by moving changes, which a least length may forbid.
        let ends = if min_length == 1 && points.pairs().all(|(_, w)| w >= LIGHTEST_SCREENED) {
            screen::possible_ends(points, price)
        } else {
            (1..=points.len() as u32).collect()
        };
        let (mut joined, mut start) = (OwnedPoints::with_capacity(ends.len(), points.bounds), 0);
        for &end in &ends {
            let run = points.part(std::mem::replace(&mut start, end as usize)..end as usize).moments();
            joined.push(run.mean, run.weight);
        }
        let is_halved = 2 * ends.len() < points.len();
        let once = Self { points: joined, ends, min_length };
        // Each pass gains less than the one before.
        if is_halved { once.screened(price) } else { once }
    }

    fn screened(&self, price: f64) -> Self {
        let mut next = Self::new(self.points.view(), price, self.min_length);
        next.ends.iter_mut().for_each(|end| *end = self.ends[*end as usize - 1]);
        next
    }

    fn fit(&self, price: f64, progress: &mut dyn FnMut(f64)) -> Vec<Run> {
        let mut runs = pruning::solve(self.points.view(), price, self.min_length, progress);
        self.move_to_original(&mut runs);
        runs
    }

    fn move_to_original(&self, runs: &mut [Run]) {
        runs.iter_mut().for_each(|run| run.end = self.ends[run.end - 1] as usize);
    }
}
