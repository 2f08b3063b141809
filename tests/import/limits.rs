//! Sizes that are refused, and sizes that must not grow with the file.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::support::{read, refusal, workbook};

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    assert!(
        refusal(vec![0; 200_000_001], "{}")
            .contains("200,000,000 bytes in one file, and this has 200,000,001")
    );
}

#[test]
fn a_small_workbook_that_unpacks_past_the_limit_is_refused_even_if_it_lies() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("xl/workbook.xml", SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    let megabyte = vec![b' '; 1_000_000];
    (0..201).for_each(|_| zip.write_all(&megabyte).unwrap());
    let mut bomb = zip.finish().unwrap().into_inner();
    assert!(refusal(&bomb, "{}").contains("once unpacked, and this has 201,000,000"));

    let size = 201_000_000_u32.to_le_bytes();
    while let Some(at) = bomb.windows(4).position(|bytes| bytes == size) {
        bomb[at..at + 4].copy_from_slice(&1000_u32.to_le_bytes());
    }
    assert!(refusal(&bomb, "{}").contains("workbook"));
}

#[test]
fn a_sparse_sheet_is_measured_before_it_is_laid_out() {
    let rows: String =
        (1..=13_000).map(|row| format!(r#"<row r="{row}"><c r="XFD{row}"><v>1</v></c></row>"#)).collect();
    assert!(refusal(workbook(&[("Data", rows)]), "{}").contains("once unpacked"));
}

#[test]
fn too_many_series_are_refused_in_each_layout() {
    let names = || (0..20_001).map(|index| format!("s{index}"));
    let wide = format!("date,{}\n2024-01-01{}\n", names().collect::<Vec<_>>().join(","), ",1".repeat(20_001));
    let long: String = names().map(|name| format!("{name},2020,1\n{name},2021,2\n")).collect();
    let across: String = names().map(|name| format!("{name},1,2\n")).collect();
    for file in [wide, format!("who,year,v\n{long}"), format!("who,2020,2021\n{across}")] {
        assert!(refusal(file, "{}").contains("20,000 series loaded, and this has 20,001"));
    }
}

#[test]
fn short_rows_under_a_wide_header_count_in_full() {
    let header: String = (0..1000).map(|index| format!(",s{index}")).collect();
    let file = format!("date{header}\n{}", "2024-01-01,1\n".repeat(20_001));
    assert!(refusal(file, "{}").contains("20,000,000 values loaded, and this has 20,001,000"));
}

#[test]
fn an_endless_row_is_refused() {
    assert!(refusal("1,".repeat(300_000), "{}").contains("line 1 has 300,001 cells"));
}

#[test]
fn too_many_tables_side_by_side_are_refused() {
    let file = format!("{}\n{}\n", "Date,v,".repeat(1001), "2024-01-01,1,".repeat(1001));
    assert!(refusal(file, "{}").contains("1,001 tables stand side by side"));
}

#[test]
fn far_apart_dates_cost_two_rows() {
    assert_eq!(read("time,v\n1000-01-01 00:00:01,1\n2999-01-01 00:00:00,2\n").series[0].values.len(), 2);
}

#[test]
fn the_reading_stays_small() {
    let header: String = (0..1000).map(|index| format!(",s{index}")).collect();
    let rows = format!("2024-01-01,oops{}\nnever,1\n", ",1".repeat(999)).repeat(100);
    let reading = read(format!("date{header}\n2023-01-01{}\n{rows}", ",1".repeat(1000))).reading;
    assert_eq!((reading.column_count, reading.left_out.rows), (1001, 100));
    assert!(serde_json::to_string(&reading).unwrap().len() < 50_000);
}
