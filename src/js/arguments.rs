//! JavaScript values to Rust ones, with errors that name the argument.

use js_sys::{Array, ArrayBuffer, Float64Array, Object, Reflect};
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::Series;
use crate::limits::VALUES;
use crate::series::Input;

const DEEPEST_OPTION: usize = 8;
const PLAIN_WORDS: [(&str, &str); 6] = [
    ("unknown field", "unknown option"),
    ("unknown variant", "unknown value"),
    ("expected usize", "expected a whole number from 0"),
    ("expected u64", "expected a whole number from 0"),
    ("expected u32", "expected a whole number from 0"),
    ("expected f64", "expected a number"),
];

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = ["Object", "prototype", "toString"], js_name = call)]
    fn tag(value: &JsValue) -> String;
}

#[wasm_bindgen(
    inline_js = "export const holdsOnlyNumbers = (list) => list.every((item) => typeof item === 'number');"
)]
extern "C" {
    #[wasm_bindgen(js_name = holdsOnlyNumbers)]
    fn holds_only_numbers(list: &JsValue) -> bool;
}

pub fn must_be(name: &str, wanted: &str, found: &JsValue) -> JsError {
    let found = match (found.as_f64(), found.as_string()) {
        (Some(number), _) => number.to_string(),
        (_, Some(text)) => format!("the text {text:?}"),
        _ => class_of(found).to_lowercase(),
    };
    JsError::new(&format!("{name} must be {wanted}, not {found}"))
}

/// "Float64Array", "Null". Unlike `instanceof`, this also knows values from another frame or context.
pub fn class_of(value: &JsValue) -> String {
    tag(value).trim_start_matches("[object ").trim_end_matches(']').to_owned()
}

fn is_typed_array(value: &JsValue) -> bool {
    // The usual case comes first, as reading a class's name takes as long as fitting a thousand points.
    value.is_instance_of::<Float64Array>()
        || (ArrayBuffer::is_view(value)
            && !matches!(class_of(value).as_str(), "DataView" | "BigInt64Array" | "BigUint64Array"))
}

pub fn is_list(value: &JsValue) -> bool {
    Array::is_array(value) || is_typed_array(value)
}

pub fn property(object: &JsValue, key: &str) -> Option<JsValue> {
    let found = (!object.is_null_or_undefined()).then(|| Reflect::get(object, &key.into()).ok());
    found.flatten().filter(|value| !value.is_null_or_undefined())
}

pub fn number(value: &JsValue, name: &str) -> Result<f64, JsError> {
    value.as_f64().ok_or_else(|| must_be(name, "a number", value))
}

pub fn list<'a>(value: &'a JsValue, name: &str) -> Result<&'a Array, JsError> {
    if Array::is_array(value) { Ok(value.unchecked_ref()) } else { Err(must_be(name, "an array", value)) }
}

pub fn file_bytes(value: &JsValue) -> Result<Vec<u8>, JsError> {
    if class_of(value) != "Uint8Array" {
        return Err(must_be("bytes", "a Uint8Array", value));
    }
    let bytes: &js_sys::Uint8Array = value.unchecked_ref();
    crate::limits::FILE_BYTES
        .check(bytes.length().into())
        .map_err(|error| JsError::new(&format!("bytes: {error}")))?;
    Ok(bytes.to_vec())
}

fn length_of(value: &JsValue, name: &str) -> Result<usize, JsError> {
    if is_list(value) {
        Ok(value.unchecked_ref::<Array>().length() as usize)
    } else {
        Err(must_be(name, "an array of numbers", value))
    }
}

/// Returns the array's length, and copies it only if that is the length of `into`.
pub fn copy_numbers(value: &JsValue, name: &str, into: &mut [f64]) -> Result<usize, JsError> {
    let length = length_of(value, name)?;
    if length != into.len() {
        return Ok(length);
    }
    // One look at a whole plain array is far quicker than one call for each element.
    if is_typed_array(value) || holds_only_numbers(value) {
        // The copy converts from any type of element.
        value.unchecked_ref::<Float64Array>().copy_to(into);
        return Ok(length);
    }
    for (i, (slot, item)) in into.iter_mut().zip(value.unchecked_ref::<Array>().iter()).enumerate() {
        *slot = match item.as_f64() {
            Some(number) => number,
            None if item.is_null_or_undefined() => f64::NAN,
            None => return Err(must_be(&format!("{name}[{i}]"), "a number or null", &item)),
        };
    }
    Ok(length)
}

pub fn numbers(value: &JsValue, name: &str) -> Result<Vec<f64>, JsError> {
    let length = length_of(value, name)?;
    VALUES.check(length as u64).map_err(|error| JsError::new(&format!("{name}: {error}")))?;
    if let Some(array) = value.dyn_ref::<Float64Array>() {
        return Ok(array.to_vec());
    }
    let mut values = vec![0.0; length];
    copy_numbers(value, name, &mut values).map(|_| values)
}

/// A series, or bare values that get `default_name`.
pub fn input(value: &JsValue, name: &str, default_name: &str) -> Result<Input, JsError> {
    if is_list(value) {
        return Ok(Series::undated(default_name, numbers(value, name)?).into());
    }
    let values = property(value, "values")
        .ok_or_else(|| must_be(name, "an array of numbers or a series with values", value))?;
    let times =
        property(value, "times").map(|times| numbers(&times, &format!("{name}.times"))).transpose()?;
    let own_name = match property(value, "name") {
        Some(text) => text.as_string().ok_or_else(|| must_be(&format!("{name}.name"), "text", &text))?,
        None => default_name.to_owned(),
    };
    let values = numbers(&values, &format!("{name}.values"))?;
    let transform =
        plain_data(&property(value, "transform").unwrap_or_default(), &format!("{name}.transform"), &[])?;
    Ok(Input {
        series: Series { name: own_name, values: values.into(), times: times.map(Into::into) },
        transform,
    })
}

/// Checked options. Those in `arrays` are left for the caller to read, without a detour through JSON.
///
/// They go through JSON because serde-wasm-bindgen never sees a key that it does not expect.
pub fn options<T: DeserializeOwned>(value: &JsValue, arrays: &[&str]) -> Result<T, JsError> {
    plain_data(value, "options", arrays)
}

pub fn plain_data<T: DeserializeOwned>(value: &JsValue, name: &str, arrays: &[&str]) -> Result<T, JsError> {
    let json = match value {
        _ if value.is_null_or_undefined() => Value::Object(Default::default()),
        _ if class_of(value) == "Object" => object_to_json(value, name, arrays, 0)?,
        _ => return Err(must_be(name, "an object", value)),
    };
    serde_path_to_error::deserialize(json).map_err(|error| {
        let path = error.path().iter().next().map(|_| format!(".{}", error.path())).unwrap_or_default();
        let reword = |cause: String, (rust, plain): &(&str, &str)| cause.replace(rust, plain);
        JsError::new(&format!("{name}{path}: {}", PLAIN_WORDS.iter().fold(error.inner().to_string(), reword)))
    })
}

fn object_to_json(object: &JsValue, name: &str, skipped: &[&str], depth: usize) -> Result<Value, JsError> {
    let keys = Object::keys(object.unchecked_ref::<Object>())
        .iter()
        .filter_map(|key| key.as_string())
        .collect::<Vec<_>>();
    let entries = keys.into_iter().filter(|key| !skipped.contains(&key.as_str())).filter_map(|key| {
        let value = to_json(&property(object, &key)?, &format!("{name}.{key}"), depth + 1);
        Some(value.map(|value| (key, value)))
    });
    Ok(Value::Object(entries.collect::<Result<_, _>>()?))
}

fn to_json(value: &JsValue, name: &str, depth: usize) -> Result<Value, JsError> {
    if let Some(number) = value.as_f64() {
        return match number {
            _ if !number.is_finite() => Err(must_be(name, "finite", value)),
            _ if number.fract() == 0.0 && number.abs() < 9e15 => Ok((number as i64).into()),
            _ => Ok(number.into()),
        };
    }
    match class_of(value).as_str() {
        "String" => Ok(value.as_string().into()),
        "Boolean" => Ok(value.as_bool().into()),
        "Null" | "Undefined" => Ok(Value::Null),
        _ if depth > DEEPEST_OPTION => Err(JsError::new(&format!("{name} is nested too deeply"))),
        "Object" => object_to_json(value, name, &[], depth),
        _ if is_list(value) => {
            let items = value.unchecked_ref::<Array>().iter().enumerate();
            items.map(|(i, item)| to_json(&item, &format!("{name}[{i}]"), depth + 1)).collect()
        }
        _ => Err(must_be(name, "plain data", value)),
    }
}
