//! Bowyer and Watson's insertion, for triangles (`N` = 3) and tetrahedra (`N` = 4) alike.
//!
//! ```text
//! for each point p:
//!     walk from the newest cell to one that holds p
//!     remove the cells whose circumspheres hold p: they form a cavity that p sees whole
//!     join p to each facet of the cavity's wall
//! ```
//!
//! Each facet of the convex hull has a cell with a vertex at infinity, whose sphere is the half-space
//! beyond the facet, so a point outside is no special case.
//!
//! A point *on* a sphere counts as outside it. That is a symbolic perturbation: each point is lifted
//! off the paraboloid by infinitely more than those before it. So cospherical points get one of their
//! triangulations, the walk ends, and no cell is flat.

use lamph_runtime::{BudgetVec, Context, Halt};

use super::predicates::{in_sphere, orientation};
use super::ridges::Ridges;
use super::{Cell, Point, Side, TRIANGULATION};

const INFINITE: u32 = u32::MAX;

/// The slot of the `k`-th vertex of the facet opposite `slot`. In this order, the facet's vertices and
/// then the opposite one have the orientation of the cell.
#[inline(always)]
pub(super) fn facet_slot<const N: usize>(slot: usize, k: usize) -> usize {
    if N == 3 { (slot + 1 + k) % 3 } else { k ^ (3 - slot) }
}

/// A cell that is about to be made.
#[derive(Clone, Copy)]
struct Planned<const N: usize> {
    /// A facet of the wall, and last the new vertex.
    vertices: [u32; N],
    /// The other side of that facet.
    beyond: Side,
    /// Its index, once it has one.
    cell: u32,
}

struct Mesh<'a, const N: usize> {
    points: &'a [Point],
    /// All have a positive orientation. Those in `free` are not part of the mesh.
    cells: BudgetVec<Cell<N>>,
    /// For each cell: twice the latest vertex that was tested against it, plus 1 if that is inside.
    verdicts: BudgetVec<u32>,
    free: BudgetVec<u32>,
    wall: BudgetVec<Planned<N>>,
    ridges: Ridges,
    newest: usize,
}

/// The Delaunay cells of distinct points. `first` is any simplex of them that is not flat, and
/// `order` has the other vertices, and may have those too.
pub(super) fn triangulate<const N: usize>(
    points: &[Point],
    first: [u32; N],
    order: &[u32],
    context: &Context,
) -> Result<BudgetVec<Cell<N>>, Halt> {
    /// Points between reports of progress.
    const BATCH: usize = 1024;
    let mut mesh = Mesh::new(points, first, context)?;
    let stage = context.stage("triangulation", order.len());
    for batch in order.chunks(BATCH) {
        for &vertex in batch.iter().filter(|vertex| !first.contains(vertex)) {
            mesh.dig(vertex, mesh.locate(&points[vertex as usize]))?;
            mesh.fill()?;
            context.check()?;
        }
        stage.advance(batch.len())?;
    }
    Ok(mesh.finish())
}

impl<'a, const N: usize> Mesh<'a, N> {
    fn new(points: &'a [Point], mut first: [u32; N], context: &Context) -> Result<Self, Halt> {
        // Exact in the plane. Random points in space have 6.8 cells each.
        let expected = points.len() * if N == 3 { 2 } else { 7 };
        let mut mesh = Self {
            points,
            cells: BudgetVec::with_capacity(expected, TRIANGULATION, context)?,
            verdicts: BudgetVec::with_capacity(expected, TRIANGULATION, context)?,
            free: BudgetVec::new(TRIANGULATION, context),
            wall: BudgetVec::new(TRIANGULATION, context),
            ridges: Ridges::new(context),
            newest: 0,
        };
        if orientation(mesh.corners(first)) < 0.0 {
            first.swap(0, 1);
        }
        mesh.cells.push(Cell { vertices: first, across: [Side::OUTSIDE; N] })?;
        mesh.verdicts.push(u32::MAX)?;
        for slot in 0..N {
            let mut vertices = Self::with_apex(&first, slot, INFINITE);
            vertices.swap(0, 1);
            mesh.wall.push(Planned { vertices, beyond: Side::new(0, slot), cell: 0 })?;
        }
        mesh.fill()?;
        Ok(mesh)
    }

    #[inline(always)]
    fn corners(&self, vertices: [u32; N]) -> [&'a Point; N] {
        vertices.map(|vertex| &self.points[vertex as usize])
    }

    /// The facet opposite `slot`, and then `apex`.
    #[inline(always)]
    fn with_apex(vertices: &[u32; N], slot: usize, apex: u32) -> [u32; N] {
        std::array::from_fn(|k| if k < N - 1 { vertices[facet_slot::<N>(slot, k)] } else { apex })
    }

    /// Positive if `point` is on the same side of the facet opposite `slot` as the cell is.
    #[inline(always)]
    fn side_of(&self, cell: &Cell<N>, slot: usize, point: &Point) -> f64 {
        let corner = |k| &self.points[cell.vertices[facet_slot::<N>(slot, k)] as usize];
        orientation::<N>(std::array::from_fn(|k| if k < N - 1 { corner(k) } else { point }))
    }

    #[inline(always)]
    fn is_in_conflict(&self, cell: &Cell<N>, point: &Point) -> bool {
        match cell.vertices.contains(&INFINITE) {
            true => self.is_beyond_hull(cell, point),
            false => in_sphere(self.corners(cell.vertices), point),
        }
    }

    /// In the plane of a facet of the hull, its circumcircle decides, and the cell within shares that.
    fn is_beyond_hull(&self, cell: &Cell<N>, point: &Point) -> bool {
        let slot = cell.slot_of(INFINITE).expect("the cell is infinite");
        let side = self.side_of(cell, slot, point);
        let within = &self.cells[cell.across[slot].cell()];
        side > 0.0 || side == 0.0 && in_sphere(self.corners(within.vertices), point)
    }

    /// A cell in conflict with `point`.
    #[inline]
    fn locate(&self, point: &Point) -> usize {
        let mut at = self.newest;
        if let Some(slot) = self.cells[at].slot_of(INFINITE) {
            if self.is_beyond_hull(&self.cells[at], point) {
                return at;
            }
            at = self.cells[at].across[slot].cell();
        }
        let mut entry = N;
        loop {
            let cell = &self.cells[at];
            if cell.vertices.contains(&INFINITE) {
                return at;
            }
            let is_exit = |&slot: &usize| slot != entry && self.side_of(cell, slot, point) < 0.0;
            let Some(exit) = (0..N).find(is_exit) else { return at };
            at = cell.across[exit].cell();
            entry = cell.across[exit].slot();
        }
    }

    /// Frees the cavity of `vertex`, which has the cell `start`, and plans a cell on each facet of it.
    #[inline]
    fn dig(&mut self, vertex: u32, start: usize) -> Result<(), Halt> {
        let point = &self.points[vertex as usize];
        let mut next = self.free.len();
        self.verdicts[start] = 2 * vertex + 1;
        self.free.push(start as u32)?;
        while let Some(&at) = self.free.get(next) {
            next += 1;
            let cell = self.cells[at as usize];
            for (slot, beyond) in cell.across.into_iter().enumerate() {
                let other = beyond.cell();
                if self.verdicts[other] / 2 != vertex {
                    let is_inside = self.is_in_conflict(&self.cells[other], point);
                    self.verdicts[other] = 2 * vertex + u32::from(is_inside);
                    if is_inside {
                        self.free.push(other as u32)?;
                    }
                }
                if self.verdicts[other].is_multiple_of(2) {
                    let vertices = Self::with_apex(&cell.vertices, slot, vertex);
                    self.wall.push(Planned { vertices, beyond, cell: 0 })?;
                }
            }
        }
        Ok(())
    }

    /// Makes the planned cells, and joins them to the wall and to each other.
    #[inline]
    fn fill(&mut self) -> Result<(), Halt> {
        self.ridges.start(self.wall.len() * (N - 1))?;
        for planned in self.wall.iter_mut() {
            let cell = Cell { vertices: planned.vertices, across: [planned.beyond; N] };
            planned.cell = match self.free.pop() {
                Some(free) => free,
                None if self.cells.len() >= Side::MAX_CELLS => {
                    let needed = size_of_val(&self.cells[..]);
                    let purpose = TRIANGULATION;
                    return Err(Halt::OutOfMemory { purpose, needed, available: None });
                }
                None => {
                    self.cells.push(cell)?;
                    self.verdicts.push(u32::MAX)?;
                    self.cells.len() as u32 - 1
                }
            };
            let at = planned.cell as usize;
            self.cells[at] = cell;
            self.cells[planned.beyond.cell()].across[planned.beyond.slot()] = Side::new(at, N - 1);
            for slot in 0..N - 1 {
                self.ridges.insert(Self::ridge(&cell.vertices, slot), Side::new(at, slot));
            }
            self.newest = at;
        }
        for planned in self.wall.iter() {
            for slot in 0..N - 1 {
                let [from, to] = Self::ridge(&planned.vertices, slot);
                self.cells[planned.cell as usize].across[slot] = self.ridges.get([to, from]);
            }
        }
        self.wall.clear();
        Ok(())
    }

    /// Two vertices that tell the facet opposite `slot` from the others around the new vertex. The
    /// cell on its other side has them the other way round.
    #[inline(always)]
    fn ridge(vertices: &[u32; N], slot: usize) -> [u32; 2] {
        [vertices[(slot + 1) % 3], vertices[(slot + 2) % 3]]
    }

    /// The finite cells alone.
    fn finish(mut self) -> BudgetVec<Cell<N>> {
        for &free in self.free.iter() {
            self.cells[free as usize].vertices[0] = INFINITE;
        }
        let is_finite = |cell: &Cell<N>| !cell.vertices.contains(&INFINITE);
        let mut places = self.verdicts;
        let mut kept = 0;
        for (place, cell) in places.iter_mut().zip(&self.cells) {
            *place = if is_finite(cell) { kept } else { INFINITE };
            kept += u32::from(is_finite(cell));
        }
        self.cells.retain(is_finite);
        for side in self.cells.iter_mut().flat_map(|cell| &mut cell.across) {
            *side = match places[side.cell()] {
                INFINITE => Side::OUTSIDE,
                place => Side::new(place as usize, side.slot()),
            };
        }
        self.cells
    }
}
