//! Ctrl-C and its like, put off for as long as a temporary file would be left behind.
//!
//! While no file is being written, a signal ends the program at once. Otherwise it is noted, long
//! writes fail, and the last thread to finish its file ends the program by the same signal, so that
//! a shell loop stops too. No thread waits for signals, since one would cost address space.

use std::ffi::c_int;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use signal_hook::consts::signal;
use signal_hook::{flag, low_level};

/// The signal that has come, or 0.
static CAUGHT: AtomicUsize = AtomicUsize::new(0);
/// The number of files that are being written.
static WRITING: Mutex<usize> = Mutex::new(0);
/// Whether that is 0, in a form that a signal handler may read.
static IS_IDLE: AtomicBool = AtomicBool::new(true);

/// Runs `write` to its end before a signal takes effect. It must not wait for a pipe.
pub(crate) fn deferred<T>(write: impl FnOnce() -> T) -> T {
    static HANDLERS: Once = Once::new();
    HANDLERS.call_once(install_handlers);
    let _writing = Writing::start();
    write()
}

/// One of the files that [`WRITING`] counts.
struct Writing;

impl Writing {
    fn start() -> Self {
        let count = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
        IS_IDLE.store(false, SeqCst);
        // A handler that still saw the program idle has noted its signal by now.
        *stop_if_caught(count) += 1;
        Self
    }
}

impl Drop for Writing {
    fn drop(&mut self) {
        let mut count = WRITING.lock().unwrap_or_else(PoisonError::into_inner);
        *count -= 1;
        IS_IDLE.store(*count == 0, SeqCst);
        drop(stop_if_caught(count));
    }
}

/// After a signal a thread goes no further: it would only report an error, or start another file.
fn stop_if_caught(count: MutexGuard<usize>) -> MutexGuard<usize> {
    let caught = CAUGHT.load(SeqCst);
    if caught == 0 {
        return count;
    } else if *count == 0 {
        _ = low_level::emulate_default_handler(caught as c_int);
    }
    drop(count);
    loop {
        std::thread::park();
    }
}

fn install_handlers() {
    let signals = [
        signal::SIGINT,
        signal::SIGTERM,
        #[cfg(unix)]
        signal::SIGHUP,
    ];
    for signal in signals.into_iter().filter(|&signal| !is_ignored(signal)) {
        // These run in this order. Registering fails only for signals that cannot be caught.
        _ = flag::register_usize(signal, &CAUGHT, signal as usize);
        _ = flag::register_conditional_default(signal, &IS_IDLE);
    }
}

/// Whether the program was started to outlive `signal`, as by `nohup`.
#[cfg(unix)]
#[expect(unsafe_code, reason = "signal-hook cannot tell how a signal is handled")]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the old.
    unsafe {
        let mut old: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut old) == 0
            && old.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_signal: c_int) -> bool {
    false
}

/// A stream that fails once a signal has come, so that a large file need not be finished first.
pub(crate) struct Interruptible<W>(pub(crate) W);

impl<W: Write> Write for Interruptible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match CAUGHT.load(SeqCst) {
            0 => self.0.write(bytes),
            _ => Err(io::Error::other("interrupted")),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
