use rand::RngExt;
use terrace::Series;
use terrace::adaptive::{Adaptive, Relation};
use terrace::analysis::{self, Borrow, Request};
use terrace::lab::{Draw, PRESETS, Scenario, Shape};
use terrace::solve::{Moments, Penalty};
use terrace::workspace::{Example, Listing};

use crate::support::*;

const GAP: f64 = f64::NAN;

fn fit(draw: &Draw) -> Adaptive {
    adaptive(&draw.target, &draw.sources)
}

fn alone(y: &[f64]) -> Adaptive {
    adaptive(&Series::undated("y", y.to_vec()), &[])
}

fn preset(name: &str) -> Scenario {
    PRESETS.iter().find(|preset| preset.name == name).unwrap().scenario()
}

fn error(seeds: u64, draw: impl Fn(u64) -> Draw, bins: std::ops::Range<usize>) -> f64 {
    let of = |draw: Draw| mean_squared_error(&fit(&draw).fit[bins.clone()], &draw.truth[bins.clone()]);
    (0..seeds).map(draw).map(of).sum::<f64>() / seeds as f64
}

#[test]
fn one_clear_change_is_found_in_any_units() {
    for (factor, offset) in [(1.0, 0.0), (0.001, 0.0), (1000.0, 0.0), (1.0, 1e9)] {
        let fit = alone(&ONE_STEP.map(|y| y * factor + offset));
        let [change] = &fit.changes[..] else { panic!("{:?}", fit.changes) };
        assert_eq!((change.earliest, change.index, change.latest), (7, 7, 7));
        assert!(
            change.probability > 0.99
                && (change.after - change.before - 5.0 * factor).abs() < change.margin.min(0.1 * factor)
        );
    }
    let mut with_gap = ONE_STEP;
    with_gap[2] = GAP;
    assert_eq!(change_dates(&alone(&with_gap)), [7]);
}

#[test]
fn no_change_is_an_answer() {
    assert_eq!(*alone(&[3.0; 20]).fit, [3.0; 20]);
    for y in [&[3.0; 20][..], &ONE_STEP[..7], &[2.0], &[1.0, 2.0], &[1.0, 2.0, 4.0]] {
        assert_eq!(change_dates(&alone(y)), [0; 0], "{y:?}");
    }
}

#[test]
fn noiseless_steps_are_given_back() {
    for ends in [&[10, 20][..], &[4, 9, 30, 34, 60], &[3, 6]] {
        let y: Vec<f64> = (0..ends[ends.len() - 1])
            .map(|i| [3.0, 4.0, 2.5][ends.partition_point(|&end| end <= i) % 3])
            .collect();
        let dense = Series::undated("x", y.iter().flat_map(|&y| [y; 3]).collect::<Vec<_>>());
        for fit in [alone(&y), adaptive(&Series::undated("y", y.clone()), &[dense])] {
            assert_eq!(change_dates(&fit), ends[..ends.len() - 1]);
            assert_close(&fit.fit, &y, 1e-4, ends);
        }
    }
}

#[test]
fn a_spike_is_an_outlier_and_no_change() {
    for place in [0, 9, 19] {
        let y: Vec<f64> = (0..20).map(|i| if i == place { 50.0 } else { [0.1, -0.1][i % 2] }).collect();
        let fit = alone(&y);
        assert_eq!((change_dates(&fit), &fit.outliers[..]), (vec![], &[place][..]));
        assert_close(&fit.fit, &[0.0; 20], 0.1, place);
    }
}

#[test]
fn autocorrelation_does_not_pass_for_changes() {
    let scenario = Scenario {
        shape: Shape::Random(0),
        bins: 500,
        sources: 0,
        autocorrelation: 0.9,
        ..Scenario::STARRED
    };
    let confident = (0..40)
        .filter(|&seed| fit(&scenario.draw(seed)).changes.iter().any(|change| change.probability >= 0.8))
        .count();
    assert!(confident <= 1, "{confident} of 40");
}

#[test]
fn rare_counts_have_a_level() {
    let random = &mut seeded(1);
    let y: Vec<f64> =
        (0..600).map(|i| f64::from(random.random_bool(if i < 400 { 0.03 } else { 0.25 }))).collect();
    let fit = alone(&y);
    assert_close(&[fit.fit[200], fit.fit[500]], &[0.03, 0.25], 0.06, "rates");
    assert!(fit.changes.len() <= 2, "{:?}", fit.changes);
}

#[test]
fn the_order_of_the_sources_and_copies_of_them_change_nothing() {
    let mut draw = preset("2 match, 8 share another signal").draw(5);
    let first = fit(&draw);
    draw.sources.reverse();
    let reversed = fit(&draw);
    assert_eq!(
        (&first.fit, &first.upper, &first.changes),
        (&reversed.fit, &reversed.upper, &reversed.changes)
    );
    assert!(first.sources.iter().eq(reversed.sources.iter().rev()));
    draw.sources.extend([
        draw.sources[0].clone(),
        Series::undated("constant", vec![7.0; 300]),
        draw.target.clone(),
    ]);
    let padded = fit(&draw);
    assert_close(&padded.fit, &first.fit, 0.02, "with a copy, a constant and the target itself");
    assert_eq!(padded.notes[0].kind, "copy-of-target");
}

#[test]
fn the_units_change_nothing() {
    for (seed, preset) in (0..).zip(&PRESETS[..15]) {
        let mut draw = preset.scenario().draw(seed);
        let plain = fit(&draw);
        for series in draw.sources.iter_mut().chain([&mut draw.target]) {
            series.values = series.values.iter().map(|value| 273.0 + 1000.0 * value).collect();
        }
        let converted = fit(&draw);
        assert_close(
            &converted.fit.iter().map(|value| (value - 273.0) / 1000.0).collect::<Vec<_>>(),
            &plain.fit,
            1e-7,
            preset.name,
        );
        assert_eq!(change_dates(&converted), change_dates(&plain));
    }
}

#[test]
fn it_says_how_the_target_relates_to_its_sources() {
    for (name, relation, kept) in [
        ("Sources all match", Relation::Equal, 10),
        ("2 match, 8 share another signal", Relation::Equal, 2),
        ("All lack one bump", Relation::EqualInPlaces, 10),
        ("Each in other units", Relation::Rescaled, 10),
        ("All share one unrelated signal", Relation::Alone, 0),
    ] {
        let is_right = |fit: &Adaptive| {
            fit.relation == relation
                && fit.sources.iter().enumerate().all(|(k, source)| source.is_kept == (k < kept))
        };
        let right = (0..20).filter(|&seed| is_right(&fit(&preset(name).draw(seed)))).count();
        assert!(right >= 12, "{name}: {right} of 20");
    }
}

#[test]
fn borrowing_helps_and_does_no_harm() {
    let without =
        error(30, |seed| Draw { sources: Vec::new(), ..preset("Sources all match").draw(seed) }, 0..100);
    for (name, most) in [("Sources all match", 0.05), ("Each in other units", 0.3), ("Each unrelated", 1.15)]
    {
        let with = error(30, |seed| preset(name).draw(seed), 0..100);
        assert!(with < most * without, "{name}: {with} against {without}");
    }
}

#[test]
fn sources_that_cover_half_the_span_help_there() {
    let halved = |name: &'static str| {
        move |seed| {
            let mut draw = preset(name).draw(seed);
            for source in &mut draw.sources {
                source.values = source
                    .values
                    .iter()
                    .enumerate()
                    .map(|(point, &value)| if point < 350 { value } else { GAP })
                    .collect();
            }
            draw
        }
    };
    let bare = |seed| Draw { sources: Vec::new(), ..preset("Sources all match").draw(seed) };
    for (name, most) in [("Sources all match", 0.2), ("Each in other units", 0.7)] {
        assert!(error(30, halved(name), 0..50) < most * error(30, bare, 0..50), "{name}");
        assert!(error(30, halved(name), 50..100) < 1.1 * error(30, bare, 50..100), "{name}");
    }
}

#[test]
fn degenerate_data_gives_a_finite_fit_within_its_band() {
    for seed in 0..2000 {
        let random = &mut seeded(seed);
        let mut series = |longest: usize| {
            let (gaps, size) = (
                [0.0, 0.3, 0.8][random.random_range(0..3)],
                [0.0, 1.0, 1.0, 1.0, 1e-150, 1e90][random.random_range(0..6)],
            );
            let (values, _) = awkward_series(random, longest);
            Series::undated(
                "s",
                values
                    .iter()
                    .map(|y| if random.random_bool(gaps) { GAP } else { y * size })
                    .collect::<Vec<_>>(),
            )
        };
        let request =
            Request::new(series(if seed % 2 == 0 { 6 } else { 40 }), vec![series(90), series(40), series(5)]);
        let estimate = analysis::adaptive(&request, &mut |_, _| {});
        assert_eq!(estimate.is_err(), request.target.series.observed_range().is_empty(), "{seed}");
        let Ok(estimate) = estimate else { continue };
        let fit = estimate.view().fit;
        assert!(
            (0..fit.fit.len()).all(|i| fit.lower[i] <= fit.fit[i]
                && fit.fit[i] <= fit.upper[i]
                && (fit.upper[i] - fit.lower[i]).is_finite()),
            "{seed}: {fit:?}"
        );
        assert!(
            fit.change_probability.iter().all(|p| (0.0..=1.0).contains(p))
                && fit.sources.iter().all(|source| source.weight.is_finite()),
            "{seed}"
        );
    }
}

#[test]
fn the_check_tells_help_from_none() {
    let verdict = |name: &str| {
        let draw = Scenario { shape: Shape::Random(15), ..preset(name) }.draw(1);
        analysis::check(&Request::new(draw.target, draw.sources), &mut |_, _| {}).unwrap().verdict()
    };
    assert!(verdict("Sources all match").starts_with("Yes"));
    assert!(verdict("Each unrelated").starts_with("It is too close"), "{}", verdict("Each unrelated"));
}

#[test]
fn a_held_out_value_reaches_no_estimator() {
    // Were it seen, the fits would follow it, and its error would fall short of its square.
    let mut draw = preset("Sources all match").draw(2);
    draw.target.values =
        draw.target.values.iter().enumerate().map(|(i, &y)| if i == 50 { 1e4 } else { y }).collect();
    let check = analysis::check(&Request::new(draw.target, draw.sources), &mut |_, _| {}).unwrap();
    assert!(check.rows.iter().all(|row| row.error > 0.99 * 1e8 / 100.0), "{check:?}");
}

#[test]
fn a_changes_size_is_that_of_the_level_and_not_of_a_swing_beside_it() {
    for seed in 0..10 {
        let random = &mut seeded(seed);
        let signal: Vec<f64> =
            (0..200).map(|bin| if bin < 120 { 0.0 } else { -4.0 } + 1.5 * normal(random)).collect();
        let mut observe = |per_bin: usize| {
            Series::undated(
                "s",
                (0..200 * per_bin).map(|i| signal[i / per_bin] + 0.5 * normal(random)).collect::<Vec<_>>(),
            )
        };
        let fit = adaptive(&observe(1), &[observe(7), observe(7)]);
        let change =
            fit.changes.iter().find(|change| (change.earliest..=change.latest).contains(&120)).unwrap();
        assert!((change.after - change.before + 4.0).abs() < 1.0, "{seed}: {change:?}");
    }
}

#[test]
fn intervals_and_date_ranges_cover_the_truth() {
    let (mut sizes, mut dates, mut count) = (0, 0, 0);
    for seed in 0..150 {
        let draw = Scenario {
            shape: Shape::Even,
            signal: 1.0,
            sources: seed as usize % 2,
            points: 200,
            ..preset("Sources all match")
        }
        .draw(seed);
        for change in fit(&draw).changes {
            let start = ((change.index + 5) / 10 * 10).clamp(10, 90);
            sizes += usize::from(
                (draw.truth[start] - draw.truth[start - 1] - change.after + change.before).abs()
                    <= change.margin,
            );
            dates += usize::from((change.earliest..=change.latest).contains(&start));
            count += 1;
        }
    }
    assert!(100 * sizes >= 90 * count && 100 * dates >= 88 * count, "{sizes} and {dates} of {count}");
}

#[test]
fn the_levels_of_a_series_that_swings_lie_among_its_values() {
    let workspace = Example::Unemployment.open();
    let request = workspace.request(&Listing::new(&workspace.data)).unwrap();
    let fit = analysis::adaptive(&request, &mut |_, _| {}).unwrap().fit;
    assert!(
        (11.5..13.0).contains(&fit.levels[39]) && (4.0..5.5).contains(&fit.levels[28]),
        "{:?}",
        fit.levels
    );
    let is_2009 = |bin: usize| (35..=37).contains(&bin);
    assert!(
        fit.changes.iter().any(|step| is_2009(step.index)) || fit.moves.iter().any(|rise| is_2009(rise.last))
    );
}

/// A few trials of each cell. The benchmark has more.
#[test]
fn it_keeps_its_lead_over_the_paper_with_a_band_that_covers() {
    let (mut leads, mut coverage) = (Vec::new(), Vec::new());
    for (cell, seed) in Scenario::paper_cells().into_iter().zip(7000..) {
        let mut errors = [0.0; 3];
        for draw in (0..8).map(|trial| cell.draw(100 * seed + trial)) {
            let ours = fit(&draw);
            let paper = |penalty| {
                run(&draw.target, &draw.sources, as_published(Borrow::Selected, penalty)).fit.steps.to_vec()
            };
            let fits = [ours.fit.to_vec(), paper(Penalty::L1), paper(Penalty::L0)];
            errors.iter_mut().zip(fits).for_each(|(sum, fit)| *sum += draw.error_of(&fit));
            coverage
                .extend((0..100).map(|i| f64::from((ours.lower[i]..ours.upper[i]).contains(&draw.truth[i]))));
        }
        leads.push((errors[1].min(errors[2]) / errors[0]).ln());
    }
    let [lead, coverage] = [leads, coverage].map(|values| Moments::of(values.into_iter()).mean);
    assert!(lead.exp() >= 2.9 && (0.92..=0.98).contains(&coverage), "{} and {coverage}", lead.exp());
}

#[test]
fn an_unused_source_has_a_weight_of_plain_zero() {
    let fit = fit(&preset("60 unrelated").draw(1));
    assert!(fit.sources.iter().any(|source| source.weight == 0.0));
    assert!(fit.sources.iter().all(|source| source.weight.is_sign_positive()));
}
