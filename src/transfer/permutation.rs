//! Algorithm 2: the statistics that a source as good as the nearest one would have.

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};

use super::deviation::screen;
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
        let (mut values, mut target) = (Vec::new(), Vec::new());
        scaled.for_each_pair(k, |_, value, y| {
            values.push(value);
            target.push(y);
        });
        let mut tuner = Tuner::new(Observed::new(&values, None)?, Penalty::L1, 1)?;
        let lambda = tuner.validated_lambda(progress);
        let fit = tuner.fit(lambda)?.to_vec();
        let less = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a - b).collect();
        Ok(Self { offsets: less(&fit, &target), residuals: less(&values, &fit) })
    }

    /// Algorithm 1's statistic under each of `count` permutations of the residuals, ascending.
    pub fn permuted_statistics(
        &self,
        width: usize,
        count: usize,
        seed: u64,
        progress: &mut dyn FnMut(f64),
    ) -> Vec<f64> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut residuals, mut squares) = (self.residuals.clone(), Vec::new());
        let permuted = |done: usize| {
            progress(done as f64 / count as f64);
            self.permute(&mut residuals, &mut random, &mut squares);
            screen(&mut squares, width).0
        };
        let mut statistics: Vec<f64> = (0..count).map(permuted).collect();
        statistics.sort_by(f64::total_cmp);
        statistics
    }

    #[inline(never)]
    fn permute(&self, residuals: &mut [f64], random: &mut Xoshiro256PlusPlus, squares: &mut Vec<f64>) {
        residuals.shuffle(random);
        squares.clear();
        squares.extend(
            self.offsets.iter().zip(residuals).map(|(offset, residual)| (offset + *residual).powi(2)),
        );
    }

    /// The quantile of ascending `statistics`, interpolated as R does by default.
    pub fn quantile(statistics: &[f64], level: f64) -> f64 {
        let place = level * (statistics.len() - 1) as f64;
        let (below, above) = (statistics[place.floor() as usize], statistics[place.ceil() as usize]);
        below + place.fract() * (above - below)
    }
}
