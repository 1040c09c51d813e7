//! Drops the edges of a band that cannot change H0 or H1, without putting them in order.
//!
//! `before` is the graph at the start of the band and `after` at its end; a row holds a vertex and
//! its neighbours. For each edge that the band adds, the sieve looks for *witnesses*, one at a time,
//! each next to a vertex that the others miss:
//!
//! ```text
//! prove(a, b):
//!     old     = before[a] ∩ before[b]             the least that the lune can be
//!     missed  = after[a] ∩ after[b]               the most that it can be
//!     witness = a vertex of old, or fail                                      open
//!     loop:
//!         missed = missed − before[witness]                                   cover
//!         if missed is empty, succeed
//!         target  = a vertex of missed                                        choose
//!         witness = a vertex of old ∩ before[target] − missed, or fail        aim
//! ```
//!
//! # Invariants
//!
//! 1. Every witness is in `old`, and so in the lune whenever the edge enters.
//! 2. Edges of `before` connect the witnesses: a new one is not missed, so it is next to an earlier.
//! 3. An edge of `before` joins a witness to each vertex of the greatest lune that is not missed.
//!
//! Each turn covers its target, so the loop ends. On success, the lune is non-empty and connected in
//! *every* graph between `before` and `after`, and to add an edge with such a lune changes neither H0
//! nor H1. So at any moment of the band, the complex without the proved edges has the same H0 and H1
//! as that with them, through the inclusion, and they can all wait for the band's end. A failure
//! proves nothing, and only leaves the edge to the [sweep](super::sweep).
//!
//! # Speed
//!
//! A step is short but depends on the last, so a batch of edges takes each step together, without
//! branches, and the processor overlaps them. Each kind of step has a [`Queue`]. Before it opens or
//! aims, a proof tries the [`Hubs`], which takes one word and no pass over rows.

use std::ops::Range;

use fearless_simd::prelude::*;
use lamph_runtime::{BudgetVec, Context, Halt, dispatch, grain};
use rayon::prelude::*;

use super::WORK;
use super::blocks::{Block, Finder, below, for_each_in_block, words};
use super::dense::View;
use super::hubs::Hubs;
use crate::ones::ones;

/// The ends `(a, b)` of an edge, with `a > b`.
type Ends = (u32, u32);

/// Rows that one thread takes at a time.
const SHARE: usize = 64;
/// Proofs that advance together. Their failures are the bits of one word.
const BATCH: usize = u64::BITS as usize;

/// Where lunes are thin the proof mostly fails, and then it is not worth trying. A share starts with
/// one credit, and gives up when it has none: once over two thirds of its proofs have failed. The
/// ratio is an empirical cross-over that affects only speed.
const CREDIT_PER_PROOF: isize = 2;
const DEBIT_PER_FAILURE: isize = 3;

/// The edges that are in `after` but not in `before`, less those proved to have connected lunes.
pub(super) fn doubtful_edges(
    n: usize,
    before: View,
    after: View,
    context: &Context,
) -> Result<Vec<BudgetVec<Ends>>, Halt> {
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

/// The proofs of a batch that wait for one kind of step, each with what that step starts from.
struct Queue {
    /// One to spare, since an item is written whether or not it is wanted.
    items: [(u32, u32); BATCH + 1],
    len: usize,
}

impl Queue {
    const EMPTY: Self = Self { items: [(0, 0); BATCH + 1], len: 0 };

    #[inline(always)]
    fn push_if(&mut self, wanted: bool, proof: usize, argument: u32) {
        self.items[self.len] = (proof as u32, argument);
        self.len += usize::from(wanted);
    }

    #[inline(always)]
    fn drain(&mut self) -> impl Iterator<Item = (usize, u32)> {
        self.items[..std::mem::take(&mut self.len)]
            .iter()
            .map(|&(proof, argument)| (proof as usize % BATCH, argument))
    }
}

/// The outcome of a search. Unlike an `Option`, it can be made and queued without a branch.
struct Candidate {
    found: bool,
    /// Meaningless unless it was found.
    vertex: u32,
}

#[derive(Clone, Copy)]
struct Sieve<'a> {
    before: View<'a>,
    after: View<'a>,
    hubs: &'a Hubs,
    /// The blocks that lunes can meet. Sets of missed vertices are kept in these alone.
    blocks: &'a [usize],
}

impl Sieve<'_> {
    /// The doubtful edges from the vertices `rows` to lower ones.
    #[inline(always)]
    fn sift<S: Simd>(
        self,
        simd: S,
        rows: Range<u32>,
        missed: &mut [Block],
        context: &Context,
    ) -> Result<BudgetVec<Ends>, Halt> {
        // Between rows, the first `doubtful` edges have failed and the rest have not been tried.
        let mut edges = BudgetVec::new(WORK, context);
        let mut doubtful = 0;
        let mut credit = 1;
        for a in rows.clone() {
            edges.edit(
                a as usize,
                #[inline(always)]
                |edges| {
                    self.list_gained(simd, a, edges);
                    let mut next = doubtful;
                    // Only the last row runs a batch that is not full.
                    while credit > 0
                        && next < edges.len()
                        && (next + BATCH <= edges.len() || a + 1 == rows.end)
                    {
                        let end = edges.len().min(next + BATCH);
                        let failed = self.prove(simd, &edges[next..end], missed);
                        credit += CREDIT_PER_PROOF * (end - next) as isize
                            - DEBIT_PER_FAILURE * failed.count_ones() as isize;
                        for proof in ones(failed) {
                            edges[doubtful] = edges[next + proof as usize];
                            doubtful += 1;
                        }
                        next = end;
                    }
                    edges.drain(doubtful..next);
                },
            )?;
            context.check()?;
        }
        Ok(edges)
    }

    /// Appends the edges from `a` to lower vertices that the band adds.
    #[inline(always)]
    fn list_gained<S: Simd>(self, simd: S, a: u32, edges: &mut Vec<Ends>) {
        let (old, new) = (self.before.get(a), self.after.get(a));
        for &block in self.blocks.iter().take_while(|&&block| block * Block::BITS < a as usize) {
            let gained = new[block].load(simd) & !old[block].load(simd) & below(simd, block, a);
            for_each_in_block(block, gained, |b| edges.push((a, b)));
        }
    }

    /// Returns a bit for each edge whose proof failed. `missed` has room for a set for each.
    ///
    /// Between steps, a proof that has not ended waits in exactly one queue.
    #[inline(always)]
    fn prove<S: Simd>(self, simd: S, edges: &[Ends], missed: &mut [Block]) -> u64 {
        let sieve = Self { after: self.after.with_width_of(self.before), ..self };
        let hubs = self.hubs;
        let width = self.blocks.len();
        let mut failed = 0;
        // For each proof, the hubs that are in `old`, and those that are next to a witness.
        let mut old_hubs = [0; BATCH];
        let mut reached_hubs = [0; BATCH];
        let mut opening = Queue::EMPTY; // with nothing
        let mut covering = Queue::EMPTY; // with a witness
        let mut choosing = Queue::EMPTY; // with the position of a word that has a missed vertex
        let mut aiming = Queue::EMPTY; // with a target

        for (proof, &(a, b)) in edges.iter().enumerate() {
            old_hubs[proof] = hubs.near(a) & hubs.near(b);
            covering.push_if(old_hubs[proof] != 0, proof, hubs.best(old_hubs[proof]));
            opening.push_if(old_hubs[proof] == 0, proof, 0);
        }
        for (proof, _) in opening.drain() {
            let witness = sieve.open(simd, edges[proof]);
            covering.push_if(witness.found, proof, witness.vertex);
            failed |= u64::from(!witness.found) << proof;
        }
        for (proof, witness) in covering.drain() {
            let missed = &mut missed[proof * width..][..width];
            let (any_left, at) = sieve.cover_lune(simd, edges[proof], witness, missed).word();
            reached_hubs[proof] = hubs.near(witness);
            choosing.push_if(any_left, proof, at as u32);
        }
        while choosing.len > 0 {
            for (proof, at) in choosing.drain() {
                let word = words(missed)[proof * width * Block::WORDS + at as usize];
                let target = sieve.vertex(at as usize, word);
                let usable = old_hubs[proof] & reached_hubs[proof] & hubs.near(target);
                covering.push_if(usable != 0, proof, hubs.best(usable));
                aiming.push_if(usable == 0, proof, target);
            }
            for (proof, target) in aiming.drain() {
                let missed = &missed[proof * width..][..width];
                let witness = sieve.aim(simd, edges[proof], target, missed);
                covering.push_if(witness.found, proof, witness.vertex);
                failed |= u64::from(!witness.found) << proof;
            }
            for (proof, witness) in covering.drain() {
                let missed = &mut missed[proof * width..][..width];
                let (any_left, at) = sieve.cover(simd, witness, missed).word();
                reached_hubs[proof] |= hubs.near(witness);
                choosing.push_if(any_left, proof, at as u32);
            }
        }
        failed
    }

    /// A first witness.
    #[inline(always)]
    fn open<S: Simd>(self, simd: S, (a, b): Ends) -> Candidate {
        let (x, y) = (self.before.get(a), self.before.get(b));
        let mut finder = Finder::new();
        for (i, &block) in self.blocks.iter().enumerate() {
            finder.see(i, x[block].load(simd) & y[block].load(simd));
        }
        let (found, at) = finder.word();
        Candidate { found, vertex: self.vertex(at, self.word(x, at) & self.word(y, at)) }
    }

    /// Writes the vertices of the greatest lune that the first witness misses, and finds one.
    #[inline(always)]
    fn cover_lune<S: Simd>(
        self,
        simd: S,
        (a, b): Ends,
        witness: u32,
        missed: &mut [Block],
    ) -> Finder {
        let (x, y) = (self.after.get(a), self.after.get(b));
        let near = self.before.get(witness);
        let mut finder = Finder::new();
        for (i, (missed, &block)) in missed.iter_mut().zip(self.blocks).enumerate() {
            let left = x[block].load(simd) & y[block].load(simd) & !near[block].load(simd);
            left.store_array(&mut missed.0);
            finder.see(i, left);
        }
        finder
    }

    /// Takes the neighbours of a further witness out of `missed`, and finds a vertex that is left.
    #[inline(always)]
    fn cover<S: Simd>(self, simd: S, witness: u32, missed: &mut [Block]) -> Finder {
        let near = self.before.get(witness);
        let mut finder = Finder::new();
        for (i, (missed, &block)) in missed.iter_mut().zip(self.blocks).enumerate() {
            let left = missed.load(simd) & !near[block].load(simd);
            left.store_array(&mut missed.0);
            finder.see(i, left);
        }
        finder
    }

    /// A further witness, next to `target`.
    #[inline(always)]
    fn aim<S: Simd>(self, simd: S, (a, b): Ends, target: u32, missed: &[Block]) -> Candidate {
        let (x, y) = (self.before.get(a), self.before.get(b));
        let near = self.before.get(target);
        let mut finder = Finder::new();
        for (i, (missed, &block)) in missed.iter().zip(self.blocks).enumerate() {
            let old = x[block].load(simd) & y[block].load(simd);
            finder.see(i, old & near[block].load(simd) & !missed.load(simd));
        }
        let (found, at) = finder.word();
        let word = self.word(x, at) & self.word(y, at) & self.word(near, at) & !words(missed)[at];
        Candidate { found, vertex: self.vertex(at, word) }
    }

    /// The word of a whole row that is the `at`-th within `blocks`.
    #[inline(always)]
    fn word(self, row: &[Block], at: usize) -> u64 {
        row[self.blocks[at / Block::WORDS]].0[at % Block::WORDS]
    }

    /// The vertex at the lowest bit of `word`, which is the `at`-th within `blocks`.
    #[inline(always)]
    fn vertex(self, at: usize, word: u64) -> u32 {
        let first = self.blocks[at / Block::WORDS] * Block::BITS + at % Block::WORDS * 64;
        first as u32 + word.trailing_zeros() % 64
    }
}
