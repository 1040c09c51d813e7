//! Checking bars, and reading them a vector at a time.

use fearless_simd::{f64x8, mask64x8, prelude::*};
use lamph_persistence::Bar;
use lamph_runtime::BudgetVec;

use crate::MAX_VALUE;
use crate::error::Error;

/// The lanes of [`f64x8`], which narrower instruction sets split into several registers.
pub(crate) const LANES: usize = 8;

/// Whether `bar`, the `index`-th of its `diagram`, has any length; an error if it is no bar.
#[inline]
pub(crate) fn has_length(bar: Bar, diagram: usize, index: usize) -> Result<bool, Error> {
    bar.validate().map_err(|fault| Error::InvalidBar { diagram, index, fault })?;
    match [bar.birth, bar.death].into_iter().find(|end| end.is_finite() && end.abs() > MAX_VALUE) {
        Some(value) => Err(Error::HugeValue { diagram, index, value }),
        None => Ok(bar.birth < bar.death),
    }
}

pub(crate) fn is_finite(bar: Bar) -> bool {
    bar.birth.is_finite() && bar.death.is_finite()
}

/// `bar` with its infinite ends moved to `bottom` and `top`, if anything is left of it.
pub(crate) fn clamped(bar: Bar, [bottom, top]: [f64; 2]) -> Option<Bar> {
    let birth = if bar.birth.is_finite() { bar.birth } else { bottom };
    let death = if bar.death.is_finite() { bar.death } else { top };
    (birth < death).then_some(Bar { birth, death })
}

/// Calls `visit` with the births and deaths of [`LANES`] bars at a time; `filler` fills the last up.
#[inline(always)]
pub(crate) fn for_each_block<S: Simd>(
    simd: S,
    bars: &[Bar],
    filler: Bar,
    mut visit: impl FnMut(f64x8<S>, f64x8<S>),
) {
    let (blocks, rest) = bars.as_chunks::<LANES>();
    let last: [Bar; LANES] = std::array::from_fn(|lane| *rest.get(lane).unwrap_or(&filler));
    for index in 0..bars.len().div_ceil(LANES) {
        let block = blocks.get(index).unwrap_or(&last);
        let (first, second) = bytemuck::cast_slice::<Bar, f64>(block).split_at(LANES);
        let (births, deaths) =
            f64x8::from_slice(simd, first).deinterleave(f64x8::from_slice(simd, second));
        visit(births, deaths);
    }
}

/// Which bars are valid, finite and of positive length, as nearly all are.
#[inline(always)]
pub(crate) fn plain_lanes<S: Simd>(births: f64x8<S>, deaths: f64x8<S>) -> mask64x8<S> {
    births.simd_ge(-MAX_VALUE) & births.simd_lt(deaths) & deaths.simd_le(MAX_VALUE)
}

/// Whether all bars are [plain](plain_lanes).
#[inline(always)]
fn are_plain<S: Simd>(simd: S, bars: &[Bar]) -> bool {
    let mut plain = mask64x8::splat(simd, true);
    for_each_block(
        simd,
        bars,
        Bar::new(0.0, 1.0),
        #[inline(always)]
        |births, deaths| plain &= plain_lanes(births, deaths),
    );
    plain.all_true()
}

/// How many bars share one test by [`are_plain`], so that one odd bar slows few others.
pub(crate) const RUN: usize = 8 * LANES;

/// The bars of positive length, with `replace` applied to the infinite ones; copied to `kept` only
/// if any needs changing.
#[inline(always)]
pub(crate) fn clean<'a, S: Simd>(
    simd: S,
    bars: &'a [Bar],
    diagram: usize,
    replace: impl Fn(Bar) -> Option<Bar>,
    kept: &'a mut BudgetVec<Bar>,
) -> Result<&'a [Bar], Error> {
    if are_plain(simd, bars) {
        return Ok(bars);
    }
    kept.clear();
    kept.reserve(bars.len())?;
    for (start, run) in (0..).step_by(RUN).zip(bars.chunks(RUN)) {
        if are_plain(simd, run) {
            kept.extend_from_slice(run)?;
            continue;
        }
        for (index, &bar) in (start..).zip(run) {
            if has_length(bar, diagram, index)? {
                kept.extend(if is_finite(bar) { Some(bar) } else { replace(bar) })?;
            }
        }
    }
    Ok(kept)
}
