//! terrace's own estimator: an average over many accounts of how the target relates to its sources.
//!
//! *Guides* are guesses at the target's shape, made from the sources. A *candidate* is one way in which
//! the target may follow one guide, or none. Each is weighed by how well it foresees the target.

mod agreement;
mod bases;
mod blend;
mod candidate;
mod changes;
mod consensus;
mod guide;
mod levels;
mod noise;
mod prepared;
mod regression;
mod rescaled;

use serde::{Deserialize, Serialize};

use crate::series::Panel;
use crate::{Note, Numbers};
pub use changes::ProbableChange;
use prepared::Prepared;

/// How the target relates to its sources.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Relation {
    /// No source helped.
    Alone,
    Equal,
    NearlyEqual,
    EqualInPlaces,
    /// It follows them once they are brought to its units.
    Rescaled,
    /// It follows them in part, and also moves on its own.
    Partly,
    /// It changes when they do, by amounts of its own.
    SameDates,
}

/// Whether to prune. Exact work is quadratic, and is there to measure the pruning against.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Effort {
    #[default]
    Pruned,
    Exact,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adaptive {
    pub fit: Numbers,
    /// The 95% band.
    pub lower: Numbers,
    pub upper: Numbers,
    /// The fit without its drifts and swings: the levels that the changes are between.
    pub steps: Numbers,
    /// For each bin, the probability that a new level starts there.
    pub change_probability: Numbers,
    /// Those with a probability of a half or more.
    pub changes: Vec<ProbableChange>,
    /// The bins whose values are outliers.
    pub outliers: Vec<usize>,
    pub sources: Vec<Borrowed>,
    /// The relation that carries the most weight.
    pub relation: Relation,
    /// The weight of the candidates that use no source.
    pub alone: f64,
    /// Whether the fit drifts or swings well away from `steps`.
    pub wanders: bool,
    pub notes: Vec<Note>,
}

/// What was taken from one source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Borrowed {
    /// Its share of the estimate in each bin. Empty where it has none anywhere.
    pub by_bin: Numbers,
    /// The mean of that.
    pub weight: f64,
    /// Whether it has a tenth of the most used source's weight, and the target alone does not carry the estimate.
    pub is_kept: bool,
}

/// `progress` hears the share done. Nothing here is random.
pub fn estimate(panel: &Panel, effort: Effort, progress: &mut dyn FnMut(f64)) -> Adaptive {
    let prepared = Prepared::new(panel, effort, &mut |done| progress(0.15 * done));
    let mut guides = consensus::guides(&prepared, &mut |done| progress(0.15 + 0.35 * done));
    guides.extend(rescaled::guides(&prepared, &mut |done| progress(0.5 + 0.15 * done)));
    let bases = bases::all(&prepared, &guides);
    let candidates = bases::candidates(&prepared, &bases, &mut |done| progress(0.65 + 0.25 * done));
    blend::blend(&prepared, &candidates, &mut |done| progress(0.9 + 0.1 * done))
}
