//! The cheapest matching of bars that are all born together, as in H0 of a Rips filtration.
//!
//! Such bars lie on a line, where a convex cost has an optimal matching that keeps their order. It
//! is found like an edit distance: entry (i, j) is the least cost of the first i bars of one side
//! against the first j of the other. The entries with i + j = k do not depend on one another, so
//! the table is filled by antidiagonals, in vectors, and only three of them are kept.

use fearless_simd::{f64x8, prelude::*};
use lamph_runtime::{Buffer, Context, Halt, Purpose, dispatch};

use crate::barcode::Mates;
use crate::cost::specialized;
use crate::lanes::LANES;
use crate::problem::{Goal, Problem, Solution};

/// For a chunk of entries, a bit each: whether it pairs two bars, and if not whether it leaves the
/// bar of `a` alone.
type Choices = [u8; 2];

const CHOICES: Purpose =
    Purpose { what: "the table of a matching", remedy: "ask for the distance alone" };

pub(crate) fn solve(problem: &Problem, goal: Goal, context: &Context) -> Result<Solution, Halt> {
    let (n, m) = (problem.a.len(), problem.b.len());
    let width = (n.min(m) + 1).div_ceil(LANES);
    let kept = if goal == Goal::Matching { n + m + 1 } else { 1 };
    let mut choices = Buffer::zeroed(kept.saturating_mul(width), CHOICES, context)?;
    let total =
        dispatch!(context.simd(), simd => fill(simd, problem, &mut choices, width, context))?;
    if goal != Goal::Matching {
        return Ok((total, Mates::new()));
    }
    let mut mates = vec![None; n];
    let (mut i, mut j) = (n, m);
    while i > 0 && j > 0 {
        let place = i - (i + j).saturating_sub(m);
        let bits: Choices = choices[(i + j) * width + place / LANES];
        match bits.map(|bits| bits >> (place % LANES) & 1 == 1) {
            [true, _] => {
                (i, j) = (i - 1, j - 1);
                mates[i] = Some(j as u32);
            }
            [false, true] => i -= 1,
            [false, false] => j -= 1,
        }
    }
    Ok((total, mates))
}

#[inline(always)]
fn fill<S: Simd>(
    simd: S,
    problem: &Problem,
    choices: &mut [Choices],
    width: usize,
    context: &Context,
) -> Result<f64, Halt> {
    let (n, m) = (problem.a.len(), problem.b.len());
    let [_, a_deaths, a_heights] = problem.a.columns();
    let [_, b_deaths, b_heights] = problem.b.columns();
    // Entry (i, j) reads `a` at i and `b` at m - j, so both run forwards along an antidiagonal.
    let padded = |values: &mut dyn Iterator<Item = f64>| values.chain([0.0; LANES]).collect();
    let toll = |&height: &f64| problem.toll(height);
    let a_deaths: Vec<f64> = padded(&mut [0.0].iter().chain(a_deaths).copied());
    let a_tolls: Vec<f64> = padded(&mut [0.0].iter().chain(a_heights).map(toll));
    let b_deaths: Vec<f64> = padded(&mut b_deaths.iter().rev().copied());
    let b_tolls: Vec<f64> = padded(&mut b_heights.iter().rev().map(toll));

    // Entry (i, k - i) is at i + 1. Entries outside the table, where i or j is negative, are and
    // stay infinite.
    let [mut older, mut old, mut new] = [(); 3].map(|()| vec![f64::INFINITY; n + 1 + LANES]);
    old[1] = 0.0;
    let cost = problem.cost;
    let kept = choices.len() / width;
    for k in 1..=n + m {
        context.check()?;
        let i = k.saturating_sub(m);
        let j = i + m - k;
        let chunks = (n.min(k) - i) / LANES + 1;
        let [a_deaths, a_tolls, b_deaths, b_tolls, both_shorter, a_shorter, b_shorter] = [
            &a_deaths[i..],
            &a_tolls[i..],
            &b_deaths[j..],
            &b_tolls[j..],
            &older[i..],
            &old[i..],
            &old[i + 1..],
        ]
        .map(|values| &values.as_chunks::<LANES>().0[..chunks]);
        let entries = &mut new[i + 1..].as_chunks_mut::<LANES>().0[..chunks];
        let choices = &mut choices[k.min(kept - 1) * width..][..chunks];
        specialized!(cost => for c in 0..chunks {
            let at = |values: &[[f64; LANES]]| f64x8::load_array_ref(simd, &values[c]);
            let paired =
                at(both_shorter) + cost.of_lengths(simd, (at(a_deaths) - at(b_deaths)).abs());
            let (a_alone, b_alone) = (at(a_shorter) + at(a_tolls), at(b_shorter) + at(b_tolls));
            let alone = a_alone.min(b_alone);
            entries[c] = paired.min(alone).to_array();
            if kept > 1 {
                choices[c] = [paired.simd_le(alone), a_alone.simd_le(b_alone)]
                    .map(|mask| mask.to_bitmask() as u8);
            }
        });
        (older, old, new) = (old, new, older);
    }
    Ok(old[n + 1])
}
