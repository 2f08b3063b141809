//! Sources in other units.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::Note;
use crate::series::{Column, Panel};
use crate::solve::{Moments, noise};

/// Whether to bring the sources to the target's units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Scale {
    /// Standardise all sources if any one is plainly in other units, and otherwise none.
    #[default]
    Auto,
    None,
    /// Match each source's mean and spread to the target's, on the bins they share.
    Standardize,
}

/// Takes a source's values to the target's units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Affine {
    pub from: f64,
    pub to: f64,
    pub factor: f64,
}

impl Affine {
    pub const IDENTITY: Self = Self { from: 0.0, to: 0.0, factor: 1.0 };

    #[inline]
    pub fn apply(self, value: f64) -> f64 {
        self.to + (value - self.from) * self.factor
    }
}

/// A panel whose sources are read in the target's units.
#[derive(Debug)]
pub struct ScaledPanel {
    pub panel: Arc<Panel>,
    /// One for each source.
    pub maps: Vec<Affine>,
    pub is_standardized: bool,
    /// Says which scaling was applied, and why.
    pub note: Option<Note>,
    noise: Vec<OnceLock<f64>>,
}

impl ScaledPanel {
    pub fn new(panel: Arc<Panel>, scale: Scale) -> Self {
        let compared = panel.sources.iter().filter(|_| scale != Scale::None);
        let comparisons: Vec<_> = compared.map(|source| Comparison::new(panel.y(), source)).collect();
        let odd_one = comparisons.iter().zip(&panel.sources).find_map(|(comparison, source)| {
            Some(format!("{}'s {}", source.series.name, comparison.as_ref()?.mismatch()?))
        });
        let matched = "Each source was standardised to the target's mean and spread";
        let (is_standardized, message) = match (scale, odd_one) {
            (Scale::Standardize, _) => (true, format!("{matched}.")),
            (Scale::Auto, Some(reason)) => (true, format!("{matched}, because {reason}.")),
            (Scale::Auto, None) => {
                (false, "The sources look to be in the target's units, so they were not rescaled.".into())
            }
            (Scale::None, _) => (false, "The sources were not rescaled.".into()),
        };
        let map =
            |k: usize| comparisons.get(k)?.as_ref().filter(|_| is_standardized).map(Comparison::matching);
        Self {
            maps: (0..panel.sources.len()).map(|k| map(k).unwrap_or(Affine::IDENTITY)).collect(),
            is_standardized,
            note: (!panel.sources.is_empty()).then(|| Note::new("scale", message)),
            noise: vec![OnceLock::new(); panel.sources.len()],
            panel,
        }
    }

    /// The noise variance of one value of source `k`, in the target's units.
    pub fn noise_variance(&self, k: usize) -> f64 {
        let values = self.panel.sources[k].aligned.values();
        *self.noise[k].get_or_init(|| noise::variance(values.iter().map(|&value| self.maps[k].apply(value))))
    }

    /// Calls `visit(place, source's value, target's value)` wherever both are observed.
    pub fn for_each_pair(&self, k: usize, mut visit: impl FnMut(f64, f64, f64)) {
        let map = self.maps[k];
        self.panel.sources[k]
            .aligned
            .for_each_pair(self.panel.y(), |place, value, y| visit(place, map.apply(value), y));
    }
}

struct Shape {
    mean: f64,
    deviation: f64,
    /// The standard deviation of the signal alone. A raw one would shrink or inflate the jumps.
    spread: f64,
}

impl Shape {
    fn of(values: &[f64]) -> Self {
        let moments = Moments::of(values.iter().copied());
        let variance = moments.variance();
        let signal = (variance - noise::variance(values.iter().copied())).max(variance / 20.0);
        Self { mean: moments.mean, deviation: variance.sqrt(), spread: signal.sqrt() }
    }
}

struct Comparison {
    target: Shape,
    source: Shape,
}

impl Comparison {
    fn new(y: &[f64], source: &Column) -> Option<Self> {
        let (mut of_target, mut of_source) = (Vec::new(), Vec::new());
        if source.aligned.is_coarser() {
            // Repeated over bins, its values would look free of noise.
            source.aligned.for_each_pair(y, |_, value, y| {
                of_target.push(y);
                of_source.push(value);
            });
        } else {
            let pairs = y.iter().zip(source.aligned.means.iter());
            (of_target, of_source) = pairs.filter(|(y, value)| !y.is_nan() && !value.is_nan()).unzip();
        }
        (!of_target.is_empty()).then(|| Self { target: Shape::of(&of_target), source: Shape::of(&of_source) })
    }

    fn mismatch(&self) -> Option<&'static str> {
        let Self { target, source } = self;
        if (source.mean - target.mean).abs() > 2.0 * target.deviation {
            Some("mean is over two of the target's standard deviations away")
        } else if source.spread > 3.0 * target.spread || target.spread > 3.0 * source.spread {
            Some("spread is off by more than a factor of 3")
        } else {
            None
        }
    }

    fn matching(&self) -> Affine {
        let factor = self.target.spread / self.source.spread;
        Affine {
            from: self.source.mean,
            to: self.target.mean,
            factor: if factor.is_finite() { factor } else { 1.0 },
        }
    }
}
