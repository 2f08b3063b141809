//! Series that trend, cycle, count and skip, with answers that are plain to see.

use std::f64::consts::{PI, TAU};

use rand::RngExt;
use terrace::Series;
use terrace::adaptive::{Adaptive, Course, Origin, Step, Structure};
use terrace::analysis::{self, Request};
use terrace::series::Cycle;
use terrace::series::calendar::{DAY, HOUR, month_index, month_start, weekday};

use crate::support::*;

const GAP: f64 = f64::NAN;
const LOW: [f64; 10] = [0.3, -0.5, 0.1, 0.6, -0.4, -0.2, 0.5, -0.6, 0.2, 0.0];

fn high() -> [f64; 10] {
    LOW.map(|value| value + 10.0)
}

fn plain(values: impl IntoIterator<Item = f64>) -> Series {
    Series::undated("s", values.into_iter().collect::<Vec<_>>())
}

fn digits(text: &str) -> Series {
    plain(text.chars().filter_map(|digit| digit.to_digit(10)).map(f64::from))
}

fn noisy(random: &mut Random, count: usize, size: f64, signal: impl Fn(usize) -> f64) -> Vec<f64> {
    (0..count).map(|i| signal(i) + size * normal(random)).collect()
}

fn from(i: usize, start: usize) -> f64 {
    f64::from(i >= start)
}

/// Daily values through `months` months from January 2024. `signal` is given the month.
fn days_of(random: &mut Random, months: i32, size: f64, signal: impl Fn(usize) -> f64) -> Series {
    let count = ((month_start(2024 * 12 + months) - date(2024, 1, 1)) / DAY) as usize;
    let month = |day: usize| (month_index(date(2024, 1, 1) + day as f64 * DAY) - 2024 * 12) as usize;
    by_day("daily", 1, noisy(random, count, size, |day| signal(month(day))))
}

fn swings(random: &mut Random, count: usize, rho: f64, shock: f64) -> Vec<f64> {
    let mut swing = shock * normal(random) / (1.0 - rho * rho).sqrt();
    let next = |_| {
        swing = rho * swing + shock * normal(random);
        swing
    };
    (0..count).map(next).collect()
}

/// The one step, if there is just one and it lies within a bin of `index`, and within `slack` of `size`.
fn only_step(fit: &Adaptive, index: usize, size: f64, slack: f64) -> Option<&Step> {
    let [step] = &fit.changes[..] else { return None };
    (step.index.abs_diff(index) <= 1 && (step.size() - size).abs() < slack).then_some(step)
}

fn has_note(fit: &Adaptive, kind: &str) -> bool {
    fit.notes.iter().any(|note| note.kind == kind)
}

#[track_caller]
fn nine_in_ten(draw: impl Fn(&mut Random) -> Adaptive, is_right: impl Fn(&Adaptive) -> bool) {
    let fits = (0..40).map(|seed| (seed, draw(&mut seeded(seed))));
    let wrong: Vec<_> = fits
        .filter(|(_, fit)| !is_right(fit))
        .map(|(seed, fit)| (seed, fit.relation, fit.changes, fit.bends, fit.notes))
        .collect();
    assert!(wrong.len() <= 4, "{} of 40 are wrong: {wrong:.2?}", wrong.len());
}

#[test]
fn a_step_across_a_gap_has_its_range_over_the_gap() {
    let fit = adaptive(&plain([&LOW[..], &[GAP; 8], &high()].concat()), &[]);
    let step = only_step(&fit, 18, 10.0, 0.5).unwrap_or_else(|| panic!("{:?}", fit.changes));
    assert_eq!((step.earliest, step.index, step.latest, fit.course), (10, 18, 18, Course::Steady));
    assert!(step.probability > 0.95);
}

#[test]
fn a_fall_against_a_trend_is_a_fall() {
    let signal = |i: usize| 20.0 + 0.15 * i as f64 - 4.0 * from(i, 47);
    for sources in [0, 3] {
        let draw = |random: &mut Random| {
            let target = by_month("y", 1, &noisy(random, 80, 0.5, signal));
            adaptive(&target, &Vec::from_iter((0..sources).map(|_| days_of(random, 80, 0.5, signal))))
        };
        nine_in_ten(draw, |fit| only_step(fit, 47, -4.0, 0.7).is_some() && fit.course == Course::Rising);
    }
}

#[test]
fn a_line_or_a_curve_has_no_step() {
    for count in [30, 100, 1000] {
        let curves: [fn(f64) -> f64; 3] = [|i| i, |i| 100.0 * 1.03_f64.powf(i), |i| i * i];
        for (k, curve) in curves.into_iter().enumerate() {
            let fit = adaptive(&plain((0..count).map(f64::from).map(curve)), &[]);
            assert_eq!((&fit.changes[..], fit.course), (&[][..], Course::Rising), "curve {k} of {count}");
        }
    }
}

#[test]
fn a_bend_is_no_step() {
    let draw = |random: &mut Random| {
        adaptive(&plain(noisy(random, 120, 0.5, |i| 0.25 * i.abs_diff(70) as f64)), &[])
    };
    nine_in_ten(draw, |fit| {
        let [bend] = &fit.bends[..] else { return false };
        fit.changes.is_empty()
            && bend.index.abs_diff(70) <= 3
            && (bend.before + 0.25).abs() < 0.05
            && (bend.after - 0.25).abs() < 0.05
    });
}

#[test]
fn a_source_puts_no_changes_into_flat_counts() {
    let fit = adaptive(&digits("0000101200100000"), &[digits("11001011010010200000010010010120")]);
    assert_eq!(fit.changes, []);
    assert!(fit.lower.iter().all(|&lower| lower >= 0.0));
}

#[test]
fn rounded_values_are_ordinary() {
    let rounded =
        |random: &mut Random, count| plain(noisy(random, count, 0.3, |_| 5.2).into_iter().map(f64::round));
    let draw = |random: &mut Random| {
        adaptive(&rounded(random, 60), &[60, 180, 420].map(|count| rounded(random, count)))
    };
    nine_in_ten(draw, |fit| fit.changes.is_empty() && fit.outliers.is_empty());
}

#[test]
fn stairs_with_no_noise_are_all_steps() {
    let fit = adaptive(&digits("111115555522222777773333388888"), &[]);
    assert_eq!(change_dates(&fit), [5, 10, 15, 20, 25]);
    assert_eq!(change_dates(&adaptive(&digits("111112222233333444445555566666"), &[])), [5, 10, 15, 20, 25]);
}

#[test]
fn yes_or_no_has_one_step() {
    let draw = |random: &mut Random| {
        adaptive(
            &by_day("y", 1, (0..200).map(|i| f64::from(random.random_bool(0.1 + 0.5 * from(i, 100))))),
            &[],
        )
    };
    nine_in_ten(draw, |fit| {
        matches!(&fit.changes[..], [step] if step.index.abs_diff(100) <= 15 && step.size() > 0.3)
            && fit.lower.iter().chain(fit.upper.iter()).all(|edge| (0.0..=1.0).contains(edge))
    });
}

#[test]
fn the_target_keeps_its_own_date_when_sources_lead_or_lag() {
    for (start, per_bin) in [(9, 1), (9, 3), (11, 3), (8, 3)] {
        let draw = |random: &mut Random| {
            let sources =
                [0; 3].map(|_| plain(noisy(random, 20 * per_bin, 0.4, |i| 10.0 * from(i / per_bin, start))));
            adaptive(&plain([LOW, high()].concat()), &sources)
        };
        nine_in_ten(draw, |fit| change_dates(fit) == [10] && fit.outliers.is_empty());
    }
}

#[test]
fn a_source_that_leads_and_moves_the_other_way_is_said_to() {
    let draw = |random: &mut Random| {
        let common = swings(random, 122, 0.5, 3.0);
        let source = plain(noisy(random, 120, 1.0, |i| 50.0 - 4.0 * common[i + 2]));
        adaptive(
            &plain(noisy(random, 120, 1.0, |i| common[i])),
            &[source, plain(noisy(random, 120, 1.0, |_| 0.0))],
        )
    };
    nine_in_ten(
        draw,
        |fit| matches!(&fit.sources[..], [first, second] if first.is_kept && first.is_opposed && first.lead == 2 && !second.is_kept),
    );
}

#[test]
fn a_step_that_only_the_sources_take_is_doubtful_at_most() {
    let draw = |random: &mut Random| {
        let sources = [0; 3].map(|_| plain(noisy(random, 80, 0.4, |i| 1.2 * from(i, 72))));
        adaptive(&plain([LOW, LOW].concat()), &sources)
    };
    nine_in_ten(draw, |fit| {
        fit.changes.iter().all(|step| step.origin == Origin::Sources && step.probability < 0.9)
    });
}

#[test]
fn a_target_that_stays_put_has_parted_from_its_sources() {
    for rho in [0.0, 0.7_f64] {
        let draw = |random: &mut Random| {
            let common = swings(random, 120, rho, 2.0 * (1.0 - rho * rho).sqrt());
            let sources = [0; 3].map(|_| plain(noisy(random, 120, 0.5, |i| common[i] + 4.0 * from(i, 70))));
            adaptive(&plain(noisy(random, 120, 0.5, |i| common[i])), &sources)
        };
        nine_in_ten(draw, |fit| fit.changes.is_empty() && has_note(fit, "parted"));
    }
}

#[test]
fn the_targets_own_step_shows_under_shared_swings() {
    let draw = |random: &mut Random| {
        let common = swings(random, 180, 0.8, 3.0);
        let sources = [0; 3].map(|_| by_day("x", 1, noisy(random, 180, 1.0, |i| common[i])));
        adaptive(
            &by_day("y", 1, noisy(random, 180, 1.0, |i| 100.0 + common[i] + 6.0 * from(i, 120))),
            &sources,
        )
    };
    nine_in_ten(draw, |fit| only_step(fit, 120, 6.0, 1.0).is_some_and(|step| step.origin == Origin::Own));
}

#[test]
fn a_coarse_source_hides_no_step_and_adds_none() {
    assert_eq!(change_dates(&adaptive(&plain([LOW, high()].concat()), &[plain([0.0, 10.0])])), [10]);
    let draw = |random: &mut Random| {
        let yearly = by_month("x", 12, &noisy(random, 10, 0.1, |year| 12.0 * year as f64 + 5.5));
        adaptive(&by_month("y", 1, &noisy(random, 120, 3.0, |month| month as f64)), &[yearly])
    };
    nine_in_ten(draw, |fit| fit.changes.is_empty());
}

#[test]
fn a_short_target_borrows_its_step() {
    for (offset, factor) in [(500.0, 60.0), (20.0, 3.0)] {
        let draw = |random: &mut Random| {
            let target = by_month("y", 12, &noisy(random, 12, 15.0, |i| 500.0 + 60.0 * from(i, 7)));
            adaptive(
                &target,
                &[days_of(random, 144, factor / 2.0, |month| offset + factor * from(month, 84))],
            )
        };
        nine_in_ten(draw, |fit| only_step(fit, 7, 60.0, 45.0).is_some());
    }
}

#[test]
fn one_wild_value_is_an_outlier_and_hides_nothing() {
    for wild in [99_999_999.0, -9999.0, 300.0, 1e90] {
        let mut y = [LOW, high()].concat();
        y[4] = wild;
        let fit = adaptive(&plain(y), &[]);
        assert!(only_step(&fit, 10, 10.0, 0.5).is_some() && fit.outliers == [4], "{wild}: {fit:?}");
    }
}

#[test]
fn a_wild_value_in_a_source_changes_little() {
    let draw = |random: &mut Random| {
        let common = swings(random, 100, 0.8, 3.0);
        let mut sources = [0; 2].map(|_| noisy(random, 100, 1.0, |i| common[i]));
        sources[0][30] = 99_999_999.0;
        adaptive(
            &plain(noisy(random, 100, 1.0, |i| 50.0 + common[i] + 6.0 * from(i, 60))),
            &sources.map(plain),
        )
    };
    nine_in_ten(draw, |fit| only_step(fit, 60, 6.0, 1.0).is_some() && fit.sources[0].is_kept);
}

#[test]
fn a_record_in_the_newest_bin_is_followed() {
    let level = |quarter: usize| [2.0, 4.0, 2.5, -1.0][[13, 26, 39].partition_point(|&end| end <= quarter)];
    for noise in [0.1, 0.5] {
        let draw = |random: &mut Random| {
            let mut target = noisy(random, 40, noise, level);
            target[39] = GAP;
            adaptive(
                &by_month("y", 3, &target),
                &[0; 3].map(|_| by_month("x", 1, &noisy(random, 120, noise, |month| level(month / 3)))),
            )
        };
        nine_in_ten(draw, |fit| {
            (fit.fit[39] + 1.0).abs() < 0.6 && (fit.lower[39]..fit.upper[39]).contains(&-1.0)
        });
    }
}

#[test]
fn a_step_in_a_series_of_weekdays_falls_on_the_monday() {
    let monday = date(2024, 3, 4);
    let times: Vec<f64> = (0..140)
        .map(|day| date(2024, 1, 1) + f64::from(day) * DAY)
        .filter(|&time| weekday(time) < 5)
        .collect();
    for noise in [0.0, 0.5] {
        let draw = |random: &mut Random| {
            let values = noisy(random, times.len(), noise, |i| 20.0 + 8.0 * f64::from(times[i] >= monday));
            adaptive(&Series::dated("y", times.clone(), values), &[])
        };
        nine_in_ten(
            draw,
            |fit| matches!(&fit.changes[..], [step] if (step.earliest, step.index) == (63, 63) && step.probability > 0.99),
        );
    }
}

#[test]
fn a_step_shows_under_a_daily_cycle() {
    let times: Vec<f64> = (0..240).map(|hour| date(2024, 1, 1) + f64::from(hour) * HOUR).collect();
    let draw = |random: &mut Random| {
        let values =
            noisy(random, 240, 1.0, |i| 50.0 + 10.0 * (PI * i as f64 / 12.0).sin() + 8.0 * from(i, 130));
        adaptive(&Series::dated("y", times.clone(), values), &[])
    };
    nine_in_ten(draw, |fit| only_step(fit, 130, 8.0, 1.0).is_some() && fit.cycles == [Cycle::Daily]);
}

#[test]
fn a_step_is_not_taken_for_a_cycle() {
    for noise in [0.0, 0.5] {
        let draw = |random: &mut Random| {
            adaptive(&by_month("y", 1, &noisy(random, 24, noise, |i| 10.0 + 10.0 * from(i, 12))), &[])
        };
        nine_in_ten(draw, |fit| change_dates(fit) == [12] && fit.cycles.is_empty());
    }
}

#[test]
fn a_source_that_holds_the_target_is_named_and_gets_no_credit() {
    for seed in 0..20 {
        let random = &mut seeded(seed);
        let parts = [0; 4].map(|_| noisy(random, 80, 1.0, |i| 5.0 + from(i, 50)));
        let total: Vec<f64> = (0..80).map(|i| parts.iter().map(|part| part[i]).sum()).collect();
        let copy = noisy(random, 80, 0.1, |i| total[i]);
        for sources in [vec![plain(copy)], parts.map(plain).into()] {
            let fit = adaptive(&plain(total.clone()), &sources);
            assert!(
                has_note(&fit, "copy-of-target") && fit.sources.iter().all(|source| !source.is_kept),
                "{seed}"
            );
            let check =
                analysis::check(&Request::new(plain(total.clone()), sources), &mut |_, _| {}).unwrap();
            assert_eq!(check.rows[0].error, check.rows[1].error, "{seed}");
        }
    }
}

#[test]
fn a_change_in_the_noise_is_listed_apart() {
    let draw = |random: &mut Random| {
        adaptive(&plain((0..160).map(|i| (1.0 + 3.0 * from(i, 90)) * normal(random))), &[])
    };
    nine_in_ten(draw, |fit| {
        fit.changes.is_empty()
            && matches!(&fit.noise_changes[..], [change] if change.index.abs_diff(90) <= 8 && change.after > 2.5 * change.before)
    });
}

#[test]
fn a_holiday_is_no_step() {
    let draw = |random: &mut Random| {
        let holiday = |i: usize| f64::from(i % 365 > 356 || i % 365 == 185);
        adaptive(
            &by_day(
                "y",
                1,
                noisy(random, 1200, 2.0, |i| {
                    100.0 - 30.0 * f64::from(i % 7 > 4) - 40.0 * holiday(i) + 12.0 * from(i, 500)
                }),
            ),
            &[],
        )
    };
    let fits = (0..5).map(|seed| draw(&mut seeded(seed)));
    fits.for_each(|fit| assert!(only_step(&fit, 500, 12.0, 2.0).is_some(), "{:?}", fit.changes));
}

fn seasonal(random: &mut Random, months: usize) -> Vec<f64> {
    noisy(random, months, 1.0, |i| {
        100.0 + 0.2 * i as f64 + 6.0 * (TAU * i as f64 / 12.0).sin() - 7.0 * from(i, 50)
    })
}

#[test]
fn the_parts_are_the_trend_and_the_cycle_and_add_up_to_the_fit() {
    let fit = adaptive(&by_month("y", 1, &seasonal(&mut seeded(1), 120)), &[]);
    let step = only_step(&fit, 50, -7.0, 1.0).unwrap();
    assert!(
        (step.percent.unwrap() - 100.0 * step.size() / step.before).abs() < 1e-9
            && (step.before - 110.0).abs() < 1.0
    );
    let of = |part: fn(f64) -> f64| Vec::from_iter((0..120).map(f64::from).map(part));
    assert_close(&fit.parts.cycle, &of(|i| 6.0 * (TAU * i / 12.0).sin()), 0.6, "cycle");
    assert!(mean_squared_error(&fit.levels, &of(|i| 100.0 + 0.2 * i - 7.0 * f64::from(i >= 50.0))) < 0.1);
    let sum = (0..120).map(|i| fit.parts.trend[i] + fit.parts.cycle[i] + fit.parts.borrowed[i]);
    assert_close(&fit.fit, &Vec::from_iter(sum), 1e-9, "sum");
}

#[test]
fn the_past_stays_put() {
    let draw = |random: &mut Random| {
        let mut y = seasonal(random, 160);
        let early = adaptive(&by_month("y", 1, &y[..120]), &[]);
        (y[150], y[151]) = (20.0, 400.0);
        let mut later = adaptive(&by_month("y", 1, &y), &[]);
        later.changes.retain(|step| {
            !early
                .changes
                .iter()
                .any(|known| known.index == step.index && (known.size() - step.size()).abs() < 0.7)
        });
        Adaptive { outliers: change_dates(&early), ..later }
    };
    nine_in_ten(draw, |fit| fit.changes.is_empty() && fit.outliers == [50]);
}

#[test]
fn each_option_has_its_effect() {
    let fit = |structure: Structure| {
        let request = Request {
            structure,
            ..Request::new(by_month("y", 1, &seasonal(&mut seeded(2), 120)), Vec::new())
        };
        analysis::adaptive(&request, &mut |_, _| {}).map(|estimate| estimate.fit)
    };
    let usual = Structure::default;
    assert!(
        fit(Structure { cycles: Some(vec![]), ..usual() })
            .unwrap()
            .parts
            .cycle
            .iter()
            .all(|&cycle| cycle == 0.0)
    );
    assert_eq!(fit(Structure { cycles: Some(vec![Cycle::Yearly]), ..usual() }), fit(usual()));
    assert!(
        fit(Structure { cycles: Some(vec![Cycle::Weekly]), ..usual() })
            .unwrap_err()
            .to_string()
            .contains("weekly cycle")
    );
    let level = fit(Structure { may_trend: false, ..usual() }).unwrap();
    assert!(level.bends.is_empty() && level.course == Course::Steady);
    let large = fit(Structure { min_size: 9.0, ..usual() }).unwrap();
    assert!(large.changes.is_empty() && large.change_probability.iter().all(|&chance| chance < 0.5));
    assert_eq!(change_dates(&fit(Structure { min_size: 5.0, ..usual() }).unwrap()), [50]);
    assert!(fit(Structure { min_size: -1.0, ..usual() }).is_err());
}

#[test]
fn values_that_are_left_out_are_predicted() {
    let (mut covered, mut squares) = (0, 0.0);
    for seed in 0..20 {
        let whole = seasonal(&mut seeded(seed), 120);
        let known = by_month("y", 1, &[&whole[..108], &[GAP; 12]].concat());
        let panel = line_up(&known, &[], &Default::default()).unwrap();
        let fitted = terrace::adaptive::fit(&panel, &Structure::default(), &mut |_| {});
        assert_eq!(fitted.predict(120), None);
        for (bin, value) in whole.iter().enumerate().skip(108) {
            let prediction = fitted.predict(bin).unwrap();
            covered += usize::from((value - prediction.mean).abs() < 1.96 * prediction.deviation);
            squares += (value - prediction.mean).powi(2) / 240.0;
        }
    }
    assert!((218..=238).contains(&covered) && squares < 1.4, "{covered} of 240; {squares}");
}

#[test]
fn the_targets_own_average_dates_no_step() {
    let draw = |random: &mut Random| {
        let path = swings(random, 240, 0.9, 0.05).into_iter().scan(5.0, |level, slope| {
            *level += slope;
            Some(f64::round(10.0 * *level) / 10.0)
        });
        let y: Vec<f64> = path.collect();
        let quarters: Vec<f64> = y.chunks(3).map(|months| months[1]).collect();
        adaptive(&by_month("y", 1, &y), &[by_month("x", 3, &quarters)])
    };
    nine_in_ten(draw, |fit| fit.changes.is_empty());
}

#[test]
fn a_dip_that_heals_within_weeks_is_no_step() {
    let dip = |day: usize| from(day, 356) * (-(day.saturating_sub(356) as f64) / 8.0).exp();
    let draw = |random: &mut Random| {
        let weather = swings(random, 730, 0.95, 0.6);
        adaptive(
            &by_day(
                "y",
                1,
                noisy(random, 730, 1.0, |i| 100.0 + weather[i] - 15.0 * f64::from(i % 7 > 4) - 20.0 * dip(i)),
            ),
            &[],
        )
    };
    nine_in_ten(draw, |fit| {
        fit.changes.is_empty() && fit.moves.iter().any(|dip| dip.size < 0.0 && dip.first.abs_diff(356) < 8)
    });
}

#[test]
fn a_trend_read_at_uneven_times_has_no_step_at_a_long_wait() {
    let draw = |random: &mut Random| {
        let waits = (0..80).map(|i| if i == 30 { 90.0 } else { f64::from(random.random_range(2..12)) });
        let days: Vec<f64> = waits.scan(0.0, |day, wait| Some(std::mem::replace(day, *day + wait))).collect();
        let values = noisy(random, 80, 1.0, |i| 0.2 * days[i] + 8.0 * from(i, 60));
        adaptive(&Series::dated("y", Vec::from_iter(days.iter().map(|day| day * DAY)), values), &[])
    };
    nine_in_ten(draw, |fit| only_step(fit, 60, 8.0, 2.0).is_some());
}

#[test]
fn a_series_with_no_dates_has_its_cycle_too() {
    assert_eq!(
        change_dates(&adaptive(&plain((0..40).map(|i| 9.0 * from(i, 20) + (i % 7) as f64 / 8.0)), &[])),
        [20]
    );
    nine_in_ten(
        |random| adaptive(&plain(seasonal(random, 120)), &[]),
        |fit| only_step(fit, 50, -7.0, 1.5).is_some(),
    );
}
