//! One running analysis: its settings go to a worker, and its reports come back to the views.

use std::{ops::Range, sync::Arc};

use leptos::prelude::*;
use terrace::Numbers;
use terrace::analysis::{
    AdaptiveView, DeviationView, Outcome, PanelView, ReportUpdate, Request, Settings, Tuning,
};
use terrace::worker::{AdaptiveJob, Cause, Failure, FitJob};

use crate::display::Display;
use crate::lasting::{LastingMemo, LastingSignal};
use crate::link::{Activity, Link};
use crate::shared::Shared;

/// With more bins than this, tuning λ afresh at each move of τ would hold up the drag.
const HOLD_FROM_BINS: usize = 1_500;

type Part<T> = LastingSignal<Option<Shared<T>>>;

#[derive(Clone, Copy)]
pub struct Analysis {
    pub request: Signal<Option<Request>>,
    /// The request without its settings: all that the adaptive estimator depends on.
    pub data: LastingMemo<Option<Shared<Request>>>,
    pub settings: Signal<Settings>,
    set_settings: Callback<Settings>,
    pub panel: Part<PanelView>,
    pub deviations: Part<DeviationView>,
    pub tuning: Part<Tuning>,
    pub outcome: Part<Outcome>,
    pub failure: LastingSignal<Option<Failure>>,
    pub link: Link<FitJob>,
    pub slow_link: Link<AdaptiveJob>,
    /// Whether what follows the first chart may be fetched.
    pub is_under_way: LastingMemo<bool>,
    /// The two workers answer at their own pace, so each result keeps the data that it is about.
    panel_data: Part<Request>,
    adaptive: LastingSignal<Option<(Shared<Request>, Shared<AdaptiveView>)>>,
    /// The true signal, where it is known.
    pub truth: Signal<Option<Numbers>>,
    /// The stretch of time that every time chart shows, unless it is all of it.
    pub zoom: LastingSignal<Option<Range<f64>>>,
    pub is_dragging_tau: LastingSignal<bool>,
    pub again: Trigger,
}

impl Analysis {
    pub fn new(
        request: Signal<Option<Request>>,
        settings: Signal<Settings>,
        set_settings: Callback<Settings>,
    ) -> Self {
        let data = LastingMemo::new(move |last: Option<&Option<Shared<Request>>>| {
            let bare = Request { settings: Settings::default(), ..request.get()? };
            last.cloned().flatten().filter(|last| **last == bare).or_else(|| Some(Shared::new(bare)))
        });
        let (link, failure) = (Link::new(), LastingSignal::default());
        // The first chart has the connection to itself, unless it is slow to come.
        let display = use_context::<Display>();
        let is_under_way = LastingMemo::new(move |last: Option<&bool>| {
            last == Some(&true)
                || display.is_none_or(|display| display.has_painted.get())
                || failure.with(Option::is_some)
                || matches!(*link.activity.read(), Activity::Working(Some(_)))
        });
        let analysis = Self {
            is_under_way,
            request,
            data,
            slow_link: Link::new(),
            panel_data: Part::default(),
            adaptive: LastingSignal::default(),
            truth: Signal::stored(None),
            settings,
            set_settings,
            panel: Part::default(),
            deviations: Part::default(),
            tuning: Part::default(),
            outcome: Part::default(),
            failure,
            link,
            zoom: LastingSignal::default(),
            is_dragging_tau: LastingSignal::new(false),
            again: Trigger::new(),
        };
        let is_large =
            move || analysis.panel.read().as_ref().is_some_and(|panel| panel.bins.len() > HOLD_FROM_BINS);
        let hold = Memo::new(move |_| analysis.is_dragging_tau.get() && is_large());
        Effect::new(move |last: Option<Option<Shared<Request>>>| {
            analysis.again.track();
            if last.is_some_and(|last| last != data.get()) {
                analysis.link.drop_long_job();
            } else {
                analysis.link.drop_slow_job();
            }
            analysis.ask(request.get().zip(data.get()), hold.get());
            data.get()
        });
        Effect::new(move || {
            analysis.again.track();
            analysis.ask_adaptive(data.get().filter(|_| is_under_way.get()));
        });
        analysis
    }

    fn ask(self, request: Option<(Request, Shared<Request>)>, hold: bool) {
        let Some((request, data)) = request else { return self.clear() };
        self.link.send(FitJob { request, hold }, move |result| match result {
            Ok(update) => {
                self.panel_data.maybe_update(|known| known.replace(data) != *known);
                self.show(update);
            }
            Err(failure) => self.failure.set(Some(failure)),
        });
    }

    fn ask_adaptive(self, data: Option<Shared<Request>>) {
        self.slow_link.drop_long_job();
        let Some(data) = data else { return self.slow_link.stop(Activity::Idle) };
        self.slow_link.send(AdaptiveJob((*data).clone()), move |result| match result {
            Ok(view) => self.adaptive.set(Some((data, Shared::new(view)))),
            // The other worker reports what is wrong with the data.
            Err(failure) if failure.cause == Cause::Worker => self.failure.set(Some(failure)),
            Err(_) => {}
        });
    }

    /// The adaptive estimate, once it has caught up with the panel on show.
    pub fn adaptive(self) -> Option<(Shared<PanelView>, Shared<AdaptiveView>)> {
        let (data, view) = self.adaptive.get()?;
        self.panel.get().zip((Some(data) == self.panel_data.get()).then_some(view))
    }

    /// A memo that keeps its last value while the next is on its way, so that nothing jumps.
    pub fn held<T: Clone + Default + PartialEq + Send + Sync + 'static>(
        self,
        value: impl Fn() -> Option<T> + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |last: Option<&T>| value().or(last.cloned()).unwrap_or_default())
    }

    /// What the workers are doing. The paper's fit comes first.
    pub fn activity(self) -> Activity {
        Some(self.link.activity.get())
            .filter(|activity| *activity != Activity::Idle)
            .unwrap_or_else(|| self.slow_link.activity.get())
    }

    pub fn is_busy(self) -> bool {
        match self.activity() {
            Activity::Idle => !self.is_under_way.get() && self.data.read().is_some(),
            activity => activity != Activity::Cancelled,
        }
    }

    /// The outcome, unless the data has changed since.
    pub fn current_outcome(self) -> Option<Shared<Outcome>> {
        self.outcome.get().filter(|_| self.panel_data.get() == self.data.get())
    }

    pub fn cancel(self) {
        if self.link.is_busy() {
            self.link.stop(Activity::Cancelled);
        }
        if self.slow_link.is_busy() {
            self.slow_link.stop(Activity::Cancelled);
        }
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
