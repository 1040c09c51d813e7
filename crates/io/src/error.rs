//! What can be wrong with a file.

use lamph_persistence::BarFault;
use lamph_runtime::{Halt, MayHalt};

/// A file that cannot be read, or that can be read in two ways.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {cause}", line.map_or(String::new(), |line| format!(", line {line}")))]
pub struct Error {
    /// The name of the [`Source`](crate::Source).
    pub file: String,
    /// The line, counting from 1, if one is at fault.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: Cause,
}

impl MayHalt for Error {
    fn halt(&self) -> Option<&Halt> {
        match &self.cause {
            Cause::Halt(halt) => Some(halt),
            _ => None,
        }
    }
}

/// What is wrong with a file, and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Cause {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Halt(#[from] Halt),
    #[error("more than {limit} {unit}, which is the limit; split the data")]
    TooLarge { limit: usize, unit: &'static str },
    #[error("this is {found}, but {wanted} is needed")]
    WrongContent { found: &'static str, wanted: &'static str },
    #[error("not a valid {format} file: {reason}")]
    Damaged { format: &'static str, reason: String },
    #[error("{found} cannot be read; {remedy}")]
    Unsupported { found: String, remedy: &'static str },
    #[error("the file is empty, or has no rows of numbers")]
    NoData,
    #[error("a quote opens here and is not closed properly")]
    OpenQuote,
    #[error("{value:?} is not UTF-8 text; save the file as UTF-8")]
    Encoding { value: String },
    #[error("{place} is empty; fill it in or remove the row")]
    Missing { place: String },
    #[error("{place} is {value:?}, which is not {wanted}; correct it or remove the row")]
    BadValue { place: String, value: String, wanted: &'static str },
    #[error("{value:?} has a different decimal mark from earlier numbers; use one throughout")]
    MixedDecimals { value: String },
    #[error(
        "{value:?} may have a decimal mark or a thousands separator; say which mark is decimal \
         with --decimal point or --decimal comma"
    )]
    AmbiguousDecimal { value: String },
    #[error(
        "{0:?} may be one number with a decimal comma; add --delimiter semicolon if it is, or \
         --delimiter comma if it is two"
    )]
    Halves(String),
    #[error("{found} values where {expected} are expected; {remedy}")]
    Ragged { found: usize, expected: usize, remedy: &'static str },
    #[error(
        "this row only counts the columns, as the header that pandas writes does; add --header yes \
         to skip it, or --header no if it is data"
    )]
    AmbiguousHeader,
    #[error(
        "the first column only counts the rows; use --columns {without} to leave it out, or \
         --columns {with} if it is data"
    )]
    AmbiguousIndex { without: String, with: String },
    #[error("the last row is called {0:?}, so it seems to sum up the others; remove or rename it")]
    Totals(String),
    #[error(
        "cannot tell which columns to use, since {reason}; choose from {columns} with --columns"
    )]
    ChooseColumns { reason: String, columns: String },
    #[error("there is {problem} {name:?}; the columns are {columns}, or their numbers from 1")]
    BadColumn { name: String, problem: &'static str, columns: String },
    #[error("the matrix is {rows} x {columns}, not square; for coordinates use --input points")]
    NotSquare { rows: usize, columns: usize },
    #[error("{0} values, which is not n(n-1)/2 for any n; for a full matrix use --input matrix")]
    NotTriangular(usize),
    #[error("the values {0}")]
    WrongTriangle(&'static str),
    #[error("the array has shape {shape:?}, but {wanted}")]
    Shape { shape: Vec<usize>, wanted: &'static str },
    #[error("not a persistence diagram: {0}; `lamph diagram` makes one from points")]
    NotADiagram(&'static str),
    #[error(transparent)]
    Bar(#[from] BarFault),
}

/// An [`Error`] that does not know its file yet.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) line: Option<usize>,
    pub(crate) cause: Cause,
}

impl Cause {
    pub(crate) fn at(self, line: usize) -> Fault {
        Fault { line: Some(line), cause: self }
    }

    pub(crate) fn damaged(format: &'static str, reason: impl ToString) -> Self {
        Self::Damaged { format, reason: reason.to_string() }
    }

    pub(crate) fn bad_value(place: String, value: &str, wanted: &'static str) -> Self {
        match value {
            "" => Self::Missing { place },
            _ => Self::BadValue { place, value: excerpt(value), wanted },
        }
    }
}

impl<C: Into<Cause>> From<C> for Fault {
    fn from(cause: C) -> Self {
        Self { line: None, cause: cause.into() }
    }
}

/// The start of `text`, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
