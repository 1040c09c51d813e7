//! Summaries that are functions of the filtration value: Betti curves, landscapes and silhouettes.

use std::ops::Range;

use fearless_simd::{f64x8, prelude::*};
use lamph_persistence::Bar;
use lamph_runtime::{Context, Halt};

use crate::Grid;
use crate::bars::LANES;

/// Each bar marks where it starts and stops counting, and a running sum does the rest.
#[inline(always)]
pub(crate) fn betti(bars: &[Bar], grid: &Grid, steps: &mut Vec<i64>, curve: &mut [f64]) {
    steps.clear();
    steps.resize(curve.len() + 1, 0);
    for bar in bars {
        let alive = grid.within(bar.birth, bar.death);
        steps[alive.start] += 1;
        steps[alive.end] -= 1;
    }
    let mut alive = 0;
    for (value, step) in curve.iter_mut().zip(steps) {
        alive += *step;
        *value = alive as f64;
    }
}

/// The blocks of the grid outside which the tent of `bar` is zero.
#[inline(always)]
fn support(bar: Bar, grid: &Grid) -> Range<usize> {
    let alive = grid.within(bar.birth, bar.death);
    alive.start / LANES..alive.end.div_ceil(LANES)
}

#[inline(always)]
fn tent<S: Simd>(simd: S, bar: Bar, at: &[f64; LANES]) -> f64x8<S> {
    let t = f64x8::load_array_ref(simd, at);
    (t - bar.birth).min(f64x8::splat(simd, bar.death) - t).max(0.0)
}

/// Keeps the highest tents at each sample in order, by an insertion sort in every lane at once.
#[inline(always)]
pub(crate) fn landscape<S: Simd>(
    simd: S,
    bars: &[Bar],
    grid: &Grid,
    stacks: &mut Vec<[f64; LANES]>,
    landscape: &mut [f64],
    context: &Context,
) -> Result<(), Halt> {
    let (blocks, samples) = (grid.blocks(), grid.values().len());
    let layers = landscape.len() / samples;
    let depth = layers.min(bars.len());
    stacks.clear();
    stacks.resize(blocks.len() * depth, [0.0; LANES]);
    for &bar in bars {
        context.check()?;
        for block in support(bar, grid) {
            let stack = &mut stacks[block * depth..][..depth];
            let mut sinking = tent(simd, bar, &blocks[block]);
            if sinking.simd_le(f64x8::load_array(simd, stack[depth - 1])).all_true() {
                continue;
            }
            for layer in stack {
                let held = f64x8::load_array_ref(simd, layer);
                held.max(sinking).store_array(layer);
                sinking = held.min(sinking);
            }
        }
    }
    let (filled, empty) = landscape.split_at_mut(depth * samples);
    for (layer, curve) in filled.chunks_exact_mut(samples).enumerate() {
        let (whole, rest) = curve.as_chunks_mut::<LANES>();
        for (block, values) in whole.iter_mut().enumerate() {
            *values = stacks[block * depth + layer];
        }
        rest.copy_from_slice(&stacks[(blocks.len() - 1) * depth + layer][..rest.len()]);
    }
    empty.fill(0.0);
    Ok(())
}

#[inline(always)]
pub(crate) fn silhouette<S: Simd>(
    simd: S,
    bars: &[Bar],
    grid: &Grid,
    power: f64,
    sums: &mut Vec<[f64; LANES]>,
    curve: &mut [f64],
    context: &Context,
) -> Result<(), Halt> {
    sums.clear();
    sums.resize(grid.blocks().len(), [0.0; LANES]);
    // Weights are relative to the longest bar's, so that no power overflows.
    let longest = bars.iter().map(|bar| bar.persistence().to_bits()).max().map(f64::from_bits);
    let mut total = 0.0;
    for &bar in bars {
        context.check()?;
        let share = bar.persistence() / longest.unwrap_or(1.0);
        let weight = match power {
            0.0 => 1.0,
            1.0 => share,
            2.0 => share * share,
            _ => share.powf(power),
        };
        total += weight;
        let support = support(bar, grid);
        for (sum, at) in sums[support.clone()].iter_mut().zip(&grid.blocks()[support]) {
            (tent(simd, bar, at) * weight + f64x8::load_array_ref(simd, sum)).store_array(sum);
        }
    }
    for (value, sum) in curve.iter_mut().zip(sums.as_flattened()) {
        *value = sum / total.max(1.0);
    }
    Ok(())
}
