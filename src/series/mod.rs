//! Series, their times, and how they line up on the target's bins.

mod align;
mod bins;
mod cadence;
pub mod calendar;
mod cycle;
mod framing;
mod panel;
mod transform;

use serde::{Deserialize, Serialize, Serializer, ser::SerializeStruct};

use crate::Numbers;
use crate::limits::{MAGNITUDE, OverLimit};
pub use align::Aligned;
pub use bins::Bins;
pub use cadence::Cadence;
pub use framing::{Anchor, Coarsening, Framing, Period, Summary};
pub use panel::{Column, Panel};
pub use transform::{Cycle, Growth, Input, Transform};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SeriesError {
    #[error("{name} has {times} times for {values} values")]
    TimeCount { name: String, times: usize, values: usize },
    #[error("{name}: times[{index}] is missing or is not a date in milliseconds")]
    Time { name: String, index: usize },
    #[error("{name}: times must ascend, but times[{index}] is earlier than the one before it")]
    Order { name: String, index: usize },
    #[error("{name}: values[{index}] is {value:e}, but values must be finite and below 1e100 in size")]
    Value { name: String, index: usize, value: f64 },
    #[error("{name} cannot be transformed: {needs}")]
    Transform { name: String, needs: &'static str },
    #[error("the target has no values")]
    EmptyTarget,
    /// Cropping or thinning left nothing.
    #[error("the target has no values in the chosen span and cadence")]
    EmptySpan,
    /// A calendar period was asked of an undated target, a count of points of a dated one, or a
    /// period no longer than the target's own.
    #[error("the target cannot be taken at that cadence: choose a coarser one that suits its dates")]
    Coarsening,
    #[error(transparent)]
    Limit(#[from] OverLimit),
}

/// Named values in time order, with or without their times.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Series {
    pub name: String,
    /// NaN marks a missing value.
    pub values: Numbers,
    /// Ascending milliseconds since 1970: the clock time as written, read as UTC. A time may repeat.
    #[serde(default)]
    pub times: Option<Numbers>,
}

/// Absent times are left out of text. A binary format goes by position, and needs every field.
impl Serialize for Series {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { name, values, times } = self;
        let with_times = times.is_some() || !serializer.is_human_readable();
        let mut fields = serializer.serialize_struct("Series", 2 + usize::from(with_times))?;
        fields.serialize_field("name", name)?;
        fields.serialize_field("values", values)?;
        if with_times {
            fields.serialize_field("times", times)?;
        }
        fields.end()
    }
}

impl Series {
    /// A series that lines up with others by position.
    pub fn undated(name: impl Into<String>, values: impl Into<Numbers>) -> Self {
        Self { name: name.into(), values: values.into(), times: None }
    }

    /// A series that lines up with others by the calendar.
    pub fn dated(name: impl Into<String>, times: impl Into<Numbers>, values: impl Into<Numbers>) -> Self {
        Self { name: name.into(), values: values.into(), times: Some(times.into()) }
    }

    pub fn cadence(&self) -> Option<Cadence> {
        self.times.as_deref().map(Cadence::infer)
    }

    /// From the first observed value to the last.
    pub fn observed_range(&self) -> std::ops::Range<usize> {
        observed_range(&self.values)
    }

    /// `role` names the series in an error.
    pub(crate) fn check(&self, role: &str) -> Result<(), SeriesError> {
        let name = || if self.name == role { role.to_owned() } else { format!("{role} ({})", self.name) };
        if let Some(index) = self.values.iter().position(|value| value.abs() > MAGNITUDE) {
            return Err(SeriesError::Value { name: name(), index, value: self.values[index] });
        }
        let Some(times) = &self.times else { return Ok(()) };
        if times.len() != self.values.len() {
            return Err(SeriesError::TimeCount {
                name: name(),
                times: times.len(),
                values: self.values.len(),
            });
        }
        if let Some(index) = times.iter().position(|time| time.is_nan() || time.abs() > calendar::FARTHEST) {
            return Err(SeriesError::Time { name: name(), index });
        }
        match times.windows(2).position(|pair| pair[1] < pair[0]) {
            Some(before) => Err(SeriesError::Order { name: name(), index: before + 1 }),
            None => Ok(()),
        }
    }
}

fn observed_range(values: &[f64]) -> std::ops::Range<usize> {
    let is_observed = |value: &f64| !value.is_nan();
    values.iter().position(is_observed).unwrap_or(0)
        ..values.iter().rposition(is_observed).map_or(0, |last| last + 1)
}
