//! A guess at the target's shape, made by pooling sources.

use super::levels::{self, Level, OUTLIERS};
use super::noise;
use super::prepared::Prepared;
use crate::solve::posterior::Noisy;

/// A guide is trusted across a gap in its sources no longer than this many bins, or a fiftieth of them all.
const LONGEST_BRIDGE: usize = 3;

/// A weighted mean of sources, bin by bin.
pub(super) struct Pool {
    sums: Vec<f64>,
    totals: Vec<f64>,
    /// The variance of `sums`.
    variances: Vec<f64>,
    /// The sum of the squared weights.
    squares: f64,
    pub steadfast: usize,
    /// For each source in it: its index, and its weight in each bin.
    pub members: Vec<(usize, Vec<f32>)>,
}

impl Pool {
    pub fn new(len: usize) -> Self {
        Self {
            sums: vec![0.0; len],
            totals: vec![0.0; len],
            variances: vec![0.0; len],
            squares: 0.0,
            steadfast: 0,
            members: Vec::new(),
        }
    }

    /// `entry` gives a bin's value, variance and weight. A missing value is passed over.
    pub fn add(&mut self, source: usize, entry: impl Fn(usize) -> (f64, f64, f64)) {
        let mut weights = vec![0.0; self.sums.len()];
        for (i, own) in weights.iter_mut().enumerate() {
            let (value, variance, weight) = entry(i);
            if !value.is_nan() {
                self.sums[i] += weight * value;
                self.totals[i] += weight;
                self.variances[i] += weight * weight * variance;
                self.squares += weight * weight;
                *own = weight as f32;
            }
        }
        self.members.push((source, weights));
    }

    /// The pooled values and their variances. A bin with under `least` of the usual weight is a gap.
    pub fn mean(&self, least: f64) -> (Vec<f64>, Vec<f64>) {
        let usual = self.totals.iter().sum::<f64>() / self.totals.len() as f64;
        let bin = |i: usize| match self.totals[i] {
            total if total > least * usual => (self.sums[i] / total, self.variances[i] / (total * total)),
            _ => (f64::NAN, 1.0),
        };
        let (values, mut variance): (Vec<f64>, Vec<f64>) = (0..self.sums.len()).map(bin).unzip();
        // Sources whose noise is shared pool to less than their number promises.
        let factor = noise::believed(noise::factor(&values, &variance)).max(1.0);
        variance.iter_mut().for_each(|variance| *variance = (*variance * factor).max(noise::LEAST_VARIANCE));
        (values, variance)
    }

    /// How many sources of equal weight it is worth.
    fn size(&self) -> f64 {
        self.totals.iter().map(|total| total * total).sum::<f64>() / self.squares
    }

    /// A spike that many sources show is a short segment, and not an outlier.
    pub fn outliers(&self) -> f64 {
        (0.1 * OUTLIERS).powf(self.size().clamp(1.0, 4.0))
    }
}

pub(super) struct Guide {
    /// Whether the sources were taken in the target's units, as they are.
    pub is_same_units: bool,
    pub log_prior: f64,
    pub pooled: Vec<f64>,
    pub variance: Vec<f64>,
    pub outliers: f64,
    /// How far the sources bear each other out: 0 if it rests on one, and 1 if on half of them or more.
    pub support: f64,
    /// Its sources that agree with it nearly everywhere.
    pub steadfast: usize,
    pub level: Level,
    /// The bins that its sources cover. Elsewhere the target is on its own.
    pub is_covered: Vec<bool>,
    /// For each source in it: its index, and its share in each bin.
    pub members: Vec<(usize, Vec<f32>)>,
}

impl Guide {
    pub fn new(mut pool: Pool, prepared: &Prepared, is_same_units: bool, log_prior: f64) -> Self {
        let ((pooled, variance), outliers) = (pool.mean(1e-4), pool.outliers());
        let level = levels::smooth(Noisy { y: &pooled, variance: &variance }, outliers, prepared.effort);
        let support = (2.0 * (pool.size() - 1.0) / prepared.sources.len() as f64).clamp(0.0, 1.0);
        let bridge = LONGEST_BRIDGE.max(pooled.len() / 50);
        let stretches = pooled.chunk_by(|a, b| a.is_nan() == b.is_nan());
        let is_covered = stretches
            .flat_map(|run| std::iter::repeat_n(!run[0].is_nan() || run.len() <= bridge, run.len()))
            .collect();
        for (_, weights) in &mut pool.members {
            let shares = weights.iter_mut().zip(&pool.totals).zip(&pooled);
            shares.for_each(|((weight, total), value)| {
                *weight = if value.is_nan() { 0.0 } else { (f64::from(*weight) / total) as f32 }
            });
        }
        Self {
            is_same_units,
            log_prior,
            pooled,
            variance,
            outliers,
            support,
            steadfast: pool.steadfast,
            level,
            is_covered,
            members: pool.members,
        }
    }
}
