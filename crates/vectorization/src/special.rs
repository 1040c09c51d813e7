//! The logarithm and the normal distribution's tail, a vector at a time.

use std::array;
use std::f64::consts::{FRAC_1_SQRT_2, LN_2, PI, SQRT_2};
use std::sync::LazyLock;

use fearless_simd::{f64x8, prelude::*, u64x8};

use crate::bars::LANES;

/// The natural logarithm of positive normal numbers, to a few units in the last place.
///
/// With `x = 2^e m` and `m` within a factor √2 of 1, `ln m = 2 artanh s` for
/// `s = (m - 1) / (m + 1)`, whose series gains five bits a term.
#[inline(always)]
pub(crate) fn ln<S: Simd>(x: f64x8<S>) -> f64x8<S> {
    const FRACTION: u64 = (1 << 52) - 1;
    const TWO_TO_52: f64 = (1u64 << 52) as f64;
    let shifted: u64x8<S> = x.to_bits() + (1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let exponent = f64x8::from_bits((shifted >> 52) | TWO_TO_52.to_bits()) - (TWO_TO_52 + 1023.0);
    let m = f64x8::from_bits((shifted & FRACTION) + FRAC_1_SQRT_2.to_bits());
    let s = (m - 1.0) / (m + 1.0);
    let square = s * s;
    // Even and odd terms are summed apart, which halves the chain of dependent steps.
    let fourth = square * square;
    let mut series = [f64x8::splat(x.simd, 2.0 / 17.0), f64x8::splat(x.simd, 2.0 / 19.0)];
    for odd in [13.0, 9.0, 5.0, 1.0] {
        series =
            [series[0].mul_add(fourth, 2.0 / odd), series[1].mul_add(fourth, 2.0 / (odd + 2.0))];
    }
    s.mul_add(series[1].mul_add(square, series[0]), exponent * LN_2)
}

/// Standard deviations beyond which the tail, under 1e-17, is taken as zero.
const REACH: f64 = 8.5;
const TERMS: usize = 28;
const SQUARINGS: usize = 4;

/// A polynomial in `2z / REACH - 1` for the 16th root of the tail beyond `z`.
///
/// The tail spans 17 orders of magnitude but its root only one, so a polynomial keeps its relative
/// accuracy, and no exponential is needed. It interpolates at the Chebyshev nodes.
static ROOT_OF_TAIL: LazyLock<[f64; TERMS]> = LazyLock::new(|| {
    // The angle is reduced as an integer, which loses nothing.
    let chebyshev_at_node = |degree: usize, node: usize| {
        libm::cos(PI * (degree * (2 * node + 1) % (4 * TERMS)) as f64 / (2 * TERMS) as f64)
    };
    let roots: [f64; TERMS] = array::from_fn(|node| {
        let z = (chebyshev_at_node(1, node) + 1.0) * REACH / 2.0;
        (0..SQUARINGS).fold(libm::erfc(z / SQRT_2) / 2.0, |power, _| power.sqrt())
    });
    let monomial = |degree| array::from_fn::<f64, TERMS, _>(|power| f64::from(power == degree));
    // T(n + 1) = 2x T(n) - T(n - 1), from T(-1) = x and T(0) = 1.
    let (mut previous, mut chebyshev) = (monomial(1), monomial(0));
    let mut sum = [0.0; TERMS];
    for degree in 0..TERMS {
        let product: f64 = (0..TERMS).map(|n| roots[n] * chebyshev_at_node(degree, n)).sum();
        let weight = product * if degree == 0 { 1.0 } else { 2.0 } / TERMS as f64;
        sum = array::from_fn(|power| sum[power] + weight * chebyshev[power]);
        let doubled = |power: usize| power.checked_sub(1).map_or(0.0, |p| 2.0 * chebyshev[p]);
        (previous, chebyshev) = (chebyshev, array::from_fn(|p| doubled(p) - previous[p]));
    }
    sum
});

/// How many numbers [`signed_tails`] takes at once: enough vectors to hide the latency of each.
pub(crate) const TAIL_GROUP: usize = 4 * LANES;

/// Replaces each `z` by the probability that a standard normal exceeds `|z|`, with the sign of `z`.
#[inline(always)]
pub(crate) fn signed_tails<S: Simd>(simd: S, groups: &mut [[f64; TAIL_GROUP]]) {
    const VECTORS: usize = TAIL_GROUP / LANES;
    let [lower @ .., leading] = &*ROOT_OF_TAIL;
    for group in groups {
        let blocks = group.as_chunks_mut::<LANES>().0;
        let [mut x, mut root] = [[f64x8::splat(simd, *leading); VECTORS]; 2];
        for (x, block) in x.iter_mut().zip(&*blocks) {
            *x = f64x8::load_array_ref(simd, block).abs().min(REACH).mul_add(2.0 / REACH, -1.0);
        }
        for &coefficient in lower.iter().rev() {
            for (root, &x) in root.iter_mut().zip(&x) {
                *root = root.mul_add(x, coefficient);
            }
        }
        for (mut tail, block) in root.into_iter().zip(blocks) {
            for _ in 0..SQUARINGS {
                tail *= tail;
            }
            let z = f64x8::load_array_ref(simd, block);
            let tail = z.abs().simd_lt(REACH).select(tail, f64x8::splat(simd, 0.0));
            tail.copysign(z).store_array(block);
        }
    }
}

#[cfg(test)]
mod tests {
    use lamph_runtime::{SimdLevel, dispatch};

    use super::*;

    #[test]
    fn tails_match_erfc() {
        let z: Vec<f64> = (-1024..1024).map(|i| f64::from(i) / 100.0).collect();
        for (name, level) in SimdLevel::available() {
            let mut tails = z.clone();
            dispatch!(level, simd => signed_tails(simd, tails.as_chunks_mut().0));
            for (z, tail) in z.iter().zip(tails) {
                let exact = (libm::erfc(z.abs() / SQRT_2) / 2.0).copysign(*z);
                let error = (tail - exact).abs();
                assert!(error < 2e-14, "{name}: {z} is off by {error:e}");
                assert!(error < 1e-12 * exact.abs() + 1e-17, "{name}: {z} is off by {error:e}");
            }
        }
    }

    #[test]
    fn logarithms_match_the_library() {
        let near_one = (1..2000).map(|i| f64::from(i) / 1000.0);
        for x in near_one.chain((-1022..1023).map(|e| 1.3 * 2f64.powi(e))) {
            for (name, level) in SimdLevel::available() {
                let found = dispatch!(level, simd => ln(f64x8::splat(simd, x))[0]);
                assert!((found - x.ln()).abs() <= 1e-15 * x.ln().abs(), "{name}: ln {x} = {found}");
            }
        }
    }
}
