//! The worker that fits. It keeps its session, so that a slider recomputes little.

use terrace::analysis::Session;
use terrace::worker::{FitJob, serve};

fn main() {
    let (mut session, mut sent) = (Session::default(), None);
    serve(move |FitJob { request, hold }, progress| {
        let report = session.report(&request, hold, progress)?;
        let update = report.since(sent.as_ref());
        sent = Some(report);
        Ok(update)
    });
}
