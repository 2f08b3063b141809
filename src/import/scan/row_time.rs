//! A row's time, from one column or from several.

use crate::import::Role;
use crate::import::cell::date::{self, DateStyle, Grain, Stamp};
use crate::import::cell::iso::IsoDates;
use crate::import::cell::time_parts::{self, ANY_YEAR, Slot};
use crate::import::guess::Plan;
use crate::import::source::Rows;
use crate::import::votes::OrderVotes;

pub struct RowTime {
    whole: Option<(usize, Role)>,
    parts: Vec<(usize, Role)>,
    style: DateStyle,
    iso: IsoDates,
    /// The last cell that was read and its time, which long tables repeat and merged cells imply.
    last: (String, Option<Stamp>),
    pub votes: OrderVotes,
    pub used_century: bool,
}

impl RowTime {
    /// Nothing, if the rows have no times.
    pub fn of(plan: &Plan) -> Option<Self> {
        let mut parts = plan.time_columns();
        let whole = parts.first()?.1.is_whole_time().then(|| parts.remove(0));
        Some(Self {
            whole,
            parts,
            style: plan.style,
            iso: IsoDates::default(),
            last: (String::new(), None),
            votes: OrderVotes::default(),
            used_century: false,
        })
    }

    #[inline]
    pub fn read(&mut self, rows: &Rows) -> Option<Stamp> {
        let mut stamp = match self.whole {
            Some((column, role)) => self.read_whole(rows.cell(column), role)?,
            None => Stamp::on(ANY_YEAR, 1, 1, Grain::Year)?,
        };
        for &(column, role) in &self.parts {
            stamp = match rows.cell(column) {
                // A year with no month beside it is the year's own figure.
                "" if matches!(role, Role::Month | Role::Quarter)
                    && self.parts.len() == 1
                    && self.whole.is_some_and(|whole| !rows.cell(whole.0).is_empty()) =>
                {
                    stamp
                }
                cell => time_parts::refine(stamp, role, cell)?,
            };
        }
        Some(stamp)
    }

    /// Printed tables write the year once: "2020 Jan", "Feb", "Mar".
    fn later_in_the_year(&self, cell: &str) -> Option<Stamp> {
        let (last, (month, grain)) = (self.last.1?, date::read_season(cell)?);
        let stamp = Slot::Season(month, grain).place(last.time)?;
        (last.grain == grain && stamp.time > last.time).then_some(stamp)
    }

    #[inline]
    fn read_whole(&mut self, cell: &str, role: Role) -> Option<Stamp> {
        if cell.is_empty() {
            return self.last.1.filter(|_| !self.parts.is_empty());
        }
        if role == Role::Date
            && let Some(stamp) = self.iso.read(cell)
        {
            self.last.0.clear();
            self.last.1 = Some(stamp);
        } else if cell != self.last.0 {
            let stamp = time_parts::whole(role, cell, self.style).or_else(|| self.later_in_the_year(cell));
            if role == Role::Date {
                self.votes.count(cell, self.style, stamp);
            }
            self.used_century |= stamp.is_some_and(|stamp| stamp.used_century);
            self.last.0.clear();
            self.last.0.push_str(cell);
            self.last.1 = stamp;
        }
        self.last.1
    }
}
