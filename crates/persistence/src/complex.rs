//! Explicit filtered complexes, and the reduction of their boundary matrices.

use std::collections::{BTreeMap, HashMap};

use lamph_filtrations::Filtration;
use lamph_runtime::{Context, Purpose};

use crate::{Bar, Diagram, Error, Field, MAX_DIM};

const CELLS: Purpose =
    Purpose { what: "the explicit complex", remedy: "set a threshold, or lower max_dim" };

#[derive(Debug, Clone, PartialEq)]
struct Cell {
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
    cells: Vec<Cell>,
}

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
    /// Adds a cell and returns its index. Its boundary lists earlier cells with their incidence
    /// numbers; cells need not come in order of value.
    pub fn push(
        &mut self,
        dim: usize,
        value: f64,
        boundary: impl IntoIterator<Item = (usize, i32)>,
    ) -> Result<usize, Error> {
        let (cell, boundary) = (self.cells.len(), Vec::from_iter(boundary));
        if !value.is_finite() {
            return Err(Error::CellValue { cell, value });
        }
        let fits = |face: &Cell| dim.checked_sub(1) == Some(face.dim) && face.value <= value;
        if let Some(&(face, _)) =
            boundary.iter().find(|(face, _)| !self.cells.get(*face).is_some_and(fits))
        {
            return Err(Error::Face { cell, face });
        }
        self.cells.push(Cell { dim, value: value + 0.0, boundary });
        Ok(cell)
    }

    /// Lists the simplices of a flag filtration up to dimension `top`. Homology in dimension d needs
    /// those of dimension d + 1.
    pub fn from_flag(
        filtration: &Filtration,
        top: usize,
        context: &Context,
    ) -> Result<Self, Error> {
        let mut memory = context.reserve(0, CELLS)?;
        let mut above = vec![Vec::new(); filtration.vertices().len()];
        let mut values = HashMap::new();
        for edge in filtration.edges(context)?.iter() {
            above[edge.b as usize].push(edge.a);
            values.insert((edge.b, edge.a), edge.value);
        }
        let (mut complex, mut layer) = (Self::default(), BTreeMap::new());
        for (vertex, &value) in (0..).zip(filtration.vertices()) {
            if value <= filtration.threshold() {
                layer.insert(vec![vertex], complex.push(0, value, [])?);
            }
        }
        for dim in 1..=top.min(above.len()) {
            let mut next = BTreeMap::new();
            for (simplex, &index) in &layer {
                context.check()?;
                for &vertex in &above[simplex[dim - 1] as usize] {
                    let latest =
                        |latest: f64, &other| Some(latest.max(*values.get(&(other, vertex))?));
                    let Some(value) = simplex.iter().try_fold(complex.cells[index].value, latest)
                    else {
                        continue;
                    };
                    memory.grow(256 + 48 * dim)?;
                    let coface = [simplex.as_slice(), &[vertex]].concat();
                    let face = |i: usize| {
                        (layer[&[&coface[..i], &coface[i + 1..]].concat()], 1 - i as i32 % 2 * 2)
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
        let mut order: Vec<usize> = (0..self.cells.len()).collect();
        order.sort_by(|&a, &b| self.cells[a].value.total_cmp(&self.cells[b].value));
        let mut position = vec![0; order.len()];
        order.iter().enumerate().for_each(|(at, &cell)| position[cell] = at);
        let cell = |at: usize| &self.cells[order[at]];
        let boundary =
            |at| cell(at).boundary.iter().map(|&(face, sign)| (position[face], field.reduce(sign)));

        let mut memory = context.reserve(0, CELLS)?;
        let stage = context.stage("reduction", order.len());
        let mut bars = vec![Vec::new(); max_dim + 1];
        let mut by_pivot: HashMap<usize, Column> = HashMap::new();
        for dim in (0..=max_dim + 1).rev() {
            for at in (0..order.len()).filter(|&at| cell(at).dim == dim) {
                stage.advance(1)?;
                let mut column = Column::new();
                boundary(at).for_each(|(face, sign)| {
                    add_multiple(&mut column, sign, boundary(face), field)
                });
                if !column.is_empty() {
                    return Err(Error::NotACycle { cell: order[at] });
                }
                // Clearing: a cell that is the pivot of a higher column would reduce to zero.
                if by_pivot.contains_key(&at) {
                    continue;
                }
                add_multiple(&mut column, 1, boundary(at), field);
                while let Some((pivot, &own)) = column.last_key_value()
                    && let Some(other) = by_pivot.get(pivot)
                {
                    let factor = field.add_product(0, own, field.negative_inverse(other[pivot]));
                    add_multiple(
                        &mut column,
                        factor,
                        other.iter().map(|(&row, &c)| (row, c)),
                        field,
                    );
                    context.check()?;
                }
                if let Some((&pivot, _)) = column.last_key_value() {
                    bars[dim - 1].push(Bar::new(cell(pivot).value, cell(at).value));
                    memory.grow(192 + 24 * column.len())?;
                    by_pivot.insert(pivot, column);
                } else if dim <= max_dim {
                    bars[dim].push(Bar::new(cell(at).value, f64::INFINITY));
                }
            }
        }
        Ok(Diagram::from_valid(bars))
    }
}
