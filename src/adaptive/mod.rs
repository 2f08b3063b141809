//! terrace's own estimator: the target's trend, cycles, steps and noise, fitted together with its sources.
//!
//! Each *hypothesis* is one way in which the target may relate to its sources, or to none, with a
//! [model](crate::model) of what is left. They are averaged by their evidence. See `docs/adaptive.md`.

mod agreement;
mod blend;
mod consensus;
mod copies;
mod design;
mod hypothesis;
mod listing;
mod moves;
mod noise;
mod origin;
mod pool;
mod regressors;
mod result;
mod sources;
mod steps;
mod target;
mod telling;

use serde::{Deserialize, Serialize};

use crate::model::Curve;
use crate::series::{Column, Cycle, Panel};
pub use result::*;
pub use sources::Sources;
use target::Target;

/// By default everything is found from the data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Structure {
    /// The only cycles to look for.
    pub cycles: Option<Vec<Cycle>>,
    /// Whether the level may slope, bend and wander between its steps.
    pub may_trend: bool,
    /// The least step worth listing, in the target's units.
    pub min_size: f64,
}

impl Default for Structure {
    fn default() -> Self {
        Self { cycles: None, may_trend: true, min_size: 0.0 }
    }
}

/// The fitted model.
pub struct Fitted {
    pub report: Adaptive,
    values: Curve,
    unit: f64,
}

/// Of one value of the target, noise included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    pub mean: f64,
    pub deviation: f64,
}

impl Fitted {
    /// What the target would read in `bin`, from its other values and the sources. To predict values that are
    /// held out, or yet to come, leave their bins empty.
    pub fn predict(&self, bin: usize) -> Option<Prediction> {
        let (mean, variance) = (self.values.mean.get(bin)?, self.values.variance.get(bin)?);
        Some(Prediction { mean: self.unit * mean, deviation: self.unit * variance.sqrt() })
    }
}

impl Sources<'_> {
    /// `target` must be on the sources' bins. `progress` hears the share done. Nothing here is random.
    pub fn fit(&self, target: &Column, structure: &Structure, progress: &mut dyn FnMut(f64)) -> Fitted {
        let target = Target::new(self.bins, target, structure);
        let weighed = hypothesis::weigh(&target, self, &mut |done| progress(0.8 * done));
        blend::blend(&target, self, weighed, structure, &mut |done| progress(0.8 + 0.2 * done))
    }
}

pub fn fit(panel: &Panel, structure: &Structure, progress: &mut dyn FnMut(f64)) -> Fitted {
    Sources::new(&panel.bins, &panel.sources).fit(&panel.target, structure, progress)
}

/// The first of `structure`'s cycles that the target's bins are too far apart, or too few, to show.
pub fn hidden_cycle(panel: &Panel, structure: &Structure) -> Option<Cycle> {
    let is_hidden = |&cycle: &Cycle| !crate::model::cycles::can_show(cycle, &panel.bins, panel.y());
    structure.cycles.iter().flatten().copied().find(is_hidden)
}
