//! Table 1 of Wang and Yu.

use terrace::Series;
use terrace::analysis::{Borrow, Lambda, Settings};
use terrace::solve::{Moments, Penalty};

use crate::support::*;

#[test]
fn air_quality() {
    let Some(reference) = reference("air-quality") else { return };
    for (city, case) in reference["targets"].as_object().unwrap() {
        let order = items(&case["source_order"]);
        let sources: Vec<_> = order
            .iter()
            .map(|name| Series::undated("", floats(&reference["sources"][name.as_str().unwrap()])))
            .collect();
        let index = |name| order.iter().position(|other| other == name).unwrap();
        let (target, test) = (Series::undated(city, floats(&case["train"])), floats(&case["test"]));
        let score =
            |settings| mean_squared_error(&run(&target, &sources, settings).fit.steps.to_vec(), &test);
        for (row, borrow) in [
            ("", Borrow::None),
            ("-T-1", Borrow::One(Some(index(&case["single_source"])))),
            ("-T-Ahat", Borrow::Given(items(&case["selected"]).iter().map(index).collect())),
            ("-T-[K]", Borrow::All),
        ] {
            let (l1, l0) = (&case["results"][format!("l1{row}")], &case["results"][format!("l0{row}")]);
            assert_close(
                &[score(as_published(borrow.clone(), Penalty::L1))],
                &[float(&l1["published"])],
                5e-5,
                (city, "l1", row),
            );
            let settings = Settings {
                l0: Lambda::Fixed(float(&l0["lambda"])),
                min_length: 4,
                ..as_published(borrow, Penalty::L0)
            };
            assert_close(&[score(settings)], &[float(&l0["reproduced"])], 5e-6, (city, "l0", row));
        }

        let printed = &case["selection_as_printed"];
        let settings = Settings { width: Some(200), ..as_published(Borrow::Selected, Penalty::L1) };
        let selection = run(&target, &sources, settings).selection;
        let statistics: Vec<f64> =
            selection.verdicts.iter().map(|verdict| verdict.unwrap().deviation.statistic).collect();
        assert_close(&statistics, &floats(&printed["statistic"]), 1e-5, city);
        assert_eq!(selection.nearest, Some(index(&printed["reference_source"])));
        assert!(selection.is_raised, "as printed, the rule keeps no source for {city}");
    }
}

#[test]
fn electricity() {
    let Some(text) = outside("data/electricity/new-york-daily.csv") else { return };
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let days = |zone: &str| -> Vec<f64> {
        let column = rows[0].iter().position(|name| *name == zone).unwrap();
        rows.iter().rev().skip(2).take(1092).map(|row| row[column].parse().unwrap()).collect()
    };
    let standardised = |values: Vec<f64>| -> Vec<f64> {
        let moments = Moments::of(values.iter().copied());
        values.iter().map(|value| (value - moments.mean) / moments.variance().sqrt()).collect()
    };
    for (zone, single, wanted) in [
        ("New York City", "Dunwoodie", [0.3735, 0.1952, 0.1950, 0.4580]),
        ("Central", "Mohawk Valley", [0.6424, 0.3027, 0.2892, 0.4026]),
    ] {
        let fortnightly = |skip: usize| standardised(days(zone).into_iter().skip(skip).step_by(14).collect());
        let (target, test) = (Series::undated(zone, fortnightly(0)), fortnightly(7));
        let others = rows[0][1..].iter().filter(|name| **name != zone);
        let sources: Vec<_> = others.map(|name| Series::undated(*name, standardised(days(name)))).collect();
        let one = Borrow::One(sources.iter().position(|source| source.name == single));
        let scores = [Borrow::None, one, Borrow::Selected, Borrow::All].map(|borrow| {
            let settings = Settings { width: Some(200), ..as_published(borrow, Penalty::L1) };
            mean_squared_error(&run(&target, &sources, settings).fit.steps.to_vec(), &test)
        });
        println!("{zone}: {scores:.4?}");
        assert_close(&scores, &wanted, 0.02, zone);
    }
}
