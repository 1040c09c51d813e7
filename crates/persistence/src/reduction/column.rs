//! The column that is being reduced, as a tree of bits (Bauer, Kerber, Reininghaus and Wagner, 2017).
//!
//! The lowest level has a bit for each row, and each bit above says whether a word below is not 0. So
//! to change a row, or to find the first, takes a few words however long the column is.

use lamph_runtime::{BudgetVec, Context, Halt};

use super::REDUCTION;
use super::matrix::Matrix;
use crate::Field;

pub(super) struct Column {
    /// The rows first. The last level is one word.
    levels: Vec<BudgetVec<u64>>,
    /// The coefficient of every row; empty over Z/2.
    coefficients: BudgetVec<u32>,
    field: Field,
}

impl Column {
    pub(super) fn new(rows: usize, field: Field, context: &Context) -> Result<Self, Halt> {
        let above = |&words: &usize| (words > 1).then(|| words.div_ceil(64));
        let sizes = std::iter::successors(Some(rows.div_ceil(64).max(1)), above);
        let levels = sizes.map(|words| BudgetVec::zeroed(words, REDUCTION, context));
        let stored = if field.is_binary() { 0 } else { rows };
        let coefficients = BudgetVec::zeroed(stored, REDUCTION, context)?;
        Ok(Self { levels: levels.collect::<Result<_, _>>()?, coefficients, field })
    }

    #[inline(always)]
    fn toggle(&mut self, row: u32) {
        let mut at = row as usize;
        for level in &mut self.levels {
            let word = &mut level[at / 64];
            let bit = 1 << (at % 64);
            *word ^= bit;
            if *word & !bit != 0 {
                return;
            }
            at /= 64;
        }
    }

    /// The first row that is not 0.
    #[inline]
    pub(super) fn pivot(&self) -> Option<u32> {
        let descend = |at: usize, level: &BudgetVec<u64>| {
            (level[at] != 0).then(|| 64 * at + level[at].trailing_zeros() as usize)
        };
        self.levels.iter().rev().try_fold(0, descend).map(|row| row as u32)
    }

    /// Adds `factor` times a column of `matrix`.
    #[inline]
    pub(super) fn add(&mut self, matrix: &Matrix, column: u32, factor: u32) {
        let rows = matrix.rows(column);
        let Some(coefficients) = matrix.coefficients(column) else {
            return rows.iter().for_each(|&row| self.toggle(row));
        };
        for (&row, &coefficient) in rows.iter().zip(coefficients) {
            let old = self.coefficients[row as usize];
            let new = self.field.add_product(old, factor, coefficient);
            self.coefficients[row as usize] = new;
            if (old == 0) != (new == 0) {
                self.toggle(row);
            }
        }
    }

    /// Adds the multiple of a column of `matrix` that makes the row `pivot` 0. Both must have that row.
    #[inline]
    pub(super) fn cancel(&mut self, pivot: u32, matrix: &Matrix, column: u32) {
        let factor = matrix.coefficients(column).map_or(1, |coefficients| {
            let at = matrix.rows(column).iter().position(|&row| row == pivot);
            let inverse = self.field.negative_inverse(coefficients[at.expect("it has the pivot")]);
            self.field.add_product(0, self.coefficients[pivot as usize], inverse)
        });
        self.add(matrix, column, factor);
    }

    /// Removes the rows in turn, and gives each with its coefficient.
    pub(super) fn drain(&mut self) -> impl Iterator<Item = (u32, u32)> {
        std::iter::from_fn(|| {
            let row = self.pivot()?;
            self.toggle(row);
            Some((row, self.coefficients.get_mut(row as usize).map_or(1, std::mem::take)))
        })
    }
}
