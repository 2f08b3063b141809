//! Seeded properties: nothing panics, and a generated table reads back equal.

use chrono::{Days, Months, NaiveDate};
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use terrace::Series;
use terrace::import::{Layout, ReadOptions, Role, Table, read_table};
use terrace::series::calendar;

use crate::support::{sheet, workbook};

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.random_range(0..items.len())]
}

fn check_invariants(table: &Table) {
    assert!(!table.series.is_empty());
    for series in &table.series {
        assert!(
            series.values.iter().any(|value| value.is_finite())
                && !series.values.iter().any(|value| value.is_infinite())
        );
        if let Some(times) = &series.times {
            assert!(
                times.len() == series.values.len()
                    && times.is_sorted()
                    && times.iter().all(|time| time.abs() < calendar::FARTHEST)
            );
        }
        assert_eq!(table.series.iter().filter(|other| other.name == series.name).count(), 1);
        assert!(!series.name.is_empty());
    }
}

fn any_options(rng: &mut Rng) -> ReadOptions {
    let mut options = ReadOptions::default();
    let roles = [
        Role::Value,
        Role::Key,
        Role::Ignore,
        Role::Date,
        Role::Year,
        Role::Month,
        Role::Day,
        Role::Clock,
        Role::UnixTime,
        Role::SerialDate,
    ];
    match rng.random_range(0..10) {
        0 => options.layout = Some(pick(rng, &[Layout::Wide, Layout::Long, Layout::Across, Layout::Grid])),
        1 => options.header_rows = Some(pick(rng, &[0, 1, 2, u32::MAX])),
        2 => {
            (options.first_line, options.last_line) =
                (Some(pick(rng, &[1, 2, 3, u32::MAX])), Some(pick(rng, &[2, 5, u32::MAX])))
        }
        3 | 4 => options = options.with_role(rng.random_range(1..4), pick(rng, &roles)),
        _ => {}
    }
    options
}

#[test]
fn arbitrary_bytes_never_panic() {
    let mut rng = Rng::seed_from_u64(1);
    let book = workbook(&[("Data", sheet("date|v\n@45292|1"))]);
    for round in 0..2000 {
        let mut bytes = if round % 4 == 0 {
            book.clone()
        } else {
            (0..rng.random_range(1..200))
                .map(|_| match rng.random_range(24..=255) {
                    ..32 => b'\n',
                    byte => byte,
                })
                .collect()
        };
        let at = rng.random_range(0..bytes.len());
        bytes[at] = rng.random();
        read_table(&bytes, &ReadOptions::default()).iter().for_each(check_invariants);
    }
}

#[test]
fn arbitrary_tables_never_panic() {
    #[rustfmt::skip]
    const CELLS: [&str; 44] = [
        "", "", "1", "2", "12", "0", "-999", "1.5", "1,5", "1.234", "2020", "2021", "2022", "2020-01-01", "2020-01-02", "01/02/03", "2020Q1", "Q2", "Jan", "Feb", "Mar",
        "date", "year", "month", "hour", "id", "country", "Total", "NA", "-", "<1", "x", "é", "年", "\"", "# ", "12:30", "1e99", "99999999999", "45292", "20200101", "2020/21", " ", "\r",
    ];
    let mut rng = Rng::seed_from_u64(2);
    for _ in 0..20_000 {
        let (separator, width) = (pick(&mut rng, &[",", ";", "\t", " "]), rng.random_range(1..6));
        let usual: Vec<usize> = (0..width).map(|_| rng.random_range(0..CELLS.len())).collect();
        let mut file = String::new();
        for row in 0..rng.random_range(1..8) {
            let length = if rng.random_bool(0.8) { width } else { rng.random_range(0..=width) };
            let near = |&usual: &usize| {
                CELLS[(usual + rng.random_range(0..if row == 0 { CELLS.len() } else { 3 })) % CELLS.len()]
            };
            file += &(usual[..length].iter().map(near).collect::<Vec<_>>().join(separator) + "\n");
        }
        let options = any_options(&mut rng);
        let outcome = std::panic::catch_unwind(|| {
            read_table(file.as_bytes(), &options).iter().for_each(check_invariants)
        });
        assert!(outcome.is_ok(), "{file:?} with {options:?}");
    }
}

struct Dialect {
    separator: &'static str,
    decimal: &'static str,
    thousands: &'static str,
    missing: &'static str,
    date_format: &'static str,
    quotes_all: bool,
    line_end: &'static str,
}

impl Dialect {
    fn any(rng: &mut Rng, is_monthly: bool) -> Self {
        let (decimal, thousands) =
            pick(rng, &[(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", "\u{a0}")]);
        let formats: &[&str] = if is_monthly {
            &["%Y-%m", "%b %Y", "%YM%m", "%m/%Y", "%b-%y"]
        } else {
            &["%Y-%m-%d", "%d.%m.%Y", "%-m/%-d/%Y", "%d/%m/%Y", "%d %B %Y", "%Y%m%d", "%b %-d, %Y"]
        };
        Self {
            separator: pick(rng, &[",", ";", "\t", "|"]),
            decimal,
            thousands,
            missing: pick(rng, &["", "NA", ":", "..", "#N/A"]),
            date_format: pick(rng, formats),
            quotes_all: rng.random_bool(0.2),
            line_end: pick(rng, &["\n", "\r\n", "\r"]),
        }
    }

    fn number(&self, value: f64) -> String {
        if value.is_nan() {
            return self.missing.to_owned();
        }
        let cents = (value.abs() * 100.0).round() as u64;
        let whole = terrace::wording::grouped(cents / 100).replace(',', self.thousands);
        format!("{}{whole}{}{:02}", if value < 0.0 { "-" } else { "" }, self.decimal, cents % 100)
    }

    fn write(&self, rows: &[Vec<String>]) -> String {
        let quote = |cell: &String| {
            if self.quotes_all || cell.contains(self.separator) {
                format!("\"{cell}\"")
            } else {
                cell.clone()
            }
        };
        rows.iter()
            .map(|row| row.iter().map(quote).collect::<Vec<_>>().join(self.separator) + self.line_end)
            .collect()
    }
}

fn lay_out(rng: &mut Rng, dialect: &Dialect, dates: &[NaiveDate], series: &[Series]) -> Vec<Vec<String>> {
    let date = |at: usize| dates[at].format(dialect.date_format).to_string();
    let row = |first: String, rest: &mut dyn Iterator<Item = String>| {
        std::iter::once(first).chain(rest).collect::<Vec<_>>()
    };
    let mut order: Vec<usize> = (0..dates.len()).collect();
    let layout = pick(rng, &[Layout::Wide, Layout::Long, Layout::Across]);
    match rng.random_range(0..3) {
        0 => order.reverse(),
        1 if layout != Layout::Across => order.shuffle(rng),
        _ => {}
    }
    let mut rows = Vec::new();
    if rng.random_bool(0.3) {
        rows.extend([vec!["Figures for 2024, by region".to_owned()], Vec::new()]);
    }
    match layout {
        Layout::Across => {
            rows.push(row("Region".into(), &mut order.iter().map(|&at| date(at))));
            rows.extend(series.iter().map(|one| {
                row(one.name.clone(), &mut order.iter().map(|&at| dialect.number(one.values[at])))
            }));
        }
        Layout::Long if series.len() > 1 => {
            rows.push(["who", "date", "amount"].map(String::from).into());
            rows.extend(order.iter().flat_map(|&at| {
                series.iter().map(move |one| vec![one.name.clone(), date(at), dialect.number(one.values[at])])
            }));
        }
        _ => {
            rows.push(row("Date".into(), &mut series.iter().map(|one| one.name.clone())));
            rows.extend(
                order
                    .iter()
                    .map(|&at| row(date(at), &mut series.iter().map(|one| dialect.number(one.values[at])))),
            );
        }
    }
    if rng.random_bool(0.3) {
        rows.extend([Vec::new(), vec!["Source: made up".to_owned()]]);
    }
    rows
}

#[test]
fn a_generated_table_reads_back_equal_in_any_dialect() {
    let mut rng = Rng::seed_from_u64(3);
    for _ in 0..600 {
        let is_monthly = rng.random_bool(0.5);
        let start =
            NaiveDate::from_ymd_opt(rng.random_range(1960..2030), rng.random_range(1..=12), 1).unwrap();
        let dates: Vec<NaiveDate> = (0..rng.random_range(14..40))
            .map(|step| if is_monthly { start + Months::new(step) } else { start + Days::new(step.into()) })
            .collect();
        let times: Vec<f64> = dates.iter().copied().map(calendar::midnight).collect();
        let size = pick(&mut rng, &[900, 300_000, 900_000_000]);
        let names = &["North", "Korea, Rep.", "Île de France", "PM2.5"][..rng.random_range(1..=4)];
        let mut value = |_| {
            if rng.random_bool(0.1) { f64::NAN } else { f64::from(rng.random_range(-size..size)) / 100.0 }
        };
        let series: Vec<Series> = names
            .iter()
            .map(|name| {
                Series::dated(*name, times.clone(), (0..times.len()).map(&mut value).collect::<Vec<_>>())
            })
            .collect();

        let dialect = Dialect::any(&mut rng, is_monthly);
        let text = dialect.write(&lay_out(&mut rng, &dialect, &dates, &series));
        let bytes = match rng.random_range(0..3) {
            0 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            1 => format!("\u{feff}{text}").into_bytes(),
            _ => text.clone().into_bytes(),
        };
        let outcome = read_table(&bytes, &ReadOptions::default());
        assert!(
            outcome.as_ref().is_ok_and(|table| table.series == series),
            "{text:?} gave {:?}",
            outcome.map(|table| table.notes)
        );
    }
}
