//! How a file was read, as a preview shows it. Its size does not grow with the file's.

use serde::{Deserialize, Serialize};

use super::options::{BelowLimit, Dash, DateOrder, Decimal, Layout, ReadOptions, Role, Separator};

/// The value taken for each option, and what came of it. An option with no bearing on the file is absent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    /// A workbook's sheets. A text file has none.
    pub sheets: Vec<String>,
    pub sheet: Option<String>,
    pub encoding: Option<String>,
    pub separator: Option<Separator>,
    pub first_line: u32,
    /// The line of the last row that was used.
    pub last_line: u32,
    pub header_rows: u32,
    pub layout: Layout,
    pub date_order: Option<DateOrder>,
    pub two_digit_years_from: Option<i32>,
    pub decimal: Decimal,
    /// The marks that were met and read as missing.
    pub missing: Vec<String>,
    pub dash: Option<Dash>,
    pub below_limit: Option<BelowLimit>,
    /// The file's first rows, then the table's, as text.
    pub preview: Vec<PreviewRow>,
    /// The first 200 columns.
    pub columns: Vec<ColumnReading>,
    pub column_count: u32,
    /// The rows of data that were used.
    pub row_count: u32,
    pub left_out: LeftOut,
    pub alternatives: Vec<Alternative>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct PreviewRow {
    pub line: u32,
    pub kind: RowKind,
    /// One for each of the reading's columns, at most. Long texts are cut short.
    pub cells: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum RowKind {
    Header,
    Data,
    LeftOut,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct ColumnReading {
    /// The first column is 1.
    pub column: u32,
    pub name: String,
    pub role: Role,
    /// Cells that were read in the column's role.
    pub read: u32,
    /// Cells that were blank, or marked as missing.
    pub missing: u32,
    pub unreadable: u32,
}

/// The rows and cells that went into no series. Blank ones do not count.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct LeftOut {
    pub rows: u32,
    pub cells: u32,
    /// The first 50 rows and the first 50 cells, in file order.
    pub examples: Vec<Omission>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct Omission {
    pub line: u32,
    /// Absent for a whole row.
    pub column: Option<u32>,
    pub text: String,
    pub reason: String,
}

/// Another reading that fits the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
pub struct Alternative {
    /// The words for a button: "Read dates month first".
    pub label: String,
    /// The kind of the note that explains the choice.
    pub note: String,
    /// The options that were given, with this one change.
    pub options: ReadOptions,
}
