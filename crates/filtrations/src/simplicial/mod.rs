//! Filtered simplicial complexes, with every simplex listed.

mod alpha;
mod listed;

use lamph_runtime::{BudgetVec, Context, Purpose};

use crate::Error;

const SIMPLICES: Purpose =
    Purpose { what: "the simplices", remedy: "lower `max_dim`, or use a smaller input" };

/// A simplicial complex in which each simplex has a value, no less than those of its faces.
///
/// ```
/// use lamph_filtrations::{Context, SimplicialComplex};
///
/// let context = Context::default();
/// let edge = SimplicialComplex::new([(&[7, 3][..], 2.0), (&[3], 0.0), (&[7], 1.0)], &context)?;
/// assert_eq!(edge.simplices(1).collect::<Vec<_>>(), [(vec![3, 7], 2.0)]);
///
/// let error = SimplicialComplex::new([(&[7, 3][..], 2.0), (&[3], 0.0)], &context).unwrap_err();
/// assert!(error.to_string().starts_with("the simplex [3, 7] lacks its face [7]"));
/// # Ok::<(), lamph_filtrations::Error>(())
/// ```
#[derive(Debug)]
pub struct SimplicialComplex {
    /// What the input calls each vertex.
    labels: BudgetVec<usize>,
    /// The simplices of each dimension. There is always a layer of vertices.
    layers: Vec<Layer>,
}

/// The simplices of one dimension d.
#[derive(Debug)]
struct Layer {
    /// Finite, and never -0.
    values: BudgetVec<f64>,
    /// For each simplex, d + 1 indices into the layer below, or none for a vertex. The i-th face
    /// leaves out the i-th lowest vertex, and so has the sign (−1)ⁱ.
    faces: BudgetVec<u32>,
}

impl SimplicialComplex {
    /// The most vertices that a simplex may have. One of these has more faces than any machine holds.
    pub const MAX_VERTICES: usize = 64;

    /// The complex of some simplices, each a list of vertices with its value.
    ///
    /// Simplices and their vertices may come in any order, and the vertices may be any numbers. A
    /// simplex may be listed again with the same value.
    ///
    /// # Errors
    ///
    /// If there are none; if one is empty, repeats a vertex, has a value that is not finite or has two
    /// values; if one of its faces is missing or has a greater value; or if the work is halted.
    pub fn new(
        simplices: impl IntoIterator<Item = (impl AsRef<[usize]>, f64)>,
        context: &Context,
    ) -> Result<Self, Error> {
        let mut lists = listed::Lists::new(context);
        for (vertices, value) in simplices {
            lists.push(vertices.as_ref(), value)?;
        }
        lists.into_complex()
    }

    /// The number of simplices, of all dimensions.
    #[expect(clippy::len_without_is_empty, reason = "there is always a vertex")]
    pub fn len(&self) -> usize {
        self.layers.iter().map(|layer| layer.values.len()).sum()
    }

    /// The highest dimension of a simplex.
    pub fn dim(&self) -> usize {
        self.layers.iter().rposition(|layer| !layer.values.is_empty()).unwrap_or(0)
    }

    /// The simplices of one dimension, each as its ascending vertices and its value.
    pub fn simplices(&self, dim: usize) -> impl ExactSizeIterator<Item = (Vec<usize>, f64)> {
        let indexed = self.values(dim).iter().enumerate();
        indexed.map(move |(simplex, &value)| (self.vertices(dim, simplex), value))
    }
}

/// The simplices by their indices within a dimension, for the layer above. It may change in any release.
#[doc(hidden)]
impl SimplicialComplex {
    #[inline]
    pub fn values(&self, dim: usize) -> &[f64] {
        self.layers.get(dim).map_or(&[], |layer| &layer.values)
    }

    /// Their signs alternate. `dim` is at least 1.
    #[inline]
    pub fn faces(&self, dim: usize, simplex: usize) -> &[u32] {
        &self.layers[dim].faces[simplex * (dim + 1)..][..dim + 1]
    }

    /// As the input calls them, ascending.
    pub fn vertices(&self, dim: usize, simplex: usize) -> Vec<usize> {
        // To reach the k-th vertex, leave out the last one until it is last, and then the first.
        let vertex = |k: usize| {
            let face = |at, dim| self.faces(dim, at)[if dim > k { dim } else { 0 }] as usize;
            self.labels[(1..=dim).rev().fold(simplex, face)]
        };
        let mut vertices = Vec::from_fn(dim + 1, vertex);
        vertices.sort_unstable();
        vertices
    }
}
