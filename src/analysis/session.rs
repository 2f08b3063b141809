use std::sync::Arc;

use super::fitting::Fitter;
use super::selection::Selector;
use super::stage::Stage;
use super::{
    AnalysisError, Answer, DeviationView, Estimator, Fit, Outcome, PanelView, Progress, Report, Request,
    Selection, Settings, Tuning,
};
use crate::Note;
use crate::series::{Framing, Input, Panel};
use crate::solve::Penalty;
use crate::transfer::{Scale, ScaledPanel};

/// The chosen estimator's fit, and what led to it.
#[derive(Clone, Debug)]
pub struct Estimate {
    pub scaled: Arc<ScaledPanel>,
    pub selection: Selection,
    pub fit: Fit,
}

impl Estimate {
    /// Every note on the series, their scaling and the fit.
    pub fn notes(&self) -> Vec<Note> {
        self.scaled.panel.notes().chain(self.scaled.note.clone()).chain(self.fit.notes.clone()).collect()
    }
}

/// Answers requests, reusing each stage that the request before left valid.
#[derive(Debug, Default)]
pub struct Session {
    panel: Stage<(Input, Vec<Input>, Framing), Panel>,
    scaled: Option<Scaled>,
}

/// All that depends on one scaling of one panel.
#[derive(Debug)]
pub(super) struct Scaled {
    scale: Scale,
    panel: Arc<ScaledPanel>,
    selector: Selector,
    fitter: Fitter,
    panel_view: Stage<(), PanelView>,
    deviation_view: Stage<(), DeviationView>,
}

impl Scaled {
    pub fn new(panel: Arc<Panel>, scale: Scale) -> Self {
        let (selector, fitter, panel_view, deviation_view) = Default::default();
        Self {
            scale,
            panel: Arc::new(ScaledPanel::new(panel, scale)),
            selector,
            fitter,
            panel_view,
            deviation_view,
        }
    }

    pub fn estimate(&mut self, settings: &Settings, progress: Progress) -> Result<Estimate, AnalysisError> {
        let borrow = &settings.estimator.borrow;
        let selection = self.selector.select(&self.panel, settings, borrow.needs_selection(), progress)?;
        let fit = self.fitter.fit(
            &self.panel,
            (&settings.estimator, selection.set(borrow)),
            settings,
            false,
            progress,
        )?;
        Ok(Estimate { scaled: self.panel.clone(), selection, fit })
    }
}

impl Session {
    /// Fits the chosen estimator, and does no other work.
    pub fn estimate(&mut self, request: &Request, progress: Progress) -> Result<Estimate, AnalysisError> {
        self.prepare(request, progress)?.estimate(&request.settings, progress)
    }

    /// Everything that a screen shows. With `hold`, each λ stays as it was and no tuning is done.
    pub fn report(
        &mut self,
        request: &Request,
        hold: bool,
        progress: Progress,
    ) -> Result<Report, AnalysisError> {
        let settings = &request.settings;
        let Scaled { panel: scaled, selector, fitter, panel_view, deviation_view, .. } =
            self.prepare(request, progress)?;
        let selection = selector.select(scaled, settings, true, progress)?;
        let mut fit = |estimator: &Estimator| {
            fitter.fit(scaled, (estimator, selection.set(&estimator.borrow)), settings, hold, progress)
        };
        let chosen = fit(&settings.estimator)?;
        let overlays = settings
            .overlays
            .iter()
            .filter(|overlay| **overlay != settings.estimator)
            .map(&mut fit)
            .collect::<Result<_, _>>()?;
        // Cross-validated l1 makes dozens of small steps, so the paper's answer always comes from l0.
        let counted = Estimator { borrow: settings.estimator.borrow.clone(), penalty: Penalty::L0 };
        let answer = match (!settings.is_adaptive).then(|| fit(&counted)).transpose()? {
            Some(fit) => {
                Some(Answer::new(&fitter.problem(scaled, &fit.sources, Penalty::L0, settings)?.pooled, fit))
            }
            None => None,
        };

        let problem = fitter.problem(scaled, &chosen.sources, chosen.estimator.penalty, settings)?;
        let tuning = (!hold).then(|| problem.tuning.get((), || Tuning::new(&mut problem.tuner, progress)));
        let steady = (!hold).then(|| problem.tuner.lambdas_with(chosen.steps.changes().len()));
        Ok(Report {
            panel: panel_view.get((), || PanelView::new(scaled)),
            deviations: deviation_view.get((), || DeviationView::new(scaled)),
            tuning,
            outcome: Outcome { selection, chosen, overlays, answer, steady },
        })
    }

    fn prepare(&mut self, request: &Request, progress: Progress) -> Result<&mut Scaled, AnalysisError> {
        let Request { target, sources, framing, settings, .. } = request;
        let panel = self.panel.try_get((target.clone(), sources.clone(), *framing), || {
            self.scaled = None;
            progress("Lining up the series", 0.0);
            Panel::new(target, sources, framing)
        })?;
        settings.check(panel.bins.len(), sources.len())?;
        self.scaled.take_if(|known| known.scale != settings.scale);
        Ok(self.scaled.get_or_insert_with(|| Scaled::new(panel, settings.scale)))
    }
}
