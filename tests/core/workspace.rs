use std::sync::Arc;

use terrace::analysis::{Borrow, Lambda, Session};
use terrace::workspace::{ColumnChoice, Contents, DataFile, Example, Listing, Origin, SeriesId, Workspace};
use terrace::{Series, import};

use crate::support::*;

fn file(id: u32, name: &str, series: Vec<Series>) -> DataFile {
    DataFile {
        id,
        name: name.to_owned(),
        origin: Origin::Read(Box::default()),
        contents: Arc::new(Contents::of(series)),
    }
}

fn cities() -> Workspace {
    let city = |id, name: &str, columns: &[&str]| {
        file(
            id,
            &format!("{name}-air.csv"),
            columns.iter().map(|column| by_day(column, 1, ONE_STEP)).collect(),
        )
    };
    let mut workspace = Example::Unemployment.open();
    workspace.add_files(vec![
        city(1, "oslo", &["pm", "co"]),
        city(2, "rome", &["pm", "co"]),
        city(3, "bern", &["pm"]),
        city(4, "riga", &["co", "pm"]),
    ]);
    workspace
}

fn parts(workspace: &Workspace) -> (String, Vec<String>) {
    let listing = Listing::new(&workspace.data);
    (listing.target().unwrap().label.clone(), listing.sources().map(|item| item.label.clone()).collect())
}

#[test]
fn files_of_one_shape_keep_their_parts_when_the_column_changes() {
    let mut workspace = cities();
    workspace.change_data(|data| {
        (data.target, data.switched) = (Some(SeriesId(2, 0)), [(SeriesId(1, 0), false)].into())
    });
    assert_eq!(parts(&workspace), ("Rome".into(), vec!["Bern".into(), "Riga".into()]));
    workspace.choose_column(ColumnChoice::Named("co".into()));
    assert_eq!(parts(&workspace), ("Rome".into(), vec!["Riga".into()]));
    assert_eq!(Listing::new(&workspace.data).lacking, ["Bern"]);
}

#[test]
fn the_sparsest_series_is_the_target_and_denser_ones_are_its_sources() {
    let mut workspace = Workspace::default();
    let pair = |months| vec![by_month("A", months, &ONE_STEP), by_month("B", months, &ONE_STEP)];
    workspace.add_files(vec![file(1, "ip.csv", pair(1)), file(2, "gdp.csv", pair(3))]);
    assert_eq!(parts(&workspace), ("A (gdp)".into(), vec!["A (ip)".into(), "B (ip)".into()]));
}

#[test]
fn settings_stay_true_to_the_data() {
    let mut workspace = cities();
    (workspace.settings.estimator.borrow, workspace.settings.l0) =
        (Borrow::Given(vec![0, 2]), Lambda::Fixed(3.0));
    workspace.remove_file(2);
    assert_eq!(
        (&workspace.settings.estimator.borrow, workspace.settings.l0),
        (&Borrow::Given(vec![1]), Lambda::Fixed(3.0))
    );
    workspace.change_data(|data| data.target = Some(SeriesId(3, 0)));
    assert_eq!(workspace.settings.l0, Lambda::CrossValidated);
}

#[test]
fn a_file_past_a_limit_is_left_out_and_nothing_is_lost() {
    let mut workspace = cities();
    let many = (0..20_000).map(|k| Series::undated(k.to_string(), vec![1.0])).collect();
    let refused = workspace.add_files(vec![file(9, "many.csv", many)]);
    assert_eq!(refused[0].1.to_string(), "the limit is 20,000 series loaded, and this has 20,007");
    assert_eq!(workspace, cities());
}

#[test]
fn the_examples_fit_and_read_as_the_importer_reads_them() {
    for example in Example::ALL {
        let workspace = example.open();
        let request = workspace.request(&Listing::new(&workspace.data)).unwrap();
        let report = Session::default().report(&request, false, &mut |_, _| {}).unwrap();
        assert!(report.outcome.chosen.steps.changes().len() > 0, "{example:?}");
    }
    for (example, name) in
        [(Example::Unemployment, "unemployment-across-industries"), (Example::Jobs, "us-employment")]
    {
        let bytes =
            std::fs::read(format!("{}/assets/examples/{name}.csv", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let bundled: Vec<Series> =
            example.open().data.files[0].contents.entries.iter().map(|entry| entry.series.clone()).collect();
        assert_eq!(bundled, import::read_table(&bytes, &Default::default()).unwrap().series);
    }
}
