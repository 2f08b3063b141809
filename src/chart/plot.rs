use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Align, Ink};
use crate::analysis::Trace;

/// A chart. Layers are drawn in order, and the named ones make the legend.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plot {
    pub x: Axis,
    pub y: Axis,
    pub layers: Vec<Layer>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Axis {
    pub ticks: Ticks,
    /// `None` fits the axis to the layers.
    pub range: Option<Range<f64>>,
    pub label: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Ticks {
    #[default]
    Linear,
    Whole,
    /// From 0 to 1, as percents at the two ends.
    Share,
    Log,
    Time,
    /// An undated series' points, counted from 1.
    Points,
    /// Name `i` stands between `i` and `i + 1`. A y axis of names runs downwards.
    /// What follows a tab in a name is never cut short.
    Names(Vec<String>),
    Hidden,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Layer {
    pub mark: Mark,
    pub ink: Ink,
    pub opacity: f64,
    /// Of a line, or the radius of a dot. A line of width 0 is the thinnest there is, and the quickest.
    pub width: f64,
    pub is_dashed: bool,
    /// Whether an axis with no range must reach around it.
    pub is_framed: bool,
    pub name: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Mark {
    Line(Trace),
    /// Each level holds up to the next `x`. The last point only ends the one before it.
    Steps(Trace),
    /// Dots in time order, which become a line where they crowd.
    Dots(Trace),
    /// The area between two sets of steps.
    Band {
        low: Trace,
        high: Trace,
    },
    /// Bars from zero, each at least `cutoff` in size.
    Spikes {
        trace: Trace,
        cutoff: f64,
    },
    Scatter(Vec<(f64, f64)>, Shape),
    Cells(Vec<Cell>),
    Vertical(f64),
    Horizontal(f64),
    /// Text beside a point, or beside the top of the plot where `y` is `None`.
    Label {
        x: f64,
        y: Option<f64>,
        text: String,
        align: Align,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Disc,
    Ring,
    Cross,
}

/// A filled rectangle, at least one pixel each way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cell {
    pub x: Range<f64>,
    pub y: Range<f64>,
    pub strength: f64,
}

impl Axis {
    pub fn new(ticks: Ticks, label: impl Into<String>) -> Self {
        let range = if let Ticks::Names(names) = &ticks { Some(0.0..names.len() as f64) } else { None };
        Self { ticks, range, label: label.into() }
    }

    pub fn over(self, range: Range<f64>) -> Self {
        Self { range: Some(range), ..self }
    }
}

impl Mark {
    pub fn inked(self, ink: Ink) -> Layer {
        let width = if matches!(self, Self::Dots(_) | Self::Scatter(..)) { 2.5 } else { 1.0 };
        let is_framed = !matches!(self, Self::Vertical(_) | Self::Label { .. });
        Layer { mark: self, ink, opacity: 1.0, width, is_dashed: false, is_framed, name: None }
    }
}

impl Layer {
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub fn sized(self, width: f64) -> Self {
        Self { width, ..self }
    }

    pub fn faded(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }

    pub fn dashed(self, is_dashed: bool) -> Self {
        Self { is_dashed, ..self }
    }

    pub fn unframed(self) -> Self {
        Self { is_framed: false, ..self }
    }
}
