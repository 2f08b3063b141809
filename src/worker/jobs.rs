//! The jobs, and which worker does each.

use serde::{Deserialize, Serialize};

use super::{Attached, Failure, Job, Subject};
use crate::analysis::{AdaptiveView, Check, ReportUpdate, Request};
use crate::import::{ReadOptions, Records};
use crate::lab::{Batch, Draw, Scenario, TestError};
use crate::sparse::{MethodError, SparseReport, SparseRequest, rates::Setup};
use crate::workspace::{Contents, Workspace};

#[derive(Serialize, Deserialize)]
pub struct FitJob {
    pub request: Request,
    /// Keep each λ as it was.
    pub hold: bool,
}

impl Job for FitJob {
    type Output = ReportUpdate;
    const WORKER: &str = "fitter";
}

#[derive(Serialize, Deserialize)]
pub struct AdaptiveJob(pub Request);

impl Job for AdaptiveJob {
    type Output = AdaptiveView;
    const WORKER: &str = "analyst/adaptive";
}

#[derive(Serialize, Deserialize)]
pub struct CheckJob(pub Request);

impl Job for CheckJob {
    type Output = Check;
    const WORKER: &str = "analyst/check";
}

#[derive(Serialize, Deserialize)]
pub struct TrialsJob(pub Batch);

impl Job for TrialsJob {
    type Output = Vec<Vec<f64>>;
    const WORKER: &str = "analyst/trials";
}

/// A scenario and a seed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct DrawJob(pub Scenario, pub u32);

impl Job for DrawJob {
    type Output = Draw;
    const WORKER: &str = "analyst/draw";
}

impl DrawJob {
    pub fn run(&self) -> Draw {
        self.0.draw(self.1.into()).named_by_kind(self.0.informative)
    }
}

#[derive(Serialize, Deserialize)]
pub struct TableOneJob(pub Request);

impl Job for TableOneJob {
    type Output = Vec<TestError>;
    const WORKER: &str = "analyst/table-one";
}

#[derive(Serialize, Deserialize)]
pub struct ImportJob {
    pub file: Attached,
    pub options: ReadOptions,
}

impl Job for ImportJob {
    type Output = Contents;
    const WORKER: &str = "importer";
}

#[derive(Serialize, Deserialize)]
pub struct SparseJob(pub SparseRequest);

#[derive(Serialize, Deserialize)]
pub struct SparseAnswer {
    /// How many of the table's rows have a gap. Counting them means reading every cell.
    pub gaps: usize,
    pub report: Result<SparseReport, Failure>,
}

impl Job for SparseJob {
    type Output = SparseAnswer;
    const WORKER: &str = "analyst/sparse";
}

#[derive(Serialize, Deserialize)]
pub struct MethodErrorsJob(pub SparseRequest);

impl Job for MethodErrorsJob {
    type Output = Vec<MethodError>;
    const WORKER: &str = "analyst/method-errors";
}

#[derive(Serialize, Deserialize)]
pub struct LocationJob(pub Setup);

impl Job for LocationJob {
    type Output = Option<f64>;
    const WORKER: &str = "analyst/location";
}

#[derive(Serialize, Deserialize)]
pub struct RecordsJob(pub Attached);

impl Job for RecordsJob {
    type Output = Records;
    const WORKER: &str = "importer/records";
}

#[derive(Serialize, Deserialize)]
pub struct LabelsJob(pub Attached);

impl Job for LabelsJob {
    type Output = Vec<Vec<String>>;
    const WORKER: &str = "importer/labels";
}

#[derive(Serialize, Deserialize)]
pub struct SheetJob {
    pub subject: Subject,
    pub separator: u8,
}

impl Job for SheetJob {
    type Output = Attached;
    const WORKER: &str = "scribe/sheet";
}

/// Writes the first part of a project file.
#[derive(Serialize, Deserialize)]
pub struct DataJob(pub Workspace);

impl Job for DataJob {
    type Output = Attached;
    const WORKER: &str = "scribe/data";
}

#[derive(Serialize, Deserialize)]
pub struct OpenJob(pub Attached);

impl Job for OpenJob {
    type Output = Workspace;
    const WORKER: &str = "scribe/open";
}
