//! A graph as lists of neighbours, whose lunes become small squares of bits on demand.

use fearless_simd::Simd;
use lamph_filtrations::Edge;
use lamph_runtime::{BudgetVec, Buffer, Context, Halt, Reservation};

use super::WORK;
use super::blocks::{Block, insert};
use super::lune::Lunes;

/// For each vertex, `[neighbour, rank of the edge]`, by neighbour.
pub(super) struct Adjacency {
    starts: Vec<usize>,
    entries: Buffer<[u32; 2]>,
    _starts_memory: Reservation,
}

impl Adjacency {
    pub(super) fn new(n: usize, edges: &[Edge], context: &Context) -> Result<Self, Halt> {
        let (mut starts, _starts_memory) =
            BudgetVec::<usize>::zeroed(n + 1, WORK, context)?.into_parts();
        edges.iter().flat_map(|edge| [edge.a, edge.b]).for_each(|end| starts[end as usize] += 1);
        (0..n).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
        let mut buffer = Buffer::zeroed(2 * edges.len(), WORK, context)?;
        let entries = &mut buffer[..];
        for (rank, edge) in (0..).zip(edges) {
            for (end, other) in [(edge.a, edge.b), (edge.b, edge.a)] {
                starts[end as usize] -= 1;
                entries[starts[end as usize]] = [other, rank];
            }
            context.check()?;
        }
        for &[start, end] in starts.array_windows() {
            entries[start..end].sort_unstable_by_key(|entry| entry[0]);
            context.check()?;
        }
        Ok(Self { starts, entries: buffer, _starts_memory })
    }

    #[inline]
    pub(super) fn of(&self, vertex: u32) -> &[[u32; 2]] {
        &self.entries[self.starts[vertex as usize]..self.starts[vertex as usize + 1]]
    }

    /// The rank of an edge; `u32::MAX` if there is none.
    #[inline]
    pub(super) fn rank(&self, x: u32, y: u32) -> u32 {
        let entries = self.of(x);
        entries.binary_search_by_key(&y, |entry| entry[0]).map_or(u32::MAX, |at| entries[at][1])
    }
}

const ABSENT: u32 = u32::MAX;

/// A binary search in a list costs about as much as walking this many of its entries. The cross-over
/// is empirical, and affects only speed.
const STEPS_PER_SEARCH: usize = 16;

/// The rows of a lune are kept until they fill this many blocks, 4 MiB, as all those of 5,600 members
/// do. Further ones are made each time they are asked for: two hubs can have the whole graph as their
/// lune, whose square of bits would be out of all proportion to the edges.
const KEPT_BLOCKS: usize = 1 << 16;

const NOT_KEPT: usize = usize::MAX;

/// The lunes of an [`Adjacency`]. Their members are numbered from 0.
pub(super) struct LocalLunes<'a> {
    adjacency: &'a Adjacency,
    rank: u32,
    vertices: Vec<u32>,
    /// For each vertex, its position in `vertices`.
    positions: Vec<u32>,
    /// For each member, where its row starts, or [`NOT_KEPT`].
    row_starts: Vec<usize>,
    /// Those that are kept, and then the latest of the others.
    rows: Vec<Block>,
    /// Pairs of a position and the rank of the edge to it.
    found: Vec<[u32; 2]>,
    /// While a lune is opened, the rank of the edge from its nearer end to each of `vertices`.
    ranks: Vec<u32>,
    /// For `positions`, and for the largest lune so far.
    memory: Reservation,
}

impl<'a> LocalLunes<'a> {
    pub(super) fn new(adjacency: &'a Adjacency, context: &Context) -> Result<Self, Halt> {
        let n = adjacency.starts.len() - 1;
        Ok(Self {
            memory: context.reserve_each(n, size_of::<u32>(), WORK)?,
            adjacency,
            rank: 0,
            vertices: Vec::new(),
            positions: vec![ABSENT; n],
            row_starts: Vec::new(),
            rows: Vec::new(),
            found: Vec::new(),
            ranks: Vec::new(),
        })
    }

    /// Counts the memory that the lunes of these edges will take, since opening one cannot fail.
    pub(super) fn make_room(&mut self, edges: impl Iterator<Item = Edge>) -> Result<(), Halt> {
        /// In `vertices`, `row_starts`, `found` and `ranks`.
        const BYTES_A_MEMBER: usize = 4 * size_of::<u32>() + size_of::<usize>();
        let degree = |vertex| self.adjacency.of(vertex).len();
        let members = 1 + edges.map(|edge| degree(edge.a).min(degree(edge.b))).max().unwrap_or(0);
        let width = members.div_ceil(Block::BITS);
        let blocks = members.saturating_mul(width).min(KEPT_BLOCKS + 2 * width);
        // These grow by doubling.
        let growing = 2 * (members * BYTES_A_MEMBER + blocks * size_of::<Block>());
        self.memory.cover(size_of_val(&self.positions[..]) + growing)
    }

    fn set_positions(&mut self, present: bool) {
        for (position, &vertex) in (0..).zip(&self.vertices) {
            self.positions[vertex as usize] = if present { position } else { ABSENT };
        }
    }

    /// Finds those of `vertices` that are already joined to `vertex`. The shorter list is the one
    /// that is walked, so that a hub does not cost its degree for every edge.
    #[inline]
    fn find_neighbours(&mut self, vertex: u32) {
        let entries = self.adjacency.of(vertex);
        self.found.resize(self.vertices.len() + 1, [0; 2]);
        let mut count = 0;
        let mut offer = |position: u32, rank: u32| {
            self.found[count] = [position, rank];
            count += usize::from((position != ABSENT) & (rank < self.rank));
        };
        if entries.len() <= STEPS_PER_SEARCH * self.vertices.len() {
            entries.iter().for_each(|&[other, rank]| offer(self.positions[other as usize], rank));
        } else {
            (0..)
                .zip(&self.vertices)
                .for_each(|(at, &other)| offer(at, self.adjacency.rank(vertex, other)));
        }
        self.found.truncate(count);
    }
}

impl Lunes for LocalLunes<'_> {
    fn row(&mut self, member: u32) -> &[Block] {
        let width = self.vertices.len().div_ceil(Block::BITS);
        let mut start = self.row_starts[member as usize];
        if start == NOT_KEPT {
            start = self.rows.len();
            if start < KEPT_BLOCKS {
                self.row_starts[member as usize] = start;
            } else {
                start = KEPT_BLOCKS.next_multiple_of(width);
                self.rows.truncate(start);
            }
            self.rows.resize(start + width, Block::default());
            self.find_neighbours(self.vertices[member as usize]);
            let row = &mut self.rows[start..];
            self.found.iter().for_each(|&[position, _]| insert(row, position));
            insert(row, member);
        }
        &self.rows[start..][..width]
    }

    fn open<S: Simd>(&mut self, _: S, rank: u32, edge: Edge, lune: &mut Vec<Block>) -> Option<u32> {
        self.set_positions(false);
        self.rank = rank;
        let degree = |vertex| self.adjacency.of(vertex).len();
        let (near, far) =
            if degree(edge.a) <= degree(edge.b) { (edge.a, edge.b) } else { (edge.b, edge.a) };
        let entries = self.adjacency.of(near);
        self.vertices.resize(entries.len() + 1, 0);
        self.ranks.resize(entries.len() + 1, 0);
        let mut count = 0;
        for &[other, rank] in entries {
            self.vertices[count] = other;
            self.ranks[count] = rank;
            count += usize::from(rank < self.rank);
        }
        self.vertices.truncate(count);
        self.set_positions(true);
        self.find_neighbours(far);
        self.set_positions(false);

        // The member that joined the lune first is the most central, and so the best to start from.
        let joined = |&[position, rank]: &[u32; 2]| rank.max(self.ranks[position as usize]);
        let central =
            (0..).zip(&self.found).min_by_key(|(_, entry)| joined(entry)).map(|(member, _)| member);
        for (member, &[position, _]) in self.found.iter().enumerate() {
            self.vertices[member] = self.vertices[position as usize];
        }
        self.vertices.truncate(self.found.len());
        self.set_positions(true);
        self.rows.clear();
        self.row_starts.clear();
        self.row_starts.resize(self.vertices.len(), NOT_KEPT);
        lune.clear();
        lune.resize(self.vertices.len().div_ceil(Block::BITS), Block::default());
        (0..self.vertices.len() as u32).for_each(|member| insert(lune, member));
        central
    }

    fn vertex(&self, member: u32) -> u32 {
        self.vertices[member as usize]
    }

    fn enter(&mut self, _: Edge) {}
}
