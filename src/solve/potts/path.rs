//! The l0 fit across prices.
//!
//! The optimal cost is concave in the price, with one straight piece for each solution. So two
//! prices with one solution settle all prices between them, and two solutions' lines cross at the
//! one price where any solution between them must show.

use super::Joined;
use super::lanes::{LANES, Lanes};
use crate::solve::points::{FOLDS, HeldOut, Points, Run};
use crate::solve::tuner::Boundary;
use crate::solve::{noise, potts};

const GRID: usize = 100;

/// Prices that fall geometrically from the total sum of squares to a tenth of the noise variance.
pub(in crate::solve) fn grid(points: Points) -> Vec<f64> {
    let whole = points.moments();
    let mean_weight = whole.weight / points.len() as f64;
    let noise = mean_weight * noise::variance(points.y.iter().copied());
    let lowest = if noise > 0.0 { noise / 10.0 } else { whole.squares * 1e-9 };
    let ratio = if lowest > 0.0 { (lowest / whole.squares).min(0.1) } else { 1.0 };
    (0..GRID).map(|k| whole.squares * ratio.powf(k as f64 / (GRID - 1) as f64)).collect()
}

/// `measure` of the fit at each of `prices`, solving only where the fit can differ.
fn sweep<T: Copy>(
    points: Points,
    prices: &[f64],
    min_length: usize,
    lanes: &mut Lanes,
    progress: &mut dyn FnMut(f64),
    mut measure: impl FnMut(&[Run]) -> T,
) -> Vec<T> {
    let mut joined = Joined::new(points, prices[prices.len() - 1], min_length);
    // The low prices each have a solution of their own, but short segments.
    let mut results = Vec::with_capacity(prices.len());
    for batch in prices[1..].as_rchunks::<LANES>().1.iter().rev().filter(|_| min_length == 1) {
        let Some(fits) = lanes.solve(joined.points.view(), batch) else { break };
        let have_parted = fits[0].len() < fits[2].len();
        for runs in fits.into_iter().rev() {
            joined.move_to_original(runs);
            results.push(measure(runs));
        }
        progress(results.len() as f64 / (prices.len() + 1) as f64);
        joined = joined.screened(prices[prices.len() - 1 - results.len()]);
        // Once solutions repeat, bisection passes over most prices.
        if !have_parted {
            break;
        }
    }
    // How many solves are left is not known, so each counts as one price.
    let mut solved = results.len();
    let mut solve = |joined: &Joined, k: usize| {
        let runs =
            joined.fit(prices[k], &mut |done| progress((solved as f64 + done) / (prices.len() + 1) as f64));
        solved += 1;
        (k, runs.len(), measure(&runs))
    };
    let mut low = solve(&joined, prices.len() - 1 - results.len());
    results.push(low.2);
    let mut pending = vec![(solve(&joined, 0), None)];
    while let Some((high, screened)) = pending.pop() {
        if high.1 == low.1 || low.0 <= high.0 + 1 {
            results.resize(prices.len() - high.0, high.2);
            (low, joined) = (high, screened.unwrap_or(joined));
        } else {
            let k = low.0.midpoint(high.0);
            let between = joined.screened(prices[k]);
            pending.extend([(high, screened), (solve(&between, k), Some(between))]);
        }
    }
    results.reverse();
    results
}

/// The cross-validation error at each of `prices`.
pub(in crate::solve) fn errors(
    points: Points,
    prices: &[f64],
    min_length: usize,
    progress: &mut dyn FnMut(f64),
) -> Vec<f64> {
    let (mut errors, mut lanes) = (vec![0.0; prices.len()], Lanes::default());
    for (fold, (training, held_out)) in points.folds().enumerate() {
        let mut progress = |done: f64| progress((fold as f64 + done) / FOLDS as f64);
        progress(0.0);
        let fold_errors = sweep(training.view(), prices, min_length, &mut lanes, &mut progress, |runs| {
            held_out_error(runs, &held_out)
        });
        errors.iter_mut().zip(fold_errors).for_each(|(total, error)| *total += error);
    }
    errors
}

fn held_out_error(runs: &[Run], held_out: &[HeldOut]) -> f64 {
    let mut run = 0;
    let mut level_at = |point: usize| {
        while runs[run].end <= point {
            run += 1;
        }
        runs[run].level
    };
    let miss = |point: &HeldOut| {
        point.share * ((level_at(point.before - 1) + level_at(point.before)) / 2.0 - point.y).powi(2)
    };
    held_out.iter().map(miss).sum()
}

/// A fit that is optimal at some price.
#[derive(Clone, Copy, Debug)]
struct Solution {
    changes: usize,
    squares: f64,
}

impl Solution {
    fn new(points: Points, runs: &[Run]) -> Self {
        let starts = std::iter::once(0).chain(runs.iter().map(|run| run.end));
        let squares =
            starts.zip(runs).map(|(start, run)| points.part(start..run.end).moments().squares).sum();
        Self { changes: runs.len() - 1, squares }
    }

    /// The price at which this costs as much as `finer`.
    fn crossing(self, finer: Self) -> f64 {
        ((self.squares - finer.squares) / (finer.changes - self.changes) as f64).max(0.0)
    }
}

/// The solutions found so far, by rising number of changes.
#[derive(Clone, Debug)]
pub(in crate::solve) struct Hull {
    min_length: usize,
    solutions: Vec<Solution>,
}

impl Hull {
    pub fn new(points: Points, min_length: usize) -> Self {
        let total = points.moments().squares;
        let mut hull = Self { min_length, solutions: vec![Solution { changes: 0, squares: total }] };
        // Not 0, at which equal neighbours would count as a change.
        hull.solve(points, total * 1e-30);
        hull
    }

    /// The number of changes at each of `prices`.
    pub fn counts(&mut self, points: Points, prices: &[f64], progress: &mut dyn FnMut(f64)) -> Vec<usize> {
        let found = sweep(points, prices, self.min_length, &mut Lanes::default(), progress, |runs| {
            Solution::new(points, runs)
        });
        for &solution in &found {
            self.remember(solution);
        }
        found.iter().map(|solution| solution.changes).collect()
    }

    /// Where the fit first has at most `changes`, as the price rises.
    pub fn boundary(&mut self, points: Points, changes: usize) -> Boundary {
        loop {
            let split = self.solutions.partition_point(|solution| solution.changes <= changes);
            let coarser = self.solutions[split - 1];
            let Some(&finer) = self.solutions.get(split) else {
                return Boundary { price: 0.0, above: coarser.changes, below: None };
            };
            let price = coarser.crossing(finer);
            let between = coarser.changes + 1..finer.changes;
            if between.is_empty() || !between.contains(&self.solve(points, price).changes) {
                return Boundary { price, above: coarser.changes, below: Some(finer.changes) };
            }
        }
    }

    fn solve(&mut self, points: Points, price: f64) -> Solution {
        let solution = Solution::new(points, &potts::solve(points, price, self.min_length, &mut |_| {}));
        self.remember(solution);
        solution
    }

    fn remember(&mut self, solution: Solution) {
        if let Err(place) = self.solutions.binary_search_by_key(&solution.changes, |known| known.changes) {
            self.solutions.insert(place, solution);
        }
    }
}
