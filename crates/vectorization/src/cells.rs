//! The cells of a (birth, death) grid.

use lamph_persistence::Bar;

use crate::grid::Bins;

/// The cells of a [`Histogram`](crate::Histogram).
///
/// The cell of birth bin `i` and death bin `j` is entry `j * birth().count() + i`. A bar counts in
/// the cell that holds it, or the nearest if it is out of range, unless that cell's centre is on or
/// below the diagonal. Such a bar is too short for the grid and counts in the *diagonal cell*, the
/// last entry. The entries therefore add up to the number of bars.
#[derive(Debug, Clone, PartialEq)]
pub struct HistogramGrid {
    birth: Bins,
    death: Bins,
}

impl HistogramGrid {
    pub(crate) fn new(birth: Bins, death: Bins) -> Self {
        Self { birth, death }
    }

    /// The horizontal axis.
    pub fn birth(&self) -> &Bins {
        &self.birth
    }

    /// The vertical axis.
    pub fn death(&self) -> &Bins {
        &self.death
    }

    /// The index of the diagonal cell, which is the number of other cells.
    pub fn diagonal(&self) -> usize {
        self.birth.count() * self.death.count()
    }

    /// The bar to which those counted in entry `cell` are snapped. `None` for the diagonal cell,
    /// and for the cells on or below the diagonal, which are always empty.
    pub fn centre(&self, cell: usize) -> Option<Bar> {
        let i = cell % self.birth.count();
        let j = cell / self.birth.count();
        (cell < self.diagonal()).then(|| self.centre_above_diagonal(i, j))?
    }

    #[inline(always)]
    fn centre_above_diagonal(&self, i: usize, j: usize) -> Option<Bar> {
        let centre = Bar::new(self.birth.centre(i), self.death.centre(j));
        (centre.birth < centre.death).then_some(centre)
    }

    /// The entry in which `bar` counts.
    #[inline(always)]
    pub(crate) fn cell_of(&self, bar: &Bar) -> usize {
        let i = self.birth.nearest(bar.birth);
        let j = self.death.nearest(bar.death);
        let above = self.centre_above_diagonal(i, j).is_some();
        if above { j * self.birth.count() + i } else { self.diagonal() }
    }
}
