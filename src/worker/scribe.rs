//! The worker that writes sheets and project files, and reads the latter.

use js_sys::{Array, Uint8Array};
use terrace::limits::PROJECT_BYTES;
use terrace::worker::{Attached, Cause, DataJob, Failure, OpenJob, SheetJob, bytes_of, serve};
use terrace::workspace::Workspace;
use web_sys::Blob;

fn attached(bytes: &[u8]) -> Result<Attached, Failure> {
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)));
    blob.map(Attached).map_err(|_| Failure::new(Cause::Worker, "the browser has no room for the file"))
}

fn main() {
    serve(|SheetJob { subject, separator }, progress| {
        let text = subject.into_sheet().separated_with_progress(separator, &mut |done| progress("", done));
        attached(text.as_bytes())
    });
    serve(|DataJob(workspace), _| attached(&workspace.data_bytes()));
    serve(|OpenJob(file), _| {
        Workspace::from_bytes(&bytes_of(&file, PROJECT_BYTES)?)
            .map_err(|error| Failure::new(Cause::Data, error))
    });
}
