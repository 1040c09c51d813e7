//! The memory budget, and shares of it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::{Halt, Purpose};

/// Up to this many bytes are granted without asking the system, which takes longer than a small job.
const UNPROBED: usize = 16 << 20;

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
            None if bytes < UNPROBED => usize::MAX,
            _ => *self.limit.get_or_init(self.probe),
        }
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
        let budget = &self.budget;
        let within = |held: usize| held.checked_add(bytes).filter(|&sum| sum <= budget.limit(sum));
        budget.held.try_update(Relaxed, Relaxed, within).map_err(|held| Halt::OutOfMemory {
            purpose: self.purpose,
            needed: held.saturating_add(bytes),
            available: Some(budget.limit(usize::MAX)).filter(|&limit| limit < usize::MAX),
        })?;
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
