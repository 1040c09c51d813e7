//! The settings of the Λ-kernel, and the kernel once it is fitted.

use lamph_geometry::internal::{PANEL, Sites, padded};
use lamph_geometry::{Dissimilarity, DistanceMatrix, PointCloud};
use lamph_runtime::{Context, Purpose, grain};
use nalgebra::DMatrix;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::draws::Draws;
use crate::soft::{Features, Products, batches};
use crate::{Codes, Error, check_distances, zeros};

/// The settings of the Λ-kernel.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Lambda {
    /// ψ, the seeds in each partition. By default 16, or n/8 (at least 2) under 128 points.
    pub psi: Option<usize>,
    /// t, the number of partitions.
    pub partitions: usize,
    /// η, in units of 1/length: how sharply a point prefers its nearest seed. `None` is η = ∞.
    pub eta: Option<f64>,
    /// With n and ψ, this alone decides which rows are drawn.
    pub seed: u64,
}

impl Default for Lambda {
    fn default() -> Self {
        Self { psi: None, partitions: 1000, eta: None, seed: 0 }
    }
}

/// The Λ distance, 1 − κ̂, among the points of one cloud.
#[derive(Debug)]
pub enum LambdaDistances {
    /// At η = ∞: computed on demand from the labels.
    Hard(Codes),
    /// At finite η: stored.
    Soft(DistanceMatrix),
}

impl Lambda {
    /// The most partitions: their count must fit in 16 bits.
    pub const MAX_PARTITIONS: usize = 65_000;

    /// The ψ that is used on `n` points.
    pub fn psi_for(&self, n: usize) -> Result<usize, Error> {
        match self.psi {
            None => Ok((n / 8).clamp(2, 16).min(n)),
            Some(psi) if (1..=n).contains(&psi) => Ok(psi),
            Some(psi) => Err(Error::Psi { psi, n }),
        }
    }

    /// Checks the settings that do not depend on the points.
    pub fn validate(&self) -> Result<(), Error> {
        if !(1..=Self::MAX_PARTITIONS).contains(&self.partitions) {
            return Err(Error::Partitions(self.partitions));
        }
        self.eta
            .filter(|eta| eta.is_nan() || *eta <= 0.0)
            .map_or(Ok(()), |eta| Err(Error::Eta(eta)))
    }

    fn draw(&self, n: usize, context: &Context) -> Result<(Draws, Option<f64>), Error> {
        self.validate()?;
        let draws = Draws::new(self.seed, n, self.psi_for(n)?, self.partitions, context)?;
        Ok((draws, self.eta.filter(|eta| eta.is_finite())))
    }

    /// Draws the partitions from `points`.
    pub fn fit(&self, points: &PointCloud, context: &Context) -> Result<LambdaKernel, Error> {
        let (draws, eta) = self.draw(points.len(), context)?;
        let seeds = points.select(draws.pool.iter().map(|&row| row as usize))?;
        Ok(LambdaKernel(Fitted { draws, seeds, eta }))
    }

    /// Draws the partitions from the rows of any dissimilarity, which takes the place of Euclidean
    /// distance, and gives the Λ distance among those rows.
    pub fn distances(
        &self,
        base: &dyn Dissimilarity,
        context: &Context,
    ) -> Result<LambdaDistances, Error> {
        if let Some(points) = base.as_points() {
            return self.fit(points, context)?.distances(points, context);
        }
        check_distances(base)?;
        let (draws, eta) = self.draw(base.len(), context)?;
        let sites = Sites::of_rows(base, &draws.pool)?;
        let Some(eta) = eta else {
            return Ok(LambdaDistances::Hard(Codes::new(&sites, &draws, context)?));
        };
        let products = Products::new(&sites, None, &draws, eta, context)?;
        soft_distances(base, products.reader(), context)
    }
}

fn soft_distances(
    base: &dyn Dissimilarity,
    similarity: impl Fn(usize, usize) -> f64,
    context: &Context,
) -> Result<LambdaDistances, Error> {
    const MATRIX: Purpose =
        Purpose { what: "the Λ distances", remedy: "leave eta infinite, or subsample the points" };
    let (n, mut lower) = (base.len(), Vec::new());
    context.reserve(0, MATRIX)?.make_room(&mut lower, n * (n - 1) / 2)?;
    for i in 0..n {
        context.check()?;
        // Rounding must not part repeated points.
        let exact = |j, distance: f64| {
            if distance < 1e-5 && base.get(i, j) == 0.0 { 0.0 } else { distance }
        };
        lower.extend((0..i).map(|j| exact(j, 1.0 - similarity(i, j))));
    }
    Ok(LambdaDistances::Soft(DistanceMatrix::from_lower(lower)?))
}

/// A fitted Λ-kernel: the partitions' seeds, with which any point of their space can be mapped.
///
/// It stores the draws themselves, so a saved kernel does not depend on a random generator.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Fitted", into = "Fitted")]
pub struct LambdaKernel(Fitted);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Fitted {
    draws: Draws,
    /// The coordinates of the pool.
    seeds: PointCloud,
    eta: Option<f64>,
}

impl LambdaKernel {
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
    pub fn codes(&self, points: &PointCloud, context: &Context) -> Result<Codes, Error> {
        Codes::new(&self.sites(points)?, &self.0.draws, context)
    }

    /// The sites of `points` in spatial order, and where each point went.
    fn sorted_sites(&self, points: &PointCloud) -> Result<(Sites<'_>, Vec<usize>), Error> {
        let (order, mut position) = (points.spatial_order(), vec![0; points.len()]);
        order.iter().enumerate().for_each(|(at, &row)| position[row] = at);
        Ok((self.sites(&points.select(order)?)?, position))
    }

    /// The Λ distance among `points`.
    pub fn distances(
        &self,
        points: &PointCloud,
        context: &Context,
    ) -> Result<LambdaDistances, Error> {
        let Some(eta) = self.0.eta else {
            return Ok(LambdaDistances::Hard(self.codes(points, context)?));
        };
        let (sites, at) = self.sorted_sites(points)?;
        let products = Products::new(&sites, None, &self.0.draws, eta, context)?;
        let similarity = products.reader();
        soft_distances(points, |i, j| similarity(at[i], at[j]), context)
    }

    /// The feature map Φ̂: a row of length tψ and norm 1 for each point, partition after partition.
    pub fn features(&self, points: &PointCloud, context: &Context) -> Result<DMatrix<f64>, Error> {
        let (draws, n) = (&self.0.draws, points.len());
        let mut out = zeros(n, draws.partitions.len(), context)?;
        let weight = (draws.count() as f64).sqrt().recip();
        let Some(eta) = self.0.eta else {
            let codes = self.codes(points, context)?;
            for partition in 0..draws.count() {
                context.check()?;
                (0..n).for_each(|i| {
                    out[(i, partition * draws.psi + codes.label(i, partition))] = weight
                });
            }
            return Ok(out);
        };
        let mut features = Features::new(&self.sites(points)?, draws, context)?;
        let mut columns = out.as_mut_slice().chunks_exact_mut(n);
        for batch in batches(draws) {
            context.check()?;
            features.load(batch, draws.psi, eta, context);
            for (feature, column) in (0..batch.len()).zip(&mut columns) {
                column
                    .iter_mut()
                    .enumerate()
                    .for_each(|(i, out)| *out = weight * features.get(i, feature));
            }
        }
        Ok(out)
    }

    /// κ̂ between each point of `a`, down the rows, and each point of `b`.
    pub fn similarities(
        &self,
        a: &PointCloud,
        b: &PointCloud,
        context: &Context,
    ) -> Result<DMatrix<f64>, Error> {
        let (n, mut out) = (a.len(), zeros(a.len(), b.len(), context)?);
        let panels =
            out.as_mut_slice().par_chunks_mut(PANEL * n).enumerate().with_min_len(grain(PANEL * n));
        if let Some(eta) = self.0.eta {
            let ((a, a_at), (b, b_at)) = (self.sorted_sites(a)?, self.sorted_sites(b)?);
            let products = Products::new(&b, Some(&a), &self.0.draws, eta, context)?;
            let similarity = products.reader();
            panels.for_each(|(panel, columns)| {
                for (column, &j) in columns.chunks_exact_mut(n).zip(&b_at[panel * PANEL..]) {
                    column.iter_mut().zip(&a_at).for_each(|(out, &i)| *out = similarity(j, i));
                }
            });
            return Ok(out);
        }
        let (a, b, total) =
            (self.codes(a, context)?, self.codes(b, context)?, self.0.draws.count());
        let stage = context.stage("kernel", b.len());
        panels.try_for_each_init(
            || vec![0; PANEL * padded(n)],
            |counts, (panel, columns)| {
                let mut counts: Vec<_> = counts.chunks_exact_mut(padded(n)).collect();
                b.count(panel * PANEL, &a, &mut counts, context.simd());
                for (column, counts) in columns.chunks_exact_mut(n).zip(counts) {
                    let share = |count: u16| (total - usize::from(count)) as f64 / total as f64;
                    column.iter_mut().zip(counts).for_each(|(out, count)| *out = share(*count));
                }
                stage.advance(PANEL)
            },
        )?;
        Ok(out)
    }

    /// The Gram matrix of `points`: symmetric, with ones on its diagonal.
    pub fn gram(&self, points: &PointCloud, context: &Context) -> Result<DMatrix<f64>, Error> {
        if self.0.eta.is_some()
            && let LambdaDistances::Soft(distances) = self.distances(points, context)?
        {
            return crate::gram(&distances, context);
        }
        self.similarities(points, points, context)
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
