//! Counts of bars on a (birth, death) grid.

use fearless_simd::Simd;
use lamph_persistence::Bar;
use lamph_runtime::{Context, Halt};
use serde::{Deserialize, Serialize};

use crate::cells::HistogramGrid;
use crate::checks::{check_resolution, valid_range};
use crate::error::Error;
use crate::fit::Extent;
use crate::grid::Bins;
use crate::kind::{Description, Kind, Plan, Scratch, UNCLAMPED, row_and_column};
use crate::layout::Layout;
use crate::parameters::{InfiniteBars, SummaryParameters};

/// Counts of bars in the cells of a [`HistogramGrid`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Histogram {
    /// Cells along birth, and along death; 20 each by default.
    pub resolution: [usize; 2],
    /// By default from the least to the greatest finite end of a bar.
    pub birth_range: Option<[f64; 2]>,
    /// The same by default, so that cells are square.
    pub death_range: Option<[f64; 2]>,
    /// What to do with infinite bars.
    pub infinite: InfiniteBars,
}

impl Default for Histogram {
    fn default() -> Self {
        Self {
            resolution: [20, 20],
            birth_range: None,
            death_range: None,
            infinite: InfiniteBars::Clamp,
        }
    }
}

impl Kind for Histogram {
    type Plan = HistogramGrid;

    fn description(&self) -> Description {
        Description {
            name: "histogram",
            about: "Counts on a (birth, death) grid",
            title: "Bars",
            is_count: true,
        }
    }

    fn take(&mut self, given: &mut SummaryParameters) {
        self.resolution = given.resolution.take().unwrap_or(self.resolution);
        self.infinite = given.infinite.take().unwrap_or(self.infinite);
        let [across, up] = given.take_ranges();
        self.birth_range = across.or(self.birth_range);
        self.death_range = up.or(self.death_range);
    }

    fn parameters(&self) -> SummaryParameters {
        SummaryParameters {
            resolution: Some(self.resolution),
            infinite: Some(self.infinite),
            range: self.birth_range,
            y_range: self.death_range,
            ..SummaryParameters::default()
        }
    }

    fn fill_in(&mut self, extent: &Extent) {
        self.birth_range.get_or_insert(extent.range());
        self.death_range.get_or_insert(extent.range());
    }

    fn plan(&self) -> Result<HistogramGrid, Error> {
        check_resolution(self.resolution)?;
        let [columns, rows] = self.resolution;
        Ok(HistogramGrid::new(
            Bins::new(valid_range("birth range", self.birth_range)?, columns),
            Bins::new(valid_range("death range", self.death_range)?, rows),
        ))
    }
}

impl Plan for HistogramGrid {
    fn layout(&self) -> Layout<'_> {
        Layout::Histogram(self)
    }

    fn suffix(&self, entry: usize) -> String {
        if entry == self.diagonal() {
            "_diagonal".into()
        } else {
            row_and_column(entry, self.birth().count())
        }
    }

    fn limits(&self) -> [f64; 2] {
        // An infinite end counts in the nearest cell, as any other that is out of range does.
        UNCLAMPED
    }

    #[inline(always)]
    fn write<S: Simd>(
        &self,
        _: S,
        bars: &[Bar],
        _: &mut Scratch,
        counts: &mut [f64],
        _: &Context,
    ) -> Result<(), Halt> {
        counts.fill(0.0);
        for bar in bars {
            counts[self.cell_of(bar)] += 1.0;
        }
        Ok(())
    }
}
