use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::index};
use rand_distr::StandardNormal;

use crate::Series;

const LEVELS: [f64; 10] = [2.0, 4.0, 1.0, 5.0, 7.0, 8.0, 2.0, 1.0, 3.0, 4.0];
const BINS: usize = 100;
const POINTS: usize = 200;
const SOURCES: usize = 20;
const UNINFORMATIVE_DEVIATION: f64 = 3.0;

/// Wang and Yu's Scenario 1, Configuration 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    /// γ: scales the levels.
    pub signal: f64,
    /// α: how far an informative source deviates.
    pub deviation: f64,
    /// H: the share of a source's points that deviate.
    pub share: f64,
    /// a: how many sources are informative. They come first.
    pub informative: usize,
}

/// One simulated data set.
#[derive(Clone, Debug)]
pub struct Draw {
    pub truth: Vec<f64>,
    pub target: Series,
    pub sources: Vec<Series>,
}

/// The paper's starred settings.
impl Default for Scenario {
    fn default() -> Self {
        Self { signal: 0.5, deviation: 0.5, share: 0.2, informative: 10 }
    }
}

impl Scenario {
    pub fn draw(&self, seed: u64) -> Draw {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let truth: Vec<f64> = (0..BINS).map(|bin| self.signal * LEVELS[bin * LEVELS.len() / BINS]).collect();
        let observe = |count: usize, random: &mut Xoshiro256PlusPlus| -> Vec<f64> {
            (0..count)
                .map(|point| truth[point * BINS / count] + random.sample::<f64, _>(StandardNormal))
                .collect()
        };
        let target = Series::undated("Target", observe(BINS, &mut random));
        let source = |k: usize| {
            let mut values = observe(POINTS, &mut random);
            let deviating = ((self.share * POINTS as f64).round() as usize).min(POINTS);
            for point in index::sample(&mut random, POINTS, deviating) {
                values[point] += if k < self.informative { self.deviation } else { UNINFORMATIVE_DEVIATION };
            }
            Series::undated(format!("Source {}", k + 1), values)
        };
        let sources = (0..SOURCES).map(source).collect();
        Draw { truth, target, sources }
    }
}
