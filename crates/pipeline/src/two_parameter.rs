//! From point clouds to their two-parameter landscapes.

use lamph_filtrations::Bifiltration;
use lamph_geometry::PointCloud;
use lamph_runtime::{Context, MayHalt};
use lamph_vectorization::{TwoParameterLandscape, TwoParameterVectorizer};
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::{Error, batch};

/// A fitted [`TwoParameterLandscape`] of point clouds, in the Rips scale and the codensity: the
/// distance to the k-th nearest other point.
///
/// ```
/// use lamph_pipeline::geometry::PointCloud;
/// use lamph_pipeline::vectorization::TwoParameterLandscape;
/// use lamph_pipeline::{CodensityLandscape, Context};
///
/// let context = Context::default();
/// let clouds = [PointCloud::from_rows([[0.0, 0.0], [3.0, 0.0], [3.0, 4.0], [0.0, 4.0]])?];
/// let fitted = CodensityLandscape::fit(TwoParameterLandscape::default(), 1, &clouds, &context)?;
/// assert_eq!(fitted.transform(&clouds, &context)?.shape(), (2 * 30 * 30, 1));
/// # Ok::<(), lamph_pipeline::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CodensityLandscape(TwoParameterVectorizer, usize);

impl CodensityLandscape {
    /// The usual k: the distance to the nearest other point.
    pub const DEFAULT_K: usize = 1;

    /// Takes the ranges that `landscape` leaves open from `clouds`.
    ///
    /// # Errors
    ///
    /// If `k` does not fit a cloud, a setting is out of range, or the work is halted.
    pub fn fit(
        landscape: TwoParameterLandscape,
        k: usize,
        clouds: &[PointCloud],
        context: &Context,
    ) -> Result<Self, Error> {
        Ok(Self(landscape.fit(&bifiltrations(clouds, k, context)?, context)?, k))
    }

    /// The fitted grid, and the landscape on it.
    pub fn vectorizer(&self) -> &TwoParameterVectorizer {
        &self.0
    }

    /// The vectors of `clouds` as the columns of a matrix.
    ///
    /// # Errors
    ///
    /// If k does not fit a cloud, or the work is halted.
    pub fn transform(
        &self,
        clouds: &[PointCloud],
        context: &Context,
    ) -> Result<DMatrix<f64>, Error> {
        let Self(vectorizer, k) = self;
        Ok(vectorizer.transform(&bifiltrations(clouds, *k, context)?, context)?)
    }
}

fn bifiltrations(
    clouds: &[PointCloud],
    k: usize,
    context: &Context,
) -> Result<Vec<Bifiltration>, Error> {
    let build = |points: &PointCloud, context: &Context| {
        Ok(Bifiltration::codensity(points.clone(), k, context)?)
    };
    let name = |(index, built): (usize, Result<_, Error>)| {
        built.map_err(|error| match error.halt() {
            Some(_) => error,
            None => Error::Cloud { index, fault: Box::new(error) },
        })
    };
    batch(clouds, context, build).into_iter().enumerate().map(name).collect()
}
