//! Validated edge lists.

use lamph_geometry::{DistanceMatrix, PointCloud};
use lamph_runtime::{Context, Halt, Purpose};
use rayon::prelude::*;

use crate::edge::EDGES;
use crate::vertices::{check_face, checked_vertices};
use crate::{Edge, Error};

/// A graph with a value on each vertex and edge, in which no edge precedes its vertices.
#[derive(Debug, Clone, PartialEq)]
pub struct EdgeList {
    pub(crate) vertices: Vec<f64>,
    /// In the order in which they enter.
    pub(crate) edges: Vec<Edge>,
}

impl EdgeList {
    /// The graph on vertices `0..n`, at the values `vertices` or else at 0, with edges `(i, j, value)`.
    ///
    /// Zero is an edge and `inf` is a missing one. An edge may be listed twice with one value, and
    /// a vertex may be joined to itself at its own value, as a matrix's diagonal has it.
    pub fn new(
        n: usize,
        edges: &[(usize, usize, f64)],
        vertices: Option<&[f64]>,
        context: &Context,
    ) -> Result<Self, Error> {
        const VERTICES: Purpose =
            Purpose { what: "the vertices", remedy: "number the vertices without gaps" };
        match n {
            0 => return Err(lamph_geometry::Error::NoPoints.into()),
            _ if n > PointCloud::MAX_LEN => {
                return Err(lamph_geometry::Error::TooManyPoints { n }.into());
            }
            _ => {}
        }
        // Every later step spends some bytes on a vertex, and a stray index should fail here.
        let mut memory = context.reserve(128 * n, VERTICES)?;
        let vertices =
            vertices.map_or_else(|| Ok(vec![0.0; n]), |values| checked_vertices(values, n))?;
        let mut list = Vec::new();
        memory.make_room(&mut list, edges.len())?;
        for (index, &(a, b, value)) in edges.iter().enumerate() {
            if a.max(b) >= n {
                return Err(Error::EdgeOutOfRange { index, a, b, n });
            } else if value.is_nan() {
                return Err(Error::NanEdge { index, a, b });
            } else if a != b {
                check_face(a, b, value, &vertices)?;
                list.push(Edge::new(a as u32, b as u32, value));
            } else if value != vertices[a] {
                return Err(Error::SelfLoop { index, vertex: a, value });
            }
        }
        sort_by_key(&mut list, |edge| (edge.a, edge.b, edge.value.to_bits()));
        list.dedup();
        if let Some([x, y]) = list.array_windows().find(|[x, y]| (x.a, x.b) == (y.a, y.b)) {
            let (a, b) = (x.b as usize, x.a as usize);
            return Err(Error::ConflictingEdge { a, b, first: x.value, second: y.value });
        }
        list.retain(|edge| edge.value.is_finite());
        context.check()?;
        Ok(Self::sorted(vertices, list))
    }

    pub(crate) fn sorted(vertices: Vec<f64>, mut edges: Vec<Edge>) -> Self {
        sort_by_key(&mut edges, |edge| *edge);
        Self { vertices, edges }
    }

    /// The values of the vertices.
    pub fn vertices(&self) -> &[f64] {
        &self.vertices
    }

    /// The edges, in the order in which they enter.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The matrix of the edge values, with `inf` for missing edges.
    pub fn to_matrix(&self, context: &Context) -> Result<DistanceMatrix, Error> {
        let (n, mut lower) = (self.vertices.len(), Vec::new());
        context.reserve(0, EDGES)?.make_room(&mut lower, n * (n - 1) / 2)?;
        lower.resize(n * (n - 1) / 2, f64::INFINITY);
        for &Edge { value, a, b } in &self.edges {
            lower[a as usize * (a as usize - 1) / 2 + b as usize] = value;
        }
        Ok(DistanceMatrix::from_lower(lower)?)
    }

    pub(crate) fn hold(&self, context: &Context) -> Result<lamph_runtime::Reservation, Halt> {
        context.reserve(size_of_val(&self.edges[..]), EDGES)
    }
}

fn sort_by_key<K: Ord>(edges: &mut [Edge], key: impl Fn(&Edge) -> K + Sync) {
    if edges.len() > lamph_runtime::grain(10).saturating_mul(4) {
        edges.par_sort_unstable_by_key(key);
    } else {
        edges.sort_unstable_by_key(key);
    }
}
