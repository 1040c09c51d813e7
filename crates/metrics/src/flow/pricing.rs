//! The search for pairs of sites that would make a flow cheaper.

use fearless_simd::{f64x8, prelude::*};

use super::site::Site;
use crate::cost::Cost;
use crate::lanes::{Chunk, LANES, load};

/// Chunks of sinks that share a bounding box.
const LEAF: usize = 4;

/// Puts sites in the order of a k-d tree whose left subtrees are full, so that each aligned run of
/// 2ᵏ sites is compact.
pub(super) fn arrange(sites: &mut [Site]) {
    if sites.len() <= 2 {
        return;
    }
    let [left, right, bottom, top] = bounds(sites);
    let half = sites.len().next_power_of_two() / 2;
    if right - left >= top - bottom {
        sites.select_nth_unstable_by(half, |p, q| p.x.total_cmp(&q.x));
    } else {
        sites.select_nth_unstable_by(half, |p, q| p.y.total_cmp(&q.y));
    }
    let (low, high) = sites.split_at_mut(half);
    arrange(low);
    arrange(high);
}

fn bounds(sites: &[Site]) -> [f64; 4] {
    let empty = [f64::INFINITY, f64::NEG_INFINITY, f64::INFINITY, f64::NEG_INFINITY];
    sites.iter().fold(empty, |[left, right, bottom, top], site| {
        [left.min(site.x), right.max(site.x), bottom.min(site.y), top.max(site.y)]
    })
}

/// `values` in whole chunks, the last filled up with infinities.
fn chunked(values: impl Iterator<Item = f64>) -> Vec<Chunk> {
    let mut values: Vec<f64> = values.collect();
    values.resize(values.len().next_multiple_of(LANES), f64::INFINITY);
    values.as_chunks().0.to_vec()
}

/// A sink, and the cost from some source to it plus its potential.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    pub(super) price: f64,
    pub(super) sink: usize,
}

/// Arranged sinks and their potentials, in leaves that can be ruled out whole.
pub(super) struct Sinks {
    xs: Vec<Chunk>,
    ys: Vec<Chunk>,
    potentials: Vec<Chunk>,
    /// The left, right, bottom and top of each leaf.
    boxes: [Vec<Chunk>; 4],
    /// The least potential in each leaf.
    floors: Vec<Chunk>,
}

impl Sinks {
    /// A sink's place and potential, and more than its share of its leaf's box and floor.
    pub(super) const BYTES_PER_SINK: usize = 4 * size_of::<f64>();

    pub(super) fn new(sites: &[Site]) -> Self {
        let boxes: Vec<_> = sites.chunks(LEAF * LANES).map(bounds).collect();
        Self {
            xs: chunked(sites.iter().map(|site| site.x)),
            ys: chunked(sites.iter().map(|site| site.y)),
            potentials: Vec::new(),
            boxes: std::array::from_fn(|side| chunked(boxes.iter().map(|leaf| leaf[side]))),
            floors: Vec::new(),
        }
    }

    pub(super) fn set_potentials(&mut self, potentials: impl Iterator<Item = f64>) {
        self.potentials = chunked(potentials);
        let floor =
            |leaf: &[Chunk]| leaf.as_flattened().iter().fold(f64::INFINITY, |x, &y| x.min(y));
        self.floors = chunked(self.potentials.chunks(LEAF).map(floor));
    }

    /// For each lane, the cheapest offer to `source` of a sink in that lane; or one at the price
    /// `limit`, if none is below that.
    #[inline(always)]
    pub(super) fn offers<S: Simd>(
        &self,
        simd: S,
        source: &Site,
        limit: f64,
        cost: Cost,
    ) -> [Offer; LANES] {
        let (x, y) = (f64x8::splat(simd, source.x), f64x8::splat(simd, source.y));
        let mut best = f64x8::splat(simd, limit);
        let mut best_chunks = f64x8::splat(simd, 0.0);
        let [left, right, bottom, top] = &self.boxes;
        for (group, floors) in self.floors.iter().enumerate() {
            let dx = (load(simd, &left[group]) - x).max(x - load(simd, &right[group])).max(0.0);
            let dy = (load(simd, &bottom[group]) - y).max(y - load(simd, &top[group])).max(0.0);
            let bounds = cost.of_moves(simd, dx, dy) + load(simd, floors);
            let mut leaves = bounds.simd_lt(limit).to_bitmask();
            while leaves != 0 {
                let first = (group * LANES + leaves.trailing_zeros() as usize) * LEAF;
                leaves &= leaves - 1;
                for chunk in first..self.xs.len().min(first + LEAF) {
                    let dx = load(simd, &self.xs[chunk]) - x;
                    let dy = load(simd, &self.ys[chunk]) - y;
                    let offers = cost.of_moves(simd, dx, dy) + load(simd, &self.potentials[chunk]);
                    let here = f64x8::splat(simd, chunk as u32 as f64);
                    best_chunks = offers.simd_lt(best).select(here, best_chunks);
                    best = best.min(offers);
                }
            }
        }
        let best = best.to_array();
        let chunks = best_chunks.to_array();
        std::array::from_fn(|lane| Offer {
            price: best[lane],
            sink: chunks[lane] as u32 as usize * LANES + lane,
        })
    }
}
