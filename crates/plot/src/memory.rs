//! Whether there is room for a figure. It is a result, so only the machine's room limits it.

use lamph_runtime::{Context, Halt, Purpose};

/// A marker, a box or a step of a line: its place, and its text in the path and in the figure, in
/// vectors that grow by doubling.
const BYTES_A_MARK: usize = 192;

pub(crate) fn admit(bytes: usize) -> Result<(), Halt> {
    const FIGURE: Purpose = Purpose { what: "the figure", remedy: "draw less at once" };
    Context::default().admit(bytes, FIGURE)
}

/// Checks that there is room to draw so many marks, of which a series shows at most one a pixel.
///
/// The figures that can fail call this themselves. Call it before [`diagram`](crate::diagram), with
/// the number of bars and of dimensions, where memory may be short.
///
/// # Errors
///
/// [`Halt::OutOfMemory`], if there is not.
pub fn admit_marks(marks: usize, series: usize) -> Result<(), Halt> {
    const PIXELS: usize = 400 * 400;
    admit(marks.min(series.saturating_mul(PIXELS)).saturating_mul(BYTES_A_MARK))
}
