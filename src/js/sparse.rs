use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::arguments::{
    copy_numbers, file_bytes, is_list, list, must_be, numbers, options as read_options, plain_data, property,
};
use super::{Floats, Indices, to_js};
use crate::Note;
use crate::import::read_records;
use crate::lab::Sweep;
use crate::sparse::{self, Choices, Design, Groups, Knob, Simulation, SparseError, SparseFit, SparseRequest};

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
struct DoubleSparse {
    /// In the columns' order. For "averaged" they are the mean over supports, which is not sparse.
    #[tsify(type = "Float64Array")]
    coefficients: Floats,
    intercept: f64,
    /// The columns selected, ascending.
    #[tsify(type = "Uint32Array")]
    support: Indices,
    /// Least squares on the support alone.
    #[tsify(type = "Float64Array")]
    selected: Floats,
    selected_intercept: f64,
    /// How often each column was in, from "averaged".
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Float64Array")]
    scores: Option<Floats>,
    notes: Vec<Note>,
    #[serde(skip_serializing_if = "Option::is_none")]
    names: Option<Vec<String>>,
}

impl DoubleSparse {
    fn new(fit: SparseFit, names: Option<Vec<String>>) -> Self {
        Self {
            coefficients: Floats::from(&*fit.coefficients),
            intercept: fit.intercept,
            support: fit.support.as_slice().into(),
            selected: Floats::from(&*fit.selected),
            selected_intercept: fit.selected_intercept,
            scores: fit.scores.as_deref().map(Floats::from),
            notes: fit.notes,
            names,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SparseData {
    design: Option<Simulation>,
    choices: Option<Choices>,
}

#[derive(Deserialize, Tsify)]
#[serde(deny_unknown_fields)]
struct SparseStudyOptions {
    sweep: Knob,
    #[tsify(optional)]
    values: Option<Vec<f64>>,
    #[tsify(optional)]
    design: Option<Simulation>,
    /// The default is 20.
    #[tsify(optional)]
    trials: Option<usize>,
    #[tsify(optional)]
    seed: Option<u64>,
}

fn read_groups(value: &JsValue) -> Result<Groups, JsError> {
    if !is_list(value) {
        return Err(must_be("groups", "an array of labels", value));
    }
    // The number 1 and the text "1" are different labels. Adding 0 makes −0 the same as 0.
    let label = |(k, item): (usize, JsValue)| match (
        item.as_f64().filter(|number| number.is_finite()),
        item.as_string(),
    ) {
        (None, None) => Err(must_be(&format!("groups[{k}]"), "a finite number or text", &item)),
        (number, text) => Ok((number.map(|number| (number + 0.0).to_bits()), text)),
    };
    Ok(Groups::new(
        value
            .unchecked_ref::<js_sys::Array>()
            .iter()
            .enumerate()
            .map(label)
            .collect::<Result<Vec<_>, _>>()?,
    ))
}

/// Regression in which few groups of columns matter, and few columns in each. `x` is a list of rows.
#[wasm_bindgen(js_name = doubleSparse, unchecked_return_type = "DoubleSparse")]
pub fn double_sparse(
    #[wasm_bindgen(unchecked_param_type = "readonly Numbers[]")] x: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "Numbers")] y: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "ArrayLike<number | string>")] groups: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "SparseSettings")] options: &JsValue,
) -> Result<JsValue, JsError> {
    let (settings, x, y, groups) =
        (read_options(options, &[])?, list(x, "x")?, numbers(y, "y")?, read_groups(groups)?);
    let design = Design::from_rows(x.length() as usize, &y, &groups, |row, into| {
        let (name, wanted) = (format!("x[{row}]"), into.len());
        match copy_numbers(&x.get(row as u32), &name, into)? {
            found if found == wanted => Ok(()),
            found if row == 0 => Err(JsError::from(SparseError::Length {
                name: "groups".to_owned(),
                found: wanted,
                wanted: found,
            })),
            found => Err(SparseError::Length { name, found, wanted }.into()),
        }
    })?;
    let fit = sparse::fit(&design, &settings, false, &|column| column.to_string(), &mut |_| {})?;
    to_js(&DoubleSparse::new(fit, None))
}

/// Fits what the Sparse screen does: a table's file with the choices made about it, or a simulated design.
/// An unset `s`, `s0` or `sigma` is taken from the truth, or from the adaptive fit.
#[wasm_bindgen(js_name = fitSparse, unchecked_return_type = "DoubleSparse & { names: string[] }")]
pub fn fit_sparse(
    #[wasm_bindgen(
        unchecked_param_type = "{ bytes: Uint8Array; choices?: Choices } | { design: Simulation }"
    )]
    data: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "SparseSettings")] options: &JsValue,
) -> Result<JsValue, JsError> {
    let mut request = SparseRequest::default();
    match (plain_data(data, "data", &["bytes"])?, property(data, "bytes")) {
        (SparseData { design: Some(design), choices: None }, None) => request.simulation = design,
        (SparseData { design: None, choices }, Some(bytes)) => {
            request.load(String::new(), read_records(&file_bytes(&bytes)?)?);
            request.table.iter_mut().zip(choices).for_each(|(table, choices)| table.choices = choices);
        }
        _ => return Err(JsError::new("data must have bytes and any choices, or else a design")),
    }
    request.settings = read_options(options, &[])?;
    let report = request.report(&mut |_| {})?;
    let names = report.names().into_iter().map(str::to_owned).collect();
    to_js(&DoubleSparse::new(report.fit, Some(names)))
}

/// Compares the methods of `doubleSparse` on simulated designs, as one setting varies.
#[wasm_bindgen(js_name = sparseStudy, unchecked_return_type = "StudyResult")]
pub fn sparse_study(
    #[wasm_bindgen(unchecked_param_type = "SparseStudyOptions")] options: &JsValue,
) -> Result<JsValue, JsError> {
    let SparseStudyOptions { sweep, values, design, trials, seed } = read_options(options, &[])?;
    let sweep =
        Sweep::sparse(&design.unwrap_or_default(), sweep, &values.unwrap_or(sweep.about().2.to_vec()));
    super::lab::run(vec![sweep], trials.unwrap_or(20), seed)
}
