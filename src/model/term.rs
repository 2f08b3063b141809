//! Known shapes, such as cycles and sources, that enter a series by regression.
//!
//! A new component of that kind is a [`Term`], and needs nothing else.

use std::rc::Rc;

use super::priors;
use crate::series::{Bins, Cadence, Cycle};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Level,
    /// One of the calendar's, or one of a series with no dates.
    Cycle(Option<Cycle>),
    Source,
}

/// Columns that are in or out together. Their coefficients share one prior variance, which is fitted.
#[derive(Clone)]
pub struct Term {
    pub role: Role,
    /// One that is shorter than the series repeats.
    pub columns: Rc<Vec<Vec<f64>>>,
    /// The least that variance may be, over the noise's.
    pub least_variance: f64,
    /// The prior log odds that it is in.
    pub log_odds: f64,
    /// Whether a search starts with it in.
    pub is_presumed: bool,
}

impl Term {
    /// A slope counts bins. Where those are uneven, a trend in time also needs how far each is from even.
    pub fn clock(bins: &Bins) -> Option<Self> {
        let Some(Cadence::Irregular(_)) = bins.cadence else { return None };
        let (first, step) =
            (bins.stamps[0], (bins.stamps[bins.len() - 1] - bins.stamps[0]) / (bins.len() - 1) as f64);
        let column =
            bins.stamps.iter().zip(0..).map(|(stamp, bin)| (stamp - first) / step - f64::from(bin)).collect();
        let (least_variance, log_odds) =
            (priors::BEND_VARIANCE / (bins.len() as f64).powi(2), priors::TREND_ODDS.ln());
        (step > 0.0).then(|| Self {
            role: Role::Level,
            columns: vec![column].into(),
            least_variance,
            log_odds,
            is_presumed: true,
        })
    }
}

/// A column's values from `bin` on.
pub(super) fn values_from(column: &[f64], bin: usize) -> impl Iterator<Item = f64> {
    column[bin % column.len()..].iter().chain(column.iter().cycle()).copied()
}

/// Adds `coefficient` times `column` to `sum`.
pub(super) fn add_column(sum: &mut [f64], column: &[f64], coefficient: f64) {
    for lap in sum.chunks_mut(column.len()).filter(|_| coefficient != 0.0) {
        lap.iter_mut().zip(column).for_each(|(sum, value)| *sum += coefficient * value);
    }
}

/// Adds `factor` times the terms to `sum`. Each coefficient comes with its column's place among them all.
pub(super) fn add_columns(sum: &mut [f64], terms: &[Term], coefficients: &[(usize, f64)], factor: f64) {
    let columns: Vec<&Vec<f64>> = terms.iter().flat_map(|term| term.columns.iter()).collect();
    coefficients.iter().for_each(|&(place, beta)| add_column(sum, columns[place], factor * beta));
}
