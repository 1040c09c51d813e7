//! Validated point clouds and their Euclidean distances.

use std::sync::Arc;

use fearless_simd::{f64x8, prelude::*};
use lamph_runtime::{BudgetVec, Context, Purpose, SimdLevel, dispatch};
use serde::{Deserialize, Serialize};

use crate::internal::{PANEL, check_len, padded};
use crate::{Dissimilarity, Error};

/// Up to here a distance is finite in any dimension that fits in memory.
const MAX_COORDINATE: f64 = 1e300;

/// The largest coordinate is scaled to near 2 to this power. Sums of squares are then far from
/// overflow, at 2^1024, and differences down to 2^-767 of it still have normal squares.
const SCALED_EXPONENT: i32 = 256;

/// A cloud is input, so only the machine's room limits it, and not the budget of a computation.
const POINTS: Purpose = Purpose { what: "the points", remedy: "subsample them" };

/// At least one point, each with the same number of finite coordinates. Clones are cheap.
///
/// Distances are computed from differences, in `f64`, without fused operations and in the order of
/// the coordinates, so that they are the same on every CPU. Inside, coordinates are multiplied by a
/// power of two, which is exact and keeps their squares from overflowing or vanishing.
///
/// ```
/// use lamph_geometry::{Dissimilarity, PointCloud};
///
/// let points = PointCloud::new(vec![0.0, 0.0, 3.0, 4.0], 2)?;
/// assert_eq!(points, PointCloud::from_rows([[0.0, 0.0], [3.0, 4.0]])?);
/// assert_eq!(points.get(0, 1), 5.0);
/// # Ok::<(), lamph_geometry::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct PointCloud {
    dim: usize,
    rows: Arc<Vec<f64>>,
    /// Scaled coordinates: for each panel of points, one array for each axis.
    panels: Arc<Vec<[f64; PANEL]>>,
    scale: f64,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    dim: usize,
    coordinates: Vec<f64>,
}

impl PointCloud {
    /// The most points that a cloud can hold.
    pub const MAX_LEN: usize = i32::MAX as usize;

    /// The cloud whose points are consecutive runs of `dim` coordinates.
    ///
    /// # Errors
    ///
    /// If `dim` is 0, the coordinates do not make from 1 to [`MAX_LEN`](Self::MAX_LEN) whole points,
    /// or one is NaN or beyond ±1e300; and if the machine has no room for the cloud.
    pub fn new(coordinates: Vec<f64>, dim: usize) -> Result<Self, Error> {
        if dim == 0 {
            return Err(Error::NoCoordinates);
        }
        if !coordinates.len().is_multiple_of(dim) {
            return Err(Error::PartialRow { len: coordinates.len(), width: dim });
        }
        check_len(coordinates.len() / dim)?;
        if let Some(at) = coordinates.iter().position(|x| x.is_nan() || x.abs() > MAX_COORDINATE) {
            let (row, column) = (at / dim, at % dim);
            let value = coordinates[at];
            return Err(match value.is_finite() {
                true => Error::HugeCoordinate { row, column, value },
                false => Error::NonFiniteCoordinate { row, column, value },
            });
        }
        let largest = coordinates.iter().fold(0.0, |largest, x| x.abs().max(largest));
        Self::scaled(Arc::new(coordinates), dim, scale_to(largest, SCALED_EXPONENT))
    }

    /// The cloud with one point for each row.
    ///
    /// # Errors
    ///
    /// If the rows differ in length, and as for [`new`](Self::new).
    pub fn from_rows<R: AsRef<[f64]>>(rows: impl IntoIterator<Item = R>) -> Result<Self, Error> {
        let (coordinates, dim) = flatten(rows)?;
        Self::new(coordinates, dim)
    }

    fn scaled(rows: Arc<Vec<f64>>, dim: usize, scale: f64) -> Result<Self, Error> {
        let len = padded(rows.len() / dim) / PANEL * dim;
        let mut panels =
            BudgetVec::<[f64; PANEL]>::zeroed(len, POINTS, &Context::default())?.into_vec();
        for (i, point) in rows.chunks_exact(dim).enumerate() {
            for (axis, x) in panels[i / PANEL * dim..].iter_mut().zip(point) {
                axis[i % PANEL] = x * scale;
            }
        }
        Ok(Self { dim, rows, panels: Arc::new(panels), scale })
    }

    /// The number of points.
    #[expect(clippy::len_without_is_empty, reason = "there is always a point")]
    pub fn len(&self) -> usize {
        self.rows.len() / self.dim
    }

    /// The number of coordinates of each point.
    pub fn dim(&self) -> usize {
        self.dim
    }

    /// The coordinates of point `i`.
    ///
    /// # Panics
    ///
    /// If there is no such point.
    #[inline]
    pub fn point(&self, i: usize) -> &[f64] {
        &self.rows[i * self.dim..][..self.dim]
    }

    /// The points in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[f64]> + Clone {
        self.rows.chunks_exact(self.dim)
    }

    /// All coordinates, point after point.
    pub fn coordinates(&self) -> &[f64] {
        &self.rows
    }

    /// The cloud of the given rows, in the given order.
    ///
    /// # Errors
    ///
    /// If there are no rows, or one is out of range, or the machine has no room for the copy.
    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Result<Self, Error> {
        let context = Context::default();
        let rows = BudgetVec::collect(rows, POINTS, &context)?;
        check_rows(&rows, self.len())?;
        let mut coordinates =
            BudgetVec::with_capacity(rows.len().saturating_mul(self.dim), POINTS, &context)?;
        rows.iter().try_for_each(|&row| coordinates.extend_from_slice(self.point(row)))?;
        Self::scaled(Arc::new(coordinates.into_vec()), self.dim, self.scale)
    }

    /// The rows in an order that keeps each panel of points close together, by median splits.
    #[doc(hidden)]
    pub fn spatial_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.len()).collect();
        let mut pending = vec![&mut order[..]];
        while let Some(rows) = pending.pop() {
            if rows.len() > PANEL {
                let extent = |axis| self.extent(rows.iter().copied(), axis);
                let widest = (0..self.dim).map(|axis| (extent(axis), axis));
                let axis = widest.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, axis)| axis);
                let half = padded(rows.len() / 2).min(rows.len() - 1) / PANEL * PANEL;
                let along = |&i: &usize| self.point(i)[axis];
                rows.select_nth_unstable_by(half, |a, b| along(a).total_cmp(&along(b)));
                pending.extend(<[_; 2]>::from(rows.split_at_mut(half)));
            }
        }
        order
    }

    /// The axes along which not all the points have the same coordinate.
    #[doc(hidden)]
    pub fn varying_axes(&self) -> impl Iterator<Item = usize> {
        (0..self.dim).filter(|&axis| self.iter().any(|point| point[axis] != self.rows[axis]))
    }

    /// The least and greatest coordinate of some rows.
    pub(crate) fn range(&self, rows: impl Iterator<Item = usize>, axis: usize) -> (f64, f64) {
        let widen = |(low, high): (f64, f64), x: f64| (low.min(x), high.max(x));
        rows.map(|i| self.point(i)[axis]).fold((f64::MAX, f64::MIN), widen)
    }

    fn extent(&self, rows: impl Iterator<Item = usize>, axis: usize) -> f64 {
        let (low, high) = self.range(rows, axis);
        high - low
    }

    /// Both clouds on one scale, as distances between them need.
    pub(crate) fn align(&self, other: &Self) -> Result<(Self, Self), Error> {
        if self.dim != other.dim {
            return Err(Error::DimensionMismatch { left: self.dim, right: other.dim });
        }
        let scale = self.scale.min(other.scale);
        let align = |cloud: &Self| match cloud.scale == scale {
            true => Ok(cloud.clone()),
            false => Self::scaled(cloud.rows.clone(), cloud.dim, scale),
        };
        Ok((align(self)?, align(other)?))
    }

    pub(crate) fn scale(&self) -> f64 {
        self.scale
    }

    /// The scaled, squared distances from `point` to the points of a panel.
    #[inline(always)]
    pub(crate) fn squares<S: Simd>(&self, simd: S, point: &[f64], panel: usize) -> [f64; PANEL] {
        let mut sums = [f64x8::splat(simd, 0.0); PANEL / 8];
        for (axis, x) in self.panels[panel * self.dim..][..self.dim].iter().zip(point) {
            for (sum, lanes) in sums.iter_mut().zip(axis.as_chunks::<8>().0) {
                let difference = f64x8::load_array_ref(simd, lanes) - x * self.scale;
                *sum += difference * difference;
            }
        }
        let mut out = [0.0; PANEL];
        for (sum, lanes) in sums.iter().zip(out.as_chunks_mut::<8>().0) {
            sum.store_array(lanes);
        }
        out
    }

    /// Writes the distances from `point` to the points of a panel.
    #[inline(always)]
    pub(crate) fn distances<S: Simd>(
        &self,
        simd: S,
        point: &[f64],
        panel: usize,
        out: &mut [f64; PANEL],
    ) {
        let squares = self.squares(simd, point, panel);
        let unscale = self.scale.recip();
        for (square, out) in squares.as_chunks::<8>().0.iter().zip(out.as_chunks_mut::<8>().0) {
            (f64x8::load_array_ref(simd, square).sqrt() * unscale).store_array(out);
        }
    }
}

impl Dissimilarity for PointCloud {
    fn len(&self) -> usize {
        self.len()
    }

    #[inline]
    fn get(&self, i: usize, j: usize) -> f64 {
        let square = |(x, y): (&f64, &f64)| (x * self.scale - y * self.scale).powi(2);
        let sum: f64 = self.point(i).iter().zip(self.point(j)).map(square).sum();
        sum.sqrt() * self.scale.recip()
    }

    fn bounds(&self) -> (f64, f64) {
        let square = |axis| (self.extent(0..self.len(), axis) * self.scale).powi(2);
        (0.0, (0..self.dim).map(square).sum::<f64>().sqrt() * self.scale.recip())
    }

    fn is_validated(&self) -> bool {
        true
    }

    fn fill(&self, first: usize, width: usize, out: &mut [f64], simd: SimdLevel) {
        let out = out.as_chunks_mut::<PANEL>().0;
        let panels = width / PANEL;
        let points = self.rows.get(first * self.dim..).unwrap_or_default();
        let rows = out.len() / panels;
        dispatch!(simd, simd => {
            for panel in 0..panels {
                for (row, point) in points.chunks_exact(self.dim).take(rows).enumerate() {
                    self.distances(simd, point, panel, &mut out[row * panels + panel]);
                }
            }
        });
    }

    fn fill_panel(&self, rows: &[usize], panel: usize, out: &mut [[f64; PANEL]], simd: SimdLevel) {
        dispatch!(simd, simd => {
            for (&row, out) in rows.iter().zip(out) {
                self.distances(simd, self.point(row), panel, out);
            }
        });
    }

    fn as_points(&self) -> Option<&PointCloud> {
        Some(self)
    }
}

impl TryFrom<Stored> for PointCloud {
    type Error = Error;

    fn try_from(stored: Stored) -> Result<Self, Error> {
        Self::new(stored.coordinates, stored.dim)
    }
}

impl From<PointCloud> for Stored {
    fn from(cloud: PointCloud) -> Self {
        Self { dim: cloud.dim, coordinates: cloud.rows.to_vec() }
    }
}

/// Checks that `rows` is a choice of at least one of `n` points.
///
/// # Errors
///
/// If there are no rows, or one is out of range.
pub fn check_rows(rows: &[usize], n: usize) -> Result<(), Error> {
    match rows.iter().max() {
        None => Err(Error::NoPoints),
        Some(&row) if row >= n => Err(Error::RowOutOfRange { row, n }),
        Some(_) => Ok(()),
    }
}

/// The power of two that brings `magnitude` near `2^exponent`. It and its reciprocal are normal.
pub fn scale_to(magnitude: f64, exponent: i32) -> f64 {
    let own = (magnitude.abs().to_bits() >> 52) as i32 - 1023;
    f64::from_bits((((exponent - own).clamp(-1022, 1022) + 1023) as u64) << 52)
}

/// The values of equally long rows, and that length.
pub(crate) fn flatten<R: AsRef<[f64]>>(
    rows: impl IntoIterator<Item = R>,
) -> Result<(Vec<f64>, usize), Error> {
    let mut values = Vec::new();
    let mut width = None;
    for (row, entries) in rows.into_iter().enumerate() {
        let entries = entries.as_ref();
        let len = entries.len();
        let expected = *width.get_or_insert(len);
        if len != expected {
            return Err(Error::RaggedRow { row, len, expected });
        }
        values.extend_from_slice(entries);
    }
    Ok((values, width.ok_or(Error::NoPoints)?))
}
