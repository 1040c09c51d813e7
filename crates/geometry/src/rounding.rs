//! How far from 0 rounding alone may have moved an entry of a matrix.
//!
//! `1 - r` carries the rounding of `r`, so a correlation or cosine distance that should be 0 is off
//! by a few units in the last place of 1, in either direction. No test relative to the entry itself
//! can tell that, so it is judged against the largest entry of the matrix:
//!
//! ```text
//! allowance = min(SHARE * largest finite entry, MOST)
//! ```
//!
//! An entry such as 1e12 that stands for "far" says nothing about the precision of the others. Two
//! things keep it from excusing real faults: the cap, and that the greatest value is passed over
//! where it may be such a mark.

use std::sync::LazyLock;

/// The cap: 16 units in the last place of an `f32` at 1. NumPy's cosine and correlation distances in
/// `f32`, for rows of 5 to 20,000 values, were measured to be off by up to 4e-7.
const MOST: f64 = 2e-6;

/// With this share of the largest entry, the cosine distances of similar rows, which may all be
/// below 0.02, still have the whole of [`MOST`].
const SHARE: f64 = 1e-4;

/// No cosine or correlation distance is greater, so a value up to this is not taken for a mark.
const PLAIN: f64 = 2.0;

/// The test of whether a value is 0 up to rounding, in a matrix with these `entries` in one
/// triangle. They are read only if an answer depends on them, which in an exact matrix none does.
pub(crate) fn zero_up_to_rounding(
    entries: impl Iterator<Item = f64> + Send,
) -> impl Fn(f64) -> bool + Sync {
    let allowance = LazyLock::new(move || allowance(entries));
    move |value| value == 0.0 || value.abs() <= MOST && value.abs() <= *allowance
}

fn allowance(entries: impl Iterator<Item = f64>) -> f64 {
    let mut greatest = 0.0;
    // The greatest of the other values, however often `greatest` is repeated.
    let mut second = 0.0_f64;
    for size in entries.map(f64::abs).filter(|size| size.is_finite()) {
        if size != greatest {
            second = second.max(size.min(greatest));
            greatest = size.max(greatest);
        }
        if SHARE * second >= MOST {
            return MOST;
        }
    }
    let may_be_a_mark = greatest > PLAIN && second > 0.0;
    MOST.min(SHARE * if may_be_a_mark { second } else { greatest })
}
