//! The checks on vertex values.

use lamph_runtime::{Context, Halt, Purpose, Reservation};

use crate::{EdgeValues, Error};

pub(crate) fn checked_vertices(values: &[f64], n: usize) -> Result<Vec<f64>, Error> {
    if values.len() != n {
        return Err(Error::VertexCount { len: values.len(), n });
    }
    match values.iter().position(|value| !value.is_finite()) {
        Some(vertex) => Err(Error::VertexValue { vertex, value: values[vertex] }),
        None => Ok(values.iter().map(|value| value + 0.0).collect()),
    }
}

pub(crate) fn check_face(a: usize, b: usize, value: f64, vertices: &[f64]) -> Result<(), Error> {
    let vertex_value = vertices[a].max(vertices[b]);
    (value >= vertex_value).ok_or(Error::EdgeBeforeVertex { a, b, value, vertex_value })
}

impl EdgeValues {
    /// Room for what the edge values of `n` vertices keep in plain vectors while they are built:
    /// vertex values, scales and an order, and a copy of each.
    ///
    /// # Errors
    ///
    /// [`Halt::OutOfMemory`], if that would pass the budget.
    pub fn reserve(n: usize, context: &Context) -> Result<Reservation, Halt> {
        const VERTICES: Purpose = Purpose { what: "the vertices", remedy: "subsample the points" };
        context.reserve_each(n, 6 * size_of::<f64>(), VERTICES)
    }
}
