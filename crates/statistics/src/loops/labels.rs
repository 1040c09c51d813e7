//! Whether a kind of point is missing where others are present.
//!
//! The null is that the labels are shuffled over all the points, wherever those lie. Then the m points
//! nearest to any one hold a hypergeometric number of ours, and Hoeffding's bound on its tail stands in
//! for every shuffle at once. That is multiplied by the number of discs that could have been looked at:
//! around each point, out to each of the next [`REACH`] of ours. So it holds however the hole was chosen.
//! A tear has no points, and is no evidence.

use lamph_geometry::internal::{Cells, Stars, Walker};
use lamph_geometry::{Delaunay, PointCloud};
use lamph_pipeline::Error;
use lamph_runtime::{BudgetVec, Context};
use libm::log;

use super::SEARCH;
use super::chance::LEAST_P;

/// A disc may hold so many of our points, and so see a hole that is not quite empty.
const REACH: usize = 32;

/// A hole is looked at from no more of the others than this. Looking at fewer can only cost power.
const CENTRES: usize = 256;

/// For each hole, given as the others inside it, the logarithm of the chance that shuffled labels leave
/// any disc as bare of ours. `all` has our distinct points first, and then the others.
pub(super) fn by_chance(
    all: &PointCloud,
    ours: usize,
    holes: &[BudgetVec<usize>],
    context: &Context,
) -> Result<Vec<f64>, Error> {
    let delaunay = Delaunay::new(all, context)?;
    let Cells::Triangles(triangles) = delaunay.cells() else { return Ok(vec![0.0; holes.len()]) };
    let rows = delaunay.rows();
    let stars = Stars::new(rows.len(), triangles, context)?;
    let mut walker = Walker::new(&delaunay, &stars, context)?;
    // Of points in one place only the first is a vertex, and it is ours if any is.
    let mut vertices = BudgetVec::filled(all.len(), None, SEARCH, context)?;
    (0..).zip(rows).for_each(|(vertex, &row)| vertices[row as usize] = Some(vertex));
    let share = ours as f64 / rows.len() as f64;
    let discs = log((rows.len() * REACH) as f64);
    let mut from = |centre: u32| {
        let mut least: f64 = 0.0;
        let mut met = 0;
        for (count, (vertex, _)) in (1..).zip(walker.from(centre)) {
            met += usize::from((rows[vertex as usize] as usize) < ours);
            least = least.min(discs - shortfall(met, count, share));
            if met == REACH || least < log(LEAST_P) {
                break;
            }
        }
        least
    };
    let of_hole = |others: &BudgetVec<usize>| {
        let centres = others.iter().filter_map(|&other| vertices[ours + other]);
        let mut centres = BudgetVec::collect(centres, SEARCH, context)?;
        // Vertices are numbered along a curve, whatever the order of the rows.
        centres.sort_unstable();
        let mut least: f64 = 0.0;
        for &centre in centres.iter().step_by(centres.len().div_ceil(CENTRES).max(1)) {
            if least >= log(LEAST_P) {
                least = least.min(from(centre));
                context.check()?;
            }
        }
        Ok(least)
    };
    holes.iter().map(of_hole).collect()
}

/// Minus the logarithm of a bound on the chance of at most `met` in `count` draws.
fn shortfall(met: usize, count: usize, share: f64) -> f64 {
    let term = |found: usize, share: f64| match found {
        0 => 0.0,
        _ => found as f64 * log(found as f64 / (count as f64 * share)),
    };
    if met as f64 >= count as f64 * share {
        0.0
    } else {
        term(met, share) + term(count - met, 1.0 - share)
    }
}
