//! The bottleneck distance, by augmenting paths under a rising radius.
//!
//! A radius is enough if bars can be paired within it so that every bar higher than it has a
//! partner. By the Mendelsohn-Dulmage theorem that can be asked of each side separately. So the
//! radius starts at a lower bound, and each side's bars look for partners in turn, highest first.
//! The radius rises only when a search is stuck, and then by no more than it must.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;

use fearless_simd::{f64x8, mask64x8, prelude::*};
use lamph_runtime::{Context, Halt, SimdLevel, dispatch};

use crate::barcode::{Barcode, Mates, ROUNDING};
use crate::distance::Distance;
use crate::ground::Ground;
use crate::lanes::{LANES, load};
use crate::parameters::MetricParameters;

/// The settings of the bottleneck distance.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Bottleneck {
    pub(crate) ground: Ground,
    /// Only kept: the exact distance is within any tolerance.
    pub(crate) tolerance: f64,
}

impl Bottleneck {
    pub(crate) const DEFAULT: Self = Self { ground: Ground::Chebyshev, tolerance: 0.0 };
}

impl fmt::Display for Bottleneck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("bottleneck distance")
    }
}

impl Distance for Bottleneck {
    fn name(&self) -> &'static str {
        "bottleneck"
    }

    fn about(&self) -> &'static str {
        "The longest move in the best matching of the bars"
    }

    fn take(&mut self, given: &mut MetricParameters) {
        self.ground = given.ground.take().unwrap_or(self.ground);
        self.tolerance = given.tolerance.take().unwrap_or(self.tolerance);
    }

    fn parameters(&self) -> MetricParameters {
        MetricParameters {
            ground: Some(self.ground),
            tolerance: Some(self.tolerance),
            ..MetricParameters::default()
        }
    }

    fn ground(&self) -> Ground {
        self.ground
    }

    fn order(&self) -> f64 {
        f64::INFINITY
    }

    fn between(
        &self,
        a: &Barcode,
        b: &Barcode,
        cutoff: f64,
        context: &Context,
    ) -> Result<f64, Halt> {
        let mut search = Search::new(a, b, self.ground, cutoff, context);
        for (rows, columns) in [(a, b), (b, a)] {
            // Starting afresh leaves free columns near each row, which keeps the searches short.
            search.row_mates.clear();
            search.column_mates.clear();
            search.cover(rows, columns, context)?;
        }
        Ok(search.radius)
    }

    fn lower_bound(&self, a: &Barcode, b: &Barcode, level: SimdLevel) -> f64 {
        a.height_bound(b, f64::INFINITY, level)
    }
}

/// The distance, and the partners of the bars of `a` in a matching that attains it.
pub(crate) fn matching(
    a: &Barcode,
    b: &Barcode,
    ground: Ground,
    context: &Context,
) -> Result<(f64, Mates), Halt> {
    let mut search = Search::new(a, b, ground, f64::INFINITY, context);
    search.cover(a, b, context)?;
    let covers_a = std::mem::take(&mut search.row_mates);
    search.column_mates.clear();
    search.cover(b, a, context)?;
    let Search { radius, row_mates: mut b_mates, column_mates: mut a_mates, .. } = search;
    // Where the matching that covers `b` leaves a high bar of `a` alone, switch to the other
    // matching along their alternating path. No bar of `b` loses its partner.
    for start in 0..a.len() {
        let mut lone = a_mates[start].is_none().then_some(start as u32);
        while let Some(bar) = lone {
            a_mates[bar as usize] = covers_a[bar as usize];
            lone = covers_a[bar as usize].and_then(|mate| b_mates[mate as usize].replace(bar));
        }
    }
    Ok((radius, a_mates))
}

/// So few chunks of columns that scanning them all is as quick as finding a window.
const FEW_CHUNKS: usize = 4;

/// How far a scan looks: beyond the radius, so that it learns how far the radius must rise, and
/// somewhere even at a radius of 0. Like [`FEW_CHUNKS`], they are empirical and affect only speed.
const HORIZON_IN_RADII: f64 = 1.25;
const HORIZON_IN_HEIGHTS: f64 = 1e-6;

struct Search {
    ground: Ground,
    cutoff: f64,
    /// Never more than the distance.
    radius: f64,
    row_mates: Mates,
    column_mates: Mates,
    /// A bit for each column without a partner.
    free: Vec<u8>,
    /// A bit for each column that the current search has reached.
    reached: Vec<u8>,
    /// The rows of the current search, each with the place here of the row that reached its mate.
    tree: Vec<(u32, u32)>,
    /// For the scanned places of `tree`: the bits of a radius below which each offers nothing new.
    waiting: Vec<Reverse<(u64, u32)>>,
}

impl Search {
    fn new(a: &Barcode, b: &Barcode, ground: Ground, cutoff: f64, context: &Context) -> Self {
        let len = a.len().max(b.len());
        Self {
            ground,
            cutoff,
            radius: a.height_bound(b, f64::INFINITY, context.simd()),
            row_mates: Vec::with_capacity(len),
            column_mates: Vec::with_capacity(len),
            free: Vec::with_capacity(len.div_ceil(LANES)),
            reached: vec![0; len.div_ceil(LANES)],
            tree: Vec::with_capacity(len),
            waiting: Vec::with_capacity(len),
        }
    }

    /// Raises the radius until every row higher than it has a partner.
    fn cover(&mut self, rows: &Barcode, columns: &Barcode, context: &Context) -> Result<(), Halt> {
        self.row_mates.resize(rows.len(), None);
        self.column_mates.resize(columns.len(), None);
        self.free.clear();
        self.free.resize(columns.len().div_ceil(LANES), u8::MAX);
        for (root, &height) in rows.heights().iter().enumerate() {
            if height <= self.radius || self.radius > self.cutoff {
                break;
            }
            let root = root as u32;
            dispatch!(context.simd(), simd => self.augment(simd, root, rows, columns, context))?;
        }
        Ok(())
    }

    /// Searches breadth first from `root` for a free column, or a row that can do without one.
    #[inline(always)]
    fn augment<S: Simd>(
        &mut self,
        simd: S,
        root: u32,
        rows: &Barcode,
        columns: &Barcode,
        context: &Context,
    ) -> Result<(), Halt> {
        self.tree.clear();
        self.waiting.clear();
        self.tree.push((root, 0));
        let mut stuck = BinaryHeap::new();
        let mut scanned = 0;
        let (mut place, mut column) = loop {
            context.check()?;
            let place = if scanned < self.tree.len() {
                scanned += 1;
                scanned - 1
            } else {
                stuck.extend(self.waiting.drain(..));
                let Reverse((radius, place)) = stuck.pop().expect("each scanned row waits");
                self.radius = self.radius.max(f64::from_bits(radius));
                place as usize
            };
            let row = self.tree[place].0 as usize;
            if rows.heights()[row] <= self.radius {
                break (place, None);
            }
            if let Some(column) = self.scan(simd, place, rows, columns) {
                self.free[column / LANES] &= !(1 << (column % LANES));
                break (place, Some(column as u32));
            }
        };
        for &(row, _) in &self.tree[1..] {
            self.reached[self.row_mates[row as usize].unwrap_or(0) as usize / LANES] = 0;
        }
        loop {
            let (row, parent) = self.tree[place];
            if let Some(column) = column {
                self.column_mates[column as usize] = Some(row);
            }
            column = std::mem::replace(&mut self.row_mates[row as usize], column);
            if place == 0 {
                return Ok(());
            }
            place = parent as usize;
        }
    }

    /// Returns the highest free column within the radius of a row; later rows are lower, and have
    /// less use for it. Failing that, adds the mates of the columns within the radius to the tree.
    #[inline(always)]
    fn scan<S: Simd>(
        &mut self,
        simd: S,
        place: usize,
        rows: &Barcode,
        columns: &Barcode,
    ) -> Option<usize> {
        let row = self.tree[place].0 as usize;
        let [row_births, row_deaths, row_heights] = rows.columns();
        let (birth, death, height) = (row_births[row], row_deaths[row], row_heights[row]);
        let [births, deaths, heights] = columns.chunks();
        // Columns whose height differs by more than the horizon are at least that far away.
        let mut horizon = height;
        let mut window = 0..heights.len();
        if heights.len() > FEW_CHUNKS {
            horizon = (HORIZON_IN_RADII * self.radius)
                .max(HORIZON_IN_HEIGHTS * height)
                .max(f64::MIN_POSITIVE)
                .min(height);
            let margin = horizon + ROUNDING * height;
            window.start = heights.partition_point(|chunk| chunk[LANES - 1] > height + margin);
            window.end = heights.partition_point(|chunk| chunk[0] >= height - margin);
        }
        let mut next = f64x8::splat(simd, horizon);
        for chunk in window {
            let unreached = !self.reached[chunk];
            if unreached == 0 {
                continue;
            }
            let (dx, dy) = (load(simd, &births[chunk]) - birth, load(simd, &deaths[chunk]) - death);
            let lengths = self.ground.lengths(simd, dx, dy);
            let mut near = lengths.simd_le(self.radius).to_bitmask() as u8 & unreached;
            let beyond = mask64x8::from_bitmask(simd, u64::from(unreached & !near));
            next = beyond.select(next.min(lengths), next);
            if near == 0 {
                continue;
            }
            if near & self.free[chunk] != 0 {
                return Some(chunk * LANES + (near & self.free[chunk]).trailing_zeros() as usize);
            }
            self.reached[chunk] |= near;
            while near != 0 {
                let mate = self.column_mates[chunk * LANES + near.trailing_zeros() as usize];
                self.tree.extend(mate.map(|mate| (mate, place as u32)));
                near &= near - 1;
            }
        }
        self.waiting.push(Reverse((next.reduce_min().to_bits(), place as u32)));
        None
    }
}
