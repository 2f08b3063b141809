//! Parts that any screen can use.

mod chart;
mod choices;
mod fields;
mod progress;

pub use chart::{Chart, Pointer};
pub use choices::{Checkbox, Segmented, Select, options};
pub use fields::{LogSlider, NumberField};
pub use progress::Progress;
