//! The local scales of points, from their nearest neighbours in any dissimilarity.

use lamph_geometry::internal::{nearest_distances_of, scale_to};
use lamph_geometry::{Dissimilarity, nearest_distances};
use lamph_runtime::Context;

use crate::Error;

pub(crate) fn check_neighbours(k: usize, n: usize, max: usize) -> Result<(), Error> {
    match k {
        0 => Err(Error::NoNeighbours),
        _ if k > max => Err(Error::TooManyNeighbours { k, n, max }),
        _ => Ok(()),
    }
}

fn all_finite(scales: Vec<f64>, k: usize) -> Result<Vec<f64>, Error> {
    match scales.iter().position(|scale| scale.is_infinite()) {
        Some(point) => Err(Error::TooFewDistances { point, k }),
        None => Ok(scales),
    }
}

/// The root mean square of distances whose largest is last.
///
/// The squares are summed in fixed point, so the order in which a search found them cannot matter.
pub(crate) fn root_mean_square(distances: &[f64]) -> f64 {
    let largest = distances[distances.len() - 1];
    if largest.is_infinite() {
        return largest;
    }
    // The largest is brought below 2^31, so that its square fits in an `i64`.
    let scale = scale_to(largest, 30);
    let sum: u128 =
        distances.iter().map(|distance| (distance * scale).powi(2) as i64 as u128).sum();
    (sum as f64 / distances.len() as f64).sqrt() / scale
}

/// `summary` of the `k` least distances of the given rows, or of all.
fn summarize(
    base: &dyn Dissimilarity,
    rows: Option<&[usize]>,
    k: usize,
    context: &Context,
    summary: fn(&[f64]) -> f64,
) -> Result<Vec<f64>, Error> {
    Ok(match rows {
        None => nearest_distances(base, k, context, summary)?,
        Some(rows) => nearest_distances_of(base, rows, k, context, summary)?,
    })
}

/// The distance to measure of the given rows, or of all: over its `k` nearest points, itself included.
pub(crate) fn distance_to_measure(
    base: &dyn Dissimilarity,
    rows: Option<&[usize]>,
    k: usize,
    context: &Context,
) -> Result<Vec<f64>, Error> {
    check_neighbours(k, base.len(), base.len())?;
    all_finite(summarize(base, rows, k, context, root_mean_square)?, k)
}

/// The distance from the given rows, or from all, to the `k`-th nearest other point.
pub(crate) fn codensities(
    base: &dyn Dissimilarity,
    rows: Option<&[usize]>,
    k: usize,
    context: &Context,
) -> Result<Vec<f64>, Error> {
    let n = base.len();
    check_neighbours(k, n, (n - 1).max(1))?;
    let kth = |nearest: &[f64]| nearest[nearest.len() - 1];
    all_finite(summarize(base, rows, n.min(k + 1), context, kth)?, k)
}

/// The [`codensities`], made positive.
///
/// Where one is 0, only positive distances count: the `k`-th of them, or the last if there are
/// fewer. With none the radius makes no difference, and is 1.
pub(crate) fn radii(
    base: &dyn Dissimilarity,
    rows: Option<&[usize]>,
    k: usize,
    context: &Context,
) -> Result<Vec<f64>, Error> {
    let n = base.len();
    let mut radii = codensities(base, rows, k, context)?;
    let mut positive = Vec::new();
    // Copies of a Euclidean point have all its distances, so one search serves them all.
    let mut twins = Vec::new();
    for at in 0..radii.len() {
        let i = rows.map_or(at, |rows| rows[at]);
        if radii[at] > 0.0 {
            continue;
        }
        context.check()?;
        for j in 0..n {
            match base.get(i, j) {
                0.0 if rows.is_none() && base.as_points().is_some() => twins.push(j),
                distance if distance > 0.0 && distance.is_finite() => positive.push(distance),
                _ => {}
            }
        }
        let radius = match k.min(positive.len()) {
            0 => 1.0,
            k => *positive.select_nth_unstable_by(k - 1, f64::total_cmp).1,
        };
        radii[at] = radius;
        for twin in twins.drain(..) {
            radii[twin] = radius;
        }
        positive.clear();
    }
    Ok(radii)
}
