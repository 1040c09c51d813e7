//! The rows behind the bars of points in a plane.

use lamph_geometry::internal::{Side, rim};
use lamph_runtime::{BudgetVec, Context, Halt};

use super::boxes::{Bounds, BoxTree};
use super::{Edge, Loop, PLANE, Plane, Rule};
use crate::Generator;
use crate::paths::Search;
use crate::union_find::root;

impl Plane<'_> {
    /// For each dimension, the generators in the order of the bars.
    pub(crate) fn generators(&self) -> Result<Vec<Vec<Generator>>, Halt> {
        let count = 1 + self.tree.len() + self.loops.len();
        let _memory = self.context.reserve_each(count, Generator::BYTES, PLANE)?;
        let mut dimensions = vec![self.components()?, self.holes()?];
        dimensions.resize(self.max_dim + 1, Vec::new());
        for generators in &mut dimensions {
            generators.retain(|one| one.bar.birth < one.bar.death);
            Generator::sort(generators);
        }
        Ok(dimensions)
    }

    /// Of two components, that with the lower first row is the elder.
    fn components(&self) -> Result<Vec<Generator>, Halt> {
        let rows = self.delaunay.rows();
        let generator = |vertex: u32, death: Option<Edge>| Generator {
            bar: self.bar(0.0, death.map_or(f64::INFINITY, |edge| edge.square)),
            birth: vec![
                rows[vertex as usize] as usize;
                if matches!(self.rule, Rule::Rips) { 2 } else { 1 }
            ],
            death: death.map(|edge| self.delaunay.sorted_rows(&edge.ends)),
            cycle: Vec::new(),
        };
        let mut parents = BudgetVec::collect(0..rows.len() as u32, PLANE, self.context)?;
        let mut found = Vec::with_capacity(rows.len());
        for &edge in self.tree.iter() {
            let mut roots = edge.ends.map(|end| root(&mut parents, end));
            roots.sort_by_key(|&root| rows[root as usize]);
            let [elder, younger] = roots;
            parents[younger as usize] = elder;
            found.push(generator(younger, Some(edge)));
            self.context.check()?;
        }
        found.push(generator(root(&mut parents, 0), None));
        Ok(found)
    }

    fn holes(&self) -> Result<Vec<Generator>, Halt> {
        /// Three edges that are earlier than the birth would be a triangle.
        const FEWEST_EDGES: usize = 4;
        let n = self.delaunay.points().len();
        let mut places = BudgetVec::zeroed(n, PLANE, self.context)?;
        let mut rips = matches!(self.rule, Rule::Rips).then(|| RipsGraph::new(self)).transpose()?;
        let mut memory = self.context.reserve(0, PLANE)?;
        let stage = self.context.stage("cycles", self.loops.len());
        // In the order of their triangles, one search finds in the cache what the last one read.
        let mut loops = BudgetVec::collect(self.loops.iter(), PLANE, self.context)?;
        loops.sort_unstable_by_key(|one| one.side);
        let generator = |&&Loop { side, birth, death, face }: &&Loop| {
            let edge = self.edge_at(side);
            let is_open = |side| self.edge_at(side).rank() > edge.rank();
            let mut cycle = rim(self.triangles, side, is_open, &mut places, self.context)?;
            if let Some(rips) = &mut rips {
                self.cut_corners(&mut cycle, edge);
                if cycle.len() > FEWEST_EDGES {
                    let shortest = rips.shortest_path(edge, self.context)?;
                    cycle = std::cmp::min_by_key(cycle, shortest, Vec::len);
                }
            }
            cycle.iter_mut().for_each(|vertex| *vertex = self.delaunay.rows()[*vertex] as usize);
            // As in any flag filtration, it goes from the lower end of the birth edge to the higher.
            if cycle.first() > cycle.last() {
                cycle.reverse();
            }
            cycle.shrink_to_fit();
            memory.grow(size_of_val(&cycle[..]))?;
            stage.advance(1)?;
            let filling = match self.fillings.binary_search_by_key(&face, |filling| filling.0) {
                Ok(at) => &self.fillings[at].1.ends[..],
                Err(_) => &self.triangles[face as usize].vertices,
            };
            Ok(Generator {
                bar: self.bar(birth, death),
                birth: self.delaunay.sorted_rows(&edge.ends),
                death: Some(self.delaunay.sorted_rows(filling)),
                cycle,
            })
        };
        loops.iter().map(generator).collect()
    }

    fn edge_at(&self, side: Side) -> Edge {
        Edge::new(self.delaunay, self.triangles[side.cell()].edge(side.slot()))
    }

    /// Leaves out each vertex of a path whose neighbours are joined by a Rips edge before `birth`.
    fn cut_corners(&self, path: &mut Vec<usize>, birth: Edge) {
        let are_joined =
            |a, b| Edge::new(self.delaunay, [a as u32, b as u32]).rank() < birth.rank();
        let mut kept = 0;
        for at in 0..path.len() {
            while kept >= 2 && are_joined(path[kept - 2], path[at]) {
                kept -= 1;
            }
            path[kept] = path[at];
            kept += 1;
        }
        path.truncate(kept);
    }
}

/// All the edges between the points, found as they are needed.
struct RipsGraph<'a> {
    plane: &'a Plane<'a>,
    tree: BoxTree,
    /// For each node of the tree, the number of a search and how many of its points that has reached.
    /// Without these, a search would take time for every edge in a dense cluster.
    reached: BudgetVec<[u32; 2]>,
    /// For each vertex, the latest search that reached it.
    marks: BudgetVec<u32>,
    searches: u32,
    search: Search,
}

impl<'a> RipsGraph<'a> {
    fn new(plane: &'a Plane<'a>) -> Result<Self, Halt> {
        let n = plane.delaunay.points().len();
        let tree = plane.boxes()?;
        Ok(Self {
            plane,
            reached: BudgetVec::zeroed(tree.end(), PLANE, plane.context)?,
            tree,
            marks: BudgetVec::zeroed(n, PLANE, plane.context)?,
            searches: 0,
            search: Search::new(n, plane.context)?,
        })
    }

    /// A path with the fewest edges between the ends of `birth`, all of them earlier.
    fn shortest_path(&mut self, birth: Edge, context: &Context) -> Result<Vec<usize>, Halt> {
        self.searches += 1;
        let Self { plane, ref tree, searches: now, .. } = *self;
        let reached = std::cell::Cell::from_mut(&mut self.reached[..]).as_slice_of_cells();
        let count = |node: usize| {
            let [search, count] = reached[node].get();
            if search == now { count } else { 0 }
        };
        let is_spent = |node| count(node) as usize == tree.places(node).len();
        let neighbours = |vertex: u32, visit: &mut dyn FnMut(u32)| {
            let own = Bounds::of(plane.delaunay.points()[vertex as usize]);
            let enters = |node| tree.bounds(node).nearest(&own) <= birth.square && !is_spent(node);
            tree.any(vertex as usize, &enters, &mut |other| {
                let is_earlier =
                    || Edge::new(plane.delaunay, [vertex, other as u32]).rank() < birth.rank();
                if self.marks[other] != now && is_earlier() {
                    self.marks[other] = now;
                    visit(other as u32);
                    // A node hears of its points only when a child has no more.
                    let mut node = tree.leaf(other);
                    reached[node].set([now, count(node) + 1]);
                    while node > BoxTree::ROOT && is_spent(node) {
                        reached[node / 2].set([now, count(node / 2) + count(node)]);
                        node /= 2;
                    }
                }
                false
            });
        };
        self.search.shortest_path(birth.ends, neighbours, context)
    }
}
