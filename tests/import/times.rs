//! Dates, periods and clock times.

use terrace::series::Cadence;

use crate::support::{choose, has_note, note, read, reads, stamp, summary};

#[test]
fn times_in_their_usual_spellings() {
    #[rustfmt::skip]
    let cases: [(&str, &[&str]); 10] = [
        ("2024-03-15", &[
            "2024-03-15", "2024/3/15", "2024.03.15", "20240315", "15/03/2024", "3/15/24", "15.03.2024", "15. 3. 2024", "15-Mar-24", "15MAR2024",
            "March 15th, 2024", "Fri, 15 Mar 2024", "15. März 2024", "15 mars 2024", "15 de marzo de 2024", "15 marca 2024", "15 марта 2024 г.",
            "2024年3月15日", "2024년 3월 15일", "2024. 03. 15.", "2024-W11-5", "2024M03D15", "2024-03-15 - 2024-03-21", "2024-03-15/2024-03-21",
        ]),
        ("2024-08-01", &["2024-08", "202408", "2024M08", "2024m8", "08/2024", "08.2024", "Aug-24", "2024 AUG", "août 2024", "ago. 2024", "2024年8月", "２０２４年８月", "Aug 2024 (p)"]),
        ("2024-07-01", &["2024-Q3", "2024Q3", "Q3 2024", "Q3-24", "3Q24", "2024 T3", "3. Quartal 2024", "2024K3", "2024年第3季度", "2024-H2", "2024-S2"]),
        ("2024-01-01", &["2024", "2024.0", "FY2024", "2024/25", "2024-2025", "2024*", "2024年"]),
        ("2020-12-28", &["2020-W53", "2020W53", "KW 53 2020"]),
        ("2024-03-15T14:30", &[
            "2024-03-15 14:30", "2024-03-15T14:30:00Z", "2024-03-15T14:30:00.000+05:30", "2024-03-15 14:30:00 UTC", "3/15/2024 2:30 PM", "15.03.2024 14.30",
            "20240315T143000", "202403151430", "Fri Mar 15 14:30:00 CET 2024", "15/03/2024 14h30", "15.03.2024 14:30 - 15.03.2024 14:45", "1710513000", "1710513000000",
        ]),
        ("2024-03-15T14:00", &["2024031514", "2024-03-15T14", "03/15/2024 2 p.m. EDT"]),
        ("2024-03-16", &["2024-03-15 24:00", "3/16/2024 12:00:00 AM", "45367"]),
        ("2024-03-15T14:30:05.250", &["2024-03-15 14:30:05.25"]),
        ("1850-02-01", &["1850-02-01", "1850.0833"]),
    ];
    for (expected, spellings) in cases {
        for spelling in spellings {
            let table = read(format!("date\tv\n{spelling}\t1\n"));
            assert_eq!(
                table.series[0].times.as_ref().map(|times| stamp(times[0])).as_deref(),
                Some(expected),
                "{spelling}"
            );
        }
    }
}

reads! {
    year_month_and_day: "Year,Month,Day,v\n2024,2,28,1\n2024,2,29,2\n" => "v: 1 2 @ 2024-02-28 2024-02-29";
    day_month_and_year: "Tag;Monat;Jahr;v\n1;März;2024;1\n" => "v: 1 @ 2024-03-01";
    year_and_quarter: "year,quarter,v\n2024,1,1\n2024,2,2\n" => "v: 1 2 @ 2024-01-01 2024-04-01";
    year_and_week: "YEAR,WEEK,v\n2020,53,1\n2021,1,2\n" => "v: 1 2 @ 2020-12-28 2021-01-04";
    year_and_day_of_year: "YEAR,DOY,v\n2024,60,1\n" => "v: 1 @ 2024-02-29";
    year_written_once: "Year,,v\n2023,Nov,1\n,Dec,2\n2024,Jan,3\n" => "v: 1 2 3 @ 2023-11-01 2023-12-01 2024-01-01";
    unnamed_year_and_month: "2023;11;5\n2023;12;6\n2024;01;4\n2024;02;3\n" => "Column 3: 5 6 4 3 @ 2023-11-01 2023-12-01 2024-01-01 2024-02-01";
    date_and_clock: "Date;Time;v\n16/12/2006;17:24:00;1\n" => "v: 1 @ 2006-12-16T17:24";
    date_and_hour: "date,hour,v\n2024-01-01,23,1\n2024-01-01,24,2\n" => "v: 1 2 @ 2024-01-01T23:00 2024-01-02";
    parts_beside_a_date: "date,year,month,v\n2024-01-05,2024,1,7\n2024-02-05,2024,2,8\n" => "v: 7 8 @ 2024-01-05 2024-02-05";
    min_is_no_minute: "date,min,max\n2024-01-01,1,5\n" => "min: 1 | max: 5 @ 2024-01-01";
    unnamed_serial_dates: "45292,5\n45293,6\n45294,4\n" => "Column 2: 5 6 4 @ 2024-01-01 2024-01-02 2024-01-03";
    large_values_are_no_dates: "a,b\n45292,5\n41007,6\n52294,4\n" => "a: 45292 41007 52294 | b: 5 6 4";
    elapsed_seconds: "time,v\n0.0,5\n0.5,6\n1.0,4\n" => "v: 5 6 4";
    year_written_inline: "Period,v\n2020 Nov,1\nDec,2\n2021 Jan,3\nFeb,4\n" => "v: 1 2 3 4 @ 2020-11-01 2020-12-01 2021-01-01 2021-02-01";
    numbered_quarters: "date,v\n2020.3,1\n2020.4,2\n2021.1,3\n" => "v: 1 2 3 @ 2020-07-01 2020-10-01 2021-01-01";
    quarters_like_months: "quarter,v\n2020-1,1\n2020-2,2\n" => "v: 1 2 @ 2020-01-01 2020-04-01";
    weeks_like_months: "year_week,v\n2020-02,1\n2020-03,2\n" => "v: 1 2 @ 2020-01-06 2020-01-13";
    weeks_past_twelve: "period,v\n202012,1\n202013,2\n202014,3\n" => "v: 1 2 3 @ 2020-03-16 2020-03-23 2020-03-30";
    months_as_decimals: "date,v\n1871.09,1\n1871.1,2\n1871.11,3\n" => "v: 1 2 3 @ 1871-09-01 1871-10-01 1871-11-01";
    durations_are_no_dates: "time,v\n30500,1\n41000,2\n28000,3\n" => "time: 30500 41000 28000 | v: 1 2 3";
    hours_run_on_into_the_next_day: "t,v\n01/01/2024 22:00,1\n01/01/2024 23:00,2\n01/02/2024 00:00,3\n" => "v: 1 2 3 @ 2024-01-01T22:00 2024-01-01T23:00 2024-01-02";
    fiscal_years: "year,v\n2011-12,1\n2012-13,2\n" => "v: 1 2 @ 2011-01-01 2012-01-01";
    two_digit_years_first: "d,v\n24-01-30,1\n24-01-31,2\n24-02-01,3\n24-02-02,4\n" => "v: 1 2 3 4 @ 2024-01-30 2024-01-31 2024-02-01 2024-02-02";
    any_row_order_is_stable: "d,v\n2024-01-02,1\n2024-01-01,2\n2024-01-02,3\n" => "v: 2 1 3 @ 2024-01-01 2024-01-02 2024-01-02";
}

#[test]
fn periods_stamped_by_their_last_day_stay_so_and_are_quarters() {
    let table = read("date,v\n2024-03-31,1\n2024-06-30,2\n2024-09-30,3\n");
    assert_eq!(summary(&table), "v: 1 2 3 @ 2024-03-31 2024-06-30 2024-09-30");
    assert_eq!(table.series[0].cadence(), Some(Cadence::Months(3)));
}

#[test]
fn day_or_month_first_is_named_and_the_other_offered() {
    let file: String = (1..=12).map(|month| format!("01/{month:02}/2024;{month},5\n")).collect();
    let table = read(&file);
    assert!(table.series[0].values.iter().copied().eq((1..=12).map(|month| f64::from(month) + 0.5)));
    assert_eq!(table.series[0].cadence(), Some(Cadence::Months(1)));
    assert!(
        note(&table, "date-order").starts_with("Dates were read day first, so \"01/02/2024\" is 1 Feb 2024.")
    );
    assert_eq!(choose(&file, "Read dates month first").series[0].cadence(), Some(Cadence::Daily));
}

#[test]
fn even_steps_decide_between_orders() {
    let file: String =
        (0..24).map(|month| format!("{:02}/01/{};1\n", month % 12 + 1, 2020 + month / 12)).collect();
    assert_eq!(read(file).series[0].cadence(), Some(Cadence::Months(1)));
}

#[test]
fn a_late_day_over_12_overturns_the_order() {
    let row = |day: u32, minute: u32| format!("01/{day:02}/2024 {:02}:{:02};1\n", minute / 60, minute % 60);
    // The whole sample falls on 01/01, which says nothing of the order.
    let days: String = (1..=13).flat_map(|day| (0..1440).map(move |minute| row(day, minute))).collect();
    let table = read(row(1, 0).repeat(2000) + &days);
    assert_eq!(
        (table.series[0].values.len(), table.series[0].cadence().unwrap().name()),
        (2000 + 13 * 1440, "every minute".to_owned())
    );
    assert!(!has_note(&table, "date-order"));
}

#[test]
fn when_the_clocks_go_back_every_row_counts() {
    let hours = [0, 1].into_iter().chain(1..24).enumerate();
    let rows: String = hours
        .map(|(row, hour)| format!("2024-11-03 {hour:02}:00,{},{row}\n", if row < 2 { "EDT" } else { "EST" }))
        .collect();
    let table = read(format!("time,zone,v\n{rows}"));
    assert!(table.series[0].values.iter().copied().eq((0..25).map(f64::from)));
    assert!(note(&table, "repeated-times").contains("2024-11-03 01:00 (2 rows)"));
}

#[test]
fn two_digit_years_are_named_and_can_be_moved() {
    let file = "month,v\nJan-49,1\nFeb-49,2\n";
    assert!(note(&read(file), "two-digit-years").contains("1950 to 2049"));
    assert_eq!(summary(&choose(file, "Read years as 1900 to 1999")), "v: 1 2 @ 1949-01-01 1949-02-01");
}

#[test]
fn a_day_that_does_not_exist_is_left_out_and_named() {
    let table = read("date,v\n2023-02-28,1\n2023-02-29,2\n2023-03-01,3\n");
    assert_eq!(*table.series[0].values, [1.0, 3.0]);
    assert!(note(&table, "rows-left-out").contains("(no readable date), on line 3"));
}

#[test]
fn a_dropped_zone_is_named_unless_it_is_utc() {
    let file = |time: &str| format!("date,v\n2024-03-14 09:00,1\n2024-03-15{time},2\n");
    for time in ["T14:30:00+01:00", "T14:30-05:00", " 14:30:00.000+02", "T1430+0530", " 2:30 PM EST"] {
        let table = read(file(time));
        assert_eq!(summary(&table), "v: 1 2 @ 2024-03-14T09:00 2024-03-15T14:30");
        assert!(note(&table, "time-zone").contains("on line 3"), "{time}");
    }
    for time in [" 14:30", "T14:30:00Z", "T14:30:00+00:00", " 14:30 UTC", " 14:30 GMT+0000", " 14:30-15:30"] {
        assert!(!has_note(&read(file(time)), "time-zone"), "{time}");
    }
    assert!(has_note(&read("date,time,v\n2024-03-15,14:30:00+01:00,1\n"), "time-zone"));
    assert!(has_note(
        &read("site,2024-03-15 14:30 CET,2024-03-15 15:30 CET,2024-03-15 16:30 CET\na,1,2,3\n"),
        "time-zone"
    ));
}
