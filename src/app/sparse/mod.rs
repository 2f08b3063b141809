//! The Sparse screen: a grouped design in, a map of coefficients out.

mod data;
mod iterations;
mod rates;
mod results;
mod study;

use leptos::prelude::*;
use terrace::export::{script, sparse_methods};
use terrace::sparse::{SparseReport, SparseRequest};
use terrace::worker::{Attached, LabelsJob, RecordsJob, SparseJob, Subject};

use crate::lasting::{LastingMemo, LastingSignal};
use crate::link::{Activity, Link};
use crate::loading::Offered;
use crate::route::{Route, Tabs};
use crate::shared::Shared;
use crate::store::Store;
use crate::study::StudyRun;
use crate::takeaway::{Dossier, offer};

/// The screen's data, and the files on their way to it.
#[derive(Clone, Copy)]
struct Regression {
    store: Store,
    request: LastingMemo<SparseRequest>,
    records: Link<RecordsJob>,
    labels: Link<LabelsJob>,
    /// How many of the table's rows have a gap, as of the last fit.
    gaps: LastingSignal<usize>,
    refusal: LastingSignal<Option<String>>,
}

impl Regression {
    fn new(store: Store) -> Self {
        let request = LastingMemo::new(move |_| store.with(|workspace| (*workspace.sparse).clone()));
        Self {
            store,
            request,
            records: Link::new(),
            labels: Link::new(),
            gaps: LastingSignal::new(0),
            refusal: LastingSignal::default(),
        }
    }

    fn edit(self, change: impl FnOnce(&mut SparseRequest)) {
        self.store.edit(|workspace| change(std::sync::Arc::make_mut(&mut workspace.sparse)));
    }

    /// Reads the first of `files` as the table.
    fn load(self, files: Vec<Offered>) {
        let Some((name, file)) = files.into_iter().next() else { return };
        self.records.send(RecordsJob(Attached(file)), move |result| {
            self.records.stop(Activity::Idle);
            self.refusal.set(
                result.as_ref().err().map(|failure| format!("{name} was not loaded. {}", failure.message)),
            );
            if let Ok(records) = result {
                self.edit(|request| request.load(name, records));
            }
        });
    }
}

/// A file that is being read goes on while other screens are shown.
pub fn screen(route: Route, store: Store, dropped: RwSignal<Vec<Offered>, LocalStorage>) -> ViewFn {
    let regression = Regression::new(store);
    Effect::new(move || {
        dropped.track();
        regression.load(std::mem::take(&mut dropped.write_untracked()));
    });
    (move || view! { <SparseScreen route regression /> }).into()
}

#[component]
fn SparseScreen(route: Route, regression: Regression) -> impl IntoView {
    let (tab, run) = (Memo::new(move |_| route.part(1)), StudyRun::new());
    let links = [("", "Fit"), ("study", "Study"), ("rates", "Rates")]
        .map(|(name, title)| (name.to_owned(), title, format!("#/sparse/{name}")));
    view! {
        <div class="subhead"><Tabs label="Parts of the Sparse screen" current=tab links=links.to_vec() /></div>
        {move || match tab.get().as_str() {
            "study" => view! { <study::SparseStudy regression run /> }.into_any(),
            "rates" => view! { <rates::Rates /> }.into_any(),
            _ => view! { <FitTab regression /> }.into_any(),
        }}
    }
}

#[component]
fn FitTab(regression: Regression) -> impl IntoView {
    let (link, report, problem) =
        (Link::<SparseJob>::new(), RwSignal::new(None::<Shared<SparseReport>>), RwSignal::new(None));
    Effect::new(move || {
        link.drop_long_job();
        link.send(SparseJob(regression.request.get()), move |answer| {
            regression.gaps.set(answer.as_ref().map_or(0, |answer| answer.gaps));
            let result = answer.and_then(|answer| answer.report);
            problem.set(result.as_ref().err().map(|failure| failure.message.clone()));
            result.into_iter().for_each(|fresh| report.set(Some(Shared::new(fresh))));
        });
    });
    offer(move || {
        let (report, request) =
            (report.get().filter(|_| problem.read().is_none())?, regression.request.get());
        let read = request.table.iter().map(|table| {
            (
                "How the file was read",
                [table.name.clone()]
                    .into_iter()
                    .chain(table.records.notes.iter().map(|note| note.message.clone()))
                    .collect(),
            )
        });
        let sections = read.chain([("Methods", sparse_methods(&report))]).collect();
        let dossier = Dossier {
            answer: report.headline(),
            sections,
            script: script::of_sparse(&request),
            sheets: Vec::new(),
        };
        Some(dossier.with_sheet("Coefficients", Subject::Coefficients(report.0)))
    });
    let is_busy = move || {
        [link.activity, regression.records.activity, regression.labels.activity]
            .iter()
            .any(|activity| matches!(*activity.read(), Activity::Working(_)))
    };
    let is_stale = move || problem.read().is_some() || *link.activity.read() == Activity::Cancelled;
    view! {
        <main class="screen two answer-first" class:stale=is_stale aria-busy=move || is_busy().to_string()>
            <data::SparsePanel regression report />
            <results::Results regression report problem link />
        </main>
    }
}

/// What a reader must know before comparing anything here with the paper.
#[component]
fn Provenance() -> impl IntoView {
    view! {
        <p class="aside provenance">
            "After Li, Zhang and Yin, and the adaptive follow-up by Zhang, Li, Liu and Yin. Our copy of the first paper lacks its formulas. So DSIHT's rank rule, the sums in the rates and two of the rates are our reconstructions, and DSIHT's refit and its constant are our own, as is the averaged method. Nothing here reproduces that paper's figures."
        </p>
    }
}
