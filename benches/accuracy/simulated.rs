use terrace::adaptive::Adaptive;
use terrace::analysis::{self, Borrow, Estimator, Request, Session};
use terrace::lab::{Draw, Others, PRESETS, Scenario, Shape};
use terrace::solve::Penalty;
use terrace::transfer::Scale;

use crate::{geometric_mean, in_parallel, mean, squared_error};

/// The presets before this one are those that the estimator's prototype was measured on.
const FIRST_OWN_PRESET: usize = 15;

fn fit(draw: &Draw) -> Adaptive {
    let request = Request::new(draw.target.clone(), draw.sources.clone());
    analysis::adaptive(&request, &mut |_, _| {}).unwrap().fit
}

fn trials<T: Send>(scenario: &Scenario, seed: u64, count: usize, work: impl Fn(Draw) -> T + Sync) -> Vec<T> {
    in_parallel(count, |trial| work(scenario.draw(seed * 1_000_000 + trial as u64)))
}

/// Mean squared errors, with the better penalty for each of the paper's estimators.
struct Summary {
    adaptive: f64,
    paper: f64,
    alone: f64,
    coverage: f64,
    /// The changes given 80% or more, and how many of them lie within 2 bins of a true one.
    confident: usize,
    real: usize,
}

fn summarise(scenario: &Scenario, seed: u64, count: usize) -> Summary {
    let results = trials(scenario, seed, count, |draw| {
        let (ours, truth) = (fit(&draw), &draw.truth);
        let (mut request, mut session) =
            (Request::new(draw.target.clone(), draw.sources.clone()), Session::default());
        request.settings.scale = Scale::None;
        let rivals = [Borrow::Selected, Borrow::None].map(|borrow| {
            [Penalty::L1, Penalty::L0].map(|penalty| {
                request.settings.estimator = Estimator { borrow: borrow.clone(), penalty };
                squared_error(&session.estimate(&request, &mut |_, _| {}).unwrap().fit.steps.to_vec(), truth)
            })
        });
        let coverage =
            mean((0..truth.len()).map(|i| f64::from((ours.lower[i]..=ours.upper[i]).contains(&truth[i]))));
        let is_real = |index: usize| {
            truth[index.saturating_sub(3)..truth.len().min(index + 3)]
                .windows(2)
                .any(|pair| pair[0] != pair[1])
        };
        let confident: Vec<bool> = ours
            .changes
            .iter()
            .filter(|change| change.probability >= 0.8)
            .map(|change| is_real(change.index))
            .collect();
        (squared_error(&ours.fit, truth), rivals, coverage, confident)
    });
    let better = |rival: usize| {
        mean(results.iter().map(|r| r.1[rival][0])).min(mean(results.iter().map(|r| r.1[rival][1])))
    };
    let confident = || results.iter().flat_map(|r| &r.3);
    Summary {
        adaptive: mean(results.iter().map(|r| r.0)),
        paper: better(0),
        alone: better(1),
        coverage: mean(results.iter().map(|r| r.2)),
        confident: confident().count(),
        real: confident().filter(|&&is_real| is_real).count(),
    }
}

fn print_calibration(all: &[Summary]) {
    let coverage = || all.iter().map(|summary| 100.0 * summary.coverage);
    println!(
        "Band coverage: {:.1}% on average, {:.1}% at worst.",
        mean(coverage()),
        coverage().fold(100.0, f64::min)
    );
    let (real, confident) = all
        .iter()
        .fold((0, 0), |(real, confident), summary| (real + summary.real, confident + summary.confident));
    println!(
        "Of {confident} changes given 80% or more, {:.1}% are real.",
        100.0 * real as f64 / confident as f64
    );
}

pub fn paper_cells(seed: u64) {
    let cells = Scenario::paper_cells();
    let all: Vec<Summary> =
        cells.iter().zip(seed * 1000..).map(|(cell, seed)| summarise(cell, seed, 50)).collect();
    let leads = || all.iter().map(|summary| summary.paper / summary.adaptive);
    println!("\nThe paper's {} cells, 50 trials each.", all.len());
    println!(
        "Error lower than the better T-Â's: {:.2} times as a geometric mean, {:.2} at worst.",
        geometric_mean(leads()),
        leads().fold(f64::MAX, f64::min)
    );
    println!(
        "Error lower than the target alone's: {:.1} times.",
        geometric_mean(all.iter().map(|summary| summary.alone / summary.adaptive))
    );
    print_calibration(&all);
}

pub fn presets(seed: u64) {
    println!(
        "\n| Setting, 200 trials | Adaptive | T-Â | Alone | Over T-Â | Over alone | Coverage |\n| --- | --- | --- | --- | --- | --- | --- |"
    );
    let summary = |preset: &terrace::lab::Preset| {
        let summary @ Summary { adaptive, paper, alone, coverage, .. } =
            summarise(&preset.scenario(), seed, 200);
        let (over_paper, over_alone) = (adaptive / paper, adaptive / alone);
        println!(
            "| {} | {adaptive:.4} | {paper:.4} | {alone:.3} | {over_paper:.2} | {over_alone:.2} | {:.0}% |",
            preset.name,
            100.0 * coverage
        );
        summary
    };
    let all: Vec<Summary> = PRESETS.iter().map(summary).collect();
    let leads =
        all[FIRST_OWN_PRESET..].iter().map(|summary| summary.paper.min(summary.alone) / summary.adaptive);
    println!(
        "\nOver the last {}: {:.2} times lower than the better of T-Â and the target alone.",
        all.len() - FIRST_OWN_PRESET,
        geometric_mean(leads)
    );
    print_calibration(&all);
}

pub fn false_alarms(seed: u64) {
    println!(
        "\nRuns with no change that report one, of 200:\n\n| Sources | AR 0 | 0.3 | 0.5 | 0.65 | 0.8 |\n| --- | --- | --- | --- | --- | --- |"
    );
    let flat = Scenario { shape: Shape::Random(0), ..PRESETS[0].scenario() };
    for (name, scenario) in [
        ("None", Scenario { sources: 0, ..flat.clone() }),
        ("None, 30 bins", Scenario { sources: 0, bins: 30, ..flat.clone() }),
        ("None, 500 bins", Scenario { sources: 0, bins: 500, ..flat.clone() }),
        ("10, as flat", flat.clone()),
        ("10, as flat, of 200 points", Scenario { points: 200, ..flat.clone() }),
        (
            "10, each with its own changes",
            Scenario { informative: 0, others: Others::Unrelated, ..flat.clone() },
        ),
    ] {
        let rate = |autocorrelation| {
            let alarms = trials(&Scenario { autocorrelation, ..scenario.clone() }, seed, 200, |draw| {
                f64::from(!fit(&draw).changes.is_empty())
            });
            format!("{:.1}%", 100.0 * mean(alarms))
        };
        println!("| {name} | {} |", [0.0, 0.3, 0.5, 0.65, 0.8].map(rate).join(" | "));
    }
}
