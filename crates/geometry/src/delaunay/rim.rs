//! The outline of a set of triangles.

use lamph_runtime::{BudgetVec, Context, Halt};

use super::{Cell, Side, TRIANGULATION};

/// The vertices in turn around a hole, from the side `start` of its outer rim. What juts into the hole
/// is left out, so none comes twice.
///
/// `is_open` says whether the hole goes on across a side of one of its triangles. `places` has a number
/// for each vertex, and may hold anything.
///
/// # Errors
///
/// If the rim does not fit in memory.
pub fn rim(
    triangles: &[Cell<3>],
    start: Side,
    is_open: impl Fn(Side) -> bool,
    places: &mut [u32],
    context: &Context,
) -> Result<Vec<usize>, Halt> {
    let next = |side: Side| Side::new(side.cell(), (side.slot() + 1) % 3);
    let mut rim = BudgetVec::new(TRIANGULATION, context);
    let mut side = start;
    loop {
        let vertex = triangles[side.cell()].edge(side.slot())[1] as usize;
        // To come to a vertex again is to have gone around something that juts in.
        if rim.get(places[vertex] as usize) == Some(&vertex) {
            rim.truncate(places[vertex] as usize);
        }
        places[vertex] = rim.len() as u32;
        rim.push(vertex)?;
        // Turn about the vertex, through the hole, to the next edge of the rim.
        side = next(side);
        while is_open(side) {
            side = next(triangles[side.cell()].across[side.slot()]);
        }
        if side == start {
            return Ok(rim.into_vec());
        }
    }
}
