//! The choice of filtration, and its defaults.

use lamph_filtrations::{EdgeValues, FilterFunction};
use lamph_geometry::{Dissimilarity, PointCloud};
use lamph_kernels::{GaussianKernel, Lambda};
use lamph_runtime::Context;
use serde::{Deserialize, Serialize};

use crate::Error;

/// Which filtration to build on the points. The default is Λ.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Filter {
    /// Edges at 1 − κ̂. It withstands noise and uneven density.
    Lambda(Lambda),
    /// DTM weights over the Λ distance, which withstand still more noise. The default mass is 0.32/ψ.
    LambdaDtm(Lambda, Neighbours),
    /// Edges at their length.
    Rips,
    /// Weighted by the distance to measure, with k = ⌊mn⌋ + 1. The default mass is 0.02.
    Dtm(Neighbours),
    /// Continuous k-nearest neighbours, with k = max(1, ⌊mn⌋). The default mass is 0.06.
    Cknn(Neighbours),
    /// Edges at 1 − exp(−ℓ²/2σ²).
    Gaussian {
        /// The bandwidth; by default the median distance.
        sigma: Option<f64>,
    },
}

/// How many neighbours decide a point's local scale.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Neighbours {
    /// The filtration's default mass, and for DTM weights at least two neighbours.
    #[default]
    Default,
    /// This many, or an error if the cloud is too small.
    Count(usize),
    /// This share m of the n points.
    Mass(f64),
}

impl Default for Filter {
    fn default() -> Self {
        Self::Lambda(Lambda::default())
    }
}

/// ⌊mn⌋ for the decimal that was typed: 0.29 of 100 is 29, although the product rounds below it.
fn share(mass: f64, n: usize) -> Result<usize, Error> {
    match mass > 0.0 && mass <= 1.0 {
        true => Ok((mass * n as f64 * (1.0 + 4.0 * f64::EPSILON)) as usize),
        false => Err(Error::Mass(mass)),
    }
}

impl Neighbours {
    fn for_dtm(self, default: f64, n: usize) -> Result<usize, Error> {
        match self {
            Self::Default => Ok((share(default, n)? + 1).max(2).min(n)),
            Self::Count(k) => Ok(k),
            Self::Mass(mass) => Ok((share(mass, n)? + 1).min(n)),
        }
    }

    fn for_cknn(self, n: usize) -> Result<usize, Error> {
        match self {
            Self::Default => Self::Mass(0.06).for_cknn(n),
            Self::Count(k) => Ok(k),
            Self::Mass(mass) => Ok(share(mass, n)?.min(n.saturating_sub(1)).max(1)),
        }
    }
}

impl Filter {
    /// The name used on the command line.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Lambda(_) => "lambda",
            Self::LambdaDtm(..) => "lambda-dtm",
            Self::Rips => "rips",
            Self::Dtm(_) => "dtm",
            Self::Cknn(_) => "cknn",
            Self::Gaussian { .. } => "gaussian",
        }
    }

    /// The settings of the Λ-kernel, if this filtration has one.
    pub fn lambda(&self) -> Option<&Lambda> {
        match self {
            Self::Lambda(lambda) | Self::LambdaDtm(lambda, _) => Some(lambda),
            _ => None,
        }
    }

    /// The ψ that is used on `n` points, if this filtration has one.
    pub fn psi(&self, n: usize) -> Result<Option<usize>, Error> {
        Ok(self.lambda().map(|lambda| lambda.psi_for(n)).transpose()?)
    }

    /// The k that is used on `n` points, if this filtration has one.
    pub fn k(&self, n: usize) -> Result<Option<usize>, Error> {
        match self {
            Self::LambdaDtm(lambda, k) => k.for_dtm(0.32 / lambda.psi_for(n)? as f64, n).map(Some),
            Self::Dtm(k) => k.for_dtm(0.02, n).map(Some),
            Self::Cknn(k) => k.for_cknn(n).map(Some),
            _ => Ok(None),
        }
    }

    /// The vertex and edge values on a point cloud, or on any other dissimilarity.
    pub fn values(
        &self,
        base: impl Dissimilarity + 'static,
        context: &Context,
    ) -> Result<EdgeValues, Error> {
        self.weigh(self.unweighted(base, context)?, None, context)
    }

    /// Whether this is Λ at finite η, whose distances are stored and are no metric.
    pub(crate) fn is_soft(&self) -> bool {
        self.lambda().is_some_and(|lambda| lambda.eta.is_some_and(f64::is_finite))
    }

    pub(crate) fn unweighted(
        &self,
        base: impl Dissimilarity + 'static,
        context: &Context,
    ) -> Result<EdgeValues, Error> {
        self.k(base.len())?;
        Ok(match self.lambda() {
            Some(lambda) => EdgeValues::lambda(&base, lambda, context)?,
            None => EdgeValues::new(base),
        })
    }

    /// Applies the weights of all the points to the given rows, or to all.
    pub(crate) fn weigh(
        &self,
        values: EdgeValues,
        rows: Option<&[usize]>,
        context: &Context,
    ) -> Result<EdgeValues, Error> {
        Ok(match (self, self.k(values.len())?) {
            (Self::Cknn(_), Some(k)) => values.with_cknn_at(rows, k, context)?,
            (_, Some(k)) => values.with_dtm_at(rows, k, context)?,
            (Self::Gaussian { sigma }, _) => {
                let kernel = gaussian(*sigma, &values, context)?;
                values.restrict(rows, context)?.with_gaussian(kernel)?
            }
            _ => values.restrict(rows, context)?,
        })
    }

    /// The filter function of a point cloud, which can be evaluated anywhere in its space.
    pub fn function(
        &self,
        points: &PointCloud,
        context: &Context,
    ) -> Result<FilterFunction, Error> {
        let (k, own) = (self.k(points.len())?, points.clone());
        Ok(match (self, k) {
            (Self::Lambda(lambda) | Self::LambdaDtm(lambda, _), _) => {
                FilterFunction::lambda(own, lambda.fit(points, context)?, k)?
            }
            (Self::Cknn(_), Some(k)) => FilterFunction::cknn(own, k, context)?,
            (_, Some(k)) => FilterFunction::dtm(own, k)?,
            (Self::Gaussian { sigma }, _) => {
                FilterFunction::gaussian(own, gaussian(*sigma, points, context)?)
            }
            _ => FilterFunction::rips(own),
        })
    }
}

fn gaussian(
    sigma: Option<f64>,
    base: &dyn Dissimilarity,
    context: &Context,
) -> Result<GaussianKernel, Error> {
    Ok(sigma.map_or_else(|| GaussianKernel::fit(base, context), GaussianKernel::new)?)
}
