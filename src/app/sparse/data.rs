//! The Sparse screen's controls: the data, its groups and the method.

use leptos::prelude::*;
use terrace::sparse::{Choices, Grouping, Knob, Simulation, SparseMethod, SparseReport, SparseSettings};
use terrace::wording::{counted, grouped};
use terrace::worker::{Attached, LabelsJob};

use super::Regression;
use crate::link::Activity;
use crate::loading::Offered;
use crate::shared::Shared;
use crate::widgets::{Checkbox, Dialog, FilePicker, NumberField, Progress, Select, Slider, options};

const PAGE: usize = 60;
/// A longer menu is slow and no help, so a search narrows it.
const MOST_IN_MENU: usize = 500;

impl Regression {
    fn choose(self, change: impl FnOnce(&mut Choices)) {
        self.edit(|request| {
            request.table.as_mut().map(|table| change(&mut table.choices)).unwrap_or_default()
        });
    }

    fn load_groups(self, files: Vec<Offered>) {
        let Some((name, file)) = files.into_iter().next() else { return };
        self.labels.send(LabelsJob(Attached(file)), move |result| {
            self.labels.stop(Activity::Idle);
            let table = self.request.get_untracked().table;
            let grouping = result.map_err(|failure| failure.message).and_then(|rows| {
                let fitting = table.map(|table| Grouping::from_file(rows, &table.records));
                fitting
                    .unwrap_or(Ok(Grouping::Prefix))
                    .map_err(|error| terrace::wording::sentence(&error.to_string()))
            });
            self.refusal
                .set(grouping.as_ref().err().map(|message| format!("{name} was not used. {message}")));
            grouping.into_iter().for_each(|grouping| {
                self.choose(|choices| (choices.grouping, choices.edits) = (grouping, Vec::new()))
            });
        });
    }
}

#[component]
pub(super) fn SparsePanel(
    regression: Regression,
    report: RwSignal<Option<Shared<SparseReport>>>,
) -> impl IntoView {
    let has_table = Memo::new(move |_| regression.request.read().table.is_some());
    let settings = Memo::new(move |_| regression.request.read().settings);
    let methods = Signal::stored(SparseMethod::ALL.map(|method| (method, method.name().to_owned())).to_vec());
    let told = move |label: &'static str, whole: bool, field: fn(&mut SparseSettings) -> &mut Option<f64>| {
        let used =
            Memo::new(move |_| field(&mut settings.get()).or(*field(&mut report.get()?.settings.clone())));
        let set = move |value: Option<f64>| regression.edit(|request| *field(&mut request.settings) = value);
        view! {
            <div class="inline" hidden=move || report.get().is_none_or(|report| field(&mut report.settings.clone()).is_none())>
                <NumberField label whole value=used blank=("auto", Callback::new(move |()| set(None))) set=move |value| set(Some(value)) />
            </div>
        }
    };
    view! {
        <section class="side data" aria-label="Data and method">
            <div class="group">
                <h2>"Data"</h2>
                <FilePicker title="Load a table" hint="with a column for the response and for each predictor." add=move |files| regression.load(files) />
                <Progress activity=regression.records.activity doing="Reading" cancel=move || regression.records.stop(Activity::Idle) />
                {move || regression.refusal.get().map(|message| view! { <p class="problem" role="alert">{message}</p> })}
                <Show when=move || has_table.get()><TableControls regression /></Show>
            </div>
            <div class="group">
                <h2>"Method"</h2>
                <Select label="Method" options=methods value=Memo::new(move |_| settings.get().method) set=move |method| regression.edit(|request| request.settings.method = method) />
                <p class="aside">{move || match settings.get().method {
                    SparseMethod::Averaged => "The adaptive fit, refined by averaging over supports. It usually has the least error.",
                    SparseMethod::Adaptive => "DSIHT with no tuning, as its authors' package does it.",
                    _ => "It must be told the sparsity. An empty box takes the truth, or the adaptive fit's estimate.",
                }}</p>
                {told("Groups, s", true, |settings| &mut settings.s)}
                {told("Columns in each, s₀", false, |settings| &mut settings.s0)}
                {told("Noise, σ", false, |settings| &mut settings.sigma)}
            </div>
            <Show when=move || !has_table.get()><SimulationControls regression /></Show>
        </section>
    }
}

#[component]
pub(super) fn SimulationControls(regression: Regression) -> impl IntoView {
    let design = Memo::new(move |_| regression.request.read().simulation);
    let slider = move |knob: Knob| {
        let (label, scale, _) = knob.about();
        let set = move |value| regression.edit(|request| request.simulation.turn(knob, value));
        view! { <Slider label scale range=scale.0..=f64::MAX value=Signal::derive(move || knob.of(&design.read())) set /> }
    };
    let presets = Signal::derive(move || {
        let named = Simulation::BENCHMARKS
            .into_iter()
            .zip('A'..)
            .map(|(design, letter)| (design, format!("Benchmark design {letter}")));
        let mut all: Vec<_> =
            [(Simulation::default(), "A small design".to_owned())].into_iter().chain(named).collect();
        all.extend(
            all.iter()
                .all(|(other, _)| *other != design.get())
                .then(|| (design.get(), "Your own".to_owned())),
        );
        all
    });
    view! {
        <div class="group">
            <h2>"Simulated design"</h2>
            <Select label="Design" options=presets value=design set=move |design| regression.edit(|request| request.simulation = design) />
            {Knob::ALL.map(slider)}
            <Checkbox label="Coefficients are ±1" value=Memo::new(move |_| design.get().signs) set=move |signs| regression.edit(|request| request.simulation.signs = signs) />
            <button on:click=move |_| regression.edit(|request| request.settings.seed += 1)>"New noise"</button>
        </div>
    }
}

#[component]
fn TableControls(regression: Regression) -> impl IntoView {
    let table = Memo::new(move |_| regression.request.read().table.clone());
    let choices = move || table.read().as_ref().map(|table| table.choices.clone()).unwrap_or_default();
    let search = RwSignal::new(String::new());
    let is_long =
        move || table.read().as_ref().is_some_and(|table| table.records.fields.len() > MOST_IN_MENU);
    let responses = Signal::derive(move || {
        let (table, response) = (table.read(), choices().response);
        let search = if is_long() { search.get().to_lowercase() } else { String::new() };
        let fields = || table.iter().flat_map(|table| table.records.fields.iter().enumerate());
        let found = fields()
            .filter(|(_, field)| field.levels.is_empty() && field.name.to_lowercase().contains(&search));
        let mut listed: Vec<_> = found.take(MOST_IN_MENU).collect();
        if listed.iter().all(|(place, _)| *place != response) {
            listed.splice(..0, fields().nth(response).filter(|(_, field)| field.levels.is_empty()));
        }
        listed.into_iter().map(|(place, field)| (place, field.name.clone())).collect()
    });
    let size =
        Memo::new(
            move |_| if let Grouping::Size(size) = choices().grouping { Some(size as f64) } else { None },
        );
    let wants_file = RwSignal::new(false);
    let kind = Signal::derive(move || match choices().grouping {
        _ if wants_file.get() => 2,
        Grouping::Prefix => 0,
        Grouping::Size(_) => 1,
        Grouping::File(_) => 2,
    });
    let regroup = move |grouping| {
        regression.choose(|choices| (choices.grouping, choices.edits) = (grouping, Vec::new()))
    };
    let set_kind = move |kind: usize| {
        wants_file.set(kind == 2);
        [Grouping::Prefix, Grouping::Size(5)].into_iter().nth(kind).into_iter().for_each(regroup);
    };
    let gaps = Memo::new(move |_| regression.gaps.get());
    let summary = move || {
        let table = table.get()?;
        let notes: String = table.records.notes.iter().map(|note| format!(" {}", note.message)).collect();
        Some(format!(
            "{}: {}, {}.{notes}",
            table.name,
            counted(table.records.lines.len(), "row"),
            counted(table.records.fields.len(), "column")
        ))
    };
    let is_editing = RwSignal::new(false);
    view! {
        <p class="aside">{summary}<button class="quiet" on:click=move |_| regression.edit(|request| request.table = None)>"Remove"</button></p>
        <Select label="Response" options=responses value=Memo::new(move |_| choices().response) set=move |place| regression.choose(|choices| choices.response = place) />
        <input type="search" aria-label="Search for the response" placeholder="Search for another response" hidden=move || !is_long() bind:value=search />
        <Select label="Groups come from" options=options(&[(0, "the start of each name"), (1, "a fixed size"), (2, "a second file")]) value=kind set=set_kind />
        <div class="inline" hidden=move || kind.get() != 1>
            <NumberField label="Columns in a group" whole=true range=1.0..=f64::MAX value=size set=move |size: f64| regroup(Grouping::Size(size as usize)) />
        </div>
        <Show when=move || kind.get() == 2>
            <FilePicker title="Load the groups" hint="as rows of a name and its group, or one group for each predictor in order." add=move |files| regression.load_groups(files) />
        </Show>
        <button on:click=move |_| is_editing.set(true)>"Edit the groups"</button>
        {move || (gaps.get() > 0).then(|| view! {
            <Checkbox label=format!("Drop the {} with gaps", counted(gaps.get(), "row")) value=Memo::new(move |_| choices().drops_gaps) set=move |drops| regression.choose(|choices| choices.drops_gaps = drops) />
        })}
        <Show when=move || is_editing.get()>
            <Dialog title="Each column's group" close=move || is_editing.set(false)><GroupEditor regression /></Dialog>
        </Show>
    }
}

#[component]
fn GroupEditor(regression: Regression) -> impl IntoView {
    let (search, shown) = (RwSignal::new(String::new()), RwSignal::new(PAGE));
    let labels = Memo::new(move |_| {
        regression
            .request
            .read()
            .table
            .as_ref()
            .map(|table| table.choices.labels(&table.records))
            .unwrap_or_default()
    });
    let columns = Memo::new(move |_| {
        let (request, search) = (regression.request.read(), search.get().to_lowercase());
        let fields = request.table.iter().flat_map(|table| {
            table.records.fields.iter().enumerate().filter(|(place, _)| *place != table.choices.response)
        });
        fields
            .filter(|(_, field)| field.name.to_lowercase().contains(&search))
            .map(|(place, field)| (place, field.name.clone()))
            .collect::<Vec<_>>()
    });
    let field = move |(place, name): (usize, String)| {
        let set = move |label: String| {
            regression.choose(|choices| {
                choices.edits.retain(|(other, _)| *other != place);
                choices.edits.push((place, label));
            });
        };
        view! { <crate::widgets::TextField label=name value=Signal::derive(move || labels.read().get(place).cloned().unwrap_or_default()) set /> }
    };
    let left = move || columns.read().len().saturating_sub(shown.get());
    view! {
        <p class="aside">"Columns with the same label form a group. An empty label leaves the column out. A text column becomes an indicator for each value but its commonest."</p>
        <input type="search" aria-label="Search the columns" placeholder="Search" bind:value=search />
        <div class="read-options">{move || columns.get().into_iter().take(shown.get()).map(field).collect_view()}</div>
        <p hidden=move || left() == 0><button on:click=move |_| *shown.write() += 4 * PAGE>{move || format!("Show more ({} left)", grouped(left() as u64))}</button></p>
    }
}
