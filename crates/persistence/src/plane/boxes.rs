//! Bounding boxes over runs of points, in a complete binary tree.
//!
//! The points must come in an order that keeps runs of them close together.

use std::ops::Range;

use lamph_geometry::internal::Point;
use lamph_runtime::{BudgetVec, Context, Halt};

use super::PLANE;

/// Distances take the first two coordinates. They are rounded as those between points are, and
/// rounding keeps order, so a bound holds exactly for the rounded squares.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) low: Point,
    pub(super) high: Point,
}

/// One instruction, unlike `f64::max`, which minds NaN.
#[inline(always)]
pub(super) fn greater(x: f64, y: f64) -> f64 {
    if x > y { x } else { y }
}

impl Bounds {
    /// It is infinitely far from everything.
    const EMPTY: Self = Self { low: [f64::INFINITY; 3], high: [f64::NEG_INFINITY; 3] };

    #[inline(always)]
    pub(super) fn of(point: Point) -> Self {
        Self { low: point, high: point }
    }

    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self {
            low: std::array::from_fn(|axis| -greater(-self.low[axis], -other.low[axis])),
            high: std::array::from_fn(|axis| greater(self.high[axis], other.high[axis])),
        }
    }

    /// The least squared distance from a point in this box to one in the other.
    #[inline(always)]
    pub(super) fn nearest(&self, other: &Self) -> f64 {
        let gap = |axis: usize| {
            greater(self.low[axis] - other.high[axis], other.low[axis] - self.high[axis])
        };
        greater(gap(0), 0.0).powi(2) + greater(gap(1), 0.0).powi(2)
    }

    /// The greatest.
    #[inline(always)]
    pub(super) fn farthest(&self, other: &Self) -> f64 {
        let span = |axis: usize| {
            greater(self.high[axis] - other.low[axis], other.high[axis] - self.low[axis])
        };
        span(0).powi(2) + span(1).powi(2)
    }
}

/// The root is node 1, and the children of node i are 2i and 2i + 1.
pub(super) struct BoxTree {
    nodes: BudgetVec<Bounds>,
    /// The points in a leaf.
    run: usize,
    len: usize,
}

impl BoxTree {
    pub(super) const ROOT: usize = 1;

    pub(super) fn new(run: usize, context: &Context) -> Self {
        Self { nodes: BudgetVec::new(PLANE, context), run, len: 0 }
    }

    /// Makes it the tree of `len` other points.
    pub(super) fn rebuild(
        &mut self,
        len: usize,
        point: impl Fn(usize) -> Point,
    ) -> Result<(), Halt> {
        let leaves = len.div_ceil(self.run).next_power_of_two();
        self.len = len;
        self.nodes.resize(2 * leaves, Bounds::EMPTY)?;
        for leaf in leaves..2 * leaves {
            let points = self.places(leaf).map(|place| Bounds::of(point(place)));
            self.nodes[leaf] = points.fold(Bounds::EMPTY, Bounds::union);
        }
        for node in (1..leaves).rev() {
            self.nodes[node] = self.nodes[2 * node].union(self.nodes[2 * node + 1]);
        }
        Ok(())
    }

    /// One more than the last node.
    pub(super) fn end(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub(super) fn bounds(&self, node: usize) -> &Bounds {
        &self.nodes[node]
    }

    #[inline(always)]
    pub(super) fn is_leaf(&self, node: usize) -> bool {
        2 * node >= self.nodes.len()
    }

    /// The places of the points below a node.
    #[inline(always)]
    pub(super) fn places(&self, node: usize) -> Range<usize> {
        let leaves = self.nodes.len() / 2;
        let height = leaves.ilog2() - node.ilog2();
        let place = |node: usize| (((node << height) - leaves) * self.run).min(self.len);
        place(node)..place(node + 1)
    }

    /// The leaf of the point in a place.
    #[inline(always)]
    pub(super) fn leaf(&self, place: usize) -> usize {
        self.nodes.len() / 2 + place / self.run
    }

    /// Whether `test` holds for a point in the nodes that `enters` accepts. It is asked about the leaf
    /// of the place `near`, and then about ever larger nodes beside the way up from there.
    pub(super) fn any(
        &self,
        near: usize,
        enters: &impl Fn(usize) -> bool,
        test: &mut impl FnMut(usize) -> bool,
    ) -> bool {
        let leaf = self.leaf(near);
        let siblings = (0..leaf.ilog2()).map(|height| leaf >> height ^ 1);
        [leaf]
            .into_iter()
            .chain(siblings)
            .any(|node| enters(node) && self.any_below(node, enters, test))
    }

    fn any_below(
        &self,
        node: usize,
        enters: &impl Fn(usize) -> bool,
        test: &mut impl FnMut(usize) -> bool,
    ) -> bool {
        if self.is_leaf(node) {
            return self.places(node).any(test);
        }
        [2 * node, 2 * node + 1]
            .into_iter()
            .any(|node| enters(node) && self.any_below(node, enters, test))
    }
}
