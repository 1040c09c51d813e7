//! Sixteen-bit keys that follow the order of edge values.

use fearless_simd::{f64x8, prelude::*, u64x8};
use lamph_geometry::Dissimilarity;
use lamph_geometry::internal::PANEL;

use crate::Table;

/// Pairs that are looked at to find how small the small values are.
const SAMPLES: usize = 64;

/// Keys part values down to this many times less than the least in the sample, which has about one
/// in `SAMPLES` of all values below it. Both affect only speed, as equal keys are settled in `f64`.
const MARGIN: f64 = 4096.0;

/// A monotone map from values to keys: the leading bits of the float `value - low`.
///
/// Its precision is relative, so it parts small edges as well as large ones at any mix of scales.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rounding {
    low: f64,
    /// The bits of the offset from `low` below which every key is 0.
    floor: i64,
    /// The trailing bits that are dropped: the fewest that leave every key below `MISSING`.
    shift: u32,
    /// The largest value that has a key.
    limit: f64,
}

impl Rounding {
    /// The map for validated `values`: it is monotone only within their bounds.
    pub(crate) fn new(values: &dyn Dissimilarity, threshold: f64) -> Self {
        let (low, high) = values.bounds();
        let span = (high.min(threshold) - low).max(0.0) + 0.0;
        let offsets = sample_pairs(values.len(), SAMPLES).map(|(i, j)| values.get(i, j) - low);
        let small = offsets.filter(|&offset| offset > 0.0).fold(span, f64::min);
        let floor = (small / MARGIN).to_bits() as i64;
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
