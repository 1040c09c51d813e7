//! What every long computation in lamph needs: progress, cancellation and a memory budget.
//!
//! A [`Context`] carries these through every layer, and each layer re-exports it. Work that stops
//! for one of them ends in a [`Halt`], which every layer's error has as its variant `Halt`.
//!
//! ```
//! use lamph_runtime::{BudgetVec, Context, Halt, Purpose};
//!
//! const EDGES: Purpose = Purpose { what: "the edges", remedy: "set a `threshold`" };
//! let context = Context::default().with_memory_budget(1000);
//! let edges = BudgetVec::filled(100, 0.0_f64, EDGES, &context)?;
//! let more = || BudgetVec::filled(100, 0.0_f64, EDGES, &context);
//! assert!(matches!(more(), Err(Halt::OutOfMemory { .. })));
//! drop(edges);
//! assert!(more().is_ok());
//! # Ok::<(), Halt>(())
//! ```
//!
//! The rest is for those who write such computations: [`BudgetVec`] and [`Buffer`] hold memory that
//! counts against the budget, a [`Stage`] reports progress, and [`grain`] says what is worth a thread.
//! A program that may run under a cap on memory gets its threads from [`pool_builder`].

mod budget;
mod buffer;
mod caps;
mod context;
mod fallible;
mod gauge;
mod halt;
#[cfg(target_os = "linux")]
mod kernel;
mod machine;
mod pool;
mod simd;
mod threads;
mod vector;

pub use budget::Reservation;
pub use buffer::Buffer;
pub use context::{Context, Progress, Stage};
pub use fallible::is_fallible;
pub use halt::{Halt, MayHalt, Purpose};
pub use pool::pool_builder;
pub use simd::SimdLevel;
pub use threads::{grain, sequentially, sort_by_key};
pub use vector::BudgetVec;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
