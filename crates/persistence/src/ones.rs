//! The set bits of a word.

/// The positions of the set bits of `word`, ascending.
#[inline(always)]
pub(crate) fn ones(word: u64) -> Ones {
    Ones(word)
}

/// A type of its own, and no closure, so that it is always inlined into vector code.
pub(crate) struct Ones(u64);

impl Iterator for Ones {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let bit = self.0.lowest_one()?;
        self.0 &= self.0 - 1;
        Some(bit)
    }
}
