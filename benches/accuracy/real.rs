//! Each series in turn is the target, seen on one weekday, and the others are daily sources. The error
//! is against the mean of each week's six unseen days, over that mean's variance.

use std::path::{Path, PathBuf};

use chrono::NaiveDate;
use terrace::adaptive::{self, Structure};
use terrace::analysis::{Borrow, Estimator, Request, Session};
use terrace::series::calendar::{DAY, midnight};
use terrace::solve::{Moments, Penalty};
use terrace::transfer::Scale;
use terrace::{Series, import::read_table};

use crate::{geometric_mean, in_parallel, mean, squared_error};

const WEEKS: usize = 156;

/// Every day from 2 July 2020, with gaps filled forward.
fn daily(series: &Series) -> Vec<f64> {
    let (times, start) =
        (series.times.as_ref().unwrap(), midnight(NaiveDate::from_ymd_opt(2020, 7, 2).unwrap()));
    let latest = |day: usize| {
        let known = &series.values[..times.partition_point(|&time| time <= start + day as f64 * DAY)];
        *known.iter().rfind(|value| !value.is_nan()).unwrap()
    };
    (0..7 * WEEKS).map(latest).collect()
}

fn read(path: &Path) -> Vec<Series> {
    read_table(&std::fs::read(path).unwrap(), &Default::default()).unwrap().series
}

pub fn run() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data");
    let Ok(folder) = std::fs::read_dir(data.join("air-quality")) else {
        return println!("\nReal data skipped: ../shared is absent.");
    };
    let mut files: Vec<PathBuf> = folder
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "csv"))
        .collect();
    files.sort();
    let cities: Vec<_> = files
        .iter()
        .map(|file| daily(read(file).iter().find(|series| series.name == "pm25").unwrap()))
        .collect();
    let zones: Vec<_> = read(&data.join("electricity/new-york-daily.csv")).iter().map(daily).collect();
    println!(
        "\n| Geometric mean (worst over l1 alone) | Adaptive | T-Â, l1 | Alone, l1 |\n| --- | --- | --- | --- |"
    );
    for (name, all) in [("19 cities' PM2.5", cities), ("11 New York zones", zones)] {
        let runs = in_parallel(7 * all.len(), |run| errors(&all, run / 7, run % 7));
        let by_target: Vec<[f64; 3]> =
            runs.chunks(7).map(|runs| [0, 1, 2].map(|k| mean(runs.iter().map(|errors| errors[k])))).collect();
        let cell = |k: usize| {
            let worst = by_target.iter().map(|errors| errors[k] / errors[2]).fold(0.0, f64::max);
            format!("{:.4} ({worst:.2})", geometric_mean(by_target.iter().map(|errors| errors[k])))
        };
        println!("| {name} | {} |", [0, 1, 2].map(cell).join(" | "));
    }
}

fn errors(all: &[Vec<f64>], target: usize, weekday: usize) -> [f64; 3] {
    let seen: Vec<f64> = all[target].chunks(7).map(|week| week[weekday]).collect();
    let unseen: Vec<f64> =
        all[target].chunks(7).map(|week| (week.iter().sum::<f64>() - week[weekday]) / 6.0).collect();
    let sources = all
        .iter()
        .enumerate()
        .filter(|(k, _)| *k != target)
        .map(|(_, values)| Series::undated("", values.clone()));
    let (mut request, mut session) =
        (Request::new(Series::undated("", seen), sources.collect()), Session::default());
    (request.settings.scale, request.settings.width) = (Scale::Standardize, Some(200));
    let [paper, alone] = [Borrow::Selected, Borrow::None].map(|borrow| {
        request.settings.estimator = Estimator { borrow, penalty: Penalty::L1 };
        session.estimate(&request, &mut |_, _| {}).unwrap()
    });
    let ours = adaptive::fit(&paper.scaled.panel, &Structure::default(), &mut |_| {}).report.fit.to_vec();
    let variance = Moments::of(unseen.iter().copied()).squares / WEEKS as f64;
    [ours, paper.fit.steps.to_vec(), alone.fit.steps.to_vec()]
        .map(|fit| squared_error(&fit, &unseen) / variance)
}
