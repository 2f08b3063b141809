use leptos::prelude::*;

use crate::loading::{Offered, picked};

#[component]
pub fn FilePicker(
    title: &'static str,
    hint: &'static str,
    #[prop(into)] add: Callback<(Vec<Offered>,)>,
    #[prop(optional)] multiple: bool,
) -> impl IntoView {
    let pick = move |input: web_sys::HtmlInputElement| {
        input.files().iter().for_each(|files| add.run((picked(files),)));
        // Otherwise the same file could not be picked twice in a row.
        input.set_value("");
    };
    view! {
        <label class="picker">
            <input class="unseen" type="file" multiple=multiple on:change:target=move |event| pick(event.target()) />
            <strong>{title}</strong>
            <span>{hint}</span>
        </label>
    }
}
