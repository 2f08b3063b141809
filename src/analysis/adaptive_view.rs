//! The adaptive estimator, as a request's answer.

use serde::{Deserialize, Serialize};

use super::advice::{Advice, advice};
use super::{AnalysisError, Progress, Request};
use crate::Note;
use crate::adaptive::{self, Adaptive, Effort, Relation};
use crate::series::Panel;
use crate::wording::listed;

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
    pub advice: Vec<Advice>,
}

/// The default estimator. It has no settings: only the request's series and framing count.
pub fn adaptive(request: &Request, progress: Progress) -> Result<AdaptiveEstimate, AnalysisError> {
    let panel = Panel::new(&request.target, &request.sources, &request.framing)?;
    let fit = adaptive::estimate(&panel, Effort::Pruned, &mut |done| progress("Weighing the sources", done));
    Ok(AdaptiveEstimate { panel, fit })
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
        let names = listed(&kept.iter().map(|(_, source)| &source.series.name).collect::<Vec<_>>(), 3);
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
        let advice =
            advice(&self.panel, &self.fit).into_iter().map(|advice| Note::new("transform", advice.message));
        self.panel
            .notes()
            .chain(self.fit.notes.clone())
            .chain([Note::new("relation", self.relation())])
            .chain(advice)
            .collect()
    }

    pub fn view(mut self) -> AdaptiveView {
        let (relation, advice) = (self.relation(), advice(&self.panel, &self.fit));
        let columns = MAP_CELLS / self.fit.sources.len().clamp(20, 100);
        for source in self.fit.sources.iter_mut().filter(|source| source.by_bin.len() > columns) {
            let edge = |column: usize| (column as u64 * source.by_bin.len() as u64 / columns as u64) as usize;
            let runs = (0..columns).map(|column| &source.by_bin[edge(column)..edge(column + 1)]);
            source.by_bin = runs.map(|run| run.iter().sum::<f64>() / run.len() as f64).collect();
        }
        AdaptiveView { fit: self.fit, relation, advice }
    }
}
