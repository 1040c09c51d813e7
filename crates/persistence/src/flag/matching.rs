//! A Morse matching of the simplices that enter with each edge.
//!
//! Those simplices are the cliques of the edge's lune. Choose a *pivot* vertex in it. A clique within
//! the pivot's neighbourhood is matched with itself plus or minus the pivot. Every other clique has
//! a first vertex outside that neighbourhood, and is matched in the same way within the link of that
//! vertex. A clique whose link is empty is left over: it is *critical*. The matched pairs are apparent
//! pairs (Bauer, Ripser) in a suitable order of ties, and are never listed; a lune that is a cone
//! costs only the search for its apex.
//!
//! ```text
//! match(link, path):                      pairs off the simplices edge + path + a clique of link
//!     if link is empty: edge + path is critical; return
//!     pivot = any vertex of link
//!     for each far vertex v of link, one that is not next to pivot, in turn:
//!         remove v from link
//!         match(link ∩ neighbours of v, path + v)
//!     what is left of link is a cone: pair each clique without pivot with itself plus pivot
//! ```
//!
//! # Why it is acyclic
//!
//! A gradient path goes from a simplex up to its partner, down to another facet of that, and so on.
//! No such path returns to its start, whatever pivots are chosen:
//!
//! 1. Partners enter with the same edge, and a facet with that or an earlier one. So a closed path
//!    keeps to one edge, and the choices in different lunes need not agree in any way.
//! 2. Within a lune, group the cliques by their first far vertex, with those that have none last.
//!    Partners are in one group, and a facet is in the same or a later one. So a closed path keeps
//!    to one group.
//! 3. In the last group, going up adds the pivot. Every other facet in the group keeps the pivot, so
//!    it is matched downwards, and the path ends.
//! 4. The group of a far vertex is the same construction on a smaller link, acyclic by induction.
//!
//! So a change must keep this: each edge has *one* matching, which both names its critical simplices
//! and answers [`Matchings::partner`], and far vertices are tested there in the order of their removal.
//!
//! The recursion stops where edge + path has dimension `max_dim`. That simplex is matched through
//! one vertex of its link, and one vertex of each other component is critical. The remaining vertices
//! can be matched with the edges of a spanning forest rooted at those, which is acyclic too. No
//! boundary that is reduced holds simplices so large, so that forest is never made.

use fearless_simd::Simd;
use lamph_filtrations::Edge;
use lamph_runtime::{BudgetVec, Context, Halt};

use super::WORK;
use super::blocks::{Block, intersect, members, outside, remove, retain, words};
use super::lune::{Lunes, flood};
use crate::error::out_of_indices;

/// The matching of a link, in four bytes, as there is one for every edge. It is [`EMPTY`](Self::EMPTY),
/// a [`cone`](Self::cone) or a [`branch`](Self::branch).
#[derive(Clone, Copy, PartialEq)]
struct Tree(u32);

impl Tree {
    /// The link is empty.
    const EMPTY: Self = Self(u32::MAX);
    /// No vertex has this bit.
    const BRANCH: u32 = 1 << 31;

    /// Every clique is matched through `pivot`.
    #[inline(always)]
    fn cone(pivot: u32) -> Self {
        Self(pivot)
    }

    /// The [`Case`]s from the position `start` decide, if that fits.
    #[inline(always)]
    fn branch(start: usize) -> Option<Self> {
        (start < (Self::EMPTY.0 - Self::BRANCH) as usize).then(|| Self(Self::BRANCH + start as u32))
    }

    #[inline(always)]
    fn first_case(self) -> Option<usize> {
        (Self::BRANCH..Self::EMPTY.0).contains(&self.0).then(|| (self.0 - Self::BRANCH) as usize)
    }

    #[inline(always)]
    fn pivot(self) -> Option<u32> {
        (self.0 < Self::BRANCH).then_some(self.0)
    }
}

/// A clique that has the vertex `far`, and that of no earlier case of its branch, is matched by `then`.
#[derive(Clone, Copy)]
struct Case {
    far: u32,
    then: Tree,
}

impl Case {
    /// The `far` of the case that ends each branch, which takes every clique that is left.
    const OTHERWISE: u32 = u32::MAX;
}

/// The matchings of a run of edges.
pub(super) struct Matchings {
    /// A tree for each edge.
    roots: BudgetVec<Tree>,
    cases: BudgetVec<Case>,
}

impl Matchings {
    /// The vertex that extends the clique `rest`, in the lune of an edge, to the one it is matched
    /// with; `None` if it is critical, or matched with a face.
    #[inline]
    pub(super) fn partner(&self, edge: usize, rest: &[u32]) -> Option<u32> {
        let mut tree = self.roots[edge];
        while let Some(start) = tree.first_case() {
            let applies = |case: &&Case| case.far == Case::OTHERWISE || rest.contains(&case.far);
            tree = self.cases[start..].iter().find(applies)?.then;
        }
        tree.pivot().filter(|pivot| !rest.contains(pivot))
    }
}

/// A critical simplex.
pub(super) struct Critical<'a> {
    /// The rank of the edge that it enters with.
    pub(super) rank: u32,
    /// Its vertices in the lune of that edge.
    pub(super) clique: &'a [u32],
}

/// A [`Critical`] as it is stored, apart from its vertices.
struct Record {
    rank: u32,
    len: u32,
}

/// The critical simplices of a run of edges.
pub(super) struct Criticals {
    records: BudgetVec<Record>,
    /// The clique of each in turn.
    vertices: BudgetVec<u32>,
}

impl Criticals {
    pub(super) fn iter(&self) -> impl Iterator<Item = Critical<'_>> {
        let mut vertices = &self.vertices[..];
        self.records.iter().map(move |&Record { rank, len }| {
            let clique;
            (clique, vertices) = vertices.split_at(len as usize);
            Critical { rank, clique }
        })
    }
}

/// Matches the simplices of a run of edges, each given with its rank, as far as homology up to
/// `max_dim` needs, and adds the edges to the graph.
pub(super) fn match_run<S: Simd>(
    simd: S,
    lunes: &mut impl Lunes,
    edges: impl ExactSizeIterator<Item = (u32, Edge)>,
    max_dim: usize,
    context: &Context,
) -> Result<(Matchings, Criticals), Halt> {
    let mut search = Search {
        lunes,
        max_dim,
        rank: 0,
        path: Vec::new(),
        cases: BudgetVec::new(WORK, context),
        criticals: Criticals {
            records: BudgetVec::new(WORK, context),
            vertices: BudgetVec::new(WORK, context),
        },
        context,
    };
    let mut roots = BudgetVec::with_capacity(edges.len(), WORK, context)?;
    let mut lune = Vec::new();
    let mut scratch = Vec::new();
    for (rank, edge) in edges {
        search.rank = rank;
        roots.push(simd.vectorize(
            #[inline(always)]
            || {
                let member = search.lunes.open(simd, rank, edge, &mut lune);
                scratch.resize((max_dim + 1) * lune.len(), Block::default());
                search.visit(simd, member, &mut lune, &mut scratch)
            },
        )?)?;
        search.lunes.enter(edge);
        context.check()?;
    }
    Ok((Matchings { roots, cases: search.cases }, search.criticals))
}

/// The member of a link through which its cliques are matched.
enum Pivot {
    /// It is joined to all the others.
    Apex(u32),
    /// None is, and this one comes near.
    Central(u32),
}

struct Search<'a, L> {
    lunes: &'a mut L,
    max_dim: usize,
    /// The rank of the edge whose lune is open.
    rank: u32,
    /// The clique whose link is being matched.
    path: Vec<u32>,
    cases: BudgetVec<Case>,
    criticals: Criticals,
    context: &'a Context,
}

impl<L: Lunes> Search<'_, L> {
    /// Records the path as critical, with the vertex `last` if there is one.
    fn report(&mut self, last: Option<u32>) -> Result<(), Halt> {
        let len = (self.path.len() + usize::from(last.is_some())) as u32;
        self.criticals.records.push(Record { rank: self.rank, len })?;
        self.criticals.vertices.extend(self.path.iter().copied().chain(last))
    }

    /// Matches the cliques of `link`, which is used up; `member` is one of its vertices.
    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        simd: S,
        member: Option<u32>,
        link: &mut [Block],
        scratch: &mut [Block],
    ) -> Result<Tree, Halt> {
        let Some(member) = member else {
            self.report(None)?;
            return Ok(Tree::EMPTY);
        };
        if self.path.len() + 1 >= self.max_dim {
            // One more vertex reaches the top dimension, where only boundaries matter, and the
            // vertices of one component all give the same boundary.
            let mut seed = member;
            while self.max_dim > 0
                && let Some(other) = flood(simd, self.lunes, seed, link, scratch)
            {
                self.report(Some(self.lunes.vertex(other)))?;
                seed = other;
            }
            return Ok(Tree::cone(self.lunes.vertex(member)));
        }
        match self.choose_pivot(simd, member, link, &mut scratch[..link.len()]) {
            Pivot::Apex(apex) => Ok(Tree::cone(self.lunes.vertex(apex))),
            Pivot::Central(pivot) => self.branch(simd, pivot, link, scratch),
        }
    }

    /// A vertex that is joined to all of `link`, or else one that comes near.
    ///
    /// Whatever a candidate misses, the next must be joined to, so the candidates dwindle quickly
    /// and the last is a central one.
    #[inline(always)]
    fn choose_pivot<S: Simd>(
        &mut self,
        simd: S,
        mut candidate: u32,
        link: &[Block],
        candidates: &mut [Block],
    ) -> Pivot {
        let Some(missed) = outside(simd, link, self.lunes.row(candidate)) else {
            return Pivot::Apex(candidate);
        };
        let mut next = intersect(simd, link, self.lunes.row(missed), candidates);
        while let Some(member) = next {
            candidate = member;
            let Some(missed) = outside(simd, link, self.lunes.row(candidate)) else {
                return Pivot::Apex(candidate);
            };
            next = retain(simd, candidates, self.lunes.row(missed));
        }
        Pivot::Central(candidate)
    }

    /// Matches a link that is no cone. This recurses, so it cannot be inlined, and must itself switch
    /// the vector instructions on.
    fn branch<S: Simd>(
        &mut self,
        simd: S,
        pivot: u32,
        link: &mut [Block],
        scratch: &mut [Block],
    ) -> Result<Tree, Halt> {
        simd.vectorize(
            #[inline(always)]
            || {
                self.context.check()?;
                let start = self.cases.len();
                let tree = Tree::branch(start).ok_or_else(|| out_of_indices(&self.cases, WORK))?;
                let otherwise =
                    Case { far: Case::OTHERWISE, then: Tree::cone(self.lunes.vertex(pivot)) };
                let far = words(link)
                    .iter()
                    .zip(words(self.lunes.row(pivot)))
                    .map(|(link, near)| link & !near);
                let count = far.clone().map(u64::count_ones).sum::<u32>() as usize;
                // The cases of a branch lie together, so all are placed before any is visited. Until
                // then each holds its member of the link, and not yet the vertex.
                self.cases.edit(
                    count + 1,
                    #[inline(always)]
                    |cases| {
                        members(far).for_each(|far| cases.push(Case { far, then: Tree::EMPTY }));
                        cases.push(otherwise);
                    },
                )?;

                let (inner, scratch) = scratch.split_at_mut(link.len());
                for at in start..start + count {
                    let member = self.cases[at].far;
                    let far = self.lunes.vertex(member);
                    remove(link, member);
                    let seed = intersect(simd, link, self.lunes.row(member), inner);
                    self.path.push(far);
                    self.cases[at] = Case { far, then: self.visit(simd, seed, inner, scratch)? };
                    self.path.pop();
                }
                Ok(tree)
            },
        )
    }
}
