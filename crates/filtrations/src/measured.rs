//! A dissimilarity from outside lamph, once every value has been seen.

use std::sync::Arc;

use lamph_geometry::Dissimilarity;
use lamph_geometry::internal::measure_bounds;
use lamph_runtime::{Context, SimdLevel};

use crate::Error;

/// A dissimilarity that has points and no NaN, with its true bounds.
///
/// A table's keys are in the order of the values only within the bounds, so bounds that are merely
/// claimed could give a wrong diagram.
pub(crate) struct Measured {
    base: Arc<dyn Dissimilarity>,
    bounds: (f64, f64),
}

impl Measured {
    /// Reads every pair of `base`, which is symmetric with a zero diagonal and no -0.
    pub(crate) fn new(base: Arc<dyn Dissimilarity>, context: &Context) -> Result<Self, Error> {
        Ok(Self { bounds: measure_bounds(&*base, context)?, base })
    }
}

impl Dissimilarity for Measured {
    fn len(&self) -> usize {
        self.base.len()
    }

    fn get(&self, i: usize, j: usize) -> f64 {
        self.base.get(i, j)
    }

    fn bounds(&self) -> (f64, f64) {
        self.bounds
    }

    fn is_validated(&self) -> bool {
        true
    }

    fn fill(&self, first: usize, width: usize, out: &mut [f64], simd: SimdLevel) {
        self.base.fill(first, width, out, simd);
    }
}
