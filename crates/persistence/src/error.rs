//! What can go wrong in this layer.

use lamph_runtime::{Halt, Purpose};

use crate::BarFault;

/// An input that this crate refuses, or a computation that was halted. Indices count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum Error {
    /// A pair of numbers is not a bar.
    #[error("bar {index} of dimension {dim}: {fault}")]
    InvalidBar { dim: usize, index: usize, fault: BarFault },
    /// The size of a field is not prime.
    #[error("the field, {0}, must be prime; choose one such as 2, 3 or 11")]
    NotPrime(u32),
    /// The text of a field is not a whole number that fits in 32 bits.
    #[error("the field, {0:?}, must be a prime below 2^32; choose one such as 2, 3 or 11")]
    FieldText(String),
    /// The dimension asked for is beyond [`MAX_DIM`](crate::MAX_DIM).
    #[error("max_dim = {0} is beyond the limit of {max}; 1 finds loops and 2 voids", max = crate::MAX_DIM)]
    MaxDim(usize),
    /// The dimension asked of [`PlanarRips`](crate::PlanarRips) is above 1.
    #[error("max_dim = {0} is beyond what planar Rips gives; use a flag filtration above 1")]
    PlanarDim(usize),
    /// The value of a cell is NaN or infinite.
    #[error("cell {cell} has the value {value}; give a finite one")]
    CellValue { cell: usize, value: f64 },
    /// A face is unknown, is not of one dimension less, or enters after its cell.
    #[error(
        "cell {cell} has the face {face}, which is not an earlier cell of one dimension less and no greater value; add faces before the cells that they bound"
    )]
    Face { cell: usize, face: usize },
    /// The boundary of a cell is not a cycle over the field.
    #[error("the boundary of cell {cell} has a boundary itself; check its faces and their signs")]
    NotACycle { cell: usize },
    /// The layer below refused its input.
    #[error(transparent)]
    Filtration(lamph_filtrations::Error),
    /// The work was cancelled, or ran out of memory.
    #[error(transparent)]
    Halt(#[from] Halt),
}

lamph_runtime::layer_error!(Error, Filtration(lamph_filtrations::Error) {});

/// The error for when there are more `items` than 32-bit indices can tell apart. That takes tens of
/// gigabytes, and the remedy is that for any job too large.
#[cold]
pub(crate) fn out_of_indices<T>(items: &[T], purpose: Purpose) -> Halt {
    Halt::OutOfMemory { purpose, needed: size_of_val(items), available: None }
}
