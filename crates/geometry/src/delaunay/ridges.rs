//! Matches the facets of the new cells around one vertex.
//!
//! A general hash map would be cleared, and its branches mispredicted, for each of millions of tiny
//! jobs. This table is never cleared, and is so sparse that the first probe nearly always decides.

use lamph_runtime::{BudgetVec, Context, Halt};

use super::{Side, TRIANGULATION};

/// Places for each entry, at least.
const SPARSITY: usize = 8;

#[derive(Clone, Copy)]
struct Entry {
    ridge: [u32; 2],
    side: Side,
    /// The entry is vacant unless this is the current round.
    round: u32,
}

pub(super) struct Ridges {
    entries: BudgetVec<Entry>,
    /// This round uses the first `mask + 1` entries, a power of two.
    mask: usize,
    round: u32,
}

impl Ridges {
    pub(super) fn new(context: &Context) -> Self {
        Self { entries: BudgetVec::new(TRIANGULATION, context), mask: 0, round: 0 }
    }

    /// Forgets all entries, and makes room for `count`.
    #[inline]
    pub(super) fn start(&mut self, count: usize) -> Result<(), Halt> {
        self.round += 1;
        self.mask = (SPARSITY * count).next_power_of_two().max(512) - 1;
        if self.entries.len() <= self.mask {
            let vacant = Entry { ridge: [0; 2], side: Side::OUTSIDE, round: 0 };
            self.entries.resize(self.mask + 1, vacant)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn probe(&self, [from, to]: [u32; 2], stops: impl Fn(&Entry) -> bool) -> usize {
        // Fibonacci hashing, whose high bits depend on the whole key.
        let hash =
            (u64::from(from) * 0x9e37_79b1 + u64::from(to)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut at = (hash >> (self.mask as u64).leading_zeros()) as usize;
        while !stops(&self.entries[at]) {
            at = (at + 1) & self.mask;
        }
        at
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, ridge: [u32; 2], side: Side) {
        let at = self.probe(ridge, |entry| entry.round != self.round);
        self.entries[at] = Entry { ridge, side, round: self.round };
    }

    /// The ridge must have been inserted in this round. No older entry then lies on the way to it.
    #[inline(always)]
    pub(super) fn get(&self, ridge: [u32; 2]) -> Side {
        self.entries[self.probe(ridge, |entry| entry.ridge == ridge)].side
    }
}
