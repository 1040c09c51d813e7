//! A box of vertices with values, and the cubical cells between them.

use bytemuck::{Pod, Zeroable};
use lamph_filtrations::{Image, LevelSets, Pixels};
use lamph_runtime::{Buffer, Context, Halt, grain};
use rayon::prelude::*;

use super::CELLS;

/// The axes along which a cell extends, one bit each: 0 for a vertex, 7 for a cube.
pub(super) type Axes = usize;

/// The cell that extends from the vertex `anchor` one step up each of its `axes`.
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Cell {
    pub(super) value: f64,
    pub(super) anchor: u32,
    pub(super) axes: u32,
}

/// Vertices enter in order of value and then of index. A cell enters with the last of its vertices.
pub(super) struct Lattice {
    dim: usize,
    /// Vertices along each axis, the fastest first; 1 beyond `dim`.
    sides: [usize; 3],
    /// For each [`Axes`], the step in index from an anchor to the opposite corner.
    diagonals: [usize; 8],
}

impl Lattice {
    /// The lattice and its values, which have enough slack to read the corners of a whole word of
    /// anchors without a test.
    ///
    /// Axes of one pixel are dropped. Top cells are negated, and get a border that enters first.
    pub(super) fn new(image: &Image, context: &Context) -> Result<(Self, Buffer<f64>), Halt> {
        let dual = image.pixels() == Pixels::TopCells;
        let negated = dual != (image.level_sets() == LevelSets::Superlevel);
        let mut inner = [1; 3];
        let mut dim = 0;
        for &side in image.shape().iter().rev().filter(|&&side| side > 1) {
            inner[dim] = side;
            dim += 1;
        }
        let dim = dim.max(1);
        let border = [0, 1, 2].map(|axis| usize::from(dual && axis < dim));
        let sides = [0, 1, 2].map(|axis| inner[axis] + 2 * border[axis]);
        let strides = [1, sides[0], sides[0] * sides[1]];
        let diagonals = std::array::from_fn(|axes| each_axis(axes).map(|a| strides[a]).sum());
        let len: usize = sides.iter().product();

        let slack = 64 + diagonals[(1 << dim) - 1];
        let mut values = Buffer::zeroed(len + slack, CELLS, context)?;
        let sign = if negated { -1.0 } else { 1.0 };
        let rows = values[..len].par_chunks_exact_mut(sides[0]).enumerate();
        rows.with_min_len(grain(sides[0])).try_for_each(|(index, row)| {
            let y = (index % sides[1]).wrapping_sub(border[1]);
            let z = (index / sides[1]).wrapping_sub(border[2]);
            if y < inner[1] && z < inner[2] {
                let pixels = &image.values()[(z * inner[1] + y) * inner[0]..][..inner[0]];
                (row[0], row[sides[0] - 1]) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
                // Adding zero turns -0 into 0, so that equal values have equal bits.
                row[border[0]..].iter_mut().zip(pixels).for_each(|(v, p)| *v = sign * p + 0.0);
            } else {
                row.fill(f64::NEG_INFINITY);
            }
            context.check()
        })?;
        Ok((Self { dim, sides, diagonals }, values))
    }

    pub(super) fn dim(&self) -> usize {
        self.dim
    }

    pub(super) fn sides(&self) -> [usize; 3] {
        self.sides
    }

    /// The number of vertices.
    pub(super) fn len(&self) -> usize {
        self.sides.iter().product()
    }

    /// The axes of a top cell.
    pub(super) fn all_axes(&self) -> Axes {
        (1 << self.dim) - 1
    }

    #[inline(always)]
    pub(super) fn stride(&self, axis: usize) -> usize {
        self.diagonals[1 << axis]
    }

    /// The step in index from the anchor of a cell to the opposite corner.
    pub(super) fn diagonal(&self, axes: Axes) -> usize {
        self.diagonals[axes]
    }

    /// The steps in index from the anchor of a cell to each of its `N` vertices, the anchor first.
    ///
    /// A vertex lies one step up each of a subset of the cell's axes. Subtracting `axes` and masking
    /// is to add one with the bits outside `axes` set, so that the carry skips them. That counts
    /// through the subsets, and from the whole set it wraps to the empty one.
    #[inline(always)]
    pub(super) fn corners<const N: usize>(&self, axes: Axes) -> [usize; N] {
        let mut subset = axes;
        std::array::from_fn(|_| {
            subset = subset.wrapping_sub(axes) & axes;
            self.diagonals[subset]
        })
    }
}

#[inline(always)]
pub(super) fn each_axis(axes: Axes) -> impl Iterator<Item = usize> {
    (0..3).filter(move |axis| axes >> axis & 1 == 1)
}
