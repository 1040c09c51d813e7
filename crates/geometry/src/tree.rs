//! A k-d tree over a cloud, giving the same distances as the cloud itself.

use kdtree::KdTree;
use lamph_runtime::{Context, Halt, Purpose, Reservation};

use crate::PointCloud;

type Node = KdTree<f64, u32, Box<[f64]>>;

pub(crate) struct Tree {
    tree: Node,
    scale: f64,
    _reservation: Reservation,
}

fn squared(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| (x - y).powi(2)).sum()
}

/// What the tree holds for each point, on average: `kdtree` does not tell.
fn bytes_a_point(dim: usize) -> usize {
    /// A leaf splits in two when it passes 16 points, and there is an inner node for each leaf.
    const POINTS_A_NODE: usize = 4;
    /// What an allocator adds to a small block.
    const HEADER: usize = 2 * size_of::<usize>();
    let coordinates = dim * size_of::<f64>();
    // The vectors of a leaf may be half empty, and a node stores two corners of its box.
    let in_leaf = 2 * (size_of::<Box<[f64]>>() + size_of::<u32>());
    let node = size_of::<Node>() + 2 * coordinates;
    coordinates + HEADER + in_leaf + node / POINTS_A_NODE
}

impl Tree {
    /// Whether a tree finds `k` neighbours sooner than a vector scan of the whole cloud.
    ///
    /// The constants make an empirical cross-over. It affects only speed, as both are exact.
    pub(crate) fn wins(points: &PointCloud, k: usize) -> bool {
        /// The points that a scan covers while the tree finds one neighbour, in up to 3 dimensions.
        const SCANNED_A_NEIGHBOUR: f64 = 400.0;
        /// The descent to the first leaf costs as much as so many neighbours.
        const DESCENT: f64 = 4.0;
        /// Each further dimension makes the tree so much slower.
        const CURSE: f64 = 1.7;
        let curse = CURSE.powi(points.dim().clamp(3, 64) as i32 - 3);
        SCANNED_A_NEIGHBOUR * (k as f64 + DESCENT) * curse < points.len() as f64
    }

    pub(crate) fn new(points: &PointCloud, context: &Context) -> Result<Self, Halt> {
        const TREE: Purpose = Purpose { what: "the search tree", remedy: "subsample the points" };
        let n = points.len();
        let reservation = context.reserve(n.saturating_mul(bytes_a_point(points.dim())), TREE)?;
        let mut this = Self {
            tree: KdTree::new(points.dim()),
            scale: points.scale(),
            _reservation: reservation,
        };
        // The tree never rebalances, so sorted rows go in bit-reversed order.
        let bits = (n - 1).bit_width().max(1);
        let order = (0..1_u32 << bits).map(|i| i.reverse_bits() >> (32 - bits));
        for i in order.filter(|&i| (i as usize) < n) {
            context.check()?;
            let point = this.scaled(points.point(i as usize));
            this.tree.add(point, i).expect("the coordinates are finite and of one dimension");
        }
        Ok(this)
    }

    fn scaled(&self, point: &[f64]) -> Box<[f64]> {
        point.iter().map(|x| x * self.scale).collect()
    }

    fn unscaled(&self, found: Result<Vec<(f64, &u32)>, kdtree::ErrorKind>) -> Vec<(f64, usize)> {
        let found = found.expect("the coordinates are finite and of one dimension").into_iter();
        found.map(|(square, &j)| (square.sqrt() * self.scale.recip(), j as usize)).collect()
    }

    /// The distances and rows of the `k` nearest points, nearest first.
    pub(crate) fn nearest(&self, point: &[f64], k: usize) -> Vec<(f64, usize)> {
        self.unscaled(self.tree.nearest(&self.scaled(point), k, &squared))
    }

    /// The points within `radius`, and perhaps some a rounding error beyond it, in no fixed order.
    pub(crate) fn within(&self, point: &[f64], radius: f64) -> Vec<(f64, usize)> {
        let square = ((radius * self.scale).powi(2) * (1.0 + 1e-12)).min(f64::MAX);
        self.unscaled(self.tree.within(&self.scaled(point), square, &squared))
    }
}
