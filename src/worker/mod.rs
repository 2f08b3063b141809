//! What the page and its workers say to each other, and the loop that a worker runs.

mod jobs;
mod wire;

use std::cell::RefCell;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use crate::analysis::{AnalysisError, Progress};
use crate::lab::LabError;
use crate::sparse::SparseError;
pub use jobs::*;
pub use wire::Wire;

/// Progress is told no more often than this, in milliseconds.
const PROGRESS_EVERY: f64 = 80.0;

/// Work that one kind of worker does.
pub trait Job: Serialize + DeserializeOwned + 'static {
    type Output: Serialize + DeserializeOwned + 'static;
    /// The worker's name: its binary's, then after a slash the job's, if the binary has several.
    const WORKER: &str;
}

#[derive(Serialize, Deserialize)]
pub enum Reply<T> {
    /// A message posted before this one would be lost.
    Ready,
    Progress {
        task: String,
        done: f64,
    },
    Done(Result<T, Failure>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub message: String,
    pub cause: Cause,
}

/// Which part of the page a failure belongs beside.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Cause {
    Data,
    Settings,
    Worker,
}

impl Failure {
    pub fn new(cause: Cause, error: impl ToString) -> Self {
        Self { message: crate::wording::sentence(&error.to_string()), cause }
    }
}

impl From<LabError> for Failure {
    fn from(error: LabError) -> Self {
        Self::new(Cause::Settings, error)
    }
}

impl From<SparseError> for Failure {
    fn from(error: SparseError) -> Self {
        Self::new(Cause::Settings, error)
    }
}

impl From<AnalysisError> for Failure {
    fn from(error: AnalysisError) -> Self {
        Self::new(
            if matches!(error, AnalysisError::Series(_)) { Cause::Data } else { Cause::Settings },
            error,
        )
    }
}

/// If this worker was started for `J`, makes it answer each job with `work`.
pub fn serve<J: Job>(mut work: impl FnMut(J, Progress) -> Result<J::Output, Failure> + 'static) {
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    if scope.name() != J::WORKER {
        return;
    }
    let (port, wire) = (scope.clone(), RefCell::new(Wire::default()));
    let reply = move |reply: Reply<J::Output>| {
        let posted = Wire::default()
            .pack(&reply)
            .and_then(|(message, buffers)| port.post_message_with_transfer(&message, &buffers));
        // The page hears a throw as an error event, and starts a new worker.
        posted.unwrap_or_else(|error| wasm_bindgen::throw_val(error));
    };
    reply(Reply::Ready);
    let answer = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let mut told_at = js_sys::Date::now();
        let mut progress = |task: &str, done: f64| {
            if js_sys::Date::now() - told_at >= PROGRESS_EVERY {
                reply(Reply::Progress { task: task.to_owned(), done });
                told_at = js_sys::Date::now();
            }
        };
        let job = wire.borrow_mut().unpack(&event.data()).map_err(|error| Failure::new(Cause::Worker, error));
        reply(Reply::Done(job.and_then(|job| work(job, &mut progress))));
    });
    scope.set_onmessage(Some(answer.into_js_value().unchecked_ref()));
}
