//! The lessons, and the presenter mode.

use leptos::{ev, prelude::*};
use terrace::chart::lab;
use terrace::lab::{Control, LESSONS};

use super::Stage;
use super::controls::{NewNoise, SettingSlider};
use super::truth::TrueErrors;
use crate::analysis::Analysis;
use crate::display::Display;
use crate::results::{Fit, Sources};
use crate::route::Route;
use crate::settings::{LambdaControls, PenaltyChoice, PoolingChoice, Tau};
use crate::widgets::{Chart, Slider};

/// Of type and lines, in the presenter mode. The style sheet scales the page's type to match.
const MAGNIFICATION: f64 = 1.5;

#[component]
pub(super) fn Lessons(stage: Stage, route: Route, place: Signal<usize>) -> impl IntoView {
    let (analysis, is_presenting) = (stage.analysis(), RwSignal::new(false));
    let lesson = move || &LESSONS[place.get()];
    let turn = move |by: isize| {
        if let Some(next) = place.get_untracked().checked_add_signed(by).filter(|&next| next < LESSONS.len())
        {
            route.go(&format!("/lab/lesson-{}", next + 1));
        }
    };
    let display = use_context::<Display>();
    let present = move |is_on: bool| {
        display.iter().for_each(|display| display.magnification.set(if is_on { MAGNIFICATION } else { 1.0 }));
        document()
            .document_element()
            .iter()
            .for_each(|root| root.set_class_name(if is_on { "presenting" } else { "" }));
    };
    Effect::new(move || present(is_presenting.get()));
    let keys = window_event_listener(ev::keydown, move |event| {
        let is_on_control = document()
            .active_element()
            .is_some_and(|element| element.matches("input, select, .time-chart") == Ok(true));
        match event.key().as_str() {
            _ if event.alt_key() || event.ctrl_key() || event.meta_key() => {}
            "ArrowRight" if !is_on_control => turn(1),
            "ArrowLeft" if !is_on_control => turn(-1),
            // A presenter's clicker sends these, wherever the focus is.
            "PageDown" if is_presenting.get_untracked() => turn(1),
            "PageUp" if is_presenting.get_untracked() => turn(-1),
            "Escape" => is_presenting.set(false),
            _ => {}
        }
    });
    on_cleanup(move || {
        keys.remove();
        present(false);
    });
    let sources = Signal::derive(move || stage.scenario.read().sources as f64);
    let evidence = move || {
        match lesson().controls {
        [Control::Tau] => view! { <Sources analysis /> }.into_any(),
        [Control::Pooling] => view! { <Chart plot=Signal::derive(move || Some(lab::turning_point(sources.get() as usize))) label="What the pool is worth, by the number of sources" /> }.into_any(),
        _ => ().into_any(),
    }
    };
    view! {
        <main class="lesson" aria-busy=move || (analysis.is_busy() || stage.is_drawing()).to_string()>
            <div class="lesson-text">
                <p class="aside">{move || format!("Lesson {} of {}", place.get() + 1, LESSONS.len())}</p>
                <h2 class="headline">{move || lesson().title}</h2>
                <p>{move || lesson().text}</p>
                <div class="formula" inner_html=move || format!("<math display=\"block\">{}</math>", lesson().formula) />
                <p class="task"><strong>"Try it. "</strong>{move || lesson().task}</p>
                <div class="lesson-controls" on:pointerup=|_| release_focus()>{move || lesson().controls.iter().map(|&kind| control(kind, stage, analysis, sources)).collect_view()}</div>
                <div class="pair">
                    <button disabled=move || place.get() == 0 on:click=move |_| turn(-1)>"← Back"</button>
                    <button disabled=move || place.get() + 1 == LESSONS.len() on:click=move |_| turn(1)>"Next →"</button>
                    <NewNoise stage />
                    <button on:click=move |_| is_presenting.update(|is_on| *is_on = !*is_on)>{move || if is_presenting.get() { "Stop presenting" } else { "Present" }}</button>
                </div>
            </div>
            <div class="lesson-scene">
                <Fit analysis />
                <div class="evidence"><TrueErrors stage analysis />{evidence}</div>
            </div>
        </main>
    }
}

/// After a slider is dragged, the arrow keys should turn the page again.
fn release_focus() {
    let slider = document().active_element().filter(|element| element.matches("[type=range]") == Ok(true));
    slider.and_then(|element| {
        wasm_bindgen::JsCast::dyn_into::<web_sys::HtmlElement>(element).ok()?.blur().ok()
    });
}

fn control(kind: Control, stage: Stage, analysis: Analysis, sources: Signal<f64>) -> AnyView {
    match kind {
        Control::Lambda => view! { <LambdaControls analysis /> }.into_any(),
        Control::Tau => view! { <Tau analysis /> }.into_any(),
        Control::Penalty => view! { <PenaltyChoice analysis /> }.into_any(),
        Control::Slider(setting) => view! { <SettingSlider stage setting /> }.into_any(),
        Control::Pooling => view! {
            <Slider label="Sources, K" scale=(1.0, 10.0, 1.0) range=1.0..=10.0 value=sources set=move |count: f64| stage.edit(|scenario| scenario.sources = count as usize) />
            <PoolingChoice analysis />
        }
        .into_any(),
    }
}
