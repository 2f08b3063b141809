//! A series in its parts, averaged over the accounts that it supports.

use wide::f64x4;

use super::alternatives::{Average, Jump, Mark};
use super::event::Kind;
use super::evidence::Evidence;
use super::kalman::{Filter, Symmetric, dot};
use super::levels::Levels;
use super::problem::{Account, Problem};
use super::regression::Regression;
use super::term::{Role, add_column};
use crate::series::Cycle;

/// A mean and a variance for each bin.
#[derive(Clone, Default)]
pub struct Curve {
    pub mean: Vec<f64>,
    pub variance: Vec<f64>,
    /// Of all that has been averaged into it.
    weight: f64,
}

impl Curve {
    pub fn new(mean: Vec<f64>, variance: Vec<f64>) -> Self {
        Self { mean, variance, weight: 1.0 }
    }

    /// Averages another in. Their disagreement counts as variance.
    pub fn add(&mut self, other: &Self, weight: f64) {
        self.mean.resize(other.mean.len(), 0.0);
        self.variance.resize(other.mean.len(), 0.0);
        self.weight += weight;
        let share = weight / (self.weight + f64::MIN_POSITIVE);
        let own = self.mean.iter_mut().zip(&mut self.variance);
        for ((mean, variance), (other_mean, other_variance)) in
            own.zip(other.mean.iter().zip(&other.variance))
        {
            let gap = other_mean - *mean;
            *mean += share * gap;
            *variance += share * (other_variance - *variance + (1.0 - share) * gap * gap);
        }
    }
}

/// Adds `weight` times `part` to `sum`, which may start empty.
pub fn add_weighted(sum: &mut Vec<f64>, part: &[f64], weight: f64) {
    sum.resize(part.len(), 0.0);
    sum.iter_mut().zip(part).for_each(|(sum, part)| *sum += weight * part);
}

/// An account's share in the curves, and in the events.
#[derive(Clone, Copy)]
pub(super) struct Weight {
    pub fit: f64,
    pub listing: f64,
}

/// Everything has one entry for each bin, with or without a value.
#[derive(Clone, Default)]
pub struct Summary {
    /// The level, the cycles and the sources' part together.
    pub signal: Curve,
    /// The prediction of a value: the signal and the swing, with the white noise in its variance.
    pub value: Curve,
    /// The trend, with its steps, bends and wandering.
    pub level: Vec<f64>,
    pub slope: Vec<f64>,
    pub cycle: Vec<f64>,
    pub borrowed: Vec<f64>,
    /// The variance of a value about the signal.
    pub noise: Vec<f64>,
    pub steps: Vec<Mark>,
    /// The first is the trend.
    pub bends: Vec<Mark>,
    pub spikes: Vec<Mark>,
    pub jumps: Vec<Jump>,
    /// Of every term's columns, in order.
    pub coefficients: Vec<f64>,
    /// The probability of each cycle that was a term.
    pub cycles: Vec<(Cycle, f64)>,
    /// The variance of the sources' part, as a share of its square.
    pub borrowed_doubt: f64,
    /// The probability that any source is in.
    pub sourced: f64,
    /// The probability that the level wanders.
    pub wanders: f64,
    /// The variance of the noise's disturbances, as it changes along the series.
    pub disturbance: Vec<f64>,
}

impl Summary {
    /// Averages in `account`. The weights must add up to 1.
    pub(super) fn add(
        &mut self,
        problem: &Problem,
        account: &Account,
        Weight { fit: weight, listing }: Weight,
    ) {
        let solution = problem.solve(account.clone(), false);
        let (len, noise) = (problem.y.len(), solution.squares / problem.freedom);
        let average = Average::new(&Evidence::new(problem, &solution));
        drop(solution);
        self.add_marks(&average, listing);

        let (dynamics, mut state) = (account.noise.dynamics(), [0.0; 3]);
        let (mut y, mut states) = (problem.y.clone(), Vec::with_capacity(len));
        for (y, [step, bend, shock, spike]) in y.iter_mut().zip(&average.impulses) {
            state = [state[0] + step, state[1] + bend, state[2] + shock];
            *y -= dynamics.observe(state) + spike;
            states.push(state);
            state = dynamics.advance(state);
        }
        let mut variances = Vec::with_capacity(len);
        let filter = Filter::new(problem.observations(&y), dynamics, &account.events, |p| variances.push(*p));
        let regression = Regression::new(&filter, problem.free_terms(), &account.rungs, true);
        filter.smooth(&regression.errors, &variances, |bin, state, _| {
            states[bin] = std::array::from_fn(|k| states[bin][k] + state[k]);
        });
        let coefficients = problem.held.as_ref().map_or(&regression.coefficients, |held| &held.coefficients);
        let [mut level, cycle, borrowed] = self.add_terms(problem, coefficients, weight);
        self.borrowed_doubt += weight * regression.relative_doubt(problem.free_terms(), noise);
        let held_doubt =
            problem.held.as_ref().map_or(0.0, |held| held.coefficients.len() as f64 / problem.freedom);
        let doubts = doubts(&filter, &regression, &variances);

        level.iter_mut().zip(&states).for_each(|(level, state)| *level += problem.centre + state[0]);
        let white = |bin: usize| noise * dynamics.white * problem.model.shape[bin] * problem.volatility[bin];
        let variance = |bin: usize, k: usize| noise * (doubts[bin][k] + held_doubt) + average.variance[bin];
        let seen = f64::from(account.noise.swings_in_signal());
        let mut signal = Curve::new(
            (0..len).map(|bin| level[bin] + cycle[bin] + borrowed[bin] + seen * states[bin][2]).collect(),
            (0..len).map(|bin| variance(bin, seen as usize)).collect(),
        );
        let value = Curve::new(
            signal
                .mean
                .iter()
                .zip(&states)
                .map(|(signal, state)| signal + (dynamics.shows() - seen) * state[2])
                .collect(),
            (0..len).map(|bin| variance(bin, 1) + white(bin)).collect(),
        );
        for (bin, marks) in average.marks.iter().enumerate().filter(|_| !problem.model.spikes_are_errors) {
            let spike = marks[Kind::Spike as usize];
            signal.mean[bin] += spike.size;
            signal.variance[bin] += (spike.square - spike.size * spike.size).max(0.0);
        }
        let swing = noise * (dynamics.shows() - seen) * dynamics.settled_swing();
        let about_signal: Vec<f64> =
            (0..len).map(|bin| white(bin) + swing * problem.volatility[bin]).collect();
        self.signal.add(&signal, weight);
        self.value.add(&value, weight);
        add_weighted(&mut self.level, &level, weight);
        add_weighted(&mut self.slope, &states.iter().map(|state| state[1]).collect::<Vec<_>>(), weight);
        add_weighted(&mut self.cycle, &cycle, weight);
        add_weighted(&mut self.borrowed, &borrowed, weight);
        add_weighted(&mut self.noise, &about_signal, weight);
        add_weighted(&mut self.disturbance, &problem.volatility, weight * noise);
        self.wanders += weight * f64::from(account.noise.wanders());
    }

    pub(super) fn add_levels(
        &mut self,
        problem: &Problem,
        levels: &Levels,
        Weight { fit: weight, listing }: Weight,
    ) {
        let solution = problem.solve(levels.account.clone(), false);
        let (evidence, posterior) = (Evidence::new(problem, &solution), levels.posterior(problem));
        let (mut average, mut chance, mut seen) = (Average::new(&evidence), 0.0_f64, 0);
        for (bin, marks) in average.marks.iter_mut().enumerate().skip(1) {
            chance += posterior.change[bin];
            let (sure, doubt) =
                (chance.min(1.0), (1.0 / average.jumps[bin].precision).min(2.0 * levels.variance[bin]));
            let step = Mark::new(
                sure,
                (posterior.mean[bin] - posterior.mean[seen]) / (sure + f64::MIN_POSITIVE),
                doubt,
            );
            if !problem.y[bin].is_nan() {
                (chance, seen) = (0.0, bin);
            }
            marks[Kind::Step as usize] =
                if evidence.prior.allows(Kind::Step, bin) { step } else { Mark::default() };
            marks[Kind::Bend as usize] = Mark::default();
        }
        average.marks[0][Kind::Bend as usize] = Mark::default();
        self.add_marks(&average, listing);
        let (zeros, noisy) =
            (vec![0.0; problem.y.len()], posterior.variance.iter().zip(&levels.variance).map(|(a, b)| a + b));
        self.value.add(&Curve::new(posterior.mean.clone(), noisy.collect()), weight);
        add_weighted(&mut self.level, &posterior.mean, weight);
        self.signal.add(&Curve::new(posterior.mean, posterior.variance), weight);
        [&mut self.slope, &mut self.cycle, &mut self.borrowed]
            .into_iter()
            .for_each(|part| add_weighted(part, &zeros, weight));
        add_weighted(&mut self.noise, &levels.variance, weight);
        add_weighted(&mut self.disturbance, &problem.volatility, weight * solution.squares / problem.freedom);
    }

    fn add_marks(&mut self, average: &Average, weight: f64) {
        for (marks, kind) in
            [(&mut self.steps, Kind::Step), (&mut self.bends, Kind::Bend), (&mut self.spikes, Kind::Spike)]
        {
            marks.resize(average.marks.len(), Mark::default());
            marks.iter_mut().zip(&average.marks).for_each(|(mark, new)| mark.add(new[kind as usize], weight));
        }
        self.jumps.resize(average.jumps.len(), Jump::default());
        for (jump, new) in self.jumps.iter_mut().zip(&average.jumps) {
            *jump = Jump {
                score: jump.score + weight * new.score,
                precision: jump.precision + weight * new.precision,
            };
        }
    }

    /// Returns what they add to the level, the cycles and the sources' part.
    fn add_terms(&mut self, problem: &Problem, coefficients: &[(usize, f64)], weight: f64) -> [Vec<f64>; 3] {
        let columns: Vec<(Role, &Vec<f64>)> = problem
            .model
            .terms
            .iter()
            .flat_map(|term| term.columns.iter().map(|column| (term.role, column)))
            .collect();
        self.coefficients.resize(columns.len(), 0.0);
        let ([mut level, mut cycle, mut borrowed], mut cycles) =
            ([0; 3].map(|_| vec![0.0; problem.y.len()]), Vec::new());
        for &(place, beta) in coefficients {
            let (role, column) = columns[place];
            self.coefficients[place] += weight * beta;
            let part = match role {
                Role::Level => &mut level,
                Role::Cycle(_) => &mut cycle,
                Role::Source => &mut borrowed,
            };
            add_column(part, column, beta);
            cycles.extend(if let Role::Cycle(cycle) = role { cycle } else { None });
        }
        self.sourced +=
            weight * f64::from(coefficients.iter().any(|&(place, _)| columns[place].0 == Role::Source));
        cycles.dedup();
        for cycle in cycles {
            match self.cycles.iter_mut().find(|known| known.0 == cycle) {
                Some(known) => known.1 += weight,
                None => self.cycles.push((cycle, weight)),
            }
        }
        [level, cycle, borrowed]
    }
}

/// At each bin, the variance of the signal, and that of the signal and the swing together.
fn doubts(filter: &Filter, regression: &Regression, variances: &[Symmetric]) -> Vec<[f64; 2]> {
    let dynamics = &filter.dynamics;
    let (mut doubts, mut information) = (vec![[0.0; 2]; variances.len()], Symmetric::default());
    for ((doubt, variance), gain) in doubts.iter_mut().zip(variances).zip(&filter.gains).rev() {
        let later = information.retreated(dynamics);
        *doubt = [[1.0, 0.0, 0.0], [1.0, 0.0, dynamics.shows()]].map(|loading| {
            let spread = variance.times(loading);
            (dot(spread, loading) - dot(later.times(spread), spread)).max(0.0)
        });
        information = gain.inform(dynamics, information).0;
    }
    for errors in regression.directions() {
        filter.smooth(&errors, variances, |bin, state, value: f64x4| {
            for (doubt, missed) in
                doubts[bin].iter_mut().zip([value - state[0], value - dynamics.observe(state)])
            {
                *doubt += (missed * missed).reduce_add();
            }
        });
    }
    doubts
}
