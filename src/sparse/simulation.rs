//! Simulated designs, in the style of the follow-up paper's experiments.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::index};
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use super::{Groups, Problem, SparseError, SparseMethod, SparseSettings, fit, within};
use crate::limits::DESIGN_CELLS;
use crate::solve::Moments;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct Simulation {
    /// Rows.
    pub n: usize,
    /// Groups.
    pub m: usize,
    /// Columns in each group.
    pub d: usize,
    pub s: usize,
    pub s0: usize,
    /// The variance of the signal over that of the noise.
    pub snr: f64,
    /// Of neighbouring columns. It falls geometrically with distance.
    pub correlation: f64,
    /// Whether nonzero coefficients are ±1, and not standard normal.
    pub signs: bool,
}

/// One of a simulation's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Knob {
    N,
    M,
    D,
    S,
    S0,
    Snr,
    Correlation,
}

impl Default for Simulation {
    fn default() -> Self {
        Self { n: 200, m: 40, d: 10, s: 4, s0: 3, snr: 3.0, correlation: 0.5, signs: true }
    }
}

impl Knob {
    pub const ALL: [Self; 7] = [Self::N, Self::S, Self::S0, Self::Snr, Self::M, Self::D, Self::Correlation];

    /// Its label; a slider's least, most and step; and four values to sweep.
    pub fn about(self) -> (&'static str, (f64, f64, f64), [f64; 4]) {
        match self {
            Self::N => ("Rows, n", (20.0, 1000.0, 10.0), [100.0, 150.0, 200.0, 400.0]),
            Self::M => ("Groups, m", (2.0, 300.0, 1.0), [20.0, 50.0, 100.0, 200.0]),
            Self::D => ("Columns in a group, d", (1.0, 40.0, 1.0), [5.0, 10.0, 20.0, 30.0]),
            Self::S => ("Groups that matter, s", (1.0, 20.0, 1.0), [2.0, 4.0, 6.0, 8.0]),
            Self::S0 => ("Columns that matter in each, s₀", (1.0, 20.0, 1.0), [1.0, 3.0, 5.0, 7.0]),
            Self::Snr => ("Signal over noise", (0.0, 10.0, 0.25), [0.5, 1.0, 3.0, 6.0]),
            Self::Correlation => ("Correlation of neighbours", (0.0, 0.95, 0.05), [0.0, 0.3, 0.6, 0.9]),
        }
    }

    pub fn of(self, design: &Simulation) -> f64 {
        let Simulation { n, m, d, s, s0, snr, correlation, .. } = *design;
        [n as f64, m as f64, d as f64, s as f64, s0 as f64, snr, correlation][self as usize]
    }

    pub fn set(self, design: &mut Simulation, value: f64) {
        match self {
            Self::N => design.n = value as usize,
            Self::M => design.m = value as usize,
            Self::D => design.d = value as usize,
            Self::S => design.s = value as usize,
            Self::S0 => design.s0 = value as usize,
            Self::Snr => design.snr = value,
            Self::Correlation => design.correlation = value,
        }
    }
}

impl Simulation {
    /// Designs A to D of the benchmark.
    pub const BENCHMARKS: [Self; 4] = [
        Self { n: 300, m: 100, d: 10, s: 4, s0: 4, snr: 5.0, correlation: 0.5, signs: false },
        Self { n: 300, m: 250, d: 20, s: 4, s0: 5, snr: 1.0, correlation: 0.5, signs: true },
        Self { n: 500, m: 200, d: 20, s: 10, s0: 5, snr: 3.0, correlation: 0.5, signs: true },
        Self { n: 1000, m: 1000, d: 10, s: 8, s0: 3, snr: 10.0, correlation: 0.5, signs: false },
    ];

    /// Sets one number, and keeps the sparsity within the sizes.
    pub fn turn(&mut self, knob: Knob, value: f64) {
        knob.set(self, value);
        (self.s, self.s0) = (self.s.min(self.m), self.s0.min(self.d));
    }

    pub fn check(&self) -> Result<(), SparseError> {
        within("n", self.n as f64, 4.0, 1e6)?;
        DESIGN_CELLS.check((self.n as u64).saturating_mul(self.m as u64).saturating_mul(self.d as u64))?;
        within("s", self.s as f64, 1.0, self.m as f64)?;
        within("s0", self.s0 as f64, 1.0, self.d as f64)?;
        within("snr", self.snr, 0.0, 1e6)?;
        within("correlation", self.correlation, 0.0, 0.99)
    }

    /// With no signal, the response is pure noise and every true coefficient is 0.
    pub fn draw(&self, seed: u64) -> Result<Problem, SparseError> {
        self.check()?;
        let (random, width) = (&mut Xoshiro256PlusPlus::seed_from_u64(seed), self.m * self.d);
        let mut truth = vec![0.0; width];
        for group in index::sample(random, self.m, self.s).into_iter().filter(|_| self.snr > 0.0) {
            for member in index::sample(random, self.d, self.s0) {
                let value: f64 = random.sample(StandardNormal);
                truth[group * self.d + member] = if self.signs { value.signum() } else { value };
            }
        }
        let (mut cells, mut y) = (Vec::with_capacity(self.n * width), vec![0.0; self.n]);
        truth.iter().for_each(|&coefficient| self.draw_column(coefficient, random, &mut cells, &mut y));
        let sigma =
            if self.snr > 0.0 { (Moments::of(y.iter().copied()).variance() / self.snr).sqrt() } else { 1.0 };
        y.iter_mut().for_each(|y| *y += sigma * random.sample::<f64, _>(StandardNormal));
        Ok(Problem {
            names: (0..width)
                .map(|column| format!("g{}.{}", column / self.d + 1, column % self.d + 1))
                .collect(),
            group_names: (1..=self.m).map(|group| format!("g{group}")).collect(),
            groups: Groups::new((0..width).map(|column| column / self.d)),
            response: "y".to_owned(),
            told: Some([self.s as f64, self.s0 as f64, sigma]),
            truth: Some(truth),
            notes: Vec::new(),
            cells,
            y,
        })
    }

    #[inline(never)]
    fn draw_column(
        &self,
        coefficient: f64,
        random: &mut Xoshiro256PlusPlus,
        cells: &mut Vec<f64>,
        y: &mut [f64],
    ) {
        let fresh = (1.0 - self.correlation * self.correlation).sqrt();
        for y in y {
            let noise: f64 = random.sample(StandardNormal);
            let before = cells.len().checked_sub(self.n);
            let value = before.map_or(noise, |before| self.correlation * cells[before] + fresh * noise);
            cells.push(value);
            *y += coefficient * value;
        }
    }

    /// Each method's error `|estimate − β| / |β|`, or NaN where it cannot run. Then 1 if the averaged
    /// method selected exactly the true columns.
    pub fn trial(&self, seed: u64) -> Result<Vec<f64>, SparseError> {
        let problem = self.draw(seed)?;
        let (design, truth) = (problem.design(|_| true)?, problem.truth.as_deref().unwrap_or_default());
        let fits = SparseMethod::ALL.map(|method| {
            fit(
                &design,
                &problem.settings(SparseSettings { method, seed, ..Default::default() }),
                false,
                &|_| String::new(),
                &mut |_| {},
            )
        });
        let is_right = fits[0].as_ref().is_ok_and(|fit| {
            (0..truth.len()).filter(|&column| truth[column] != 0.0).eq(fit.support.iter().copied())
        });
        Ok(fits
            .iter()
            .map(|fit| fit.as_ref().map_or(f64::NAN, |fit| relative_error(&fit.coefficients, truth)))
            .chain([f64::from(is_right)])
            .collect())
    }
}

/// With a truth of nothing, it is the plain size of the estimate.
pub(super) fn relative_error(estimate: &[f64], truth: &[f64]) -> f64 {
    let (miss, size) = estimate
        .iter()
        .zip(truth)
        .fold((0.0, 0.0), |(miss, size), (a, b)| (miss + (a - b).powi(2), size + b * b));
    (miss / if size > 0.0 { size } else { 1.0 }).sqrt()
}
