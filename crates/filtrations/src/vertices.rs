//! The checks on vertex values.

use crate::Error;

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
