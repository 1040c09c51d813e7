//! The matching behind a distance, by the places of the bars in the input.

use lamph_persistence::Bar;
use lamph_runtime::Context;

use crate::barcode::reversed;
use crate::error::{Error, Operand};
use crate::metric::{Kind, Metric};
use crate::problem::Goal;
use crate::{bottleneck, memory};

/// A matching that attains a distance.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Matching {
    /// The distance between the two diagrams.
    pub distance: f64,
    /// Each bar of the first diagram in turn, then the lone bars of the second.
    pub pairs: Vec<Pair>,
}

/// Two matched bars, by their places in the input; `None` is the diagonal.
pub type Pair = (Option<usize>, Option<usize>);

impl Metric {
    /// The distance, and a matching that attains it.
    ///
    /// If infinite bars make the distance infinite, the finite bars are still matched optimally,
    /// and the surplus of infinite bars goes to the diagonal.
    ///
    /// ```
    /// # use lamph_metrics::{Context, Metric, persistence::Bar};
    /// let a = [Bar::new(0.0, 1.0), Bar::new(0.0, 10.0)];
    /// let matching = Metric::default().matching(&a, &[Bar::new(1.0, 9.0)], &Context::default())?;
    /// assert_eq!(matching.pairs, [(Some(0), None), (Some(1), Some(0))]);
    /// assert_eq!(matching.distance, 1.5);
    /// # Ok::<(), lamph_metrics::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`distance`](Self::distance).
    pub fn matching(&self, a: &[Bar], b: &[Bar], context: &Context) -> Result<Matching, Error> {
        let _barcodes = memory::for_barcodes(2, a.len() + b.len(), context)?;
        let _memory = memory::for_solving(a.len() + b.len(), context)?;
        let first = self.barcode(a, Operand::First)?;
        let second = self.barcode(b, Operand::Second)?;
        let swapped = first.compare(&second).is_gt();
        let (x, y) = if swapped { (&second, &first) } else { (&first, &second) };
        let (finite, mates) = match self.kind {
            Kind::Bottleneck(kind) => bottleneck::matching(x, y, kind.ground, context)?,
            Kind::Wasserstein(kind) => kind.solve(x, y, Goal::Matching, context)?,
        };
        let mates = if swapped { reversed(&mates, first.len()) } else { mates };

        let mut pairs: Vec<Pair> = (0..a.len()).map(|index| (Some(index), None)).collect();
        for (bar, mate) in mates.iter().enumerate() {
            pairs[first.index(bar)].1 = mate.map(|mate| second.index(mate as usize));
        }
        for ours in first.essentials.chunk_by(|x, y| x.kind == y.kind) {
            let theirs = second.essentials.iter().filter(|bar| bar.kind == ours[0].kind);
            for (x, y) in ours.iter().zip(theirs) {
                pairs[x.index].1 = Some(y.index);
            }
        }
        let mut lone = vec![true; b.len()];
        for index in pairs.iter().filter_map(|&(_, mate)| mate) {
            lone[index] = false;
        }
        pairs.extend((0..b.len()).filter(|&index| lone[index]).map(|index| (None, Some(index))));
        Ok(Matching { distance: self.join(finite, self.essential(&first, &second)), pairs })
    }
}
