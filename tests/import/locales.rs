//! Tables as portals and spreadsheets write them in various countries.

use crate::support::{has_note, note, read, reads};

reads! {
    swiss_prices: "Datum;v\n13.01.2024;Fr. 1'234.50\n14.01.2024;Fr. 980.–\n15.01.2024;12.-\n" => "v: 1234.5 980 12 @ 2024-01-13 2024-01-14 2024-01-15";
    roubles: "Дата\tv\n13.01.2024\t1 234,50 руб.\n14.01.2024\t987,00 р.\n" => "v: 1234.5 987 @ 2024-01-13 2024-01-14";
    debits_are_negative: "Date,v\n13/01/2024,120.00 CR\n14/01/2024,30.00 DR\n" => "v: 120 -30 @ 2024-01-13 2024-01-14";
    chinese_half_days: "时间,v\n2024/1/1 上午12:30:00,1\n2024/1/1 下午1:00:00,2\n" => "v: 1 2 @ 2024-01-01T00:30 2024-01-01T13:00";
    korean_half_days: "일시,v\n2024-01-01 오전 9:00:00,1\n2024-01-01 오후 12:10:00,2\n" => "v: 1 2 @ 2024-01-01T09:00 2024-01-01T12:10";
    finnish_clock: "Aika;v\n13.1.2024 klo 1.00;1,2\n13.1.2024 klo 2.00;1,3\n" => "v: 1.2 1.3 @ 2024-01-13T01:00 2024-01-13T02:00";
    french_clock: "Date;v\n13/01/2024 à 10:00;1,5\n" => "v: 1.5 @ 2024-01-13T10:00";
    portuguese_weekdays: "Data;v\nterça-feira, 16 de janeiro de 2024;2,5\n" => "v: 2.5 @ 2024-01-16";
    italian_weekdays: "Data;v\nlunedì 15 gennaio 2024;1,5\n" => "v: 1.5 @ 2024-01-15";
    dutch_quarters: "Perioden;v\n2023 1e kwartaal;1,5\n2023 2e kwartaal*;1,7\n" => "v: 1.5 1.7 @ 2023-01-01 2023-04-01";
    dutch_month_codes: "Perioden;v\n2023MM01;1.5\n2023MM02;1.7\n" => "v: 1.5 1.7 @ 2023-01-01 2023-02-01";
    a_duration_is_no_clock: "Date,v,Avg time\n20240101,5,00:01:20\n20240102,7,00:01:10\n" => "v: 5 7 @ 2024-01-01 2024-01-02";
    spaces_in_labels_do_not_separate: "Stage;v\n2023 lot 11 x;1,5\n2023 lot 12 x;1,7\n" => "v: 1.5 1.7";
}

#[test]
fn one_late_cell_settles_a_long_run_of_doubtful_ones() {
    let table = read(format!("k;v\n{}a;12,5\n", "a;1.234\n".repeat(3000)));
    assert_eq!((table.series[0].values[0], table.series[0].values[3000]), (1234.0, 12.5));
}

#[test]
fn a_label_typed_in_two_ways_is_named() {
    let file = |label: &str| {
        let rows: String =
            (2..9).map(|day| format!("2024-01-0{day},Léon,{day}\n2024-01-0{day},Oslo,1{day}\n")).collect();
        format!("date,station,v\n2024-01-01,{label},1\n{rows}")
    };
    for label in ["LÉON", "Léon.", "Le\u{301}on", "Ｌéｏｎ"] {
        assert!(note(&read(file(label)), "similar-names").contains(label));
    }
    assert!(!has_note(&read(file("Lyon")), "similar-names"));
}

#[test]
fn kw_is_a_dutch_quarter_or_a_german_week() {
    let cadence = |codes: &str| {
        let rows: String = codes.split(' ').map(|code| format!("{code};1,5\n")).collect();
        let table =
            terrace::import::read_table(format!("Periode;Wert\n{rows}").as_bytes(), &Default::default())
                .unwrap();
        table.series[0].cadence().unwrap().name()
    };
    assert_eq!(cadence("2022KW03 2022KW04 2023KW01 2023KW02 2023KW03"), "quarterly");
    assert_eq!(cadence("2022KW51 2022KW52 2023KW01 2023KW02 2023KW03"), "weekly");
}
