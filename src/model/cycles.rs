//! The calendar's cycles, as harmonics.

use std::f64::consts::TAU;

use super::priors;
use super::term::{Role, Term};
use crate::series::calendar::{MONTH, month_index};
use crate::series::{Bins, Cadence, Cycle};

/// The bins in one cycle, if they come often enough to show it.
fn period(cycle: Cycle, bins: &Bins) -> Option<f64> {
    Some(cycle.length() / bins.cadence?.step()).filter(|&period| period > 2.0 - 1e-9)
}

/// Whether `y` is often enough and long enough for `cycle` to be told from its level.
pub fn can_show(cycle: Cycle, bins: &Bins, y: &[f64]) -> bool {
    let mut observed = (0..y.len()).filter(|&bin| !y[bin].is_nan());
    let span = observed
        .next()
        .zip(observed.next_back())
        .map_or(0.0, |(first, last)| bins.edges[last + 1] - bins.edges[first]);
    period(cycle, bins).is_some() && span >= priors::FEWEST_CYCLES * cycle.length()
}

/// The number of bins after which `cycle` repeats exactly, if there is one.
pub fn lap(cycle: Cycle, bins: &Bins) -> Option<usize> {
    let period = period(cycle, bins)?;
    let is_even = !matches!(bins.cadence, Some(Cadence::Irregular(_)));
    (is_even && (period - period.round()).abs() < 1e-9).then_some(period.round() as usize)
}

/// A term for each band of `cycle`'s harmonics, each column with mean 0 over the bins that are due.
pub fn terms(cycle: Cycle, bins: &Bins, is_due: &[bool]) -> Vec<Term> {
    let Some(period) = period(cycle, bins) else { return Vec::new() };
    let len = lap(cycle, bins).map_or(bins.len(), |lap| lap.min(bins.len()));
    let turn = |&stamp: &f64| {
        let time = if let Some(Cadence::Months(_)) = bins.cadence {
            f64::from(month_index(stamp)) * MONTH
        } else {
            stamp
        };
        (TAU * (time / cycle.length()).fract()).sin_cos()
    };
    let first: Vec<(f64, f64)> = bins.stamps[..len].iter().map(turn).collect();
    // The week's seventh harmonic is the day's first.
    let is_daily = |harmonic: usize| cycle == Cycle::Weekly && harmonic.is_multiple_of(7);
    let (mut wave, mut harmonic) = (first.clone(), 1);
    let band = |&last: &usize| {
        let mut columns = Vec::new();
        let lowest = harmonic as f64;
        while harmonic <= last && 2.0 * harmonic as f64 <= period + 1e-9 {
            let size = (lowest / harmonic as f64).powf(priors::HARMONIC_DECAY);
            let pair: [Vec<f64>; 2] =
                [wave.iter().map(|w| size * w.0).collect(), wave.iter().map(|w| size * w.1).collect()];
            columns.extend(
                pair.into_iter().filter(|_| !is_daily(harmonic)).filter_map(|column| centred(column, is_due)),
            );
            for ((sin, cos), (first_sin, first_cos)) in wave.iter_mut().zip(&first) {
                (*sin, *cos) = (*sin * first_cos + *cos * first_sin, *cos * first_cos - *sin * first_sin);
            }
            harmonic += 1;
        }
        let term = Term {
            role: Role::Cycle(cycle),
            columns: columns.into(),
            least_variance: priors::CYCLE_VARIANCE / lowest,
            log_odds: priors::CYCLE_ODDS.ln(),
            is_presumed: true,
        };
        (!term.columns.is_empty()).then_some(term)
    };
    priors::HARMONIC_BANDS[cycle as usize].iter().filter_map(band).collect()
}

/// Nothing, for a wave that the bins always meet at zero.
fn centred(mut column: Vec<f64>, is_due: &[bool]) -> Option<Vec<f64>> {
    if !is_due.is_empty() {
        let due = || column.iter().zip(is_due).filter(|(_, is_due)| **is_due);
        let mean = due().map(|(value, _)| value).sum::<f64>() / due().count() as f64;
        column
            .iter_mut()
            .zip(is_due)
            .for_each(|(value, &is_due)| *value = if is_due { *value - mean } else { 0.0 });
    }
    column.iter().any(|value| value.abs() > 1e-6).then_some(column)
}
