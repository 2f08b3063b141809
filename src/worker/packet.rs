//! A value on its way to another thread.

use std::cell::RefCell;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned, de::Error};
use web_sys::Blob;

use crate::Numbers;

const INTRICATE_BYTES: usize = 200_000;

/// Both ends are of one build, so the body needs no names and no version. Its bulk lies beside it.
#[derive(Clone, Default)]
pub struct Packet {
    pub(super) body: Vec<u8>,
    pub(super) arrays: Vec<Numbers>,
    pub(super) blobs: Vec<Blob>,
}

/// A blob in a packet. Posting one copies none of its bytes.
pub struct Attached(pub Blob);

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("a message between the page and its worker was garbled")]
pub struct Garbled;

thread_local! {
    static BLOBS: RefCell<Vec<Blob>> = const { RefCell::new(Vec::new()) };
}

impl Packet {
    /// A value that cannot be written gives a packet that cannot be opened.
    pub fn of(value: &impl Serialize) -> Self {
        let (body, arrays) = Numbers::set_aside(|| postcard::to_allocvec(value).unwrap_or_default());
        Self { body, arrays, blobs: BLOBS.take() }
    }

    /// Whether opening it is work enough for one task.
    pub fn is_intricate(&self) -> bool {
        self.body.len() > INTRICATE_BYTES
    }

    /// The value that the packet starts with.
    pub fn open<T: DeserializeOwned>(&self) -> Result<T, Garbled> {
        BLOBS.set(self.blobs.clone());
        let value = Numbers::put_back(self.arrays.clone(), || postcard::from_bytes(&self.body));
        BLOBS.take();
        value.map_err(|_| Garbled)
    }
}

impl Serialize for Attached {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let place = BLOBS.with_borrow_mut(|blobs| {
            blobs.push(self.0.clone());
            blobs.len() - 1
        });
        place.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Attached {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let place = usize::deserialize(deserializer)?;
        BLOBS
            .with_borrow(|blobs| blobs.get(place).cloned())
            .map(Self)
            .ok_or_else(|| D::Error::custom(Garbled))
    }
}
