use rand::RngExt;
use terrace::Series;
use terrace::series::calendar::{DAY, HOUR, WEEK, civil, weekday};
use terrace::series::{Anchor, Cadence, Coarsening, Framing, Panel, Period, SeriesError, Summary};

use crate::support::*;

const GAP: f64 = f64::NAN;

fn panel(target: &Series, source: &Series) -> Panel {
    framed(target, source, Framing::default())
}

fn framed(target: &Series, source: &Series, framing: Framing) -> Panel {
    line_up(target, std::slice::from_ref(source), &framing).unwrap()
}

fn means(panel: &Panel) -> &[f64] {
    &panel.sources[0].aligned.means
}

fn counting(count: u32) -> Vec<f64> {
    (0..count).map(f64::from).collect()
}

fn coarsened(period: Period, summary: Summary) -> Framing {
    Framing { coarsening: Some(Coarsening { period, summary }), ..Framing::default() }
}

#[test]
fn position_follows_the_papers_operator() {
    for (bins, points) in (1..25_u32).flat_map(|bins| (1..40_u32).map(move |points| (bins, points))) {
        let wanted = (1..=bins).map(|i| match points >= bins {
            true => f64::from(((i - 1) * points).div_ceil(bins) + (i * points).div_ceil(bins) - 1) / 2.0,
            false => f64::from((1..=points).find(|j| i <= (j * bins).div_ceil(points)).unwrap() - 1),
        });
        let panel = panel(&Series::undated("y", counting(bins)), &Series::undated("x", counting(points)));
        assert_close(means(&panel), &wanted.collect::<Vec<_>>(), 1e-12, (bins, points));
        assert!(panel.sources[0].aligned.coverage.iter().all(|&share| share == 1.0));
    }
}

#[test]
fn cadences_are_inferred() {
    let days = |offsets: &[i32]| {
        offsets.iter().map(|&day| date(2024, 1, 1) + f64::from(day) * DAY).collect::<Vec<_>>()
    };
    let hours =
        |offsets: &[f64]| offsets.iter().map(|hour| date(2024, 1, 1) + hour * HOUR).collect::<Vec<_>>();
    for (times, name) in [
        (vec![date(2024, 3, 31), date(2024, 6, 30), date(2024, 9, 30)], "quarterly"),
        (vec![date(2024, 2, 15), date(2024, 5, 15), date(2024, 11, 15)], "quarterly"),
        (vec![date(2023, 2, 1), date(2023, 3, 1)], "monthly"),
        (vec![date(2023, 1, 31), date(2023, 2, 28)], "monthly"),
        (vec![date(2024, 1, 31), date(2024, 2, 29), date(2024, 3, 28), date(2024, 5, 31)], "monthly"),
        (vec![date(2024, 1, 5), date(2024, 2, 20), date(2024, 3, 12), date(2024, 4, 27)], "monthly"),
        (vec![date(2020, 12, 31), date(2021, 12, 31), date(2023, 12, 29)], "yearly"),
        (vec![date(1990, 1, 1), date(1995, 1, 1), date(2005, 1, 1)], "every 5 years"),
        (days(&[0, 28, 56, 84]), "every 4 weeks"),
        (days(&[0, 7, 14, 20, 28, 35, 49, 56]), "weekly"),
        (days(&[0, 1, 2, 3, 4, 7, 8, 10, 11, 14]), "weekdays"),
        (days(&[0, 1, 2, 5, 6, 6, 7]), "daily"),
        (days(&[0, 3, 13, 18, 20, 42, 49]), "irregular"),
        (hours(&[7.0, 31.5, 54.0, 80.0]), "daily"),
        (hours(&[0.0, 1.0, 1.0, 2.0, 4.0, 5.0]), "hourly"),
        (hours(&[0.0, 0.25, 0.5]), "every 15 minutes"),
    ] {
        assert_eq!(
            Cadence::infer(&times).name(),
            name,
            "{:?}",
            times.iter().map(|&time| civil(time)).collect::<Vec<_>>()
        );
    }
}

#[test]
fn months_differ_in_length() {
    let daily = by_day(
        "x",
        1,
        (0..91).map(|day| [10.0, 20.0, 30.0][usize::from(day >= 31) + usize::from(day >= 60)]),
    );
    let panel = panel(&by_month("y", 1, &[1.0, 2.0, 3.0]), &daily);
    assert_eq!(means(&panel), [10.0, 20.0, 30.0]);
    assert_eq!(panel.sources[0].aligned.coverage, [1.0; 3]);
}

#[test]
fn months_past_the_target_are_named_as_unused() {
    let panel = panel(&by_month("y", 3, &[1.0, 2.0]), &by_month("x", 1, &counting(8)));
    assert_eq!(means(&panel), [1.0, 4.0]);
    assert_eq!(
        panel.sources[0].notes[0].message,
        "2 values unused, outside the target's span: July 2024 and August 2024."
    );
}

#[test]
fn periods_may_be_stamped_by_their_last_day() {
    let target =
        Series::dated("y", vec![date(2024, 3, 31), date(2024, 6, 30), date(2024, 9, 30)], counting(3));
    let panel = panel(&target, &by_month("x", 1, &counting(9)));
    assert_eq!([0, 1, 2].map(|bin| panel.bins.label(bin)), ["Q1 2024", "Q2 2024", "Q3 2024"]);
    assert_eq!(means(&panel), [1.0, 4.0, 7.0]);
}

#[test]
fn a_skipped_period_is_an_empty_bin() {
    let target = Series::dated(
        "y",
        vec![date(2024, 1, 1), date(2024, 1, 8), date(2024, 1, 22), date(2024, 1, 29)],
        counting(4),
    );
    let panel = panel(&target, &by_day("x", 1, counting(31)));
    assert_close(panel.y(), &[0.0, 1.0, GAP, 2.0, 3.0], 0.0, "target");
    assert_eq!(means(&panel), [3.0, 10.0, 17.0, 24.0, 29.0]);
    assert_eq!(panel.sources[0].aligned.coverage[4], 3.0 / 7.0);
    assert!(panel.target.notes[0].message.starts_with("1 missing value, at 15 Jan 2024"));
}

#[test]
fn a_week_starts_ends_or_is_centred_on_its_stamp() {
    let target =
        Series::dated("y", vec![date(2024, 1, 11), date(2024, 1, 18), date(2024, 1, 25)], counting(3));
    for (anchor, first) in [(Anchor::Start, 13.0), (Anchor::Centre, 10.0), (Anchor::End, 7.0)] {
        let panel = framed(&target, &by_day("x", 1, counting(60)), Framing { anchor, ..Framing::default() });
        assert_eq!(means(&panel), [first, first + 7.0, first + 14.0], "{anchor:?}");
    }
}

#[test]
fn a_thinned_target_is_centred_and_is_not_filled_in() {
    let source = by_day("x", 1, counting(35));
    let target = by_day("y", 1, (0..35).map(|day| if day == 15 { GAP } else { f64::from(day) }));
    let panel = framed(&target, &source, coarsened(Period::Week, Summary::Thin { weekday: 1 }));
    assert_close(panel.y(), &[1.0, 8.0, GAP, 22.0, 29.0], 0.0, "target");
    assert_eq!(means(&panel)[1..], [8.0, 15.0, 22.0, 29.0]);
    assert!(panel.bins.stamps.iter().all(|&stamp| weekday(stamp) == 1));

    let monthly = by_month("y", 1, &counting(9));
    assert_eq!(
        framed(&monthly, &source, coarsened(Period::Quarter, Summary::Thin { weekday: 0 })).y(),
        [1.0, 4.0, 7.0]
    );
}

#[test]
fn an_averaged_target_weighs_a_partial_period_less() {
    let series = by_day("y", 1, counting(17));
    let panel = framed(&series, &series, coarsened(Period::Week, Summary::Mean));
    assert_eq!(panel.y(), [3.0, 10.0, 15.0]);
    assert_eq!(panel.target.aligned.coverage, [1.0, 1.0, 3.0 / 7.0]);
}

#[test]
fn cropping_keeps_undated_series_in_step() {
    let (target, source) = (Series::undated("y", counting(12)), Series::undated("x", counting(24)));
    let panel = framed(
        &target,
        &source,
        Framing { from: Some(3.0), to: Some(8.0), ..coarsened(Period::Points(3), Summary::Mean) },
    );
    assert_eq!((panel.y(), means(&panel)), (&[4.0, 7.0][..], &[8.5, 14.5][..]));
    let nothing = Framing { from: Some(50.0), ..Framing::default() };
    assert_eq!(line_up(&target, &[], &nothing).unwrap_err(), SeriesError::EmptySpan);
}

#[test]
fn a_coarser_source_covers_every_bin_of_its_period() {
    let quarterly = Series::dated("x", vec![date(2024, 3, 31), date(2024, 6, 30)], vec![1.0, 2.0]);
    let panel = panel(&by_month("y", 1, &counting(7)), &quarterly);
    assert_close(means(&panel), &[1.0, 1.0, 1.0, 2.0, 2.0, 2.0, GAP], 0.0, "bins");
    let mut pairs = Vec::new();
    panel.sources[0].aligned.for_each_pair(panel.y(), |_, value, y| pairs.push((value, y)));
    assert_eq!(pairs, [(1.0, 1.0), (2.0, 4.0)]);
}

#[test]
fn a_repeated_hour_counts_twice() {
    let times: Vec<f64> =
        [0, 1].into_iter().chain(1..24).map(|hour| date(2024, 11, 3) + f64::from(hour) * HOUR).collect();
    let target = Series::dated("y", vec![date(2024, 11, 3)], vec![0.0]);
    let panel = panel(&target, &Series::dated("x", times, counting(25)));
    assert_eq!((means(&panel), &panel.sources[0].aligned.counts[..]), (&[12.0][..], &[25.0][..]));
}

#[test]
fn far_apart_dates_are_refused_before_bins_are_made() {
    let times = vec![0.0, 1000.0, 2000.0, 3000.0, date(2024, 1, 1)];
    let error = line_up(&Series::dated("y", times, counting(5)), &[], &Framing::default()).unwrap_err();
    assert_eq!(error.to_string(), "the limit is 1,000,000 target bins, and this has 1,704,067,201");
}

#[test]
fn every_source_value_is_in_one_bin_or_is_counted_as_unused() {
    for seed in 0..3000 {
        let random = &mut seeded(seed);
        let mut series = |step: f64| {
            let (mut time, is_regular) =
                (date(2024, 1, 1) + f64::from(random.random_range(0..40)) * DAY, random.random_bool(0.6));
            let point = |_| {
                time += step
                    * if is_regular {
                        f64::from([1, 1, 1, 1, 0, 2][random.random_range(0..6)])
                    } else {
                        random.random_range(0.0..3.0)
                    };
                (time, if random.random_bool(0.1) { GAP } else { 1.0 })
            };
            let (times, values): (Vec<f64>, Vec<f64>) = (0..1 + seed % 37).map(point).unzip();
            Series::dated("s", times, values)
        };
        let steps = [HOUR, DAY, WEEK, 30.5 * DAY];
        let (target, source) = (series(steps[seed as usize % 4]), series(steps[seed as usize / 4 % 4]));
        let anchor = [Anchor::Start, Anchor::Centre, Anchor::End][seed as usize % 3];
        let Ok(panel) =
            line_up(&target, std::slice::from_ref(&source), &Framing { anchor, ..Framing::default() })
        else {
            assert!(target.observed_range().is_empty(), "{seed}");
            continue;
        };
        let observed = |series: &Series| series.values.iter().filter(|value| !value.is_nan()).count() as f64;
        assert!(panel.bins.edges.is_sorted(), "{seed}");
        assert_eq!(panel.target.aligned.counts.iter().sum::<f64>(), observed(&target), "{seed}");
        let aligned = &panel.sources[0].aligned;
        if !aligned.is_coarser() {
            let within = source.times.as_ref().unwrap().iter().zip(source.values.iter());
            let within =
                within.filter(|(time, value)| panel.bins.span().contains(time) && !value.is_nan()).count();
            assert_eq!(aligned.counts.iter().sum::<f64>(), within as f64, "{seed}");
        }
    }
}
