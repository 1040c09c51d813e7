//! Between NumPy arrays and lamph's types.

use lamph::geometry::internal::padded;
use lamph::{MayHalt, PointCloud};
use nalgebra::DMatrix;
use numpy::ndarray::{Array2, Dimension, ShapeBuilder};
use numpy::{IntoPyArray, PyArray2, PyReadonlyArray, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::memory::{INPUT, admit, copied};
use crate::run::{OrRaise, exception};

pub(crate) type Table<'py> = PyReadonlyArray2<'py, f64>;
pub(crate) type NewTable<'py> = Bound<'py, PyArray2<f64>>;

/// The entries in row order. `as_slice` alone would also accept a Fortran array, in column order.
///
/// The borrow holds off Rust only: Python must keep the promise of
/// [`entries_in_place`](crate::collections::entries_in_place).
pub(crate) fn entries<'a, D: Dimension>(
    table: &'a PyReadonlyArray<'_, f64, D>,
) -> PyResult<&'a [f64]> {
    match table.is_c_contiguous() {
        true => Ok(table.as_slice()?),
        false => Err(PyValueError::new_err("the array must be C-contiguous")),
    }
}

/// The cloud with a point in each row of an array of this shape.
pub(crate) fn points(values: &[f64], shape: &[usize]) -> Result<PointCloud, lamph::Error> {
    // With no rows, it is the points that are missing, whatever the columns.
    let dim = if shape.first() == Some(&0) { 1 } else { shape.last().copied().unwrap_or(0) };
    Ok(PointCloud::new(copied(values)?, dim)?)
}

pub(crate) fn cloud(table: &Table<'_>) -> PyResult<PointCloud> {
    points(entries(table)?, table.shape()).or_raise()
}

/// Fails unless there is room for clouds of all these shapes, each of which may be too small to check.
pub(crate) fn admit_clouds<'a>(shapes: impl Iterator<Item = &'a [usize]>) -> PyResult<()> {
    // A cloud keeps its points by row, and again in whole panels.
    let values = |shape: &[usize]| match *shape {
        [n, dim] => (n + padded(n)).saturating_mul(dim),
        _ => 0,
    };
    admit(shapes.map(values).fold(0, usize::saturating_add), size_of::<f64>(), INPUT)
}

pub(crate) fn clouds(tables: &[Table<'_>]) -> PyResult<Vec<PointCloud>> {
    admit_clouds(tables.iter().map(|table| table.shape()))?;
    let named = |(index, table): (usize, &Table<'_>)| {
        let cloud = points(entries(table)?, table.shape());
        cloud.map_err(|error| exception(error.halt(), format!("cloud {index}: {error}")))
    };
    tables.iter().enumerate().map(named).collect()
}

/// An array of `rows x columns` from its entries in row order.
pub(crate) fn table(
    py: Python<'_>,
    entries: Vec<f64>,
    rows: usize,
    columns: usize,
) -> NewTable<'_> {
    Array2::from_shape_vec((rows, columns), entries)
        .expect("the entries fill the shape")
        .into_pyarray(py)
}

/// A matrix as it is, in Fortran order, since any other would cost a copy.
pub(crate) fn by_columns(py: Python<'_>, matrix: DMatrix<f64>) -> NewTable<'_> {
    Array2::from_shape_vec(matrix.shape().f(), matrix.data.into())
        .expect("the entries fill the shape")
        .into_pyarray(py)
}

/// The transpose of a matrix, which costs no copy, since nalgebra stores columns.
pub(crate) fn transposed(py: Python<'_>, matrix: DMatrix<f64>) -> NewTable<'_> {
    let (rows, columns) = matrix.shape();
    table(py, matrix.data.into(), columns, rows)
}
