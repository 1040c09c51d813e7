//! Memory that is counted against a budget, and refused with an error instead of an abort.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;

use crate::{Context, Halt};

/// The words of an out-of-memory error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Purpose {
    /// What the memory holds: "the table of edges".
    pub what: &'static str,
    /// How to need less: "set a threshold".
    pub remedy: &'static str,
}

#[derive(Debug)]
pub(crate) struct Budget {
    limit: OnceLock<usize>,
    probe: fn() -> usize,
    held: AtomicUsize,
}

impl Budget {
    pub(crate) fn new(limit: usize) -> Self {
        Self { limit: limit.into(), ..Self::probed(|| usize::MAX) }
    }

    pub(crate) fn probed(probe: fn() -> usize) -> Self {
        Self { limit: OnceLock::new(), probe, held: AtomicUsize::new(0) }
    }

    /// The limit, as far as holding `bytes` makes it worth finding out.
    fn limit(&self, bytes: usize) -> usize {
        match self.limit.get() {
            None if bytes < 16 << 20 => usize::MAX,
            _ => *self.limit.get_or_init(self.probe),
        }
    }
}

/// A share of the memory budget, given back when dropped. See [`Context::reserve`].
#[derive(Debug)]
pub struct Reservation {
    budget: Option<Arc<Budget>>,
    bytes: usize,
    purpose: Purpose,
}

impl Reservation {
    pub(crate) fn new(budget: Option<Arc<Budget>>, purpose: Purpose) -> Self {
        Self { budget, bytes: 0, purpose }
    }

    /// Counts `bytes` more.
    pub fn grow(&mut self, bytes: usize) -> Result<(), Halt> {
        if let Some(budget) = &self.budget {
            let within =
                |held: usize| held.checked_add(bytes).filter(|&sum| sum <= budget.limit(sum));
            budget.held.try_update(Relaxed, Relaxed, within).map_err(|held| Halt::OutOfMemory {
                purpose: self.purpose,
                needed: held.saturating_add(bytes),
                available: Some(budget.limit(usize::MAX)).filter(|&limit| limit < usize::MAX),
            })?;
        }
        self.bytes = self.bytes.saturating_add(bytes);
        Ok(())
    }

    /// Counts more, if necessary, to cover `bytes` in all.
    pub fn cover(&mut self, bytes: usize) -> Result<(), Halt> {
        self.grow(bytes.saturating_sub(self.bytes))
    }

    /// Makes room in `vector` for `additional` items, counting what its capacity grows by.
    #[inline]
    pub fn make_room<T>(&mut self, vector: &mut Vec<T>, additional: usize) -> Result<(), Halt> {
        if vector.capacity() - vector.len() >= additional {
            return Ok(());
        }
        let capacity = vector.len().saturating_add(additional).max(2 * vector.capacity());
        self.grow((capacity - vector.capacity()).saturating_mul(size_of::<T>()))?;
        vector.try_reserve_exact(capacity - vector.len()).map_err(|_| self.refused())
    }

    /// Appends `item`, after [`make_room`](Self::make_room).
    #[inline]
    pub fn push<T>(&mut self, vector: &mut Vec<T>, item: T) -> Result<(), Halt> {
        self.make_room(vector, 1)?;
        vector.push(item);
        Ok(())
    }

    /// The error for when the system refuses memory that the budget allowed.
    pub fn refused(&self) -> Halt {
        Halt::OutOfMemory { purpose: self.purpose, needed: self.bytes, available: None }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if let Some(budget) = &self.budget {
            budget.held.fetch_sub(self.bytes, Relaxed);
        }
    }
}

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
    pub fn zeroed(len: usize, purpose: Purpose, context: &Context) -> Result<Self, Halt> {
        let bytes = len.saturating_mul(size_of::<T>());
        let reservation = context.reserve(bytes, purpose)?;
        let words: Box<[u64]> =
            bytemuck::try_zeroed_slice_box(bytes / 8 + 8).map_err(|()| reservation.refused())?;
        let skip = words.as_ptr().addr().wrapping_neg() % 64 / 8;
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

pub(crate) fn readable(bytes: usize) -> String {
    let units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    match units.iter().find(|(size, _)| bytes as f64 >= *size) {
        Some((size, unit)) => format!("{:.1} {unit}", bytes as f64 / size),
        None => format!("{bytes} bytes"),
    }
}
