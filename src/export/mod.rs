//! Results as text that can leave the page.

mod sheet;

pub use sheet::{Cell, Sheet};
