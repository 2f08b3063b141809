//! The double-sparse thresholding operator.

use serde::{Deserialize, Serialize};

use super::Groups;
use crate::Numbers;

/// A recorded step holds this many entries at most, and none under this share of the threshold.
const MOST_RECORDED: usize = 500;
const LEAST_RECORDED: f64 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    pub lambda: f64,
    /// Without it, the rank rule is left out.
    pub s: Option<f64>,
    pub s0: f64,
}

/// The first rule that an entry fails, if any.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fate {
    Kept,
    /// It is under λ.
    Element,
    /// Its group's sum of squares is under `s0 λ²`.
    Group,
    /// Over the groups, the squares of the entries of its rank sum to under `s λ²`.
    Rank,
}

/// One use of the operator, to be looked at: the largest entries, and what became of each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub lambda: f64,
    pub columns: Numbers,
    pub sizes: Numbers,
    pub fates: Vec<Fate>,
    /// False where the fit stayed as it was, because the new support was too large or scored worse.
    pub is_taken: bool,
}

impl Threshold {
    pub fn fates(&self, z: &[f64], groups: &Groups) -> Vec<Fate> {
        let (mut fates, mut by_rank) = (vec![Fate::Element; z.len()], Vec::new());
        // By group, then by falling size. The sort is stable, so ties go to the earlier column.
        let mut passing: Vec<usize> = (0..z.len()).filter(|&column| z[column].abs() >= self.lambda).collect();
        passing.sort_by(|&a, &b| {
            groups.of_column[a].cmp(&groups.of_column[b]).then(z[b].abs().total_cmp(&z[a].abs()))
        });
        let by_group = || passing.chunk_by(|&a, &b| groups.of_column[a] == groups.of_column[b]);
        for group in by_group() {
            by_rank.resize(by_rank.len().max(group.len()), 0.0);
            by_rank.iter_mut().zip(group).for_each(|(sum, &column)| *sum += z[column] * z[column]);
        }
        let square = self.lambda * self.lambda;
        for group in by_group() {
            let is_strong =
                group.iter().map(|&column| z[column] * z[column]).sum::<f64>() >= self.s0 * square;
            for (&column, &sum) in group.iter().zip(&by_rank) {
                fates[column] = match self.s {
                    _ if !is_strong => Fate::Group,
                    Some(s) if sum < s * square => Fate::Rank,
                    _ => Fate::Kept,
                };
            }
        }
        fates
    }

    /// `T(z)`.
    pub fn apply(&self, z: &[f64], groups: &Groups) -> Vec<f64> {
        z.iter()
            .zip(self.fates(z, groups))
            .map(|(&value, fate)| if fate == Fate::Kept { value } else { 0.0 })
            .collect()
    }

    /// The support of `T(z)`. The step is added to `steps`, if that is wanted.
    pub(super) fn support(&self, z: &[f64], groups: &Groups, steps: &mut Option<Vec<Step>>) -> Vec<usize> {
        let fates = self.fates(z, groups);
        if let Some(steps) = steps {
            let mut shown: Vec<usize> =
                (0..z.len()).filter(|&column| z[column].abs() >= LEAST_RECORDED * self.lambda).collect();
            shown.sort_by(|&a, &b| z[b].abs().total_cmp(&z[a].abs()));
            shown.truncate(MOST_RECORDED);
            let (columns, sizes) = (
                shown.iter().map(|&column| column as f64).collect(),
                shown.iter().map(|&column| z[column].abs()).collect(),
            );
            steps.push(Step {
                lambda: self.lambda,
                columns,
                sizes,
                fates: shown.iter().map(|&column| fates[column]).collect(),
                is_taken: false,
            });
        }
        (0..z.len()).filter(|&column| fates[column] == Fate::Kept).collect()
    }
}

/// Marks the last recorded step as one that the fit took.
pub(super) fn take(steps: &mut Option<Vec<Step>>) {
    steps.iter_mut().filter_map(|steps| steps.last_mut()).for_each(|step| step.is_taken = true);
}
