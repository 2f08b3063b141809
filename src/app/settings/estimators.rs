//! Which estimator is drawn bold, and which are overlaid.

use std::mem::discriminant;

use leptos::prelude::*;
use terrace::analysis::{Borrow, Estimator, Settings};
use terrace::chart::estimate::overlay_style;
use terrace::solve::Penalty;

use crate::analysis::Analysis;
use crate::display::Display;
use crate::widgets::{Checkbox, Segmented, Select, options};

const KINDS: [Borrow; 6] = [
    Borrow::Selected,
    Borrow::Subset,
    Borrow::All,
    Borrow::One(None),
    Borrow::Given(Vec::new()),
    Borrow::None,
];

fn estimators(settings: &Settings) -> impl Iterator<Item = &Estimator> {
    [&settings.estimator].into_iter().chain(&settings.overlays)
}

fn is_kind(borrow: &Borrow, kind: &Borrow) -> bool {
    discriminant(borrow) == discriminant(kind)
}

fn in_use(settings: &Settings, kind: &Borrow) -> Option<Borrow> {
    estimators(settings).map(|estimator| &estimator.borrow).find(|borrow| is_kind(borrow, kind)).cloned()
}

fn label(kind: &Borrow) -> String {
    kind.symbol().map_or(kind.name().to_owned(), |symbol| format!("{} ({symbol})", kind.name()))
}

impl Analysis {
    /// `kind`, with the sources already named for it. A choice of one's own starts from the kept ones.
    fn borrow_of(self, kind: &Borrow) -> Borrow {
        self.settings.with_untracked(|settings| in_use(settings, kind)).unwrap_or_else(|| {
            match (kind, self.outcome.get_untracked()) {
                (Borrow::Given(_), Some(outcome)) => Borrow::Given(outcome.selection.set(&Borrow::Selected)),
                _ => kind.clone(),
            }
        })
    }

    /// Estimators of one kind share their sources.
    fn name_sources(self, borrow: &Borrow) {
        self.edit(|settings| {
            let all = [&mut settings.estimator].into_iter().chain(&mut settings.overlays);
            all.filter(|estimator| is_kind(&estimator.borrow, borrow))
                .for_each(|estimator| estimator.borrow = borrow.clone());
        });
    }

    fn source_names(self) -> Vec<String> {
        self.panel.get().iter().flat_map(|panel| &panel.sources).map(|source| source.name.clone()).collect()
    }
}

#[component]
pub fn Chosen(analysis: Analysis) -> impl IntoView {
    let kinds = Signal::stored(KINDS.iter().map(|kind| (kind.clone(), label(kind))).collect());
    let kind = analysis.setting(|settings| {
        KINDS.into_iter().find(|kind| is_kind(&settings.estimator.borrow, kind)).unwrap_or(Borrow::None)
    });
    let set_kind = move |kind: Borrow| {
        let borrow = analysis.borrow_of(&kind);
        analysis.edit(|settings| settings.estimator.borrow = borrow);
    };
    view! {
        <div class="group">
            <h2>"The answer comes from"</h2>
            <Segmented
                label="The answer comes from"
                options=options(&[(true, "Adaptive"), (false, "The paper's fit")])
                value=analysis.setting(|settings| settings.is_adaptive)
                set=move |is_adaptive| analysis.edit(|settings| settings.is_adaptive = is_adaptive)
            />
            <p class="aside">"The adaptive estimator needs no tuning. What follows sets the paper's fit."</p>
        </div>
        <div class="group">
            <h2>"The paper's fit"</h2>
            <Select label="Borrow from" options=kinds value=kind set=set_kind />
            <NamedSources analysis />
            <PenaltyChoice analysis />
        </div>
    }
}

/// The source of T-1 and the set of T-A, while either is in use.
#[component]
fn NamedSources(analysis: Analysis) -> impl IntoView {
    let one = analysis.setting(|settings| in_use(settings, &Borrow::One(None)));
    let given = analysis.setting(|settings| match in_use(settings, &Borrow::Given(Vec::new())) {
        Some(Borrow::Given(set)) => Some(set),
        _ => None,
    });
    let candidates = Signal::derive(move || {
        let named = analysis
            .source_names()
            .into_iter()
            .enumerate()
            .map(|(k, name)| (Some(Borrow::One(Some(k))), name));
        [(Some(Borrow::One(None)), "The nearest".to_owned())].into_iter().chain(named).collect()
    });
    let tick = move |(k, name): (usize, String)| {
        let set = move |is_on: bool| {
            let others = given.get_untracked().into_iter().flatten().filter(|&other| other != k);
            analysis.name_sources(&Borrow::Given(others.chain(is_on.then_some(k)).collect()));
        };
        view! { <Checkbox label=name value=Signal::derive(move || given.read().iter().any(|set| set.contains(&k))) set /> }
    };
    view! {
        <Show when=move || one.read().is_some()>
            <Select label="The one source" options=candidates value=one set=move |borrow| borrow.iter().for_each(|borrow| analysis.name_sources(borrow)) />
        </Show>
        <Show when=move || given.read().is_some()>
            <fieldset class="ticks">
                <legend>"The chosen sources"</legend>
                {move || analysis.source_names().into_iter().enumerate().map(tick).collect_view()}
            </fieldset>
        </Show>
    }
}

#[component]
pub fn Overlays(analysis: Analysis) -> impl IntoView {
    let display = use_context::<Display>();
    let cell = move |kind: Borrow, penalty: Penalty| {
        let name = Estimator { borrow: kind.clone(), penalty }.name();
        let kind = StoredValue::new(kind);
        let matches = move |estimator: &Estimator| {
            estimator.penalty == penalty && is_kind(&estimator.borrow, &kind.read_value())
        };
        let toggle = move |is_on: bool| {
            let estimator = Estimator { borrow: analysis.borrow_of(&kind.read_value()), penalty };
            analysis.edit(|settings| {
                settings.overlays.retain(|overlay| !matches(overlay));
                settings.overlays.extend(is_on.then_some(estimator));
            });
        };
        view! {
            <td>
                <input
                    type="checkbox"
                    aria-label=name
                    prop:checked=analysis.setting(move |settings| estimators(settings).any(matches))
                    disabled=analysis.setting(move |settings| matches(&settings.estimator))
                    on:change:target=move |event| toggle(event.target().checked())
                />
            </td>
        }
    };
    let row = move |kind: Borrow| {
        let (ink, _) = overlay_style(&Estimator { borrow: kind.clone(), penalty: Penalty::L1 });
        let colour = move || display.map(|display| display.theme.get().css(ink)).unwrap_or_default();
        view! {
            <tr>
                <th scope="row"><span class="swatch" style:color=colour />{label(&kind)}</th>
                {cell(kind.clone(), Penalty::L0)}
                {cell(kind, Penalty::L1)}
            </tr>
        }
    };
    view! {
        <details class="group">
            <summary>"Compare estimators"</summary>
            <table class="overlays">
                <thead><tr><th>"Overlay"</th><th>"L0"</th><th>"L1"</th></tr></thead>
                <tbody>{KINDS.map(row).collect_view()}</tbody>
            </table>
        </details>
    }
}

#[component]
pub fn PenaltyChoice(analysis: Analysis) -> impl IntoView {
    view! {
        <Segmented
            label="Penalty"
            options=options(&[(Penalty::L1, "Small steps (L1)"), (Penalty::L0, "Few changes (L0)")])
            value=analysis.setting(|settings| settings.estimator.penalty)
            set=move |penalty| analysis.edit(|settings| settings.estimator.penalty = penalty)
        />
    }
}
