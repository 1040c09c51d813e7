//! Rips H0 and H1 of points in the plane, with no table of edges.
//!
//! Three facts carry it.
//!
//! 1. The loops of a planar Rips complex are the holes that its triangles leave uncovered (Chambers,
//!    de Silva, Erickson and Ghrist, 2010).
//! 2. A loop is born only at an edge of the relative neighbourhood graph: one whose *lune*, the points
//!    nearer to both its ends, is empty. Each face of that graph is filled by triangles of its own
//!    vertices (Edelsbrunner and Tan, 1993; Clémot, Digne and Tierny, 2025).
//! 3. Rips and Čech have the same edges, and no edge enters a void between the balls. So a hole lasts
//!    just as long as one of the voids in it is uncovered, and each void has at its deepest the centre
//!    of a Delaunay triangle that is not obtuse.
//!
//! So a face is filled when the last of those centres is covered. That takes the place of the
//! quadratic search for its min-max triangulation.

use lamph_geometry::internal::Side;
use lamph_geometry::{Delaunay, PointCloud};
use lamph_runtime::{BudgetVec, Context, Halt, grain, sort_by_key};
use rayon::prelude::*;

use super::boxes::{Bounds, BoxTree};
use super::cover::{Centre, Cover, Lid};
use super::{Edge, Faces, PLANE, Plane, Rule, Wall};
use crate::{Diagram, Error, Generator};

/// The Rips filtration of points in the plane, whose H0 and H1 take about n log n time and linear memory.
///
/// They are those of [`diagram`](crate::diagram()), over every field.
///
/// ```
/// use lamph_persistence::geometry::PointCloud;
/// use lamph_persistence::{Bar, Context, PlanarRips};
///
/// let context = Context::default();
/// let lattice = PointCloud::from_rows((0..90_000).map(|i| [3 * (i % 300), 4 * (i / 300)].map(f64::from)))?;
/// let rips = PlanarRips::new(&lattice, &context)?.expect("the points are in the plane");
/// assert_eq!(rips.diagram(1, &context)?[1], vec![Bar::new(4.0, 5.0); 299 * 299]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct PlanarRips(Delaunay);

impl PlanarRips {
    /// The highest dimension that it can compute.
    pub const MAX_DIM: usize = 1;

    /// `None` if the points vary in more than two coordinates, or if one that is not 0 is under about
    /// 1e-101 of the largest, which is beyond the exact predicates.
    ///
    /// # Errors
    ///
    /// [`Error::Halt`], if the work is cancelled or does not fit in memory.
    pub fn new(points: &PointCloud, context: &Context) -> Result<Option<Self>, Error> {
        if points.varying_axes().nth(2).is_some() {
            return Ok(None);
        }
        let delaunay = Delaunay::new(points, context).map_err(lamph_filtrations::Error::from)?;
        Ok((!delaunay.is_rounded()).then_some(Self(delaunay)))
    }

    fn persist<'a>(&'a self, max_dim: usize, context: &'a Context) -> Result<Plane<'a>, Error> {
        if max_dim > Self::MAX_DIM {
            return Err(Error::PlanarDim(max_dim));
        }
        Plane::new(&self.0, Rule::Rips, max_dim, context)
    }

    /// The diagram in dimensions 0 to `max_dim`.
    ///
    /// # Errors
    ///
    /// [`Error::PlanarDim`] if `max_dim` is above 1, and [`Error::Halt`] if the work is halted.
    pub fn diagram(&self, max_dim: usize, context: &Context) -> Result<Diagram, Error> {
        Ok(self.persist(max_dim, context)?.diagram()?)
    }

    /// For each dimension, the generators of those bars, in their order.
    ///
    /// # Errors
    ///
    /// As for [`diagram`](Self::diagram).
    pub fn generators(
        &self,
        max_dim: usize,
        context: &Context,
    ) -> Result<Vec<Vec<Generator>>, Error> {
        Ok(self.persist(max_dim, context)?.generators()?)
    }
}

/// Room for the work on one face.
struct Scratch<'a> {
    vertices: BudgetVec<u32>,
    /// Each with its own triangle.
    centres: BudgetVec<(Lid, Centre)>,
    /// The triangles that were found for them, which often cover the next ones too.
    lids: BudgetVec<[u32; 3]>,
    cover: Cover<'a>,
}

impl Plane<'_> {
    /// The tree of all the points.
    pub(super) fn boxes(&self) -> Result<BoxTree, Halt> {
        /// The points in a leaf. From 4 to 16 make little difference.
        const RUN: usize = 8;
        let points = self.delaunay.points();
        let mut tree = BoxTree::new(RUN, self.context);
        tree.rebuild(points.len(), |vertex| points[vertex])?;
        Ok(tree)
    }

    /// Joins the faces across those `walls` that have a point in their lune, and gives the faces their
    /// values. Returns each face with the edge that fills it, ascending.
    pub(super) fn fill_by_rips(
        &self,
        faces: &mut Faces,
        walls: &mut BudgetVec<Wall>,
    ) -> Result<BudgetVec<(u32, Edge)>, Halt> {
        self.open_lunes(faces, walls)?;
        let outside = faces.root(Side::OUTSIDE);
        let members = (0..self.triangles.len()).map(|at| [faces.root(Side::new(at, 0)), at as u32]);
        let mut members = BudgetVec::collect(members, PLANE, self.context)?;
        members.retain(|&[face, _]| face != outside);
        sort_by_key(&mut members, |&[face, _]| face);
        let groups =
            BudgetVec::collect(members.chunk_by(|a, b| a[0] == b[0]), PLANE, self.context)?;
        let unfilled = groups.iter().map(|group| (group[0][0], Edge::default()));
        let mut fillings = BudgetVec::collect(unfilled, PLANE, self.context)?;
        let scratch = || Scratch {
            vertices: BudgetVec::new(PLANE, self.context),
            centres: BudgetVec::new(PLANE, self.context),
            lids: BudgetVec::new(PLANE, self.context),
            cover: Cover::new(self.delaunay, self.context),
        };
        let jobs = fillings.par_iter_mut().zip(&groups[..]).with_min_len(grain(1000));
        jobs.try_for_each_init(scratch, |scratch, ((_, edge), group)| {
            self.context.check()?;
            self.fill(group, scratch).map(|filling| *edge = filling)
        })?;
        for &(face, edge) in fillings.iter() {
            faces.values[face as usize] = edge.square;
        }
        Ok(fillings)
    }

    fn open_lunes(&self, faces: &mut Faces, walls: &mut BudgetVec<Wall>) -> Result<(), Halt> {
        let tree = self.boxes()?;
        // In the order of their vertices, one search finds in the cache what the last one read.
        let queries = (0..).zip(&*walls).map(|(at, wall): (u32, _)| (wall.edge, at, false));
        let mut queries = BudgetVec::collect(queries, PLANE, self.context)?;
        sort_by_key(&mut queries, |(edge, ..)| edge.ends[0]);
        queries.par_iter_mut().with_min_len(grain(300)).try_for_each(|(edge, _, is_open)| {
            *is_open = self.has_point_in_lune(*edge, &tree);
            self.context.check()
        })?;
        for &(_, at, _) in queries.iter().filter(|(.., is_open)| *is_open) {
            faces.join(walls[at as usize].sides);
        }
        walls.retain(|wall| faces.root(wall.sides[0]) != faces.root(wall.sides[1]));
        Ok(())
    }

    fn has_point_in_lune(&self, edge: Edge, tree: &BoxTree) -> bool {
        let [a, b] = edge.ends.map(|end| Bounds::of(self.delaunay.points()[end as usize]));
        let meets = |node| {
            let bounds = tree.bounds(node);
            (bounds.nearest(&a) <= edge.square) & (bounds.nearest(&b) <= edge.square)
        };
        let mut is_inside = |vertex: usize| {
            let is_earlier =
                |end| Edge::new(self.delaunay, [end, vertex as u32]).rank() < edge.rank();
            is_earlier(edge.ends[0]) & is_earlier(edge.ends[1])
        };
        tree.any(edge.ends[0] as usize, &meets, &mut is_inside)
    }

    /// The edge with which the last centre in a face is covered. Each member is (face, triangle).
    fn fill(&self, members: &[[u32; 2]], scratch: &mut Scratch) -> Result<Edge, Halt> {
        let Scratch { vertices, centres, lids, cover } = scratch;
        let point = |vertex: u32| &self.delaunay.points()[vertex as usize];
        vertices.clear();
        centres.clear();
        lids.clear();
        for corners in members.iter().map(|&[_, at]| self.triangles[at as usize].vertices) {
            vertices.extend(corners)?;
            if let Some(centre) = Centre::within(corners.map(point)) {
                centres.push((Lid::new(self.delaunay, corners), centre))?;
            }
        }
        vertices.sort_unstable();
        vertices.edit(0, Vec::dedup)?;
        centres.sort_unstable_by_key(|(own, _)| std::cmp::Reverse(own.longest.rank()));
        let mut last = Edge::default();
        for &(own, centre) in centres.iter() {
            let is_covered = own.longest.square <= last.square
                || lids.iter().any(|corners| centre.is_in(corners.map(point)));
            if !is_covered {
                let lid = cover.lid(centre, vertices, own, last.square)?;
                last = last.later(lid.longest);
                lids.push(lid.corners)?;
            }
        }
        Ok(last)
    }
}
