//! The evidence for an event of each kind at every bin, from one backward pass (de Jong and Penzer, 1998).
//!
//! An event is a column `a`. With `Ω` the inverse of the series' covariance, its *score* is `aᵀΩy` and its
//! *precision* `aᵀΩa`. Taking an event out changes `Ω` by rank one, so each is reconsidered without a new fit.

use std::array::from_fn;
use std::ops::Range;

use wide::f64x4;

use super::event::{ByKind, Event, Kind};
use super::kalman::{Symmetric, precisions};
use super::priors;
use super::problem::{EventPrior, Problem, Solution};

#[derive(Clone, Copy, Default)]
pub(super) struct Measure {
    pub score: ByKind,
    pub precision: ByKind,
}

pub(super) struct Evidence<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub prior: EventPrior<'a>,
    pub measures: Vec<Measure>,
    /// `N` at each bin, and one past the last.
    information: Vec<Symmetric>,
    /// For each block of the regression's directions, its scores at each bin.
    leverage: Vec<Vec<ByKind<f64x4>>>,
    /// The part of the sum of squares that is the events' sizes, and no noise.
    of_events: f64,
}

/// The evidence along some bins, under one set of events.
pub(super) struct View<'a> {
    evidence: &'a Evidence<'a>,
    pub bins: Range<usize>,
    pub measures: &'a [Measure],
    squares: f64,
    /// The event that was taken out, if any.
    absent: Option<&'a Event>,
    /// The log odds of one more of each kind.
    log_odds: ByKind,
}

/// The evidence near an event, as it would be without it.
#[derive(Default)]
pub(super) struct Removal {
    bins: Range<usize>,
    measures: Vec<Measure>,
    /// `aᵀΩb`, for the event `a` and each other `b`.
    pub cross: Vec<ByKind>,
    /// `Ω` gains this times `Ωa aᵀΩ`.
    pub weight: f64,
    squares: f64,
    errors: Vec<f64>,
}

/// An event that might be added.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub event: Event,
    /// Its odds are `exp(log_odds) × occam`. They are apart to spare a logarithm.
    pub log_odds: f64,
    pub occam: f64,
    /// The posterior mean of its size, and its variance over the noise's.
    pub size: f64,
    pub doubt: f64,
}

impl Candidate {
    pub fn gain(&self) -> f64 {
        self.log_odds + self.occam.ln()
    }
}

impl<'a> Evidence<'a> {
    #[inline(never)]
    pub fn new(problem: &'a Problem, solution: &'a Solution) -> Self {
        let Solution { filter, regression, account, .. } = solution;
        let (dynamics, len) = (&filter.dynamics, filter.gains.len());
        let (mut measures, mut information) =
            (vec![Measure::default(); len], vec![Symmetric::default(); len + 1]);
        let (mut score, mut later) = ([0.0; 4], Symmetric::default());
        let outputs = measures.iter_mut().zip(&mut information[..len]);
        for ((gain, &error), (measure, information)) in
            filter.gains.iter().zip(&regression.errors).zip(outputs).rev()
        {
            let spike;
            score = gain.score(dynamics, score, error);
            (later, spike) = gain.inform(dynamics, later);
            (*measure, *information) = (Measure { score, precision: precisions(&later, spike) }, later);
        }
        let of_block = |errors: Vec<f64x4>| {
            let (mut scores, mut score) = (vec![[f64x4::ZERO; 4]; len], [f64x4::ZERO; 4]);
            for (((gain, error), kept), measure) in
                filter.gains.iter().zip(errors).zip(&mut scores).zip(&mut measures).rev()
            {
                score = gain.score(dynamics, score, error);
                *kept = score;
                measure.precision = from_fn(|k| measure.precision[k] - (score[k] * score[k]).reduce_add());
            }
            scores
        };
        let leverage = regression.directions().into_iter().map(of_block).collect();
        let of_event =
            |event: &Event| event.variance * measures[event.bin].score[event.kind as usize].powi(2);
        let of_events = account.events.iter().map(of_event).sum();
        Self {
            problem,
            solution,
            prior: problem.event_prior(account),
            measures,
            information,
            leverage,
            of_events,
        }
    }

    pub fn events(&self) -> &'a [Event] {
        &self.solution.account.events
    }

    pub fn holds(&self, kind: Kind, bin: usize) -> bool {
        self.events().binary_search_by_key(&(bin, kind), Event::place).is_ok()
    }

    /// The stretches between the permanent events.
    pub fn stretches(&self) -> Vec<Range<usize>> {
        let inner = self.events().iter().filter(|event| event.kind.is_permanent()).map(|event| event.bin);
        let mut edges: Vec<usize> = [0].into_iter().chain(inner).chain([self.measures.len()]).collect();
        edges.dedup();
        edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
    }

    /// For events to add within `bins`.
    pub fn view(&self, bins: Range<usize>) -> View<'_> {
        let (measures, log_odds) = (&self.measures[bins.clone()], self.log_odds(None));
        View { evidence: self, bins, measures, squares: self.solution.squares, absent: None, log_odds }
    }

    fn log_odds(&self, absent: Option<&Event>) -> ByKind {
        let counted = absent.filter(|event| self.prior.own_odds(event.kind, event.bin).is_none());
        Kind::ALL.map(|kind| {
            let fewer = usize::from(counted.is_some_and(|event| event.kind == kind));
            self.prior.odds_after(kind, self.prior.counts[kind as usize] - fewer).ln()
        })
    }

    /// Where the event at `place` might be instead: up to its kind's neighbours, if it is permanent.
    fn reach(&self, place: usize) -> Range<usize> {
        let (events, len) = (self.events(), self.measures.len());
        let event = events[place];
        if !event.kind.is_permanent() {
            return event.bin.saturating_sub(priors::NEARBY)..len.min(event.bin + priors::NEARBY + 1);
        }
        let is_alike = |other: &&Event| other.kind == event.kind;
        events[..place].iter().rfind(is_alike).map_or(0, |before| before.bin + 1)
            ..events[place + 1..].iter().find(is_alike).map_or(len, |after| after.bin)
    }

    /// For events to put in place of the one at `place`. `removal` is room to work in.
    #[inline(never)]
    pub fn without<'b>(&'b self, place: usize, removal: &'b mut Removal) -> (View<'b>, &'b Removal) {
        let (event, bins) = (&self.events()[place], self.reach(place));
        let (filter, kind) = (&self.solution.filter, event.kind as usize);
        let dynamics = &filter.dynamics;
        // The event's column is filtered like data. Numbers that have died away would be slow to work with.
        let alive = |x: f64| if x.abs() > 1e-100 { x } else { 0.0 };
        let mut unforeseen = from_fn(|k| f64::from(k == kind));
        removal.errors.clear();
        removal.errors.resize(event.bin - bins.start, 0.0);
        for (gain, bin) in filter.gains[event.bin..bins.end].iter().zip(event.bin..) {
            let spike = f64::from(event.kind == Kind::Spike && bin == event.bin);
            removal.errors.push(-gain.update(dynamics, &mut unforeseen, -spike));
            unforeseen = dynamics.advance(unforeseen).map(alive);
        }
        let [level, slope, swing] = self.information[bins.end].times(unforeseen);
        let mut cross = [level, slope, swing, 0.0];
        removal.cross.clear();
        removal.cross.extend(filter.gains[bins.clone()].iter().zip(&removal.errors).rev().map(
            |(gain, &error)| {
                cross = gain.score(dynamics, cross, error).map(alive);
                cross
            },
        ));
        removal.cross.reverse();
        for scores in &self.leverage {
            let own = scores[event.bin][kind];
            for (cross, other) in removal.cross.iter_mut().zip(&scores[bins.clone()]) {
                *cross = from_fn(|k| cross[k] - (own * other[k]).reduce_add());
            }
        }
        let Measure { score, precision } = self.measures[event.bin];
        let weight = event.variance / (1.0 - event.variance * precision[kind]).max(1e-14);
        let pull = weight * score[kind];
        removal.measures.clear();
        removal.measures.extend(self.measures[bins.clone()].iter().zip(&removal.cross).map(
            |(measure, cross)| Measure {
                score: from_fn(|k| measure.score[k] + pull * cross[k]),
                precision: from_fn(|k| measure.precision[k] + weight * cross[k] * cross[k]),
            },
        ));
        (removal.bins, removal.weight, removal.squares) =
            (bins, weight, self.solution.squares + pull * score[kind]);
        let Removal { bins, measures, squares, .. } = &*removal;
        let log_odds = self.log_odds(Some(event));
        (
            View {
                evidence: self,
                bins: bins.clone(),
                measures,
                squares: *squares,
                absent: Some(event),
                log_odds,
            },
            removal,
        )
    }
}

impl View<'_> {
    pub fn measure(&self, kind: Kind, bin: usize) -> (f64, f64) {
        let measure = &self.measures[bin - self.bins.start];
        (measure.score[kind as usize], measure.precision[kind as usize].max(1e-300))
    }

    /// The bins at which an event of `kind` could be added, or could stand in for the absent one.
    pub fn places(&self, kind: Kind) -> Range<usize> {
        match self.absent {
            _ if self.evidence.prior.variances[kind as usize] == 0.0 => 0..0,
            Some(event) if !kind.is_permanent() => {
                self.bins.start.max(event.bin.saturating_sub(priors::NEARBY))
                    ..self.bins.end.min(event.bin + priors::NEARBY + 1)
            }
            _ => self.bins.clone(),
        }
    }

    /// Whether the same event is there already.
    pub fn is_taken(&self, kind: Kind, bin: usize) -> bool {
        self.absent.is_none_or(|event| event.place() != (bin, kind)) && self.evidence.holds(kind, bin)
    }

    /// Sizes have a Cauchy prior: a normal one, widened at a price where the size calls for it.
    #[inline]
    pub fn candidate(&self, kind: Kind, bin: usize) -> Option<Candidate> {
        let Evidence { problem, prior, .. } = self.evidence;
        let (score, precision) = self.measure(kind, bin);
        let is_rounding = !kind.is_permanent() && score.abs() < precision * problem.model.grain.least_spike;
        if !prior.allows(kind, bin) || is_rounding {
            return None;
        }
        let (usual, explained) = (prior.variances[kind as usize], score * score / precision);
        let noise = (self.squares - explained - self.evidence.of_events).max(problem.floor) / problem.freedom;
        let variance = ((explained / noise - 3.0) / (2.0 * precision)).min(priors::WIDEST).max(usual);
        Some(self.weigh(Event { bin, kind, variance }))
    }

    #[inline]
    pub fn weigh(&self, event: Event) -> Candidate {
        let (Evidence { problem, prior, .. }, Event { bin, kind, variance }) = (self.evidence, event);
        let (score, precision) = self.measure(kind, bin);
        let doubt = variance / (1.0 + variance * precision);
        let share = (score * score * doubt / self.squares).min(1.0 - problem.floor / self.squares);
        let fit = if share < 1e-3 { share * (1.0 + share / 2.0) } else { -(1.0 - share).ln() };
        let log_prior = prior.own_odds(kind, bin).map_or(self.log_odds[kind as usize], f64::ln);
        let occam = (doubt * prior.variances[kind as usize].min(variance)).sqrt() / variance;
        Candidate {
            event,
            log_odds: log_prior + problem.freedom * fit / 2.0,
            occam,
            size: score * doubt,
            doubt,
        }
    }

    /// The squared score over its precision, in units of the noise: a quick guide to a candidate's gain.
    #[inline]
    pub fn promise(&self, kind: Kind) -> impl Iterator<Item = (usize, f64)> {
        let (places, k) = (self.places(kind), kind as usize);
        let (ridge, noise) =
            (1.0 / self.evidence.prior.variances[k], self.squares / self.evidence.problem.freedom);
        let measures = self.measures[places.start.saturating_sub(self.bins.start)..].iter();
        places.zip(
            measures.map(move |at| at.score[k] * at.score[k] / (noise * (at.precision[k].abs() + ridge))),
        )
    }

    /// The best event of a kind. The most promising is weighed, and any with odds of their own.
    #[inline(never)]
    pub fn best(&self, kind: Kind) -> Option<Candidate> {
        let prior = &self.evidence.prior;
        let (mut most, mut special) = ((0, -1.0), Vec::new());
        for (bin, promise) in self.promise(kind) {
            if prior.own_odds(kind, bin).is_some() {
                special.push(bin);
            } else if promise > most.1 && prior.allows(kind, bin) {
                most = (bin, promise);
            }
        }
        let bins = special.into_iter().chain((most.1 >= 0.0).then_some(most.0));
        let candidates =
            bins.filter(|&bin| !self.is_taken(kind, bin)).filter_map(|bin| self.candidate(kind, bin));
        candidates.max_by(|a, b| a.gain().total_cmp(&b.gain()))
    }
}
