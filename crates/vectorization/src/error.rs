//! What can go wrong in this layer.

use lamph_persistence::BarFault;
use lamph_runtime::Halt;

use crate::{MAX_FEATURES, MAX_VALUE};

/// An input that this crate refuses, or a computation that was halted. Indices count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the values that each variant's message names")]
pub enum Error {
    /// A bar has a NaN, or dies before its birth.
    #[error("bar {index} of diagram {diagram}: {fault}")]
    InvalidBar { diagram: usize, index: usize, fault: BarFault },
    /// A bar has a finite end beyond [`MAX_VALUE`].
    #[error(
        "bar {index} of diagram {diagram}: {value:e} is beyond ±{MAX_VALUE:e}; \
         use inf for a class that never dies"
    )]
    HugeValue { diagram: usize, index: usize, value: f64 },
    /// A name is not that of any summary, or of any rule for infinite bars.
    #[error("there is no {what} named {name:?}; choose from {}", known.join(", "))]
    UnknownName { what: &'static str, name: String, known: Vec<&'static str> },
    /// A parameter was given to a summary that does not have it.
    #[error("`{parameter}` does not apply to the {summary} summary; leave it out")]
    Unused { parameter: &'static str, summary: &'static str },
    /// There are too few samples, layers or cells.
    #[error("{setting} is {value}; it must be at least {least}")]
    TooFew { setting: &'static str, value: usize, least: usize },
    /// A vector would have more than [`MAX_FEATURES`] entries.
    #[error(
        "each vector would have {features} entries and the limit is {MAX_FEATURES}; \
         use fewer samples, layers or pixels"
    )]
    TooManyFeatures { features: u128 },
    /// A range is empty, reversed or not finite.
    #[error("the {setting} is ({low:?}, {high:?}); give two finite numbers, the lower first")]
    InvalidRange { setting: &'static str, low: f64, high: f64 },
    /// An image's persistence range ends at or below 0, where no bar is.
    #[error("the persistence range ends at {0:?}; bars have positive lengths, so end it above 0")]
    NoPositivePersistence(f64),
    /// An image's bandwidth is not positive and finite.
    #[error("the bandwidth is {0:?}; it must be positive and finite")]
    InvalidBandwidth(f64),
    /// A silhouette's power is negative or not finite.
    #[error("the power is {0:?}; it must be finite and at least 0")]
    InvalidPower(f64),
    /// Settings that are loaded or converted, and not fitted, leave a range or bandwidth open.
    #[error("a range or bandwidth of the saved vectorizer is missing; fit it again")]
    NotFitted,
    /// The slice for the vectors has the wrong length.
    #[error("the output has {found} entries; give one with {needed}")]
    OutputLength { found: usize, needed: usize },
    /// A slice of a bifiltration could not be built.
    #[error(transparent)]
    Filtration(lamph_filtrations::Error),
    /// The diagram of a slice could not be computed.
    #[error(transparent)]
    Persistence(lamph_persistence::Error),
    /// The work was cancelled, or ran out of memory.
    #[error(transparent)]
    Halt(#[from] Halt),
}

lamph_runtime::layer_error!(Error, Filtration(lamph_filtrations::Error) {}, Persistence(lamph_persistence::Error) { Filtration });

/// The one of `choices` that has this `name`.
pub(crate) fn by_name<T>(
    what: &'static str,
    name: &str,
    choices: impl IntoIterator<Item = T>,
    name_of: fn(&T) -> &'static str,
) -> Result<T, Error> {
    let mut known = Vec::new();
    for choice in choices {
        if name_of(&choice) == name {
            return Ok(choice);
        }
        known.push(name_of(&choice));
    }
    Err(Error::UnknownName { what, name: name.into(), known })
}
