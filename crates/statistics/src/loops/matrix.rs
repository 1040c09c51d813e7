//! A matrix of distances, made ready for the search.

use lamph_geometry::{Dissimilarity, DistanceMatrix, nearest_distances};
use lamph_pipeline::Error;
use lamph_runtime::Context;

use super::chance::LAWS;

/// A distance may pass a detour by this factor, as rounded or measured ones do. Squares pass it by 2,
/// and square every ratio.
const SLACK: f64 = 1.25;

/// The triangles around so many points are looked at.
const CORNERS: usize = 128;

/// The first row of each distinct point, in an order that follows from the distances alone unless they
/// have a symmetry.
pub(super) fn distinct(matrix: &DistanceMatrix, context: &Context) -> Result<Vec<usize>, Error> {
    let n = matrix.len();
    let largest = LAWS[LAWS.len() - 1].k.min(n);
    let profiles = nearest_distances(matrix, largest, context, |nearest| {
        let mut bits = Vec::from_iter(nearest.iter().map(|distance| distance.to_bits()));
        bits.sort_unstable();
        bits
    })?;
    let is_first = |&row: &usize| {
        profiles[row].get(1) != Some(&0) || (0..row).all(|other| matrix.get(row, other) != 0.0)
    };
    let mut rows = Vec::from_iter((0..n).filter(is_first));
    rows.sort_by_key(|&row| &profiles[row]);
    Ok(rows)
}

/// Refuses distances that are far from obeying the triangle inequality, at any scale, or that count steps.
pub(super) fn check_lengths(
    matrix: &DistanceMatrix,
    rows: &[usize],
    context: &Context,
) -> Result<(), Error> {
    for (at, &row) in rows.iter().enumerate() {
        if let Some(&column) =
            rows[..at].iter().find(|&&other| matrix.get(row, other).is_infinite())
        {
            return Err(Error::NoDistance([row, column]));
        }
        context.check()?;
    }
    let mut others = rows.to_vec();
    let corners = rows.iter().step_by(rows.len().div_ceil(CORNERS));
    let mut stepped = 0;
    for &corner in corners.clone() {
        others.sort_by(|&a, &b| matrix.get(corner, a).total_cmp(&matrix.get(corner, b)));
        stepped +=
            usize::from(is_in_steps(others[1..].iter().map(|&other| matrix.get(corner, other))));
        // The least distances are the worst rounded, and a loop is longer than those.
        let ranks = std::iter::successors(Some(LAWS[1].k), |rank| Some(rank + rank / 4));
        let ends = Vec::from_iter(ranks.map_while(|rank| others.get(rank).copied()));
        for (at, &a) in ends.iter().enumerate() {
            for &b in &ends[..at] {
                let direct = matrix.get(a, b);
                let detour = matrix.get(a, corner) + matrix.get(corner, b);
                if direct > SLACK * detour {
                    return Err(Error::NotLengths { rows: [a, corner, b], direct, detour });
                }
            }
        }
        context.check()?;
    }
    (2 * stepped <= corners.len()).ok_or(Error::Steps)
}

/// Whether the ascending distances from a point count steps, as in a graph: several are the least, and
/// the next is twice that. The distance to measure is then the same everywhere, and smooths nothing.
fn is_in_steps(mut distances: impl Iterator<Item = f64>) -> bool {
    let Some(least) = distances.next() else { return false };
    let next = distances.enumerate().find(|&(_, distance)| distance > least);
    next.is_some_and(|(ties, next)| 2 + ties >= LAWS[0].k && next >= 2.0 * least)
}
