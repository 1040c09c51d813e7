//! Filtered complexes of any cells.

mod plain;

use std::collections::{BTreeMap, HashMap};

use lamph_filtrations::Filtration;
use lamph_runtime::{BudgetVec, Context, Purpose};

use crate::reduction::{self, Layers};
use crate::{Diagram, Error, Field, MAX_DIM};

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
/// Its diagram comes from the reduction of its boundary matrix, with clearing. For simplices, a
/// [`SimplicialComplex`](lamph_filtrations::SimplicialComplex) is smaller and finds the faces itself.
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

/// The simplices of one dimension, by their ascending vertices, each with the index of its cell.
type Layer = BTreeMap<Vec<u32>, usize>;

/// The bytes that listing a simplex takes: its cell, its faces and its entry in a [`Layer`].
fn simplex_bytes(dim: usize) -> usize {
    // A vector that doubles, and a node of a B-tree, may be about half empty.
    let places = 2 * (size_of::<ListedCell>() + size_of::<(Vec<u32>, usize)>());
    places + (dim + 1) * (size_of::<(usize, i32)>() + size_of::<u32>())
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
        reduction::diagram(
            &self.by_dimension(max_dim + 1, field, context)?,
            max_dim,
            field,
            context,
        )
    }

    /// The cells up to dimension `top`, checked to have cycles as their boundaries.
    fn by_dimension(&self, top: usize, field: Field, context: &Context) -> Result<Sorted, Error> {
        if self.len() >= u32::MAX as usize {
            return Err(crate::error::out_of_indices(&self.cells, CELLS).into());
        }
        let mut layers = Vec::from_fn(top + 1, |_| SortedLayer {
            values: BudgetVec::new(CELLS, context),
            ends: BudgetVec::new(CELLS, context),
            terms: BudgetVec::new(CELLS, context),
        });
        let mut places = BudgetVec::zeroed(self.len(), CELLS, context)?;
        let mut sum = BudgetVec::new(CELLS, context);
        for (index, cell) in self.cells.iter().enumerate().filter(|(_, cell)| cell.dim <= top) {
            context.check()?;
            sum.clear();
            for (face, outer) in cell.terms(field) {
                let inner = self.cells[face].terms(field);
                sum.extend(
                    inner.map(|(ridge, inner)| (ridge, field.add_product(0, outer, inner))),
                )?;
            }
            if collected(&mut sum, field).next().is_some() {
                return Err(Error::NotACycle { cell: index });
            }
            sum.clear();
            sum.extend(cell.terms(field))?;
            let layer = &mut layers[cell.dim];
            places[index] = layer.values.len() as u32;
            layer.values.push(cell.value)?;
            layer
                .terms
                .extend(collected(&mut sum, field).map(|(face, sum)| (places[face], sum)))?;
            layer.ends.push(layer.terms.len())?;
        }
        Ok(Sorted(layers))
    }
}

impl ListedCell {
    fn terms(&self, field: Field) -> impl Iterator<Item = (usize, u32)> {
        self.boundary.iter().map(move |&(face, incidence)| (face, field.reduce(incidence)))
    }
}

/// The sum of the coefficients of each cell, where that is not 0.
fn collected(terms: &mut [(usize, u32)], field: Field) -> impl Iterator<Item = (usize, u32)> {
    terms.sort_unstable();
    let add = move |sum, &(_, coefficient): &(usize, u32)| field.add_product(sum, 1, coefficient);
    let sums =
        terms.chunk_by(|a, b| a.0 == b.0).map(move |run| (run[0].0, run.iter().fold(0, add)));
    sums.filter(|&(_, sum)| sum != 0)
}

/// A [`Complex`] over one field, with its cells numbered within each dimension.
struct Sorted(Vec<SortedLayer>);

struct SortedLayer {
    values: BudgetVec<f64>,
    /// Where the `terms` of each cell's boundary end.
    ends: BudgetVec<usize>,
    terms: BudgetVec<(u32, u32)>,
}

impl Layers for Sorted {
    fn values(&self, dim: usize) -> &[f64] {
        &self.0[dim].values
    }

    fn boundary(&self, dim: usize, cell: usize, _: Field) -> impl Iterator<Item = (u32, u32)> {
        let SortedLayer { ends, terms, .. } = &self.0[dim];
        terms[cell.checked_sub(1).map_or(0, |before| ends[before])..ends[cell]].iter().copied()
    }
}
