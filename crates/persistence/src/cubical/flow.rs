//! Boundaries in the Morse complex of a volume.
//!
//! An edge *flows* to a sum of critical edges. A critical edge flows to itself, an edge paired with
//! a vertex to zero, and an edge paired with a square to whatever the square's other three edges
//! flow to. The Morse boundary of a square is the flow of its four edges.

use lamph_runtime::{Buffer, Context, Halt, Reservation};

use super::CELLS;
use super::bits::ones;
use super::chains::{Chain, Chains};
use super::gradient::Gradient;
use super::lattice::{Axes, Cell, Lattice, each_axis};

/// An edge is numbered three times its anchor, plus its axis. This is a step in that numbering,
/// and whether the edge that it reaches is negated.
type Step = (isize, bool);

/// The oriented boundary of a square, from three times its anchor.
fn sides(lattice: &Lattice, square: Axes) -> [Step; 4] {
    let (a, b) = (square.trailing_zeros() as usize, square.ilog2() as usize);
    let edge = |along: usize, across: usize| (along + 3 * lattice.stride(across)) as isize;
    [(a as isize, false), (edge(b, a), false), (edge(a, b), true), (b as isize, true)]
}

pub(super) struct Flow<'a> {
    lattice: &'a Lattice,
    /// Each edge's flow or, until that is needed, the direction of its square.
    edges: Buffer<Chain>,
    /// By an edge's axis and the direction of its square, the three edges that replace it.
    detours: [[[Step; 3]; Chain::FIRST.0 as usize]; 3],
    /// Edges waiting for others. Paths can be as long as the image is large.
    stack: Vec<usize>,
    reservation: Reservation,
}

fn is_direction(entry: Chain) -> bool {
    Chain::ZERO < entry && entry < Chain::FIRST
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
                let direction = 1 + 2 * across + usize::from(upper);
                let mut sides = sides(lattice, square);
                sides.sort_by_key(|&(step, _)| step != edge as isize);
                let [(from, negated), others @ ..] = sides;
                detours[along][direction] = others.map(|(to, sign)| (to - from, sign == negated));
                let entries = &mut edges[edge..];
                for (index, word) in gradient.pairs(square, across, upper, 0).enumerate() {
                    ones(word)
                        .for_each(|bit| entries[3 * (64 * index + bit)] = Chain(direction as u32));
                }
            }
        }
        let reservation = context.reserve(0, CELLS)?;
        Ok(Self { lattice, edges, detours, stack: Vec::new(), reservation })
    }

    pub(super) fn set(&mut self, edge: &Cell, flow: Chain) {
        self.edges[3 * edge.anchor as usize + edge.axes.trailing_zeros() as usize] = flow;
    }

    /// The Morse boundary of `square`.
    pub(super) fn boundary(
        &mut self,
        square: &Cell,
        chains: &mut Chains,
        context: &Context,
    ) -> Result<Chain, Halt> {
        let Self { lattice, edges, detours, stack, reservation } = self;
        let edges = &mut **edges;
        let walk =
            |from: usize| move |(step, negated): Step| (from.wrapping_add_signed(step), negated);
        let sides = sides(lattice, square.axes as Axes).map(walk(3 * square.anchor as usize));
        stack.extend(sides.map(|(edge, _)| edge));
        while let Some(&edge) = stack.last() {
            if !is_direction(edges[edge]) {
                stack.pop();
                continue;
            }
            context.check()?;
            let detour = detours[edge % 3][edges[edge].0 as usize].map(walk(edge));
            let waiting = stack.len();
            for (other, _) in detour {
                if is_direction(edges[other]) {
                    reservation.push(stack, other)?;
                }
            }
            if stack.len() == waiting {
                edges[edge] = chains.sum(detour.map(|(other, negated)| (edges[other], negated)))?;
                stack.pop();
            }
        }
        chains.sum(sides.map(|(edge, negated)| (edges[edge], negated)))
    }
}
