//! The worker for long jobs, which must never hold up a slider. Its name says which job it serves.

use terrace::worker::{
    AdaptiveJob, CheckJob, LocationJob, MethodErrorsJob, SparseJob, TableOneJob, TrialsJob, serve,
};
use terrace::{analysis, lab};

fn main() {
    serve(|AdaptiveJob(request), progress| Ok(analysis::adaptive(&request, progress)?.view()));
    serve(|CheckJob(request), progress| Ok(analysis::check(&request, progress)?));
    serve(|TrialsJob(batch), _| Ok(batch.run()?));
    serve(|TableOneJob(request), progress| Ok(lab::table_one(&request, progress)?));
    serve(|SparseJob(request), progress| Ok(request.report(&mut |done| progress("", done))?));
    serve(|MethodErrorsJob(request), progress| Ok(request.held_out_errors(&mut |done| progress("", done))?));
    serve(|LocationJob(setup), _| Ok(setup.simulated_error(1)?));
}
