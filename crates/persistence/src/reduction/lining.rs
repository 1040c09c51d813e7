//! The points that line a cavity of the alpha filtration.
//!
//! The cycle of a cavity does not have them all. On a curved wall, four neighbours make a flat
//! tetrahedron that enters early, and hides one of them from the inside. Its circumsphere is empty and
//! reaches into the cavity, so the hidden point faces the cavity just as the others do.

use lamph_filtrations::SimplicialComplex;
use lamph_geometry::Delaunay;
use lamph_geometry::internal::{Cell, Cells, circumsphere};
use lamph_runtime::{BudgetVec, Context, Halt};

use super::{NONE, REDUCTION};

pub(super) struct Linings<'a> {
    complex: &'a SimplicialComplex,
    delaunay: &'a Delaunay,
    /// They are numbered as in the complex.
    tetrahedra: &'a [Cell<4>],
    /// For each triangle, the tetrahedra on its two sides.
    cofaces: BudgetVec<[u32; 2]>,
    /// For each tetrahedron, the latest cavity that took it.
    marks: BudgetVec<u32>,
    cavities: u32,
    context: &'a Context,
}

impl<'a> Linings<'a> {
    pub(super) fn new(
        complex: &'a SimplicialComplex,
        delaunay: &'a Delaunay,
        context: &'a Context,
    ) -> Result<Self, Halt> {
        let tetrahedra = match delaunay.cells() {
            Cells::Tetrahedra(cells) => &cells[..],
            Cells::Triangles(_) | Cells::Path => &[],
        };
        let mut cofaces =
            BudgetVec::filled(complex.values(2).len(), [NONE; 2], REDUCTION, context)?;
        for cell in 0..tetrahedra.len() {
            for &face in complex.faces(3, cell) {
                cofaces[face as usize] = [cell as u32, cofaces[face as usize][0]];
            }
        }
        let marks = BudgetVec::zeroed(tetrahedra.len(), REDUCTION, context)?;
        Ok(Self { complex, delaunay, tetrahedra, cofaces, marks, cavities: 0, context })
    }

    /// The rows that line the cavity which these triangles close at `birth`, ascending.
    pub(super) fn rows(
        &mut self,
        birth: f64,
        cycle: impl Iterator<Item = usize>,
    ) -> Result<Vec<usize>, Halt> {
        self.cavities += 1;
        let mut triangles = BudgetVec::collect(cycle, REDUCTION, self.context)?;
        let mut rows = BudgetVec::new(REDUCTION, self.context);
        while let Some(triangle) = triangles.edit(0, Vec::pop)? {
            rows.extend(self.complex.vertices(2, triangle))?;
            for cell in self.cofaces[triangle].into_iter().filter(|&cell| cell != NONE) {
                let cell = cell as usize;
                if self.marks[cell] != self.cavities && self.hides(cell, triangle, birth) {
                    self.marks[cell] = self.cavities;
                    triangles.extend(self.complex.faces(3, cell).iter().map(|&f| f as usize))?;
                }
            }
        }
        rows.sort_unstable();
        let mut rows = rows.into_vec();
        rows.dedup();
        rows.shrink_to_fit();
        Ok(rows)
    }

    /// Whether a tetrahedron has entered by `birth`, and yet has a wider circumsphere, whose centre is
    /// beyond its `triangle`.
    fn hides(&self, cell: usize, triangle: usize, birth: f64) -> bool {
        if self.complex.values(3)[cell] > birth {
            return false;
        }
        let mut vertices = self.tetrahedra[cell].vertices;
        vertices.sort_unstable();
        let (weights, square) =
            circumsphere::<4>(|i, j| self.delaunay.square([vertices[i], vertices[j]]));
        let is_beyond = |(&face, weight)| face as usize == triangle && weight < 0.0;
        self.delaunay.length(square) > birth
            && self.complex.faces(3, cell).iter().zip(weights).any(is_beyond)
    }
}
