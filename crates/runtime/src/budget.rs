//! The memory budget, and shares of it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::fallible::fallibly;
use crate::gauge::{Gauge, Request};
use crate::{Halt, Purpose, caps, machine};

/// Up to this many bytes are held without asking for the machine's memory, which takes longer than
/// a small job.
const HELD_UNPROBED: usize = 16 << 20;

/// Nor is it asked for until this many have been granted in all, which takes a hundred times longer.
const GRANTED_UNPROBED: u64 = 256 << 20;

/// A process may be very near its cap, and learning that it has none takes only two system calls.
const CAPS_UNPROBED: usize = 64 << 10;

#[derive(Debug)]
enum Limit {
    Fixed(usize),
    /// The process's caps, and the machine's memory.
    Measured([Gauge; 2]),
}

#[derive(Debug)]
pub(crate) struct Budget {
    limit: Limit,
    held: AtomicUsize,
    /// All that was ever granted, whether or not it has been given back.
    granted: AtomicU64,
}

impl Budget {
    pub(crate) fn fixed(bytes: usize) -> Self {
        Self::new(Limit::Fixed(bytes))
    }

    pub(crate) fn measured() -> Self {
        Self::new(Limit::Measured([
            Gauge::new(caps::room, CAPS_UNPROBED, CAPS_UNPROBED as u64),
            Gauge::new(machine::room, HELD_UNPROBED, GRANTED_UNPROBED),
        ]))
    }

    fn new(limit: Limit) -> Self {
        Self { limit, held: AtomicUsize::new(0), granted: AtomicU64::new(0) }
    }

    /// The most that may be held, as far as a request for `bytes` more makes it worth finding out.
    fn available(&self, held: usize, bytes: usize) -> usize {
        match &self.limit {
            Limit::Fixed(limit) => *limit,
            Limit::Measured([caps, machine]) => {
                let request = Request { bytes, held, granted: self.granted.load(Relaxed) };
                caps.available(request).min(machine.available(request))
            }
        }
    }

    fn grant(&self, bytes: usize, purpose: Purpose) -> Result<(), Halt> {
        let mut available = 0;
        let within = |held: usize| {
            available = self.available(held, bytes);
            held.checked_add(bytes).filter(|&sum| sum <= available)
        };
        self.held.try_update(Relaxed, Relaxed, within).map_err(|held| Halt::OutOfMemory {
            purpose,
            needed: held.saturating_add(bytes),
            available: (available < usize::MAX).then_some(available),
        })?;
        self.granted.fetch_add(bytes as u64, Relaxed);
        Ok(())
    }
}

/// A share of the memory budget, given back when dropped.
///
/// It stands for memory that another library holds, such as a hash table's. Our own goes in a
/// [`BudgetVec`](crate::BudgetVec), which cannot be parted from its share by mistake.
#[derive(Debug)]
#[must_use = "the share is given back when this is dropped; to test for room, use `Context::admit`"]
pub struct Reservation {
    budget: Arc<Budget>,
    bytes: usize,
    purpose: Purpose,
}

impl Reservation {
    pub(crate) fn new(budget: Arc<Budget>, purpose: Purpose) -> Self {
        Self { budget, bytes: 0, purpose }
    }

    /// Counts `bytes` more.
    ///
    /// # Errors
    ///
    /// [`Halt::OutOfMemory`], if that would pass the budget.
    pub fn grow(&mut self, bytes: usize) -> Result<(), Halt> {
        self.budget.grant(bytes, self.purpose)?;
        self.bytes += bytes;
        Ok(())
    }

    /// Counts more, if necessary, to cover `bytes` in all.
    ///
    /// # Errors
    ///
    /// [`Halt::OutOfMemory`], if that would pass the budget.
    #[inline]
    pub fn cover(&mut self, bytes: usize) -> Result<(), Halt> {
        if bytes <= self.bytes { Ok(()) } else { self.grow(bytes - self.bytes) }
    }

    /// Covers `bytes` in all, and then runs `allocate`, which returns an error if the system refuses.
    ///
    /// # Errors
    ///
    /// [`Halt::OutOfMemory`], if the budget or the system refuses.
    pub fn allocate<T, E>(
        &mut self,
        bytes: usize,
        allocate: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, Halt> {
        self.cover(bytes)?;
        fallibly(allocate).map_err(|_| self.refused())
    }

    /// The error for when the system refuses memory that the budget allowed.
    pub fn refused(&self) -> Halt {
        Halt::OutOfMemory { purpose: self.purpose, needed: self.bytes, available: None }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if self.bytes > 0 {
            self.budget.held.fetch_sub(self.bytes, Relaxed);
        }
    }
}
