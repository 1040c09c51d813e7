//! What it costs to move a point in the plane.

use fearless_simd::{f64x8, prelude::*};

use crate::ground::Ground;
use crate::lanes::{Chunk, load};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Power {
    First,
    Second,
    Other(f64),
}

/// The cost (length / unit)ᵖ of a move. A unit near the lengths that matter keeps the costs that
/// matter within the range of `f64`, whatever p is.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cost {
    pub(crate) ground: Ground,
    pub(crate) power: Power,
    unit: f64,
    per_unit: f64,
}

/// Compiles `$body` apart for each of the usual costs, so that its loops need not ask which it is.
macro_rules! specialized {
    ($cost:ident => $body:expr) => {{
        use $crate::cost::Power;
        use $crate::ground::Ground;
        match ($cost.ground, $cost.power) {
            (Ground::Chebyshev, Power::First) => $body,
            (Ground::Chebyshev, Power::Second) => $body,
            _ => $body,
        }
    }};
}
pub(crate) use specialized;

impl Cost {
    /// The costs of a finite `order` under which `length`, which is positive, costs about 1.
    #[inline]
    pub(crate) fn new(ground: Ground, order: f64, length: f64) -> Self {
        // Scaling by a power of two rounds nothing, but is too coarse for high orders.
        let exact = f64::from_bits(length.to_bits() >> 52 << 52).max(f64::MIN_POSITIVE);
        let (power, unit) = match order {
            1.0 => (Power::First, exact),
            2.0 => (Power::Second, exact),
            _ => (Power::Other(order), length),
        };
        Self { ground, power, unit, per_unit: 1.0 / unit }
    }

    #[inline]
    pub(crate) fn of_length(&self, length: f64) -> f64 {
        match self.power {
            Power::First => length * self.per_unit,
            Power::Second => (length * self.per_unit).powi(2),
            Power::Other(order) => (length / self.unit).powf(order),
        }
    }

    #[inline]
    pub(crate) fn of_move(&self, dx: f64, dy: f64) -> f64 {
        self.of_length(self.ground.length(dx, dy))
    }

    #[inline(always)]
    pub(crate) fn of_lengths<S: Simd>(&self, simd: S, lengths: f64x8<S>) -> f64x8<S> {
        let scaled = lengths * self.per_unit;
        match self.power {
            Power::First => scaled,
            Power::Second => scaled * scaled,
            Power::Other(order) if order == f64::from(order as u8) => {
                let mut power = f64x8::splat(simd, 1.0);
                let mut square = lengths / self.unit;
                for bit in 0..=(order as u8).ilog2() {
                    power = if order as u8 >> bit & 1 == 1 { power * square } else { power };
                    square *= square;
                }
                power
            }
            Power::Other(_) => load(simd, &self.of_each(lengths.to_array())),
        }
    }

    #[cold]
    fn of_each(self, lengths: Chunk) -> Chunk {
        lengths.map(|length| self.of_length(length))
    }

    #[inline(always)]
    pub(crate) fn of_moves<S: Simd>(&self, simd: S, dx: f64x8<S>, dy: f64x8<S>) -> f64x8<S> {
        self.of_lengths(simd, self.ground.lengths(simd, dx, dy))
    }

    /// The length that costs `total`.
    #[inline]
    pub(crate) fn root(&self, total: f64) -> f64 {
        match self.power {
            Power::First => total * self.unit,
            Power::Second => total.sqrt() * self.unit,
            Power::Other(order) => total.powf(order.recip()) * self.unit,
        }
    }
}

/// The `order`-norm of some lengths, free of overflow and underflow.
#[inline]
pub(crate) fn norm(order: f64, lengths: impl Iterator<Item = f64> + Clone) -> f64 {
    let longest = lengths.clone().fold(0.0, f64::max);
    if order.is_infinite() || longest == 0.0 || longest.is_infinite() {
        return longest;
    }
    let cost = Cost::new(Ground::Chebyshev, order, longest);
    cost.root(lengths.map(|length| cost.of_length(length)).sum())
}
