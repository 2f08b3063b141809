//! What the solvers work on: values with positive weights and no gaps.

use std::ops::Range;

use wide::f64x2;

use super::Moments;

pub(super) const FOLDS: usize = 5;

/// A run of points at one level. It starts where the run before it ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Run {
    pub end: usize,
    pub level: f64,
}

pub(super) trait Weights: Copy {
    fn part(self, range: Range<usize>) -> Self;
    fn at(self, index: usize) -> f64;
}

impl Weights for &[f64] {
    #[inline]
    fn part(self, range: Range<usize>) -> Self {
        &self[range]
    }

    #[inline]
    fn at(self, index: usize) -> f64 {
        self[index]
    }
}

/// Weights of 1, which take no memory and which the compiler folds away.
#[derive(Clone, Copy)]
pub(super) struct Unweighted;

impl Weights for Unweighted {
    #[inline]
    fn part(self, _: Range<usize>) -> Self {
        self
    }

    #[inline]
    fn at(self, _: usize) -> f64 {
        1.0
    }
}

#[derive(Clone, Copy)]
pub(super) struct Points<'a, W = &'a [f64]> {
    pub y: &'a [f64],
    pub w: W,
    /// No value lies outside these.
    pub bounds: (f64, f64),
}

impl<'a, W: Weights> Points<'a, W> {
    #[inline]
    pub fn len(self) -> usize {
        self.y.len()
    }

    #[inline]
    pub fn part(self, range: Range<usize>) -> Self {
        Self { y: &self.y[range.clone()], w: self.w.part(range), bounds: self.bounds }
    }

    /// The values and the weights of the point at `index` and the next.
    #[inline]
    pub fn two_from(self, index: usize) -> (f64x2, f64x2) {
        ([self.y[index], self.y[index + 1]].into(), [self.w.at(index), self.w.at(index + 1)].into())
    }

    /// Each value with its weight.
    #[inline]
    pub fn pairs(self) -> impl DoubleEndedIterator<Item = (f64, f64)> + ExactSizeIterator + Clone {
        let Self { y, w, .. } = self.part(0..self.len());
        (0..y.len()).map(move |i| (y[i], w.at(i)))
    }

    /// The weight and the weighted sum.
    #[inline]
    pub fn sums(self) -> (f64, f64) {
        self.pairs().fold((0.0, 0.0), |(weight, sum), (y, w)| (weight + w, sum + w * y))
    }

    #[inline]
    pub fn moments(self) -> Moments {
        Moments::weighted(self.pairs())
    }

    /// The fit that follows the data.
    pub fn one_run_each(self) -> Vec<Run> {
        self.y.iter().enumerate().map(|(i, &level)| Run { end: i + 1, level }).collect()
    }

    /// The interleaved folds, each as its training points and the rest. Both ends always train.
    pub fn folds(self) -> impl Iterator<Item = (OwnedPoints, Vec<HeldOut>)> {
        let inner = self.len().saturating_sub(2);
        let count = inner.min(FOLDS);
        (0..count).map(move |fold| {
            let mut training = OwnedPoints::with_capacity(self.len(), self.bounds);
            let mut held = Vec::with_capacity(inner.div_ceil(FOLDS));
            for (i, (y, w)) in self.pairs().enumerate() {
                if (1..=inner).contains(&i) && (i - 1) % FOLDS == fold {
                    held.push(HeldOut { before: training.y.len(), y, share: w });
                } else {
                    training.push(y, w);
                }
            }
            let total = count as f64 * held.iter().map(|point| point.share).sum::<f64>();
            held.iter_mut().for_each(|point| point.share /= total);
            (training, held)
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct OwnedPoints {
    pub y: Vec<f64>,
    pub w: Vec<f64>,
    pub bounds: (f64, f64),
}

impl OwnedPoints {
    pub fn with_capacity(capacity: usize, bounds: (f64, f64)) -> Self {
        Self { y: Vec::with_capacity(capacity), w: Vec::with_capacity(capacity), bounds }
    }

    #[inline]
    pub fn push(&mut self, y: f64, w: f64) {
        self.y.push(y);
        self.w.push(w);
    }

    pub fn view(&self) -> Points<'_> {
        Points { y: &self.y, w: &self.w, bounds: self.bounds }
    }
}

/// A point left out of a fold. It lies just before the training point `before`.
#[derive(Clone, Copy)]
pub(super) struct HeldOut {
    pub before: usize,
    pub y: f64,
    /// Its share of the cross-validation error.
    pub share: f64,
}
