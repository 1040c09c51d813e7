//! Triangles and tetrahedra, and how they are joined.

/// A facet as one cell has it: the cell, and the slot of the vertex opposite.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Side(u32);

impl Side {
    /// What lies across a facet of the convex hull. It is greater than every other side.
    pub const OUTSIDE: Self = Self(u32::MAX);

    pub(super) const MAX_CELLS: usize = Self::OUTSIDE.cell();

    /// The facet of `cell` that is opposite its vertex `slot`.
    #[inline(always)]
    pub const fn new(cell: usize, slot: usize) -> Self {
        Self((cell << 2 | slot) as u32)
    }

    /// The index of the cell. That of [`OUTSIDE`](Self::OUTSIDE) is beyond all.
    #[inline(always)]
    pub const fn cell(self) -> usize {
        self.0 as usize >> 2
    }

    /// The slot of the vertex opposite.
    #[inline(always)]
    pub const fn slot(self) -> usize {
        self.0 as usize & 3
    }
}

/// A simplex of the top dimension. All in one triangulation have the same orientation.
#[derive(Debug, Clone, Copy)]
pub struct Cell<const N: usize> {
    /// Its vertices.
    pub vertices: [u32; N],
    /// For each of them, the other side of the facet opposite.
    pub across: [Side; N],
}

impl<const N: usize> Cell<N> {
    #[inline(always)]
    pub(super) fn slot_of(&self, vertex: u32) -> Option<usize> {
        self.vertices.iter().position(|&own| own == vertex)
    }
}

impl Cell<3> {
    /// The ends of the edge opposite `slot`, in turn around the triangle.
    #[inline(always)]
    pub fn edge(&self, slot: usize) -> [u32; 2] {
        [self.vertices[(slot + 1) % 3], self.vertices[(slot + 2) % 3]]
    }
}
