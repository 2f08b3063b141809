//! The crate's half of `benches/scale.js`: times the job in a JSON file, and prints JSON.

use std::{convert::Infallible, error::Error, hint::black_box, sync::Arc, time::Instant};

use serde::Deserialize;
use serde_json::{Value, from_value, json};
use terrace::analysis::{self, EstimateOptions, Request, Session};
use terrace::export::Sheet;
use terrace::import::read_table;
use terrace::lab::{Figure, Scenario, Setting, Study, Sweep};
use terrace::series::{Input, Transform};
use terrace::sparse::SparseRequest;
use terrace::workspace::{Contents, DataFile, Origin, Workspace};
use terrace::{Numbers, Series};

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Job {
    call: String,
    args: Value,
}

/// Its arrays are in files.
#[derive(Deserialize)]
struct StoredInput {
    values: String,
    times: Option<String>,
    #[serde(default)]
    transform: Transform,
}

fn numbers(path: String) -> Outcome<Numbers> {
    Ok(std::fs::read(path)?.as_chunks().0.iter().map(|bytes| f64::from_le_bytes(*bytes)).collect())
}

fn input(StoredInput { values, times, transform }: StoredInput) -> Outcome<Input> {
    let (name, times) = (values.clone(), times.map(numbers).transpose()?);
    Ok(Input { series: Series { name, values: numbers(values)?, times }, transform })
}

fn request(args: Value) -> Outcome<Request> {
    let (target, sources, options): (_, Vec<_>, EstimateOptions) = from_value(args)?;
    let sources = sources.into_iter().map(input).collect::<Outcome<_>>()?;
    Ok(Request {
        structure: Default::default(),
        target: input(target)?,
        sources,
        framing: options.framing()?,
        settings: options.settings()?,
    })
}

fn workspace(Request { target, sources, .. }: Request) -> Workspace {
    let series = [target].into_iter().chain(sources).map(|input| input.series).collect();
    let (origin, contents) = (Origin::Read(Box::default()), Arc::new(Contents::of(series)));
    let mut workspace = Workspace::default();
    workspace.add_files(vec![DataFile { id: 0, name: "series.csv".into(), origin, contents }]);
    workspace
}

fn saved(workspace: &Workspace) -> Vec<u8> {
    [workspace.data_bytes(), workspace.choice_bytes()].concat()
}

/// In milliseconds. It runs once, as a second run would reuse the first one's memory only if that was small.
fn timed<T, E: Error + 'static>(work: impl FnOnce() -> Result<T, E>) -> Outcome<f64> {
    let start = Instant::now();
    let _kept = black_box(work()?);
    Ok(1000.0 * start.elapsed().as_secs_f64())
}

fn time(Job { call, args }: Job) -> Outcome<f64> {
    match call.as_str() {
        "readTable" => {
            let bytes = std::fs::read(from_value::<[String; 1]>(args)?.concat())?;
            timed(|| read_table(&bytes, &Default::default()))
        }
        "study" => {
            let (scenario, setting) = (Scenario::default(), from_value::<Setting>(args[0]["sweep"].clone())?);
            let sweep =
                Sweep::of(&scenario, setting, &setting.usual_values(&scenario), &Figure::One.contenders())?;
            let trials = from_value(args[0]["trials"].clone())?;
            timed(|| Study { title: String::new(), sweeps: vec![sweep], trials, seed: 1 }.run())
        }
        "fitSparse" => {
            let request =
                SparseRequest { simulation: from_value(args[0]["design"].clone())?, ..Default::default() };
            timed(|| request.report(&mut |_| {}))
        }
        _ => time_on_series(&call, request(args)?),
    }
}

fn time_on_series(call: &str, request: Request) -> Outcome<f64> {
    match call {
        "estimate" if request.settings.is_adaptive => timed(|| analysis::adaptive(&request, &mut |_, _| {})),
        "estimate" => timed(|| analysis::estimate(&request)),
        "check" => timed(|| analysis::check(&request, &mut |_, _| {})),
        "export" => {
            let report = Session::default().report(&request, true, &mut |_, _| {})?;
            timed(|| {
                Ok::<_, Infallible>(Sheet::of_fits(&report.panel, &report.outcome, None).separated(b','))
            })
        }
        "save" => {
            let workspace = workspace(request);
            timed(|| Ok::<_, Infallible>(saved(&workspace)))
        }
        "reopen" => {
            let bytes = saved(&workspace(request));
            timed(|| Workspace::from_bytes(&bytes))
        }
        _ => Err(format!("there is no job called {call}").into()),
    }
}

/// The most memory that this process has held. Only Linux tells.
fn peak_bytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(1024.0 * status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()?)
}

fn main() -> Outcome<()> {
    let Some(path) = std::env::args().find(|argument| argument.ends_with(".json")) else {
        println!("Run this through `npm run bench -- scale`.");
        return Ok(());
    };
    let ms = time(serde_json::from_slice(&std::fs::read(path)?)?)?;
    println!("{}", json!({ "ms": ms, "bytes": peak_bytes() }));
    Ok(())
}
