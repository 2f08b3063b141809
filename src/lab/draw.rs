//! From a scenario and a seed to data.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus as Random, seq::index};
use rand_distr::{Exp1, StandardNormal};
use serde::{Deserialize, Serialize};

use super::{Deviations, Lengths, Noise, Others, Placement, Scenario, Shape};
use crate::Series;

const LEVELS: [f64; 10] = [2.0, 4.0, 1.0, 5.0, 7.0, 8.0, 2.0, 1.0, 3.0, 4.0];
/// Scenario 2 changes after these points, of 100.
const UNEVEN_CHANGES: [usize; 9] = [31, 36, 39, 45, 49, 57, 64, 77, 97];
const RANDOM_LEVEL_SIZE: f64 = 2.6;
const UNRELATED_CHANGES: usize = 6;

/// One simulated data set.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Draw {
    pub truth: Vec<f64>,
    pub target: Series,
    pub sources: Vec<Series>,
    /// For each source, the mean square of its signal less the truth.
    pub discrepancies: Vec<f64>,
}

impl Draw {
    /// The mean squared error of `fit`.
    pub fn error_of(&self, fit: &[f64]) -> f64 {
        super::experiment::mean_squared_error(fit, &self.truth)
    }

    /// Names each source for what it truly is.
    pub fn named_by_kind(mut self, informative: usize) -> Self {
        for (k, source) in self.sources.iter_mut().enumerate() {
            source.name = format!("{} {}", if k < informative { "Informative" } else { "Other" }, k + 1);
        }
        self
    }
}

fn normal(random: &mut Random) -> f64 {
    random.sample(StandardNormal)
}

/// Each part of a draw has a stream of its own, so that changing one setting leaves the other noise as it was.
fn stream(seed: u64, part: usize) -> Random {
    Random::seed_from_u64(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(part as u64))
}

impl Scenario {
    pub fn draw(&self, seed: u64) -> Draw {
        let random = &mut stream(seed, 0);
        let mut truth = self.signal_of(&self.shape, random);
        let (without_bump, other) =
            (truth.clone(), self.signal_of(&Shape::Random(UNRELATED_CHANGES), random));
        if self.others == Others::LackBump {
            let length = self.bins.div_ceil(10);
            let start = random.random_range(0..=self.bins - length);
            truth[start..start + length].iter_mut().for_each(|level| *level += 3.0);
        }
        let target = self.observe(truth.clone(), 1.0, &mut stream(seed, 1));
        let source = |k: usize| {
            let (mut signal, loudness, unit) =
                self.source_signal(k, [&truth, &without_bump, &other], &mut stream(seed, 2 * k + 2));
            if k == 0 {
                signal.iter_mut().for_each(|level| *level += self.pull);
            }
            let true_level =
                |point: usize| truth[(point as u64 * self.bins as u64 / signal.len() as u64) as usize];
            let misses = signal
                .iter()
                .enumerate()
                .map(|(point, level)| (unit.0 + unit.1 * level - true_level(point)).powi(2));
            let discrepancy = misses.sum::<f64>() / signal.len() as f64;
            let values = self.observe(signal, loudness, &mut stream(seed, 2 * k + 3));
            let values: Vec<f64> = values.iter().map(|value| unit.0 + unit.1 * value).collect();
            (Series::undated(format!("Source {}", k + 1), values), discrepancy)
        };
        let (sources, discrepancies) = (0..self.sources).map(source).unzip();
        Draw { target: Series::undated("Target", target), truth, sources, discrepancies }
    }

    fn signal_of(&self, shape: &Shape, random: &mut Random) -> Vec<f64> {
        let bins = 0..self.bins;
        match shape {
            Shape::Even => bins.map(|bin| self.signal * LEVELS[bin * LEVELS.len() / self.bins]).collect(),
            Shape::Uneven => {
                let segment =
                    |bin: usize| UNEVEN_CHANGES.partition_point(|&change| change * self.bins <= 100 * bin);
                bins.map(|bin| self.signal * LEVELS[segment(bin)]).collect()
            }
            Shape::Random(changes) => {
                let mut starts = vec![false; self.bins];
                index::sample(random, self.bins - 1, (*changes).min(self.bins - 1))
                    .iter()
                    .for_each(|gap| starts[gap + 1] = true);
                self.random_levels(starts, random)
            }
            Shape::Smooth => {
                let phase = |bin: usize| 2.0 * std::f64::consts::TAU * (bin as f64 + 0.5) / self.bins as f64;
                bins.map(|bin| 3.0 * self.signal * phase(bin).sin()).collect()
            }
            Shape::Drawn(levels) => {
                bins.map(|bin| levels.get(bin * levels.len() / self.bins).copied().unwrap_or(0.0)).collect()
            }
        }
    }

    fn random_levels(&self, starts: Vec<bool>, random: &mut Random) -> Vec<f64> {
        let mut level = 0.0;
        let next = |(bin, starts_here): (usize, bool)| {
            if starts_here || bin == 0 {
                level = RANDOM_LEVEL_SIZE * self.signal * normal(random);
            }
            level
        };
        starts.into_iter().enumerate().map(next).collect()
    }

    /// A source's signal at its own frequency, the size of its noise, and its units as an offset and a factor.
    fn source_signal(
        &self,
        k: usize,
        [truth, without_bump, other]: [&Vec<f64>; 3],
        random: &mut Random,
    ) -> (Vec<f64>, f64, (f64, f64)) {
        let (points, loudness) = match self.lengths {
            Lengths::Equal => (self.points, 1.0),
            Lengths::Falling => ((self.points * 10usize.saturating_sub(k).max(1) / 10).max(1), 1.0),
            Lengths::Mixed => {
                let points = random.random_range(self.points.div_ceil(10)..=self.points);
                (points, 0.5 * 16f64.powf(k as f64 / (self.sources - 1).max(1) as f64))
            }
        };
        let kind = (k >= self.informative).then_some(self.others);
        let levels = match kind {
            Some(Others::LackBump) => without_bump.clone(),
            Some(Others::OneUnrelated) => other.clone(),
            Some(Others::Unrelated) => self.signal_of(&Shape::Random(UNRELATED_CHANGES), random),
            Some(Others::SameDates) => self.random_levels(
                (0..self.bins).map(|bin| truth[bin] != truth[bin.saturating_sub(1)]).collect(),
                random,
            ),
            Some(Others::Offset) => truth.iter().map(|level| level + 1.0).collect(),
            Some(Others::Quarters) => {
                let (length, mut levels) = (self.bins.div_ceil(4), truth.clone());
                let (start, shift) =
                    (random.random_range(0..=self.bins - length), random.random_range(2.0..3.0));
                levels[start..start + length]
                    .iter_mut()
                    .for_each(|level| *level += if k.is_multiple_of(2) { shift } else { -shift });
                levels
            }
            _ => truth.clone(),
        };
        let mut signal: Vec<f64> = (0..points as u64)
            .map(|point| levels[(point * self.bins as u64 / points as u64) as usize])
            .collect();
        if matches!(kind, None | Some(Others::Deviating)) {
            self.deviate(&mut signal, kind.is_none(), random);
        }
        let unit = if kind == Some(Others::OtherUnits) {
            (50.0 * normal(random), (1.5 * normal(random)).exp())
        } else {
            (0.0, 1.0)
        };
        (signal, loudness, unit)
    }

    fn deviate(&self, signal: &mut [f64], is_informative: bool, random: &mut Random) {
        let count = ((self.share * signal.len() as f64).round() as usize).min(signal.len());
        let points = match self.placement {
            Placement::Leading => (0..count).collect(),
            Placement::Random => index::sample(random, signal.len(), count).into_vec(),
        };
        for point in points {
            signal[point] += match self.deviations {
                Deviations::Shifted => {
                    if is_informative {
                        self.deviation
                    } else {
                        3.0
                    }
                }
                Deviations::Scattered => normal(random) * if is_informative { self.deviation } else { 4.0 },
            };
        }
    }

    fn observe(&self, mut signal: Vec<f64>, loudness: f64, random: &mut Random) -> Vec<f64> {
        let (count, rho, mut noise) = (signal.len() as f64, self.autocorrelation, 0.0);
        for (point, value) in signal.iter_mut().enumerate() {
            let fresh = match self.noise {
                Noise::Heavy => normal(random) / (0..3).map(|_| normal(random).powi(2)).sum::<f64>().sqrt(),
                Noise::Skewed => random.sample::<f64, _>(Exp1) - 1.0,
                _ => normal(random),
            };
            noise = if point == 0 { fresh } else { rho * noise + (1.0 - rho * rho).sqrt() * fresh };
            let along = (point as f64 + 0.5) / count;
            let size = match self.noise {
                Noise::Uneven => {
                    (if (0.4..0.4 + 1.0 / 3.0).contains(&along) { 4.0 } else { 1.0 }) / 6f64.sqrt()
                }
                Noise::Growing => (1.0 + 4.0 * along) / (31f64 / 3.0).sqrt(),
                _ => 1.0,
            };
            *value += loudness * size * noise;
        }
        signal
    }
}
