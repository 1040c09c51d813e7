//! Betti curves.

use fearless_simd::Simd;
use lamph_persistence::Bar;
use lamph_runtime::{Context, Halt};
use serde::{Deserialize, Serialize};

use crate::checks::curve_grid;
use crate::error::Error;
use crate::fit::Extent;
use crate::grid::Grid;
use crate::kind::{Description, Kind, Plan, Scratch, UNCLAMPED};
use crate::layout::Layout;
use crate::parameters::SummaryParameters;

/// The number of bars with `birth <= t < death`, infinite ones included, at evenly spaced `t`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BettiCurve {
    /// How many values of `t`; 100 by default.
    pub samples: usize,
    /// The first and last `t`; by default the least and greatest finite end of a bar.
    pub range: Option<[f64; 2]>,
}

impl Default for BettiCurve {
    fn default() -> Self {
        Self { samples: 100, range: None }
    }
}

impl Kind for BettiCurve {
    type Plan = BettiPlan;

    fn description(&self) -> Description {
        Description {
            name: "betti",
            about: "The number of bars alive at each value",
            title: "Betti number",
            is_count: true,
        }
    }

    fn take(&mut self, given: &mut SummaryParameters) {
        self.samples = given.samples.take().unwrap_or(self.samples);
        self.range = given.range.take().or(self.range);
    }

    fn parameters(&self) -> SummaryParameters {
        SummaryParameters {
            samples: Some(self.samples),
            range: self.range,
            ..SummaryParameters::default()
        }
    }

    fn fill_in(&mut self, extent: &Extent) {
        self.range.get_or_insert(extent.range());
    }

    fn plan(&self) -> Result<BettiPlan, Error> {
        Ok(BettiPlan { grid: curve_grid(self.range, self.samples, 1)? })
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct BettiPlan {
    grid: Grid,
}

impl Plan for BettiPlan {
    fn layout(&self) -> Layout<'_> {
        Layout::Curves { layers: 1, grid: &self.grid }
    }

    fn suffix(&self, entry: usize) -> String {
        format!("_{entry}")
    }

    fn limits(&self) -> [f64; 2] {
        UNCLAMPED
    }

    /// Each bar marks where it starts and stops counting, and a running sum does the rest.
    #[inline(always)]
    fn write<S: Simd>(
        &self,
        _: S,
        bars: &[Bar],
        scratch: &mut Scratch,
        curve: &mut [f64],
        _: &Context,
    ) -> Result<(), Halt> {
        let steps = &mut scratch.counts;
        steps.clear();
        steps.resize(curve.len() + 1, 0)?;
        for bar in bars {
            let alive = self.grid.within(bar.birth, bar.death);
            steps[alive.start] += 1;
            steps[alive.end] -= 1;
        }
        let mut alive = 0;
        for (value, step) in curve.iter_mut().zip(steps.iter()) {
            alive += *step;
            *value = alive as f64;
        }
        Ok(())
    }
}
