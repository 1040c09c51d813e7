//! The living homology classes of one dimension, and the coordinates of simplices in them.
//!
//! A simplex that gave birth is its own class. One that is matched with a coface equals the rest of
//! that coface's boundary, all older. Any other is zero. When a boundary sums to something other
//! than zero, the youngest class in it dies, and stands from then on for the rest of the sum.
//! Coordinates are computed only when asked for, remembered, and brought up to date lazily. The idea
//! is that of RedZeD (arXiv:2606.06310).

use std::hash::Hasher;

use hashbrown::HashTable;
use lamph_filtrations::Edge;
use lamph_runtime::{Context, Halt, Reservation};
use rustc_hash::FxHasher;

use super::WORK;
use crate::Field;

#[derive(Debug, Clone, Copy)]
struct Term {
    node: u32,
    coefficient: u32,
}

/// A simplex that has been met. Nodes are numbered as they are made, so classes are in birth order.
#[derive(Debug, Clone, Copy)]
struct Node {
    /// Where its terms are in the arena.
    start: usize,
    len: u32,
    /// The count of deaths when all its terms were last seen alive, or one of the marks below.
    checked: u32,
}

const LIVING: u32 = u32::MAX;
const STALE: u32 = u32::MAX - 1;

pub(super) struct Classes {
    field: Field,
    /// Vertices in a simplex.
    width: usize,
    /// The ascending vertices of each node's simplex.
    simplices: Vec<u32>,
    index: HashTable<u32>,
    nodes: Vec<Node>,
    terms: Vec<Term>,
    /// Terms in the arena that no node uses any more.
    garbage: usize,
    /// Every class with the edge that brought it, oldest first; all before `eldest` are dead.
    births: Vec<(u32, Edge)>,
    eldest: usize,
    deaths: u32,
    /// Scratch: a coefficient for each node, all zero between sums.
    sums: Vec<u32>,
    touched: Vec<u32>,
    stack: Vec<u32>,
    memory: Reservation,
}

fn hash(simplex: &[u32]) -> u64 {
    let mut hasher = FxHasher::default();
    simplex.iter().for_each(|&vertex| hasher.write_u32(vertex));
    hasher.finish()
}

impl Classes {
    pub(super) fn new(dim: usize, field: Field, context: &Context) -> Result<Self, Halt> {
        let (simplices, index, nodes, terms, births, sums, touched, stack) = Default::default();
        let memory = context.reserve(0, WORK)?;
        let (width, garbage, eldest, deaths) = (dim + 1, 0, 0, 0);
        Ok(Self {
            field,
            width,
            simplices,
            index,
            nodes,
            terms,
            garbage,
            births,
            eldest,
            deaths,
            sums,
            touched,
            stack,
            memory,
        })
    }

    /// The edge that brought the oldest living class. Every earlier simplex is zero for good.
    pub(super) fn eldest(&self) -> Option<Edge> {
        self.births.get(self.eldest).map(|&(_, edge)| edge)
    }

    /// The edges that brought the living classes.
    pub(super) fn living(&self) -> impl Iterator<Item = Edge> {
        let living =
            self.births.iter().filter(|(node, _)| self.nodes[*node as usize].checked == LIVING);
        living.map(|&(_, edge)| edge)
    }

    /// Starts the class of `simplex`, which enters with `edge`.
    pub(super) fn bear(&mut self, simplex: &[u32], edge: Edge) -> Result<(), Halt> {
        let node = self.node(simplex)?;
        self.nodes[node as usize].checked = LIVING;
        self.memory.push(&mut self.births, (node, edge))
    }

    /// Makes the boundary of `coface` zero. If that kills a class, returns the edge that brought it.
    ///
    /// `partner` gives the vertex that extends a simplex to the coface it is matched with, if any.
    pub(super) fn bound(
        &mut self,
        coface: &[u32],
        mut partner: impl FnMut(&[u32]) -> Option<u32>,
        context: &Context,
    ) -> Result<Option<Edge>, Halt> {
        let (known, mut face) = (self.nodes.len(), [0; crate::MAX_DIM + 2]);
        let face = &mut face[..self.width];
        let boundary = self.faces(coface, None, face)?;
        // New nodes are appended, so this meets every simplex that the boundary flows to.
        let (mut node, mut matched) = (known, [0; crate::MAX_DIM + 2]);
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
            self.refresh(self.terms[at].node, context)?;
        }
        let sum = self.substitute(boundary)?;
        let killed = self.kill(sum);
        self.tidy()?;
        Ok(killed)
    }

    /// The node of a simplex, made as zero if it is new.
    #[inline]
    fn node(&mut self, simplex: &[u32]) -> Result<u32, Halt> {
        let (width, hashed) = (self.width, hash(simplex));
        let stored = |node: &u32| &self.simplices[*node as usize * width..][..width];
        let same = |node: &u32| stored(node).iter().zip(simplex).all(|(x, y)| x == y);
        if let Some(&node) = self.index.find(hashed, same) {
            return Ok(node);
        }
        let node = u32::try_from(self.nodes.len()).ok().filter(|&node| node < STALE);
        let node = node.ok_or_else(|| self.memory.refused())?;
        if self.index.len() == self.index.capacity() {
            let more = self.index.len().max(64);
            self.memory.grow(8 * more)?;
            self.index
                .try_reserve(more, |node| hash(stored(node)))
                .map_err(|_| self.memory.refused())?;
        }
        self.index.insert_unique(hashed, node, |node| hash(stored(node)));
        self.memory.make_room(&mut self.simplices, width)?;
        self.simplices.extend(simplex.iter().copied());
        self.memory.push(&mut self.nodes, Node { start: 0, len: 0, checked: 0 })?;
        self.memory.push(&mut self.sums, 0)?;
        Ok(node)
    }

    /// The boundary of `coface`; or, with `solved`, what the face without that vertex equals if the
    /// boundary is zero.
    fn faces(
        &mut self,
        coface: &[u32],
        solved: Option<usize>,
        face: &mut [u32],
    ) -> Result<Node, Halt> {
        self.memory.make_room(&mut self.terms, coface.len())?;
        let start = self.terms.len();
        face.iter_mut().zip(&coface[1..]).for_each(|(slot, &vertex)| *slot = vertex);
        for omitted in 0..coface.len() {
            if omitted > 0 {
                face[omitted - 1] = coface[omitted - 1];
            }
            if solved != Some(omitted) {
                let coefficient = self.field.sign(omitted + solved.map_or(0, |at| at + 1));
                let node = self.node(face)?;
                self.terms.push(Term { node, coefficient });
            }
        }
        Ok(Node { start, len: (self.terms.len() - start) as u32, checked: STALE })
    }

    #[inline]
    fn is_fresh(&self, node: Node) -> bool {
        (node.len == 0) | (node.checked == self.deaths)
    }

    /// Writes a node, and those it depends on, in living classes. The chain can be as long as the
    /// data, so the stack is explicit.
    fn refresh(&mut self, root: u32, context: &Context) -> Result<(), Halt> {
        self.stack.push(root);
        while let Some(&top) = self.stack.last() {
            let (node, depth) = (self.nodes[top as usize], self.stack.len());
            if !self.is_fresh(node) {
                let mut all_living = true;
                for term in &self.terms[node.start..][..node.len as usize] {
                    let child = self.nodes[term.node as usize];
                    if child.checked != LIVING {
                        all_living = false;
                        if !self.is_fresh(child) {
                            self.memory.push(&mut self.stack, term.node)?;
                        }
                    }
                }
                if self.stack.len() > depth {
                    continue;
                }
                let node = if all_living { node } else { self.substitute(node)? };
                self.nodes[top as usize] = Node { checked: self.deaths, ..node };
                context.check()?;
            }
            self.stack.pop();
        }
        Ok(())
    }

    /// Sums the terms of a node, all fresh, in living classes.
    fn substitute(&mut self, node: Node) -> Result<Node, Halt> {
        let (field, sums, touched) = (self.field, &mut self.sums[..], &mut self.touched);
        for term in &self.terms[node.start..][..node.len as usize] {
            let (child, own) = (self.nodes[term.node as usize], [Term { coefficient: 1, ..*term }]);
            let parts = match child.checked {
                LIVING => &own[..],
                _ => &self.terms[child.start..][..child.len as usize],
            };
            touched.extend(parts.iter().map(|part| {
                let sum = &mut sums[part.node as usize];
                *sum = field.add_product(*sum, term.coefficient, part.coefficient);
                part.node
            }));
        }
        self.memory.make_room(&mut self.terms, touched.len())?;
        let (start, mut len) = (self.terms.len(), 0);
        self.terms.resize(start + touched.len(), Term { node: 0, coefficient: 0 });
        for node in touched.drain(..) {
            let coefficient = std::mem::take(&mut sums[node as usize]);
            self.terms[start + len] = Term { node, coefficient };
            len += usize::from(coefficient != 0);
        }
        self.terms.truncate(start + len);
        self.garbage += node.len as usize;
        Ok(Node { start: if len == 0 { 0 } else { start }, len: len as u32, checked: self.deaths })
    }

    /// Solves `sum = 0` for its youngest class.
    fn kill(&mut self, sum: Node) -> Option<Edge> {
        let terms = &mut self.terms[sum.start..][..sum.len as usize];
        let at = (0..terms.len()).max_by_key(|&at| terms[at].node)?;
        terms.swap(at, sum.len as usize - 1);
        let (youngest, rest) = terms.split_last_mut()?;
        let factor = self.field.negative_inverse(youngest.coefficient);
        rest.iter_mut().for_each(|term| {
            term.coefficient = self.field.add_product(0, factor, term.coefficient)
        });
        self.deaths += 1;
        self.garbage += 1;
        self.nodes[youngest.node as usize] =
            Node { start: sum.start, len: sum.len - 1, checked: self.deaths };
        let (_, edge) = self.births[self.births.partition_point(|&(node, _)| node < youngest.node)];
        let dead = self.births[self.eldest..]
            .iter()
            .take_while(|(node, _)| self.nodes[*node as usize].checked != LIVING);
        self.eldest += dead.count();
        Some(edge)
    }

    /// Forgets everything once no class lives, and otherwise keeps the arena mostly in use.
    fn tidy(&mut self) -> Result<(), Halt> {
        if self.eldest().is_none() {
            // Clearing costs the index's capacity, which a few nodes would not pay for.
            if 8 * self.index.len() < self.index.capacity() {
                return Ok(());
            }
            self.index.clear();
            self.simplices.clear();
            self.nodes.clear();
            self.terms.clear();
            self.births.clear();
            self.sums.clear();
            (self.garbage, self.eldest, self.deaths) = (0, 0, 0);
        } else if self.garbage > (self.terms.len() / 2).max(4 * self.nodes.len()) {
            let mut order: Vec<_> = self.nodes.iter_mut().filter(|node| node.len > 0).collect();
            order.sort_unstable_by_key(|node| node.start);
            let mut end = 0;
            for node in order {
                self.terms.copy_within(node.start..node.start + node.len as usize, end);
                (node.start, end) = (end, end + node.len as usize);
            }
            self.terms.truncate(end);
            self.nodes.iter_mut().filter(|node| node.len == 0).for_each(|node| node.start = 0);
            self.garbage = 0;
        }
        Ok(())
    }
}
