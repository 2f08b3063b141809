//! The terms by which a target may follow its sources, in any units: their common factors, and each on its own.

use super::regressors::{Regressor, Regressors};
use crate::model::{Role, Term, add_weighted, priors};

pub(super) struct Design<'a> {
    regressors: &'a Regressors,
    /// The sources in play, each with its lead.
    members: Vec<(usize, isize)>,
    /// For each column of the terms, its weights on the members.
    recipes: Vec<Vec<(usize, f64)>>,
}

/// How much of what the sources explain is owed to one of them.
pub(super) struct Contribution {
    pub source: usize,
    pub share: f64,
    pub is_opposed: bool,
    pub lead: isize,
}

/// `values` as the target meets them, `lead` bins later. The ends are held.
fn delayed(values: &[f64], lead: isize) -> Vec<f64> {
    (0..values.len()).map(|bin| values[bin.saturating_add_signed(-lead).min(values.len() - 1)]).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    nalgebra::DVectorView::from(a).dot(&nalgebra::DVectorView::from(b))
}

/// The log likelihood ratio for `source` explaining `target`, `lead` bins later.
fn likeness(target: &[f64], source: &[f64], lead: isize) -> f64 {
    let (shift, len) = (lead.unsigned_abs().min(target.len()), target.len());
    let product = if lead >= 0 {
        dot(&target[shift..], &source[..len - shift])
    } else {
        dot(&target[..len - shift], &source[shift..])
    };
    let explained = product * product / (dot(target, target) * dot(source, source) + f64::MIN_POSITIVE);
    -(1.0 - explained.min(1.0 - priors::LEAST_NOISE)).ln() * len as f64 / 2.0
}

impl<'a> Design<'a> {
    pub fn new(
        own: &Regressor,
        regressors: &'a Regressors,
        open: &[usize],
        lasting: f64,
    ) -> (Self, Vec<Term>) {
        let lead_price = priors::LEAD_PRICE + (open.len() as f64).ln();
        let member = |&k: &usize| {
            let worth = |lead: isize| {
                likeness(&own.moves, &regressors.all[k].moves, lead)
                    - if lead == 0 { 0.0 } else { lead_price }
            };
            let leads = (-priors::LONGEST_LEAD..=priors::LONGEST_LEAD).map(|lead| (lead, worth(lead)));
            (k, leads.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |best| best.0))
        };
        let members: Vec<(usize, isize)> = open.iter().map(member).collect();
        let swings: Vec<f64> = own.swings().collect();
        let likeness = |&(k, lead): &(usize, isize)| {
            likeness(&swings, &regressors.all[k].swings().collect::<Vec<_>>(), lead)
        };
        let mut likeliest: Vec<(usize, f64)> = members.iter().map(likeness).enumerate().collect();
        likeliest.sort_by(|a, b| b.1.total_cmp(&a.1));

        let count = members.len() as f64;
        // Sources whose bins differ only by their noise have little to add to their common factor.
        let apart = if lasting < 0.0 && members.len() > 1 { priors::APART_BY_NOISE } else { 1.0 };
        let factor = |j: usize| {
            members
                .iter()
                .enumerate()
                .map(|(place, &(k, _))| (place, regressors.loadings[(k, j)]))
                .collect::<Vec<_>>()
        };
        let factors: Vec<_> =
            (0..regressors.loadings.ncols()).filter(|_| members.len() > 1).map(factor).collect();
        let (first, others) = factors.split_at(factors.len().min(1));
        let any_lead = if members.iter().any(|member| member.1 != 0) { -priors::LEAD_PRICE } else { 0.0 };
        let common = [first, others]
            .into_iter()
            .zip([apart.sqrt(), apart])
            .filter(|(recipes, _)| !recipes.is_empty())
            .map(|(recipes, odds)| {
                (recipes.to_vec(), priors::FACTOR_VARIANCE, (odds * priors::FACTOR_ODDS).ln() + any_lead)
            });
        let singles = likeliest.iter().take(priors::SINGLES).map(|&(place, _)| {
            let log_odds = (apart * priors::SINGLES_EXPECTED / count).ln()
                - if members[place].1 == 0 { 0.0 } else { priors::LEAD_PRICE };
            (vec![vec![(place, 1.0)]], priors::SOURCE_VARIANCE, log_odds)
        });
        let groups: Vec<_> = common.chain(singles).collect();
        let mut design = Self { regressors, members, recipes: Vec::new() };
        let mut terms = Vec::new();
        for (recipes, variance, log_odds) in groups {
            let moves = recipes.iter().map(|recipe| design.mix(recipe, |regressor| &regressor.moves));
            let least_variance =
                variance / moves.map(|moves| dot(&moves, &moves) / moves.len() as f64).sum::<f64>().max(1.0);
            let columns = recipes
                .iter()
                .map(|recipe| design.mix(recipe, |regressor| &regressor.column))
                .collect::<Vec<_>>()
                .into();
            terms.push(Term { role: Role::Source, columns, least_variance, log_odds, is_presumed: false });
            design.recipes.extend(recipes);
        }
        (design, terms)
    }

    fn mix(&self, recipe: &[(usize, f64)], part: fn(&Regressor) -> &[f64]) -> Vec<f64> {
        let mut sum = Vec::new();
        for &(place, weight) in recipe {
            match self.members[place] {
                (k, 0) => add_weighted(&mut sum, part(&self.regressors.all[k]), weight),
                (k, lead) => add_weighted(&mut sum, &delayed(part(&self.regressors.all[k]), lead), weight),
            }
        }
        sum
    }

    /// Pratt's shares: a slope times the source's covariance with the whole. `coefficients` end with those of the terms.
    pub fn contributions(&self, coefficients: &[f64]) -> Vec<Contribution> {
        let mut slopes: Vec<(usize, f64)> = (0..self.members.len()).map(|place| (place, 0.0)).collect();
        for (recipe, coefficient) in self.recipes.iter().rev().zip(coefficients.iter().rev()) {
            recipe.iter().for_each(|&(place, weight)| slopes[place].1 += coefficient * weight);
        }
        slopes.retain(|(_, slope)| *slope != 0.0);
        let whole = self.mix(&slopes, |regressor| &regressor.moves);
        let share =
            |&single: &(usize, f64)| dot(&self.mix(&[single], |regressor| &regressor.moves), &whole).max(0.0);
        let shares: Vec<f64> = slopes.iter().map(share).collect();
        let total = shares.iter().sum::<f64>() + f64::MIN_POSITIVE;
        let contribution = |(&(place, slope), share): (&(usize, f64), f64)| {
            let (source, lead) = self.members[place];
            Contribution { source, share: share / total, is_opposed: slope < 0.0, lead }
        };
        slopes.iter().zip(shares).map(contribution).collect()
    }
}
