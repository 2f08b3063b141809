//! Where the table lies among the sampled rows, by guess or by option.

use std::ops::Range;

use super::body::{self, Profile};
use super::header;
use super::sample::{Kind, Row};
use crate::import::cell::excerpt;
use crate::import::{ImportError, ReadOptions};
use crate::wording::counted;

pub struct Extent {
    pub header_start: usize,
    pub body: Range<usize>,
    /// The header row that holds times, if one does.
    pub times_across: Option<usize>,
}

impl Extent {
    pub fn find(rows: &[Row], options: &ReadOptions) -> Result<Self, ImportError> {
        let Some(last) = rows.last() else {
            return Err(match (options.first_line, options.last_line) {
                (Some(line), _) => {
                    ImportError::option("firstLine", format!("there are no rows to read from line {line} on"))
                }
                (_, Some(line)) => {
                    ImportError::option("lastLine", format!("there are no rows up to line {line}"))
                }
                _ => ImportError::Empty,
            });
        };
        let no_numbers = || {
            let row = rows.get(1).unwrap_or(last);
            ImportError::NoNumbers {
                line: row.line,
                text: excerpt(&row.record.iter().take(20).collect::<Vec<_>>().join(" | ")),
            }
        };
        let mut profile = Profile::of(rows);
        // The numbers may start below the sample, under a long run of dates with gaps.
        let dates_alone = || Some(rows.iter().position(|row| row.has(Kind::Time))?..rows.len());
        let mut body = body::find(rows, &profile).or_else(dates_alone).ok_or_else(no_numbers)?;
        let mut times_across = body::find_times_across(rows, body.start);
        let mut header_start = header::block_start(rows, body.start, &profile);
        if let Some(at) = times_across {
            let below = at
                + 1
                + usize::from(
                    rows[at + 1].extent() >= 12
                        && rows[at + 1].kind(0) == Kind::Blank
                        && body::counts_months(&rows[at + 1]),
                );
            profile = Profile::of(&rows[below..]).without_lead();
            let start =
                (below..rows.len()).find(|&index| profile.fits(&rows[index])).ok_or_else(no_numbers)?;
            body = start..body::find(&rows[start..], &profile).map_or(rows.len(), |run| start + run.end);
            let is_measures = at > 0 && !rows[at].follows_gap && rows[at - 1].kind(0) == Kind::Blank;
            header_start = at - usize::from(is_measures);
        }
        if let Some(count) = options.header_rows.map(|count| count as usize) {
            // With no first line given, the header is counted from where the guessed one starts.
            let guessed = || match times_across {
                Some(_) => header_start,
                None => header::name_columns(&rows[header_start..body.start], &profile, 0, &[])
                    .used
                    .first()
                    .map_or(body.start, |first| header_start + first),
            };
            header_start = if options.first_line.is_some() {
                0
            } else {
                guessed().min(if count > 0 { body.start.saturating_sub(count) } else { usize::MAX })
            };
            let start = header_start.saturating_add(count);
            if start >= rows.len() {
                return Err(ImportError::option(
                    "headerRows",
                    format!("{} leave no rows of data", counted(count, "header row")),
                ));
            }
            body = start..if body.end > start { body.end } else { rows.len() };
            times_across = times_across.filter(|at| (header_start..start).contains(at));
        }
        Ok(Self { header_start, body, times_across })
    }
}

/// How many columns the table has.
pub fn width(header: &[Row], body: &[Row]) -> usize {
    let mut lengths: Vec<usize> = body.iter().map(|row| row.record.len()).collect();
    lengths.sort_unstable();
    let usual = lengths[if header.is_empty() { lengths.len() * 9 / 10 } else { lengths.len() / 2 }];
    let filled = body.iter().map(Row::extent).max().unwrap_or(0);
    // A lone remark far to the right of the header does not widen the table.
    let named = |row: &Row| {
        (0..row.extent()).rfind(|&column| {
            row.kind(column) != Kind::Blank
                && (column <= usual + 1
                    || row.kind(column - 1) != Kind::Blank
                    || row.kind(column - 2) != Kind::Blank)
        })
    };
    header.iter().filter_map(named).map(|last| last + 1).fold(usual.min(filled), usize::max)
}
