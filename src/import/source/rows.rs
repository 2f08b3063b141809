//! Rows of cells, with their places in the file.

use std::ops::Range;

use csv::{Reader, ReaderBuilder, StringRecord};

use super::simple_row;
use crate::import::cell::clean;

pub struct Rows<'a> {
    text: &'a str,
    delimiter: u8,
    /// Where the current row starts, and where it has been read to.
    start: usize,
    offset: usize,
    /// Where the current row's cells are in `cell_text`.
    spans: Vec<Range<usize>>,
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
            spans: Vec::new(),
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
        self.spans.clear();
        if self.start == bytes.len() {
            self.offset = self.start;
            return false;
        }
        if self.quoted.is_none()
            && let Some(end) = simple_row::split(bytes, self.start, self.delimiter, &mut self.spans)
        {
            self.offset = end;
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
        self.spans.clear();
        self.spans.extend((0..quoted.record.len()).filter_map(|column| quoted.record.range(column)));
        is_read
    }

    #[inline]
    pub fn cell_count(&self) -> usize {
        self.spans.len()
    }

    #[inline(always)]
    fn cell_text(&self) -> &str {
        self.quoted.as_ref().map_or(self.text, |quoted| quoted.record.as_slice())
    }

    /// Bytes that hold the current row, and where its cells are in them, padding included.
    #[inline(always)]
    pub fn spans(&self) -> (&[u8], &[Range<usize>]) {
        (self.cell_text().as_bytes(), &self.spans)
    }

    /// A cell, blank if the row is too short to have it.
    #[inline(always)]
    pub fn cell(&self, column: usize) -> &str {
        clean(self.spans.get(column).and_then(|span| self.cell_text().get(span.clone())).unwrap_or_default())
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
    pub fn line_count(&mut self) -> usize {
        let first = self.line_at(0);
        1 + (self.line_at(self.text.len()) - first) as usize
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
    memchr::memchr_iter(b'\n', bytes).count()
}
