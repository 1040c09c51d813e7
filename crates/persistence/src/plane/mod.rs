//! H0 and H1 of points in a plane, for alpha and for Rips, by union-find alone.
//!
//! The Delaunay edges enter by length. Those that join two components are the spanning tree, and give
//! H0. Each of the others cuts a hole in two. Run backwards, they merge holes, and of two that merge,
//! the one that is filled sooner ends its bar there (Alexander duality):
//!
//! ```text
//! join the triangles across each edge that can start no loop; the groups are the *faces*
//! give each face the value at which it is filled, and the outside infinity
//! for each other edge off the tree, from the longest down:
//!     of the holes on its two sides, the lower has the bar (length of the edge, its value)
//!     join them
//! ```
//!
//! The filtrations differ only in their faces and values: see [`Rule`].

mod boxes;
mod cover;
mod flag;
mod generators;
mod rips;

use lamph_geometry::Delaunay;
use lamph_geometry::internal::{Cell, Cells, Side, enclosing_square};
use lamph_runtime::{BudgetVec, Context, Halt, Purpose, sort_by_key};

pub use self::flag::planar_loops;
pub use self::rips::PlanarRips;
use crate::union_find::root;
use crate::{Bar, Diagram, Error, MAX_DIM};

const PLANE: Purpose = Purpose { what: "computing persistence", remedy: "subsample the points" };

#[derive(Clone, Copy)]
pub(crate) enum Rule<'a> {
    /// An acute triangle is filled at the diameter of its circle, and any other with its longest edge.
    Alpha,
    /// See [`rips`].
    Rips,
    /// An edge has this value in place of its square, and a triangle is filled with its last edge.
    Flag(&'a (dyn Fn([u32; 2]) -> f64 + Sync)),
}

/// An edge, with the square of its length. All values here are scaled squares.
#[derive(Clone, Copy, Default)]
struct Edge {
    square: f64,
    /// The lower first.
    ends: [u32; 2],
}

impl Edge {
    #[inline(always)]
    fn new(delaunay: &Delaunay, [a, b]: [u32; 2]) -> Self {
        Self { square: delaunay.square([a, b]), ends: [a.min(b), a.max(b)] }
    }

    /// Its place in the order in which edges enter. Squares are not negative, so their bits ascend.
    #[inline(always)]
    fn rank(self) -> u128 {
        u128::from(self.square.to_bits()) << 64
            | u128::from(self.ends[0]) << 32
            | u128::from(self.ends[1])
    }

    #[inline(always)]
    fn later(self, other: Self) -> Self {
        std::cmp::max_by_key(self, other, |edge| edge.rank())
    }
}

/// A Delaunay edge, and the triangles on either side of it.
#[derive(Clone, Copy)]
struct Wall {
    edge: Edge,
    sides: [Side; 2],
}

/// A bar of H1.
#[derive(Clone, Copy)]
struct Loop {
    /// The edge of its birth, as the triangle within the hole has it.
    side: Side,
    birth: f64,
    death: f64,
    /// The triangle that stands for the face that is filled last.
    face: u32,
}

/// The triangles in groups, with one more for the outside.
struct Faces {
    parents: BudgetVec<u32>,
    /// The value at which the group of each root is filled. The root is the member that has it.
    values: BudgetVec<f64>,
}

impl Faces {
    /// The root of the group of a triangle, or of the outside.
    #[inline(always)]
    fn root(&mut self, side: Side) -> u32 {
        let outside = self.parents.len() - 1;
        root(&mut self.parents, side.cell().min(outside) as u32)
    }

    /// Joins the groups on two sides. Returns the one that is filled sooner: its side, and its root.
    #[inline(always)]
    fn join(&mut self, sides: [Side; 2]) -> (Side, u32) {
        let roots = sides.map(|side| self.root(side));
        let sooner = usize::from(self.values[roots[1] as usize] < self.values[roots[0] as usize]);
        self.parents[roots[sooner] as usize] = roots[1 - sooner];
        (sides[sooner], roots[sooner])
    }
}

/// The persistence of one cloud.
pub(crate) struct Plane<'a> {
    delaunay: &'a Delaunay,
    triangles: &'a [Cell<3>],
    rule: Rule<'a>,
    max_dim: usize,
    /// The edges of the spanning tree, ascending.
    tree: BudgetVec<Edge>,
    loops: BudgetVec<Loop>,
    /// For Rips, each face and the edge with which it is filled, ascending.
    fillings: BudgetVec<(u32, Edge)>,
    context: &'a Context,
}

impl<'a> Plane<'a> {
    /// The points must span at most two dimensions.
    pub(crate) fn new(
        delaunay: &'a Delaunay,
        rule: Rule<'a>,
        max_dim: usize,
        context: &'a Context,
    ) -> Result<Self, Error> {
        if max_dim > MAX_DIM {
            return Err(Error::MaxDim(max_dim));
        }
        let n = delaunay.points().len();
        let mut this = Self {
            delaunay,
            triangles: &[],
            rule,
            max_dim,
            tree: BudgetVec::with_capacity(n - 1, PLANE, context)?,
            loops: BudgetVec::new(PLANE, context),
            fillings: BudgetVec::new(PLANE, context),
            context,
        };
        match delaunay.cells() {
            Cells::Triangles(triangles) => {
                this.triangles = triangles;
                this.persist()?;
            }
            Cells::Path => {
                this.tree.extend((1..n as u32).map(|end| Edge::new(delaunay, [end - 1, end])))?;
                sort_by_key(&mut this.tree, |edge| edge.rank());
            }
            Cells::Tetrahedra(_) => unreachable!("the caller has checked the dimension"),
        }
        Ok(this)
    }

    fn persist(&mut self) -> Result<(), Halt> {
        let stage = self.context.stage("persistence", 4);
        let (mut faces, mut walls) = self.subdivide()?;
        stage.advance(1)?;
        sort_by_key(&mut walls, |wall| wall.edge.rank());
        stage.advance(1)?;
        self.take_tree(&mut walls)?;
        stage.advance(1)?;
        if self.max_dim == 0 {
            return Ok(());
        }
        if matches!(self.rule, Rule::Rips) {
            self.fillings = self.fill_by_rips(&mut faces, &mut walls)?;
        }
        self.loops.reserve(walls.len())?;
        for wall in walls.iter().rev() {
            let (side, face) = faces.join(wall.sides);
            let [birth, death] = [wall.edge.square, faces.values[face as usize]];
            let bar = self.bar(birth, death);
            if bar.birth < bar.death {
                self.loops.push(Loop { side, birth, death, face })?;
            }
        }
        stage.advance(1)
    }

    #[inline(always)]
    fn edge(&self, ends: [u32; 2]) -> Edge {
        let edge = Edge::new(self.delaunay, ends);
        match self.rule {
            Rule::Alpha | Rule::Rips => edge,
            Rule::Flag(value) => Edge { square: value(ends), ..edge },
        }
    }

    #[inline(always)]
    fn edges_of(&self, triangle: &Cell<3>) -> [Edge; 3] {
        [0, 1, 2].map(|slot| self.edge(triangle.edge(slot)))
    }

    /// Joins each triangle that is filled by its longest edge to the one beyond that edge, which can
    /// neither be in the tree nor start a loop. Returns the groups, and the edges that are left.
    fn subdivide(&self) -> Result<(Faces, BudgetVec<Wall>), Halt> {
        const NO_SLOT: u8 = 3;
        let count = self.triangles.len();
        let mut values = BudgetVec::with_capacity(count + 1, PLANE, self.context)?;
        let mut open_slots = BudgetVec::with_capacity(count, PLANE, self.context)?;
        for triangle in self.triangles {
            let edges = self.edges_of(triangle);
            let slot = (0..3).max_by_key(|&slot| edges[slot].rank()).unwrap_or(0);
            let longest = edges[slot].square;
            let value = match self.rule {
                Rule::Alpha => enclosing_square::<3>(|i, j| edges[3 - i - j].square, longest),
                Rule::Rips | Rule::Flag(_) => longest,
            };
            values.push(value)?;
            open_slots.push(if value == longest { slot as u8 } else { NO_SLOT })?;
        }
        values.push(f64::INFINITY)?;
        self.context.check()?;
        let parents = BudgetVec::collect(0..count as u32 + 1, PLANE, self.context)?;
        let mut faces = Faces { parents, values };
        // By Euler's formula. Each open slot takes away an edge, or half of one.
        let edges = self.delaunay.points().len() + count - 1;
        let open = open_slots.iter().filter(|&&slot| slot != NO_SLOT).count();
        let mut walls = BudgetVec::with_capacity(edges - open / 2, PLANE, self.context)?;
        let is_open = |side: Side| open_slots.get(side.cell()) == Some(&(side.slot() as u8));
        for (index, triangle) in self.triangles.iter().enumerate() {
            for (slot, &other) in triangle.across.iter().enumerate() {
                let sides = [Side::new(index, slot), other];
                if other < sides[0] {
                    continue;
                } else if sides.into_iter().any(is_open) {
                    faces.join(sides);
                } else {
                    walls.push(Wall { edge: self.edge(triangle.edge(slot)), sides })?;
                }
            }
        }
        Ok((faces, walls))
    }

    /// Moves the edges of the spanning tree out of the ascending `walls`, by Kruskal's algorithm.
    fn take_tree(&mut self, walls: &mut BudgetVec<Wall>) -> Result<(), Halt> {
        let n = self.delaunay.points().len() as u32;
        let mut parents = BudgetVec::collect(0..n, PLANE, self.context)?;
        self.tree.edit(0, |tree| {
            walls.retain(|wall| {
                let [a, b] = wall.edge.ends.map(|end| root(&mut parents, end));
                if a != b {
                    parents[a.max(b) as usize] = a.min(b);
                    tree.push(wall.edge);
                }
                a == b
            });
        })
    }

    fn bar(&self, birth: f64, death: f64) -> Bar {
        match self.rule {
            Rule::Alpha | Rule::Rips => {
                Bar::new(self.delaunay.length(birth), self.delaunay.length(death))
            }
            Rule::Flag(_) => Bar::new(birth, death),
        }
    }

    pub(crate) fn diagram(&self) -> Result<Diagram, Halt> {
        let deaths =
            [f64::INFINITY].into_iter().chain(self.tree.iter().rev().map(|edge| edge.square));
        let components = deaths.map(|death| self.bar(0.0, death));
        let loops = self.loops.iter().map(|one| self.bar(one.birth, one.death));
        let mut dimensions = vec![
            BudgetVec::collect(components, PLANE, self.context)?.into_vec(),
            BudgetVec::collect(loops, PLANE, self.context)?.into_vec(),
        ];
        dimensions.resize(self.max_dim + 1, Vec::new());
        Ok(Diagram::from_valid(dimensions))
    }
}
