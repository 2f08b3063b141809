//! Parts that any screen can use.

mod chart;
mod choices;
mod dialog;
mod fields;
mod file_picker;
mod progress;
mod table;

pub use chart::{Chart, Pointer};
pub use choices::{Checkbox, Segmented, Select, options};
pub use dialog::Dialog;
pub use fields::{LogSlider, NumberField, Slider, TextField};
pub use file_picker::FilePicker;
pub use progress::Progress;
pub use table::Table;
