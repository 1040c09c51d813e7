//! The tent of a bar, `max(0, min(t - birth, death - t))`, for landscapes and silhouettes.

use std::ops::Range;

use fearless_simd::{f64x8, prelude::*};
use lamph_persistence::Bar;

use crate::bars::LANES;
use crate::grid::Grid;

/// The blocks of the grid outside which the tent of `bar` is zero.
#[inline(always)]
pub(crate) fn support(bar: Bar, grid: &Grid) -> Range<usize> {
    let alive = grid.within(bar.birth, bar.death);
    alive.start / LANES..alive.end.div_ceil(LANES)
}

#[inline(always)]
pub(crate) fn tent<S: Simd>(simd: S, bar: Bar, at: &[f64; LANES]) -> f64x8<S> {
    let t = f64x8::load_array_ref(simd, at);
    (t - bar.birth).min(f64x8::splat(simd, bar.death) - t).max(0.0)
}
