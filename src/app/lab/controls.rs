//! A control for each of a scenario's settings.

use leptos::prelude::*;
use terrace::export::Sheet;
use terrace::lab::{Deviations, Lengths, Noise, Others, PRESETS, Placement, Scenario, Setting, Shape};
use terrace::worker::Subject;

use super::Stage;
use crate::takeaway::{Exhibits, Writing};
use crate::widgets::{NumberField, Select, Slider, options};

const OTHERS: [(Others, &str); 8] = [
    (Others::Deviating, "deviate further"),
    (Others::Quarters, "deviate along a quarter"),
    (Others::LackBump, "lack one bump"),
    (Others::Offset, "are offset by 1"),
    (Others::OtherUnits, "are in other units"),
    (Others::SameDates, "share only the dates"),
    (Others::Unrelated, "are each unrelated"),
    (Others::OneUnrelated, "share an unrelated signal"),
];
const NOISES: [(Noise, &str); 5] = [
    (Noise::Normal, "normal"),
    (Noise::Heavy, "heavy-tailed"),
    (Noise::Skewed, "skewed"),
    (Noise::Uneven, "loud in one stretch"),
    (Noise::Growing, "growing"),
];

#[component]
pub(super) fn SettingSlider(stage: Stage, setting: Setting) -> impl IntoView {
    let (_, least, most) = setting.limits();
    view! {
        <Slider
            label=Signal::derive(move || setting.label(&stage.scenario.read()).to_owned())
            scale=setting.slider()
            range=least..=most
            value=Signal::derive(move || setting.of(&stage.scenario.read()))
            set=move |value| stage.edit(|scenario| setting.set(scenario, value))
        />
    }
}

#[component]
pub(super) fn NewNoise(stage: Stage) -> impl IntoView {
    view! { <button on:click=move |_| stage.scene.update(|scene| scene.seed = scene.seed.wrapping_add(1))>"New noise"</button> }
}

/// A menu for one field of the scenario.
fn menu<T: Copy + PartialEq + Send + Sync + 'static>(
    stage: Stage,
    label: &'static str,
    choices: &[(T, &str)],
    field: fn(&mut Scenario) -> &mut T,
) -> impl IntoView + use<T> {
    let value = Signal::derive(move || *field(&mut stage.scenario.get()));
    view! { <Select label options=options(choices) value set=move |value| stage.edit(|scenario| *field(scenario) = value) /> }
}

#[component]
pub(super) fn ScenarioPanel(stage: Stage) -> impl IntoView {
    let presets = Signal::derive(move || {
        let starred = |shape, name: &str| (Scenario { shape, ..Scenario::STARRED }, name.to_owned());
        let paper = [
            starred(Shape::Even, "The paper's Scenario 1"),
            starred(Shape::Uneven, "The paper's Scenario 2"),
            (Scenario::FALLING, "The paper's Figure 2".to_owned()),
        ];
        let mut all: Vec<_> = paper
            .into_iter()
            .chain(PRESETS.iter().map(|preset| (preset.scenario(), preset.name.to_owned())))
            .collect();
        let own = stage.scenario.get();
        all.extend(all.iter().all(|(other, _)| *other != own).then(|| (own, "Your own".to_owned())));
        all
    });
    let shape = Signal::derive(move || stage.scenario.read().shape.clone());
    let changes =
        Signal::derive(
            move || if let Shape::Random(changes) = shape.get() { Some(changes as f64) } else { None },
        );
    let shapes = Signal::derive(move || {
        let random = Shape::Random(changes.get().map_or(6, |changes| changes as usize));
        let named = [
            (Shape::Even, "even steps (Scenario 1)"),
            (Shape::Uneven, "uneven steps (Scenario 2)"),
            (random, "random steps"),
            (Shape::Smooth, "smooth"),
        ];
        let drawn =
            Some(shape.get()).filter(|shape| matches!(shape, Shape::Drawn(_))).map(|shape| (shape, "drawn"));
        named.into_iter().chain(drawn).map(|(shape, name)| (shape, name.to_owned())).collect()
    });
    let writer = use_context::<Exhibits>().map(|exhibits| exhibits.writer);
    let save = move |name: &str, subject| writer.map(|writer| writer.save_csv(name.to_owned(), subject));
    let slider = move |setting| view! { <SettingSlider stage setting /> };
    view! {
        <section class="side data" aria-label="Simulation">
            <div class="group">
                <h2>"Simulation"</h2>
                <Select label="Preset" options=presets value=Signal::derive(move || stage.scenario.get()) set=move |preset| stage.edit(|scenario| *scenario = preset) />
                <div class="pair seed">
                    <NewNoise stage />
                    <NumberField label="Seed of the data" whole=true value=Signal::derive(move || Some(stage.scene.read().seed.into())) set=move |seed: f64| stage.scene.write().seed = seed as u32 />
                </div>
            </div>
            <div class="group">
                <h2>"Target"</h2>
                <Select label="Signal" options=shapes value=shape set=move |shape| stage.edit(|scenario| scenario.shape = shape) />
                <div class="inline" hidden=move || changes.get().is_none()>
                    <NumberField label="True changes" whole=true value=changes set=move |count: f64| stage.edit(|scenario| scenario.shape = Shape::Random(count as usize)) />
                </div>
                <fieldset disabled=move || matches!(shape.get(), Shape::Drawn(_))>{slider(Setting::Signal)}</fieldset>
                {slider(Setting::Bins)}
            </div>
            <div class="group">
                <h2>"Sources"</h2>
                {[Setting::Sources, Setting::Informative, Setting::Deviation, Setting::Share, Setting::Points].map(slider)}
                {menu(stage, "Deviations", &[(Deviations::Shifted, "shifts (Configuration 1)"), (Deviations::Scattered, "normal (Configuration 2)")], |scenario| &mut scenario.deviations)}
                {menu(stage, "Deviating points", &[(Placement::Random, "at random, as in the code"), (Placement::Leading, "the first, as in the text")], |scenario| &mut scenario.placement)}
                {menu(stage, "The other sources", &OTHERS, |scenario| &mut scenario.others)}
                {menu(stage, "Lengths", &[(Lengths::Equal, "equal"), (Lengths::Falling, "falling (Figure 2)"), (Lengths::Mixed, "mixed, with mixed noise")], |scenario| &mut scenario.lengths)}
            </div>
            <div class="group">
                <h2>"Noise"</h2>
                {menu(stage, "Kind of noise", &NOISES, |scenario| &mut scenario.noise)}
                {slider(Setting::Autocorrelation)}
            </div>
            <div class="group">
                <h2>"Download as CSV"</h2>
                <div class="pair">
                    <button on:click=move |_| _ = save("target", Subject::Sheet(Sheet::of_target(&stage.draw.get())))>"Target and truth"</button>
                    <button on:click=move |_| _ = save("sources", Subject::Series(stage.draw.get().sources.clone()))>"Sources"</button>
                </div>
                {writer.map(|writer| view! { <Writing writer /> })}
            </div>
        </section>
    }
}
