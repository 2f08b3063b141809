//! The rows that a preview shows.

use super::cell::excerpt;
use super::guess::Plan;
use super::source::Source;
use super::{LeftOut, PreviewRow, RowKind};

pub const MOST_COLUMNS: usize = 200;
const MOST_ROWS: usize = 12;

/// The first few rows above the table, of its header, and of its data.
pub fn rows(source: &Source, plan: &Plan, last_line: u32, left_out: &LeftOut) -> Vec<PreviewRow> {
    let parts = [
        (1, Some(plan.first_line - 1), RowKind::LeftOut),
        (plan.first_line, Some(plan.data_line - 1), RowKind::Header),
        (plan.data_line, None, RowKind::Data),
    ];
    let mut preview = Vec::new();
    for (first, last, kind) in parts {
        let (mut rows, full) = (source.rows(first, last), preview.len() + MOST_ROWS);
        while preview.len() < full && rows.advance() {
            if rows.is_blank() {
                continue;
            }
            let line = rows.line();
            let is_left_out = line > last_line
                || left_out
                    .examples
                    .iter()
                    .any(|omission| omission.line == line && omission.column.is_none());
            let cells = rows.cells().take(plan.columns.len().min(MOST_COLUMNS)).map(excerpt).collect();
            preview.push(PreviewRow { line, kind: if is_left_out { RowKind::LeftOut } else { kind }, cells });
        }
    }
    preview
}
