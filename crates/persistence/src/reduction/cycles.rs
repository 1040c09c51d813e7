//! The simplices behind each bar of the alpha filtration in space, and its cycle.
//!
//! Once the pairs are known, only the boundaries of the simplices that kill need to be reduced (Čufar
//! and Virk, 2023). Such a column grows outwards from its simplex until all of it exists at the birth,
//! so it is a cycle that hugs the hole, and that bounds from the death on.

use lamph_filtrations::SimplicialComplex;
use lamph_geometry::Delaunay;
use lamph_runtime::{BudgetVec, Context, Halt};

use super::lining::Linings;
use super::matrix::Matrix;
use super::reduce::{Reduced, reduce};
use super::{Class, NONE, Pairing, REDUCTION};
use crate::paths::Search;
use crate::{Error, Field, Generator};

/// For each dimension, the generators of the bars of the alpha filtration in their order.
pub(crate) fn generators(
    delaunay: &Delaunay,
    max_dim: usize,
    context: &Context,
) -> Result<Vec<Vec<Generator>>, Error> {
    let complex = SimplicialComplex::alpha(delaunay, context)?;
    let pairing = Pairing::new(&complex, max_dim, Field::default(), context)?;
    Ok((0..=max_dim).map(|dim| pairing.generators(dim, delaunay)).collect::<Result<_, _>>()?)
}

impl Pairing<'_, SimplicialComplex> {
    fn generators(&self, dim: usize, delaunay: &Delaunay) -> Result<Vec<Generator>, Halt> {
        let mut classes = BudgetVec::collect(self.classes(dim), REDUCTION, self.context)?;
        let mut memory = self.context.reserve_each(classes.len(), Generator::BYTES, REDUCTION)?;
        let cell = |dim: usize, rank: u32| self.layers[dim].cells[rank as usize] as usize;
        // In the order of their simplices, one class finds in the cache what the last one read.
        classes.sort_by_cached_key(|class| cell(dim, class.birth));
        let reduced = (dim > 0).then(|| self.reduce_boundaries(dim + 1)).transpose()?;
        let mut loops = (dim == 1).then(|| Loops::new(self)).transpose()?;
        let linings = (dim == 2).then(|| Linings::new(self.complex, delaunay, self.context));
        let mut linings = linings.transpose()?;
        let stage = self.context.stage("cycles", classes.len());
        let generator = |&Class { bar, birth, death }: &Class| {
            let mut cycle = Vec::new();
            if let Some(reduced) = reduced.as_ref().filter(|_| death != NONE) {
                let rows = reduced.rows(self.reversed(dim, birth)).iter();
                let simplices = rows.map(|&row| cell(dim, self.reversed(dim, row)));
                if let Some(loops) = &mut loops {
                    cycle = loops.tighten(birth, simplices)?;
                } else if let Some(linings) = &mut linings {
                    cycle = linings.rows(bar.birth, simplices)?;
                }
            }
            memory.grow(size_of_val(&cycle[..]))?;
            stage.advance(1)?;
            let vertices = |dim, rank| self.complex.vertices(dim, cell(dim, rank));
            let death = (death != NONE).then(|| vertices(dim + 1, death));
            Ok(Generator { bar, birth: vertices(dim, birth), death, cycle })
        };
        let mut found = classes.iter().map(generator).collect::<Result<Vec<_>, Halt>>()?;
        Generator::sort(&mut found);
        Ok(found)
    }

    /// Rows count from the latest simplex, so that it is the pivot.
    fn reversed(&self, dim: usize, rank: u32) -> u32 {
        self.layers[dim].len() as u32 - 1 - rank
    }

    fn reduce_boundaries(&self, dim: usize) -> Result<Reduced, Halt> {
        let layer = &self.layers[dim];
        let columns = (0..layer.len() as u32).filter(|&rank| layer.kills[rank as usize]);
        let columns = BudgetVec::collect(columns, REDUCTION, self.context)?;
        let entries = || {
            columns.iter().flat_map(|&rank| {
                self.boundary(dim, rank)
                    .map(move |(face, one)| (rank, self.reversed(dim - 1, face), one))
            })
        };
        let matrix = Matrix::from_entries(layer.len(), entries, self.field, self.context)?;
        reduce(matrix, &columns, self.layers[dim - 1].len(), self.context)
    }
}

/// Turns the edges of a reduced column into one simple cycle.
struct Loops<'a> {
    pairing: &'a Pairing<'a, SimplicialComplex>,
    /// For each vertex, the ranks of its edges.
    stars: Matrix,
    /// For each vertex, the birth of the latest cycle that it was on.
    marks: BudgetVec<u32>,
    search: Search,
}

impl<'a> Loops<'a> {
    fn new(pairing: &'a Pairing<'a, SimplicialComplex>) -> Result<Self, Halt> {
        let Pairing { complex, context, .. } = *pairing;
        let n = pairing.layers[0].len();
        let entries = || {
            let edges = pairing.layers[1].ranks.iter().enumerate();
            edges
                .flat_map(|(edge, &rank)| complex.faces(1, edge).iter().map(move |&v| (v, rank, 1)))
        };
        let stars = Matrix::from_entries(n, entries, pairing.field, context)?;
        let marks = BudgetVec::filled(n, NONE, REDUCTION, context)?;
        Ok(Self { pairing, stars, marks, search: Search::new(n, context)? })
    }

    /// The cycle with the fewest edges through the edge `birth`, among the vertices of these edges.
    fn tighten(
        &mut self,
        birth: u32,
        edges: impl Iterator<Item = usize>,
    ) -> Result<Vec<usize>, Halt> {
        let Pairing { complex, context, layers, .. } = self.pairing;
        for &vertex in edges.flat_map(|edge| complex.faces(1, edge)) {
            self.marks[vertex as usize] = birth;
        }
        let ends = |rank: u32| {
            let ends = complex.faces(1, layers[1].cells[rank as usize] as usize);
            [ends[0], ends[1]]
        };
        let neighbours = |vertex: u32, visit: &mut dyn FnMut(u32)| {
            let earlier = self.stars.rows(vertex).iter().filter(|&&rank| rank < birth);
            let others = earlier.map(|&rank| ends(rank)).map(|[a, b]| a ^ b ^ vertex);
            others.filter(|&other| self.marks[other as usize] == birth).for_each(visit);
        };
        let mut cycle = self.search.shortest_path(ends(birth), neighbours, context)?;
        cycle.iter_mut().for_each(|vertex| *vertex = complex.vertices(0, *vertex)[0]);
        Ok(cycle)
    }
}
