//! Optimal transport between two distributions on a regular grid.

use lamph_runtime::{Context, Halt};

use crate::cost::Cost;
use crate::flow::{self, Site};
use crate::ground::Ground;

/// The integer that stands for a mass of 1.
const WHOLE: i64 = 1 << 60;

/// `values`, which are finite and not negative, scaled to add up to [`WHOLE`]; or nothing, if all
/// are zero.
pub(crate) fn masses(values: &[f64]) -> Vec<i64> {
    let largest = values.iter().copied().fold(0.0, f64::max);
    let Some(peak) = values.iter().position(|&value| value == largest && value > 0.0) else {
        return Vec::new();
    };
    let scale = WHOLE as f64 / values.iter().map(|value| value / largest).sum::<f64>();
    let mut masses: Vec<i64> =
        values.iter().map(|value| (value / largest * scale) as i64).collect();
    masses[peak] += WHOLE - masses.iter().sum::<i64>();
    masses
}

/// Cells in rows, and the cost of moving between them: cell `j * shape[0] + i` is at
/// `(i * spacing[0], j * spacing[1])`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Grid {
    pub(crate) shape: [usize; 2],
    pub(crate) spacing: [f64; 2],
    pub(crate) order: f64,
    pub(crate) ground: Ground,
}

impl Grid {
    /// The Wasserstein distance between two results of [`masses`].
    pub(crate) fn distance(&self, a: &[i64], b: &[i64], context: &Context) -> Result<f64, Halt> {
        if a == b {
            return Ok(0.0);
        } else if a.is_empty() || b.is_empty() {
            return Ok(f64::INFINITY);
        }
        let (a, b) = (a.min(b), a.max(b));
        let unit = self.spacing[0].max(self.spacing[1]);
        let scaled = Self { spacing: self.spacing.map(|step| step / unit), ..*self };
        Ok(scaled.cheapest(a, b, context)? * unit)
    }

    fn cheapest(&self, a: &[i64], b: &[i64], context: &Context) -> Result<f64, Halt> {
        let [width, height] = self.shape;
        let [dx, dy] = self.spacing;
        let point = |cell: usize| ((cell % width) as f64 * dx, (cell / width) as f64 * dy);
        let cost = Cost::new(self.ground, self.order, 1.0);
        // Two such tolls are more than any pair costs, so an optimum leaves the reservoir alone.
        let toll = 0.51 * cost.of_move((width - 1) as f64 * dx, (height - 1) as f64 * dy);
        // At order 1, by the triangle inequality, mass that is already in place stays there.
        let sites = |ours: &[i64], theirs: &[i64]| {
            let moving = |(&x, &y): (&i64, &i64)| if self.order == 1.0 { x - x.min(y) } else { x };
            let filled =
                ours.iter().zip(theirs).map(moving).enumerate().filter(|&(_, mass)| mass > 0);
            filled
                .map(|(id, mass)| Site { x: point(id).0, y: point(id).1, mass, toll, id })
                .collect()
        };
        let shipments = flow::solve(sites(a, b), sites(b, a), &cost, 1.0, context)?;
        let costs = shipments.iter().map(|shipment| {
            let (from, to) = (point(shipment.from), point(shipment.to));
            cost.of_move(from.0 - to.0, from.1 - to.1) * shipment.mass as f64
        });
        Ok(cost.root(costs.sum::<f64>() / WHOLE as f64))
    }
}
