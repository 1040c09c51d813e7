//! Lp distances between vectors, such as the summaries of diagrams.

use fearless_simd::{f64x8, prelude::*};
use lamph_runtime::{Context, SimdLevel, dispatch};
use nalgebra::DMatrix;

use crate::cost::{LANES, load, norm};
use crate::metric::check_order;
use crate::{Error, Operand, matrix};

/// The Lp distance between two vectors, for an `order` p from 1 to infinity.
///
/// ```
/// assert_eq!(lamph_metrics::lp_distance(&[0.0, 3.0], &[4.0, 0.0], 2.0)?, 5.0);
/// # Ok::<(), lamph_metrics::Error>(())
/// ```
pub fn lp_distance(x: &[f64], y: &[f64], order: f64) -> Result<f64, Error> {
    if x.len() != y.len() {
        return Err(Error::UnequalLengths(x.len(), y.len()));
    }
    check_finite(x, Operand::First)?;
    check_finite(y, Operand::Second)?;
    Ok(distance(x, y, check_order(order)?, SimdLevel::default()))
}

/// The symmetric matrix of the Lp distances between the columns of `vectors`, computed in parallel.
pub fn lp_pairwise(
    vectors: &DMatrix<f64>,
    order: f64,
    context: &Context,
) -> Result<DMatrix<f64>, Error> {
    let (order, items) = (check_order(order)?, finite_columns(vectors, Operand::Item)?);
    let entry = |i: usize, j: usize| Ok(distance(items[i], items[j], order, context.simd()));
    Ok(matrix::square(items.len(), 10 + vectors.nrows() / 8, context, entry)?)
}

/// The Lp distances between columns: entry (i, j) is from query i to vector j.
pub fn lp_cross(
    queries: &DMatrix<f64>,
    vectors: &DMatrix<f64>,
    order: f64,
    context: &Context,
) -> Result<DMatrix<f64>, Error> {
    if queries.nrows() != vectors.nrows() {
        return Err(Error::UnequalLengths(queries.nrows(), vectors.nrows()));
    }
    let (order, items) = (check_order(order)?, finite_columns(vectors, Operand::Item)?);
    let rows = finite_columns(queries, Operand::Query)?;
    let entry = |i: usize, j: usize| Ok(distance(rows[i], items[j], order, context.simd()));
    Ok(matrix::rectangle(rows.len(), items.len(), 10 + vectors.nrows() / 8, context, entry)?)
}

fn finite_columns(
    vectors: &DMatrix<f64>,
    name: fn(usize) -> Operand,
) -> Result<Vec<&[f64]>, Error> {
    let checked = |(index, column)| check_finite(column, name(index)).map(|()| column);
    matrix::columns(vectors).enumerate().map(checked).collect()
}

fn check_finite(values: &[f64], vector: Operand) -> Result<(), Error> {
    match values.iter().position(|value| !value.is_finite()) {
        Some(index) => Err(Error::InvalidValue { vector, index, value: values[index] }),
        None => Ok(()),
    }
}

fn distance(x: &[f64], y: &[f64], order: f64, level: SimdLevel) -> f64 {
    let quick = match order {
        1.0 => dispatch!(level, simd => sum_of_powers::<_, 1>(simd, x, y)),
        2.0 => dispatch!(level, simd => sum_of_powers::<_, 2>(simd, x, y)).sqrt(),
        f64::INFINITY => return dispatch!(level, simd => largest_gap(simd, x, y)),
        _ => f64::NAN,
    };
    // Outside this range, squares may have overflowed or vanished.
    if (1e-140..1e140).contains(&quick) || quick == 0.0 && x == y {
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
    let ((x_chunks, x_rest), (y_chunks, y_rest)) = (x.as_chunks::<LANES>(), y.as_chunks::<LANES>());
    let ((x_groups, x_chunks), (y_groups, y_chunks)) =
        (x_chunks.as_chunks::<4>(), y_chunks.as_chunks::<4>());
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
    gaps.iter_mut().zip(x_rest.iter().zip(y_rest)).for_each(|(gap, (x, y))| *gap = x - y);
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
