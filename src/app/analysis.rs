//! One running analysis: its settings go to a worker, and its reports come back to the views.

use std::{ops::Range, sync::Arc};

use leptos::prelude::*;
use terrace::analysis::{DeviationView, Outcome, PanelView, ReportUpdate, Request, Settings, Tuning};
use terrace::worker::{Failure, FitJob};

use crate::link::{Activity, Link};
use crate::shared::Shared;

/// With more bins than this, tuning λ afresh at each move of τ would hold up the drag.
const HOLD_FROM_BINS: usize = 1_500;

type Part<T> = RwSignal<Option<Shared<T>>>;

#[derive(Clone, Copy)]
pub struct Analysis {
    pub settings: Signal<Settings>,
    set_settings: Callback<Settings>,
    pub panel: Part<PanelView>,
    pub deviations: Part<DeviationView>,
    pub tuning: Part<Tuning>,
    pub outcome: Part<Outcome>,
    pub failure: RwSignal<Option<Failure>>,
    pub link: Link<FitJob>,
    /// The stretch of time that every time chart shows, unless it is all of it.
    pub zoom: RwSignal<Option<Range<f64>>>,
    pub is_dragging_tau: RwSignal<bool>,
    pub again: Trigger,
}

impl Analysis {
    pub fn new(
        request: Signal<Option<Request>>,
        settings: Signal<Settings>,
        set_settings: Callback<Settings>,
    ) -> Self {
        let analysis = Self {
            settings,
            set_settings,
            panel: Part::default(),
            deviations: Part::default(),
            tuning: Part::default(),
            outcome: Part::default(),
            failure: RwSignal::default(),
            link: Link::new(),
            zoom: RwSignal::default(),
            is_dragging_tau: RwSignal::new(false),
            again: Trigger::new(),
        };
        let is_large =
            move || analysis.panel.read().as_ref().is_some_and(|panel| panel.bins.len() > HOLD_FROM_BINS);
        let hold = Memo::new(move |_| analysis.is_dragging_tau.get() && is_large());
        Effect::new(move |last: Option<Option<Request>>| {
            analysis.again.track();
            let request = request.get();
            analysis.ask(request.clone(), last.flatten(), hold.get());
            request
        });
        analysis
    }

    fn ask(self, request: Option<Request>, last: Option<Request>, hold: bool) {
        let Some(request) = request else { return self.clear() };
        let is_other_data =
            last.is_some_and(|last| last.target != request.target || last.framing != request.framing);
        // A long job on other data is of no use, and the worker would forget its stages anyway.
        if is_other_data && matches!(*self.link.activity.read_untracked(), Activity::Working(Some(_))) {
            self.link.stop(Activity::Idle);
        }
        self.link.send(FitJob { request, hold }, move |result| match result {
            Ok(update) => self.show(update),
            Err(failure) => self.failure.set(Some(failure)),
        });
    }

    fn show(self, ReportUpdate { panel, deviations, tuning, outcome }: ReportUpdate) {
        fn replace<T: Send + Sync + 'static>(part: Part<T>, fresh: Option<Arc<T>>) {
            if fresh.is_some() {
                part.set(fresh.map(Shared));
            }
        }
        let span = |panel: &PanelView| panel.bins.span();
        if panel
            .as_deref()
            .is_some_and(|panel| Some(span(panel)) != self.panel.read_untracked().as_deref().map(span))
        {
            self.zoom.set(None);
        }
        replace(self.panel, panel);
        replace(self.deviations, deviations);
        replace(self.tuning, tuning);
        self.outcome.set(Some(Shared::new(outcome)));
        self.failure.maybe_update(|failure| failure.take().is_some());
    }

    fn clear(self) {
        self.link.stop(Activity::Idle);
        self.panel.set(None);
        self.deviations.set(None);
        self.tuning.set(None);
        self.outcome.set(None);
        self.failure.set(None);
    }

    pub fn edit(self, change: impl FnOnce(&mut Settings)) {
        let mut settings = self.settings.get_untracked();
        change(&mut settings);
        self.set_settings.run(settings);
    }

    /// A signal of one setting, which stays quiet while the others change.
    pub fn setting<T: PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&Settings) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| self.settings.with(&read))
    }

    pub fn report(self) -> Option<(Shared<PanelView>, Shared<Outcome>)> {
        self.panel.get().zip(self.outcome.get())
    }

    pub fn span(self) -> Option<Range<f64>> {
        self.zoom.get().or(self.panel.get().map(|panel| panel.bins.span()))
    }

    /// Whether what is on screen answers settings that have since been refused or cancelled.
    pub fn is_stale(self) -> bool {
        self.failure.read().is_some() || *self.link.activity.read() == Activity::Cancelled
    }
}
