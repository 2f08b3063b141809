use leptos::{html, prelude::*};

/// A modal dialog, open for as long as it is mounted.
#[component]
pub fn Dialog(
    #[prop(into)] title: Signal<String>,
    #[prop(into)] close: Callback<()>,
    #[prop(optional)] class: &'static str,
    children: Children,
) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move |_| dialog.get().map(|dialog| dialog.show_modal()));
    view! {
        // Closing it the browser's way gives the focus back to what opened it.
        <dialog class=class node_ref=dialog aria-label=title on:close=move |_| close.run(())>
            <div class="heading">
                <h2>{title}</h2>
                <button on:click=move |_| dialog.get().iter().for_each(|dialog| dialog.close())>"Done"</button>
            </div>
            <div>{children()}</div>
        </dialog>
    }
}
