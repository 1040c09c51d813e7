//! Matrices that are graphs: each column has at most two entries, and they are 1 or −1.
//!
//! Each row is then a node, and each column says that its two nodes are equal up to sign. Reducing a
//! column comes down to finding the roots of its nodes. If they differ, the younger is the pivot. A
//! column with one entry joins its node to the *ground*, which is 0 and elder than all, and so does a
//! loop whose signs disagree, as around a Möbius band.

use lamph_runtime::{BudgetVec, Context, Halt};

use super::{Layers, Pairing, REDUCTION};
use crate::Field;

/// A node with a sign: twice its number, plus 1 if it is negated. Nodes count from the eldest.
#[derive(Clone, Copy, PartialEq)]
struct Term(u32);

impl Term {
    const GROUND: Self = Self(0);
    const MAX_NODES: usize = 1 << 31;

    /// The term of a coefficient, if that is 1 or −1.
    #[inline]
    fn new(node: u32, coefficient: u32, field: Field) -> Option<Self> {
        let is_negated = coefficient != 1;
        (!is_negated || coefficient == field.sign(1))
            .then_some(Self(2 * node + u32::from(is_negated)))
    }

    fn node(self) -> usize {
        self.0 as usize / 2
    }

    /// This term times the sign of another.
    fn signed_as(self, other: Self) -> Self {
        Self(self.0 ^ (other.0 & 1))
    }

    fn negated(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The two terms of a column, of which a missing one is the ground.
type Link = [Term; 2];

/// Adds a term to a link, if there is one and the link has room.
#[inline]
fn extend(link: &mut Link, term: Option<Term>) -> bool {
    let fits = link[1] == Term::GROUND && term.is_some();
    *link = [term.unwrap_or(Term::GROUND), link[0]];
    fits
}

/// Union-find, in which each node equals a term of its parent.
struct Forest {
    parents: BudgetVec<Term>,
    has_signs: bool,
}

impl Forest {
    /// The ground, and so many other nodes.
    fn new(nodes: usize, field: Field, context: &Context) -> Result<Self, Halt> {
        let parents = (0..=nodes as u32).map(|node| Term(2 * node));
        let parents = BudgetVec::collect(parents, REDUCTION, context)?;
        Ok(Self { parents, has_signs: !field.is_binary() })
    }

    /// The term of a root that equals `term`. The path is halved.
    #[inline]
    fn root(&mut self, mut term: Term) -> Term {
        loop {
            let parent = self.parents[term.node()];
            if parent.node() == term.node() {
                return term;
            }
            let grandparent = self.parents[parent.node()].signed_as(parent);
            self.parents[term.node()] = grandparent;
            term = grandparent.signed_as(term);
        }
    }

    /// Makes the sum of the terms 0. Returns the node that is no longer a root, if any.
    #[inline]
    fn join(&mut self, link: Link) -> Option<u32> {
        let [a, b] = link.map(|term| self.root(term));
        let (elder, younger) = if a.node() < b.node() { (a, b) } else { (b, a) };
        self.parents[younger.node()] = if elder.node() != younger.node() {
            elder.negated().signed_as(younger)
        } else if self.has_signs && a == b && a.node() != 0 {
            Term::GROUND
        } else {
            return None;
        };
        Some(younger.node() as u32)
    }
}

impl<L: Layers> Pairing<'_, L> {
    /// The links of the cells of dimension `dim` by rank, if `terms` make such. Each term is a cell, a
    /// node and a coefficient. They are gathered as the cells are stored, which keeps to the cache.
    fn links(
        &self,
        dim: usize,
        mut terms: impl Iterator<Item = (u32, u32, u32)>,
    ) -> Result<Option<BudgetVec<Link>>, Halt> {
        let layer = &self.layers[dim];
        let mut links = BudgetVec::filled(layer.len(), [Term::GROUND; 2], REDUCTION, self.context)?;
        let is_graph = terms.all(|(cell, node, coefficient)| {
            extend(&mut links[cell as usize], Term::new(node, coefficient, self.field))
        });
        self.context.check()?;
        let by_rank = layer.cells.iter().map(|&cell| links[cell as usize]);
        is_graph.then(|| BudgetVec::collect(by_rank, REDUCTION, self.context)).transpose()
    }

    /// Pairs vertices with edges, if the boundaries of the edges are a graph. Returns whether they are.
    pub(super) fn pair_edges(&mut self) -> Result<bool, Halt> {
        let [vertices, edges] = [0, 1].map(|dim| self.layers[dim].len());
        if vertices >= Term::MAX_NODES {
            return Ok(false);
        }
        let ranks = &self.layers[0].ranks;
        let terms = (0..edges).flat_map(|edge| {
            let ends = self.complex.boundary(1, edge, self.field);
            ends.map(move |(end, coefficient)| (edge as u32, 1 + ranks[end as usize], coefficient))
        });
        let Some(links) = self.links(1, terms)? else { return Ok(false) };
        let mut forest = Forest::new(vertices, self.field, self.context)?;
        for (rank, &link) in (0..).zip(&links) {
            if let Some(node) = forest.join(link) {
                self.pair(0, node - 1, rank);
            }
            self.context.check()?;
        }
        Ok(true)
    }

    /// Pairs the cells of dimension `top` with their faces, from the latest back, if each face has at
    /// most two of them. Returns whether that is so.
    pub(super) fn pair_top_cells(&mut self, top: usize) -> Result<bool, Halt> {
        if self.layers[top].len() >= Term::MAX_NODES {
            return Ok(false);
        }
        let cells = self.layers[top].len() as u32;
        let terms = self.layers[top].ranks.iter().enumerate().flat_map(|(cell, &rank)| {
            let faces = self.complex.boundary(top, cell, self.field);
            faces.map(move |(face, coefficient)| (face, cells - rank, coefficient))
        });
        let Some(links) = self.links(top - 1, terms)? else { return Ok(false) };
        let mut forest = Forest::new(cells as usize, self.field, self.context)?;
        for (rank, &link) in links.iter().enumerate().rev() {
            if let Some(node) = forest.join(link) {
                self.pair(top - 1, rank as u32, cells - node);
            }
            self.context.check()?;
        }
        Ok(true)
    }
}
