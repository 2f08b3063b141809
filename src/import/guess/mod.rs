//! A plan for reading a file, guessed from its first rows wherever the options leave a choice.

mod body;
mod cells;
mod extent;
mod header;
mod layout;
mod order;
mod roles;
mod sample;
mod slots;
mod time_columns;

use std::ops::Range;

use super::cell::date::{self, DateStyle};
use super::cell::time_parts::Slot;
use super::source::Source;
use super::votes::{DecimalVotes, Decimals, OrderVotes};
use super::{Decimal, ImportError, Layout, ReadOptions, Role};
use crate::wording::counted;
use body::Profile;
use cells::Cells;
use extent::Extent;
pub use header::tidy;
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
            style: DateStyle {
                weeks_are_quarters: date::has_dutch_quarters(&source.text),
                ..DateStyle::default()
            },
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
