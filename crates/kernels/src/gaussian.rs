//! The Gaussian kernel.

use lamph_geometry::internal::map_distances;
use lamph_geometry::{Dissimilarity, PointCloud, median_distance};
use lamph_runtime::{Context, SimdLevel, dispatch};
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::exp::saturation;
use crate::{Error, SCRATCH, on_lengths, zeros};

/// Columns computed before they are copied into the result, so that it is not held twice.
const BLOCK: usize = 256;

/// The kernel exp(−ℓ²/2σ²).
///
/// ```
/// use lamph_kernels::geometry::PointCloud;
/// use lamph_kernels::{Context, GaussianKernel};
///
/// let context = Context::default();
/// let points = PointCloud::from_rows([[0.0], [1.0], [5.0]])?;
/// let kernel = GaussianKernel::fit(&points, &context)?;
/// assert_eq!(kernel.sigma(), 4.0);
/// assert!((kernel.gram(&points, &context)?[(1, 2)] - f64::exp(-0.5)).abs() < 1e-15);
/// # Ok::<(), lamph_kernels::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct GaussianKernel {
    sigma: f64,
}

impl GaussianKernel {
    /// The kernel of bandwidth `sigma`.
    ///
    /// # Errors
    ///
    /// [`Error::Sigma`], unless it is positive and finite.
    pub fn new(sigma: f64) -> Result<Self, Error> {
        if sigma > 0.0 && sigma.is_finite() { Ok(Self { sigma }) } else { Err(Error::Sigma(sigma)) }
    }

    /// The kernel whose σ is the median distance, or the median positive distance if that is 0.
    /// If no distance is positive then σ makes no difference, and is 1.
    ///
    /// # Errors
    ///
    /// If there are no points, a distance is negative or NaN, or the work is halted.
    pub fn fit(distances: &dyn Dissimilarity, context: &Context) -> Result<Self, Error> {
        let median = on_lengths(distances, |lengths| Ok(median_distance(lengths, context)?))?;
        Self::new(median.unwrap_or(1.0))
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
    #[doc(hidden)]
    pub fn map(&self, lengths: &mut [f64], simd: SimdLevel) {
        dispatch!(simd, _ => {
            for length in lengths {
                *length = if *length < f64::INFINITY { self.distance(*length) } else { *length };
            }
        });
    }

    /// κ between each point of `a`, down the rows, and each point of `b`.
    ///
    /// # Errors
    ///
    /// If the dimensions differ, or the work is halted.
    pub fn similarities(
        &self,
        a: &PointCloud,
        b: &PointCloud,
        context: &Context,
    ) -> Result<DMatrix<f64>, Error> {
        let mut out = zeros(a.len(), b.len(), context)?;
        let _columns =
            context.reserve_each(a.len(), BLOCK.min(b.len()) * size_of::<f64>(), SCRATCH)?;
        let similarity = |length: &f64| libm::exp(-0.5 * (length / self.sigma).powi(2));
        for (block, out) in out.chunks_mut(BLOCK * a.len()).enumerate() {
            let b = b.select((BLOCK * block..).take(out.len() / a.len()))?;
            let column = |(): &mut (), lengths: &[f64]| lengths.iter().map(similarity).collect();
            let columns: Vec<Vec<f64>> = map_distances(&b, a, &context.silent(), || (), column)?;
            for (out, column) in out.chunks_exact_mut(a.len()).zip(columns) {
                out.copy_from_slice(&column);
            }
        }
        Ok(DMatrix::from_vec(a.len(), b.len(), out.into_vec()))
    }

    /// The Gram matrix of `points`.
    ///
    /// # Errors
    ///
    /// If the work is cancelled, or the matrix does not fit in the memory budget.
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
