use std::f64::consts::TAU;

use terrace::Series;
use terrace::analysis::Borrow;
use terrace::series::calendar::{DAY, weekday};
use terrace::series::{
    Coarsening, Cycle, Framing, Growth, Input, Panel, Period, SeriesError, Summary, Transform,
};
use terrace::solve::Penalty;

use crate::support::*;

const GAP: f64 = f64::NAN;

fn transformed(series: Series, transform: Transform) -> Result<Panel, SeriesError> {
    Panel::new(&Input { series, transform }, &[], &Framing::default())
}

fn change(series: Series, growth: Growth) -> Vec<f64> {
    transformed(series, Transform { change: Some(growth), ..Transform::default() }).unwrap().y().to_vec()
}

fn without(series: Series, cycle: Cycle) -> Vec<f64> {
    transformed(series, Transform { cycle: Some(cycle), ..Transform::default() }).unwrap().y().to_vec()
}

fn summed(series: Series) -> Input {
    Input { series, transform: Transform { sum: true, ..Transform::default() } }
}

#[test]
fn a_difference_does_not_bridge_a_gap() {
    let values = [1.0, 3.0, GAP, 10.0, 15.0];
    let skipped = Series::dated(
        "s",
        [1, 2, 4, 5].map(|month| date(2024, month, 28)).to_vec(),
        vec![1.0, 3.0, 10.0, 15.0],
    );
    for series in [by_month("s", 1, &values), Series::undated("s", values.to_vec()), skipped] {
        assert_close(
            &change(series.clone(), Growth::Difference),
            &[GAP, 2.0, GAP, GAP, 5.0],
            0.0,
            "difference",
        );
        assert_close(&change(series, Growth::Percent), &[GAP, 200.0, GAP, GAP, 50.0], 0.0, "percent");
    }
}

#[test]
fn monday_follows_friday_in_a_series_of_weekdays() {
    let times: Vec<f64> = (0..19)
        .map(|day| date(2024, 1, 1) + f64::from(day) * DAY)
        .filter(|&time| weekday(time) < 5)
        .collect();
    let differences =
        change(Series::dated("s", times, (0..15).map(f64::from).collect::<Vec<_>>()), Growth::Difference);
    assert_close(&differences[4..8], &[1.0, GAP, GAP, 1.0], 0.0, "around a weekend");
}

#[test]
fn a_year_earlier_follows_the_calendar() {
    let last = |series| *change(series, Growth::YearDifference).last().unwrap();
    let counting = |count| (0..count).map(f64::from).collect::<Vec<_>>();
    assert_eq!(last(by_month("s", 1, &counting(14))), 12.0);
    assert_eq!(last(by_month("s", 3, &counting(6))), 4.0);
    assert_eq!(last(by_day("s", 7, counting(60))), 52.0);
    assert_eq!(last(by_day("s", 1, counting(370))), 366.0, "2024 is a leap year");
    assert_eq!(change(by_month("s", 12, &[-4.0, -3.0]), Growth::YearPercent)[1], 25.0);
}

#[test]
fn what_has_no_log_or_percent_is_counted() {
    let panel = transformed(
        by_month("s", 1, &[1.0, 0.0, -1.0, 1.0]),
        Transform { log: true, ..Transform::default() },
    )
    .unwrap();
    assert_close(panel.y(), &[0.0, GAP, GAP, 0.0], 0.0, "logs");
    assert!(panel.target.notes[0].message.starts_with("2 values left out"));
    assert_close(
        &change(by_month("s", 1, &[1.0, 0.0, 0.0, 2.0]), Growth::Percent),
        &[GAP, -100.0, GAP, GAP],
        0.0,
        "from zero",
    );
}

#[test]
fn a_cycle_goes_and_a_shift_stays() {
    let level = |i: usize, shift_at: usize| if i < shift_at { 10.0 } else { 15.0 };
    let week = [3.0, 1.0, 1.0, 0.0, 2.0, -3.0, -4.0];
    let wanted: Vec<f64> = (0..70).map(|i| level(i, 31)).collect();
    assert_close(
        &without(by_day("s", 1, (0..70).map(|i| wanted[i] + week[i % 7])), Cycle::Weekly),
        &wanted,
        1e-9,
        "weekly",
    );
    let monthly: Vec<f64> = (0..70).map(|i| wanted[i] + (i % 12) as f64 - 5.5).collect();
    assert_close(&without(by_month("s", 1, &monthly), Cycle::Yearly), &wanted, 1e-9, "yearly, by month");
    let wanted: Vec<f64> = (0..520).map(|i| level(i, 200)).collect();
    let weekly = (0..520).map(|i| wanted[i] + 8.0 * (TAU * i as f64 * 7.0 / 365.2425 + 1.0).sin());
    assert_close(&without(by_day("s", 7, weekly), Cycle::Yearly), &wanted, 0.35, "yearly, by week");
}

#[test]
fn a_transform_that_cannot_apply_says_why() {
    let refusal = |series, transform| transformed(series, transform).unwrap_err().to_string();
    let cycle = |cycle| Transform { cycle: Some(cycle), ..Transform::default() };
    assert!(refusal(by_month("s", 1, &[1.0; 20]), cycle(Cycle::Yearly)).contains("two whole cycles"));
    assert!(
        refusal(by_month("s", 1, &[1.0; 40]), cycle(Cycle::Weekly)).contains("several values in each cycle")
    );
    let yearly = Transform { change: Some(Growth::YearPercent), ..Transform::default() };
    assert!(refusal(Series::undated("s", vec![1.0; 40]), yearly).contains("needs dates"));
}

#[test]
fn sums_follow_the_length_of_each_period() {
    let daily = by_day("x", 1, (0..91).map(|day| if day == 40 { GAP } else { 2.0 }));
    let framing = Framing {
        coarsening: Some(Coarsening { period: Period::Month, summary: Summary::Mean }),
        ..Framing::default()
    };
    let panel = Panel::new(
        &summed(daily.clone()),
        &[summed(daily), summed(by_month("q", 3, &[91.0, 0.0]))],
        &framing,
    )
    .unwrap();
    assert_close(panel.y(), &[62.0, 58.0, 62.0], 1e-12, "target");
    assert!(panel.target.notes[0].message.contains("scaled up"));
    panel.sources[0]
        .aligned
        .for_each_pair(panel.y(), |_, value, y| assert_close(&[value], &[y], 1e-12, "like for like"));
    assert_close(&[panel.sources[1].aligned.means.iter().sum()], &[91.0], 0.5, "shared out");
}

#[test]
fn a_source_that_covers_half_the_span_helps_on_that_half() {
    let truth = |week: usize| [0.0, 1.5, -1.0, 1.0][week / 25];
    let (mut with, mut without) = ([0.0; 2], [0.0; 2]);
    for seed in 0..30 {
        let random = &mut seeded(seed);
        let target = by_day("y", 7, (0..100).map(|week| truth(week) + normal(random)).collect::<Vec<_>>());
        let mut daily = |days: usize| {
            by_day("x", 1, (0..days).map(|day| truth(day / 7) + 2.0 * normal(random)).collect::<Vec<_>>())
        };
        let sources = [daily(700), daily(350), daily(350), daily(350)];
        for (errors, count) in [(&mut with, 4), (&mut without, 1)] {
            let fit = run(&target, &sources[..count], as_published(Borrow::All, Penalty::L1)).fit.steps;
            (0..100).for_each(|week| errors[week / 50] += (fit.at(week) - truth(week)).powi(2));
        }
    }
    assert!(with[0] < 0.5 * without[0] && with[1] < 1.25 * without[1], "{with:?} against {without:?}");
}
