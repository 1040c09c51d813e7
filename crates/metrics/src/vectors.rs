//! Lp distances between vectors, such as the summaries of diagrams.

use fearless_simd::{f64x8, prelude::*};
use lamph_runtime::{Context, SimdLevel, dispatch};
use nalgebra::DMatrix;

use crate::cost::norm;
use crate::error::{Error, Operand};
use crate::lanes::{LANES, load};
use crate::matrix;
use crate::parameters::check_order;

/// The Lp distance between two vectors, for an `order` p from 1 to infinity.
///
/// ```
/// assert_eq!(lamph_metrics::lp_distance(&[0.0, 3.0], &[4.0, 0.0], 2.0)?, 5.0);
/// # Ok::<(), lamph_metrics::Error>(())
/// ```
///
/// # Errors
///
/// If the lengths differ, a value is not finite, or `order` is below 1 or NaN.
pub fn lp_distance(x: &[f64], y: &[f64], order: f64) -> Result<f64, Error> {
    if x.len() != y.len() {
        return Err(Error::UnequalLengths(x.len(), y.len()));
    }
    let x = finite(x, Operand::First)?;
    let y = finite(y, Operand::Second)?;
    check_order(order)?;
    Ok(distance(x, y, order, SimdLevel::default()))
}

/// The symmetric matrix of the Lp distances between the columns of `vectors`, computed in parallel.
///
/// # Errors
///
/// As [`lp_distance`], or [`Error::Halt`].
pub fn lp_pairwise(
    vectors: &DMatrix<f64>,
    order: f64,
    context: &Context,
) -> Result<DMatrix<f64>, Error> {
    check_order(order)?;
    let items = matrix::items(vectors, Operand::Item, finite)?;
    matrix::pairwise(&items, nanoseconds(vectors), context, |x, y| {
        Ok(distance(x, y, order, context.simd()))
    })
}

/// The Lp distances between columns: entry (i, j) is from query i to vector j.
///
/// # Errors
///
/// As [`lp_distance`], or [`Error::Halt`].
pub fn lp_cross(
    queries: &DMatrix<f64>,
    vectors: &DMatrix<f64>,
    order: f64,
    context: &Context,
) -> Result<DMatrix<f64>, Error> {
    if queries.nrows() != vectors.nrows() {
        return Err(Error::UnequalLengths(queries.nrows(), vectors.nrows()));
    }
    check_order(order)?;
    let items = matrix::items(vectors, Operand::Item, finite)?;
    let queries = matrix::items(queries, Operand::Query, finite)?;
    matrix::cross(&queries, &items, nanoseconds(vectors), context, |x, y| {
        Ok(distance(x, y, order, context.simd()))
    })
}

/// Roughly how long a distance between two of `vectors` takes: a call, and a step for each chunk.
fn nanoseconds(vectors: &DMatrix<f64>) -> usize {
    const CALL: usize = 10;
    CALL + vectors.nrows() / LANES
}

fn finite(values: &[f64], vector: Operand) -> Result<&[f64], Error> {
    match values.iter().position(|value| !value.is_finite()) {
        Some(index) => Err(Error::InvalidValue { vector, index, value: values[index] }),
        None => Ok(values),
    }
}

fn distance(x: &[f64], y: &[f64], order: f64, level: SimdLevel) -> f64 {
    let quick = match order {
        1.0 => Some(dispatch!(level, simd => sum_of_powers::<_, 1>(simd, x, y))),
        2.0 => Some(dispatch!(level, simd => sum_of_powers::<_, 2>(simd, x, y)).sqrt()),
        f64::INFINITY => return dispatch!(level, simd => largest_gap(simd, x, y)),
        _ => None,
    };
    // Outside this range, squares may have overflowed or vanished.
    if let Some(quick) = quick
        && ((1e-140..1e140).contains(&quick) || quick == 0.0 && x == y)
    {
        return quick;
    }
    norm(order, x.iter().zip(y).map(|(x, y)| (x - y).abs()))
}

/// Folds the gaps between two vectors by `add`, in enough lanes that no step waits for the last.
/// Gaps of zero must change nothing.
#[inline(always)]
fn fold_gaps<S: Simd>(
    simd: S,
    x: &[f64],
    y: &[f64],
    add: impl Fn(f64x8<S>, f64x8<S>) -> f64x8<S>,
) -> [f64x8<S>; 4] {
    let (x_chunks, x_rest) = x.as_chunks::<LANES>();
    let (y_chunks, y_rest) = y.as_chunks::<LANES>();
    let (x_groups, x_chunks) = x_chunks.as_chunks::<4>();
    let (y_groups, y_chunks) = y_chunks.as_chunks::<4>();
    let mut totals = [f64x8::splat(simd, 0.0); 4];
    for (x, y) in x_groups.iter().zip(y_groups) {
        for chunk in 0..4 {
            totals[chunk] = add(totals[chunk], load(simd, &x[chunk]) - load(simd, &y[chunk]));
        }
    }
    for (x, y) in x_chunks.iter().zip(y_chunks) {
        totals[0] = add(totals[0], load(simd, x) - load(simd, y));
    }
    let mut gaps = [0.0; LANES];
    for (gap, (x, y)) in gaps.iter_mut().zip(x_rest.iter().zip(y_rest)) {
        *gap = x - y;
    }
    totals[1] = add(totals[1], load(simd, &gaps));
    totals
}

#[inline(always)]
fn sum_of_powers<S: Simd, const POWER: i32>(simd: S, x: &[f64], y: &[f64]) -> f64 {
    let [a, b, c, d] = fold_gaps(
        simd,
        x,
        y,
        #[inline(always)]
        |sums, gaps| sums + if POWER == 1 { gaps.abs() } else { gaps * gaps },
    );
    ((a + b) + (c + d)).reduce_sum()
}

#[inline(always)]
fn largest_gap<S: Simd>(simd: S, x: &[f64], y: &[f64]) -> f64 {
    let [a, b, c, d] = fold_gaps(
        simd,
        x,
        y,
        #[inline(always)]
        |largest, gaps| largest.max(gaps.abs()),
    );
    a.max(b).max(c.max(d)).reduce_max()
}
