//! How noisy each bin of a series is.

use crate::model::priors::{self, LEAST_VARIANCE};
use crate::model::volatility::steady_stretches;
use crate::series::Aligned;
use crate::solve::{self, Moments, noise::mean_square_without_jumps};

/// The differences between neighbouring observed values, each standardised by `shape`, with the later one's place.
fn differences<'a>(values: &'a [f64], shape: &'a [f64]) -> impl Iterator<Item = (usize, f64)> + 'a {
    let mut observed = (0..values.len()).filter(|&i| !values[i].is_nan());
    let mut last = observed.next().unwrap_or(0);
    observed.map(move |i| {
        let before = std::mem::replace(&mut last, i);
        (i, (values[i] - values[before]) / (shape[i] + shape[before]).sqrt())
    })
}

/// The factor that makes `shape` the noise variance of `values`, and the number of differences behind it.
pub(super) fn factor(values: &[f64], shape: &[f64]) -> (f64, f64) {
    let steps: Vec<f64> = differences(values, shape).map(|(_, step)| step).collect();
    let usual = mean_square_without_jumps(&mut steps.iter().map(|step| step.abs()).collect::<Vec<_>>());
    // Rare counts leave most steps at zero. Unlike a change of level, each is undone at once.
    let undone: Vec<f64> = steps
        .windows(2)
        .filter(|pair| usual == 0.0 && pair[0] * pair[1] < 0.0)
        .map(|pair| pair[0].abs().min(pair[1].abs()))
        .collect();
    let rare = if undone.len() > 2 {
        undone.iter().copied().fold(f64::INFINITY, f64::min).powi(2) / 4.0
    } else {
        0.0
    };
    (usual.max(rare), steps.len() as f64)
}

/// A measured ratio of variances, drawn towards 1 as far as chance could explain it.
pub(super) fn believed((ratio, count): (f64, f64)) -> f64 {
    let log = ratio.max(LEAST_VARIANCE).ln();
    (log * (1.0 - priors::SIGNIFICANT * priors::LOG_VARIANCE / (count * log * log)).max(0.0)).exp()
}

/// Each bin's noise variance as a multiple of the usual, from mean squared differences (NaN for none).
/// It steps only where the evidence is clear.
fn volatility(squares: &[f64], usual: f64) -> Vec<f64> {
    let stretches = steady_stretches(squares, usual, priors::SOURCE_NOISE_CHANGE);
    let mut volatility = vec![1.0; squares.len()];
    for stretch in stretches.iter().filter(|_| stretches.len() > 1).cloned() {
        let mut sizes: Vec<f64> = squares[stretch.clone()]
            .iter()
            .filter(|square| !square.is_nan())
            .map(|square| square.sqrt())
            .collect();
        let count = sizes.len() as f64;
        let trimmed = mean_square_without_jumps(&mut sizes);
        // Among rare counts the few steps are the noise, and trimming leaves nothing.
        let own = if trimmed > 0.0 {
            trimmed / usual
        } else {
            (sizes.iter().map(|size| size * size).sum::<f64>() / count / usual).min(1.0)
        };
        volatility[stretch].fill((own * count + 2.0) / (count + 2.0));
    }
    volatility
}

/// The noise variance of each of `values`, given that it is proportional to `shape` but for loud stretches.
fn of_bins(values: &[f64], shape: &[f64]) -> Vec<f64> {
    let usual = factor(values, shape).0.max(LEAST_VARIANCE);
    let mut squares = vec![f64::NAN; values.len()];
    differences(values, shape).for_each(|(i, step)| squares[i] = step * step);
    let shape: Vec<f64> =
        shape.iter().zip(volatility(&squares, usual)).map(|(shape, volatility)| shape * volatility).collect();
    let factor = factor(values, &shape).0.max(LEAST_VARIANCE);
    shape.iter().map(|shape| shape * factor).collect()
}

/// The noise variance of a source's bin `means`, which have been divided by `unit`.
///
/// Its own points tell most. The bins' differences show whether autocorrelation adds to that.
pub(super) fn of_source(source: &Aligned, means: &[f64], unit: f64) -> Vec<f64> {
    let shape: Vec<f64> =
        source.counts.iter().map(|&count| if count > 0.0 { 1.0 / count } else { 1.0 }).collect();
    if source.is_coarser() {
        let variance =
            (solve::noise::variance(source.values().iter().map(|value| value / unit))).max(LEAST_VARIANCE);
        return shape.iter().map(|shape| shape * variance).collect();
    }
    // Differences within a bin hold no jump that the target could share.
    let mut sizes = Vec::with_capacity(source.values().len());
    let within = |points: &[f64]| {
        let before = sizes.len();
        sizes.extend(
            points.windows(2).map(|pair| ((pair[1] - pair[0]) / unit).abs()).filter(|size| !size.is_nan()),
        );
        sizes[before..].iter().map(|size| size * size).sum::<f64>() / (2 * (sizes.len() - before)) as f64
    };
    let squares: Vec<f64> = source.points_by_bin().map(within).collect();
    let observed = means.iter().filter(|mean| !mean.is_nan()).count();
    let usual = mean_square_without_jumps(&mut sizes) / 2.0;
    if 2 * sizes.len() < observed || usual < LEAST_VARIANCE {
        return of_bins(means, &shape);
    }
    let volatility = volatility(&squares, usual);
    let shape: Vec<f64> =
        shape.iter().zip(volatility).map(|(shape, volatility)| shape * volatility * usual).collect();
    let factor = believed(factor(means, &shape));
    shape.iter().map(|shape| shape * factor).collect()
}

/// Of the noise in one value of a source, the share that lasts through its bin: the median over the
/// sources, less what chance could give.
pub(super) fn lasting<'a>(sources: impl Iterator<Item = (&'a Aligned, f64)>) -> f64 {
    let share = |(source, unit): (&Aligned, f64)| {
        let bins = source
            .points_by_bin()
            .map(|points| Moments::of(points.iter().map(|value| value / unit)))
            .filter(|bin| bin.weight > 1.0);
        let (bins, points, squares) = bins.fold((0.0, 0.0, 0.0), |(bins, points, squares), bin| {
            (bins + 1.0, points + bin.weight, squares + bin.squares)
        });
        let (within, per_bin) = (squares / (points - bins), points / bins);
        let common = solve::noise::variance(source.means.iter().map(|mean| mean / unit)) - within / per_bin;
        Some((common / (common + within), bins)).filter(|(share, _)| share.is_finite())
    };
    let mut shares: Vec<(f64, f64)> = sources.filter_map(share).collect();
    shares.sort_by(|a, b| a.0.total_cmp(&b.0));
    let evidence: f64 = shares.iter().map(|(_, bins)| bins).sum();
    shares.get(shares.len() / 2).map_or(0.0, |(share, _)| share - 2.0 / evidence.sqrt())
}

/// The harmonic mean of `variance` where `y` has values.
pub(super) fn typical(variance: &[f64], y: &[f64]) -> f64 {
    let observed = variance.iter().zip(y).filter(|(_, y)| !y.is_nan());
    let (count, precision) = observed
        .fold((0.0, 0.0), |(count, precision), (variance, _)| (count + 1.0, precision + 1.0 / variance));
    if count > 0.0 { count / precision } else { 1.0 }
}
