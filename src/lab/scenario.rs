use serde::{Deserialize, Serialize};

/// How to simulate a target and its sources. The default is Wang and Yu's Scenario 1, Configuration 1,
/// at their starred settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct Scenario {
    pub shape: Shape,
    /// γ: scales the levels.
    pub signal: f64,
    /// n₀: the target's length.
    pub bins: usize,
    /// K.
    pub sources: usize,
    /// The length of a source, or of the longest.
    pub points: usize,
    pub lengths: Lengths,
    /// a: how many sources are informative. They come first.
    pub informative: usize,
    pub deviations: Deviations,
    /// α or σ: how far an informative source deviates.
    pub deviation: f64,
    /// H: the share of a source's points that deviate.
    pub share: f64,
    pub placement: Placement,
    pub others: Others,
    pub noise: Noise,
    /// The AR(1) coefficient of every series' noise.
    pub autocorrelation: f64,
    /// Added to all of the first source.
    pub pull: f64,
}

/// The target's signal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Shape {
    /// The paper's Scenario 1: nine evenly spaced changes.
    Even,
    /// Its Scenario 2: the same levels, unevenly spaced.
    Uneven,
    /// This many changes at random places, between normal levels of standard deviation 2.6 γ.
    Random(usize),
    /// Two periods of a sine.
    Smooth,
    /// These levels, spread evenly over the span. γ does not scale them.
    Drawn(Vec<f64>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Lengths {
    Equal,
    /// Each is shorter than the one before by a tenth of the first, as in the paper's Figure 2.
    Falling,
    /// Random lengths, and noise from 0.5 to 8.
    Mixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Deviations {
    /// Configuration 1: a deviating point is shifted by α, or by 3 if its source is not informative.
    Shifted,
    /// Configuration 2: it gets normal noise of size σ, or of 4.
    Scattered,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Placement {
    /// As in the authors' code.
    Random,
    /// The first points, as in their text.
    Leading,
}

/// What the sources that are not informative are like.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Others {
    /// They deviate further, as in the paper.
    Deviating,
    /// Each is shifted by 2 or 3 along its own quarter of the span.
    Quarters,
    /// They lack a bump of 3, a tenth of the span long, that the target has.
    LackBump,
    /// They are 1 higher.
    Offset,
    OtherUnits,
    /// They change when the target does, but to levels of their own.
    SameDates,
    /// Each has a signal of its own.
    Unrelated,
    /// They share one signal that is not the target's.
    OneUnrelated,
}

/// Every kind has mean 0 and variance 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Noise {
    Normal,
    /// Student's t with 3 degrees of freedom.
    Heavy,
    /// Exponential.
    Skewed,
    /// Normal, and four times as large along a third of the span.
    Uneven,
    /// Normal, growing fivefold along the span.
    Growing,
}

impl Default for Scenario {
    fn default() -> Self {
        Self::STARRED
    }
}

impl Scenario {
    pub const STARRED: Self = Self {
        shape: Shape::Even,
        signal: 0.5,
        bins: 100,
        sources: 20,
        points: 200,
        lengths: Lengths::Equal,
        informative: 10,
        deviations: Deviations::Shifted,
        deviation: 0.5,
        share: 0.2,
        placement: Placement::Random,
        others: Others::Deviating,
        noise: Noise::Normal,
        autocorrelation: 0.0,
        pull: 0.0,
    };

    /// The 104 settings of the paper's sweeps, over both scenarios, configurations and placements.
    pub fn paper_cells() -> Vec<Self> {
        let mut cells = Vec::new();
        for shape in [Shape::Even, Shape::Uneven] {
            for deviations in [Deviations::Shifted, Deviations::Scattered] {
                for placement in [Placement::Random, Placement::Leading] {
                    let starred = Self::starred(shape.clone(), deviations, placement);
                    for step in [1.0, 3.0, 4.0] {
                        cells.push(Self { deviation: starred.deviation * step / 2.0, ..starred.clone() });
                        cells.push(Self { share: step / 10.0, ..starred.clone() });
                        cells.push(Self { informative: 5 * step as usize, ..starred.clone() });
                        cells.push(Self { signal: step / 4.0, ..starred.clone() });
                    }
                    cells.push(starred);
                }
            }
        }
        cells
    }

    /// The paper's starred settings for a configuration.
    pub fn starred(shape: Shape, deviations: Deviations, placement: Placement) -> Self {
        let deviation = if deviations == Deviations::Shifted { 0.5 } else { 1.0 };
        Self { shape, deviations, deviation, placement, ..Self::STARRED }
    }
}
