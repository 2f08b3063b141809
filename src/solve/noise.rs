//! How noisy a series is, told from its first differences so that its level plays no part.

use super::{larger, smaller};

/// The median of `|N(0, 1)|`.
const NORMAL_MEDIAN: f64 = 0.674_489_750_196_081_7;
/// The variance of `N(0, 1)` within three standard deviations.
const TRIMMED_VARIANCE: f64 = 0.973_336_924_662_541_5;
/// Where more than this share of steps move, the moves are noise and not changes of level.
const MOST_CHANGES: f64 = 0.15;

/// The noise variance of values in time order. Missing values are passed over, and jumps are trimmed away.
pub fn variance(values: impl Iterator<Item = f64>) -> f64 {
    let mut observed = values.filter(|value| !value.is_nan());
    let Some(first) = observed.next() else { return 0.0 };
    let steps = observed.scan(first, |last, value| Some((value - std::mem::replace(last, value)).abs()));
    mean_square_without_jumps(&mut steps.collect::<Vec<_>>()) / 2.0
}

/// The lower median, or 0 of nothing. Reorders the values.
pub fn median(values: &mut [f64]) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by(last / 2, f64::total_cmp).1
}

/// For each value, the median of the five around it. A gap stays a gap, and under five values stay as they are.
pub fn running_median(values: &[f64]) -> Vec<f64> {
    let observed: Vec<usize> = (0..values.len()).filter(|&i| !values[i].is_nan()).collect();
    let mut medians = values.to_vec();
    for (place, &i) in observed.iter().enumerate().filter(|_| observed.len() >= 5) {
        let first = place.saturating_sub(2).min(observed.len() - 5);
        let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|offset| values[observed[first + offset]]);
        let (low, high) = (larger(smaller(a, b), smaller(c, d)), smaller(larger(a, b), larger(c, d)));
        medians[i] = larger(smaller(low, high), smaller(larger(low, high), e));
    }
    medians
}

/// The variance of centred noise from its absolute values, a few of which may be jumps. Reorders them.
pub fn mean_square_without_jumps(sizes: &mut [f64]) -> f64 {
    let mut spread = median(sizes) / NORMAL_MEDIAN;
    if spread == 0.0 {
        // Small counts and rounded readings tie more often than not.
        let moves = sizes.iter().filter(|&&size| size > 0.0).count();
        let is_noise = moves > 2 && moves as f64 > MOST_CHANGES * sizes.len() as f64;
        return if is_noise {
            sizes.iter().map(|size| size * size).sum::<f64>() / sizes.len() as f64
        } else {
            0.0
        };
    }
    for _ in 0..3 {
        let kept = sizes.iter().filter(|&&size| size <= 3.0 * spread);
        let (count, squares) =
            kept.fold((0.0, 0.0), |(count, squares), size| (count + 1.0, squares + size * size));
        spread = (squares / count / TRIMMED_VARIANCE).sqrt();
    }
    spread * spread
}
