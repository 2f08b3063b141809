//! The ways in which the target may relate to its sources, and the evidence for each.

use std::rc::Rc;

use super::consensus::{self, Guide};
use super::design::Design;
use super::noise::typical;
use super::regressors::Regressor;
use super::sources::Sources;
use super::target::Target;
use super::telling::Telling;
use super::{Relation, copies};
use crate::model::{Fit, Mark, Model, Scale, Start, Summary, priors};
use crate::solve::posterior::Noisy;

/// A guide, in its parts.
pub(super) struct Template {
    pub guide: Guide,
    pub parts: Summary,
    /// The bins that its sources cover. Elsewhere the target is on its own.
    pub is_covered: Vec<bool>,
}

pub(super) enum Basis<'a> {
    /// The target is the guide, plus a level of its own.
    Matched(Rc<Template>, Relation),
    /// It steps on the guide's dates.
    Dated(Rc<Template>),
    Regressed(Design<'a>, Scale),
}

pub(super) struct Hypothesis<'a> {
    pub basis: Basis<'a>,
    pub fit: Fit,
    pub log_weight: f64,
}

/// The target without its sources.
pub(super) struct Alone {
    pub scale: Scale,
    pub parts: Summary,
    pub telling: Telling,
    /// Its noise variance in the target's units.
    pub noise: f64,
    pub log_weight: f64,
}

pub(super) struct Weighed<'a> {
    pub alone: Alone,
    pub others: Vec<Hypothesis<'a>>,
    /// Each set of sources that was left out for holding the target itself.
    pub copies: Vec<Vec<usize>>,
}

/// Every hypothesis is only roughly true, so its evidence is discounted.
fn log_weight(log_evidence: f64, log_prior: f64) -> f64 {
    priors::TEMPER * log_evidence + log_prior
}

pub(super) fn weigh<'a>(target: &Target, sources: &'a Sources, progress: &mut dyn FnMut(f64)) -> Weighed<'a> {
    let plain = target.model(Scale::Plain).fit(f64::MIN);
    let logged = target.other_scale().map(|scale| (scale, target.log_price(scale)));
    let logged =
        logged.map(|(scale, price)| (scale, target.model(scale).fit(plain.log_evidence - price), price));
    let mut fits: Vec<_> = [(Scale::Plain, plain, 0.0)]
        .into_iter()
        .chain(logged)
        .map(|(scale, fit, price)| (scale, fit.log_evidence + price, fit))
        .collect();
    fits.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (scale, evidence, parts) = (fits[0].0, fits[0].1, fits[0].2.summary());
    let doubt = priors::WORTH_SEARCHING + priors::SLACK * (target.len() as f64).sqrt();
    let scales: Vec<Scale> =
        fits.into_iter().filter(|fit| fit.1 + doubt >= evidence).map(|fit| fit.0).collect();
    let telling = Telling::alone(target, scale, &parts);
    let alone = Alone {
        scale,
        noise: typical(&telling.noise, &target.y),
        telling,
        parts,
        log_weight: log_weight(evidence, priors::ALONE.ln()),
    };
    progress(0.2);

    let (open, copies) = usable(target, sources);
    let mut weighed = Weighed { alone, others: Vec::new(), copies };
    if !open.is_empty() {
        // Sources are compared by their levels, which a cycle would hide.
        if weighed.alone.parts.cycles.iter().all(|&(_, chance)| chance < 0.5) {
            let alone = (&weighed.alone.telling.fit, weighed.alone.noise);
            let guides =
                consensus::guides(target, alone, sources, &open, &mut |done| progress(0.3 + 0.4 * done));
            weighed.add_guides(target, guides, evidence);
        }
        progress(0.8);
        weighed.add_regression(target, sources, &open, scales);
    }
    weighed
}

/// The sources that may be borrowed from, and the sets that may not.
fn usable(target: &Target, sources: &Sources) -> (Vec<usize>, Vec<Vec<usize>>) {
    let (least, most) = target.range();
    let overlaps = |&k: &usize| {
        let shared = sources.distinct[k]
            .column
            .aligned
            .means
            .iter()
            .zip(&target.y)
            .filter(|(mean, y)| !mean.is_nan() && !y.is_nan());
        least < most && shared.take(priors::FEWEST_SHARED).count() == priors::FEWEST_SHARED
    };
    let (mut open, mut sets): (Vec<usize>, Vec<Vec<usize>>) =
        ((0..sources.distinct.len()).filter(overlaps).collect(), Vec::new());
    if !open.is_empty() {
        let (own, regressors) = (Regressor::new(&target.y, target.bins), sources.regressors(Scale::Plain));
        while let set @ [_, ..] = &copies::find(target, &own, regressors, &open)[..] {
            open.retain(|k| !set.contains(k));
            sets.push(set.to_vec());
        }
    }
    (open, sets)
}

impl<'a> Weighed<'a> {
    /// The log evidence below which a hypothesis with this prior would have no weight.
    fn bar(&self, log_prior: f64) -> f64 {
        let best = self.others.iter().map(|other| other.log_weight).fold(self.alone.log_weight, f64::max);
        (best + priors::LEAST_WEIGHT.ln() - log_prior) / priors::TEMPER
    }

    /// `price` is what the hypothesis adds to the model's evidence.
    fn add(&mut self, basis: Basis<'a>, model: Model, log_prior: f64, price: f64) {
        let fit = model.fit(self.bar(log_prior) - price);
        if fit.log_evidence + price > self.bar(log_prior) {
            self.others.push(Hypothesis {
                basis,
                log_weight: log_weight(fit.log_evidence + price, log_prior),
                fit,
            });
        }
    }

    fn add_regression(&mut self, target: &Target, sources: &'a Sources, open: &[usize], scales: Vec<Scale>) {
        for scale in scales {
            let mut model = target.model(scale);
            let (design, terms) = Design::new(
                &Regressor::new(&model.y, target.bins),
                sources.regressors(scale),
                open,
                sources.lasting(),
            );
            model.terms.extend(terms);
            model.step_rates[1] = priors::OWN_STEPS;
            model.unrest.clone_from(&sources.regressors(scale).unrest);
            self.add(Basis::Regressed(design, scale), model, priors::REGRESSED.ln(), target.log_price(scale));
        }
    }

    fn add_guides(&mut self, target: &Target, guides: Vec<Guide>, alone: f64) {
        let noise: Vec<f64> = target.shape.iter().map(|shape| shape * self.alone.noise).collect();
        let promise = |guide: &Guide| {
            let rest: Vec<f64> = target.y.iter().zip(&guide.level).map(|(y, level)| y - level).collect();
            let (model, centre) =
                consensus::step_model(Noisy { y: &rest, variance: &noise }, priors::POOL_OUTLIERS);
            let rest: Vec<f64> = rest.iter().map(|rest| rest - centre).collect();
            log_weight(model.score(Noisy { y: &rest, variance: &noise }).evidence(0.0), guide.log_prior)
        };
        let mut ranked: Vec<(f64, Guide)> =
            guides.into_iter().map(|guide| (promise(&guide), guide)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = ranked.first().map_or(0.0, |best| best.0 - priors::WORTH_SEARCHING);
        for (place, (_, guide)) in ranked.into_iter().take_while(|(promise, _)| *promise > least).enumerate()
        {
            let Some(template) = Template::new(target, guide).map(Rc::new) else { continue };
            self.add_matches(target, &template, alone);
            if place == 0 && template.parts.steps.iter().any(|step| step.chance > priors::LISTED_FROM) {
                let model = Model {
                    hints: hints(&template.parts.steps, priors::DATED_ODDS),
                    ..target.model(Scale::Plain)
                };
                self.add(Basis::Dated(template), model, priors::DATED.ln(), 0.0);
            }
        }
    }

    fn add_matches(&mut self, target: &Target, template: &Rc<Template>, alone: f64) {
        let mut model = Model { may_trend: false, terms: Vec::new(), ..target.model(Scale::Plain) };
        model
            .y
            .iter_mut()
            .zip(&template.is_covered)
            .filter(|(_, is_covered)| !**is_covered)
            .for_each(|(y, _)| *y = f64::NAN);
        let count = model.y.iter().filter(|y| !y.is_nan()).count();
        if count < priors::FEWEST_SHARED {
            return;
        }
        // Where the guide has nothing to say, the target does as well as it does alone.
        let is_partial = count < target.observed().count();
        let price = if is_partial {
            alone - Model { y: model.y.clone(), ..target.model(Scale::Plain) }.fit(f64::MIN).log_evidence
        } else {
            0.0
        };
        let signal = &template.parts.signal;
        model.y.iter_mut().zip(&signal.mean).for_each(|(y, guess)| *y -= guess);
        model.shape = target
            .shape
            .iter()
            .zip(&signal.variance)
            .map(|(shape, doubt)| shape + doubt / self.alone.noise)
            .collect();
        let hints = hints(&template.parts.steps, priors::PARTING_ODDS);
        let matches = [
            (Relation::Equal, priors::EQUAL, Start::Near(0.0), 0.0),
            (
                Relation::NearlyEqual,
                priors::NEARLY_EQUAL,
                Start::Near(priors::NEAR_VARIANCES.0),
                priors::NEAR_VARIANCES.1,
            ),
            (
                Relation::EqualInPlaces,
                priors::EQUAL_IN_PLACES,
                Start::Near(priors::APART_VARIANCE),
                priors::STEP_VARIANCE,
            ),
        ];
        for (relation, prior, start, step_variance) in matches {
            let hints = if step_variance > 0.0 { hints.clone() } else { Vec::new() };
            let log_prior = (priors::MATCHED * prior).ln() + template.guide.log_prior;
            self.add(
                Basis::Matched(template.clone(), relation),
                Model { start, step_variance, hints, ..model.clone() },
                log_prior,
                price,
            );
        }
    }
}

impl Template {
    pub fn new(target: &Target, guide: Guide) -> Option<Self> {
        guide.pooled.iter().any(|value| value.is_finite()).then_some(())?;
        let is_covered = covered(&guide.pooled.iter().map(|value| !value.is_nan()).collect::<Vec<_>>());
        Some(Self {
            parts: parts(target, Noisy { y: &guide.pooled, variance: &guide.variance }, guide.size),
            guide,
            is_covered,
        })
    }
}

/// The prior odds of a step at each bin of one series, given `odds` where another surely `steps`.
pub(super) fn hints(steps: &[Mark], odds: f64) -> Vec<f64> {
    let (chance, usual) = (odds / (1.0 + odds), 1.0 / steps.len() as f64);
    let hint = |chance: f64| if chance > usual { chance / (1.0 - chance) } else { 0.0 };
    steps.iter().map(|step| hint(chance * step.chance.min(1.0))).collect()
}

/// Where sources are present, and across their short gaps.
pub(super) fn covered(is_present: &[bool]) -> Vec<bool> {
    let (bins, share) = priors::LONGEST_BRIDGE;
    let bridge = bins.max((share * is_present.len() as f64) as usize);
    is_present
        .chunk_by(|a, b| a == b)
        .flat_map(|run| std::iter::repeat_n(run[0] || run.len() <= bridge, run.len()))
        .collect()
}

/// The parts of a pool that is worth `size` sources. A spike that several of them show is real.
pub(super) fn parts(target: &Target, pool: Noisy, size: f64) -> Summary {
    let usual = typical(pool.variance, pool.y);
    let shape = pool
        .variance
        .iter()
        .zip(pool.y)
        .map(|(variance, y)| if y.is_nan() { 1.0 } else { variance / usual })
        .collect();
    Model {
        spikes_are_errors: size <= priors::POOL_WITNESSES / 2.0,
        ..target.model_of(pool.y.to_vec(), shape)
    }
    .fit(f64::MIN)
    .summary()
}
