//! Level shifts in a sparsely sampled series, found by borrowing from related series.
//!
//! With default features this is a plain Rust library. [`import`] reads files, [`analysis`] runs Wang
//! and Yu's estimators, [`adaptive`] runs ours, [`solve`] has the l1 and l0 fits of one series, and
//! [`sparse`] has double-sparse regression.
//!
//! ```
//! use terrace::analysis::{Request, Session};
//! use terrace::import::read_table;
//!
//! let read = |text: &str| read_table(text.as_bytes(), &Default::default());
//! let quarters = "quarter,sales\n2023Q1,1.2\n2023Q2,0.7\n2023Q3,1.1\n2023Q4,5.3\n2024Q1,4.8\n2024Q2,5.1";
//! let month = |i: usize| format!("{}-{:02},{}\n", 2023 + i / 12, 1 + i % 12, if i < 9 { 1 } else { 5 });
//! let months = format!("month,orders\n{}", (0..18).map(month).collect::<String>());
//!
//! let request = Request::new(read(quarters)?.series.remove(0), read(&months)?.series);
//! let estimate = Session::default().estimate(&request, &mut |_, _| {})?;
//! assert_eq!(estimate.fit.steps.changes().map(|change| change.index).collect::<Vec<_>>(), [3]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod adaptive;
pub mod analysis;
#[cfg(feature = "worker")]
pub mod chart;
pub mod export;
pub mod import;
#[cfg(feature = "js-api")]
mod js;
pub mod lab;
pub mod limits;
#[cfg(all(feature = "js", target_arch = "wasm32"))]
mod memory;
mod model;
mod note;
mod numbers;
pub mod series;
pub mod solve;
pub mod sparse;
pub mod transfer;
pub mod wording;
#[cfg(feature = "worker")]
pub mod worker;
pub mod workspace;

pub use note::Note;
pub use numbers::Numbers;
pub use series::Series;
