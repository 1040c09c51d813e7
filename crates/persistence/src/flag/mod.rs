//! The persistence of flag filtrations.
//!
//! Edges enter one at a time, and the lune of each ([`lune`]) says which few of its simplices are
//! critical. Those go to a [`ledger`], which keeps the living [`classes`]. Two drivers feed it:
//! [`sweep`] for H0 and H1 of a table, and [`morse`] for everything else.

mod bands;
mod blocks;
mod classes;
mod dense;
mod generators;
mod hubs;
mod ledger;
mod lune;
mod matching;
mod morse;
mod scans;
mod sieve;
mod sparse;
mod sweep;

use lamph_filtrations::{Edge, Filtration, Storage, Table};
use lamph_runtime::{BudgetVec, Context, Purpose};

pub use self::generators::{FlagLoops, generators};
use self::ledger::{Interval, Ledger};
use crate::{Diagram, Error, Field, MAX_DIM};

const WORK: Purpose = Purpose {
    what: "computing persistence",
    remedy: "set or lower `threshold`, lower `max_dim`, or subsample the points with `landmarks`",
};

/// The persistence diagram of a flag filtration, in dimensions 0 to `max_dim`.
///
/// ```
/// use lamph_persistence::filtrations::{EdgeList, Filtration};
/// use lamph_persistence::{Bar, Context, Field, diagram};
///
/// // A square that closes at 4, and that a diagonal fills at 7.
/// let context = Context::default();
/// let edges = [(0, 1, 1.0), (1, 2, 2.0), (2, 3, 3.0), (3, 0, 4.0), (0, 2, 7.0)];
/// let square = Filtration::from_edges(EdgeList::new(4, &edges, None, &context)?, None, &context)?;
/// let found = diagram(&square, 1, Field::default(), &context)?;
/// assert_eq!(found[0].len(), 4);
/// assert_eq!(found[1], [Bar::new(4.0, 7.0)]);
/// # Ok::<(), lamph_persistence::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::MaxDim`] if `max_dim` is beyond [`MAX_DIM`], and [`Error::Halt`] if the work is cancelled
/// or does not fit in memory.
pub fn diagram(
    filtration: &Filtration,
    max_dim: usize,
    field: Field,
    context: &Context,
) -> Result<Diagram, Error> {
    let dimensions = intervals(filtration, max_dim, field, context)?;
    let bars = dimensions.into_iter().map(|intervals| {
        BudgetVec::collect(intervals.iter().map(Interval::bar), WORK, context)
            .map(BudgetVec::into_vec)
    });
    Ok(Diagram::from_valid(bars.collect::<Result<_, _>>()?))
}

/// The part of a table that matters: the edges below the enclosing radius.
#[derive(Clone, Copy)]
struct Extent {
    /// No key from this on matters.
    end: u16,
    /// The edge that makes the complex a cone, if one does.
    cone: Option<Edge>,
}

impl Extent {
    fn new(table: &Table, context: &Context) -> Self {
        let cone = scans::enclosing_edge(table, context.simd());
        // Unless keys are exact, earlier edges may share the key of the cone.
        let end =
            |cone: Edge| table.row(cone.a as usize)[cone.b as usize] + u16::from(!table.is_exact());
        Self { end: cone.map_or(Table::MISSING, end), cone }
    }

    /// Those of some ordered edges that matter.
    fn keep(self, edges: &[Edge]) -> &[Edge] {
        &edges[..edges.partition_point(|edge| self.cone.is_none_or(|cone| edge.value < cone.value))]
    }
}

/// The bars of each dimension with their edges, in no particular order.
fn intervals(
    filtration: &Filtration,
    max_dim: usize,
    field: Field,
    context: &Context,
) -> Result<Vec<BudgetVec<Interval>>, Error> {
    if max_dim > MAX_DIM {
        return Err(Error::MaxDim(max_dim));
    }
    let n = filtration.vertices().len();
    // The components and their roots; of a table also its sample, its hubs and the spans of its rows.
    let words_a_vertex = match filtration.storage() {
        Storage::Sparse(_) => 2,
        Storage::Dense(_) => 8,
    };
    let _vertices = context.reserve_each(n, words_a_vertex * size_of::<u64>(), WORK)?;
    let mut ledger = Ledger::new(filtration.vertices(), max_dim, field, context)?;
    let cone = match filtration.storage() {
        Storage::Sparse(list) => {
            morse::persist(n, list.edges(), &mut ledger, context)?;
            None
        }
        Storage::Dense(table) => {
            let extent = Extent::new(table, context);
            if max_dim <= 1 {
                sweep::sweep(table, extent, &mut ledger, context)?;
            } else {
                let mut edges = BudgetVec::new(WORK, context);
                table.sort(table.pairs(extent.end), 0..extent.end, &mut edges, context)?;
                morse::persist(n, extent.keep(&edges), &mut ledger, context)?;
            }
            extent.cone
        }
    };
    Ok(ledger.close(cone, filtration.threshold())?)
}
