//! The Λ-kernel and the Gaussian kernel: the second layer of lamph.
//!
//! A *partition* is the Voronoi diagram of ψ distinct points, drawn at random from the cloud. It
//! maps a point x to the unit vector proportional to exp(−η ℓ(x, v)) over its seeds v; at η = ∞ that
//! marks the nearest seed alone, the lowest row in a tie. The Λ-kernel κ̂(x, y) is the mean inner
//! product of these vectors over t partitions. Cells are small where points are dense, so κ̂ adapts
//! to density and, at η = ∞, ignores scale. See Zhang, Zhang, Ting and Zhu, "Towards a Persistence
//! Diagram that is Robust to Noise and Varied Densities" (ICML 2023), equation 1.
//!
//! At η = ∞ results are exact, and a seed gives the same ones on every CPU and in every release. At
//! finite η products are taken in `f32`, and κ̂ has an absolute error below 1e-6.
//!
//! ```
//! use lamph_kernels::geometry::{Context, PointCloud};
//! use lamph_kernels::Lambda;
//!
//! let context = Context::default();
//! let points = PointCloud::from_rows([[0.0], [1.0], [10.0], [12.0]])?;
//! let kernel = Lambda { psi: Some(2), ..Lambda::default() }.fit(&points, &context)?;
//! let gram = kernel.gram(&points, &context)?;
//! assert!(gram[(0, 1)] > gram[(1, 2)]);
//!
//! let new = PointCloud::from_rows([[-5.0]])?;
//! assert_eq!(kernel.similarities(&new, &points, &context)?[(0, 0)], 1.0);
//! # Ok::<(), lamph_kernels::Error>(())
//! ```

mod codes;
mod distances;
mod draws;
mod error;
mod exp;
mod fitted;
mod gaussian;
mod lambda;
mod soft;

// The types of the interface come with it, so that this crate is all that a user must depend on.
pub use lamph_geometry as geometry;
pub use lamph_runtime::{Context, Halt, MayHalt};
pub use nalgebra;

pub use codes::Codes;
pub use distances::LambdaDistances;
pub use error::Error;
pub use fitted::LambdaKernel;
pub use gaussian::GaussianKernel;
pub use lambda::Lambda;

use lamph_geometry::Dissimilarity;
use lamph_runtime::{BudgetVec, Purpose};

const SCRATCH: Purpose = Purpose { what: "the kernel", remedy: "pass fewer points at a time" };

/// The entries of a result, which count against the budget while they are being computed.
fn zeros(rows: usize, columns: usize, context: &Context) -> Result<BudgetVec<f64>, Halt> {
    const RESULT: Purpose =
        Purpose { what: "the resulting matrix", remedy: "pass fewer points at a time" };
    BudgetVec::zeroed(rows.saturating_mul(columns), RESULT, context)
}

/// Runs `work` on a view of `base` that is checked to hold lengths.
fn on_lengths<T>(
    base: &dyn Dissimilarity,
    work: impl FnOnce(&dyn Dissimilarity) -> Result<T, Error>,
) -> Result<T, Error> {
    lamph_geometry::internal::on_lengths(base, work).map_err(|error| match error {
        Error::Geometry(lamph_geometry::Error::NegativeDistance { value, .. }) => {
            Error::NegativeDistance(value)
        }
        other => other,
    })
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
