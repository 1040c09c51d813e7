//! Marks the allocations whose failure becomes an error.

use std::cell::Cell;

thread_local! {
    static IS_FALLIBLE: Cell<bool> = const { Cell::new(false) };
}

/// Runs `allocate`, which must report a failure and not abort on it, as `Vec::try_reserve` does.
pub(crate) fn fallibly<T>(allocate: impl FnOnce() -> T) -> T {
    let _restore = std::mem::DropGuard::new(IS_FALLIBLE.replace(true), |was| IS_FALLIBLE.set(was));
    allocate()
}

/// Whether this thread is within [`Reservation::allocate`](crate::Reservation::allocate).
///
/// It is for a program's global allocator, which can then end the program in good order when any
/// other allocation fails. It allocates nothing.
pub fn is_fallible() -> bool {
    IS_FALLIBLE.get()
}
