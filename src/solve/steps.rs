use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::Numbers;

/// A piecewise-constant series. Neighbouring levels differ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Steps {
    len: usize,
    /// Held as `Numbers` so that a fit with very many steps crosses to the page in one copy.
    starts: Numbers,
    levels: Numbers,
}

/// A step from one level to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Change {
    /// The first position at the new level.
    pub index: usize,
    pub before: f64,
    pub after: f64,
}

impl Steps {
    /// From each segment's first position and level. The first segment reaches back to 0.
    pub fn new(len: usize, segments: impl IntoIterator<Item = (usize, f64)>) -> Self {
        let segments = segments.into_iter();
        let (count, _) = segments.size_hint();
        let (mut starts, mut levels) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (start, level) in segments {
            if levels.last() != Some(&level) {
                starts.push(if starts.is_empty() { 0.0 } else { start as f64 });
                levels.push(level);
            }
        }
        Self { len, starts: starts.into(), levels: levels.into() }
    }

    pub fn levels(&self) -> &[f64] {
        &self.levels
    }

    pub fn segments(&self) -> impl Iterator<Item = (Range<usize>, f64)> + Clone + '_ {
        let end = |k: usize| self.starts.get(k + 1).map_or(self.len, |&start| start as usize);
        self.levels.iter().enumerate().map(move |(k, &level)| (self.starts[k] as usize..end(k), level))
    }

    pub fn changes(&self) -> impl ExactSizeIterator<Item = Change> + '_ {
        let indices = self.starts.iter().skip(1).map(|&start| start as usize);
        indices.zip(self.levels.windows(2)).map(|(index, pair)| Change {
            index,
            before: pair[0],
            after: pair[1],
        })
    }

    pub fn at(&self, index: usize) -> f64 {
        let segment = self.starts.partition_point(|&start| start <= index as f64).saturating_sub(1);
        self.levels.get(segment).copied().unwrap_or(f64::NAN)
    }

    /// The level at every position.
    pub fn to_vec(&self) -> Vec<f64> {
        let mut values = Vec::with_capacity(self.len);
        for (range, level) in self.segments() {
            values.resize(range.end, level);
        }
        values
    }
}
