//! Aligned scratch space for vector code.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use crate::{Context, Halt, Purpose, Reservation};

const CACHE_LINE: usize = 64;
const WORD: usize = size_of::<u64>();

/// A zeroed slice on a cache-line boundary, which holds its share of the budget while it lives.
pub struct Buffer<T> {
    /// Asking the allocator for the alignment would make it write the zeros, all at once.
    words: Box<[u64]>,
    /// The words before the boundary.
    skip: usize,
    len: usize,
    _reservation: Reservation,
    _items: PhantomData<T>,
}

impl<T: Pod> Buffer<T> {
    /// Allocates `len` zeros. Compute `len` with saturating arithmetic: an absurd one is refused.
    ///
    /// # Errors
    ///
    /// [`Halt::OutOfMemory`], if the budget or the system refuses.
    pub fn zeroed(len: usize, purpose: Purpose, context: &Context) -> Result<Self, Halt> {
        let bytes = len.saturating_mul(size_of::<T>());
        let mut reservation = context.empty_reservation(purpose);
        let words: Box<[u64]> = reservation
            .allocate(bytes, || bytemuck::try_zeroed_slice_box(bytes / WORD + CACHE_LINE / WORD))?;
        let skip = words.as_ptr().addr().wrapping_neg() % CACHE_LINE / WORD;
        Ok(Self { words, skip, len, _reservation: reservation, _items: PhantomData })
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        let bytes: &[u8] = bytemuck::cast_slice(&self.words[self.skip..]);
        bytemuck::cast_slice(&bytes[..self.len * size_of::<T>()])
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.words[self.skip..]);
        bytemuck::cast_slice_mut(&mut bytes[..self.len * size_of::<T>()])
    }
}

impl<T> std::fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Buffer").field("len", &self.len).finish_non_exhaustive()
    }
}
