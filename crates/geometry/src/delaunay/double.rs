//! Numbers of twice the precision of `f64`, as the sum of two (Dekker, 1971).

use std::ops::{Add, Mul, Sub};

#[derive(Clone, Copy)]
pub(super) struct Double {
    pub(super) high: f64,
    /// At most half a unit in the last place of `high`.
    low: f64,
}

impl Double {
    /// A product is off by less than this share of itself, and a sum by less than this share of the
    /// sizes of its two terms.
    pub(super) const ROUNDING: f64 = 4.0 * f64::EPSILON * f64::EPSILON;

    /// Exact.
    #[inline(always)]
    pub(super) fn sum(x: f64, y: f64) -> Self {
        let high = x + y;
        let from_y = high - x;
        Self { high, low: (x - (high - from_y)) + (y - from_y) }
    }

    /// Exact, with no fused multiplication, which a portable build may not have.
    #[inline(always)]
    fn product(x: f64, y: f64) -> Self {
        let halves = |x: f64| {
            let shifted = x * f64::from((1 << 27) + 1);
            let upper = shifted - (shifted - x);
            [upper, x - upper]
        };
        let ([a, b], [c, d]) = (halves(x), halves(y));
        let high = x * y;
        Self { high, low: a * c - high + a * d + b * c + b * d }
    }
}

impl Add for Double {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let leading = Self::sum(self.high, other.high);
        Self::sum(leading.high, leading.low + (self.low + other.low))
    }
}

impl Sub for Double {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.add(Self { high: -other.high, low: -other.low })
    }
}

impl Mul for Double {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let leading = Self::product(self.high, other.high);
        let rest = leading.low + (self.high * other.low + self.low * other.high);
        // The rest is far smaller, so this shorter sum is exact too.
        let high = leading.high + rest;
        Self { high, low: rest - (high - leading.high) }
    }
}
