//! Where the table is, what its columns are called, and which way it runs.

use terrace::import::{Layout, RowKind};

use crate::support::{choose, note, read, reads, summary};

reads! {
    no_header: "2024-01-01,1\n2024-01-02,2\n" => "Column 2: 1 2 @ 2024-01-01 2024-01-02";
    one_row: "date,a\n2024-01-01,1\n" => "a: 1 @ 2024-01-01";
    bare_column: "1\n2.5\n3\n" => "Column 1: 1 2.5 3";
    column_named_x: "x\n1\n2\n" => "x: 1 2";
    column_under_a_title: "My data\n\nlevel\n4\n5\n" => "level: 4 5";
    column_of_values_like_years: "sales\n2001\n2002\n2003\n" => "sales: 2001 2002 2003";
    column_keeps_its_gaps: "y\n1\n\n3\nNA\noops\n6\n\n" => "y: 1 NaN 3 NaN NaN 6";
    column_double_spaced: "y\n\n1\n\n2\n\n3\n" => "y: 1 2 3";
    bare_row: "1,2.5,3,4\n" => "Row 1: 1 2.5 3 4";
    labelled_rows: "a,1,2,3,4,5,6,7,8\nb,8,7,6,5,4,3,2,1\n" => "a: 1 2 3 4 5 6 7 8 | b: 8 7 6 5 4 3 2 1";
    undated_columns: "a,b\n1,5\n2,\n3,7\n" => "a: 1 2 3 | b: 5 NaN 7";
    undated_values_near_2000: "a,b\n1999,5\n2040,6\n1800,7\n" => "a: 1999 2040 1800 | b: 5 6 7";
    undated_total: "item,n\nnuts,3\nbolts,4\nTotal,7\n" => "n: 3 4";
    row_counter: "t,y\n1,5\n2,6\n3,4\n" => "y: 5 6 4";
    pandas_index: ",date,v\n0,2024-01-01,5\n1,2024-01-02,6\n" => "v: 5 6 @ 2024-01-01 2024-01-02";
    pandas_filtered_index: ",v\n3,5.5\n9,6.5\n4,1\n" => "v: 5.5 6.5 1";
    pandas_numbered_columns: ",0,1\n0,5.5,1\n1,6.5,2\n2,1,3\n" => "0: 5.5 6.5 1 | 1: 1 2 3";
    pandas_two_levels: "Price,Close,Close,Open,Open\nTicker,A,B,A,B\nDate,,,,\n2024-01-02,1,2,3,4\n"
        => "Close A: 1 | Close B: 2 | Open A: 3 | Open B: 4 @ 2024-01-02";
    pandas_one_ticker: "Price,Close,Open\nTicker,A,A\nDate,,\n2024-01-02,1,2\n" => "Close: 1 | Open: 2 @ 2024-01-02";
    r_row_names: "\"a\" \"b\"\n\"1\" 5.5 7\n\"2\" 6.5 8\n" => "a: 5.5 6.5 | b: 7 8";
    prices_with_nulls: "Date,Open,Adj Close\n2024-01-03,null,null\n2024-01-02,1.5,2\n" => "Open: 1.5 NaN | Adj Close: 2 NaN @ 2024-01-02 2024-01-03";
    numeric_names: "date,101,205\n2024-01-01,1,2\n2024-01-02,3,4\n" => "101: 1 3 | 205: 2 4 @ 2024-01-01 2024-01-02";
    years_as_names: "date,2019,2020\n2024-01-01,1,2\n2024-01-02,3,4\n" => "2019: 1 3 | 2020: 2 4 @ 2024-01-01 2024-01-02";
    tenors_as_names: "Date,1 Mo,10 Yr\n01/31/2024,5.5,4\n" => "1 Mo: 5.5 | 10 Yr: 4 @ 2024-01-31";
    money_is_not_months: "year,M1,M2,M3\n2020,1,2,3\n" => "M1: 1 | M2: 2 | M3: 3 @ 2020-01-01";
    equal_names: "date,v,v\n2024-01-01,1,2\n" => "v: 1 | v (2): 2 @ 2024-01-01";
    unit_row: "date,flow,temp\n,m3/s,°C\n2024-01-01,1,2\n" => "flow: 1 | temp: 2 @ 2024-01-01";
    unit_row_of_one_column: "when,flow\nUTC,(l/s)\n2024-01-01,1\n" => "flow: 1 @ 2024-01-01";
    logger_header: "TOA5,site,CR1000,1234\nTIMESTAMP,RECORD,Volt,Temp\nTS,RN,Volts,Deg C\n,,Min,Avg\n2024-01-01 00:10:00,7,12,3\n"
        => "RECORD: 7 | Volt: 12 | Temp: 3 @ 2024-01-01T00:10";
    merged_groups: ",France,,Spain,\nYear,GDP,CPI,GDP,CPI\n2020,1,2,3,4\n" => "France GDP: 1 | France CPI: 2 | Spain GDP: 3 | Spain CPI: 4 @ 2020-01-01";
    groups_beside_the_date: "Date,France,,Spain,\n,GDP,CPI,GDP,CPI\n2020-01-01,1,2,3,4\n"
        => "France GDP: 1 | France CPI: 2 | Spain GDP: 3 | Spain CPI: 4 @ 2020-01-01";
    name_on_two_lines: "date,\"net\nflow\"\n2024-01-01,1\n" => "net flow: 1 @ 2024-01-01";
    dated_title: "2024-05-01,,\nwhen,a,b\n2020-01-01,1,2\n2020-01-02,3,4\n" => "a: 1 3 | b: 2 4 @ 2020-01-01 2020-01-02";
    numeric_metadata: "Latitude,48.5\nLongitude,2.3\nYear,Rain\n2020,5\n2021,6\n2022,7\n" => "Rain: 5 6 7 @ 2020-01-01 2021-01-01 2022-01-01";
    metadata_with_years: "From,2020,To,2021\n\ndate,a,b,c\n2020-01-01,1,2,3\n2021-01-01,4,5,6\n" => "a: 1 4 | b: 2 5 | c: 3 6 @ 2020-01-01 2021-01-01";
    small_table_above: "latitude,longitude,elevation\n52.5,13.4,38\n\ntime,temp (°C)\n2024-01-01T00:00,1\n2024-01-01T01:00,2\n"
        => "temp (°C): 1 2 @ 2024-01-01 2024-01-01T01:00";
    metadata_under_the_names: ",Jobs,Hours\nUnit,000,000\nSeries Start,Feb-1978,Feb-1978\nNo. Obs,2,2\nSeries ID,A1X,A2X\nFeb-1978,1,2\nMar-1978,3,4\n"
        => "A1X: 1 3 | A2X: 2 4 @ 1978-02-01 1978-03-01";
    offset_table: ",,\n,Report,\n,Date,v\n,2024-01-01,1\n,2024-01-02,2\n" => "v: 1 2 @ 2024-01-01 2024-01-02";
    totals_and_footnotes: "month,v\n2024-01,1\n2024-02,2\nTotal,3\n\nSource: a survey, 2024\n" => "v: 1 2 @ 2024-01-01 2024-02-01";
    repeated_header: "date,v\n2024-01-01,1\ndate,v\n2024-01-02,2\n" => "v: 1 2 @ 2024-01-01 2024-01-02";
    bad_first_date: "date,v\n2024-13-45,9\n2024-01-02,2\n2024-01-03,3\n" => "v: 2 3 @ 2024-01-02 2024-01-03";
    station_number: "STATION_ID;DATE;T\n44;20240101;1.5\n44;20240102;2.5\n" => "T: 1.5 2.5 @ 2024-01-01 2024-01-02";
    one_year_as_a_name: "Country,2020\nA,5.5\nB,6.5\n" => "2020: 5.5 6.5";
    units_beside_the_period: ",EXR.USD\nPeriod/Unit:,[US dollar]\n2020-01-02,1.5\n" => "EXR.USD: 1.5 @ 2020-01-02";
    commented_header: "# STN,YYYYMMDD,TG\n\n260,20200101,8\n260,20200102,9\n" => "TG: 8 9 @ 2020-01-01 2020-01-02";
    end_before_start: "v,to,from\n1,2024-01-02,2024-01-01\n" => "v: 1 @ 2024-01-01";
    index_at_the_right: "v,\n5.5,1\n6.5,2\n4.5,3\n1.5,4\n" => "v: 5.5 6.5 4.5 1.5";
    labels_padded_with_nuls: "who,year,v\nA\0,2020,1\nA,2021,2\nB,2020,3\nB,2021,4\n" => "A: 1 2 | B: 3 4 @ 2020-01-01 2021-01-01";
    side_by_side_with_an_empty_table: "Date,A,Date,B\n2024-01-01,1,2024-01-02,NA\n" => "A: 1 @ 2024-01-01";
    side_by_side: "Date,A,,Date,B\n2024-01-01,1,,2024-01-02,5\n2024-01-03,2,,,\n" => "A: 1 2 @ 2024-01-01 2024-01-03 | B: 5 @ 2024-01-02";
    stacked_cadences: "period,v\n2020,1\n2020 Q1,2\n2020 JAN,3\n2020 FEB,4\n"
        => "v yearly: 1 | v quarterly: 2 @ 2020-01-01 | v monthly: 3 4 @ 2020-01-01 2020-02-01";
}

reads! {
    long_with_codes: "Entity,Code,Year,Life\nChad,TCD,2000,48\nChad,TCD,2001,49\nWorld,,2000,66\nWorld,,2001,67\n"
        => "Chad: 48 49 | World: 66 67 @ 2000-01-01 2001-01-01";
    long_with_two_values: "date,city,hi,lo\n2024-01-01,A,5,1\n2024-01-01,B,6,2\n" => "A / hi: 5 | A / lo: 1 | B / hi: 6 | B / lo: 2 @ 2024-01-01";
    long_with_two_keys: "geo,sex,year,v\nFR,M,2020,1\nFR,F,2020,2\nNA,M,2020,3\nNA,F,2020,4\n" => "FR / M: 1 | FR / F: 2 | NA / M: 3 | NA / F: 4 @ 2020-01-01";
    long_with_flags_and_attributes: "DATAFLOW,REF_AREA,TIME_PERIOD,OBS_VALUE,OBS_STATUS,UNIT_MULT\nX(1.0),AT,2020-Q1,1,A,6\nX(1.0),AT,2020-Q2,2,P,6\nX(1.0),BE,2020-Q1,3,P,6\nX(1.0),BE,2020-Q2,4,A,6\n"
        => "AT: 1 2 | BE: 3 4 @ 2020-01-01 2020-04-01";
    long_with_period_codes: "series_id\tyear\tperiod\tvalue\tfootnote_codes\nCU1 \t2020\tM01\t 1.5\t\nCU1 \t2020\tM02\t 2.5\tP\nCU1 \t2020\tM13\t 2.0\t\n"
        => "value monthly: 1.5 2.5 @ 2020-01-01 2020-02-01 | value yearly: 2 @ 2020-01-01";
    long_with_numeric_keys: "firm,year,sales\n7,2020,1\n7,2021,2\n9,2020,3\n9,2021,4\n" => "firm 7: 1 2 | firm 9: 3 4 @ 2020-01-01 2021-01-01";
    long_with_merged_keys: "who,year,v\nA,2020,1\n,2021,2\nB,2020,3\n,2021,4\n" => "A: 1 2 | B: 3 4 @ 2020-01-01 2021-01-01";
    long_with_no_shared_times: "time,sensor,v\n2024-01-01 00:01,a,1\n2024-01-01 00:02,b,9\n2024-01-01 00:03,a,2\n2024-01-01 00:04,b,8\n"
        => "a: 1 2 @ 2024-01-01T00:01 2024-01-01T00:03 | b: 9 8 @ 2024-01-01T00:02 2024-01-01T00:04";
    long_by_tenor: "date,tenor,rate\n2024-01-01,3M,1\n2024-01-01,1Y,2\n" => "3M: 1 | 1Y: 2 @ 2024-01-01";
    weekdays_are_no_key: "date,weekday,v\n2024-01-01,Mon,1\n2024-01-02,Tue,2\n2024-01-08,Mon,3\n" => "v: 1 2 3 @ 2024-01-01 2024-01-02 2024-01-08";
    vintage_is_not_the_time: "realtime_start,date,value\n2025-01-01,2020-01-01,1\n2025-01-01,2020-02-01,2\n" => "value: 1 2 @ 2020-01-01 2020-02-01";
}

reads! {
    across_two_rows: "2024-01,2024-02,2024-03\n1,2,3\n" => "Row 1: 1 2 3 @ 2024-01-01 2024-02-01 2024-03-01";
    across_two_labelled_rows: "Year,2020,2021\nSales,5,6\n" => "Sales: 5 6 @ 2020-01-01 2021-01-01";
    across_backwards: "geo,2021,2020,2019\nA,3,2,1\nB,:,5 p,4\n" => "A: 1 2 3 | B: 4 5 NaN @ 2019-01-01 2020-01-01 2021-01-01";
    across_values_like_years: "geo,2019,2020,2021\nA,1950,2010,1990\nB,2001,2003,1980\n" => "A: 1950 2010 1990 | B: 2001 2003 1980 @ 2019-01-01 2020-01-01 2021-01-01";
    across_with_coordinates: "State,Country,Lat,Long,1/22/20,1/23/20\n,Chad,15.4,18.7,0,1\nA,Peru,-9.1,-75,2,3\nB,Peru,-8,-74,4,5\n"
        => "Chad: 0 1 | A / Peru: 2 3 | B / Peru: 4 5 @ 2020-01-22 2020-01-23";
    across_with_coded_years: "Name,1990 [YR1990],1991 [YR1991]\nA,..,2\n,,\nLast Updated: 01/02/2024,,\n" => "A: NaN 2 @ 1990-01-01 1991-01-01";
    across_with_prefixed_years: "Area,Y2000,Y2000F,Y2001,Y2001F\nA,1,E,2,A\n" => "A: 1 2 @ 2000-01-01 2001-01-01";
    across_with_flag_columns: "TIME,2020,,2021,\nGEO,,,,\nA,1,p,2,\nB,3,,4,e\n" => "A: 1 2 | B: 3 4 @ 2020-01-01 2021-01-01";
    across_with_a_total: "who,2020,2021,Total\nA,1,2,3\n" => "A: 1 2 @ 2020-01-01 2021-01-01";
    across_years_over_quarters: ",2020,,2021,\n,Q3,Q4,Q1,Q2\nGDP,1,2,3,4\n" => "GDP: 1 2 3 4 @ 2020-07-01 2020-10-01 2021-01-01 2021-04-01";
    across_years_over_measures: ",2020,,2021,\n,Men,Women,Men,Women\nA,1,2,3,4\n" => "A / Men: 1 3 | A / Women: 2 4 @ 2020-01-01 2021-01-01";
    across_fiscal_years: "who,2010-11,2011-12,2012-13\nA,1,2,3\n" => "A: 1 2 3 @ 2010-01-01 2011-01-01 2012-01-01";
    grid_of_quarters: "Year,Q1,Q2,Q3,Q4,Annual\n2020,1,2,3,4,10\n"
        => "Q1..Q4 read as one quarterly series: 1 2 3 4 @ 2020-01-01 2020-04-01 2020-07-01 2020-10-01 | Annual: 10 @ 2020-01-01";
    grid_with_keys: "site,year,Jan,Feb,Mar\nA,2020,1,2,3\nB,2020,4,5,6\n" => "A: 1 2 3 | B: 4 5 6 @ 2020-01-01 2020-02-01 2020-03-01";
    grid_of_months_by_years: "Month,2020,2021\nJan,1,3\nFeb,2,4\nTotal,3,7\n"
        => "2020..2021 read as one monthly series: 1 2 3 4 @ 2020-01-01 2020-02-01 2021-01-01 2021-02-01";
    grid_of_hours: "date,00:00,08:00,16:00\n2024-01-01,1,2,3\n" => "00:00..16:00 read as one series: 1 2 3 @ 2024-01-01 2024-01-01T08:00 2024-01-01T16:00";
}

#[test]
fn a_grid_of_days_skips_days_that_do_not_exist() {
    let days: String = (1..=31).map(|day| format!(",{day}")).collect();
    let table = read(format!("year,month{days}\n2023,1{days}\n2023,2{days}\n"));
    assert_eq!((table.reading.layout, table.series[0].values.len()), (Layout::Grid, 59));
    assert!(note(&table, "cells-left-out").starts_with("3 numbers"));
}

#[test]
fn twelve_nameless_columns_under_a_span_of_years_are_months() {
    let table = read(format!("1948 1949\n1948{0}\n1949{0}\n", " 1.5".repeat(12)));
    assert_eq!((table.reading.layout, &*table.series[0].values), (Layout::Grid, &[1.5; 24][..]));
}

#[test]
fn a_total_among_the_series_is_kept_and_named() {
    let table = read("who,2020,2021\nA,1,2\nB,3,4\nTotal,4,6\n");
    assert_eq!(table.series.len(), 3);
    assert!(note(&table, "total").starts_with("\"Total\""));
}

#[test]
fn a_second_table_is_offered_and_not_merged() {
    for second in ["\nPrices\ndate,b", "date,a"] {
        let file = format!(
            "date,a\n2024-01-01,1\n2024-01-02,2\n2024-01-03,3\n{second}\n2024-01-01,7\n2024-01-02,8\n2024-01-03,9\n"
        );
        let table = read(&file);
        assert_eq!(*table.series[0].values, [1.0, 2.0, 3.0]);
        assert_eq!(*choose(&file, &table.reading.alternatives[0].label).series[0].values, [7.0, 8.0, 9.0]);
        assert_eq!(choose(&file, "Read on as one table").series[0].values.len(), 6);
    }
}

#[test]
fn a_key_that_first_changes_far_down_is_found() {
    let rows = |name| (0..3000).map(move |hour| format!("{name},{},1\n", 1_700_000_000 + 3600 * hour));
    let table = read(
        std::iter::once("who,timestamp,v\n".to_owned()).chain(rows("A")).chain(rows("B")).collect::<String>(),
    );
    assert_eq!(table.series.iter().map(|series| series.name.as_str()).collect::<Vec<_>>(), ["A", "B"]);
    assert_eq!(
        table.series[0].times.as_ref().unwrap().as_ptr(),
        table.series[1].times.as_ref().unwrap().as_ptr()
    );
}

#[test]
fn a_column_that_starts_far_down_is_read() {
    let rows: String =
        (0..3000).map(|row| format!("{row}.5,{}\n", if row < 2990 { "," } else { "7,late" })).collect();
    let table = read(format!("a,b,c\n{rows}"));
    assert_eq!((table.series.len(), table.series[1].values[2999]), (2, 7.0));
    assert!(note(&table, "unused-columns").contains("\"c\""));
}

#[test]
fn a_stray_separator_drops_its_row_and_shifts_nothing() {
    let table = read("date,a,b\n2024-01-01,1,2\n2024-01-02,1,234,5\n2024-01-03,3,4\n");
    assert_eq!(summary(&table), "a: 1 3 | b: 2 4 @ 2024-01-01 2024-01-03");
    assert!(note(&table, "rows-left-out").contains("line 3"));
}

#[test]
fn the_reading_accounts_for_every_row_and_cell() {
    let reading = read("Title\r\n\r\ndate,v\r\n2024-01-01,1\r\n\r\n2024-01-02,oops\r\n2024-01-03,\r\n2024-01-04,4\r\nTotal,5\r\n").reading;
    assert_eq!((reading.first_line, reading.header_rows, reading.last_line, reading.row_count), (3, 1, 8, 4));
    let left_out: Vec<_> = reading
        .left_out
        .examples
        .iter()
        .map(|out| (out.line, out.column, out.text.as_str(), out.reason.as_str()))
        .collect();
    assert_eq!(
        left_out,
        [
            (1, None, "Title", "above the table"),
            (6, Some(2), "oops", "not a number"),
            (9, None, "Total,5", "a total")
        ]
    );
    assert_eq!(
        (reading.columns[1].read, reading.columns[1].missing, reading.columns[1].unreadable),
        (2, 1, 1)
    );
    let kinds: Vec<_> = reading.preview.iter().map(|row| row.kind).collect();
    assert_eq!(
        (&kinds[..3], kinds[6]),
        (&[RowKind::LeftOut, RowKind::Header, RowKind::Data][..], RowKind::LeftOut)
    );
}
