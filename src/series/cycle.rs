//! Removing a daily, weekly or yearly cycle while leaving level shifts where they are.
//!
//! The cycle is estimated from the values less their moving average over one cycle.

use std::f64::consts::TAU;

use super::calendar::{DAY, HOUR, MONTH, month_index};
use super::{Cadence, Cycle};
use crate::solve::noise::mean_square_without_jumps;

/// Of a yearly cycle in values that come more often than monthly.
const HARMONICS: usize = 4;
const SWEEPS: usize = 8;
const REWEIGHTINGS: usize = 4;

type Waves = [f64; 2 * HARMONICS];

/// `None` if the values span under two cycles.
pub(super) fn removed(cycle: Cycle, times: &[f64], values: &[f64], cadence: Cadence) -> Option<Vec<f64>> {
    let place = |time: f64| match (cycle, cadence) {
        (Cycle::Yearly, Cadence::Months(_)) => f64::from(month_index(time)) * MONTH,
        _ => time,
    };
    let length = cycle.length();
    let points = || times.iter().zip(values).map(|(&time, &value)| (place(time), value));
    let mut observed = Vec::with_capacity(times.len());
    observed.extend(points().filter(|(_, value)| !value.is_nan()));
    if observed.last()?.0 - observed[0].0 + 1.5 * cadence.step() < 2.0 * length {
        return None;
    }
    let detrended = detrended(&observed, length);
    let seasonal: Box<dyn Fn(f64) -> f64> = match (cycle, cadence) {
        (Cycle::Yearly, Cadence::Months(_)) => Box::new(by_slot(detrended, MONTH, 12)),
        (Cycle::Yearly, _) => Box::new(by_harmonics(detrended.collect(), length)),
        (Cycle::Daily, _) => Box::new(by_slot(detrended, HOUR, 24)),
        (Cycle::Weekly, _) if cadence.step() < DAY => Box::new(by_slot(detrended, HOUR, 168)),
        (Cycle::Weekly, _) => Box::new(by_slot(detrended, DAY, 7)),
    };
    Some(points().map(|(place, value)| value - seasonal(place)).collect())
}

/// The points that have a whole cycle around them, less the mean over it.
fn detrended(points: &[(f64, f64)], length: f64) -> impl Iterator<Item = (f64, f64)> {
    let (first, origin) = points[0];
    let last = points[points.len() - 1].0;
    let mut sums = Vec::with_capacity(points.len() + 1);
    sums.push(0.0);
    sums.extend(points.iter().scan(0.0, |sum, (_, value)| {
        *sum += value - origin;
        Some(*sum)
    }));
    // A point on the window's edge counts half, so that no phase counts twice.
    let mut cursors = [0; 4];
    let offsets = [-length / 2.0 - 0.5, -length / 2.0 + 0.5, length / 2.0 - 0.5, length / 2.0 + 0.5];
    let inner = points
        .iter()
        .filter(move |(place, _)| place - first >= length / 2.0 - 0.5 && last - place >= length / 2.0 - 0.5);
    let less_mean = move |&(place, value): &(f64, f64)| {
        for (cursor, offset) in cursors.iter_mut().zip(offsets) {
            *cursor += points[*cursor..].iter().take_while(|(other, _)| *other < place + offset).count();
        }
        let [a, b, c, d] = cursors;
        (place, value - origin - (sums[c] - sums[a] + sums[d] - sums[b]) / (c - a + d - b) as f64)
    };
    inner.map(less_mean)
}

/// The median of each of `count` slots, centred. A median is not dragged by the cycle that holds a shift.
fn by_slot(points: impl Iterator<Item = (f64, f64)>, width: f64, count: usize) -> impl Fn(f64) -> f64 {
    let slot = move |place: f64| (((place + 0.5) / width).floor() as i64).rem_euclid(count as i64) as usize;
    let mut slots = vec![Vec::new(); count];
    points.for_each(|(place, value)| slots[slot(place)].push(value));
    let median = |values: &mut Vec<f64>| {
        let (middle, is_even) = (values.len().checked_sub(1)? / 2, values.len().is_multiple_of(2));
        let (_, &mut lower, above) = values.select_nth_unstable_by(middle, f64::total_cmp);
        Some(
            above
                .iter()
                .copied()
                .min_by(f64::total_cmp)
                .filter(|_| is_even)
                .map_or(lower, |upper| upper.midpoint(lower)),
        )
    };
    let medians: Vec<Option<f64>> = slots.iter_mut().map(median).collect();
    let centre = medians.iter().flatten().sum::<f64>() / medians.iter().flatten().count() as f64;
    move |place| medians[slot(place)].map_or(0.0, |median| median - centre)
}

fn waves(place: f64, length: f64) -> Waves {
    let (sin, cos) = (TAU * place / length).sin_cos();
    let mut waves = [[sin, cos]; HARMONICS];
    for k in 1..HARMONICS {
        let [last_sin, last_cos] = waves[k - 1];
        waves[k] = [last_sin * cos + last_cos * sin, last_cos * cos - last_sin * sin];
    }
    std::array::from_fn(|k| waves[k / 2][k % 2])
}

fn dot(a: &Waves, b: &Waves) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// A few waves, fitted again with less weight on large residuals, for the same reason as the median.
fn by_harmonics(points: Vec<(f64, f64)>, length: f64) -> impl Fn(f64) -> f64 {
    let mut weights = vec![1.0; points.len()];
    let mut sizes = Waves::default();
    for _ in 0..REWEIGHTINGS {
        sizes = least_squares(&points, &weights, length);
        weights =
            points.iter().map(|&(place, value)| (value - dot(&waves(place, length), &sizes)).abs()).collect();
        let usual = 1.5 * mean_square_without_jumps(&mut weights.clone()).sqrt();
        weights
            .iter_mut()
            .for_each(|miss| *miss = if *miss > usual && usual > 0.0 { usual / *miss } else { 1.0 });
    }
    move |place| dot(&waves(place, length), &sizes)
}

/// The waves are nearly orthogonal, so a few sweeps solve it.
fn least_squares(points: &[(f64, f64)], weights: &[f64], length: f64) -> Waves {
    let (mut products, mut moments) = ([Waves::default(); 2 * HARMONICS], Waves::default());
    for (&(place, value), weight) in points.iter().zip(weights) {
        let waves = waves(place, length);
        for (k, wave) in waves.iter().enumerate() {
            moments[k] += weight * wave * value;
            products[k].iter_mut().zip(waves).for_each(|(product, other)| *product += weight * wave * other);
        }
    }
    let mut sizes = Waves::default();
    for k in (0..2 * HARMONICS).cycle().take(SWEEPS * 2 * HARMONICS).filter(|&k| products[k][k] > 1e-6) {
        sizes[k] += (moments[k] - dot(&products[k], &sizes)) / products[k][k];
    }
    sizes
}
