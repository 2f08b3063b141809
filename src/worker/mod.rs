//! What the page and its workers say to each other, and the loop that a worker runs.

mod jobs;
mod packet;
mod subject;
mod wire;

use std::{
    pin::pin,
    task::{Context, Poll, Waker},
};

use js_sys::Uint8Array;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, FileReaderSync, MessageEvent};

use crate::analysis::{AnalysisError, Progress};
use crate::lab::LabError;
use crate::limits::Limit;
use crate::sparse::SparseError;
pub use jobs::*;
pub use packet::{Attached, Garbled, Packet};
pub use subject::{Findings, Subject};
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
pub enum Reply {
    /// A message posted before this one would be lost.
    Ready,
    Progress {
        task: String,
        done: f64,
    },
    /// After a success, the job's output follows in the packet.
    Done(Result<(), Failure>),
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

impl From<Garbled> for Failure {
    fn from(error: Garbled) -> Self {
        Self::new(Cause::Worker, error)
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

/// A file's contents. Only a worker can read them like this.
pub fn bytes_of(Attached(file): &Attached, limit: Limit) -> Result<Vec<u8>, Failure> {
    limit.check(file.size() as u64).map_err(|error| Failure::new(Cause::Data, error))?;
    let buffer = FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(file));
    let unopened = "it could not be opened: it may be a folder, or have been moved or changed";
    Ok(Uint8Array::new(&buffer.map_err(|_| Failure::new(Cause::Data, unopened))?.into()).to_vec())
}

/// If this worker was started for `J`, makes it answer each job with `work`.
pub fn serve<J: Job>(mut work: impl FnMut(J, Progress) -> Result<J::Output, Failure> + 'static) {
    if scope().name() == J::WORKER {
        answer_with(Box::new(move |job, progress| {
            Ok(Packet::of(&(Reply::Done(Ok(())), work(job.open()?, progress)?)))
        }));
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

type Work = Box<dyn FnMut(Packet, Progress) -> Result<Packet, Failure>>;

fn answer_with(mut work: Work) {
    let mut wire = Wire::default();
    post(&Packet::of(&Reply::Ready));
    let answer = Closure::<dyn FnMut(MessageEvent)>::new(move |event: MessageEvent| {
        let mut told_at = js_sys::Date::now();
        let mut progress = |task: &str, done: f64| {
            if js_sys::Date::now() - told_at >= PROGRESS_EVERY {
                post(&Packet::of(&Reply::Progress { task: task.to_owned(), done }));
                told_at = js_sys::Date::now();
            }
        };
        let job = at_once(wire.unpack(event.data(), async || {})).map_err(Failure::from);
        let reply = job.and_then(|job| work(job, &mut progress));
        post(&reply.unwrap_or_else(|failure| Packet::of(&Reply::Done(Err(failure)))));
    });
    scope().set_onmessage(Some(answer.into_js_value().unchecked_ref()));
}

fn post(reply: &Packet) {
    let (message, buffers) = at_once(Wire::default().pack(reply, async || {}));
    // The page hears a throw as an error event, and starts a new worker.
    scope()
        .post_message_with_transfer(&message, &buffers)
        .unwrap_or_else(|error| wasm_bindgen::throw_val(error));
}

/// A worker has nothing to pause for, so its end of a wire never waits.
fn at_once<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(output) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}
