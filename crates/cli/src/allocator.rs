//! The last resort when memory runs out.
//!
//! The budget refuses a job that is too large, and names the remedy. But it cannot count what other
//! libraries allocate, and Rust aborts when such an allocation fails. Here that is reported as
//! an error.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

use lamph::runtime::is_fallible;

/// The system's allocator, which ends the program with a message where Rust would abort.
pub(crate) struct Allocator;

#[inline(always)]
fn checked(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() {
        refused(bytes);
    }
    memory
}

/// Standard error has no buffer, so this needs no memory.
#[cold]
fn refused(bytes: usize) {
    if !is_fallible() {
        // Held to the end, so that other threads that run out say nothing.
        let mut stderr = std::io::stderr().lock();
        _ = writeln!(
            stderr,
            "error: not enough memory: the system refused {bytes} bytes more; \
             give less input at a time, or raise the limit on memory"
        );
        std::process::exit(1);
    }
}

// SAFETY: every call goes to `System` unchanged, and returns its result or does not return. Nothing
// here unwinds.
#[expect(unsafe_code)]
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` needs.
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as in `alloc`.
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as in `alloc`, and `memory` came from `System`.
        checked(unsafe { System.realloc(memory, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as in `realloc`.
        unsafe { System.dealloc(memory, layout) }
    }
}
