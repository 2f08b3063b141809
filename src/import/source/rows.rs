//! Rows of cells, with their places in the file.

use csv::{Reader, ReaderBuilder, StringRecord};

use crate::import::cell::clean;

pub struct Rows<'a> {
    text: &'a str,
    reader: Reader<&'a [u8]>,
    record: StringRecord,
    /// Where the reader stood before the current row, which may be ahead of blank lines.
    from: usize,
    /// An offset and its line. Lines are counted only when asked for.
    counted: (usize, u32),
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, first_line: u32, delimiter: u8) -> Self {
        let reader = ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        Self { text, reader, record: StringRecord::new(), from: 0, counted: (0, first_line) }
    }

    /// Moves to the next row, skipping empty lines.
    #[inline]
    pub fn advance(&mut self) -> bool {
        self.from = self.offset();
        // Valid text in memory, with rows of any length, gives the reader nothing to fail on.
        self.reader.read_record(&mut self.record).unwrap_or(false)
    }

    pub fn record(&self) -> &StringRecord {
        &self.record
    }

    /// A cleaned cell, blank if the row is too short to have it.
    #[inline]
    pub fn cell(&self, column: usize) -> &str {
        self.record.get(column).map_or("", clean)
    }

    pub fn is_blank(&self) -> bool {
        self.record.iter().all(|cell| clean(cell).is_empty())
    }

    /// The bytes read so far.
    #[inline]
    pub fn offset(&self) -> usize {
        (self.reader.position().byte() as usize).min(self.text.len())
    }

    pub fn share_done(&self) -> f64 {
        self.offset() as f64 / self.text.len().max(1) as f64
    }

    /// At least as many as there are rows.
    pub fn line_count(&self) -> usize {
        1 + newlines(self.text.as_bytes())
    }

    /// The current row as the file has it.
    pub fn raw(&self) -> &'a str {
        self.text.get(self.start()..self.offset()).unwrap_or_default().trim_end_matches(['\r', '\n'])
    }

    fn start(&self) -> usize {
        self.from
            + self.text.as_bytes()[self.from..]
                .iter()
                .take_while(|byte| matches!(byte, b'\r' | b'\n'))
                .count()
    }

    pub fn line(&mut self) -> u32 {
        self.line_at(self.start())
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
        let before = &self.text.as_bytes()[..self.start()];
        before
            .iter()
            .rev()
            .take_while(|byte| matches!(byte, b'\r' | b'\n'))
            .filter(|&&byte| byte == b'\n')
            .count()
            .saturating_sub(1)
    }

    /// Whether the current row is an open quote that has swallowed the rest of the text.
    #[inline]
    pub fn is_unclosed(&self) -> bool {
        self.offset() == self.text.len()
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
