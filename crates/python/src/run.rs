//! How work is run: without the GIL, on a pool that survives a fork, and open to Ctrl-C.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use lamph::Context;
use lamph::runtime::{Halt, MayHalt, Progress, pool_builder, sequentially};
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError};

/// Turns the error of any layer into `ValueError` or `MemoryError`.
pub(crate) trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<lamph::Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| {
            let error = error.into();
            exception(error.halt(), error.to_string())
        })
    }
}

/// The results of a batch, or its first error, which calls item 0 `noun` number `first`.
pub(crate) fn each_or_raise<T>(
    noun: &str,
    first: usize,
    results: Vec<Result<T, lamph::Error>>,
) -> PyResult<Vec<T>> {
    let name = |(index, result): (usize, Result<T, lamph::Error>)| {
        result.map_err(|error| exception(error.halt(), format!("{noun} {index}: {error}")))
    };
    (first..).zip(results).map(name).collect()
}

pub(crate) fn exception(halt: Option<&Halt>, message: String) -> PyErr {
    match halt {
        Some(Halt::OutOfMemory { .. }) => PyMemoryError::new_err(message),
        Some(Halt::Cancelled) => PyKeyboardInterrupt::new_err(message),
        Some(_) => PyRuntimeError::new_err(message),
        None => PyValueError::new_err(message),
    }
}

struct Threads {
    /// 0 leaves the choice to rayon.
    count: usize,
    /// The pool, and the process whose threads it has.
    pool: Option<(u32, Arc<ThreadPool>)>,
}

/// Only locked with the GIL held, so never across a fork.
static THREADS: Mutex<Threads> = Mutex::new(Threads { count: 0, pool: None });

fn pool(_: Python<'_>, count: Option<usize>) -> PyResult<Arc<ThreadPool>> {
    let mut threads = THREADS.lock().unwrap_or_else(PoisonError::into_inner);
    // The threads of a parent's pool do not exist here, and dropping it would try to wake them.
    std::mem::forget(threads.pool.take_if(|(process, _)| *process != std::process::id()));
    if let Some(count) = count {
        *threads = Threads { count, pool: None };
    }
    if let Some((_, pool)) = &threads.pool {
        return Ok(pool.clone());
    }
    let pool =
        Arc::new(pool_builder(Some(threads.count)).or_raise()?.build().map_err(not_started)?);
    threads.pool = Some((std::process::id(), pool.clone()));
    Ok(pool)
}

fn not_started(error: impl Display) -> PyErr {
    PyRuntimeError::new_err(format!(
        "the threads cannot be started, so lower them with set_threads: {error}"
    ))
}

/// Starts rayon's global pool, with one thread, which is given no work.
///
/// A brief job asks for the size of that pool, although it stays on its own thread. Left to itself,
/// rayon would then start a thread for every core, and panic if it could not.
fn start_global_pool(_: Python<'_>) -> PyResult<()> {
    /// Rayon allows one attempt. Only set with the GIL held, so never across a fork.
    static STARTED: OnceLock<Result<(), ThreadPoolBuildError>> = OnceLock::new();
    let started = match STARTED.get() {
        Some(started) => started,
        None => {
            let builder = pool_builder(Some(1)).or_raise()?;
            STARTED.get_or_init(|| builder.build_global())
        }
    };
    started.as_ref().copied().map_err(not_started)
}

/// Sets the number of threads if one is given (0 for the default), and returns it.
#[pyfunction]
fn threads(py: Python<'_>, count: Option<usize>) -> PyResult<usize> {
    Ok(pool(py, count)?.current_num_threads())
}

/// Runs `job` without the GIL.
///
/// A `brief` job, one sure to take a few milliseconds at most, stays on this thread. Any other goes
/// to the pool, while this thread watches for signals and calls `progress(stage, done, total)`.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    brief: bool,
    progress: Option<&Bound<'_, PyAny>>,
    job: impl FnOnce(&Context) -> T + Send,
) -> PyResult<T> {
    let mut context = Context::default();
    if brief {
        start_global_pool(py)?;
        return Ok(py.detach(|| sequentially(|| job(&context))));
    }
    let cancelled = Arc::new(AtomicBool::new(false));
    let latest = Arc::new(Mutex::new(None));
    context = context.with_cancellation(cancelled.clone());
    if progress.is_some() {
        let latest = latest.clone();
        context = context
            .with_progress(move |now| drop(latest.try_lock().map(|mut slot| *slot = Some(now))));
    }
    let watch = || -> PyResult<()> {
        py.check_signals()?;
        let now = latest.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let (Some(progress), Some(Progress { stage, done, total, .. })) = (progress, now) {
            progress.call1((stage, done, total))?;
        }
        Ok(())
    };
    let (sender, mut receiver) = channel();
    pool(py, None)?.in_place_scope(|scope| {
        scope.spawn(move |_| drop(sender.send(job(&context))));
        let mut interruption = None;
        loop {
            let receiver = &mut receiver;
            match py.detach(move || receiver.recv_timeout(Duration::from_millis(50))) {
                Ok(result) => return interruption.map_or(Ok(result), Err),
                // The scope resumes the job's panic, so this error is never seen.
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("the job failed"));
                }
                Err(RecvTimeoutError::Timeout) => {
                    interruption = interruption.or_else(|| watch().err())
                }
            }
            cancelled.store(interruption.is_some(), Relaxed);
        }
    })
}

pub(crate) fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(threads, module)?)
}
