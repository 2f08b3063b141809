//! The separator is the one that turns the most digits into whole numbers and dates.

use super::{Rows, aligned};
use crate::import::cell::{date, number};
use crate::import::{Decimal, Separator};

const SAMPLE_BYTES: usize = 1 << 17;
const SAMPLE_ROWS: usize = 400;

pub fn delimiter(separator: Separator) -> u8 {
    match separator {
        Separator::Comma => b',',
        Separator::Semicolon => b';',
        Separator::Tab | Separator::Spaces => b'\t',
        Separator::Pipe => b'|',
        // UTF-8 never holds this byte.
        Separator::None => 0xff,
    }
}

/// The separator named by a first line such as "sep=;".
pub fn declared(text: &str) -> Option<Separator> {
    match text.trim_start_matches('"').strip_prefix("sep=")?.bytes().next()? {
        b',' => Some(Separator::Comma),
        b';' => Some(Separator::Semicolon),
        b'\t' => Some(Separator::Tab),
        b'|' => Some(Separator::Pipe),
        _ => None,
    }
}

/// The best separator, and another if it fits as well.
pub fn guess(text: &str) -> (Separator, Option<Separator>) {
    let end = (SAMPLE_BYTES..text.len()).find(|&end| text.is_char_boundary(end)).unwrap_or(text.len());
    let sample = &text[..end];
    let mut best = (Separator::None, 0.0);
    for separator in [
        Separator::Tab,
        Separator::Semicolon,
        Separator::Pipe,
        Separator::Comma,
        Separator::None,
        Separator::Spaces,
    ] {
        let score = match separator {
            // Spaces also occur inside dates, numbers and names, so they have to win clearly.
            Separator::Spaces => {
                let tabbed = aligned::to_tabs(sample);
                let is_ruled_out = splits_evenly(sample, best.0) && !splits_evenly(&tabbed, separator);
                if is_ruled_out { 0.0 } else { 0.8 * score(&tabbed, separator) }
            }
            Separator::None => 0.95 * score(sample, separator),
            _ => score(sample, separator),
        };
        if score > best.1 {
            best = (separator, score);
        }
    }
    if best.1 == 0.0 {
        // A table of words alone, such as names and their groups.
        let marks = [Separator::Tab, Separator::Semicolon, Separator::Pipe, Separator::Comma];
        return (
            marks.into_iter().find(|&mark| splits_evenly(sample, mark)).unwrap_or(Separator::None),
            None,
        );
    }
    if best.0 == Separator::Comma { comma_or_one_column(sample) } else { (best.0, None) }
}

/// Whether every row, the header too, is split into the same number of cells.
fn splits_evenly(sample: &str, separator: Separator) -> bool {
    let mut rows = Rows::new(sample, 1, delimiter(separator));
    let mut counts = std::iter::from_fn(|| rows.advance().then(|| rows.cell_count())).take(SAMPLE_ROWS);
    counts.next().is_some_and(|first| first > 1 && counts.all(|count| count == first))
}

/// The share of the digits that land in numbers and dates, in rows that the separator splits.
fn score(sample: &str, separator: Separator) -> f64 {
    let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
    let is_typed = |cell: &&str| {
        number::read_either(cell).number().is_some()
            || separator != Separator::None
                && (date::read_any(cell).is_some() || date::read_clock(cell).is_some())
    };
    // Digits in a label such as "PM2.5" or "15 to 74" say nothing, unless the label hides another separator.
    let hides_cells = |cell: &str| {
        !cell.contains(char::is_alphabetic)
            || cell.contains([';', '\t', '|'])
            || cell.matches(',').count() > cell.matches(", ").count()
    };
    let (mut typed, mut stray, mut split_rows, mut whole_rows) = (0, 0, 0, 0);
    let mut rows = Rows::new(sample, 1, delimiter(separator));
    for _ in 0..SAMPLE_ROWS {
        if !rows.advance() {
            break;
        }
        if rows.raw().starts_with("# ") {
            continue;
        }
        let cells = || rows.cells();
        let row_typed: usize = cells().filter(is_typed).map(digits).sum();
        let is_split = rows.cell_count() > 1 || separator == Separator::None;
        if row_typed > 0 {
            *(if is_split { &mut split_rows } else { &mut whole_rows }) += 1;
        }
        typed += if is_split { row_typed } else { 0 };
        let is_stray =
            |cell: &&str| !is_split || !is_typed(cell) && (separator == Separator::None || hides_cells(cell));
        stray += cells().filter(is_stray).map(digits).sum::<usize>();
    }
    if split_rows < whole_rows { 0.0 } else { (typed as f64).powi(2) / (typed + stray).max(1) as f64 }
}

/// "1,5" on every line is either two columns, or one with decimal commas.
fn comma_or_one_column(sample: &str) -> (Separator, Option<Separator>) {
    let lines: Vec<&str> =
        sample.lines().map(str::trim).filter(|line| !line.is_empty()).take(SAMPLE_ROWS).collect();
    let is_number = |line: &str| number::read_either(line).number().is_some();
    let (header, body) = lines.split_at(lines.iter().position(|line| is_number(line)).unwrap_or(lines.len()));
    let with_comma = || body.iter().filter(|line| line.contains(','));
    if with_comma().count() == 0 || !with_comma().all(|line| is_number(line)) {
        return (Separator::Comma, None);
    }
    let is_padded = |line: &&str| {
        line.split_once(",0").is_some_and(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let firsts: Vec<f64> =
        body.iter().filter_map(|line| number::plain(line.split(',').next()?, Decimal::Point)).collect();
    let counts_up = firsts.len() > 2 && firsts.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    match header.last() {
        Some(name) if name.contains(',') && !with_comma().any(is_padded) => (Separator::Comma, None),
        None if counts_up => (Separator::Comma, Some(Separator::None)),
        None if !with_comma().any(is_padded) => (Separator::None, Some(Separator::Comma)),
        _ => (Separator::None, None),
    }
}
