//! Where a source agrees with a level: a hidden Markov chain over the size of its deviation.

use std::array::from_fn;

use wide::f64x2;

use super::noise::typical;
use crate::model::priors;
use crate::solve::posterior::{Noisy, Posterior};

/// A deviation is zero, or one of seven sizes.
const SIZES: usize = 8;

/// Each size, up and down. Zero needs only the first of its two.
type States = [f64x2; SIZES];

#[derive(Default)]
pub(super) struct Chain {
    /// At each bin: the likelihood of each state, and its probability given the bins so far.
    steps: Vec<(States, States)>,
}

#[inline]
fn dot(a: &States, b: &States) -> f64 {
    let half: [f64x2; 4] = from_fn(|k| a[k] * b[k] + a[k + 4] * b[k + 4]);
    let [up, down] = ((half[0] + half[2]) + (half[1] + half[3])).to_array();
    up + down
}

/// Student's t with 31 degrees of freedom, whose power is four squarings.
#[inline]
fn likelihood(miss: f64, variance: f64, sizes: &States, blur: &[f64x2; SIZES / 2]) -> States {
    let spreads = blur.map(|blur| variance + blur);
    let peaks = spreads.map(|spread| (variance / spread).sqrt());
    from_fn(|k| {
        let (width, gap) = (f64x2::splat(31.0 * spreads[k / 2].to_array()[k % 2]), miss - sizes[k]);
        let power = (0..4).fold(width / (width + gap * gap), |base, _| base * base);
        power * peaks[k / 2].to_array()[k % 2] + 1e-30
    })
}

impl Chain {
    /// The probability, bin by bin, that `source` does not deviate from `level`. `share` is the prior's.
    #[inline(never)]
    pub fn agreement(&mut self, source: Noisy, level: &Posterior, share: f64) -> Vec<f32> {
        let len = source.y.len();
        // A longer series shows a smaller deviation.
        let smallest = (priors::DEVIATIONS.0 / (len as f64).sqrt()).min(1.0);
        let ratio = (priors::DEVIATIONS.1 / smallest).powf(1.0 / (SIZES - 2) as f64);
        let unit = typical(source.variance, source.y).sqrt();
        let size = |k: usize| if k == 0 { 0.0 } else { unit * smallest * ratio.powi(k as i32 - 1) };
        let sizes: States = from_fn(|k| [size(k), -size(k)].into());
        let blur = from_fn(|k| {
            [2 * k, 2 * k + 1].map(|k| (priors::DEVIATION_BLUR * ratio * size(k)).powi(2)).into()
        });
        let deviating = (1.0 - share) / (2 * (SIZES - 1)) as f64;
        let prior: States = from_fn(|k| if k == 0 { [share, 0.0].into() } else { deviating.into() });
        let switch = 1.0 / len as f64;

        self.steps.clear();
        let mut state = prior;
        for i in 0..len {
            let (miss, variance) = (source.y[i] - level.mean[i], source.variance[i] + level.variance[i]);
            let likelihood =
                if miss.is_nan() { [f64x2::ONE; SIZES] } else { likelihood(miss, variance, &sizes, &blur) };
            let scale = 1.0 / dot(&state, &likelihood);
            let filtered: States = from_fn(|k| state[k] * likelihood[k] * scale);
            state = from_fn(|k| (1.0 - switch) * filtered[k] + switch * prior[k]);
            self.steps.push((likelihood, filtered));
        }
        let (mut agreement, mut future) = (vec![0.0; len], [f64x2::ONE; SIZES]);
        for (agreement, (likelihood, filtered)) in agreement.iter_mut().zip(&self.steps).rev() {
            *agreement = ((filtered[0] * future[0]).to_array()[0] / dot(filtered, &future)) as f32;
            let ahead: States = from_fn(|k| likelihood[k] * future[k]);
            let stays = (1.0 - switch) / dot(&prior, &ahead);
            future = from_fn(|k| stays * ahead[k] + switch);
        }
        agreement
    }
}
