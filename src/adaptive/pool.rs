//! A weighted mean of sources, bin by bin.

use super::noise;
use crate::model::priors;

pub(super) struct Pool {
    sums: Vec<f64>,
    totals: Vec<f64>,
    /// The variance of `sums`.
    variances: Vec<f64>,
    /// The sum of the squared weights.
    squares: f64,
    pub steadfast: usize,
    /// For each source in it: its index, and its weight in each bin.
    members: Vec<(usize, Vec<f32>)>,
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

    /// The pooled values and their variances. A bin with hardly any weight is a gap.
    pub fn mean(&self) -> (Vec<f64>, Vec<f64>) {
        let usual = self.totals.iter().sum::<f64>() / self.totals.len() as f64;
        let bin = |i: usize| match self.totals[i] {
            total if total > priors::LEAST_POOLED * usual => {
                (self.sums[i] / total, self.variances[i] / (total * total))
            }
            _ => (f64::NAN, 1.0),
        };
        let (values, mut variance): (Vec<f64>, Vec<f64>) = (0..self.sums.len()).map(bin).unzip();
        // Sources whose noise is shared pool to less than their number promises.
        let factor = noise::believed(noise::factor(&values, &variance)).max(1.0);
        variance.iter_mut().for_each(|variance| *variance = (*variance * factor).max(priors::LEAST_VARIANCE));
        (values, variance)
    }

    /// How many sources of equal weight it is worth.
    pub fn size(&self) -> f64 {
        self.totals.iter().map(|total| total * total).sum::<f64>() / self.squares
    }

    /// A spike that many sources show is a short segment, and not an outlier.
    pub fn outliers(&self) -> f64 {
        priors::POOL_OUTLIERS.powf(self.size().clamp(1.0, priors::POOL_WITNESSES))
    }

    /// For each source: its index, and its share in each bin.
    pub fn into_shares(mut self) -> Vec<(usize, Vec<f32>)> {
        for (_, weights) in &mut self.members {
            let shares = weights.iter_mut().zip(&self.totals).filter(|(_, total)| **total > 0.0);
            shares.for_each(|(weight, total)| *weight = (f64::from(*weight) / total) as f32);
        }
        self.members
    }
}
