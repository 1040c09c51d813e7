//! The cheapest matching of small barcodes, by shortest augmenting paths in a table of costs.
//!
//! Each bar has a *price*. Prices are feasible if no pair costs less than its two prices and no
//! bar's toll to the diagonal is less than its price; a matching is optimal if its pairs and its
//! lone bars cost exactly that. The diagonal is never a node, so the table is n x m, not (n + m)².
//!
//! Prices start from those of the heights alone, and are improved by sweeps of coordinate ascent,
//! which have no branches. Dijkstra's algorithm, as in the method of Jonker and Volgenant, then
//! settles the bars of each side in turn.

use std::cell::RefCell;

use fearless_simd::{f64x8, prelude::*};
use lamph_runtime::{SimdLevel, dispatch};

use crate::barcode::Barcode;
use crate::cost::specialized;
use crate::lanes::{Chunk, LANES, load};
use crate::problem::{Problem, Solution};

/// The most pairs worth a table. Beyond this, a flow over few of the pairs is faster. An empirical
/// cross-over, which also keeps a thread's table to 16 MB.
pub(crate) const MOST_PAIRS: usize = 1_000_000;

/// Each side has the table in rows of its own.
pub(crate) const BYTES_PER_PAIR: usize = 2 * size_of::<f64>();

/// The sweeps of coordinate ascent, and the share of the guessed prices that they start from. Both
/// are empirical: better prices shorten the searches, which find an optimum from any.
const SWEEPS: usize = 2;
const TRUST_IN_GUESS: f64 = 0.8;

thread_local! {
    /// Allocating the tables afresh can take longer than solving. `MOST_PAIRS` bounds their size.
    /// They outlive any one budget, so they are no `Buffer`, and are counted only while in use.
    static SCRATCH: RefCell<(Vec<f64>, Vec<Visit>)> =
        const { RefCell::new((Vec::new(), Vec::new())) };
}

pub(crate) fn solve(problem: &Problem, level: SimdLevel) -> Solution {
    SCRATCH.with_borrow_mut(|(values, visits)| {
        let (n, m) = (problem.a.len(), problem.b.len());
        let (a_chunks, b_chunks) = (n.div_ceil(LANES), m.div_ceil(LANES));
        // Each side has its costs, and its tolls, prices, distances and parents.
        let chunks = n * b_chunks + m * a_chunks + 4 * (a_chunks + b_chunks);
        let len = values.len().max((chunks + 1) * LANES);
        // No doubling, as the caller has counted only this much.
        values.reserve_exact(len - values.len());
        values.resize(len, 0.0);
        let misalignment = values.as_ptr().align_offset(size_of::<Chunk>()).min(LANES);
        let space = values[misalignment..].as_chunks_mut().0;
        dispatch!(level, simd => solve_in(simd, problem, space, visits))
    })
}

#[inline(always)]
fn solve_in<S: Simd>(
    simd: S,
    problem: &Problem,
    mut space: &mut [Chunk],
    visits: &mut Vec<Visit>,
) -> Solution {
    let mut a = Side::new(simd, problem, problem.a, problem.b, &mut space);
    let mut b = Side::new(simd, problem, problem.b, problem.a, &mut space);
    guess_prices(problem, b.prices.as_flattened_mut());
    for _ in 0..SWEEPS {
        a.reprice(simd, &b);
        b.reprice(simd, &a);
    }
    for (prices, tolls) in b.prices.iter_mut().zip(b.tolls) {
        *prices = load(simd, prices).min(load(simd, tolls)).to_array();
    }

    let mut a_mates = vec![None; a.len];
    let mut b_mates = vec![None; b.len];
    for root in 0..a.len {
        augment(simd, root, (&mut a, &mut a_mates), (&mut b, &mut b_mates), visits);
    }
    for root in 0..b.len {
        if b_mates[root].is_none() && b.prices.as_flattened()[root] < b.toll(root) {
            augment(simd, root, (&mut b, &mut b_mates), (&mut a, &mut a_mates), visits);
        }
    }
    let mut total = 0.0;
    for (row, mate) in a_mates.iter().enumerate() {
        total += mate.map_or(a.toll(row), |mate| a.row(row).as_flattened()[mate as usize]);
    }
    for (row, mate) in b_mates.iter().enumerate() {
        total += mate.map_or(b.toll(row), |_| 0.0);
    }
    (total, a_mates)
}

/// Prices the bars of `b` by a dual solution for heights matched in order, which accounts for one
/// side having more or longer bars. Sweeps would take long to find that out.
fn guess_prices(problem: &Problem, prices: &mut [f64]) {
    let (a, b) = (problem.a.heights(), problem.b.heights());
    let mut price = 0.0;
    let mut lower_a = 0.0;
    let mut lower_b = 0.0;
    for (rank, &y) in b.iter().enumerate().rev() {
        let x = a.get(rank).copied().unwrap_or(0.0);
        let middle = 0.5 * x + 0.5 * lower_a;
        price += problem.toll((y - middle).abs()) - problem.toll((lower_b - middle).abs());
        prices[rank] = TRUST_IN_GUESS * price;
        (lower_a, lower_b) = (x, y);
    }
}

/// The bars of one barcode. Padding has infinite costs, and tolls and prices of zero.
struct Side<'a> {
    len: usize,
    /// For each bar, `width` chunks: the cost of pairing it with each bar of the other side.
    costs: &'a [Chunk],
    width: usize,
    tolls: &'a [Chunk],
    prices: &'a mut [Chunk],
    /// In a search from the other side: how far each bar is, and from which bar it was reached.
    distances: &'a mut [Chunk],
    parents: &'a mut [Chunk],
}

impl<'a> Side<'a> {
    #[inline(always)]
    fn new<S: Simd>(
        simd: S,
        problem: &Problem,
        own: &Barcode,
        other: &Barcode,
        space: &mut &'a mut [Chunk],
    ) -> Self {
        let mut take = |chunks| space.split_off_mut(..chunks).expect("space was made for this");
        let [births, deaths, _] = own.columns();
        let heights = own.chunks()[2];
        let [other_births, other_deaths, _] = other.chunks();
        let width = other_births.len();
        let cost = problem.cost;
        let costs = take(own.len() * width);
        let rows = costs.chunks_exact_mut(width).zip(births).zip(deaths);
        specialized!(cost => for ((row, &birth), &death) in rows {
            for ((costs, x), y) in row.iter_mut().zip(other_births).zip(other_deaths) {
                *costs =
                    cost.of_moves(simd, load(simd, x) - birth, load(simd, y) - death).to_array();
            }
        });
        let tolls = take(heights.len());
        let prices = take(heights.len());
        for ((tolls, prices), heights) in tolls.iter_mut().zip(&mut *prices).zip(heights) {
            *tolls = cost.of_lengths(simd, load(simd, heights)).min(problem.cap).to_array();
            *prices = [0.0; LANES];
        }
        let distances = take(heights.len());
        let parents = take(heights.len());
        Self { len: own.len(), costs, width, tolls, prices, distances, parents }
    }

    #[inline(always)]
    fn row(&self, bar: usize) -> &'a [Chunk] {
        &self.costs[bar * self.width..][..self.width]
    }

    #[inline(always)]
    fn toll(&self, bar: usize) -> f64 {
        self.tolls.as_flattened()[bar]
    }

    /// Prices each bar between its best and second best option, given the prices of `other`.
    #[inline(always)]
    fn reprice<S: Simd>(&mut self, simd: S, other: &Self) {
        for (chunk, (prices, tolls)) in self.prices.iter_mut().zip(self.tolls).enumerate() {
            let mut best = load(simd, tolls);
            let mut second = load(simd, tolls);
            let rows = other.costs.chunks_exact(other.width);
            for (row, &price) in rows.zip(other.prices.as_flattened()) {
                let option = load(simd, &row[chunk]) - price;
                second = second.min(best.max(option));
                best = best.min(option);
            }
            *prices = ((best + second) * 0.5).to_array();
        }
    }
}

/// A column that a search has settled, with its distance and its price before the search.
struct Visit {
    column: usize,
    distance: f64,
    price: f64,
}

/// Settles the lone row `root` by the shortest alternating path, which ends at a lone column or
/// with a row that goes to the diagonal.
#[inline(always)]
fn augment<S: Simd>(
    simd: S,
    root: usize,
    (rows, row_mates): (&mut Side, &mut [Option<u32>]),
    (columns, column_mates): (&mut Side, &mut [Option<u32>]),
    visits: &mut Vec<Visit>,
) {
    visits.clear();
    columns.distances.fill([f64::INFINITY; LANES]);
    rows.prices.as_flattened_mut()[root] = 0.0;
    let mut row = root;
    let mut offset = 0.0;
    let mut exit_row = root;
    let mut exit = rows.toll(root);
    let (length, mut column) = loop {
        let (distance, column) = relax(simd, row, offset, rows.row(row), columns);
        if exit <= distance {
            row = exit_row;
            break (exit, None);
        }
        let Some(mate) = column_mates[column] else {
            row = columns.parents.as_flattened()[column] as usize;
            break (distance, Some(column as u32));
        };
        // A price of minus infinity keeps a settled column from being reached again.
        let price = &mut columns.prices.as_flattened_mut()[column];
        visits.push(Visit { column, distance, price: std::mem::replace(price, f64::NEG_INFINITY) });
        columns.distances.as_flattened_mut()[column] = f64::INFINITY;
        row = mate as usize;
        offset = distance - rows.prices.as_flattened()[row];
        if offset + rows.toll(row) < exit {
            (exit_row, exit) = (row, offset + rows.toll(row));
        }
    };

    rows.prices.as_flattened_mut()[root] = length;
    for &Visit { column, distance, price } in &*visits {
        columns.prices.as_flattened_mut()[column] = price - (length - distance);
        if let Some(mate) = column_mates[column] {
            rows.prices.as_flattened_mut()[mate as usize] += length - distance;
        }
    }
    loop {
        if let Some(column) = column {
            column_mates[column as usize] = Some(row as u32);
        }
        column = std::mem::replace(&mut row_mates[row], column);
        let Some(column) = column else { return };
        row = columns.parents.as_flattened()[column as usize] as usize;
    }
}

/// Shortens the distances of the columns by way of `row`, and returns the nearest unsettled one.
#[inline(always)]
fn relax<S: Simd>(
    simd: S,
    row: usize,
    offset: f64,
    costs: &[Chunk],
    columns: &mut Side,
) -> (f64, usize) {
    let row = f64x8::splat(simd, row as f64);
    let mut nearest = f64x8::splat(simd, f64::INFINITY);
    let mut indices = load(simd, &[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    let mut nearest_indices = indices;
    let state = columns.distances.iter_mut().zip(&mut *columns.parents);
    for ((distances, parents), (costs, prices)) in state.zip(costs.iter().zip(&*columns.prices)) {
        let old = load(simd, distances);
        let new = load(simd, costs) - load(simd, prices) + offset;
        *parents = new.simd_lt(old).select(row, load(simd, parents)).to_array();
        let new = new.min(old);
        *distances = new.to_array();
        nearest_indices = new.simd_lt(nearest).select(indices, nearest_indices);
        nearest = nearest.min(new);
        indices += LANES as f64;
    }
    let distance = nearest.reduce_min();
    let lane = nearest.simd_eq(distance).to_bitmask().trailing_zeros() as usize;
    (distance, nearest_indices.as_array()[lane % LANES] as u32 as usize)
}
