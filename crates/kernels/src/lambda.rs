//! The settings of the Λ-kernel.

use lamph_geometry::internal::Sites;
use lamph_geometry::{Dissimilarity, PointCloud};
use lamph_runtime::Context;
use serde::{Deserialize, Serialize};

use crate::draws::Draws;
use crate::soft::Products;
use crate::{Codes, Error, LambdaDistances, LambdaKernel, on_lengths};

/// ψ, unless it is given or the cloud is small.
const DEFAULT_PSI: usize = 16;

/// In a small cloud the default ψ leaves this many points to a cell, on average: cells of one point
/// would make every distance 1.
const POINTS_A_CELL: usize = 8;

/// The settings of the Λ-kernel. Serde gives a missing field its default.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lambda {
    /// ψ, the seeds in each partition. By default 16, or n/8 (at least 2) under 128 points.
    pub psi: Option<usize>,
    /// t, the number of partitions.
    pub partitions: usize,
    /// η, in units of 1/length: how sharply a point prefers its nearest seed. `None` is η = ∞,
    /// as is `Some(f64::INFINITY)`.
    #[serde(with = "lamph_geometry::internal::optional_real")]
    pub eta: Option<f64>,
    /// With n and ψ, this alone decides which rows are drawn.
    pub seed: u64,
}

impl Default for Lambda {
    fn default() -> Self {
        Self { psi: None, partitions: 1000, eta: None, seed: 0 }
    }
}

impl Lambda {
    /// The most partitions: their count must fit in 16 bits.
    pub const MAX_PARTITIONS: usize = 65_000;

    /// The ψ that is used on `n` points.
    ///
    /// # Errors
    ///
    /// [`Error::Psi`], if ψ is given and is not from 1 to `n`.
    pub fn psi_for(&self, n: usize) -> Result<usize, Error> {
        match self.psi {
            None => Ok((n / POINTS_A_CELL).clamp(2, DEFAULT_PSI).min(n)),
            Some(psi) if (1..=n).contains(&psi) => Ok(psi),
            Some(psi) => Err(Error::Psi { psi, n }),
        }
    }

    /// Checks the settings that do not depend on the points.
    ///
    /// # Errors
    ///
    /// If the number of partitions is out of range, or η is not positive.
    pub fn validate(&self) -> Result<(), Error> {
        if !(1..=Self::MAX_PARTITIONS).contains(&self.partitions) {
            return Err(Error::Partitions(self.partitions));
        }
        match self.eta {
            Some(eta) if eta.is_nan() || eta <= 0.0 => Err(Error::Eta(eta)),
            _ => Ok(()),
        }
    }

    fn finite_eta(&self) -> Option<f64> {
        self.eta.filter(|eta| eta.is_finite())
    }

    fn draw(&self, n: usize, context: &Context) -> Result<Draws, Error> {
        self.validate()?;
        Ok(Draws::new(self.seed, n, self.psi_for(n)?, self.partitions, context)?)
    }

    /// Draws the partitions from `points`.
    ///
    /// ```
    /// use lamph_kernels::geometry::PointCloud;
    /// use lamph_kernels::{Context, Lambda};
    ///
    /// let points = PointCloud::from_rows([[0.0], [1.0], [10.0], [12.0]])?;
    /// let settings = Lambda { psi: Some(3), partitions: 50, ..Lambda::default() };
    /// let kernel = settings.fit(&points, &Context::default())?;
    /// assert_eq!(kernel.features(&points, &Context::default())?.shape(), (4, 150));
    /// # Ok::<(), lamph_kernels::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a setting is out of range, or the work is halted.
    pub fn fit(&self, points: &PointCloud, context: &Context) -> Result<LambdaKernel, Error> {
        let draws = self.draw(points.len(), context)?;
        let seeds = points.select(draws.pool.iter().map(|&row| row as usize))?;
        Ok(LambdaKernel::new(draws, seeds, self.finite_eta()))
    }

    /// Draws the partitions from the rows of any dissimilarity, which takes the place of Euclidean
    /// distance, and gives the Λ distance among those rows.
    ///
    /// ```
    /// use lamph_kernels::geometry::{Dissimilarity, from_fn};
    /// use lamph_kernels::{Context, Lambda};
    ///
    /// let hours = from_fn(24, |i, j| (i - j).min(24 - (i - j)) as f64);
    /// let distances = Lambda::default().distances(&hours, &Context::default())?;
    /// assert!(distances.get(23, 0) < distances.get(12, 0));
    /// # Ok::<(), lamph_kernels::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a setting is out of range, there are no points, a distance to a seed is negative or NaN,
    /// a matrix has any negative entry, or the work is halted.
    pub fn distances(
        &self,
        base: &dyn Dissimilarity,
        context: &Context,
    ) -> Result<LambdaDistances, Error> {
        on_lengths(base, |base| {
            if let Some(points) = base.as_points() {
                return self.fit(points, context)?.distances(points, context);
            }
            let draws = self.draw(base.len(), context)?;
            let sites = Sites::of_rows(base, &draws.pool)?;
            let Some(eta) = self.finite_eta() else {
                return Ok(LambdaDistances::Hard(Codes::new(&sites, &draws, context)?));
            };
            LambdaDistances::check_soft_size(base.len(), context)?;
            let products = Products::new(&sites, None, &draws, eta, context)?;
            LambdaDistances::soft(base, products.reader(), context)
        })
    }
}
