//! Dissimilarities that are given as numbers.

use std::ops::Range;

use fearless_simd::{f64x8, mask64x8, prelude::*};
use lamph_runtime::{BudgetVec, SimdLevel, dispatch, grain};
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::internal::{Real, Shared, transpose};
use crate::order::{from_ordered, ordered};
use crate::points::flatten;
use crate::{Dissimilarity, Error};

/// A symmetric matrix with a zero diagonal and no NaN. `inf` is a missing edge. Clones are cheap.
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

/// Printed matrices are symmetric only up to rounding.
const TOLERANCE: f64 = 1e-3;

fn agree(lower: f64, upper: f64) -> bool {
    (lower == upper) | ((lower - upper).abs() < TOLERANCE * lower.abs().max(upper.abs()))
}

impl DistanceMatrix {
    /// From the entries of a square matrix, in rows of length `columns`.
    ///
    /// Mirror entries may differ by a relative 1e-3; the lower triangle is the one used.
    ///
    /// # Errors
    ///
    /// If the matrix is empty, not square or not symmetric, or has a NaN or a diagonal entry that
    /// is not 0.
    pub fn from_square(values: &[f64], columns: usize) -> Result<Self, Error> {
        let n = columns;
        if values.is_empty() {
            return Err(Error::NoPoints);
        }
        if !values.len().is_multiple_of(n) {
            return Err(Error::PartialRow { len: values.len(), width: n });
        }
        if values.len() / n != n {
            return Err(Error::NotSquare { rows: values.len() / n, columns });
        }
        if let Some(index) = (0..n).find(|i| values[i * n + i] != 0.0) {
            return Err(Error::NonzeroDiagonal { index, value: values[index * n + index] });
        }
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
                    out[start(i) - start(rows.start)..][..i].copy_from_slice(&values[i * n..][..i]);
                }
                dispatch!(SimdLevel::default(), simd => is_symmetric(simd, values, n, rows))
            });
        if symmetric { Self::from_lower(lower) } else { Err(first_fault(values, n)) }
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
    pub fn from_lower(lower: Vec<f64>) -> Result<Self, Error> {
        Self::from_shared(lower.into())
    }

    /// As [`from_lower`](Self::from_lower), for entries that stay counted while the matrix lives.
    #[doc(hidden)]
    pub fn from_counted(lower: BudgetVec<f64>) -> Result<Self, Error> {
        Self::from_shared(lower.into())
    }

    fn from_shared(lower: Shared<f64>) -> Result<Self, Error> {
        let n = side(lower.len())?;
        let Some(bounds) = dispatch!(SimdLevel::default(), _ => finite_bounds(&lower)) else {
            let at = lower.iter().position(|value| value.is_nan()).unwrap_or(0);
            let row = row_of(at);
            return Err(Error::NanDistance { row, column: at - start(row) });
        };
        Ok(Self { n, lower, bounds })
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

/// Compares the tiles of 8 x 8 in the lower triangle of some `rows` with their transposed mirrors.
/// The tiles above each other go together, so that each mirror is a long run of memory.
#[inline(always)]
fn is_symmetric<S: Simd>(simd: S, values: &[f64], n: usize, rows: Range<usize>) -> bool {
    let whole = rows.end - rows.end % 8;
    let column = |left: usize| (rows.start.max(left)..whole).step_by(8).map(move |top| (top, left));
    for (top, left) in (0..whole).step_by(8).flat_map(column) {
        let mut tile = [f64x8::splat(simd, 0.0); 8];
        for (i, row) in tile.iter_mut().enumerate() {
            *row = f64x8::from_slice(simd, &values[(left + i) * n + top..][..8]);
        }
        let mut all = mask64x8::splat(simd, true);
        for (i, &upper) in transpose(tile).iter().enumerate() {
            let lower = f64x8::from_slice(simd, &values[(top + i) * n + left..][..8]);
            all &= lower.simd_eq(upper)
                | (lower - upper).abs().simd_lt(lower.abs().max(upper.abs()) * TOLERANCE);
        }
        if !all.all_true() {
            return false;
        }
    }
    (whole..rows.end).all(|i| (0..i).all(|j| agree(values[i * n + j], values[j * n + i])))
}

#[cold]
fn first_fault(values: &[f64], n: usize) -> Error {
    if let Some(at) = values.iter().position(|value| value.is_nan()) {
        return Error::NanDistance { row: at / n, column: at % n };
    }
    let entries = |at: usize| (values[at], values[at % n * n + at / n]);
    let at = (0..n * n).find(|&at| !agree(entries(at).0, entries(at).1)).unwrap_or(0);
    let (upper, lower) = entries(at);
    Error::Asymmetric { row: at % n, column: at / n, lower, upper }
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
        let lower = stored.lower.into_iter().map(|Real(value)| value).collect();
        Self::from_lower(lower).map_err(serde::de::Error::custom)
    }
}
