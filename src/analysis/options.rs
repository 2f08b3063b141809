//! A request's settings in the flat form that scripts write.

use serde::{Deserialize, Serialize};

use super::{AnalysisError, Borrow, Estimator, Lambda, Settings, Threshold};
use crate::adaptive::Structure;
use crate::series::{Anchor, Coarsening, Cycle, Framing, Period, Summary};
use crate::solve::Penalty;
use crate::transfer::theory::Guess;
use crate::transfer::{Pooling, Scale};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct EstimateOptions {
    /// The default is "adaptive", or "l1" if any option from `use` on is given.
    pub method: Option<Method>,
    /// For the permutations. The default is 0.
    pub seed: Option<u64>,
    /// The first time kept or, for an undated target, the first index.
    pub from: Option<f64>,
    /// The last time or index kept.
    pub to: Option<f64>,
    /// Leave out the bins before the target's first value and after its last.
    pub trim: Option<bool>,
    /// Take the target's one value nearest the middle of each period.
    pub thin: Option<Period>,
    /// The day that `thin: "week"` takes, from Monday at 0. The default is Thursday.
    pub weekday: Option<usize>,
    /// Take the target's mean over each period.
    pub average: Option<Period>,
    /// Where a weekly or irregular target's stamps lie in their bins. The default is "start".
    pub anchor: Option<Anchor>,
    /// The only cycles that "adaptive" looks for. The default is "auto": all that the target could show.
    pub cycles: Option<CyclesOption>,
    /// With "none", the level of "adaptive" only steps. The default is "auto".
    pub trend: Option<TrendOption>,
    /// The least step that "adaptive" lists, in the target's units.
    pub min_size: Option<f64>,
    /// The default is "selected".
    #[serde(rename = "use")]
    pub borrow: Option<UseOption>,
    /// The default is "cv".
    pub lambda: Option<LambdaOption>,
    /// The default is "permutation".
    pub threshold: Option<ThresholdOption>,
    /// Screened entries per source. The default is three quarters of them.
    pub width: Option<usize>,
    /// Of the permuted statistics. The default is 0.99.
    pub quantile: Option<f64>,
    /// The default is 100.
    pub permutations: Option<usize>,
    /// The fewest observed bins in a segment, for "l0".
    pub min_length: Option<usize>,
    /// The default is "equal", as published.
    pub pooling: Option<Pooling>,
    /// The default is "auto". Results are always in the target's units.
    pub scale: Option<Scale>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Method {
    Adaptive,
    L1,
    L0,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = r#"expected "selected", "subset", "all", "none" or an array of source indices"#
)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum UseOption {
    Named(NamedSet),
    Given(Vec<usize>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum NamedSet {
    Selected,
    Subset,
    All,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = r#"expected a number, "cv", { changes } or { s0, constant }, with whole counts"#)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum LambdaOption {
    Fixed(f64),
    Named(CrossValidated),
    Changes { changes: usize },
    Theory { s0: usize, constant: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum CrossValidated {
    Cv,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = r#"expected a number, "permutation" or { s0, constant }, with a whole s0"#)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum ThresholdOption {
    Fixed(f64),
    Named(Permuted),
    Theory { s0: usize, constant: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Permuted {
    Permutation,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = r#"expected "auto", or an array of "daily", "weekly" and "yearly""#)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum CyclesOption {
    Named(Automatic),
    Given(Vec<Cycle>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum Automatic {
    Auto,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub enum TrendOption {
    Auto,
    None,
}

/// An option that would have no effect is an error.
fn refuse(is_wrong: bool, why: &'static str) -> Result<(), AnalysisError> {
    if is_wrong { Err(AnalysisError::Conflict(why)) } else { Ok(()) }
}

impl EstimateOptions {
    /// The options that give the fit from which the answer comes. `nearest` is the source that T-1 takes unless one is named.
    pub fn of(framing: &Framing, settings: &Settings, nearest: Option<usize>) -> Self {
        let period = |is_mean: bool| {
            framing
                .coarsening
                .filter(|coarsening| (coarsening.summary == Summary::Mean) == is_mean)
                .map(|coarsening| coarsening.period)
        };
        let framed = Self {
            from: framing.from,
            to: framing.to,
            trim: Some(framing.trim),
            thin: period(false),
            average: period(true),
            weekday: if let Some(Coarsening { period: Period::Week, summary: Summary::Thin { weekday } }) =
                framing.coarsening
            {
                Some(weekday)
            } else {
                None
            },
            anchor: Some(framing.anchor)
                .filter(|&anchor| anchor != Anchor::Start && framing.coarsening.is_none()),
            ..Self::default()
        };
        if settings.is_adaptive {
            return framed;
        }
        let borrow = &settings.estimator.borrow;
        let permutes = settings.threshold == Threshold::Permutation && borrow.needs_selection();
        Self {
            method: Some(Method::L0),
            seed: permutes.then_some(settings.seed),
            borrow: Some(match borrow {
                Borrow::None => UseOption::Named(NamedSet::None),
                Borrow::One(source) => UseOption::Given(source.or(nearest).into_iter().collect()),
                Borrow::All => UseOption::Named(NamedSet::All),
                Borrow::Given(set) => UseOption::Given(set.clone()),
                Borrow::Selected => UseOption::Named(NamedSet::Selected),
                Borrow::Subset => UseOption::Named(NamedSet::Subset),
            }),
            lambda: match settings.l0 {
                Lambda::CrossValidated => None,
                Lambda::Fixed(value) => Some(LambdaOption::Fixed(value)),
                Lambda::Changes(changes) => Some(LambdaOption::Changes { changes }),
                Lambda::Theory(Guess { s0, constant }) => Some(LambdaOption::Theory { s0, constant }),
            },
            threshold: match settings.threshold {
                Threshold::Permutation => None,
                Threshold::Fixed(value) => Some(ThresholdOption::Fixed(value)),
                Threshold::Theory(Guess { s0, constant }) => Some(ThresholdOption::Theory { s0, constant }),
            },
            width: settings.width.filter(|_| !matches!(settings.threshold, Threshold::Theory(_))),
            quantile: permutes.then_some(settings.quantile),
            permutations: permutes.then_some(settings.permutations),
            min_length: Some(settings.min_length),
            pooling: Some(settings.pooling),
            scale: Some(settings.scale),
            ..framed
        }
    }

    pub fn framing(&self) -> Result<Framing, AnalysisError> {
        refuse(self.thin.is_some() && self.average.is_some(), "give thin or average, not both")?;
        refuse(
            self.weekday.is_some() && self.thin != Some(Period::Week),
            r#"weekday applies only to thin: "week""#,
        )?;
        refuse(self.weekday.is_some_and(|day| day > 6), "weekday must be from 0 (Monday) to 6")?;
        let thinned = Summary::Thin { weekday: self.weekday.unwrap_or(Summary::MIDWEEK) };
        let coarsening = (self.thin.map(|period| Coarsening { period, summary: thinned }))
            .or(self.average.map(|period| Coarsening { period, summary: Summary::Mean }));
        refuse(
            self.anchor.is_some() && coarsening.is_some(),
            "anchor does not apply to a thinned or averaged target",
        )?;
        let (anchor, trim) = (self.anchor.unwrap_or_default(), self.trim.unwrap_or(false));
        Ok(Framing { from: self.from, to: self.to, coarsening, anchor, trim })
    }

    /// `is_used` says whether the adaptive estimator will be fitted.
    pub fn structure(&self, is_used: bool) -> Result<Structure, AnalysisError> {
        let is_given = self.cycles.is_some() || self.trend.is_some() || self.min_size.is_some();
        refuse(is_given && !is_used, r#"cycles, trend and minSize apply only to method "adaptive""#)?;
        Ok(Structure {
            cycles: if let Some(CyclesOption::Given(cycles)) = &self.cycles {
                Some(cycles.clone())
            } else {
                None
            },
            may_trend: self.trend != Some(TrendOption::None),
            min_size: self.min_size.unwrap_or(0.0),
        })
    }

    pub fn settings(&self) -> Result<Settings, AnalysisError> {
        let Self { method, seed, from, to, trim, thin, weekday, average, anchor, trend, min_size, .. } =
            *self;
        let cycles = self.cycles.clone();
        let has_paper_options = *self
            != Self {
                method,
                seed,
                from,
                to,
                trim,
                thin,
                weekday,
                average,
                anchor,
                cycles,
                trend,
                min_size,
                ..Self::default()
            };
        let method = method.unwrap_or(if has_paper_options { Method::L1 } else { Method::Adaptive });
        let why = r#"use, lambda, threshold, width, quantile, permutations, minLength, pooling and scale apply only to method "l1" or "l0""#;
        refuse(method == Method::Adaptive && has_paper_options, why)?;
        let penalty = if method == Method::L0 { Penalty::L0 } else { Penalty::L1 };
        let borrow = match &self.borrow {
            None | Some(UseOption::Named(NamedSet::Selected)) => Borrow::Selected,
            Some(UseOption::Named(NamedSet::Subset)) => Borrow::Subset,
            Some(UseOption::Named(NamedSet::All)) => Borrow::All,
            Some(UseOption::Named(NamedSet::None)) => Borrow::None,
            Some(UseOption::Given(set)) => Borrow::Given(set.clone()),
        };
        let lambda = match self.lambda {
            None | Some(LambdaOption::Named(_)) => Lambda::CrossValidated,
            Some(LambdaOption::Fixed(value)) => Lambda::Fixed(value),
            Some(LambdaOption::Changes { changes }) => Lambda::Changes(changes),
            Some(LambdaOption::Theory { s0, constant }) => Lambda::Theory(Guess { s0, constant }),
        };
        let threshold = match self.threshold {
            None | Some(ThresholdOption::Named(_)) => Threshold::Permutation,
            Some(ThresholdOption::Fixed(value)) => Threshold::Fixed(value),
            Some(ThresholdOption::Theory { s0, constant }) => Threshold::Theory(Guess { s0, constant }),
        };
        refuse(
            self.min_length.is_some() && penalty != Penalty::L0,
            r#"minLength applies only to method "l0""#,
        )?;
        let is_formula = matches!(threshold, Threshold::Theory(_));
        refuse(
            self.width.is_some() && is_formula,
            "width cannot be given with a threshold formula, which sets it",
        )?;
        let tunes_permutations = self.quantile.is_some() || self.permutations.is_some();
        let permutes = threshold == Threshold::Permutation && borrow.needs_selection();
        refuse(
            tunes_permutations && !permutes,
            "quantile and permutations apply only when sources are selected by permutation",
        )?;
        let usual = Settings::default();
        Ok(Settings {
            is_adaptive: method == Method::Adaptive,
            estimator: Estimator { borrow, penalty },
            l1: lambda,
            l0: lambda,
            min_length: self.min_length.unwrap_or(usual.min_length),
            threshold,
            width: self.width,
            quantile: self.quantile.unwrap_or(usual.quantile),
            permutations: self.permutations.unwrap_or(usual.permutations),
            pooling: self.pooling.unwrap_or(usual.pooling),
            scale: self.scale.unwrap_or(usual.scale),
            seed: self.seed.unwrap_or(usual.seed),
            ..usual
        })
    }
}
