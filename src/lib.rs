//! Level shifts in a sparsely sampled series, found by borrowing from related series.

pub mod adaptive;
pub mod analysis;
#[cfg(feature = "app")]
pub mod chart;
pub mod export;
pub mod import;
#[cfg(feature = "js-api")]
mod js;
pub mod lab;
pub mod limits;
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
