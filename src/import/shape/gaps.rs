//! Cells that may be numbers or gaps, and that only their whole column can decide: dashes, and codes such as -999.

use crate::import::cell::number;
use crate::import::guess::Plan;
use crate::import::remarks::{Remarks, agree, quoted};
use crate::import::scan::{Frame, ValueColumn};
use crate::import::{Dash, Layout, ReadOptions};
use crate::wording::counted;

/// Says how dashes were read, if there were any.
pub fn settle(frame: &mut Frame, plan: &Plan, options: &ReadOptions, remarks: &mut Remarks) -> Option<Dash> {
    blank_codes(frame, plan, options, remarks);
    read_dashes(frame, options, remarks)
}

const CODES: [f64; 17] = [
    -99.0, -99.9, -99.99, -999.0, -999.9, -999.99, -9999.0, -9999.9, -9999.99, -99999.0, -999999.0, 999.9,
    9999.0, 9999.9, 99999.0, 99999.9, 999999.0,
];

fn blank_codes(frame: &mut Frame, plan: &Plan, options: &ReadOptions, remarks: &mut Remarks) {
    let asked: Option<Vec<f64>> = options
        .missing
        .as_ref()
        .map(|marks| marks.iter().filter_map(|mark| number::read_either(mark).number()).collect());
    // Where a series runs along a row, one column is too little to judge by.
    let together = if plan.layout == Layout::Wide { 1 } else { frame.values.len().max(1) };
    let (mut count, mut met, mut kept) = (0, Vec::new(), Vec::new());
    for columns in frame.values.chunks_mut(together) {
        let codes = asked.clone().unwrap_or_else(|| codes_in(columns, &mut kept));
        columns.iter_mut().for_each(|column| column.may_have_gaps |= !codes.is_empty());
        for value in columns
            .iter_mut()
            .filter(|_| !codes.is_empty())
            .flat_map(|column| &mut column.values)
            .filter(|value| codes.contains(value))
        {
            if !met.contains(value) {
                met.push(*value);
            }
            (*value, count) = (f64::NAN, count + 1);
        }
    }
    let spell = |codes: &[f64]| codes.iter().map(f64::to_string).collect::<Vec<_>>();
    spell(&met).iter().for_each(|code| frame.oddities.add_missing_mark(code));
    if count > 0 && asked.is_none() {
        let message = format!(
            "{} of {} {} read as missing: such a number, far from the rest, is a common code for a gap.",
            counted(count, "cell"),
            quoted(&spell(&met)),
            agree(count, "was", "were")
        );
        remarks.note("missing-code", message);
        remarks.offer(format!("Read {} as a number", spell(&met).join(" and ")), |options| ReadOptions {
            missing: Some(Vec::new()),
            ..options
        });
    }
    if !kept.is_empty() {
        remarks.note(
            "missing-code",
            format!(
                "{} is a common code for a gap, but was read as a number, as it is not far from the rest.",
                quoted(&spell(&kept))
            ),
        );
        let all = spell(&[met, kept.clone()].concat());
        remarks.offer(format!("Read {} as missing", spell(&kept).join(" and ")), |options| ReadOptions {
            missing: Some(all),
            ..options
        });
    }
}

/// The codes that stand well apart from the other values. Likely ones that do not are added to `kept`.
fn codes_in(columns: &[ValueColumn], kept: &mut Vec<f64>) -> Vec<f64> {
    // A fold over whole words vectorises.
    let any_large = |found: u64, &value: &f64| found | u64::from((value <= -99.0) | (value >= 999.9));
    if !columns.iter().any(|column| column.values.iter().fold(0, any_large) != 0) {
        return Vec::new();
    }
    let (mut least, mut most, mut total) = (f64::INFINITY, f64::NEG_INFINITY, 0_usize);
    let mut counts = [0_usize; CODES.len()];
    for &value in columns.iter().flat_map(|column| &column.values) {
        total += 1;
        let may_be_code = value <= -99.0 || value >= 999.9;
        match CODES.iter().take(if may_be_code { CODES.len() } else { 0 }).position(|&code| code == value) {
            Some(code) => counts[code] += 1,
            None if value < least || value > most => (least, most) = (least.min(value), most.max(value)),
            None => {}
        }
    }
    let mut codes = Vec::new();
    for (code, count) in CODES.into_iter().zip(counts).filter(|&(_, count)| count > 0) {
        let is_customary = code <= -999.0;
        let is_apart =
            if code < 0.0 { least > code * if is_customary { 0.75 } else { 0.5 } } else { most < code / 3.0 };
        if is_apart {
            codes.push(code);
        } else if (is_customary && code < least || count > 2 && count * 100 > total) && !kept.contains(&code)
        {
            kept.push(code);
        }
    }
    codes
}

fn read_dashes(frame: &mut Frame, options: &ReadOptions, remarks: &mut Remarks) -> Option<Dash> {
    let dashed = || frame.values.iter().filter(|column| !column.dashes.is_empty());
    let count: usize = dashed().map(|column| column.dashes.len()).sum();
    if count == 0 {
        return None;
    }
    // A table that marks its gaps in another way, and never writes a zero among values around zero, means zero.
    let means_zero = |column: &ValueColumn| {
        let has = |holds: fn(f64) -> bool| column.values.iter().any(|&value| holds(value));
        column.has_missing_marks
            && !has(|value| value == 0.0)
            && has(|value| value < 0.0)
            && has(|value| value > 0.0)
    };
    let dash = options.dash.unwrap_or(
        if dashed().any(means_zero) && !dashed().any(|column| column.values.contains(&0.0)) {
            Dash::Zero
        } else {
            Dash::Missing
        },
    );
    if options.dash.is_none() {
        let (taken, why, other, label) = match dash {
            Dash::Zero => (
                "zero",
                "the file marks missing values in another way",
                Dash::Missing,
                "Read \"-\" as missing",
            ),
            Dash::Missing => ("missing", "some publishers mean zero by it", Dash::Zero, "Read \"-\" as zero"),
        };
        remarks.note(
            "dash",
            format!(
                "{} of \"-\" {} read as {taken}; {why}.",
                counted(count, "cell"),
                agree(count, "was", "were")
            ),
        );
        remarks.offer(label, |options| ReadOptions { dash: Some(other), ..options });
    }
    match dash {
        Dash::Zero => frame
            .values
            .iter_mut()
            .for_each(|column| column.dashes.iter().for_each(|&row| column.values[row as usize] = 0.0)),
        Dash::Missing => frame.oddities.add_missing_mark("-"),
    }
    Some(dash)
}
