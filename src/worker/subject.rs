//! What a sheet is made from.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Series;
use crate::adaptive::Adaptive;
use crate::analysis::{AdaptiveView, Outcome, PanelView};
use crate::chart::Plot;
use crate::export::Sheet;
use crate::sparse::SparseReport;

/// A sheet can have millions of cells, so the page names its subject and a worker makes it.
#[derive(Clone, Serialize, Deserialize)]
pub enum Subject {
    Fits(Findings),
    Changes(Findings),
    SourceStatistics(Findings),
    Series(Vec<Series>),
    Coefficients(Arc<SparseReport>),
    Chart(Plot),
    /// One that is small enough to have been made already.
    Sheet(Sheet),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Findings {
    pub panel: Arc<PanelView>,
    pub outcome: Arc<Outcome>,
    pub adaptive: Option<Arc<AdaptiveView>>,
}

impl Subject {
    pub fn into_sheet(self) -> Sheet {
        let of = |findings: Findings, make: fn(&PanelView, &Outcome, Option<&Adaptive>) -> Sheet| {
            make(&findings.panel, &findings.outcome, findings.adaptive.as_ref().map(|view| &view.fit))
        };
        match self {
            Self::Fits(findings) => of(findings, Sheet::of_fits),
            Self::Changes(findings) => of(findings, Sheet::of_changes),
            Self::SourceStatistics(findings) => of(findings, Sheet::of_source_statistics),
            Self::Series(series) => Sheet::of_series(&Vec::from_iter(&series)),
            Self::Coefficients(report) => Sheet::of_coefficients(&report),
            Self::Chart(plot) => plot.to_sheet(usize::MAX),
            Self::Sheet(sheet) => sheet,
        }
    }
}
