//! Separators, line ends and encodings.

use crate::support::{choose, note, read, reads, refusal, summary};

reads! {
    semicolons_and_decimal_commas: "date;v\n2024-01-01;1,5\n" => "v: 1.5 @ 2024-01-01";
    semicolons_without_a_header: "2024-01-01;1,5;2,5\n" => "Column 2: 1.5 | Column 3: 2.5 @ 2024-01-01";
    declared_separator: "sep=;\r\na,b;c\r\n1,5;2\r\n" => "a,b: 1.5 | c: 2";
    pasted_cells: "Month\tNet sales\nJan 2024\t$1,200.50\nFeb 2024\t($30.00)" => "Net sales: 1200.5 -30 @ 2024-01-01 2024-02-01";
    markdown: "| date | v |\n|---|---|\n| 2024-01-01 | 1 |\n" => "v: 1 @ 2024-01-01";
    old_mac_line_ends: "date,v\r2024-01-01,1\r2024-01-02,2\r" => "v: 1 2 @ 2024-01-01 2024-01-02";
    doubled_carriage_returns: "v\r\r\n1\r\r\n2\r\r\n" => "v: 1 2";
    stray_nul: "who,v\na\0b,1\n" => "v: 1";
    end_of_file_mark: "v\n1\n2\u{1a}" => "v: 1 2";
    quotes_after_spaces: "\"date\", \"v\"\n\"2024-01-01\", \"1\"\n" => "v: 1 @ 2024-01-01";
    quotes_from_a_later_row: "who,year,v\r\nA,2020,1\r\n\"B, \"\"b\"\"\",2020,2\r\nC,2020,3" => "A: 1 | B, \"b\": 2 | C: 3 @ 2020-01-01";
    text_formulas: "date,v\n=\"2024-01-01\",=\"1.5\"\n" => "v: 1.5 @ 2024-01-01";
    column_of_decimal_commas: "level\n1,5\n2,25\n" => "level: 1.5 2.25";
    column_of_thousands: "level\n1,234.5\n987.25\n" => "level: 1234.5 987.25";
    labels_with_spaces_and_digits: "age,year,v\nFrom 15 to 74 years,2020,1\nFrom 15 to 24 years,2020,2\n" => "From 15 to 74 years: 1 | From 15 to 24 years: 2 @ 2020-01-01";
    single_spaces: "2020 5.3\n2021 6.1\n" => "Column 2: 5.3 6.1 @ 2020-01-01 2021-01-01";
    spaces_and_decimal_commas: "date v\n2024-01-01 1,5\n2024-01-02 2,5\n" => "v: 1.5 2.5 @ 2024-01-01 2024-01-02";
    aligned_under_comments: "# Monthly means, since 1958\n#\n# year month decimal average days\n 1958   3  1958.2027  315.70  -1\n 1958   4  1958.2877  317.45  -1\n"
        => "average: 315.7 317.45 | days: -1 -1 @ 1958-03-01 1958-04-01";
    aligned_with_two_commented_rows: "#YY  MM DD hh mm WSPD\n#yr  mo dy hr mn  m/s\n2024 01 02 03 40  5.5\n2024 01 02 03 50  6.5\n" => "WSPD: 5.5 6.5 @ 2024-01-02T03:40 2024-01-02T03:50";
    aligned_with_holes: "date        New York   Rome\n2024-01-01       1.5    2.5\n2024-01-02              3.5\n2024-01-03       4.5    5.5\n"
        => "New York: 1.5 NaN 4.5 | Rome: 2.5 3.5 5.5 @ 2024-01-01 2024-01-02 2024-01-03";
    aligned_with_clock_times: "time               v\n2024-01-01 10:00   1\n2024-01-01 11:00   2\n" => "v: 1 2 @ 2024-01-01T10:00 2024-01-01T11:00";
}

#[test]
fn encodings_are_recognised() {
    let text = "Datum\tGröße der Bevölkerung\r\n2024-01-01\t1\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [utf16, format!("\u{feff}{text}").into_bytes(), encoding_rs::WINDOWS_1252.encode(text).0.into_owned()]
    {
        assert_eq!(summary(&read(bytes)), "Größe der Bevölkerung: 1 @ 2024-01-01");
    }
    let japanese = encoding_rs::SHIFT_JIS.encode("年月日,東京の平均気温\n2024年1月2日,7.5\n").0;
    assert_eq!(summary(&read(japanese)), "東京の平均気温: 7.5 @ 2024-01-02");
}

#[test]
fn bytes_outside_the_encoding_are_noted() {
    assert!(note(&read(b"\xef\xbb\xbfa\xff\n1\n"), "encoding").contains("UTF-8"));
}

#[test]
fn rows_between_stray_quotes_are_not_lost_in_silence() {
    let table = read("year,v,remark\n2020,1,\"odd\n2021,2,\n2022,3,end\"\n2023,4,\n");
    assert!(note(&table, "quotes").contains("line 2"));
}

#[test]
fn a_lone_comma_has_two_readings() {
    assert_eq!(summary(&read("3,5\n2,25\n")), "Column 1: 3.5 2.25");
    assert_eq!(summary(&choose("3,5\n2,25\n", "Read as two columns")), "Column 1: 3 2 | Column 2: 5 25");
}

#[test]
fn files_with_no_table_are_refused_with_the_cause() {
    let cases: [(&[u8], &str); 9] = [
        (b"", "empty"),
        (b" \r\n\r\n", "empty"),
        (b"name,city\nAda,Rome\n", "no column holds numbers: line 2"),
        (b"date,v\n2024-01-01,NA\n", "no column holds numbers"),
        (b"date,v\n2024-01-01,\"1\n2024-01-02,2\n", "a quote opens on line 2"),
        (b"<!DOCTYPE html><p>404</p>", "web page"),
        (b"[{\"a\": 1}]", "JSON"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", ".xls"),
        (b"a\0,\0b\0\n\x001\0,\x002\0", "UTF-16"),
    ];
    for (file, cause) in cases {
        assert!(refusal(file, "{}").contains(cause), "{}", refusal(file, "{}"));
    }
}
