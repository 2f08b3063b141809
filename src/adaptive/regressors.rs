//! The sources as regressors: whole, scaled by their moves, and summed up in a few common factors.

use nalgebra::DMatrix;

use super::sources::{Source, Sources};
use crate::model::{Scale, cycles, priors};
use crate::series::{Bins, Cycle};
use crate::solve::noise::{mean_square_without_jumps, median, running_median};

pub(super) struct Regressors {
    /// One for each distinct source.
    pub all: Vec<Regressor>,
    /// A row for each source, and a column for each factor, the strongest first.
    pub loadings: DMatrix<f64>,
    /// The share of their swings that the first factor leaves.
    pub unshared: f64,
    /// How much they move around each bin. A relation holds less well in such times.
    pub unrest: Vec<f64>,
}

/// A series in units of its usual move from one bin to the next.
pub(super) struct Regressor {
    /// Centred, with its gaps filled.
    pub column: Vec<f64>,
    /// Net of its usual move at that point in its cycle, and 0 where unknown.
    pub moves: Vec<f64>,
    /// How far each value stands out from those around it.
    spikes: Vec<f32>,
    /// The size of most moves, without the few that are steps or spikes.
    pub noise: f64,
}

impl Regressor {
    pub fn new(values: &[f64], bins: &Bins) -> Self {
        let len = values.len();
        let laps = Cycle::ALL.into_iter().filter_map(|cycle| cycles::lap(cycle, bins));
        let lap = laps.filter(|lap| priors::FEWEST_LAPS * lap <= len).max().unwrap_or(1);
        let observed: Vec<usize> = (0..len).filter(|&bin| !values[bin].is_nan()).collect();
        let mut by_slot = vec![Vec::new(); lap];
        observed.windows(2).for_each(|pair| by_slot[pair[1] % lap].push(values[pair[1]] - values[pair[0]]));
        let usual: Vec<f64> = by_slot.iter_mut().map(|moves| median(moves)).collect();
        let (slope, mut height) = (usual.iter().sum::<f64>() / lap as f64, 0.0);
        let season = usual.iter().map(|usual| {
            height += usual - slope;
            height
        });
        let season: Vec<f64> = season.collect();
        let expected = season.iter().cycle().zip(0..).map(|(season, bin)| season + slope * f64::from(bin));
        let adjusted: Vec<f64> =
            values.iter().zip(expected).map(|(value, expected)| value - expected).collect();

        let mut moves = vec![0.0; len];
        observed.windows(2).for_each(|pair| moves[pair[1]] = adjusted[pair[1]] - adjusted[pair[0]]);
        let mut sizes: Vec<f64> = observed.iter().skip(1).map(|&bin| moves[bin].abs()).collect();
        let noise = mean_square_without_jumps(&mut sizes).sqrt();
        let (mut column, count) = (filled(values, &observed, &season), sizes.len().max(1) as f64);
        let centre = median(&mut column.clone());
        let least = priors::LEAST_NOISE
            * (slope.abs() + season.iter().fold(0.0, |most, season| season.abs().max(most)));
        let cap = if noise > least { priors::LARGEST_MOVE * noise } else { f64::INFINITY };
        let unit = (sizes.iter().map(|size| size.min(cap).powi(2)).sum::<f64>() / count)
            .sqrt()
            .max(least)
            .max(1e-100);
        column.iter_mut().for_each(|value| *value = (*value - centre) / unit);
        moves.iter_mut().for_each(|step| *step /= unit);
        let spikes = adjusted
            .iter()
            .zip(running_median(&adjusted))
            .map(|(value, median)| ((value - median) / unit) as f32);
        Self {
            column,
            moves,
            spikes: spikes.collect(),
            noise: if noise > least { noise / unit } else { 0.0 },
        }
    }

    fn of_source(source: &Source, bins: &Bins, is_log: bool) -> Self {
        let mut values = source.means(source.spread);
        if source.column.aligned.is_coarser() {
            // A value that is spread over many bins would step at every edge.
            for run in values.chunk_by_mut(|a, b| a == b) {
                let (middle, value) = (run.len() / 2, run[0]);
                run.fill(f64::NAN);
                run[middle] = value;
            }
        }
        if let Some(scale) = is_log.then(|| Scale::log_of(&values)).flatten() {
            values.iter_mut().for_each(|value| *value = scale.apply(*value));
        }
        Self::new(&values, bins)
    }

    /// Its moves, each with a fading memory of those before, so that slow ones count too. None is let dominate.
    pub fn swings(&self) -> impl Iterator<Item = f64> {
        self.moves.iter().scan(0.0, |swing, step| {
            *swing = priors::MOVE_MEMORY * *swing + step.clamp(-priors::LARGEST_MOVE, priors::LARGEST_MOVE);
            Some(*swing)
        })
    }
}

/// Gaps are bridged by a line, and the ends held, all around the `season`.
fn filled(values: &[f64], observed: &[usize], season: &[f64]) -> Vec<f64> {
    let plain = |bin: usize| values[bin] - season[bin % season.len()];
    let mut next = 0;
    let value = |bin: usize| {
        if !values[bin].is_nan() {
            next += 1;
            return values[bin];
        }
        let (Some(&before), Some(&after)) =
            (observed.get(next.max(1) - 1), observed.get(next).or(observed.last()))
        else {
            return 0.0;
        };
        let along = if after > before { (bin - before) as f64 / (after - before) as f64 } else { 0.0 };
        plain(before) + along * (plain(after) - plain(before)) + season[bin % season.len()]
    };
    (0..values.len()).map(value).collect()
}

impl Regressors {
    pub fn new(sources: &Sources, is_log: bool) -> Self {
        let mut all: Vec<Regressor> = sources
            .distinct
            .iter()
            .map(|source| Regressor::of_source(source, sources.bins, is_log))
            .collect();
        remove_lone_spikes(&mut all, sources.bins.len());
        let (loadings, unshared) = factors(&all, sources.bins.len());
        Self { loadings, unshared, unrest: unrest(&all, sources.bins.len()), all }
    }
}

fn unrest(all: &[Regressor], len: usize) -> Vec<f64> {
    let mut squares = vec![0.0; len];
    for regressor in all {
        let clipped = regressor.moves.iter().map(|step| (step * step).min(priors::LARGEST_MOVE.powi(2)));
        squares.iter_mut().zip(clipped).for_each(|(sum, square)| *sum += square / all.len() as f64);
    }
    let around = |bin: usize| {
        let near =
            &squares[bin.saturating_sub(priors::UNREST_BINS.0)..len.min(bin + priors::UNREST_BINS.1 + 1)];
        priors::LEAST_UNREST + near.iter().sum::<f64>() / near.len() as f64
    };
    (0..len).map(around).collect()
}

/// A spike that other sources share, as on a holiday, may be the target's too. One that they lack is an error.
fn remove_lone_spikes(all: &mut [Regressor], len: usize) {
    let mut largest = vec![[0.0_f32; 2]; len];
    for regressor in all.iter() {
        for ([first, second], spike) in largest.iter_mut().zip(&regressor.spikes) {
            if spike.abs() > *second {
                (*first, *second) = (first.max(spike.abs()), first.min(spike.abs()));
            }
        }
    }
    let least = if all.len() > 1 { priors::LONE_SPIKE } else { priors::LONE_SPIKE.powi(2) };
    for Regressor { column, moves, spikes, .. } in all {
        for (bin, spike) in std::mem::take(spikes).into_iter().map(f64::from).enumerate() {
            if spike.abs() > least && spike.abs() > priors::SPIKE_OVER_OTHERS * f64::from(largest[bin][1]) {
                let beside = if bin > 0 { bin - 1 } else { 1 };
                let is_vast = spike.abs() > priors::WILD;
                column[bin] = if is_vast { column[beside] } else { column[bin] - spike };
                moves[bin..len.min(bin + 2)].fill(0.0);
            }
        }
    }
}

/// The leading principal components of the sources' swings, by subspace iteration on a sample of bins.
fn factors(all: &[Regressor], len: usize) -> (DMatrix<f64>, f64) {
    let (stride, factors) = (len.div_ceil(priors::SAMPLE_ROWS), priors::FACTORS.min(all.len()));
    let rows = len.div_ceil(stride);
    let swings = DMatrix::from_iterator(
        rows,
        all.len(),
        all.iter().flat_map(|regressor| regressor.swings().step_by(stride)),
    );
    let across = swings.transpose();
    let start = DMatrix::from_fn(all.len(), factors, |k, factor| {
        (std::f64::consts::PI * (k as f64 + 0.5) * factor as f64 / all.len() as f64).cos()
    });
    let loadings =
        (0..priors::FACTOR_ROUNDS).fold(start, |basis, _| (&across * (&swings * &basis) + basis).qr().q());
    // The first factor of unrelated sources would still take one source's share.
    let left = 1.0 - (&swings * loadings.column(0)).norm_squared() / swings.norm_squared();
    (loadings, (left * all.len() as f64 / (all.len() - 1) as f64).abs().min(1.0))
}
