//! Algorithm 2: the statistics that a source as good as the nearest one would have.

use super::deviation::screen;
use super::shuffle::Shuffler;
use super::{Deviation, ScaledPanel};
use crate::solve::{Observed, Penalty, SolveError, Tuner};

/// The nearest source, split into its fit and its noise.
#[derive(Clone, Debug)]
pub struct Reference {
    /// Its fit less the target, at each shared point.
    offsets: Vec<f64>,
    residuals: Vec<f64>,
}

impl Reference {
    /// The source with the smallest deviation, of those that share a quarter of the target's bins.
    pub fn choose(scaled: &ScaledPanel, deviations: &[Option<Deviation>]) -> Option<usize> {
        let panel = &scaled.panel;
        let eligible = deviations
            .iter()
            .enumerate()
            .filter(|(k, _)| 4 * panel.sources[*k].shared_bins >= panel.target.shared_bins);
        let totals = eligible.filter_map(|(k, deviation)| Some((k, deviation.as_ref()?.total)));
        totals.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(k, _)| k)
    }

    /// Fits source `k` at its own frequency, by cross-validated l1.
    pub fn fit(scaled: &ScaledPanel, k: usize, progress: &mut dyn FnMut(f64)) -> Result<Self, SolveError> {
        let most = scaled.panel.sources[k].aligned.points().len();
        let (mut values, mut target) = (Vec::with_capacity(most), Vec::with_capacity(most));
        scaled.for_each_pair(k, |_, value, y| {
            values.push(value);
            target.push(y);
        });
        let mut tuner = Tuner::new(Observed::new(&values, None)?, Penalty::L1, 1)?;
        let lambda = tuner.validated_lambda(progress);
        for (range, level) in tuner.fit(lambda)?.segments() {
            target[range.clone()].iter_mut().for_each(|y| *y = level - *y);
            values[range].iter_mut().for_each(|value| *value -= level);
        }
        Ok(Self { offsets: target, residuals: values })
    }

    /// Algorithm 1's statistic under each of `count` permutations of the residuals, ascending.
    pub fn permuted_statistics(
        &self,
        width: usize,
        count: usize,
        seed: u64,
        progress: &mut dyn FnMut(f64),
    ) -> Vec<f64> {
        let (mut shuffler, mut squares) =
            (Shuffler::new(&self.residuals, seed), Vec::with_capacity(self.offsets.len()));
        let permuted = |done: usize| {
            progress(done as f64 / count as f64);
            squares.clear();
            for pile in shuffler.shuffle() {
                let offsets = &self.offsets[squares.len()..];
                squares
                    .extend(offsets.iter().zip(pile).map(|(offset, residual)| (offset + residual).powi(2)));
            }
            screen(&mut squares, width).0
        };
        let mut statistics: Vec<f64> = (0..count).map(permuted).collect();
        statistics.sort_by(f64::total_cmp);
        statistics
    }

    /// The quantile of ascending `statistics`, interpolated as R does by default.
    pub fn quantile(statistics: &[f64], level: f64) -> f64 {
        let place = level * (statistics.len() - 1) as f64;
        let (below, above) = (statistics[place.floor() as usize], statistics[place.ceil() as usize]);
        below + place.fract() * (above - below)
    }
}
