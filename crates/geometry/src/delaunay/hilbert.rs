//! The order of points along a Hilbert curve, in which neighbours in space are mostly near in memory.
//!
//! The curve is that of Hamilton's "Compact Hilbert indices" (2006). Points that share a cell of its
//! grid are sorted again on a grid of their own, so outliers and clusters do no harm.

use lamph_runtime::{BudgetVec, Context, Halt, sort_by_key};

use super::{Point, TRIANGULATION};

/// In place of the row of a point that an earlier row has too.
const REPEAT: u32 = u32::MAX;

/// For each state of the curve and each corner of a cube: the corner's place along the curve, and
/// the state within it. A state is 8 times an axis, plus the corner at which the curve enters.
type Steps = [[(u8, u8); 8]; 24];

const fn steps(dim: u32) -> Steps {
    const fn rotate(bits: u32, left: u32, dim: u32) -> u32 {
        (bits << left | bits >> (dim - left)) & ((1 << dim) - 1)
    }
    const fn gray(number: u32) -> u32 {
        number ^ number >> 1
    }
    let mut steps = [[(0, 0); 8]; 24];
    let mut index = 0;
    while index < dim << (2 * dim) {
        let corners = 1 << dim;
        let (place, entry, axis) = (index % corners, index / corners % corners, index >> (2 * dim));
        let corner = rotate(gray(place), axis + 1, dim) ^ entry;
        let (inner_entry, turn) = match place {
            0 => (0, 0),
            _ => (gray((place - 1) & !1), ((place - 1) | 1).trailing_ones()),
        };
        let next = 8 * ((axis + turn + 1) % dim) + (entry ^ rotate(inner_entry, axis + 1, dim));
        steps[(8 * axis + entry) as usize][corner as usize] = (place as u8, next as u8);
        index += 1;
    }
    steps
}

/// The place along the curve of a cell of the grid, whose coordinates have 32 / `D` bits.
#[inline]
fn key<const D: usize>(cell: [u32; D]) -> u32 {
    let steps = &const { steps(D as u32) };
    let mut key = 0;
    let mut state = 0;
    for level in (0..32 / D).rev() {
        let corner: u32 = (0..D).map(|axis| (cell[axis] >> level & 1) << axis).sum();
        let (place, next) = steps[usize::from(state)][corner as usize];
        key = key << D | u32::from(place);
        state = next;
    }
    key
}

/// The rows along the curve through the first `D` axes. Of equal points, only the first is there.
pub(super) fn order<const D: usize>(
    points: &[Point],
    context: &Context,
) -> Result<BudgetVec<u32>, Halt> {
    let mut keyed = BudgetVec::collect(0..points.len() as u64, TRIANGULATION, context)?;
    sort::<D>(&mut keyed, points, context)?;
    let mut rows =
        BudgetVec::collect(keyed.iter().map(|&item| item as u32), TRIANGULATION, context)?;
    rows.retain(|&row| row != REPEAT);
    Ok(rows)
}

/// Each item is a key above a row. A grid is a thousand times finer than the last, which bounds the
/// depth of the recursion by the range of the coordinates.
fn sort<const D: usize>(
    keyed: &mut [u64],
    points: &[Point],
    context: &Context,
) -> Result<(), Halt> {
    context.check()?;
    let mut low = [f64::MAX; D];
    let mut high = [f64::MIN; D];
    for point in keyed.iter().map(|&item| &points[item as u32 as usize]) {
        low = std::array::from_fn(|axis| low[axis].min(point[axis]));
        high = std::array::from_fn(|axis| high[axis].max(point[axis]));
    }
    let side = (0..D).map(|axis| high[axis] - low[axis]).fold(0.0, f64::max);
    if side == 0.0 {
        keyed[1..].fill(REPEAT.into());
        return Ok(());
    }
    let scale = f64::from((1 << (32 / D)) - 1) / side;
    for item in keyed.iter_mut() {
        let row = *item as u32;
        let point = &points[row as usize];
        let cell = std::array::from_fn(|axis| ((point[axis] - low[axis]) * scale) as u32);
        *item = u64::from(key::<D>(cell)) << 32 | u64::from(row);
    }
    sort_by_key(keyed, |&item| item);
    let mut crowded = keyed.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|run| run.len() > 1);
    crowded.try_for_each(|run| sort::<D>(run, points, context))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_unit_steps<const D: usize>() {
        let coordinate = |index: u32, axis: usize| index >> (4 * axis) & 15;
        let cells = (0..1 << (4 * D)).map(|index| std::array::from_fn(|a| coordinate(index, a)));
        let mut cells: Vec<[u32; D]> = cells.collect();
        cells.sort_by_key(|cell| key(cell.map(|x| x << (32 / D - 4))));
        for [from, to] in cells.array_windows() {
            assert_eq!((0..D).map(|axis| from[axis].abs_diff(to[axis])).sum::<u32>(), 1);
        }
    }

    #[test]
    fn the_curve_goes_from_each_cell_to_one_beside_it() {
        assert_unit_steps::<2>();
        assert_unit_steps::<3>();
    }
}
