//! λ and τ: from the data, by hand or by formula.

use leptos::prelude::*;
use terrace::analysis::{Borrow, Lambda, Threshold, Tuning};
use terrace::chart::{Frame, Plot, estimate};
use terrace::transfer::theory::Guess;
use terrace::wording::{brief, counted};

use crate::analysis::Analysis;
use crate::widgets::{Chart, LogSlider, NumberField, Pointer, Segmented, options};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Auto,
    Hand,
    Formula,
}

const MODES: [(Mode, &str); 3] = [(Mode::Auto, "Auto"), (Mode::Hand, "By hand"), (Mode::Formula, "Formula")];

impl Analysis {
    fn first_guess(self) -> Guess {
        Guess { s0: untrack(|| self.adaptive()).map_or(0, |(_, view)| view.fit.changes.len()), constant: 1.0 }
    }
}

#[component]
fn GuessFields(guess: Signal<Option<Guess>>, #[prop(into)] set: Callback<(Guess,)>) -> impl IntoView {
    let change = move |change: &dyn Fn(Guess) -> Guess| {
        guess.get_untracked().into_iter().for_each(|guess| set.run((change(guess),)))
    };
    view! {
        <Show when=move || guess.read().is_some()>
            <div class="pair">
                <NumberField
                    label="Changes expected, s₀"
                    whole=true
                    value=Signal::derive(move || guess.get().map(|guess| guess.s0 as f64))
                    set=move |s0: f64| change(&|guess| Guess { s0: s0 as usize, ..guess })
                />
                <NumberField
                    label="Constant, C"
                    range=1e-9..=f64::MAX
                    value=Signal::derive(move || guess.get().map(|guess| guess.constant))
                    set=move |constant| change(&|guess| Guess { constant, ..guess })
                />
            </div>
        </Show>
    }
}

#[component]
pub fn Tau(analysis: Analysis) -> impl IntoView {
    let rule = analysis.setting(|settings| settings.threshold);
    let set = move |threshold| analysis.edit(|settings| settings.threshold = threshold);
    let value = Memo::new(move |_| match rule.get() {
        Threshold::Fixed(tau) => Some(tau),
        _ => analysis.outcome.get()?.selection.shared_threshold(),
    });
    let range = Memo::new(move |_| {
        let outcome = analysis.outcome.get()?;
        outcome.selection.verdicts.iter().any(Option::is_some).then(|| outcome.selection.threshold_range())
    });
    let mode = Memo::new(move |_| match rule.get() {
        Threshold::Permutation => Mode::Auto,
        Threshold::Fixed(_) => Mode::Hand,
        Threshold::Theory(_) => Mode::Formula,
    });
    let set_mode = move |mode| match mode {
        Mode::Auto => set(Threshold::Permutation),
        Mode::Hand => set(Threshold::Fixed(
            value.get_untracked().or(range.get_untracked().map(|range| range.end)).unwrap_or(1.0),
        )),
        Mode::Formula => set(Threshold::Theory(analysis.first_guess())),
    };
    let guess =
        Signal::derive(move || if let Threshold::Theory(guess) = rule.get() { Some(guess) } else { None });
    view! {
        <div class="group">
            <div class="title">
                <h2>"Tolerance, τ"</h2>
                <span class="aside">{move || analysis.outcome.get().map(|outcome| format!("keeps {}", counted(outcome.selection.set(&Borrow::Selected).len(), "source")))}</span>
            </div>
            <Segmented label="How τ is chosen" options=options(&MODES) value=mode set=set_mode />
            <GuessFields guess set=move |guess| set(Threshold::Theory(guess)) />
            <LogSlider name="τ" range value held=analysis.is_dragging_tau set=move |tau| set(Threshold::Fixed(tau)) />
        </div>
    }
}

#[component]
pub fn LambdaControls(analysis: Analysis) -> impl IntoView {
    let rule = analysis.setting(|settings| settings.lambda(settings.estimator.penalty));
    let set =
        move |lambda| analysis.edit(|settings| *settings.lambda_mut(settings.estimator.penalty) = lambda);
    let value = Memo::new(move |_| match rule.get() {
        Lambda::Fixed(lambda) => Some(lambda),
        _ => Some(analysis.outcome.get()?.chosen.lambda),
    });
    let range = Memo::new(move |_| analysis.tuning.get().map(|tuning| tuning.lambda_range()));
    let mode = Memo::new(move |_| match rule.get() {
        Lambda::CrossValidated => Mode::Auto,
        Lambda::Fixed(_) | Lambda::Changes(_) => Mode::Hand,
        Lambda::Theory(_) => Mode::Formula,
    });
    let set_mode = move |mode| match mode {
        Mode::Auto => set(Lambda::CrossValidated),
        Mode::Hand => set(Lambda::Fixed(value.get_untracked().unwrap_or(1.0))),
        Mode::Formula => set(Lambda::Theory(analysis.first_guess())),
    };
    let guess =
        Signal::derive(move || if let Lambda::Theory(guess) = rule.get() { Some(guess) } else { None });
    let count = Memo::new(move |_| Some(analysis.outcome.get()?.chosen.steps.changes().len()));
    let wanted = Signal::derive(move || {
        if let Lambda::Changes(wanted) = rule.get() { Some(wanted) } else { count.get() }
            .map(|count| count as f64)
    });
    let steady = move || {
        let (lambdas, changes) = (analysis.outcome.get()?.steady.clone()?, counted(count.get()?, "change"));
        if lambdas.end.is_finite() && brief(lambdas.start) == brief(lambdas.end) {
            return Some(format!("Only a λ very near {} gives {changes}.", brief(lambdas.start)));
        }
        let upper =
            if lambdas.end.is_finite() { format!("to {}", brief(lambdas.end)) } else { "up".to_owned() };
        Some(format!("Any λ from {} {upper} gives {changes}.", brief(lambdas.start)))
    };
    let curve = move |draw: fn(&Tuning, f64) -> Plot| {
        Signal::derive(move || Some(draw(&*analysis.tuning.get()?, value.get()?)))
    };
    let pointer = move |action: Pointer, frame: Frame| {
        if let Pointer::Drag(x, _) = action {
            set(Lambda::Fixed(frame.x.value(x)));
        }
    };
    view! {
        <div class="group">
            <h2>"Price of a change, λ"</h2>
            <Segmented label="How λ is chosen" options=options(&MODES) value=mode set=set_mode />
            <GuessFields guess set=move |guess| set(Lambda::Theory(guess)) />
            <LogSlider name="λ" range value set=move |lambda| set(Lambda::Fixed(lambda)) />
            <div class="inline">
                <NumberField label="Number of changes" whole=true value=wanted set=move |count: f64| set(Lambda::Changes(count as usize)) />
            </div>
            <Chart plot=curve(estimate::validation_curve) label="Cross-validation error against λ" class="draggable small" pointer />
            <Chart plot=curve(estimate::change_counts) label="Number of changes against λ" class="draggable small" pointer />
            <p class="aside steady">{steady}</p>
        </div>
    }
}
