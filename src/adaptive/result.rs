//! What the adaptive estimator reports, all in the target's units.

use serde::{Deserialize, Serialize};

use crate::series::Cycle;
use crate::{Note, Numbers};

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

/// Whose step it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Origin {
    /// The target moved against its sources, or has none.
    Own,
    /// Both show it.
    Shared,
    /// The sources show it, and the target is too noisy, short or absent to tell.
    Sources,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Adaptive {
    /// The sum of `parts`.
    pub fit: Numbers,
    /// The fit's 95% band.
    pub lower: Numbers,
    pub upper: Numbers,
    /// The fit without its cycles and passing swings: the trend, with every step and bend.
    pub levels: Numbers,
    pub parts: Parts,
    /// For each bin, the probability that a new level starts there.
    pub change_probability: Numbers,
    /// The steps with a probability of a half or more.
    pub changes: Vec<Step>,
    pub bends: Vec<Shift>,
    pub noise_changes: Vec<NoiseChange>,
    pub moves: Vec<Move>,
    /// The bins whose values are outliers.
    pub outliers: Vec<usize>,
    pub cycles: Vec<Cycle>,
    pub course: Course,
    pub sources: Vec<Borrowed>,
    /// The relation that carries the most weight.
    pub relation: Relation,
    /// The weight of the hypotheses that use no source.
    pub alone: f64,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parts {
    /// The target's own course, with its own steps.
    pub trend: Numbers,
    pub cycle: Numbers,
    /// What the sources explain beyond cycles, their steps included. Its mean is 0.
    pub borrowed: Numbers,
}

/// What the level does between its steps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Course {
    Steady,
    Rising,
    Falling,
    Wandering,
}

/// A change of level, or of slope per bin.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shift {
    /// Its likeliest bin: the first of a new level, or the corner of a bend.
    pub index: usize,
    /// That it happened from `earliest` to `latest`.
    pub probability: f64,
    pub earliest: usize,
    pub latest: usize,
    pub before: f64,
    pub after: f64,
    /// The 95% interval of `after − before` reaches this far either way.
    pub margin: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub shift: Shift,
    pub origin: Origin,
    /// Of the level before, in a series that is never negative.
    pub percent: Option<f64>,
}

/// A change in the noise's standard deviation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NoiseChange {
    pub index: usize,
    pub before: f64,
    pub after: f64,
}

/// A large move that is no step, as it is gradual or soon undone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    /// Its first and last bins, and the one at which it had gone furthest.
    pub first: usize,
    pub last: usize,
    pub peak: usize,
    /// How far that was.
    pub size: f64,
    /// Whether the series came back by `last`.
    pub returns: bool,
}

/// What was taken from one source.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Borrowed {
    /// Its share of the estimate in each bin. Empty where it has none anywhere.
    pub by_bin: Numbers,
    /// The mean of that.
    pub weight: f64,
    /// Whether it has a tenth of the most used source's weight, and the target alone does not carry the estimate.
    pub is_kept: bool,
    /// Whether it moves against the target.
    pub is_opposed: bool,
    /// By how many bins it moves before the target.
    pub lead: isize,
}

impl Shift {
    pub fn size(&self) -> f64 {
        self.after - self.before
    }
}

impl std::ops::Deref for Step {
    type Target = Shift;

    fn deref(&self) -> &Shift {
        &self.shift
    }
}
