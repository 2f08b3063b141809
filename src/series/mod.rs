//! Series, their times, and how they line up on the target's bins.

mod cadence;
pub mod calendar;

use serde::{Deserialize, Serialize};

use crate::Numbers;
pub use cadence::Cadence;

/// Named values in time order, with or without their times.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct Series {
    pub name: String,
    /// NaN marks a missing value.
    #[cfg_attr(feature = "js-api", tsify(type = "Float64Array"))]
    pub values: Numbers,
    /// Ascending milliseconds since 1970: the clock time as written, read as UTC. A time may repeat.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "js-api", tsify(type = "Float64Array"))]
    pub times: Option<Numbers>,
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
}
