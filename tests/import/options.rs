//! Every guess can be overridden, and no option is ignored.

use terrace::import::{ReadOptions, read_table_with_progress};

use crate::support::{read_with, refusal, summary};

#[test]
fn each_option_overrides_its_guess() {
    let cases = [
        ("é\n1\n", r#"{"encoding": "latin1"}"#, "Ã©: 1"),
        ("a,b\n1,5\n", r#"{"separator": "none"}"#, "a,b: 1.5"),
        ("a\n1\nb\n2\n3\n", r#"{"firstLine": 3, "lastLine": 4}"#, "b: 2"),
        ("7,8\n1.5,2\n3,4\n", r#"{"headerRows": 1}"#, "7: 1.5 3 | 8: 2 4"),
        (
            "a,2020,2021,2022\nb,1,2,3\n",
            r#"{"headerRows": 0}"#,
            "Column 2: 2020 1 | Column 3: 2021 2 | Column 4: 2022 3",
        ),
        ("g,2020,2021\nA,1,2\nB,3,4\n", r#"{"layout": "wide"}"#, "2020: 1 3 | 2021: 2 4"),
        ("g,v\nA,1\nB,2\nA,3\n", r#"{"layout": "long"}"#, "A: 1 3 | B: 2"),
        ("A,1,2\nB,3,4\n", r#"{"layout": "across"}"#, "A: 1 2 | B: 3 4"),
        ("year,v\n2020,1\n", r#"{"columns": [{"column": 1, "role": "value"}]}"#, "year: 2020 | v: 1"),
        ("a,b\n1,2\n", r#"{"columns": [{"column": 1, "role": "ignore"}]}"#, "b: 2"),
        ("a,b\n86400,2\n", r#"{"columns": [{"column": 1, "role": "unixTime"}]}"#, "b: 2 @ 1970-01-02"),
        (
            "a,b,v\n800,3,5\n",
            r#"{"columns": [{"column": 1, "role": "year"}, {"column": 2, "role": "month"}]}"#,
            "v: 5 @ 0800-03-01",
        ),
        (
            "d,v\n01/02/03,1\n",
            r#"{"dateOrder": "yearFirst", "twoDigitYearsFrom": 1900}"#,
            "v: 1 @ 1901-02-03",
        ),
        ("a,b\n1.234,2\n", r#"{"decimal": "comma"}"#, "a: 1234 | b: 2"),
        ("v\n5\n0.0\ngone\n-999\n", r#"{"missing": ["0", "gone"]}"#, "v: 5 NaN NaN -999"),
        ("v\n5\n-\n", r#"{"dash": "zero"}"#, "v: 5 0"),
        ("v\n5\n<2\n", r#"{"belowLimit": "missing"}"#, "v: 5 NaN"),
    ];
    for (file, options, expected) in cases {
        assert_eq!(summary(&read_with(file, options)), expected, "{options}");
    }
}

#[test]
fn an_option_that_cannot_apply_is_named() {
    let cases = [
        ("sheet", r#""Data""#),
        ("encoding", r#""klingon""#),
        ("encoding", r#""latin1""#),
        ("separator", r#""pipe""#),
        ("firstLine", "0"),
        ("firstLine", "99"),
        ("lastLine", "0"),
        ("headerRows", "3"),
        ("layout", r#""long""#),
        ("layout", r#""grid""#),
        ("columns", r#"[{"column": 3, "role": "value"}]"#),
        ("columns", r#"[{"column": 1, "role": "month"}]"#),
        ("columns", r#"[{"column": 1, "role": "value"}, {"column": 1, "role": "key"}]"#),
        ("dateOrder", r#""dayFirst""#),
        ("twoDigitYearsFrom", "50"),
    ];
    for (option, value) in cases {
        let message = refusal("\u{feff}a,b\n1.5,2\n3,4\n", &format!(r#"{{"{option}": {value}}}"#));
        assert!(message.contains(&format!("`{option}`")), "{message}");
    }
    assert!(serde_json::from_str::<ReadOptions>(r#"{"delimiter": ";"}"#).is_err());
}

#[test]
fn progress_rises_to_one_in_few_steps() {
    let mut shares = Vec::new();
    read_table_with_progress("1.5\n".repeat(2_000_000).as_bytes(), &ReadOptions::default(), &mut |share| {
        shares.push(share)
    })
    .unwrap();
    assert!((20..=100).contains(&shares.len()) && shares.is_sorted() && shares[0] > 0.0);
    assert_eq!(shares.last(), Some(&1.0));
}
