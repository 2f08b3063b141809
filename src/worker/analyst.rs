//! The worker for long jobs, which must never hold up a slider. Its name says which job it serves.

use terrace::worker::{
    AdaptiveJob, CheckJob, DrawJob, LocationJob, MethodErrorsJob, SparseAnswer, SparseJob, TableOneJob,
    TrialsJob, serve,
};
use terrace::{analysis, lab};

fn main() {
    serve(|AdaptiveJob(request), progress| Ok(analysis::adaptive(&request, progress)?.view()));
    serve(|CheckJob(request), progress| Ok(analysis::check(&request, progress)?));
    serve(|TrialsJob(batch), _| Ok(batch.run()?));
    serve(|job: DrawJob, _| Ok(job.run()));
    serve(|TableOneJob(request), progress| Ok(lab::table_one(&request, progress)?));
    serve(|SparseJob(request), progress| {
        let gaps = request.table.as_ref().map_or(0, |table| table.choices.gaps(&table.records).len());
        Ok(SparseAnswer { gaps, report: request.report(&mut |done| progress("", done)).map_err(Into::into) })
    });
    serve(|MethodErrorsJob(request), progress| Ok(request.held_out_errors(&mut |done| progress("", done))?));
    serve(|LocationJob(setup), _| Ok(setup.simulated_error(1)?));
}
