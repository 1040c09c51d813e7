//! The Λ-kernel at finite η: features, and their products in `f32`.
//!
//! Features are made a batch of partitions at a time, already in the layout that the product
//! wants, so they are never all stored. A feature decays exponentially away from its seed: if a
//! panel's points lie close together, many features are negligible on all of it and are skipped.

use fearless_simd::{f32x16, f64x8, prelude::*, u32x16};
use lamph_geometry::internal::{PANEL, Sites};
use lamph_runtime::{Buffer, Context, Halt, Purpose, dispatch, grain};
use rayon::prelude::*;

use crate::draws::Draws;
use crate::exp::decay;

/// Features in a batch: those of a panel take 128 kB, so that a few fit in the second-level cache.
const BATCH: usize = 1024;
/// Rows of tiles whose features stay in the second-level cache together.
const GROUP: usize = 4;
/// Terms summed in `f32` before the sum is set aside, which bounds the rounding error.
const RUN: usize = 64;
/// The most that skipped terms may take from a partition: half the error that κ̂ is allowed.
const SKIPPED: f32 = 5e-7;

const SOFT: Purpose = Purpose {
    what: "the kernel at finite eta",
    remedy: "leave `eta` infinite, or subsample the points",
};

type Tile = [[f64; PANEL]; PANEL];

/// The features of some points in one batch of partitions.
pub(crate) struct Features {
    seeds: usize,
    /// For each panel, its distances to each seed of the pool.
    distances: Buffer<[f64; PANEL]>,
    /// For each panel, room for `capacity` features.
    values: Buffer<[f32; PANEL]>,
    /// The largest of each entry of `values`.
    peaks: Buffer<f32>,
    capacity: usize,
}

/// The partitions in batches.
pub(crate) fn batches(draws: &Draws) -> std::slice::Chunks<'_, u32> {
    draws.partitions.chunks((BATCH / draws.psi).max(1) * draws.psi)
}

impl Features {
    pub(crate) fn new(sites: &Sites, draws: &Draws, context: &Context) -> Result<Self, Halt> {
        let panels = sites.points().div_ceil(PANEL);
        let seeds = sites.seeds();
        let capacity = batches(draws).next().map_or(0, <[u32]>::len);
        let mut distances = Buffer::zeroed(panels.saturating_mul(seeds), SOFT, context)?;
        let shares = distances.par_chunks_mut(seeds).enumerate().with_min_len(grain(10 * seeds));
        shares.try_for_each(|(panel, out)| {
            sites.distances_to_panel(panel, out, context.simd());
            // Infinite distances would make the differences below NaN.
            for distance in out.as_flattened_mut() {
                *distance = distance.min(f64::MAX);
            }
            context.check()
        })?;
        let values = Buffer::zeroed(panels.saturating_mul(capacity), SOFT, context)?;
        let peaks = Buffer::zeroed(panels * capacity, SOFT, context)?;
        Ok(Self { seeds, distances, values, peaks, capacity })
    }

    fn panels(&self) -> usize {
        self.values.len() / self.capacity
    }

    /// Replaces the features by those of `batch`.
    pub(crate) fn load(&mut self, batch: &[u32], psi: usize, eta: f64, context: &Context) {
        let outputs =
            self.values.par_chunks_mut(self.capacity).zip(self.peaks.par_chunks_mut(self.capacity));
        let panels = outputs.zip(self.distances.par_chunks(self.seeds));
        panels.with_min_len(grain(8 * batch.len())).for_each(|((values, peaks), distances)| {
            dispatch!(context.simd(), simd => {
                let outputs = values.chunks_exact_mut(psi).zip(peaks.chunks_exact_mut(psi));
                for (partition, (values, peaks)) in batch.chunks_exact(psi).zip(outputs) {
                    map_partition(simd, distances, partition, eta, values, peaks);
                }
            });
        });
    }

    /// One feature of one point, within the batch.
    pub(crate) fn get(&self, point: usize, feature: usize) -> f64 {
        f64::from(self.values[point / PANEL * self.capacity + feature][point % PANEL])
    }

    fn panel(&self, index: usize, len: usize) -> (&[[f32; PANEL]], &[f32]) {
        (&self.values[index * self.capacity..][..len], &self.peaks[index * self.capacity..][..len])
    }
}

/// The unit vector of exp(-η ℓ) over one partition's seeds. The least distance is subtracted first,
/// in `f64`, so that the largest entry is 1 before it is normalized.
#[inline(always)]
fn map_partition<S: Simd>(
    simd: S,
    distances: &[[f64; PANEL]],
    partition: &[u32],
    eta: f64,
    values: &mut [[f32; PANEL]],
    peaks: &mut [f32],
) {
    let mut least = [f64x8::splat(simd, f64::MAX); PANEL / 8];
    for &seed in partition {
        for (least, lanes) in least.iter_mut().zip(distances[seed as usize].as_chunks().0) {
            *least = least.min(f64x8::load_array_ref(simd, lanes));
        }
    }
    let mut norms = [f32x16::splat(simd, 0.0); 2];
    for (&seed, values) in partition.iter().zip(values.iter_mut()) {
        let distances = distances[seed as usize].as_chunks::<8>().0;
        for (half, values) in values.as_chunks_mut().0.iter_mut().enumerate() {
            let low = (f64x8::load_array_ref(simd, &distances[2 * half]) - least[2 * half]) * eta;
            let high =
                (f64x8::load_array_ref(simd, &distances[2 * half + 1]) - least[2 * half + 1]) * eta;
            let value = decay(simd, low.narrow(high));
            norms[half] = value.mul_add(value, norms[half]);
            value.store_array(values);
        }
    }
    let scales = [norms[0].sqrt().recip(), norms[1].sqrt().recip()];
    for (values, peak) in values.iter_mut().zip(peaks) {
        let (low, high) = values.split_at_mut(16);
        let scaled =
            [f32x16::from_slice(simd, low) * scales[0], f32x16::from_slice(simd, high) * scales[1]];
        scaled[0].store_slice(low);
        scaled[1].store_slice(high);
        *peak = scaled[0].max(scaled[1]).reduce_max();
    }
}

/// The similarities of two sets of points, or of one set with itself, tile by tile.
pub(crate) struct Products {
    tiles: Buffer<Tile>,
    /// Tiles in each row, or `None` if only those up to the diagonal are stored.
    across: Option<usize>,
    partitions: f64,
}

impl Products {
    pub(crate) fn new(
        rows: &Sites,
        columns: Option<&Sites>,
        draws: &Draws,
        eta: f64,
        context: &Context,
    ) -> Result<Self, Halt> {
        let down = rows.points().div_ceil(PANEL);
        let across = columns.map(|columns| columns.points().div_ceil(PANEL));
        let count =
            across.map_or(down.saturating_mul(down + 1) / 2, |across| across.saturating_mul(down));
        let mut tiles = Buffer::<Tile>::zeroed(count, SOFT, context)?;
        let mut rows = Features::new(rows, draws, context)?;
        let mut columns = columns.map(|sites| Features::new(sites, draws, context)).transpose()?;
        let negligible = SKIPPED / draws.psi as f32;
        let stage = context.stage("kernel", count * batches(draws).len());
        let mut rest = &mut tiles[..];
        let mut tile_rows: Vec<_> =
            (0..down).filter_map(|i| rest.split_off_mut(..across.unwrap_or(i + 1))).collect();
        for batch in batches(draws) {
            rows.load(batch, draws.psi, eta, context);
            if let Some(columns) = &mut columns {
                columns.load(batch, draws.psi, eta, context);
            }
            let rows = &rows;
            let columns = columns.as_ref().unwrap_or(rows);
            // A few rows of tiles go together, so that a column's features come from memory once.
            let groups = tile_rows.par_chunks_mut(GROUP).enumerate().rev().with_max_len(1);
            let add_group = |(group, tile_rows): (usize, &mut [&mut [Tile]])| {
                let mut active = vec![0; batch.len()];
                for j in 0..tile_rows.last().map_or(0, |tiles| tiles.len()) {
                    for (i, tiles) in (group * GROUP..).zip(&mut *tile_rows) {
                        let Some(tile) = tiles.get_mut(j) else { continue };
                        let (a, b) = (rows.panel(i, batch.len()), columns.panel(j, batch.len()));
                        dispatch!(context.simd(), simd => {
                            add_products(simd, a, b, negligible, &mut active, tile)
                        });
                        stage.advance(1)?;
                    }
                }
                Ok::<_, Halt>(())
            };
            groups
                .with_min_len(grain(8 * batch.len() * columns.panels()))
                .try_for_each(add_group)?;
        }
        Ok(Self { tiles, across, partitions: draws.count() as f64 })
    }

    /// κ̂ of point `i` of the rows and point `j` of the columns.
    pub(crate) fn reader(&self) -> impl Fn(usize, usize) -> f64 + Copy + Sync {
        let sums = self.tiles.as_flattened().as_flattened();
        let weight = self.partitions.recip();
        let across = self.across;
        move |i, j| {
            let (i, j) = if across.is_none() { (i.max(j), i.min(j)) } else { (i, j) };
            let start = across.map_or(i / PANEL * (i / PANEL + 1) / 2, |across| i / PANEL * across);
            (sums[((start + j / PANEL) * PANEL + i % PANEL) * PANEL + j % PANEL] * weight).min(1.0)
        }
    }
}

/// Adds to `tile` the inner products of two panels' features, but for those whose peaks show that
/// they are `negligible`. `active` is scratch space for the others' indices.
#[inline(always)]
fn add_products<S: Simd>(
    simd: S,
    (a, a_peaks): (&[[f32; PANEL]], &[f32]),
    (b, b_peaks): (&[[f32; PANEL]], &[f32]),
    negligible: f32,
    active: &mut [u32],
    tile: &mut Tile,
) {
    let mut count = 0;
    let mut features = u32x16::from_fn(simd, |lane| lane as u32);
    for (a, b) in a_peaks.as_chunks().0.iter().zip(b_peaks.as_chunks().0) {
        let matters =
            (f32x16::load_array_ref(simd, a) * f32x16::load_array_ref(simd, b)).simd_gt(negligible);
        features.compress(matters).store_slice(&mut active[count..][..16]);
        count += matters.to_bitmask().count_ones() as usize;
        features += 16;
    }
    for feature in a.len() - a.len() % 16..a.len() {
        active[count] = feature as u32;
        count += 1;
    }
    let mut sums = [[0.0; PANEL]; PANEL];
    for run in active[..count].chunks(RUN) {
        // As many rows as leave their sums in registers.
        match S::f32s::LEN {
            16 => add_run::<S, 8>(simd, a, b, run, &mut sums),
            _ => add_run::<S, 4>(simd, a, b, run, &mut sums),
        }
    }
    for (total, &sum) in tile.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
        *total += f64::from(sum);
    }
}

#[inline(always)]
fn add_run<S: Simd, const ROWS: usize>(
    simd: S,
    a: &[[f32; PANEL]],
    b: &[[f32; PANEL]],
    run: &[u32],
    sums: &mut [[f32; PANEL]; PANEL],
) {
    let len = S::f32s::LEN;
    let b = &b[..a.len()];
    for first in (0..PANEL).step_by(ROWS) {
        for column in (0..PANEL).step_by(2 * len) {
            let mut block = [[S::f32s::splat(simd, 0.0); 2]; ROWS];
            for &feature in run {
                let (a, b) =
                    (&a[feature as usize][first..][..ROWS], &b[feature as usize][column..]);
                let left = S::f32s::from_slice(simd, &b[..len]);
                let right = S::f32s::from_slice(simd, &b[len..2 * len]);
                for row in 0..ROWS {
                    block[row][0] = left.mul_add(a[row], block[row][0]);
                    block[row][1] = right.mul_add(a[row], block[row][1]);
                }
            }
            for row in 0..ROWS {
                for half in 0..2 {
                    let out = &mut sums[first + row][column + half * len..][..len];
                    (S::f32s::from_slice(simd, out) + block[row][half]).store_slice(out);
                }
            }
        }
    }
}
