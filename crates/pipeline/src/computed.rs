//! A diagram, and all that is known about it.

use lamph_persistence::{Diagram, Generator};
use lamph_runtime::Purpose;
use serde::{Deserialize, Serialize};

use crate::Provenance;

pub(crate) const BARS: Purpose = Purpose { what: "the bars", remedy: "lower `max_dim`" };

/// A diagram and all that is known about it, as [`compute`](crate::compute) or a file gives it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Computed {
    /// What files and messages call it.
    pub name: Option<String>,
    /// The bars.
    pub diagram: Diagram,
    /// How it was made. Only a diagram from elsewhere, or from a bare table of bars, has none.
    pub provenance: Option<Provenance>,
    /// If they were asked for: for each dimension, the generators of its bars, in their order.
    pub generators: Option<Vec<Vec<Generator>>>,
    /// The rows of the landmarks, in the order in which they were chosen, if any were used.
    pub landmarks: Option<Vec<usize>>,
}

impl Computed {
    /// Replaces each row `r` by `rows[r]`, for a diagram of a selection of rows.
    ///
    /// # Panics
    ///
    /// If `rows` is shorter than the input was.
    pub fn renumber(&mut self, rows: &[usize]) {
        for generator in self.generators.iter_mut().flatten().flatten() {
            generator.renumber(rows);
        }
        for row in self.landmarks.iter_mut().flatten() {
            *row = rows[*row];
        }
    }
}

impl From<Diagram> for Computed {
    fn from(diagram: Diagram) -> Self {
        Self { name: None, diagram, provenance: None, generators: None, landmarks: None }
    }
}
