//! Controls that set a number.

use std::ops::{Range, RangeInclusive};

use leptos::prelude::*;
use terrace::wording::brief;

use crate::lasting::LastingSignal;

const SLIDER_STEPS: f64 = 400.0;

/// Four digits, in a form that a number input takes.
fn typed(value: f64, is_whole: bool) -> String {
    let rounded: f64 = if is_whole { value } else { format!("{value:.3e}").parse().unwrap_or(value) };
    if rounded != 0.0 && !(1e-5..1e12).contains(&rounded.abs()) {
        format!("{rounded:e}")
    } else {
        rounded.to_string()
    }
}

/// A number box. What is out of range gets a message beside it, and changes nothing.
#[component]
pub fn NumberField(
    #[prop(into)] label: String,
    #[prop(into)] value: Signal<Option<f64>>,
    #[prop(into)] set: Callback<(f64,)>,
    #[prop(default = 0.0..=f64::MAX)] range: RangeInclusive<f64>,
    #[prop(optional)] whole: bool,
    /// What an empty box stands for, and what to do when it is emptied.
    #[prop(optional)]
    blank: Option<(&'static str, Callback<()>)>,
    #[prop(optional)] bare: bool,
) -> impl IntoView {
    let value = Memo::new(move |_| value.get());
    let is_wrong = RwSignal::new(false);
    Effect::watch(move || value.track(), move |_, _, _| is_wrong.set(false), false);
    let (least, most) =
        (*range.start(), if whole { range.end().min(f64::from(u32::MAX)) } else { *range.end() });
    let kind = if whole { "a whole number" } else { "a number" };
    let upper = if *range.end() < f64::MAX { format!(" to {}", typed(most, whole)) } else { String::new() };
    let advice = format!("Enter {kind} from {}{upper}.", typed(least, whole));
    let read = move |input: web_sys::HtmlInputElement| {
        let number = input.value_as_number();
        let is_valid = (least..=most).contains(&number) && (!whole || number.fract() == 0.0);
        let cleared = blank.filter(|_| number.is_nan());
        is_wrong.set(!is_valid && cleared.is_none());
        match cleared {
            Some((_, clear)) => clear.run(()),
            None if is_valid => set.run((number,)),
            None => {}
        }
    };
    view! {
        <label class="field number">
            <span class:unseen=bare>{label}</span>
            <input
                type="number"
                step=if whole { "1" } else { "any" }
                min=least
                placeholder=blank.map(|(text, _)| text)
                aria-invalid=move || is_wrong.get().to_string()
                prop:value=move || value.get().map(|value| typed(value, whole)).unwrap_or_default()
                on:change:target=move |event| read(event.target())
            />
        </label>
        {move || is_wrong.get().then(|| view! { <p class="problem" role="alert">{advice.clone()}</p> })}
    }
}

/// A slider on a log scale, with a number box.
#[component]
pub fn LogSlider(
    name: &'static str,
    #[prop(into)] range: Signal<Option<Range<f64>>>,
    #[prop(into)] value: Signal<Option<f64>>,
    #[prop(into)] set: Callback<(f64,)>,
    /// Set while the thumb is held.
    #[prop(optional)]
    held: Option<LastingSignal<bool>>,
) -> impl IntoView {
    let place = move || {
        let share = range
            .get()
            .zip(value.get())
            .map(|(range, value)| (value / range.start).ln() / (range.end / range.start).ln());
        (share.unwrap_or(0.0).clamp(0.0, 1.0) * SLIDER_STEPS).round()
    };
    let slide = move |place: f64| {
        if let Some(range) = range.get_untracked() {
            set.run((range.start * (range.end / range.start).powf(place / SLIDER_STEPS),));
        }
    };
    let hold = move |is_held: bool| held.into_iter().for_each(|held| held.set(is_held));
    view! {
        <div class="slider">
            <input
                type="range"
                min=0
                max=SLIDER_STEPS
                aria-label=name
                aria-valuetext=move || value.get().map(brief)
                disabled=move || range.read().is_none()
                prop:value=place
                on:input:target=move |event| slide(event.target().value_as_number())
                on:pointerdown=move |_| hold(true)
                on:pointerup=move |_| hold(false)
                on:pointercancel=move |_| hold(false)
                on:keydown=move |_| hold(true)
                on:keyup=move |_| hold(false)
                on:blur=move |_| hold(false)
            />
            <NumberField label=format!("Value of {name}") bare=true value set />
        </div>
    }
}

#[component]
pub fn TextField(
    #[prop(into)] label: String,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] set: Callback<(String,)>,
) -> impl IntoView {
    view! {
        <label class="field">
            <span>{label}</span>
            <input type="text" prop:value=value on:change:target=move |event| set.run((event.target().value(),)) />
        </label>
    }
}

/// A slider with a number box, which can reach further than the slider does.
#[component]
pub fn Slider(
    #[prop(into)] label: Signal<String>,
    /// The slider's least, most and step.
    scale: (f64, f64, f64),
    range: RangeInclusive<f64>,
    #[prop(into)] value: Signal<f64>,
    #[prop(into)] set: Callback<(f64,)>,
) -> impl IntoView {
    let ((least, most, step), label) = (scale, Memo::new(move |_| label.get()));
    view! {
        <div class="slider">
            <span class="aside">{label}<output>{move || typed(value.get(), false)}</output></span>
            <input type="range" min=least max=most step=step aria-label=label prop:value=value on:input:target=move |event| set.run((event.target().value_as_number(),)) />
            {move || view! {
                <NumberField label=format!("Value of {}", label.get()) bare=true whole={step >= 1.0} range=range.clone() value=Signal::derive(move || Some(value.get())) set />
            }}
        </div>
    }
}
