//! Sixteen-bit keys that follow the order of edge values.

use fearless_simd::{f64x8, prelude::*, u64x8};
use lamph_geometry::Dissimilarity;
use lamph_geometry::internal::PANEL;

use crate::Table;

/// A monotone map from values to keys: the leading bits of the float `value - low`.
///
/// Its precision is relative, so it parts small edges as well as large ones at any mix of scales.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rounding {
    low: f64,
    floor: i64,
    shift: u32,
    /// The largest value that has a key.
    limit: f64,
}

impl Rounding {
    pub(crate) fn new(values: &dyn Dissimilarity, threshold: f64) -> Self {
        let (low, high) = values.bounds();
        let span = (high.min(threshold) - low).max(0.0) + 0.0;
        let offsets = sample_pairs(values.len(), 64).map(|(i, j)| values.get(i, j) - low);
        let small = offsets.filter(|&offset| offset > 0.0).fold(span, f64::min);
        let floor = (small / 4096.0).to_bits() as i64;
        let range = span.to_bits() as i64 - floor;
        let shift = (0..64).find(|shift| range >> shift < i64::from(Table::MISSING)).unwrap_or(63);
        Self { low, floor, shift, limit: threshold.min(f64::MAX) }
    }

    #[inline(always)]
    fn wide_keys<S: Simd>(self, simd: S, values: &[f64]) -> u64x8<S> {
        let values = f64x8::from_slice(simd, values);
        let above = (values - self.low).abs().to_bits().cast_signed() - self.floor;
        let keys = above.cast_unsigned() >> self.shift;
        let keys = above.simd_lt(0).select(u64x8::splat(simd, 0), keys);
        values.simd_le(self.limit).select(keys, u64x8::splat(simd, Table::MISSING.into()))
    }

    #[inline(always)]
    pub(crate) fn keys<S: Simd>(self, simd: S, values: &[f64; PANEL], out: &mut [u16; PANEL]) {
        let low = self.wide_keys(simd, &values[..8]).narrow(self.wide_keys(simd, &values[8..16]));
        let high =
            self.wide_keys(simd, &values[16..24]).narrow(self.wide_keys(simd, &values[24..]));
        low.narrow(high).store_array(out);
    }
}

/// Up to `count` pairs of distinct vertices, spread evenly and always the same.
pub(crate) fn sample_pairs(n: usize, count: usize) -> impl Iterator<Item = (usize, usize)> {
    // The additive recurrence of the plastic number fills the square without clumps.
    let along = move |step: u64, index: usize| {
        ((u128::from(step.wrapping_mul(index as u64)) * n as u128) >> 64) as usize
    };
    let pairs = (1..=count.min(n.saturating_mul(n))).map(move |index| {
        (along(0xc13f_a9a9_02a6_328f, index), along(0x91e1_0da5_c79e_7b1c, index))
    });
    pairs.filter(|(i, j)| i != j)
}
