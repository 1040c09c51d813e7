//! The exact median of all pairwise distances, without storing them.
//!
//! Floats that are not negative have the order of their bits, so this is radix selection on
//! integers, with the distances computed afresh in each pass:
//!
//! ```text
//! window = every value that counts;  rank = (their number - 1) / 2, that of the lower middle one
//! repeat
//!     cut the window into BUCKETS equal ranges, and count the values in each      (one pass)
//!     window = the bucket in which the running count passes rank
//!     rank  -= the values in the buckets before it
//! until the window holds FEW values, or is one float wide
//! collect the values in the window, and the least one above it                    (one pass)
//! the middle values are those at rank and rank + 1 among them
//! ```
//!
//! Throughout, the lower middle value is in the window, and has `rank` of its values before it.

use lamph_runtime::{Context, Halt};

use crate::checks::on_lengths;
use crate::rows::{Part, fold_rows};
use crate::{Dissimilarity, Error};

/// A pass settles 12 bits, so six are always enough, and its counts take 32 kB, which is about a
/// first-level cache.
const BUCKETS: usize = 4096;

/// So many values take 1 MB, and selecting among them is quicker than another pass over the pairs.
const FEW: u64 = 1 << 17;

/// The median of the finite distances between distinct rows.
///
/// If that is 0, it is the median of the positive ones; if there are none, `None`.
///
/// ```
/// use lamph_geometry::{Context, PointCloud, median_distance};
///
/// let points = PointCloud::from_rows([[0.0], [1.0], [5.0]])?;
/// assert_eq!(median_distance(&points, &Context::default())?, Some(4.0));
/// # Ok::<(), lamph_geometry::Error>(())
/// ```
///
/// # Errors
///
/// If there are no points, a distance is negative or NaN, or the work is halted.
pub fn median_distance(
    distances: &dyn Dissimilarity,
    context: &Context,
) -> Result<Option<f64>, Error> {
    on_lengths(distances, |distances| {
        let median = match median_from(0.0, distances, context)? {
            Some(0.0) => median_from(0.0_f64.next_up(), distances, context)?,
            median => median,
        };
        Ok(median)
    })
}

/// The median of the finite distances that are at least `least`.
fn median_from(
    least: f64,
    distances: &dyn Dissimilarity,
    context: &Context,
) -> Result<Option<f64>, Halt> {
    let greatest = distances.bounds().1.clamp(least, f64::MAX) + 0.0;
    let mut window = Window { low: least.to_bits(), span: greatest.to_bits() - least.to_bits() };
    let mut counts = window.count(distances, context)?;
    let total: u64 = counts.iter().sum();
    if total == 0 {
        return Ok(None);
    }
    let mut rank = (total - 1) / 2;
    let inside = loop {
        let mut bucket = 0;
        while counts[bucket] <= rank {
            rank -= counts[bucket];
            bucket += 1;
        }
        window = window.bucket(bucket);
        if window.is_one_float() || counts[bucket] <= FEW {
            break counts[bucket];
        }
        counts = window.count(distances, context)?;
    };

    let has_two_middles = total.is_multiple_of(2);
    if window.is_one_float() {
        if !has_two_middles || rank + 1 < inside {
            return Ok(Some(f64::from_bits(window.low)));
        }
        // The lower middle value is the last of its copies, which are collected as one.
        rank = 0;
    }
    let mut values = window.collect(distances, context)?;
    let (_, &mut lower, above) = values.select_nth_unstable(rank as usize);
    let upper = above.iter().copied().min().filter(|_| has_two_middles).unwrap_or(lower);
    Ok(Some(f64::from_bits(lower).midpoint(f64::from_bits(upper))))
}

/// The floats whose bits are in `low..=low + span`.
#[derive(Clone, Copy)]
struct Window {
    low: u64,
    span: u64,
}

impl Window {
    fn is_one_float(self) -> bool {
        self.span == 0
    }

    /// A bucket is `1 << shift` floats wide: the least power of two at which they cover the window.
    fn shift(self) -> u32 {
        self.span.bit_width().saturating_sub(BUCKETS.ilog2())
    }

    fn bucket(self, index: usize) -> Self {
        let skipped = (index as u64) << self.shift();
        Self { low: self.low + skipped, span: (self.span - skipped).min((1 << self.shift()) - 1) }
    }

    /// The number of distances in each bucket.
    fn count(self, distances: &dyn Dissimilarity, context: &Context) -> Result<Vec<u64>, Halt> {
        let start = || Ok(vec![0_u64; BUCKETS]);
        let visit = |counts: &mut Vec<u64>, _, row: &[f64]| {
            let Self { low, span } = self;
            let shift = self.shift();
            for value in row {
                // A value below the window wraps round to beyond it.
                let offset = value.to_bits().wrapping_sub(low);
                if offset <= span {
                    counts[(offset >> shift) as usize] += 1;
                }
            }
            Ok(())
        };
        let parts = fold_rows(distances, Part::Lower, "median", context, start, visit)?;
        Ok(Vec::from_fn(BUCKETS, |bucket| parts.iter().map(|counts| counts[bucket]).sum()))
    }

    /// The bits of the distances in the window, and of a few above it that include the least.
    ///
    /// A window one float wide may hold any number of copies, so it gives just one.
    fn collect(self, distances: &dyn Dissimilarity, context: &Context) -> Result<Vec<u64>, Halt> {
        struct Found {
            inside: Vec<u64>,
            least_above: u64,
        }
        let start = || Ok(Found { inside: Vec::new(), least_above: u64::MAX });
        let visit = |found: &mut Found, _, row: &[f64]| {
            let Self { low, span } = self;
            for bits in row.iter().map(|value| value.to_bits()) {
                let above = if bits > low + span { bits } else { u64::MAX };
                found.least_above = found.least_above.min(above);
                if span > 0 && bits.wrapping_sub(low) <= span {
                    found.inside.push(bits);
                }
            }
            Ok(())
        };
        let mut values = Vec::from_iter(self.is_one_float().then_some(self.low));
        for found in fold_rows(distances, Part::Lower, "median", context, start, visit)? {
            values.extend(found.inside);
            values.push(found.least_above);
        }
        Ok(values)
    }
}
