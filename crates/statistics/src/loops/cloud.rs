//! A cloud made ready for the search, and its loops put back in its own terms.

use lamph_geometry::internal::scale_to;
use lamph_geometry::{Dissimilarity, DistanceMatrix, PointCloud, square};
use lamph_pipeline::Error;
use lamph_runtime::{BudgetVec, Context, Halt, Reservation};

use super::polygon::{self, Census, Corner};
use super::search::Found;
use super::{Loop, LoopOptions, SEARCH};

/// The first row of each distinct point, in the order of their coordinates. Copies of a point are no
/// further evidence, and the order of the rows must change nothing.
pub(super) fn distinct(points: &PointCloud, context: &Context) -> Result<Vec<usize>, Halt> {
    let mut rows = BudgetVec::collect(0..points.len(), SEARCH, context)?.into_vec();
    rows.sort_unstable_by(|&a, &b| {
        (points.point(a), a).partial_cmp(&(points.point(b), b)).expect("the coordinates are finite")
    });
    rows.dedup_by(|a, b| points.point(*a) == points.point(*b));
    Ok(rows)
}

/// The function that takes a point of either cloud to the plane in which `points` lie, at their scale.
pub(super) fn flattener(
    points: &PointCloud,
    others: &PointCloud,
) -> Result<impl Fn(&[f64]) -> Corner + Copy + use<>, Error> {
    if others.dim() != points.dim() {
        return Err(Error::OtherDimension { points: points.dim(), others: others.dim() });
    }
    let axes = Vec::from_iter(points.varying_axes());
    (axes.len() <= 2).ok_or(Error::NotPlanar(axes.len()))?;
    let scale = scale_of(points, &axes);
    // Points on a line have no loops, so any second axis will do.
    let axes = [0, 1].map(|at| axes.get(at).copied().unwrap_or(0));
    Ok(move |point: &[f64]| axes.map(|axis| point[axis] * scale))
}

/// The power of two that brings these coordinates to about 1, where areas are safe.
fn scale_of(points: &PointCloud, axes: &[usize]) -> f64 {
    let sizes = points.iter().flat_map(|point| axes.iter().map(|&axis| point[axis].abs()));
    scale_to(sizes.fold(0.0, f64::max), 0)
}

pub(super) struct Cloud<'a> {
    given: &'a PointCloud,
    /// Those that are searched: distinct and scaled, with the coordinates that vary.
    pub(super) points: PointCloud,
    /// The given row of each.
    rows: Vec<usize>,
    /// The given axis of each coordinate.
    axes: Vec<usize>,
    scale: f64,
    pub(super) landmarks: Option<usize>,
    _memory: Reservation,
}

impl<'a> Cloud<'a> {
    pub(super) fn new(
        given: &'a PointCloud,
        options: &LoopOptions,
        context: &Context,
    ) -> Result<Self, Error> {
        let mut axes = Vec::from_iter(given.varying_axes());
        axes.resize(axes.len().max(1), 0);
        let scale = scale_of(given, &axes);
        let mut rows = distinct(given, context)?;
        let landmarks = if axes.len() > 2 { options.thin(&mut rows) } else { None };
        // A cloud stores its coordinates twice, and it is made twice if it is put in order.
        let each = size_of::<usize>() + 4 * axes.len() * size_of::<f64>();
        let _memory = context.reserve_each(rows.len(), each, SEARCH)?;
        let select = |rows: &[usize]| {
            let of_row =
                |&row: &usize| axes.iter().map(move |&axis| given.point(row)[axis] * scale);
            PointCloud::new(rows.iter().flat_map(of_row).collect(), axes.len())
        };
        if axes.len() > 2 {
            // Persistence is quicker where near points have near rows.
            rows = select(&rows)?.spatial_order().into_iter().map(|at| rows[at]).collect();
        }
        Ok(Self { given, points: select(&rows)?, rows, axes, scale, landmarks, _memory })
    }

    pub(super) fn is_planar(&self) -> bool {
        self.axes.len() <= 2
    }

    /// In many dimensions they are quicker to look up than to work out again.
    pub(super) fn distances(&self, context: &Context) -> Result<DistanceMatrix, Error> {
        let n = self.points.len();
        let all = BudgetVec::adopt(square(&self.points, context)?, SEARCH, context)?;
        let mut lower = BudgetVec::with_capacity(n * (n - 1) / 2, SEARCH, context)?;
        (0..n).try_for_each(|row| lower.extend_from_slice(&all[row * n..][..row]))?;
        Ok(DistanceMatrix::from_counted(lower)?)
    }

    pub(super) fn describe(&self, found: &[Found], context: &Context) -> Result<Vec<Loop>, Halt> {
        let corner = |point: &[f64]| [point[0], point[1]];
        let census = (self.is_planar() && !found.is_empty())
            .then(|| Census::new(self.points.iter().map(corner), context))
            .transpose()?;
        let describe = |one: &Found| {
            let mut described = Loop::new(one, &self.rows);
            described.birth /= self.scale;
            described.death /= self.scale;
            let centre = if let Some(census) = &census {
                let outline =
                    Vec::from_iter(one.rows.iter().map(|&at| corner(self.points.point(at))));
                let (area, centre) = polygon::measure(outline.iter().copied());
                described.area = Some(area / self.scale / self.scale);
                described.found = Some(census.inside(&outline)?.len());
                described.expected = one.room.map(|room| area / room);
                centre.to_vec()
            } else {
                self.centre_of_wire(&one.rows)
            };
            described.centre = self.given.point(0).to_vec();
            for (&axis, x) in self.axes.iter().zip(centre) {
                described.centre[axis] = x / self.scale;
            }
            Ok(described)
        };
        found.iter().map(describe).collect()
    }

    /// The mean of a closed line, by length.
    fn centre_of_wire(&self, cycle: &[usize]) -> Vec<f64> {
        let edges = || cycle.iter().zip(cycle.iter().cycle().skip(1));
        let length: f64 = edges().map(|(&a, &b)| self.points.get(a, b)).sum();
        let mut centre = vec![0.0; self.points.dim()];
        for (&a, &b) in edges() {
            let weight = self.points.get(a, b) / length;
            for ((mean, x), y) in
                centre.iter_mut().zip(self.points.point(a)).zip(self.points.point(b))
            {
                *mean += weight * x.midpoint(*y);
            }
        }
        centre
    }
}
