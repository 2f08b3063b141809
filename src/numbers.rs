use std::{cell::RefCell, ops::Deref, sync::Arc};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

/// A shared, immutable run of numbers, in which NaN marks a missing value. Cloning copies nothing.
///
/// It serialises as a sequence, or within [`Numbers::set_aside`] as a mere index.
#[derive(Clone, Debug, Default)]
pub struct Numbers(Arc<Vec<f64>>);

#[derive(Default)]
struct SideTable {
    arrays: Vec<Numbers>,
    index_by_identity: FxHashMap<usize, usize>,
}

thread_local! {
    static SIDE_TABLE: RefCell<Option<SideTable>> = const { RefCell::new(None) };
}

impl Numbers {
    /// From the least value to the greatest; NaN if there are none.
    pub fn bounds(&self) -> std::ops::Range<f64> {
        self.iter().fold(f64::NAN..f64::NAN, |bounds, &value| bounds.start.min(value)..bounds.end.max(value))
    }

    /// The same for clones of one another, for as long as any of them lives.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// Runs a serialisation, and returns the distinct arrays that it met in place of writing them out.
    /// They can then travel as raw bytes, and stay shared on the other side.
    pub fn set_aside<T>(serialize: impl FnOnce() -> T) -> (T, Vec<Self>) {
        SIDE_TABLE.set(Some(SideTable::default()));
        (serialize(), SIDE_TABLE.take().unwrap_or_default().arrays)
    }

    /// Runs the deserialisation that undoes [`Self::set_aside`].
    pub fn put_back<T>(arrays: Vec<Self>, deserialize: impl FnOnce() -> T) -> T {
        SIDE_TABLE.set(Some(SideTable { arrays, ..SideTable::default() }));
        let value = deserialize();
        SIDE_TABLE.take();
        value
    }
}

impl Deref for Numbers {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.0
    }
}

impl From<Vec<f64>> for Numbers {
    fn from(values: Vec<f64>) -> Self {
        Self(Arc::new(values))
    }
}

impl FromIterator<f64> for Numbers {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        Vec::from_iter(values).into()
    }
}

/// Two missing values are equal, so that data with gaps equals itself.
impl PartialEq for Numbers {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&f64, &f64)| a == b || (a.is_nan() && b.is_nan());
        Arc::ptr_eq(&self.0, &other.0)
            || (self.len() == other.len() && self.iter().zip(other.iter()).all(same))
    }
}

impl Serialize for Numbers {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let index = SIDE_TABLE.with_borrow_mut(|table| {
            let SideTable { arrays, index_by_identity } = table.as_mut()?;
            Some(*index_by_identity.entry(self.identity()).or_insert_with(|| {
                arrays.push(self.clone());
                arrays.len() - 1
            }))
        });
        match index {
            Some(index) => serializer.serialize_u32(index as u32),
            None => serializer.collect_seq(self.iter()),
        }
    }
}

impl<'de> Deserialize<'de> for Numbers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if SIDE_TABLE.with_borrow(Option::is_none) {
            let values = Vec::<Option<f64>>::deserialize(deserializer)?;
            return Ok(values.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect());
        }
        let index = u32::deserialize(deserializer)? as usize;
        let array = SIDE_TABLE.with_borrow(|table| table.as_ref()?.arrays.get(index).cloned());
        array.ok_or_else(|| D::Error::custom(format_args!("array {index} is missing")))
    }
}
