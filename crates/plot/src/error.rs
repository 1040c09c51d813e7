//! What can go wrong in drawing.

use lamph::geometry::{self, Halt, MayHalt};

/// Data that does not fit together, or a figure that could not be rendered.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Error {
    #[error("there are {found} {what}; give {expected}")]
    Count { what: &'static str, found: usize, expected: usize },
    #[error("an outline uses row {row}, but there are {points} points; count rows from 0")]
    RowOutOfRange { row: usize, points: usize },
    #[error("the figure could not be rendered as PNG: {0}; save it as SVG")]
    Render(String),
    #[error(
        "a filter function is drawn in the plane, and the points have {0} coordinates; give two"
    )]
    NotPlanar(usize),
    #[error(transparent)]
    Compute(#[from] lamph::Error),
}

impl From<geometry::Error> for Error {
    fn from(error: geometry::Error) -> Self {
        Self::Compute(error.into())
    }
}

impl MayHalt for Error {
    fn halt(&self) -> Option<&Halt> {
        match self {
            Self::Compute(error) => error.halt(),
            _ => None,
        }
    }
}

pub(crate) fn check_count(what: &'static str, found: usize, expected: usize) -> Result<(), Error> {
    if found == expected { Ok(()) } else { Err(Error::Count { what, found, expected }) }
}
