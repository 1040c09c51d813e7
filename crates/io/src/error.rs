//! What can be wrong with a file.

use std::path::Path;

use lamph_persistence::BarFault;
use lamph_runtime::{Halt, MayHalt};

use crate::Lines;

/// A file that cannot be read, that can be read in two ways, or whose values are invalid.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {cause}", line.map_or_default(|line| format!(", line {line}")))]
#[non_exhaustive]
pub struct Error {
    /// The name of the [`Source`](crate::Source).
    pub file: String,
    /// The line, counting from 1, if one is at fault.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: Cause,
}

impl Error {
    pub(crate) fn in_file(path: &Path, cause: impl Into<Cause>) -> Self {
        Self { file: path.display().to_string(), line: None, cause: cause.into() }
    }
}

impl MayHalt for Error {
    fn halt(&self) -> Option<&Halt> {
        self.cause.halt()
    }
}

/// What is wrong with a file, and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the parts of the message, and are named as such")]
pub enum Cause {
    /// The system could not read the file.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file does not fit in the memory budget, or the work was cancelled.
    #[error(transparent)]
    Halt(#[from] Halt),
    /// The file passes one of the [`limits`](crate::limits).
    #[error("more than {limit} {unit}, which is the limit; split the data")]
    TooLarge { limit: usize, unit: &'static str },
    /// A folder has no file of the kinds that were looked for.
    #[error("there are no files that end in .{endings}; name others one by one")]
    NoFiles { endings: String },
    /// A name would stand for two diagrams.
    #[error("two diagrams are called {0:?}; remove or rename one")]
    SameName(String),
    /// A folder would be left with diagrams that cannot be compared.
    #[error(
        "its diagram {file} has {} and would stay beside the new ones, which have {}; write to \
         another folder, or delete the old diagrams",
        settings[0], settings[1]
    )]
    Leftover { file: String, settings: [String; 2] },
    /// A folder has diagrams that its record describes, and others that may have been made otherwise.
    #[error(
        "its folder has no record of it, as it has of {0}, so the two may have been made \
         differently; compute them together, or insist with `allow_mixed`"
    )]
    Unrecorded(String),
    /// The name of a file does not say how to write diagrams to it.
    #[error("{0}")]
    Destination(&'static str),
    /// The file is of another kind than the reader takes.
    #[error("this is {found}, but {wanted} is needed")]
    WrongContent { found: &'static str, wanted: &'static str },
    /// The file breaks the rules of its format.
    #[error("not a valid {format} file: {reason}")]
    Damaged { format: &'static str, reason: String },
    /// The file uses a feature that cannot be read.
    #[error("{found} cannot be read; {remedy}")]
    Unsupported { found: String, remedy: &'static str },
    /// There are no rows of numbers.
    #[error("the file is empty, or has no rows of numbers")]
    NoData,
    /// A quoted field does not end.
    #[error("a quote opens here and is not closed properly")]
    OpenQuote,
    /// A name has bytes that are not text in the file's encoding.
    #[error("{value:?} has bytes that are not text; save the file as UTF-8")]
    Encoding { value: String },
    /// A field that should hold a number is empty.
    #[error("{place} is empty; fill it in or remove the row")]
    Missing { place: String },
    /// A field holds something other than what is wanted there.
    #[error("{place} is {value:?}, which is not {wanted}; correct it or remove the row")]
    BadValue { place: String, value: String, wanted: &'static str },
    /// Both decimal marks are used.
    #[error("{value:?} has a different decimal mark from earlier numbers; use one throughout")]
    MixedDecimals { value: String },
    /// A number such as `1,234` has two readings.
    #[error(
        "{value:?} may have a decimal mark or a thousands separator; say which mark is decimal \
         with `decimal` point or `decimal` comma"
    )]
    AmbiguousDecimal { value: String },
    /// A row such as `3,05` may be one number or two.
    #[error(
        "{0:?} may be one number with a decimal comma; add `delimiter` semicolon if it is, or \
         `delimiter` comma if it is two"
    )]
    Halves(String),
    /// A row has the wrong number of values.
    #[error("{found} values where {expected} are expected; {remedy}")]
    Ragged { found: usize, expected: usize, remedy: &'static str },
    /// The first row, such as `0,1,…`, may be a header or data.
    #[error("this row {0}; add `header` yes to skip it, or `header` no if it is data")]
    AmbiguousHeader(&'static str),
    /// The first column, which counts the rows, may be an index or data.
    #[error(
        "the first column only counts the rows; use `columns` {without} to leave it out, or \
         `columns` {with} if it is data"
    )]
    AmbiguousIndex { without: String, with: String },
    /// The table seems to hold the points of several pictures.
    #[error(
        "column {0:?} has several values, whose points would be laid over each other; part them \
         with `group_by` {0:?}, choose one with `keep`, or insist with `pool`"
    )]
    Layers(String),
    /// A text is not a [`Condition`](crate::Condition).
    #[error("{text:?} is not {wanted}, such as type=CD8 or area>=20")]
    BadCondition { text: String, wanted: &'static str },
    /// A condition on the rows keeps none.
    #[error("no row has {condition}; {hint}")]
    NoMatch { condition: String, hint: String },
    /// A workbook has several sheets with data, or not the one that was asked for.
    #[error("{problem}; choose from {sheets} with `sheet`")]
    ChooseSheet { problem: String, sheets: String },
    /// A folder has files of two kinds, of which only one can be read.
    #[error("it has files such as {0} and {1}; say which to read with `points` or `image`")]
    MixedFolder(String, String),
    /// The vertices of an edge list may not be numbered from 0.
    #[error(
        "vertex 0 has no edge; add `numbering` from-1 or `numbering` names if there is no such \
         vertex, or `numbering` from-0 if it is isolated"
    )]
    AmbiguousNumbering,
    /// The last row has a name such as "Total".
    #[error("the last row is called {0:?}, so it seems to sum up the others; remove or rename it")]
    Totals(String),
    /// Nothing shows which columns to read.
    #[error(
        "cannot tell which columns to use, since {reason}; choose from {columns} with `columns`"
    )]
    ChooseColumns { reason: String, columns: String },
    /// A column that was asked for is absent, or its name is not unique.
    #[error("there is {problem} {name:?}; the columns are {columns}, or their numbers from 1")]
    BadColumn { name: String, problem: &'static str, columns: String },
    /// A cloud has no row in a table of metadata.
    #[error(
        "no row is for {name:?}: column {column:?} has names such as {examples}; add its row, or if \
         another column names the clouds, choose that with `on`"
    )]
    Unmatched { name: String, column: String, examples: String },
    /// A cloud has several rows there, which disagree.
    #[error("{name:?} has rows with {values}; keep one of them")]
    Conflict { name: String, values: String },
    /// Two columns there could name the clouds.
    #[error(
        "the columns {0} both hold the names of the clouds, and disagree; choose one with `on`"
    )]
    AmbiguousJoin(String),
    /// A matrix of distances is not square.
    #[error("the matrix is {rows} x {columns}, not square; for coordinates use `points`")]
    NotSquare { rows: usize, columns: usize },
    /// A list of distances has a gap, in the given field of a row.
    #[error("value {0} is missing; fill it in, or write inf for two points that are never joined")]
    NoDistance(usize),
    /// The number of values is not that of a triangle.
    #[error("{0} values, which is not n(n-1)/2 for any n; for a full matrix use `matrix`")]
    NotTriangular(usize),
    /// The distances seem to be in another layout than the one asked for.
    #[error("the values {0}")]
    WrongTriangle(&'static str),
    /// An array has the wrong number of axes.
    #[error("the array has shape {shape:?}, but {wanted}")]
    Shape { shape: Vec<usize>, wanted: &'static str },
    /// A table does not show itself to be a diagram.
    #[error("not a persistence diagram: {0}; compute the diagram of points first")]
    NotADiagram(&'static str),
    /// A table of bars has a column that may be their dimension.
    #[error("column {0:?} may be the homology dimension; call it dim if it is, or else remove it")]
    AmbiguousDimension(String),
    /// A bar is invalid.
    #[error(transparent)]
    Bar(#[from] BarFault),
    /// The values are not valid as points or as distances.
    #[error(transparent)]
    Geometry(lamph_geometry::Error),
    /// The edges are not valid as a filtration.
    #[error(transparent)]
    Filtration(lamph_filtrations::Error),
}

lamph_runtime::layer_error!(
    Cause,
    Geometry(lamph_geometry::Error) {},
    Filtration(lamph_filtrations::Error) { Geometry },
);

/// An [`Error`] that does not know its file yet.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) line: Option<usize>,
    pub(crate) cause: Cause,
}

impl Fault {
    /// What geometry found wrong with points or distances whose rows are on `lines`.
    pub(crate) fn in_rows(error: lamph_geometry::Error, lines: &Lines) -> Self {
        use lamph_geometry::Error::{
            Asymmetric, HugeCoordinate, NanDistance, NonFiniteCoordinate, NonzeroDiagonal,
        };
        let line = match error {
            NonFiniteCoordinate { row, .. }
            | HugeCoordinate { row, .. }
            | NonzeroDiagonal { index: row, .. }
            | NanDistance { row, .. }
            | Asymmetric { row, .. } => lines.get(row),
            _ => None,
        };
        Self { line, cause: error.into() }
    }

    pub(crate) fn in_file(self, file: String) -> Error {
        Error { file, line: self.line, cause: self.cause }
    }
}

impl Cause {
    pub(crate) fn at(self, line: usize) -> Fault {
        Fault { line: Some(line), cause: self }
    }

    pub(crate) fn damaged(format: &'static str, reason: impl ToString) -> Self {
        Self::Damaged { format, reason: reason.to_string() }
    }

    pub(crate) fn unsupported(found: impl Into<String>, remedy: &'static str) -> Self {
        Self::Unsupported { found: found.into(), remedy }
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

/// Some `names`, for a message.
pub(crate) fn list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const SHOWN: usize = 30;
    let mut names = names.into_iter();
    let shown = names.by_ref().take(SHOWN).map(|name| format!("{:?}", excerpt(name.as_ref())));
    let shown = shown.collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// The start of `text`, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    const CHARACTERS: usize = 40;
    match text.char_indices().nth(CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
