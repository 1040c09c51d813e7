//! Persistence images.
//!
//! A Gaussian is a product of two one-dimensional ones, so a bar adds to the image the outer product
//! of its masses in the bins of birth and in the bins of persistence.

use fearless_simd::{f64x8, prelude::*};
use lamph_persistence::Bar;
use lamph_runtime::{BudgetVec, Context, Halt};
use serde::{Deserialize, Serialize};

use crate::MAX_VALUE;
use crate::bars::LANES;
use crate::checks::{check_resolution, valid_range};
use crate::error::Error;
use crate::fit::Extent;
use crate::grid::Bins;
use crate::kind::{Description, Kind, Plan, Scratch, row_and_column};
use crate::layout::Layout;
use crate::parameters::{InfiniteBars, SummaryParameters};
use crate::special::{TAIL_GROUP, signed_tails};

/// A Gaussian at each (birth, persistence), of mass equal to the persistence, integrated over pixels.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct PersistenceImage {
    /// Pixels along birth, and along persistence; 20 each by default.
    pub resolution: [usize; 2],
    /// The Gaussian's standard deviation; by default a tenth of the persistence range.
    pub bandwidth: Option<f64>,
    /// By default the births' own range, widened if need be to four bandwidths.
    pub birth_range: Option<[f64; 2]>,
    /// By default from 0 to the longest finite bar.
    pub persistence_range: Option<[f64; 2]>,
    /// What to do with infinite bars.
    pub infinite: InfiniteBars,
}

impl Default for PersistenceImage {
    fn default() -> Self {
        Self {
            resolution: [20, 20],
            bandwidth: None,
            birth_range: None,
            persistence_range: None,
            infinite: InfiniteBars::Clamp,
        }
    }
}

impl Kind for PersistenceImage {
    type Plan = Canvas;

    fn description(&self) -> Description {
        Description {
            name: "image",
            about: "A persistence image: a Gaussian at each (birth, persistence)",
            title: "Weight",
            is_count: false,
        }
    }

    fn take(&mut self, given: &mut SummaryParameters) {
        self.resolution = given.resolution.take().unwrap_or(self.resolution);
        self.infinite = given.infinite.take().unwrap_or(self.infinite);
        self.bandwidth = given.bandwidth.take().or(self.bandwidth);
        let [across, up] = given.take_ranges();
        self.birth_range = across.or(self.birth_range);
        self.persistence_range = up.or(self.persistence_range);
    }

    fn parameters(&self) -> SummaryParameters {
        SummaryParameters {
            resolution: Some(self.resolution),
            infinite: Some(self.infinite),
            bandwidth: self.bandwidth,
            range: self.birth_range,
            y_range: self.persistence_range,
            ..SummaryParameters::default()
        }
    }

    fn fill_in(&mut self, extent: &Extent) {
        /// Bandwidths in the persistence range: a Gaussian then spans several of the default pixels.
        const BANDWIDTHS_UP: f64 = 10.0;
        /// The fewest in the birth range: bars born together then keep 95% of their mass in it.
        const BANDWIDTHS_ACROSS: f64 = 4.0;
        let [low, high] = *self.persistence_range.get_or_insert(extent.persistence_range());
        let bandwidth = *self.bandwidth.get_or_insert((high - low) / BANDWIDTHS_UP);
        self.birth_range.get_or_insert(extent.birth_range(BANDWIDTHS_ACROSS * bandwidth));
    }

    fn plan(&self) -> Result<Canvas, Error> {
        check_resolution(self.resolution)?;
        let [columns, rows] = self.resolution;
        let persistence @ [_, top] = valid_range("persistence range", self.persistence_range)?;
        (top > 0.0).ok_or(Error::NoPositivePersistence(top))?;
        let bandwidth = self.bandwidth.ok_or(Error::NotFitted)?;
        (bandwidth > 0.0 && bandwidth <= MAX_VALUE).ok_or(Error::InvalidBandwidth(bandwidth))?;
        Ok(Canvas {
            birth: Bins::new(valid_range("birth range", self.birth_range)?, columns),
            persistence: Bins::new(persistence, rows),
            bandwidth,
        })
    }
}

/// The pixels of a persistence image, and the width of its Gaussians.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Canvas {
    birth: Bins,
    persistence: Bins,
    bandwidth: f64,
}

impl Plan for Canvas {
    fn layout(&self) -> Layout<'_> {
        Layout::Image { birth: &self.birth, persistence: &self.persistence }
    }

    fn suffix(&self, entry: usize) -> String {
        row_and_column(entry, self.birth.count())
    }

    fn limits(&self) -> [f64; 2] {
        // An infinite death stays, for `length` to replace.
        [self.birth.range()[0], f64::INFINITY]
    }

    #[inline(always)]
    fn write<S: Simd>(
        &self,
        simd: S,
        bars: &[Bar],
        scratch: &mut Scratch,
        pixels: &mut [f64],
        context: &Context,
    ) -> Result<(), Halt> {
        /// Blocks of masses in one batch of bars, so that they stay in the first cache.
        const BATCH: usize = 384;
        let masses = &mut scratch.blocks;
        pixels.fill(0.0);
        for batch in bars.chunks(BATCH.div_ceil(self.blocks_per_bar())) {
            context.check()?;
            self.integrate(simd, batch, masses)?;
            self.add_outer_products(simd, masses, pixels);
        }
        Ok(())
    }
}

impl Canvas {
    #[inline(always)]
    fn blocks_per_bar(&self) -> usize {
        self.birth.edge_blocks().len() + self.persistence.edge_blocks().len()
    }

    /// A bar that never dies takes the top of the persistence range.
    #[inline(always)]
    fn length(&self, bar: &Bar) -> f64 {
        if bar.death < f64::INFINITY { bar.persistence() } else { self.persistence.range()[1] }
    }

    /// Lists, for each bar, its weighted masses in the birth bins and then its masses in the
    /// persistence bins. Both are filled up to whole blocks with numbers of no meaning.
    #[inline(always)]
    fn integrate<S: Simd>(
        &self,
        simd: S,
        bars: &[Bar],
        masses: &mut BudgetVec<[f64; LANES]>,
    ) -> Result<(), Halt> {
        let births = self.birth.edge_blocks();
        let lengths = self.persistence.edge_blocks();
        let blocks = bars.len() * self.blocks_per_bar();
        masses.resize((blocks + 1).next_multiple_of(TAIL_GROUP / LANES), [0.0; LANES])?;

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
        Ok(())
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
