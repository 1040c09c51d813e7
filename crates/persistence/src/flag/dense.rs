//! A graph as a square of bits.

use std::ops::Range;

use fearless_simd::{prelude::*, u16x32};
use lamph_filtrations::{Edge, Table};
use lamph_runtime::{Buffer, Context, Halt, dispatch, grain};
use rayon::prelude::*;

use super::WORK;
use super::blocks::{Block, insert, intersect};
use super::lune::Lunes;

/// Rows of up to this many blocks, 2,048 vertices, are always read whole: a window that varies would
/// cost more in branches than it saves in blocks. The cross-over is empirical, and affects only speed.
const WHOLE_ROW: usize = 4;

/// Each row holds its own vertex, and the neighbours of that.
pub(super) struct BitMatrix {
    bits: Buffer<Block>,
    /// Blocks in a row.
    width: usize,
}

/// The rows of a [`BitMatrix`], to read.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    bits: &'a [Block],
    pub(super) width: usize,
}

/// The rows of a [`BitMatrix`], to add edges to.
///
/// Neighbours tend to have close numbers, so only a window of a long row is looked at.
pub(super) struct Growing<'a> {
    bits: &'a mut [Block],
    width: usize,
    /// For each row, blocks outside which it is empty.
    spans: Vec<Range<usize>>,
    /// The blocks that the open lune can meet. Its members are counted from their start.
    window: Range<usize>,
}

impl BitMatrix {
    /// The graph with no edges.
    pub(super) fn new(n: usize, context: &Context) -> Result<Self, Halt> {
        let width = n.div_ceil(Block::BITS);
        let mut bits = Buffer::zeroed(n.saturating_mul(width), WORK, context)?;
        for (row, vertex) in bits.chunks_exact_mut(width).zip(0..) {
            insert(row, vertex);
        }
        Ok(Self { bits, width })
    }

    /// Becomes the graph of the edges whose keys are below `end`.
    pub(super) fn set_below(
        &mut self,
        table: &Table,
        end: u16,
        context: &Context,
    ) -> Result<(), Halt> {
        let rows = self.bits.par_chunks_mut(self.width).enumerate();
        rows.with_min_len(grain(table.len() / 32)).try_for_each(|(vertex, row)| {
            let halves: &mut [u32] = bytemuck::cast_slice_mut(row);
            dispatch!(context.simd(), simd => {
                for (i, keys) in table.row(vertex).as_chunks().0.iter().enumerate() {
                    let bits = u16x32::load_array_ref(simd, keys).simd_lt(end).to_bitmask() as u32;
                    halves[i ^ usize::from(cfg!(target_endian = "big"))] = bits;
                }
            });
            insert(row, vertex as u32);
            context.check()
        })
    }

    pub(super) fn view(&self) -> View<'_> {
        View { bits: &self.bits, width: self.width }
    }

    pub(super) fn growing(&mut self) -> Growing<'_> {
        let occupied = |block: &Block| !block.is_empty();
        let span = |row: &[Block]| match row.len() {
            width @ ..=WHOLE_ROW => 0..width,
            _ => {
                row.iter().position(occupied).unwrap_or(0)
                    ..row.iter().rposition(occupied).map_or(0, |last| last + 1)
            }
        };
        let spans = self.bits.chunks_exact(self.width).map(span).collect();
        Growing { bits: &mut self.bits, width: self.width, spans, window: 0..0 }
    }
}

impl<'a> View<'a> {
    /// The same view. Once the compiler knows that two widths are one, a bounds check serves both.
    #[inline(always)]
    pub(super) fn with_width_of(self, other: Self) -> Self {
        Self { width: other.width, ..self }
    }

    #[inline(always)]
    pub(super) fn get(self, vertex: u32) -> &'a [Block] {
        &self.bits[vertex as usize * self.width..][..self.width]
    }
}

impl Growing<'_> {
    #[inline(always)]
    fn window(&self, vertex: u32) -> &[Block] {
        &self.bits[vertex as usize * self.width + self.window.start..][..self.window.len()]
    }
}

impl Lunes for Growing<'_> {
    #[inline(always)]
    fn row(&mut self, member: u32) -> &[Block] {
        self.window(self.vertex(member))
    }

    #[inline(always)]
    fn open<S: Simd>(
        &mut self,
        simd: S,
        _rank: u32,
        edge: Edge,
        lune: &mut Vec<Block>,
    ) -> Option<u32> {
        let (a, b) = (&self.spans[edge.a as usize], &self.spans[edge.b as usize]);
        self.window = a.start.max(b.start)..a.end.min(b.end);
        lune.resize(self.window.len(), Block::default());
        intersect(simd, self.window(edge.a), self.window(edge.b), lune)
    }

    #[inline(always)]
    fn vertex(&self, member: u32) -> u32 {
        member + (self.window.start * Block::BITS) as u32
    }

    #[inline(always)]
    fn enter(&mut self, edge: Edge) {
        for (end, other) in [(edge.a, edge.b), (edge.b, edge.a)] {
            insert(&mut self.bits[end as usize * self.width..], other);
            let span = &mut self.spans[end as usize];
            let block = other as usize / Block::BITS;
            *span = span.start.min(block)..span.end.max(block + 1);
        }
    }
}
