//! Flag complexes that grow with two parameters.

use lamph_geometry::Dissimilarity;
use lamph_runtime::Context;

use crate::scales::codensities;
use crate::vertices::checked_vertices;
use crate::{EdgeValues, Error};

/// The complex at (r, c) has the vertices whose function is at most c, and the edges between them
/// that are at most r long. It is empty for r < 0.
///
/// ```
/// use lamph_filtrations::Bifiltration;
/// use lamph_filtrations::geometry::{Dissimilarity, PointCloud};
///
/// let points = PointCloud::from_rows([[0.0], [1.0], [2.0]])?;
/// let bifiltration = Bifiltration::new(points, &[0.0, 0.0, 6.0])?;
/// let along_a_line = bifiltration.slice(|c| c / 2.0)?;
/// assert_eq!([along_a_line.get(0, 1), along_a_line.get(1, 2)], [1.0, 3.0]);
/// # Ok::<(), lamph_filtrations::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Bifiltration {
    lengths: EdgeValues,
    function: Vec<f64>,
}

impl Bifiltration {
    /// The bifiltration of `distances` and any finite `function` on the vertices.
    ///
    /// # Errors
    ///
    /// If there are no points, a distance is negative or NaN, or `function` is not one finite
    /// value for each vertex.
    pub fn new(distances: impl Dissimilarity + 'static, function: &[f64]) -> Result<Self, Error> {
        let _vertices = EdgeValues::reserve(distances.len(), &Context::default())?;
        let function = checked_vertices(function, distances.len())?;
        let lengths = EdgeValues::new(distances).lengths(&Context::default())?;
        Ok(Self { lengths, function })
    }

    /// Rips by codensity: the function is the distance to the `k`-th nearest other point.
    ///
    /// # Errors
    ///
    /// If `k` is 0 or more than a point has other points at a finite distance, a distance is
    /// negative or NaN, or the work is halted.
    pub fn codensity(
        distances: impl Dissimilarity + 'static,
        k: usize,
        context: &Context,
    ) -> Result<Self, Error> {
        let _vertices = EdgeValues::reserve(distances.len(), context)?;
        let lengths = EdgeValues::new(distances).lengths(context)?;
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
    ///
    /// # Errors
    ///
    /// [`Error::VertexValue`], if `crossing` gives NaN.
    pub fn slice(&self, crossing: impl Fn(f64) -> f64) -> Result<EdgeValues, Error> {
        let _vertices = EdgeValues::reserve(self.function.len(), &Context::default())?;
        let delay = |&value: &f64| crossing(value).clamp(0.0, f64::MAX);
        self.lengths.clone().with_delays(&Vec::from_iter(self.function.iter().map(delay)))
    }
}
