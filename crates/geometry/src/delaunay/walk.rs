//! The vertices of a triangulation by their distance from one of them.
//!
//! The k-th nearest is joined by a Delaunay edge to the start or to a nearer one (Dickerson, Drysdale
//! and Sack, 1992). So a best-first search is exact, and takes time only for what it yields.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use lamph_runtime::{BudgetVec, Context, Halt};

use super::{Cell, Delaunay, Side, TRIANGULATION};

/// The neighbours of each vertex of a triangulation of the plane.
pub struct Stars {
    /// Where those of each vertex begin, and at last where they end.
    starts: BudgetVec<usize>,
    neighbours: BudgetVec<u32>,
}

impl Stars {
    /// From the triangles on so many vertices.
    ///
    /// # Errors
    ///
    /// If they do not fit in memory.
    pub fn new(vertices: usize, triangles: &[Cell<3>], context: &Context) -> Result<Self, Halt> {
        // The triangle across gives each edge the other way round, if there is one.
        let arrows = || {
            triangles.iter().flat_map(|triangle| {
                (0..3).flat_map(|slot| {
                    let [a, b] = triangle.edge(slot);
                    let back = (triangle.across[slot] == Side::OUTSIDE).then_some([b, a]);
                    [[a, b]].into_iter().chain(back)
                })
            })
        };
        let mut starts = BudgetVec::<usize>::zeroed(vertices + 1, TRIANGULATION, context)?;
        arrows().for_each(|[from, _]| starts[from as usize] += 1);
        for vertex in 0..vertices {
            starts[vertex + 1] += starts[vertex];
        }
        let mut neighbours = BudgetVec::zeroed(starts[vertices], TRIANGULATION, context)?;
        arrows().for_each(|[from, to]| {
            starts[from as usize] -= 1;
            neighbours[starts[from as usize]] = to;
        });
        Ok(Self { starts, neighbours })
    }

    /// The vertices that share an edge with this one.
    #[inline]
    pub fn of(&self, vertex: u32) -> &[u32] {
        &self.neighbours[self.starts[vertex as usize]..self.starts[vertex as usize + 1]]
    }
}

/// Room for one walk after another.
pub struct Walker<'a> {
    delaunay: &'a Delaunay,
    stars: &'a Stars,
    /// For each vertex, the latest walk that met it.
    marks: BudgetVec<u32>,
    walks: u32,
    /// The bits of a square, which ascend with it, and then the vertex.
    frontier: BinaryHeap<Reverse<u128>>,
}

impl<'a> Walker<'a> {
    /// For a triangulation and its stars.
    ///
    /// # Errors
    ///
    /// If it does not fit in memory.
    pub fn new(delaunay: &'a Delaunay, stars: &'a Stars, context: &Context) -> Result<Self, Halt> {
        let marks = BudgetVec::zeroed(delaunay.points().len(), TRIANGULATION, context)?;
        Ok(Self { delaunay, stars, marks, walks: 0, frontier: BinaryHeap::new() })
    }

    /// Every vertex with its [scaled square](Delaunay::square) from `start`, that one first, and then
    /// the nearest.
    #[inline]
    pub fn from(&mut self, start: u32) -> impl Iterator<Item = (u32, f64)> {
        self.walks += 1;
        self.marks[start as usize] = self.walks;
        self.frontier.clear();
        self.frontier.push(Reverse(start.into()));
        let mut last = None;
        std::iter::from_fn(move || {
            for &other in last.map_or(&[][..], |last| self.stars.of(last)) {
                if std::mem::replace(&mut self.marks[other as usize], self.walks) != self.walks {
                    let bits = self.delaunay.square([start, other]).to_bits();
                    self.frontier.push(Reverse(u128::from(bits) << 64 | u128::from(other)));
                }
            }
            let Reverse(key) = self.frontier.pop()?;
            last = Some(key as u32);
            Some((key as u32, f64::from_bits((key >> 64) as u64)))
        })
    }
}
