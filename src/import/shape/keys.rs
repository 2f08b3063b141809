//! Which columns tell series apart: the fewest that leave each series one row for each time.

use std::collections::HashMap;
use std::fmt::Write;

use super::groups::{Groups, TimeOrder};
use crate::import::cell::date::Grain;
use crate::import::cell::{number, words};
use crate::import::guess::Plan;
use crate::import::scan::{Frame, LabelColumn, ValueColumn};
use crate::import::{ImportError, Layout, ReadOptions, Role};
use crate::limits::SERIES;
use crate::series::calendar::{DAY, HOUR};

/// Past this many columns of labels, the rest are not tried as keys.
const MOST_CANDIDATES: usize = 40;

struct Search<'a> {
    order: &'a TimeOrder,
    /// The rows split by their periods' length alone.
    base: Groups,
    /// Whether each row is a series, so that any repeat matters.
    is_across: bool,
}

/// The keys, as places in `frame.labels`, to which columns of numeric codes may be moved; and the groups they make.
pub fn choose(
    frame: &mut Frame,
    plan: &Plan,
    order: &TimeOrder,
    options: &ReadOptions,
) -> Result<(Vec<usize>, Groups), ImportError> {
    let is_mixed = frame.grains.iter().any(|grain| *grain != frame.grains[0]);
    let base = if is_mixed {
        Groups::ONE.split(frame.rows, Grain::COUNT, |row| frame.grains[row] as usize)
    } else {
        Groups::ONE
    };
    let search = Search { order, base, is_across: plan.layout == Layout::Across };
    let is_set = |column: &LabelColumn| options.role_at(column.index) == Some(Role::Key);
    if frame.labels.iter().any(|column| is_set(column) && column.is_overfull) {
        SERIES.check(SERIES.most + 1)?;
    }
    let mut keys: Vec<usize> =
        (0..frame.labels.len()).filter(|&place| is_set(&frame.labels[place])).collect();
    if options.layout == Some(Layout::Wide) {
        return Ok((keys, search.base));
    }

    let name = |column: &LabelColumn| plan.columns[column.index].name.as_str();
    for column in frame.labels.iter_mut().filter(|column| !words::names_remark(name(column))) {
        column.fill_merged_cells();
    }
    let is_one_time = frame.times.iter().all(|time| *time == frame.times[0]);
    let is_candidate = |column: &LabelColumn| {
        column.labels.len() > 1
            && !is_set(column)
            && (search.is_across
                || (column.labels.len() < frame.rows || is_one_time) && !words::names_remark(name(column)))
    };
    let mut candidates: Vec<usize> = (0..frame.labels.len())
        .filter(|&place| is_candidate(&frame.labels[place]))
        .take(MOST_CANDIDATES)
        .collect();
    // Words make better names than codes do.
    candidates.sort_by_key(|&place| {
        frame.labels[place]
            .labels
            .iter()
            .all(|label| label.is_empty() || number::read_either(label).number().is_some())
    });
    if !frame.times.is_empty() || search.is_across {
        search.add_needed(frame, &candidates, &mut keys);
    }
    if search.is_across && keys.iter().all(|&key| frame.labels[key].blanks > 0) {
        // Every row needs a name, even where no other could be taken for it.
        let unused = || (0..frame.labels.len()).filter(|place| !keys.contains(place));
        let fullest = unused().min_by_key(|&place| frame.labels[place].blanks);
        keys.extend(fullest.filter(|&place| frame.labels[place].blanks < frame.rows));
    }
    let mut groups = search.groups(frame, &keys);
    if !search.is_across {
        // Sensors that never report at the same moment repeat no time, but are separate series still.
        let is_announced = |&place: &usize| {
            let column = &frame.labels[place];
            (words::names_key(name(column)) || words::names_code(name(column)) && column.index == 0)
                && column.labels.len() * 2 <= frame.rows
                && (!frame.times.is_empty()
                    || frame.values.len() == 1 && column.labels.len() * 4 <= frame.rows)
        };
        for place in candidates.iter().copied().filter(is_announced) {
            if keys.contains(&place) {
                continue;
            }
            let finer = split(&groups, frame, &frame.labels[place]);
            if finer.count > groups.count && (keys.is_empty() || finer.count * 2 > groups.count * 3) {
                keys.push(place);
                groups = finer;
            }
        }
    }
    if !frame.times.is_empty() {
        groups = search.add_numeric(frame, plan, options, groups, &mut keys)?;
    }
    if options.layout == Some(Layout::Long) && keys.is_empty() {
        let place =
            candidates.first().copied().or(frame.labels.iter().position(|column| !column.is_overfull));
        keys.push(place.ok_or_else(|| {
            ImportError::option("layout", "a long table needs a column of labels; give one the role \"key\"")
        })?);
        groups = search.groups(frame, &keys);
    }
    keys.sort_by_key(|&place| frame.labels[place].index);
    Ok((keys, groups))
}

fn split(groups: &Groups, frame: &Frame, column: &LabelColumn) -> Groups {
    groups.split(frame.rows, column.labels.len().max(1), |row| column.id(row))
}

impl Search<'_> {
    fn groups(&self, frame: &Frame, keys: &[usize]) -> Groups {
        keys.iter().fold(self.base.clone(), |groups, &key| split(&groups, frame, &frame.labels[key]))
    }

    fn repeats(&self, frame: &Frame, groups: &Groups) -> usize {
        self.order.repeats(&frame.times, groups).count()
    }

    /// Whether the repeats are few and all in the small hours, as when the clocks go back.
    fn is_clock_change(&self, frame: &Frame, groups: &Groups, repeats: usize) -> bool {
        let is_early = |time: f64| (HOUR..=3.0 * HOUR).contains(&time.rem_euclid(DAY));
        repeats * 4 <= frame.rows && self.order.repeats(&frame.times, groups).all(is_early)
    }

    /// Whether a column resolves enough repeats.  One of flags may resolve a few by chance.
    fn matters(&self, frame: &Frame, column: &LabelColumn, resolved: usize) -> bool {
        let commonest =
            || split(&Groups::ONE, frame, column).sizes(frame.rows).into_iter().max().unwrap_or(0);
        resolved > 0
            && (self.is_across || resolved * 20 >= frame.rows || resolved * 10 >= frame.rows - commonest())
    }

    fn add_needed(&self, frame: &Frame, candidates: &[usize], keys: &mut Vec<usize>) {
        if candidates.is_empty() {
            return;
        }
        let given = keys.len();
        let mut groups = self.groups(frame, keys);
        let mut repeats = self.repeats(frame, &groups);
        for &place in candidates {
            if repeats == 0 || self.is_clock_change(frame, &groups, repeats) {
                break;
            }
            let finer = split(&groups, frame, &frame.labels[place]);
            let left = self.repeats(frame, &finer);
            // A label that differs on most rows is a remark on the row.
            let is_sparse = !self.is_across && finer.count * 2 > frame.rows && frame.rows > 12;
            if !is_sparse && self.matters(frame, &frame.labels[place], repeats - left) {
                keys.push(place);
                (groups, repeats) = (finer, left);
            }
        }
        // A later key may do an earlier one's work, as a country does its continent's.
        for at in (given..keys.len().saturating_sub(1)).rev() {
            let others = [&keys[..at], &keys[at + 1..]].concat();
            let names_all = others.iter().any(|&key| frame.labels[key].blanks == 0);
            if names_all && self.repeats(frame, &self.groups(frame, &others)) == repeats {
                *keys = others;
            }
        }
    }

    /// Where most times still repeat, columns of whole numbers may be codes for stations or firms.
    fn add_numeric(
        &self,
        frame: &mut Frame,
        plan: &Plan,
        options: &ReadOptions,
        groups: Groups,
        keys: &mut Vec<usize>,
    ) -> Result<Groups, ImportError> {
        let before = self.repeats(frame, &groups);
        let is_named = |column: &ValueColumn| {
            words::names_key(&plan.columns[column.index].name)
                || words::names_code(&plan.columns[column.index].name)
        };
        if before * 4 < frame.rows
            && !frame
                .values
                .first()
                .is_some_and(|first| is_named(first) && first.index < plan.time_columns()[0].0)
        {
            return Ok(groups);
        }
        let (mut finer, mut repeats, mut found) = (groups.clone(), before, Vec::new());
        for (place, column) in
            frame.values.iter().enumerate().take(frame.values.len().saturating_sub(1).min(6))
        {
            let Some(labels) = as_labels(column).filter(|_| {
                options.role_at(column.index).is_none() && plan.columns[column.index].slot.is_none()
            }) else {
                continue;
            };
            let split = split(&finer, frame, &labels);
            let left = self.repeats(frame, &split);
            if (left < repeats
                || is_named(column) && split.count > finer.count && split.count * 4 <= frame.rows)
                && split.count * 2 <= frame.rows
            {
                found.push((place, labels));
                (finer, repeats) = (split, left);
            }
            if repeats == 0 {
                break;
            }
        }
        if found.is_empty() || repeats * 50 > before {
            // Only a column with too many labels to keep is left to tell the rows apart.
            if before * 2 > frame.rows
                && frame.labels.iter().any(|column| column.is_overfull)
                && self.largest_tie(frame) > SERIES.most
            {
                SERIES.check(self.largest_tie(frame))?;
            }
            return Ok(groups);
        }
        for (place, labels) in found.into_iter().rev() {
            frame.values.remove(place);
            keys.push(frame.labels.len());
            frame.labels.push(labels);
        }
        Ok(finer)
    }

    /// The most rows that share one time.
    fn largest_tie(&self, frame: &Frame) -> u64 {
        let mut counts: HashMap<u64, u64> = HashMap::new();
        frame.times.iter().for_each(|time| *counts.entry(time.to_bits()).or_default() += 1);
        counts.into_values().max().unwrap_or(0)
    }
}

fn as_labels(column: &ValueColumn) -> Option<LabelColumn> {
    if column.values.iter().any(|value| value.fract() != 0.0) {
        return None;
    }
    let (mut labels, mut text) = (LabelColumn::new(column.index), String::new());
    for &value in &column.values {
        text.clear();
        write!(text, "{}", value as i64).ok()?;
        labels.push(&text);
        if labels.is_overfull {
            return None;
        }
    }
    Some(labels)
}
