//! The standard reduction of a matrix, in which the pivot of a column is its first row.

use lamph_runtime::{BudgetVec, Context, Halt};

use super::column::Column;
use super::matrix::Matrix;
use super::{NONE, REDUCTION};

pub(super) struct Reduced {
    /// The pivot of each column that was reduced, in their order; [`NONE`] if it came to nothing.
    pub(super) pivots: BudgetVec<u32>,
    /// The columns as they were given, and then those that had to be changed.
    matrix: Matrix,
    /// For each row, the reduced column in `matrix` whose pivot it is, or [`NONE`].
    owners: BudgetVec<u32>,
}

impl Reduced {
    /// The rows of the reduced column that has this pivot.
    pub(super) fn rows(&self, pivot: u32) -> &[u32] {
        self.matrix.rows(self.owners[pivot as usize])
    }
}

/// Reduces the given `columns` in turn, each by those before it.
pub(super) fn reduce(
    mut matrix: Matrix,
    columns: &[u32],
    rows: usize,
    context: &Context,
) -> Result<Reduced, Halt> {
    /// Columns between reports of progress.
    const BATCH: usize = 1024;
    // In a loop of their own, with nothing to wait for, these reads from all over the matrix overlap.
    let first_row = |&column: &u32| matrix.rows(column).iter().copied().min().unwrap_or(NONE);
    let mut pivots = BudgetVec::collect(columns.iter().map(first_row), REDUCTION, context)?;
    let mut owners = BudgetVec::filled(rows, NONE, REDUCTION, context)?;
    let mut working = Column::new(rows, matrix.field, context)?;
    let stage = context.stage("reduction", columns.len());
    for (columns, pivots) in columns.chunks(BATCH).zip(pivots.chunks_mut(BATCH)) {
        for (&column, pivot) in columns.iter().zip(pivots).filter(|(_, pivot)| **pivot != NONE) {
            // Most columns are reduced as they stand, and are never copied.
            if owners[*pivot as usize] == NONE {
                owners[*pivot as usize] = column;
                continue;
            }
            working.add(&matrix, column, 1);
            while let Some(&owner) = owners.get(*pivot as usize).filter(|&&owner| owner != NONE) {
                working.cancel(*pivot, &matrix, owner);
                *pivot = working.pivot().unwrap_or(NONE);
                context.check()?;
            }
            if *pivot != NONE {
                owners[*pivot as usize] = matrix.push(working.drain())?;
            }
        }
        stage.advance(columns.len())?;
    }
    Ok(Reduced { pivots, matrix, owners })
}
