use serde::{Deserialize, Serialize};

/// Something that the user should know about how their data was read or used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct Note {
    /// A stable, kebab-case name for programs to match on.
    pub kind: String,
    /// A whole sentence for people to read.
    pub message: String,
}

impl Note {
    pub fn new(kind: &str, message: impl Into<String>) -> Self {
        Self { kind: kind.to_owned(), message: message.into() }
    }
}
