use rand::RngExt;
use terrace::Series;
use terrace::analysis::{Borrow, Estimator, Lambda, Request, Session, Threshold};
use terrace::lab::Scenario;
use terrace::series::{Coarsening, Cycle, Growth, Input, Period, Summary, Transform};
use terrace::solve::Penalty;
use terrace::transfer::{Pooling, Scale, theory::Guess};

use crate::support::*;

fn request() -> Request {
    let draw = Scenario::default().draw(3);
    Request::new(draw.target, draw.sources)
}

fn tasks(session: &mut Session, request: &Request, hold: bool) -> Vec<String> {
    let mut tasks = Vec::new();
    session.report(request, hold, &mut |task, _| tasks.push(task.to_owned())).unwrap();
    tasks.dedup();
    tasks
}

fn change_something(request: &mut Request, random: &mut Random) {
    let settings = &mut request.settings;
    let pick = random.random_range(0..6);
    let guess = Guess { s0: 0, constant: 1.0 };
    let lambda =
        [Lambda::CrossValidated, Lambda::Fixed(0.01), Lambda::Changes(3), Lambda::Theory(guess)][pick % 4];
    match random.random_range(0..11) {
        0 => {
            let borrows = [
                Borrow::None,
                Borrow::One(None),
                Borrow::All,
                Borrow::Given(vec![1]),
                Borrow::Selected,
                Borrow::Subset,
            ];
            settings.estimator = Estimator {
                borrow: borrows[pick].clone(),
                penalty: [Penalty::L1, Penalty::L0][random.random_range(0..2)],
            };
        }
        1 => settings.l0 = lambda,
        2 => settings.l1 = lambda,
        3 => {
            settings.threshold =
                [Threshold::Permutation, Threshold::Fixed(2.1), Threshold::Theory(guess)][pick % 3]
        }
        4 => settings.width = [None, Some(20)][pick % 2],
        5 => settings.pooling = [Pooling::Equal, Pooling::Precision][pick % 2],
        6 => settings.scale = [Scale::Auto, Scale::None, Scale::Standardize][pick % 3],
        7 => {
            (settings.seed, settings.quantile, settings.permutations) =
                (pick as u64, pick as f64 / 5.0, 10 + pick)
        }
        8 => (settings.min_length, settings.is_adaptive) = (1 + pick, pick < 2),
        9 => request.framing.trim = pick % 2 == 0,
        _ => request.sources.swap(0, 1),
    }
}

#[test]
fn a_slider_recomputes_only_what_depends_on_it() {
    let (mut session, mut request) = (Session::default(), request());
    assert_eq!(tasks(&mut session, &request, false).len(), 5);
    request.settings.l1 = Lambda::Fixed(0.02);
    assert_eq!(tasks(&mut session, &request, false), [""; 0]);
    request.settings.threshold = Threshold::Fixed(100.0);
    assert_eq!(tasks(&mut session, &request, true), [""; 0]);
    assert_eq!(tasks(&mut session, &request, false), ["Choosing λ"]);
    request.settings.threshold = Threshold::Permutation;
    assert_eq!(tasks(&mut session, &request, false), [""; 0]);
}

#[test]
fn unchanged_parts_are_not_sent_again() {
    let (mut session, mut request) = (Session::default(), request());
    let first = session.report(&request, false, &mut |_, _| {}).unwrap();
    request.settings.l1 = Lambda::Changes(2);
    let update = session.report(&request, false, &mut |_, _| {}).unwrap().since(Some(&first));
    assert!(update.panel.is_none() && update.deviations.is_none() && update.tuning.is_none());
    assert_ne!(update.outcome.chosen.steps, first.outcome.chosen.steps);
}

#[test]
fn a_long_session_answers_as_a_fresh_one_does() {
    let (mut session, mut request, random) = (Session::default(), request(), &mut seeded(4));
    for step in 0..200 {
        change_something(&mut request, random);
        let [kept, fresh] = [&mut session, &mut Session::default()]
            .map(|session| session.report(&request, false, &mut |_, _| {}).unwrap());
        assert_eq!(kept, fresh, "{step}");
    }
}

#[test]
fn degenerate_data_gives_finite_fits() {
    for seed in 0..1500 {
        let random = &mut seeded(seed);
        let mut series = |longest: usize| {
            let (gaps, size) = (
                [0.0, 0.3, 0.9][random.random_range(0..3)],
                [0.0, 1.0, 1e-150, 1e90][random.random_range(0..4)],
            );
            let (values, _) = awkward_series(random, longest);
            Series::undated(
                "s",
                values
                    .iter()
                    .map(|y| if random.random_bool(gaps) { f64::NAN } else { y * size })
                    .collect::<Vec<_>>(),
            )
        };
        let mut request = Request::new(series(9), vec![series(30), series(30), series(3)]);
        (0..8).for_each(|_| change_something(&mut request, random));
        match Session::default().report(&request, false, &mut |_, _| {}) {
            Ok(report) => {
                assert!(report.outcome.chosen.steps.levels().iter().all(|level| level.is_finite()), "{seed}")
            }
            Err(error) => assert!(request.target.series.observed_range().is_empty(), "{seed}: {error}"),
        }
    }
}

#[test]
fn any_dates_framing_and_transform_give_a_report_or_an_error() {
    let mut reports = 0;
    for seed in 0..3000 {
        let random = &mut seeded(seed);
        let mut input = || {
            let (values, _) = awkward_series(random, 40);
            let values: Vec<f64> =
                values.iter().map(|&y| if random.random_bool(0.15) { f64::NAN } else { y }).collect();
            let series = match random.random_range(0..5) {
                0 => Series::undated("s", values),
                1 => by_month("s", [1, 3, 12][random.random_range(0..3)], &values),
                _ => by_day("s", [0, 1, 1, 7, 20][random.random_range(0..5)], values),
            };
            let mut rarely = |count: usize| random.random_bool(0.1).then(|| random.random_range(0..count));
            let cycle = rarely(2).map(|k| [Cycle::Weekly, Cycle::Yearly][k]);
            Input {
                series,
                transform: Transform {
                    log: rarely(1).is_some(),
                    cycle,
                    change: rarely(4).map(|k| Growth::ALL[k]),
                    sum: rarely(1).is_some(),
                },
            }
        };
        let mut request = Request { target: input(), sources: vec![input(), input()], ..request() };
        let (period, summary) = (
            Period::CALENDAR[seed as usize % 6],
            [Summary::Mean, Summary::Thin { weekday: 6 }][random.random_range(0..2)],
        );
        request.framing.coarsening = random.random_bool(0.3).then_some(Coarsening { period, summary });
        request.framing.from = random.random_bool(0.2).then(|| date(2024, 1, 9));
        change_something(&mut request, random);
        reports += usize::from(Session::default().report(&request, false, &mut |_, _| {}).is_ok());
    }
    assert!(reports > 1000, "{reports}");
}
