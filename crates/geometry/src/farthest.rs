//! Farthest-point sampling.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use lamph_runtime::{Buffer, Context};

use crate::dissimilarity::SCRATCH;
use crate::internal::PANEL;
use crate::{Dissimilarity, Error};

/// Up to `count` rows, starting from row 0, each as far as can be from those before it (the lowest
/// row in a tie); and the farthest that any point is from them all. No distance may be negative.
///
/// A panel's distances to the sample only fall, so it is brought up to date only when it seems to
/// hold the farthest point, and then against many new rows at once.
pub fn farthest_points(
    distances: &dyn Dissimilarity,
    count: usize,
    context: &Context,
) -> Result<(Vec<usize>, f64), Error> {
    if count == 0 {
        return Err(Error::NoLandmarks);
    }
    let (n, panels) = (distances.len(), distances.len().div_ceil(PANEL));
    let mut gaps = Buffer::<[f64; PANEL]>::zeroed(panels, SCRATCH, context)?;
    gaps.as_flattened_mut()[..n].fill(f64::INFINITY);
    let stage = context.stage("landmarks", count.min(n));
    // Each panel's farthest point, as it was when the sample had so many rows.
    let mut heap: BinaryHeap<_> =
        (0..panels).map(|panel| (f64::INFINITY.to_bits(), Reverse(panel * PANEL), 0)).collect();
    let (mut sample, mut scratch) = (Vec::new(), [[0.0; PANEL]; 16]);
    while let Some(mut top) = heap.peek_mut() {
        let (gap, Reverse(row), seen) = *top;
        if seen == sample.len() {
            if sample.len() == count || gap == 0 {
                return Ok((sample, f64::from_bits(gap)));
            }
            sample.push(row);
            stage.advance(1)?;
        }
        let (panel, gaps) = (row / PANEL, &mut gaps[row / PANEL]);
        for rows in sample[seen..].chunks(scratch.len()) {
            distances.fill_panel(rows, panel, &mut scratch[..rows.len()], context.simd());
            for new in &scratch[..rows.len()] {
                gaps.iter_mut()
                    .zip(new)
                    .for_each(|(gap, &new)| *gap = if new < *gap { new } else { *gap });
            }
        }
        let lanes = gaps
            .iter()
            .zip(panel * PANEL..n)
            .map(|(gap, row)| (gap.to_bits(), Reverse(row), sample.len()));
        *top = lanes.max().unwrap_or(*top);
        context.check()?;
    }
    Err(Error::NoPoints)
}
