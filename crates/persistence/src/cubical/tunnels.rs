//! H1 of a volume, by reducing the Morse boundaries of its critical squares.
//!
//! Edges that merged components have no row (compression), and squares that enclosed a void have no
//! column (clearing). A box has no homology, so what remains is a square matrix of full rank.
//!
//! This is the only dimension of an image that depends on the field: the rim of a Möbius band goes
//! twice round it, and so dies with the band over Z/2 alone.

use std::collections::BinaryHeap;

use lamph_runtime::{BudgetVec, Buffer, Context, Halt, Reservation};

use super::chains::{Chain, Chains, Term};
use super::elder::BATCH;
use super::flow::Flow;
use super::gradient::Gradient;
use super::lattice::Cell;
use super::{CELLS, both, order};
use crate::{Bar, Field};

/// The bars that `edges` start and `squares` end.
pub(super) fn tunnels(
    gradient: &Gradient,
    edges: &[Cell],
    squares: &[Cell],
    field: Field,
    context: &Context,
) -> Result<BudgetVec<Bar>, Halt> {
    let by_value = |cells| order::ascending(cells, |cell: &Cell| cell.value, context);
    let rank_edges = || {
        let order = by_value(edges)?;
        let mut rows = Buffer::<u32>::zeroed(edges.len(), CELLS, context)?;
        order.iter().zip(0..).for_each(|(&index, row)| rows[index as usize] = row);
        Ok((order, rows))
    };
    let ((edge_order, rows), mut flow) =
        both(gradient.lattice.len(), rank_edges, || Flow::new(gradient, context))?;
    let mut chains = Chains::new(field, context)?;
    for (edge, &row) in edges.iter().zip(rows.iter()) {
        context.check()?;
        flow.set(edge, chains.store(&[Term { row, bundle: Chain::ZERO, coefficient: 1 }])?);
    }
    let stage = context.stage("tracing boundaries", squares.len());
    let mut columns = Buffer::<Chain>::zeroed(squares.len(), CELLS, context)?;
    let trace = || {
        for (column, square) in columns.iter_mut().zip(squares) {
            *column = flow.boundary(square, &mut chains, context)?;
            stage.advance(1)?;
        }
        Ok(())
    };
    let ((), square_order) = both(squares.len(), trace, || by_value(squares))?;
    drop((flow, rows));

    let stage = context.stage("reducing", squares.len());
    let mut reduction = Reduction {
        chains,
        by_pivot: Buffer::zeroed(edges.len(), CELLS, context)?,
        working: BinaryHeap::new(),
        working_memory: context.reserve(0, CELLS)?,
        reduced: BudgetVec::new(CELLS, context),
    };
    let mut bars = BudgetVec::with_capacity(squares.len(), CELLS, context)?;
    // Columns come in no order of memory. Looked up a batch at a time, their cache misses overlap.
    let mut batch = Vec::new();
    let mut pairs = Vec::new();
    for indices in square_order.chunks(BATCH) {
        batch.extend(indices.iter().map(|&index| {
            let column = columns[index as usize];
            (index as usize, column, reduction.chains.terms(column).first().copied())
        }));
        for (index, column, first) in batch.drain(..) {
            pairs.extend(reduction.insert(column, first, context)?.map(|row| (row, index)));
        }
        bars.extend(pairs.drain(..).map(|(row, index)| {
            Bar::new(edges[edge_order[row] as usize].value, squares[index].value)
        }))?;
        stage.advance(indices.len())?;
    }
    bars.retain(|bar| bar.birth < bar.death);
    Ok(bars)
}

/// The standard column reduction. A column matters only up to a factor, so its sign is ignored.
struct Reduction {
    chains: Chains,
    /// For each row, the reduced column that starts with it, if any.
    by_pivot: Buffer<Chain>,
    /// The column being reduced, with like terms not yet collected.
    working: BinaryHeap<Term>,
    working_memory: Reservation,
    /// Scratch for a column that is about to be stored.
    reduced: BudgetVec<Term>,
}

impl Reduction {
    /// Reduces `column`, whose `first` term is given, by the earlier ones and returns its pivot.
    fn insert(
        &mut self,
        column: Chain,
        first: Option<Term>,
        context: &Context,
    ) -> Result<Option<usize>, Halt> {
        if let Some(first) = first
            && !first.is_bundle()
            && self.by_pivot[first.row as usize] == Chain::ZERO
        {
            self.by_pivot[first.row as usize] = column;
            return Ok(Some(first.row as usize));
        }
        let field = self.chains.field;
        self.add(column, 0, 1)?;
        while let Some(first) = self.pop() {
            context.check()?;
            let other = self.by_pivot[first.row as usize];
            if first.is_bundle() {
                self.add(first.bundle, 0, first.coefficient)?;
            } else if other != Chain::ZERO {
                let inverse = field.negative_inverse(self.chains.terms(other)[0].coefficient);
                self.add(other, 1, field.add_product(0, first.coefficient, inverse))?;
            } else {
                self.reduced.clear();
                self.reduced.push(first)?;
                while let Some(term) = self.pop() {
                    self.reduced.push(term)?;
                }
                self.by_pivot[first.row as usize] = self.chains.store(&self.reduced)?;
                return Ok(Some(first.row as usize));
            }
        }
        Ok(None)
    }

    /// Adds `factor` times the terms of `chain` after the first `skip`.
    fn add(&mut self, chain: Chain, skip: usize, factor: u32) -> Result<(), Halt> {
        let field = self.chains.field;
        let terms = &self.chains.terms(chain)[skip..];
        if self.working.capacity() - self.working.len() < terms.len() {
            let len = self.working.len();
            let capacity = (len + terms.len()).max(2 * self.working.capacity());
            self.working_memory.allocate(capacity * size_of::<Term>(), || {
                self.working.try_reserve_exact(capacity - len)
            })?;
        }
        for term in terms {
            self.working.push(term.times(factor, field));
        }
        Ok(())
    }

    /// Removes the first term of the working column.
    fn pop(&mut self) -> Option<Term> {
        loop {
            let mut first = self.working.pop()?;
            while let Some(like) = self.working.peek().filter(|next| next.rank() == first.rank()) {
                first.coefficient =
                    self.chains.field.add_product(first.coefficient, like.coefficient, 1);
                self.working.pop();
            }
            if first.coefficient != 0 {
                return Some(first);
            }
        }
    }
}
