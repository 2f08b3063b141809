//! The ways in which the target may follow each guide, and the evidence for each.
//!
//! Every candidate is a *base*, which the sources give, plus a level of the target's own.

use super::candidate::Candidate;
use super::guide::Guide;
use super::levels::{FLAT, Level, Model, OUTLIERS, Outline, Scored};
use super::prepared::Prepared;
use super::regression::regress;
use super::{Relation, noise};
use crate::solve::posterior::{ChangePrior, Noisy, StepModel};

/// Prior weights of the kinds of base. All but the first multiply their guide's.
const ALONE: f64 = 0.2;
const PARTLY: f64 = 0.3;
const DATES: f64 = 0.05;
const REGRESSED_IN_SAME_UNITS: f64 = 0.05;
const WITH_DETAIL: f64 = 0.5;
/// Changes to the log prior of a guide that is taken as it is.
const VOUCHING: f64 = 1.5;
const PICKING_DOUBT: f64 = 0.3;
const LASTING_NOISE_DOUBT: f64 = 12.0;
/// How fast the intercept drifts while the slopes of a partial match are found.
const PARTLY_DRIFT: f64 = 0.05;
/// Of each kind, by their quick scores.
const REGRESSIONS_KEPT: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Alone,
    /// The guide's level as it is.
    Same,
    /// The guide, regressed onto the target.
    Scaled,
    /// The same, with slopes that allow for the target's own moves.
    Partly,
    /// Only the dates of the guide's changes.
    Dates,
}

pub(super) struct Base<'a> {
    pub kind: Kind,
    pub guide: Option<&'a Guide>,
    pub log_prior: f64,
    /// Evidence from outside `rest`: less the price of fitted slopes, plus that of uncovered bins.
    evidence: f64,
    pub level: Level,
    /// The target less `level`, where the guide covers it, and the noise in that.
    rest: Vec<f64>,
    noise: Vec<f64>,
    /// The prior chance of a change at each bin, for [`Kind::Dates`].
    dates: Vec<f64>,
    outline: Outline,
}

impl<'a> Base<'a> {
    fn new(
        prepared: &Prepared,
        kind: Kind,
        guide: Option<&'a Guide>,
        log_prior: f64,
        mut level: Level,
    ) -> Self {
        let mut rest: Vec<f64> =
            covered(prepared, guide).iter().zip(&level.signal.mean).map(|(y, mean)| y - mean).collect();
        // A guide that follows the target's quick moves shows its noise to be less than it looked.
        let factor = if matches!(kind, Kind::Alone | Kind::Dates) {
            1.0
        } else {
            noise::believed(noise::factor(&rest, &prepared.variance)).min(1.0)
        };
        let doubt = |i: usize| if kind == Kind::Same { level.signal.variance[i] } else { 0.0 };
        let noise: Vec<f64> = (0..rest.len())
            .map(|i| (factor * prepared.variance[i] + doubt(i)).max(noise::LEAST_VARIANCE))
            .collect();
        let outline = Outline::of(Noisy { y: &rest, variance: &noise });
        if kind != Kind::Same {
            rest.iter_mut().for_each(|rest| *rest -= outline.centre);
            level.shift(outline.centre);
        }
        Self { kind, guide, log_prior, evidence: 0.0, level, rest, noise, dates: Vec::new(), outline }
    }

    pub fn rest(&self) -> Noisy<'_> {
        Noisy { y: &self.rest, variance: &self.noise }
    }

    /// Roughly how well the base alone does, in one quick pass.
    fn promise(&self) -> f64 {
        let drifts = self.outline.drifts(OUTLIERS, self.rest());
        self.log_prior
            + self.evidence
            + drifts.iter().map(Scored::log_weight).fold(f64::NEG_INFINITY, f64::max)
    }

    /// The models of what is left, each with its relation and its prior.
    fn models(&'a self, prepared: &Prepared) -> Vec<(Relation, f64, Vec<Scored<'a>>)> {
        let (outline, rest) = (&self.outline, self.rest());
        let free = outline.steps(OUTLIERS, prepared.effort);
        let steps = |model| outline.across_autocorrelations(model, rest);
        let about_zero = |size: f64, count: f64| StepModel {
            spread: size * outline.noise,
            at_zero: 0.5,
            changes: ChangePrior::About(count),
            ..free
        };
        let never = outline.flat(OUTLIERS, prepared.effort);
        let drifts = || outline.drifts(OUTLIERS, rest);
        match self.kind {
            Kind::Alone => vec![
                (Relation::Alone, 1.0, steps(free)),
                (Relation::Alone, FLAT, steps(never)),
                (Relation::Alone, 1.0, drifts()),
            ],
            Kind::Dates => vec![(
                Relation::SameDates,
                1.0,
                steps(StepModel { changes: ChangePrior::Known(&self.dates), ..free }),
            )],
            Kind::Same => vec![
                (Relation::Equal, 2.0, steps(StepModel { at_zero: 1.0, ..never })),
                (Relation::NearlyEqual, 0.325, steps(about_zero(0.2, 3.0))),
                (Relation::EqualInPlaces, 0.175, steps(about_zero(2.0, 2.0))),
            ],
            Kind::Scaled => vec![
                (Relation::Rescaled, 0.8, steps(never)),
                (Relation::Rescaled, 0.2, steps(about_zero(2.0, 2.0))),
            ],
            Kind::Partly => vec![(Relation::Partly, 1.0, steps(free)), (Relation::Partly, 2.0, drifts())],
        }
    }
}

/// The target, on the bins that the guide covers.
fn covered(prepared: &Prepared, guide: Option<&Guide>) -> Vec<f64> {
    (0..prepared.len())
        .map(|i| if guide.is_none_or(|guide| guide.is_covered[i]) { prepared.y[i] } else { f64::NAN })
        .collect()
}

/// The target alone comes first.
pub(super) fn all<'a>(prepared: &Prepared, guides: &'a [Guide]) -> Vec<Base<'a>> {
    let nothing = || Level::zeros(prepared.len());
    let mut bases = vec![Base::new(prepared, Kind::Alone, None, ALONE.ln(), nothing())];
    let mut regressed: [Vec<(f64, Base)>; 2] = Default::default();
    let surprises = surprises(prepared, &bases[0], guides);
    for guide in guides.iter().filter(|guide| prepared.shared(&covered(prepared, Some(guide))).count() >= 2) {
        // Where a guide has nothing to say, its candidates do as well as the target alone.
        let evidence: f64 = surprises
            .iter()
            .zip(&guide.is_covered)
            .filter(|(_, is_covered)| !**is_covered)
            .map(|(log, _)| log)
            .sum();
        let log_prior = guide.log_prior;
        if guide.is_same_units {
            // Series whose bins swing about their levels are real ones, and seldom equal by chance.
            let log_prior =
                log_prior - LASTING_NOISE_DOUBT * prepared.lasting.max(0.0) * (1.0 - guide.support);
            // Sources that bear each other out are seldom together by chance. One picked from many may be.
            let vouched = match guide.steadfast {
                0 | 1 => -PICKING_DOUBT * (prepared.sources.len() as f64).ln(),
                count => VOUCHING * (count.min(3) - 1) as f64,
            };
            let log_prior = log_prior + vouched;
            bases.push(Base {
                evidence,
                ..Base::new(prepared, Kind::Same, Some(guide), log_prior, guide.level.clone())
            });
        }
        let y = covered(prepared, Some(guide));
        let kinds = [(Kind::Scaled, 0.0, 1.0), (Kind::Partly, PARTLY_DRIFT, PARTLY)];
        for (rivals, (kind, drift, prior)) in regressed.iter_mut().zip(kinds) {
            for with_detail in [false, true] {
                let fit = regress(prepared, &y, guide, drift, with_detail);
                let prior = prior
                    * if guide.is_same_units { REGRESSED_IN_SAME_UNITS } else { 1.0 }
                    * if with_detail { WITH_DETAIL } else { 1.0 };
                let base = Base::new(prepared, kind, Some(guide), log_prior + prior.ln(), fit.level);
                let base = Base { evidence: evidence - fit.log_price, ..base };
                rivals.push((base.promise(), base));
                rivals.sort_by(|a, b| b.0.total_cmp(&a.0));
                rivals.truncate(if prepared.effort == super::Effort::Exact {
                    usize::MAX
                } else {
                    REGRESSIONS_KEPT
                });
            }
        }
        if guide.members.len() > 1 || guides.len() <= 2 {
            let mut base = Base::new(prepared, Kind::Dates, Some(guide), log_prior + DATES.ln(), nothing());
            base.dates = guide
                .level
                .change
                .iter()
                .map(|chance| 0.85 * chance + 0.1_f64.min(0.7 / prepared.len() as f64))
                .collect();
            bases.push(Base { evidence, ..base });
        }
    }
    bases.extend(regressed.into_iter().flatten().map(|(_, base)| base));
    bases
}

/// The log density of each value under the best stepping model of the target alone, if any guide needs it.
fn surprises(prepared: &Prepared, alone: &Base, guides: &[Guide]) -> Vec<f64> {
    if guides.iter().all(|guide| !guide.is_covered.contains(&false)) {
        return Vec::new();
    }
    let scored =
        alone.outline.across_autocorrelations(alone.outline.steps(OUTLIERS, prepared.effort), alone.rest());
    match scored.iter().max_by(|a, b| a.log_weight().total_cmp(&b.log_weight())).map(|best| best.model) {
        Some(Model::Steps(model)) => model.surprises(alone.rest()),
        _ => Vec::new(),
    }
}

pub(super) fn candidates<'a>(
    prepared: &Prepared,
    bases: &'a [Base<'a>],
    progress: &mut dyn FnMut(f64),
) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for (done, base) in bases.iter().enumerate() {
        progress(done as f64 / bases.len() as f64);
        for (relation, prior, models) in base.models(prepared) {
            let candidate = |own: Scored<'a>| Candidate {
                base,
                relation,
                own,
                log_prior: base.log_prior + prior.ln() + own.log_prior,
                evidence: base.evidence + own.score.evidence(),
            };
            candidates.extend(models.into_iter().map(candidate));
        }
    }
    candidates
}
