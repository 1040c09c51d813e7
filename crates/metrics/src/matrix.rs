//! Matrices of distances, filled in parallel.
//!
//! Diagrams, grids and vectors are each checked and prepared in their own way, and then come here.

use lamph_runtime::{BudgetVec, Context, Halt, Purpose, grain};
use nalgebra::DMatrix;
use rayon::prelude::*;

use crate::error::{Error, Operand};

/// Nanoseconds of work in a tile: enough to dwarf the cost of handing it to a thread, and little
/// enough for threads to finish together. Like `MOST_SIDE`, it is empirical and affects only speed.
const TILE_NANOSECONDS: usize = 200_000;

/// The most rows and columns of a tile, whose items should all fit in the cache.
const MOST_SIDE: usize = 16;

const MATRIX: Purpose = Purpose {
    what: "the matrix of distances",
    remedy: "compare fewer items at once, or search for the nearest ones",
};

/// Prepares each column of `matrix` as an item, which errors call by the `name` of its index.
pub(crate) fn items<'a, T>(
    matrix: &'a DMatrix<f64>,
    name: fn(usize) -> Operand,
    prepare: impl Fn(&'a [f64], Operand) -> Result<T, Error>,
) -> Result<Vec<T>, Error> {
    // Not `chunks`, as columns may be empty.
    let column = |index| &matrix.as_slice()[index * matrix.nrows()..][..matrix.nrows()];
    (0..matrix.ncols()).map(|index| prepare(column(index), name(index))).collect()
}

/// The symmetric matrix of the distances between `items`, which take about `nanoseconds` each.
pub(crate) fn pairwise<T: Sync>(
    items: &[T],
    nanoseconds: usize,
    context: &Context,
    distance: impl Fn(&T, &T) -> Result<f64, Halt> + Sync,
) -> Result<DMatrix<f64>, Error> {
    let entry = |row: usize, column: usize| distance(&items[row], &items[column]);
    let mut matrix =
        fill((items.len(), items.len()), |column| column, nanoseconds, context, entry)?;
    matrix.fill_lower_triangle_with_upper_triangle();
    Ok(matrix)
}

/// The distances from `queries` (rows) to `items` (columns), which take about `nanoseconds` each.
pub(crate) fn cross<T: Sync>(
    queries: &[T],
    items: &[T],
    nanoseconds: usize,
    context: &Context,
    distance: impl Fn(&T, &T) -> Result<f64, Halt> + Sync,
) -> Result<DMatrix<f64>, Error> {
    let entry = |row: usize, column: usize| distance(&queries[row], &items[column]);
    Ok(fill((queries.len(), items.len()), |_| queries.len(), nanoseconds, context, entry)?)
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
    let (entries, _memory) =
        BudgetVec::zeroed(rows.saturating_mul(columns), MATRIX, context)?.into_parts();
    let mut matrix = DMatrix::from_vec(rows, columns, entries);
    let stage = context.stage("distances", (0..columns).map(&height).sum());
    let side = (TILE_NANOSECONDS / nanoseconds.max(1)).isqrt().clamp(1, MOST_SIDE);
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
