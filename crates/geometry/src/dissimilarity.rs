//! The one abstraction over distances, so that what uses them is written once.

use std::ops::Range;

use lamph_runtime::{BudgetVec, Buffer, Context, Halt, Purpose, SimdLevel, grain};
use rayon::prelude::*;

use crate::PointCloud;

/// Vector code handles this many points at once, and rows are padded to a multiple of it.
pub const PANEL: usize = 32;

/// The number of rows that [`Dissimilarity::fill`] computes at once. It divides [`PANEL`].
pub const STRIP: usize = 8;

/// `n` rounded up to whole panels.
pub const fn padded(n: usize) -> usize {
    n.next_multiple_of(PANEL)
}

/// A symmetric function on the pairs of `0..len()`. It need not obey the triangle inequality, and
/// may be infinite, but is never NaN.
#[expect(clippy::len_without_is_empty, reason = "there is always a point")]
pub trait Dissimilarity: Send + Sync {
    /// The number of points, at least 1.
    fn len(&self) -> usize;

    /// The value for one pair.
    fn get(&self, i: usize, j: usize) -> f64;

    /// An interval that holds every finite value off the diagonal. It need not be tight.
    fn bounds(&self) -> (f64, f64);

    /// Writes the first `width` columns of the [`STRIP`] rows from `first` to `out`, row after row,
    /// bit for bit as [`get`](Self::get) gives them.
    ///
    /// `first` is a multiple of `STRIP` and `width` of [`PANEL`]. Rows and columns from `len()` up to
    /// [`padded`] may be asked for, and may be given any value.
    fn fill(&self, first: usize, width: usize, out: &mut [f64], _simd: SimdLevel) {
        for (i, row) in (first..self.len()).zip(out.chunks_exact_mut(width)) {
            (0..self.len()).zip(row).for_each(|(j, value)| *value = self.get(i, j));
        }
    }

    /// Writes the values between each of `rows` and the points of one panel, bit for bit as
    /// [`get`](Self::get) gives them. Lanes from `len()` on may be given any value.
    fn fill_panel(&self, rows: &[usize], panel: usize, out: &mut [[f64; PANEL]], _simd: SimdLevel) {
        for (&i, out) in rows.iter().zip(out) {
            (panel * PANEL..self.len()).zip(out).for_each(|(j, value)| *value = self.get(i, j));
        }
    }

    /// The points, if this is their Euclidean distance: searches can then use a tree.
    fn as_points(&self) -> Option<&PointCloud> {
        None
    }
}

impl<D: Dissimilarity + ?Sized> Dissimilarity for std::sync::Arc<D> {
    fn len(&self) -> usize {
        (**self).len()
    }

    fn get(&self, i: usize, j: usize) -> f64 {
        (**self).get(i, j)
    }

    fn bounds(&self) -> (f64, f64) {
        (**self).bounds()
    }

    fn fill(&self, first: usize, width: usize, out: &mut [f64], simd: SimdLevel) {
        (**self).fill(first, width, out, simd);
    }

    fn fill_panel(&self, rows: &[usize], panel: usize, out: &mut [[f64; PANEL]], simd: SimdLevel) {
        (**self).fill_panel(rows, panel, out, simd);
    }

    fn as_points(&self) -> Option<&PointCloud> {
        (**self).as_points()
    }
}

/// Which part of each row [`fold_rows`] visits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    /// Columns `0..n`.
    Whole,
    /// Columns `0..i` of row `i`: every pair once.
    Lower,
}

pub(crate) const SCRATCH: Purpose =
    Purpose { what: "rows of distances", remedy: "subsample the points" };

/// Splits `0..n` into a few runs of whole strips for each thread.
pub(crate) fn shares(n: usize, nanoseconds_a_row: usize) -> Vec<Range<usize>> {
    let rows = grain(nanoseconds_a_row).max(n / (8 * rayon::current_num_threads())).min(n);
    let rows = rows.next_multiple_of(STRIP);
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
pub fn square(distances: &dyn Dissimilarity, context: &Context) -> Result<Vec<f64>, Halt> {
    const SQUARE: Purpose = Purpose { what: "the square matrix", remedy: "subsample the points" };
    let n = distances.len();
    let mut values = BudgetVec::zeroed(n.saturating_mul(n), SQUARE, context)?.into_vec();
    let stage = context.stage("distances", n);
    let strips = values.par_chunks_mut(STRIP * n).enumerate().with_min_len(grain(STRIP * n));
    strips.try_for_each_init(
        || vec![0.0; STRIP * padded(n)],
        |strip, (index, rows)| {
            distances.fill(index * STRIP, padded(n), strip, context.simd());
            for (row, filled) in rows.chunks_exact_mut(n).zip(strip.chunks_exact(padded(n))) {
                row.copy_from_slice(&filled[..n]);
            }
            stage.advance(STRIP)
        },
    )?;
    Ok(values)
}
