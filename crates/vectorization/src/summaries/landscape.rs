//! Persistence landscapes.

use fearless_simd::{f64x8, prelude::*};
use lamph_persistence::Bar;
use lamph_runtime::{Context, Halt};
use serde::{Deserialize, Serialize};

use crate::bars::LANES;
use crate::checks::curve_grid;
use crate::error::Error;
use crate::fit::Extent;
use crate::grid::Grid;
use crate::kind::{Description, Kind, Plan, Scratch, row_and_column};
use crate::layout::Layout;
use crate::parameters::{InfiniteBars, SummaryParameters};
use crate::tent::{support, tent};

/// The highest tents `max(0, min(t - birth, death - t))` at evenly spaced `t`, layer after layer.
///
/// Tents are not scaled: GUDHI's landscapes are √2 times these.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Landscape {
    /// How many of the highest tents to keep at each `t`; 5 by default.
    pub layers: usize,
    /// How many values of `t`; 100 by default.
    pub samples: usize,
    /// The first and last `t`; by default the least and greatest finite end of a bar.
    pub range: Option<[f64; 2]>,
    /// What to do with infinite bars.
    pub infinite: InfiniteBars,
}

impl Default for Landscape {
    fn default() -> Self {
        Self { layers: 5, samples: 100, range: None, infinite: InfiniteBars::Clamp }
    }
}

impl Kind for Landscape {
    type Plan = LandscapePlan;

    fn description(&self) -> Description {
        Description {
            name: "landscape",
            about: "The highest tents over the bars",
            title: "Landscape",
            is_count: false,
        }
    }

    fn take(&mut self, given: &mut SummaryParameters) {
        self.layers = given.layers.take().unwrap_or(self.layers);
        self.samples = given.samples.take().unwrap_or(self.samples);
        self.infinite = given.infinite.take().unwrap_or(self.infinite);
        self.range = given.range.take().or(self.range);
    }

    fn parameters(&self) -> SummaryParameters {
        SummaryParameters {
            layers: Some(self.layers),
            samples: Some(self.samples),
            infinite: Some(self.infinite),
            range: self.range,
            ..SummaryParameters::default()
        }
    }

    fn fill_in(&mut self, extent: &Extent) {
        self.range.get_or_insert(extent.range());
    }

    fn plan(&self) -> Result<LandscapePlan, Error> {
        let grid = curve_grid(self.range, self.samples, self.layers)?;
        Ok(LandscapePlan { grid, layers: self.layers })
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct LandscapePlan {
    grid: Grid,
    layers: usize,
}

impl Plan for LandscapePlan {
    fn layout(&self) -> Layout<'_> {
        Layout::Curves { layers: self.layers, grid: &self.grid }
    }

    fn suffix(&self, entry: usize) -> String {
        row_and_column(entry, self.grid.values().len())
    }

    fn limits(&self) -> [f64; 2] {
        self.grid.range()
    }

    /// Keeps the highest tents at each sample in order, by an insertion sort in every lane at once.
    #[inline(always)]
    fn write<S: Simd>(
        &self,
        simd: S,
        bars: &[Bar],
        scratch: &mut Scratch,
        landscape: &mut [f64],
        context: &Context,
    ) -> Result<(), Halt> {
        let grid = &self.grid;
        let blocks = grid.blocks();
        let samples = grid.values().len();
        let depth = self.layers.min(bars.len());
        // For each block of samples, its `depth` highest tents so far, from the highest down.
        let stacks = &mut scratch.blocks;
        stacks.clear();
        stacks.resize(blocks.len() * depth, [0.0; LANES])?;
        let stacks = &mut stacks[..];
        for &bar in bars {
            context.check()?;
            for block in support(bar, grid) {
                let stack = &mut stacks[block * depth..][..depth];
                let mut sinking = tent(simd, bar, &blocks[block]);
                if sinking.simd_le(f64x8::load_array(simd, stack[depth - 1])).all_true() {
                    continue;
                }
                for layer in stack {
                    let held = f64x8::load_array_ref(simd, layer);
                    held.max(sinking).store_array(layer);
                    sinking = held.min(sinking);
                }
            }
        }
        let (filled, empty) = landscape.split_at_mut(depth * samples);
        for (layer, curve) in filled.chunks_exact_mut(samples).enumerate() {
            let (whole, rest) = curve.as_chunks_mut::<LANES>();
            for (block, values) in whole.iter_mut().enumerate() {
                *values = stacks[block * depth + layer];
            }
            rest.copy_from_slice(&stacks[(blocks.len() - 1) * depth + layer][..rest.len()]);
        }
        empty.fill(0.0);
        Ok(())
    }
}
