//! Controls that pick one of a few values.

use leptos::{html, prelude::*};
use web_sys::HtmlOptionElement;

/// A fixed list of choices.
pub fn options<T: Clone + Send + Sync + 'static>(choices: &[(T, &str)]) -> Signal<Vec<(T, String)>> {
    Signal::stored(choices.iter().map(|(value, label)| (value.clone(), (*label).to_owned())).collect())
}

/// Choices by their places, so that the markup is compiled once and not for every type of value.
#[derive(Clone, Copy)]
struct Places {
    labels: Memo<Vec<String>>,
    chosen: Memo<Option<usize>>,
    choose: Callback<usize>,
}

impl Places {
    fn new<T: Clone + PartialEq + Send + Sync + 'static>(
        options: Signal<Vec<(T, String)>>,
        value: Signal<T>,
        set: Callback<T>,
    ) -> Self {
        Self {
            labels: Memo::new(move |_| {
                options.with(|options| options.iter().map(|(_, label)| label.clone()).collect())
            }),
            chosen: Memo::new(move |_| {
                value.with(|value| {
                    options.with(|options| options.iter().position(|(other, _)| other == value))
                })
            }),
            choose: Callback::new(move |place: usize| {
                if let Some((value, _)) = options.with_untracked(|options| options.get(place).cloned()) {
                    set.run(value);
                }
            }),
        }
    }
}

#[component]
pub fn Select<T: Clone + PartialEq + Send + Sync + 'static>(
    #[prop(into)] label: String,
    options: Signal<Vec<(T, String)>>,
    #[prop(into)] value: Signal<T>,
    set: impl Fn(T) + Send + Sync + 'static,
) -> impl IntoView {
    select(label, Places::new(options, value, Callback::new(set)))
}

fn select(label: String, Places { labels, chosen, choose }: Places) -> AnyView {
    let menu = NodeRef::<html::Select>::new();
    // Filled by hand: a view for each option is several times as slow, and a menu may have hundreds.
    Effect::new(move |shown: Option<Vec<String>>| {
        let (Some(menu), labels) = (menu.get(), labels.get()) else { return Vec::new() };
        if shown.as_ref() != Some(&labels) {
            menu.set_length(0);
            for option in labels.iter().flat_map(|label| HtmlOptionElement::new_with_text(label)) {
                menu.append_child(&option).ok();
            }
        }
        menu.set_selected_index(chosen.get().unwrap_or(0) as i32);
        labels
    });
    view! {
        <label class="field">
            <span>{label.clone()}</span>
            <select node_ref=menu aria-label=label on:change:target=move |event| choose.run(event.target().selected_index() as usize) />
        </label>
    }
    .into_any()
}

/// Buttons side by side, one of them pressed.
#[component]
pub fn Segmented<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    options: Signal<Vec<(T, String)>>,
    #[prop(into)] value: Signal<T>,
    set: impl Fn(T) + Send + Sync + 'static,
) -> impl IntoView {
    segmented(label, Places::new(options, value, Callback::new(set)))
}

fn segmented(label: &'static str, Places { labels, chosen, choose }: Places) -> AnyView {
    let button = move |(place, label): (usize, String)| {
        let is_pressed = move || (chosen.get() == Some(place)).to_string();
        view! { <button aria-pressed=is_pressed on:click=move |_| choose.run(place)>{label}</button> }
    };
    view! {
        <div class="segmented" role="group" aria-label=label>
            {move || labels.get().into_iter().enumerate().map(button).collect_view()}
        </div>
    }
    .into_any()
}

#[component]
pub fn Checkbox(
    #[prop(into)] label: String,
    #[prop(into)] value: Signal<bool>,
    #[prop(into)] set: Callback<(bool,)>,
) -> impl IntoView {
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=value on:change:target=move |event| set.run((event.target().checked(),)) />
            <span>{label}</span>
        </label>
    }
}
