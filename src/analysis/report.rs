//! What a screen is told. The parts that a slider leaves alone are shared, and sent only once.

use std::{ops::Range, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Fit, Presence, Selection, Trace};
use crate::series::{Bins, Transform};
use crate::{Note, Numbers};

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub panel: Arc<PanelView>,
    pub deviations: Arc<DeviationView>,
    /// For the chosen estimator; `None` while λ is held.
    pub tuning: Option<Arc<Tuning>>,
    pub outcome: Outcome,
}

/// The part of a report that moves with λ and τ.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub selection: Selection,
    pub chosen: Fit,
    pub overlays: Vec<Fit>,
    /// `None` while the answer comes from the adaptive estimator.
    pub answer: Option<Answer>,
    /// Every λ that gives the chosen fit's number of changes; `None` while λ is held.
    pub steady: Option<Range<f64>>,
}

/// The target on its bins, and the sources in its units.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PanelView {
    pub bins: Bins,
    /// Its trace has a point at the middle of every bin.
    pub target: ColumnView,
    /// The place value to write levels to: three digits of the target's range.
    pub precision: f64,
    pub sources: Vec<ColumnView>,
    pub scale_note: Option<Note>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColumnView {
    pub name: String,
    pub transform: Transform,
    /// Its bin means.
    pub trace: Trace,
    pub presence: Presence,
    pub notes: Vec<Note>,
}

/// Each source's deviation vector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeviationView {
    pub traces: Vec<Trace>,
    /// A size that few entries pass, for drawing them all to one scale.
    pub reach: f64,
}

/// The cross-validation curve, by rising λ, and the number of changes along it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tuning {
    pub lambdas: Numbers,
    pub errors: Numbers,
    pub changes: Numbers,
    pub best_lambda: f64,
}

/// The l0 fit whose changes are reported.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub fit: Fit,
    /// Each change's size in standard errors, taking its date as known.
    pub strengths: Numbers,
}

/// A report, less the parts that its reader already has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportUpdate {
    pub panel: Option<Arc<PanelView>>,
    pub deviations: Option<Arc<DeviationView>>,
    pub tuning: Option<Arc<Tuning>>,
    pub outcome: Outcome,
}

impl Report {
    pub fn since(&self, earlier: Option<&Self>) -> ReportUpdate {
        fn fresh<T>(part: Option<&Arc<T>>, known: Option<&Arc<T>>) -> Option<Arc<T>> {
            part.filter(|part| known.is_none_or(|known| !Arc::ptr_eq(part, known))).cloned()
        }
        ReportUpdate {
            panel: fresh(Some(&self.panel), earlier.map(|report| &report.panel)),
            deviations: fresh(Some(&self.deviations), earlier.map(|report| &report.deviations)),
            tuning: fresh(self.tuning.as_ref(), earlier.and_then(|report| report.tuning.as_ref())),
            outcome: self.outcome.clone(),
        }
    }
}

impl PanelView {
    /// What the y axis shows: "Paris, weekly, log".
    pub fn caption(&self) -> String {
        let cadence = self.bins.cadence.map(|cadence| cadence.name()).unwrap_or_default();
        let parts = [self.target.name.clone(), cadence, self.target.transform.describe()];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }
}

impl Tuning {
    /// The stretch of λ over which the fit changes, with a margin.
    pub fn lambda_range(&self) -> Range<f64> {
        match *self.lambdas {
            [least, .., most] => least / 1.5..most * 1.5,
            [only] => only / 100.0..only * 2.0,
            [] => 0.001..1.0,
        }
    }
}
