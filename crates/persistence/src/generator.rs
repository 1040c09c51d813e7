//! Where in the input a bar comes from.

use serde::{Deserialize, Serialize};

use crate::Bar;

/// A bar, and where in the input it comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Generator {
    /// The bar.
    pub bar: Bar,
    /// The ascending vertices of the simplex whose value is the birth. In a flag filtration that is
    /// an edge, or in dimension 0 one vertex twice.
    pub birth: Vec<usize>,
    /// Likewise for the death, if the class dies.
    pub death: Option<Vec<usize>>,
    /// In dimension 1, the vertices in turn of a cycle through the birth edge, which exists from the
    /// birth and bounds nothing before the death. In a flag filtration it has the fewest edges of any,
    /// and in the alpha filtration it hugs the hole.
    ///
    /// For a cavity of the alpha filtration, the vertices that line it, ascending. Otherwise empty.
    pub cycle: Vec<usize>,
}

impl Generator {
    /// What one takes, with its three allocations, apart from a long cycle.
    #[doc(hidden)]
    pub const BYTES: usize = size_of::<Self>() + 3 * 48;

    /// Puts those of one dimension in the order of their bars, and equal bars in that of their births.
    #[doc(hidden)]
    pub fn sort(generators: &mut [Self]) {
        generators.sort_unstable_by(|x, y| {
            x.bar.longest_first(&y.bar).then_with(|| x.birth.cmp(&y.birth))
        });
    }

    /// Replaces each vertex `v` by `rows[v]`, for a filtration of a selection of rows.
    ///
    /// # Panics
    ///
    /// If `rows` is too short to have an entry for one of the vertices.
    pub fn renumber(&mut self, rows: &[usize]) {
        let renumber = |vertices: &mut [usize]| vertices.iter_mut().for_each(|v| *v = rows[*v]);
        renumber(&mut self.cycle);
        for simplex in [&mut self.birth].into_iter().chain(&mut self.death) {
            renumber(simplex);
            simplex.sort_unstable();
        }
    }
}
