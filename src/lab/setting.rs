use serde::{Deserialize, Serialize};

use super::{Deviations, LabError, Scenario, Shape, within};

const MOST_VALUES: f64 = 2e6;
const MOST_LEVELS: f64 = 1000.0;

/// One of a scenario's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Setting {
    Signal,
    Bins,
    Sources,
    Points,
    Informative,
    Deviation,
    Share,
    Autocorrelation,
    Pull,
}

impl Setting {
    pub const ALL: [Self; 9] = [
        Self::Deviation,
        Self::Share,
        Self::Informative,
        Self::Signal,
        Self::Sources,
        Self::Points,
        Self::Bins,
        Self::Autocorrelation,
        Self::Pull,
    ];

    pub fn label(self, scenario: &Scenario) -> &'static str {
        match self {
            Self::Signal => "Signal strength, γ",
            Self::Bins => "Target length, n₀",
            Self::Sources => "Sources, K",
            Self::Points => "Source length, nₖ",
            Self::Informative => "Informative sources, a",
            Self::Deviation if scenario.deviations == Deviations::Shifted => "Their deviation, α",
            Self::Deviation => "Their deviation, σ",
            Self::Share => "Share that deviates, H",
            Self::Autocorrelation => "Autocorrelation",
            Self::Pull => "Shift of the first source",
        }
    }

    /// Its name in a script, and the least and most that it may be.
    pub fn limits(self) -> (&'static str, f64, f64) {
        match self {
            Self::Signal => ("signal", 0.0, 100.0),
            Self::Bins => ("bins", 2.0, 10_000.0),
            Self::Sources => ("sources", 0.0, 200.0),
            Self::Points => ("points", 1.0, 100_000.0),
            Self::Informative => ("informative", 0.0, 200.0),
            Self::Deviation => ("deviation", 0.0, 100.0),
            Self::Share => ("share", 0.0, 1.0),
            Self::Autocorrelation => ("autocorrelation", 0.0, 0.99),
            Self::Pull => ("pull", -100.0, 100.0),
        }
    }

    /// A slider's least, most and step.
    pub fn slider(self) -> (f64, f64, f64) {
        match self {
            Self::Signal | Self::Deviation => (0.0, 2.0, 0.05),
            Self::Bins => (10.0, 500.0, 10.0),
            Self::Sources | Self::Informative => (0.0, 40.0, 1.0),
            Self::Points => (100.0, 3000.0, 100.0),
            Self::Share => (0.0, 1.0, 0.05),
            Self::Autocorrelation => (0.0, 0.95, 0.05),
            Self::Pull => (-3.0, 3.0, 0.05),
        }
    }

    pub fn is_whole(self) -> bool {
        self.slider().2 >= 1.0
    }

    /// The values to sweep unless others are given: for the paper's four settings, its own.
    pub fn usual_values(self, scenario: &Scenario) -> Vec<f64> {
        let quarters = |most: f64| [1.0, 2.0, 3.0, 4.0].map(|step| most * step / 4.0).to_vec();
        match self {
            Self::Deviation if scenario.deviations == Deviations::Scattered => quarters(2.0),
            Self::Deviation | Self::Signal => quarters(1.0),
            Self::Share => vec![0.1, 0.2, 0.3, 0.4],
            Self::Informative => quarters(20.0),
            Self::Sources => quarters(40.0),
            Self::Points => vec![100.0, 200.0, 400.0, 800.0],
            Self::Bins => quarters(200.0),
            Self::Autocorrelation => vec![0.0, 0.25, 0.5, 0.75],
            Self::Pull => vec![0.0, 0.5, 1.0, 2.0],
        }
    }

    pub fn of(self, scenario: &Scenario) -> f64 {
        match self {
            Self::Signal => scenario.signal,
            Self::Bins => scenario.bins as f64,
            Self::Sources => scenario.sources as f64,
            Self::Points => scenario.points as f64,
            Self::Informative => scenario.informative as f64,
            Self::Deviation => scenario.deviation,
            Self::Share => scenario.share,
            Self::Autocorrelation => scenario.autocorrelation,
            Self::Pull => scenario.pull,
        }
    }

    pub fn set(self, scenario: &mut Scenario, value: f64) {
        let count = value.round() as usize;
        match self {
            Self::Signal => scenario.signal = value,
            Self::Bins => scenario.bins = count,
            Self::Sources => scenario.sources = count,
            Self::Points => scenario.points = count,
            Self::Informative => scenario.informative = count,
            Self::Deviation => scenario.deviation = value,
            Self::Share => scenario.share = value,
            Self::Autocorrelation => scenario.autocorrelation = value,
            Self::Pull => scenario.pull = value,
        }
    }

    pub fn check(self, value: f64) -> Result<(), LabError> {
        let (name, least, most) = self.limits();
        within(name, value, least, most)
    }
}

impl Scenario {
    pub fn check(&self) -> Result<(), LabError> {
        Setting::ALL.iter().try_for_each(|setting| setting.check(setting.of(self)))?;
        if let Shape::Drawn(levels) = &self.shape {
            within("the number of drawn levels", levels.len() as f64, 1.0, MOST_LEVELS)?;
            levels.iter().try_for_each(|&level| within("a drawn level", level, -1e6, 1e6))?;
        }
        within("sources times points", self.sources as f64 * self.points as f64, 0.0, MOST_VALUES)
    }
}
