//! Edges, and the one order in which they enter.

use std::cmp::Ordering;

use lamph_geometry::internal::ordered;
use lamph_runtime::Purpose;

pub(crate) const EDGES: Purpose = Purpose {
    what: "the edges",
    remedy: "set or lower `threshold`, lower `max_dim`, or subsample the points with `landmarks`",
};

/// An edge and the value at which it enters. Edges are ordered by `(value, a, b)`.
#[derive(Debug, Clone, Copy, Default)]
pub struct Edge {
    /// The filtration value: finite, and never -0.
    pub value: f64,
    /// The higher vertex.
    pub a: u32,
    /// The lower vertex.
    pub b: u32,
}

impl Edge {
    /// The edge between two vertices, in either order.
    #[inline]
    pub fn new(x: u32, y: u32, value: f64) -> Self {
        Self { value: value + 0.0, a: x.max(y), b: x.min(y) }
    }

    /// `(value, a, b)` as one integer, which is compared without branches.
    #[inline]
    fn rank(&self) -> i128 {
        i128::from(ordered(self.value)) << 64 | i128::from(self.a) << 32 | i128::from(self.b)
    }
}

impl Ord for Edge {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Edge {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Edge {
    fn eq(&self, other: &Self) -> bool {
        self.rank() == other.rank()
    }
}

impl Eq for Edge {}
