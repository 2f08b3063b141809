//! Publishers' own files, which are kept outside the repository.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use terrace::import::{Table, read_table};
use terrace::series::Cadence;

use crate::support::{note, read, read_with, stamp};

fn folder(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data").join(name);
    if !path.is_dir() {
        // The test harness would swallow `eprintln!`.
        std::io::stderr().write_all(format!("skipped: {} is absent\n", path.display()).as_bytes()).unwrap();
    }
    path.is_dir().then_some(path)
}

fn portal_files() -> Vec<(String, Vec<u8>, Value)> {
    let Some(folder) = folder("portals") else { return Vec::new() };
    let expected: Value = serde_json::from_slice(&fs::read(folder.join("expected.json")).unwrap()).unwrap();
    let files = expected["files"].as_object().unwrap();
    assert_eq!(files.len(), 14);
    files
        .iter()
        .map(|(name, file)| (name.clone(), fs::read(folder.join(name)).unwrap(), file.clone()))
        .collect()
}

fn check_series(table: &Table, expected: &Value) {
    let series = table
        .series
        .iter()
        .find(|series| series.name == expected["name"])
        .unwrap_or_else(|| panic!("no {expected}"));
    let times = series.times.as_ref().unwrap();
    let points: Vec<(f64, f64)> =
        times.iter().copied().zip(series.values.iter().copied()).filter(|point| !point.1.is_nan()).collect();
    assert_eq!(points.len() as u64, expected["count"], "{}", series.name);
    for (end, (time, value)) in [("first", points[0]), ("last", points[points.len() - 1])] {
        assert_eq!(
            stamp(time),
            expected[format!("{end}_time")].as_str().unwrap().trim_end_matches("T00:00"),
            "{}",
            series.name
        );
        assert_eq!(value, expected[format!("{end}_value")], "{}", series.name);
    }
    let sum: f64 = points.iter().map(|point| point.1).sum();
    assert!((sum / expected["sum"].as_f64().unwrap() - 1.0).abs() < 1e-9, "{} sums to {sum}", series.name);
    let cadence =
        series.cadence().unwrap().name().replace("yearly", "annual").replace("weekdays", "business-daily");
    assert_eq!(cadence, expected["cadence"]);
}

#[test]
fn portal_exports_give_their_known_readings() {
    for (name, bytes, expected) in portal_files() {
        let table = read(bytes);
        expected["series"].as_array().unwrap().iter().for_each(|series| check_series(&table, series));
        match name.as_str() {
            "pjm_aep_hourly_dst.csv" => assert!(note(&table, "repeated-times").contains("2017-11-05 02:00")),
            "google_trends_weekly.csv" => {
                assert!(note(&table, "below-limit").contains("147 cells such as \"<1\""))
            }
            "destatis_cpi_latin1.csv" => assert!(note(&table, "dash").contains("\"-\"")),
            "waqi_paris_daily.csv" => assert!(note(&table, "no-numbers").contains("\"co\"")),
            "r_writecsv_long.csv" => assert_eq!(table.series.len(), 36),
            _ => assert!(expected["ambiguous"].is_null(), "{name}"),
        }
    }
}

#[test]
fn a_reading_given_back_as_options_changes_nothing() {
    for (name, bytes, _) in portal_files() {
        let table = read(&bytes);
        let reading = serde_json::to_value(&table.reading).unwrap();
        let mut options = json!({});
        for option in [
            "sheet",
            "encoding",
            "separator",
            "firstLine",
            "lastLine",
            "headerRows",
            "layout",
            "dateOrder",
            "decimal",
            "missing",
            "dash",
            "belowLimit",
        ] {
            options[option] = reading[option].clone();
        }
        options["columns"] = table
            .reading
            .columns
            .iter()
            .map(|column| json!({"column": column.column, "role": column.role}))
            .collect();
        assert!(read_with(&bytes, &options.to_string()).series == table.series, "{name}");
        for alternative in &table.reading.alternatives {
            assert!(
                read_table(&bytes, &alternative.options).unwrap().series != table.series,
                "{name}: {}",
                alternative.label
            );
        }
    }
}

#[test]
fn gdp_and_production_run_across() {
    let Some(folder) = folder("gdp") else { return };
    for (file, length, months, last) in [("gdp_q.csv", 92, 3, "2022-10-01"), ("ip.csv", 285, 1, "2023-09-01")]
    {
        let table = read(fs::read(folder.join(file)).unwrap());
        assert_eq!((table.series.len(), table.notes.len()), (12, 0));
        let hungary = table.series.iter().find(|series| series.name == "Hungary").unwrap();
        assert_eq!((hungary.values.len(), hungary.cadence()), (length, Some(Cadence::Months(months))));
        assert_eq!(stamp(hungary.times.as_ref().unwrap()[length - 1]), last);
    }
}

#[test]
fn air_quality_files_are_daily_and_whole() {
    let Some(folder) = folder("air-quality") else { return };
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == "csv")
    {
        let text = fs::read_to_string(&path).unwrap();
        let table = read(&text);
        assert_eq!(
            (table.series[0].name.as_str(), table.series[0].cadence()),
            ("pm25", Some(Cadence::Daily)),
            "{path:?}"
        );
        let written = text
            .lines()
            .skip(1)
            .flat_map(|line| line.split(',').skip(1))
            .filter_map(|cell| cell.trim().parse::<f64>().ok());
        let loaded =
            table.series.iter().flat_map(|series| series.values.iter()).filter(|value| !value.is_nan());
        assert_eq!(loaded.sum::<f64>(), written.sum::<f64>(), "{path:?}");
    }
}
