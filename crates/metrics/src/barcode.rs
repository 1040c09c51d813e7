//! The bars of one homology dimension, checked and arranged for the solvers.

use std::cmp::{Ordering, Reverse};

use fearless_simd::{f64x8, prelude::*};
use lamph_persistence::Bar;
use lamph_runtime::{SimdLevel, dispatch};

use crate::cost::Cost;
use crate::error::{Error, Operand};
use crate::ground::Ground;
use crate::lanes::{Chunk, LANES, load};

/// For each finite bar of one barcode, its partner in the other, if it has one.
pub(crate) type Mates = Vec<Option<u32>>;

/// The same matching from the other side, which has `len` bars.
pub(crate) fn reversed(mates: &[Option<u32>], len: usize) -> Mates {
    let mut reversed = vec![None; len];
    for (bar, mate) in mates.iter().enumerate() {
        if let Some(mate) = *mate {
            reversed[mate as usize] = Some(bar as u32);
        }
    }
    reversed
}

/// A bar with an infinite end, which can be matched only with one of its kind.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Essential {
    /// Whether the birth and the death are infinite.
    pub(crate) kind: (bool, bool),
    /// The finite end, or 0 if there is none.
    pub(crate) end: f64,
    pub(crate) index: usize,
}

/// Bars in a canonical order, so that no result depends on the order they came in.
///
/// The finite ones come highest first, where a bar's *height* is its distance to the diagonal.
/// Those of length zero are left out.
#[derive(Debug)]
pub(crate) struct Barcode {
    /// Births, deaths and heights, each padded to whole chunks with bars at infinity of height 0.
    columns: Vec<Chunk>,
    /// The height and the place in the input of each finite bar.
    order: Vec<(Reverse<u64>, usize)>,
    /// By kind, then by finite end.
    pub(crate) essentials: Vec<Essential>,
}

impl Barcode {
    pub(crate) fn new(bars: &[Bar], ground: Ground, diagram: Operand) -> Result<Self, Error> {
        let slope = ground.slope();
        let mut order = Vec::with_capacity(bars.len());
        let mut essentials = Vec::new();
        for (index, bar) in bars.iter().enumerate() {
            bar.validate().map_err(|fault| Error::InvalidBar { diagram, index, fault })?;
            let height = (0.5 * bar.death - 0.5 * bar.birth) * slope;
            if height > 0.0 {
                match (bar.birth.is_infinite(), bar.death.is_infinite()) {
                    // Positive floats are in the order of their bits.
                    (false, false) => order.push((Reverse(height.min(f64::MAX).to_bits()), index)),
                    kind => {
                        let end = [bar.birth, bar.death].into_iter().find(|end| end.is_finite());
                        essentials.push(Essential { kind, end: end.unwrap_or(0.0), index });
                    }
                }
            }
        }
        essentials.sort_by(|x, y| x.kind.cmp(&y.kind).then(x.end.total_cmp(&y.end)));
        order.sort_unstable_by_key(|&(height, _)| height);
        for ties in order.chunk_by_mut(|x, y| x.0 == y.0).filter(|ties| ties.len() > 1) {
            ties.sort_unstable_by(|x, y| {
                let (x, y) = (bars[x.1], bars[y.1]);
                x.birth.total_cmp(&y.birth).then(y.death.total_cmp(&x.death))
            });
        }

        Ok(Self::arranged(order, essentials, |index| bars[index]))
    }

    #[inline]
    fn arranged(
        order: Vec<(Reverse<u64>, usize)>,
        essentials: Vec<Essential>,
        bar: impl Fn(usize) -> Bar,
    ) -> Self {
        let chunks = order.len().div_ceil(LANES);
        let mut columns = vec![[f64::INFINITY; LANES]; 3 * chunks];
        let (births, rest) = columns.as_flattened_mut().split_at_mut(chunks * LANES);
        let (deaths, heights) = rest.split_at_mut(chunks * LANES);
        heights[order.len()..].fill(0.0);
        for (i, &(Reverse(height), index)) in order.iter().enumerate() {
            births[i] = bar(index).birth;
            deaths[i] = bar(index).death;
            heights[i] = f64::from_bits(height);
        }
        Self { columns, order, essentials }
    }

    /// The finite bars that are `kept`, with their places here as their indices.
    pub(crate) fn filtered(&self, kept: impl Fn(usize) -> bool) -> Self {
        let [births, deaths, _] = self.columns();
        let mut order = Vec::with_capacity(self.len());
        order.extend((0..self.len()).filter(|&bar| kept(bar)).map(|bar| (self.order[bar].0, bar)));
        Self::arranged(order, Vec::new(), |bar| Bar::new(births[bar], deaths[bar]))
    }

    /// Pairs as many finite bars as possible with equal ones of `other`.
    pub(crate) fn twins(&self, other: &Self) -> Mates {
        let key = |barcode: &Self, bar: usize| {
            let [births, deaths, heights] = barcode.columns();
            (-heights[bar], births[bar], -deaths[bar])
        };
        let mut twins = vec![None; self.len()];
        let (mut i, mut j) = (0, 0);
        while i < self.len() && j < other.len() {
            let (ours, theirs) = (key(self, i), key(other, j));
            twins[i] = (ours == theirs).then_some(j as u32);
            i += usize::from(ours <= theirs);
            j += usize::from(theirs <= ours);
        }
        twins
    }

    /// The number of finite bars.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.order.len()
    }

    /// Where finite bar `bar` was in the input.
    pub(crate) fn index(&self, bar: usize) -> usize {
        self.order[bar].1
    }

    /// The padded births, deaths and heights.
    #[inline]
    pub(crate) fn chunks(&self) -> [&[Chunk]; 3] {
        let chunks = self.len().div_ceil(LANES);
        let (births, rest) = self.columns.split_at(chunks);
        let (deaths, heights) = rest.split_at(chunks);
        [births, deaths, &heights[..chunks]]
    }

    /// The births, deaths and heights.
    #[inline]
    pub(crate) fn columns(&self) -> [&[f64]; 3] {
        let [births, deaths, heights] = self.chunks();
        let len = self.len();
        [
            &births.as_flattened()[..len],
            &deaths.as_flattened()[..len],
            &heights.as_flattened()[..len],
        ]
    }

    /// The births.
    #[inline]
    pub(crate) fn births(&self) -> &[f64] {
        self.columns()[0]
    }

    /// The heights, which descend.
    #[inline]
    pub(crate) fn heights(&self) -> &[f64] {
        self.columns()[2]
    }

    /// A total order, by which a pair is put the same way round however it was given.
    #[inline]
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        let by_values = || self.columns.partial_cmp(&other.columns).unwrap_or(Ordering::Equal);
        self.len().cmp(&other.len()).then_with(by_values)
    }

    /// A lower bound on the Wasserstein distance of any `order` to the finite bars of `other`.
    ///
    /// No bar moves by less than its height changes, and heights are best matched in order.
    pub(crate) fn height_bound(&self, other: &Self, order: f64, level: SimdLevel) -> f64 {
        dispatch!(level, simd => norm_of_gaps(simd, self.chunks()[2], other.chunks()[2], order))
    }
}

#[inline(always)]
fn norm_of_gaps<S: Simd>(simd: S, ours: &[Chunk], theirs: &[Chunk], order: f64) -> f64 {
    let chunks = ours.len().max(theirs.len());
    let zero = f64x8::splat(simd, 0.0);
    let mut largest = zero;
    for chunk in 0..chunks {
        largest = largest.max(gaps(simd, ours.get(chunk), theirs.get(chunk)));
    }
    let largest = largest.reduce_max();
    if order.is_infinite() || largest == 0.0 {
        return largest;
    }
    let cost = Cost::new(Ground::Chebyshev, order, largest);
    let mut total = zero;
    for chunk in 0..chunks {
        total += cost.of_lengths(simd, gaps(simd, ours.get(chunk), theirs.get(chunk)));
    }
    cost.root(total.reduce_sum())
}

/// The differences of two chunks of heights, less what rounding may have added.
#[inline(always)]
fn gaps<S: Simd>(simd: S, x: Option<&Chunk>, y: Option<&Chunk>) -> f64x8<S> {
    let (x, y) = (load(simd, x.unwrap_or(&[0.0; LANES])), load(simd, y.unwrap_or(&[0.0; LANES])));
    ((x - y).abs() - x.max(y) * ROUNDING).max(0.0)
}

/// More than the relative error of a height or a length.
pub(crate) const ROUNDING: f64 = 16.0 * f64::EPSILON;
