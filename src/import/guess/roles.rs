//! What each column holds.

use super::Column;
use super::cells::Cells;
use super::sample::{Kind, Row};
use super::time_columns::{is_part, named_time, numbered_periods, unnamed_time};
use crate::import::cell::date::{self, DateStyle, Grain};
use crate::import::cell::{time_parts, words};
use crate::import::{ReadOptions, Role};
use crate::series::calendar;

/// Gives a role to each column that has no slot in time. Columns of labels become keys, for now.
pub fn assign(columns: &mut [Column], body: &[&Row], options: &ReadOptions) {
    let mut free: Vec<(usize, Cells)> = Vec::new();
    let mut previous_time = (None, String::new());
    for (index, column) in columns.iter_mut().enumerate() {
        match options.role_at(index) {
            Some(role) => column.role = role,
            None if column.slot.is_some() => {
                // A column of flags may carry the same time as the values before it.
                let time = (column.slot, column.measure.clone());
                if time == previous_time && body.iter().all(|row| row.kind(index) != Kind::Number) {
                    (column.role, column.slot) = (Role::Ignore, None);
                }
                previous_time = time;
            }
            None => {
                let cells = Cells::of(body, index);
                let is_dates = cells.times > 0
                    && cells
                        .texts
                        .iter()
                        .filter(|text| date::read_any(text).is_some() || date::read_season(text).is_some())
                        .count()
                        * 2
                        > cells.texts.len()
                    && cells.times * 20 >= cells.numbers.len();
                column.role = match is_dates {
                    true if cells.mostly(|text| date::read_year_span(text).is_some())
                        && cells.distinct() > 1 =>
                    {
                        Role::Year
                    }
                    true => Role::Date,
                    false if cells.holds_values() => Role::Value,
                    false => Role::Key,
                };
                if column.role != Role::Year
                    && let Some(role) = numbered_periods(&column.name, &cells)
                {
                    column.role = role;
                }
                // Time is written at the left of a table, or among a few columns.
                if index < 64 || column.role.is_time() {
                    free.push((index, cells));
                }
            }
        }
    }
    let mut guess = Guess { columns, free };
    guess.find_numeric_time();
    guess.keep_one_time(options);
    guess.find_parts();
    guess.find_counter();
}

struct Guess<'a, 'b> {
    columns: &'a mut [Column],
    /// The columns whose role is open to guessing.
    free: Vec<(usize, Cells<'b>)>,
}

impl Guess<'_, '_> {
    fn find(&self, holds: impl Fn(Role) -> bool) -> Option<usize> {
        self.columns.iter().position(|column| holds(column.role))
    }

    fn value_count(&self) -> usize {
        self.columns.iter().filter(|column| column.role == Role::Value).count()
    }

    /// Times that are written as numbers are told by the column's name, or by its place and its steps.
    fn find_numeric_time(&mut self) {
        let is_real_date = |(index, cells): &(usize, Cells)| {
            self.columns[*index].role.is_whole_time()
                && cells.distinct() > 1
                && !words::names_remark(&self.columns[*index].name)
        };
        let is_set = self.columns.iter().enumerate().any(|(index, column)| {
            column.role.is_whole_time() && self.free.iter().all(|free| free.0 != index)
        });
        if is_set || self.free.iter().any(is_real_date) || self.value_count() < 2 {
            return;
        }
        let numeric = || {
            self.free.iter().filter(|(index, cells)| {
                self.columns[*index].role == Role::Value && !cells.numbers.is_empty()
            })
        };
        let named =
            |(index, cells): &(usize, Cells)| Some((*index, named_time(&self.columns[*index].name, cells)?));
        let unnamed = || {
            numeric()
                .find(|(_, cells)| !(cells.is_counter() && cells.numbers[0] <= 1.0))
                .and_then(|(index, cells)| Some((*index, unnamed_time(cells)?)))
        };
        let by_name = numeric()
            .filter_map(named)
            .min_by_key(|&(_, role)| role == Role::DecimalYear || role == Role::Year);
        if let Some((index, role)) = by_name.or_else(unnamed) {
            self.columns[index].role = role;
        }
    }

    /// Of several columns of dates, the one that tells most rows apart is the time.
    fn keep_one_time(&mut self, options: &ReadOptions) {
        let is_set = options.columns.iter().any(|set| set.role.is_whole_time());
        let timed: Vec<_> =
            self.free.iter().filter(|(index, _)| self.columns[*index].role.is_whole_time()).collect();
        let serves = |(index, cells): &&&(usize, Cells)| {
            cells.texts.len() * 2 > cells.rows
                || cells.texts.len() > 1 && *index == 0
                || self.columns[*index].role == Role::Year
        };
        let is_remark = |index: usize| words::names_remark(&self.columns[index].name);
        let most = timed
            .iter()
            .filter(serves)
            .map(|(index, cells)| if is_remark(*index) { 1 } else { cells.distinct() })
            .max()
            .unwrap_or(0);
        let is_first_of_blocks = |index: usize| {
            timed
                .iter()
                .any(|(other, _)| *other > index && self.columns[*other].name == self.columns[index].name)
        };
        let fitting = timed.iter().filter(serves).filter(|(index, cells)| {
            is_first_of_blocks(*index)
                || if is_remark(*index) { most == 1 } else { cells.distinct() * 10 >= most * 7 }
        });
        let main = fitting
            .map(|fit| fit.0)
            .min_by_key(|&index| words::names_end(&self.columns[index].name))
            .filter(|_| !is_set);
        for (index, _) in timed.into_iter().filter(|(index, _)| Some(*index) != main) {
            self.columns[*index].spare_time = Some(self.columns[*index].role);
            self.columns[*index].role = Role::Ignore;
        }
    }

    /// Months, days and hours in columns of their own, each narrowing the time found so far.
    fn find_parts(&mut self) {
        let base = self.find(Role::is_whole_time);
        let base_cells = self.free.iter().find(|free| Some(free.0) == base).map(|free| &free.1);
        let stamps: Vec<_> = base_cells
            .into_iter()
            .flat_map(|cells| &cells.texts)
            .filter_map(|text| date::read_any(text))
            .collect();
        let mut grain = match base.map(|base| self.columns[base].role) {
            Some(Role::Date) => stamps.iter().map(|stamp| stamp.grain).max().unwrap_or(Grain::Day),
            Some(Role::Year) => Grain::Year,
            Some(_) => Grain::Day,
            None if self.columns.iter().any(|column| column.slot.is_some()) => Grain::Year,
            None => return,
        };
        let has_clock = stamps.iter().any(|stamp| stamp.time != calendar::day_start(stamp.time));
        let base_repeats = base_cells.is_none_or(|cells| cells.distinct() < cells.rows);
        let mut previous = base;
        for part in [
            Role::Month,
            Role::Week,
            Role::DayOfYear,
            Role::Quarter,
            Role::Day,
            Role::Clock,
            Role::Hour,
            Role::Minute,
            Role::Second,
        ] {
            let is_next = match part {
                Role::Month | Role::Week | Role::DayOfYear | Role::Quarter => grain == Grain::Year,
                Role::Day => grain == Grain::Month,
                Role::Clock | Role::Hour => {
                    grain == Grain::Day
                        && !has_clock
                        && self.find(|role| role == Role::Clock).is_none()
                        && (base_repeats || part == Role::Clock)
                }
                Role::Minute => self.find(|role| role == Role::Hour).is_some(),
                _ => self.find(|role| role == Role::Minute).is_some(),
            };
            let is_part = |(index, cells): &&(usize, Cells)| {
                let (column, is_beside) =
                    (&self.columns[*index], previous.is_some_and(|previous| previous + 1 == *index));
                matches!(column.role, Role::Value | Role::Key)
                    && is_part(part, &column.name, cells, is_beside && base_repeats)
            };
            let found = self
                .find(|role| role == part)
                .or_else(|| self.free.iter().filter(|_| is_next).find(is_part).map(|free| free.0));
            if let Some(index) =
                found.filter(|&index| self.columns[index].role != Role::Value || self.value_count() > 1)
            {
                self.columns[index].role = part;
                previous = Some(index);
                grain = match part {
                    Role::Month => Grain::Month,
                    Role::Quarter => Grain::Quarter,
                    Role::Week => Grain::Week,
                    _ => Grain::Day,
                };
            }
        }
        self.ignore_leftovers(base);
    }

    /// Beside the time, what is left of a date's parts only repeats it, and a constant code names the source.
    fn ignore_leftovers(&mut self, base: Option<usize>) {
        let years =
            self.free.iter().find(|free| Some(free.0) == base && self.columns[free.0].role == Role::Year);
        for (index, cells) in &self.free {
            let repeats_time = match words::time_part(&self.columns[*index].name) {
                Some(Role::Year) => cells.counts_within(1000.0, 2999.0),
                Some(
                    part @ (Role::Month
                    | Role::Quarter
                    | Role::Week
                    | Role::Day
                    | Role::DayOfYear
                    | Role::Hour),
                ) => {
                    self.columns[*index].name.len() > 2
                        && is_part(part, &self.columns[*index].name, cells, false)
                }
                _ => {
                    words::names_time(&self.columns[*index].name)
                        && cells.is_monotonic()
                        && (cells.is_within(1500.0, 2200.0) || cells.counts_within(1e8, 1e19))
                }
            };
            let is_decimal_year = years.is_some_and(|years| {
                cells.numbers.iter().map(|number| number.floor()).eq(years.1.numbers.iter().copied())
            });
            let is_code = Some(*index) < base
                && cells.distinct() == 1
                && words::names_code(&self.columns[*index].name)
                && self.columns[*index].role == Role::Value;
            if is_code && self.value_count() > 1 {
                // It may yet change further down.
                self.columns[*index].role = Role::Key;
            } else if (repeats_time || is_decimal_year)
                && base.is_some()
                && self.columns[*index].role == Role::Value
                && self.value_count() > 1
            {
                self.columns[*index].role = Role::Ignore;
            }
        }
    }

    /// A column that only numbers the rows is no series.
    fn find_counter(&mut self) {
        let has_names = self.columns.iter().any(|column| !column.name.is_empty());
        for (index, cells) in self.free.iter().filter(|free| free.0 > 0 && has_names) {
            let is_unnamed = self.columns[*index].name.is_empty() && self.columns[*index].role == Role::Value;
            if is_unnamed
                && cells.rows > 3
                && cells.is_counter()
                && cells.numbers[0] <= 1.0
                && self.value_count() > 1
            {
                self.columns[*index].role = Role::Ignore;
            }
        }
        let Some((0, cells)) = self.free.first() else { return };
        let (name, is_dated) = (&self.columns[0].name, self.find(Role::is_whole_time).is_some());
        let is_unnamed = name.is_empty() && has_names || name.starts_with("Unnamed");
        let counts = cells.is_counter()
            && cells.numbers[0] <= 1.0
            && cells.numbers[0] >= 0.0
            && (words::names_index(name) && (cells.rows > 3 || !name.is_empty()) || is_dated);
        // A filtered or sorted data frame keeps its old row numbers.
        let is_index = is_unnamed && cells.counts_within(0.0, 1e9) && cells.distinct() == cells.rows;
        let is_elapsed =
            !is_dated && words::names_time(name) && cells.numbers.is_sorted() && cells.usual_step().is_some();
        if self.columns[0].role == Role::Value && self.value_count() > 1 && (counts || is_index || is_elapsed)
        {
            self.columns[0].role = Role::Ignore;
        }
    }
}

/// The finest period that a row's own columns name.
pub fn row_grain(columns: &[Column], body: &[&Row]) -> Option<Grain> {
    let grain = |(index, column): (usize, &Column)| match column.role {
        Role::Month => Some(Grain::Month),
        Role::Quarter => Some(Grain::Quarter),
        role if role.is_whole_time() => {
            let stamp = |row: &&Row| {
                time_parts::whole(role, row.cell(index), DateStyle::default())
                    .or_else(|| date::read_any(row.cell(index)))
            };
            body.iter().filter_map(stamp).map(|stamp| stamp.grain).max()
        }
        role => role.is_time().then_some(Grain::Day),
    };
    columns.iter().enumerate().filter_map(grain).max()
}
