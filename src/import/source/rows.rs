//! Rows of cells, with their places in the file.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::unquoted;
use crate::import::cell::clean;

pub struct Rows<'a> {
    text: &'a str,
    delimiter: u8,
    /// Where the current row starts, and where it has been read to.
    start: usize,
    offset: usize,
    /// Where each cell of the current row ends, until a row has quotes.
    ends: Vec<usize>,
    quoted: Option<Quoted<'a>>,
    /// An offset and its line. Lines are counted only when asked for.
    counted: (usize, u32),
}

/// The CSV parser, at work on the text from `origin` on.
struct Quoted<'a> {
    origin: usize,
    reader: Reader<&'a [u8]>,
    record: StringRecord,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, first_line: u32, delimiter: u8) -> Self {
        Self {
            text,
            delimiter,
            start: 0,
            offset: 0,
            ends: Vec::new(),
            quoted: None,
            counted: (0, first_line),
        }
    }

    /// Moves to the next row, skipping empty lines.
    #[inline]
    pub fn advance(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        self.start = self.offset
            + bytes[self.offset..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        self.ends.clear();
        if self.start == bytes.len() {
            self.offset = self.start;
            return false;
        }
        if self.quoted.is_none() && unquoted::split(bytes, self.start, self.delimiter, &mut self.ends) {
            self.offset = self.ends[self.ends.len() - 1];
            return true;
        }
        self.advance_quoted()
    }

    fn advance_quoted(&mut self) -> bool {
        let quoted = self.quoted.get_or_insert_with(|| {
            let rest = &self.text.as_bytes()[self.start..];
            let reader = ReaderBuilder::new()
                .has_headers(false)
                .flexible(true)
                .delimiter(self.delimiter)
                .from_reader(rest);
            Quoted { origin: self.start, reader, record: StringRecord::new() }
        });
        // Valid text in memory, with rows of any length, gives the reader nothing to fail on.
        let is_read = quoted.reader.read_record(&mut quoted.record).unwrap_or(false);
        self.offset = (quoted.origin + quoted.reader.position().byte() as usize).min(self.text.len());
        is_read
    }

    #[inline]
    pub fn cell_count(&self) -> usize {
        self.quoted.as_ref().map_or(self.ends.len(), |quoted| quoted.record.len())
    }

    /// A cell with its padding, blank if the row is too short to have it.
    #[inline(always)]
    pub fn padded_cell(&self, column: usize) -> &str {
        if let Some(quoted) = &self.quoted {
            return quoted.record.get(column).unwrap_or_default();
        }
        let Some(&end) = self.ends.get(column) else { return "" };
        &self.text[if column == 0 { self.start } else { self.ends[column - 1] + 1 }..end]
    }

    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        clean(self.padded_cell(column))
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.cell_count()).map(|column| self.cell(column))
    }

    pub fn is_blank(&self) -> bool {
        self.cells().all(str::is_empty)
    }

    /// The bytes read so far.
    #[inline]
    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn share_done(&self) -> f64 {
        self.offset as f64 / self.text.len().max(1) as f64
    }

    /// At least as many as there are rows.
    pub fn line_count(&self) -> usize {
        1 + newlines(self.text.as_bytes())
    }

    /// The current row as the file has it.
    pub fn raw(&self) -> &'a str {
        self.text.get(self.start..self.offset).unwrap_or_default().trim_end_matches(['\r', '\n'])
    }

    pub fn line(&mut self) -> u32 {
        self.line_at(self.start)
    }

    /// The line of an offset, counted from the last one asked for.
    pub fn line_at(&mut self, offset: usize) -> u32 {
        let (from, line) = self.counted;
        let between = newlines(&self.text.as_bytes()[from.min(offset)..from.max(offset)]) as u32;
        self.counted = (offset, if offset < from { line - between } else { line.saturating_add(between) });
        self.counted.1
    }

    /// How many empty lines come just before the current row.
    pub fn blank_lines_before(&self) -> usize {
        let before = &self.text.as_bytes()[..self.start];
        before
            .iter()
            .rev()
            .take_while(|byte| matches!(byte, b'\r' | b'\n'))
            .filter(|&&byte| byte == b'\n')
            .count()
            .saturating_sub(1)
    }

    /// Whether the current row has what look like whole rows inside a pair of quotes.
    #[inline]
    pub fn has_quoted_rows(&self) -> bool {
        let is_row =
            |line: &str| line.bytes().filter(|&byte| byte == self.delimiter).count() + 1 >= self.cell_count();
        self.quoted.as_ref().is_some_and(|quoted| quoted.record.as_slice().contains('\n'))
            && self.raw().lines().all(is_row)
    }

    /// Whether the current row is an open quote that has swallowed the rest of the text.
    #[inline]
    pub fn is_unclosed(&self) -> bool {
        self.offset == self.text.len()
            && self.raw().contains('\n')
            && self.raw().matches('"').count() % 2 == 1
    }
}

fn newlines(bytes: &[u8]) -> usize {
    // Sums of single bytes vectorise well.
    bytes
        .chunks(255)
        .map(|chunk| usize::from(chunk.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>()))
        .sum()
}
