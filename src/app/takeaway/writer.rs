//! Files that a worker writes, because they can be large.

use leptos::{prelude::*, task::spawn_local};
use terrace::worker::{Attached, DataJob, Failure, Job, SheetJob, Subject};
use terrace::workspace::Workspace;
use web_sys::Blob;

use crate::lasting::LastingSignal;
use crate::link::{Activity, Line, Link};
use crate::parts::Task;
use crate::saving::{blob, download};
use crate::widgets::Progress;

/// It outlives the dialogs, so that closing one does not lose a file that was asked for.
#[derive(Clone, Copy)]
pub struct Writer {
    owner: StoredValue<Owner>,
    /// One for each file that is being written.
    lines: LastingSignal<Vec<Line>>,
    problem: LastingSignal<Option<String>>,
}

impl Writer {
    pub fn new() -> Self {
        Self { owner: StoredValue::new(Owner::new()), lines: Default::default(), problem: Default::default() }
    }

    async fn write<J: Job<Output = Attached>>(self, job: J) -> Option<Blob> {
        let scope = self.owner.read_value().child();
        let link = scope.with(Link::<J>::new);
        self.problem.set(None);
        self.lines.write().push(*link);
        let written = link.once(job).await;
        self.lines.write().retain(|line| line.is_busy());
        let tell =
            |failure: Failure| self.problem.set(Some(format!("Nothing was written. {}", failure.message)));
        written?.map(|Attached(blob)| blob).map_err(tell).ok()
    }

    pub(super) async fn data(self, workspace: Workspace) -> Option<Blob> {
        self.write(DataJob(workspace)).await
    }

    pub fn save_csv(self, name: String, subject: Subject) {
        spawn_local(async move {
            let Some(text) = self.write(SheetJob { subject, separator: b',' }).await else { return };
            // Without the byte-order mark, Excel reads UTF-8 as something else.
            let file = blob(&["\u{feff}".into(), text.into()], "text/csv");
            file.and_then(|file| download(&format!("{name}.csv"), &file));
        });
    }

    /// For the clipboard.
    pub(super) fn tabbed(self, subject: Subject) -> Task<Option<Blob>> {
        Box::pin(self.write(SheetJob { subject, separator: b'\t' }))
    }
}

/// The progress of the oldest file that is being written, or what went wrong.
#[component]
pub fn Writing(writer: Writer) -> impl IntoView {
    let activity = Signal::derive(move || {
        writer.lines.read().first().map(|line| line.activity.get()).unwrap_or_default()
    });
    let cancel = move || writer.lines.get_untracked().iter().for_each(|line| line.stop(Activity::Idle));
    view! {
        <Progress activity doing="Writing" cancel />
        {move || writer.problem.get().map(|problem| view! { <p class="problem" role="alert">{problem}</p> })}
    }
}
