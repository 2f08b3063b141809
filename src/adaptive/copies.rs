//! Sources that hold the target's own noise. They would foresee it perfectly, and teach nothing.

use nalgebra::{DMatrix, DVector};

use super::regressors::{Regressor, Regressors};
use super::target::Target;
use crate::model::priors;

/// Among `open`, a source that repeats the target, or the parts of which the target is the sum.
pub(super) fn find(target: &Target, own: &Regressor, regressors: &Regressors, open: &[usize]) -> Vec<usize> {
    let is_observed = |&bin: &usize| !target.y[bin].is_nan();
    let observed: Vec<usize> = (0..target.len()).filter(is_observed).collect();
    if own.noise == 0.0 || observed.len() < priors::FEWEST_FOR_COPY {
        return Vec::new();
    }
    // Moves between the bins where the target was seen, less their mean, so that offsets do not count.
    let moves = |column: &[f64], count: usize| {
        let moves = DVector::from_fn(count, |row, _| column[observed[row + 1]] - column[observed[row]]);
        moves.add_scalar(-moves.mean())
    };
    let (all, rows) = (observed.len() - 1, priors::COPY_ROWS.min(observed.len() - 1));
    let limit = |picks: usize| {
        // Picking the best of many fits some noise by chance.
        let luck = 2.0 * picks as f64 * (1.0 + (open.len() as f64).ln()) / rows as f64;
        (priors::COPY_SHARE * own.noise).powi(2) * (-luck).exp()
    };
    let mut columns: Vec<DVector<f64>> =
        open.iter().map(|&k| moves(&regressors.all[k].column, rows)).collect();
    let least: Vec<f64> = columns.iter().map(|column| 1e-9 * column.norm_squared()).collect();
    let (mut left, mut picked) = (moves(&own.column, rows), Vec::new());
    while left.norm_squared() / rows as f64 > limit(picked.len()) {
        let gain = |j: usize| {
            Some(columns[j].norm_squared())
                .filter(|&size| size > least[j])
                .map(|size| (j, columns[j].dot(&left).powi(2) / size))
        };
        let best = (0..open.len()).filter_map(gain).max_by(|a, b| a.1.total_cmp(&b.1));
        let Some((j, _)) = best.filter(|_| picked.len() < priors::MOST_PARTS.min(rows / 3)) else {
            return Vec::new();
        };
        let direction = columns[j].normalize();
        columns
            .iter_mut()
            .chain([&mut left])
            .for_each(|column| column.axpy(-column.dot(&direction), &direction, 1.0));
        picked.push(open[j]);
    }
    if picked.is_empty() {
        return picked;
    }
    let design = DMatrix::from_columns(
        &picked.iter().map(|&k| moves(&regressors.all[k].column, all)).collect::<Vec<_>>(),
    );
    let wanted = moves(&own.column, all);
    let Some(slopes) = design.tr_mul(&design).cholesky().map(|root| root.solve(&design.tr_mul(&wanted)))
    else {
        return Vec::new();
    };
    if (&wanted - &design * &slopes).norm_squared() / all as f64 > limit(picked.len()) {
        return Vec::new();
    }
    // Of a total less the other parts, only the total holds the target.
    let counts = |j: usize| {
        slopes[j].abs() * design.column(j).norm() > priors::COPY_SHARE * own.noise * (all as f64).sqrt()
    };
    let needed: Vec<usize> = (0..picked.len()).filter(|&j| counts(j)).collect();
    let has_positive = needed.iter().any(|&j| slopes[j] > 0.0);
    needed.into_iter().filter(|&j| slopes[j] > 0.0 || !has_positive).map(|j| picked[j]).collect()
}
