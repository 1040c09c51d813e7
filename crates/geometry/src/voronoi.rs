//! Voronoi assignment: the nearest seed of each point, in many partitions at once.

use fearless_simd::{f64x8, prelude::*, u32x8, u64x8};
use lamph_runtime::{BudgetVec, Buffer, Context, Halt, SimdLevel, dispatch, grain};
use rayon::prelude::*;

use crate::internal::PANEL;
use crate::rows::SCRATCH;
use crate::{Dissimilarity, Error, PointCloud};

/// Some points, and a pool of seeds to which their distances can be measured.
pub struct Sites<'a>(Kind<'a>);

enum Kind<'a> {
    Points { points: PointCloud, seeds: PointCloud },
    Rows { distances: &'a dyn Dissimilarity, seeds: &'a [u32] },
}

impl std::fmt::Debug for Sites<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sites")
            .field("points", &self.points())
            .field("seeds", &self.seeds())
            .finish()
    }
}

impl<'a> Sites<'a> {
    /// Points and seeds in one Euclidean space.
    ///
    /// # Errors
    ///
    /// If their dimensions differ.
    pub fn of_points(points: &PointCloud, seeds: &PointCloud) -> Result<Self, Error> {
        let (points, seeds) = points.align(seeds)?;
        Ok(Self(Kind::Points { points, seeds }))
    }

    /// The points of any dissimilarity, with some of its own rows as seeds.
    ///
    /// # Errors
    ///
    /// If a seed is out of range.
    pub fn of_rows(distances: &'a dyn Dissimilarity, seeds: &'a [u32]) -> Result<Self, Error> {
        let n = distances.len();
        match seeds.iter().find(|&&row| row as usize >= n) {
            Some(&row) => Err(Error::RowOutOfRange { row: row as usize, n }),
            None => Ok(Self(Kind::Rows { distances, seeds })),
        }
    }

    /// The number of points.
    pub fn points(&self) -> usize {
        match &self.0 {
            Kind::Points { points, .. } => points.len(),
            Kind::Rows { distances, .. } => distances.len(),
        }
    }

    /// The number of seeds in the pool.
    pub fn seeds(&self) -> usize {
        match &self.0 {
            Kind::Points { seeds, .. } => seeds.len(),
            Kind::Rows { seeds, .. } => seeds.len(),
        }
    }

    #[inline(always)]
    fn measure<S: Simd>(&self, simd: S, seed: usize, panel: usize, out: &mut [f64; PANEL]) {
        match &self.0 {
            Kind::Points { points, seeds } => points.distances(simd, seeds.point(seed), panel, out),
            Kind::Rows { distances, seeds } => {
                let rows = (panel * PANEL..).map(|row| row.min(distances.len() - 1));
                for (out, row) in out.iter_mut().zip(rows) {
                    *out = distances.get(row, seeds[seed] as usize);
                }
            }
        }
    }

    /// Writes, for each seed, its distances to the points of one panel.
    pub fn distances_to_panel(&self, panel: usize, out: &mut [[f64; PANEL]], simd: SimdLevel) {
        dispatch!(simd, simd => {
            for (seed, out) in out.iter_mut().enumerate() {
                self.measure(simd, seed, panel, out);
            }
        });
    }

    /// Writes, for each panel, its distances to one seed.
    pub(crate) fn distances_to_seed(&self, seed: usize, out: &mut [[f64; PANEL]], simd: SimdLevel) {
        dispatch!(simd, simd => {
            for (panel, out) in out.iter_mut().enumerate() {
                self.measure(simd, seed, panel, out);
            }
        });
    }

    /// Like `measure`, but only the order is kept, which spares the square roots.
    #[inline(always)]
    fn rank<S: Simd>(&self, simd: S, seed: usize, panel: usize, out: &mut [f64; PANEL]) {
        match &self.0 {
            Kind::Points { points, seeds } => *out = points.squares(simd, seeds.point(seed), panel),
            Kind::Rows { .. } => self.measure(simd, seed, panel, out),
        }
    }

    /// Labels the points in each partition, a panel of points at a time.
    ///
    /// A partition is a run of `psi` entries of `partitions`, which index the pool. A label is the
    /// position in that run of the nearest seed, the first in a tie. `store` gets a panel's labels,
    /// one array for each partition, and the panel's equal share of `out`.
    ///
    /// # Errors
    ///
    /// If `partitions` is not whole runs of seeds of the pool, or the work is halted.
    pub fn assign<T: Send>(
        &self,
        partitions: &[u32],
        psi: usize,
        out: &mut [T],
        context: &Context,
        store: impl Fn(&[[u32; PANEL]], &mut [T]) + Sync,
    ) -> Result<(), Error> {
        if psi == 0 || partitions.is_empty() || !partitions.len().is_multiple_of(psi) {
            return Err(Error::PartialRow { len: partitions.len(), width: psi });
        }
        if let Some(&row) = partitions.iter().max().filter(|&&row| row as usize >= self.seeds()) {
            return Err(Error::RowOutOfRange { row: row as usize, n: self.seeds() });
        }
        let panels = self.points().div_ceil(PANEL);
        let stage = context.stage("Voronoi cells", panels);
        // Seeds that recur in many partitions are measured once. If few do, the table of all their
        // ranks would only crowd the cache.
        let recurring = 2 * self.seeds() <= partitions.len();
        let in_turn: Vec<u32> = (0..psi as u32).collect();
        let scratch = || -> Result<_, Halt> {
            let kept = if recurring { self.seeds() } else { psi };
            let ranks = Buffer::<[f64; PANEL]>::zeroed(kept, SCRATCH, context)?;
            Ok((ranks, Buffer::<[u32; PANEL]>::zeroed(partitions.len() / psi, SCRATCH, context)?))
        };
        let shares = out.par_chunks_mut((out.len() / panels).max(1)).take(panels).enumerate();
        let shares = shares.with_min_len(grain(partitions.len()).max(panels / 64));
        shares.try_for_each_init(scratch, |scratch, (panel, out)| {
            let (ranks, labels) = scratch.as_mut().map_err(|halt| halt.clone())?;
            let ranks = &mut ranks[..];
            let each = partitions.chunks_exact(psi).zip(labels.iter_mut());
            dispatch!(context.simd(), simd => if recurring {
                for (seed, out) in ranks.iter_mut().enumerate() {
                    self.rank(simd, seed, panel, out);
                }
                for (partition, labels) in each {
                    nearest_seed(simd, ranks, partition, labels);
                }
            } else {
                for (partition, labels) in each {
                    for (&seed, out) in partition.iter().zip(&mut *ranks) {
                        self.rank(simd, seed as usize, panel, out);
                    }
                    nearest_seed(simd, ranks, &in_turn, labels);
                }
            });
            store(labels, out);
            stage.advance(1)
        })?;
        Ok(())
    }
}

#[inline(always)]
fn nearest_seed<S: Simd>(
    simd: S,
    ranks: &[[f64; PANEL]],
    partition: &[u32],
    out: &mut [u32; PANEL],
) {
    // The least ranks and the labels of the points at hand must fit in the registers.
    if S::f64s::LEN >= 8 {
        nearest_seed_by::<S, 4>(simd, ranks, partition, out);
    } else {
        nearest_seed_by::<S, 2>(simd, ranks, partition, out);
    }
}

/// For `N` vectors of points at a time.
#[inline(always)]
fn nearest_seed_by<S: Simd, const N: usize>(
    simd: S,
    ranks: &[[f64; PANEL]],
    partition: &[u32],
    out: &mut [u32; PANEL],
) {
    for (part, out) in out.as_chunks_mut::<8>().0.as_chunks_mut::<N>().0.iter_mut().enumerate() {
        let mut least = [f64x8::splat(simd, f64::INFINITY); N];
        let mut labels = [u64x8::splat(simd, 0); N];
        for (label, &seed) in (0..).zip(partition) {
            let label = u64x8::splat(simd, label);
            let own = &ranks[seed as usize].as_chunks::<8>().0.as_chunks::<N>().0[part];
            for (i, lanes) in own.iter().enumerate() {
                let rank = f64x8::load_array_ref(simd, lanes);
                labels[i] = rank.simd_lt(least[i]).select(label, labels[i]);
                least[i] = least[i].min(rank);
            }
        }
        for (labels, out) in labels.iter().zip(out) {
            let (low, high) = labels.split();
            let narrow: u32x8<S> = low.narrow(high);
            narrow.store_array(out);
        }
    }
}

/// The row of the nearest of `seeds` to each point; the lowest row in a tie.
///
/// ```
/// use lamph_geometry::{Context, PointCloud, voronoi};
///
/// let points = PointCloud::from_rows([[0.0], [5.0], [9.0]])?;
/// let seeds = PointCloud::from_rows([[10.0], [0.0]])?;
/// assert_eq!(voronoi(&points, &seeds, &Context::default())?, [1, 0, 0]);
/// # Ok::<(), lamph_geometry::Error>(())
/// ```
///
/// # Errors
///
/// If the dimensions differ, or the work is halted.
pub fn voronoi(
    points: &PointCloud,
    seeds: &PointCloud,
    context: &Context,
) -> Result<Vec<u32>, Error> {
    let partition: Vec<u32> = (0..seeds.len() as u32).collect();
    let mut labels = BudgetVec::zeroed(crate::internal::padded(points.len()), SCRATCH, context)?;
    let store = |labels: &[[u32; PANEL]], out: &mut [u32]| out.copy_from_slice(&labels[0]);
    Sites::of_points(points, seeds)?.assign(
        &partition,
        seeds.len(),
        &mut labels,
        context,
        store,
    )?;
    labels.truncate(points.len());
    Ok(labels.into_vec())
}
