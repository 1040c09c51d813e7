//! A flag filtration, stored in whichever form is cheapest.

use std::borrow::Cow;

use lamph_geometry::Dissimilarity;
use lamph_geometry::internal::{close_pairs, padded};
use lamph_runtime::{BudgetVec, Context, Halt, Reservation};
use petgraph::graph::{NodeIndex, UnGraph};

use crate::edge::EDGES;
use crate::keys::sample_pairs;
use crate::table::TABLE;
use crate::{Edge, EdgeList, EdgeValues, Error, Table};

/// A flag filtration: a simplex enters with the last of its vertices and edges.
///
/// Whatever is beyond the threshold, which is inclusive, never enters.
#[derive(Debug)]
pub struct Filtration {
    storage: Storage,
    threshold: f64,
    _reservation: Option<Reservation>,
}

/// The two forms of a filtration's edges.
#[derive(Debug)]
pub enum Storage {
    /// A key for every pair.
    Dense(Table),
    /// Only the edges that enter.
    Sparse(EdgeList),
}

/// Below this share of all pairs, a list is quicker than a table as well as smaller.
const SPARSE: usize = 64;

fn checked(threshold: Option<f64>, vertices: &[f64], ceiling: f64) -> Result<f64, Error> {
    let threshold = threshold.unwrap_or(f64::INFINITY);
    if threshold.is_nan() || threshold < vertices.iter().copied().fold(0.0, f64::min) {
        Err(Error::Threshold(threshold))
    } else if threshold.is_finite() && threshold > ceiling {
        Err(Error::ThresholdUnits { threshold, ceiling })
    } else {
        Ok(threshold)
    }
}

impl Filtration {
    /// The filtration of `values`, up to `threshold`.
    ///
    /// If the threshold leaves few edges, memory follows their number. So does time, for points in
    /// few dimensions.
    pub fn new(
        values: EdgeValues,
        threshold: Option<f64>,
        context: &Context,
    ) -> Result<Self, Error> {
        let threshold = checked(threshold, values.vertices(), values.ceiling())?;
        values.check_faces()?;
        let n = values.len();
        let enters = |&(i, j): &(usize, usize)| values.get(i, j) <= threshold.min(f64::MAX);
        let samples = 32 * SPARSE;
        let entering =
            if n > 2048 { sample_pairs(n, samples).filter(enters).count() } else { samples };
        if entering * SPARSE >= samples {
            match Table::new(values.clone(), threshold, context) {
                // A list may still fit, if it has under a sixteenth of the pairs.
                Err(Halt::OutOfMemory { .. }) if entering * 16 < samples => {}
                table => {
                    return Ok(Self {
                        storage: Storage::Dense(table?),
                        threshold,
                        _reservation: None,
                    });
                }
            }
        }
        // An estimate, on the low side, refuses a hopeless job before the search.
        let expected = (n * (n - 1) / 2 / samples).saturating_mul(entering.saturating_sub(4));
        context.admit(expected.saturating_mul(size_of::<Edge>()), EDGES)?;
        let keep = |i, j, length| {
            let value = values.weigh(i, j, length);
            (value <= threshold.min(f64::MAX)).then(|| Edge::new(i as u32, j as u32, value))
        };
        let edges =
            close_pairs(values.base(), |i| values.reach(i, threshold), keep, EDGES, context)?;
        Ok(Self::sparse(EdgeList::sorted(values.vertices().to_vec(), edges), threshold, context)?)
    }

    /// Fails if `n` points are sure not to fit, so that no time is spent on their weights first.
    pub fn check_size(n: usize, threshold: Option<f64>, context: &Context) -> Result<(), Halt> {
        if threshold.is_none_or(|threshold| threshold == f64::INFINITY) {
            context.admit(padded(n).saturating_mul(2 * padded(n)), TABLE)?;
        }
        Ok(())
    }

    /// The filtration of an edge list, up to `threshold`. Time and memory follow the edges.
    pub fn from_edges(
        mut list: EdgeList,
        threshold: Option<f64>,
        context: &Context,
    ) -> Result<Self, Error> {
        let limit = checked(threshold, &list.vertices, f64::INFINITY)?;
        list.edges.truncate(list.edges.partition_point(|edge| edge.value <= limit));
        if list.edges.len() < list.vertices.len().pow(2) / 16 {
            return Ok(Self::sparse(list, limit, context)?);
        }
        Self::new(
            EdgeValues::new(list.to_matrix(context)?).with_vertices(&list.vertices)?,
            threshold,
            context,
        )
    }

    fn sparse(list: EdgeList, threshold: f64, context: &Context) -> Result<Self, Halt> {
        Ok(Self {
            _reservation: Some(list.hold(context)?),
            storage: Storage::Sparse(list),
            threshold,
        })
    }

    /// The same filtration, stored as a list.
    pub fn to_sparse(&self, context: &Context) -> Result<Self, Error> {
        let list = EdgeList {
            vertices: self.vertices().to_vec(),
            edges: self.edges(context)?.into_owned(),
        };
        Ok(Self::sparse(list, self.threshold, context)?)
    }

    /// The values of all vertices, those beyond the threshold included.
    pub fn vertices(&self) -> &[f64] {
        match &self.storage {
            Storage::Dense(table) => table.vertices(),
            Storage::Sparse(list) => &list.vertices,
        }
    }

    /// The largest value that enters; infinite if there is no threshold.
    pub fn threshold(&self) -> f64 {
        self.threshold
    }

    /// The edges as they are stored, for algorithms that suit themselves to the form.
    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    /// The edges, in the order in which they enter.
    pub fn edges(&self, context: &Context) -> Result<Cow<'_, [Edge]>, Error> {
        match &self.storage {
            Storage::Sparse(list) => Ok(Cow::Borrowed(&list.edges)),
            Storage::Dense(table) => {
                let mut edges = BudgetVec::new(EDGES, context);
                table.sort(table.pairs(Table::MISSING), 0..Table::MISSING, &mut edges, context)?;
                Ok(Cow::Owned(edges.into_vec()))
            }
        }
    }

    /// The graph of all vertices and of the edges that enter, weighted by their values.
    pub fn to_graph(&self, context: &Context) -> Result<UnGraph<f64, f64, usize>, Error> {
        let edges = self.edges(context)?;
        let _memory = context.reserve(56 * edges.len(), EDGES)?;
        let mut graph = UnGraph::with_capacity(self.vertices().len(), edges.len());
        for &value in self.vertices() {
            graph.add_node(value);
        }
        for edge in edges.iter() {
            graph.add_edge(
                NodeIndex::new(edge.a as usize),
                NodeIndex::new(edge.b as usize),
                edge.value,
            );
        }
        Ok(graph)
    }
}
