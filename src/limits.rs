//! The sizes past which work is refused, before memory is spent on it.

use crate::wording::grouped;

/// The most of something that terrace takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    pub most: u64,
    what: &'static str,
}

pub const FILE_BYTES: Limit = Limit { most: 200_000_000, what: "bytes in one file" };
pub const UNPACKED_BYTES: Limit = Limit { most: 200_000_000, what: "bytes in a workbook once unpacked" };
pub const PROJECT_BYTES: Limit = Limit { most: 600_000_000, what: "bytes in a project file" };
pub const VALUES: Limit = Limit { most: 20_000_000, what: "values loaded" };
pub const SERIES: Limit = Limit { most: 20_000, what: "series loaded" };
pub const SOURCES: Limit = Limit { most: 1_000, what: "sources in one fit" };
pub const BINS: Limit = Limit { most: 1_000_000, what: "target bins" };
pub const CELLS: Limit = Limit { most: 20_000_000, what: "target bins times sources in one fit" };
pub const DESIGN_CELLS: Limit = Limit { most: 20_000_000, what: "cells in a regression design" };

/// Squares and their sums stay finite below this size.
pub const MAGNITUDE: f64 = 1e100;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("the limit is {} {}, and this has {}", grouped(limit.most), limit.what, grouped(*size))]
pub struct OverLimit {
    pub limit: Limit,
    pub size: u64,
}

impl Limit {
    pub fn check(self, size: u64) -> Result<(), OverLimit> {
        if size <= self.most { Ok(()) } else { Err(OverLimit { limit: self, size }) }
    }
}
