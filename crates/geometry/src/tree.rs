//! A k-d tree over a cloud, giving the same distances as the cloud itself.

use kdtree::KdTree;
use lamph_runtime::{Context, Halt, Purpose, Reservation};

use crate::PointCloud;

pub(crate) struct Tree {
    tree: KdTree<f64, u32, Box<[f64]>>,
    scale: f64,
    _reservation: Reservation,
}

fn squared(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| (x - y).powi(2)).sum()
}

impl Tree {
    /// Whether a tree finds `k` neighbours sooner than a vector scan of the whole cloud.
    pub(crate) fn wins(points: &PointCloud, k: usize) -> bool {
        let curse = 1.7_f64.powi(points.dim().clamp(3, 64) as i32 - 3);
        400.0 * (k as f64 + 4.0) * curse < points.len() as f64
    }

    pub(crate) fn new(points: &PointCloud, context: &Context) -> Result<Self, Halt> {
        const TREE: Purpose = Purpose { what: "the search tree", remedy: "subsample the points" };
        let n = points.len();
        let reservation = context.reserve(n.saturating_mul(96 + 12 * points.dim()), TREE)?;
        let mut this = Self {
            tree: KdTree::new(points.dim()),
            scale: points.scale(),
            _reservation: reservation,
        };
        // The tree never rebalances, so sorted rows go in bit-reversed order.
        let bits = n.next_power_of_two().ilog2().max(1);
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
