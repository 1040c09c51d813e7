//! What can go wrong in this layer.

use lamph_runtime::Halt;

use crate::Lambda;

/// An input that this crate refuses, or a computation that was halted.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names of the fields say what they are")]
pub enum Error {
    /// ψ is 0, or more than there are points.
    #[error(
        "psi = {psi} seeds cannot be drawn from {n} points; choose psi from 1 to {n}, or leave it to the default"
    )]
    Psi { psi: usize, n: usize },
    /// The number of partitions is 0, or more than [`Lambda::MAX_PARTITIONS`].
    #[error("partitions = {0} is out of range; choose from 1 to {max}", max = Lambda::MAX_PARTITIONS)]
    Partitions(usize),
    /// η is not positive.
    #[error("eta = {0} is not positive; give a positive number in units of 1/length, or inf")]
    Eta(f64),
    /// σ is not positive and finite.
    #[error("sigma = {0} is not a positive, finite length; give one, or leave it to the default")]
    Sigma(f64),
    /// The dissimilarity has this negative value.
    #[error("the entry {0} is negative, and a kernel needs distances; give entries of at least 0")]
    NegativeDistance(f64),
    /// A deserialized kernel is not one that fitting could have made.
    #[error("the stored kernel is damaged: {0}; fit it again")]
    Damaged(&'static str),
    /// The points or the dissimilarity were refused.
    #[error(transparent)]
    Geometry(lamph_geometry::Error),
    /// The work was cancelled, or ran out of memory.
    #[error(transparent)]
    Halt(#[from] Halt),
}

lamph_runtime::layer_error!(Error, Geometry(lamph_geometry::Error) {});
