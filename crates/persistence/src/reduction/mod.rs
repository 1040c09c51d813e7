//! The persistence of a complex whose cells are all listed: matrix reduction, with clearing.
//!
//! ```text
//! for each dimension d, from 0 up:
//!     for each d-cell, from the latest back, unless it killed a class of dimension d − 1:
//!         column = the (d + 1)-cells that it bounds
//!         while an earlier column has the same first cell: add a multiple of that column
//!         the bar ends at the first cell of the column, or never if it is empty
//! ```
//!
//! These are coboundaries (de Silva, Morozov and Vejdemo-Johansson, 2011), so that clearing (Chen and
//! Kerber, 2011) spares all the columns that would come to nothing, in the top dimension too. Where
//! each column or each row has at most two entries, the matrix is a [`graph`], and union-find takes the
//! place of the reduction. That holds for the edges, and for the top cells of a manifold, whose pairs
//! then remove rows from the matrix below them.

mod column;
mod cycles;
mod graph;
mod lining;
mod matrix;
mod reduce;

use lamph_filtrations::SimplicialComplex;
use lamph_geometry::internal::ordered;
use lamph_runtime::{BudgetVec, Context, Halt, Purpose, sort_by_key};

pub(crate) use self::cycles::generators;
use self::matrix::Matrix;
use crate::{Bar, Diagram, Error, Field, MAX_DIM};

const REDUCTION: Purpose =
    Purpose { what: "reducing the complex", remedy: "lower `max_dim`, or use a smaller input" };

/// No cell.
const NONE: u32 = u32::MAX;

/// A filtered complex, with its cells numbered within each dimension.
pub(crate) trait Layers {
    /// The value of each cell; none above the top dimension.
    fn values(&self, dim: usize) -> &[f64];

    /// The distinct faces of a cell of dimension 1 or more, with coefficients that are not 0.
    fn boundary(&self, dim: usize, cell: usize, field: Field) -> impl Iterator<Item = (u32, u32)>;
}

impl Layers for SimplicialComplex {
    fn values(&self, dim: usize) -> &[f64] {
        self.values(dim)
    }

    #[inline]
    fn boundary(&self, dim: usize, cell: usize, field: Field) -> impl Iterator<Item = (u32, u32)> {
        self.faces(dim, cell).iter().enumerate().map(move |(i, &face)| (face, field.sign(i)))
    }
}

/// The persistence diagram of a simplicial complex, in dimensions 0 to `max_dim`.
///
/// ```
/// use lamph_persistence::filtrations::SimplicialComplex;
/// use lamph_persistence::{Bar, Context, Field, complex_diagram};
///
/// let context = Context::default();
/// let vertices = [[0], [1], [2]].map(|vertex| (vertex.to_vec(), 0.0));
/// let edges = [[0, 1], [1, 2], [0, 2]].map(|edge| (edge.to_vec(), 1.0));
/// let all = vertices.into_iter().chain(edges).chain([(vec![0, 1, 2], 3.0)]);
/// let triangle = SimplicialComplex::new(all, &context)?;
/// assert_eq!(complex_diagram(&triangle, 1, Field::default(), &context)?[1], [Bar::new(1.0, 3.0)]);
/// # Ok::<(), lamph_persistence::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::MaxDim`] if `max_dim` is beyond [`MAX_DIM`], and [`Error::Halt`] if the work is cancelled
/// or does not fit in memory.
pub fn complex_diagram(
    complex: &SimplicialComplex,
    max_dim: usize,
    field: Field,
    context: &Context,
) -> Result<Diagram, Error> {
    diagram(complex, max_dim, field, context)
}

pub(crate) fn diagram(
    complex: &impl Layers,
    max_dim: usize,
    field: Field,
    context: &Context,
) -> Result<Diagram, Error> {
    let pairing = Pairing::new(complex, max_dim, field, context)?;
    let bars = |dim| {
        let bars = pairing.classes(dim).map(|class| class.bar);
        BudgetVec::collect(bars, REDUCTION, context).map(BudgetVec::into_vec)
    };
    Ok(Diagram::from_valid((0..=max_dim).map(bars).collect::<Result<_, _>>()?))
}

/// The cells of one dimension in the order in which they enter. A *rank* is a place in that order.
struct Ranked {
    /// The cell of each rank.
    cells: BudgetVec<u32>,
    /// The value of each rank.
    values: BudgetVec<f64>,
    /// The rank of each cell.
    ranks: BudgetVec<u32>,
    /// For each rank, that of the cell which kills the class that this one starts, or [`NONE`].
    killers: BudgetVec<u32>,
    /// For each rank, whether the cell kills a class.
    kills: BudgetVec<bool>,
}

impl Ranked {
    fn new(values: &[f64], context: &Context) -> Result<Self, Halt> {
        let keyed = values.iter().enumerate().map(|(cell, &value)| (ordered(value), cell as u32));
        let mut keyed = BudgetVec::collect(keyed, REDUCTION, context)?;
        sort_by_key(&mut keyed, |&(value, cell)| i128::from(value) << 32 | i128::from(cell));
        let cells = BudgetVec::collect(keyed.iter().map(|pair| pair.1), REDUCTION, context)?;
        drop(keyed);
        let values = cells.iter().map(|&cell| values[cell as usize]);
        let values = BudgetVec::collect(values, REDUCTION, context)?;
        let mut ranks = BudgetVec::zeroed(cells.len(), REDUCTION, context)?;
        (0..).zip(&cells).for_each(|(rank, &cell)| ranks[cell as usize] = rank);
        context.check()?;
        let killers = BudgetVec::filled(cells.len(), NONE, REDUCTION, context)?;
        Ok(Self {
            kills: BudgetVec::zeroed(cells.len(), REDUCTION, context)?,
            cells,
            values,
            ranks,
            killers,
        })
    }

    fn len(&self) -> usize {
        self.cells.len()
    }
}

/// A bar of positive length, and the ranks of the cells at its ends.
#[derive(Clone, Copy)]
struct Class {
    bar: Bar,
    birth: u32,
    /// [`NONE`] if it never dies.
    death: u32,
}

/// Which cell kills which.
struct Pairing<'a, L> {
    complex: &'a L,
    layers: Vec<Ranked>,
    field: Field,
    context: &'a Context,
}

impl<'a, L: Layers> Pairing<'a, L> {
    fn new(
        complex: &'a L,
        max_dim: usize,
        field: Field,
        context: &'a Context,
    ) -> Result<Self, Error> {
        if max_dim > MAX_DIM {
            return Err(Error::MaxDim(max_dim));
        }
        let stage =
            context.stage("sorting", (0..=max_dim + 1).map(|d| complex.values(d).len()).sum());
        let mut layers = Vec::new();
        for dim in 0..=max_dim + 1 {
            layers.push(Ranked::new(complex.values(dim), context)?);
            stage.advance(layers[dim].len())?;
        }
        let mut this = Self { complex, layers, field, context };
        let mut top = this.layers.iter().rposition(|layer| layer.len() > 0).unwrap_or(0);
        if top > 1 && this.pair_top_cells(top)? {
            top -= 1;
        }
        for dim in 0..top {
            if dim > 0 || !this.pair_edges()? {
                this.reduce_coboundaries(dim)?;
            }
        }
        Ok(this)
    }

    #[inline]
    fn pair(&mut self, dim: usize, birth: u32, death: u32) {
        self.layers[dim].killers[birth as usize] = death;
        self.layers[dim + 1].kills[death as usize] = true;
    }

    /// The ranks of the faces of the cell of a rank, with their coefficients.
    #[inline]
    fn boundary(&self, dim: usize, rank: u32) -> impl Iterator<Item = (u32, u32)> {
        let cell = self.layers[dim].cells[rank as usize] as usize;
        let ranks = &self.layers[dim - 1].ranks;
        let faces = self.complex.boundary(dim, cell, self.field);
        faces.map(|(face, coefficient)| (ranks[face as usize], coefficient))
    }

    fn reduce_coboundaries(&mut self, dim: usize) -> Result<(), Halt> {
        let [own, above] = [&self.layers[dim], &self.layers[dim + 1]];
        // A cell that starts a class is the pivot of no column, and has no say in which the others are.
        let mut rows = BudgetVec::filled(above.len(), NONE, REDUCTION, self.context)?;
        for (rank, (&cell, &killer)) in (0..).zip(above.cells.iter().zip(&above.killers)) {
            rows[cell as usize] = if killer == NONE { rank } else { NONE };
        }
        // Columns are numbered as the cells are stored, where the faces of one are usually close together.
        let entries = || {
            rows.iter().enumerate().filter(|&(_, &row)| row != NONE).flat_map(|(cell, &row)| {
                let faces = self.complex.boundary(dim + 1, cell, self.field);
                faces.map(move |(face, coefficient)| (face, row, coefficient))
            })
        };
        let matrix = Matrix::from_entries(own.len(), entries, self.field, self.context)?;
        drop(rows);
        let uncleared = (0..own.len() as u32).rev().filter(|&rank| !own.kills[rank as usize]);
        let uncleared = BudgetVec::collect(uncleared, REDUCTION, self.context)?;
        let columns = uncleared.iter().map(|&rank| own.cells[rank as usize]);
        let columns = BudgetVec::collect(columns, REDUCTION, self.context)?;
        let reduced = reduce::reduce(matrix, &columns, above.len(), self.context)?;
        for (&birth, &death) in uncleared.iter().zip(&reduced.pivots) {
            if death != NONE {
                self.pair(dim, birth, death);
            }
        }
        Ok(())
    }

    fn classes(&self, dim: usize) -> impl Iterator<Item = Class> {
        let value = |dim: usize, rank: u32| {
            self.layers[dim].values.get(rank as usize).copied().unwrap_or(f64::INFINITY)
        };
        let layer = &self.layers[dim];
        let starts = (0..).zip(&layer.killers).filter(|&(rank, _)| !layer.kills[rank as usize]);
        let classes = starts.map(move |(birth, &death)| Class {
            bar: Bar::new(value(dim, birth), value(dim + 1, death)),
            birth,
            death,
        });
        classes.filter(|class| class.bar.birth < class.bar.death)
    }
}
