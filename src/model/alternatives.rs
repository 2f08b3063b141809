//! The average over accounts that differ from the best by one event: moved, missing, of another kind, or added.

use std::ops::Range;

use super::event::{ByKind, Kind};
use super::evidence::{Candidate, Evidence, Removal, View};
use super::priors;

/// Log odds this far below the best are passed over.
const NEGLIGIBLE: f64 = 12.0;

/// Alternatives of which at most one holds.
struct Choice<'a> {
    bins: Range<usize>,
    /// Each with its probability. What is left of 1 is that of no event.
    options: &'a [(Candidate, f64)],
    /// For the choice that an event of the best account makes: that event, and the evidence without it.
    own: Option<(Candidate, &'a View<'a>, &'a Removal)>,
}

/// Visits each choice, and returns the log of how much all the alternatives add to the best account's weight.
fn each_choice(evidence: &Evidence, mut visit: impl FnMut(Choice)) -> f64 {
    let (mut log_total, mut removal, mut options) = (0.0, Removal::default(), Vec::new());
    let whole = evidence.view(0..evidence.measures.len());
    let normalise = |options: &mut Vec<(Candidate, f64)>, none: f64| {
        let total = none + options.iter().map(|option| option.1).sum::<f64>();
        options.iter_mut().for_each(|option| option.1 /= total);
        total
    };
    for (place, &event) in evidence.events().iter().enumerate() {
        let (view, removal) = evidence.without(place, &mut removal);
        let own = view.weigh(event);
        let top = own.gain();
        let odds = |candidate: &Candidate| (candidate.log_odds - top).min(NEGLIGIBLE).exp() * candidate.occam;
        options.clear();
        options.push((own, 1.0));
        for kind in Kind::ALL {
            let least = view
                .promise(event.kind)
                .nth(event.bin - view.places(event.kind).start)
                .map_or(0.0, |own| own.1 / 2.0 - 2.0 * NEGLIGIBLE);
            let bins =
                view.promise(kind).filter(|&(bin, promise)| promise > least && (bin, kind) != event.place());
            for rival in bins
                .filter_map(|(bin, _)| view.candidate(kind, bin))
                .filter(|rival| rival.log_odds > top - NEGLIGIBLE)
            {
                // An event that is as likely beside this one is no rival to it, and is counted below.
                let beside = whole.candidate(kind, rival.event.bin).map_or(0.0, |added| odds(&added));
                if odds(&rival) > beside && !view.is_taken(kind, rival.event.bin) {
                    options.push((rival, odds(&rival) - beside));
                }
            }
        }
        log_total += normalise(&mut options, (-top).min(NEGLIGIBLE).exp()).ln();
        visit(Choice { bins: view.bins.clone(), options: &options, own: Some((own, &view, removal)) });
    }
    let added = |kind: Kind, bin: usize| {
        let new = whole.candidate(kind, bin)?;
        let odds = new.log_odds.min(NEGLIGIBLE).exp() * new.occam;
        (odds < priors::LEAST_CHANCE || !whole.is_taken(kind, bin)).then_some((new, odds))
    };
    for bins in evidence.stretches() {
        options.clear();
        options.extend(
            [Kind::Step, Kind::Bend]
                .into_iter()
                .flat_map(|kind| bins.clone().filter_map(move |bin| added(kind, bin))),
        );
        log_total += normalise(&mut options, 1.0).ln();
        visit(Choice { bins, options: &options, own: None });
    }
    for kind in [Kind::Shock, Kind::Spike] {
        for (new, odds) in whole
            .promise(kind)
            .filter(|(_, promise)| *promise > priors::LEAST_PROMISE)
            .filter_map(|(bin, _)| added(kind, bin))
        {
            log_total += odds.ln_1p();
            visit(Choice {
                bins: new.event.bin..new.event.bin + 1,
                options: &[(new, odds / (1.0 + odds))],
                own: None,
            });
        }
    }
    log_total
}

/// The log evidence for an account and its alternatives together.
pub(super) fn log_evidence(evidence: &Evidence) -> f64 {
    evidence.solution.score + each_choice(evidence, |_| {})
}

/// The chance of an event at one bin, and its size's first two moments times that.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub chance: f64,
    pub size: f64,
    pub square: f64,
}

impl Mark {
    pub fn new(chance: f64, size: f64, variance: f64) -> Self {
        Self { chance, size: chance * size, square: chance * (size * size + variance) }
    }

    pub fn add(&mut self, other: Self, weight: f64) {
        self.chance += weight * other.chance;
        self.size += weight * other.size;
        self.square += weight * other.square;
    }

    /// The mean and variance of the size, given that there is an event.
    pub fn moments(self) -> (f64, f64) {
        let mean = self.size / self.chance;
        (mean, (self.square / self.chance - mean * mean).max(0.0))
    }
}

/// What is measured of a step at a given date, whether or not one is believed in.
#[derive(Clone, Copy, Default)]
pub struct Jump {
    /// Its size times its precision.
    pub score: f64,
    pub precision: f64,
}

impl Jump {
    /// The log likelihood that its size is `size` give or take `variance`, up to a constant.
    pub fn log_likelihood(self, size: f64, variance: f64) -> f64 {
        let (miss, blur) = (self.score - self.precision * size, 1.0 + self.precision * variance);
        size * (self.score - self.precision * size / 2.0) + (miss * miss * variance / blur - blur.ln()) / 2.0
    }
}

pub(super) struct Average {
    pub marks: Vec<ByKind<Mark>>,
    /// Known events that, added to the best account, make its fit the average of the alternatives' fits.
    pub impulses: Vec<ByKind>,
    /// What the alternatives add to the level's variance.
    pub variance: Vec<f64>,
    pub jumps: Vec<Jump>,
}

impl Average {
    pub fn new(evidence: &Evidence) -> Self {
        let (len, noise) = (evidence.measures.len(), evidence.solution.squares / evidence.problem.freedom);
        let jump =
            |(score, precision): (f64, f64)| Jump { score: score / noise, precision: precision / noise };
        let whole = evidence.view(0..len);
        let mut average = Self {
            marks: vec![Default::default(); len],
            impulses: vec![[0.0; 4]; len],
            variance: vec![0.0; len],
            jumps: (0..len).map(|bin| jump(whole.measure(Kind::Step, bin))).collect(),
        };
        let mut is_refined = vec![false; len];
        each_choice(evidence, |Choice { bins, options, own }| {
            for (option, chance) in options {
                let mark = Mark::new(*chance, option.size, option.doubt * noise);
                average.marks[option.event.bin][option.event.kind as usize].add(mark, 1.0);
            }
            let Some((own, view, removal)) = own else {
                let mut squares = 0.0;
                for (option, chance) in options {
                    average.impulses[option.event.bin][option.event.kind as usize] += chance * option.size;
                    let (_, precision) = whole.measure(option.event.kind, option.event.bin);
                    squares += chance
                        * (option.size.powi(2) + option.doubt * noise)
                        * precision
                        * f64::from(option.event.kind.is_permanent());
                }
                return average.variance[bins.clone()]
                    .iter_mut()
                    .for_each(|variance| *variance += squares / bins.len() as f64);
            };
            let (bin, kind) = own.event.place();
            let undone = own.size * removal.weight / own.event.variance;
            average.impulses[bin][kind as usize] -= (1.0 - options[0].1) * undone;
            for (option, chance) in &options[1..] {
                let (other, other_kind) = option.event.place();
                average.impulses[other][other_kind as usize] += chance * option.size;
                average.impulses[bin][kind as usize] += chance
                    * option.size
                    * removal.weight
                    * removal.cross[other - bins.start][other_kind as usize];
            }
            if kind.is_permanent() {
                average.blur(&bins, options, own.size.powi(2) * view.measure(kind, bin).1);
            }
            if kind == Kind::Step {
                let likely = options
                    .iter()
                    .filter(|(option, chance)| option.event.kind == kind && *chance > priors::LEAST_CHANCE);
                let near = bin.saturating_sub(priors::NEARBY).max(bins.start)
                    ..bins.end.min(bin + priors::NEARBY + 1);
                for other in near.chain(likely.map(|(option, _)| option.event.bin)) {
                    if !std::mem::replace(&mut is_refined[other], true) || other == bin {
                        average.jumps[other] = jump(view.measure(kind, other));
                    }
                }
            }
        });
        average.spread_over_gaps(&evidence.problem.y);
        average
    }

    /// A step that ends a gap may have come anywhere in it.
    fn spread_over_gaps(&mut self, y: &[f64]) {
        let mut start = 0;
        for run in y.chunk_by(|a, _| a.is_nan()) {
            let (end, share) = (start + run.len() - 1, 1.0 / run.len() as f64);
            let step = self.marks[end][Kind::Step as usize];
            for (bin, so_far) in (start..end).zip((1..).map(|count| f64::from(count) * share)) {
                self.impulses[bin][Kind::Step as usize] += share * step.size;
                self.impulses[end][Kind::Step as usize] -= share * step.size;
                self.variance[bin] += step.square * so_far * (1.0 - so_far);
            }
            start = end + 1;
        }
    }

    /// Adds the doubt over whether the first of `options` happened, and when.
    /// `squares` is how far the fit would move without it.
    fn blur(&mut self, bins: &Range<usize>, options: &[(Candidate, f64)], squares: f64) {
        let own = options[0].0;
        let mut by_bin = vec![0.0; bins.len()];
        let alike = options.iter().filter(|(option, _)| option.event.kind == own.event.kind);
        alike.for_each(|(option, chance)| by_bin[option.event.bin - bins.start] += chance);
        let present: f64 = by_bin.iter().sum();
        let absent = (1.0 - options.iter().map(|option| option.1).sum::<f64>()).max(0.0);
        let (mut so_far, jump) = (0.0, if own.event.kind == Kind::Step { own.size.powi(2) } else { 0.0 });
        for (variance, chance) in self.variance[bins.clone()].iter_mut().zip(by_bin) {
            so_far += chance / present;
            *variance += present * jump * (so_far * (1.0 - so_far)).max(0.0)
                + absent * (1.0 - absent) * squares / bins.len() as f64;
        }
    }
}
