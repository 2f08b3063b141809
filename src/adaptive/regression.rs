//! The target regressed on a guide's level and, optionally, on what the guide does around its level.

use super::guide::Guide;
use super::levels::{Curve, Level, typical};
use super::prepared::Prepared;
use crate::solve::DriftModel;
use crate::solve::Moments;
use crate::solve::posterior::Noisy;

const SLOPE_VARIANCE: f64 = 0.5;
const LEAST_PRECISION: f64 = 0.5;

pub(super) struct Regression {
    /// The fitted part that follows the guide, centred.
    pub level: Level,
    /// What fitting the slopes costs in log evidence.
    pub log_price: f64,
}

/// The intercept drifts by `drift` times the noise variance at each bin, so that the target's own slow
/// moves do not bend the slopes. `y` is the target on the guide's bins.
pub(super) fn regress(
    prepared: &Prepared,
    y: &[f64],
    guide: &Guide,
    drift: f64,
    with_detail: bool,
) -> Regression {
    let centre = Moments::of(prepared.shared(y).map(|i| guide.level.signal.mean[i])).mean;
    let level: Vec<f64> = guide.level.signal.mean.iter().map(|mean| mean - centre).collect();
    let detail =
        |(pooled, mean): (&f64, &f64)| if with_detail && !pooled.is_nan() { pooled - mean } else { 0.0 };
    let detail: Vec<f64> = guide.pooled.iter().zip(&guide.level.signal.mean).map(detail).collect();

    // The target has variance 1, and either part may account for much of that.
    let precision =
        |part: &[f64]| Moments::of(prepared.shared(y).map(|i| part[i])).variance().max(1e-9) / SLOPE_VARIANCE;
    let priors = [precision(&level).max(LEAST_PRECISION), precision(&detail).max(LEAST_PRECISION)];
    let (mut aa, mut ab, mut bb, mut ay, mut by) = (priors[0], 0.0, priors[1], 0.0, 0.0);
    let model = DriftModel { step: drift * typical(&prepared.variance, y), spread: 100.0, outliers: 0.0 };
    model.whitened(Noisy { y, variance: &prepared.wary_variance }, [y, &level, &detail], |[y, a, b]| {
        (aa, ab, bb, ay, by) = (aa + a * a, ab + a * b, bb + b * b, ay + a * y, by + b * y);
    });
    let determinant = (aa * bb - ab * ab).max(priors[0] * priors[1]);
    let slopes = [(bb * ay - ab * by) / determinant, (aa * by - ab * ay) / determinant];
    let doubt = |a: f64, b: f64| (bb * a * a - 2.0 * ab * a * b + aa * b * b).max(0.0) / determinant;
    let unexplained = slopes[0] - slopes[1];
    let shrinkage = priors[0] * slopes[0].powi(2) + priors[1] * slopes[1].powi(2);
    let significance = slopes[0].powi(2) / doubt(1.0, 0.0);
    let mean = level.iter().zip(&detail).map(|(a, b)| slopes[0] * a + slopes[1] * b).collect();
    let variance = (0..y.len())
        .map(|i| doubt(level[i], detail[i]) + unexplained.powi(2) * guide.level.signal.variance[i])
        .collect();
    let steps = || guide.level.steps.mean.iter().map(|mean| mean - centre);
    let step_variance = steps()
        .zip(&guide.level.steps.variance)
        .map(|(step, variance)| doubt(step, 0.0) + slopes[0].powi(2) * variance);
    // The guide's changes are the target's only as surely as the slope is not nil.
    let follows = significance.powi(2) / (significance.powi(2) + 16.0);
    let level = Level {
        signal: Curve::new(mean, variance),
        steps: Curve::new(steps().map(|step| slopes[0] * step).collect(), step_variance.collect()),
        change: guide.level.change.iter().map(|chance| follows * chance).collect(),
    };
    Regression { level, log_price: ((determinant / (priors[0] * priors[1])).ln() + shrinkage) / 2.0 }
}
