//! What can go wrong in this layer.

use lamph_runtime::Halt;

use crate::PointCloud;

/// An input that this crate refuses, or a computation that was halted. Indices count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names of the fields say what they are")]
pub enum Error {
    /// A cloud, matrix, dissimilarity or selection is empty.
    #[error("there are no points; give at least one")]
    NoPoints,
    /// The points have dimension 0.
    #[error("the points have no coordinates; give at least one column")]
    NoCoordinates,
    /// There are more than [`PointCloud::MAX_LEN`] points.
    #[error("{n} points are more than the limit of {}; subsample them", PointCloud::MAX_LEN)]
    TooManyPoints { n: usize },
    /// The values end in the middle of a row.
    #[error("{len} values do not fill rows of length {width}; check the shape")]
    PartialRow { len: usize, width: usize },
    /// A row is not as long as the first.
    #[error("row {row} has length {len} instead of {expected}; give every row the same length")]
    RaggedRow { row: usize, len: usize, expected: usize },
    /// A coordinate is NaN or infinite.
    #[error(
        "row {row} has the non-finite coordinate {value} in column {column}; remove or fill in that point"
    )]
    NonFiniteCoordinate { row: usize, column: usize, value: f64 },
    /// A coordinate is so large that distances could overflow.
    #[error(
        "row {row} has the coordinate {value:e} in column {column}, beyond the limit of 1e300; rescale the points"
    )]
    HugeCoordinate { row: usize, column: usize, value: f64 },
    /// Two clouds lie in spaces of different dimensions.
    #[error(
        "points of dimension {left} and {right} cannot be compared; give both the same columns"
    )]
    DimensionMismatch { left: usize, right: usize },
    /// The points vary in too many coordinates to be triangulated.
    #[error(
        "the points have {0} dimensions, but a Delaunay triangulation, and so the alpha filtration, takes at most 3; use the rips filtration"
    )]
    TooManyAxes(usize),
    /// A chosen row does not exist.
    #[error("row {row} is out of range for {n} points; count rows from 0")]
    RowOutOfRange { row: usize, n: usize },
    /// A distance matrix has more rows than columns, or fewer.
    #[error(
        "the matrix is not square: its shape is {rows} x {columns}; if its rows are points, pass them as points"
    )]
    NotSquare { rows: usize, columns: usize },
    /// No triangle of a matrix has this many entries.
    #[error(
        "the length {len} is not n(n-1)/2 for any n; give one triangle of the matrix without its diagonal"
    )]
    NotTriangular { len: usize },
    /// A point is at a distance from itself.
    #[error("the diagonal entry ({index},{index}) is {value}, not 0; {}", diagonal_remedy(*value))]
    NonzeroDiagonal { index: usize, value: f64 },
    /// A dissimilarity is NaN.
    #[error("the entry ({row},{column}) is NaN; use inf for a missing edge")]
    NanDistance { row: usize, column: usize },
    /// A dissimilarity is negative, where it must be a length.
    #[error(
        "the entry ({row},{column}) is {value}, but distances are needed; give entries of at least 0"
    )]
    NegativeDistance { row: usize, column: usize, value: f64 },
    /// Mirror entries of a matrix differ by more than rounding.
    #[error(
        "the matrix is not symmetric: ({column},{row})={upper} but ({row},{column})={lower}; give both one value, such as the larger, or fill only one triangle"
    )]
    Asymmetric { row: usize, column: usize, lower: f64, upper: f64 },
    /// The number of neighbours is 0, or more than there are points.
    #[error("k = {k} neighbours cannot be found among {n} points; choose k from 1 to {n}")]
    NeighbourCount { k: usize, n: usize },
    /// A distance is infinite, where all must be finite.
    #[error(
        "the distance ({row},{column}) is infinite, which no map can show; leave out one of the two"
    )]
    InfiniteDistance { row: usize, column: usize },
    /// A map is to have no axes, or more than the points can fill.
    #[error("{n} points cannot be mapped in {dim} dimensions; choose 2 or 3")]
    MapDimension { dim: usize, n: usize },
    /// A sample of no points was asked for.
    #[error("landmarks = 0 leaves no points; give at least 1, or a few thousand for a large cloud")]
    NoLandmarks,
    /// The work was cancelled, or ran out of memory.
    #[error(transparent)]
    Halt(#[from] Halt),
}

fn diagonal_remedy(value: f64) -> &'static str {
    // A point is more like itself than this by any measure of similarity in use.
    const SMALL: f64 = 0.01;
    if !value.is_finite() {
        "write 0 on the diagonal"
    } else if value.abs() < SMALL {
        "write 0 on the diagonal if that is an error of rounding, and pass vertex values separately"
    } else {
        "give distances, not similarities, and pass vertex values separately"
    }
}

lamph_runtime::layer_error!(Error);
