//! A series for each group of rows and each bundle of columns.

use std::collections::HashMap;

use super::groups::{Groups, TimeOrder};
use crate::import::cell::date::Grain;
use crate::import::cell::number;
use crate::import::cell::time_parts::Slot;
use crate::import::guess::{Plan, tidy};
use crate::import::remarks::{Remarks, agree};
use crate::import::scan::{Frame, ValueColumn};
use crate::import::{Decimal, ImportError, Layout};
use crate::limits::SERIES;
use crate::wording::{counted, listed};
use crate::{Numbers, Series};

/// The columns that one series runs through.
struct Bundle {
    name: String,
    grain: Option<Grain>,
    /// Places in `frame.values`.
    columns: Vec<usize>,
    /// Whether it is one column, read down the rows.
    is_plain: bool,
}

struct Group {
    key: String,
    grain: Option<Grain>,
    rows: Vec<u32>,
}

/// Takes the values out of `frame`, column by column, so that they are never held twice.
pub fn series(
    frame: &mut Frame,
    plan: &Plan,
    order: &TimeOrder,
    groups: &Groups,
    keys: &[usize],
    remarks: &mut Remarks,
) -> Result<Vec<Series>, ImportError> {
    let bundles = bundles(frame, plan)?;
    SERIES.check(groups.count as u64 * bundles.len() as u64)?;
    if groups.count == 1
        && keys.is_empty()
        && order.is_file_order()
        && bundles.iter().all(|bundle| bundle.is_plain)
    {
        let times = (!frame.times.is_empty()).then(|| Numbers::from(std::mem::take(&mut frame.times)));
        let whole = |(bundle, column): (Bundle, &mut ValueColumn)| Series {
            name: bundle.name,
            values: std::mem::take(&mut column.values).into(),
            times: times.clone(),
        };
        return Ok(bundles.into_iter().zip(&mut frame.values).map(whole).collect());
    }

    let group = |rows: Vec<u32>| {
        let first = rows.first().map_or(0, |&row| row as usize);
        Group { key: key_name(frame, plan, keys, first), grain: frame.grains.get(first).copied(), rows }
    };
    let groups: Vec<Group> = order.by_group(groups).into_iter().map(group).collect();
    let mut shared = SharedTimes::default();
    let row_times: Vec<Option<Numbers>> = groups
        .iter()
        .map(|group| group.grain.map(|_| shared.of(gather(&frame.times, &group.rows))))
        .collect();
    frame.times = Vec::new();

    let (mut built, mut impossible) = (Vec::new(), 0);
    for bundle in &bundles {
        for (place, (group, times)) in groups.iter().zip(&row_times).enumerate() {
            let (times, values) = if bundle.is_plain {
                (times.clone(), gather(&frame.values[bundle.columns[0]].values, &group.rows))
            } else {
                let (times, values) = unroll(frame, plan, bundle, group, times.as_deref(), &mut impossible);
                (times.map(|times| shared.of(times)), values)
            };
            let name = match (group.key.as_str(), bundle.name.as_str()) {
                ("", name) => name.to_owned(),
                (key, name) if name.is_empty() || bundles.iter().all(|other| other.name == name) => {
                    key.to_owned()
                }
                (key, name) => format!("{key} / {name}"),
            };
            built.push((place, bundle.grain.or(group.grain), Series { name, values: values.into(), times }));
        }
        bundle.columns.iter().for_each(|&place| frame.values[place].values = Vec::new());
    }
    if impossible > 0 {
        let message = format!(
            "{} {} left out, as the calendar has no such day.",
            counted(impossible, "number"),
            agree(impossible, "was", "were")
        );
        remarks.note("cells-left-out", message);
        frame.omissions.left_out.cells += impossible as u32;
    }
    built.sort_by_key(|series| series.0);
    Ok(name_cadences(built, remarks))
}

fn bundles(frame: &Frame, plan: &Plan) -> Result<Vec<Bundle>, ImportError> {
    let mut bundles: Vec<Bundle> = Vec::new();
    for (place, values) in frame.values.iter().enumerate() {
        let column = &plan.columns[values.index];
        let grain = column.slot.and_then(Slot::grain);
        let is_plain = column.slot.is_none() && plan.layout != Layout::Across;
        let is_its =
            |bundle: &&mut Bundle| !bundle.is_plain && bundle.grain == grain && bundle.name == column.measure;
        match bundles.iter_mut().take(if is_plain { 0 } else { usize::MAX }).find(is_its) {
            Some(bundle) => bundle.columns.push(place),
            None => {
                let name = if is_plain { plan.name(values.index) } else { column.measure.clone() };
                bundles.push(Bundle { name, grain, columns: vec![place], is_plain });
                SERIES.check(bundles.len() as u64)?;
            }
        }
    }
    for bundle in bundles
        .iter_mut()
        .filter(|bundle| plan.layout == Layout::Grid && !bundle.is_plain && bundle.name.is_empty())
    {
        let [first, last] =
            [0, bundle.columns.len() - 1].map(|at| plan.name(frame.values[bundle.columns[at]].index));
        let cadence = match plan.columns[frame.values[bundle.columns[0]].index].slot {
            Some(Slot::Clock(_)) => String::new(),
            _ => bundle
                .grain
                .or(frame.grains.first().copied())
                .map_or(String::new(), |grain| format!("{} ", grain.adjective())),
        };
        bundle.name = format!("{first}..{last} read as one {cadence}series");
    }
    Ok(bundles)
}

fn key_name(frame: &Frame, plan: &Plan, keys: &[usize], row: usize) -> String {
    let part = |&key: &usize| {
        let (label, name) = (frame.labels[key].label(row), &plan.columns[frame.labels[key].index].name);
        // A bare code needs its column's name to mean anything.
        tidy(&if number::plain(label, Decimal::Point).is_some() {
            format!("{name} {label}")
        } else {
            label.to_owned()
        })
    };
    let parts: Vec<String> = keys.iter().map(part).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() && plan.layout == Layout::Across {
        format!("Row {}", row + 1)
    } else {
        parts.join(" / ")
    }
}

fn gather(values: &[f64], rows: &[u32]) -> Vec<f64> {
    rows.iter().map(|&row| values[row as usize]).collect()
}

/// The times and values of a series that runs along its rows.
fn unroll(
    frame: &Frame,
    plan: &Plan,
    bundle: &Bundle,
    group: &Group,
    row_times: Option<&[f64]>,
    impossible: &mut usize,
) -> (Option<Vec<f64>>, Vec<f64>) {
    let mut points: Vec<(f64, f64)> = Vec::with_capacity(group.rows.len() * bundle.columns.len());
    let mut is_dated = false;
    for (at, &row) in group.rows.iter().enumerate() {
        for column in bundle.columns.iter().map(|&place| &frame.values[place]) {
            let (slot, value) = (plan.columns[column.index].slot, column.values[row as usize]);
            is_dated |= slot.is_some();
            match slot.map(|slot| slot.place(row_times.map_or(0.0, |times| times[at]))) {
                Some(None) => *impossible += usize::from(!value.is_nan()),
                stamp => points.push((stamp.flatten().map_or(0.0, |stamp| stamp.time), value)),
            }
        }
    }
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (times, values) = points.into_iter().unzip();
    (is_dated.then_some(times), values)
}

/// Lets series with equal times hold one copy of them.
#[derive(Default)]
struct SharedTimes(Vec<Numbers>);

impl SharedTimes {
    fn of(&mut self, times: Vec<f64>) -> Numbers {
        const REMEMBERED: usize = 8;
        if let Some(known) = self.0.iter().rev().take(REMEMBERED).find(|known| ***known == *times) {
            return known.clone();
        }
        let times = Numbers::from(times);
        self.0.push(times.clone());
        times
    }
}

/// Where years, quarters and months are stacked under one name, each gets its own.
fn name_cadences(mut built: Vec<(usize, Option<Grain>, Series)>, remarks: &mut Remarks) -> Vec<Series> {
    let has_numbers = |series: &Series| series.values.iter().any(|value| !value.is_nan());
    let mut grains = HashMap::<String, Vec<Grain>>::new();
    for (_, grain, series) in built.iter().filter(|built| has_numbers(&built.2)) {
        let known = grains.entry(series.name.clone()).or_default();
        known.extend(grain.filter(|grain| !known.contains(grain)));
    }
    // A yearly series has blanks on its table's monthly rows, and those are not a series that went missing.
    built.retain(|(_, _, series)| has_numbers(series) || !grains.contains_key(&series.name));
    let mut stacked = Vec::new();
    for (_, grain, series) in &mut built {
        if let Some(grain) = grain.filter(|_| grains.get(&series.name).is_some_and(|grains| grains.len() > 1))
        {
            series.name = format!("{} {}", series.name, grain.adjective());
            stacked.push(grain);
        }
    }
    stacked.sort_unstable();
    stacked.dedup();
    if !stacked.is_empty() {
        let cadences: Vec<&str> = stacked.into_iter().map(Grain::adjective).collect();
        remarks.note(
            "cadences",
            format!("The table mixes {} figures, which were read as separate series.", listed(&cadences, 6)),
        );
    }
    built.into_iter().map(|built| built.2).collect()
}
