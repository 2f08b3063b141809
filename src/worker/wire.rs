//! Packets as messages: the body, a layout, one buffer of numbers, and then any blobs.

use js_sys::{Array, Float64Array, Int32Array, Uint8Array};
use rustc_hash::FxHashMap;
use wasm_bindgen::prelude::*;

use super::{Garbled, Packet};
use crate::Numbers;

/// Copying this many numbers into fresh memory takes a few milliseconds.
const BETWEEN_PAUSES: usize = 1 << 18;
/// Besides its numbers, an array costs as much as this many.
const ARRAY_COST: usize = 64;

/// One end of a one-way channel. An array that was in the message before crosses as its place there,
/// so a slider's request does not carry the data again.
///
/// In the layout, an array is its length or, if it is known, the complement of its place.
#[derive(Default)]
pub struct Wire {
    last: Vec<Numbers>,
}

/// Breaks a long copy up, and parts it from the work before and after, so that the page can do other
/// things in between. A short one is not held up.
struct Pacer<P> {
    pause: P,
    is_long: bool,
    copied: usize,
}

impl<P: AsyncFn()> Pacer<P> {
    async fn start(layout: &[i32], pause: P) -> Self {
        let cost: usize =
            layout.iter().flat_map(|&entry| usize::try_from(entry)).map(|length| length + ARRAY_COST).sum();
        let pacer = Self { pause, is_long: cost >= BETWEEN_PAUSES, copied: 0 };
        pacer.pause().await;
        pacer
    }

    async fn pause(&self) {
        if self.is_long {
            (self.pause)().await;
        }
    }

    async fn count(&mut self, numbers: usize) {
        self.copied += numbers + ARRAY_COST;
        if self.copied >= BETWEEN_PAUSES {
            self.copied = 0;
            self.pause().await;
        }
    }
}

impl Wire {
    /// The message, and the buffers to transfer with it.
    pub async fn pack(&mut self, packet: &Packet, pause: impl AsyncFn()) -> (Array, Array) {
        let known: FxHashMap<usize, i32> = self.last.iter().map(Numbers::identity).zip(0..).collect();
        let entry = |array: &Numbers| known.get(&array.identity()).map_or(array.len() as i32, |place| !place);
        let layout: Vec<i32> = packet.arrays.iter().map(entry).collect();
        let (mut pacer, mut start) = (Pacer::start(&layout, pause).await, 0);
        let numbers = Float64Array::new_with_length(layout.iter().map(|&entry| entry.max(0) as u32).sum());
        for (array, _) in packet.arrays.iter().zip(&layout).filter(|(_, entry)| **entry > 0) {
            for run in array.chunks(BETWEEN_PAUSES) {
                let end = start + run.len() as u32;
                numbers.subarray(start, end).copy_from(run);
                start = end;
                pacer.count(run.len()).await;
            }
        }
        self.last = packet.arrays.clone();
        let message = Array::of3(&Uint8Array::from(&*packet.body), &Int32Array::from(&*layout), &numbers);
        packet.blobs.iter().for_each(|blob| _ = message.push(blob));
        (message, Array::of1(&numbers.buffer()))
    }

    pub async fn unpack(&mut self, message: JsValue, pause: impl AsyncFn()) -> Result<Packet, Garbled> {
        let message: Array = message.dyn_into().map_err(|_| Garbled)?;
        let numbers: Float64Array = message.get(2).unchecked_into();
        let layout = message.get(1).unchecked_into::<Int32Array>().to_vec();
        let (mut arrays, mut pacer, mut start) = (Vec::new(), Pacer::start(&layout, pause).await, 0);
        let zeros = vec![0.0; BETWEEN_PAUSES.min(numbers.length() as usize)];
        for entry in layout {
            let Ok(length) = usize::try_from(entry) else {
                arrays.push(self.last.get(!entry as usize).ok_or(Garbled)?.clone());
                continue;
            };
            // Filled as it goes, since even zeroing it all at once would be a long task.
            let mut values = Vec::with_capacity(length);
            while values.len() < length {
                let (filled, count) = (values.len(), BETWEEN_PAUSES.min(length - values.len()));
                values.extend_from_slice(&zeros[..count]);
                numbers.subarray(start, start + count as u32).copy_to(&mut values[filled..]);
                start += count as u32;
                pacer.count(count).await;
            }
            arrays.push(values.into());
        }
        pacer.pause().await;
        self.last = arrays.clone();
        let blobs = message.iter().skip(3).map(JsCast::unchecked_into).collect();
        Ok(Packet { body: message.get(0).unchecked_into::<Uint8Array>().to_vec(), arrays, blobs })
    }
}
