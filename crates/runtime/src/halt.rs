//! The two ways in which work on valid input can stop.

/// Why a computation stopped although its input was valid.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Halt {
    /// The flag given to [`Context::with_cancellation`](crate::Context::with_cancellation) was set.
    #[error("cancelled")]
    Cancelled,
    /// The job does not fit in the memory budget, or the system refused the memory.
    #[error(
        "not enough memory for {}: the job needs at least {}{}; {}",
        purpose.what,
        readable(*needed),
        available.map_or_default(|bytes| format!(" and {} is available", readable(bytes))),
        purpose.remedy
    )]
    OutOfMemory {
        /// What the memory was for, and how to need less.
        purpose: Purpose,
        /// Bytes needed, including those already held.
        needed: usize,
        /// The budget in bytes, if it is what refused the request.
        available: Option<usize>,
    },
}

/// The words of an out-of-memory error.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Purpose {
    /// What the memory holds: "the table of edges".
    pub what: &'static str,
    /// How to need less: "set a `threshold`". Settings go in backticks, so that a front end can
    /// spell them its own way.
    pub remedy: &'static str,
}

/// An error that may be a [`Halt`], as that of every layer may.
pub trait MayHalt {
    /// The cause, if the work was cancelled or ran out of memory.
    fn halt(&self) -> Option<&Halt>;

    /// Whether the work ran out of memory.
    fn is_out_of_memory(&self) -> bool {
        matches!(self.halt(), Some(Halt::OutOfMemory { .. }))
    }
}

impl MayHalt for Halt {
    fn halt(&self) -> Option<&Halt> {
        Some(self)
    }
}

/// Implements [`MayHalt`] for an enum with the variant `Halt`, and `From` for the errors that it wraps.
///
/// `Variant(Lower) { A, B }` wraps `Lower` in `Variant`, except that its `Halt`, `A` and `B` become
/// the variants of those names. So an error has one shape, whichever layers it has come through.
#[doc(hidden)]
#[macro_export]
macro_rules! layer_error {
    ($error:ty $(, $variant:ident($lower:ty) { $($lifted:ident),* })* $(,)?) => {
        impl $crate::MayHalt for $error {
            fn halt(&self) -> Option<&$crate::Halt> {
                if let Self::Halt(halt) = self { Some(halt) } else { None }
            }
        }

        $(impl From<$lower> for $error {
            fn from(error: $lower) -> Self {
                type Lower = $lower;
                match error {
                    Lower::Halt(halt) => Self::Halt(halt),
                    $(Lower::$lifted(inner) => Self::$lifted(inner),)*
                    own => Self::$variant(own),
                }
            }
        })*
    };
}

fn readable(bytes: usize) -> String {
    let units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    match units.iter().find(|(size, _)| bytes as f64 >= *size) {
        Some((size, unit)) => format!("{:.1} {unit}", bytes as f64 / size),
        None => format!("{bytes} bytes"),
    }
}
