use std::f64::consts::TAU;

use terrace::solve::posterior::{ChangePrior, Noisy, StepModel};

use crate::support::*;

const SPREAD: f64 = 2.0;

fn density(error: f64, variance: f64) -> f64 {
    (-error * error / (2.0 * variance)).exp() / (TAU * variance).sqrt()
}

/// A segment's likelihood and posterior mean, if its level is free.
fn free_segment(y: &[f64], variance: &[f64], is_first: bool) -> (f64, f64) {
    let (mut likelihood, mut mean, mut doubt) = (1.0, 0.0, SPREAD);
    for (i, (&y, &noise)) in y.iter().zip(variance).enumerate() {
        if i == 0 && !is_first {
            let tail = 1.0 + y * y / (7.0 * (SPREAD + noise));
            likelihood *= 0.384_991_450_832_267_3 / (SPREAD + noise).sqrt() / tail.powi(4);
            doubt *= 7.0 / 8.0 * tail;
        } else {
            likelihood *= density(y - mean, doubt + noise);
        }
        (mean, doubt) = (mean + doubt / (doubt + noise) * (y - mean), doubt * noise / (doubt + noise));
    }
    (likelihood, mean)
}

#[test]
fn the_posterior_is_the_sum_over_every_segmentation() {
    for seed in 0..40 {
        let random = &mut seeded(seed);
        let y: Vec<f64> = (0..8).map(|i| normal(random) + f64::from(i / 4) * 2.0).collect();
        let variance: Vec<f64> = (0..8).map(|_| (0.5 * normal(random)).exp()).collect();
        let (chance, at_zero) = (0.2, [0.0, 0.4][seed as usize % 2]);
        let (mut total, mut mean, mut change) = (0.0, [0.0; 8], [0.0; 8]);
        // Each position goes on (0), starts a free level (1), or starts a level of zero (2).
        for code in 0..3_usize.pow(8) {
            let marks: Vec<usize> = (0..8).map(|i| code / 3_usize.pow(i) % 3).collect();
            let starts: Vec<usize> = (0..8).filter(|&i| marks[i] > 0).chain([8]).collect();
            let (mut weight, mut levels, mut was_zero) = (f64::from(marks[0] > 0), Vec::new(), false);
            for pair in starts.windows(2) {
                let (y, variance, is_zero) =
                    (&y[pair[0]..pair[1]], &variance[pair[0]..pair[1]], marks[pair[0]] == 2);
                let (likelihood, level) = match is_zero {
                    true => (y.iter().zip(variance).map(|(&y, &noise)| density(y, noise)).product(), 0.0),
                    false => free_segment(y, variance, pair[0] == 0),
                };
                let kind = if was_zero {
                    f64::from(!is_zero)
                } else if is_zero {
                    at_zero
                } else {
                    1.0 - at_zero
                };
                weight *= likelihood
                    * kind
                    * if pair[0] > 0 { chance } else { 1.0 }
                    * (1.0_f64 - chance).powi(y.len() as i32 - 1);
                levels.resize(pair[1], level);
                was_zero = is_zero;
            }
            total += weight;
            for i in (0..8).filter(|_| weight > 0.0) {
                mean[i] += weight * levels[i];
                change[i] += weight * f64::from(i > 0 && marks[i] > 0);
            }
        }
        let model = StepModel {
            outliers: 0.0,
            spread: SPREAD,
            at_zero,
            changes: ChangePrior::Known(&[chance; 8]),
            resolution: None,
        };
        let data = Noisy { y: &y, variance: &variance };
        assert_close(&[model.score(data).log_likelihood()], &[total.ln()], 1e-7, seed);
        assert_close(&model.posterior(data).mean, &mean.map(|sum| sum / total), 1e-7, seed);
        assert_close(&model.posterior(data).change, &change.map(|sum| sum / total), 1e-7, seed);
    }
}

#[test]
fn pruning_and_replaying_stay_close_to_exact_on_a_long_series() {
    let random = &mut seeded(1);
    let y: Vec<f64> = (0..4500)
        .map(|i| if i % 17 == 0 { f64::NAN } else { [0.0, 0.6, -1.5][i / 700 % 3] + normal(random) })
        .collect();
    let data = Noisy { y: &y, variance: &vec![1.0; y.len()] };
    let exact = StepModel {
        outliers: 0.01,
        spread: 1.0,
        at_zero: 0.3,
        changes: ChangePrior::About(3.0),
        resolution: None,
    };
    let [exact, pruned] =
        [exact, StepModel { resolution: Some(8), ..exact }].map(|model| model.posterior(data));
    assert!(mean_squared_error(&exact.mean, &pruned.mean) < 1e-4);
    assert_close(&[pruned.change.iter().sum()], &[exact.change.iter().sum()], 0.05, "expected changes");
}
