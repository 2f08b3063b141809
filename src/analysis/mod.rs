//! A typed request in, a typed report out.
//!
//! A [`Session`] keeps every stage of its last answer, so that a changed setting recomputes only
//! what depends on it.

mod account;
mod adaptive_view;
mod check;
mod fitting;
mod headline;
mod options;
mod report;
mod request;
mod selection;
mod session;
mod stage;
mod timeline;
mod trace;
mod views;

pub use adaptive_view::{AdaptiveEstimate, AdaptiveView, adaptive};
pub use check::{Check, HeldOutError, check};
pub use fitting::Fit;
pub use headline::ChangeTable;
pub use options::EstimateOptions;
pub use report::{Answer, ColumnView, DeviationView, Outcome, PanelView, Report, ReportUpdate, Tuning};
pub use request::{Borrow, Estimator, Lambda, Request, Settings, Threshold};
pub use selection::{Selection, Verdict};
pub use session::{Estimate, Session};
pub use timeline::Presence;
pub use trace::Trace;

use crate::series::{Cycle, SeriesError};
use crate::solve::SolveError;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum AnalysisError {
    #[error(transparent)]
    Series(#[from] SeriesError),
    #[error(transparent)]
    Solve(#[from] SolveError),
    /// A setting is out of its range.
    #[error("{name} is {value}, but must be {range}")]
    Setting { name: &'static str, value: f64, range: String },
    #[error("the check needs at least 10 values of the target, and there are {0}")]
    TooFewToCheck(usize),
    #[error("cycles: a {} cycle shows only in a dated target that spans two of them, with two values in each", .0.name())]
    HiddenCycle(Cycle),
    /// Options that do not go together.
    #[error("options: {0}")]
    Conflict(&'static str),
}

/// Hears what is being worked on, and the share of that which is done.
pub type Progress<'a> = &'a mut dyn FnMut(&str, f64);

/// The fit of the paper's estimator that the request's settings choose.
pub fn estimate(request: &Request) -> Result<Estimate, AnalysisError> {
    Session::default().estimate(request, &mut |_, _| {})
}
