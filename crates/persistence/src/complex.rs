//! Explicit filtered complexes, and the reduction of their boundary matrices.

use std::collections::{BTreeMap, HashMap};

use lamph_filtrations::Filtration;
use lamph_runtime::{BudgetVec, Context, Purpose};

use crate::{Bar, Diagram, Error, Field, MAX_DIM};

const CELLS: Purpose =
    Purpose { what: "the explicit complex", remedy: "set a `threshold`, or lower `max_dim`" };

#[derive(Debug, Clone, PartialEq)]
struct ListedCell {
    dim: usize,
    value: f64,
    boundary: Vec<(usize, i32)>,
}

/// A filtered cell complex, with every cell and its boundary listed.
///
/// Its diagram comes from the standard reduction with clearing (Chen and Kerber's twist). That
/// suits any complex, and is the reference against which the faster algorithms are tested.
///
/// ```
/// use lamph_persistence::geometry::Context;
/// use lamph_persistence::{Bar, Complex, Field};
///
/// // The projective plane: a disc whose rim runs twice round a loop.
/// let mut plane = Complex::default();
/// plane.push(0, 0.0, [])?;
/// let circle = plane.push(1, 1.0, [])?;
/// plane.push(2, 2.0, [(circle, 2)])?;
/// let diagram = plane.diagram(1, Field::new(3)?, &Context::default())?;
/// assert_eq!(diagram[1], [Bar::new(1.0, 2.0)]);
/// # Ok::<(), lamph_persistence::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Complex {
    cells: Vec<ListedCell>,
}

/// A column of the boundary matrix: coefficients by position in the filtration.
type Column = BTreeMap<usize, u32>;

/// The simplices of one dimension, by their ascending vertices, each with the index of its cell.
type Layer = BTreeMap<Vec<u32>, usize>;

/// The bytes that listing a simplex takes: its cell, its faces and its entry in a [`Layer`].
fn simplex_bytes(dim: usize) -> usize {
    // A vector that doubles, and a node of a B-tree, may be about half empty.
    let places = 2 * (size_of::<ListedCell>() + size_of::<(Vec<u32>, usize)>());
    places + (dim + 1) * (size_of::<(usize, i32)>() + size_of::<u32>())
}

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
    /// The number of cells, of all dimensions.
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Adds a cell and returns its index. Its boundary lists earlier cells with their incidence
    /// numbers; cells need not come in order of value.
    ///
    /// # Errors
    ///
    /// [`Error::CellValue`] if `value` is not finite, and [`Error::Face`] if a face is not an earlier
    /// cell of one dimension less and no greater value.
    pub fn push(
        &mut self,
        dim: usize,
        value: f64,
        boundary: impl IntoIterator<Item = (usize, i32)>,
    ) -> Result<usize, Error> {
        let cell = self.cells.len();
        let boundary = Vec::from_iter(boundary);
        if !value.is_finite() {
            return Err(Error::CellValue { cell, value });
        }
        let fits = |face: &ListedCell| dim.checked_sub(1) == Some(face.dim) && face.value <= value;
        if let Some(&(face, _)) =
            boundary.iter().find(|(face, _)| !self.cells.get(*face).is_some_and(fits))
        {
            return Err(Error::Face { cell, face });
        }
        self.cells.push(ListedCell { dim, value: value + 0.0, boundary });
        Ok(cell)
    }

    /// Lists the simplices of a flag filtration up to dimension `top`. Homology in dimension d needs
    /// those of dimension d + 1.
    ///
    /// # Errors
    ///
    /// [`Error::Halt`], if the work is cancelled or does not fit in memory.
    pub fn from_flag(
        filtration: &Filtration,
        top: usize,
        context: &Context,
    ) -> Result<Self, Error> {
        let edges = filtration.edges(context)?;
        // The vertices, and each edge in `above` and `values`, take no more than as many cells.
        let mut memory = context.reserve_each(
            filtration.vertices().len() + edges.len(),
            simplex_bytes(0),
            CELLS,
        )?;
        let mut above = vec![Vec::new(); filtration.vertices().len()];
        let mut values = HashMap::new();
        for edge in edges.iter() {
            above[edge.b as usize].push(edge.a);
            values.insert((edge.b, edge.a), edge.value);
        }
        let mut complex = Self::default();
        let mut layer = Layer::new();
        for (vertex, &value) in (0..).zip(filtration.vertices()) {
            if value <= filtration.threshold() {
                layer.insert(vec![vertex], complex.push(0, value, [])?);
            }
        }
        for dim in 1..=top.min(above.len()) {
            let mut next = Layer::new();
            for (simplex, &index) in &layer {
                context.check()?;
                for &vertex in &above[simplex[dim - 1] as usize] {
                    let latest =
                        |latest: f64, &other| Some(latest.max(*values.get(&(other, vertex))?));
                    let Some(value) = simplex.iter().try_fold(complex.cells[index].value, latest)
                    else {
                        continue;
                    };
                    memory.grow(simplex_bytes(dim))?;
                    let coface = [simplex.as_slice(), &[vertex]].concat();
                    let face = |i: usize| {
                        let sign = if i.is_multiple_of(2) { 1 } else { -1 };
                        (layer[&[&coface[..i], &coface[i + 1..]].concat()], sign)
                    };
                    let index = complex.push(dim, value, (0..=dim).map(face))?;
                    next.insert(coface, index);
                }
            }
            layer = next;
        }
        Ok(complex)
    }

    /// The persistence diagram in dimensions 0 to `max_dim`.
    ///
    /// # Errors
    ///
    /// [`Error::NotACycle`] if a boundary has a boundary itself, [`Error::MaxDim`] if `max_dim` is
    /// beyond [`MAX_DIM`], and [`Error::Halt`] if the work is cancelled or does not fit in memory.
    pub fn diagram(
        &self,
        max_dim: usize,
        field: Field,
        context: &Context,
    ) -> Result<Diagram, Error> {
        if max_dim > MAX_DIM {
            return Err(Error::MaxDim(max_dim));
        }
        // The sort is stable, so faces stay before the cells that they bound.
        let mut order = BudgetVec::collect(0..self.len(), CELLS, context)?;
        order.sort_by(|&a, &b| self.cells[a].value.total_cmp(&self.cells[b].value));
        let mut position = BudgetVec::zeroed(self.len(), CELLS, context)?;
        for (at, &cell) in order.iter().enumerate() {
            position[cell] = at;
        }
        let cell = |at: usize| &self.cells[order[at]];
        let boundary =
            |at| cell(at).boundary.iter().map(|&(face, sign)| (position[face], field.reduce(sign)));

        let stage = context.stage("reduction", order.len());
        let mut bars = Vec::from_fn(max_dim + 1, |_| BudgetVec::new(CELLS, context));
        // The terms of the reduced columns, and for each row those of the column that ends in it.
        let mut reduced = BudgetVec::<(usize, u32)>::new(CELLS, context);
        let mut by_pivot = BudgetVec::filled(self.len(), 0..0, CELLS, context)?;
        for dim in (0..=max_dim + 1).rev() {
            for at in (0..order.len()).filter(|&at| cell(at).dim == dim) {
                stage.advance(1)?;
                let mut column = Column::new();
                for (face, sign) in boundary(at) {
                    add_multiple(&mut column, sign, boundary(face), field);
                }
                if !column.is_empty() {
                    return Err(Error::NotACycle { cell: order[at] });
                }
                // Clearing: a cell that is the pivot of a higher column would reduce to zero.
                if !by_pivot[at].is_empty() {
                    continue;
                }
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
