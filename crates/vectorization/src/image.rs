//! Persistence images.
//!
//! A Gaussian is a product of two one-dimensional ones, so a bar adds to the image the outer product
//! of its masses in the bins of birth and in the bins of persistence.

use fearless_simd::{f64x8, prelude::*};
use lamph_persistence::Bar;
use lamph_runtime::{Context, Halt};

use crate::Bins;
use crate::bars::LANES;
use crate::special::{TAIL_GROUP, signed_tails};

/// The pixels of a persistence image, and the width of its Gaussians.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Canvas {
    pub(crate) birth: Bins,
    pub(crate) persistence: Bins,
    pub(crate) bandwidth: f64,
}

impl Canvas {
    /// `bars` have finite births; one that never dies takes the top of the persistence range.
    #[inline(always)]
    pub(crate) fn paint<S: Simd>(
        &self,
        simd: S,
        bars: &[Bar],
        masses: &mut Vec<[f64; LANES]>,
        pixels: &mut [f64],
        context: &Context,
    ) -> Result<(), Halt> {
        /// Blocks of masses in one batch of bars, so that they stay in the first cache.
        const BATCH: usize = 384;
        pixels.fill(0.0);
        for batch in bars.chunks(BATCH.div_ceil(self.blocks_per_bar())) {
            context.check()?;
            self.integrate(simd, batch, masses);
            self.add_outer_products(simd, masses, pixels);
        }
        Ok(())
    }

    #[inline(always)]
    fn blocks_per_bar(&self) -> usize {
        self.birth.edge_blocks().len() + self.persistence.edge_blocks().len()
    }

    #[inline(always)]
    fn length(&self, bar: &Bar) -> f64 {
        if bar.death < f64::INFINITY { bar.persistence() } else { self.persistence.range()[1] }
    }

    /// Lists, for each bar, its weighted masses in the birth bins and then its masses in the
    /// persistence bins. Both are filled up to whole blocks with numbers of no meaning.
    #[inline(always)]
    fn integrate<S: Simd>(&self, simd: S, bars: &[Bar], masses: &mut Vec<[f64; LANES]>) {
        let (births, lengths) = (self.birth.edge_blocks(), self.persistence.edge_blocks());
        let blocks = bars.len() * self.blocks_per_bar();
        masses.resize((blocks + 1).next_multiple_of(TAIL_GROUP / LANES), [0.0; LANES]);

        let scale = self.bandwidth.recip().min(f64::MAX);
        for (bar, scores) in bars.iter().zip(masses.chunks_exact_mut(self.blocks_per_bar())) {
            let (across, up) = scores.split_at_mut(births.len());
            for (scores, edges, mean) in
                [(across, births, bar.birth), (up, lengths, self.length(bar))]
            {
                for (scores, edges) in scores.iter_mut().zip(edges) {
                    ((f64x8::load_array_ref(simd, edges) - mean) * scale).store_array(scores);
                }
            }
        }
        signed_tails(simd, masses.as_flattened_mut().as_chunks_mut().0);

        // Differences of tails keep their accuracy far from the mean, on both sides of it.
        let mut blocks_of_tails = 0..blocks;
        for bar in bars {
            for (count, weight) in [(births.len(), self.length(bar)), (lengths.len(), 1.0)] {
                for block in blocks_of_tails.by_ref().take(count) {
                    let lower = f64x8::load_array_ref(simd, &masses[block]);
                    let upper = lower.slide::<1>(f64x8::load_array_ref(simd, &masses[block + 1]));
                    let holds_mean = lower.is_sign_negative() & upper.is_sign_positive();
                    let mass = holds_mean.select(lower - upper + 1.0, lower - upper);
                    (mass.max(0.0) * weight).store_array(&mut masses[block]);
                }
            }
        }
        masses.truncate(blocks);
    }

    /// Sums one tile of pixels at a time over all the bars, so that the tile stays in registers.
    #[inline(always)]
    fn add_outer_products<S: Simd>(&self, simd: S, masses: &[[f64; LANES]], pixels: &mut [f64]) {
        const ROWS: usize = 4;
        let width = self.birth.count();
        let first_row = self.birth.edge_blocks().len() * LANES / ROWS;
        for (band, rows) in (first_row..).zip(pixels.chunks_mut(ROWS * width)) {
            for block in 0..width.div_ceil(LANES) {
                let mut tile = [f64x8::splat(simd, 0.0); ROWS];
                for bar in masses.chunks_exact(self.blocks_per_bar()) {
                    let across = f64x8::load_array_ref(simd, &bar[block]);
                    let up = bar.as_flattened().as_chunks::<ROWS>().0[band];
                    for (sum, up) in tile.iter_mut().zip(up) {
                        *sum = across.mul_add(up, *sum);
                    }
                }
                for (row, sums) in rows.chunks_exact_mut(width).zip(tile) {
                    for (pixel, sum) in row[block * LANES..].iter_mut().zip(sums.to_array()) {
                        *pixel += sum;
                    }
                }
            }
        }
    }
}
