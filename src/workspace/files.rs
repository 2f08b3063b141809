use std::{collections::HashMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::SeriesId;
use crate::analysis::Trace;
use crate::import::{ReadOptions, Reading, Table};
use crate::series::Cadence;
use crate::solve::Moments;
use crate::wording::counted;
use crate::{Note, Series};

const SPARKLINE_POINTS: usize = 48;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DataFile {
    /// Unique within a workspace.
    pub id: u32,
    pub name: String,
    pub origin: Origin,
    pub contents: Arc<Contents>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Example { credit: String },
    Read(Box<ReadOptions>),
}

/// What was found in a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contents {
    pub entries: Vec<Arc<Entry>>,
    pub notes: Vec<Note>,
    pub reading: Option<Reading>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub series: Series,
    pub overview: Overview,
}

/// What a list shows of a series, worked out once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub cadence: Option<Cadence>,
    pub observed: usize,
    /// The times, or else the indices, of its first and last value.
    pub first: f64,
    pub last: f64,
    pub sparkline: Trace,
}

impl DataFile {
    /// The name of cells that came from the clipboard.
    pub const PASTED: &str = "Pasted cells";

    pub fn ids(&self) -> impl Iterator<Item = SeriesId> + '_ {
        (0..self.contents.entries.len() as u32).map(|place| SeriesId(self.id, place))
    }

    pub fn find(&self, name: &str) -> Option<SeriesId> {
        let place = self.contents.entries.iter().position(|entry| entry.series.name == name)?;
        Some(SeriesId(self.id, place as u32))
    }

    pub(super) fn name_of(&self, id: SeriesId) -> Option<&str> {
        Some(&self.contents.entries.get(id.1 as usize)?.series.name)
    }
}

impl Contents {
    pub fn of(series: Vec<Series>) -> Self {
        // A table's series share their times.
        let mut cadences = HashMap::new();
        let entry = |series: Series| {
            let cadence = series
                .times
                .as_ref()
                .map(|times| *cadences.entry(times.identity()).or_insert_with(|| Cadence::infer(times)));
            Arc::new(Entry { overview: Overview::new(&series, cadence), series })
        };
        Self { entries: series.into_iter().map(entry).collect(), notes: Vec::new(), reading: None }
    }
}

impl From<Table> for Contents {
    fn from(Table { series, notes, reading }: Table) -> Self {
        Self { notes, reading: Some(reading), ..Self::of(series) }
    }
}

impl Overview {
    fn new(series: &Series, cadence: Option<Cadence>) -> Self {
        let place =
            |i: usize| series.times.as_ref().and_then(|times| times.get(i).copied()).unwrap_or(i as f64);
        let range = series.observed_range();
        let (first, last) = (place(range.start), place(range.end.saturating_sub(1)));
        let stride = range.len().div_ceil(SPARKLINE_POINTS).max(1);
        let blocks =
            series.values[range.clone()].chunks(stride).map(|block| Moments::of(block.iter().copied()));
        let blocks: Vec<(usize, Moments)> =
            range.step_by(stride).zip(blocks).filter(|(_, block)| block.weight > 0.0).collect();
        let observed = blocks.iter().map(|(_, block)| block.weight as usize).sum();
        Self {
            cadence,
            observed,
            first,
            last,
            sparkline: blocks.iter().map(|(i, block)| (place(*i), block.mean)).collect(),
        }
    }

    /// "monthly, 2000–2010", or "200 values, no dates".
    pub fn describe(&self) -> String {
        let Some(cadence) = self.cadence else {
            return format!("{}, no dates", counted(self.observed, "value"));
        };
        let is_long = self.last - self.first > Cadence::Months(24).step();
        let unit = if is_long {
            Cadence::Months(12)
        } else if cadence.is_calendar() {
            cadence
        } else {
            Cadence::Daily
        };
        let dash = if is_long { "–" } else { " to " };
        format!("{}, {}{dash}{}", cadence.name(), unit.label(self.first), unit.label(self.last))
    }
}
