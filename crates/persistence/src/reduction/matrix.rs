//! Sparse columns over a field, stored end to end.

use lamph_runtime::{BudgetVec, Context, Halt};

use super::REDUCTION;
use crate::Field;

pub(super) struct Matrix {
    /// Where each column starts, and where the last one ends.
    starts: BudgetVec<usize>,
    /// The distinct rows of each column, in any order.
    rows: BudgetVec<u32>,
    /// The coefficient in each of those. Over Z/2 all are 1, and none is stored.
    coefficients: Option<BudgetVec<u32>>,
    pub(super) field: Field,
}

impl Matrix {
    /// `entries` gives (column, row, coefficient), and is called twice.
    pub(super) fn from_entries<I: Iterator<Item = (u32, u32, u32)>>(
        columns: usize,
        entries: impl Fn() -> I,
        field: Field,
        context: &Context,
    ) -> Result<Self, Halt> {
        let mut starts = BudgetVec::<usize>::zeroed(columns + 1, REDUCTION, context)?;
        entries().for_each(|(column, ..)| starts[column as usize] += 1);
        (0..columns).for_each(|column| starts[column + 1] += starts[column]);
        context.check()?;
        let zeros = || BudgetVec::zeroed(starts[columns], REDUCTION, context);
        let mut rows = zeros()?;
        let mut coefficients = (!field.is_binary()).then(zeros).transpose()?;
        // Each column is filled from its end, which leaves its start.
        entries().for_each(|(column, row, coefficient)| {
            let at = &mut starts[column as usize];
            *at -= 1;
            rows[*at] = row;
            if let Some(coefficients) = &mut coefficients {
                coefficients[*at] = coefficient;
            }
        });
        context.check()?;
        Ok(Self { starts, rows, coefficients, field })
    }

    #[inline]
    pub(super) fn rows(&self, column: u32) -> &[u32] {
        &self.rows[self.starts[column as usize]..self.starts[column as usize + 1]]
    }

    /// Those that go with the [`rows`](Self::rows), unless the field is Z/2.
    #[inline]
    pub(super) fn coefficients(&self, column: u32) -> Option<&[u32]> {
        let range = self.starts[column as usize]..self.starts[column as usize + 1];
        self.coefficients.as_ref().map(|all| &all[range])
    }

    /// Adds a column of (row, coefficient), and returns its index.
    pub(super) fn push(&mut self, entries: impl Iterator<Item = (u32, u32)>) -> Result<u32, Halt> {
        for (row, coefficient) in entries {
            self.rows.push(row)?;
            if let Some(coefficients) = &mut self.coefficients {
                coefficients.push(coefficient)?;
            }
        }
        let column = self.starts.len() - 1;
        if column >= super::NONE as usize {
            return Err(crate::error::out_of_indices(&self.starts, REDUCTION));
        }
        self.starts.push(self.rows.len())?;
        Ok(column as u32)
    }
}
