use js_sys::Float64Array;
use serde::{Deserialize, de::IgnoredAny};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::arguments::{number, numbers, options as read_options, property};
use crate::solve::{self, Steps};

#[derive(Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
struct FusedLassoOptions {
    /// One for each value, used as given.
    #[serde(rename = "weights")]
    #[tsify(optional, type = "Numbers")]
    _weights: Option<IgnoredAny>,
}

#[derive(Deserialize, Tsify)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct PottsOptions {
    /// One for each value, used as given.
    #[serde(rename = "weights")]
    #[tsify(optional, type = "Numbers")]
    _weights: Option<IgnoredAny>,
    /// The fewest observed values in a segment. The default is 1.
    #[tsify(optional)]
    min_length: Option<usize>,
}

fn weights(options: &JsValue) -> Result<Option<Vec<f64>>, JsError> {
    property(options, "weights").map(|weights| numbers(&weights, "options.weights")).transpose()
}

/// Few steps are quicker to fill in from JavaScript's side than to write out and copy.
fn fitted_values(steps: &Steps, len: usize) -> Float64Array {
    if steps.levels().len() > len / 64 {
        return steps.to_vec().as_slice().into();
    }
    let values = Float64Array::new_with_length(len as u32);
    for (range, level) in steps.segments() {
        values.fill(level, range.start as u32, range.end as u32);
    }
    values
}

/// The exact minimiser of `(1/(2n)) Σ w (y − θ)² + lambda · Σ |θ[i+1] − θ[i]|`.
#[wasm_bindgen(js_name = fusedLasso)]
pub fn fused_lasso(
    #[wasm_bindgen(unchecked_param_type = "Numbers")] y: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "number")] lambda: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "FusedLassoOptions")] options: &JsValue,
) -> Result<Float64Array, JsError> {
    let FusedLassoOptions { .. } = read_options(options, &["weights"])?;
    let y = numbers(y, "y")?;
    let steps = solve::fused_lasso(&y, weights(options)?.as_deref(), number(lambda, "lambda")?)?;
    Ok(fitted_values(&steps, y.len()))
}

/// The exact minimiser of `(1/(2n)) Σ w (y − θ)² + lambda · (number of changes)`.
#[wasm_bindgen]
pub fn potts(
    #[wasm_bindgen(unchecked_param_type = "Numbers")] y: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "number")] lambda: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "PottsOptions")] options: &JsValue,
) -> Result<Float64Array, JsError> {
    let PottsOptions { min_length, .. } = read_options(options, &["weights"])?;
    let y = numbers(y, "y")?;
    let steps =
        solve::potts(&y, weights(options)?.as_deref(), number(lambda, "lambda")?, min_length.unwrap_or(1))?;
    Ok(fitted_values(&steps, y.len()))
}
