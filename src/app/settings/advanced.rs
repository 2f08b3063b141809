use leptos::prelude::*;
use terrace::analysis::{Settings, Threshold};
use terrace::transfer::{Pooling, Scale};

use crate::analysis::Analysis;
use crate::widgets::{NumberField, Select, options};

#[component]
pub fn Advanced(analysis: Analysis) -> impl IntoView {
    let number = move |read: fn(&Settings) -> f64| analysis.setting(move |settings| Some(read(settings)));
    let setter = move |write: fn(&mut Settings, f64)| {
        move |value: f64| analysis.edit(|settings| write(settings, value))
    };
    let threshold = analysis.setting(|settings| settings.threshold);
    let usual_width = Callback::new(move |()| analysis.edit(|settings| settings.width = None));
    view! {
        <details class="group">
            <summary>"Advanced"</summary>
            <Select
                label="Sources' units"
                options=options(&[(Scale::Auto, "Standardise if they differ"), (Scale::Standardize, "Always standardise"), (Scale::None, "Leave as they are")])
                value=analysis.setting(|settings| settings.scale)
                set=move |scale| analysis.edit(|settings| settings.scale = scale)
            />
            <PoolingChoice analysis />
            <div class="inline">
                <NumberField
                    label="Shortest L0 segment"
                    whole=true
                    range=1.0..=f64::MAX
                    value=number(|settings| settings.min_length as f64)
                    set=setter(|settings, length| settings.min_length = length as usize)
                />
            </div>
            <fieldset class="inline" disabled=move || matches!(threshold.get(), Threshold::Theory(_))>
                <NumberField
                    label="Screening width, t"
                    whole=true
                    range=1.0..=f64::MAX
                    blank=("75%", usual_width)
                    value=analysis.setting(|settings| settings.width.map(|width| width as f64))
                    set=setter(|settings, width| settings.width = Some(width as usize))
                />
            </fieldset>
            <fieldset class="inline" disabled=move || threshold.get() != Threshold::Permutation>
                <NumberField label="Quantile, q" range=0.0..=1.0 value=number(|settings| settings.quantile) set=setter(|settings, q| settings.quantile = q) />
                <NumberField
                    label="Permutations, B"
                    whole=true
                    range=1.0..=100_000.0
                    value=number(|settings| settings.permutations as f64)
                    set=setter(|settings, count| settings.permutations = count as usize)
                />
                <NumberField label="Seed" whole=true value=number(|settings| settings.seed as f64) set=setter(|settings, seed| settings.seed = seed as u64) />
            </fieldset>
        </details>
    }
}

#[component]
pub fn PoolingChoice(analysis: Analysis) -> impl IntoView {
    view! {
        <Select
            label="Pooling"
            options=options(&[(Pooling::Equal, "Equal, as published"), (Pooling::Precision, "By precision")])
            value=analysis.setting(|settings| settings.pooling)
            set=move |pooling| analysis.edit(|settings| settings.pooling = pooling)
        />
    }
}
