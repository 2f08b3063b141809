//! Level shifts in a sparsely sampled series, found by borrowing from related series.

pub mod import;
pub mod limits;
mod note;
mod numbers;
pub mod series;
pub mod wording;

pub use note::Note;
pub use numbers::Numbers;
pub use series::Series;
