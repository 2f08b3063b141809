//! The importer, through its public API.

mod cells;
mod dialects;
mod layouts;
mod limits;
mod locales;
mod options;
mod properties;
mod real_files;
mod support;
mod times;
mod workbooks;
