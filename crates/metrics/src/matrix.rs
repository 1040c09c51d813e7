//! Matrices of distances, filled in parallel.

use lamph_runtime::{BudgetVec, Context, Halt, Purpose, grain};
use nalgebra::DMatrix;
use rayon::prelude::*;

const MATRIX: Purpose = Purpose {
    what: "the matrix of distances",
    remedy: "compare fewer items at once, or search for the nearest ones",
};

/// The columns of `matrix`, also if they are empty.
pub(crate) fn columns(matrix: &DMatrix<f64>) -> impl Iterator<Item = &[f64]> {
    (0..matrix.ncols())
        .map(|column| &matrix.as_slice()[column * matrix.nrows()..][..matrix.nrows()])
}

/// The symmetric matrix with a zero diagonal whose entries take about `nanoseconds` each.
pub(crate) fn square(
    len: usize,
    nanoseconds: usize,
    context: &Context,
    distance: impl Fn(usize, usize) -> Result<f64, Halt> + Sync,
) -> Result<DMatrix<f64>, Halt> {
    let mut matrix = fill((len, len), |column| column, nanoseconds, context, distance)?;
    matrix.fill_lower_triangle_with_upper_triangle();
    Ok(matrix)
}

pub(crate) fn rectangle(
    rows: usize,
    columns: usize,
    nanoseconds: usize,
    context: &Context,
    distance: impl Fn(usize, usize) -> Result<f64, Halt> + Sync,
) -> Result<DMatrix<f64>, Halt> {
    fill((rows, columns), |_| rows, nanoseconds, context, distance)
}

/// Computes the first `height(column)` entries of each column, and leaves the rest zero. Heights
/// must not fall.
///
/// Quick entries go in square tiles, whose items then stay in the cache.
fn fill(
    (rows, columns): (usize, usize),
    height: impl Fn(usize) -> usize + Sync,
    nanoseconds: usize,
    context: &Context,
    distance: impl Fn(usize, usize) -> Result<f64, Halt> + Sync,
) -> Result<DMatrix<f64>, Halt> {
    let entries = BudgetVec::zeroed(rows.saturating_mul(columns), MATRIX, context)?;
    let mut matrix = DMatrix::from_vec(rows, columns, entries.into_vec());
    let stage = context.stage("distances", (0..columns).map(&height).sum());
    let side = (200_000 / nanoseconds.max(1)).isqrt().clamp(1, 16);
    let fill_tile = |top: usize, left: usize, tile: Vec<&mut [f64]>| {
        for (column, entries) in (left..).zip(tile) {
            for (row, entry) in (top..).zip(&mut *entries) {
                context.check()?;
                *entry = distance(row, column)?;
            }
            stage.advance(entries.len())?;
        }
        Ok(())
    };
    let bands = matrix.as_mut_slice().par_chunks_mut(side * rows.max(1)).enumerate();
    bands.with_min_len(grain(nanoseconds.saturating_mul(side * rows))).try_for_each(
        |(band, entries)| {
            let columns = (band * side..).zip(entries.chunks_exact_mut(rows));
            let mut runs: Vec<_> = columns
                .map(|(column, entries)| entries[..height(column)].chunks_mut(side))
                .collect();
            let tiles: Vec<Vec<_>> = (0..runs.last().map_or(0, ExactSizeIterator::len))
                .map(|_| runs.iter_mut().map(|runs| runs.next().unwrap_or_default()).collect())
                .collect();
            (tiles.into_par_iter().enumerate().with_min_len(grain(nanoseconds * side * side)))
                .try_for_each(|(index, tile)| fill_tile(index * side, band * side, tile))
        },
    )?;
    Ok(matrix)
}
