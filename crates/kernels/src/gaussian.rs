//! The Gaussian kernel.

use lamph_geometry::internal::map_distances;
use lamph_geometry::{Dissimilarity, PointCloud, median_distance};
use lamph_runtime::{Context, SimdLevel, dispatch};
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::exp::saturation;
use crate::{Error, check_distances, zeros};

/// The kernel exp(−ℓ²/2σ²).
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct GaussianKernel {
    sigma: f64,
}

impl GaussianKernel {
    /// The kernel of bandwidth `sigma`.
    pub fn new(sigma: f64) -> Result<Self, Error> {
        if sigma > 0.0 && sigma.is_finite() { Ok(Self { sigma }) } else { Err(Error::Sigma(sigma)) }
    }

    /// The kernel whose σ is the median distance, or the median positive distance if that is 0.
    /// If no distance is positive then σ makes no difference, and is 1.
    pub fn fit(distances: &dyn Dissimilarity, context: &Context) -> Result<Self, Error> {
        check_distances(distances)?;
        Self::new(median_distance(distances, context)?.unwrap_or(1.0))
    }

    /// σ, the bandwidth.
    pub fn sigma(&self) -> f64 {
        self.sigma
    }

    /// 1 − κ for points `length` apart, accurate even when it is tiny. It is the same on every CPU.
    #[inline(always)]
    pub fn distance(&self, length: f64) -> f64 {
        saturation(0.5 * (length / self.sigma).powi(2))
    }

    /// Replaces each length by its [`distance`](Self::distance). Infinite ones stay so.
    pub fn map(&self, lengths: &mut [f64], simd: SimdLevel) {
        dispatch!(simd, _ => {
            for length in lengths {
                *length = if *length < f64::INFINITY { self.distance(*length) } else { *length };
            }
        });
    }

    /// κ between each point of `a`, down the rows, and each point of `b`.
    pub fn similarities(
        &self,
        a: &PointCloud,
        b: &PointCloud,
        context: &Context,
    ) -> Result<DMatrix<f64>, Error> {
        let mut out = zeros(a.len(), b.len(), context)?;
        let similarity = |length: &f64| libm::exp(-0.5 * (length / self.sigma).powi(2));
        // A block of columns at a time, so that the matrix is not held twice.
        for (block, out) in out.as_mut_slice().chunks_mut(256 * a.len()).enumerate() {
            let b = b.select((256 * block..).take(out.len() / a.len()))?;
            let column = |(): &mut (), lengths: &[f64]| lengths.iter().map(similarity).collect();
            let columns: Vec<Vec<f64>> = map_distances(&b, a, &context.silent(), || (), column)?;
            out.chunks_exact_mut(a.len())
                .zip(columns)
                .for_each(|(out, column)| out.copy_from_slice(&column));
        }
        Ok(out)
    }

    /// The Gram matrix of `points`.
    pub fn gram(&self, points: &PointCloud, context: &Context) -> Result<DMatrix<f64>, Error> {
        self.similarities(points, points, context)
    }
}

impl TryFrom<f64> for GaussianKernel {
    type Error = Error;

    fn try_from(sigma: f64) -> Result<Self, Error> {
        Self::new(sigma)
    }
}

impl From<GaussianKernel> for f64 {
    fn from(kernel: GaussianKernel) -> Self {
        kernel.sigma
    }
}
