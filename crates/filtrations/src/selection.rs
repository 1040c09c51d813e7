//! A dissimilarity among chosen rows.

use std::sync::Arc;

use lamph_geometry::Dissimilarity;

/// Some rows of a dissimilarity that has no quicker way to choose them.
pub(crate) struct Selection {
    pub(crate) base: Arc<dyn Dissimilarity>,
    pub(crate) rows: Vec<usize>,
}

impl Dissimilarity for Selection {
    fn len(&self) -> usize {
        self.rows.len()
    }

    fn get(&self, i: usize, j: usize) -> f64 {
        self.base.get(self.rows[i], self.rows[j])
    }

    fn bounds(&self) -> (f64, f64) {
        let (low, high) = self.base.bounds();
        (low.min(0.0), high.max(0.0))
    }

    fn is_validated(&self) -> bool {
        self.base.is_validated()
    }
}
