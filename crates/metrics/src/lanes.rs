//! The width of the vector code.

use fearless_simd::{f64x8, prelude::*};

/// Every kernel works on eight values at a time, whatever the CPU, so that all CPUs round alike.
pub(crate) const LANES: usize = 8;

/// Eight values, as they are kept in memory.
pub(crate) type Chunk = [f64; LANES];

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, chunk: &Chunk) -> f64x8<S> {
    f64x8::load_array_ref(simd, chunk)
}
