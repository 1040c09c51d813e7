//! Nearest neighbours and close pairs: by a tree where it wins, otherwise by a vector scan.

use lamph_runtime::{BudgetVec, Buffer, Context, Halt, Purpose, Reservation, dispatch, grain};
use rayon::prelude::*;

use crate::internal::{PANEL, Sites, check_rows, on_lengths};
use crate::rows::{Part, SCRATCH, fold_rows, shares};
use crate::select::{Smallest, smallest};
use crate::tree::Tree;
use crate::{Dissimilarity, Error, PointCloud};

/// Fewer queries than this do not pay for building a tree. An empirical cross-over, which affects
/// only speed.
const QUERIES_FOR_A_TREE: usize = 256;

/// How many points a radius is supposed to hold, in choosing between the tree and the scan. It
/// affects only speed.
const TYPICAL_NEIGHBOURS: usize = 16;

/// Room for a summary of each of `n` points. Threads gather them, with their rows, in lists that
/// grow by doubling, and that are then joined.
fn reserve_summaries<T>(n: usize, context: &Context) -> Result<Reservation, Halt> {
    const SUMMARIES: Purpose = Purpose { what: "the neighbours", remedy: "subsample the points" };
    context.reserve_each(n, 3 * size_of::<(usize, T)>(), SUMMARIES)
}

fn check_count(k: usize, n: usize) -> Result<(), Error> {
    (1..=n).contains(&k).ok_or(Error::NeighbourCount { k, n })
}

/// For each point, `summary` of its distances to the `k` nearest points, itself included.
///
/// The distances come in no fixed order, but with the k-th last.
///
/// ```
/// use lamph_geometry::{Context, PointCloud, nearest_distances};
///
/// let points = PointCloud::from_rows([[0.0], [1.0], [5.0]])?;
/// let sums = nearest_distances(&points, 3, &Context::default(), |d| d.iter().sum::<f64>())?;
/// assert_eq!(sums, [6.0, 5.0, 9.0]);
/// # Ok::<(), lamph_geometry::Error>(())
/// ```
///
/// # Errors
///
/// If `k` is not from 1 to the number of points, a distance is negative or NaN, or the work is
/// halted.
pub fn nearest_distances<T: Send>(
    distances: &dyn Dissimilarity,
    k: usize,
    context: &Context,
    summary: impl Fn(&[f64]) -> T + Sync,
) -> Result<Vec<T>, Error> {
    on_lengths(distances, |distances| {
        check_count(k, distances.len())?;
        if let Some(points) = distances.as_points().filter(|points| Tree::wins(points, k)) {
            return nearest_distances_from(points, points, k, context, summary);
        }
        let _summaries = reserve_summaries::<T>(distances.len(), context)?;
        let start = || Ok((Vec::new(), Vec::new()));
        let parts =
            fold_rows(distances, Part::Whole, "neighbours", context, start, |state, _, row| {
                let (summaries, scratch) = state;
                summaries.push(summary(smallest(row, k, scratch, context.simd())));
                Ok(())
            })?;
        Ok(parts.into_iter().flat_map(|(summaries, _)| summaries).collect())
    })
}

/// As [`nearest_distances`], for the given rows alone. Time is linear in the number of points.
///
/// # Errors
///
/// As for [`nearest_distances`], and if there are no rows or one is out of range.
pub fn nearest_distances_of<T: Send>(
    distances: &dyn Dissimilarity,
    rows: &[usize],
    k: usize,
    context: &Context,
    summary: impl Fn(&[f64]) -> T + Sync,
) -> Result<Vec<T>, Error> {
    on_lengths(distances, |distances| scan_rows(distances, rows, k, context, summary))
}

fn scan_rows<T: Send>(
    distances: &dyn Dissimilarity,
    rows: &[usize],
    k: usize,
    context: &Context,
    summary: impl Fn(&[f64]) -> T + Sync,
) -> Result<Vec<T>, Error> {
    let n = distances.len();
    let panels = n.div_ceil(PANEL);
    check_count(k, n)?;
    check_rows(rows, n)?;
    let _summaries = reserve_summaries::<T>(rows.len(), context)?;
    let stage = context.stage("neighbours", rows.len());
    // Each pass over the points serves several rows.
    const ROWS: usize = 16;
    let summarize = |rows: &[usize]| {
        let start = |_| Smallest::new(k, context);
        let mut found = rows.iter().map(start).collect::<Result<Vec<_>, Halt>>()?;
        let mut tile = [[0.0; PANEL]; ROWS];
        for panel in 0..panels {
            distances.fill_panel(rows, panel, &mut tile[..rows.len()], context.simd());
            let len = PANEL.min(n - panel * PANEL);
            dispatch!(context.simd(), simd => {
                for (found, values) in found.iter_mut().zip(&tile) {
                    found.offer(simd, &values[..len]);
                }
            });
            context.check()?;
        }
        stage.advance(rows.len())?;
        Ok(found.iter_mut().map(|found| summary(found.finish())).collect())
    };
    let parts = rows.par_chunks(ROWS).with_min_len(grain(ROWS * n)).map(summarize);
    Ok(parts.collect::<Result<Vec<Vec<T>>, Halt>>()?.into_iter().flatten().collect())
}

/// For each query, `summary` of its distances to the `k` nearest of `points`, with the k-th last.
///
/// # Errors
///
/// If `k` is not from 1 to the number of points, the dimensions differ, or the work is halted.
pub fn nearest_distances_from<T: Send>(
    queries: &PointCloud,
    points: &PointCloud,
    k: usize,
    context: &Context,
    summary: impl Fn(&[f64]) -> T + Sync,
) -> Result<Vec<T>, Error> {
    check_count(k, points.len())?;
    let (queries, points) = queries.align(points)?;
    if queries.len() < QUERIES_FOR_A_TREE || !Tree::wins(&points, k) {
        return map_distances(&queries, &points, context, Vec::new, |scratch, row| {
            summary(smallest(row, k, scratch, context.simd()))
        });
    }
    let tree = Tree::new(&points, context)?;
    let _summaries = reserve_summaries::<T>(queries.len(), context)?;
    let stage = context.stage("neighbours", queries.len());
    let summarize = |i| -> Result<T, Halt> {
        stage.advance(1)?;
        let nearest = tree.nearest(queries.point(i), k);
        Ok(summary(&nearest.iter().map(|&(distance, _)| distance).collect::<Vec<_>>()))
    };
    // Neighbouring queries walk the same branches, which are then in the cache.
    let order = queries.spatial_order().into_par_iter().with_min_len(grain(200 * k));
    let mut summaries = order.map(|i| Ok((i, summarize(i)?))).collect::<Result<Vec<_>, Halt>>()?;
    summaries.sort_unstable_by_key(|&(i, _)| i);
    Ok(summaries.into_iter().map(|(_, summary)| summary).collect())
}

/// For each query, `summary` of its distances to all of `points`, in their order.
///
/// Each thread gets a state from `start`, for scratch space.
///
/// # Errors
///
/// If the dimensions differ, or the work is halted.
pub fn map_distances<S, T: Send>(
    queries: &PointCloud,
    points: &PointCloud,
    context: &Context,
    start: impl Fn() -> S + Sync,
    summary: impl Fn(&mut S, &[f64]) -> T + Sync,
) -> Result<Vec<T>, Error> {
    let sites = Sites::of_points(points, queries)?;
    let n = points.len();
    let _summaries = reserve_summaries::<T>(queries.len(), context)?;
    let stage = context.stage("distances", queries.len());
    let rows = (0..queries.len()).into_par_iter().with_min_len(grain(n));
    let scratch = || -> Result<_, Halt> {
        let row = Buffer::<[f64; PANEL]>::zeroed(n.div_ceil(PANEL), SCRATCH, context)?;
        // The state may hold a copy of the row.
        let copy = context.reserve(size_of_val(&row[..]), SCRATCH)?;
        Ok((start(), row, copy))
    };
    let summaries = rows.map_init(scratch, |scratch, query| {
        let (state, row, _) = scratch.as_mut().map_err(|halt| halt.clone())?;
        stage.advance(1)?;
        sites.distances_to_seed(query, row, context.simd());
        Ok(summary(state, &row.as_flattened()[..n]))
    });
    summaries.collect()
}

/// The Hausdorff distance: the farthest that a point of either cloud is from the other cloud.
///
/// ```
/// use lamph_geometry::{Context, PointCloud, hausdorff};
///
/// let a = PointCloud::from_rows([[0.0], [1.0]])?;
/// let b = PointCloud::from_rows([[0.0], [4.0]])?;
/// assert_eq!(hausdorff(&a, &b, &Context::default())?, 3.0);
/// # Ok::<(), lamph_geometry::Error>(())
/// ```
///
/// # Errors
///
/// If the dimensions differ, or the work is halted.
pub fn hausdorff(a: &PointCloud, b: &PointCloud, context: &Context) -> Result<f64, Error> {
    let directed = |from, to| nearest_distances_from(from, to, 1, context, |nearest| nearest[0]);
    Ok(directed(a, b)?.into_iter().chain(directed(b, a)?).fold(0.0, f64::max))
}

/// The least radius within which one point has all those that are at a finite distance from it.
///
/// It is infinite if there are no points, and NaN if a distance is.
///
/// # Errors
///
/// [`Halt`], if the work is cancelled or runs out of memory.
pub fn enclosing_radius(distances: &dyn Dissimilarity, context: &Context) -> Result<f64, Halt> {
    let may_be_nan = !distances.is_validated();
    let lesser = |a: f64, b: f64| if a.is_nan() || a < b { a } else { b };
    let start = || Ok(f64::INFINITY);
    let parts = fold_rows(distances, Part::Whole, "distances", context, start, |least, _, row| {
        let finite = row.iter().copied().filter(|distance| distance.is_finite());
        *least = lesser(*least, finite.fold(0.0, f64::max));
        if may_be_nan && row.iter().any(|distance| distance.is_nan()) {
            *least = f64::NAN;
        }
        Ok(())
    })?;
    Ok(parts.into_iter().fold(f64::INFINITY, lesser))
}

/// What `keep(i, j, distance)` returns for the pairs `i > j`, in no fixed order.
///
/// `keep` must reject a pair that is farther apart than both `reach(i)` and `reach(j)`, as those
/// may not be offered. Memory follows the result; in a cloud of few dimensions, so does time.
///
/// # Errors
///
/// [`Halt`], if the work is cancelled or the pairs do not fit in the memory budget.
pub fn close_pairs<T: Send>(
    distances: &dyn Dissimilarity,
    reach: impl Fn(usize) -> f64 + Sync,
    keep: impl Fn(usize, usize, f64) -> Option<T> + Sync,
    purpose: Purpose,
    context: &Context,
) -> Result<BudgetVec<T>, Halt> {
    let n = distances.len();
    let start = || Ok(BudgetVec::new(purpose, context));
    let searchable = distances.as_points().filter(|points| Tree::wins(points, TYPICAL_NEIGHBOURS));
    let parts = if let Some(points) = searchable {
        let tree = Tree::new(points, context)?;
        let stage = context.stage("close pairs", n);
        let search = |rows: std::ops::Range<usize>| {
            let mut pairs = start()?;
            for i in rows {
                // The end with the longer reach is sure to find the pair, so it is the one to report it.
                let found = tree.within(points.point(i), reach(i).max(0.0)).into_iter();
                let own = found.filter(|&(_, j)| (reach(j), j) < (reach(i), i));
                pairs.extend(own.filter_map(|(distance, j)| keep(i.max(j), i.min(j), distance)))?;
                stage.advance(1)?;
            }
            Ok(pairs)
        };
        shares(n, 2000).into_par_iter().map(search).collect::<Result<Vec<_>, Halt>>()?
    } else {
        let longest = (0..n).map(&reach).fold(f64::NEG_INFINITY, f64::max);
        fold_rows(distances, Part::Lower, "close pairs", context, start, |pairs, i, row| {
            let close = row.iter().enumerate().filter(|&(_, &distance)| distance <= longest);
            close.filter_map(|(j, &d)| keep(i, j, d)).try_for_each(|pair| pairs.push(pair))
        })?
    };
    let total = parts.iter().map(|part| part.len()).sum();
    let mut pairs = BudgetVec::with_capacity(total, purpose, context)?;
    for part in parts {
        pairs.extend(part.into_vec())?;
    }
    Ok(pairs)
}
