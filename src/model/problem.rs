//! A model made ready to be scored, and the score of one account of it.

use std::f64::consts::TAU;

use super::event::{ByKind, Event, Kind};
use super::kalman::{Filter, Observations};
use super::noise::{Lattice, Noise};
use super::regression::{Regression, Rungs, Selection};
use super::term::{Term, add_columns};
use super::{Model, Start, priors};
use crate::solve::noise::median;

/// One telling of a series: its noise, its events in order, and the terms that are in.
#[derive(Clone)]
pub(super) struct Account {
    pub noise: Noise,
    pub events: Vec<Event>,
    pub rungs: Rungs,
}

pub(super) struct Problem {
    pub model: Model,
    pub lattice: Lattice,
    /// The values less `centre`, and less the terms if those are held.
    pub y: Vec<f64>,
    pub centre: f64,
    /// In a long series the coefficients are as good as known, so they are held while the rest is searched.
    pub held: Option<Held>,
    pub volatility: Vec<f64>,
    /// The log prior of `volatility`.
    pub volatility_price: f64,
    pub freedom: f64,
    /// Added to every sum of squares: no noise is smaller than the values' rounding.
    pub floor: f64,
    /// The bins with two values before them, and two from them on.
    inside: std::ops::Range<usize>,
    /// The part of every score that no account changes.
    constant: f64,
}

#[derive(Default)]
pub(super) struct Held {
    pub coefficients: Vec<(usize, f64)>,
    log_price: f64,
    shrinkage: f64,
}

/// An account, fitted.
pub(super) struct Solution {
    pub account: Account,
    pub filter: Filter,
    pub regression: Regression,
    pub squares: f64,
    /// The log of its prior times its likelihood, with sizes, coefficients and the noise's size integrated out.
    pub score: f64,
}

/// The prior on events under one kind of noise.
pub(super) struct EventPrior<'a> {
    problem: &'a Problem,
    step_rate: priors::Rate,
    /// The usual variance of a size, or 0 for a kind that cannot happen.
    pub variances: ByKind,
    /// Of the events that come at their kind's own rate.
    pub counts: ByKind<usize>,
}

impl Problem {
    pub fn new(model: Model) -> Self {
        let len = model.y.len();
        let observed = || (0..len).filter(|&bin| !model.y[bin].is_nan());
        let count = observed().count() as f64;
        let (centre, start_price) = match model.start {
            Start::Anywhere => (
                median(&mut observed().take(5).map(|bin| model.y[bin]).collect::<Vec<_>>()),
                (priors::WIDEST / priors::START_VARIANCE).ln() / 2.0,
            ),
            Start::Near(_) => (0.0, 0.0),
        };
        let freedom = (count - 1.0).max(1.0);
        let columns = model.terms.iter().map(|term| term.columns.len()).sum::<usize>() as f64;
        let is_costly =
            count * columns * columns > priors::EXACT_WORK && count > priors::BINS_PER_HELD_COLUMN * columns;
        let hinted: f64 = model.hints.iter().map(|odds| odds.ln_1p()).sum();
        Self {
            lattice: Lattice::new(len, model.may_trend),
            y: model.y.iter().map(|y| y - centre).collect(),
            centre,
            held: is_costly.then(Held::default),
            volatility: vec![1.0; len],
            volatility_price: 0.0,
            freedom,
            floor: freedom * model.grain.least_variance,
            inside: observed().nth(1).map_or(len, |bin| bin + 1)
                ..observed().nth_back(1).map_or(0, |bin| bin + 1),
            constant: start_price - hinted - freedom * (1.0 + TAU.ln()) / 2.0,
            model,
        }
    }

    pub fn is_long(&self) -> bool {
        self.y.len() > priors::LONG
    }

    /// The terms that are fitted with each account.
    pub fn free_terms(&self) -> &[Term] {
        if self.held.is_some() { &[] } else { &self.model.terms }
    }

    pub fn observations<'b>(&'b self, y: &'b [f64]) -> Observations<'b> {
        let start_variance =
            if let Start::Near(variance) = self.model.start { variance } else { priors::WIDEST };
        Observations { y, shape: &self.model.shape, volatility: &self.volatility, start_variance }
    }

    fn filter(&self, y: &[f64], account: &Account) -> Filter {
        Filter::new(self.observations(y), account.noise.dynamics(), &account.events, |_| {})
    }

    /// With `reselects`, the terms are first chosen afresh.
    pub fn solve(&self, mut account: Account, reselects: bool) -> Solution {
        let (filter, terms) = (self.filter(&self.y, &account), self.free_terms());
        if reselects && !terms.is_empty() {
            Selection::new(&filter, terms, self.freedom, self.floor).improve(&mut account.rungs);
        }
        let regression = Regression::new(&filter, terms, &account.rungs, true);
        let (held_price, held_shrinkage) =
            self.held.as_ref().map_or((0.0, 0.0), |held| (held.log_price, held.shrinkage));
        let squares = filter.squares(&regression.errors) + regression.shrinkage + held_shrinkage + self.floor;
        let log_prior =
            self.lattice.log_prior(account.noise) + self.event_prior(&account).log_prior(&account.events);
        let misfit = self.freedom * (squares / self.freedom).ln() + filter.log_determinant;
        let score = self.constant + self.volatility_price + held_price + regression.log_price + log_prior
            - misfit / 2.0;
        Solution {
            account,
            filter,
            regression,
            squares,
            score: if score.is_nan() { f64::MIN } else { score },
        }
    }

    /// If the terms are held, chooses and fits them under `account`.
    pub fn refit_held(&mut self, account: &mut Account) {
        if self.held.is_none() {
            return;
        }
        let terms = &self.model.terms;
        self.y = self.model.y.iter().map(|y| y - self.centre).collect();
        let filter = self.filter(&self.y, account);
        Selection::new(&filter, terms, self.freedom, self.floor).improve(&mut account.rungs);
        let Regression { coefficients, log_price, shrinkage, .. } =
            Regression::new(&filter, terms, &account.rungs, false);
        add_columns(&mut self.y, terms, &coefficients, -1.0);
        self.held = Some(Held { coefficients, log_price, shrinkage });
    }

    pub fn event_prior(&self, account: &Account) -> EventPrior<'_> {
        let (model, dynamics) = (&self.model, account.noise.dynamics());
        let wandering = dynamics.drift + dynamics.feeds * dynamics.settled_swing();
        let bend =
            priors::BEND_VARIANCE / (self.y.len() as f64).powi(2) + priors::BEND_OVER_WANDERING * wandering;
        let variances = [
            model.step_variance * (1.0 + priors::STEP_IN_LASTING_NOISE * (1.0 - dynamics.white)),
            if model.may_trend { bend } else { 0.0 },
            if account.noise.has_shocks() { priors::SPIKE_VARIANCE * dynamics.swing } else { 0.0 },
            priors::SPIKE_VARIANCE,
        ];
        let mut prior = EventPrior {
            problem: self,
            step_rate: model.step_rates[usize::from(account.noise != Noise::WHITE)],
            variances,
            counts: [0; 4],
        };
        for event in &account.events {
            prior.counts[event.kind as usize] += usize::from(prior.own_odds(event.kind, event.bin).is_none());
        }
        prior
    }
}

impl EventPrior<'_> {
    /// A step anywhere in a gap looks the same, and is put on the bin that ends it.
    #[inline]
    pub fn allows(&self, kind: Kind, bin: usize) -> bool {
        let Problem { inside, y, .. } = self.problem;
        self.variances[kind as usize] > 0.0
            && match kind {
                Kind::Step => inside.contains(&bin) && !y[bin].is_nan(),
                Kind::Bend => bin == 0 || (inside.start..inside.end.saturating_sub(1)).contains(&bin),
                Kind::Shock => bin < inside.end && !y[bin].is_nan(),
                Kind::Spike => !y[bin].is_nan(),
            }
    }

    /// The prior odds of the trend, and of a step on a date that is hinted at.
    #[inline]
    pub fn own_odds(&self, kind: Kind, bin: usize) -> Option<f64> {
        match kind {
            Kind::Step => self.problem.model.hints.get(bin).copied().filter(|&odds| odds > 0.0),
            Kind::Bend => (bin == 0).then_some(priors::TREND_ODDS),
            _ => None,
        }
    }

    fn rate(&self, kind: Kind) -> priors::Rate {
        [self.step_rate, priors::BENDS, priors::SHOCKS, priors::SPIKES][kind as usize]
    }

    /// The odds of one more at a given bin, after `count`. They rise with it, as the rate is learnt.
    pub fn odds_after(&self, kind: Kind, count: usize) -> f64 {
        let rate = self.rate(kind);
        (rate.shape + count as f64) * rate.ratio / self.problem.y.len() as f64
    }

    fn log_prior(&self, events: &[Event]) -> f64 {
        let of_count = |kind: Kind| {
            let none = self.rate(kind).shape * (1.0 - self.rate(kind).ratio).ln();
            none + (0..self.counts[kind as usize]).map(|count| self.odds_after(kind, count).ln()).sum::<f64>()
        };
        let of_event = |event: &Event| {
            let tail = (event.variance / self.variances[event.kind as usize]).max(1.0);
            self.own_odds(event.kind, event.bin).map_or(0.0, f64::ln) - tail.ln() / 2.0
        };
        let possible = Kind::ALL.into_iter().filter(|&kind| self.variances[kind as usize] > 0.0);
        let no_trend = if self.problem.model.may_trend { -priors::TREND_ODDS.ln_1p() } else { 0.0 };
        no_trend + possible.map(of_count).sum::<f64>() + events.iter().map(of_event).sum::<f64>()
    }
}
