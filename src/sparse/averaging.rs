//! terrace's refinement of the adaptive fit: an average over supports, by a Gibbs sampler on a few groups.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rand_distr::StandardNormal;

use super::Design;
use super::least_squares::{LEAST_ERROR, Solver};

/// Recorded sweeps in each round, after those that are thrown away.
const ROUNDS: [usize; 3] = [50, 50, 300];
const UNRECORDED: usize = 50;
/// Groups that are let in beside the active ones.
const CHALLENGERS: usize = 10;
/// The sampler holds a matrix of its columns squared. With huge groups, only the likeliest columns join.
const MOST_COLUMNS: usize = 1000;

/// The mean of the coefficients, and each one's inclusion score.
pub(super) fn average(
    solver: &mut Solver,
    start: Vec<f64>,
    seed: u64,
    progress: &mut dyn FnMut(f64),
) -> (Vec<f64>, Vec<f64>) {
    let (design, mut random, width) = (solver.design, Xoshiro256PlusPlus::seed_from_u64(seed), start.len());
    let log_factorials: Vec<f64> = (0..=width)
        .scan(0.0, |sum, k| Some(*sum + (k.max(1) as f64).ln()).inspect(|next| *sum = *next))
        .collect();
    let (mut mean, mut scores, mut current) = (start.clone(), vec![0.0; width], start);
    for (round, recorded) in ROUNDS.into_iter().enumerate() {
        progress(round as f64 / ROUNDS.len() as f64);
        let columns = working_set(design, &mean, &current);
        let mut sampler = Sampler::new(solver, &columns, &current, &log_factorials);
        (0..UNRECORDED).for_each(|_| sampler.sweep(&mut random, |_, _, _| {}));
        mean.fill(0.0);
        scores.fill(0.0);
        for _ in 0..recorded {
            sampler.sweep(&mut random, |k, chance, value| {
                mean[columns[k]] += chance * value / recorded as f64;
                scores[columns[k]] += chance / recorded as f64;
            });
        }
        columns.iter().zip(sampler.values.iter()).for_each(|(&column, &value)| current[column] = value);
    }
    (mean, scores)
}

/// The columns of the active groups, and of the groups that the residuals point to.
fn working_set(design: &Design, mean: &[f64], current: &[f64]) -> Vec<usize> {
    let (groups, residuals) = (&design.groups, design.residuals(mean.iter().copied().enumerate()));
    let scale = design.rows().powi(2) / residuals.norm_squared().max(LEAST_ERROR * design.rows());
    let strengths: Vec<f64> = design
        .gradient(&residuals)
        .iter()
        .zip(mean)
        .map(|(slope, mean)| scale * (mean + slope).powi(2))
        .collect();
    let active =
        groups.touched_by(&(0..current.len()).filter(|&column| current[column] != 0.0).collect::<Vec<_>>());
    let challengers = groups
        .ranked(|column| (strengths[column] - 2.0).max(0.0))
        .into_iter()
        .filter(|group| !active.contains(group))
        .take(CHALLENGERS);
    let mut columns: Vec<usize> = active
        .iter()
        .copied()
        .chain(challengers)
        .flat_map(|group| groups.members[group].iter().copied())
        .collect();
    let claim = |column: usize| if current[column] != 0.0 { f64::INFINITY } else { strengths[column] };
    columns.sort_by(|&a, &b| claim(b).total_cmp(&claim(a)));
    columns.truncate(MOST_COLUMNS.max(columns.partition_point(|&column| current[column] != 0.0)));
    columns.sort_unstable();
    columns
}

struct Sampler<'a> {
    design: &'a Design,
    columns: &'a [usize],
    log_factorials: &'a [f64],
    gram: nalgebra::DMatrix<f64>,
    moments: nalgebra::DVector<f64>,
    values: nalgebra::DVector<f64>,
    /// `moments − gram × values`, kept current.
    slack: nalgebra::DVector<f64>,
    nonzeros_by_group: Vec<usize>,
    /// Nonzero coefficients, active groups, and the columns in those groups.
    counts: [usize; 3],
}

impl<'a> Sampler<'a> {
    fn new<'b: 'a>(
        solver: &mut Solver<'b>,
        columns: &'a [usize],
        current: &[f64],
        log_factorials: &'a [f64],
    ) -> Self {
        let (design, (gram, moments)) = (solver.design, solver.products.normal_equations(columns));
        let (values, nonzeros_by_group) =
            (nalgebra::DVector::zeros(columns.len()), vec![0; design.groups.members.len()]);
        let mut sampler = Self {
            design,
            columns,
            log_factorials,
            gram,
            slack: moments.clone(),
            moments,
            values,
            nonzeros_by_group,
            counts: [0; 3],
        };
        columns.iter().enumerate().for_each(|(k, &column)| sampler.set(k, current[column]));
        sampler
    }

    /// The counts, and the nonzeros in its group, as they would be without coefficient `k`.
    fn without(&self, k: usize) -> ([usize; 3], usize) {
        let group = self.design.groups.of_column[self.columns[k]];
        let own = usize::from(self.values[k] != 0.0);
        let ([nonzeros, active, room], siblings) = (self.counts, self.nonzeros_by_group[group] - own);
        let alone = own * usize::from(siblings == 0);
        ([nonzeros - own, active - alone, room - alone * self.design.groups.members[group].len()], siblings)
    }

    fn set(&mut self, k: usize, value: f64) {
        if value != self.values[k] {
            let (group, ([nonzeros, active, room], siblings)) =
                (self.design.groups.of_column[self.columns[k]], self.without(k));
            let own = usize::from(value != 0.0);
            let alone = own * usize::from(siblings == 0);
            self.counts =
                [nonzeros + own, active + alone, room + alone * self.design.groups.members[group].len()];
            self.nonzeros_by_group[group] = siblings + own;
            self.slack.axpy(self.values[k] - value, &self.gram.column(k), 1.0);
            self.values[k] = value;
        }
    }

    /// The log prior odds that coefficient `k` is nonzero, given the others.
    fn prior(&self, k: usize) -> f64 {
        let (([nonzeros, active, room], siblings), groups) = (self.without(k), &self.design.groups);
        let factorial = self.log_factorials;
        let (log, choose) = (
            |a: usize| factorial[a] - factorial[a - 1],
            |a: usize, b: usize| factorial[a] - factorial[b] - factorial[a - b],
        );
        let size = groups.members[groups.of_column[self.columns[k]]].len();
        match siblings {
            _ if nonzeros >= self.design.y.len() / 2 => f64::NEG_INFINITY,
            0 => {
                log(active + 1) - log(groups.members.len() - active) + choose(room, nonzeros)
                    - choose(room + size, nonzeros + 1)
            }
            _ => log(nonzeros + 1) - log(room - nonzeros),
        }
    }

    /// Tells `record` each coefficient's place, its chance of being nonzero, and its mean if it is.
    fn sweep(&mut self, random: &mut Xoshiro256PlusPlus, mut record: impl FnMut(usize, f64, f64)) {
        let noise = (1.0 - self.values.dot(&self.moments) - self.values.dot(&self.slack)).max(LEAST_ERROR)
            / self.design.rows();
        let signal = (self.values.norm_squared() / self.counts[0].max(1) as f64).max(25.0 * noise);
        let (shrinkage, occam) = (signal / (signal + noise), (noise / (signal + noise)).ln() / 2.0);
        for k in 0..self.columns.len() {
            let estimate = self.slack[k] + self.values[k];
            let log_odds = self.prior(k) + occam + shrinkage * estimate * estimate / (2.0 * noise);
            let chance = 1.0 / (1.0 + (-log_odds).exp());
            record(k, chance, shrinkage * estimate);
            let draw = random.random::<f64>() < chance;
            self.set(
                k,
                if draw {
                    shrinkage * estimate
                        + (shrinkage * noise).sqrt() * random.sample::<f64, _>(StandardNormal)
                } else {
                    0.0
                },
            );
        }
    }
}
