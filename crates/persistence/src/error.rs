//! What can go wrong in this layer.

use lamph_runtime::Halt;

use crate::BarFault;

/// An input that this crate refuses, or a computation that was halted. Indices count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Error {
    #[error("bar {index} of dimension {dim}: {fault}")]
    InvalidBar { dim: usize, index: usize, fault: BarFault },
    #[error("the field, {0}, must be prime; choose one such as 2, 3 or 11")]
    NotPrime(u32),
    #[error("max_dim = {0} is beyond the limit of {max}; 1 finds loops and 2 voids", max = crate::MAX_DIM)]
    MaxDim(usize),
    #[error("cell {cell} has the value {value}; give a finite one")]
    CellValue { cell: usize, value: f64 },
    #[error(
        "cell {cell} has the face {face}, which is not an earlier cell of one dimension less and no greater value; add faces before the cells that they bound"
    )]
    Face { cell: usize, face: usize },
    #[error("the boundary of cell {cell} has a boundary itself; check its faces and their signs")]
    NotACycle { cell: usize },
    #[error(transparent)]
    Filtration(lamph_filtrations::Error),
    #[error(transparent)]
    Halt(#[from] Halt),
}

lamph_runtime::layer_error!(Error, Filtration(lamph_filtrations::Error) {});
