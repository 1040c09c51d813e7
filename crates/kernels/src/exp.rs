//! Exponentials without branches or calls, for vector code.
//!
//! Both split x into k ln 2 + r with |r| <= ln 2 / 2, and sum the Taylor series of exp r.

use fearless_simd::{f32x16, prelude::*};

/// exp(-x) for x >= 0, to a relative 3e-7, or 0 if it is below 1e-17, so that products stay normal.
#[inline(always)]
pub(crate) fn decay<S: Simd>(simd: S, x: f32x16<S>) -> f32x16<S> {
    const ROUND: f32 = 12_582_912.0;
    let shifted = x.mul_add(-std::f32::consts::LOG2_E, ROUND);
    let k = shifted - ROUND;
    let r = k.mul_add(2.121_944_4e-4, k.mul_sub(-0.693_359_4, x));
    let mut series = f32x16::splat(simd, 1.0 / 720.0);
    for term in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add(r, term);
    }
    let power = f32x16::from_bits((shifted.to_bits() + 127) << 23);
    x.simd_lt(39.0).select(series * power, f32x16::splat(simd, 0.0))
}

/// 1 - exp(-x) for x >= 0, to a few units in the last place however small x is, and the same on
/// every CPU.
#[inline(always)]
pub(crate) fn saturation(x: f64) -> f64 {
    const ROUND: f64 = 6_755_399_441_055_744.0;
    const TERMS: [f64; 14] = {
        let (mut terms, mut i) = ([1.0; 14], 1);
        while i < 14 {
            terms[i] = terms[i - 1] / (i + 1) as f64;
            i += 1;
        }
        terms
    };
    let x = if x < 40.0 { x } else { 40.0 };
    let shifted = ROUND - x * std::f64::consts::LOG2_E;
    let k = shifted - ROUND;
    let r = (-x - k * 0.693_147_180_369_123_8) - k * 1.908_214_929_270_587_7e-10;
    let series = TERMS.iter().rev().fold(0.0, |sum, term| (sum + term) * r);
    let power = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    (1.0 - power) - power * series
}

#[cfg(test)]
mod tests {
    use lamph_runtime::{SimdLevel, dispatch};

    use super::*;

    #[test]
    fn both_follow_the_standard_library() {
        let decay = |x: f32| dispatch!(SimdLevel::default(), simd => decay(simd, f32x16::splat(simd, x))[0]);
        for step in 0..20_000 {
            let x = 1e-12 * 1.0017_f64.powi(step);
            let exact = -(-x).exp_m1();
            assert!((saturation(x) - exact).abs() <= 1e-15 * exact, "{x}");
            let exact = (-f64::from(x as f32)).exp();
            assert!((f64::from(decay(x as f32)) - exact).abs() <= 3e-7 * exact + 2e-17, "{x}");
        }
        assert_eq!((saturation(0.0).to_bits(), saturation(f64::INFINITY)), (0, 1.0));
        assert_eq!((decay(0.0), decay(f32::INFINITY)), (1.0, 0.0));
    }
}
