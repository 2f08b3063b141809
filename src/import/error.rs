use crate::limits::OverLimit;
use crate::wording::grouped;

/// Why a file could not be read.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ImportError {
    #[error("the file is empty; choose one that holds a table")]
    Empty,
    /// The file is of a known kind that holds no table that terrace reads.
    #[error("this is {what}, which terrace does not read; {fix}")]
    Unsupported { what: &'static str, fix: &'static str },
    #[error("the workbook cannot be opened ({cause}); save it again as .xlsx or CSV")]
    Workbook { cause: String },
    #[error("a quote opens on line {line} and never closes; close it or remove it")]
    UnclosedQuote { line: u32 },
    #[error(
        "no column holds numbers: line {line} reads \"{text}\"; check the separator, the decimal mark and where the table starts"
    )]
    NoNumbers { line: u32, text: String },
    #[error(
        "no row has a readable date: line {line} reads \"{text}\"; check the date order and the columns' roles"
    )]
    NoDates { line: u32, text: String },
    #[error("line {line} has {} cells, and the limit is {}; put the times down a column", grouped(*cells), grouped(*most))]
    TooManyColumns { line: u32, cells: u64, most: u64 },
    #[error("{} tables stand side by side, and the limit is {}; give them one column of dates", grouped(*count), grouped(*most))]
    TooManyTables { count: u64, most: u64 },
    /// An option names something that the file lacks, or contradicts another.
    #[error("the option `{option}` cannot apply: {cause}")]
    Option { option: &'static str, cause: String },
    #[error("{0}; split the file, or leave out what you do not need")]
    TooLarge(#[from] OverLimit),
}

impl ImportError {
    pub(super) fn option(option: &'static str, cause: impl Into<String>) -> Self {
        Self::Option { option, cause: cause.into() }
    }
}
