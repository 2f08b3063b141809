use rand::{RngExt, seq::SliceRandom};
use terrace::import::{read_labels, read_records};
use terrace::sparse::rates::{Regime, Setup, Space};
use terrace::sparse::*;

use crate::support::*;

fn solve(
    x: &[Vec<f64>],
    y: &[f64],
    groups: &[usize],
    settings: SparseSettings,
) -> Result<SparseFit, SparseError> {
    fit(
        &Design::new(x, y, &Groups::new(groups))?,
        &settings,
        false,
        &|column| column.to_string(),
        &mut |_| {},
    )
}

fn untuned(method: SparseMethod) -> SparseSettings {
    SparseSettings { method, ..Default::default() }
}

fn rows_of(problem: &Problem) -> Vec<Vec<f64>> {
    (0..problem.y.len())
        .map(|row| problem.cells.iter().skip(row).step_by(problem.y.len()).copied().collect())
        .collect()
}

fn loaded(text: &str) -> SparseRequest {
    let mut request = SparseRequest::default();
    request.load("table.csv".to_owned(), read_records(text.as_bytes()).unwrap());
    request
}

#[test]
fn the_operator_and_the_adaptive_fit_match_the_references() {
    let Some(reference) = reference("double-sparse") else { return };
    for case in items(&reference["operator_cases"]) {
        for (s, wanted) in [(Some(float(&case["s"])), "full"), (None, "without_rank_rule")] {
            let threshold = Threshold { lambda: float(&case["lambda"]), s, s0: float(&case["s0"]) };
            assert_eq!(
                threshold.apply(&floats(&case["z"]), &Groups::new(indices(&case["groups"]))),
                floats(&case[wanted]),
                "{}",
                case["why"]
            );
        }
    }
    for case in items(&reference["regression_cases"]) {
        let (x, wanted): (Vec<_>, _) = (items(&case["X"]).iter().map(floats).collect(), &case["adsiht"]);
        let fit = solve(&x, &floats(&case["y"]), &indices(&case["groups"]), untuned(SparseMethod::Adaptive))
            .unwrap();
        assert_eq!(fit.support, indices(&wanted["support"]));
        assert_close(&fit.coefficients, &floats(&wanted["beta"]), 1e-8, &case["name"]);
        assert_close(&[fit.intercept], &[float(&wanted["intercept"])], 1e-8, &case["name"]);
    }
}

#[test]
fn birth_weights_give_the_packages_result() {
    let Some(text) = outside("data/grouped/birthwt.csv") else { return };
    let mut request = loaded(&text);
    request.settings.method = SparseMethod::Adaptive;
    request.table.as_mut().unwrap().choices.edits = vec![(7, "race".to_owned()), (8, "race".to_owned())];
    let report = request.report(&mut |_| {}).unwrap();
    assert_eq!(report.group_names, ["age", "lwt", "race", "smoke", "ptl", "ht", "ui", "ftv"]);
    assert_eq!(
        report.fit.support.iter().map(|&column| report.names()[column]).collect::<Vec<_>>(),
        ["age2", "white", "smoke", "ptl1", "ht", "ui"]
    );
    let found: Vec<f64> = [report.fit.intercept]
        .into_iter()
        .chain(report.fit.support.iter().map(|&column| report.fit.coefficients[column]))
        .collect();
    assert_close(
        &found,
        &[3.02905958, 1.45625596, 0.38229159, -0.34011852, -0.31736994, -0.43433286, -0.52384317],
        1e-8,
        "coefficients",
    );
}

#[test]
fn shuffling_and_relabelling_only_reorder_the_answer() {
    for seed in 0..20 {
        let problem = Simulation { n: 80, m: 12, snr: 1.5, ..Simulation::default() }.draw(seed).unwrap();
        let (x, mut order) = (rows_of(&problem), Vec::from_iter(0..120));
        order.shuffle(&mut seeded(seed));
        let shuffled: Vec<Vec<f64>> =
            x.iter().map(|row| order.iter().map(|&column| row[column]).collect()).collect();
        let labels: Vec<usize> = order.iter().map(|column| 97 - column / 10).collect();
        let plain = solve(&x, &problem.y, &problem.groups.of_column, untuned(SparseMethod::Adaptive))
            .unwrap()
            .coefficients;
        let moved =
            solve(&shuffled, &problem.y, &labels, untuned(SparseMethod::Adaptive)).unwrap().coefficients;
        assert_close(&moved, &order.iter().map(|&column| plain[column]).collect::<Vec<_>>(), 1e-10, seed);
    }
}

#[test]
fn averaging_beats_the_adaptive_fit_and_dsiht_its_baselines() {
    let trials: Vec<Vec<f64>> = (0..30).map(|seed| Simulation::BENCHMARKS[0].trial(seed).unwrap()).collect();
    let [averaged, adaptive, dsiht, iht, group_iht] =
        [0, 1, 2, 3, 4].map(|method| trials.iter().map(|errors| errors[method]).sum::<f64>());
    assert!(
        averaged < 0.85 * adaptive && dsiht < iht.min(group_iht),
        "{averaged} {adaptive} {dsiht} {iht} {group_iht}"
    );
}

#[test]
fn selected_coefficients_are_least_squares() {
    let problem = Simulation::default().draw(3).unwrap();
    let x = rows_of(&problem);
    for method in SparseMethod::ALL {
        let fit =
            solve(&x, &problem.y, &problem.groups.of_column, problem.settings(untuned(method))).unwrap();
        let miss = |row: usize| {
            problem.y[row]
                - fit.selected_intercept
                - x[row].iter().zip(fit.selected.iter()).map(|(x, b)| x * b).sum::<f64>()
        };
        let slopes: Vec<f64> = fit
            .support
            .iter()
            .map(|&column| (0..x.len()).map(|row| x[row][column] * miss(row)).sum())
            .collect();
        assert!(slopes.len() > 5 && slopes.iter().all(|slope| slope.abs() < 1e-8), "{method:?}");
    }
}

#[test]
fn degenerate_designs_never_give_nan() {
    let mut fitted = 0;
    for seed in 0..1500 {
        let random = &mut seeded(seed);
        let (rows, width, levels) =
            (random.random_range(4..14), random.random_range(1..14), random.random_range(1..4));
        let x: Vec<Vec<f64>> = (0..rows)
            .map(|_| (0..width).map(|_| f64::from(random.random_range(0..=levels))).collect())
            .collect();
        let y: Vec<f64> =
            x.iter().map(|row| [0.0, row[0], row[0] * 1e80, normal(random)][seed as usize % 4]).collect();
        let groups: Vec<usize> = (0..width).map(|_| random.random_range(0..levels as usize)).collect();
        let method = SparseMethod::ALL[seed as usize % 5];
        let told = method.is_told().then_some(1.0);
        let Ok(fit) = solve(&x, &y, &groups, SparseSettings { method, s: told, s0: told, sigma: told, seed })
        else {
            continue;
        };
        assert!(
            fit.coefficients
                .iter()
                .chain(fit.selected.iter())
                .chain([&fit.intercept])
                .all(|value| value.is_finite()),
            "{seed}"
        );
        fitted += 1;
    }
    assert!(fitted > 1200, "{fitted}");
}

#[test]
fn constant_and_repeated_columns_get_zero_and_a_note() {
    let random = &mut seeded(1);
    let x: Vec<Vec<f64>> =
        (0..40).map(|_| normal(random)).map(|value| vec![0.1, value, 2.0 * value, value * value]).collect();
    let y: Vec<f64> = x.iter().map(|row| 1.0 + 3.0 * row[1]).collect();
    let fit =
        solve(&x, &y, &[0, 1, 1, 2], SparseSettings { s: Some(1.0), ..untuned(SparseMethod::GroupIht) })
            .unwrap();
    assert_close(&fit.coefficients, &[0.0, 3.0, 0.0, 0.0], 1e-9, "coefficients");
    assert_eq!(
        fit.notes.iter().map(|note| note.kind.as_str()).collect::<Vec<_>>(),
        ["constant-column", "collinear"]
    );
}

#[test]
fn a_table_gives_indicators_and_counts_its_gaps() {
    let colours = ["red", "red", "green", "None"];
    let rows = (0..40).map(|i| {
        format!(
            "{};{},5;{};{};{}\n",
            i + 1,
            7 * (i % 4 / 3) + i % 2,
            colours[i % 4],
            if i == 5 { "NA" } else { "3" },
            i * i % 7
        )
    });
    let mut request =
        loaded(&format!("A title\n;y;colour;a_1;a_2\n{}Source: none\n", rows.collect::<String>()));
    assert_eq!(
        request.problem().unwrap_err().to_string(),
        "1 of 40 rows have a gap, the first in a_1 on line 8: drop them, or leave that column out"
    );
    let table = request.table.as_mut().unwrap();
    table.choices.drops_gaps = true;
    let groups = |text: &str| {
        Grouping::from_file(read_labels(text.as_bytes()).unwrap(), &table.records)
            .map(|grouping| Choices { grouping, ..table.choices.clone() }.labels(&table.records))
    };
    assert_eq!(groups("name,group\na_2,p\ncolour,p\n").unwrap(), ["", "p", "a_1", "p"]);
    assert_eq!(groups("p\nq\nq\n"), groups("p,q,q"));
    assert!(groups("p\nq\n").is_err());
    let problem = request.problem().unwrap();
    assert_eq!(problem.names, ["colour = green", "colour = None", "a_1", "a_2"]);
    assert_eq!((problem.groups.of_column, problem.y[3], problem.y.len()), (vec![0, 0, 1, 1], 8.5, 39));
}

#[test]
fn rates_follow_their_formulas_and_know_their_range() {
    let setup = Setup::default();
    let wanted = (5.0 * (1.0 + 20f64.ln()) + 20.0 * (1.0 + 5f64.ln())) / 200.0;
    assert_close(&[setup.rate().unwrap().total()], &[wanted], 1e-12, "l0(l0)");
    assert!((1.0..2.5).contains(&(setup.simulated_error(1).unwrap().unwrap() / wanted)));
    assert!(Setup { s: 30.0, ..setup }.rate().unwrap().outside.is_some());
    let mixed = |u, m| Setup { space: Space::LuLq, u, m, ..setup }.rate().unwrap();
    assert_eq!(
        [mixed(0.9, 100.0), mixed(0.5, 100.0), mixed(0.5, 20.0)].map(|rate| rate.regime),
        [Regime::Ungrouped, Regime::ManyGroups, Regime::FewGroups]
    );
    assert_close(&[mixed(0.9, 100.0).total()], &[1.5 * (2000f64.ln() / 200.0).powf(0.55)], 1e-12, "u > q");
    assert!(Setup { space: Space::LuLq, q: 0.0, ..setup }.rate().is_err());
}
