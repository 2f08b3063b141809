//! Which of the possible steps are listed.

use super::hypothesis::Alone;
use super::listing::{Run, runs};
use super::target::Target;
use super::telling::Telling;
use super::{Move, Origin, Shift, Step, moves};
use crate::model::{Mark, Scale, priors};
use crate::solve::noise::median;

/// The steps, and the brief moves. The chances of the steps that are not listed are cleared.
/// No level lies outside `bounds`.
pub(super) fn list(
    target: &Target,
    alone: &Alone,
    mixture: &mut Telling,
    min_size: f64,
    bounds: (f64, f64),
) -> (Vec<Step>, Vec<Move>) {
    let mut found = runs(&mixture.steps, priors::LISTED_FROM);
    found.iter_mut().for_each(|run| reach_over_gap(run, target, mixture));
    let mut shifts: Vec<Shift> =
        found.iter().map(|run| run.shift(&mixture.steps, &mixture.levels, &target.y)).collect();
    let (mut moves, undone): (Vec<Move>, Vec<Vec<Shift>>) =
        moves::take_brief(&mut shifts, target, alone).into_iter().unzip();
    moves.retain(|found| found.size.abs() >= min_size);
    let is_minor = |shift: &mut Shift| {
        shift.size().abs() < min_size.max(least_size(shift, alone, &mixture.levels))
            || recurs(shift, target, alone)
            || moves::is_passing(shift, target, alone)
    };
    let minor: Vec<Shift> = shifts.extract_if(.., is_minor).collect();
    for shift in undone.iter().flatten().chain(&minor) {
        mixture.steps[shift.earliest..=shift.latest].fill(Mark::default());
    }
    let step = |mut shift: Shift| {
        let chance = |origin: &Origin| {
            mixture.origins[shift.earliest..=shift.latest]
                .iter()
                .map(|chances| chances[*origin as usize])
                .sum::<f64>()
        };
        let origin = [Origin::Sources, Origin::Shared, Origin::Own]
            .into_iter()
            .max_by(|a, b| chance(a).total_cmp(&chance(b)));
        let (least, most) = bounds;
        [shift.before, shift.after] = [shift.before, shift.after].map(|level| level.clamp(least, most));
        let percent = (least >= 0.0 && shift.before > priors::LEAST_BASE * shift.after)
            .then(|| 100.0 * shift.size() / shift.before);
        (shift.size().abs() > shift.margin).then(|| Step {
            origin: origin.unwrap_or(Origin::Own),
            percent,
            shift,
        })
    };
    (shifts.into_iter().filter_map(step).collect(), moves)
}

/// A step that only the target dates, just after a gap, may have come at any bin in the gap that was due a value.
fn reach_over_gap(run: &mut Run, target: &Target, mixture: &mut Telling) {
    let (first, step) = (*run.bins.start(), mixture.steps[*run.bins.start()]);
    let gap = (1..first)
        .rev()
        .take_while(|&bin| target.y[bin].is_nan() && mixture.steps[bin].chance < priors::LEAST_CHANCE);
    let due: Vec<usize> = gap.filter(|&bin| target.bins.is_due(bin)).collect();
    if let Some(&earliest) =
        due.last().filter(|_| mixture.origins[first][Origin::Own as usize] > step.chance / 2.0)
    {
        let mut share = Mark::default();
        share.add(step, 1.0 / (due.len() + 1) as f64);
        due.iter().chain([&first]).for_each(|&bin| mixture.steps[bin] = share);
        run.bins = earliest..=*run.bins.end();
    }
}

/// Below this it could be nil, or a wandering level's usual pace, or a stir in a series that is all but shut.
fn least_size(shift: &Shift, alone: &Alone, levels: &[f64]) -> f64 {
    let near = &levels[shift.earliest.saturating_sub(priors::PACE_BINS)
        ..levels.len().min(shift.latest + priors::PACE_BINS)];
    let pace = median(&mut near.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect::<Vec<_>>());
    let pace = if alone.parts.wanders > 0.5 { priors::STEP_OVER_PACE * pace } else { 0.0 };
    let stir = if let Scale::Log(offset) = alone.scale { offset / 2.0 } else { 0.0 };
    shift.margin.max(pace).max(stir)
}

/// Whether the target does much the same at that time in most other years. That is its yearly cycle, where
/// that is sharper than its harmonics.
fn recurs(shift: &Shift, target: &Target, alone: &Alone) -> bool {
    let size = shift.size()
        / alone.scale.stretch(alone.parts.level[shift.index - 1].midpoint(alone.parts.level[shift.index]));
    let is_alike = |bin: usize| {
        let jump = alone.parts.jumps[bin];
        let along = jump.score * size.signum();
        along > priors::SHOWN * jump.precision.sqrt()
            && along > priors::RECURS_FROM * size.abs() * jump.precision
    };
    moves::is_yearly(target, shift.index, |mut bins| bins.any(is_alike))
}
