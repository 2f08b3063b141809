//! Large moves that are no steps: those that are soon undone, and those that take their time.

use std::ops::RangeInclusive;

use super::hypothesis::Alone;
use super::target::Target;
use super::{Move, Shift};
use crate::model::priors;
use crate::series::Cycle;
use crate::series::calendar::{DAY, WEEK};
use crate::solve::noise::{mean_square_without_jumps, median};

/// Whether `holds` of the bins around `bin`'s time of year, in most other years and in two at least.
/// Bins of a month or more are left to the harmonics, which miss nothing there.
pub(super) fn is_yearly(target: &Target, bin: usize, holds: impl Fn(RangeInclusive<usize>) -> bool) -> bool {
    let (bins, year) = (target.bins, Cycle::Yearly.length());
    if !target.may_have(Cycle::Yearly) || bins.cadence.is_none_or(|cadence| cadence.step() > WEEK) {
        return false;
    }
    let (span, time, reach) = (bins.span(), bins.middle(bin), priors::RECURS_WITHIN_DAYS * DAY);
    let years = (((span.start - time) / year).ceil() as i32..=((span.end - time) / year).floor() as i32)
        .filter(|&years| years != 0);
    let near = |years: i32| {
        bins.nearest(time + f64::from(years) * year - reach)
            ..=bins.nearest(time + f64::from(years) * year + reach)
    };
    let alike = years.clone().filter(|&years| holds(near(years))).count();
    alike >= 2 && 2 * alike >= years.count()
}

/// The bins within which a change that is undone is no step.
pub(super) fn brief_bins(target: &Target, alone: &Alone) -> usize {
    let (fewest, most) = priors::BRIEF_BINS;
    let has_cycle = alone.parts.cycles.iter().any(|&(_, chance)| chance > 0.5);
    // Over years of days, holidays last for weeks.
    let has_holidays = target.may_have(Cycle::Weekly) && target.may_have(Cycle::Yearly);
    let fewest = if !has_cycle {
        0
    } else if has_holidays {
        most
    } else {
        fewest
    };
    ((priors::BRIEF_SHARE * target.len() as f64) as usize).clamp(fewest, most)
}

/// Whether a level that wanders was soon back from `step`, or had only just left where the step takes it.
pub(super) fn is_passing(step: &Shift, target: &Target, alone: &Alone) -> bool {
    let (parts, brief) = (&alone.parts, brief_bins(target, alone));
    let (before, after) = (step.earliest - 1, step.latest);
    let height = |bin: usize| {
        parts.signal.mean[bin] - parts.cycle[bin] - parts.slope[before] * (bin as f64 - before as f64)
    };
    let jump = height(after) - height(before);
    let is_back = |bin: usize| (height(bin) - height(before)) / jump < priors::RETURNS_WITHIN;
    let was_there = |bin: usize| (height(after) - height(bin)) / jump < priors::RETURNS_WITHIN;
    let is_seen = jump * step.size() > 0.0
        && 2.0 * jump.abs() * alone.scale.stretch(parts.level[before].max(parts.level[after]))
            > step.size().abs();
    brief > priors::BRIEF_BINS.0
        && is_seen
        && ((after..target.len()).take(brief + 1).any(is_back)
            || (before.saturating_sub(brief)..before).any(was_there))
}

/// Takes out of `steps` each group that is undone within a few bins, as over a holiday.
pub(super) fn take_brief(steps: &mut Vec<Shift>, target: &Target, alone: &Alone) -> Vec<(Move, Vec<Shift>)> {
    let brief = brief_bins(target, alone);
    let (mut moves, mut kept, mut rest) = (Vec::new(), Vec::new(), &steps[..]);
    while let [first, ..] = rest {
        let (mut net, mut furthest) = (0.0, (first.index, 0.0_f64));
        let undone = rest.iter().take_while(|step| step.index - first.index <= brief).position(|step| {
            net += step.size();
            furthest = if net.abs() > furthest.1.abs() { (step.index, net) } else { furthest };
            net.abs() < priors::RETURNS_WITHIN * furthest.1.abs()
        });
        let (group, later) = rest.split_at(undone.unwrap_or(0) + 1);
        match undone {
            Some(last) => {
                let found = Move {
                    first: first.index,
                    last: group[last].index - 1,
                    peak: furthest.0,
                    size: furthest.1,
                    returns: true,
                };
                moves.push((found, group.to_vec()));
            }
            None => kept.push(first.clone()),
        }
        rest = later;
    }
    *steps = kept;
    moves
}

/// The stretches over which the target most outdid its usual move in that time. One is left out if half
/// of it is `explained`, by sizes at bins in order.
pub(super) fn gradual(target: &Target, alone: &Alone, explained: &[(usize, f64)]) -> Vec<Move> {
    let (parts, scale) = (&alone.parts, alone.scale);
    let bins: Vec<usize> = (0..target.len()).filter(|&bin| !target.y[bin].is_nan()).collect();
    let adjusted = |bin: usize| scale.apply(target.y[bin]) - parts.cycle[bin];
    let wanders = parts.wanders > 0.5;
    // A wandering level is surprising by its moves, and a steady one by its distance from that level.
    let surprise = |place: usize| {
        let (bin, before) = (bins[place], bins[place.max(1) - 1]);
        let calm = |bin: usize| adjusted(bin) - parts.spikes[bin].size;
        if wanders {
            calm(bin) - calm(before) - parts.slope[bin] * (bin - before) as f64
        } else {
            adjusted(bin) - parts.level[bin]
        }
    };
    let surprises: Vec<f64> = (0..bins.len()).map(surprise).collect();
    let standardised =
        surprises.iter().zip(&bins).map(|(surprise, &bin)| surprise / parts.disturbance[bin].sqrt());
    let running = standardised.scan(0.0, |sum, surprise| {
        *sum += surprise;
        Some(*sum)
    });
    let sums: Vec<f64> = [0.0].into_iter().chain(running).collect();
    let threshold = (2.0 * (bins.len() as f64).ln()).sqrt() + priors::LARGE_MOVE;
    let mut windows = Vec::new();
    for width in
        priors::MOVE_WIDTHS.into_iter().take_while(|width| priors::FEWEST_WINDOWS * width <= bins.len())
    {
        let total = |first: usize| sums[first + width] - sums[first];
        let mut sample: Vec<f64> =
            (0..=bins.len() - width).step_by(bins.len().div_ceil(priors::SAMPLE_ROWS)).map(total).collect();
        let centre = median(&mut sample);
        sample.iter_mut().for_each(|total| *total = (*total - centre).abs());
        let spread = mean_square_without_jumps(&mut sample)
            .sqrt()
            .max(if wanders { 0.0 } else { (width as f64).sqrt() })
            .max(1.0);
        let sized =
            (1..=bins.len() - width).map(|first| (first..first + width, (total(first) - centre) / spread));
        windows.extend(sized.filter(|(_, size)| size.abs() > threshold));
    }
    windows.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));

    let (mut is_taken, mut moves) = (vec![false; bins.len()], Vec::new());
    for (mut window, size) in windows {
        let is_along = |place: usize| surprises[place] * size > 0.0;
        window.start += window.clone().take_while(|&place| !is_along(place)).count();
        window.end -= window.clone().rev().take_while(|&place| !is_along(place)).count();
        if window.is_empty() || is_taken[window.clone()].contains(&true) {
            continue;
        }
        window.start -=
            (1..window.start).rev().take_while(|&place| is_along(place) && !is_taken[place]).count();
        window.end +=
            (window.end..bins.len()).take_while(|&place| is_along(place) && !is_taken[place]).count();
        is_taken[window.clone()].fill(true);
        let (first, last) = (bins[window.start], bins[window.end - 1]);
        let within = explained[explained.partition_point(|step| step.0 < first)..].iter();
        let stepped: f64 = within.take_while(|step| step.0 <= last + 1).map(|step| step.1.abs()).sum();
        let from = |bin: usize| if wanders { adjusted(bins[window.start - 1]) } else { parts.level[bin] };
        let gone = |bin: usize| scale.undo(adjusted(bin), 0.0) - scale.undo(from(bin), 0.0);
        let ordinary =
            bins[window.clone()].iter().filter(|&&bin| parts.spikes[bin].chance < priors::OUTLIER_FROM);
        let peak = bins[window.clone()]
            .iter()
            .copied()
            .max_by(|&a, &b| (gone(a) * size).total_cmp(&(gone(b) * size)))
            .unwrap_or(last);
        if 2.0 * stepped < gone(peak).abs()
            && ordinary.count() > usize::from(!wanders)
            && gone(peak) * size > 0.0
        {
            moves.push(Move {
                first,
                last,
                peak,
                size: gone(peak),
                returns: !wanders && window.end < bins.len(),
            });
        }
    }
    let is_alike = |found: &Move, near: RangeInclusive<usize>| {
        moves.iter().any(|other| {
            other.size * found.size > 0.0 && other.first <= *near.end() && *near.start() <= other.last
        })
    };
    let once = moves.iter().filter(|found| !is_yearly(target, found.peak, |near| is_alike(found, near)));
    once.take(priors::MOST_MOVES).cloned().collect()
}
