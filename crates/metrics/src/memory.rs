//! The share of the budget for what grows only with the number of bars.
//!
//! Barcodes and solvers keep many short plain vectors, for which one reservation stands. Tables and
//! networks, which can grow faster, are counted where they are made.

use lamph_runtime::{Context, Halt, Purpose, Reservation};

pub(crate) const BARS: Purpose = Purpose {
    what: "the bars to compare",
    remedy: "drop the shortest bars, or compare fewer diagrams at once",
};

/// A barcode's three columns, and its order.
const STORED_A_BAR: usize = 5 * size_of::<f64>();

/// A barcode's padding, its vectors, its place in the lists of a search, and the allocator's headers.
const STORED_A_BARCODE: usize = 512;

/// The most is taken on the way to a flow: a copy of the barcode without twins (40 bytes), the sites
/// in a vector that grows by doubling (80), and mates and counts (32).
const SOLVING_A_BAR: usize = 152;

/// So few take under 200 kB, and are solved so quickly that threads would queue to count them.
const UNCOUNTED_BARS: usize = 1024;

/// Room for `barcodes` that have so many `bars` in all.
pub(crate) fn for_barcodes(
    barcodes: usize,
    bars: usize,
    context: &Context,
) -> Result<Option<Reservation>, Halt> {
    reserve(bars + barcodes * STORED_A_BARCODE.div_ceil(STORED_A_BAR), STORED_A_BAR, context)
}

/// Room to solve one problem of so many `bars`.
#[inline]
pub(crate) fn for_solving(bars: usize, context: &Context) -> Result<Option<Reservation>, Halt> {
    reserve(bars, SOLVING_A_BAR, context)
}

#[inline]
fn reserve(bars: usize, bytes: usize, context: &Context) -> Result<Option<Reservation>, Halt> {
    (bars > UNCOUNTED_BARS).then(|| context.reserve_each(bars, bytes, BARS)).transpose()
}
