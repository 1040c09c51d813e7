//! Room for what crosses between Python and Rust.
//!
//! Rust aborts when a copy cannot be allocated, and PyO3 panics when an object cannot. So whatever
//! grows with the input is checked against the machine's room first, and fails as `MemoryError`.

use lamph::runtime::{BudgetVec, Purpose};
use lamph::{Context, DistanceMatrix, Halt};
use pyo3::prelude::*;

use crate::run::OrRaise;

pub(crate) const INPUT: Purpose =
    Purpose { what: "a copy of the input", remedy: "pass less at a time" };
pub(crate) const RESULT: Purpose = Purpose { what: "the result", remedy: "ask for less at a time" };

/// A number in a list: its object, its place, and the value that it is made from.
pub(crate) const NUMBER: usize = 48;

/// A short string, list or tuple, or an array apart from its entries, likewise.
pub(crate) const OBJECT: usize = 256;

/// Less than this is not worth a budget, which the quickest calls would notice.
const UNCHECKED: usize = 64 << 10;

/// Fails unless there is room for `count` items of `bytes` each.
pub(crate) fn admit(count: usize, bytes: usize, purpose: Purpose) -> PyResult<()> {
    match count.saturating_mul(bytes) {
        ..UNCHECKED => Ok(()),
        total => Context::default().admit(total, purpose).or_raise(),
    }
}

pub(crate) fn copied<T: Clone>(items: &[T]) -> Result<Vec<T>, Halt> {
    let mut copy = BudgetVec::new(INPUT, &Context::default());
    copy.extend_from_slice(items)?;
    Ok(copy.into_vec())
}

/// The matrix of a square array, which keeps a copy of one triangle.
pub(crate) fn square_matrix(
    values: &[f64],
    columns: usize,
    context: &Context,
) -> Result<DistanceMatrix, lamph::geometry::Error> {
    let _triangle = context.reserve(size_of_val(values) / 2, INPUT)?;
    DistanceMatrix::from_square(values, columns)
}

/// From a square array, or from one that is condensed as by SciPy's `pdist`.
pub(crate) fn any_matrix(
    values: &[f64],
    shape: &[usize],
    context: &Context,
) -> Result<DistanceMatrix, lamph::geometry::Error> {
    if let [_] = shape {
        let _triangle = context.reserve(size_of_val(values), INPUT)?;
        return DistanceMatrix::from_upper(values);
    }
    square_matrix(values, shape.last().copied().unwrap_or(0), context)
}

/// A sequence, extracted only if there is room for `BYTES` an item: its own, and what the call
/// goes on to keep for it.
pub(crate) struct Listed<T, const BYTES: usize = OBJECT>(pub(crate) Vec<T>);

impl<'py, T: FromPyObjectOwned<'py>, const BYTES: usize> FromPyObject<'_, 'py>
    for Listed<T, BYTES>
{
    type Error = PyErr;

    fn extract(sequence: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        // What has no length is no sequence, as extracting it will say.
        admit(sequence.len().unwrap_or(0), BYTES, INPUT)?;
        sequence.extract().map(Self)
    }
}

/// A sequence of numbers, with room for one more copy.
pub(crate) type Numbers<T> = Listed<T, 16>;
