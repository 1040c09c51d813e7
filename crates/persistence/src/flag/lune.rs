//! The lune of an edge, and its connected components.
//!
//! The *lune* of an edge is the graph on the common neighbours that its ends have when it enters.
//! The simplices that enter with the edge are the cliques of its lune, so the lune alone decides
//! what the edge does to homology.

use fearless_simd::{prelude::*, u64x8};
use lamph_filtrations::Edge;

use super::blocks::{Block, Finder, common, remove, words};

/// A graph that grows edge by edge, and shows the lune of the next one.
pub(super) trait Lunes {
    /// Writes the members of the lune of `edge`, the `rank`-th to enter, and returns one of them.
    /// Until the next call, rows are of the graph before `edge`, and as long as `lune`.
    fn open<S: Simd>(
        &mut self,
        simd: S,
        rank: u32,
        edge: Edge,
        lune: &mut Vec<Block>,
    ) -> Option<u32>;

    /// The neighbours of a member of the open lune, itself included.
    fn row(&mut self, member: u32) -> &[Block];

    /// The vertex that a member of the open lune stands for.
    fn vertex(&self, member: u32) -> u32;

    /// Adds an edge to the graph.
    fn enter(&mut self, edge: Edge);
}

/// Takes the members of `from` out of `rest`, updates `frontier` with them, and returns one that is
/// left.
#[inline(always)]
fn absorb<S: Simd>(
    simd: S,
    from: &[Block],
    rest: &mut [Block],
    frontier: &mut [Block],
    mut update: impl FnMut(u64x8<S>, u64x8<S>) -> u64x8<S>,
) -> Option<u32> {
    let mut finder = Finder::new();
    for (i, ((from, rest), frontier)) in from.iter().zip(rest.iter_mut()).zip(frontier).enumerate()
    {
        let (from, before) = (from.load(simd), rest.load(simd));
        update(frontier.load(simd), before & from).store_array(&mut frontier.0);
        (before & !from).store_array(&mut rest.0);
        finder.see(i, before & !from);
    }
    finder.member(|at| words(rest)[at])
}

/// Removes the component of `seed` from `rest`, and returns a member of another, if there is one.
///
/// Each step takes a whole neighbourhood, and aims at a vertex that is still out, so a lune in a
/// few dimensions is used up in two or three.
#[inline(always)]
pub(super) fn flood<S: Simd>(
    simd: S,
    rows: &mut impl Lunes,
    seed: u32,
    rest: &mut [Block],
    frontier: &mut [Block],
) -> Option<u32> {
    let frontier = &mut frontier[..rest.len()];
    let mut out = absorb(
        simd,
        rows.row(seed),
        rest,
        frontier,
        #[inline(always)]
        |_, new| new,
    )?;
    remove(frontier, seed);
    loop {
        let aimed = common(simd, rows.row(out), frontier);
        let Some(next) = (if aimed.is_some() { aimed } else { common(simd, frontier, frontier) })
        else {
            return Some(out);
        };
        remove(frontier, next);
        out = absorb(
            simd,
            rows.row(next),
            rest,
            frontier,
            #[inline(always)]
            |old, new| old | new,
        )?;
    }
}
