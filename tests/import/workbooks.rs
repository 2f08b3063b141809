use crate::support::{archive, choose, note, read, reads, refusal, sheet, summary, workbook};

fn one_sheet(rows: &str) -> Vec<u8> {
    workbook(&[("Data", sheet(rows))])
}

reads! {
    date_cells: one_sheet("Report\n\n|when|v\n|@45292|1.5\n|@45292.5|#N/A") => "v: 1.5 NaN @ 2024-01-01 2024-01-01T12:00";
    clock_cells: one_sheet("date|time|v\n@45292|@0.75|1") => "v: 1 @ 2024-01-01T18:00";
    dates_across: one_sheet("|@45292|@45323\nA|1|2") => "A: 1 2 @ 2024-01-01 2024-02-01";
    numeric_cells_beside_decimal_commas: one_sheet("a|b\n1.234|'2,5\n'1.000,5|1e-30") => "a: 1.234 1000.5 | b: 2.5 0.000000000000000000000000000001";
    rows_that_end_early: one_sheet("year|a|b\n2020|1\n2021|2\n2022|3|4") => "a: 1 2 3 | b: NaN NaN 4 @ 2020-01-01 2021-01-01 2022-01-01";
    name_with_quotes: one_sheet("\"a\" b|c\n1|2") => "\"a\" b: 1 | c: 2";
}

#[test]
fn the_first_sheet_of_data_is_read_and_the_others_offered() {
    let file =
        workbook(&[("About", sheet("Version|2")), ("A", sheet("a\n1\n2\n3\n4\n5")), ("B", sheet("b\n6\n7"))]);
    let table = read(&file);
    assert_eq!((summary(&table).as_str(), table.reading.sheets.len()), ("a: 1 2 3 4 5", 3));
    assert_eq!(summary(&choose(&file, "Read the sheet \"B\"")), "b: 6 7");
    assert!(refusal(&file, r#"{"sheet": "C"}"#).contains("the sheets are About, A and B"));
    assert!(refusal(&file, r#"{"separator": "tab"}"#).contains("`separator`"));
}

#[test]
fn a_far_away_cell_costs_nothing_and_is_named() {
    let far = r#"<row r="1048576"><c r="XFD1048576"><v>9</v></c></row>"#;
    let table = read(workbook(&[("Data", sheet("year|v\n2020|1\n2021|2") + far)]));
    assert_eq!(summary(&table), "v: 1 2 @ 2020-01-01 2021-01-01");
    assert!(note(&table, "rows-left-out").contains("line 1048576"));
}

#[test]
fn other_archives_are_refused() {
    assert!(refusal(archive(&[("data.csv".into(), "1".into())]), "{}").contains("unpack it"));
    assert!(refusal(&one_sheet("a\n1")[..200], "{}").contains("cannot be opened"));
}
