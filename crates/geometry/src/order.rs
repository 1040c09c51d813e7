//! Integers that are ordered like floats, and are quicker to compare.

/// The integer whose order is that of [`f64::total_cmp`].
#[inline(always)]
pub fn ordered(value: f64) -> i64 {
    reverse_negatives(value.to_bits().cast_signed())
}

/// The inverse of [`ordered`].
#[inline(always)]
pub(crate) fn from_ordered(rank: i64) -> f64 {
    f64::from_bits(reverse_negatives(rank).cast_unsigned())
}

/// A float is a sign and a magnitude, so the bits of negative ones run backwards. Flipping all of
/// those bits but the sign turns them round, and doing so twice changes nothing.
#[inline(always)]
fn reverse_negatives(bits: i64) -> i64 {
    bits ^ ((bits >> 63) & i64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_is_kept_and_the_value_comes_back() {
        let values =
            [f64::NEG_INFINITY, -2.0, -1.0, -5e-324, -0.0, 0.0, 5e-324, 1.0, f64::INFINITY];
        assert!(values.map(ordered).is_sorted_by(|a, b| a < b));
        assert_eq!(
            values.map(ordered).map(from_ordered).map(f64::to_bits),
            values.map(f64::to_bits)
        );
    }
}
