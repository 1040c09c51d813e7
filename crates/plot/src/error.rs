//! What can go wrong in drawing.

use lamph_runtime::Halt;

/// Data that does not fit together, or a figure that could not be rendered.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum Error {
    /// A list is not as long as what it describes.
    #[error("there are {found} {what}; give {expected}")]
    Count { what: &'static str, found: usize, expected: usize },
    /// An outline passes through a point that is not there.
    #[error("an outline uses row {row}, but there are {points} points; count rows from 0")]
    RowOutOfRange { row: usize, points: usize },
    /// The PNG could not be made.
    #[error("the figure could not be rendered as PNG: {0}; save it as SVG")]
    Render(String),
    /// A function was to be drawn behind points that are not in the plane.
    #[error(
        "a filter function is drawn in the plane, and the points have {0} coordinates; give two"
    )]
    NotPlanar(usize),
    /// From [`lamph_geometry`].
    #[error(transparent)]
    Geometry(lamph_geometry::Error),
    /// The work was cancelled, or ran out of memory.
    #[error(transparent)]
    Halt(#[from] Halt),
}

lamph_runtime::layer_error!(Error, Geometry(lamph_geometry::Error) {});

pub(crate) fn check_count(what: &'static str, found: usize, expected: usize) -> Result<(), Error> {
    (found == expected).ok_or(Error::Count { what, found, expected })
}
