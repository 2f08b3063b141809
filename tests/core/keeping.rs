use std::sync::Arc;

use terrace::analysis::{Lambda, Session};
use terrace::export::{Document, Sheet};
use terrace::import::read_records;
use terrace::sparse::{Choices, LoadedTable};
use terrace::workspace::{Example, History, Listing, ProjectError, SeriesId, Workspace};

const VERSION_1: &[u8] = include_bytes!("../fixtures/project-v1.terrace");

/// What the fixture was saved from.
fn worked_on() -> Workspace {
    let mut workspace = Example::Unemployment.open();
    workspace.change_data(|data| {
        data.switched.insert(SeriesId(data.files[0].id, 2), false);
        data.removed.insert(SeriesId(data.files[0].id, 3));
    });
    workspace.settings.l1 = Lambda::Fixed(0.1 + 0.2);
    Arc::make_mut(&mut workspace.sparse).table = Some(LoadedTable {
        name: "plots.csv".into(),
        records: Arc::new(read_records(b"y,soil,a_1\n1,clay,2\n2,sand,4\n4,clay,3\n").unwrap()),
        choices: Choices { edits: vec![(2, "b".into())], ..Choices::default() },
    });
    workspace
}

fn saved(workspace: &Workspace) -> Vec<u8> {
    [workspace.data_bytes(), workspace.choice_bytes()].concat()
}

fn fit(workspace: &Workspace) -> Vec<f64> {
    let request = workspace.request(&Listing::new(&workspace.data)).unwrap();
    Session::default().estimate(&request, &mut |_, _| {}).unwrap().fit.steps.to_vec()
}

#[test]
fn a_project_of_each_version_reopens_whole() {
    let workspace = worked_on();
    for bytes in [&saved(&workspace), VERSION_1] {
        let opened = Workspace::from_bytes(bytes).unwrap();
        assert_eq!(saved(&opened), saved(&workspace));
        assert_eq!((&opened.settings, fit(&opened)), (&workspace.settings, fit(&workspace)));
    }
}

#[test]
fn a_project_that_is_cut_or_altered_anywhere_is_refused() {
    for place in (0..VERSION_1.len()).step_by(37) {
        let mut altered = VERSION_1.to_vec();
        altered[place] ^= 0x10;
        assert!(
            Workspace::from_bytes(&altered).is_err() && Workspace::from_bytes(&VERSION_1[..place]).is_err()
        );
    }
    assert_eq!(Workspace::from_bytes(b"date,a\n2020,1"), Err(ProjectError::Foreign));
    assert_eq!(Workspace::from_bytes(b"terrace project 7\n"), Err(ProjectError::Newer(7)));
}

#[test]
fn a_drag_is_one_step_and_a_new_change_ends_redo() {
    let (mut history, mut workspace) = (History::default(), Example::Unemployment.open());
    let mut set = |history: &mut History, lambda, time| {
        let before = workspace.clone();
        workspace.settings.l1 = Lambda::Fixed(lambda);
        history.record(before, &workspace, time);
    };
    for (lambda, time) in [(1.0, 0.0), (2.0, 100.0), (3.0, 200.0), (4.0, 5000.0)] {
        set(&mut history, lambda, time);
    }
    history.undo(&mut workspace);
    assert_eq!(workspace.settings.l1, Lambda::Fixed(3.0));
    history.undo(&mut workspace);
    assert_eq!((workspace.settings.l1, history.can_undo()), (Lambda::CrossValidated, false));
    history.redo(&mut workspace);
    assert_eq!(workspace.settings.l1, Lambda::Fixed(3.0));
    history.record(workspace, &Example::Jobs.open(), 6000.0);
    assert!(!history.can_redo());
}

#[test]
fn text_stays_text_and_numbers_keep_every_digit() {
    let rows = vec![vec!["@a, b".into(), (-0.1 - 0.2).into()], vec!["<b>".into(), f64::NAN.into()]];
    let sheet = Sheet { rows, ..Sheet::new(["=1+1", " -x"]) };
    assert_eq!(sheet.separated(b','), "'=1+1,' -x\n\"'@a, b\",-0.30000000000000004\n<b>,\n");
    let mut document = Document::new("<b>");
    document.table("<b>", &sheet.to_text());
    document.section("<b>", &["<b>".into()]);
    assert!(!document.finish().contains("<b>"));
}

#[cfg(feature = "worker")]
#[test]
fn a_workspace_crosses_to_a_worker_whole() {
    use terrace::import::{ReadOptions, read_table};
    use terrace::worker::Packet;
    use terrace::workspace::{DataFile, Origin};

    let every_option = r#"{ "sheet": "s", "encoding": "utf-8", "separator": "tab", "firstLine": 2, "lastLine": 9,
        "headerRows": 1, "layout": "long", "columns": [{ "column": 3, "role": "key" }], "dateOrder": "dayFirst",
        "twoDigitYearsFrom": 1930, "decimal": "comma", "missing": ["x"], "dash": "zero", "belowLimit": "half" }"#;
    let mut workspace = worked_on();
    for (id, options) in [(1, "{}"), (2, every_option)] {
        let options: ReadOptions = serde_json::from_str(options).unwrap();
        let contents = Arc::new(read_table(b"undated\n1\n2\n4\n", &ReadOptions::default()).unwrap().into());
        let file = DataFile { id, name: "a.csv".into(), origin: Origin::Read(Box::new(options)), contents };
        workspace.change_data(|data| data.files.push(file));
    }
    assert_eq!(Packet::of(&workspace).open(), Ok(workspace));
    assert_eq!(serde_json::to_string(&ReadOptions::default()).unwrap(), "{}");
}
