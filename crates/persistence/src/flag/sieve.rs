//! Drops the edges of a band that cannot change H0 or H1, without putting them in order.
//!
//! Suppose that some *witnesses* are in an edge's lune before the band, and that edges from before
//! the band connect them to each other and to all of the lune that it has after the band. Then its
//! lune is connected however the band is ordered, and any number of such edges can wait for the
//! band's end. Witnesses are found one at a time, each next to a vertex that the others miss.
//!
//! A step is short but depends on the last, so a batch of edges takes each step together, without
//! branches, and the processor overlaps them.

use std::ops::Range;

use fearless_simd::prelude::*;
use lamph_runtime::{Context, Halt, Reservation, dispatch, grain};
use rayon::prelude::*;

use super::WORK;
use super::bits::{Block, Finder, below, for_each_in_block, words};
use super::dense::View;

/// Pairs `(a, b)` with `a > b`.
pub(super) type Pairs = (Vec<(u32, u32)>, Reservation);

/// Rows that one thread takes at a time.
const SHARE: usize = 64;
const BATCH: usize = 64;

/// The edges that are in `after` but not in `before`, less those proved to have connected lunes.
pub(super) fn doubtful_pairs(
    n: usize,
    before: View,
    after: View,
    context: &Context,
) -> Result<Vec<Pairs>, Halt> {
    let hubs = dispatch!(context.simd(), simd => Hubs::new(simd, n, before));
    let shares =
        (0..n.div_ceil(SHARE)).into_par_iter().with_min_len(grain(SHARE * 50 * before.width));
    let sift = |missed: &mut Vec<Block>, share: usize| {
        let rows = (share * SHARE) as u32..n.min((share + 1) * SHARE) as u32;
        // Files tend to list neighbours near each other, which leaves most blocks of long rows empty.
        let occupied = |&block: &usize| rows.clone().any(|a| !after.get(a)[block].is_empty());
        let blocks: Vec<usize> = (0..before.width).filter(occupied).collect();
        missed.resize(BATCH * blocks.len(), Block::default());
        let sieve = Sieve { before, after, hubs: &hubs, blocks: &blocks };
        dispatch!(context.simd(), simd => sieve.sift(simd, rows, missed, context))
    };
    shares.map_init(Vec::new, sift).collect()
}

/// The vertices of highest degree, if they stand out. In many dimensions, and in networks, they
/// are by far the best witnesses.
struct Hubs {
    /// Best first.
    vertices: [u32; 64],
    /// For each vertex, a bit for each hub that it is joined to.
    masks: Vec<u64>,
}

impl Hubs {
    #[inline(always)]
    fn new<S: Simd>(simd: S, n: usize, graph: View) -> Self {
        let mut degrees = vec![(0, 0); n];
        for (vertex, entry) in (0..).zip(&mut degrees) {
            let mut counts = fearless_simd::u64x8::splat(simd, 0);
            for block in graph.get(vertex) {
                counts += block.load(simd).count_ones();
            }
            *entry = (counts.reduce_sum(), vertex);
        }
        let total: u64 = degrees.iter().map(|&(degree, _)| degree).sum();
        degrees.retain(|&(degree, _)| 4 * degree * n as u64 > 5 * total);
        degrees.sort_unstable();
        let mut hubs = Self { vertices: [0; 64], masks: vec![0; n] };
        for (bit, &(_, hub)) in degrees.iter().rev().take(64).enumerate() {
            hubs.vertices[bit] = hub;
            for (i, block) in graph.get(hub).iter().enumerate() {
                for_each_in_block(i, block.load(simd), |vertex| {
                    hubs.masks[vertex as usize] |= 1 << bit
                });
            }
        }
        hubs
    }

    #[inline(always)]
    fn best(&self, mask: u64) -> u32 {
        self.vertices[mask.trailing_zeros() as usize % 64]
    }
}

/// The proofs of a batch that wait for one kind of step: each an edge and a number.
struct Queue {
    items: [(u32, u32); BATCH + 1],
    len: usize,
}

impl Queue {
    const EMPTY: Self = Self { items: [(0, 0); BATCH + 1], len: 0 };

    #[inline(always)]
    fn push_if(&mut self, wanted: bool, edge: usize, number: u32) {
        self.items[self.len] = (edge as u32, number);
        self.len += usize::from(wanted);
    }

    #[inline(always)]
    fn drain(&mut self) -> impl Iterator<Item = (usize, u32)> {
        self.items[..std::mem::take(&mut self.len)]
            .iter()
            .map(|&(edge, number)| (edge as usize % BATCH, number))
    }
}

#[derive(Clone, Copy)]
struct Sieve<'a> {
    before: View<'a>,
    after: View<'a>,
    hubs: &'a Hubs,
    /// The blocks that lunes can meet. Sets are kept in these alone.
    blocks: &'a [usize],
}

impl Sieve<'_> {
    #[inline(always)]
    fn sift<S: Simd>(
        self,
        simd: S,
        rows: Range<u32>,
        missed: &mut [Block],
        context: &Context,
    ) -> Result<Pairs, Halt> {
        let (mut pairs, mut memory) = (Vec::new(), context.reserve(0, WORK)?);
        // Where lunes are thin the proof mostly fails, and then it is not worth trying.
        let (mut sifted, mut credit) = (0, 1);
        for a in rows.clone() {
            memory.make_room(&mut pairs, a as usize)?;
            let (old, new) = (self.before.get(a), self.after.get(a));
            for &block in self.blocks.iter().take_while(|&&block| block * Block::BITS < a as usize)
            {
                let gained = new[block].load(simd) & !old[block].load(simd) & below(simd, block, a);
                for_each_in_block(block, gained, |b| pairs.push((a, b)));
            }
            let mut next = sifted;
            while credit > 0
                && next < pairs.len()
                && (next + BATCH <= pairs.len() || a + 1 == rows.end)
            {
                let batch = next..pairs.len().min(next + BATCH);
                let mut failed = self.prove(simd, &pairs[batch.clone()], missed);
                credit += 2 * batch.len() as isize - 3 * failed.count_ones() as isize;
                while failed != 0 {
                    pairs[sifted] = pairs[next + failed.trailing_zeros() as usize];
                    (sifted, failed) = (sifted + 1, failed & (failed - 1));
                }
                next = batch.end;
            }
            pairs.drain(sifted..next);
            context.check()?;
        }
        Ok((pairs, memory))
    }

    /// The vertex at the lowest bit of the `at`-th word of a set in `blocks`.
    #[inline(always)]
    fn vertex(self, at: usize, word: u64) -> u32 {
        (self.blocks[at / 8] * Block::BITS + at % 8 * 64) as u32 + word.trailing_zeros() % 64
    }

    /// Returns a bit for each pair whose proof failed. `missed` has room for a set for each.
    #[inline(always)]
    fn prove<S: Simd>(self, simd: S, pairs: &[(u32, u32)], missed: &mut [Block]) -> u64 {
        let Self { before, hubs, blocks, .. } = self;
        let after = self.after.with_width_of(before);
        let (width, mut failed) = (blocks.len(), 0);
        // For each edge, the hubs in its lune, and the hubs that its witnesses reach.
        let (mut shared, mut reached) = ([0; BATCH], [0; BATCH]);
        // These hold a witness, a word with a missed vertex, and a missed vertex.
        let [mut covering, mut choosing, mut aiming] = [Queue::EMPTY; 3];

        for (edge, &(a, b)) in pairs.iter().enumerate() {
            shared[edge] = hubs.masks[a as usize] & hubs.masks[b as usize];
            covering.push_if(shared[edge] != 0, edge, hubs.best(shared[edge]));
            aiming.push_if(shared[edge] == 0, edge, 0);
        }
        for (edge, _) in aiming.drain() {
            let (x, y, mut finder) =
                (before.get(pairs[edge].0), before.get(pairs[edge].1), Finder::new());
            for (i, &block) in blocks.iter().enumerate() {
                finder.see(i, x[block].load(simd) & y[block].load(simd));
            }
            let (found, at) = finder.word();
            covering.push_if(
                found,
                edge,
                self.vertex(at, x[blocks[at / 8]].0[at % 8] & y[blocks[at / 8]].0[at % 8]),
            );
            failed |= u64::from(!found) << edge;
        }
        for (edge, witness) in covering.drain() {
            let (x, y, near) =
                (after.get(pairs[edge].0), after.get(pairs[edge].1), before.get(witness));
            let mut finder = Finder::new();
            for (i, (missed, &block)) in
                missed[edge * width..][..width].iter_mut().zip(blocks).enumerate()
            {
                let left = x[block].load(simd) & y[block].load(simd) & !near[block].load(simd);
                left.store_array(&mut missed.0);
                finder.see(i, left);
            }
            reached[edge] = hubs.masks[witness as usize];
            choosing.push_if(finder.word().0, edge, finder.word().1 as u32);
        }
        while choosing.len > 0 {
            for (edge, at) in choosing.drain() {
                let target =
                    self.vertex(at as usize, words(missed)[edge * width * 8 + at as usize]);
                let usable = shared[edge] & reached[edge] & hubs.masks[target as usize];
                covering.push_if(usable != 0, edge, hubs.best(usable));
                aiming.push_if(usable == 0, edge, target);
            }
            for (edge, target) in aiming.drain() {
                let (x, y, near) =
                    (before.get(pairs[edge].0), before.get(pairs[edge].1), before.get(target));
                let (missed, mut finder) = (&missed[edge * width..][..width], Finder::new());
                for (i, (missed, &block)) in missed.iter().zip(blocks).enumerate() {
                    let lune = x[block].load(simd) & y[block].load(simd);
                    finder.see(i, lune & near[block].load(simd) & !missed.load(simd));
                }
                let (found, at) = finder.word();
                let word = |set: &[Block]| set[blocks[at / 8]].0[at % 8];
                covering.push_if(
                    found,
                    edge,
                    self.vertex(at, word(x) & word(y) & word(near) & !words(missed)[at]),
                );
                failed |= u64::from(!found) << edge;
            }
            for (edge, witness) in covering.drain() {
                let (near, mut finder) = (before.get(witness), Finder::new());
                for (i, (missed, &block)) in
                    missed[edge * width..][..width].iter_mut().zip(blocks).enumerate()
                {
                    let left = missed.load(simd) & !near[block].load(simd);
                    left.store_array(&mut missed.0);
                    finder.see(i, left);
                }
                reached[edge] |= hubs.masks[witness as usize];
                choosing.push_if(finder.word().0, edge, finder.word().1 as u32);
            }
        }
        failed
    }
}
