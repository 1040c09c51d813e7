//! To and from nalgebra's matrices, in which a row is a point.

use nalgebra::{DMatrix, Dim, Matrix, RawStorage};

use crate::{Dissimilarity, DistanceMatrix, Error, PointCloud};

fn row_major<R: Dim, C: Dim, S: RawStorage<f64, R, C>>(matrix: &Matrix<f64, R, C, S>) -> Vec<f64> {
    let mut values = Vec::with_capacity(matrix.len());
    for row in 0..matrix.nrows() {
        values.extend((0..matrix.ncols()).map(|column| matrix[(row, column)]));
    }
    values
}

/// A point for each row of any matrix or view, checked as by [`PointCloud::new`].
///
/// ```
/// use lamph_geometry::PointCloud;
/// use lamph_geometry::nalgebra::{DMatrix, Matrix3x2};
///
/// let matrix = Matrix3x2::new(0.0, 0.0, 3.0, 4.0, 3.0, 5.0);
/// let points = PointCloud::try_from(&matrix)?;
/// assert_eq!(points.point(1), [3.0, 4.0]);
/// assert_eq!(DMatrix::from(&points), matrix);
/// # Ok::<(), lamph_geometry::Error>(())
/// ```
impl<R: Dim, C: Dim, S: RawStorage<f64, R, C>> TryFrom<&Matrix<f64, R, C, S>> for PointCloud {
    type Error = Error;

    fn try_from(matrix: &Matrix<f64, R, C, S>) -> Result<Self, Error> {
        Self::new(row_major(matrix), matrix.ncols())
    }
}

/// The entries of any matrix or view, checked as by [`DistanceMatrix::from_square`].
impl<R: Dim, C: Dim, S: RawStorage<f64, R, C>> TryFrom<&Matrix<f64, R, C, S>> for DistanceMatrix {
    type Error = Error;

    fn try_from(matrix: &Matrix<f64, R, C, S>) -> Result<Self, Error> {
        Self::from_square(&row_major(matrix), matrix.ncols())
    }
}

/// A row for each point.
impl From<&PointCloud> for DMatrix<f64> {
    fn from(points: &PointCloud) -> Self {
        Self::from_row_slice(points.len(), points.dim(), points.coordinates())
    }
}

/// Both triangles, and the zero diagonal.
impl From<&DistanceMatrix> for DMatrix<f64> {
    fn from(matrix: &DistanceMatrix) -> Self {
        Self::from_fn(matrix.len(), matrix.len(), |i, j| matrix.get(i, j))
    }
}
