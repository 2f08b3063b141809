//! The jobs, and which worker does each.

use serde::{Deserialize, Serialize};
use web_sys::Blob;

use super::Job;
use crate::analysis::{AdaptiveView, Check, ReportUpdate, Request};
use crate::import::ReadOptions;
use crate::lab::{Batch, TestError};
use crate::workspace::Contents;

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

#[derive(Serialize, Deserialize)]
pub struct TableOneJob(pub Request);

impl Job for TableOneJob {
    type Output = Vec<TestError>;
    const WORKER: &str = "analyst/table-one";
}

#[derive(Serialize, Deserialize)]
pub struct ImportJob {
    /// Posting a blob copies none of its bytes.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub file: Blob,
    pub options: ReadOptions,
}

impl Job for ImportJob {
    type Output = Contents;
    const WORKER: &str = "importer";
}
