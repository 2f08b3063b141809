//! Parts that any screen can use.

mod chart;
mod choices;
mod dialog;
mod fields;
mod progress;

pub use chart::{Chart, Pointer};
pub use choices::{Checkbox, Segmented, Select, options};
pub use dialog::Dialog;
pub use fields::{LogSlider, NumberField, TextField};
pub use progress::Progress;
