//! The one abstraction over distances, so that what uses them is written once.

use std::fmt;

use lamph_runtime::SimdLevel;

use crate::PointCloud;

/// Vector code handles this many points at once, and rows are padded to a multiple of it.
pub const PANEL: usize = 32;

/// The number of rows that [`Dissimilarity::fill`] computes at once. It divides [`PANEL`].
pub const STRIP: usize = 8;

/// `n` rounded up to whole panels.
pub const fn padded(n: usize) -> usize {
    n.next_multiple_of(PANEL)
}

/// A symmetric function on the pairs of `0..len()`, which is 0 from a point to itself. It need not
/// obey the triangle inequality, and `inf` is a missing edge.
///
/// To make one, implement [`len`](Self::len) and [`get`](Self::get), or use [`from_fn`]. Its values
/// are checked where they are used: no points, a NaN, or a negative value in place of a length is an
/// [`Error`](crate::Error). A pair may be asked for several times, from any thread, and must always
/// have the same value. If that is slow to compute, store it in a
/// [`DistanceMatrix`](crate::DistanceMatrix).
///
/// ```
/// use lamph_geometry::{Context, Dissimilarity, nearest_distances};
///
/// struct Hamming(Vec<u64>);
///
/// impl Dissimilarity for Hamming {
///     fn len(&self) -> usize {
///         self.0.len()
///     }
///
///     fn get(&self, i: usize, j: usize) -> f64 {
///         f64::from((self.0[i] ^ self.0[j]).count_ones())
///     }
/// }
///
/// let words = Hamming(vec![0b0000, 0b0001, 0b1111]);
/// assert_eq!(nearest_distances(&words, 2, &Context::default(), |d| d[1])?, [1.0, 1.0, 3.0]);
/// # Ok::<(), lamph_geometry::Error>(())
/// ```
#[expect(clippy::len_without_is_empty, reason = "an empty one is refused wherever it matters")]
pub trait Dissimilarity: Send + Sync {
    /// The number of points.
    fn len(&self) -> usize;

    /// The value for one pair. It may panic unless both indices are below [`len`](Self::len).
    fn get(&self, i: usize, j: usize) -> f64;

    /// An interval that holds every finite value off the diagonal. It need not be tight, and by
    /// default is the whole line.
    ///
    /// No result depends on it for a type from outside lamph, whose bounds are measured if needed.
    fn bounds(&self) -> (f64, f64) {
        (f64::NEG_INFINITY, f64::INFINITY)
    }

    /// Whether the type ensures all that algorithms rely on, so that they need check nothing: from 1
    /// to [`PointCloud::MAX_LEN`] points, symmetry, a zero diagonal, no NaN or -0, and true bounds.
    #[doc(hidden)]
    fn is_validated(&self) -> bool {
        false
    }

    /// Writes the first `width` columns of the [`STRIP`] rows from `first` to `out`, row after row,
    /// bit for bit as [`get`](Self::get) gives them.
    ///
    /// `first` is a multiple of `STRIP` and `width` of [`PANEL`]. Rows and columns from `len()` up to
    /// [`padded`] may be asked for, and may be given any value.
    #[doc(hidden)]
    fn fill(&self, first: usize, width: usize, out: &mut [f64], _simd: SimdLevel) {
        for (i, row) in (first..self.len()).zip(out.chunks_exact_mut(width)) {
            for (j, value) in (0..self.len()).zip(row) {
                *value = self.get(i, j);
            }
        }
    }

    /// Writes the values between each of `rows` and the points of one panel, bit for bit as
    /// [`get`](Self::get) gives them. Lanes from `len()` on may be given any value.
    #[doc(hidden)]
    fn fill_panel(&self, rows: &[usize], panel: usize, out: &mut [[f64; PANEL]], _simd: SimdLevel) {
        for (&i, out) in rows.iter().zip(out) {
            for (j, value) in (panel * PANEL..self.len()).zip(out) {
                *value = self.get(i, j);
            }
        }
    }

    /// The points, if this is their Euclidean distance: searches can then use a tree.
    #[doc(hidden)]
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

    fn is_validated(&self) -> bool {
        (**self).is_validated()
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

/// The dissimilarity of `len` points that `function` computes whenever a value is needed.
///
/// `function(i, j)` is called only with `i > j`, so the result is symmetric and has a zero diagonal.
///
/// ```
/// use lamph_geometry::{Context, from_fn, median_distance};
///
/// let years = [1969.0_f64, 1989.0, 2001.0];
/// let gaps = from_fn(years.len(), |i, j| (years[i] - years[j]).abs());
/// assert_eq!(median_distance(&gaps, &Context::default())?, Some(20.0));
/// # Ok::<(), lamph_geometry::Error>(())
/// ```
pub fn from_fn<F: Fn(usize, usize) -> f64 + Send + Sync>(len: usize, function: F) -> FromFn<F> {
    FromFn { len, function }
}

/// A function of two indices as a [`Dissimilarity`], made by [`from_fn`].
#[derive(Clone)]
pub struct FromFn<F> {
    len: usize,
    function: F,
}

impl<F: Fn(usize, usize) -> f64 + Send + Sync> Dissimilarity for FromFn<F> {
    fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn get(&self, i: usize, j: usize) -> f64 {
        // Adding zero turns -0 into 0, so that values can be ordered by their bits.
        if i == j { 0.0 } else { (self.function)(i.max(j), i.min(j)) + 0.0 }
    }
}

impl<F> fmt::Debug for FromFn<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FromFn").field("len", &self.len).finish_non_exhaustive()
    }
}
