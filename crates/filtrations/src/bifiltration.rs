//! Flag complexes that grow with two parameters.

use lamph_geometry::Dissimilarity;
use lamph_runtime::Context;

use crate::scales::codensities;
use crate::vertices::checked_vertices;
use crate::{EdgeValues, Error};

/// The complex at (r, c) has the vertices whose function is at most c, and the edges between them
/// that are at most r long. It is empty for r < 0.
#[derive(Debug, Clone)]
pub struct Bifiltration {
    lengths: EdgeValues,
    function: Vec<f64>,
}

impl Bifiltration {
    /// The bifiltration of `distances` and any finite `function` on the vertices.
    pub fn new(distances: impl Dissimilarity + 'static, function: &[f64]) -> Result<Self, Error> {
        let function = checked_vertices(function, distances.len())?;
        Ok(Self { lengths: EdgeValues::new(distances).distances()?, function })
    }

    /// Rips by codensity: the function is the distance to the `k`-th nearest other point.
    pub fn codensity(
        distances: impl Dissimilarity + 'static,
        k: usize,
        context: &Context,
    ) -> Result<Self, Error> {
        let lengths = EdgeValues::new(distances).distances()?;
        Ok(Self { function: codensities(lengths.base(), None, k, context)?, lengths })
    }

    /// The lengths of the edges.
    pub fn distances(&self) -> &dyn Dissimilarity {
        self.lengths.base()
    }

    /// The function at each vertex.
    pub fn function(&self) -> &[f64] {
        &self.function
    }

    /// The filtration, by r, along a rising line. `crossing` gives the r at which the line reaches
    /// a value of the function.
    pub fn slice(&self, crossing: impl Fn(f64) -> f64) -> Result<EdgeValues, Error> {
        let delay = |&value: &f64| crossing(value).clamp(0.0, f64::MAX);
        self.lengths.clone().with_delays(&Vec::from_iter(self.function.iter().map(delay)))
    }
}
