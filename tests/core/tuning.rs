use rand::RngExt;
use terrace::solve::{Observed, Penalty, Tuner, fused_lasso, potts};

use crate::support::*;

fn tuner(y: &[f64], weights: Option<&[f64]>, penalty: Penalty) -> Tuner {
    Tuner::new(Observed::new(y, weights).unwrap(), penalty, 1).unwrap()
}

/// The fold rule to the letter, with one solve for each fold.
fn plain_cross_validation(y: &[f64], w: &[f64], penalty: Penalty, lambda: f64) -> f64 {
    let inner = 1..y.len() - 1;
    let fold_error = |fold: usize| {
        let (held, kept): (Vec<usize>, Vec<usize>) =
            (0..y.len()).partition(|i| inner.contains(i) && (i - 1) % 5 == fold);
        let (values, weights): (Vec<f64>, Vec<f64>) = kept.iter().map(|&i| (y[i], w[i])).unzip();
        let lambda = lambda * y.len() as f64 / kept.len() as f64;
        let fit = match penalty {
            Penalty::L1 => fused_lasso(&values, Some(&weights), lambda),
            Penalty::L0 => potts(&values, Some(&weights), lambda, 1),
        };
        let fit = fit.unwrap();
        let at = |i: usize| fit.at(kept.binary_search(&i).unwrap());
        let squares: f64 = held.iter().map(|&i| w[i] * ((at(i - 1) + at(i + 1)) / 2.0 - y[i]).powi(2)).sum();
        squares / held.iter().map(|&i| w[i]).sum::<f64>()
    };
    let folds = inner.len().min(5);
    (0..folds).map(fold_error).sum::<f64>() / folds as f64
}

#[test]
fn l1_cross_validation_matches_genlasso() {
    let Some(reference) = reference("cv") else { return };
    for case in items(&reference["cases"]) {
        let (mut tuner, name) = (tuner(&floats(&case["y"]), None, Penalty::L1), &case["name"]);
        let validation = tuner.cross_validation(&mut |_| {}).clone();
        assert_close(&validation.lambdas, &floats(&case["lambda_grid"]), 1e-11, name);
        assert_close(&validation.errors, &floats(&case["cv_error"]), 1e-10, name);
        assert_eq!(validation.best, float(&case["index_min"]) as usize, "{name}");
        assert_close(
            &tuner.fit(validation.lambdas[validation.best]).unwrap().to_vec(),
            &floats(&case["theta"]),
            1e-10,
            name,
        );
    }
}

#[test]
fn cross_validation_equals_solving_every_fold_at_every_penalty() {
    for seed in 0..300 {
        let (y, w) = awkward_series(&mut seeded(seed), 60);
        // Among ties several l0 fits are optimal, and they predict differently.
        let has_ties = y.iter().all(|value| value.fract() == 0.0);
        for penalty in
            [Penalty::L1, Penalty::L0].into_iter().filter(|&p| y.len() > 2 && (p == Penalty::L1 || !has_ties))
        {
            let validation = tuner(&y, Some(&w), penalty).cross_validation(&mut |_| {}).clone();
            let plain: Vec<f64> = validation
                .lambdas
                .iter()
                .map(|&lambda| plain_cross_validation(&y, &w, penalty, lambda))
                .collect();
            assert_close(&validation.errors, &plain, 1e-8, (seed, penalty));
        }
    }
}

#[test]
fn the_l1_curve_stays_exact_on_a_long_series() {
    let random = &mut seeded(1);
    let y: Vec<f64> = (0..50_000).map(|i| f64::from(i / 10_000 % 2) * 100.0 + normal(random)).collect();
    let validation = tuner(&y, None, Penalty::L1).cross_validation(&mut |_| {}).clone();
    for k in [0, 3, validation.best, 40_000] {
        let plain = plain_cross_validation(&y, &vec![1.0; y.len()], Penalty::L1, validation.lambdas[k]);
        assert_close(&[validation.errors[k]], &[plain], 1e-9 * plain, k);
    }
}

#[test]
fn long_series_of_every_shape_cross_validate_exactly() {
    for seed in 0..60 {
        let random = &mut seeded(seed);
        let (y, w) = patchwork(random, 6, 1200);
        // Among ties several l0 fits are optimal, and they predict differently.
        let untied: Vec<f64> = y.iter().map(|value| value + normal(random) / 20.0).collect();
        for (y, penalty) in [(&y, Penalty::L1), (&untied, Penalty::L0)] {
            let validation = tuner(y, Some(&w), penalty).cross_validation(&mut |_| {}).clone();
            let count = validation.lambdas.len();
            for k in (seed as usize % 9..count).step_by(count.div_ceil(12)) {
                let plain = plain_cross_validation(y, &w, penalty, validation.lambdas[k]);
                assert_close(&[validation.errors[k]], &[plain], 1e-8 * (1.0 + plain), (seed, penalty, k));
            }
        }
    }
}

#[test]
fn extreme_numbers_can_be_tuned() {
    for seed in 0..300 {
        let random = &mut seeded(seed);
        let count = [2, 9, 40, 400][seed as usize % 4];
        let y = extreme_values(random, count, 6 - seed as usize % 3);
        let w: Vec<f64> =
            (0..count).map(|i| if i == 0 || seed % 5 < 2 { 1.0 } else { extreme_size(random, 5) }).collect();
        for penalty in [Penalty::L1, Penalty::L0] {
            let mut tuner = tuner(&y, Some(&w), penalty);
            for lambda in [tuner.validated_lambda(&mut |_| {}), tuner.lambda_for(3)] {
                let fit = tuner.fit(lambda).unwrap();
                assert!(fit.levels().iter().all(|level| level.is_finite()), "{seed} {penalty:?}");
            }
        }
    }
}

#[test]
fn a_wanted_number_of_changes_is_met_or_is_out_of_reach() {
    for seed in 0..200 {
        let (y, w) = awkward_series(&mut seeded(seed), 40);
        for penalty in [Penalty::L1, Penalty::L0] {
            let mut tuner = tuner(&y, Some(&w), penalty);
            let count = |tuner: &Tuner, lambda: f64| tuner.fit(lambda).unwrap().changes().len();
            let reachable: Vec<usize> = (0..300).map(|k| count(&tuner, 1.0713_f64.powi(k) * 1e-6)).collect();
            for wanted in [0, 1, 2, 5, 11, 100] {
                let lambda = tuner.lambda_for(wanted);
                let nearest = reachable.iter().map(|count| count.abs_diff(wanted)).min().unwrap();
                assert!(count(&tuner, lambda).abs_diff(wanted) <= nearest, "{seed} {penalty:?} {wanted}");
            }
        }
    }
}

#[test]
fn the_counts_along_the_grid_are_those_of_the_fits() {
    for seed in 0..100 {
        let random = &mut seeded(seed);
        let y: Vec<f64> = (0..if seed < 5 { 900 } else { 40 }).map(|_| normal(random)).collect();
        for penalty in [Penalty::L1, Penalty::L0] {
            let mut tuner = tuner(&y, None, penalty);
            let lambdas = tuner.cross_validation(&mut |_| {}).lambdas.clone();
            let counts: Vec<usize> =
                lambdas.iter().map(|&lambda| tuner.fit(lambda).unwrap().changes().len()).collect();
            assert_eq!(tuner.change_counts(), counts, "{seed} {penalty:?}");
        }
    }
}

#[test]
fn one_clear_change_holds_over_a_wide_range_of_penalties() {
    let lambdas = tuner(&ONE_STEP, None, Penalty::L0).lambdas_with(1);
    assert!(24.0 * lambdas.start <= 0.05 + 1e-12, "{lambdas:?}");
    assert_close(&[24.0 * lambdas.end], &[72.9], 0.05, "upper end");
}

#[test]
fn ties_add_no_knot() {
    let y = [0.1, 0.1, 0.1, 0.1, 0.7, 0.7, 0.7, 0.3, 1.1, 0.9, 0.2, 0.6, 1.3];
    let lambdas = tuner(&y, None, Penalty::L1).cross_validation(&mut |_| {}).lambdas.clone();
    assert!(lambdas.iter().all(|&lambda| lambda > 1e-4), "{lambdas:?}");
}

#[test]
fn slow_l0_work_reports_its_progress() {
    let ramp: Vec<f64> = (0..7000).map(f64::from).collect();
    let mut heard = Vec::new();
    tuner(&ramp, None, Penalty::L0).fit_reporting(10.0, &mut |done| heard.push(done)).unwrap();
    assert!(
        heard.len() >= 3 && heard.is_sorted() && heard.iter().all(|done| (0.0..1.0).contains(done)),
        "{heard:?}"
    );

    heard.clear();
    let (y, _) = patchwork(&mut seeded(1), 8, 1500);
    tuner(&y, None, Penalty::L0).cross_validation(&mut |done| heard.push(done));
    assert!(
        heard.len() > 10 && heard.is_sorted() && heard.iter().all(|done| (0.0..1.0).contains(done)),
        "{heard:?}"
    );
}

#[test]
fn long_runs_of_ties_add_no_knot() {
    for seed in 0..20 {
        let random = &mut seeded(seed);
        let mut y: Vec<f64> = (0..3).flat_map(|_| vec![normal(random); 3000]).collect();
        y.extend((0..4000).map(|_| 0.1 * f64::from(random.random_range(0..4))));
        let lambdas = tuner(&y, None, Penalty::L1).cross_validation(&mut |_| {}).lambdas.clone();
        assert!(lambdas.iter().all(|&lambda| lambda > 1e-9), "{seed}: {:?}", lambdas.last());
    }
}
