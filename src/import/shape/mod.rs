//! From a table's columns to named series.

mod build;
mod gaps;
mod groups;
mod keys;

use std::collections::{HashMap, HashSet};

use super::cell::time_parts::Slot;
use super::cell::words;
use super::guess::Plan;
use super::remarks::{Remarks, agree, quoted};
use super::scan::{Frame, ValueColumn};
use super::{ColumnReading, Dash, ImportError, Layout, ReadOptions, Role};
use crate::Series;
use crate::limits::SERIES;
use crate::series::calendar;
use crate::wording::counted;
use groups::{Groups, TimeOrder};

pub struct Shaped {
    pub series: Vec<Series>,
    pub layout: Layout,
    pub dash: Option<Dash>,
    /// Every column, with the role that it had in the end.
    pub columns: Vec<ColumnReading>,
}

pub fn shape(
    frame: &mut Frame,
    plan: &Plan,
    options: &ReadOptions,
    remarks: &mut Remarks,
) -> Result<Shaped, ImportError> {
    if plan.layout == Layout::Across {
        SERIES.check(frame.rows as u64)?;
    }
    let dash = gaps::settle(frame, plan, options, remarks);
    let mut columns = describe_columns(frame, plan);
    if plan.layout == Layout::Wide {
        drop_empty_columns(frame, plan, &mut columns, remarks);
    }
    let order = TimeOrder::of(frame);
    let (keys, mut groups) = keys::choose(frame, plan, &order, options)?;
    if plan.layout == Layout::Across {
        groups = Groups::ONE.split(frame.rows, frame.rows, |row| row);
    } else if !keys.is_empty() {
        drop_attributes(frame, &groups, options, &mut columns);
    }
    for (place, column) in frame.labels.iter().enumerate() {
        columns[column.index].role = if keys.contains(&place) { Role::Key } else { Role::Ignore };
    }
    note_roles(frame, plan, &columns, options, remarks);

    let mut series = build::series(frame, plan, &order, &groups, &keys, remarks)?;
    let is_empty = |series: &Series| series.values.iter().all(|value| value.is_nan());
    let empty: Vec<String> =
        series.extract_if(.., |series| is_empty(series)).map(|series| series.name).collect();
    if !empty.is_empty() {
        note_no_numbers(&empty, remarks);
    }
    if !keys.is_empty() {
        note_similar_names(&series, remarks);
    }
    make_names_unique(&mut series);
    if let Some(total) = series.iter().find(|total| series.len() > 1 && words::names_total(&total.name)) {
        remarks.note(
            "total",
            format!("{} was read as a series, but may only sum up the others.", quoted(&[&total.name])),
        );
    }
    if columns.iter().any(|column| column.missing + column.unreadable > 0) {
        note_gaps(&series, frame, remarks);
    }
    note_repeats(&series, remarks);
    let layout = if plan.layout == Layout::Wide && !keys.is_empty() { Layout::Long } else { plan.layout };
    Ok(Shaped { series, layout, dash, columns })
}

fn describe_columns(frame: &Frame, plan: &Plan) -> Vec<ColumnReading> {
    let rows = frame.rows as u32;
    let describe = |index: usize| {
        let role = plan.columns[index].role;
        ColumnReading {
            column: index as u32 + 1,
            name: plan.name(index),
            role,
            read: if role.is_time() { rows } else { 0 },
            missing: 0,
            unreadable: 0,
        }
    };
    let mut columns: Vec<ColumnReading> = (0..plan.columns.len()).map(describe).collect();
    for values in &frame.values {
        let column = &mut columns[values.index];
        (column.read, column.unreadable) = (values.number_count() as u32, values.unreadable as u32);
        column.missing = rows - column.read - column.unreadable;
    }
    for labels in &frame.labels {
        (columns[labels.index].read, columns[labels.index].missing) =
            (rows - labels.blanks as u32, labels.blanks as u32);
    }
    columns
}

fn drop_empty_columns(frame: &mut Frame, plan: &Plan, columns: &mut [ColumnReading], remarks: &mut Remarks) {
    let empty: Vec<ValueColumn> =
        frame.values.extract_if(.., |column| columns[column.index].read == 0).collect();
    empty.iter().for_each(|column| columns[column.index].role = Role::Ignore);
    let is_spacer = |column: &ValueColumn| {
        plan.columns[column.index].name.is_empty() && column.unreadable == 0 && !column.has_missing_marks
    };
    let names: Vec<String> =
        empty.iter().filter(|column| !is_spacer(column)).map(|column| plan.name(column.index)).collect();
    if !names.is_empty() {
        note_no_numbers(&names, remarks);
    }
}

fn note_no_numbers(names: &[String], remarks: &mut Remarks) {
    remarks.note(
        "no-numbers",
        format!(
            "{} {} no numbers, and {} left out.",
            quoted(names),
            agree(names.len(), "holds", "hold"),
            agree(names.len(), "was", "were")
        ),
    );
}

/// In a long table, a number that never changes within a series, such as a latitude, describes the series.
fn drop_attributes(frame: &mut Frame, groups: &Groups, options: &ReadOptions, columns: &mut [ColumnReading]) {
    let is_attribute = |column: &ValueColumn| {
        let mut firsts = vec![None; groups.count];
        let mut rows = column.values.iter().enumerate();
        options.role_at(column.index).is_none()
            && rows
                .all(|(row, value)| *firsts[groups.id(row)].get_or_insert(value.to_bits()) == value.to_bits())
    };
    let attributes: Vec<usize> =
        frame.values.iter().filter(|column| is_attribute(column)).map(|column| column.index).collect();
    if attributes.len() < frame.values.len() && frame.rows >= 2 * groups.count {
        frame.values.retain(|column| !attributes.contains(&column.index));
        attributes.iter().for_each(|&index| columns[index].role = Role::Ignore);
    }
}

/// Names the columns that were guessed to be keys, or to be of no use.
fn note_roles(
    frame: &Frame,
    plan: &Plan,
    columns: &[ColumnReading],
    options: &ReadOptions,
    remarks: &mut Remarks,
) {
    const MOST_OFFERS: usize = 3;
    let guessed = |role| {
        columns.iter().enumerate().filter(move |(index, column)| {
            column.role == role && plan.span.contains(index) && options.role_at(*index).is_none()
        })
    };
    let keys: Vec<&str> = guessed(Role::Key).map(|(_, column)| column.name.as_str()).collect();
    if !keys.is_empty() && plan.layout == Layout::Wide && options.layout.is_none() {
        remarks.note("keys", format!("The rows were split into series by {}.", quoted(&keys)));
        if options.columns.iter().all(|set| set.role != Role::Key) {
            remarks.offer("Do not split the rows", |options| ReadOptions {
                layout: Some(Layout::Wide),
                ..options
            });
        }
    }

    let has_content = |&(index, column): &(usize, &ColumnReading)| {
        column.read > 0
            || plan.columns[index].role == Role::Ignore
                && (!plan.columns[index].name.is_empty() || plan.layout != Layout::Across)
    };
    let unused: Vec<(usize, &ColumnReading)> = guessed(Role::Ignore).filter(has_content).collect();
    if unused.is_empty() {
        return;
    }
    let names: Vec<&str> = unused.iter().map(|(_, column)| column.name.as_str()).collect();
    let what = agree(names.len(), "was left out, as it holds", "were left out, as they hold");
    remarks.note(
        "unused-columns",
        format!("{} {what} text, row numbers or other details, and no series of numbers.", quoted(&names)),
    );
    let can_split = plan.layout == Layout::Wide && options.layout != Some(Layout::Wide) && keys.is_empty();
    let needs_slot =
        plan.columns.iter().any(|column| matches!(column.slot, Some(Slot::At(_) | Slot::Year(_))));
    let other_role = |&(index, _): &(usize, &ColumnReading)| match (
        frame.labels.iter().find(|labels| labels.index == index),
        plan.columns[index].spare_time,
    ) {
        (Some(labels), _) => (can_split && labels.labels.len() > 1 && labels.labels.len() * 2 <= frame.rows)
            .then_some((index, Role::Key)),
        _ if needs_slot => None,
        (None, spare) => Some((index, spare.unwrap_or(Role::Value))),
    };
    for (index, role) in unused.iter().filter_map(other_role).take(MOST_OFFERS) {
        let name = quoted(&[&columns[index].name]);
        let label = match role {
            Role::Key => format!("Split the rows by {name}"),
            Role::Value => format!("Read {name} as a series"),
            _ => format!("Take the times from {name}"),
        };
        remarks.offer(label, |options| options.with_role(index as u32 + 1, role));
    }
}

pub fn make_names_unique(series: &mut [Series]) {
    let mut taken: HashSet<String> = series.iter().map(|series| series.name.clone()).collect();
    let mut counts: HashMap<String, usize> = HashMap::new();
    for series in series {
        let count = counts.entry(series.name.clone()).or_default();
        *count += 1;
        while *count > 1 {
            let numbered = format!("{} ({count})", series.name);
            if taken.insert(numbered.clone()) {
                series.name = numbered;
                break;
            }
            *count += 1;
        }
    }
}

/// A label typed in two ways splits its series, but "mW" and "MW" do differ, so they are not merged.
fn note_similar_names(series: &[Series], remarks: &mut Remarks) {
    let mut seen = HashMap::new();
    let pair = series.iter().find_map(|series| {
        let first = *seen.entry(words::loosely(&series.name)).or_insert(&series.name);
        (*first != series.name).then_some([first, &series.name])
    });
    if let Some(pair) = pair {
        remarks.note(
            "similar-names",
            format!(
                "{} were read as separate series. If they are one, spell them alike in the file.",
                quoted(&pair)
            ),
        );
    }
}

fn note_gaps(series: &[Series], frame: &Frame, remarks: &mut Remarks) {
    let gaps = |series: &Series| series.values.iter().filter(|value| value.is_nan()).count();
    let gapped: Vec<(&str, usize)> = series
        .iter()
        .map(|series| (series.name.as_str(), gaps(series)))
        .filter(|series| series.1 > 0)
        .collect();
    if gapped.is_empty() {
        return;
    }
    let (names, counts): (Vec<&str>, Vec<usize>) = gapped.into_iter().unzip();
    let marks = &frame.oddities.missing_marks;
    let marked = if marks.is_empty() {
        String::new()
    } else {
        format!(" Cells of {} count as missing.", quoted(marks))
    };
    remarks.note(
        "missing-values",
        format!(
            "{} {} {}.{marked}",
            quoted(&names),
            agree(names.len(), "has", "have"),
            counted(counts.iter().sum(), "missing value")
        ),
    );
}

fn note_repeats(series: &[Series], remarks: &mut Remarks) {
    let mut seen = HashSet::new();
    let (mut count, mut examples) = (0, Vec::new());
    let distinct = series
        .iter()
        .filter_map(|series| Some((series, series.times.as_ref()?)))
        .filter(|(_, times)| seen.insert(times.as_ptr()));
    let mut first = None;
    for (series, times) in distinct {
        for tie in times.chunk_by(|a, b| a == b).filter(|tie| tie.len() > 1) {
            count += 1;
            if *first.get_or_insert(&series.name) == &series.name && examples.len() < 3 {
                let clock = if times.iter().all(|&time| time == calendar::day_start(time)) {
                    String::new()
                } else {
                    format!(" {}", calendar::clock_label(tie[0]))
                };
                examples.push(format!(
                    "{}{clock} ({})",
                    calendar::iso_date(tie[0]),
                    counted(tie.len(), "row")
                ));
            }
        }
    }
    if let Some(name) = first {
        let (verb, some) =
            (agree(count, "is", "are"), if count > examples.len() { ", among them" } else { ":" });
        let message = format!(
            "{} {verb} repeated{some} {} in {}. All the rows were kept.",
            counted(count, "time"),
            examples.join(", "),
            quoted(&[name])
        );
        remarks.note("repeated-times", message);
    }
}
