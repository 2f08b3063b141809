use std::{ops::Deref, sync::Arc};

/// A shared, immutable run of numbers, in which NaN marks a missing value. Cloning copies nothing.
#[derive(Clone, Debug, Default)]
pub struct Numbers(Arc<Vec<f64>>);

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
        Arc::ptr_eq(&self.0, &other.0) || (self.len() == other.len() && self.iter().zip(other.iter()).all(same))
    }
}

// In a browser these cross as typed arrays instead: see `js::arrays`.
#[cfg(not(all(feature = "js", target_arch = "wasm32")))]
mod as_sequence {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    impl Serialize for super::Numbers {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(self.iter())
        }
    }

    impl<'de> Deserialize<'de> for super::Numbers {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let values = Vec::<Option<f64>>::deserialize(deserializer)?;
            Ok(values.into_iter().map(|value| value.unwrap_or(f64::NAN)).collect())
        }
    }
}
