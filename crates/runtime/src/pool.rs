//! Pools of threads that fit under a cap on memory.

use std::num::NonZero;

use rayon::ThreadPoolBuilder;

use crate::{Context, Halt, Purpose, caps};

/// What Rust gives a thread by default.
const STACK: usize = 2 << 20;

/// The stacks get one part in this many of the room under a cap, and the allocator's arenas another.
const PARTS: usize = 16;

const THREAD: Purpose = Purpose { what: "a thread", remedy: "raise the limit on memory" };

/// A builder of a pool of `threads`, or with `None` of as many as rayon would choose.
///
/// Under `ulimit -v` or `ulimit -d`, threads use up the cap before they do any work. There the pool
/// has no more than leave most of the room to the job, and glibc's allocator is told, for the whole
/// process, to share its arenas among them. Without a cap, nothing is changed.
///
/// ```
/// let pool = lamph_runtime::pool_builder(Some(1))?.build().unwrap();
/// assert_eq!(pool.install(rayon::current_num_threads), 1);
/// # Ok::<(), lamph_runtime::Halt>(())
/// ```
///
/// # Errors
///
/// [`Halt::OutOfMemory`], if not even one thread fits.
pub fn pool_builder(threads: Option<usize>) -> Result<ThreadPoolBuilder, Halt> {
    let builder = ThreadPoolBuilder::new();
    let threads = threads.filter(|&count| count > 0);
    let Some(room) = caps::room() else { return Ok(builder.num_threads(threads.unwrap_or(0))) };
    Context::default().admit(STACK, THREAD)?;
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    limit_arenas(room / PARTS);
    let fitting = (room / PARTS / STACK).max(1);
    Ok(builder.stack_size(STACK).num_threads(threads.unwrap_or_else(default_threads).min(fitting)))
}

/// Rayon's own choice, which it tells only by starting that many.
fn default_threads() -> usize {
    let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get)
}

/// glibc maps an arena for each new thread, so sixteen threads would take a gigabyte.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code)]
fn limit_arenas(bytes: usize) {
    const ARENA: usize = 64 << 20;
    // The main arena is one of them, and maps only what it uses.
    let arenas = libc::c_int::try_from(1 + bytes / ARENA).unwrap_or(libc::c_int::MAX);
    // SAFETY: the call takes no pointer, and sets one integer under the allocator's own lock. Any
    // positive number of arenas is valid, and those that exist already are kept.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas) };
}
