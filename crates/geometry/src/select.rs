//! The k smallest values of a row.

use fearless_simd::prelude::*;
use lamph_runtime::{Buffer, Context, Halt, SimdLevel, dispatch};

use crate::internal::PANEL;
use crate::rows::SCRATCH;

/// Moves the `k` smallest of `values`, which are not negative, to the front, with the k-th last.
fn partition(values: &mut [f64], k: usize) -> &mut [f64] {
    bytemuck::cast_slice_mut::<f64, u64>(values).select_nth_unstable(k - 1);
    &mut values[..k]
}

/// The `k` smallest values of `row`, which are not negative, in no order but with the k-th last.
///
/// The row is dealt into 2k groups. The k-th smallest of their minima is no less than the answer,
/// and about 1.4k values are below it, so two vector passes leave little for quickselect.
pub(crate) fn smallest<'a>(
    row: &[f64],
    k: usize,
    scratch: &'a mut Vec<f64>,
    simd: SimdLevel,
) -> &'a [f64] {
    let groups = (2 * k).next_multiple_of(8);
    scratch.resize(row.len() + 8, 0.0);
    let kept = if 2 * groups > row.len() {
        scratch[..row.len()].copy_from_slice(row);
        row.len()
    } else {
        let minima = &mut scratch[..groups];
        minima.copy_from_slice(&row[..groups]);
        dispatch!(simd, _ => {
            for round in row[groups..].chunks(groups) {
                for (least, &value) in minima.iter_mut().zip(round) {
                    *least = if value < *least { value } else { *least };
                }
            }
        });
        let bound = partition(minima, k)[k - 1];
        dispatch!(simd, simd => keep_up_to(simd, row, bound, scratch))
    };
    partition(&mut scratch[..kept], k)
}

/// As [`smallest`], for a row that comes a panel at a time and is too long to keep.
pub(crate) struct Smallest {
    k: usize,
    /// Room for 2k values and a panel more. Those below `len` hold the k smallest so far.
    kept: Buffer<f64>,
    len: usize,
    /// No larger value can be among the k smallest.
    bound: f64,
}

impl Smallest {
    pub(crate) fn new(k: usize, context: &Context) -> Result<Self, Halt> {
        let kept = Buffer::zeroed(2 * k + 2 * PANEL, SCRATCH, context)?;
        Ok(Self { k, kept, len: 0, bound: f64::INFINITY })
    }

    #[inline(always)]
    pub(crate) fn offer<S: Simd>(&mut self, simd: S, values: &[f64]) {
        self.len += keep_up_to(simd, values, self.bound, &mut self.kept[self.len..]);
        if self.len >= 2 * self.k {
            // Further copies of the k-th value change nothing.
            let k = self.k;
            self.bound = self.finish()[k - 1].next_down();
        }
    }

    /// The `k` smallest values, once that many have been offered.
    pub(crate) fn finish(&mut self) -> &[f64] {
        let len = std::mem::replace(&mut self.len, self.k);
        partition(&mut self.kept[..len], self.k)
    }
}

#[inline(always)]
fn keep_up_to<S: Simd>(simd: S, row: &[f64], bound: f64, out: &mut [f64]) -> usize {
    let chunks = row.chunks_exact(S::f64s::LEN);
    let mut kept = 0;
    for &value in chunks.remainder() {
        out[kept] = value;
        kept += usize::from(value <= bound);
    }
    for chunk in chunks {
        let values = S::f64s::from_slice(simd, chunk);
        let keep = values.simd_le(bound);
        values.compress(keep).store_slice(&mut out[kept..][..S::f64s::LEN]);
        kept += keep.to_bitmask().count_ones() as usize;
    }
    kept
}
