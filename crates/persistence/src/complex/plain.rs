//! The textbook reduction of boundaries, with clearing (Chen and Kerber's twist). It is the reference
//! against which every faster algorithm is tested.

use std::collections::BTreeMap;

use lamph_runtime::{BudgetVec, Context};

use super::{CELLS, Complex};
use crate::{Bar, Diagram, Error, Field};

/// A column of the boundary matrix: coefficients by position in the filtration.
type Column = BTreeMap<usize, u32>;

fn add_multiple(
    column: &mut Column,
    factor: u32,
    terms: impl Iterator<Item = (usize, u32)>,
    field: Field,
) {
    for (row, coefficient) in terms {
        match field.add_product(column.get(&row).copied().unwrap_or(0), factor, coefficient) {
            0 => column.remove(&row),
            sum => column.insert(row, sum),
        };
    }
}

impl Complex {
    /// What [`diagram`](Self::diagram) gives for a valid complex, slowly.
    #[doc(hidden)]
    pub fn plain_diagram(
        &self,
        max_dim: usize,
        field: Field,
        context: &Context,
    ) -> Result<Diagram, Error> {
        // The sort is stable, so faces stay before the cells that they bound.
        let mut order = BudgetVec::collect(0..self.len(), CELLS, context)?;
        order.sort_by(|&a, &b| self.cells[a].value.total_cmp(&self.cells[b].value));
        let mut position = BudgetVec::zeroed(self.len(), CELLS, context)?;
        for (at, &cell) in order.iter().enumerate() {
            position[cell] = at;
        }
        let cell = |at: usize| &self.cells[order[at]];
        let boundary = |at| cell(at).terms(field).map(|(face, sign)| (position[face], sign));

        let stage = context.stage("reduction", order.len());
        let mut bars = Vec::from_fn(max_dim + 1, |_| BudgetVec::new(CELLS, context));
        // The terms of the reduced columns, and for each row those of the column that ends in it.
        let mut reduced = BudgetVec::<(usize, u32)>::new(CELLS, context);
        let mut by_pivot = BudgetVec::filled(self.len(), 0..0, CELLS, context)?;
        for dim in (0..=max_dim + 1).rev() {
            for at in (0..order.len()).filter(|&at| cell(at).dim == dim) {
                stage.advance(1)?;
                // Clearing: a cell that is the pivot of a higher column would reduce to zero.
                if !by_pivot[at].is_empty() {
                    continue;
                }
                let mut column = Column::new();
                add_multiple(&mut column, 1, boundary(at), field);
                while let Some((&pivot, &own)) = column.last_key_value()
                    && let other @ &[.., (_, last)] = &reduced[by_pivot[pivot].clone()]
                {
                    let factor = field.add_product(0, own, field.negative_inverse(last));
                    add_multiple(&mut column, factor, other.iter().copied(), field);
                    context.check()?;
                }
                if let Some((&pivot, _)) = column.last_key_value() {
                    bars[dim - 1].push(Bar::new(cell(pivot).value, cell(at).value))?;
                    by_pivot[pivot] = reduced.len()..reduced.len() + column.len();
                    reduced.extend(column)?;
                } else if dim <= max_dim {
                    bars[dim].push(Bar::new(cell(at).value, f64::INFINITY))?;
                }
            }
        }
        Ok(Diagram::from_valid(bars.into_iter().map(BudgetVec::into_vec).collect()))
    }
}
