//! The adaptive fit of Zhang, Li, Liu and Yin, as their package ADSIHT behaves. It needs no tuning.

use std::{f64::consts::E, rc::Rc};

use super::least_squares::{Solution, Solver};
use super::operator::take;
use super::{Step, Threshold};

/// `s0` is tried at these powers of the group size.
const POWERS: [f64; 5] = [4.0 / 16.0, 7.0 / 16.0, 10.0 / 16.0, 13.0 / 16.0, 1.0];

/// The best over the values of `s0`. `steps` gets those that led to it.
pub(super) fn adaptive(
    solver: &mut Solver,
    steps: &mut Option<Vec<Step>>,
    progress: &mut dyn FnMut(f64),
) -> Rc<Solution> {
    let (design, groups) = (solver.design, &solver.design.groups);
    let criterion = |solution: &Solution| {
        let (active, size) =
            (groups.touched_by(&solution.support).len() as f64, solution.support.len() as f64);
        let cost = active * (E * groups.count() / active).ln()
            + size * (E * design.columns.len() as f64 / groups.count()).ln();
        design.rows() * solution.mse.ln() + if size > 0.0 { 3.0 * cost } else { 0.0 }
    };
    let mut best = (f64::INFINITY, solver.solve(Vec::new()));
    for (done, power) in POWERS.into_iter().enumerate() {
        progress(done as f64 / POWERS.len() as f64);
        let mut own_steps = steps.as_ref().map(|_| Vec::new());
        let solution = descend(solver, groups.size().powf(power), &mut own_steps);
        if criterion(&solution) < best.0 {
            (best, *steps) = ((criterion(&solution), solution), own_steps);
        }
    }
    best.1
}

fn descend(solver: &mut Solver, s0: f64, steps: &mut Option<Vec<Step>>) -> Rc<Solution> {
    let (design, groups) = (solver.design, &solver.design.groups);
    let (n, m, within_group) = (design.rows(), groups.count(), (E * groups.size() / s0).ln());
    let delta = (E * m).ln() / s0 + within_group;
    let mut solution = solver.solve(Vec::new());
    let largest = solution
        .z(design)
        .iter()
        .fold((delta * solution.mse / n).sqrt(), |largest, value| value.abs().max(largest));
    let mut lambda = 0.9_f64.powf((s0 / 3.0).ceil() - 1.0) * largest;

    // First, down to the level of the noise.
    loop {
        let support = Threshold { lambda, s: None, s0 }.support(solution.z(design), groups, steps);
        if solver.is_too_large(&support) {
            break;
        }
        take(steps);
        solution = solver.solve(support);
        lambda *= 0.81;
        if lambda < (solution.mse * delta / n).sqrt() {
            break;
        }
    }

    // Then further, taking only the steps that pay for their columns.
    let variance = solution.mse;
    let penalty = |support: &[usize]| {
        let size = (groups.touched_by(support).len() as f64).max(support.len() as f64 / s0);
        if support.is_empty() {
            f64::INFINITY
        } else {
            1.5 * variance / n * size * ((E * m / size).ln() + s0 * within_group)
        }
    };
    loop {
        let support = Threshold { lambda, s: None, s0 }.support(solution.z(design), groups, steps);
        let (cost, price) = (solution.mse + penalty(&solution.support), penalty(&support));
        if solver.is_too_large(&support)
            || support.len() >= design.columns.len() / 2
            || (!support.is_empty() && price >= cost)
        {
            return solution;
        }
        let rival = solver.solve(support);
        if rival.mse + price < cost {
            take(steps);
            solution = rival;
        }
        lambda *= 0.9;
        if lambda < within_group * variance.sqrt() / n {
            return solution;
        }
    }
}
