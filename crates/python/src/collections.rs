//! Collections of diagrams or images, read in place.

use lamph::Bar;
use numpy::ndarray::Dimension;
use numpy::{PyArray, PyArray2, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::memory::{Listed, NUMBER};

/// A list of C-contiguous `k x 2` arrays, as `as_collection` makes.
pub(crate) struct Collection<'py>(Vec<Bound<'py, PyArray2<f64>>>);

// Derived, it would turn `MemoryError` into `TypeError`.
impl<'py> FromPyObject<'_, 'py> for Collection<'py> {
    type Error = PyErr;

    fn extract(list: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        list.extract().map(|arrays: Listed<_>| Self(arrays.0))
    }
}

fn are_bars(array: &Bound<'_, PyArray2<f64>>) -> bool {
    array.shape()[1] == 2 && array.is_c_contiguous() && array.data().is_aligned()
}

/// The entries of a C-contiguous array, with no tracked borrow.
///
/// One would cost more than vectorizing a small diagram, and they take quadratic time in all when
/// the items of a collection are views of one array.
///
/// The entries are read while the GIL is released, so the package's users must not write to or resize
/// an array, from another thread or a signal handler, until the call that was given it returns. NumPy
/// asks the same for its own functions. Nothing can enforce it: a read-only flag does not reach other
/// views of the memory, and a copy would double the largest inputs and could itself be raced.
#[expect(unsafe_code)]
pub(crate) fn entries_in_place<'a, D: Dimension>(
    array: &'a Bound<'_, PyArray<f64, D>>,
) -> PyResult<&'a [f64]> {
    if !(array.is_c_contiguous() && array.data().is_aligned()) {
        return Err(PyValueError::new_err("the array must be aligned and C-contiguous"));
    }
    // SAFETY: `array` keeps the entries alive, and the extension writes only to arrays that it has
    // just made, so no mutable borrow can overlap this one. That Python leaves them alone is the
    // promise above, which the package's documentation asks of its users.
    Ok(unsafe { array.as_slice() }?)
}

impl Collection<'_> {
    pub(crate) fn bar_count(&self) -> usize {
        self.0.iter().map(|array| array.shape()[0]).sum()
    }

    /// The bars of each diagram.
    pub(crate) fn slices(&self) -> PyResult<Vec<&[Bar]>> {
        let slices = self.0.iter().map(|array| match array.shape()[1] {
            2 => Ok(bytemuck::cast_slice(entries_in_place(array)?)),
            _ => Err(PyValueError::new_err("bars must be a k x 2 array")),
        });
        slices.collect()
    }
}

/// The indices of the items that cannot be part of a [`Collection`] as they are.
#[pyfunction]
fn needing_conversion(items: Listed<Bound<'_, PyAny>, NUMBER>) -> Vec<usize> {
    let Listed(items) = items;
    (0..items.len()).filter(|&index| !items[index].cast_exact().is_ok_and(are_bars)).collect()
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(needing_conversion, module)?)
}
