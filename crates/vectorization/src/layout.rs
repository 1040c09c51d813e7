//! What each entry of a vector stands for.

use crate::cells::HistogramGrid;
use crate::grid::{Bins, Grid};

/// The shape and axes of a vectorizer's output.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout<'a> {
    /// Functions sampled on one grid, one after another: a Betti curve, a silhouette, or the
    /// layers of a landscape from the highest down.
    Curves {
        /// How many functions.
        layers: usize,
        /// Where each is sampled.
        grid: &'a Grid,
    },
    /// Rows of pixels from the lowest persistence up: the pixel of birth bin `i` and persistence
    /// bin `j` is entry `j * birth.count() + i`.
    Image {
        /// The horizontal axis.
        birth: &'a Bins,
        /// The vertical axis.
        persistence: &'a Bins,
    },
    /// Rows of cells from the lowest death up, then the diagonal cell.
    Histogram(&'a HistogramGrid),
    /// A single number.
    Scalar,
}

impl Layout<'_> {
    /// The length of a vector.
    pub fn features(&self) -> usize {
        match self {
            Self::Curves { layers, grid } => layers * grid.values().len(),
            Self::Image { birth, persistence } => birth.count() * persistence.count(),
            Self::Histogram(grid) => grid.diagonal() + 1,
            Self::Scalar => 1,
        }
    }
}
