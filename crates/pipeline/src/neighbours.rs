//! How many neighbours set a point's local scale.

use crate::Error;

/// How many neighbours decide a point's local scale.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Neighbours {
    /// The filtration's default mass, and for DTM weights at least two neighbours.
    #[default]
    Default,
    /// This many, or an error if the cloud is too small.
    Count(usize),
    /// This share m of the n points.
    Mass(f64),
}

impl Neighbours {
    /// The default mass of DTM.
    pub const DTM_MASS: f64 = 0.02;
    /// The default mass of CkNN.
    pub const CKNN_MASS: f64 = 0.06;
    /// The default mass of Λ-DTM times ψ: a share of a mean Voronoi cell, which at the default ψ
    /// is [`DTM_MASS`](Self::DTM_MASS).
    pub const LAMBDA_DTM_CELLS: f64 = 0.32;

    /// k = ⌊mn⌋ + 1. It counts the point itself, so at k = 1 the weights would all be 0.
    pub(crate) fn for_dtm(self, default_mass: f64, n: usize) -> Result<usize, Error> {
        match self {
            Self::Default => Ok((share(default_mass, n)? + 1).max(2).min(n)),
            Self::Count(k) => Ok(k),
            Self::Mass(mass) => Ok((share(mass, n)? + 1).min(n)),
        }
    }

    /// k = ⌊mn⌋, of the other points.
    pub(crate) fn for_cknn(self, n: usize) -> Result<usize, Error> {
        match self {
            Self::Default => Self::Mass(Self::CKNN_MASS).for_cknn(n),
            Self::Count(k) => Ok(k),
            Self::Mass(mass) => Ok(share(mass, n)?.min(n.saturating_sub(1)).max(1)),
        }
    }
}

/// ⌊mn⌋ for the decimal that was typed: 0.29 of 100 is 29, although the product rounds below it.
fn share(mass: f64, n: usize) -> Result<usize, Error> {
    (mass > 0.0 && mass <= 1.0).ok_or(Error::Mass(mass))?;
    Ok((mass * n as f64 * (1.0 + 4.0 * f64::EPSILON)) as usize)
}
