//! Simulated data, for which the truth is known.

mod draw;
mod presets;
mod scenario;

pub use draw::Draw;
pub use presets::{PRESETS, Preset};
pub use scenario::{Deviations, Lengths, Noise, Others, Placement, Scenario, Shape};
