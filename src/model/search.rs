//! The events that best explain a series under one kind of noise.
//!
//! Each round adds, moves and removes many events at once, at most one to a stretch, so that a long series
//! takes few more rounds than a short one.

use super::event::{Event, Kind};
use super::evidence::{Evidence, Removal};
use super::priors;
use super::problem::{Account, Problem, Solution};
use crate::solve;

/// A gain in log evidence that is not worth a round.
const NEGLIGIBLE: f64 = 0.05;

#[derive(Clone, Copy)]
struct Move {
    /// The place of the event that goes.
    removed: Option<usize>,
    added: Option<Event>,
    gain: f64,
}

/// Climbs from `solution`, and gives up once it is plain that it will not reach `bar`.
pub(super) fn climb(problem: &Problem, mut solution: Solution, bar: f64) -> Solution {
    let mut has_new_events = false;
    for round in 0..priors::SEARCH_ROUNDS {
        let before = solution.score;
        match improved(problem, &solution, &Kind::ALL) {
            Some(better) => (solution, has_new_events) = (better, true),
            None if has_new_events && !problem.free_terms().is_empty() => {
                let reselected = problem.solve(solution.account.clone(), true);
                if reselected.score < before + NEGLIGIBLE {
                    break;
                }
                (solution, has_new_events) = (reselected, false);
            }
            None => break,
        }
        let gain = solution.score - before;
        let is_settled = problem.is_long() && gain < problem.freedom * priors::SETTLED;
        if is_settled || (round > 0 && solution.score + priors::PATIENCE * gain < bar) {
            break;
        }
    }
    solution
}

/// Bends alone, while any gains. A climb that may also add steps can make a staircase of a bend, and stick there.
pub(super) fn bends_first(problem: &Problem, mut solution: Solution) -> Solution {
    for _ in 0..priors::BEND_ROUNDS {
        let Some(better) = improved(problem, &solution, &[Kind::Bend]) else { break };
        solution = better;
    }
    solution
}

/// Moves that gain apart may not together, so ever fewer are tried.
fn improved(problem: &Problem, solution: &Solution, kinds: &[Kind]) -> Option<Solution> {
    let evidence = Evidence::new(problem, solution);
    let moves = compatible(&evidence, moves(&evidence, kinds));
    let counts = std::iter::successors(Some(moves.len()), |&count| (count > 1).then_some(count.div_ceil(4)));
    let tried = |count: usize| {
        let Account { noise, events, rungs } = &solution.account;
        let mut events: Vec<Option<Event>> = events.iter().copied().map(Some).collect();
        moves[..count].iter().filter_map(|step| step.removed).for_each(|place| events[place] = None);
        let mut events: Vec<Event> =
            events.into_iter().chain(moves[..count].iter().map(|step| step.added)).flatten().collect();
        events.sort_by_key(Event::place);
        events.dedup_by_key(|event| event.place());
        problem.solve(Account { noise: *noise, events, rungs: rungs.clone() }, false)
    };
    counts.filter(|&count| count > 0).map(tried).find(|next| next.score > solution.score + NEGLIGIBLE / 2.0)
}

/// Every move to one of `kinds` that would gain, were it the only one.
fn moves(evidence: &Evidence, kinds: &[Kind]) -> Vec<Move> {
    let (mut moves, mut removal) = (Vec::new(), Removal::default());
    for (place, &event) in evidence.events().iter().enumerate() {
        let view = evidence.without(place, &mut removal).0;
        let rivals =
            kinds.iter().filter_map(|&kind| view.best(kind)).chain(view.candidate(event.kind, event.bin));
        let (added, gain) = rivals.fold((None, 0.0), |best, rival| match rival.gain() {
            gain if gain > best.1 => (Some(rival.event), gain),
            _ => best,
        });
        moves.push(Move { removed: Some(place), added, gain: gain - view.weigh(event).gain() });
    }
    let mut additions = Vec::new();
    for stretch in evidence.stretches() {
        let view = evidence.view(stretch);
        for &kind in kinds {
            if kind.is_permanent() {
                additions.extend(view.best(kind));
            } else {
                let marked = view
                    .promise(kind)
                    .filter(|&(bin, promise)| promise > priors::LEAST_PROMISE && !view.is_taken(kind, bin));
                additions.extend(marked.filter_map(|(bin, _)| view.candidate(kind, bin)));
            }
        }
    }
    moves.extend(additions.iter().map(|new| Move {
        removed: None,
        added: Some(new.event),
        gain: new.gain(),
    }));
    moves.retain(|step| step.gain > NEGLIGIBLE);
    moves.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    moves
}

/// The best of `moves` that keep out of each other's way.
fn compatible(evidence: &Evidence, mut moves: Vec<Move>) -> Vec<Move> {
    let (stretches, len) = (evidence.stretches(), evidence.measures.len());
    let stretch = |bin: usize| stretches.partition_point(|stretch| stretch.end <= bin);
    let (mut busy_stretches, mut busy_bins) = (vec![false; stretches.len()], vec![false; len]);
    moves.retain(|step| {
        let removed = step.removed.map(|place| evidence.events()[place]);
        if removed.map(|event| event.place()) == step.added.map(|event| event.place()) {
            return true;
        }
        let events = || removed.iter().chain(&step.added);
        let sides = |event: &Event| [stretch(event.bin.saturating_sub(1)), stretch(event.bin)];
        let claimed = || events().filter(|event| event.kind.is_permanent()).flat_map(sides);
        let is_free = !claimed().any(|k| busy_stretches[k]) && !events().any(|event| busy_bins[event.bin]);
        if is_free {
            claimed().for_each(|k| busy_stretches[k] = true);
            for event in events() {
                busy_bins[event.bin.saturating_sub(priors::NEARBY)..len.min(event.bin + priors::NEARBY + 1)]
                    .fill(true);
            }
        }
        is_free
    });
    moves
}

/// Steps wherever the means of two adjoining windows plainly differ, the narrowest windows first.
///
/// A climb adds one step at a time, and so cannot find two that are only worth having together.
pub(super) fn plain_steps(y: &[f64], least_variance: f64) -> Vec<Event> {
    let observed: Vec<usize> = (0..y.len()).filter(|&bin| !y[bin].is_nan()).collect();
    let noise = solve::noise::variance(y.iter().copied()) + least_variance;
    let running = observed.iter().scan(0.0, |sum, &bin| {
        *sum += y[bin];
        Some(*sum)
    });
    let sums: Vec<f64> = [0.0].into_iter().chain(running).collect();
    let threshold = priors::PLAIN_STEP * (observed.len() as f64).ln();
    let (mut starts, mut steps) = (vec![false; observed.len()], Vec::new());
    for width in priors::WINDOWS.into_iter().filter(|width| 2 * width <= observed.len()) {
        let jump = |at: usize| ((sums[at + width] - sums[at]) - (sums[at] - sums[at - width])) / width as f64;
        let plain = (width..=observed.len() - width).map(|at| (at, jump(at).powi(2) / noise));
        let mut plain: Vec<(usize, f64)> =
            plain.filter(|(_, square)| square * width as f64 / 2.0 > threshold).collect();
        plain.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        for (at, square) in plain {
            if !starts[at + 1 - width..at + width].contains(&true) {
                starts[at] = true;
                steps.push(Event {
                    bin: observed[at],
                    kind: Kind::Step,
                    variance: square.min(priors::WIDEST),
                });
            }
        }
    }
    steps.sort_by_key(Event::place);
    steps
}
