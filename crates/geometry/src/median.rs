//! The exact median of all pairwise distances, without storing them.

use lamph_runtime::{Context, Halt};

use crate::Dissimilarity;
use crate::dissimilarity::{Part, fold_rows};

const BUCKETS: usize = 4096;
const FEW: u64 = 1 << 17;

/// The median of the finite distances between distinct rows, none of which may be negative.
///
/// If that is 0, it is the median of the positive ones; if there are none, `None`.
pub fn median_distance(
    distances: &dyn Dissimilarity,
    context: &Context,
) -> Result<Option<f64>, Halt> {
    match median_from(0, distances, context)? {
        Some(0.0) => median_from(1, distances, context),
        median => Ok(median),
    }
}

/// Radix selection on the bits of the values, ignoring those below `low`: each pass narrows the
/// range that holds the lower middle value, until few enough are left to keep.
fn median_from(
    mut low: u64,
    distances: &dyn Dissimilarity,
    context: &Context,
) -> Result<Option<f64>, Halt> {
    let mut span = distances.bounds().1.to_bits().saturating_sub(low);
    let (mut total, mut below) = (None, 0);
    let (rank, even) = loop {
        let shift = (u64::BITS - span.leading_zeros()).saturating_sub(BUCKETS.ilog2());
        let start = || Ok(vec![0_u64; BUCKETS]);
        let parts =
            fold_rows(distances, Part::Lower, "median", context, start, |counts, _, row| {
                let offsets = row.iter().map(|value| value.to_bits().wrapping_sub(low));
                offsets
                    .filter(|&offset| offset <= span)
                    .for_each(|offset| counts[(offset >> shift) as usize] += 1);
                Ok(())
            })?;
        let count = |bucket: usize| parts.iter().map(|counts| counts[bucket]).sum::<u64>();
        let total: u64 = *total.get_or_insert_with(|| (0..BUCKETS).map(count).sum());
        if total == 0 {
            return Ok(None);
        }
        let mut bucket = 0;
        while below + count(bucket) <= (total - 1) / 2 {
            below += count(bucket);
            bucket += 1;
        }
        let skipped = (bucket as u64) << shift;
        (low, span) = (low + skipped, (span - skipped).min((1 << shift) - 1));
        let rank = (total - 1) / 2 - below;
        if span == 0 && (total % 2 == 1 || rank + 1 < count(bucket)) {
            return Ok(Some(f64::from_bits(low)));
        }
        if span == 0 || count(bucket) <= FEW {
            break (if span == 0 { 0 } else { rank as usize }, total.is_multiple_of(2));
        }
    };

    // The upper middle value may be the first one beyond the range.
    let start = || Ok((Vec::new(), u64::MAX));
    let parts =
        fold_rows(distances, Part::Lower, "median", context, start, |(kept, beyond), _, row| {
            for bits in row.iter().map(|value| value.to_bits()) {
                *beyond = (*beyond).min(if bits > low + span { bits } else { u64::MAX });
                if span > 0 && bits.wrapping_sub(low) <= span {
                    kept.push(bits);
                }
            }
            Ok(())
        })?;
    let mut kept: Vec<u64> = (span == 0).then_some(low).into_iter().collect();
    for (part, beyond) in parts {
        kept.extend(part.into_iter().chain([beyond]));
    }
    let (_, &mut lower, above) = kept.select_nth_unstable(rank);
    let upper = above.iter().min().filter(|_| even).unwrap_or(&lower);
    Ok(Some(f64::from_bits(lower).midpoint(f64::from_bits(*upper))))
}
