//! Simulated data, for which the truth is known.

mod scenario;

pub use scenario::{Draw, Scenario};
