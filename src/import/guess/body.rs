//! Where the rows of data start, among titles, metadata and headers.

use std::ops::Range;

use super::sample::{Kind, Row, is_year};
use crate::import::cell::{date, words};
use crate::series::calendar::DAY;

/// What most rows of numbers have in common.
pub struct Profile {
    /// The columns that hold numbers, the lead aside.
    pub numbers: Vec<usize>,
    /// The leftmost column of dates, or of what may be years.
    pub lead: Option<usize>,
    lead_is_dated: bool,
}

impl Profile {
    pub fn of(rows: &[Row]) -> Self {
        #[derive(Clone, Default)]
        struct Counts {
            numbers: usize,
            years: usize,
            times: usize,
            texts: usize,
        }
        let data: Vec<&Row> = rows.iter().filter(|row| row.has(Kind::Number) && !row.is_comment()).collect();
        let mut columns = vec![Counts::default(); data.iter().map(|row| row.extent()).max().unwrap_or(0)];
        for row in &data {
            for (column, (counts, kind)) in columns.iter_mut().zip(&row.kinds).enumerate() {
                counts.numbers += usize::from(*kind == Kind::Number);
                counts.years += usize::from(
                    *kind == Kind::Number
                        && (is_year(row.cell(column))
                            || row.cell(column).len() == 8 && date::read_any(row.cell(column)).is_some()),
                );
                counts.times += usize::from(*kind == Kind::Time);
                counts.texts += usize::from(*kind == Kind::Text);
            }
        }
        let dated = columns.iter().position(|counts| counts.times * 3 >= data.len());
        let lead = dated.or_else(|| {
            columns.iter().position(|counts| counts.years * 2 > data.len()).filter(|_| columns.len() > 1)
        });
        let holds_numbers = |column: &usize| {
            Some(*column) != lead
                && columns[*column].numbers > columns[*column].texts + columns[*column].times
        };
        Self {
            numbers: (0..columns.len()).filter(holds_numbers).collect(),
            lead,
            lead_is_dated: dated.is_some(),
        }
    }

    /// For a table whose times run across it.
    pub fn without_lead(mut self) -> Self {
        self.numbers.extend(self.lead.take().filter(|_| !self.lead_is_dated));
        self.numbers.sort_unstable();
        self
    }

    /// Whether a row looks like one of the table's rows of data.
    pub fn fits(&self, row: &Row) -> bool {
        let count = |kinds: &[Kind]| row.count(&self.numbers, kinds);
        let (numbers, words) = (count(&[Kind::Number]), count(&[Kind::Text, Kind::Time]));
        let is_rule = || row.record.iter().any(|cell| cell.contains("---"));
        match self.lead.map(|lead| (row.kind(lead), row.cell(lead))) {
            _ if row.is_comment() => false,
            Some((Kind::Time, _)) => self.lead_is_dated,
            Some((Kind::Number, cell)) if self.lead_is_dated => date::read_any(cell).is_some() || numbers > 0,
            Some((Kind::Number, _)) => row.record.len() > 1,
            Some((Kind::Text, _)) => false,
            Some(_) if self.lead_is_dated => false,
            _ if words == 0 => numbers > 0 || count(&[Kind::Missing]) > 0 && !is_rule(),
            _ => words < numbers && self.numbers.first().is_some_and(|&first| row.kind(first) != Kind::Text),
        }
    }

    fn is_header(&self, row: &Row) -> bool {
        let words = row.count(&self.numbers, &[Kind::Text, Kind::Time]);
        // In a lone column of numbers, a word may as well be a bad cell.
        let is_telling = row.follows_gap || self.lead.is_some() || self.numbers.len() > 1;
        !self.fits(row) && words > 0 && words * 2 >= self.numbers.len() && is_telling
    }
}

/// The rows of the first table of some size.
pub fn find(rows: &[Row], profile: &Profile) -> Option<Range<usize>> {
    let mut runs: Vec<(Range<usize>, usize)> = Vec::new();
    let mut is_open = false;
    for (index, row) in rows.iter().enumerate() {
        match runs.last_mut() {
            Some((run, size)) if is_open && profile.fits(row) => (run.end, *size) = (index + 1, *size + 1),
            _ if profile.fits(row) => {
                runs.push((index..index + 1, 1));
                is_open = true;
            }
            _ => is_open &= !profile.is_header(row),
        }
    }
    let enough = runs.iter().map(|run| run.1).max()?.min(3);
    let mut body = runs.into_iter().find(|run| run.1 >= enough)?.0;
    if body.len() > 1
        && (is_numbered_header(&rows[body.clone()], profile)
            || is_line_of_years(&rows[body.clone()], profile))
    {
        body.start += 1;
    }
    Some(body)
}

/// Whether the first row is "Country, 2020" over a single year's figures, or the span of years that a table covers.
fn is_line_of_years(rows: &[Row], profile: &Profile) -> bool {
    let (first, below) = (&rows[0], &rows[1..]);
    let has_years = |row: &Row| {
        profile
            .numbers
            .iter()
            .filter(|&&column| row.kind(column) != Kind::Blank)
            .all(|&column| is_year(row.cell(column)))
    };
    let is_apart = first.kind(0) == Kind::Text && profile.lead.is_none()
        || first.record.len() == 2 && is_year(first.cell(0)) && below[0].extent() > 4;
    let has_fractions = || {
        below.iter().any(|row| profile.numbers.iter().any(|&column| row.cell(column).contains(['.', ','])))
    };
    is_apart
        && has_years(first)
        && first.count(&profile.numbers, &[Kind::Number]) > 0
        && !below.iter().any(has_years)
        && has_fractions()
}

/// Whether the first row is "0, 1, 2", or "1, 2, 3" over an index: the names that programs give to columns.
fn is_numbered_header(rows: &[Row], profile: &Profile) -> bool {
    let has_corner = rows[0].kind(0) == Kind::Blank && rows[1..].iter().all(|row| row.kind(0) != Kind::Blank);
    let counts_from = |row: &Row, first: usize| {
        (usize::from(has_corner)..row.extent())
            .zip(first..)
            .all(|(column, number)| row.cell(column).parse() == Ok(number))
    };
    let has_fractions = || profile.numbers.iter().all(|&column| rows[1].cell(column).contains('.'));
    if has_corner {
        counts_from(&rows[0], 0) || counts_from(&rows[0], 1)
    } else {
        rows[0].extent() > 1 && counts_from(&rows[0], 0) && has_fractions()
    }
}

/// Whether a row numbers the months under a row of years.
pub fn counts_months(row: &Row) -> bool {
    let filled = (0..row.extent()).map(|column| row.cell(column)).filter(|cell| !cell.is_empty());
    filled.zip((1..=12_u32).cycle()).all(|(cell, month)| cell.parse() == Ok(month))
}

/// The row near the top that has times where the rows below it have numbers.
pub fn find_times_across(rows: &[Row], body_start: usize) -> Option<usize> {
    let last = rows.len().saturating_sub(1).min(body_start + 4);
    (last.saturating_sub(40)..last).find(|&index| has_times_across(rows, index))
}

fn has_times_across(rows: &[Row], index: usize) -> bool {
    let (row, below) = (&rows[index], &rows[index + 1..rows.len().min(index + 30)]);
    let stamp = |column| {
        Some((column, date::read_any(row.cell(column).strip_suffix(".0").unwrap_or(row.cell(column)))?.time))
    };
    let (columns, mut times): (Vec<usize>, Vec<f64>) = (0..row.extent()).filter_map(stamp).unzip();
    times.dedup();
    let count_below = |kinds: &[Kind]| below.iter().map(|row| row.count(&columns, kinds)).sum::<usize>();
    let numbers_below = count_below(&[Kind::Number]);
    let first_is_dates =
        || below.iter().filter(|row| row.kind(columns[0]) == Kind::Time).count() * 2 > below.len();
    if times.len() < 2 || numbers_below <= count_below(&[Kind::Time]) || first_is_dates() || row.is_comment()
    {
        return false;
    }
    // A line of metadata such as "From, 2019, To, 2024" leaves most columns of numbers uncovered.
    let widest = below
        .iter()
        .map(|row| row.kinds.iter().filter(|&&kind| kind == Kind::Number).count())
        .max()
        .unwrap_or(0);
    let has_row_under = below[0].count(&columns, &[Kind::Text]) > 0;
    let is_grouped = has_row_under && below[0].kind(0) == Kind::Blank
        || date::read_season(below[0].cell(columns[0])).is_some()
        || below[0].cell(columns[0]) == "1";
    let is_above_header = has_row_under
        && !is_grouped
        && below[0].count(&columns, &[Kind::Text]) == columns.len()
        && words::names_time(below[0].cell(0))
        && below.last().is_some_and(|row| row.kind(0) == Kind::Time);
    if columns.len() * 3 < widest && !is_grouped && !has_row_under || is_above_header {
        return false;
    }
    if row.count(&columns, &[Kind::Time]) * 2 > columns.len() {
        return below.iter().filter(|row| row.count(&columns, &[Kind::Time]) * 2 > columns.len()).count()
            <= 1 + below.len() / 3;
    }

    // Bare numbers are times only if they step along as times do.
    let steps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let in_step =
        steps.iter().filter(|step| step.signum() == steps[0].signum() && step.abs() < 3700.0 * DAY).count();
    let is_even = steps.len() >= 3 && steps.iter().all(|step| (step - steps[0]).abs() <= 3.0 * DAY);
    let alike_below = below
        .iter()
        .map(|row| columns.iter().filter(|&&column| date::read_any(row.cell(column)).is_some()).count())
        .sum::<usize>();
    let other_numbers = (columns[0]..row.extent()).filter(|&column| row.kind(column) == Kind::Number).count()
        - row.count(&columns, &[Kind::Number]);
    let is_named_above =
        index > 0 && !row.follows_gap && rows[index - 1].count(&columns, &[Kind::Text]) == columns.len();
    in_step * 3 >= steps.len() * 2
        && other_numbers == 0
        && (is_even
            || alike_below * 2 < numbers_below && (!is_named_above || steps[0].abs() < 367.0 * DAY)
            || steps[0].abs() < 367.0 * DAY && columns[0] > 0 && index == 0)
}
