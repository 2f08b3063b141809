//! The adaptive estimator, as a request's answer.

use serde::{Deserialize, Serialize};

use super::{AnalysisError, Progress, Request};
use crate::Note;
use crate::adaptive::{self, Adaptive, Borrowed, Relation};
use crate::series::Panel;
use crate::wording::{counted, listed};

/// The map of sources has this many cells at most.
const MAP_CELLS: usize = 40_000;

/// The adaptive fit, with the panel that it was made on.
#[derive(Clone, Debug)]
pub struct AdaptiveEstimate {
    pub panel: Panel,
    pub fit: Adaptive,
}

/// What a screen is told. A source's `by_bin` may be averaged over equal runs of bins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdaptiveView {
    pub fit: Adaptive,
    /// How the target relates to its sources, in a sentence.
    pub relation: String,
    /// All that was found besides the steps.
    pub account: Vec<Note>,
}

impl Request {
    /// The series on the target's bins, once it is known that the adaptive estimator can fit them as asked.
    pub(super) fn adaptive_panel(&self) -> Result<Panel, AnalysisError> {
        let (panel, value) =
            (Panel::new(&self.target, &self.sources, &self.framing)?, self.structure.min_size);
        if !(value.is_finite() && value >= 0.0) {
            return Err(AnalysisError::Setting {
                name: "minSize",
                value,
                range: "finite and not negative".to_owned(),
            });
        }
        adaptive::hidden_cycle(&panel, &self.structure)
            .map_or(Ok(panel), |cycle| Err(AnalysisError::HiddenCycle(cycle)))
    }
}

/// The default estimator. The request's `settings` are the paper's, and do not bear on it.
pub fn adaptive(request: &Request, progress: Progress) -> Result<AdaptiveEstimate, AnalysisError> {
    let panel = request.adaptive_panel()?;
    let fit =
        adaptive::fit(&panel, &request.structure, &mut |done| progress("Weighing the sources", done)).report;
    Ok(AdaptiveEstimate { panel, fit })
}

impl Borrowed {
    /// "Orders (2 periods ahead, moving the other way)".
    fn describe(&self, name: &str) -> String {
        let side = if self.lead > 0 { "ahead" } else { "behind" };
        let lead =
            (self.lead != 0).then(|| format!("{} {side}", counted(self.lead.unsigned_abs(), "period")));
        let ways: Vec<String> =
            lead.into_iter().chain(self.is_opposed.then(|| "moving the other way".to_owned())).collect();
        if ways.is_empty() { name.to_owned() } else { format!("{name} ({})", ways.join(", ")) }
    }
}

impl AdaptiveEstimate {
    pub fn relation(&self) -> String {
        let mut kept: Vec<_> = self
            .fit
            .sources
            .iter()
            .zip(&self.panel.sources)
            .filter(|(borrowed, _)| borrowed.is_kept)
            .collect();
        kept.sort_by(|a, b| b.0.weight.total_cmp(&a.0.weight));
        let names = listed(
            &kept.iter().map(|(borrowed, source)| borrowed.describe(&source.series.name)).collect::<Vec<_>>(),
            3,
        );
        match self.fit.relation {
            _ if self.panel.sources.is_empty() => {
                "There are no sources, so this is the target alone.".to_owned()
            }
            Relation::Alone => "No source helped, so the estimate rests on the target alone.".to_owned(),
            Relation::Equal => format!("The target's level matches that of {names}."),
            Relation::NearlyEqual => format!("The target's level nearly matches that of {names}."),
            Relation::EqualInPlaces => {
                format!("The target moves with {names}, but sits apart for some or all of the span.")
            }
            Relation::Rescaled => format!("The target follows {names}, rescaled to its units."),
            Relation::Partly => format!("The target partly follows {names}, and also moves on its own."),
            Relation::SameDates => {
                format!("The target changes at the same times as {names}, by its own amounts.")
            }
        }
    }

    pub fn notes(&self) -> Vec<Note> {
        self.panel
            .notes()
            .chain(self.fit.account(&self.panel.bins))
            .chain([Note::new("relation", self.relation())])
            .collect()
    }

    pub fn view(mut self) -> AdaptiveView {
        let (relation, account) = (self.relation(), self.fit.account(&self.panel.bins));
        let columns = MAP_CELLS / self.fit.sources.len().clamp(20, 100);
        for source in self.fit.sources.iter_mut().filter(|source| source.by_bin.len() > columns) {
            let edge = |column: usize| (column as u64 * source.by_bin.len() as u64 / columns as u64) as usize;
            let runs = (0..columns).map(|column| &source.by_bin[edge(column)..edge(column + 1)]);
            source.by_bin = runs.map(|run| run.iter().sum::<f64>() / run.len() as f64).collect();
        }
        AdaptiveView { fit: self.fit, relation, account }
    }
}
