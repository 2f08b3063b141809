//! The overrides for each guess that the importer makes.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::ImportError;

/// How to read a file. Whatever is left unset is guessed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
#[serde(remote = "Self", default, rename_all = "camelCase", deny_unknown_fields)]
pub struct ReadOptions {
    /// The name of a workbook's sheet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// A label of the WHATWG Encoding Standard, such as "utf-8" or "windows-1252".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub separator: Option<Separator>,
    /// The line, or a sheet's row, on which the table starts, header included. The first is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_line: Option<u32>,
    /// The last line to read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_line: Option<u32>,
    /// How many rows the header has, not counting blank ones: 0 for none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header_rows: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
    /// The roles of some columns. The rest are guessed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<ColumnRole>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date_order: Option<DateOrder>,
    /// The earliest year that two digits can stand for: 1950 unless set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub two_digit_years_from: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decimal: Option<Decimal>,
    /// Marks for a missing value, beyond the usual words. Once set, no code such as -999 is guessed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dash: Option<Dash>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub below_limit: Option<BelowLimit>,
}

/// What is unset is left out of text. A binary format goes by position, and needs every field in order.
impl Serialize for ReadOptions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return Self::serialize(self, serializer);
        }
        #[rustfmt::skip]
        let Self {
            sheet, encoding, separator, first_line, last_line, header_rows, layout,
            columns, date_order, two_digit_years_from, decimal, missing, dash, below_limit,
        } = self;
        #[rustfmt::skip]
        let fields = (
            sheet, encoding, separator, first_line, last_line, header_rows, layout,
            columns, date_order, two_digit_years_from, decimal, missing, dash, below_limit,
        );
        fields.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for ReadOptions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}

impl ReadOptions {
    /// These options, with one column's role set.
    pub fn with_role(mut self, column: u32, role: Role) -> Self {
        self.columns.retain(|set| set.column != column);
        self.columns.push(ColumnRole { column, role });
        self
    }

    /// Refuses values that no file could honour.
    pub(super) fn check(&self) -> Result<(), ImportError> {
        if self.first_line == Some(0) {
            return Err(ImportError::option("firstLine", "lines are counted from 1"));
        }
        if self.last_line.is_some_and(|last| last < self.first_line.unwrap_or(1)) {
            return Err(ImportError::option("lastLine", "it comes before the first line"));
        }
        if self.two_digit_years_from.is_some_and(|year| !(1000..=2900).contains(&year)) {
            return Err(ImportError::option("twoDigitYearsFrom", "it must be a year from 1000 to 2900"));
        }
        if self.dash == Some(Dash::Zero) && self.missing.iter().flatten().any(|mark| mark == "-") {
            return Err(ImportError::option("dash", "\"-\" is also among the marks for a missing value"));
        }
        Ok(())
    }

    /// The role set for the column at `index`, counted from 0.
    pub(super) fn role_at(&self, index: usize) -> Option<Role> {
        self.columns.iter().find(|set| set.column as usize == index + 1).map(|set| set.role)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Separator {
    Comma,
    Semicolon,
    Tab,
    Pipe,
    /// Runs of spaces and tabs.
    Spaces,
    /// Each line is one cell.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Layout {
    /// Each column of numbers is a series.
    Wide,
    /// Key columns say which series a row belongs to.
    Long,
    /// Each row is a series, and the header holds the times.
    Across,
    /// A cell's time comes partly from its row and partly from its column, as in years by months.
    Grid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
#[serde(deny_unknown_fields)]
pub struct ColumnRole {
    /// The first column is 1.
    pub column: u32,
    pub role: Role,
}

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Value,
    /// Labels that tell series apart.
    Key,
    Ignore,
    /// A date or a period, with or without a clock time.
    Date,
    /// A spreadsheet's count of days from 1900.
    SerialDate,
    /// Seconds, or milli-, micro- or nanoseconds, since 1970.
    UnixTime,
    /// A year with a fraction.
    DecimalYear,
    /// A year and a quarter's number in one cell: 2024.3.
    YearQuarter,
    /// A year and a month as a decimal: 2024.01, and 2024.1 for October.
    YearMonth,
    /// A year and an ISO week's number in one cell: 202453.
    YearWeek,
    Year,
    Quarter,
    Month,
    /// An ISO week of the year.
    Week,
    Day,
    DayOfYear,
    /// A time of day, such as 14:30.
    Clock,
    Hour,
    Minute,
    Second,
}

impl Role {
    /// Whether the column gives all or part of a row's time.
    pub fn is_time(self) -> bool {
        !matches!(self, Self::Value | Self::Key | Self::Ignore)
    }

    /// Whether the column gives a time with no help from another.
    pub(super) fn is_whole_time(self) -> bool {
        matches!(
            self,
            Self::Date
                | Self::SerialDate
                | Self::UnixTime
                | Self::DecimalYear
                | Self::YearQuarter
                | Self::YearMonth
                | Self::YearWeek
                | Self::Year
        )
    }
}

/// How to read a date such as 01/02/03. One that starts with a four-digit year needs no order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
    YearFirst,
}

/// The decimal mark. The other of the two may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Decimal {
    Point,
    Comma,
}

/// What a lone "-" stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Dash {
    Missing,
    Zero,
}

/// The number used for a cell such as "<1".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "js-api", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum BelowLimit {
    #[default]
    Half,
    Zero,
    Limit,
    Missing,
}
