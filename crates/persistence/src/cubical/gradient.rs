//! A discrete gradient on the lattice, and its critical cells.
//!
//! The cells that enter with one vertex are its *lower star*. For each of the six directions in
//! turn, every free cell is paired with its free facet in that direction, if the two are in the same
//! lower star. A sequence of such element matchings has no cycle, and each is a few operations on
//! words of 64 cells. It leaves a few more critical cells than the best matching would; they cancel
//! later as bars of length zero.

use bytemuck::Pod;
use fearless_simd::{f64x8, prelude::*};
use lamph_runtime::{Buffer, Context, Halt, Reservation, dispatch, grain};
use rayon::prelude::*;

use super::CELLS;
use super::bits::Bits;
use super::lattice::{Axes, Lattice, each_axis};
use crate::ones::ones;

/// For each kind of cell and each of its axes, a set of anchors.
type ByAxis = [[Bits; 3]; 8];

pub(super) struct Gradient<'a> {
    pub(super) lattice: &'a Lattice,
    /// The cells whose last vertex is in their upper facet along the axis.
    rising: ByAxis,
    /// The cells paired with a facet along the axis: the one that holds their last vertex.
    paired: ByAxis,
    /// The cells of each kind that are in no pair.
    free: [Bits; 8],
    /// The exact size of all these sets, taken at once: a small image is done in microseconds, in which
    /// a share of the budget for each would show.
    _reservation: Reservation,
}

impl<'a> Gradient<'a> {
    pub(super) fn new(
        lattice: &'a Lattice,
        values: &[f64],
        context: &Context,
    ) -> Result<Self, Halt> {
        // Of the 2^dim kinds of cell, each has one set, and two for each of its dim / 2 axes on average.
        let sets = (lattice.dim() + 1) << lattice.dim();
        let mut gradient = Self {
            lattice,
            _reservation: context.reserve(sets * Bits::bytes(lattice), CELLS)?,
            rising: ByAxis::default(),
            paired: ByAxis::default(),
            free: Default::default(),
        };
        let stage = context.stage("pairing cells", lattice.all_axes() + 1 + lattice.dim());
        for axes in 0..=lattice.all_axes() {
            gradient.free[axes] = existing(lattice, axes);
            gradient.locate_last_vertices(axes, values, context)?;
            stage.advance(1)?;
        }
        for axis in 0..lattice.dim() {
            dispatch!(context.simd(), _simd => gradient.pair_along(axis));
            stage.advance(1)?;
        }
        Ok(gradient)
    }

    /// Along a cell's slowest axis, values decide which facet has the last vertex, and a tie goes to
    /// the upper one, whose indices are all greater. That facet answers for the other axes.
    fn locate_last_vertices(
        &mut self,
        axes: Axes,
        values: &[f64],
        context: &Context,
    ) -> Result<(), Halt> {
        const WORDS: usize = 256;
        let Some(slowest) = each_axis(axes).last() else { return Ok(()) };
        let lattice = self.lattice;
        let facet = axes ^ 1 << slowest;
        let stride = lattice.stride(slowest);
        let mut upper = Bits::empty(lattice);
        let chunks = upper.words_mut().par_chunks_mut(WORDS).enumerate();
        chunks.with_min_len(grain(16 * WORDS)).try_for_each(|(chunk, words)| {
            let values = &values[64 * WORDS * chunk..];
            dispatch!(context.simd(), simd => match facet.count_ones() {
                0 => compare_facets::<_, 1>(simd, values, lattice.corners(facet), stride, words),
                1 => compare_facets::<_, 2>(simd, values, lattice.corners(facet), stride, words),
                _ => compare_facets::<_, 4>(simd, values, lattice.corners(facet), stride, words),
            });
            context.check()
        })?;
        for axis in each_axis(facet) {
            let mut rising = self.rising[facet][axis].clone();
            let above = self.rising[facet][axis].shifted(stride as isize).zip(upper.words());
            rising.update(above, |below, (above, upper)| above & upper | below & !upper);
            self.rising[axes][axis] = rising;
        }
        self.rising[axes][slowest] = upper;
        Ok(())
    }

    #[inline(always)]
    fn pair_along(&mut self, axis: usize) {
        let mut pairs = Bits::empty(self.lattice);
        for axes in (0..=self.lattice.all_axes()).filter(|axes| axes >> axis & 1 == 1) {
            let facet = axes ^ 1 << axis;
            let mut paired = self.free[axes].clone();
            for (shift, flip) in [(self.lattice.stride(axis) as isize, 0), (0, u64::MAX)] {
                let cells = self.free[axes].words().iter().zip(self.rising[axes][axis].words());
                pairs.update(
                    cells.zip(self.free[facet].shifted(shift)),
                    |_, ((cell, rising), facet)| cell & (rising ^ flip) & facet,
                );
                self.free[axes].update(pairs.words().iter(), |free, taken| free & !taken);
                self.free[facet].update(pairs.shifted(-shift), |free, taken| free & !taken);
            }
            paired.update(self.free[axes].words().iter(), |before, after| before & !after);
            self.paired[axes][axis] = paired;
        }
    }

    /// The cells of a kind that are paired with their upper, or lower, facet along `axis`: as words
    /// whose bit `i` stands for the cell anchored at `i + shift`.
    #[inline(always)]
    pub(super) fn pairs(
        &self,
        axes: Axes,
        axis: usize,
        upper: bool,
        shift: isize,
    ) -> impl Iterator<Item = u64> {
        let flip = if upper { 0 } else { u64::MAX };
        let sides = self.rising[axes][axis].shifted(shift);
        self.paired[axes][axis]
            .shifted(shift)
            .zip(sides)
            .map(move |(pair, side)| pair & (side ^ flip))
    }

    /// The critical cells of a kind.
    pub(super) fn unpaired(&self, axes: Axes) -> &Bits {
        &self.free[axes]
    }

    /// `describe` of the anchor and axes of each critical cell of dimension `dim`, by the word of its
    /// anchor; then `extra`.
    ///
    /// That is the order in which to visit the lattice, and the one that settles ties of value.
    /// Keeping neighbours together among ties keeps the reduction short.
    #[inline(always)]
    pub(super) fn list<T: Pod>(
        &self,
        dim: usize,
        describe: impl Fn(usize, Axes) -> T,
        extra: &[T],
        context: &Context,
    ) -> Result<Buffer<T>, Halt> {
        // No dimension has more than three kinds of cell.
        let mut kinds = [(0, &[][..]); 3];
        let mut kind_count = 0;
        let mut count = 0;
        for axes in (0..=self.lattice.all_axes()).filter(|axes| axes.count_ones() as usize == dim) {
            let words = self.free[axes].words();
            kinds[kind_count] = (axes, words);
            kind_count += 1;
            for word in words {
                count += word.count_ones() as usize;
            }
        }
        let mut list = Buffer::zeroed(count + extra.len(), CELLS, context)?;
        list[count..].copy_from_slice(extra);
        let slots = &mut *list;
        let mut next = 0;
        for index in 0..self.lattice.len().div_ceil(64) {
            context.check()?;
            for &(axes, words) in &kinds[..kind_count] {
                for bit in ones(words[index]) {
                    slots[next] = describe(64 * index + bit as usize, axes);
                    next += 1;
                }
            }
        }
        Ok(list)
    }

    /// The [list](Self::list) of the values at which critical cells enter, each times `sign`.
    pub(super) fn times(
        &self,
        dim: usize,
        values: &[f64],
        sign: f64,
        extra: &[f64],
        context: &Context,
    ) -> Result<Buffer<f64>, Halt> {
        let lattice = self.lattice;
        dispatch!(context.simd(), _simd => match dim {
            0 => self.list(dim, entry_time::<1>(lattice, values, sign), extra, context),
            1 => self.list(dim, entry_time::<2>(lattice, values, sign), extra, context),
            2 => self.list(dim, entry_time::<4>(lattice, values, sign), extra, context),
            _ => self.list(dim, entry_time::<8>(lattice, values, sign), extra, context),
        })
    }
}

/// From the anchor and axes of a cell to `sign` times the greatest value at its corners.
#[inline(always)]
fn entry_time<const CORNERS: usize>(
    lattice: &Lattice,
    values: &[f64],
    sign: f64,
) -> impl Fn(usize, Axes) -> f64 {
    let corners: [[usize; CORNERS]; 8] = std::array::from_fn(|axes| lattice.corners(axes));
    #[inline(always)]
    move |anchor, axes| {
        let others = corners[axes][1..].iter().map(|corner| values[anchor + corner]);
        sign * others.fold(values[anchor], |a, b| if a < b { b } else { a })
    }
}

/// The anchors at which a cell of this kind fits in the box.
fn existing(lattice: &Lattice, axes: Axes) -> Bits {
    let sides = lattice.sides();
    let [width, height, depth] = [0, 1, 2].map(|axis| sides[axis] - (axes >> axis & 1));
    let mut anchors = Bits::empty(lattice);
    for z in 0..depth {
        let first = z * sides[1] * sides[0];
        // Whole rows go in at once, and then lose their last anchors, which is quicker if they are short.
        anchors.insert(first..first + height * sides[0]);
        if width < sides[0] {
            for y in 0..height {
                anchors.remove(first + y * sides[0] + width);
            }
        }
    }
    anchors
}

/// Sets the bit of each anchor whose facet at `corners` is no higher than the one `stride` further.
#[inline(always)]
fn compare_facets<S: Simd, const CORNERS: usize>(
    simd: S,
    values: &[f64],
    corners: [usize; CORNERS],
    stride: usize,
    words: &mut [u64],
) {
    for (index, word) in words.iter_mut().enumerate() {
        let run = |start: usize| &values[64 * index + start..][..64];
        let facets = [corners.map(run), corners.map(|corner| run(corner + stride))];
        *word = 0;
        for lane in (0..64).step_by(8) {
            let mut highest = [f64x8::splat(simd, f64::NEG_INFINITY); 2];
            for (highest, facet) in highest.iter_mut().zip(&facets) {
                for run in facet {
                    *highest = highest.max(f64x8::from_slice(simd, &run[lane..lane + 8]));
                }
            }
            *word |= highest[0].simd_le(highest[1]).to_bitmask() << lane;
        }
    }
}
