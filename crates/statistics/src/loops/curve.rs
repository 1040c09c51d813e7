//! A smooth closed curve through the ridge of points that a cycle runs along.

use std::f64::consts::TAU;

use nalgebra::{DMatrix, DVector};

/// Nodes on a curve.
pub(super) const NODES: usize = 36;

/// The steps of a fit: the bandwidth as a share of the curve's radius, and the harmonics allowed.
/// A wide ellipse finds the ridge, and narrower, freer curves then follow it.
const STEPS: [(f64, usize); 9] =
    [(0.35, 1), (0.3, 1), (0.25, 1), (0.2, 1), (0.16, 2), (0.13, 3), (0.1, 3), (0.1, 3), (0.08, 3)];

/// A closed curve, as equally spaced nodes: one in each column.
#[derive(Debug, Clone)]
pub(super) struct Curve {
    pub(super) nodes: DMatrix<f64>,
}

/// The node that is nearest to a point, and the square of its distance.
pub(super) fn nearest(axes: &[[f64; NODES]], point: &[f64]) -> (usize, f64) {
    let mut squares = [0.0; NODES];
    for (axis, x) in axes.iter().zip(point) {
        squares.iter_mut().zip(axis).for_each(|(square, node)| *square += (node - x) * (node - x));
    }
    // The node's number rides in the last bits, so that one minimum finds both.
    let least = (0..)
        .zip(squares)
        .fold(u64::MAX, |least, (node, square)| least.min(square.to_bits() & !63 | node));
    ((least & 63) as usize, f64::from_bits(least & !63))
}

impl Curve {
    /// Spaces nodes equally along the closed polygon with these columns as corners.
    pub(super) fn through(corners: &DMatrix<f64>) -> Option<Self> {
        let side = |i: usize| corners.column((i + 1) % corners.ncols()) - corners.column(i);
        let sides: Vec<_> = (0..corners.ncols()).map(side).collect();
        let step = sides.iter().map(DVector::norm).sum::<f64>() / NODES as f64;
        let mut nodes = Vec::with_capacity(NODES);
        let mut along = 0.0;
        for (corner, side) in corners.column_iter().zip(&sides) {
            let length = side.norm();
            while along < length && nodes.len() < NODES {
                nodes.push(corner + side * (along / length));
                along += step;
            }
            along -= length;
        }
        (nodes.len() == NODES).then(|| Self { nodes: DMatrix::from_columns(&nodes) })
    }

    pub(super) fn centre(&self) -> DVector<f64> {
        self.nodes.column_mean()
    }

    /// The root mean square distance of the nodes from the centre.
    pub(super) fn radius(&self) -> f64 {
        self.nodes.column_variance().sum().sqrt()
    }

    /// The vectors that multiply the cosine and the sine of one harmonic.
    pub(super) fn harmonic(&self, order: usize) -> [DVector<f64>; 2] {
        waves(order).map(|wave| &self.nodes * wave * (2.0 / NODES as f64))
    }

    /// The nodes, axis by axis.
    pub(super) fn axes(&self) -> Vec<[f64; NODES]> {
        self.nodes.row_iter().map(|row| std::array::from_fn(|node| row[node])).collect()
    }

    /// Moves the curve onto the ridge of `points`, in the manner of Hastie and Stuetzle's principal
    /// curves: each node goes to the mean of the points nearest to it, and the curve is smoothed.
    /// Every node counts alike, so a dense cluster beside the curve cannot pull it far.
    pub(super) fn fit<'a>(
        mut self,
        points: impl Iterator<Item = &'a [f64]> + Clone,
    ) -> Option<Self> {
        for (share, harmonics) in STEPS {
            let axes = self.axes();
            let variance = (share * self.radius()).powi(2);
            // A node with no point near it stays where it is.
            let (mut sums, mut weights) = (&self.nodes * 0.05, [0.05; NODES]);
            for point in points.clone() {
                let (node, square) = nearest(&axes, point);
                let weight = (1.0 - square / (7.0 * variance)).max(0.0).powi(3);
                sums.column_mut(node).iter_mut().zip(point).for_each(|(sum, x)| *sum += weight * x);
                weights[node] += weight;
            }
            sums.column_iter_mut().zip(weights).for_each(|(mut sum, weight)| sum /= weight);
            self = Self::through(&Self { nodes: sums }.smoothed(harmonics))?;
        }
        Some(self)
    }

    /// An ellipse that is run through at a steady pace has a third harmonic, which always stays.
    fn smoothed(&self, harmonics: usize) -> DMatrix<f64> {
        let mut smooth = DMatrix::from_columns(&vec![self.centre(); NODES]);
        for order in (1..=3).filter(|&order| order <= harmonics || order == 3) {
            for (vector, wave) in self.harmonic(order).iter().zip(waves(order)) {
                smooth.ger(1.0, vector, &wave, 1.0);
            }
        }
        smooth
    }
}

fn waves(order: usize) -> [DVector<f64>; 2] {
    let angle = |node: usize| TAU * (order * node) as f64 / NODES as f64;
    [libm::cos, libm::sin].map(|wave| DVector::from_fn(NODES, |node, _| wave(angle(node))))
}
