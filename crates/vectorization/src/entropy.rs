//! Persistence entropy.

use fearless_simd::{f64x8, prelude::*};
use lamph_geometry::internal::scale_to;
use lamph_persistence::Bar;

use crate::bars::for_each_block;
use crate::special::ln;

#[inline(always)]
pub(crate) fn entropy<S: Simd>(simd: S, bars: &[Bar]) -> f64 {
    if bars.len() < 2 {
        return 0.0;
    }
    let nothing = Bar::new(0.0, 0.0);
    let [mut lengths, mut entropy] = [f64x8::splat(simd, 0.0); 2];
    for_each_block(
        simd,
        bars,
        nothing,
        #[inline(always)]
        |births, deaths| lengths += deaths - births,
    );
    // The reciprocal of a subnormal total would overflow.
    let total = lengths.reduce_sum();
    let lift = scale_to(total, 0);
    let reciprocal = 1.0 / (lift * total);
    for_each_block(
        simd,
        bars,
        nothing,
        #[inline(always)]
        |births, deaths| {
            let shares = (deaths - births) * lift * reciprocal;
            entropy = shares.mul_add(-ln(shares + f64::MIN_POSITIVE), entropy);
        },
    );
    entropy.reduce_sum()
}
