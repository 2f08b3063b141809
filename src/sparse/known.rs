//! Fits that are told how sparse the truth is: DSIHT, and its two baselines.

use std::{f64::consts::E, rc::Rc};

use super::groups::descending;
use super::least_squares::{Solution, Solver};
use super::operator::take;
use super::{Groups, SparseError, Step, Threshold, positive, within};

/// The constant in the last threshold, which the paper leaves open.
const THRESHOLD_CONSTANT: f64 = 2.0;
const DECAY: f64 = 0.9;
const STEPS_AT_THE_END: usize = 11;
const MOST_BASELINE_STEPS: usize = 100;

pub(super) fn check_sparsity(groups: &Groups, s: f64, s0: f64) -> Result<(), SparseError> {
    within("s", s, 1.0, groups.count())?;
    within("s0", s0, 1.0, groups.size())
}

/// `variance` is that of one entry of `z`.
pub(super) fn last_threshold(groups: &Groups, s: f64, s0: f64, variance: f64) -> f64 {
    (THRESHOLD_CONSTANT * variance * ((E * groups.count() / s).ln() / s0 + (E * groups.size() / s0).ln()))
        .sqrt()
}

/// DSIHT in the location model, where each entry of `z` is its coefficient plus noise of size `noise`.
pub fn locate(z: &[f64], groups: &Groups, s: f64, s0: f64, noise: f64) -> Result<Vec<f64>, SparseError> {
    if z.len() != groups.of_column.len() {
        return Err(SparseError::Length {
            name: "groups".to_owned(),
            found: groups.of_column.len(),
            wanted: z.len(),
        });
    }
    if let Some(&value) = z.iter().find(|value| !value.is_finite()) {
        return Err(SparseError::Setting { name: "an entry of z", value, range: "finite".to_owned() });
    }
    check_sparsity(groups, s, s0)?;
    positive("sigma", noise)?;
    Ok(Threshold { lambda: last_threshold(groups, s, s0, noise * noise), s: Some(s), s0 }.apply(z, groups))
}

/// `sigma` is in the standardised response's units.
pub(super) fn dsiht(
    solver: &mut Solver,
    s: f64,
    s0: f64,
    sigma: f64,
    steps: &mut Option<Vec<Step>>,
) -> Rc<Solution> {
    let design = solver.design;
    let end = last_threshold(&design.groups, s, s0, sigma * sigma / design.rows()).max(1e-12);
    let mut solution = solver.solve(Vec::new());
    let mut lambda = solution.z(design).iter().fold(end, |largest, value| value.abs().max(largest));
    let mut left = STEPS_AT_THE_END;
    while left > 0 {
        let support = Threshold { lambda, s: Some(s), s0 }.support(solution.z(design), &design.groups, steps);
        if solver.is_too_large(&support) {
            break;
        }
        take(steps);
        solution = solver.solve(support);
        left -= usize::from(lambda == end);
        lambda = (DECAY * lambda).max(end);
    }
    solution
}

/// IHT: the `count` largest entries.
pub(super) fn iht(solver: &mut Solver, count: usize) -> Rc<Solution> {
    best_visited(solver, |z| {
        descending(&z.iter().map(|value| value.abs()).collect::<Vec<_>>()).into_iter().take(count).collect()
    })
}

/// Group IHT: the `count` groups of largest norm, whole.
pub(super) fn group_iht(solver: &mut Solver, count: usize) -> Rc<Solution> {
    let groups = &solver.design.groups;
    best_visited(solver, |z| {
        groups
            .ranked(|column| z[column] * z[column])
            .into_iter()
            .take(count)
            .flat_map(|group| groups.members[group].clone())
            .collect()
    })
}

fn best_visited(solver: &mut Solver, choose: impl Fn(&[f64]) -> Vec<usize>) -> Rc<Solution> {
    let mut solution = solver.solve(Vec::new());
    let (mut best, mut visited) = (solution.clone(), Vec::new());
    while visited.len() < MOST_BASELINE_STEPS {
        let mut support = choose(solution.z(solver.design));
        support.sort_unstable();
        if visited.contains(&support) {
            break;
        }
        visited.push(support.clone());
        solution = solver.solve(support);
        if solution.mse < best.mse {
            best = solution.clone();
        }
    }
    best
}
