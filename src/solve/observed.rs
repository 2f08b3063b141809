//! From a caller's series to the solvers' points, and from their runs back to its positions.

use std::borrow::Cow;

use wide::f64x2;

use super::points::{OwnedPoints, Points, Unweighted, Weights};
use super::{Penalty, SolveError, Steps, check_lambda, potts, taut_string};
use crate::limits::MAGNITUDE;

const HEAVIEST: f64 = 1e50;

/// A checked series, centred and with its gaps closed up, ready to be fitted any number of times.
#[derive(Clone, Debug)]
pub struct Observed {
    frame: Frame,
    points: OwnedPoints,
}

impl Observed {
    /// NaN, as a value or as a weight, marks a missing value.
    pub fn new(y: &[f64], weights: Option<&[f64]>) -> Result<Self, SolveError> {
        let Checked { frame, y, w, bounds } = Checked::new(y, weights)?;
        let w = w.map_or_else(|| vec![1.0; y.len()], Cow::into_owned);
        Ok(Self { frame, points: OwnedPoints { y: y.into_owned(), w, bounds } })
    }

    /// The fit at `lambda`. Only the l0 fit has a `min_length`.
    pub fn fit(&self, penalty: Penalty, lambda: f64, min_length: usize) -> Result<Steps, SolveError> {
        self.fit_reporting(penalty, lambda, min_length, &mut |_| {})
    }

    pub(super) fn fit_reporting(
        &self,
        penalty: Penalty,
        lambda: f64,
        min_length: usize,
        progress: &mut dyn FnMut(f64),
    ) -> Result<Steps, SolveError> {
        self.frame.fit(self.points(), penalty, lambda, min_length, progress)
    }

    pub(super) fn points(&self) -> Points<'_> {
        self.points.view()
    }

    pub(super) fn price_per_lambda(&self, penalty: Penalty) -> f64 {
        self.frame.price_per_lambda(penalty)
    }
}

/// As [`Observed`], but it copies only what it has to change.
pub(super) struct Checked<'a> {
    frame: Frame,
    y: Cow<'a, [f64]>,
    w: Option<Cow<'a, [f64]>>,
    bounds: (f64, f64),
}

impl<'a> Checked<'a> {
    pub fn new(y: &'a [f64], weights: Option<&'a [f64]>) -> Result<Self, SolveError> {
        let (len, (is_whole, (lowest, highest))) = (y.len(), survey(y));
        if lowest < -MAGNITUDE || highest > MAGNITUDE {
            let index = y.iter().position(|value| value.abs() > MAGNITUDE).unwrap_or(0);
            return Err(SolveError::Value { index, value: y[index] });
        }
        let all_weigh = weights.map_or(Ok(true), |weights| check_weights(weights, len))?;
        let positions: Option<Vec<usize>> = (!(is_whole && all_weigh))
            .then(|| (0..len).filter(|&i| !y[i].is_nan() && weights.is_none_or(|w| w[i] > 0.0)).collect());
        let without_gaps = |all: &'a [f64]| match &positions {
            Some(kept) => kept.iter().map(|&i| all[i]).collect(),
            None => Cow::Borrowed(all),
        };
        let (mut y, w) = (without_gaps(y), weights.map(without_gaps));
        if y.is_empty() {
            return Err(SolveError::NoValues);
        }
        let (lowest, highest) = if all_weigh { (lowest, highest) } else { survey(&y).1 };
        let centre = centre_of(lowest, highest);
        if centre != 0.0 {
            y = y.iter().map(|value| value - centre).collect();
        }
        Ok(Self {
            frame: Frame { len, centre, positions },
            y,
            w,
            bounds: (lowest - centre, highest - centre),
        })
    }

    pub fn fit(&self, penalty: Penalty, lambda: f64, min_length: usize) -> Result<Steps, SolveError> {
        let (y, bounds) = (&*self.y, self.bounds);
        match self.w.as_deref() {
            Some(w) => self.frame.fit(Points { y, w, bounds }, penalty, lambda, min_length, &mut |_| {}),
            None => {
                self.frame.fit(Points { y, w: Unweighted, bounds }, penalty, lambda, min_length, &mut |_| {})
            }
        }
    }
}

/// What was taken out of a series to make its points.
#[derive(Clone, Debug)]
struct Frame {
    len: usize,
    centre: f64,
    /// Where each point came from; `None` when nothing is missing.
    positions: Option<Vec<usize>>,
}

impl Frame {
    fn fit(
        &self,
        points: Points<impl Weights>,
        penalty: Penalty,
        lambda: f64,
        min_length: usize,
        progress: &mut dyn FnMut(f64),
    ) -> Result<Steps, SolveError> {
        let price = check_lambda(lambda)? * self.price_per_lambda(penalty);
        let runs = match penalty {
            _ if min_length == 0 => return Err(SolveError::MinLength),
            Penalty::L1 => taut_string::solve(points, price),
            Penalty::L0 => potts::solve(points, price, min_length, progress),
        };
        let position = |point: usize| self.positions.as_ref().map_or(point, |positions| positions[point]);
        let mut start = 0;
        let segments = runs
            .iter()
            .map(|run| (position(std::mem::replace(&mut start, run.end)), self.centre + run.level));
        Ok(Steps::new(self.len, segments))
    }

    /// The solvers put their price on half the sum of squares (l1) or on all of it (l0).
    fn price_per_lambda(&self, penalty: Penalty) -> f64 {
        match penalty {
            Penalty::L1 => self.len as f64,
            Penalty::L0 => 2.0 * self.len as f64,
        }
    }
}

/// Whether every weight is positive.
fn check_weights(weights: &[f64], values: usize) -> Result<bool, SolveError> {
    if weights.len() != values {
        return Err(SolveError::WeightCount { weights: weights.len(), values });
    }
    let (is_whole, (lightest, heaviest)) = survey(weights);
    let is_bad = |weight: &f64| !weight.is_nan() && !(0.0..=HEAVIEST).contains(weight);
    if (lightest < 0.0 || heaviest > HEAVIEST)
        && let Some(index) = weights.iter().position(is_bad)
    {
        return Err(SolveError::Weight { index, weight: weights[index] });
    }
    Ok(is_whole && lightest > 0.0)
}

/// The value nearest zero if all share a sign and a size, else zero.
///
/// Within a factor of two, subtraction is exact, so a fit that follows the data gives it back
/// unchanged. Data that spreads wider than that has no offset worth removing.
fn centre_of(lowest: f64, highest: f64) -> f64 {
    let (near, far) = if lowest > 0.0 { (lowest, highest) } else { (highest, lowest) };
    if (1.0..=2.0).contains(&(far / near)) { near } else { 0.0 }
}

/// Whether no value is missing, and the lowest and highest of the others.
fn survey(values: &[f64]) -> (bool, (f64, f64)) {
    let (chunks, rest) = values.as_chunks::<8>();
    let (mut lows, mut highs) = ([f64x2::splat(f64::INFINITY); 4], [f64x2::splat(f64::NEG_INFINITY); 4]);
    let mut sums = [f64x2::ZERO; 4];
    for chunk in chunks {
        for (lane, &two) in chunk.as_chunks::<2>().0.iter().enumerate() {
            lows[lane] = lows[lane].fast_min(two.into());
            highs[lane] = highs[lane].fast_max(two.into());
            sums[lane] += f64x2::from(two);
        }
    }
    let is_whole = !sums.iter().flat_map(|sum| sum.to_array()).chain(rest.iter().copied()).any(f64::is_nan);
    let widen = |(low, high): (f64, f64), &value: &f64| (low.min(value), high.max(value));
    // The quick minimum and maximum cannot be trusted with NaN.
    if !is_whole || chunks.is_empty() {
        return (is_whole, values.iter().fold((f64::INFINITY, f64::NEG_INFINITY), widen));
    }
    let [lows, highs] = [lows.into_iter().reduce(f64x2::fast_min), highs.into_iter().reduce(f64x2::fast_max)]
        .map(|ends| ends.unwrap_or_default().to_array());
    (true, lows.iter().chain(&highs).chain(rest).fold((values[0], values[0]), widen))
}
