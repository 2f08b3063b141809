use leptos::prelude::*;

use crate::link::Activity;

/// What a worker is doing, with a way to stop it. The style sheet holds it back for half a second.
#[component]
pub fn Progress(
    #[prop(into)] activity: Signal<Activity>,
    /// Said until the worker names its task.
    #[prop(into)]
    doing: Signal<String>,
    #[prop(into)] cancel: Callback<()>,
) -> impl IntoView {
    let is_working = Memo::new(move |_| matches!(*activity.read(), Activity::Working(_)));
    let told = move || if let Activity::Working(told) = activity.get() { told } else { None };
    let task =
        move || told().map(|(task, _)| task).filter(|task| !task.is_empty()).unwrap_or_else(|| doing.get());
    // Built once: a view that came and went with each job would leave its subscriptions behind.
    view! {
        <div class="progress" hidden=move || !is_working.get()>
            <span>{task}"…"</span>
            <progress aria-label=task value=move || told().map(|(_, done)| done).filter(|&done| done > 0.0) />
            <button class="quiet" on:click=move |_| cancel.run(())>"Cancel"</button>
        </div>
    }
}
