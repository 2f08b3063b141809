//! Wang and Yu's transfer estimators: which sources to keep, and how to pool them.

mod deviation;
mod permutation;
mod pooling;
mod scaling;
mod shuffle;
pub mod theory;

pub use deviation::{Deviation, Width};
pub use permutation::Reference;
pub use pooling::{Pooled, Pooling, best_subset};
pub use scaling::{Affine, Scale, ScaledPanel};
