//! The worker that reads files. It is a binary of its own, to keep its weight out of the first load.

use js_sys::Uint8Array;
use terrace::import::read_table_with_progress;
use terrace::limits::FILE_BYTES;
use terrace::worker::{Cause, Failure, ImportJob, serve};
use web_sys::FileReaderSync;

fn main() {
    serve(|ImportJob { file, options }, progress| {
        FILE_BYTES.check(file.size() as u64).map_err(|error| Failure::new(Cause::Data, error))?;
        let buffer = FileReaderSync::new().and_then(|reader| reader.read_as_array_buffer(&file));
        let buffer = buffer.map_err(|_| {
            Failure::new(
                Cause::Data,
                "it could not be opened: it may be a folder, or have been moved or changed",
            )
        })?;
        let table = read_table_with_progress(&Uint8Array::new(&buffer).to_vec(), &options, &mut |done| {
            progress("", done)
        });
        Ok(table.map_err(|error| Failure::new(Cause::Data, error))?.into())
    });
}
