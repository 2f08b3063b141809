//! Double-sparse regression: predictors come in groups, few groups matter, and few predictors in each.
//!
//! After Li, Zhang and Yin, and the adaptive follow-up by Zhang, Li, Liu and Yin. Our copy of the first
//! paper lacks its formulas, so the rank rule and some rates are reconstructed: see `docs/sparse.md`.

mod adaptive;
mod averaging;
mod design;
mod fit;
mod groups;
mod known;
mod least_squares;
mod operator;
mod products;
pub mod rates;
mod report;
mod simulation;
mod table;

pub use design::Design;
pub use fit::{SparseFit, SparseMethod, SparseSettings, fit};
pub use groups::Groups;
pub use known::locate;
pub use operator::{Fate, Step, Threshold};
pub use report::{LoadedTable, MethodError, Problem, SparseReport, SparseRequest};
pub use simulation::{Knob, Simulation};
pub use table::{Choices, Grouping};

use crate::limits::OverLimit;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SparseError {
    #[error("x[{row}][{column}] is missing, not finite, or over 1e100 in size")]
    Value { row: usize, column: usize },
    #[error("y[{0}] is missing, not finite, or over 1e100 in size")]
    Response(usize),
    #[error("{name} has {found} entries, but needs {wanted}")]
    Length { name: String, found: usize, wanted: usize },
    #[error("x needs at least 4 rows, and has {0}")]
    TooFewRows(usize),
    #[error("x has no usable column: there are none, or all are constant")]
    NoColumns,
    #[error("{name} is {value}, but must be {range}")]
    Setting { name: &'static str, value: f64, range: String },
    #[error("{name} must be given for {method}")]
    Needs { name: &'static str, method: &'static str },
    #[error("{name} does not apply to {method}, which finds it from the data")]
    Unwanted { name: &'static str, method: &'static str },
    #[error("s and s0 ask {method} for {columns} columns, but {rows} rows can fit at most {}", rows - 2)]
    TooManyColumns { method: &'static str, columns: usize, rows: usize },
    #[error("{rows} have a gap, the first in {column} on line {line}: drop them, or leave that column out")]
    Gaps { rows: String, column: String, line: usize },
    #[error("it names none of the table's columns, and has {labels} labels for {columns} predictors")]
    GroupFile { labels: usize, columns: usize },
    #[error("the response must be a column of numbers")]
    TextResponse,
    #[error(transparent)]
    Limit(#[from] OverLimit),
}

fn require(name: &'static str, value: f64, holds: bool, range: impl ToString) -> Result<(), SparseError> {
    if holds { Ok(()) } else { Err(SparseError::Setting { name, value, range: range.to_string() }) }
}

fn within(name: &'static str, value: f64, least: f64, most: f64) -> Result<(), SparseError> {
    require(name, value, (least..=most).contains(&value), format_args!("from {least} to {most}"))
}

fn positive(name: &'static str, value: f64) -> Result<(), SparseError> {
    require(name, value, value > 0.0 && value.is_finite(), "finite and above 0")
}
