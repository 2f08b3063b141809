//! Numbers and gaps.

use crate::support::{choose, has_note, note, read, read_with, reads, summary};

/// Cells under a header, beside their years.
fn column(cells: &[&str]) -> String {
    (2001..).zip(cells).fold("year;v\n".to_owned(), |file, (year, cell)| format!("{file}{year};{cell}\n"))
}

fn values(cells: &[&str]) -> String {
    format!("{:?}", &*read(column(cells)).series[0].values)
}

#[test]
fn numbers_in_their_usual_spellings() {
    #[rustfmt::skip]
    let cases = [
        ("-.18", -0.18), ("+0.5", 0.5), ("−3", -3.0), ("5.", 5.0), ("1e3", 1e3), ("1,5E-03", 0.0015), ("(12.5)", -12.5), ("12-", -12.0),
        ("1,234.5", 1234.5), ("1.234,5", 1234.5), ("1 234,5", 1234.5), ("1\u{202f}234", 1234.0), ("1'234.5", 1234.5), ("12,34,567", 1234567.0),
        ("12.5%", 12.5), ("12,5 %", 12.5), ("$5", 5.0), ("-$5.25", -5.25), ("$-5", -5.0), ("R$ 5,5", 5.5), ("5,50 €", 5.5), ("CHF 7", 7.0),
        ("74794 e", 74794.0), ("3.5p", 3.5), ("3.5*", 3.5), ("3.5(P)", 3.5), ("21 °C", 21.0), ("1.5K", 1500.0), ("2.25M", 2.25e6), (">100", 100.0),
        ("0.1234567890123456789", 0.123_456_789_012_345_68), ("'42", 42.0), ("１２．５", 12.5),
    ];
    for (cell, value) in cases {
        assert_eq!(read(column(&[cell, "7"])).series[0].values[0], value, "{cell}");
    }
}

#[test]
fn marks_for_missing_are_gaps_and_not_faults() {
    for mark in [
        "", "NA", "n/a", "NaN", "null", "#N/A", "#DIV/0!", ".", "..", "...", ":", ": c", "***", "x", "--",
        "-999", "-9999.0",
    ] {
        let table = read(column(&["1", mark, "3"]));
        assert_eq!(format!("{:?}", &*table.series[0].values), "[1.0, NaN, 3.0]", "{mark}");
        assert_eq!(table.reading.left_out.cells, 0, "{mark}");
    }
}

#[test]
fn what_is_not_a_number_is_never_made_one() {
    for cell in ["inf", "1e999", "1e200", "1.2.3", "1,23,4", "12abc", "3-5", "1/2", "5 bn", "0x10", "1 2"] {
        let table = read(column(&["1", "2", cell, "3"]));
        assert!(table.series[0].values[2].is_nan(), "{cell}");
        assert!(note(&table, "cells-left-out").contains(&format!("line 4, column 2: \"{cell}\"")));
    }
}

#[test]
fn a_blank_month_is_counted() {
    let table = read("month,A\n2024-01,0.1\n2024-02,-0.2\n2024-03,\n2024-04,0\n");
    assert_eq!(summary(&table), "A: 0.1 -0.2 NaN 0 @ 2024-01-01 2024-02-01 2024-03-01 2024-04-01");
    assert_eq!(note(&table, "missing-values"), "\"A\" has 1 missing value.");
}

#[test]
fn offsets_and_scales_keep_their_precision() {
    assert_eq!(
        *read("A\n1000000000.1\n999999999.8\n0.0001\n-0.0002\n5100\n").series[0].values,
        [1e9 + 0.1, 1e9 - 0.2, 0.0001, -0.0002, 5100.0]
    );
}

reads! {
    constant_values: "3\n3\n3\n3\n" => "Column 1: 3 3 3 3";
    three_values: "1\n2\n4\n" => "Column 1: 1 2 4";
    each_column_has_its_own_mark: "a;b\n1,5;2.5\n" => "a: 1.5 | b: 2.5";
    another_column_settles_the_mark: "a;b\n1.234;2,5\n" => "a: 1234 | b: 2.5";
    a_column_of_one_unknown_mark: "a,b\n1,held\n2,held\n3,held\n4,held\n5,held\n6,1\n7,2\n8,3\n9,4\n" => "a: 1 2 3 4 5 6 7 8 9 | b: NaN NaN NaN NaN NaN 1 2 3 4";
}

#[test]
fn three_digits_after_a_mark_have_two_readings() {
    let file = column(&["1,234", "2,500"]);
    assert!(note(&read(&file), "decimal-mark").contains("\"1,234\" is 1.234"));
    assert_eq!(*choose(&file, "Read with a decimal point").series[0].values, [1234.0, 2500.0]);
    assert_eq!(values(&["987", "1.012"]), "[987.0, 1012.0]");
    assert!(!has_note(&read("a,b\n1.234,2.500\n"), "decimal-mark"));
}

#[test]
fn a_late_cell_overturns_the_decimal_mark() {
    let table = read(format!("a;b\n{}1.234,5;1\n", "1.234;2\n".repeat(3000)));
    assert_eq!((table.series[0].values[0], table.series[0].values[3000]), (1234.0, 1234.5));
    assert!(!has_note(&table, "decimal-mark"));
}

#[test]
fn a_code_among_like_values_is_a_value() {
    assert_eq!(values(&["-1500", "-999", "800"]), "[-1500.0, -999.0, 800.0]");
    assert_eq!(values(&["9800", "9999"]), "[9800.0, 9999.0]");
    assert_eq!(*choose(column(&["1", "-999"]), "Read -999 as a number").series[0].values, [1.0, -999.0]);
    assert!(choose(column(&["-900", "-999"]), "Read -999 as missing").series[0].values[1].is_nan());
}

#[test]
fn a_dash_is_zero_only_where_gaps_have_another_mark() {
    assert_eq!(values(&["5", "-", "6"]), "[5.0, NaN, 6.0]");
    assert_eq!(values(&["+0.5", "-", "-0.1", "..."]), "[0.5, 0.0, -0.1, NaN]");
    assert_eq!(*choose(column(&["5", "-"]), "Read \"-\" as zero").series[0].values, [5.0, 0.0]);
}

#[test]
fn a_value_below_a_limit_is_small_and_not_missing() {
    let file = column(&["<1", "3"]);
    assert_eq!(
        note(&read(&file), "below-limit"),
        "1 cell such as \"<1\" was read as half the limit, here 0.5."
    );
    assert_eq!(*read_with(&file, r#"{"belowLimit": "limit"}"#).series[0].values, [1.0, 3.0]);
}
