use std::sync::Arc;

use rand::RngExt;
use terrace::Series;
use terrace::analysis::{Borrow, Estimator, Lambda, Settings, Threshold};
use terrace::lab::Scenario;
use terrace::series::Framing;
use terrace::solve::{Penalty, noise};
use terrace::transfer::theory::Guess;
use terrace::transfer::{Pooled, Pooling, Scale, ScaledPanel, best_subset};

use crate::support::*;

const GAP: f64 = f64::NAN;

fn undated(values: &[f64]) -> Series {
    Series::undated("s", values.to_vec())
}

fn pooled(target: &[f64], sources: &[Series], pooling: Pooling) -> Pooled {
    let panel = line_up(&undated(target), sources, &Framing::default()).unwrap();
    Pooled::new(&ScaledPanel::new(Arc::new(panel), Scale::None), &Vec::from_iter(0..sources.len()), pooling)
}

fn tuned(borrow: Borrow, penalty: Penalty) -> Settings {
    Settings { estimator: Estimator { borrow, penalty }, ..Settings::default() }
}

#[test]
fn equal_pooling_of_complete_data_weighs_every_bin_one() {
    let pooled = pooled(&[0.0; 3], &[undated(&[1.0, 3.0, 5.0, 7.0]), undated(&[4.0; 7])], Pooling::Equal);
    assert_eq!((pooled.values, pooled.weights), (vec![3.0, 4.5, 5.5], vec![1.0; 3]));
}

#[test]
fn a_gap_lowers_a_bins_weight() {
    let sources = [
        undated(&[1.0, 1.0, 1.0, GAP, GAP, GAP, GAP, GAP]),
        undated(&[3.0, 3.0, 3.0, 3.0, 3.0, 3.0, GAP, GAP]),
    ];
    let pooled = pooled(&[0.0; 4], &sources, Pooling::Equal);
    assert_close(&pooled.values, &[2.0, 2.0, 3.0, GAP], 0.0, "values");
    // The variances are 1/4, 3/8 and 1/2.
    assert_close(&pooled.weights, &[18.0 / 13.0, 12.0 / 13.0, 9.0 / 13.0, 0.0], 1e-12, "weights");
}

#[test]
fn precision_pooling_weighs_points_over_noise() {
    let wave = |level: f64, size: f64, count: usize| {
        undated(&(0..count).map(|i| level + size * [1.0, -1.0][i % 2]).collect::<Vec<_>>())
    };
    let pooled = pooled(&[0.0; 4], &[wave(0.0, 1.0, 16), wave(9.0, 2.0, 8)], Pooling::Precision);
    assert_close(&pooled.values, &[1.0; 4], 1e-12, "weights of 4/1 and 2/4");
}

#[test]
fn the_best_subset_beats_every_other() {
    for seed in 0..300 {
        let random = &mut seeded(seed);
        let lengths: Vec<usize> = (0..8).map(|_| 1 << random.random_range(1..12)).collect();
        let variance = |set: &[usize]| {
            set.iter().map(|&k| 1.0 / lengths[k] as f64).sum::<f64>() / (set.len() as f64).powi(2)
        };
        let subsets = (1..256).map(|mask: usize| (0..8).filter(|k| mask >> k & 1 == 1).collect::<Vec<_>>());
        let least = subsets.map(|set| variance(&set)).fold(f64::INFINITY, f64::min);
        assert_close(
            &[variance(&best_subset(lengths.iter().copied().enumerate().collect()))],
            &[least],
            1e-15,
            seed,
        );
    }
    assert_eq!(
        best_subset((0..10).map(|k| (k, 200 * (10 - k))).collect()).len(),
        8,
        "the turning point of Figure 2"
    );
}

#[test]
fn algorithm_1_sums_the_largest_squares_of_shared_points() {
    let (target, source) = (undated(&[0.0, GAP, 1.0]), undated(&[-3.0, 1.0, 50.0, 50.0, 3.0, 1.0]));
    let kept_at = |threshold: f64| {
        let settings = Settings {
            width: Some(2),
            threshold: Threshold::Fixed(threshold),
            ..as_published(Borrow::Selected, Penalty::L1)
        };
        run(&target, std::slice::from_ref(&source), settings)
    };
    assert_eq!(kept_at(3.25).selection.verdicts[0].unwrap().deviation.statistic, (9.0 + 4.0) / 4.0);
    assert_eq!(kept_at(3.25).fit.sources, [0]);
    let alone = kept_at(3.24).fit;
    assert_eq!((alone.sources.len(), alone.notes[0].kind.as_str()), (0, "target-alone"));
}

#[test]
fn a_source_that_shares_few_bins_is_not_the_reference() {
    let draw = Scenario::default().draw(1);
    let sliver: Vec<f64> =
        draw.target.values.iter().enumerate().map(|(i, &y)| if i < 24 { y } else { GAP }).collect();
    let estimate = run(
        &draw.target,
        &[undated(&sliver), draw.sources[0].clone()],
        as_published(Borrow::Selected, Penalty::L1),
    );
    assert_eq!(estimate.selection.nearest, Some(1));
}

#[test]
fn the_formulas_follow_the_theory() {
    let draw = Scenario::default().draw(2);
    let guess = Guess { s0: 9, constant: 2.0 };
    let noise = |series: &Series| noise::variance(series.values.iter().copied());
    let v = (noise(&draw.sources[0]) + noise(&draw.sources[1])) / 200.0 / 4.0;
    let r = 10.0 * (1.0 + 10f64.ln());
    for (penalty, lambda) in [(Penalty::L1, 2.0 * (v / 10.0).sqrt()), (Penalty::L0, 2.0 * v * r / 10.0)] {
        let (l1, l0, threshold) = (Lambda::Theory(guess), Lambda::Theory(guess), Threshold::Theory(guess));
        let estimate = run(
            &draw.target,
            &draw.sources,
            Settings { l1, l0, threshold, ..as_published(Borrow::Given(vec![0, 1]), penalty) },
        );
        let verdict = estimate.selection.verdicts[0].unwrap();
        let tau = 2.0 * (r + 200f64.ln()) / 100.0 * noise(&draw.target);
        assert_close(&[estimate.fit.lambda, verdict.threshold.unwrap()], &[lambda, tau], 1e-12, penalty);
        assert_eq!(verdict.deviation.width, 4);
    }
}

#[test]
fn borrowing_orders_the_errors_as_the_paper_reports() {
    let error = |borrow: Borrow| -> f64 {
        let trial = |seed| {
            let draw = Scenario::default().draw(seed);
            let fit = run(&draw.target, &draw.sources, as_published(borrow.clone(), Penalty::L1)).fit;
            mean_squared_error(&fit.steps.to_vec(), &draw.truth)
        };
        (0..100).map(trial).sum::<f64>() / 100.0
    };
    let errors =
        [Borrow::None, Borrow::One(Some(0)), Borrow::Selected, Borrow::Given((0..10).collect())].map(error);
    for (found, published) in errors.iter().zip([0.2296, 0.1426, 0.0401, 0.0270]) {
        assert!((found / published - 1.0).abs() < 0.2, "{errors:?}");
    }
}

#[test]
fn a_source_in_other_units_does_not_wreck_the_default() {
    let conversions: [fn(f64) -> f64; 2] = [|value| value * 1000.0, |value| value + 273.0];
    let (mut converted, mut alone) = (0.0, 0.0);
    for seed in 0..20 {
        let draw = Scenario::default().draw(seed);
        let standardised = run(
            &draw.target,
            &draw.sources,
            Settings { scale: Scale::Standardize, ..tuned(Borrow::Selected, Penalty::L0) },
        );
        for convert in conversions {
            let mut sources = draw.sources.clone();
            sources[0].values = sources[0].values.iter().copied().map(convert).collect();
            let estimate = run(&draw.target, &sources, tuned(Borrow::Selected, Penalty::L0));
            assert!(estimate.scaled.note.as_ref().unwrap().message.contains("because Source 1's"));
            assert_close(&estimate.fit.steps.to_vec(), &standardised.fit.steps.to_vec(), 1e-9, seed);
        }
        converted += mean_squared_error(&standardised.fit.steps.to_vec(), &draw.truth);
        alone += mean_squared_error(
            &run(&draw.target, &[], tuned(Borrow::None, Penalty::L0)).fit.steps.to_vec(),
            &draw.truth,
        );
        assert!(
            !run(&draw.target, &draw.sources[..10], tuned(Borrow::All, Penalty::L1)).scaled.is_standardized
        );
    }
    assert!(converted < alone / 3.0, "{converted} against {alone}");
}

#[test]
fn the_changes_do_not_depend_on_the_units() {
    for penalty in [Penalty::L0, Penalty::L1] {
        let changes = |factor: f64| {
            change_points(
                &run(&undated(&ONE_STEP.map(|y| y * factor)), &[], tuned(Borrow::Selected, penalty))
                    .fit
                    .steps,
            )
        };
        assert!(changes(1.0).contains(&7) && (penalty == Penalty::L1 || changes(1.0) == [7]));
        assert_eq!((changes(0.001), changes(1000.0)), (changes(1.0), changes(1.0)));
    }
}

#[test]
fn no_change_is_an_answer_and_so_is_a_noiseless_step() {
    let step: Vec<f64> = (0..20).map(|i| f64::from(3 + i / 10)).collect();
    for (y, wanted) in [(&[3.0; 20][..], &[][..]), (&ONE_STEP[..7], &[]), (&step, &[10]), (&[2.0], &[])] {
        for penalty in [Penalty::L0, Penalty::L1] {
            assert_eq!(
                change_points(&run(&undated(y), &[], tuned(Borrow::Selected, penalty)).fit.steps),
                wanted,
                "{y:?}"
            );
        }
    }
}

#[test]
fn a_blank_month_does_not_corrupt_the_fit() {
    let mut y = ONE_STEP;
    y[2] = GAP;
    let estimate = run(&by_month("A", 1, &y), &[], tuned(Borrow::None, Penalty::L0));
    assert_eq!(change_points(&estimate.fit.steps), [7]);
    assert_eq!(estimate.scaled.panel.bins.label(7), "August 2024");
    assert_close(&estimate.fit.steps.levels()[..1], &[-0.0333], 1e-4, "first level");
    assert!(estimate.notes()[0].message.contains("1 missing value"));
}

#[test]
fn a_source_that_misses_the_target_is_named_and_left_out() {
    let elsewhere = Series::dated("old", vec![date(1990, 1, 1), date(1990, 2, 1)], vec![1.0, 2.0]);
    let sources = [elsewhere, undated(&[GAP; 4]), undated(&[]), by_month("near", 1, &ONE_STEP)];
    let estimate = run(&by_month("A", 1, &ONE_STEP), &sources, tuned(Borrow::All, Penalty::L0));
    assert_eq!(estimate.fit.sources, [3]);
    assert_eq!(estimate.notes().iter().filter(|note| note.kind == "no-overlap").count(), 3);
}
