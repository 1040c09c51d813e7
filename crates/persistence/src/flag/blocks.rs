//! Sets of vertices as rows of bits.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u64x8};

use crate::ones::ones;

/// 512 members of a set: a cache line.
#[derive(Debug, Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub(super) [u64; 8]);

impl Block {
    pub(super) const BITS: usize = 512;
    pub(super) const WORDS: usize = Self::BITS / 64;

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.0)
    }
}

#[inline(always)]
pub(super) fn words(set: &[Block]) -> &[u64] {
    bytemuck::cast_slice(set)
}

#[inline(always)]
pub(super) fn insert(set: &mut [Block], member: u32) {
    set[member as usize / 512].0[member as usize / 64 % 8] |= 1 << (member % 64);
}

#[inline(always)]
pub(super) fn remove(set: &mut [Block], member: u32) {
    set[member as usize / 512].0[member as usize / 64 % 8] &= !(1 << (member % 64));
}

/// The members of a set that is given word by word, ascending.
#[inline(always)]
pub(super) fn members(words: impl Iterator<Item = u64>) -> impl Iterator<Item = u32> {
    words.zip((0..).step_by(64)).flat_map(|(word, first)| ones(word).map(move |bit| first + bit))
}

/// Remembers a word that is not zero during a pass over a set, without a branch to mispredict.
pub(super) struct Finder {
    block: usize,
    lanes: u64,
}

impl Finder {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self { block: 0, lanes: 0 }
    }

    #[inline(always)]
    pub(super) fn see<S: Simd>(&mut self, block: usize, bits: u64x8<S>) {
        let lanes = bits.simd_ne(0).to_bitmask();
        self.block = std::hint::select_unpredictable(lanes != 0, block, self.block);
        self.lanes = std::hint::select_unpredictable(lanes != 0, lanes, self.lanes);
    }

    /// Whether anything was seen, and the position of a word that is not zero; if not, 0. It is the
    /// same at every vector width.
    #[inline(always)]
    pub(super) fn word(&self) -> (bool, usize) {
        (self.lanes != 0, self.block * 8 + self.lanes.trailing_zeros() as usize % 8)
    }

    /// A member of what was seen, given a way to read its words again.
    #[inline(always)]
    pub(super) fn member(self, word: impl FnOnce(usize) -> u64) -> Option<u32> {
        let (found, at) = self.word();
        found.then(|| at as u32 * 64 + word(at).trailing_zeros())
    }
}

/// Some member of both sets.
#[inline(always)]
pub(super) fn common<S: Simd>(simd: S, x: &[Block], y: &[Block]) -> Option<u32> {
    let mut finder = Finder::new();
    for (i, (x, y)) in x.iter().zip(y).enumerate() {
        finder.see(i, x.load(simd) & y.load(simd));
    }
    finder.member(|at| words(x)[at] & words(y)[at])
}

/// Some member of `x` that is not in `y`.
#[inline(always)]
pub(super) fn outside<S: Simd>(simd: S, x: &[Block], y: &[Block]) -> Option<u32> {
    let mut finder = Finder::new();
    for (i, (x, y)) in x.iter().zip(y).enumerate() {
        finder.see(i, x.load(simd) & !y.load(simd));
    }
    finder.member(|at| words(x)[at] & !words(y)[at])
}

/// Writes the intersection of two sets, and returns some member of it.
#[inline(always)]
pub(super) fn intersect<S: Simd>(
    simd: S,
    x: &[Block],
    y: &[Block],
    out: &mut [Block],
) -> Option<u32> {
    let mut finder = Finder::new();
    for (i, ((x, y), out)) in x.iter().zip(y).zip(out.iter_mut()).enumerate() {
        let both = x.load(simd) & y.load(simd);
        both.store_array(&mut out.0);
        finder.see(i, both);
    }
    finder.member(|at| words(out)[at])
}

/// Removes from `x` what is not in `y`, and returns some member that is left.
#[inline(always)]
pub(super) fn retain<S: Simd>(simd: S, x: &mut [Block], y: &[Block]) -> Option<u32> {
    let mut finder = Finder::new();
    for (i, (x, y)) in x.iter_mut().zip(y).enumerate() {
        let both = x.load(simd) & y.load(simd);
        both.store_array(&mut x.0);
        finder.see(i, both);
    }
    finder.member(|at| words(x)[at])
}

/// Visits the members of the `index`-th block of a set, ascending, skipping its empty words.
#[inline(always)]
pub(super) fn for_each_in_block<S: Simd>(index: usize, bits: u64x8<S>, mut visit: impl FnMut(u32)) {
    let words = bits.to_array();
    for lane in ones(bits.simd_ne(0).to_bitmask()) {
        let lane = lane as usize % Block::WORDS;
        for bit in ones(words[lane]) {
            visit((index * Block::BITS + lane * 64) as u32 + bit);
        }
    }
}

/// The `index`-th block of the set of all members below `end`.
#[inline(always)]
pub(super) fn below<S: Simd>(simd: S, index: usize, end: u32) -> u64x8<S> {
    let starts = u64x8::from_fn(simd, |lane| lane as u64 * 64) + (index * Block::BITS) as u64;
    let counts = u64x8::splat(simd, end.into()).saturating_sub(starts);
    let all = u64x8::splat(simd, u64::MAX);
    counts.simd_lt(64).select(!(all << (counts & 63)), all)
}
