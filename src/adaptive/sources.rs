//! The sources, made ready once for any number of targets on the same bins.

use std::cell::OnceCell;
use std::cmp::Ordering;

use super::noise;
use super::regressors::Regressors;
use super::target::magnitude;
use crate::model::Scale;
use crate::series::{Bins, Column};
use crate::solve::Moments;

/// What is worked out of the sources is kept, and none of it depends on a target.
pub struct Sources<'a> {
    pub(super) bins: &'a Bins,
    /// Those that vary, without their exact copies, in an order that depends only on their values.
    pub(super) distinct: Vec<Source<'a>>,
    pub(super) count: usize,
    regressors: [OnceCell<Regressors>; 2],
    lasting: OnceCell<f64>,
}

pub(super) struct Source<'a> {
    /// Its place among the columns, and those of its exact copies.
    pub places: Vec<usize>,
    pub column: &'a Column,
    /// The standard deviation of its bins' means.
    pub spread: f64,
    variance: OnceCell<Vec<f64>>,
}

impl<'a> Sources<'a> {
    pub fn new(bins: &'a Bins, columns: &'a [Column]) -> Self {
        let key = |k: usize| {
            let aligned = &columns[k].aligned;
            aligned
                .means
                .iter()
                .chain(aligned.values())
                .map(|value| if value.is_nan() { f64::NEG_INFINITY } else { *value })
        };
        let mut places: Vec<usize> = (0..columns.len()).collect();
        places.sort_by(|&a, &b| key(a).partial_cmp(key(b)).unwrap_or(Ordering::Equal));
        let source = |copies: &[usize]| {
            let column = &columns[copies[0]];
            let largest = magnitude(&column.aligned.means);
            let spread = largest
                * Moments::of(column.aligned.means.iter().map(|mean| mean / largest)).variance().sqrt();
            spread.is_normal().then(|| Source {
                places: copies.to_vec(),
                column,
                spread,
                variance: OnceCell::new(),
            })
        };
        let distinct = places.chunk_by(|&a, &b| key(a).eq(key(b))).filter_map(source).collect();
        Self {
            bins,
            distinct,
            count: columns.len(),
            regressors: Default::default(),
            lasting: OnceCell::new(),
        }
    }

    /// For a target on `scale`.
    pub(super) fn regressors(&self, scale: Scale) -> &Regressors {
        let is_log = matches!(scale, Scale::Log(_));
        self.regressors[usize::from(is_log)].get_or_init(|| Regressors::new(self, is_log))
    }

    /// Of the noise in one value, the share that lasts through its whole bin.
    pub(super) fn lasting(&self) -> f64 {
        *self.lasting.get_or_init(|| {
            noise::lasting(self.distinct.iter().map(|source| (&source.column.aligned, source.spread)))
        })
    }
}

impl Source<'_> {
    /// Its bins' means, over `unit`.
    pub fn means(&self, unit: f64) -> Vec<f64> {
        self.column.aligned.means.iter().map(|mean| mean / unit).collect()
    }

    /// The noise variance of each of those.
    pub fn variance(&self, unit: f64) -> Vec<f64> {
        let own = self
            .variance
            .get_or_init(|| noise::of_source(&self.column.aligned, &self.means(self.spread), self.spread));
        let factor = (self.spread / unit).powi(2);
        own.iter().map(|variance| variance * factor).collect()
    }
}
