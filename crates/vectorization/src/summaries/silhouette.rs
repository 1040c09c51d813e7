//! Silhouettes.

use fearless_simd::{f64x8, prelude::*};
use lamph_persistence::Bar;
use lamph_runtime::{Context, Halt};
use serde::{Deserialize, Serialize};

use crate::bars::LANES;
use crate::checks::curve_grid;
use crate::error::Error;
use crate::fit::Extent;
use crate::grid::Grid;
use crate::kind::{Description, Kind, Plan, Scratch};
use crate::layout::Layout;
use crate::parameters::{InfiniteBars, SummaryParameters};
use crate::tent::{support, tent};

/// The mean of the tents of a [`Landscape`](crate::Landscape), each weighted by a power of its
/// bar's length.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Silhouette {
    /// The power; 1 by default. At 0 all bars count alike, and at a high one only the longest.
    pub power: f64,
    /// How many values of `t`; 100 by default.
    pub samples: usize,
    /// The first and last `t`; by default the least and greatest finite end of a bar.
    pub range: Option<[f64; 2]>,
    /// What to do with infinite bars.
    pub infinite: InfiniteBars,
}

impl Default for Silhouette {
    fn default() -> Self {
        Self { power: 1.0, samples: 100, range: None, infinite: InfiniteBars::Clamp }
    }
}

impl Kind for Silhouette {
    type Plan = SilhouettePlan;

    fn description(&self) -> Description {
        Description {
            name: "silhouette",
            about: "The weighted mean of the tents",
            title: "Silhouette",
            is_count: false,
        }
    }

    fn take(&mut self, given: &mut SummaryParameters) {
        self.power = given.power.take().unwrap_or(self.power);
        self.samples = given.samples.take().unwrap_or(self.samples);
        self.infinite = given.infinite.take().unwrap_or(self.infinite);
        self.range = given.range.take().or(self.range);
    }

    fn parameters(&self) -> SummaryParameters {
        SummaryParameters {
            power: Some(self.power),
            samples: Some(self.samples),
            infinite: Some(self.infinite),
            range: self.range,
            ..SummaryParameters::default()
        }
    }

    fn fill_in(&mut self, extent: &Extent) {
        self.range.get_or_insert(extent.range());
    }

    fn plan(&self) -> Result<SilhouettePlan, Error> {
        (0.0..f64::INFINITY).contains(&self.power).ok_or(Error::InvalidPower(self.power))?;
        Ok(SilhouettePlan { grid: curve_grid(self.range, self.samples, 1)?, power: self.power })
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct SilhouettePlan {
    grid: Grid,
    power: f64,
}

impl Plan for SilhouettePlan {
    fn layout(&self) -> Layout<'_> {
        Layout::Curves { layers: 1, grid: &self.grid }
    }

    fn suffix(&self, entry: usize) -> String {
        format!("_{entry}")
    }

    fn limits(&self) -> [f64; 2] {
        self.grid.range()
    }

    #[inline(always)]
    fn write<S: Simd>(
        &self,
        simd: S,
        bars: &[Bar],
        scratch: &mut Scratch,
        curve: &mut [f64],
        context: &Context,
    ) -> Result<(), Halt> {
        let &Self { ref grid, power } = self;
        let sums = &mut scratch.blocks;
        sums.clear();
        sums.resize(grid.blocks().len(), [0.0; LANES])?;
        // Weights are relative to the longest bar's, so that no power overflows.
        let longest = bars.iter().map(|bar| bar.persistence().to_bits()).max().map(f64::from_bits);
        let mut total = 0.0;
        for &bar in bars {
            context.check()?;
            let share = bar.persistence() / longest.unwrap_or(1.0);
            let weight = match power {
                0.0 => 1.0,
                1.0 => share,
                2.0 => share * share,
                _ => share.powf(power),
            };
            total += weight;
            let support = support(bar, grid);
            for (sum, at) in sums[support.clone()].iter_mut().zip(&grid.blocks()[support]) {
                (tent(simd, bar, at) * weight + f64x8::load_array_ref(simd, sum)).store_array(sum);
            }
        }
        for (value, sum) in curve.iter_mut().zip(sums.as_flattened()) {
            *value = sum / total.max(1.0);
        }
        Ok(())
    }
}
