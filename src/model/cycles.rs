//! Cycles, as harmonics.

use std::f64::consts::TAU;

use super::priors;
use super::term::{Role, Term};
use crate::series::calendar::{MONTH, month_index};
use crate::series::{Bins, Cadence, Cycle};
use crate::solve::Moments;
use crate::solve::noise::median;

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
            role: Role::Cycle(Some(cycle)),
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

/// For a series with no dates: the number of values after which its moves plainly repeat, as one term.
pub fn repetition(y: &[f64]) -> Option<Term> {
    let moves = y.windows(2).take(priors::SAMPLE_ROWS).map(|pair| pair[1] - pair[0]);
    let usual = Moments::of(moves.clone());
    let reach = usual.variance().sqrt();
    let moves: Vec<f64> =
        moves.map(|step| if step.is_nan() { 0.0 } else { step.clamp(-reach, reach) }).collect();
    let Moments { mean, squares, .. } = Moments::of(moves.iter().copied());
    let at = |lag: usize| {
        let products = moves.iter().zip(&moves[lag..]).map(|(a, b)| (a - mean) * (b - mean));
        Moments::of(products).mean * moves.len() as f64 / squares
    };
    // A lag that is nearly the period is further off at each lap.
    let correlations: Vec<f64> = (0..=priors::LONGEST_PERIOD.min(moves.len() / priors::FEWEST_LAPS))
        .map(|lag| (1..=3).map(|laps| at(laps * lag)).sum::<f64>() / 3.0)
        .collect();
    let peaks = (2..correlations.len())
        .filter(|&lag| correlations[lag - 1..].iter().take(3).all(|&near| near <= correlations[lag]));
    let best = peaks.clone().map(|lag| correlations[lag]).fold(0.0, f64::max);
    let (errors, share) = priors::PLAIN_PERIOD;
    let period = peaks
        .into_iter()
        .find(|&lag| correlations[lag] > (errors / (2.0 * usual.weight).sqrt()).max(share * best))?;
    // Even stairs repeat too: one move in each period, which the others neither rival nor undo.
    let slot = |first: usize| {
        let moves = y.windows(2).skip(first).step_by(period).map(|pair| pair[1] - pair[0]);
        median(&mut moves.filter(|step| !step.is_nan()).collect::<Vec<_>>())
    };
    let mut slots: Vec<f64> = (0..period).map(slot).collect();
    slots.sort_by(|a, b| b.abs().total_cmp(&a.abs()));
    if 2.0 * slots[1].abs().max(slots[1..].iter().sum::<f64>().abs()) < slots[0].abs() {
        return None;
    }
    let wave = |k: usize| {
        let harmonic = (k / 2 + 1) as f64;
        let size = harmonic.powf(-priors::HARMONIC_DECAY);
        (0..period)
            .map(|i| size * (TAU * (harmonic * i as f64 / period as f64 - (k % 2) as f64 / 4.0)).cos())
            .collect()
    };
    Some(Term {
        role: Role::Cycle(None),
        columns: (0..period - 1).map(wave).collect::<Vec<_>>().into(),
        least_variance: priors::CYCLE_VARIANCE,
        log_odds: (priors::CYCLE_ODDS / correlations.len() as f64).ln(),
        is_presumed: true,
    })
}
