//! A flag filtration, stored in whichever form is cheapest.
//!
//! A table takes 2n² bytes whatever the threshold, and a list 16 for each edge that enters. Both
//! give the same diagram, so the cross-overs here affect only time and memory.

use std::borrow::Cow;
use std::sync::Arc;

use lamph_geometry::Dissimilarity;
use lamph_geometry::internal::{Shared, close_pairs};
use lamph_runtime::{BudgetVec, Context, Halt};

use crate::edge::EDGES;
use crate::graph::sort_edges;
use crate::keys::sample_pairs;
use crate::table::TABLE;
use crate::{Edge, EdgeList, EdgeValues, Error, Table};

/// Up to this many vertices a table takes at most 8 MiB, and is used whatever the threshold.
const ALWAYS_A_TABLE: usize = 2048;

/// If under one pair in this many enters, a list is quicker than a table as well as smaller. An
/// empirical cross-over.
const LIST_IS_QUICKER: usize = 64;

/// If under one pair in this many enters, a list may fit where the table did not. It then takes at
/// most n²/2 bytes, and up to three times that while the threads' parts are joined.
const LIST_MAY_FIT: usize = 16;

/// The pairs that are sampled to estimate how many enter. At the cross-over 32 of them do, which
/// gives the share to about a fifth of itself.
const SAMPLES: usize = 32 * LIST_IS_QUICKER;

/// So many sampled pairs may enter by luck, and are no reason to refuse a job.
const LUCKY_SAMPLES: usize = 4;

/// A given list stays a list if it has under n²/`LIST_IS_KEPT` edges, an eighth of the pairs. An
/// empirical cross-over, later than [`LIST_IS_QUICKER`] as this table needs a matrix of 4n² bytes too.
const LIST_IS_KEPT: usize = 16;

/// A flag filtration: a simplex enters with the last of its vertices and edges.
///
/// Whatever is beyond the threshold, which is inclusive, never enters. Clones are cheap, and the
/// edges count against the memory budget until the last is dropped.
#[derive(Debug, Clone)]
pub struct Filtration {
    storage: Arc<Storage>,
    threshold: f64,
}

/// The two forms of a filtration's edges.
#[derive(Debug)]
pub enum Storage {
    /// A key for every pair.
    Dense(Table),
    /// Only the edges that enter.
    Sparse(EdgeList),
}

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

/// How many of [`SAMPLES`] pairs enter. In a small filtration, all are taken to.
fn entering_samples(values: &EdgeValues, threshold: f64) -> usize {
    if values.len() <= ALWAYS_A_TABLE {
        return SAMPLES;
    }
    let enters = |&(i, j): &(usize, usize)| values.get(i, j) <= threshold.min(f64::MAX);
    sample_pairs(values.len(), SAMPLES).filter(enters).count()
}

/// The edges up to `threshold`, in the order in which they enter.
fn search(values: &EdgeValues, threshold: f64, context: &Context) -> Result<BudgetVec<Edge>, Halt> {
    let keep = |i, j, length| {
        let value = values.weigh(i, j, length);
        (value <= threshold.min(f64::MAX)).then(|| Edge::new(i as u32, j as u32, value))
    };
    let reach = |i| values.reach(i, threshold);
    let mut edges = close_pairs(values.base(), reach, keep, EDGES, context)?;
    sort_edges(&mut edges);
    Ok(edges)
}

impl Filtration {
    /// The filtration of `values`, up to `threshold`.
    ///
    /// If the threshold leaves few edges, memory follows their number. So does time, for points in
    /// few dimensions.
    ///
    /// ```
    /// use lamph_filtrations::geometry::from_fn;
    /// use lamph_filtrations::{Context, Edge, EdgeValues, Filtration};
    ///
    /// let context = Context::default();
    /// let differences = from_fn(3, |i, j| (i * i - j * j) as f64);
    /// let filtration = Filtration::new(EdgeValues::new(differences), Some(3.0), &context)?;
    /// assert_eq!(*filtration.edges(&context)?, [Edge::new(0, 1, 1.0), Edge::new(1, 2, 3.0)]);
    /// # Ok::<(), lamph_filtrations::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are no points; if an edge is NaN or precedes its vertices; if the threshold is NaN,
    /// below 0 and every vertex, or beyond all that a kernel can give; or if the work is halted.
    pub fn new(
        values: EdgeValues,
        threshold: Option<f64>,
        context: &Context,
    ) -> Result<Self, Error> {
        let threshold = checked(threshold, values.vertices(), values.ceiling())?;
        if !values.is_validated() {
            // Checking reads every pair, which a hopeless job should not wait for.
            Self::check_size(values.len(), Some(threshold), context)?;
        }
        let values = values.validated(context)?;
        values.check_faces()?;
        let entering = entering_samples(&values, threshold);
        let is_under_one_in = |pairs: usize| entering * pairs < SAMPLES;
        if !is_under_one_in(LIST_IS_QUICKER) {
            match Table::new(values.clone(), threshold, context) {
                Ok(table) => {
                    return Ok(Self { storage: Arc::new(Storage::Dense(table)), threshold });
                }
                Err(Halt::OutOfMemory { .. }) if is_under_one_in(LIST_MAY_FIT) => {}
                Err(halt) => return Err(halt.into()),
            }
        }
        // An estimate, on the low side, refuses a hopeless job before the search.
        let n = values.len();
        let pairs_a_sample = n.saturating_mul(n - 1) / 2 / SAMPLES;
        let expected = pairs_a_sample.saturating_mul(entering.saturating_sub(LUCKY_SAMPLES));
        context.admit(expected.saturating_mul(size_of::<Edge>()), EDGES)?;
        let edges = search(&values, threshold, context)?;
        Ok(Self::sparse(values.vertices().to_vec(), edges.into(), threshold))
    }

    /// Fails if `n` points are sure not to fit, so that no time is spent on their weights first.
    #[doc(hidden)]
    pub fn check_size(n: usize, threshold: Option<f64>, context: &Context) -> Result<(), Halt> {
        if threshold.is_none_or(|threshold| threshold == f64::INFINITY) {
            context.admit(Table::bytes(n), TABLE)?;
        }
        Ok(())
    }

    /// The filtration of an edge list, up to `threshold`. Time and memory follow the edges.
    ///
    /// # Errors
    ///
    /// If the threshold is NaN or is below 0 and every vertex, or the work is halted.
    pub fn from_edges(
        list: EdgeList,
        threshold: Option<f64>,
        context: &Context,
    ) -> Result<Self, Error> {
        let limit = checked(threshold, &list.vertices, f64::INFINITY)?;
        let entering = list.edges.partition_point(|edge| edge.value <= limit);
        let n = list.vertices.len();
        if entering < n.saturating_mul(n) / LIST_IS_KEPT {
            let mut edges = list.edges.into_vec();
            edges.truncate(entering);
            edges.shrink_to_fit();
            let edges = BudgetVec::adopt(edges, EDGES, context)?;
            return Ok(Self::sparse(list.vertices, edges.into(), limit));
        }
        let values = EdgeValues::new(list.to_matrix(context)?).with_vertices(&list.vertices)?;
        drop(list);
        Self::new(values, threshold, context)
    }

    fn sparse(vertices: Vec<f64>, edges: Shared<Edge>, threshold: f64) -> Self {
        Self { storage: Arc::new(Storage::Sparse(EdgeList { vertices, edges })), threshold }
    }

    /// The same filtration, stored as a list.
    ///
    /// # Errors
    ///
    /// [`Error::Halt`], if the work is cancelled or the edges do not fit in the memory budget.
    pub fn to_sparse(&self, context: &Context) -> Result<Self, Error> {
        let _vertices = context.reserve(size_of_val(self.vertices()), EDGES)?;
        Ok(Self::sparse(self.vertices().to_vec(), self.counted_edges(context)?, self.threshold))
    }

    /// The values of all vertices, those beyond the threshold included.
    pub fn vertices(&self) -> &[f64] {
        match self.storage() {
            Storage::Dense(table) => table.vertices(),
            Storage::Sparse(list) => &list.vertices,
        }
    }

    /// The largest value that enters; infinite if there is no threshold.
    pub fn threshold(&self) -> f64 {
        self.threshold
    }

    /// The edges as they are stored, for algorithms that suit themselves to the form.
    #[doc(hidden)]
    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    /// The edges, in the order in which they enter.
    ///
    /// # Errors
    ///
    /// [`Error::Halt`], if the work is cancelled or the edges do not fit in the memory budget.
    pub fn edges(&self, context: &Context) -> Result<Cow<'_, [Edge]>, Error> {
        Ok(match self.storage() {
            Storage::Sparse(list) => Cow::Borrowed(list.edges()),
            Storage::Dense(_) => Cow::Owned(self.counted_edges(context)?.into_vec()),
        })
    }

    /// The [`edges`](Self::edges), counted against the budget for as long as they are held.
    pub(crate) fn counted_edges(&self, context: &Context) -> Result<Shared<Edge>, Halt> {
        match self.storage() {
            Storage::Sparse(list) => Ok(list.edges.clone()),
            Storage::Dense(table) => {
                let mut edges = BudgetVec::new(EDGES, context);
                table.sort(table.pairs(Table::MISSING), 0..Table::MISSING, &mut edges, context)?;
                Ok(edges.into())
            }
        }
    }
}
