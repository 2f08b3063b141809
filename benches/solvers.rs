//! The native half of `benches/solvers.js`: times the cases in a JSON file, and prints JSON.

use std::{error::Error, hint::black_box, time::Instant};

use serde::Deserialize;
use terrace::solve::{Observed, Penalty, SolveError, Tuner, fused_lasso, potts};

#[derive(Deserialize)]
struct Case {
    file: String,
    penalty: Penalty,
    /// Without one, cross-validation chooses.
    lambda: Option<f64>,
}

fn fit(y: &[f64], case: &Case) -> Result<(f64, Vec<f64>), SolveError> {
    match (case.lambda, case.penalty) {
        (Some(lambda), Penalty::L1) => Ok((lambda, fused_lasso(y, None, lambda)?.to_vec())),
        (Some(lambda), Penalty::L0) => Ok((lambda, potts(y, None, lambda, 1)?.to_vec())),
        (None, penalty) => {
            let mut tuner = Tuner::new(Observed::new(y, None)?, penalty, 1)?;
            let lambda = tuner.validated_lambda(&mut |_| {});
            Ok((lambda, tuner.fit(lambda)?.to_vec()))
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let Some(path) = std::env::args().find(|argument| argument.ends_with(".json")) else {
        println!("Run this through `npm run bench -- solvers`.");
        return Ok(());
    };
    let mut answers = Vec::new();
    for case in serde_json::from_slice::<Vec<Case>>(&std::fs::read(path)?)? {
        let y: Vec<f64> =
            std::fs::read(&case.file)?.as_chunks().0.iter().map(|bytes| f64::from_le_bytes(*bytes)).collect();
        let (began, mut best) = (Instant::now(), f64::INFINITY);
        let (lambda, fitted) = loop {
            let start = Instant::now();
            let answer = black_box(fit(black_box(&y), &case)?);
            best = best.min(start.elapsed().as_secs_f64());
            if began.elapsed().as_millis() > 100 {
                break answer;
            }
        };
        let squares: f64 = y.iter().zip(fitted).map(|(y, level)| (y - level).powi(2)).sum();
        answers.push(serde_json::json!({ "ms": 1000.0 * best, "lambda": lambda, "squares": squares }));
    }
    println!("{}", serde_json::Value::from(answers));
    Ok(())
}
