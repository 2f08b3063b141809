//! Results as text that can leave the page.

mod document;
mod methods;
pub mod script;
mod sheet;
mod sheets;

pub use document::Document;
pub use methods::{how_files_were_read, methods, sparse_methods};
pub use sheet::{Cell, Sheet};
