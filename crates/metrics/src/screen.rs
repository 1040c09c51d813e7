//! Tight lower bounds on the Wasserstein distance from one query to many candidates.
//!
//! Give each bar of the query any price. Then no matching costs less than the sum of those prices,
//! each capped at its bar's toll, plus the best option of each bar of the candidate: its toll, or a
//! pair less the partner's price. A few sweeps of coordinate ascent bring that bound within a few
//! percent of the distance. They have no branches, so each vector lane takes its own candidate, in
//! `f32`; the bounds are then lowered by more than that can have rounded them.

use std::cmp::Reverse;

use fearless_simd::{f32x16, mask32x16, prelude::*};
use lamph_runtime::{Context, Halt, dispatch};

use crate::barcode::Barcode;
use crate::distance::Candidate;
use crate::ground::Ground;
use crate::memory::BARS;

/// How many candidates are swept at once.
pub(crate) const WIDTH: usize = 16;

/// How many bars of the query share a pass over the candidates.
const ROWS: usize = 4;

/// Diagrams are filled up with bars of length zero, this far from all others, which change nothing.
const FAR: f32 = 1e15;

/// A candidate keeps its lane while a sweep raises its bound by over this many cutoffs, and while
/// `SWEEPS_AHEAD` more such sweeps would rule it out. Both are empirical, and affect only speed.
const LEAST_GAIN: f32 = 1e-3;
const SWEEPS_AHEAD: f32 = 3.0;

/// The share of the guessed prices that a candidate starts from, and where a price is put between
/// a bar's two best options. Both are empirical: any prices give a true bound.
const TRUST_IN_GUESS: f32 = 0.5;
const TOWARDS_SECOND: f32 = 0.8;

/// Coordinates are clamped to this many cutoffs: far short of [`FAR`], and with squares that `f32`
/// can add up.
const REACH: f32 = 1e9;

type Lanes = [f32; WIDTH];

/// The candidate in a lane.
struct Occupant<'a> {
    candidate: Candidate<'a>,
    /// Its bound after the last sweep, in cutoffs.
    reached: f32,
}

/// The bar of one rank in each candidate.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Column {
    birth: Lanes,
    death: Lanes,
    price: Lanes,
    /// The costs of pairs with the bars of the query in this pass.
    costs: [Lanes; ROWS],
    /// The two best options so far in this sweep.
    best: Lanes,
    second: Lanes,
    height: Lanes,
}

/// Raises the bounds on the distances from `query` to `candidates`, until they are above `cutoff`
/// or unlikely to get there. It does nothing where solving would be as quick.
pub(crate) fn tighten(
    order: f64,
    ground: Ground,
    query: &Barcode,
    mut candidates: Vec<Candidate>,
    cutoff: f64,
    context: &Context,
) -> Result<(), Halt> {
    let births = query.births();
    let born_together = births.iter().all(|&birth| birth == births[0]);
    if ![1.0, 2.0].contains(&order) || !cutoff.is_normal() || born_together {
        return Ok(());
    }
    // Candidates of like size share a sweep with little padding. The largest go first.
    candidates.sort_by_key(|candidate| Reverse(candidate.barcode.len()));
    let longest = candidates.first().map_or(0, |candidate| candidate.barcode.len());
    let _memory = context
        .reserve(longest * size_of::<Column>() + 2 * query.len() * size_of::<[f32; 3]>(), BARS)?;
    let mut screen = Screen::new(query, cutoff);
    let mut waiting = candidates.into_iter();
    let mut lanes = [const { None }; WIDTH];
    loop {
        let mut fresh = 0;
        for (lane, slot) in lanes.iter_mut().enumerate().filter(|(_, slot)| slot.is_none()) {
            let Some(candidate) = waiting.next() else { break };
            screen.load(lane, candidate.barcode);
            *slot = Some(Occupant { candidate, reached: 0.0 });
            fresh |= 1 << lane;
        }
        // A sweep takes about as long as solving for one candidate.
        if lanes.iter().flatten().count() <= 1 {
            return Ok(());
        }
        let lens = lanes.iter().flatten().map(|occupant| occupant.candidate.barcode.len());
        screen.columns.truncate(lens.max().unwrap_or(0));
        let found = dispatch!(context.simd(), simd => match (order == 2.0, ground) {
            (false, Ground::Chebyshev) => screen.sweep::<_, false, false>(simd, fresh, context),
            (false, Ground::Euclidean) => screen.sweep::<_, false, true>(simd, fresh, context),
            (true, Ground::Chebyshev) => screen.sweep::<_, true, false>(simd, fresh, context),
            (true, Ground::Euclidean) => screen.sweep::<_, true, true>(simd, fresh, context),
        })?;
        for (slot, found) in lanes.iter_mut().zip(found) {
            slot.take_if(|Occupant { candidate, reached }| {
                *candidate.bound = candidate.bound.max(f64::from(found) * cutoff);
                let gain = found - std::mem::replace(reached, found);
                let on_course =
                    found <= 1.0 && gain > LEAST_GAIN && found + SWEEPS_AHEAD * gain > 1.0;
                !on_course
            });
        }
    }
}

/// A query and the candidates in the lanes. Lengths are in cutoffs, from a point of the query.
struct Screen {
    /// Half of the origin, and two over the cutoff: differences of halves cannot overflow.
    origin: f64,
    scale: f64,
    /// The birth, death and height of each bar of the query.
    rows: Vec<[f32; 3]>,
    /// The largest magnitude among those.
    extent: f32,
    columns: Vec<Column>,
}

impl Screen {
    fn new(query: &Barcode, cutoff: f64) -> Self {
        let origin = 0.5 * query.births()[0];
        let scale = 2.0 / cutoff;
        let mut rows: Vec<_> = narrowed(query, origin, scale).collect();
        let extent = rows.iter().flatten().fold(0.0f32, |extent, x| extent.max(x.abs()));
        rows.resize(rows.len().next_multiple_of(ROWS), [-FAR, -FAR, 0.0]);
        Self { origin, scale, rows, extent, columns: Vec::new() }
    }

    fn load(&mut self, lane: usize, candidate: &Barcode) {
        let padding = Column { birth: [FAR; WIDTH], death: [FAR; WIDTH], ..Column::default() };
        self.columns.resize(self.columns.len().max(candidate.len()), padding);
        let (filled, rest) = self.columns.split_at_mut(candidate.len());
        for (column, bar) in filled.iter_mut().zip(narrowed(candidate, self.origin, self.scale)) {
            [column.birth[lane], column.death[lane], column.height[lane]] = bar;
        }
        for column in rest {
            [column.birth[lane], column.death[lane], column.height[lane]] = [FAR, FAR, 0.0];
        }
    }

    /// Reprices the bars of the query and then of the candidates, and returns the bounds. The lanes
    /// with a bit in `fresh` start from the prices of the heights alone, as the exact solver does.
    #[inline(always)]
    fn sweep<S: Simd, const SQUARED: bool, const EUCLIDEAN: bool>(
        &mut self,
        simd: S,
        fresh: u64,
        context: &Context,
    ) -> Result<Lanes, Halt> {
        let load = |lanes: &Lanes| f32x16::load_array_ref(simd, lanes);
        let power = |length: f32x16<S>| if SQUARED { length * length } else { length };
        let zero = f32x16::splat(simd, 0.0);
        let fresh = mask32x16::from_bitmask(simd, fresh);
        let mut guess = zero;
        let mut lower_row = 0.0;
        let mut lower = zero;
        for (rank, column) in self.columns.iter_mut().enumerate().rev() {
            let row = self.rows.get(rank).map_or(0.0, |row| row[2]);
            let height = load(&column.height);
            let middle = 0.5 * (row + lower_row);
            guess += power((height - middle).abs()) - power((lower - middle).abs());
            (lower_row, lower) = (row, height);
            column.price = fresh.select(guess * TRUST_IN_GUESS, load(&column.price)).to_array();
            column.best = power(height).to_array();
            column.second = column.best;
        }

        let mut total = zero;
        let mut magnitude = zero;
        for rows in self.rows.as_chunks::<ROWS>().0 {
            context.check()?;
            let mut tolls = [zero; ROWS];
            let mut prices = [zero; ROWS];
            let mut options = [Options { best: zero, second: zero }; ROWS];
            for row in 0..ROWS {
                tolls[row] = power(f32x16::splat(simd, rows[row][2]));
                options[row] = Options { best: tolls[row], second: tolls[row] };
            }
            for column in &mut self.columns {
                for (row, &[birth, death, _]) in rows.iter().enumerate() {
                    let (dx, dy) = (load(&column.birth) - birth, load(&column.death) - death);
                    let cost = match (EUCLIDEAN, SQUARED) {
                        (false, _) => power(dx.abs().max(dy.abs())),
                        (true, false) => (dx * dx + dy * dy).sqrt(),
                        (true, true) => dx * dx + dy * dy,
                    };
                    column.costs[row] = cost.to_array();
                    options[row].offer(cost - load(&column.price));
                }
            }
            for row in 0..ROWS {
                prices[row] = options[row].price();
                total += prices[row].min(tolls[row]);
                magnitude += prices[row].abs();
            }
            for column in &mut self.columns {
                let mut options =
                    Options { best: load(&column.best), second: load(&column.second) };
                for (cost, &price) in column.costs.iter().zip(&prices) {
                    options.offer(load(cost) - price);
                }
                (column.best, column.second) = (options.best.to_array(), options.second.to_array());
            }
        }
        for column in &mut self.columns {
            let options = Options { best: load(&column.best), second: load(&column.second) };
            total += options.best;
            magnitude += options.best.abs();
            column.price = options.price().to_array();
        }

        let bars = (self.rows.len() + self.columns.len()) as f32;
        let total = (total - magnitude * (16.0 * f32::EPSILON * bars)).max(0.0);
        // Narrowing moved the bars. Only a pair closer than its two heights matters, so both of its
        // bars are within a few times this of the origin.
        let reach = self.columns.first().map_or(zero, |column| load(&column.height)) + self.extent;
        let drift = reach * (8.0 * f32::EPSILON * if SQUARED { bars.sqrt() } else { bars });
        Ok((if SQUARED { total.sqrt() } else { total } - drift).to_array())
    }
}

/// The birth, death and height of each bar. Clamping brings no two bars further apart, nor any
/// further from the diagonal, so it keeps the bounds true and the sums finite.
fn narrowed(barcode: &Barcode, origin: f64, scale: f64) -> impl Iterator<Item = [f32; 3]> {
    let [births, deaths, heights] = barcode.columns();
    let narrow = move |half: f64| ((half * scale) as f32).clamp(-REACH, REACH);
    births.iter().zip(deaths).zip(heights).map(move |((birth, death), height)| {
        [narrow(0.5 * birth - origin), narrow(0.5 * death - origin), narrow(0.5 * height)]
    })
}

/// The two cheapest options of a bar.
#[derive(Clone, Copy)]
struct Options<S: Simd> {
    best: f32x16<S>,
    second: f32x16<S>,
}

impl<S: Simd> Options<S> {
    #[inline(always)]
    fn offer(&mut self, option: f32x16<S>) {
        self.second = self.second.min(self.best.max(option));
        self.best = self.best.min(option);
    }

    /// Any price between the two maximizes the bound, given the other side's prices.
    #[inline(always)]
    fn price(&self) -> f32x16<S> {
        self.best + (self.second - self.best) * TOWARDS_SECOND
    }
}
