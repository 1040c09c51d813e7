//! What can go wrong in this layer.

use lamph_persistence::BarFault;
use lamph_runtime::Halt;

use crate::{MAX_FEATURES, MAX_VALUE};

/// An input that this crate refuses, or a computation that was halted. Indices count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Error {
    #[error("bar {index} of diagram {diagram}: {fault}")]
    InvalidBar { diagram: usize, index: usize, fault: BarFault },
    #[error(
        "bar {index} of diagram {diagram}: {value:e} is beyond ±{MAX_VALUE:e}; \
         use inf for a class that never dies"
    )]
    HugeValue { diagram: usize, index: usize, value: f64 },
    #[error("{setting} is {value}; it must be at least {least}")]
    TooFew { setting: &'static str, value: usize, least: usize },
    #[error(
        "each vector would have {features} entries and the limit is {MAX_FEATURES}; \
         use fewer samples, layers or pixels"
    )]
    TooManyFeatures { features: u128 },
    #[error("the {setting} is ({low:?}, {high:?}); give two finite numbers, the lower first")]
    InvalidRange { setting: &'static str, low: f64, high: f64 },
    #[error("the persistence range ends at {0:?}; bars have positive lengths, so end it above 0")]
    NoPositivePersistence(f64),
    #[error("the bandwidth is {0:?}; it must be positive and finite")]
    InvalidBandwidth(f64),
    #[error("the power is {0:?}; it must be finite and at least 0")]
    InvalidPower(f64),
    #[error("a range or bandwidth of the saved vectorizer is missing; fit it again")]
    NotFitted,
    #[error("the output has {found} entries; give one with {needed}")]
    OutputLength { found: usize, needed: usize },
    #[error(transparent)]
    Filtration(lamph_filtrations::Error),
    #[error(transparent)]
    Persistence(lamph_persistence::Error),
    #[error(transparent)]
    Halt(#[from] Halt),
}

lamph_runtime::layer_error!(Error, Filtration(lamph_filtrations::Error) {}, Persistence(lamph_persistence::Error) { Filtration });
