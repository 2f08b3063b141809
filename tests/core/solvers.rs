use rand::RngExt;
use terrace::solve::{SolveError, fused_lasso, potts};

use crate::support::*;

fn potts_objective(y: &[f64], w: &[f64], fit: &[f64], lambda: f64) -> f64 {
    let squares: f64 = (0..y.len()).map(|i| w[i] * (y[i] - fit[i]).powi(2)).sum();
    squares / (2 * y.len()) as f64 + lambda * fit.windows(2).filter(|pair| pair[0] != pair[1]).count() as f64
}

/// The optimum by the plain quadratic recursion.
fn unpruned_optimum(y: &[f64], w: &[f64], lambda: f64, min_length: usize) -> f64 {
    let mut best = vec![-lambda];
    for end in 1..=y.len() {
        let (mut weight, mut sum, mut squares, mut least) = (0.0, 0.0, 0.0, f64::INFINITY);
        for start in (0..end).rev() {
            let gap = y[start] - y[end - 1];
            (weight, sum, squares) =
                (weight + w[start], sum + w[start] * gap, squares + w[start] * gap * gap);
            if end - start >= min_length.min(y.len()) {
                least =
                    least.min(best[start] + lambda + (squares - sum * sum / weight) / (2 * y.len()) as f64);
            }
        }
        best.push(least);
    }
    best[y.len()]
}

/// `None` where that means the same, as the solvers have a way of their own for it.
fn unless_all_one(w: &[f64]) -> Option<&[f64]> {
    Some(w).filter(|w| w.iter().any(|&weight| weight != 1.0))
}

#[test]
fn l1_matches_exact_arithmetic() {
    let Some(reference) = reference("l1") else { return };
    for case in items(&reference["cases"]) {
        let (y, weights, name) = (floats(&case["y"]), case.get("weights").map(floats), &case["name"]);
        let fit = fused_lasso(&y, weights.as_deref(), float(&case["lambda"])).unwrap();
        let largest = y.iter().fold(0.0, |largest, y| y.abs().max(largest));
        assert_close(&fit.to_vec(), &floats(&case["theta"]), 1e-14 * largest, name);
        assert_eq!(change_points(&fit), indices(&case["change_points"]), "{name}");
    }
}

#[test]
fn l0_matches_exact_arithmetic() {
    let Some(reference) = reference("l0") else { return };
    for case in items(&reference["cases"]) {
        let (y, lambda, name) = (floats(&case["y"]), float(&case["lambda"]), &case["name"]);
        let weights = case.get("weights").map_or(vec![1.0; y.len()], floats);
        let fit = potts(&y, Some(&weights), lambda, float(&case["min_length"]) as usize).unwrap();
        let objective = float(&case["objective"]);
        assert_close(
            &[potts_objective(&y, &weights, &fit.to_vec(), lambda)],
            &[objective],
            1e-10 * objective,
            name,
        );
        if case["unique"] == true {
            let largest = y.iter().fold(0.0, |largest, y| y.abs().max(largest));
            assert_eq!(change_points(&fit), indices(&case["change_points"]), "{name}");
            assert_close(fit.levels(), &floats(&case["levels"]), 1e-14 * largest, name);
        }
    }
}

#[test]
fn l1_meets_the_optimality_conditions() {
    for seed in 0..3000 {
        let random = &mut seeded(seed);
        let (y, w) = match seed % 10 {
            0 => awkward_series(random, 3000),
            1 | 2 => patchwork(random, 4, 3000),
            _ => awkward_series(random, 200),
        };
        let price = if random.random_bool(0.3) {
            f64::from(random.random_range(1..8)) / 2.0
        } else {
            (3.0 * normal(random)).exp()
        };
        let fit = fused_lasso(&y, unless_all_one(&w), price / y.len() as f64).unwrap().to_vec();
        // The running sum of residuals stays within the price, and touches it at each step.
        let mut drift = 0.0;
        for i in 0..y.len() {
            drift += w[i] * (fit[i] - y[i]);
            let wanted = match fit.get(i + 1) {
                None => 0.0,
                Some(&next) if next != fit[i] => price.copysign(next - fit[i]),
                Some(_) => drift.clamp(-price, price),
            };
            assert_close(&[drift], &[wanted], 1e-8, (seed, i));
        }
    }
}

#[test]
fn l0_matches_the_unpruned_recursion() {
    for seed in 0..5000 {
        let random = &mut seeded(seed);
        let (y, w) =
            if seed < 3000 { awkward_series(random, 50) } else { patchwork(random, 8, 4 << (seed % 6)) };
        let lambda = if seed % 50 == 0 { 0.0 } else { (2.0 * normal(random)).exp() / y.len() as f64 };
        let min_length = if seed < 3000 { [1, 1, 2, 3, 4, 7][seed as usize % 6] } else { 1 };
        let fit = potts(&y, unless_all_one(&w), lambda, min_length).unwrap();
        let optimum = unpruned_optimum(&y, &w, lambda, min_length);
        assert_close(
            &[potts_objective(&y, &w, &fit.to_vec(), lambda)],
            &[optimum],
            1e-10 * (1.0 + optimum),
            seed,
        );
        assert!(fit.segments().all(|(range, _)| range.len() >= min_length.min(y.len())), "{seed}");
    }
}

#[test]
fn rounding_adds_no_step_to_a_noiseless_staircase() {
    for seed in 0..300 {
        let random = &mut seeded(seed);
        let (mut y, mut starts, mut level) = (Vec::new(), Vec::new(), normal(random));
        for _ in 0..40 {
            starts.push(y.len());
            level += 0.01 + normal(random).abs();
            let longest = [3, 3, 3, 500, 20_000][random.random_range(0..4 + seed as usize % 2)];
            y.extend(vec![level; random.random_range(1..longest)]);
        }
        let w = vec![[1.0, 0.3][seed as usize % 3 / 2]; y.len()];
        let lambda = 1e-6 / y.len() as f64;
        for fit in [fused_lasso(&y, unless_all_one(&w), lambda), potts(&y, unless_all_one(&w), lambda, 1)] {
            assert_eq!(change_points(&fit.unwrap()), starts[1..], "{seed}");
        }
    }
}

#[test]
fn tiny_inputs_get_the_right_levels() {
    for (price, levels) in [(0.4, [1.0, 2.0, 4.0]), (1.0, [1.5, 1.5, 4.0]), (4.2, [7.0 / 3.0; 3])] {
        assert_close(&potts(&[1.0, 2.0, 4.0], None, price / 6.0, 1).unwrap().to_vec(), &levels, 1e-12, price);
    }
    for (price, levels) in [(1.0, [2.0, 2.0, 5.0]), (3.0, [3.0; 3])] {
        assert_close(
            &fused_lasso(&[1.0, 2.0, 6.0], None, price / 3.0).unwrap().to_vec(),
            &levels,
            1e-12,
            price,
        );
    }
}

#[test]
fn a_large_offset_costs_no_precision() {
    let shifted = ONE_STEP.map(|value| value + 1e9);
    assert_eq!(change_points(&potts(&shifted, None, 1.0 / 24.0, 1).unwrap()), [7]);
}

#[test]
fn a_gap_keeps_the_level_before_it() {
    let y = [f64::NAN, 1.0, 1.0, f64::NAN, 7.0, 5.0, 5.0, f64::NAN];
    let weights = [1.0, 1.0, 1.0, 1.0, 0.0, 1.0, 1.0, 1.0];
    assert_eq!(
        potts(&y, Some(&weights), 0.01, 1).unwrap().to_vec(),
        [1.0, 1.0, 1.0, 1.0, 1.0, 5.0, 5.0, 5.0]
    );
    // Gaps count in n: the price is 8λ, and each side moves by that over its weight of 2.
    assert_eq!(
        fused_lasso(&y, Some(&weights), 0.125).unwrap().to_vec(),
        [1.5, 1.5, 1.5, 1.5, 1.5, 4.5, 4.5, 4.5]
    );
}

#[test]
fn bad_input_is_a_typed_error() {
    assert_eq!(fused_lasso(&[], None, 1.0), Err(SolveError::NoValues));
    assert_eq!(potts(&[f64::NAN], None, 1.0, 1), Err(SolveError::NoValues));
    assert_eq!(potts(&[1.0], None, 1.0, 0), Err(SolveError::MinLength));
    assert_eq!(fused_lasso(&[1.0], None, -1.0), Err(SolveError::Lambda(-1.0)));
    assert_eq!(fused_lasso(&[1.0], Some(&[-2.0]), 1.0), Err(SolveError::Weight { index: 0, weight: -2.0 }));
    assert_eq!(fused_lasso(&[1.0], Some(&[]), 1.0), Err(SolveError::WeightCount { weights: 0, values: 1 }));
    assert!(matches!(fused_lasso(&[0.0, f64::INFINITY], None, 1.0), Err(SolveError::Value { index: 1, .. })));
}

#[test]
fn extreme_numbers_give_finite_fits() {
    for seed in 0..3000 {
        let random = &mut seeded(seed);
        let count = [9, 40][seed as usize % 5 / 4];
        let y = extreme_values(random, count, 6);
        let w: Vec<f64> = (0..count).map(|i| if i == 0 { 1.0 } else { extreme_size(random, 5) }).collect();
        let lambda = extreme_size(random, 6) * [1.0, 1e208][seed as usize % 2];
        for fit in [fused_lasso(&y, Some(&w), lambda), potts(&y, Some(&w), lambda, 1 + seed as usize % 3)] {
            let fit = fit.unwrap().to_vec();
            assert!(fit.len() == count && fit.iter().all(|level| level.is_finite()), "{seed}: {fit:?}");
        }
    }
}
