//! The coordinates of a data frame, by the rule for tables in files.

use lamph_io::{Cause, Column, ColumnKind, Coordinate, choose_coordinates};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// A [`ColumnKind`].
#[pyclass(frozen, eq, from_py_object, module = "lamph._lamph")]
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Empty,
    Text,
    Integers,
    Reals,
}

impl From<Kind> for ColumnKind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Empty => Self::Empty,
            Kind::Text => Self::Text,
            Kind::Integers => Self::Integers,
            Kind::Reals => Self::Reals,
        }
    }
}

/// For each coordinate, the two columns that it is midway between, which are mostly the same one.
/// `frame` is what messages call the frame.
#[pyfunction]
fn coordinate_columns(frame: &str, columns: Vec<(String, Kind)>) -> PyResult<Vec<(usize, usize)>> {
    let columns: Vec<_> =
        columns.into_iter().map(|(name, kind)| Column { name, kind: kind.into() }).collect();
    let chosen = choose_coordinates(&columns).map_err(|cause| {
        PyValueError::new_err(match cause {
            // The cause's own remedy is a setting of the readers, which a frame does not need.
            Cause::ChooseColumns { reason, columns } => format!(
                "cannot tell which columns of {frame} are coordinates, since {reason}; choose \
                 from {columns}, and pass df[[...]].to_numpy()"
            ),
            other => format!("{frame}: {other}"),
        })
    })?;
    let ends = |coordinate| match coordinate {
        Coordinate::Column(column) => (column, column),
        Coordinate::Midpoint(low, high) => (low, high),
    };
    Ok(chosen.into_iter().map(ends).collect())
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Kind>()?;
    module.add_function(wrap_pyfunction!(coordinate_columns, module)?)
}
