//! The triangle with the shortest longest edge among those that cover a given centre.
//!
//! With the points in the order of their angles about the centre, three cover it if no gap between
//! them is over half a turn. The search is branch and bound on three boxes of a tree over that order.
//! It takes about linear time even on a circle, where every point is a corner of a near best triangle.

use lamph_geometry::Delaunay;
use lamph_geometry::internal::Point;
use lamph_runtime::{BudgetVec, Context, Halt};

use super::boxes::{BoxTree, greater};
use super::{Edge, PLANE};

/// In the units of [`angle`].
const HALF_TURN: f64 = 2.0;

/// An edge that misses the centre by this angle still covers it, whichever way rounding goes. The
/// centre is that of an empty circle, so the edge is then as long as the diameter to the last bit.
const SLACK: f64 = 1e-10;

/// Up to this many candidates, to try every triangle is quicker than to build a tree.
const FEW: usize = 16;

/// A number from 0 to 4 that rises with the angle of a vector, and by 2 in half a turn.
#[inline]
fn angle([x, y]: [f64; 2]) -> f64 {
    let share = x / (x.abs() + y.abs());
    if y >= 0.0 { 1.0 - share } else { 3.0 + share }
}

/// The centre of an empty circle, as a step from a point on it. Far from the origin, its own
/// coordinates would be too coarse.
#[derive(Clone, Copy)]
pub(super) struct Centre {
    base: Point,
    step: [f64; 2],
}

impl Centre {
    /// The circumcentre of a triangle, unless the triangle is obtuse beyond rounding.
    pub(super) fn within(corners: [&Point; 3]) -> Option<Self> {
        /// The square of the cosine that rounding may give to a right angle, with a wide margin.
        const RIGHT: f64 = 1e-26;
        let arms =
            |at: usize| [1, 2].map(|k| [0, 1].map(|x| corners[(at + k) % 3][x] - corners[at][x]));
        let dot = |[u, v]: [[f64; 2]; 2]| u[0] * v[0] + u[1] * v[1];
        let dots = [0, 1, 2].map(|at| dot(arms(at)));
        // At the widest angle the arms are far from parallel, however thin the triangle is.
        let widest = (0..3).min_by(|&i, &j| dots[i].total_cmp(&dots[j]))?;
        let [u, v] = arms(widest);
        let [uu, vv] = [dot([u, u]), dot([v, v])];
        if dots[widest] < 0.0 && dots[widest].powi(2) > RIGHT * uu * vv {
            return None;
        }
        let divisor = 2.0 * (u[0] * v[1] - u[1] * v[0]);
        let step = [(v[1] * uu - u[1] * vv) / divisor, (u[0] * vv - v[0] * uu) / divisor];
        Some(Self { base: *corners[widest], step })
    }

    fn offset(&self, point: &Point) -> [f64; 2] {
        [0, 1].map(|axis| point[axis] - self.base[axis] - self.step[axis])
    }

    /// Whether it is in a triangle whose corners are anticlockwise.
    pub(super) fn is_in(&self, corners: [&Point; 3]) -> bool {
        let [a, b, c] = corners.map(|corner| self.offset(corner));
        [[a, b], [b, c], [c, a]].iter().all(|[u, v]| u[0] * v[1] > u[1] * v[0])
    }
}

/// A covering triangle.
#[derive(Clone, Copy)]
pub(super) struct Lid {
    /// Anticlockwise.
    pub(super) corners: [u32; 3],
    pub(super) longest: Edge,
}

impl Lid {
    pub(super) fn new(delaunay: &Delaunay, corners @ [a, b, c]: [u32; 3]) -> Self {
        let [ab, bc, ca] = [[a, b], [b, c], [c, a]].map(|ends| Edge::new(delaunay, ends));
        Self { corners, longest: ab.later(bc).later(ca) }
    }
}

/// A node for each corner, in the order of their angles.
type Triple = [usize; 3];

/// Room for one search after another.
pub(super) struct Cover<'a> {
    delaunay: &'a Delaunay,
    /// The angle and the vertex of each candidate, ascending.
    around: BudgetVec<(f64, u32)>,
    /// Their coordinates, with the angle as the third.
    tree: BoxTree,
    /// Below a triple with a [`hub`](Self::hub): the least squared distance from that to each node.
    from_hub: BudgetVec<f64>,
    context: &'a Context,
}

/// How one search stands.
struct Goal {
    best: Lid,
    /// A square that is low enough to stop at.
    enough: f64,
}

impl<'a> Cover<'a> {
    pub(super) fn new(delaunay: &'a Delaunay, context: &'a Context) -> Self {
        Self {
            delaunay,
            around: BudgetVec::new(PLANE, context),
            tree: BoxTree::new(1, context),
            from_hub: BudgetVec::new(PLANE, context),
            context,
        }
    }

    /// The best triangle of `vertices`, or any whose longest edge has a square of at most `enough`.
    /// `known` is the centre's own triangle.
    pub(super) fn lid(
        &mut self,
        centre: Centre,
        vertices: &[u32],
        known: Lid,
        enough: f64,
    ) -> Result<Lid, Halt> {
        let points = self.delaunay.points();
        let square = |[x, y]: [f64; 2]| x * x + y * y;
        // Another corner is at a right angle to this one or more, and outside the empty circle.
        let reach = known.longest.square - (1.0 - SLACK) * square(centre.step);
        self.around.clear();
        for &vertex in vertices {
            let offset = centre.offset(&points[vertex as usize]);
            if square(offset) <= reach {
                self.around.push((angle(offset), vertex))?;
            }
        }
        let mut goal = Goal { best: known, enough };
        self.around.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        if self.around.len() <= FEW {
            self.try_all(&mut goal);
        } else {
            self.tree.rebuild(self.around.len(), |place| {
                let (angle, vertex) = self.around[place];
                [points[vertex as usize][0], points[vertex as usize][1], angle]
            })?;
            self.search([BoxTree::ROOT; 3], None, &mut goal)?;
        }
        Ok(goal.best)
    }

    fn try_all(&self, Goal { best, .. }: &mut Goal) {
        let around = &self.around[..];
        for (i, &(first, a)) in around.iter().enumerate() {
            for (l, &(third, c)) in around.iter().enumerate().skip(i + 2) {
                if third - first < HALF_TURN - SLACK
                    || self.delaunay.square([a, c]) >= best.longest.square
                {
                    continue;
                }
                for &(second, b) in &around[i + 1..l] {
                    let longer =
                        greater(self.delaunay.square([a, b]), self.delaunay.square([b, c]));
                    if (greater(second - first, third - second) <= HALF_TURN + SLACK)
                        & (longer < best.longest.square)
                    {
                        let lid = Lid::new(self.delaunay, [a, b, c]);
                        *best = if lid.longest.square < best.longest.square { lid } else { *best };
                    }
                }
            }
        }
    }

    /// No covering triangle with a corner in each of these nodes has a shorter longest edge.
    #[inline(always)]
    fn lower_bound(&self, nodes: Triple, hub: Option<usize>) -> f64 {
        let [a, b, c] = nodes.map(|node| self.tree.bounds(node));
        let can_cover = (b.low[2] - a.high[2] <= HALF_TURN + SLACK)
            & (c.low[2] - b.high[2] <= HALF_TURN + SLACK)
            & (c.high[2] - a.low[2] >= HALF_TURN - SLACK);
        let spoke = |hub: usize, k: usize| self.from_hub[nodes[(hub + k) % 3]];
        let spokes = hub.map_or(0.0, |hub| greater(spoke(hub, 1), spoke(hub, 2)));
        let edges = greater(greater(a.nearest(b), b.nearest(c)), c.nearest(a));
        if can_cover { greater(edges, spokes) } else { f64::INFINITY }
    }

    /// Twice the widest angle between the middles of the nodes.
    fn widest_gap(&self, nodes: Triple) -> f64 {
        let [a, b, c] = nodes.map(|node| self.tree.bounds(node)).map(|it| it.low[2] + it.high[2]);
        greater(greater(b - a, c - b), 4.0 * HALF_TURN + a - c)
    }

    /// The corner that is a speck beside the two others, which have many points and are far from it.
    ///
    /// If it is the centre of a ring that they are on, boxes cannot tell its spokes apart, and every
    /// pair of them would be tried. So it is narrowed to a point, whose distances are then measured.
    #[inline]
    fn hub(&self, nodes: Triple, sizes: [f64; 3]) -> Option<usize> {
        /// Of squared sizes. Like `MANY`, it affects only speed.
        const SPECK: f64 = 1e-3;
        const MANY: usize = 8;
        let count = |k: usize| self.tree.places(nodes[k]).len();
        let bounds = nodes.map(|node| self.tree.bounds(node));
        let dwarfs = |other: usize, k: usize| {
            sizes[k] < SPECK * sizes[other]
                && count(other) > MANY * count(k)
                && sizes[other] < bounds[k].nearest(bounds[other])
        };
        (0..3).find(|&k| dwarfs((k + 1) % 3, k) && dwarfs((k + 2) % 3, k))
    }

    fn measure_from(&mut self, hub: usize, node: usize) -> f64 {
        self.from_hub[node] = match self.tree.is_leaf(node) {
            true => self.tree.bounds(hub).nearest(self.tree.bounds(node)),
            false => self.measure_from(hub, 2 * node).min(self.measure_from(hub, 2 * node + 1)),
        };
        self.from_hub[node]
    }

    /// The larger end of the edge that may be longest, among those whose ends are not yet points.
    #[inline]
    fn most_urgent(&self, nodes: Triple, sizes: [f64; 3]) -> Option<usize> {
        let urgency = |k: usize| match sizes[k] + sizes[(k + 1) % 3] > 0.0 {
            true => self.tree.bounds(nodes[k]).farthest(self.tree.bounds(nodes[(k + 1) % 3])),
            false => -1.0,
        };
        let urgencies = [0, 1, 2].map(urgency);
        let more = |j: usize, k: usize| if urgencies[k] > urgencies[j] { k } else { j };
        let edge = more(more(0, 1), 2);
        let larger = if sizes[edge] >= sizes[(edge + 1) % 3] { edge } else { (edge + 1) % 3 };
        (urgencies[edge] >= 0.0).then_some(larger)
    }

    /// The lower bound of `nodes` must be below the best. `hub` is the corner that has been measured.
    fn search(
        &mut self,
        nodes: Triple,
        mut hub: Option<usize>,
        goal: &mut Goal,
    ) -> Result<(), Halt> {
        self.context.check()?;
        let sizes = nodes.map(|node| self.tree.bounds(node).farthest(self.tree.bounds(node)));
        let Some(mut split) = self.most_urgent(nodes, sizes) else {
            let corners = nodes.map(|node| self.around[self.tree.places(node).start].1);
            goal.best = Lid::new(self.delaunay, corners);
            return Ok(());
        };
        if let Some(speck) = self.hub(nodes, sizes).filter(|_| hub.is_none()) {
            if sizes[speck] > 0.0 {
                split = speck;
            } else {
                self.from_hub.resize(self.tree.end(), 0.0)?;
                self.measure_from(nodes[speck], nodes[(speck + 1) % 3]);
                self.measure_from(nodes[speck], nodes[(speck + 2) % 3]);
                hub = Some(speck);
            }
        }
        let mut halves = [0, 1].map(|child| {
            let nodes =
                std::array::from_fn(|k| if k == split { 2 * nodes[k] + child } else { nodes[k] });
            (self.lower_bound(nodes, hub), nodes)
        });
        // Of halves that are both good enough, the one that holds the centre deeper covers more others.
        let [first, second] = halves.map(|(bound, _)| greater(bound, goal.enough));
        if second < first
            || second == first && self.widest_gap(halves[1].1) < self.widest_gap(halves[0].1)
        {
            halves.reverse();
        }
        for (bound, nodes) in halves {
            if greater(bound, goal.enough) < goal.best.longest.square {
                self.search(nodes, hub, goal)?;
            }
        }
        Ok(())
    }
}
