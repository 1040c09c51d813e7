//! Dissimilarities that are given as numbers.

use lamph_runtime::{BudgetVec, SimdLevel, dispatch, grain};
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::internal::{Real, Shared};
use crate::order::{from_ordered, ordered};
use crate::points::flatten;
use crate::rounding::zero_up_to_rounding;
use crate::table::SquareTable;
use crate::{Dissimilarity, Error};

/// A symmetric matrix with a zero diagonal and no NaN. `inf` is a missing edge. Clones are cheap.
///
/// Entries are judged up to rounding, so that correlation and cosine distances can be given as they
/// were computed, even in `f32`. Rounding is up to 1e-4 of the largest finite entry, and never over
/// 2e-6; a greatest value above 2 is left out of that, as it may only stand for "far". If no entry is
/// further below 0, the negative ones become 0. Positive entries are never changed.
///
/// Serde stores its lower triangle, in JSON as `{"lower": [1.0, "inf", 2.0]}`.
///
/// ```
/// use lamph_geometry::{Dissimilarity, DistanceMatrix};
///
/// let matrix = DistanceMatrix::from_rows([[0.0, 1.0, 3.0], [1.0, 0.0, 2.0], [3.0, 2.0, 0.0]])?;
/// assert_eq!(matrix.get(0, 2), 3.0);
/// assert_eq!(matrix, DistanceMatrix::from_lower(vec![1.0, 3.0, 2.0])?);
/// # Ok::<(), lamph_geometry::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct DistanceMatrix {
    n: usize,
    /// d10, d20, d21, d30, ...
    lower: Shared<f64>,
    bounds: (f64, f64),
}

/// Where row `i` starts in a lower triangle.
const fn start(i: usize) -> usize {
    i * i.saturating_sub(1) / 2
}

/// The row that holds position `at` of a lower triangle: the last `i` with `start(i) <= at`.
const fn row_of(at: usize) -> usize {
    (1 + 8 * at).isqrt().div_ceil(2)
}

impl DistanceMatrix {
    /// From the entries of a square matrix, in rows of length `columns`.
    ///
    /// Mirror entries may differ by a relative 1e-3, or by rounding; the lower triangle is the one
    /// used. If one triangle is all zeros or all NaN, the other holds the distances, and with NaN
    /// the diagonal may be NaN too.
    ///
    /// # Errors
    ///
    /// If the matrix is empty, not square or not symmetric, or has any other NaN, or a diagonal
    /// entry that is not 0 up to rounding.
    pub fn from_square(values: &[f64], columns: usize) -> Result<Self, Error> {
        let n = columns;
        let table = SquareTable::new(values, n)?;
        let is_zero = zero_up_to_rounding(table.distances());
        table.check_diagonal(&is_zero)?;
        let mut lower = vec![0.0; start(n)];
        let mut rest = &mut lower[..];
        let bands = (0..n).step_by(BAND).map(|top| top..n.min(top + BAND));
        let bands: Vec<_> = bands
            .filter_map(|rows| {
                Some((rest.split_off_mut(..start(rows.end) - start(rows.start))?, rows))
            })
            .collect();
        let symmetric =
            bands.into_par_iter().with_min_len(grain(BAND * n / 2)).all(|(out, rows)| {
                for i in rows.clone() {
                    table.copy_row(i, &mut out[start(i) - start(rows.start)..][..i]);
                }
                table.is_symmetric(rows, &is_zero)
            });
        // `from_lower` can only find a NaN, whose true place the table knows.
        let matrix = if symmetric { Self::from_lower(lower).ok() } else { None };
        matrix.ok_or_else(|| table.first_fault(&is_zero))
    }

    /// From the rows of a square matrix, as [`from_square`](Self::from_square).
    ///
    /// # Errors
    ///
    /// If the rows differ in length, and as for `from_square`.
    pub fn from_rows<R: AsRef<[f64]>>(rows: impl IntoIterator<Item = R>) -> Result<Self, Error> {
        let (values, columns) = flatten(rows)?;
        Self::from_square(&values, columns)
    }

    /// From d10, d20, d21, d30, ...: the order of Ripser's lower distance matrices.
    ///
    /// # Errors
    ///
    /// If no triangle has so many entries, or one is NaN.
    pub fn from_lower(mut lower: Vec<f64>) -> Result<Self, Error> {
        let n = side(lower.len())?;
        let mut bounds = checked_bounds(&lower)?;
        if bounds.0 < 0.0 && zero_up_to_rounding(lower.iter().copied())(bounds.0) {
            lower.iter_mut().for_each(|value| *value = value.max(0.0));
            bounds = (0.0, bounds.1.max(0.0));
        }
        Ok(Self { n, lower: lower.into(), bounds })
    }

    /// As [`from_lower`](Self::from_lower), for exact entries that stay counted while the matrix
    /// lives.
    #[doc(hidden)]
    pub fn from_counted(lower: BudgetVec<f64>) -> Result<Self, Error> {
        Self::from_exact(lower.into())
    }

    /// For entries that lamph itself made or stored, none of which is to be put down to rounding.
    fn from_exact(lower: Shared<f64>) -> Result<Self, Error> {
        Ok(Self { n: side(lower.len())?, bounds: checked_bounds(&lower)?, lower })
    }

    /// From d01, d02, ..., d12, ...: the order of SciPy's and MATLAB's `pdist`.
    ///
    /// # Errors
    ///
    /// If no triangle has so many entries, or one is NaN.
    pub fn from_upper(upper: &[f64]) -> Result<Self, Error> {
        let n = side(upper.len())?;
        let mut lower = Vec::with_capacity(upper.len());
        for i in 0..n {
            lower.extend((0..i).map(|j| upper[j * n - start(j + 1) + i - j - 1]));
        }
        Self::from_lower(lower)
    }
}

fn side(len: usize) -> Result<usize, Error> {
    let n = row_of(len);
    if start(n) == len { Ok(n) } else { Err(Error::NotTriangular { len }) }
}

/// Rows that one thread takes at a time: any multiple of 8 is right, and it affects only speed.
const BAND: usize = 32;

/// The [`finite_bounds`] of a lower triangle, or the place of its first NaN.
fn checked_bounds(lower: &[f64]) -> Result<(f64, f64), Error> {
    dispatch!(SimdLevel::default(), _ => finite_bounds(lower)).ok_or_else(|| {
        let at = lower.iter().position(|value| value.is_nan()).unwrap_or(0);
        let row = row_of(at);
        Error::NanDistance { row, column: at - start(row) }
    })
}

/// The least value and the greatest below `inf`, or `None` if there is a NaN.
#[inline(always)]
fn finite_bounds(values: &[f64]) -> Option<(f64, f64)> {
    // The compiler may vectorize the minimum and maximum of integers, but not of floats.
    let mut low = i64::MAX;
    let mut high = i64::MIN;
    let mut any_nan = 0;
    for &value in values {
        let rank = ordered(value);
        low = low.min(rank);
        high = high.max(if value < f64::INFINITY { rank } else { i64::MIN });
        any_nan |= i64::from(value.is_nan());
    }
    let bounds = if low <= high { (from_ordered(low), from_ordered(high)) } else { (0.0, 0.0) };
    (any_nan == 0).then_some(bounds)
}

impl Dissimilarity for DistanceMatrix {
    fn len(&self) -> usize {
        self.n
    }

    #[inline]
    fn get(&self, i: usize, j: usize) -> f64 {
        // Adding zero turns -0 into 0, so that values can be ordered by their bits.
        if i == j { 0.0 } else { self.lower[start(i.max(j)) + i.min(j)] + 0.0 }
    }

    fn bounds(&self) -> (f64, f64) {
        self.bounds
    }

    fn is_validated(&self) -> bool {
        true
    }

    fn fill(&self, first: usize, width: usize, out: &mut [f64], _simd: SimdLevel) {
        for (i, row) in (first..self.n).zip(out.chunks_exact_mut(width)) {
            let (left, right) = row.split_at_mut(i.min(width));
            for (out, value) in left.iter_mut().zip(&self.lower[start(i)..]) {
                *out = value + 0.0;
            }
            for (j, out) in (i..self.n).zip(right) {
                *out = self.get(i, j);
            }
        }
    }
}

/// The form in which serde holds a matrix.
#[derive(Serialize, Deserialize)]
#[serde(rename = "DistanceMatrix")]
struct Stored<Entries> {
    lower: Entries,
}

/// Writes entries without copying them first.
struct Borrowed<'a>(&'a [f64]);

impl Serialize for Borrowed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().copied().map(Real))
    }
}

impl Serialize for DistanceMatrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored { lower: Borrowed(&self.lower) }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for DistanceMatrix {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::<Vec<Real>>::deserialize(deserializer)?;
        let lower: Vec<_> = stored.lower.into_iter().map(|Real(value)| value).collect();
        Self::from_exact(lower.into()).map_err(serde::de::Error::custom)
    }
}
