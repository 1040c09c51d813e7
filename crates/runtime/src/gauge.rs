//! Keeps a budget true to the memory that the system still has.
//!
//! Neither counting nor measuring is enough alone. The count misses inputs, finished results and
//! other programs. A measurement misses what has been granted and is not yet in use. So a request
//! must pass both: all that is held fits in the room there was when nothing was held, and the
//! request itself fits in the room there is now.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

/// One part in this many of the room is left for what is too small to count.
const MARGIN_PARTS: usize = 10;

/// So are these bytes: the allocator asks the system for up to a megabyte to serve a few bytes, and
/// the refusal itself must be put into words.
const MARGIN: usize = 4 << 20;

/// The room is measured again when one part in this many of it has been granted. Measurements are
/// then rare while there is plenty, and frequent where they matter.
const TRUSTED_PARTS: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub(crate) bytes: usize,
    /// What the budget holds already.
    pub(crate) held: usize,
    /// All that it has ever granted.
    pub(crate) granted: u64,
}

/// One kind of room. Threads may measure it at once, and any of their results will do.
#[derive(Debug)]
pub(crate) struct Gauge {
    /// The bytes that the process can still get; `None` if there is no known limit.
    room: fn() -> Option<usize>,
    /// The most that may be held.
    limit: AtomicUsize,
    /// The total of grants at which the last measurement is too old.
    expiry: AtomicU64,
}

impl Gauge {
    /// It measures nothing until more than `held` bytes are held, or `granted` have been granted.
    pub(crate) fn new(room: fn() -> Option<usize>, held: usize, granted: u64) -> Self {
        Self { room, limit: AtomicUsize::new(held), expiry: AtomicU64::new(granted) }
    }

    /// The most that may be held. It is too little for `request` only by a fresh measurement.
    #[inline]
    pub(crate) fn available(&self, request: Request) -> usize {
        let Request { bytes, held, granted } = request;
        let limit = self.limit.load(Relaxed);
        let is_recent = granted.saturating_add(bytes as u64) <= self.expiry.load(Relaxed);
        if is_recent && held.saturating_add(bytes) <= limit { limit } else { self.measure(request) }
    }

    #[cold]
    fn measure(&self, Request { bytes, held, granted }: Request) -> usize {
        let less_margins = |room: usize| (room - room / MARGIN_PARTS).saturating_sub(MARGIN);
        let spare = (self.room)().map_or(usize::MAX, less_margins);
        // Whatever is held would fit in `spare` even if none of it were in use yet.
        let limit = if held == 0 { spare } else { spare.max(self.limit.load(Relaxed)) };
        let available = limit.min(held.saturating_add(spare));
        // A request that is refused uses up none of the trust, so it must leave none.
        let left = available.checked_sub(held.saturating_add(bytes));
        let trusted = left.map_or(0, |left| bytes + left / TRUSTED_PARTS);
        self.limit.store(limit, Relaxed);
        self.expiry.store(granted.saturating_add(trusted as u64), Relaxed);
        available
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    const MB: usize = 1 << 20;

    thread_local! {
        static ROOM: Cell<usize> = const { Cell::new(1000 * MB) };
        static MEASUREMENTS: Cell<usize> = const { Cell::new(0) };
    }

    fn gauge() -> Gauge {
        let room = || {
            MEASUREMENTS.set(MEASUREMENTS.get() + 1);
            Some(ROOM.get())
        };
        Gauge::new(room, 16 * MB, 64 * MB as u64)
    }

    fn request(bytes: usize, held: usize, granted: usize) -> Request {
        Request { bytes: bytes * MB, held: held * MB, granted: (granted * MB) as u64 }
    }

    #[test]
    fn a_small_job_measures_nothing_and_a_large_one_seldom() {
        let gauge = gauge();
        for granted in 0..1000 {
            assert!(gauge.available(request(1, 0, granted)) >= MB);
            assert_eq!(MEASUREMENTS.get() == 0, granted < 64);
        }
        assert_eq!(MEASUREMENTS.get(), 9);
    }

    #[test]
    fn results_that_are_no_longer_counted_still_use_up_the_room() {
        let gauge = gauge();
        let mut kept = 0;
        while gauge.available(request(10, 0, kept)) >= 10 * MB {
            kept += 10;
            ROOM.set((1000 - kept) * MB);
        }
        assert_eq!(kept, 990);
        ROOM.set(1000 * MB);
        assert_eq!(gauge.available(request(10, 0, kept)), 896 * MB);
    }

    #[test]
    fn what_is_held_counts_once_whether_or_not_it_is_in_use() {
        let gauge = gauge();
        assert_eq!(gauge.available(request(600, 0, 0)), 896 * MB);
        assert_eq!(gauge.available(request(600, 600, 600)), 896 * MB);
        ROOM.set(400 * MB);
        assert_eq!(gauge.available(request(200, 600, 600)), 896 * MB);
    }
}
