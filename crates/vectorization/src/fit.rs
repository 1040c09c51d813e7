//! The scale of the data, from which ranges and bandwidths are filled in.
//!
//! Every rule commutes with stretching the bars, so that no unit of length is special.

use fearless_simd::{f64x8, mask64x8, prelude::*};
use lamph_persistence::Bar;
use lamph_runtime::{SimdLevel, dispatch};

use crate::bars::{RUN, for_each_block, has_length, is_finite, plain_lanes};
use crate::error::Error;
use crate::parameters::InfiniteBars;

/// The margin that keeps a clamped bar from vanishing is one part in this many of the range.
const MARGIN_PARTS: f64 = 10.0;

/// The least and greatest of some numbers; empty while `low > high`.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Span {
    low: f64,
    high: f64,
}

impl Span {
    const EMPTY: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY };

    #[inline(always)]
    fn cover(&mut self, low: f64, high: f64) {
        *self = Self { low: self.low.min(low), high: self.high.max(high) };
    }

    fn or_zero(self) -> [f64; 2] {
        if self.low <= self.high { [self.low, self.high] } else { [0.0; 2] }
    }
}

/// Where the bars of a collection lie. Only finite numbers count.
#[derive(Debug, PartialEq)]
pub(crate) struct Extent {
    ends: Span,
    births: Span,
    longest: f64,
    /// The last birth of a bar that never dies.
    last_immortal: f64,
    /// The first death of a bar that was always there.
    first_primordial: f64,
}

impl Extent {
    /// That of no bars.
    pub(crate) const EMPTY: Self = Self {
        ends: Span::EMPTY,
        births: Span::EMPTY,
        longest: 0.0,
        last_immortal: f64::NEG_INFINITY,
        first_primordial: f64::INFINITY,
    };

    pub(crate) fn of(
        diagrams: &mut dyn Iterator<Item = &[Bar]>,
        infinite: InfiniteBars,
        level: SimdLevel,
    ) -> Result<Self, Error> {
        let mut extent = Self::EMPTY;
        for (diagram, bars) in diagrams.enumerate() {
            dispatch!(level, simd => extent.cover_diagram(simd, bars, diagram, infinite))?;
        }
        Ok(extent)
    }

    #[inline(always)]
    fn cover_diagram<S: Simd>(
        &mut self,
        simd: S,
        bars: &[Bar],
        diagram: usize,
        infinite: InfiniteBars,
    ) -> Result<(), Error> {
        if self.cover_if_plain(simd, bars) {
            return Ok(());
        }
        for (start, run) in (0..).step_by(RUN).zip(bars.chunks(RUN)) {
            if self.cover_if_plain(simd, run) {
                continue;
            }
            for (index, &bar) in (start..).zip(run) {
                let kept = match infinite {
                    InfiniteBars::Clamp => true,
                    InfiniteBars::Drop => is_finite(bar),
                };
                if has_length(bar, diagram, index)? && kept {
                    self.cover_bar(bar);
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn cover_if_plain<S: Simd>(&mut self, simd: S, bars: &[Bar]) -> bool {
        let Some(&any) = bars.first() else { return true };
        let mut plain = mask64x8::splat(simd, true);
        let [mut first_birth, mut last_birth, mut last_death] = [f64x8::splat(simd, any.birth); 3];
        let mut longest = f64x8::splat(simd, 0.0);
        for_each_block(
            simd,
            bars,
            any,
            #[inline(always)]
            |births, deaths| {
                plain &= plain_lanes(births, deaths);
                first_birth = first_birth.min(births);
                last_birth = last_birth.max(births);
                last_death = last_death.max(deaths);
                longest = longest.max(deaths - births);
            },
        );
        if !plain.all_true() {
            return false;
        }
        self.ends.cover(first_birth.reduce_min(), last_death.reduce_max());
        self.births.cover(first_birth.reduce_min(), last_birth.reduce_max());
        self.longest = self.longest.max(longest.reduce_max());
        true
    }

    fn cover_bar(&mut self, bar: Bar) {
        let Bar { birth, death } = bar;
        if birth.is_finite() {
            self.ends.cover(birth, birth);
            self.births.cover(birth, birth);
        }
        if death.is_finite() {
            self.ends.cover(death, death);
        }
        match (birth.is_finite(), death.is_finite()) {
            (true, true) => self.longest = self.longest.max(bar.persistence()),
            (true, false) => self.last_immortal = self.last_immortal.max(birth),
            (false, true) => self.first_primordial = self.first_primordial.min(death),
            (false, false) => {}
        }
    }

    /// The range of the finite ends, with a margin wherever clamping would leave a bar no length.
    pub(crate) fn range(&self) -> [f64; 2] {
        let [low, high] = self.ends.or_zero();
        // A single value has no scale but its own size, and zero has none at all.
        let margins = [(high - low) / MARGIN_PARTS, low.abs()];
        let margin = margins.into_iter().find(|&margin| high + margin > high).unwrap_or(1.0);
        [
            if self.first_primordial == low { low - margin } else { low },
            if self.last_immortal == high || low == high { high + margin } else { high },
        ]
    }

    /// From 0 to the longest finite bar.
    pub(crate) fn persistence_range(&self) -> [f64; 2] {
        let [low, high] = self.range();
        [0.0, if self.longest > 0.0 { self.longest } else { high - low }]
    }

    /// The range of the births, widened about its middle to at least `width`.
    pub(crate) fn birth_range(&self, width: f64) -> [f64; 2] {
        let mut births = self.births;
        if self.first_primordial.is_finite() {
            let [bottom, _] = self.range();
            births.cover(bottom, bottom);
        }
        let [low, high] = births.or_zero();
        let margin = (width - (high - low)).max(0.0) / 2.0;
        [low - margin, (high + margin).max(low.next_up())]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_vector_width_finds_the_extent_that_single_bars_do() {
        let bar = |i: u32| Bar::new(f64::from(i * 37 % 101), f64::from(101 + i * 53 % 89));
        for len in 0..2 * RUN as u32 + 2 {
            let mut bars: Vec<Bar> = (0..len).map(bar).collect();
            if len % 3 == 0 {
                bars.push(Bar::new(150.0, f64::INFINITY));
            }
            let mut expected = Extent::EMPTY;
            for &bar in &bars {
                expected.cover_bar(bar);
            }
            for (name, level) in SimdLevel::available() {
                let found = Extent::of(&mut [&bars[..]].into_iter(), InfiniteBars::Clamp, level);
                assert_eq!(found.as_ref(), Ok(&expected), "{name}, {len} bars");
            }
        }
    }
}
