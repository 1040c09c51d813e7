//! Boundaries in the Morse complex of a volume.
//!
//! An edge *flows* to a sum of critical edges. A critical edge flows to itself, an edge paired with
//! a vertex to zero, and an edge paired with a square to whatever the square's other three edges
//! flow to. The Morse boundary of a square is the flow of its four edges.

use bytemuck::{Pod, Zeroable};
use lamph_runtime::{BudgetVec, Buffer, Context, Halt};

use super::CELLS;
use super::chains::{Chain, Chains};
use super::gradient::Gradient;
use super::lattice::{Axes, Cell, Lattice, each_axis};
use crate::ones::ones;

/// An edge is numbered three times its anchor, plus its axis. This is a step in that numbering,
/// and whether the edge that it reaches is negated.
type Step = (isize, bool);

/// The oriented boundary of a square, from three times its anchor.
fn sides(lattice: &Lattice, square: Axes) -> [Step; 4] {
    let (a, b) = (square.trailing_zeros() as usize, square.ilog2() as usize);
    let edge = |along: usize, across: usize| (along + 3 * lattice.stride(across)) as isize;
    [(a as isize, false), (edge(b, a), false), (edge(a, b), true), (b as isize, true)]
}

/// What is known of an edge: its flow or, until that is needed, the direction in which its square
/// lies. A volume has three for each voxel, so directions borrow the bits that no chain has.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Entry(u32);

impl Entry {
    /// Every direction is below this.
    const DIRECTIONS: usize = Chain::LEAST_BITS as usize;

    /// The edge is the upper, or lower, side of its square along the axis `across`.
    fn pending(across: usize, upper: bool) -> Self {
        Self(1 + 2 * across as u32 + u32::from(upper))
    }

    #[inline(always)]
    fn known(flow: Chain) -> Self {
        Self(flow.to_bits())
    }

    #[inline(always)]
    fn is_pending(self) -> bool {
        (1..Chain::LEAST_BITS).contains(&self.0)
    }

    /// The direction of one that is pending.
    #[inline(always)]
    fn direction(self) -> usize {
        debug_assert!(self.is_pending());
        self.0 as usize
    }

    /// The flow of one that is not.
    #[inline(always)]
    fn flow(self) -> Chain {
        debug_assert!(!self.is_pending());
        Chain::from_bits(self.0)
    }
}

pub(super) struct Flow<'a> {
    lattice: &'a Lattice,
    /// They start as zeros, which say that an edge flows to zero.
    edges: Buffer<Entry>,
    /// By an edge's axis and the direction of its square, the three edges that replace it.
    detours: [[[Step; 3]; Entry::DIRECTIONS]; 3],
    /// Edges waiting for others. Paths can be as long as the image is large.
    stack: BudgetVec<usize>,
}

impl<'a> Flow<'a> {
    /// Critical edges flow to zero until they are [set](Self::set).
    pub(super) fn new(gradient: &Gradient<'a>, context: &Context) -> Result<Self, Halt> {
        let lattice = gradient.lattice;
        let mut edges = Buffer::zeroed(3 * lattice.len(), CELLS, context)?;
        let mut detours: [[[Step; 3]; _]; 3] = Default::default();
        for square in [0b011, 0b101, 0b110] {
            for (across, upper) in each_axis(square).flat_map(|axis| [(axis, false), (axis, true)])
            {
                context.check()?;
                let along = (square ^ 1 << across).trailing_zeros() as usize;
                let edge = along + if upper { 3 * lattice.stride(across) } else { 0 };
                let pending = Entry::pending(across, upper);
                // The edge goes first, and the square's boundary, set to zero, is solved for it.
                let mut sides = sides(lattice, square);
                sides.sort_by_key(|&(step, _)| step != edge as isize);
                let [(from, negated), others @ ..] = sides;
                detours[along][pending.direction()] =
                    others.map(|(to, sign)| (to - from, sign == negated));
                let entries = &mut edges[edge..];
                for (index, word) in gradient.pairs(square, across, upper, 0).enumerate() {
                    for bit in ones(word) {
                        entries[3 * (64 * index + bit as usize)] = pending;
                    }
                }
            }
        }
        Ok(Self { lattice, edges, detours, stack: BudgetVec::new(CELLS, context) })
    }

    pub(super) fn set(&mut self, edge: &Cell, flow: Chain) {
        self.edges[3 * edge.anchor as usize + edge.axes.trailing_zeros() as usize] =
            Entry::known(flow);
    }

    /// The Morse boundary of `square`.
    pub(super) fn boundary(
        &mut self,
        square: &Cell,
        chains: &mut Chains,
        context: &Context,
    ) -> Result<Chain, Halt> {
        let Self { lattice, edges, detours, stack } = self;
        let edges = &mut **edges;
        let walk =
            |from: usize| move |(step, negated): Step| (from.wrapping_add_signed(step), negated);
        let sides = sides(lattice, square.axes as Axes).map(walk(3 * square.anchor as usize));
        stack.extend(sides.map(|(edge, _)| edge))?;
        while let Some(&edge) = stack.last() {
            if !edges[edge].is_pending() {
                stack.pop();
                continue;
            }
            context.check()?;
            let detour = detours[edge % 3][edges[edge].direction()].map(walk(edge));
            let waiting = stack.len();
            for (other, _) in detour {
                if edges[other].is_pending() {
                    stack.push(other)?;
                }
            }
            if stack.len() == waiting {
                let parts = detour.map(|(other, negated)| (edges[other].flow(), negated));
                edges[edge] = Entry::known(chains.sum(parts)?);
                stack.pop();
            }
        }
        chains.sum(sides.map(|(edge, negated)| (edges[edge].flow(), negated)))
    }
}
