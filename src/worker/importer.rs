//! The worker that reads files. It is a binary of its own, to keep its weight out of the first load.

use js_sys::Uint8Array;
use terrace::import::{read_labels, read_records, read_table_with_progress};
use terrace::limits::FILE_BYTES;
use terrace::worker::{Cause, Failure, ImportJob, LabelsJob, RecordsJob, serve};
use web_sys::{Blob, FileReaderSync};

fn refusal(error: impl ToString) -> Failure {
    Failure::new(Cause::Data, error)
}

fn bytes_of(file: &Blob) -> Result<Vec<u8>, Failure> {
    FILE_BYTES.check(file.size() as u64).map_err(refusal)?;
    let buffer = FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(file));
    let buffer = buffer
        .map_err(|_| refusal("it could not be opened: it may be a folder, or have been moved or changed"))?;
    Ok(Uint8Array::new(&buffer).to_vec())
}

fn main() {
    serve(|ImportJob { file, options }, progress| {
        let table = read_table_with_progress(&bytes_of(&file)?, &options, &mut |done| progress("", done));
        Ok(table.map_err(refusal)?.into())
    });
    serve(|RecordsJob(file), _| read_records(&bytes_of(&file)?).map_err(refusal));
    serve(|LabelsJob(file), _| read_labels(&bytes_of(&file)?).map_err(refusal));
}
