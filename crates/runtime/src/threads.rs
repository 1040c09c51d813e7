//! How work is spread over threads.

use std::cell::Cell;
use std::mem::DropGuard;

use rayon::slice::ParallelSliceMut;

thread_local! {
    static SEQUENTIAL: Cell<bool> = const { Cell::new(false) };
}

/// Nanoseconds of work that repay waking a sleeping thread, which takes some tens of microseconds.
const WORTH_A_THREAD: usize = 50_000;

/// The fewest items worth giving to a thread, if each takes roughly `nanoseconds`.
///
/// Pass it to rayon's `with_min_len`. Small jobs, and all jobs in a pool of one thread, then run
/// on the calling thread and pay nothing for waking another. The estimate only decides where
/// threads start to be used, so its order of magnitude is enough.
pub fn grain(nanoseconds: usize) -> usize {
    if SEQUENTIAL.get() || rayon::current_num_threads() == 1 {
        return usize::MAX;
    }
    WORTH_A_THREAD.div_ceil(nanoseconds.max(1))
}

/// An unstable sort, on threads if there is work for a few of them. For one result at any number of
/// threads, items with equal keys must be interchangeable.
#[inline]
pub fn sort_by_key<T: Send, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K + Sync) {
    if items.len() > grain(10).saturating_mul(4) {
        items.par_sort_unstable_by_key(key);
    } else {
        items.sort_unstable_by_key(key);
    }
}

/// Runs `job` on the calling thread alone, by making every [`grain`] within it the whole job.
pub fn sequentially<T>(job: impl FnOnce() -> T) -> T {
    let _restore = DropGuard::new(SEQUENTIAL.replace(true), |before| SEQUENTIAL.set(before));
    job()
}
