//! The nearest diagrams to a query, without computing most of the distances.
//!
//! Candidates are taken in the order of a linear-time lower bound, until that bound passes the k-th
//! distance so far. Screening then rules out most of those that are left, and the bottleneck
//! solver gives up on a candidate as soon as its radius passes that distance.

use std::collections::BinaryHeap;

use lamph_runtime::{BudgetVec, Context, Halt, Purpose, grain};
use rayon::prelude::*;

use crate::collection::{Barcodes, Item, nanoseconds};
use crate::distance::Candidate;
use crate::error::{Error, Operand};
use crate::metric::Metric;
use crate::screen::WIDTH;

/// A diagram that a search found.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Neighbour {
    /// Its place in the collection.
    pub index: usize,
    /// Its distance from the query.
    pub distance: f64,
}

/// How many candidates are screened under one cutoff. Few would leave lanes empty, and many would
/// miss the fall of the cutoff. The limits are empirical, and affect only speed.
const LEAST_BATCH: usize = 2 * WIDTH;
const MOST_BATCH: usize = 64 * WIDTH;

/// Roughly how many times quicker a search is than all of its distances, for sharing out work.
const SPEED_UP: usize = 8;

const RESULTS: Purpose =
    Purpose { what: "the neighbours", remedy: "use a smaller `k`, or fewer queries" };

impl Metric {
    /// For each query, the `k` nearest of `diagrams`: nearest first, and by index among equals.
    ///
    /// The result is what sorting the rows of [`cross`](Self::cross) would give. Queries are
    /// searched in parallel.
    ///
    /// ```
    /// # use lamph_metrics::{Context, Metric, persistence::Bar};
    /// let diagrams = [2.0, 9.0, 5.0].map(|death| vec![Bar::new(0.0, death)]);
    /// let queries = [vec![Bar::new(0.0, 8.0)]];
    /// let found = Metric::default().nearest(&queries, &diagrams, 2, &Context::default())?;
    /// assert_eq!([found[0][0].index, found[0][1].index], [1, 2]);
    /// # Ok::<(), lamph_metrics::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`cross`](Self::cross), and [`Error::InvalidNeighbourCount`] unless `k` is from 1 to the
    /// number of `diagrams`.
    pub fn nearest(
        &self,
        queries: &[impl Barcodes],
        diagrams: &[impl Barcodes],
        k: usize,
        context: &Context,
    ) -> Result<Vec<Vec<Neighbour>>, Error> {
        if !(1..=diagrams.len()).contains(&k) {
            return Err(Error::InvalidNeighbourCount { k, available: diagrams.len() });
        }
        let _memory =
            context.reserve(queries.len().saturating_mul(k * size_of::<Neighbour>()), RESULTS)?;
        let items = self.prepare(diagrams, Operand::Item, None, context)?;
        let queries = self.prepare(queries, Operand::Query, items.first(), context)?;
        let stage = context.stage("searching", queries.len());
        let work = nanoseconds(&items) * items.len() / SPEED_UP;
        let each = queries.par_iter().with_min_len(grain(work));
        let found = each.map(|query| {
            let neighbours = self.search(query, &items, k, context)?;
            stage.advance(1).map(|()| neighbours)
        });
        Ok(found.collect::<Result<_, Halt>>()?)
    }

    fn search(
        &self,
        query: &Item,
        items: &[Item],
        k: usize,
        context: &Context,
    ) -> Result<Vec<Neighbour>, Halt> {
        let bound = |item: &Item| {
            let bounds =
                query.iter().zip(item).map(|(a, b)| self.lower_bound(a, b, context.simd()));
            bounds.fold(0.0, f64::max)
        };
        let mut candidates =
            BudgetVec::collect(items.iter().map(bound).zip(0_usize..), RESULTS, context)?;
        // Distances are not negative, so they are in the order of their bits.
        let by_bound = |&(bound, _): &(f64, usize)| bound.to_bits();
        candidates.sort_unstable_by_key(by_bound);
        let mut nearest = BinaryHeap::with_capacity(k + 1);
        let mut cutoff = f64::INFINITY;
        let mut rest = &mut candidates[..];
        // Batches start small, while the cutoff still falls quickly.
        let mut size = k;
        while let open @ 1.. = rest.partition_point(|&(bound, _)| bound <= cutoff) {
            let batch;
            (batch, rest) = rest.split_at_mut(open.min(size));
            size = (2 * size).clamp(LEAST_BATCH, MOST_BATCH);
            for (dim, barcode) in query.iter().enumerate() {
                let open = batch.iter_mut().filter(|(bound, _)| *bound <= cutoff);
                let open =
                    open.map(|(bound, index)| Candidate { barcode: &items[*index][dim], bound });
                self.tighten(barcode, open, cutoff, context)?;
            }
            batch.sort_unstable_by_key(by_bound);
            for &(bound, index) in &*batch {
                if bound > cutoff {
                    break;
                }
                context.check()?;
                let distance = self.largest(query, &items[index], cutoff, context)?;
                nearest.push((distance.to_bits(), index));
                if nearest.len() > k {
                    nearest.pop();
                }
                if let Some(&(kth, _)) = nearest.peek().filter(|_| nearest.len() == k) {
                    cutoff = f64::from_bits(kth);
                }
            }
        }
        let neighbour = |(bits, index)| Neighbour { index, distance: f64::from_bits(bits) };
        Ok(nearest.into_sorted_vec().into_iter().map(neighbour).collect())
    }
}
