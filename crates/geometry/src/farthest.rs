//! Farthest-point sampling.
//!
//! In its plain form, each point has a gap, its distance to the sample; the point with the widest
//! joins the sample, and every gap is updated. But gaps only fall, so a stale one is an upper bound.
//! A panel's gaps are therefore updated only when it seems to hold the widest, and then against many
//! new rows at once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use lamph_runtime::{Buffer, Context};

use crate::checks::on_lengths;
use crate::internal::PANEL;
use crate::rows::SCRATCH;
use crate::{Dissimilarity, Error};

/// New rows measured against a panel in one call: 4 kB on the stack. It affects only speed.
const BATCH: usize = 16;

/// A panel's farthest point. The greatest has the widest gap, and then the lowest row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    /// The bits of the gap, which have its order as it is not negative.
    gap: u64,
    row: Reverse<usize>,
    /// How many rows of the sample the gap takes into account.
    seen: usize,
}

/// Up to `count` rows, starting from row 0, each as far as can be from those before it (the lowest
/// row in a tie); and the farthest that any point is from them all.
///
/// ```
/// use lamph_geometry::{Context, PointCloud, farthest_points};
///
/// let points = PointCloud::from_rows([[0.0], [1.0], [4.0], [10.0]])?;
/// let (rows, radius) = farthest_points(&points, 3, &Context::default())?;
/// assert_eq!(rows, [0, 3, 2]);
/// assert_eq!(radius, 1.0);
/// # Ok::<(), lamph_geometry::Error>(())
/// ```
///
/// # Errors
///
/// If `count` is 0, there are no points, or the work is halted; if a matrix has a negative entry;
/// or if a value that is read from a dissimilarity of your own is negative or NaN.
pub fn farthest_points(
    distances: &dyn Dissimilarity,
    count: usize,
    context: &Context,
) -> Result<(Vec<usize>, f64), Error> {
    if count == 0 {
        return Err(Error::NoLandmarks);
    }
    on_lengths(distances, |distances| choose(distances, count, context))
}

fn choose(
    distances: &dyn Dissimilarity,
    count: usize,
    context: &Context,
) -> Result<(Vec<usize>, f64), Error> {
    let n = distances.len();
    let panels = n.div_ceil(PANEL);
    let mut gaps = Buffer::<[f64; PANEL]>::zeroed(panels, SCRATCH, context)?;
    gaps.as_flattened_mut()[..n].fill(f64::INFINITY);
    let stage = context.stage("landmarks", count.min(n));
    let unmeasured =
        |panel| Candidate { gap: f64::INFINITY.to_bits(), row: Reverse(panel * PANEL), seen: 0 };
    let mut heap: BinaryHeap<_> = (0..panels).map(unmeasured).collect();
    let mut sample = Vec::new();
    let mut scratch = [[0.0; PANEL]; BATCH];
    while let Some(mut top) = heap.peek_mut() {
        let Candidate { gap, row: Reverse(row), seen } = *top;
        if seen == sample.len() {
            if sample.len() == count || gap == 0 {
                return Ok((sample, f64::from_bits(gap)));
            }
            sample.push(row);
            stage.advance(1)?;
        }
        let panel = row / PANEL;
        let gaps = &mut gaps[panel];
        for rows in sample[seen..].chunks(BATCH) {
            distances.fill_panel(rows, panel, &mut scratch[..rows.len()], context.simd());
            for new in &scratch[..rows.len()] {
                for (gap, &new) in gaps.iter_mut().zip(new) {
                    *gap = if new < *gap { new } else { *gap };
                }
            }
        }
        let lanes = gaps.iter().zip(panel * PANEL..n);
        if let Some((gap, row)) = lanes.map(|(gap, row)| (gap.to_bits(), Reverse(row))).max() {
            *top = Candidate { gap, row, seen: sample.len() };
        }
        context.check()?;
    }
    Err(Error::NoPoints)
}
