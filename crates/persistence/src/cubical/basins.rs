//! The graphs that decide the lowest and the highest dimension.
//!
//! The gradient leads each vertex down to a critical one, whose *basin* it is in, and a critical
//! edge joins the basins of its two ends. Dually it leads each top cell up to a critical one or out
//! of the box, and a critical facet joins the basins on its two sides as time runs backwards.

use fearless_simd::{mask32x16, prelude::*, u32x16};
use lamph_runtime::{Buffer, Context, Halt, dispatch};

use super::CELLS;
use super::elder::{BATCH, Join};
use super::gradient::Gradient;
use super::lattice::Axes;
use super::roots::{WALKS, find_roots};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    /// Components of what has entered.
    Below,
    /// Components of what has yet to enter.
    Above,
}

/// Where the gradient leads each vertex, or each top cell. Basins are numbered as critical cells
/// are listed, and the one after the last is the outside of the box.
struct Forest<'a> {
    /// The next node on each node's way, or itself. A node is an anchor plus `margin`.
    next: Buffer<u32>,
    /// Room for the cells just before the box.
    margin: usize,
    critical: &'a [u64],
    /// The first basin of each word of `critical`.
    first_basins: Buffer<u32>,
    outside: u32,
}

impl<'a> Forest<'a> {
    #[inline(always)]
    fn new<S: Simd>(
        simd: S,
        gradient: &'a Gradient,
        side: Side,
        context: &Context,
    ) -> Result<Self, Halt> {
        let lattice = gradient.lattice;
        let critical = gradient.unpaired(side.nodes(gradient)).words();
        let margin = lattice.stride(lattice.dim() - 1).next_multiple_of(64);
        let mut next = Buffer::zeroed(margin + 64 * critical.len(), CELLS, context)?;
        next[..margin].iter_mut().zip(0..).for_each(|(next, node)| *next = node);
        let steps = (0..lattice.dim()).map(|axis| {
            let stride = lattice.stride(axis);
            // A vertex crosses the edge that it is paired with, and a top cell the facet.
            let (forward, back) = match side {
                Side::Below => (
                    gradient.pairs(1 << axis, axis, false, 0),
                    gradient.pairs(1 << axis, axis, true, -(stride as isize)),
                ),
                Side::Above => (
                    gradient.pairs(lattice.all_axes(), axis, true, 0),
                    gradient.pairs(lattice.all_axes(), axis, false, 0),
                ),
            };
            (stride as u32, forward.zip(back))
        });
        let mut steps: Vec<_> = steps.collect();
        let lanes = u32x16::from_fn(simd, |lane| lane as u32);
        for (nodes, first) in
            next[margin..].as_chunks_mut::<64>().0.iter_mut().zip((margin as u32..).step_by(64))
        {
            context.check()?;
            let mut parts =
                [lanes + first, lanes + (first + 16), lanes + (first + 32), lanes + (first + 48)];
            for (stride, words) in &mut steps {
                let (forward, back) = words.next().unwrap_or_default();
                for (part, here) in parts.iter_mut().enumerate() {
                    let forward = mask32x16::from_bitmask(simd, forward >> (16 * part));
                    let back = mask32x16::from_bitmask(simd, back >> (16 * part));
                    *here = forward.select(*here + *stride, back.select(*here - *stride, *here));
                }
            }
            for (part, nodes) in parts.iter().zip(nodes.as_chunks_mut::<16>().0) {
                part.store_slice(nodes);
            }
        }
        let mut first_basins = Buffer::zeroed(critical.len(), CELLS, context)?;
        let mut basins = 0;
        for (first, word) in first_basins.iter_mut().zip(critical) {
            *first = basins;
            basins += word.count_ones();
        }
        Ok(Self { next, margin, critical, first_basins, outside: basins })
    }

    /// Replaces the anchors at the ends of `joins` by their basins.
    #[inline(always)]
    fn descend(mut self, joins: &mut [Join], context: &Context) -> Result<(), Halt> {
        let next = &mut *self.next;
        let first_basins = &*self.first_basins;
        let mut roots = [0; WALKS];
        for (joins, start) in joins.chunks_mut(BATCH).zip((0..).step_by(BATCH)) {
            context.check()?;
            for (ends, join) in roots.as_chunks_mut().0.iter_mut().zip(&*joins) {
                *ends = join.ends.map(|anchor| anchor.wrapping_add(self.margin as u32));
            }
            find_roots(next, &mut roots, 2 * joins.len());
            for root in &mut roots[..2 * joins.len()] {
                // A root that is not critical has left the box. One in the margin wraps beyond the set.
                let anchor = (*root as usize).wrapping_sub(self.margin);
                *root = position_in(self.critical, first_basins, anchor).unwrap_or(self.outside);
            }
            for ((join, &ends), index) in joins.iter_mut().zip(roots.as_chunks().0).zip(start..) {
                *join = Join { ends, index };
            }
        }
        Ok(())
    }
}

/// How many members of `set` come before `member`, if it is one. `earlier` counts, for each word,
/// the members of the words before it.
#[inline(always)]
fn position_in(set: &[u64], earlier: &[u32], member: usize) -> Option<u32> {
    // The shift drops the later members of the word, and puts this one's bit at the top.
    let up_to_it = set.get(member / 64).map_or(0, |word| word << (63 - member % 64));
    (up_to_it >> 63 == 1).then(|| earlier[member / 64] + up_to_it.count_ones() - 1)
}

impl Side {
    /// The factor that turns a value into this side's time.
    pub(super) fn sign(self) -> f64 {
        match self {
            Self::Below => 1.0,
            Self::Above => -1.0,
        }
    }

    /// The kind of cell that basins are made of.
    fn nodes(self, gradient: &Gradient) -> Axes {
        match self {
            Self::Below => 0,
            Self::Above => gradient.lattice.all_axes(),
        }
    }
}

/// The basins of one side. If they are not `wanted`, there are none, and their graph is empty.
pub(super) struct Basins {
    pub(super) side: Side,
    pub(super) wanted: bool,
}

impl Basins {
    /// The birth of each, and lastly of the outside.
    pub(super) fn births(
        &self,
        gradient: &Gradient,
        values: &[f64],
        context: &Context,
    ) -> Result<Buffer<f64>, Halt> {
        if !self.wanted {
            return Buffer::zeroed(0, CELLS, context);
        }
        let dim = self.side.nodes(gradient).count_ones() as usize;
        gradient.times(dim, values, self.side.sign(), &[f64::NEG_INFINITY], context)
    }

    /// The two that each critical edge, or facet, lies between.
    pub(super) fn joins(
        &self,
        gradient: &Gradient,
        context: &Context,
    ) -> Result<Buffer<Join>, Halt> {
        if !self.wanted {
            return Buffer::zeroed(0, CELLS, context);
        }
        let lattice = gradient.lattice;
        let nodes = self.side.nodes(gradient);
        // One end has the anchor of the join. The other is a step up an edge, or down across a facet.
        let (dim, direction) = match self.side {
            Side::Below => (1, 1),
            Side::Above => (lattice.dim() - 1, -1),
        };
        let steps: [i32; 8] = std::array::from_fn(|axes| {
            (lattice.diagonal(axes ^ nodes) as i32).wrapping_mul(direction)
        });
        let between = |anchor: usize, axes: Axes| {
            let anchor = anchor as u32;
            Join { ends: [anchor, anchor.wrapping_add_signed(steps[axes])], index: 0 }
        };
        dispatch!(context.simd(), simd => {
            let mut joins = gradient.list(dim, between, &[], context)?;
            Forest::new(simd, gradient, self.side, context)?.descend(&mut joins, context)?;
            Ok(joins)
        })
    }
}
