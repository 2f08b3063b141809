//! What one column looks like in the sample.

use std::collections::HashSet;

use super::sample::{Kind, Row};
use crate::import::cell::number::{self, Cell};

/// One column's cells in the sample, without the blank and the missing.
pub struct Cells<'a> {
    pub texts: Vec<&'a str>,
    pub numbers: Vec<f64>,
    pub times: usize,
    pub rows: usize,
}

impl<'a> Cells<'a> {
    pub fn of(body: &[&'a Row], column: usize) -> Self {
        let filled = || body.iter().filter(|row| !matches!(row.kind(column), Kind::Blank | Kind::Missing));
        let texts: Vec<&str> = filled().map(|row| row.cell(column)).collect();
        let numbers = texts.iter().filter_map(|text| number::read_either(text).number()).collect();
        Self {
            texts,
            numbers,
            times: filled().filter(|row| row.kind(column) == Kind::Time).count(),
            rows: body.len(),
        }
    }

    pub fn distinct(&self) -> usize {
        self.texts.iter().collect::<HashSet<_>>().len()
    }

    /// Whether nine in ten cells pass, so that a few typing errors change nothing.
    pub fn mostly(&self, passes: impl Fn(&str) -> bool) -> bool {
        !self.texts.is_empty()
            && self.texts.iter().filter(|text| passes(text)).count() * 10 >= self.texts.len() * 9
    }

    pub fn is_within(&self, least: f64, most: f64) -> bool {
        !self.numbers.is_empty()
            && self.numbers.len() * 10 >= self.texts.len() * 8
            && self.numbers.iter().all(|number| (least..=most).contains(number))
    }

    pub fn counts_within(&self, least: f64, most: f64) -> bool {
        self.is_within(least, most) && self.numbers.iter().all(|number| number.fract() == 0.0)
    }

    /// The step that most changes from row to row take.
    pub fn usual_step(&self) -> Option<f64> {
        let mut steps: Vec<f64> = self
            .numbers
            .windows(2)
            .map(|pair| (pair[1] - pair[0]).abs())
            .filter(|&step| step > 0.0)
            .collect();
        steps.sort_by(f64::total_cmp);
        let median = *steps.get(steps.len().checked_sub(1)? / 2)?;
        (steps.iter().filter(|step| (*step / median - 1.0).abs() <= 0.11).count() * 3 >= steps.len() * 2)
            .then_some(median)
    }

    pub fn is_monotonic(&self) -> bool {
        self.numbers.is_sorted() || self.numbers.iter().rev().is_sorted()
    }

    pub fn is_counter(&self) -> bool {
        self.numbers.len() == self.rows
            && self.rows > 1
            && self.numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0)
    }

    pub fn holds_values(&self) -> bool {
        let is_number = |text: &&&str| number::read_either(text).number().is_some();
        let words: HashSet<_> = self.texts.iter().filter(|text| !is_number(text)).collect();
        // Codes such as "3M" and "1Y" are labels, though some of them read as numbers.
        let is_codes = !words.is_empty()
            && words.iter().all(|word| word.starts_with(|c: char| c.is_ascii_digit()))
            && !self.texts.iter().any(|text| matches!(number::read_either(text), Cell::Number(_)));
        let has_one_mark = || words.len() <= 2 && self.distinct() > words.len() + 3;
        !is_codes && (self.numbers.len() * 2 >= self.texts.len() || has_one_mark())
    }
}
