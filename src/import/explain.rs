//! Notes on the choices made in reading a file, and on what they left out.

use super::cell::time_parts::Slot;
use super::cell::{date, number, words};
use super::guess::Plan;
use super::remarks::{Remarks, agree, quoted};
use super::scan::{Frame, Reason, Sightings};
use super::source::{Origin, Source};
use super::votes::Decimals;
use super::{BelowLimit, DateOrder, Decimal, Layout, ReadOptions, Role, Separator};
use crate::series::calendar;
use crate::wording::counted;

pub fn source(source: &Source, remarks: &mut Remarks) {
    const MOST_SHEETS: usize = 8;
    match &source.origin {
        Origin::Text { encoding, is_damaged, separator, rival } => {
            if *is_damaged {
                remarks.note("encoding", format!("Some bytes are not valid {encoding}, and were read as \"\u{fffd}\". Set the encoding if names look wrong."));
            }
            if let Some(rival) = *rival {
                let reading = |separator| {
                    if separator == Separator::Comma {
                        "two columns"
                    } else {
                        "one column of numbers with commas in them"
                    }
                };
                remarks.note(
                    "separator",
                    format!(
                        "The lines were read as {}, but could be {}.",
                        reading(*separator),
                        reading(rival)
                    ),
                );
                remarks.offer(format!("Read as {}", reading(rival)), |options| ReadOptions {
                    separator: Some(rival),
                    ..options
                });
            }
        }
        Origin::Sheet { name, rivals, .. } if !rivals.is_empty() => {
            remarks.note(
                "sheet",
                format!(
                    "The sheet {} was read. There are also numbers in {}.",
                    quoted(&[name]),
                    quoted(rivals)
                ),
            );
            for rival in rivals.iter().take(MOST_SHEETS) {
                remarks.offer(format!("Read the sheet {}", quoted(&[rival])), |options| ReadOptions {
                    sheet: Some(rival.clone()),
                    ..options
                });
            }
        }
        Origin::Sheet { .. } => {}
    }
}

pub fn layout(plan: &Plan, options: &ReadOptions, remarks: &mut Remarks) {
    let has_slots = plan.columns.iter().any(|column| column.slot.is_some());
    let message = match plan.layout {
        Layout::Grid => {
            Some("The header holds parts of dates, so those columns were joined into one series.")
        }
        Layout::Across if !has_slots => {
            Some("The table has far more columns than rows, so each row was read as a series.")
        }
        _ => None,
    };
    if let Some(message) = message.filter(|_| options.layout.is_none()) {
        remarks.note("layout", message.to_owned());
        remarks.offer("Read each column as a series", |options| ReadOptions {
            layout: Some(Layout::Wide),
            ..options
        });
    }
    let is_unnamed = |index: &usize| {
        plan.columns[*index].name.is_empty() && plan.header.iter().all(|row| row.record.len() <= *index)
    };
    if let Some(index) = plan.with_role(Role::Value).find(is_unnamed).filter(|_| !plan.header.is_empty()) {
        remarks.note("short-header", format!("The header ends before column {}. Check that the separator does not also occur inside numbers or names.", index + 1));
    }
}

fn order_words(order: DateOrder) -> &'static str {
    match order {
        DateOrder::DayFirst => "day first",
        DateOrder::MonthFirst => "month first",
        DateOrder::YearFirst => "year first",
    }
}

pub fn has_two_digit_years(plan: &Plan, frame: &Frame) -> bool {
    frame.used_century
        || plan
            .columns
            .iter()
            .any(|column| matches!(column.slot, Some(Slot::At(stamp)) if stamp.used_century))
}

pub fn times(plan: &Plan, frame: &Frame, options: &ReadOptions, remarks: &mut Remarks) {
    let rivals: Vec<_> = frame.order_votes.rivals().filter(|_| options.date_order.is_none()).collect();
    if let Some(&(rival, cell)) = rivals.first() {
        let day = |order| {
            date::read(cell, plan.style.with_order(order))
                .map_or("no date".to_owned(), |stamp| calendar::day_label(stamp.time))
        };
        let taken = plan.style.order;
        let message = format!(
            "Dates were read {}, so {} is {}. They also fit {}, which makes it {}.",
            order_words(taken),
            quoted(&[cell]),
            day(taken),
            order_words(rival),
            day(rival)
        );
        remarks.note("date-order", message);
        for (rival, _) in rivals {
            remarks.offer(format!("Read dates {}", order_words(rival)), |options| ReadOptions {
                date_order: Some(rival),
                ..options
            });
        }
    }
    if has_two_digit_years(plan, frame) && options.two_digit_years_from.is_none() {
        let from = plan.style.two_digit_years_from;
        remarks.note(
            "two-digit-years",
            format!("Years have two digits, and were read as {from} to {}.", from + 99),
        );
        for from in [1900, 1930, 2000] {
            remarks.offer(format!("Read years as {from} to {}", from + 99), |options| ReadOptions {
                two_digit_years_from: Some(from),
                ..options
            });
        }
    }
    let is_header_zoned =
        plan.columns.iter().any(|column| matches!(column.slot, Some(Slot::At(stamp)) if stamp.has_zone));
    if let Some(line) = is_header_zoned.then_some(plan.first_line).or(frame.zoned_line) {
        remarks.note("time-zone", format!("Time zones and offsets were dropped, the first on line {line}. Clock times were taken as written, so they may not line up with those of a file in another zone."));
    }
    for (index, role) in
        plan.time_columns().into_iter().filter(|&(index, _)| options.role_at(index).is_none())
    {
        let is_announced = words::names_time(&plan.columns[index].name);
        let what = match role {
            Role::SerialDate => "a spreadsheet's serial dates, counted from 1900",
            Role::UnixTime => "Unix times, in UTC",
            Role::DecimalYear => "years with fractions",
            Role::YearQuarter => "years and quarters",
            Role::YearMonth => "years and months",
            Role::YearWeek => "years and ISO weeks",
            Role::Year if !is_announced && !plan.columns[index].name.is_empty() => "years",
            _ => continue,
        };
        remarks.note(
            "numeric-times",
            format!("The numbers in {} were read as {what}.", quoted(&[plan.name(index)])),
        );
        if plan.time_columns().len() == 1
            && plan.layout == Layout::Wide
            && options.two_digit_years_from.is_none()
            && options.date_order.is_none()
        {
            remarks.offer(format!("Read {} as a series", quoted(&[plan.name(index)])), |options| {
                options.with_role(index as u32 + 1, Role::Value)
            });
        }
    }
    if plan.time_columns().is_empty() && plan.columns.iter().all(|column| column.slot.is_none()) {
        remarks.note("no-dates", "No dates were found, so the values are in the file's order.".to_owned());
    }
}

pub fn numbers(frame: &Frame, decimals: &Decimals, options: &ReadOptions, remarks: &mut Remarks) {
    if let Some(cell) = &decimals.doubtful {
        let (taken, other) =
            (decimals.usual, if decimals.usual == Decimal::Point { Decimal::Comma } else { Decimal::Point });
        let word = |mark| if mark == Decimal::Point { "point" } else { "comma" };
        let value = |mark| number::read(cell, mark).number().unwrap_or(f64::NAN);
        let message = format!(
            "Numbers were read with a decimal {}, so {} is {}. They also fit a decimal {}, which makes it {}.",
            word(taken),
            quoted(&[cell]),
            value(taken),
            word(other),
            value(other)
        );
        remarks.note("decimal-mark", message);
        remarks.offer(format!("Read with a decimal {}", word(other)), |options| ReadOptions {
            decimal: Some(other),
            ..options
        });
    }
    let oddities = &frame.oddities;
    let such_as =
        |seen: &Sightings| format!("{} such as {}", counted(seen.count, "cell"), quoted(&[&seen.first]));
    if oddities.below.count > 0 {
        let taken = options.below_limit.unwrap_or_default();
        let words = |rule| match rule {
            BelowLimit::Half => "half the limit",
            BelowLimit::Zero => "zero",
            BelowLimit::Limit => "the limit",
            BelowLimit::Missing => "missing",
        };
        let number = Some(taken.value(oddities.first_limit))
            .filter(|value| *value > 0.0)
            .map_or(String::new(), |value| format!(", here {value}"));
        remarks.note(
            "below-limit",
            format!(
                "{} {} read as {}{number}.",
                such_as(&oddities.below),
                agree(oddities.below.count, "was", "were"),
                words(taken)
            ),
        );
        for rule in [BelowLimit::Zero, BelowLimit::Limit, BelowLimit::Missing]
            .into_iter()
            .filter(|_| options.below_limit.is_none())
        {
            remarks
                .offer(format!("Read {} as {}", quoted(&[&oddities.below.first]), words(rule)), |options| {
                    ReadOptions { below_limit: Some(rule), ..options }
                });
        }
    }
    for (kind, seen, how) in [
        ("above-limit", &oddities.above, "read as the limit"),
        ("flags", &oddities.flagged, "read without the flag or unit after the number"),
        ("suffixes", &oddities.scaled, "multiplied out, with K, M and B as thousand, million and billion"),
    ] {
        if seen.count > 0 {
            remarks.note(kind, format!("{} {} {how}.", such_as(seen), agree(seen.count, "was", "were")));
        }
    }
}

pub fn omissions(frame: &Frame, remarks: &mut Remarks) {
    for (reason, count, first) in &frame.omissions.reasons {
        let (kind, noun) =
            if reason.is_of_cell() { ("cells-left-out", "cell") } else { ("rows-left-out", "row") };
        let kind = if *reason == Reason::AboveTable { "rows-above" } else { kind };
        let column = first.column.map_or(String::new(), |column| format!(", column {column}"));
        let (verb, which) = (agree(*count, "was", "were"), agree(*count, "on", "the first on"));
        remarks.note(
            kind,
            format!(
                "{} {verb} left out ({}), {which} line {}{column}: \"{}\".",
                counted(*count, noun),
                first.reason,
                first.line,
                first.text
            ),
        );
    }
    if let Some(line) = frame.quoted_rows {
        remarks.note("quotes", format!("A quote on line {line} joins several lines into one row. Remove it if they are rows of their own."));
    }
    if let Some((count, line)) = frame.short_rows {
        let (verb, which) = (agree(count, "has", "have"), agree(count, "on", "the first on"));
        remarks.note(
            "short-rows",
            format!(
                "{} {verb} too few cells, {which} line {line}. The last columns count as missing there.",
                counted(count, "row")
            ),
        );
    }
    if let Some((line, last_line)) = frame.next_table {
        remarks.note("another-table", format!("Another table starts on line {line}, and was not read."));
        remarks.offer(format!("Read the table on line {line}"), |options| ReadOptions {
            first_line: Some(line),
            header_rows: None,
            columns: Vec::new(),
            ..options
        });
        remarks
            .offer("Read on as one table", |options| ReadOptions { last_line: Some(last_line), ..options });
    }
}
