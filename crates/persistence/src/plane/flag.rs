//! Any values on the Delaunay edges.

use lamph_geometry::Delaunay;
use lamph_runtime::{BudgetVec, Context};

use super::{PLANE, Plane, Rule};
use crate::{Bar, Error};

/// The bars of H1 when each Delaunay edge enters at its `value`, which is finite and not negative,
/// and each triangle with its last edge. With each comes the last triangle of its hole to be filled.
///
/// The points must span at most two dimensions.
///
/// # Errors
///
/// If the work is halted.
pub fn planar_loops(
    delaunay: &Delaunay,
    value: &(dyn Fn([u32; 2]) -> f64 + Sync),
    context: &Context,
) -> Result<BudgetVec<(Bar, usize)>, Error> {
    let plane = Plane::new(delaunay, Rule::Flag(value), 1, context)?;
    let loops = plane.loops.iter().map(|one| (plane.bar(one.birth, one.death), one.face as usize));
    Ok(BudgetVec::collect(loops, PLANE, context)?)
}
