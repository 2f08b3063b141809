//! Prints how a file is read.
//!
//!     cargo run --example read_table -- data.csv ['{"dateOrder": "monthFirst"}'] [--values]
//!
//! With `--values` it prints every time and value, and nothing else.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::time::Instant;

use terrace::Series;
use terrace::import::{ReadOptions, Table, read_table};
use terrace::series::calendar;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let (flags, arguments): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|argument| argument == "--values");
    let (path, options) = match &arguments[..] {
        [path] => (path, ReadOptions::default()),
        [path, options] => (path, serde_json::from_str(options)?),
        _ => return Err("usage: read_table FILE [OPTIONS_AS_JSON] [--values]".into()),
    };
    let bytes = std::fs::read(path).map_err(|error| format!("{path}: {error}"))?;
    let start = Instant::now();
    let table = read_table(&bytes, &options)?;
    let elapsed = start.elapsed();
    let mut out = BufWriter::new(io::stdout().lock());
    if flags.is_empty() {
        describe(&table, &mut out)?;
        writeln!(out, "read in {} ms", elapsed.as_millis())?;
    } else {
        for series in &table.series {
            for (place, value) in series.values.iter().enumerate() {
                writeln!(out, "{}\t{}\t{value}", series.name, time_of(series, place))?;
            }
        }
    }
    Ok(out.flush()?)
}

fn describe(table: &Table, out: &mut impl Write) -> io::Result<()> {
    const MOST_SHOWN: usize = 12;
    let reading = &table.reading;
    let source = match (&reading.sheet, &reading.encoding, reading.separator) {
        (None, Some(encoding), Some(separator)) => format!("{encoding}, separator {separator:?}"),
        (sheet, ..) => format!("sheet {:?}", sheet.as_deref().unwrap_or_default()),
    };
    writeln!(
        out,
        "{source}, layout {:?}, lines {} to {}, header rows {}",
        reading.layout, reading.first_line, reading.last_line, reading.header_rows
    )?;
    for column in reading.columns.iter().take(MOST_SHOWN) {
        writeln!(
            out,
            "column {} {:?}: {:?}, {} read, {} missing, {} unreadable",
            column.column, column.name, column.role, column.read, column.missing, column.unreadable
        )?;
    }
    for series in table.series.iter().take(MOST_SHOWN) {
        let cadence = series.cadence().map_or("undated".to_owned(), |cadence| cadence.name());
        let [first, last] = [0, series.values.len() - 1]
            .map(|place| format!("{} = {}", time_of(series, place), series.values[place]));
        writeln!(
            out,
            "series {:?}: {} values, {cadence}, {first} to {last}",
            series.name,
            series.values.len()
        )?;
    }
    writeln!(out, "{} series in all", table.series.len())?;
    for note in &table.notes {
        writeln!(out, "note {}: {}", note.kind, note.message)?;
    }
    for alternative in &reading.alternatives {
        writeln!(out, "or {}: {}", alternative.label, serde_json::to_string(&alternative.options)?)?;
    }
    Ok(())
}

fn time_of(series: &Series, place: usize) -> String {
    match series.times.as_ref().map(|times| times[place]) {
        Some(time) if time == calendar::day_start(time) => calendar::iso_date(time),
        Some(time) => format!("{}T{}", calendar::iso_date(time), calendar::clock_label(time)),
        None => format!("#{}", place + 1),
    }
}
