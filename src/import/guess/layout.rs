//! Which way a table runs.

use chrono::Datelike;

use super::cells::Cells;
use super::sample::{Kind, Row};
use super::{Column, Plan, roles, slots};
use crate::import::cell::date::Grain;
use crate::import::cell::time_parts::Slot;
use crate::import::cell::words;
use crate::import::{ImportError, Layout, ReadOptions, Role};
use crate::series::calendar;

impl Plan {
    pub(super) fn choose_layout(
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

    /// Exports from market terminals put tables side by side, each with its own dates.
    pub(super) fn find_side_tables(&mut self, body: &[&Row], options: &ReadOptions) {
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
                && has_values(&self.columns[index + 1..])
            {
                self.side_tables.push(index);
                previous = index;
            }
        }
    }
}
