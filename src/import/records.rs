//! A file as plain columns in row order, text ones included: what a regression needs.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::cell::number::{self, Cell};
use super::guess::Plan;
use super::source::Source;
use super::votes::{DecimalVotes, Decimals};
use super::{ImportError, Layout, ReadOptions, Role, cell, remarks};
use crate::limits::DESIGN_CELLS;
use crate::wording::counted;
use crate::{Note, Numbers};

/// A column of numbers may have this share of other text, which counts as gaps.
const STRAY_TEXT: f64 = 0.1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Records {
    pub fields: Vec<Field>,
    /// Each row's line in the file.
    pub lines: Numbers,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    pub name: String,
    /// Numbers or, for text, places in `levels`. NaN is a gap.
    pub values: Numbers,
    /// A text column's distinct values. A column of numbers has none.
    pub levels: Vec<String>,
}

/// Is given a row's cells and its line.
type Visit<'a> = &'a mut dyn FnMut(&[&str], u32) -> Result<(), ImportError>;

#[derive(Default)]
struct Survey {
    numbers: usize,
    texts: usize,
    votes: DecimalVotes,
}

/// Finds the table as [`read_table`](super::read_table) does, but gives no column a special part.
pub fn read_records(bytes: &[u8]) -> Result<Records, ImportError> {
    let options = ReadOptions { layout: Some(Layout::Wide), ..ReadOptions::default() };
    let source = Source::open(bytes, &options)?;
    let plan = Plan::guess(&source, &options)?;
    let width = plan.columns.len();
    // A title or a footnote fills one cell of a wider table.
    let visit_rows = |visit: Visit| {
        let (mut rows, mut skipped) = (source.rows(plan.data_line, None), 0);
        while rows.advance() {
            let line = rows.line();
            let cells: Vec<&str> =
                rows.cells().map(cell::clean).chain(std::iter::repeat("")).take(width).collect();
            match cells.iter().filter(|cell| !cell.is_empty()).count() {
                0 => {}
                1 if width > 2 && number::read_either(cells[0]) == Cell::Text => skipped += 1,
                _ => visit(&cells, line)?,
            }
        }
        Ok::<usize, ImportError>(skipped)
    };

    let (mut surveys, mut lines) = (Vec::from_iter((0..width).map(|_| Survey::default())), Vec::new());
    let skipped = visit_rows(&mut |cells, line| {
        lines.push(f64::from(line));
        for (survey, text) in surveys.iter_mut().zip(cells) {
            let cell = number::read_either(text);
            survey.numbers += usize::from(cell.number().is_some());
            survey.texts += usize::from(cell == Cell::Text);
            if cell.number().is_some() && !survey.votes.is_settled() {
                survey.votes.count(text);
            }
        }
        Ok(DESIGN_CELLS.check(lines.len() as u64 * (width as u64 - 1))?)
    })?;
    let decimals = Decimals::choose(
        &surveys.iter().map(|survey| &survey.votes).collect::<Vec<_>>(),
        None,
        &source.origin,
    )
    .columns;
    let is_text: Vec<bool> =
        surveys.iter().map(|survey| survey.texts as f64 > STRAY_TEXT * survey.numbers as f64).collect();
    let mut columns = vec![(Vec::with_capacity(lines.len()), HashMap::<String, usize>::new()); width];
    visit_rows(&mut |cells, _| {
        for (k, (values, levels)) in columns.iter_mut().enumerate() {
            let (cell, next) = (number::read(cells[k], decimals[k]), levels.len());
            values.push(match cell {
                _ if !is_text[k] => cell.number().unwrap_or(f64::NAN),
                Cell::Blank | Cell::Dash => f64::NAN,
                // "None" is an answer, where "NA" is not.
                Cell::Missing if !cells[k].eq_ignore_ascii_case("none") => f64::NAN,
                _ => *levels.entry(cells[k].to_owned()).or_insert(next) as f64,
            });
        }
        Ok(())
    })?;

    let (mut fields, mut unused, mut stray) = (Vec::new(), Vec::new(), Vec::new());
    for (k, (values, levels)) in columns.into_iter().enumerate() {
        let counts_rows = plan.columns[k].role == Role::Ignore
            && values.len() > 3
            && values.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
            && levels.is_empty();
        if counts_rows || values.iter().all(|value| value.is_nan()) {
            unused.extend((counts_rows || !plan.columns[k].name.is_empty()).then(|| plan.name(k)));
            continue;
        }
        stray.extend((!is_text[k] && surveys[k].texts > 0).then(|| plan.name(k)));
        let mut names = vec![String::new(); levels.len()];
        levels.into_iter().for_each(|(name, place)| names[place] = name);
        fields.push(Field { name: plan.name(k), values: values.into(), levels: names });
    }
    let notes = [
        (skipped > 0).then(|| {
            Note::new("left-out", format!("{} of text outside the table left out.", counted(skipped, "row")))
        }),
        (!unused.is_empty()).then(|| {
            Note::new(
                "ignored-columns",
                format!("Left out, as empty or as row numbers: {}.", remarks::quoted(&unused)),
            )
        }),
        (!stray.is_empty()).then(|| {
            Note::new(
                "unreadable",
                format!("Text among the numbers counts as a gap, in {}.", remarks::quoted(&stray)),
            )
        }),
    ];
    Ok(Records { fields, lines: lines.into(), notes: notes.into_iter().flatten().collect() })
}

/// Every row of a small file of labels, without its blank cells.
pub fn read_labels(bytes: &[u8]) -> Result<Vec<Vec<String>>, ImportError> {
    let source = Source::open(bytes, &ReadOptions::default())?;
    let (mut rows, mut labels) = (source.rows(1, None), Vec::new());
    while rows.advance() {
        crate::limits::SERIES.check(labels.len() as u64)?;
        labels
            .push(rows.cells().map(cell::clean).filter(|cell| !cell.is_empty()).map(str::to_owned).collect());
    }
    labels.retain(|row: &Vec<String>| !row.is_empty());
    Ok(labels)
}
