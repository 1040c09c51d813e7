//! The living homology classes of one dimension, and the coordinates of simplices in them.
//!
//! A boundary is written in the classes that are alive, and the youngest in it dies. The idea is
//! that of RedZeD (arXiv:2606.06310). Plainly:
//!
//! ```text
//! coordinates(simplex):
//!     if it started a class that lives:   that class
//!     if it started a class that died:    the coordinates of what the class was replaced by
//!     if it is matched with a coface:     the coordinates of the rest of that coface's boundary
//!     otherwise:                          0
//!
//! reduce_boundary(coface):
//!     sum = Σ ± coordinates(face), over the faces of coface
//!     if sum ≠ 0:
//!         the youngest class in sum dies; solve sum = 0 for it, and replace it by the result
//! ```
//!
//! "Otherwise" covers the simplices that killed a class or are matched with a face. Neither kind can
//! be the last simplex of a cycle, so leaving them out changes no pair. The recursion ends because a
//! class is replaced by older ones, and because the [matching](super::matching) is acyclic.
//!
//! Here each simplex that the recursion meets becomes a [`Node`], which remembers its sum. A death
//! does not rewrite those sums: each is brought up to date when it is next needed.
//!
//! # Invariants
//!
//! 1. The terms of a node always sum to its coordinates, though they may name nodes that are not
//!    living classes. Following terms from node to node never leads back.
//! 2. A node is *fresh* if its terms name only living classes. That is known if it has no terms, or
//!    if no class has died since they were checked.
//! 3. A class gets its node when it starts, for no coface can have come before. So of two classes
//!    the younger has the greater number.
//! 4. A simplex whose edge comes before that of the eldest living class is zero for good, since it
//!    depends only on classes that are older still. When no class lives, every node can be forgotten.

use std::hash::Hasher;

use hashbrown::HashTable;
use lamph_filtrations::Edge;
use lamph_runtime::{BudgetVec, Context, Halt, Reservation};
use rustc_hash::FxHasher;

use super::WORK;
use crate::error::out_of_indices;
use crate::{Field, MAX_DIM};

/// The index starts with room for this many nodes, which spares a small job the first few rehashes.
const FIRST_CAPACITY: usize = 64;
/// Clearing the index costs its capacity, so it waits until one place in this many is taken.
const WORTH_CLEARING: usize = 8;
/// Compacting sorts the nodes, so it waits until it would free this many terms for each.
const WORTH_COMPACTING: usize = 4;

/// A multiple of a node.
#[derive(Debug, Clone, Copy)]
struct Multiple {
    node: u32,
    coefficient: u32,
}

/// What is known of a node. An enum would say the same, but make a [`Node`] half as large again.
#[derive(Debug, Clone, Copy, PartialEq)]
struct State(u32);

impl State {
    /// It is a living class, and has no terms.
    const LIVING: Self = Self(u32::MAX);
    /// It is a sum, whose terms have never been looked at.
    const UNCHECKED: Self = Self(u32::MAX - 1);
    /// There are no more deaths than nodes, so with this many their count stays below the two marks.
    const MOST_NODES: usize = Self::UNCHECKED.0 as usize - 1;

    /// It is a sum, whose terms were all living classes when `deaths` had died.
    #[inline(always)]
    fn checked_at(deaths: u32) -> Self {
        Self(deaths)
    }
}

/// A simplex that has been met, or a boundary: a living class, or a sum of other nodes.
#[derive(Debug, Clone, Copy)]
struct Node {
    /// Where its terms start in the arena.
    start: usize,
    len: u32,
    state: State,
}

impl Node {
    const ZERO: Self = Self { start: 0, len: 0, state: State::UNCHECKED };

    #[inline(always)]
    fn is_living(self) -> bool {
        self.state == State::LIVING
    }

    #[inline(always)]
    fn terms(self, arena: &[Multiple]) -> &[Multiple] {
        &arena[self.start..][..self.len as usize]
    }
}

/// The start of a class.
#[derive(Clone, Copy)]
struct Birth {
    node: u32,
    edge: Edge,
}

pub(super) struct Classes {
    field: Field,
    /// Vertices in a simplex.
    width: usize,
    /// The ascending vertices of each node's simplex.
    simplices: BudgetVec<u32>,
    /// The nodes, by their simplices.
    index: HashTable<u32>,
    index_memory: Reservation,
    nodes: BudgetVec<Node>,
    /// The terms of all nodes. No two share any.
    arena: BudgetVec<Multiple>,
    /// Terms in the arena that no node uses any more.
    garbage: usize,
    /// Every class, oldest first.
    births: BudgetVec<Birth>,
    /// The position in `births` of the first that lives.
    eldest: usize,
    deaths: u32,
    /// Scratch: a coefficient for each node, all zero between sums.
    sums: BudgetVec<u32>,
    /// Scratch: the nodes whose `sums` have been added to, with repeats.
    touched: Vec<u32>,
    /// Scratch: nodes that wait for their terms to be refreshed.
    stack: BudgetVec<u32>,
}

fn hash(simplex: &[u32]) -> u64 {
    let mut hasher = FxHasher::default();
    for &vertex in simplex {
        hasher.write_u32(vertex);
    }
    hasher.finish()
}

impl Classes {
    pub(super) fn new(dim: usize, field: Field, context: &Context) -> Result<Self, Halt> {
        Ok(Self {
            field,
            width: dim + 1,
            simplices: BudgetVec::new(WORK, context),
            index: HashTable::new(),
            index_memory: context.reserve(0, WORK)?,
            nodes: BudgetVec::new(WORK, context),
            arena: BudgetVec::new(WORK, context),
            garbage: 0,
            births: BudgetVec::new(WORK, context),
            eldest: 0,
            deaths: 0,
            sums: BudgetVec::new(WORK, context),
            touched: Vec::new(),
            stack: BudgetVec::new(WORK, context),
        })
    }

    /// The edge that brought the oldest living class. Every earlier simplex is zero for good.
    pub(super) fn eldest(&self) -> Option<Edge> {
        self.births.get(self.eldest).map(|birth| birth.edge)
    }

    /// The edges that brought the living classes.
    pub(super) fn living(&self) -> impl Iterator<Item = Edge> {
        self.births.iter().filter(|birth| self.lives(birth)).map(|birth| birth.edge)
    }

    fn lives(&self, birth: &Birth) -> bool {
        self.nodes[birth.node as usize].is_living()
    }

    /// Starts the class of `simplex`, which enters with `edge`.
    pub(super) fn start_class(&mut self, simplex: &[u32], edge: Edge) -> Result<(), Halt> {
        let known = self.nodes.len();
        let node = self.node(simplex)?;
        debug_assert_eq!(node as usize, known, "a simplex enters before its cofaces");
        self.nodes[node as usize].state = State::LIVING;
        self.births.push(Birth { node, edge })
    }

    /// Makes the boundary of `coface` zero. If that kills a class, returns the edge that brought it.
    ///
    /// `partner` gives the vertex that extends a simplex to the coface it is matched with, if any. It
    /// is asked only when a simplex gets its node.
    pub(super) fn reduce_boundary(
        &mut self,
        coface: &[u32],
        mut partner: impl FnMut(&[u32]) -> Option<u32>,
        context: &Context,
    ) -> Result<Option<Edge>, Halt> {
        let mut face = [0; MAX_DIM + 2];
        let face = &mut face[..self.width];
        let mut matched = [0; MAX_DIM + 2];
        let mut node = self.nodes.len();
        let boundary = self.faces(coface, None, face)?;
        // New nodes are appended, so this meets every new simplex that the boundary flows to.
        while node < self.nodes.len() {
            let simplex = &self.simplices[node * self.width..][..self.width];
            if let Some(vertex) = partner(simplex) {
                let at = simplex.partition_point(|&other| other < vertex);
                for (i, slot) in matched[..=self.width].iter_mut().enumerate() {
                    *slot = if i == at { vertex } else { simplex[i - usize::from(i > at)] };
                }
                self.nodes[node] = self.faces(&matched[..=self.width], Some(at), face)?;
                context.check()?;
            }
            node += 1;
        }
        for at in boundary.start..boundary.start + boundary.len as usize {
            self.refresh(self.arena[at].node, context)?;
        }
        let sum = self.substitute(boundary)?;
        let killed = self.kill_youngest(sum);
        if self.eldest().is_none() {
            if WORTH_CLEARING * self.index.len() >= self.index.capacity() {
                self.forget_all();
            }
        } else if self.garbage > (self.arena.len() / 2).max(WORTH_COMPACTING * self.nodes.len()) {
            self.compact(context)?;
        }
        Ok(killed)
    }

    /// The node of a simplex, made as zero if it is new.
    #[inline]
    fn node(&mut self, simplex: &[u32]) -> Result<u32, Halt> {
        let width = self.width;
        let hashed = hash(simplex);
        let stored = |node: &u32| &self.simplices[*node as usize * width..][..width];
        let same = |node: &u32| stored(node).iter().zip(simplex).all(|(x, y)| x == y);
        if let Some(&node) = self.index.find(hashed, same) {
            return Ok(node);
        }
        if self.nodes.len() >= State::MOST_NODES {
            return Err(out_of_indices(&self.nodes, WORK));
        }
        let node = self.nodes.len() as u32;
        if self.index.len() == self.index.capacity() {
            // A full table doubles. Only the size of the first is not known beforehand.
            let more = self.index.len().max(FIRST_CAPACITY);
            self.index_memory.allocate(2 * self.index.allocation_size(), || {
                self.index.try_reserve(more, |node| hash(stored(node)))
            })?;
            self.index_memory.cover(self.index.allocation_size())?;
        }
        self.index.insert_unique(hashed, node, |node| hash(stored(node)));
        self.simplices.extend(simplex.iter().copied())?;
        self.nodes.push(Node::ZERO)?;
        self.sums.push(0)?;
        Ok(node)
    }

    /// The boundary of `coface`; or, with `solved`, what the face without the vertex at that position
    /// equals if the boundary is zero. `face` is scratch.
    fn faces(
        &mut self,
        coface: &[u32],
        solved: Option<usize>,
        face: &mut [u32],
    ) -> Result<Node, Halt> {
        let start = self.arena.len();
        for (slot, &vertex) in face.iter_mut().zip(&coface[1..]) {
            *slot = vertex;
        }
        for omitted in 0..coface.len() {
            if omitted > 0 {
                face[omitted - 1] = coface[omitted - 1];
            }
            if solved != Some(omitted) {
                // Face i has the sign (−1)^i, and solving for face j multiplies by −(−1)^j.
                let coefficient = self.field.sign(omitted + solved.map_or(0, |at| at + 1));
                let node = self.node(face)?;
                self.arena.push(Multiple { node, coefficient })?;
            }
        }
        Ok(Node { start, len: (self.arena.len() - start) as u32, state: State::UNCHECKED })
    }

    #[inline]
    fn is_fresh(&self, node: Node) -> bool {
        (node.len == 0) | (node.state == State::checked_at(self.deaths))
    }

    /// Writes a node, and those it depends on, in living classes. The chain can be as long as the
    /// data, so the stack is explicit.
    fn refresh(&mut self, root: u32, context: &Context) -> Result<(), Halt> {
        self.stack.push(root)?;
        while let Some(&top) = self.stack.last() {
            let node = self.nodes[top as usize];
            if !self.is_fresh(node) {
                let depth = self.stack.len();
                let mut all_living = true;
                for term in node.terms(&self.arena) {
                    let child = self.nodes[term.node as usize];
                    if !child.is_living() {
                        all_living = false;
                        if !self.is_fresh(child) {
                            self.stack.push(term.node)?;
                        }
                    }
                }
                if self.stack.len() > depth {
                    continue;
                }
                let node = if all_living { node } else { self.substitute(node)? };
                self.nodes[top as usize] = Node { state: State::checked_at(self.deaths), ..node };
                context.check()?;
            }
            self.stack.pop();
        }
        Ok(())
    }

    /// Sums the terms of a node, all fresh, in living classes. Its old terms become garbage.
    fn substitute(&mut self, node: Node) -> Result<Node, Halt> {
        let field = self.field;
        let sums = &mut self.sums[..];
        let touched = &mut self.touched;
        for term in node.terms(&self.arena) {
            let child = self.nodes[term.node as usize];
            let itself = [Multiple { coefficient: 1, ..*term }];
            let parts = if child.is_living() { &itself[..] } else { child.terms(&self.arena) };
            touched.extend(parts.iter().map(|part| {
                let sum = &mut sums[part.node as usize];
                *sum = field.add_product(*sum, term.coefficient, part.coefficient);
                part.node
            }));
        }
        let start = self.arena.len();
        self.arena.resize(start + touched.len(), Multiple { node: 0, coefficient: 0 })?;
        let mut len = 0;
        // Taking a sum leaves zero, so a repeat is dropped like a term that has cancelled.
        for node in touched.drain(..) {
            let coefficient = std::mem::take(&mut sums[node as usize]);
            self.arena[start + len] = Multiple { node, coefficient };
            len += usize::from(coefficient != 0);
        }
        self.arena.truncate(start + len);
        self.garbage += node.len as usize;
        Ok(Node {
            start: if len == 0 { 0 } else { start },
            len: len as u32,
            state: State::checked_at(self.deaths),
        })
    }

    /// Solves `sum = 0` for its youngest class, if it has any, and returns the edge that brought it.
    fn kill_youngest(&mut self, sum: Node) -> Option<Edge> {
        let terms = &mut self.arena[sum.start..][..sum.len as usize];
        let at = (0..terms.len()).max_by_key(|&at| terms[at].node)?;
        terms.swap(at, sum.len as usize - 1);
        let (&mut youngest, rest) = terms.split_last_mut()?;
        let factor = self.field.negative_inverse(youngest.coefficient);
        for term in rest {
            term.coefficient = self.field.add_product(0, factor, term.coefficient);
        }
        self.deaths += 1;
        self.garbage += 1;
        self.nodes[youngest.node as usize] =
            Node { start: sum.start, len: sum.len - 1, state: State::checked_at(self.deaths) };
        let dead = self.births[self.eldest..].iter().take_while(|birth| !self.lives(birth));
        self.eldest += dead.count();
        Some(self.births[self.births.partition_point(|birth| birth.node < youngest.node)].edge)
    }

    /// Drops every node. No class may be alive.
    fn forget_all(&mut self) {
        self.index.clear();
        self.simplices.clear();
        self.nodes.clear();
        self.arena.clear();
        self.births.clear();
        self.sums.clear();
        self.garbage = 0;
        self.eldest = 0;
        self.deaths = 0;
    }

    /// Closes the gaps in the arena.
    fn compact(&mut self, context: &Context) -> Result<(), Halt> {
        let mut order =
            BudgetVec::collect(self.nodes.iter_mut().filter(|node| node.len > 0), WORK, context)?;
        order.sort_unstable_by_key(|node| node.start);
        let mut end = 0;
        for node in order.into_vec() {
            self.arena.copy_within(node.start..node.start + node.len as usize, end);
            node.start = end;
            end += node.len as usize;
        }
        self.arena.truncate(end);
        // Even an empty range must lie within the arena.
        for node in self.nodes.iter_mut().filter(|node| node.len == 0) {
            node.start = 0;
        }
        self.garbage = 0;
        Ok(())
    }
}
