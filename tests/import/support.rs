use std::io::{Cursor, Write};

use terrace::Series;
use terrace::import::{ImportError, ReadOptions, Table, read_table};
use terrace::series::calendar;
use zip::write::SimpleFileOptions;

/// One test for each `name: file => summary`.
macro_rules! reads {
    ($($name:ident: $file:expr => $expected:expr;)*) => {$(
        #[test]
        fn $name() {
            assert_eq!($crate::support::summary(&$crate::support::read($file)), $expected);
        }
    )*};
}
pub(crate) use reads;

pub fn try_read(file: impl AsRef<[u8]>, options: &str) -> Result<Table, ImportError> {
    read_table(file.as_ref(), &serde_json::from_str::<ReadOptions>(options).unwrap())
}

#[track_caller]
pub fn read_with(file: impl AsRef<[u8]>, options: &str) -> Table {
    try_read(file, options).unwrap()
}

#[track_caller]
pub fn read(file: impl AsRef<[u8]>) -> Table {
    read_with(file, "{}")
}

#[track_caller]
pub fn refusal(file: impl AsRef<[u8]>, options: &str) -> String {
    try_read(file, options).map(|table| summary(&table)).unwrap_err().to_string()
}

/// Reads the file again as the alternative with this label says.
#[track_caller]
pub fn choose(file: impl AsRef<[u8]>, label: &str) -> Table {
    let offers = read(&file).reading.alternatives;
    let Some(offer) = offers.iter().find(|offer| offer.label == label) else {
        panic!("no {label:?} in {offers:#?}")
    };
    read_table(file.as_ref(), &offer.options).unwrap()
}

#[track_caller]
pub fn note<'a>(table: &'a Table, kind: &str) -> &'a str {
    let Some(note) = table.notes.iter().find(|note| note.kind == kind) else {
        panic!("no {kind} in {:#?}", table.notes)
    };
    &note.message
}

pub fn has_note(table: &Table, kind: &str) -> bool {
    table.notes.iter().any(|note| note.kind == kind)
}

pub fn stamp(time: f64) -> String {
    let clock = if time == calendar::day_start(time) {
        String::new()
    } else {
        format!("T{}", calendar::clock_label(time))
    };
    calendar::iso_date(time) + &clock
}

/// "a: 1 2 | b: 3 4 @ 2024-01-01 2024-01-02". Times follow the last of the series that share them.
pub fn summary(table: &Table) -> String {
    let describe = |(index, series): (usize, &Series)| {
        let values: Vec<String> = series.values.iter().map(f64::to_string).collect();
        let is_last = table.series.get(index + 1).is_none_or(|next| next.times != series.times);
        let times = series
            .times
            .iter()
            .filter(|_| is_last)
            .flat_map(|times| times.iter().map(|&time| stamp(time)))
            .collect::<Vec<_>>();
        format!(
            "{}: {}{}{}",
            series.name,
            values.join(" "),
            if times.is_empty() { "" } else { " @ " },
            times.join(" ")
        )
    };
    table.series.iter().enumerate().map(describe).collect::<Vec<_>>().join(" | ")
}

pub fn archive(entries: &[(String, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A sheet's rows as XML. Cells are split at "|"; "@45292" is a date, and "'1" is text.
pub fn sheet(rows: &str) -> String {
    let cell = |(text, column): (&str, char), row: usize| match (text.strip_prefix('@'), text.parse::<f64>())
    {
        _ if text.is_empty() => String::new(),
        (Some(serial), _) => format!(r#"<c r="{column}{row}" s="1"><v>{serial}</v></c>"#),
        (_, Ok(_)) => format!(r#"<c r="{column}{row}"><v>{text}</v></c>"#),
        _ if text.starts_with('#') => format!(r#"<c r="{column}{row}" t="e"><v>{text}</v></c>"#),
        _ => format!(
            r#"<c r="{column}{row}" t="inlineStr"><is><t>{}</t></is></c>"#,
            text.trim_start_matches('\'')
        ),
    };
    let row = |(line, row): (&str, usize)| {
        format!(
            r#"<row r="{row}">{}</row>"#,
            line.split('|').zip('A'..='Z').map(|at| cell(at, row)).collect::<String>()
        )
    };
    rows.lines().zip(1..).map(row).collect()
}

/// An xlsx file from each sheet's name and rows of XML.
pub fn workbook(sheets: &[(&str, String)]) -> Vec<u8> {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let (mut entries, mut listing, mut links) = (Vec::new(), String::new(), String::new());
    for (id, (name, rows)) in (1..).zip(sheets) {
        listing += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        links += &format!(
            r#"<Relationship Id="r{id}" Type="{RELATIONS}/worksheet" Target="worksheets/{id}.xml"/>"#
        );
        entries.push((
            format!("xl/worksheets/{id}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ));
    }
    let root =
        format!(r#"<Relationship Id="r1" Type="{RELATIONS}/officeDocument" Target="xl/workbook.xml"/>"#);
    entries.extend([
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
        (
            "xl/workbook.xml".into(),
            format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{listing}</sheets></workbook>"#),
        ),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        (
            "xl/styles.xml".into(),
            r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>"#.into(),
        ),
    ]);
    archive(&entries)
}
