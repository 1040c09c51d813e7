//! Regular grids of points.

use lamph_runtime::{BudgetVec, Context, Purpose};
use serde::{Deserialize, Serialize};

use crate::{Error, PointCloud};

/// Evenly spaced samples of an interval, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Axis {
    /// The first sample.
    pub low: f64,
    /// The last sample.
    pub high: f64,
    /// How many there are.
    pub samples: usize,
}

impl Axis {
    /// The `index`-th sample.
    pub fn at(&self, index: usize) -> f64 {
        let share = index as f64 / self.samples.saturating_sub(1).max(1) as f64;
        self.low * (1.0 - share) + self.high * share
    }
}

impl PointCloud {
    /// Axes of `samples` each that span the cloud, with a tenth of its greatest extent to spare.
    pub fn axes(&self, samples: usize) -> Vec<Axis> {
        let ranges: Vec<_> = (0..self.dim()).map(|axis| self.range(0..self.len(), axis)).collect();
        let extent = ranges.iter().fold(0.0, |extent, (low, high)| (high - low).max(extent));
        let margin = if extent > 0.0 { extent / 10.0 } else { 1.0 };
        ranges
            .iter()
            .map(|(low, high)| Axis { low: low - margin, high: high + margin, samples })
            .collect()
    }

    /// The nodes of the grid on `axes`, the last axis varying fastest.
    ///
    /// # Errors
    ///
    /// If there are no axes or no samples, an end is not finite, or the grid does not fit in the
    /// memory budget.
    pub fn grid(axes: &[Axis], context: &Context) -> Result<Self, Error> {
        const GRID: Purpose = Purpose { what: "the grid", remedy: "lower its `resolution`" };
        let n = axes.iter().fold(1_usize, |n, axis| n.saturating_mul(axis.samples));
        let len = n.saturating_mul(axes.len());
        let mut coordinates = BudgetVec::with_capacity(len, GRID, context)?;
        // The cloud keeps a second copy, in panels.
        context.admit(len * size_of::<f64>(), GRID)?;
        for node in 0..n {
            let mut stride = n;
            coordinates.extend(axes.iter().map(|axis| {
                stride /= axis.samples;
                axis.at(node / stride % axis.samples)
            }))?;
        }
        Self::new(coordinates.into_vec(), axes.len())
    }
}
