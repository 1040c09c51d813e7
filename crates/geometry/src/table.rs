//! Whether a square table holds distances, and in which of its triangles.

use std::ops::Range;

use fearless_simd::{f64x8, mask64x8, prelude::*};
use lamph_runtime::{SimdLevel, dispatch};

use crate::Error;
use crate::internal::transpose;
use crate::rounding::zero_up_to_rounding;

/// Printed matrices are symmetric only to a few digits.
const TOLERANCE: f64 = 1e-3;

/// With fewer rows, a triangle of zeros proves little: the origin, a point on the x axis and one in
/// the xy plane have one.
const ROWS_THAT_SHOW_A_TRIANGLE: usize = 4;

/// Whether a table that was given as points, in rows of length `columns`, is more likely a matrix of
/// distances.
///
/// It is if [`DistanceMatrix::from_square`](crate::DistanceMatrix::from_square) takes it, some
/// distance is positive, and none is negative beyond rounding. A triangle of zeros counts only from
/// 4 rows up, and opposite one that is mostly positive. Nothing is allocated, and points are nearly
/// always told by their shape or their first value.
///
/// ```
/// use lamph_geometry::resembles_distances;
///
/// assert!(resembles_distances(&[2e-16, 0.5, 0.5, 0.0], 2));
/// assert!(!resembles_distances(&[0.0, 0.0, 1.0, 0.0], 2));
/// ```
pub fn resembles_distances(values: &[f64], columns: usize) -> bool {
    let Ok(table) = SquareTable::new(values, columns) else { return false };
    let is_zero = zero_up_to_rounding(table.distances());
    if table.check_diagonal(&is_zero).is_err() {
        return false;
    }
    let positive = || table.distances().filter(|&value| value > 0.0);
    let has_the_form = match table.spare {
        Spare::Mirror => table.is_symmetric(0..columns, &is_zero),
        Spare::Blank => true,
        Spare::Zeros => {
            let pairs = columns * (columns - 1) / 2;
            columns >= ROWS_THAT_SHOW_A_TRIANGLE && positive().nth(pairs / 2).is_some()
        }
    };
    has_the_form
        && positive().next().is_some()
        && table.distances().all(|value| value > 0.0 || is_zero(value))
}

/// One side of the diagonal.
#[derive(Clone, Copy, PartialEq)]
enum Triangle {
    Lower,
    Upper,
}

impl Triangle {
    /// The row and column that this triangle has for the pair `i > j`.
    fn place(self, (i, j): (usize, usize)) -> (usize, usize) {
        match self {
            Self::Lower => (i, j),
            Self::Upper => (j, i),
        }
    }
}

/// What is in the triangle that the distances are not read from.
#[derive(Clone, Copy, PartialEq)]
enum Spare {
    /// The same distances, if the table is valid.
    Mirror,
    /// Only NaN.
    Blank,
    /// Only zeros.
    Zeros,
}

/// The pairs `i > j` with `i` among `rows`, in the order of a lower triangle.
fn pairs(rows: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
    rows.flat_map(|i| (0..i).map(move |j| (i, j)))
}

/// `n` rows of `n` values, with `n` at least 1. Only the shape has been checked.
#[derive(Clone, Copy)]
pub(crate) struct SquareTable<'a> {
    values: &'a [f64],
    n: usize,
    /// The triangle that the distances are read from: the lower, unless only the upper is filled.
    filled: Triangle,
    spare: Spare,
}

impl<'a> SquareTable<'a> {
    pub(crate) fn new(values: &'a [f64], columns: usize) -> Result<Self, Error> {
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
        let table = Self { values, n, filled: Triangle::Lower, spare: Spare::Mirror };
        let is_blank = |triangle| n > 1 && table.entries(triangle).all(f64::is_nan);
        let is_zeros = |triangle| table.entries(triangle).all(|value| value == 0.0);
        // Blanks come first, since zeros opposite them are distances.
        let (filled, spare) = if is_blank(Triangle::Upper) {
            (Triangle::Lower, Spare::Blank)
        } else if is_blank(Triangle::Lower) {
            (Triangle::Upper, Spare::Blank)
        } else if is_zeros(Triangle::Upper) {
            (Triangle::Lower, Spare::Zeros)
        } else if is_zeros(Triangle::Lower) {
            (Triangle::Upper, Spare::Zeros)
        } else {
            return Ok(table);
        };
        Ok(Self { filled, spare, ..table })
    }

    fn at(self, (row, column): (usize, usize)) -> f64 {
        self.values[row * self.n + column]
    }

    fn entries(self, triangle: Triangle) -> impl Iterator<Item = f64> + 'a {
        pairs(0..self.n).map(move |pair| self.at(triangle.place(pair)))
    }

    /// d10, d20, d21, d30, ...
    pub(crate) fn distances(self) -> impl Iterator<Item = f64> + 'a {
        self.entries(self.filled)
    }

    /// Writes the distances from point `i` to the `i` points before it.
    pub(crate) fn copy_row(self, i: usize, out: &mut [f64]) {
        match self.filled {
            Triangle::Lower => out.copy_from_slice(&self.values[i * self.n..][..i]),
            Triangle::Upper => (0..i).zip(out).for_each(|(j, out)| *out = self.at((j, i))),
        }
    }

    /// Checks that the diagonal is 0 up to rounding, or else blank along with a triangle.
    pub(crate) fn check_diagonal(self, is_zero: &impl Fn(f64) -> bool) -> Result<(), Error> {
        (0..self.n).try_for_each(|index| {
            let value = self.at((index, index));
            let is_blank = value.is_nan() && self.spare == Spare::Blank;
            (is_blank || is_zero(value)).ok_or(Error::NonzeroDiagonal { index, value })
        })
    }

    /// Whether the distances in some `rows`, which start at a multiple of 8, are contradicted by no
    /// mirror entry.
    pub(crate) fn is_symmetric(self, rows: Range<usize>, is_zero: &impl Fn(f64) -> bool) -> bool {
        self.spare != Spare::Mirror
            || dispatch!(SimdLevel::default(), simd => self.tiles_agree(simd, rows, is_zero))
    }

    /// Whether an entry and its mirror are one distance.
    fn agree(self, (i, j): (usize, usize), is_zero: &impl Fn(f64) -> bool) -> bool {
        let (lower, upper) = (self.at((i, j)), self.at((j, i)));
        lower == upper
            || (lower - upper).abs() < TOLERANCE * lower.abs().max(upper.abs())
            || is_zero(lower - upper)
    }

    /// Compares the tiles of 8 x 8 in the lower triangle of some `rows` with their transposed mirrors.
    /// The tiles above each other go together, so that each mirror is a long run of memory.
    #[inline(always)]
    fn tiles_agree<S: Simd>(
        self,
        simd: S,
        rows: Range<usize>,
        is_zero: &impl Fn(f64) -> bool,
    ) -> bool {
        let Self { values, n, .. } = self;
        let whole = rows.end - rows.end % 8;
        let column =
            |left: usize| (rows.start.max(left)..whole).step_by(8).map(move |top| (top, left));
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
            if !all.all_true() && !self.tile_agrees_near_zero(top, left, is_zero) {
                return false;
            }
        }
        pairs(whole..rows.end).all(|pair| self.agree(pair, is_zero))
    }

    /// The second look at a tile: the vectors apply only the relative test, which few entries fail.
    #[cold]
    fn tile_agrees_near_zero(
        self,
        top: usize,
        left: usize,
        is_zero: &impl Fn(f64) -> bool,
    ) -> bool {
        (top..top + 8).all(|i| (left..left + 8).all(|j| self.agree((i, j), is_zero)))
    }

    /// What is wrong with a table that has a NaN among its distances, or is not symmetric.
    #[cold]
    pub(crate) fn first_fault(self, is_zero: &impl Fn(f64) -> bool) -> Error {
        let mut places = pairs(0..self.n).flat_map(|pair| {
            let mirror = (self.spare == Spare::Mirror).then(|| Triangle::Upper.place(pair));
            mirror.into_iter().chain([self.filled.place(pair)])
        });
        if let Some((row, column)) = places.find(|&place| self.at(place).is_nan()) {
            return Error::NanDistance { row, column };
        }
        let (row, column) =
            pairs(0..self.n).find(|&pair| !self.agree(pair, is_zero)).unwrap_or_default();
        let (lower, upper) = (self.at((row, column)), self.at((column, row)));
        Error::Asymmetric { row, column, lower, upper }
    }
}
