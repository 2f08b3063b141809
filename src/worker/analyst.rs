//! The worker for long jobs, which must never hold up a slider. Its name says which job it serves.

use terrace::analysis;
use terrace::worker::{AdaptiveJob, CheckJob, serve};

fn main() {
    serve(|AdaptiveJob(request), progress| Ok(analysis::adaptive(&request, progress)?.view()));
    serve(|CheckJob(request), progress| Ok(analysis::check(&request, progress)?));
}
