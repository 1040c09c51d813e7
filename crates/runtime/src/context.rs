//! What a long computation needs from its caller: progress, cancellation and a memory budget.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::budget::Budget;
use crate::{Halt, Purpose, Reservation, SimdLevel};

/// How far a stage of a computation has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done, in words for a person.
    pub stage: &'static str,
    /// Steps finished.
    pub done: u64,
    /// Steps at most: a stage may finish early.
    pub total: u64,
}

type Observer = dyn Fn(Progress) + Send + Sync;

/// Progress, cancellation, the memory budget and the vector instructions of a computation.
///
/// The default reports nothing, is never cancelled, and has as its budget the memory that the process
/// can still get. Clones share one budget. Threads come from the current rayon pool.
///
/// ```
/// use std::sync::Arc;
/// use std::sync::atomic::{AtomicBool, Ordering};
///
/// use lamph_runtime::{Context, Halt};
///
/// let stop = Arc::new(AtomicBool::new(false));
/// let context = Context::default()
///     .with_cancellation(stop.clone())
///     .with_progress(|now| eprintln!("{}: {} of {}", now.stage, now.done, now.total));
/// stop.store(true, Ordering::Relaxed);
/// assert_eq!(context.check(), Err(Halt::Cancelled));
/// ```
#[derive(Clone)]
pub struct Context {
    simd: SimdLevel,
    budget: Arc<Budget>,
    cancelled: Option<Arc<AtomicBool>>,
    observer: Option<Arc<Observer>>,
}

impl Default for Context {
    fn default() -> Self {
        let budget = Arc::new(Budget::measured());
        Self { simd: SimdLevel::default(), budget, cancelled: None, observer: None }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("budget", &self.budget).finish_non_exhaustive()
    }
}

impl Context {
    /// Refuses work whose tables, lists and buffers would take more than `bytes` at once. Inputs, and
    /// results that have been returned, are not counted.
    #[must_use]
    pub fn with_memory_budget(self, bytes: usize) -> Self {
        Self { budget: Arc::new(Budget::fixed(bytes)), ..self }
    }

    /// Stops work with [`Halt::Cancelled`] soon after `flag` is set, from any thread.
    #[must_use]
    pub fn with_cancellation(self, flag: Arc<AtomicBool>) -> Self {
        Self { cancelled: Some(flag), ..self }
    }

    /// Calls `observer` as work advances: often, and from any thread, so it should be quick.
    #[must_use]
    pub fn with_progress(self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// Uses the given vector instructions, one of [`SimdLevel::available`].
    #[must_use]
    pub fn with_simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }

    /// The same context without progress reports, for the items of a batch that reports its own.
    #[must_use]
    pub fn silent(&self) -> Self {
        Self { observer: None, ..self.clone() }
    }

    /// The vector instructions to dispatch on.
    pub fn simd(&self) -> SimdLevel {
        self.simd
    }

    /// Fails if the work has been cancelled. It costs one load.
    ///
    /// # Errors
    ///
    /// [`Halt::Cancelled`].
    #[inline]
    pub fn check(&self) -> Result<(), Halt> {
        match &self.cancelled {
            Some(flag) if flag.load(Relaxed) => Err(Halt::Cancelled),
            _ => Ok(()),
        }
    }

    /// Starts a stage of at most `total` steps.
    pub fn stage(&self, name: &'static str, total: usize) -> Stage<'_> {
        Stage { context: self, name, done: AtomicU64::new(0), total: total as u64 }
    }

    /// Counts `bytes` against the budget until the reservation is dropped.
    ///
    /// # Errors
    ///
    /// [`Halt::OutOfMemory`], if that would pass the budget.
    pub fn reserve(&self, bytes: usize, purpose: Purpose) -> Result<Reservation, Halt> {
        let mut reservation = self.empty_reservation(purpose);
        reservation.cover(bytes)?;
        Ok(reservation)
    }

    /// Counts `bytes` for each of `count` items, as [`reserve`](Self::reserve) does. It stands for
    /// the plain vectors of a computation, which hold a few words for each point or bar.
    ///
    /// # Errors
    ///
    /// [`Halt::OutOfMemory`], if that would pass the budget.
    pub fn reserve_each(
        &self,
        count: usize,
        bytes: usize,
        purpose: Purpose,
    ) -> Result<Reservation, Halt> {
        self.reserve(count.saturating_mul(bytes), purpose)
    }

    /// Checks that `bytes` more would fit now, to refuse a hopeless job early, or just before a
    /// result is made. Nothing is held.
    ///
    /// # Errors
    ///
    /// [`Halt::OutOfMemory`], if they would not.
    pub fn admit(&self, bytes: usize, purpose: Purpose) -> Result<(), Halt> {
        self.reserve(bytes, purpose).map(drop)
    }

    pub(crate) fn empty_reservation(&self, purpose: Purpose) -> Reservation {
        Reservation::new(self.budget.clone(), purpose)
    }
}

/// A counter of finished steps, which threads share.
#[derive(Debug)]
pub struct Stage<'a> {
    context: &'a Context,
    name: &'static str,
    done: AtomicU64,
    total: u64,
}

impl Stage<'_> {
    /// Reports `steps` more as finished, and fails if the work has been cancelled.
    ///
    /// # Errors
    ///
    /// [`Halt::Cancelled`].
    #[inline]
    pub fn advance(&self, steps: usize) -> Result<(), Halt> {
        if let Some(observer) = &self.context.observer {
            let done = self.done.fetch_add(steps as u64, Relaxed) + steps as u64;
            observer(Progress { stage: self.name, done: done.min(self.total), total: self.total });
        }
        self.context.check()
    }
}
