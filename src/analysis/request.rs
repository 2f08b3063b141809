use serde::{Deserialize, Serialize};

use super::AnalysisError;
use crate::Series;
use crate::adaptive::Structure;
use crate::series::{Framing, Input};
use crate::solve::Penalty;
use crate::transfer::theory::Guess;
use crate::transfer::{Pooling, Scale, Width};

const MOST_PERMUTATIONS: usize = 100_000;

/// What to fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub target: Input,
    pub sources: Vec<Input>,
    pub framing: Framing,
    pub settings: Settings,
    /// For the adaptive estimator.
    pub structure: Structure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    /// Whether the answer comes from the adaptive estimator, with the paper's only beside it.
    pub is_adaptive: bool,
    /// Which of the paper's estimators is fitted and tuned.
    pub estimator: Estimator,
    /// Other estimators for a report to fit beside it.
    pub overlays: Vec<Estimator>,
    /// How every l1 fit gets its λ.
    pub l1: Lambda,
    /// How every l0 fit gets its λ.
    pub l0: Lambda,
    /// The fewest observed bins in a segment of an l0 fit.
    pub min_length: usize,
    pub threshold: Threshold,
    /// Screened entries per source; by default three quarters of them.
    pub width: Option<usize>,
    pub quantile: f64,
    pub permutations: usize,
    pub pooling: Pooling,
    pub scale: Scale,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimator {
    pub borrow: Borrow,
    pub penalty: Penalty,
}

/// Which sources an estimator pools.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Borrow {
    /// None: the target alone.
    None,
    /// T-1: this source or, without one, the nearest.
    One(Option<usize>),
    /// T-\[K\]: all of them.
    All,
    /// T-A: these.
    Given(Vec<usize>),
    /// T-Â: those that Algorithm 1 keeps.
    Selected,
    /// T-Ã: the subset of those with the least variance.
    Subset,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Lambda {
    #[default]
    CrossValidated,
    Fixed(f64),
    /// A λ that gives this many changes, or the nearest number that any does.
    Changes(usize),
    Theory(Guess),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Threshold {
    /// Algorithm 2.
    #[default]
    Permutation,
    Fixed(f64),
    /// The formula, which sets the screening width too.
    Theory(Guess),
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            is_adaptive: true,
            estimator: Estimator { borrow: Borrow::Selected, penalty: Penalty::L1 },
            overlays: Vec::new(),
            l1: Lambda::default(),
            l0: Lambda::default(),
            min_length: 1,
            threshold: Threshold::default(),
            width: None,
            quantile: 0.99,
            permutations: 100,
            pooling: Pooling::default(),
            scale: Scale::default(),
            seed: 0,
        }
    }
}

impl Request {
    /// With everything tuned from the data.
    pub fn new(target: Series, sources: Vec<Series>) -> Self {
        Self {
            target: target.into(),
            sources: sources.into_iter().map(Input::from).collect(),
            framing: Framing::default(),
            settings: Settings::default(),
            structure: Structure::default(),
        }
    }
}

impl Borrow {
    pub fn needs_selection(&self) -> bool {
        matches!(self, Self::Selected | Self::Subset)
    }

    /// The paper's name.
    pub fn symbol(&self) -> Option<&'static str> {
        match self {
            Self::None => None,
            Self::One(_) => Some("T-1"),
            Self::All => Some("T-[K]"),
            Self::Given(_) => Some("T-A"),
            Self::Selected => Some("T-Â"),
            Self::Subset => Some("T-Ã"),
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::None => "Target alone",
            Self::One(_) => "One source",
            Self::All => "All sources",
            Self::Given(_) => "Chosen sources",
            Self::Selected => "Kept sources",
            Self::Subset => "Longest kept",
        }
    }
}

impl Estimator {
    /// "Kept sources, L0 (T-Â)".
    pub fn name(&self) -> String {
        let symbol = self.borrow.symbol().map(|symbol| format!(" ({symbol})")).unwrap_or_default();
        format!("{}, {}{symbol}", self.borrow.name(), self.penalty.symbol())
    }
}

impl Settings {
    pub fn lambda(&self, penalty: Penalty) -> Lambda {
        match penalty {
            Penalty::L1 => self.l1,
            Penalty::L0 => self.l0,
        }
    }

    pub fn lambda_mut(&mut self, penalty: Penalty) -> &mut Lambda {
        match penalty {
            Penalty::L1 => &mut self.l1,
            Penalty::L0 => &mut self.l0,
        }
    }

    /// Keeps T-1 and T-A on their sources when those move, or go.
    pub fn renumber_sources(&mut self, moved: impl Fn(usize) -> Option<usize>) {
        for estimator in self.overlays.iter_mut().chain([&mut self.estimator]) {
            match &mut estimator.borrow {
                Borrow::One(source) => *source = source.and_then(&moved),
                Borrow::Given(set) => *set = set.iter().copied().filter_map(&moved).collect(),
                _ => {}
            }
        }
    }

    pub(super) fn screening_width(&self) -> Width {
        match (self.threshold, self.width) {
            (Threshold::Theory(guess), _) => Width::Theory(guess),
            (_, Some(entries)) => Width::Entries(entries),
            _ => Width::Usual,
        }
    }

    pub(super) fn check(&self, bins: usize, sources: usize) -> Result<(), AnalysisError> {
        let require = |name, value: f64, holds: bool, range: &str| {
            if holds { Ok(()) } else { Err(AnalysisError::Setting { name, value, range: range.to_owned() }) }
        };
        let at_least_one = |name, count: usize| require(name, count as f64, count >= 1, "at least 1");
        let not_negative = |name, value: f64| {
            require(name, value, value.is_finite() && value >= 0.0, "finite and not negative")
        };
        let plausible = |[s0, constant]: [&'static str; 2], guess: Guess| {
            require(s0, guess.s0 as f64, guess.s0 < bins, &format!("below the number of bins, {bins}"))?;
            require(
                constant,
                guess.constant,
                guess.constant.is_finite() && guess.constant > 0.0,
                "finite and positive",
            )
        };
        for lambda in [self.l1, self.l0] {
            match lambda {
                Lambda::Fixed(value) => not_negative("lambda", value)?,
                Lambda::Theory(guess) => plausible(["lambda.s0", "lambda.constant"], guess)?,
                _ => {}
            }
        }
        match self.threshold {
            Threshold::Fixed(value) => require("threshold", value, value >= 0.0, "0 or more")?,
            Threshold::Theory(guess) => plausible(["threshold.s0", "threshold.constant"], guess)?,
            Threshold::Permutation => {}
        }
        at_least_one("minLength", self.min_length)?;
        at_least_one("width", self.width.unwrap_or(1))?;
        require("quantile", self.quantile, (0.0..=1.0).contains(&self.quantile), "from 0 to 1")?;
        let is_sane = (1..=MOST_PERMUTATIONS).contains(&self.permutations);
        require("permutations", self.permutations as f64, is_sane, "from 1 to 100,000")?;
        for estimator in self.overlays.iter().chain([&self.estimator]) {
            let named = match &estimator.borrow {
                Borrow::One(source) => source.as_slice(),
                Borrow::Given(set) => set,
                _ => &[],
            };
            for &k in named {
                require(
                    "an index in use",
                    k as f64,
                    k < sources,
                    &format!("below the number of sources, {sources}"),
                )?;
            }
        }
        Ok(())
    }
}
