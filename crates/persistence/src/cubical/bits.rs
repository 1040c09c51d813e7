//! Sets of anchors, one bit each, so that the gradient is built 64 cells at a time.

use std::ops::Range;

use super::lattice::Lattice;

/// A set of a lattice's vertices, with zeros on both sides so that it can be read shifted.
#[derive(Clone, Default)]
pub(super) struct Bits {
    guarded: Vec<u64>,
    guard: usize,
}

impl Bits {
    fn guard(lattice: &Lattice) -> usize {
        lattice.stride(lattice.dim() - 1) / 64 + 2
    }

    pub(super) fn bytes(lattice: &Lattice) -> usize {
        8 * (lattice.len().div_ceil(64) + 2 * Self::guard(lattice))
    }

    pub(super) fn empty(lattice: &Lattice) -> Self {
        Self { guarded: vec![0; Self::bytes(lattice) / 8], guard: Self::guard(lattice) }
    }

    #[inline(always)]
    pub(super) fn words(&self) -> &[u64] {
        &self.guarded[self.guard..self.guarded.len() - self.guard]
    }

    #[inline(always)]
    pub(super) fn words_mut(&mut self) -> &mut [u64] {
        let end = self.guarded.len() - self.guard;
        &mut self.guarded[self.guard..end]
    }

    /// Words whose bit `i` is this set's bit `i + shift`, for a shift of at most one stride.
    #[inline(always)]
    pub(super) fn shifted(&self, shift: isize) -> impl ExactSizeIterator<Item = u64> {
        let first = (64 * self.guard).wrapping_add_signed(shift);
        let len = self.words().len();
        let bit = first % 64;
        let (low, high) =
            (&self.guarded[first / 64..][..len], &self.guarded[first / 64 + 1..][..len]);
        // The high word is shifted in two steps, since one of 64 would overflow.
        low.iter().zip(high).map(move |(low, high)| low >> bit | high << 1 << (63 - bit))
    }

    /// Replaces each word by `update` of it and the corresponding item of `others`.
    #[inline(always)]
    pub(super) fn update<T>(
        &mut self,
        others: impl Iterator<Item = T>,
        update: impl Fn(u64, T) -> u64,
    ) {
        for (word, other) in self.words_mut().iter_mut().zip(others) {
            *word = update(*word, other);
        }
    }

    #[inline]
    pub(super) fn remove(&mut self, anchor: usize) {
        self.guarded[self.guard + anchor / 64] &= !(1 << (anchor % 64));
    }

    pub(super) fn insert(&mut self, range: Range<usize>) {
        let first = range.start / 64;
        let words = self.words_mut();
        for (index, word) in (first..).zip(&mut words[first..range.end.div_ceil(64)]) {
            let from =
                |bit: usize| u64::MAX.unbounded_shl(bit.saturating_sub(64 * index).min(64) as u32);
            *word |= from(range.start) & !from(range.end);
        }
    }
}
