//! Simulated data, for which the truth is known, and Monte Carlo studies on it.

mod draw;
mod experiment;
mod figures;
mod holdout;
mod lessons;
mod presets;
mod scenario;
mod scene;
mod setting;
mod study;
mod theory;

pub use draw::Draw;
pub use experiment::{Contender, Experiment};
pub use figures::Figure;
pub use holdout::{TestError, table_one};
pub use lessons::{Control, LESSONS, Lesson};
pub use presets::{PRESETS, Preset};
pub use scenario::{Deviations, Lengths, Noise, Others, Placement, Scenario, Shape};
pub use scene::Scene;
pub use setting::Setting;
pub use study::{Batch, Results, Study, Summary, Sweep};
pub use theory::{Rates, pooled_variances};

use crate::analysis::AnalysisError;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LabError {
    #[error("{name} is {value}, but must be from {least} to {most}")]
    Range { name: &'static str, value: f64, least: f64, most: f64 },
    #[error("this link is damaged: part of it may have been cut off when it was copied")]
    DamagedLink,
    #[error("this link was made by a newer version of terrace: reload the page to update it")]
    NewerLink,
    #[error(transparent)]
    Analysis(#[from] AnalysisError),
    #[error(transparent)]
    Sparse(#[from] crate::sparse::SparseError),
}

pub(crate) fn within(name: &'static str, value: f64, least: f64, most: f64) -> Result<(), LabError> {
    if (least..=most).contains(&value) { Ok(()) } else { Err(LabError::Range { name, value, least, most }) }
}
