//! Transposing a tile in registers.

use fearless_simd::prelude::*;

/// Transposes a square of `N` vectors of `N` lanes, by log₂ N perfect shuffles.
#[inline(always)]
pub fn transpose<S: Simd, V: SimdBase<S>, const N: usize>(mut square: [V; N]) -> [V; N] {
    for _ in 0..N.ilog2() {
        let before = square;
        for i in 0..N / 2 {
            (square[2 * i], square[2 * i + 1]) = before[i].interleave(before[i + N / 2]);
        }
    }
    square
}
