use super::{Moments, Penalty, SolveError, Steps, check_lambda, potts, taut_string};
use crate::limits::MAGNITUDE;

const HEAVIEST: f64 = 1e50;
pub(super) const FOLDS: usize = 5;

/// A run of points at one level. It starts where the run before it ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Run {
    pub end: usize,
    pub level: f64,
}

/// Values with positive weights and no gaps: what the solvers work on.
#[derive(Clone, Debug, Default)]
pub(super) struct Points {
    pub y: Vec<f64>,
    pub w: Vec<f64>,
    /// No value lies outside these.
    pub bounds: (f64, f64),
}

/// A point left out of a fold. It lies just before the training point `before`.
#[derive(Clone, Copy)]
pub(super) struct HeldOut {
    pub before: usize,
    pub y: f64,
    /// Its share of the cross-validation error.
    pub share: f64,
}

impl Points {
    pub fn len(&self) -> usize {
        self.y.len()
    }

    pub fn pairs(&self) -> impl DoubleEndedIterator<Item = (f64, f64)> + ExactSizeIterator + Clone + '_ {
        self.y.iter().copied().zip(self.w.iter().copied())
    }

    /// The weight and the weighted sum of some points.
    pub fn sums(&self, from: usize, to: usize) -> (f64, f64) {
        let pairs = self.y[from..to].iter().zip(&self.w[from..to]);
        pairs.fold((0.0, 0.0), |(weight, sum), (y, w)| (weight + w, sum + w * y))
    }

    pub fn moments(&self, from: usize, to: usize) -> Moments {
        Moments::weighted(self.y[from..to].iter().copied().zip(self.w[from..to].iter().copied()))
    }

    /// The interleaved folds, each as its training points and the rest. Both ends always train.
    pub fn folds(&self) -> impl Iterator<Item = (Points, Vec<HeldOut>)> + '_ {
        let inner = self.len().saturating_sub(2);
        let count = inner.min(FOLDS);
        (0..count).map(move |fold| {
            let (mut training, mut held) = (Points { bounds: self.bounds, ..Points::default() }, Vec::new());
            for (i, (y, w)) in self.pairs().enumerate() {
                if (1..=inner).contains(&i) && (i - 1) % FOLDS == fold {
                    held.push(HeldOut { before: training.len(), y, share: w });
                } else {
                    training.y.push(y);
                    training.w.push(w);
                }
            }
            let total = count as f64 * held.iter().map(|point| point.share).sum::<f64>();
            held.iter_mut().for_each(|point| point.share /= total);
            (training, held)
        })
    }
}

/// A checked series, centred and with its gaps closed up, ready to be fitted any number of times.
#[derive(Clone, Debug)]
pub struct Observed {
    len: usize,
    centre: f64,
    /// Where each point came from; `None` when nothing is missing.
    positions: Option<Vec<usize>>,
    pub(super) points: Points,
}

impl Observed {
    /// NaN, as a value or as a weight, marks a missing value.
    pub fn new(y: &[f64], weights: Option<&[f64]>) -> Result<Self, SolveError> {
        let (is_whole, (lowest, highest)) = survey(y);
        if lowest < -MAGNITUDE || highest > MAGNITUDE {
            let index = y.iter().position(|value| value.abs() > MAGNITUDE).unwrap_or(0);
            return Err(SolveError::Value { index, value: y[index] });
        }
        let given = weights.unwrap_or_default();
        if weights.is_some() && given.len() != y.len() {
            return Err(SolveError::WeightCount { weights: given.len(), values: y.len() });
        }
        if let Some(index) =
            given.iter().position(|&weight| !weight.is_nan() && !(0.0..=HEAVIEST).contains(&weight))
        {
            return Err(SolveError::Weight { index, weight: given[index] });
        }
        let w = weights.map_or_else(|| vec![1.0; y.len()], <[f64]>::to_vec);
        let positions: Option<Vec<usize>> = (!(is_whole && given.iter().all(|&weight| weight > 0.0)))
            .then(|| (0..y.len()).filter(|&i| !y[i].is_nan() && w[i] > 0.0).collect());
        let (mut values, w): (Vec<f64>, Vec<f64>) = match &positions {
            Some(kept) => kept.iter().map(|&i| (y[i], w[i])).unzip(),
            None => (y.to_vec(), w),
        };
        if values.is_empty() {
            return Err(SolveError::NoValues);
        }
        let (lowest, highest) = if positions.is_some() { survey(&values).1 } else { (lowest, highest) };
        let centre = centre_of(lowest, highest);
        if centre != 0.0 {
            values.iter_mut().for_each(|value| *value -= centre);
        }
        let points = Points { y: values, w, bounds: (lowest - centre, highest - centre) };
        Ok(Self { len: y.len(), centre, positions, points })
    }

    /// The fit at `lambda`. Only the l0 fit has a `min_length`.
    pub fn fit(&self, penalty: Penalty, lambda: f64, min_length: usize) -> Result<Steps, SolveError> {
        let price = check_lambda(lambda)? * self.price_per_lambda(penalty);
        let runs = match penalty {
            _ if min_length == 0 => return Err(SolveError::MinLength),
            Penalty::L1 => taut_string::solve(&self.points, price),
            Penalty::L0 => potts::solve(&self.points, price, min_length),
        };
        let position = |point: usize| self.positions.as_ref().map_or(point, |positions| positions[point]);
        let starts = std::iter::once(0).chain(runs.iter().map(|run| run.end));
        Ok(Steps::new(
            self.len,
            runs.iter().zip(starts).map(|(run, start)| (position(start), self.centre + run.level)),
        ))
    }

    /// The solvers put their price on half the sum of squares (l1) or on all of it (l0).
    pub(super) fn price_per_lambda(&self, penalty: Penalty) -> f64 {
        match penalty {
            Penalty::L1 => self.len as f64,
            Penalty::L0 => 2.0 * self.len as f64,
        }
    }
}

/// The value nearest zero if all share a sign and a size, else zero.
///
/// Within a factor of two, subtraction is exact, so a fit that follows the data gives it back
/// unchanged. Data that spreads wider than that has no offset worth removing.
fn centre_of(lowest: f64, highest: f64) -> f64 {
    let (near, far) = if lowest > 0.0 { (lowest, highest) } else { (highest, lowest) };
    if (1.0..=2.0).contains(&(far / near)) { near } else { 0.0 }
}

/// Whether no value is missing, and the lowest and highest of the others. Lanes let it be vectorised.
fn survey(values: &[f64]) -> (bool, (f64, f64)) {
    let (mut lows, mut highs, mut sums) = ([f64::INFINITY; 4], [f64::NEG_INFINITY; 4], [0.0; 4]);
    let mut take = |chunk: &[f64]| {
        for (lane, &value) in chunk.iter().enumerate() {
            lows[lane] = if lows[lane] > value { value } else { lows[lane] };
            highs[lane] = if highs[lane] < value { value } else { highs[lane] };
            sums[lane] += value;
        }
    };
    let (chunks, rest) = values.as_chunks::<4>();
    chunks.iter().for_each(|chunk| take(chunk));
    take(rest);
    let bounds =
        (lows.into_iter().fold(f64::INFINITY, f64::min), highs.into_iter().fold(f64::NEG_INFINITY, f64::max));
    (!sums.iter().any(|sum| sum.is_nan()), bounds)
}
