//! The vertices of highest degree, if they stand out. In many dimensions, and in networks, they are
//! by far the best witnesses for the [sieve](super::sieve).

use fearless_simd::{prelude::*, u64x8};

use super::blocks::for_each_in_block;
use super::dense::View;

/// A set of hubs is one word.
const MOST: usize = u64::BITS as usize;

/// A hub has more than this percentage of the mean degree. In an even cloud no vertex is a better
/// witness than another, and few then qualify. The cross-over is empirical, and affects only speed.
const PERCENT_OF_MEAN: u64 = 125;

pub(super) struct Hubs {
    /// Best first.
    vertices: [u32; MOST],
    /// For each vertex, a bit for each hub that it is or is joined to.
    masks: Vec<u64>,
}

impl Hubs {
    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S, n: usize, graph: View) -> Self {
        let mut degrees = vec![(0, 0); n];
        for (vertex, entry) in (0..).zip(&mut degrees) {
            let mut counts = u64x8::splat(simd, 0);
            for block in graph.get(vertex) {
                counts += block.load(simd).count_ones();
            }
            *entry = (counts.reduce_sum(), vertex);
        }
        let total: u64 = degrees.iter().map(|&(degree, _)| degree).sum();
        degrees.retain(|&(degree, _)| 100 * degree * n as u64 > PERCENT_OF_MEAN * total);
        degrees.sort_unstable();
        let mut hubs = Self { vertices: [0; MOST], masks: vec![0; n] };
        for (bit, &(_, hub)) in degrees.iter().rev().take(MOST).enumerate() {
            hubs.vertices[bit] = hub;
            for (i, block) in graph.get(hub).iter().enumerate() {
                for_each_in_block(i, block.load(simd), |vertex| {
                    hubs.masks[vertex as usize] |= 1 << bit
                });
            }
        }
        hubs
    }

    /// The set of hubs in the row of `vertex`.
    #[inline(always)]
    pub(super) fn near(&self, vertex: u32) -> u64 {
        self.masks[vertex as usize]
    }

    /// The best of a set of hubs; if it is empty, some vertex.
    #[inline(always)]
    pub(super) fn best(&self, hubs: u64) -> u32 {
        self.vertices[hubs.trailing_zeros() as usize % MOST]
    }
}
