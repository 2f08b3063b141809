//! The rows of a table, sorted by time and split into those of each series.

use std::collections::HashMap;

use crate::import::scan::Frame;
use crate::series::calendar::{DAY, HOUR};

/// A numbering of rows, in order of first appearance, that gives one number to rows that belong together.
#[derive(Clone)]
pub struct Groups {
    /// Empty while all rows are in one group.
    ids: Vec<u32>,
    pub count: usize,
}

impl Groups {
    pub const ONE: Self = Self { ids: Vec::new(), count: 1 };

    pub fn id(&self, row: usize) -> usize {
        self.ids.get(row).map_or(0, |&id| id as usize)
    }

    /// Splits each group by a further property of the rows, which is below `kinds`.
    pub fn split(&self, rows: usize, kinds: usize, kind: impl Fn(usize) -> usize) -> Self {
        const MOST_DENSE: usize = 1 << 20;
        let mut dense =
            vec![u32::MAX; self.count.checked_mul(kinds).filter(|&size| size <= MOST_DENSE).unwrap_or(0)];
        let mut sparse = HashMap::new();
        let mut count = 0;
        let number = |row| {
            let slot = if dense.is_empty() {
                sparse.entry((self.id(row) as u32, kind(row) as u32)).or_insert(u32::MAX)
            } else {
                &mut dense[self.id(row) * kinds + kind(row)]
            };
            if *slot == u32::MAX {
                (*slot, count) = (count, count + 1);
            }
            *slot
        };
        let ids = (0..rows).map(number).collect();
        Self { ids, count: count as usize }
    }

    pub fn sizes(&self, rows: usize) -> Vec<usize> {
        let mut sizes = vec![0; self.count];
        (0..rows).for_each(|row| sizes[self.id(row)] += 1);
        sizes
    }
}

/// Sorts in linear time where the times are whole days or hours, and fewer than the rows.
fn counting_sort(times: &[f64]) -> Option<Vec<u32>> {
    let (first, last) = times.iter().fold((f64::MAX, f64::MIN), |(first, last), &time| {
        (if time < first { time } else { first }, if time > last { time } else { last })
    });
    [DAY, HOUR].into_iter().filter(|unit| (last - first) / unit < times.len() as f64).find_map(|unit| {
        let slot = |time: f64| ((time - first) / unit) as u32;
        let mut starts = vec![0; slot(last) as usize + 2];
        for &time in times {
            (first + f64::from(slot(time)) * unit == time).then(|| starts[slot(time) as usize + 1] += 1)?;
        }
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut sorted = vec![0; times.len()];
        for (row, &time) in (0..).zip(times) {
            let next = &mut starts[slot(time) as usize];
            sorted[*next] = row;
            *next += 1;
        }
        Some(sorted)
    })
}

/// The rows in time order, equal times staying in file order.
pub struct TimeOrder {
    /// Empty if the file is in order.
    sorted: Vec<u32>,
    rows: usize,
}

impl TimeOrder {
    pub fn of(frame: &Frame) -> Self {
        let mut sorted = Vec::new();
        if !frame.times.is_sorted() {
            if let Some(sorted) = counting_sort(&frame.times) {
                return Self { sorted, rows: frame.rows };
            }
            sorted.extend(0..frame.rows as u32);
            sorted.sort_by(|&a, &b| frame.times[a as usize].total_cmp(&frame.times[b as usize]));
        }
        Self { sorted, rows: frame.rows }
    }

    pub fn is_file_order(&self) -> bool {
        self.sorted.is_empty()
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        (0..self.rows).map(|place| self.sorted.get(place).map_or(place, |&row| row as usize))
    }

    /// The time of each row that has the time of an earlier row in its group. Rows with no time all share one.
    pub fn repeats(&self, times: &[f64], groups: &Groups) -> impl Iterator<Item = f64> {
        let mut last = vec![f64::NAN; groups.count];
        let time = |row: usize| times.get(row).copied().unwrap_or(0.0);
        self.iter()
            .filter(move |&row| std::mem::replace(&mut last[groups.id(row)], time(row)) == time(row))
            .map(time)
    }

    /// Each group's rows, in time order.
    pub fn by_group(&self, groups: &Groups) -> Vec<Vec<u32>> {
        let mut members: Vec<Vec<u32>> =
            groups.sizes(self.rows).into_iter().map(Vec::with_capacity).collect();
        self.iter().for_each(|row| members[groups.id(row)].push(row as u32));
        members
    }
}
