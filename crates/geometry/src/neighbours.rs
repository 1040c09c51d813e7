//! Nearest neighbours and close pairs: by a tree where it wins, otherwise by a vector scan.

use lamph_runtime::{Context, Halt, Purpose, dispatch, grain};
use rayon::prelude::*;

use crate::dissimilarity::{Part, fold_rows, shares};
use crate::internal::{PANEL, Sites, check_rows};
use crate::select::{Smallest, smallest};
use crate::tree::Tree;
use crate::{Dissimilarity, Error, PointCloud};

fn check_count(k: usize, n: usize) -> Result<(), Error> {
    if (1..=n).contains(&k) { Ok(()) } else { Err(Error::NeighbourCount { k, n }) }
}

/// For each point, `summary` of its distances to the `k` nearest points, itself included.
///
/// The distances come in no fixed order, but with the k-th last. None may be negative.
pub fn nearest_distances<T: Send>(
    distances: &dyn Dissimilarity,
    k: usize,
    context: &Context,
    summary: impl Fn(&[f64]) -> T + Sync,
) -> Result<Vec<T>, Error> {
    check_count(k, distances.len())?;
    if let Some(points) = distances.as_points().filter(|points| Tree::wins(points, k)) {
        return nearest_distances_from(points, points, k, context, summary);
    }
    let start = || Ok((Vec::new(), Vec::new()));
    let parts =
        fold_rows(distances, Part::Whole, "neighbours", context, start, |state, _, row| {
            let (summaries, scratch) = state;
            summaries.push(summary(smallest(row, k, scratch, context.simd())));
            Ok(())
        })?;
    Ok(parts.into_iter().flat_map(|(summaries, _)| summaries).collect())
}

/// As [`nearest_distances`], for the given rows alone. Time is linear in the number of points.
pub fn nearest_distances_of<T: Send>(
    distances: &dyn Dissimilarity,
    rows: &[usize],
    k: usize,
    context: &Context,
    summary: impl Fn(&[f64]) -> T + Sync,
) -> Result<Vec<T>, Error> {
    let (n, panels) = (distances.len(), distances.len().div_ceil(PANEL));
    check_count(k, n)?;
    check_rows(rows, n)?;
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
pub fn nearest_distances_from<T: Send>(
    queries: &PointCloud,
    points: &PointCloud,
    k: usize,
    context: &Context,
    summary: impl Fn(&[f64]) -> T + Sync,
) -> Result<Vec<T>, Error> {
    check_count(k, points.len())?;
    let (queries, points) = queries.align(points)?;
    if queries.len() < 256 || !Tree::wins(&points, k) {
        return map_distances(&queries, &points, context, Vec::new, |scratch, row| {
            summary(smallest(row, k, scratch, context.simd()))
        });
    }
    let tree = Tree::new(&points, context)?;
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
pub fn map_distances<S, T: Send>(
    queries: &PointCloud,
    points: &PointCloud,
    context: &Context,
    start: impl Fn() -> S + Sync,
    summary: impl Fn(&mut S, &[f64]) -> T + Sync,
) -> Result<Vec<T>, Error> {
    let (sites, n) = (Sites::of_points(points, queries)?, points.len());
    let stage = context.stage("distances", queries.len());
    let rows = (0..queries.len()).into_par_iter().with_min_len(grain(n));
    let scratch = || (start(), vec![[0.0; PANEL]; n.div_ceil(PANEL)]);
    let summaries = rows.map_init(scratch, |(state, row), query| {
        stage.advance(1)?;
        sites.distances_to_seed(query, row, context.simd());
        Ok(summary(state, &row.as_flattened()[..n]))
    });
    summaries.collect()
}

/// The Hausdorff distance: the farthest that a point of either cloud is from the other cloud.
pub fn hausdorff(a: &PointCloud, b: &PointCloud, context: &Context) -> Result<f64, Error> {
    let directed = |from, to| nearest_distances_from(from, to, 1, context, |nearest| nearest[0]);
    Ok(directed(a, b)?.into_iter().chain(directed(b, a)?).fold(0.0, f64::max))
}

/// The least radius within which one point has all those that are at a finite distance from it.
pub fn enclosing_radius(distances: &dyn Dissimilarity, context: &Context) -> Result<f64, Halt> {
    let start = || Ok(f64::INFINITY);
    let parts = fold_rows(distances, Part::Whole, "distances", context, start, |least, _, row| {
        let finite = row.iter().copied().filter(|distance| distance.is_finite());
        *least = least.min(finite.fold(0.0, f64::max));
        Ok(())
    })?;
    Ok(parts.into_iter().fold(f64::INFINITY, f64::min))
}

/// What `keep(i, j, distance)` returns for the pairs `i > j`, in no fixed order.
///
/// `keep` must reject a pair that is farther apart than both `reach(i)` and `reach(j)`, as those
/// may not be offered. Memory follows the result; in a cloud of few dimensions, so does time.
pub fn close_pairs<T: Send>(
    distances: &dyn Dissimilarity,
    reach: impl Fn(usize) -> f64 + Sync,
    keep: impl Fn(usize, usize, f64) -> Option<T> + Sync,
    purpose: Purpose,
    context: &Context,
) -> Result<Vec<T>, Halt> {
    let n = distances.len();
    let start = || Ok((Vec::new(), context.reserve(0, purpose)?));
    let parts = if let Some(points) = distances.as_points().filter(|points| Tree::wins(points, 16))
    {
        let (tree, stage) = (Tree::new(points, context)?, context.stage("close pairs", n));
        let search = |rows: std::ops::Range<usize>| {
            let (mut pairs, mut memory) = start()?;
            for i in rows {
                // The end with the longer reach is sure to find the pair, so it is the one to report it.
                let found = tree.within(points.point(i), reach(i).max(0.0)).into_iter();
                let own = found.filter(|&(_, j)| (reach(j), j) < (reach(i), i));
                for pair in own.filter_map(|(distance, j)| keep(i.max(j), i.min(j), distance)) {
                    memory.push(&mut pairs, pair)?;
                }
                stage.advance(1)?;
            }
            Ok((pairs, memory))
        };
        shares(n, 2000).into_par_iter().map(search).collect::<Result<Vec<_>, Halt>>()?
    } else {
        let longest = (0..n).map(&reach).fold(f64::NEG_INFINITY, f64::max);
        fold_rows(
            distances,
            Part::Lower,
            "close pairs",
            context,
            start,
            |(pairs, memory), i, row| {
                let close = row.iter().enumerate().filter(|&(_, &distance)| distance <= longest);
                close
                    .filter_map(|(j, &d)| keep(i, j, d))
                    .try_for_each(|pair| memory.push(pairs, pair))
            },
        )?
    };
    let (mut pairs, mut memory) = start()?;
    memory.make_room(&mut pairs, parts.iter().map(|(part, _)| part.len()).sum())?;
    pairs.extend(parts.into_iter().flat_map(|(part, _)| part));
    Ok(pairs)
}
