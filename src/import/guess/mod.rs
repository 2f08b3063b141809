//! A plan for reading a file, guessed from its first rows wherever the options leave a choice.

mod body;
mod extent;
mod header;
mod order;
mod roles;
mod sample;
mod slots;

use std::ops::Range;

use chrono::Datelike;

use super::cell::date::{self, DateStyle, Grain};
use super::cell::time_parts::Slot;
use super::cell::words;
use super::source::Source;
use super::votes::{DecimalVotes, Decimals, OrderVotes};
use super::{Decimal, ImportError, Layout, ReadOptions, Role};
use crate::series::calendar;
use crate::wording::counted;
use body::Profile;
use extent::Extent;
pub use header::tidy;
use roles::Cells;
use sample::{Kind, Row};

#[derive(Clone)]
pub struct Plan {
    pub first_line: u32,
    /// The line after the header.
    pub data_line: u32,
    pub header: Vec<Row>,
    pub columns: Vec<Column>,
    /// The columns that belong to this table, and not to one beside it.
    pub span: Range<usize>,
    /// Wide until the whole file shows whether it is long.
    pub layout: Layout,
    pub style: DateStyle,
    /// Whether blank lines come between all the rows, and so stand for no gaps.
    pub is_double_spaced: bool,
    /// The evidence on the order of dates in the header.
    pub header_votes: OrderVotes,
    /// The dates that start further tables, to the right of this one.
    pub side_tables: Vec<usize>,
}

#[derive(Clone)]
pub struct Column {
    /// Blank if the header has none.
    pub name: String,
    pub role: Role,
    pub slot: Option<Slot>,
    /// What tells this column from others with the same slot.
    pub measure: String,
    /// The role that it would have if another column were not the time.
    pub spare_time: Option<Role>,
    pub decimal: Decimal,
}

impl Plan {
    pub fn guess(source: &Source, options: &ReadOptions) -> Result<Self, ImportError> {
        let mut rows = sample::take(source, options)?;
        let extent = Extent::find(&rows, options)?;
        let (above, body_rows) = (&rows[extent.header_start..extent.body.start], &rows[extent.body.clone()]);
        let profile = Profile::of(body_rows);
        let width = extent::width(above, body_rows);
        check_columns(options, width)?;
        let header = match extent.times_across {
            Some(at) => header::name_labels(above, at - extent.header_start, width),
            None => header::name_columns(above, &profile, width, body_rows),
        };
        let column = |name| Column {
            name,
            role: Role::Value,
            slot: None,
            measure: String::new(),
            spare_time: None,
            decimal: Decimal::Point,
        };
        let columns = header.names.into_iter().map(column).collect();

        let (mut start, mut end) = (extent.header_start, extent.body.start);
        if options.header_rows.is_none() {
            let last_used = header.used.last().map_or(start, |last| start + last + 1);
            // Numbers under the names belong to rows of data, however faulty.
            end = (last_used..end)
                .find(|&index| {
                    !header.used.is_empty()
                        && rows[index].count(&profile.numbers, &[Kind::Number]) * 2 > profile.numbers.len()
                })
                .unwrap_or(end);
            start = header.used.first().map_or(end, |first| start + first);
        }
        let mut plan = Self {
            first_line: rows[start].line,
            data_line: rows[end].line,
            header: Vec::new(),
            columns,
            span: 0..width,
            layout: Layout::Wide,
            style: DateStyle::default(),
            is_double_spaced: body_rows.len() > 2 && body_rows[1..].iter().all(|row| row.follows_gap),
            header_votes: OrderVotes::default(),
            side_tables: Vec::new(),
        };
        plan.style.two_digit_years_from =
            options.two_digit_years_from.unwrap_or(plan.style.two_digit_years_from);
        let body: Vec<&Row> =
            body_rows.iter().filter(|row| row.has(Kind::Number) || profile.fits(row)).collect();
        if let Some(at) =
            extent.times_across.filter(|_| !matches!(options.layout, Some(Layout::Wide | Layout::Long)))
        {
            let cells: Vec<&str> = (0..width).map(|column| rows[at].cell(column)).collect();
            plan.style.order = options.date_order.unwrap_or_else(|| order::guess(&cells, source.separator()));
            cells
                .iter()
                .for_each(|cell| plan.header_votes.count(cell, plan.style, date::read(cell, plan.style)));
            slots::across(&mut plan.columns, &rows[start..end], at - start, plan.style);
        }
        roles::assign(&mut plan.columns, &body, options);
        plan.choose_layout(&body, options, start == end)?;
        plan.check_time(options)?;
        plan.find_side_tables(&body, options);
        plan.guess_conventions(&body, source, options);
        plan.header = rows.drain(start..end).collect();
        Ok(plan)
    }

    /// The columns that give a row's time, the largest part first.
    pub fn time_columns(&self) -> Vec<(usize, Role)> {
        let mut timed: Vec<_> = self
            .columns
            .iter()
            .map(|column| column.role)
            .enumerate()
            .filter(|(_, role)| role.is_time())
            .collect();
        timed.sort_by_key(|&(_, role)| role as u8);
        timed
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(move |&index| self.columns[index].role == role)
    }

    /// The plan for one of several tables that stand side by side.
    pub fn side_table(&self, dates: usize, span: Range<usize>) -> Self {
        let mut plan = Self { span, side_tables: Vec::new(), ..self.clone() };
        for (index, column) in plan.columns.iter_mut().enumerate() {
            if index == dates {
                column.role = Role::Date;
            } else if !plan.span.contains(&index) {
                column.role = Role::Ignore;
            }
        }
        plan
    }

    /// A column's name, or its number where it has none.
    pub fn name(&self, column: usize) -> String {
        let name = &self.columns[column].name;
        if name.is_empty() { format!("Column {}", column + 1) } else { name.clone() }
    }

    fn choose_layout(
        &mut self,
        body: &[&Row],
        options: &ReadOptions,
        is_headless: bool,
    ) -> Result<(), ImportError> {
        let allows = |layout| options.layout.is_none_or(|asked| asked == layout);
        let timed = self.time_columns();
        let has_whole_time = timed.first().is_some_and(|time| time.1.is_whole_time());
        let first_slot = self.columns.iter().position(|column| column.slot.is_some());
        let is_by_years = self
            .columns
            .iter()
            .filter_map(|column| column.slot)
            .all(|slot| slot.grain() == Some(Grain::Year));
        let rows_are_times = || {
            has_whole_time
                && Some(timed[0].0) < first_slot
                && (timed[0].0 == 0
                    || words::names_time(&self.columns[timed[0].0].name)
                        && Cells::of(body, timed[0].0).distinct() == body.len())
        };

        if first_slot.is_some() && !timed.is_empty() && !has_whole_time && is_by_years && allows(Layout::Grid)
        {
            self.layout = Layout::Grid;
            for column in &mut self.columns {
                column.slot = column
                    .slot
                    .and_then(|slot| slot.place(0.0))
                    .map(|year| Slot::Year(calendar::civil(year.time).year()));
            }
        } else if first_slot.is_some()
            && allows(Layout::Across)
            && (options.layout.is_some() || !rows_are_times())
            || options.layout == Some(Layout::Across)
        {
            self.layout = Layout::Across;
        } else {
            self.columns.iter_mut().for_each(|column| column.slot = None);
            if !has_whole_time {
                self.release(options, Role::is_time, Role::Key);
            }
            let grain = roles::row_grain(&self.columns, body).filter(|_| allows(Layout::Grid));
            let values = self.with_role(Role::Value).count();
            if grain.is_some_and(|grain| slots::within_rows(&mut self.columns, grain)) {
                self.layout = Layout::Grid;
            } else if options.layout == Some(Layout::Grid) {
                return Err(ImportError::option(
                    "layout",
                    "a grid needs months, quarters, days or hours in its header, or years above rows of months",
                ));
            } else if options.layout.is_none()
                && is_headless
                && !has_whole_time
                && (values >= 3 && body.len() == 1 || values >= 8 && values >= 4 * body.len())
            {
                self.layout = Layout::Across;
            }
        }
        if self.layout == Layout::Across {
            if options.columns.iter().any(|set| set.role.is_time()) {
                return Err(ImportError::option(
                    "columns",
                    "times run across this table, so no column holds them; set the layout to wide or long",
                ));
            }
            self.release(options, Role::is_time, Role::Key);
        }
        if let Some(first_slot) = self.columns.iter().position(|column| column.slot.is_some()) {
            self.settle_untimed_columns(first_slot, options)?;
        }
        Ok(())
    }

    /// Takes back the guessed roles that `is_wrong` picks.
    fn release(&mut self, options: &ReadOptions, is_wrong: fn(Role) -> bool, role: Role) {
        for (index, column) in self.columns.iter_mut().enumerate() {
            if is_wrong(column.role) && options.role_at(index).is_none() {
                column.role = role;
            }
        }
    }

    /// Where the header holds the times, a column without one is a label, a flag or a summary.
    fn settle_untimed_columns(
        &mut self,
        first_slot: usize,
        options: &ReadOptions,
    ) -> Result<(), ImportError> {
        let needs_slot =
            self.columns.iter().any(|column| matches!(column.slot, Some(Slot::At(_) | Slot::Year(_))));
        for (index, column) in
            self.columns.iter_mut().enumerate().filter(|(_, column)| needs_slot && column.slot.is_none())
        {
            column.role = match (options.role_at(index), column.role) {
                (Some(Role::Value), _) => {
                    return Err(ImportError::option(
                        "columns",
                        format!("column {} has no time in its header, so it cannot hold values", index + 1),
                    ));
                }
                (None, Role::Value) if index < first_slot => Role::Key,
                (None, Role::Value) => Role::Ignore,
                (None, Role::Key) if index > first_slot && column.name.is_empty() => Role::Ignore,
                (_, role) => role,
            };
        }
        Ok(())
    }

    /// Refuses options that add up to no time, or that speak of dates in a table that has none.
    fn check_time(&self, options: &ReadOptions) -> Result<(), ImportError> {
        let timed = self.time_columns();
        let has = |role| timed.iter().any(|time| time.1 == role);
        let has_slots =
            self.columns.iter().any(|column| matches!(column.slot, Some(Slot::At(_) | Slot::Year(_))));
        let wholes = timed.iter().filter(|time| time.1.is_whole_time()).count();
        let fault = if wholes > 1 || timed.windows(2).any(|pair| pair[0].1 == pair[1].1) {
            Some("two columns give the same part of the time; ignore one of them")
        } else if wholes == 0 && !timed.is_empty() && !has_slots {
            Some("a part of a date needs a column of years or dates beside it")
        } else if has(Role::Year) && has(Role::Day) && !has(Role::Month) {
            Some("a column of days needs a column of months")
        } else if options.layout == Some(Layout::Wide)
            && options.columns.iter().any(|set| set.role == Role::Key)
        {
            Some("a wide table has no key columns; set the layout to long")
        } else {
            None
        };
        if let Some(cause) = fault {
            return Err(ImportError::option("columns", cause));
        }
        let asked = [
            ("dateOrder", options.date_order.is_some()),
            ("twoDigitYearsFrom", options.two_digit_years_from.is_some()),
        ];
        match asked.into_iter().find(|option| option.1) {
            Some((option, _)) if !has(Role::Date) && !has(Role::Year) && !has_slots => {
                Err(ImportError::option(option, "the table has no written dates"))
            }
            _ => Ok(()),
        }
    }

    /// Exports from market terminals put tables side by side, each with its own dates.
    fn find_side_tables(&mut self, body: &[&Row], options: &ReadOptions) {
        let [(main, Role::Date)] = self.time_columns()[..] else { return };
        if self.layout != Layout::Wide || options.columns.iter().any(|set| set.role.is_time()) {
            return;
        }
        let mut previous = main;
        for index in
            (main + 1..self.columns.len()).filter(|&index| self.columns[index].spare_time == Some(Role::Date))
        {
            let (name, has_values) = (&self.columns[index].name, |columns: &[Column]| {
                columns.iter().any(|column| column.role == Role::Value)
            });
            let stem = |name: &str| name.trim_end_matches(|c: char| !c.is_alphabetic()).to_lowercase();
            let is_alike = stem(name) == stem(&self.columns[main].name)
                || body.iter().all(|row| row.kind(index - 1) == Kind::Blank)
                    && self.columns[index - 1].name.is_empty();
            let cells = Cells::of(body, index);
            let is_own_time = words::names_time(name)
                && !words::names_remark(name)
                && cells.distinct() == cells.texts.len();
            if (is_alike || is_own_time)
                && has_values(&self.columns[previous..index])
                && has_values(&self.columns[index..])
            {
                self.side_tables.push(index);
                previous = index;
            }
        }
    }

    fn guess_conventions(&mut self, body: &[&Row], source: &Source, options: &ReadOptions) {
        let dates = self.with_role(Role::Date).next();
        if let Some(index) = dates {
            self.style.order = options
                .date_order
                .unwrap_or_else(|| order::guess(&Cells::of(body, index).texts, source.separator()));
        }
        let values: Vec<usize> = self.with_role(Role::Value).collect();
        let mut votes = vec![DecimalVotes::default(); values.len()];
        for row in body {
            values
                .iter()
                .zip(&mut votes)
                .filter(|(_, votes)| !votes.is_settled())
                .for_each(|(&index, votes)| votes.count(row.cell(index)));
        }
        let decimals = Decimals::choose(&votes.iter().collect::<Vec<_>>(), options.decimal, &source.origin);
        for (index, decimal) in values.into_iter().zip(decimals.columns) {
            self.columns[index].decimal = decimal;
        }
    }
}

fn check_columns(options: &ReadOptions, width: usize) -> Result<(), ImportError> {
    for (index, set) in options.columns.iter().enumerate() {
        if set.column == 0 || set.column as usize > width {
            let cause = format!(
                "there is no column {}; the table has {}, counted from 1",
                set.column,
                counted(width, "column")
            );
            return Err(ImportError::option("columns", cause));
        }
        if options.columns[..index].iter().any(|earlier| earlier.column == set.column) {
            return Err(ImportError::option(
                "columns",
                format!("column {} is given a role twice", set.column),
            ));
        }
    }
    Ok(())
}
