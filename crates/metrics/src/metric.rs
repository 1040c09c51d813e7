//! The choice of a distance, and its value for one pair of diagrams.

use lamph_persistence::Bar;
use lamph_runtime::{Context, Halt, SimdLevel};

use crate::barcode::{Barcode, reversed};
use crate::bottleneck::{self};
use crate::cost::norm;
use crate::wasserstein::{self, Goal};
use crate::{Error, Ground, Operand};

/// The bottleneck distance between two lists of bars, under the L∞ ground metric.
pub fn bottleneck(a: &[Bar], b: &[Bar]) -> Result<f64, Error> {
    Metric::BOTTLENECK.distance(a, b, &Context::default())
}

/// The Wasserstein distance of an `order` from 1 up, under the L∞ ground metric.
pub fn wasserstein(a: &[Bar], b: &[Bar], order: f64) -> Result<f64, Error> {
    Metric::wasserstein(order)?.distance(a, b, &Context::default())
}

/// A distance between diagrams. The default is the exact 1-Wasserstein distance under L∞.
///
/// ```
/// # use lamph_metrics::{Ground, Metric};
/// let metric = Metric::wasserstein(2.0)?.with_ground(Ground::Euclidean).with_tolerance(0.01)?;
/// # Ok::<(), lamph_metrics::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Metric {
    pub(crate) order: f64,
    pub(crate) ground: Ground,
    pub(crate) tolerance: f64,
}

/// A matching that attains a distance.
#[derive(Debug, Clone, PartialEq)]
pub struct Matching {
    /// The distance between the two diagrams.
    pub distance: f64,
    /// Each bar of the first diagram in turn, then the lone bars of the second.
    pub pairs: Vec<Pair>,
}

/// Two matched bars, by their places in the input; `None` is the diagonal.
pub type Pair = (Option<usize>, Option<usize>);

impl Default for Metric {
    fn default() -> Self {
        Self { order: 1.0, ..Self::BOTTLENECK }
    }
}

pub(crate) fn check_order(order: f64) -> Result<f64, Error> {
    if order >= 1.0 { Ok(order) } else { Err(Error::InvalidOrder(order)) }
}

impl Metric {
    /// The bottleneck distance, which is the Wasserstein distance of infinite order.
    pub const BOTTLENECK: Self =
        Self { order: f64::INFINITY, ground: Ground::Chebyshev, tolerance: 0.0 };

    /// The Wasserstein distance of an `order` from 1 up.
    pub fn wasserstein(order: f64) -> Result<Self, Error> {
        Ok(Self { order: check_order(order)?, ..Self::BOTTLENECK })
    }

    /// Measures the distance between bars with `ground`.
    pub fn with_ground(self, ground: Ground) -> Self {
        Self { ground, ..self }
    }

    /// Allows results up to `1 + tolerance` times the exact distance, and never below it.
    ///
    /// The bound is proved for each result, by a dual solution. It saves time on the Wasserstein
    /// distance between large diagrams; other results stay exact.
    pub fn with_tolerance(self, tolerance: f64) -> Result<Self, Error> {
        if !(0.0..f64::INFINITY).contains(&tolerance) {
            return Err(Error::InvalidTolerance(tolerance));
        }
        Ok(Self { tolerance, ..self })
    }

    /// The distance between two lists of bars.
    pub fn distance(&self, a: &[Bar], b: &[Bar], context: &Context) -> Result<f64, Error> {
        let a = Barcode::new(a, self.ground, Operand::First)?;
        let b = Barcode::new(b, self.ground, Operand::Second)?;
        Ok(self.between(&a, &b, f64::INFINITY, context)?)
    }

    /// The distance, and a matching that attains it.
    ///
    /// If infinite bars make the distance infinite, the finite bars are still matched optimally,
    /// and the surplus of infinite bars goes to the diagonal.
    pub fn matching(&self, a: &[Bar], b: &[Bar], context: &Context) -> Result<Matching, Error> {
        let first = Barcode::new(a, self.ground, Operand::First)?;
        let second = Barcode::new(b, self.ground, Operand::Second)?;
        let swapped = first.compare(&second).is_gt();
        let (x, y) = if swapped { (&second, &first) } else { (&first, &second) };
        let (finite, mates) = match self.order {
            f64::INFINITY => bottleneck::matching(x, y, self.ground, context)?,
            _ => wasserstein::solve(x, y, self, Goal::Matching, context)?,
        };
        let mates = if swapped { reversed(&mates, first.len()) } else { mates };

        let mut pairs: Vec<Pair> = (0..a.len()).map(|index| (Some(index), None)).collect();
        for (bar, mate) in mates.iter().enumerate() {
            pairs[first.index(bar)].1 = mate.map(|mate| second.index(mate as usize));
        }
        for ours in first.essentials.chunk_by(|x, y| x.kind == y.kind) {
            let theirs = second.essentials.iter().filter(|bar| bar.kind == ours[0].kind);
            ours.iter().zip(theirs).for_each(|(x, y)| pairs[x.index].1 = Some(y.index));
        }
        let mut lone = vec![true; b.len()];
        pairs.iter().filter_map(|pair| pair.1).for_each(|index| lone[index] = false);
        pairs.extend((0..b.len()).filter(|&index| lone[index]).map(|index| (None, Some(index))));
        Ok(Matching { distance: self.join(finite, self.essential(&first, &second)), pairs })
    }

    /// The distance, or some value above `cutoff` if the distance is.
    pub(crate) fn between(
        &self,
        a: &Barcode,
        b: &Barcode,
        cutoff: f64,
        context: &Context,
    ) -> Result<f64, Halt> {
        let essential = self.essential(a, b);
        if essential.is_infinite() || essential > cutoff {
            return Ok(essential);
        }
        let (a, b) = if a.compare(b).is_gt() { (b, a) } else { (a, b) };
        let finite = match self.order {
            f64::INFINITY => bottleneck::distance(a, b, self.ground, cutoff, context)?,
            _ => wasserstein::solve(a, b, self, Goal::Distance, context)?.0,
        };
        Ok(self.join(finite, essential))
    }

    /// A value that is not above the distance, in linear time.
    pub(crate) fn lower_bound(&self, a: &Barcode, b: &Barcode, level: SimdLevel) -> f64 {
        self.join(a.height_bound(b, self.order, level), self.essential(a, b)) * (1.0 - 1e-9)
    }

    /// The distance between the infinite bars.
    #[inline]
    fn essential(&self, a: &Barcode, b: &Barcode) -> f64 {
        if a.essentials.len() != b.essentials.len() {
            return f64::INFINITY;
        }
        let pairs = a.essentials.iter().zip(&b.essentials);
        let gaps = pairs.map(|(x, y)| if x.kind == y.kind { x.end - y.end } else { f64::INFINITY });
        norm(self.order, gaps.map(f64::abs))
    }

    #[inline]
    fn join(&self, finite: f64, essential: f64) -> f64 {
        if essential == 0.0 { finite } else { norm(self.order, [finite, essential].into_iter()) }
    }
}
