//! Plain geometry.

use lamph::geometry::classical_mds;
use numpy::PyUntypedArrayMethods;
use pyo3::prelude::*;

use crate::arrays::{NewTable, Table, cloud, entries, transposed};
use crate::memory::square_matrix;
use crate::options::whole;
use crate::run::{OrRaise, run};

#[pyfunction]
fn hausdorff(a: Table<'_>, b: Table<'_>) -> PyResult<f64> {
    let (py, a, b) = (a.py(), cloud(&a)?, cloud(&b)?);
    run(py, false, None, |context| lamph::geometry::hausdorff(&a, &b, context))?.or_raise()
}

/// A column for each point.
#[pyfunction]
fn mds<'py>(matrix: Table<'py>, dim: &Bound<'py, PyAny>) -> PyResult<NewTable<'py>> {
    let (py, dim) = (matrix.py(), whole("dim", dim)?);
    let (values, columns) = (entries(&matrix)?, matrix.shape()[1]);
    Ok(transposed(
        py,
        run(py, false, None, |context| {
            classical_mds(&square_matrix(values, columns, context)?, dim, context)
        })?
        .or_raise()?,
    ))
}

#[pyfunction]
fn resembles_distances(table: Table<'_>) -> PyResult<bool> {
    Ok(lamph::geometry::resembles_distances(entries(&table)?, table.shape()[1]))
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(hausdorff, module)?)?;
    module.add_function(wrap_pyfunction!(resembles_distances, module)?)?;
    module.add_function(wrap_pyfunction!(mds, module)?)
}
