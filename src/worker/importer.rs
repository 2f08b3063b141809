//! The worker that reads files. It is a binary of its own, to keep its weight out of the first load.

use terrace::import::{read_labels, read_records, read_table_with_progress};
use terrace::limits::FILE_BYTES;
use terrace::worker::{Cause, Failure, ImportJob, LabelsJob, RecordsJob, bytes_of, serve};

fn refusal(error: impl ToString) -> Failure {
    Failure::new(Cause::Data, error)
}

fn main() {
    serve(|ImportJob { file, options }, progress| {
        let table =
            read_table_with_progress(&bytes_of(&file, FILE_BYTES)?, &options, &mut |done| progress("", done));
        Ok(table.map_err(refusal)?.into())
    });
    serve(|RecordsJob(file), _| read_records(&bytes_of(&file, FILE_BYTES)?).map_err(refusal));
    serve(|LabelsJob(file), _| read_labels(&bytes_of(&file, FILE_BYTES)?).map_err(refusal));
}
