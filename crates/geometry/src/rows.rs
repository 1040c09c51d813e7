//! Passes over all the values of a dissimilarity, a strip of rows at a time.

use std::ops::Range;

use lamph_runtime::{BudgetVec, Buffer, Context, Halt, Purpose, grain};
use rayon::prelude::*;

use crate::Dissimilarity;
use crate::internal::{STRIP, padded};

/// Which part of each row [`fold_rows`] visits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    /// Columns `0..n`.
    Whole,
    /// Columns `0..i` of row `i`: every pair once.
    Lower,
}

pub(crate) const SCRATCH: Purpose =
    Purpose { what: "rows of distances", remedy: "subsample the points, or use fewer `threads`" };

/// Beside a strip, its source may hold it as 16-bit counts, and its reader a copy of one row.
const SCRATCH_A_COLUMN: usize = STRIP * size_of::<u16>() + size_of::<f64>();

/// Rows of a triangle differ in length, so a thread that finishes early needs more runs to take.
const SHARES_A_THREAD: usize = 8;

/// Splits `0..n` into a few runs of whole strips for each thread.
pub(crate) fn shares(n: usize, nanoseconds_a_row: usize) -> Vec<Range<usize>> {
    let even_share = n / (SHARES_A_THREAD * rayon::current_num_threads());
    let rows = grain(nanoseconds_a_row).max(even_share).min(n).max(1).next_multiple_of(STRIP);
    (0..n).step_by(rows).map(|first| first..n.min(first + rows)).collect()
}

/// Folds the rows in parallel, without storing them, and returns the states in row order.
pub(crate) fn fold_rows<T: Send>(
    distances: &dyn Dissimilarity,
    part: Part,
    name: &'static str,
    context: &Context,
    start: impl Fn() -> Result<T, Halt> + Sync,
    visit: impl Fn(&mut T, usize, &[f64]) -> Result<(), Halt> + Sync,
) -> Result<Vec<T>, Halt> {
    let n = distances.len();
    let stage = context.stage(name, n);
    let fold = |rows: Range<usize>| {
        let mut state = start()?;
        let mut strip = Buffer::<f64>::zeroed(STRIP * padded(n), SCRATCH, context)?;
        let _scratch = context.reserve_each(n, SCRATCH_A_COLUMN, SCRATCH)?;
        for first in rows.step_by(STRIP) {
            let width = padded(if part == Part::Whole { n } else { first + 1 });
            let strip = &mut strip[..STRIP * width];
            distances.fill(first, width, strip, context.simd());
            for (i, row) in (first..n).zip(strip.chunks_exact(width)) {
                visit(&mut state, i, &row[..if part == Part::Whole { n } else { i }])?;
            }
            stage.advance(STRIP)?;
        }
        Ok(state)
    };
    shares(n, n).into_par_iter().map(fold).collect()
}

/// All the values, as a row-major `n x n` array.
///
/// # Errors
///
/// [`Halt`], if the work is cancelled or the array does not fit in the memory budget.
pub fn square(distances: &dyn Dissimilarity, context: &Context) -> Result<Vec<f64>, Halt> {
    const SQUARE: Purpose = Purpose { what: "the square matrix", remedy: "subsample the points" };
    let n = distances.len();
    if n == 0 {
        return Ok(Vec::new());
    }
    let mut values = BudgetVec::zeroed(n.saturating_mul(n), SQUARE, context)?;
    let stage = context.stage("distances", n);
    let strips = values.par_chunks_mut(STRIP * n).enumerate().with_min_len(grain(STRIP * n));
    strips.try_for_each_init(
        || Buffer::<f64>::zeroed(STRIP * padded(n), SCRATCH, context),
        |strip, (index, rows)| {
            let strip = strip.as_mut().map_err(|halt| halt.clone())?;
            distances.fill(index * STRIP, padded(n), strip, context.simd());
            for (row, filled) in rows.chunks_exact_mut(n).zip(strip.chunks_exact(padded(n))) {
                row.copy_from_slice(&filled[..n]);
            }
            stage.advance(STRIP)
        },
    )?;
    Ok(values.into_vec())
}
