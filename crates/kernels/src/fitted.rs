//! The Λ-kernel once its partitions are drawn.

use lamph_geometry::internal::{PANEL, Sites, padded};
use lamph_geometry::{Dissimilarity, PointCloud, square};
use lamph_runtime::{BudgetVec, Context, grain};
use nalgebra::DMatrix;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::draws::Draws;
use crate::soft::{Features, Products, batches};
use crate::{Codes, Error, Lambda, LambdaDistances, SCRATCH, zeros};

/// A fitted Λ-kernel: the partitions' seeds, with which any point of their space can be mapped.
///
/// It stores the draws themselves, so a saved kernel does not depend on a random generator. Clones
/// are cheap, and the draws count against the budget of the fit until the last is dropped.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Fitted", into = "Fitted")]
pub struct LambdaKernel(Fitted);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Fitted {
    draws: Draws,
    /// The coordinates of the pool.
    seeds: PointCloud,
    /// η, if it is finite.
    eta: Option<f64>,
}

impl LambdaKernel {
    pub(crate) fn new(draws: Draws, seeds: PointCloud, eta: Option<f64>) -> Self {
        Self(Fitted { draws, seeds, eta })
    }

    /// ψ, the seeds in each partition.
    pub fn psi(&self) -> usize {
        self.0.draws.psi
    }

    /// η, which may be infinite.
    pub fn eta(&self) -> f64 {
        self.0.eta.unwrap_or(f64::INFINITY)
    }

    /// For each partition, the rows of the fitted cloud that are its seeds, ascending.
    pub fn partitions(&self) -> impl ExactSizeIterator<Item = Vec<usize>> {
        let Draws { psi, pool, partitions } = &self.0.draws;
        partitions
            .chunks_exact(*psi)
            .map(|seeds| seeds.iter().map(|&at| pool[at as usize] as usize).collect())
    }

    fn sites(&self, points: &PointCloud) -> Result<Sites<'_>, Error> {
        Ok(Sites::of_points(points, &self.0.seeds)?)
    }

    /// The Voronoi labels of `points`, which are all that matters at η = ∞.
    ///
    /// # Errors
    ///
    /// If the points differ in dimension from the fitted ones, or the work is halted.
    pub fn codes(&self, points: &PointCloud, context: &Context) -> Result<Codes, Error> {
        Codes::new(&self.sites(points)?, &self.0.draws, context)
    }

    /// The sites of `points` in spatial order, and where each point went.
    fn sorted_sites(
        &self,
        points: &PointCloud,
        context: &Context,
    ) -> Result<(Sites<'_>, BudgetVec<usize>), Error> {
        let mut position = BudgetVec::zeroed(points.len(), SCRATCH, context)?;
        context.admit(size_of_val(&position[..]), SCRATCH)?;
        let order = points.spatial_order();
        for (at, &row) in order.iter().enumerate() {
            position[row] = at;
        }
        Ok((self.sites(&points.select(order)?)?, position))
    }

    /// The Λ distance among `points`.
    ///
    /// # Errors
    ///
    /// If the points differ in dimension from the fitted ones, or the work is halted.
    pub fn distances(
        &self,
        points: &PointCloud,
        context: &Context,
    ) -> Result<LambdaDistances, Error> {
        let Some(eta) = self.0.eta else {
            return Ok(LambdaDistances::Hard(self.codes(points, context)?));
        };
        LambdaDistances::check_soft_size(points.len(), context)?;
        let (sites, at) = self.sorted_sites(points, context)?;
        let products = Products::new(&sites, None, &self.0.draws, eta, context)?;
        let similarity = products.reader();
        LambdaDistances::soft(points, |i, j| similarity(at[i], at[j]), context)
    }

    /// The feature map Φ̂: a row of length tψ and norm 1 for each point, partition after partition.
    ///
    /// # Errors
    ///
    /// If the points differ in dimension from the fitted ones, or the work is halted.
    pub fn features(&self, points: &PointCloud, context: &Context) -> Result<DMatrix<f64>, Error> {
        let n = points.len();
        let len = self.0.draws.partitions.len();
        let mut out = zeros(n, len, context)?;
        let weight = (self.0.draws.count() as f64).sqrt().recip();
        match self.0.eta {
            None => self.hard_features(points, weight, &mut out, context)?,
            Some(eta) => self.soft_features(points, eta, weight, &mut out, context)?,
        }
        Ok(DMatrix::from_vec(n, len, out.into_vec()))
    }

    /// Writes to `out`, which is zeroed and holds feature after feature.
    fn hard_features(
        &self,
        points: &PointCloud,
        weight: f64,
        out: &mut [f64],
        context: &Context,
    ) -> Result<(), Error> {
        let n = points.len();
        let codes = self.codes(points, context)?;
        for (partition, columns) in out.chunks_exact_mut(self.psi() * n).enumerate() {
            context.check()?;
            for i in 0..n {
                columns[codes.label(i, partition) * n + i] = weight;
            }
        }
        Ok(())
    }

    /// Writes to `out`, which holds feature after feature.
    fn soft_features(
        &self,
        points: &PointCloud,
        eta: f64,
        weight: f64,
        out: &mut [f64],
        context: &Context,
    ) -> Result<(), Error> {
        let draws = &self.0.draws;
        let mut features = Features::new(&self.sites(points)?, draws, context)?;
        let mut columns = out.chunks_exact_mut(points.len());
        for batch in batches(draws) {
            context.check()?;
            features.load(batch, draws.psi, eta, context);
            for (feature, column) in (0..batch.len()).zip(&mut columns) {
                for (i, out) in column.iter_mut().enumerate() {
                    *out = weight * features.get(i, feature);
                }
            }
        }
        Ok(())
    }

    /// κ̂ between each point of `a`, down the rows, and each point of `b`.
    ///
    /// # Errors
    ///
    /// If the points differ in dimension from the fitted ones, or the work is halted.
    pub fn similarities(
        &self,
        a: &PointCloud,
        b: &PointCloud,
        context: &Context,
    ) -> Result<DMatrix<f64>, Error> {
        let mut out = zeros(a.len(), b.len(), context)?;
        match self.0.eta {
            None => self.hard_similarities(a, b, &mut out, context)?,
            Some(eta) => self.soft_similarities(a, b, eta, &mut out, context)?,
        }
        Ok(DMatrix::from_vec(a.len(), b.len(), out.into_vec()))
    }

    /// Writes to `out` a column for each point of `b`.
    fn hard_similarities(
        &self,
        a: &PointCloud,
        b: &PointCloud,
        out: &mut [f64],
        context: &Context,
    ) -> Result<(), Error> {
        let n = a.len();
        let (a, b) = (self.codes(a, context)?, self.codes(b, context)?);
        let total = self.0.draws.count();
        let stage = context.stage("kernel", b.len());
        let panels = out.par_chunks_mut(PANEL * n).enumerate().with_min_len(grain(PANEL * n));
        panels.try_for_each_init(
            || BudgetVec::<u16>::zeroed(PANEL * padded(n), SCRATCH, context),
            |counts, (panel, columns)| {
                let counts = counts.as_mut().map_err(|halt| halt.clone())?;
                let mut counts: Vec<_> = counts.chunks_exact_mut(padded(n)).collect();
                b.count(panel * PANEL, &a, &mut counts, context.simd());
                for (column, counts) in columns.chunks_exact_mut(n).zip(counts) {
                    let share = |count: u16| (total - usize::from(count)) as f64 / total as f64;
                    column.iter_mut().zip(counts).for_each(|(out, count)| *out = share(*count));
                }
                stage.advance(PANEL)
            },
        )?;
        Ok(())
    }

    /// Writes to `out` a column for each point of `b`.
    fn soft_similarities(
        &self,
        a: &PointCloud,
        b: &PointCloud,
        eta: f64,
        out: &mut [f64],
        context: &Context,
    ) -> Result<(), Error> {
        let n = a.len();
        let (a, a_at) = self.sorted_sites(a, context)?;
        let (b, b_at) = self.sorted_sites(b, context)?;
        let products = Products::new(&b, Some(&a), &self.0.draws, eta, context)?;
        let similarity = products.reader();
        let panels = out.par_chunks_mut(PANEL * n).enumerate().with_min_len(grain(PANEL * n));
        panels.for_each(|(panel, columns)| {
            for (column, &j) in columns.chunks_exact_mut(n).zip(&b_at[panel * PANEL..]) {
                for (out, &i) in column.iter_mut().zip(&a_at) {
                    *out = similarity(j, i);
                }
            }
        });
        Ok(())
    }

    /// The Gram matrix of `points`: symmetric, with ones on its diagonal.
    ///
    /// # Errors
    ///
    /// If the points differ in dimension from the fitted ones, or the work is halted.
    pub fn gram(&self, points: &PointCloud, context: &Context) -> Result<DMatrix<f64>, Error> {
        if self.0.eta.is_none() {
            return self.similarities(points, points, context);
        }
        // One triangle is half the work, and rounding cannot make it asymmetric.
        // The square is made while the triangle is held.
        let entries = points.len().saturating_mul(points.len());
        context.admit(entries.saturating_mul(3 * size_of::<f64>() / 2), SCRATCH)?;
        let mut values = square(&self.distances(points, context)?, context)?;
        for value in &mut values {
            *value = 1.0 - *value;
        }
        Ok(DMatrix::from_vec(points.len(), points.len(), values))
    }
}

impl TryFrom<Fitted> for LambdaKernel {
    type Error = Error;

    fn try_from(fitted: Fitted) -> Result<Self, Error> {
        let Draws { psi, pool, partitions } = &fitted.draws;
        if *psi == 0 || !partitions.len().is_multiple_of(*psi) {
            return Err(Error::Damaged("its partitions do not have psi seeds each"));
        }
        if pool.len() != fitted.seeds.len()
            || partitions.iter().any(|&at| at as usize >= pool.len())
        {
            return Err(Error::Damaged("a partition names a seed that is not stored"));
        }
        Lambda { partitions: fitted.draws.count(), eta: fitted.eta, ..Lambda::default() }
            .validate()?;
        Ok(Self(Fitted { eta: fitted.eta.filter(|eta| eta.is_finite()), ..fitted }))
    }
}

impl From<LambdaKernel> for Fitted {
    fn from(kernel: LambdaKernel) -> Self {
        kernel.0
    }
}
