use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::arguments::{file_bytes, options as read_options};
use super::{Floats, to_js};
use crate::Note;
use crate::import::{self, Reading};

#[derive(Serialize, Tsify)]
struct Series {
    name: String,
    /// `NaN` is a missing value.
    #[tsify(type = "Float64Array")]
    values: Floats,
    /// Ascending milliseconds since 1970: the clock time as written, read as UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Float64Array")]
    times: Option<Floats>,
}

#[derive(Serialize, Tsify)]
struct Table {
    series: Vec<Series>,
    notes: Vec<Note>,
    reading: Reading,
}

/// The series in a file, with notes on how it was read.
#[wasm_bindgen(js_name = readTable, unchecked_return_type = "Table")]
pub fn read_table(
    #[wasm_bindgen(unchecked_param_type = "Uint8Array")] bytes: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "ReadOptions")] options: &JsValue,
) -> Result<JsValue, JsError> {
    let bytes = file_bytes(bytes)?;
    let import::Table { series, notes, reading } =
        import::read_table(&bytes, &read_options(options, &[])?)
            .map_err(|error| JsError::new(&format!("bytes: {error}")))?;
    let series = series.into_iter().map(|series| Series {
        values: Floats::from(&*series.values),
        times: series.times.as_deref().map(Floats::from),
        name: series.name,
    });
    to_js(&Table { series: series.collect(), notes, reading })
}
