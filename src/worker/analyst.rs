//! The worker for long jobs, which must never hold up a slider. Its name says which job it serves.

use terrace::worker::{AdaptiveJob, CheckJob, TableOneJob, TrialsJob, serve};
use terrace::{analysis, lab};

fn main() {
    serve(|AdaptiveJob(request), progress| Ok(analysis::adaptive(&request, progress)?.view()));
    serve(|CheckJob(request), progress| Ok(analysis::check(&request, progress)?));
    serve(|TrialsJob(batch), _| Ok(batch.run()?));
    serve(|TableOneJob(request), progress| Ok(lab::table_one(&request, progress)?));
}
