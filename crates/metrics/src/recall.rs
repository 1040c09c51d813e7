//! How well one distance keeps the neighbours of another.

use lamph_runtime::{Context, Purpose, grain};
use nalgebra::{DMatrix, DMatrixView, Dyn};
use rayon::prelude::*;

use crate::error::{Error, Operand};

/// A matrix whose row i holds the distances from item i: a `&DMatrix`, or a view with any strides.
pub trait DistanceRows<'a> {
    /// A view of the whole matrix.
    fn into_view(self) -> DMatrixView<'a, f64, Dyn, Dyn>;
}

impl<'a> DistanceRows<'a> for &'a DMatrix<f64> {
    fn into_view(self) -> DMatrixView<'a, f64, Dyn, Dyn> {
        self.as_view()
    }
}

// With one implementation for views, the strides of a caller's `as_view()` can be inferred.
impl<'a> DistanceRows<'a> for DMatrixView<'a, f64, Dyn, Dyn> {
    fn into_view(self) -> Self {
        self
    }
}

/// Recall@k: the mean share of each item's `k` nearest others under `estimate` that are among its
/// `k` nearest under `truth`. Row i of each matrix holds the distances from item i.
///
/// Ties never make the result depend on the order of the items. Every item as near as the k-th
/// true neighbour is a true neighbour. Items that tie for the last places under `estimate` share
/// those places equally, so an estimate that says nothing scores what guessing would.
///
/// ```
/// # use lamph_metrics::nalgebra::DMatrix;
/// let truth = DMatrix::from_fn(5, 5, |i, j| (i * i).abs_diff(j * j) as f64);
/// assert_eq!(lamph_metrics::recall(&truth, &truth, 1)?, 1.0);
/// assert_eq!(lamph_metrics::recall(&truth, &DMatrix::zeros(5, 5), 1)?, 0.25);
/// # Ok::<(), lamph_metrics::Error>(())
/// ```
///
/// # Errors
///
/// If the matrices are not square and of one size, a distance is NaN, or `k` is not from 1 to the
/// number of other items.
pub fn recall(truth: &DMatrix<f64>, estimate: &DMatrix<f64>, k: usize) -> Result<f64, Error> {
    Ok(recall_curve(truth, estimate, &[k], &Context::default())?[0])
}

/// The [`recall`] at each of `ks`, in parallel and for about the price of one.
///
/// It is quickest if the rows are contiguous in memory.
///
/// ```
/// # use lamph_metrics::{Context, nalgebra::DMatrix, recall_curve};
/// let truth = DMatrix::from_fn(5, 5, |i, j| (1_i32 << i).abs_diff(1 << j) as f64);
/// let guessing = DMatrix::zeros(5, 5);
/// assert_eq!(recall_curve(&truth, &guessing, &[1, 2], &Context::default())?, [0.25, 0.5]);
/// # Ok::<(), lamph_metrics::Error>(())
/// ```
///
/// # Errors
///
/// As [`recall`], or [`Error::Halt`].
pub fn recall_curve<'a>(
    truth: impl DistanceRows<'a>,
    estimate: impl DistanceRows<'a>,
    ks: &[usize],
    context: &Context,
) -> Result<Vec<f64>, Error> {
    curve(truth.into_view(), estimate.into_view(), ks, context)
}

/// Apart from [`recall_curve`], so that it is compiled once.
fn curve(
    truth: DMatrixView<'_, f64, Dyn, Dyn>,
    estimate: DMatrixView<'_, f64, Dyn, Dyn>,
    ks: &[usize],
    context: &Context,
) -> Result<Vec<f64>, Error> {
    if !truth.is_square() || truth.shape() != estimate.shape() {
        return Err(Error::UnequalMatrices { truth: truth.shape(), estimate: estimate.shape() });
    }
    let len = truth.nrows();
    if let Some(&k) = ks.iter().find(|k| !(1..len).contains(k)) {
        return Err(Error::InvalidNeighbourCount { k, available: len.saturating_sub(1) });
    }
    let Some(&most) = ks.iter().max() else { return Ok(Vec::new()) };
    const NANOSECONDS_PER_DISTANCE: usize = 10;
    const HITS: Purpose =
        Purpose { what: "the recall of each item", remedy: "ask for fewer values of `k`" };
    let _hits = context.reserve_each(
        len,
        ks.len() * size_of::<f64>() + 2 * size_of::<Result<Vec<f64>, Error>>(),
        HITS,
    )?;
    let stage = context.stage("recall", len);
    let hits =
        (0..len).into_par_iter().with_min_len(grain(NANOSECONDS_PER_DISTANCE * len)).map(|item| {
            stage.advance(1)?;
            let truth = Others::new(&truth, item, most, Operand::First)?;
            let estimate = Others::new(&estimate, item, most, Operand::Second)?;
            let pairs = truth.distances.iter().zip(&estimate.distances);
            let near: Vec<_> = pairs.filter(|(_, far)| **far <= estimate.least[most - 1]).collect();
            let hits_at = |&k: &usize| {
                let true_limit = truth.least[k - 1];
                let limit = estimate.least[k - 1];
                let [mut nearer, mut nearer_hits, mut tied, mut tied_hits] = [0; 4];
                for &(&truth, &estimate) in &near {
                    nearer += usize::from(estimate < limit);
                    nearer_hits += usize::from(estimate < limit && truth <= true_limit);
                    tied += usize::from(estimate == limit);
                    tied_hits += usize::from(estimate == limit && truth <= true_limit);
                }
                nearer_hits as f64 + ((k - nearer) * tied_hits) as f64 / tied as f64
            };
            Ok(ks.iter().map(hits_at).collect())
        });
    // In steps, so that neither the fault that is reported nor the sums depend on the threads.
    let hits: Vec<Vec<f64>> = hits.collect::<Vec<_>>().into_iter().collect::<Result<_, Error>>()?;
    let total = |at: usize| hits.iter().map(|hits| hits[at]).sum::<f64>();
    Ok(ks.iter().enumerate().map(|(at, k)| total(at) / (k * len) as f64).collect())
}

/// The distances from one item to the others, and the least of them in order.
struct Others {
    distances: Vec<f64>,
    least: Vec<f64>,
}

impl Others {
    fn new(
        all: &DMatrixView<'_, f64, Dyn, Dyn>,
        row: usize,
        count: usize,
        matrix: Operand,
    ) -> Result<Self, Error> {
        let mut distances: Vec<f64> = (0..all.ncols()).map(|column| all[(row, column)]).collect();
        if let Some(column) = distances.iter().position(|distance| distance.is_nan()) {
            return Err(Error::InvalidDistance { matrix, row, column });
        }
        distances.remove(row);
        let mut least = distances.clone();
        least.select_nth_unstable_by(count - 1, f64::total_cmp);
        least.truncate(count);
        least.sort_unstable_by(f64::total_cmp);
        Ok(Self { distances, least })
    }
}
