use std::collections::HashMap;

use js_sys::{Array, Float64Array};
use serde::{Serialize, de::DeserializeOwned};
use serde_wasm_bindgen::Error;
use wasm_bindgen::prelude::*;

use crate::Numbers;

/// One end of a one-way channel. Arrays cross it as transferred buffers, and one that was in the
/// message before crosses as its place there. So a slider's request does not carry the data again.
#[derive(Default)]
pub struct Wire {
    last: Vec<Numbers>,
}

impl Wire {
    /// The message, and the buffers to transfer with it.
    pub fn pack(&mut self, value: &impl Serialize) -> Result<(JsValue, Array), JsValue> {
        let (body, arrays) = Numbers::set_aside(|| serde_wasm_bindgen::to_value(value));
        let known: HashMap<usize, u32> = self.last.iter().map(Numbers::identity).zip(0..).collect();
        let (message, buffers) = (Array::of1(&body?), Array::new());
        for array in &arrays {
            message.push(&known.get(&array.identity()).map_or_else(
                || {
                    let copy = Float64Array::from(&**array);
                    buffers.push(&copy.buffer());
                    copy.into()
                },
                |&place| place.into(),
            ));
        }
        self.last = arrays;
        Ok((message.into(), buffers))
    }

    pub fn unpack<T: DeserializeOwned>(&mut self, message: &JsValue) -> Result<T, Error> {
        let message: &Array = message.unchecked_ref();
        let array = |entry: JsValue| match entry.as_f64() {
            Some(place) => self
                .last
                .get(place as usize)
                .cloned()
                .ok_or_else(|| Error::new("an array was lost on its way")),
            None => Ok(entry.unchecked_into::<Float64Array>().to_vec().into()),
        };
        self.last = message.iter().skip(1).map(array).collect::<Result<_, _>>()?;
        Numbers::put_back(self.last.clone(), || serde_wasm_bindgen::from_value(message.get(0)))
    }
}
