use leptos::prelude::*;
use terrace::export::script;
use terrace::lab::{LabError, Study, Sweep};
use terrace::sparse::Knob;

use super::{Provenance, Regression, data::SimulationControls};
use crate::study::{StudyRun, StudyView, SweepFields};
use crate::widgets::{NumberField, Select};

#[component]
pub(super) fn SparseStudy(regression: Regression, run: StudyRun) -> impl IntoView {
    let (knob, trials) = (RwSignal::new(Knob::N), RwSignal::new(30));
    let knobs = Signal::stored(Knob::ALL.map(|knob| (knob, knob.about().0.to_owned())).to_vec());
    let start = move |values: Vec<f64>| {
        let request = regression.request.get();
        let sweeps = vec![Sweep::sparse(&request.simulation, knob.get(), &values)];
        let options = serde_json::json!({ "sweep": knob.get(), "values": values, "design": request.simulation, "trials": trials.get(), "seed": request.settings.seed });
        run.start(
            Ok::<_, LabError>(Study {
                title: "The methods compared".to_owned(),
                sweeps,
                trials: trials.get(),
                seed: request.settings.seed,
            }),
            script::of_study("sparseStudy", &options),
        );
    };
    view! {
        <main class="screen two" aria-busy=move || run.is_running.get().to_string()>
            <section class="side data" aria-label="Choose a study">
                <div class="group">
                    <h2>"Sweep one setting"</h2>
                    <Select label="Setting" options=knobs value=knob set=move |chosen| knob.set(chosen) />
                    <div class="inline">
                        <NumberField label="Trials" whole=true range=1.0..=10_000.0 value=Signal::derive(move || Some(trials.get() as f64)) set=move |count: f64| trials.set(count as usize) />
                    </div>
                    <SweepFields usual=Signal::derive(move || knob.get().about().2.to_vec()) start />
                </div>
                <SimulationControls regression />
            </section>
            <div class="fit sheets">
                <p class="lead" hidden=move || run.has_results()>"Run a sweep to compare the methods on simulated designs. DSIHT and the two baselines are told the true sparsity."</p>
                <StudyView run />
                <Provenance />
            </div>
        </main>
    }
}
