//! Distances within and between collections of diagrams.

use lamph_persistence::{Bar, Diagram};
use lamph_runtime::{Context, Halt, grain};
use nalgebra::DMatrix;
use rayon::prelude::*;

use crate::barcode::Barcode;
use crate::error::{Error, Operand};
use crate::metric::Metric;
use crate::{matrix, memory};

/// An item of a collection: the bars of one homology dimension, or of several.
///
/// Several dimensions are compared one by one, and the distance is the largest of the results. A
/// [`Diagram`] brings all of its dimensions; to choose some, pass `vec![&diagram[0], &diagram[2]]`.
pub trait Barcodes: Sync {
    /// The bars of each dimension in turn.
    fn barcodes(&self) -> impl Iterator<Item = &[Bar]>;
}

impl Barcodes for [Bar] {
    fn barcodes(&self) -> impl Iterator<Item = &[Bar]> {
        std::iter::once(self)
    }
}

impl Barcodes for Vec<Bar> {
    fn barcodes(&self) -> impl Iterator<Item = &[Bar]> {
        self.as_slice().barcodes()
    }
}

impl Barcodes for Diagram {
    fn barcodes(&self) -> impl Iterator<Item = &[Bar]> {
        self.dimensions()
    }
}

impl<T: Barcodes> Barcodes for Vec<T> {
    fn barcodes(&self) -> impl Iterator<Item = &[Bar]> {
        self.iter().flat_map(T::barcodes)
    }
}

impl<T: Barcodes + ?Sized> Barcodes for &T {
    fn barcodes(&self) -> impl Iterator<Item = &[Bar]> {
        T::barcodes(self)
    }
}

// Rough nanoseconds, which only decide how work is shared among threads.
const OVERHEAD: usize = 100;
const SORTING_A_BAR: usize = 20;
const MATCHING_A_BAR: usize = 100;

/// The dimensions of one item, ready for the solvers.
pub(crate) type Item = Vec<Barcode>;

impl Metric {
    /// The symmetric matrix of the distances between all `diagrams`, computed in parallel.
    ///
    /// ```
    /// # use lamph_metrics::{Context, Metric, persistence::Bar};
    /// let diagrams = [vec![], vec![Bar::new(0.0, 8.0)], vec![Bar::new(0.0, 9.0)]];
    /// let distances = Metric::BOTTLENECK.pairwise(&diagrams, &Context::default())?;
    /// assert_eq!(distances.column(1).as_slice(), [4.0, 0.0, 1.0]);
    /// # Ok::<(), lamph_metrics::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`distance`](Self::distance), and [`Error::UnequalDimensions`] if the items differ in
    /// their number of dimensions.
    pub fn pairwise(
        &self,
        diagrams: &[impl Barcodes],
        context: &Context,
    ) -> Result<DMatrix<f64>, Error> {
        let items = self.prepare(diagrams, Operand::Item, None, context)?;
        matrix::pairwise(&items, nanoseconds(&items), context, |a, b| {
            self.largest(a, b, f64::INFINITY, context)
        })
    }

    /// The distances from each of `queries` (rows) to each of `diagrams` (columns), in parallel.
    ///
    /// # Errors
    ///
    /// As [`pairwise`](Self::pairwise).
    pub fn cross(
        &self,
        queries: &[impl Barcodes],
        diagrams: &[impl Barcodes],
        context: &Context,
    ) -> Result<DMatrix<f64>, Error> {
        let items = self.prepare(diagrams, Operand::Item, None, context)?;
        let queries = self.prepare(queries, Operand::Query, items.first(), context)?;
        let work = nanoseconds(&items).max(nanoseconds(&queries));
        matrix::cross(&queries, &items, work, context, |a, b| {
            self.largest(a, b, f64::INFINITY, context)
        })
    }

    /// Checks and arranges `diagrams`, which must all have the dimensions of `model`, if given.
    pub(crate) fn prepare(
        &self,
        diagrams: &[impl Barcodes],
        name: fn(usize) -> Operand,
        model: Option<&Item>,
        context: &Context,
    ) -> Result<Vec<Item>, Error> {
        let Some(first) = diagrams.first() else { return Ok(Vec::new()) };
        let expected = model.map_or(first.barcodes().count(), Vec::len);
        let bars: usize = first.barcodes().map(<[Bar]>::len).sum();
        let all = || diagrams.iter().flat_map(Barcodes::barcodes);
        let _items = memory::for_barcodes(all().count(), all().map(<[Bar]>::len).sum(), context)?;
        let each =
            diagrams.par_iter().enumerate().with_min_len(grain(OVERHEAD + SORTING_A_BAR * bars));
        let items = each.map(|(index, item)| {
            let diagram = name(index);
            let found = item.barcodes().count();
            if found != expected {
                return Err(Error::UnequalDimensions { diagram, found, expected });
            }
            item.barcodes().map(|bars| self.barcode(bars, diagram)).collect()
        });
        // In two steps, so that the fault reported is the first, whichever thread meets it.
        items.collect::<Vec<_>>().into_iter().collect()
    }

    /// The largest distance over the dimensions, or some value above `cutoff` if that is.
    pub(crate) fn largest(
        &self,
        a: &Item,
        b: &Item,
        cutoff: f64,
        context: &Context,
    ) -> Result<f64, Halt> {
        let mut largest = 0.0f64;
        for (a, b) in a.iter().zip(b) {
            largest = largest.max(self.between(a, b, cutoff, context)?);
            if largest > cutoff {
                break;
            }
        }
        Ok(largest)
    }
}

/// Roughly how long a distance between two of `items` takes.
pub(crate) fn nanoseconds(items: &[Item]) -> usize {
    let bars: usize = items.iter().flatten().map(Barcode::len).sum();
    OVERHEAD + MATCHING_A_BAR * bars / items.len().max(1)
}
