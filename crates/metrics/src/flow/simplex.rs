//! The network simplex method, for arcs without capacities.
//!
//! Costs and masses are integers, so every test is exact. The basis is a spanning tree rooted at a
//! reservoir, which takes or gives any mass. It is kept strongly feasible (an arc without flow
//! points towards the root), which by Cunningham's rule means that pivots cannot cycle.

use lamph_runtime::{Context, Halt};

/// The customary block of arcs is the square root of their number. Smaller ones give quicker but
/// worse pivots; these sizes are empirical, and affect only speed.
const BLOCKS_PER_ROOT: usize = 4;
const LEAST_BLOCK: usize = 16;

#[derive(Debug, Clone, Copy)]
pub(super) struct Arc {
    pub(super) from: u32,
    pub(super) to: u32,
    pub(super) cost: i64,
}

/// A node of the tree, and the arc that joins it to its parent.
#[derive(Debug, Clone, Copy)]
struct Node {
    parent: u32,
    /// The number of nodes in the subtree.
    size: u32,
    /// The last node of the subtree, in preorder.
    last: u32,
    /// Whether the arc points to the parent.
    upward: bool,
    flow: i64,
}

/// The arc that empties first on one side of a cycle, named by the node below it.
#[derive(Clone, Copy)]
struct Limit {
    flow: i64,
    node: u32,
}

/// A feasible flow. Only arcs of the tree carry any, so the other arcs may come and go.
pub(super) struct Simplex {
    nodes: Vec<Node>,
    /// The nodes in preorder, as a ring.
    next: Vec<u32>,
    previous: Vec<u32>,
    /// Along an arc of the tree, the potential falls by the cost.
    potentials: Vec<i64>,
    /// Working space of `graft`: the first and last nodes of runs of the preorder.
    runs: Vec<(u32, u32)>,
}

impl Simplex {
    /// A node, its two links and its potential, and the two runs that it may add to a graft.
    pub(super) const BYTES_PER_NODE: usize =
        size_of::<Node>() + 2 * size_of::<u32>() + size_of::<i64>() + 2 * size_of::<(u32, u32)>();

    /// The largest toll under which no potential overflows, if no arc costs more than two tolls.
    /// It is also small enough for `f64` to add a few potentials with an error well below 1.
    pub(super) fn largest_toll(nodes: usize) -> f64 {
        (1u64 << (60 - (nodes + 1).bit_width()).min(48)) as f64
    }

    /// The flow in which each node, given as (supply, toll), trades with the reservoir alone. The
    /// reservoir is the node after the last.
    pub(super) fn new(terminals: impl Iterator<Item = (i64, i64)> + Clone) -> Self {
        let root = terminals.clone().count() as u32;
        let leaf = |((supply, _), last): ((i64, i64), u32)| Node {
            parent: root,
            size: 1,
            last,
            upward: supply >= 0,
            flow: supply.abs(),
        };
        let top = Node {
            parent: root,
            size: root + 1,
            last: root.saturating_sub(1),
            upward: true,
            flow: 0,
        };
        let potential = |(supply, toll): (i64, i64)| if supply >= 0 { toll } else { -toll };
        Self {
            nodes: terminals.clone().zip(0..).map(leaf).chain([top]).collect(),
            next: (1..=root).chain([0]).collect(),
            previous: [root].into_iter().chain(0..root).collect(),
            potentials: terminals.map(potential).chain([0]).collect(),
            runs: Vec::new(),
        }
    }

    pub(super) fn potentials(&self) -> &[i64] {
        &self.potentials
    }

    /// What a unit of flow along `arc` would add to the total cost.
    #[inline]
    pub(super) fn reduced_cost(&self, arc: &Arc) -> i64 {
        arc.cost - self.potentials[arc.from as usize] + self.potentials[arc.to as usize]
    }

    /// The arcs that carry flow, and how much.
    pub(super) fn flows(&self) -> impl Iterator<Item = (Arc, i64)> {
        self.nodes.iter().zip(0..).filter(|(node, _)| node.flow > 0).map(|(node, id)| {
            let (from, to) = if node.upward { (id, node.parent) } else { (node.parent, id) };
            let cost = self.potentials[from as usize] - self.potentials[to as usize];
            (Arc { from, to, cost }, node.flow)
        })
    }

    /// Pivots until none of `arcs` can lower the cost, each time on the best arc of a block.
    pub(super) fn optimize(&mut self, arcs: &[Arc], context: &Context) -> Result<(), Halt> {
        let block = (arcs.len().isqrt() / BLOCKS_PER_ROOT).max(LEAST_BLOCK);
        let mut unchecked = arcs.len().div_ceil(block);
        for candidates in arcs.chunks(block).cycle() {
            let mut best = 0;
            let mut saving = 0;
            for (index, arc) in candidates.iter().enumerate() {
                let reduced = self.reduced_cost(arc);
                (best, saving) = std::hint::select_unpredictable(
                    reduced < saving,
                    (index, reduced),
                    (best, saving),
                );
            }
            if saving < 0 {
                context.check()?;
                self.pivot(candidates[best], saving);
                unchecked = arcs.len().div_ceil(block);
            } else {
                unchecked -= 1;
                if unchecked == 0 {
                    break;
                }
            }
        }
        Ok(())
    }

    fn node(&mut self, id: u32) -> &mut Node {
        &mut self.nodes[id as usize]
    }

    /// Sends as much as possible round the cycle that `arc` closes, and swaps it for an emptied arc.
    fn pivot(&mut self, arc: Arc, reduced_cost: i64) {
        // The cycle runs down from the apex to `arc.from`, and up from `arc.to`. Of the arcs that
        // empty first, the last on that round leaves.
        let (mut tail, mut head) = (arc.from, arc.to);
        let mut tail_limit = Limit { flow: i64::MAX, node: tail };
        let mut head_limit = Limit { flow: i64::MAX, node: head };
        while tail != head {
            let (below_tail, below_head) = (*self.node(tail), *self.node(head));
            if below_tail.size < below_head.size {
                if below_tail.upward && below_tail.flow < tail_limit.flow {
                    tail_limit = Limit { flow: below_tail.flow, node: tail };
                }
                tail = below_tail.parent;
            } else {
                if !below_head.upward && below_head.flow <= head_limit.flow {
                    head_limit = Limit { flow: below_head.flow, node: head };
                }
                head = below_head.parent;
            }
        }
        let apex = tail;
        let on_tail = tail_limit.flow < head_limit.flow;
        let Limit { flow, node: cut } = if on_tail { tail_limit } else { head_limit };
        let (inside, outside) = if on_tail { (arc.from, arc.to) } else { (arc.to, arc.from) };

        // The subtree of `cut` moves from its side of the cycle to the other.
        let size = self.node(cut).size;
        let rising = if on_tail { -flow } else { flow };
        let above_cut = self.node(cut).parent;
        self.climb(inside, above_cut, rising, 0);
        self.climb(above_cut, apex, rising, -(size as i32));
        self.climb(outside, apex, -rising, size as i32);
        self.graft(
            cut,
            inside,
            Node { parent: outside, size, last: inside, upward: on_tail, flow },
        );

        let shift = if on_tail { reduced_cost } else { -reduced_cost };
        // From both ends at once, since each step must wait for a load.
        let mut front = inside as usize;
        let mut back = self.node(inside).last as usize;
        for _ in 0..size / 2 {
            self.potentials[front] += shift;
            self.potentials[back] += shift;
            (front, back) = (self.next[front] as usize, self.previous[back] as usize);
        }
        self.potentials[front] += shift * i64::from(size % 2);
    }

    /// Sends `flow` up from `id` to its ancestor `end`, and adds `growth` to the sizes below `end`.
    fn climb(&mut self, mut id: u32, end: u32, flow: i64, growth: i32) {
        while id != end {
            let node = self.node(id);
            node.flow += if node.upward { flow } else { -flow };
            node.size = node.size.wrapping_add_signed(growth);
            id = node.parent;
        }
    }

    /// Takes out the subtree of `cut`, and hangs it by its node `top` as `joint` says.
    fn graft(&mut self, cut: u32, top: u32, joint: Node) {
        // In the new preorder, each node on the path from `top` to `cut` is followed by what was
        // below it, less the part that has already been listed.
        let mut runs = std::mem::take(&mut self.runs);
        runs.clear();
        runs.push((top, self.nodes[top as usize].last));
        let mut child = top;
        while child != cut {
            let Node { parent, last, .. } = *self.node(child);
            runs.push((parent, self.previous[child as usize]));
            if self.node(parent).last != last {
                runs.push((self.next[last as usize], self.node(parent).last));
            }
            child = parent;
        }

        let Node { parent: old_parent, last: old_last, .. } = *self.node(cut);
        let before = self.previous[cut as usize];
        self.link(before, self.next[old_last as usize]);
        self.replace_last(old_parent, old_last, before);

        let after = self.next[joint.parent as usize];
        let mut last = joint.parent;
        for &(first, end) in &runs {
            self.link(last, first);
            last = end;
        }
        self.link(last, after);
        self.replace_last(joint.parent, joint.parent, last);
        self.runs = runs;

        let mut id = top;
        let mut node = Node { last, ..joint };
        loop {
            let old = std::mem::replace(self.node(id), node);
            if id == cut {
                return;
            }
            let size = joint.size - old.size;
            node = Node { parent: id, size, last, upward: !old.upward, flow: old.flow };
            id = old.parent;
        }
    }

    fn link(&mut self, first: u32, second: u32) {
        self.next[first as usize] = second;
        self.previous[second as usize] = first;
    }

    /// Tells `id` and its ancestors, as far as their subtrees ended at `old`, that they end at `new`.
    fn replace_last(&mut self, mut id: u32, old: u32, new: u32) {
        while self.node(id).last == old && old != new {
            self.node(id).last = new;
            id = self.node(id).parent;
        }
    }
}
