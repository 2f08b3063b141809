//! Changes in the size of the noise.

use std::mem::replace;
use std::ops::Range;

use super::event::Kind;
use super::kalman::Gain;
use super::priors;
use super::problem::{Problem, Solution};
use super::search::climb;
use crate::solve;

/// The stretches over which `squares` keep one size. NaN is a gap, and `price` is in multiples of log n.
pub fn steady_stretches(squares: &[f64], usual: f64, price: f64) -> Vec<Range<usize>> {
    let (floor, cap) = priors::SQUARES_WITHIN;
    let logs: Vec<f64> = squares.iter().map(|square| (square / usual + floor).clamp(0.0, cap).ln()).collect();
    let count = logs.iter().filter(|log| !log.is_nan()).count();
    let scatter = solve::noise::variance(logs.iter().copied().step_by(2));
    let lambda = price * scatter * (count as f64).ln() / (2 * logs.len()) as f64;
    let fit =
        (scatter > 0.0).then(|| solve::potts(&logs, None, lambda, priors::SHORTEST_STRETCH).ok()).flatten();
    match fit {
        Some(fit) => fit.segments().map(|(stretch, _)| stretch).collect(),
        None => std::iter::once(0..squares.len()).collect(),
    }
}

#[derive(Clone, Copy)]
struct Stretch {
    start: usize,
    /// What it costs, in log prior, that the noise changes there.
    price: f64,
    count: f64,
    sum: f64,
}

impl Stretch {
    fn misfit(&self) -> f64 {
        self.count * (self.sum / self.count).ln() / 2.0
    }

    fn joined(self, later: Self) -> Self {
        Self { count: self.count + later.count, sum: self.sum + later.sum, ..self }
    }
}

/// Fits the noise's size to the forecast errors of `solution`, and keeps that if it raises the score.
pub(super) fn adapt(problem: &mut Problem, solution: Solution) -> Solution {
    let mut squares = squares(problem, &solution);
    let (mut volatility, mut price) = unrest(&problem.model.unrest, &squares);
    squares.iter_mut().zip(&volatility).for_each(|(square, volatility)| *square /= volatility);
    let stretches = stretches(problem, &solution, &squares);
    let count: f64 = stretches.iter().map(|stretch| stretch.count).sum();
    let usual = (2.0 * stretches.iter().map(Stretch::misfit).sum::<f64>() / count).exp();
    let ends = stretches.iter().skip(1).map(|next| next.start).chain([volatility.len()]);
    for (stretch, end) in stretches.iter().zip(ends).filter(|_| stretches.len() > 1) {
        volatility[stretch.start..end]
            .iter_mut()
            .for_each(|size| *size *= stretch.sum / stretch.count / usual);
    }
    if volatility == problem.volatility {
        return solution;
    }
    price -= stretches.iter().skip(1).map(|stretch| stretch.price).sum::<f64>();
    let before =
        (replace(&mut problem.volatility, volatility), replace(&mut problem.volatility_price, price));
    let adapted = climb(problem, problem.solve(solution.account.clone(), true), f64::MIN);
    if adapted.score > solution.score {
        return adapted;
    }
    (problem.volatility, problem.volatility_price) = before;
    solution
}

/// The squared forecast errors, over what their variances would be in noise of one size. A spike or a shock
/// may be only loud noise, so it counts as a large error.
fn squares(problem: &Problem, solution: &Solution) -> Vec<f64> {
    let errors = solution.regression.errors.iter().zip(&solution.filter.gains).zip(&problem.volatility);
    let square = |((error, gain), volatility): ((&f64, &Gain), &f64)| {
        if gain.precision > 0.0 { error * error * gain.precision * volatility } else { f64::NAN }
    };
    let mut squares: Vec<f64> = errors.map(square).collect();
    let large = priors::SPIKE_AS_NOISE * solution.squares / problem.freedom;
    for event in solution.account.events.iter().filter(|event| !event.kind.is_permanent()) {
        squares[event.bin] = large * problem.volatility[event.bin];
    }
    squares
}

/// The power of the `guess` that fits `squares` best, with its log prior.
fn unrest(guess: &[f64], squares: &[f64]) -> (Vec<f64>, f64) {
    let present = || guess.iter().zip(squares).filter(|(_, square)| !square.is_nan());
    let (count, logs) =
        present().fold((0.0, 0.0), |(count, logs), (guess, _)| (count + 1.0, logs + guess.ln()));
    let usual = (logs / count).exp();
    let options = [|_| 1.0, f64::sqrt, |size| size].into_iter().zip([
        0.0,
        priors::UNREST_ODDS.ln(),
        priors::UNREST_ODDS.ln(),
    ]);
    let fit = |&(power, price): &(fn(f64) -> f64, f64)| {
        price - count * present().map(|(guess, square)| square / power(guess / usual)).sum::<f64>().ln() / 2.0
    };
    match options
        .filter(|_| count > 0.0)
        .map(|option| (fit(&option), option))
        .max_by(|a, b| a.0.total_cmp(&b.0))
    {
        Some((_, (power, price))) => (guess.iter().map(|guess| power(guess / usual)).collect(), price),
        None => (vec![1.0; squares.len()], 0.0),
    }
}

/// The noise may change where its size plainly does and, more cheaply, at a step.
fn stretches(problem: &Problem, solution: &Solution, squares: &[f64]) -> Vec<Stretch> {
    let usual = solution.squares / problem.freedom;
    let least = problem.model.grain.least_variance + priors::QUIETEST * usual;
    let anywhere = priors::NOISE_CHANGE_PRICE + problem.freedom.ln();
    let plain = steady_stretches(squares, usual, priors::NOISE_CHANGE_PROPOSED)
        .into_iter()
        .map(|bins| (bins.start, anywhere));
    let steps = solution.account.events.iter().filter(|event| event.kind == Kind::Step);
    let mut starts: Vec<(usize, f64)> =
        steps.map(|step| (step.bin, priors::NOISE_CHANGE_PRICE)).chain(plain).collect();
    starts.sort_by_key(|start| start.0);
    let ends = starts.iter().skip(1).map(|next| next.0).chain([squares.len()]);
    let mut kept: Vec<Stretch> = Vec::new();
    for (&(start, price), end) in starts.iter().zip(ends) {
        let present = squares[start..end].iter().filter(|square| !square.is_nan());
        let (count, sum) =
            present.fold((0.0, 0.0), |(count, sum), square| (count + 1.0, sum + square + least));
        let mut next = Stretch { start, price, count, sum };
        while let Some(&last) = kept.last()
            && (last.count.min(next.count) < priors::SHORTEST_STRETCH as f64
                || last.joined(next).misfit() - last.misfit() - next.misfit() < next.price)
        {
            next = last.joined(next);
            kept.pop();
        }
        kept.push(next);
    }
    kept
}
