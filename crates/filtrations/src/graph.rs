//! Validated edge lists.

use lamph_geometry::DistanceMatrix;
use lamph_geometry::internal::{Shared, check_len};
use lamph_runtime::{BudgetVec, Context, Purpose, sort_by_key};

use crate::edge::EDGES;
use crate::vertices::{check_face, checked_vertices};
use crate::{Edge, Error};

/// An allowance for what later steps spend on each vertex without counting it: its value, its
/// component, its bar. The number of vertices is often the largest index in a file, and a stray one
/// should be refused at once.
const WORDS_A_VERTEX: usize = 16;

/// A graph with a value on each vertex and edge, in which no edge precedes its vertices.
#[derive(Debug, Clone, PartialEq)]
pub struct EdgeList {
    pub(crate) vertices: Vec<f64>,
    /// In the order in which they enter.
    pub(crate) edges: Shared<Edge>,
}

impl EdgeList {
    /// The graph on vertices `0..n`, at the values `vertices` or else at 0, with edges `(i, j, value)`.
    ///
    /// Zero is an edge and `inf` is a missing one. An edge may be listed twice with one value, and
    /// a vertex may be joined to itself at its own value, as a matrix's diagonal has it.
    ///
    /// ```
    /// use lamph_filtrations::{Context, Edge, EdgeList};
    ///
    /// let list = EdgeList::new(3, &[(0, 1, 2.0), (1, 2, 0.5)], None, &Context::default())?;
    /// assert_eq!(list.edges(), [Edge::new(1, 2, 0.5), Edge::new(0, 1, 2.0)]);
    /// # Ok::<(), lamph_filtrations::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are no vertices, or `vertices` is not one finite value for each; if an edge is out
    /// of range, NaN, before one of its ends, listed with two values, or a loop at another value
    /// than its vertex; or if the work is halted.
    pub fn new(
        n: usize,
        edges: &[(usize, usize, f64)],
        vertices: Option<&[f64]>,
        context: &Context,
    ) -> Result<Self, Error> {
        Self::collect(n, edges.iter().copied(), vertices, context)
    }

    /// As [`new`](Self::new), for edges that need not be stored first.
    pub(crate) fn collect(
        n: usize,
        edges: impl Iterator<Item = (usize, usize, f64)>,
        vertices: Option<&[f64]>,
        context: &Context,
    ) -> Result<Self, Error> {
        const VERTICES: Purpose =
            Purpose { what: "the vertices", remedy: "number the vertices without gaps" };
        check_len(n)?;
        context.admit(n.saturating_mul(WORDS_A_VERTEX * size_of::<u64>()), VERTICES)?;
        let vertices = match vertices {
            Some(values) => checked_vertices(values, n)?,
            None => vec![0.0; n],
        };
        let mut list = BudgetVec::with_capacity(edges.size_hint().0, EDGES, context)?;
        for (index, (a, b, value)) in edges.enumerate() {
            if a.max(b) >= n {
                return Err(Error::EdgeOutOfRange { index, a, b, n });
            } else if value.is_nan() {
                return Err(Error::NanEdge { index, a, b });
            } else if a != b {
                check_face(a, b, value, &vertices)?;
                list.push(Edge::new(a as u32, b as u32, value))?;
            } else if value != vertices[a] {
                return Err(Error::SelfLoop { index, vertex: a, value });
            }
        }
        sort_by_key(&mut list, |edge| (edge.a, edge.b, edge.value.to_bits()));
        list.edit(0, Vec::dedup)?;
        if let Some([x, y]) = list.array_windows().find(|[x, y]| (x.a, x.b) == (y.a, y.b)) {
            let (a, b) = (x.b as usize, x.a as usize);
            return Err(Error::ConflictingEdge { a, b, first: x.value, second: y.value });
        }
        list.retain(|edge| edge.value.is_finite());
        context.check()?;
        sort_edges(&mut list);
        Ok(Self { vertices, edges: list.into_vec().into() })
    }

    /// The values of the vertices.
    pub fn vertices(&self) -> &[f64] {
        &self.vertices
    }

    /// The edges, in the order in which they enter.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// The matrix of the edge values, with `inf` for missing edges. It counts against the memory
    /// budget for as long as it is held.
    ///
    /// # Errors
    ///
    /// [`Error::Halt`], if it does not fit.
    pub fn to_matrix(&self, context: &Context) -> Result<DistanceMatrix, Error> {
        let n = self.vertices.len();
        let pairs = n.saturating_mul(n - 1) / 2;
        let mut lower = BudgetVec::filled(pairs, f64::INFINITY, EDGES, context)?;
        for &Edge { value, a, b } in self.edges() {
            lower[a as usize * (a as usize - 1) / 2 + b as usize] = value;
        }
        Ok(DistanceMatrix::from_counted(lower)?)
    }
}

/// Puts edges in the order in which they enter.
pub(crate) fn sort_edges(edges: &mut [Edge]) {
    sort_by_key(edges, |edge| *edge);
}
