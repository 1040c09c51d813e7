//! The few directions in which a cloud of many dimensions is more than noise.
//!
//! Noise on each of many axes adds nearly the same to every distance, so that all ratios are near 1.
//! Its principal values are nearly equal too, and those of the shape stand above them.

use lamph_geometry::{Dissimilarity, PointCloud, classical_mds};
use lamph_pipeline::Error;
use lamph_runtime::Context;

/// The most directions that are kept. With two or three, six more are then known to be alike, so no
/// small axis of a shape is taken for noise: a flattened sphere would become a ring.
pub(super) const MOST: usize = 8;

/// A principal variance stands above the next if it is so many times that. Those of noise are closer.
const STEP: f64 = 1.3;

/// A share of the variance that can only be rounding.
const ROUNDING: f64 = 1e-9;

/// What is left out is noise if neighbours differ in it by at least this share of what any two points do.
const UNRELATED: f64 = 0.8;

pub(super) struct Projection {
    pub(super) points: PointCloud,
    /// Whether nothing at all was left out.
    pub(super) is_whole: bool,
}

/// The points on the axes down to the last step, if there are at least two and the rest is noise.
pub(super) fn project(
    distances: &dyn Dissimilarity,
    context: &Context,
) -> Result<Option<Projection>, Error> {
    let n = distances.len();
    if n <= 2 * MOST {
        return Ok(None);
    }
    let map = classical_mds(distances, MOST + 1, context)?;
    let variances = Vec::from_iter(map.column_iter().map(|axis| axis.norm_squared()));
    let floor = ROUNDING * variances[0];
    let is_a_step = |&kept: &usize| variances[kept - 1] > STEP * variances[kept].max(floor);
    let Some(kept) = (2..=MOST).rfind(is_a_step) else { return Ok(None) };
    let points = PointCloud::new(map.columns(0, kept).transpose().as_slice().to_vec(), kept)?;
    let left_out = |a, b| distances.get(a, b).powi(2) - points.get(a, b).powi(2);
    let mut between_any = 0.0;
    let mut between_neighbours = 0.0;
    for a in 0..n {
        let others = (0..n).filter(|&b| b != a);
        between_any += others.clone().map(|b| left_out(a, b).abs()).sum::<f64>() / (n - 1) as f64;
        let nearest = others.map(|b| (points.get(a, b), b)).min_by(|x, y| x.0.total_cmp(&y.0));
        between_neighbours += nearest.map_or(0.0, |(_, b)| left_out(a, b));
        context.check()?;
    }
    let is_whole = between_any <= floor;
    let is_noise = between_neighbours >= UNRELATED * between_any;
    Ok((is_whole || is_noise).then_some(Projection { points, is_whole }))
}
