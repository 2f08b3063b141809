use std::{io::Write, path::Path};

use chrono::NaiveDate;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rand_distr::StandardNormal;
use serde_json::Value;
use terrace::adaptive::Adaptive;
use terrace::analysis::{self, Borrow, Estimate, Estimator, Request, Settings};
use terrace::series::calendar::{DAY, midnight, month_start};
use terrace::series::{Framing, Panel, SeriesError};
use terrace::solve::{Penalty, Steps};
use terrace::{Series, transfer::Scale};

pub type Random = Xoshiro256PlusPlus;

/// A dozen values with one change, after the seventh.
pub const ONE_STEP: [f64; 12] = [0.1, -0.2, 0.2, 0.0, -0.1, 0.1, -0.1, 5.1, 4.8, 5.2, 5.0, 4.9];

/// A file of the outside data beside the checkout. Where that is absent, says that the test is skipped.
pub fn outside(path: &str) -> Option<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
    if !folder.is_dir() {
        // Straight to the stream, which the test harness does not capture.
        std::io::stderr().write_all(format!("SKIPPED: a test needs ../shared/{path}\n").as_bytes()).unwrap();
        return None;
    }
    Some(std::fs::read_to_string(folder.join(path)).unwrap())
}

pub fn reference(name: &str) -> Option<Value> {
    Some(serde_json::from_str(&outside(&format!("reference/{name}.json"))?).unwrap())
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn floats(value: &Value) -> Vec<f64> {
    items(value).iter().map(float).collect()
}

pub fn float(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

pub fn indices(value: &Value) -> Vec<usize> {
    floats(value).iter().map(|&index| index as usize).collect()
}

pub fn change_points(steps: &Steps) -> Vec<usize> {
    steps.changes().map(|change| change.index).collect()
}

#[track_caller]
pub fn assert_close(found: &[f64], wanted: &[f64], tolerance: f64, context: impl std::fmt::Debug) {
    assert_eq!(found.len(), wanted.len(), "{context:?}");
    for (i, (a, b)) in found.iter().zip(wanted).enumerate() {
        assert!(
            (a - b).abs() <= tolerance || (a.is_nan() && b.is_nan()),
            "{context:?}: [{i}] is {a}, not {b}"
        );
    }
}

pub fn mean_squared_error(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>() / a.len() as f64
}

pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

pub fn normal(random: &mut Random) -> f64 {
    random.sample(StandardNormal)
}

/// Steps in noise, a walk or small integers full of ties, with weights of one of three kinds.
pub fn awkward_series(random: &mut Random, longest: usize) -> (Vec<f64>, Vec<f64>) {
    let (count, kind, weighting) =
        (random.random_range(1..=longest), random.random_range(0..3), random.random_range(0..3));
    let mut level = 0.0;
    let mut point = |_| {
        level += if kind == 1 || random.random_bool(0.1) { 2.0 * normal(random) } else { 0.0 };
        let y = if kind == 2 { f64::from(random.random_range(0..3)) } else { level + normal(random) };
        (y, [1.0, f64::from(random.random_range(1..4)), (2.0 * normal(random)).exp()][weighting])
    };
    (0..count).map(&mut point).unzip()
}

/// Shapes that each take a different way through the solvers, several to a series.
pub fn patchwork(random: &mut Random, patches: usize, longest: usize) -> (Vec<f64>, Vec<f64>) {
    let mut y = Vec::new();
    for _ in 0..patches {
        let (length, level, kind) =
            (random.random_range(1..longest), 2.0 * normal(random), random.random_range(0..8));
        y.extend((0..length).map(|i| i as f64).map(|i| match kind {
            0 => level,
            1 => level + i / 300.0,
            2 => level + i % 7.0,
            3 => level * (-1.002_f64).powf(i),
            4 => normal(random).round(),
            5 => level + normal(random) * if random.random_bool(0.03) { 6.0 } else { 0.5 },
            _ => level + normal(random),
        }));
    }
    let spread = [0.0, 0.0, 0.5, 2.0][random.random_range(0..4)];
    let w = y.iter().map(|_| (spread * normal(random)).exp()).collect();
    (y, w)
}

/// One of the first `most` of some sizes that run from nothing to the largest allowed.
pub fn extreme_size(random: &mut Random, most: usize) -> f64 {
    [0.0, 1e-300, 1e-30, 1.0, 1e30, 1e100][random.random_range(0..most)]
}

/// Every third is negative.
pub fn extreme_values(random: &mut Random, count: usize, most: usize) -> Vec<f64> {
    (0..count).map(|i| extreme_size(random, most) * if i % 3 == 0 { -1.0 } else { 1.0 }).collect()
}

pub fn date(year: i32, month: u32, day: u32) -> f64 {
    midnight(NaiveDate::from_ymd_opt(year, month, day).unwrap())
}

/// Every `months` months from January 2024.
pub fn by_month(name: &str, months: i32, values: &[f64]) -> Series {
    let times: Vec<f64> = (0..values.len() as i32).map(|i| month_start(2024 * 12 + i * months)).collect();
    Series::dated(name, times, values.to_vec())
}

/// Every `days` days from Monday 1 January 2024.
pub fn by_day(name: &str, days: u32, values: impl IntoIterator<Item = f64>) -> Series {
    let values: Vec<f64> = values.into_iter().collect();
    let times: Vec<f64> =
        (0..values.len() as u32).map(|i| date(2024, 1, 1) + f64::from(i * days) * DAY).collect();
    Series::dated(name, times, values)
}

/// One of the paper's estimators, on sources taken as they are.
pub fn as_published(borrow: Borrow, penalty: Penalty) -> Settings {
    Settings { estimator: Estimator { borrow, penalty }, scale: Scale::None, ..Settings::default() }
}

pub fn run(target: &Series, sources: &[Series], settings: Settings) -> Estimate {
    analysis::estimate(&Request { settings, ..Request::new(target.clone(), sources.to_vec()) }).unwrap()
}

pub fn line_up(target: &Series, sources: &[Series], framing: &Framing) -> Result<Panel, SeriesError> {
    Panel::new(&target.clone().into(), &sources.iter().cloned().map(Into::into).collect::<Vec<_>>(), framing)
}

pub fn adaptive(target: &Series, sources: &[Series]) -> Adaptive {
    analysis::adaptive(&Request::new(target.clone(), sources.to_vec()), &mut |_, _| {}).unwrap().fit
}

pub fn change_dates(fit: &Adaptive) -> Vec<usize> {
    fit.changes.iter().map(|change| change.index).collect()
}
