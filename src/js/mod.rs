//! The exports of the npm package. Each checks its arguments, calls the crate, and converts the result.

mod arguments;
mod estimate;
mod lab;
mod solvers;
mod sparse;
mod table;

use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const NUMBERS: &str = "/** A plain or typed array. `NaN` or `null` is a missing value. */
export type Numbers = ArrayLike<number | null>;

/** A series, with what is to be done to it first, or bare values. */
export type Input = { name?: string; values: Numbers; times?: Numbers; transform?: Transform } | Numbers;";

/// An array on its way out.
#[derive(Serialize)]
struct Floats(#[serde(with = "serde_wasm_bindgen::preserve")] js_sys::Float64Array);

impl From<&[f64]> for Floats {
    fn from(values: &[f64]) -> Self {
        Self(values.into())
    }
}

#[derive(Serialize)]
struct Indices(#[serde(with = "serde_wasm_bindgen::preserve")] js_sys::Uint32Array);

impl From<&[usize]> for Indices {
    fn from(indices: &[usize]) -> Self {
        Self(indices.iter().map(|&index| index as u32).collect::<Vec<_>>().as_slice().into())
    }
}

fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    serde_wasm_bindgen::to_value(value).map_err(|error| JsError::new(&error.to_string()))
}
