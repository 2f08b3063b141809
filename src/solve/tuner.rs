use std::ops::Range;

use super::potts::path::{self, Hull};
use super::{Observed, Penalty, SolveError, Steps, fusion, fusion_cv, noise};

/// Errors or prices closer than this, relatively, differ only by rounding.
const TIE: f64 = 1e-11;

/// Five-fold cross-validation over a grid of penalties.
#[derive(Clone, Debug, PartialEq)]
pub struct CrossValidation {
    /// Descending.
    pub lambdas: Vec<f64>,
    /// The mean squared error on held-out points, at each of `lambdas`.
    pub errors: Vec<f64>,
    /// Where the error is least. Ties go to the larger penalty.
    pub best: usize,
}

/// A price at which the number of changes steps, and that number on either side.
#[derive(Clone, Copy)]
pub(super) struct Boundary {
    pub price: f64,
    pub above: usize,
    pub below: Option<usize>,
}

/// One series under one penalty, at any λ. It keeps what it works out, so ask it again freely.
#[derive(Clone, Debug)]
pub struct Tuner {
    observed: Observed,
    penalty: Penalty,
    min_length: usize,
    knots: Option<Vec<f64>>,
    hull: Option<Hull>,
    validation: Option<CrossValidation>,
    counts: Option<Vec<usize>>,
}

impl Tuner {
    /// Only the l0 fit has a `min_length`.
    pub fn new(observed: Observed, penalty: Penalty, min_length: usize) -> Result<Self, SolveError> {
        if min_length == 0 {
            return Err(SolveError::MinLength);
        }
        Ok(Self { observed, penalty, min_length, knots: None, hull: None, validation: None, counts: None })
    }

    pub fn fit(&self, lambda: f64) -> Result<Steps, SolveError> {
        self.fit_reporting(lambda, &mut |_| {})
    }

    /// The same. `progress` hears the share done of an l0 fit, which on a smooth series can take long.
    pub fn fit_reporting(&self, lambda: f64, progress: &mut dyn FnMut(f64)) -> Result<Steps, SolveError> {
        self.observed.fit_reporting(self.penalty, lambda, self.min_length, progress)
    }

    /// `progress` hears the share done.
    pub fn cross_validation(&mut self, progress: &mut dyn FnMut(f64)) -> &CrossValidation {
        let validation = self.validation.take().unwrap_or_else(|| self.cross_validate(progress));
        self.validation.insert(validation)
    }

    /// The λ that cross-validation chooses.
    pub fn validated_lambda(&mut self, progress: &mut dyn FnMut(f64)) -> f64 {
        let validation = self.cross_validation(progress);
        validation.lambdas[validation.best]
    }

    /// The number of changes at each λ of the cross-validation.
    pub fn change_counts(&mut self) -> &[usize] {
        self.change_counts_reporting(&mut |_| {})
    }

    pub(crate) fn change_counts_reporting(&mut self, progress: &mut dyn FnMut(f64)) -> &[usize] {
        let counts = self.counts.take().unwrap_or_else(|| {
            let prices = self.grid();
            match self.penalty {
                Penalty::L1 => prices.iter().map(|&price| changes_at(self.knots(), price)).collect(),
                Penalty::L0 => {
                    let points = self.observed.points();
                    self.hull
                        .get_or_insert_with(|| Hull::new(points, self.min_length))
                        .counts(points, &prices, progress)
                }
            }
        });
        self.counts.insert(counts)
    }

    /// A λ that gives `changes`. Where none does, one that gives the nearest number, the lower on a tie.
    pub fn lambda_for(&mut self, changes: usize) -> f64 {
        let Boundary { above, below, .. } = self.boundary(changes);
        let nearest = below.filter(|below| below - changes < changes - above).unwrap_or(above);
        match self.lambdas_with(nearest) {
            Range { start, end } if end.is_infinite() => 1.25 * start,
            Range { start: 0.0, end } => end / 2.0,
            Range { start, end } => start.sqrt() * end.sqrt(),
        }
    }

    /// Every λ at which the fit has exactly `changes`.
    pub fn lambdas_with(&mut self, changes: usize) -> Range<f64> {
        let unit = self.observed.price_per_lambda(self.penalty);
        let end = changes.checked_sub(1).map_or(f64::INFINITY, |fewer| self.boundary(fewer).price);
        self.boundary(changes).price / unit..end / unit
    }

    fn boundary(&mut self, changes: usize) -> Boundary {
        if self.penalty == Penalty::L0 {
            let points = self.observed.points();
            return self
                .hull
                .get_or_insert_with(|| Hull::new(points, self.min_length))
                .boundary(points, changes);
        }
        let knots = self.knots();
        let price =
            knots.len().checked_sub(changes.saturating_add(1)).map_or(0.0, |last_fused| knots[last_fused]);
        let below =
            (price > 0.0).then(|| knots.len() - knots.partition_point(|&knot| knot < price * (1.0 - TIE)));
        Boundary { price, above: changes_at(knots, price), below }
    }

    fn knots(&mut self) -> &[f64] {
        self.knots.get_or_insert_with(|| fusion::knots(self.observed.points()))
    }

    /// The prices to cross-validate, descending.
    fn grid(&mut self) -> Vec<f64> {
        let mut prices = match self.penalty {
            Penalty::L1 => self.knots().iter().rev().copied().collect(),
            Penalty::L0 => path::grid(self.observed.points()),
        };
        prices.dedup();
        // Equal neighbours fuse at 0. That is no knot of the path, but it is the right price for noiseless steps.
        if prices.last() == Some(&0.0) && noise::variance(self.observed.points().y.iter().copied()) > 0.0 {
            prices.pop();
        }
        if prices.is_empty() { vec![0.0] } else { prices }
    }

    fn cross_validate(&mut self, progress: &mut dyn FnMut(f64)) -> CrossValidation {
        let prices = self.grid();
        let points = self.observed.points();
        let errors = match self.penalty {
            Penalty::L1 => fusion_cv::errors(points, &prices, progress),
            Penalty::L0 => path::errors(points, &prices, self.min_length, progress),
        };
        let least = errors.iter().copied().fold(f64::INFINITY, f64::min);
        let best = errors.iter().position(|&error| error <= least * (1.0 + TIE)).unwrap_or(0);
        let unit = self.observed.price_per_lambda(self.penalty);
        CrossValidation { lambdas: prices.into_iter().map(|price| price / unit).collect(), errors, best }
    }
}

fn changes_at(knots: &[f64], price: f64) -> usize {
    knots.len() - knots.partition_point(|&knot| knot <= price * (1.0 + TIE))
}
