//! A Morse matching of the simplices that enter with each edge.
//!
//! Those simplices are the cliques of the edge's lune. Choose a *pivot* vertex in it. A clique within
//! the pivot's neighbourhood is matched with itself plus or minus the pivot. Every other clique has
//! a first vertex outside that neighbourhood, and is matched in the same way within the link of that
//! vertex. A clique whose link is empty is left over: it is *critical*. The matched pairs are apparent
//! pairs (Bauer, Ripser) in a suitable order of ties, and are never listed; a lune that is a cone
//! costs only the search for its apex.

use fearless_simd::Simd;
use lamph_filtrations::Edge;
use lamph_runtime::{Context, Halt, Reservation};

use super::WORK;
use super::bits::{Block, intersect, members, outside, remove, retain, words};
use super::lune::{Lunes, flood};

/// A node of the matching tree is a pivot, or `BRANCH` plus an offset into the branches, or `EMPTY`.
const BRANCH: u32 = 1 << 31;
const EMPTY: u32 = u32::MAX;

/// The matchings of a run of edges.
pub(super) struct Matchings {
    /// A node for each edge.
    roots: Vec<u32>,
    /// Each is a pivot, a count, and that many pairs of a vertex and the node of its link.
    branches: Vec<u32>,
    _memory: Reservation,
}

/// The critical simplices of a run of edges.
pub(super) struct Criticals {
    /// Each is the rank of an edge, a count, and that many vertices of its lune.
    records: Vec<u32>,
    memory: Reservation,
}

impl Matchings {
    /// The vertex that extends the clique `rest`, in the lune of an edge, to the one it is matched
    /// with; `None` if it is critical, or matched with a face.
    #[inline]
    pub(super) fn partner(&self, edge: usize, rest: &[u32]) -> Option<u32> {
        let mut node = self.roots[edge];
        while (BRANCH..EMPTY).contains(&node) {
            let branch = &self.branches[(node - BRANCH) as usize..];
            let mut links = branch[2..][..2 * branch[1] as usize].as_chunks().0.iter();
            node = links
                .find(|[vertex, _]| rest.contains(vertex))
                .map_or(branch[0], |&[_, link]| link);
        }
        (node != EMPTY && !rest.contains(&node)).then_some(node)
    }
}

impl Criticals {
    /// The rank of each one's edge, and its other vertices.
    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, &[u32])> {
        let mut records = &self.records[..];
        std::iter::from_fn(move || {
            let (&[rank, count], rest) = records.split_first_chunk()?;
            let vertices;
            (vertices, records) = rest.split_at(count as usize);
            Some((rank, vertices))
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
    let criticals = Criticals { records: Vec::new(), memory: context.reserve(0, WORK)? };
    let (branches, path, memory) =
        (Vec::new(), Vec::new(), context.reserve(4 * edges.len(), WORK)?);
    let mut search = Search { lunes, max_dim, rank: 0, path, branches, criticals, memory, context };
    let (mut roots, mut lune, mut scratch) =
        (Vec::with_capacity(edges.len()), Vec::new(), Vec::new());
    for (rank, edge) in edges {
        search.rank = rank;
        roots.push(simd.vectorize(
            #[inline(always)]
            || {
                let member = search.lunes.open(simd, rank, edge, &mut lune);
                scratch.resize((max_dim + 1) * lune.len(), Block::default());
                search.visit(simd, member, &mut lune, &mut scratch)
            },
        )?);
        search.lunes.enter(edge);
        context.check()?;
    }
    let Search { branches, criticals, memory, .. } = search;
    Ok((Matchings { roots, branches, _memory: memory }, criticals))
}

struct Search<'a, L> {
    lunes: &'a mut L,
    max_dim: usize,
    rank: u32,
    /// The clique whose link is being matched.
    path: Vec<u32>,
    branches: Vec<u32>,
    criticals: Criticals,
    memory: Reservation,
    context: &'a Context,
}

impl<L: Lunes> Search<'_, L> {
    fn report(&mut self, last: Option<u32>) -> Result<(), Halt> {
        let Criticals { records, memory } = &mut self.criticals;
        memory.make_room(records, self.path.len() + 3)?;
        records.extend([self.rank, (self.path.len() + usize::from(last.is_some())) as u32]);
        records.extend(self.path.iter().copied().chain(last));
        Ok(())
    }

    /// Matches the cliques of `link`, which is used up; `member` is one of its vertices.
    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        simd: S,
        member: Option<u32>,
        link: &mut [Block],
        scratch: &mut [Block],
    ) -> Result<u32, Halt> {
        let Some(member) = member else {
            self.report(None)?;
            return Ok(EMPTY);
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
            return Ok(self.lunes.vertex(member));
        }
        match self.find_apex(simd, member, link, &mut scratch[..link.len()]) {
            Ok(apex) => Ok(self.lunes.vertex(apex)),
            Err(pivot) => self.branch(simd, pivot, link, scratch),
        }
    }

    /// A vertex that is joined to all of `link`, or else one that comes near.
    ///
    /// Whatever a candidate misses, the next must be joined to, so the candidates dwindle quickly
    /// and the last is a central one.
    #[inline(always)]
    fn find_apex<S: Simd>(
        &mut self,
        simd: S,
        mut candidate: u32,
        link: &[Block],
        candidates: &mut [Block],
    ) -> Result<u32, u32> {
        let Some(missed) = outside(simd, link, self.lunes.row(candidate)) else {
            return Ok(candidate);
        };
        let mut next = intersect(simd, link, self.lunes.row(missed), candidates);
        loop {
            candidate = next.ok_or(candidate)?;
            let Some(missed) = outside(simd, link, self.lunes.row(candidate)) else {
                return Ok(candidate);
            };
            next = retain(simd, candidates, self.lunes.row(missed));
        }
    }

    fn branch<S: Simd>(
        &mut self,
        simd: S,
        pivot: u32,
        link: &mut [Block],
        scratch: &mut [Block],
    ) -> Result<u32, Halt> {
        simd.vectorize(
            #[inline(always)]
            || {
                self.context.check()?;
                let start = self.branches.len();
                let node = u32::try_from(start).ok().filter(|&start| start < BRANCH - 1);
                let node = BRANCH + node.ok_or_else(|| self.memory.refused())?;
                let vertex = self.lunes.vertex(pivot);
                let far = words(link)
                    .iter()
                    .zip(words(self.lunes.row(pivot)))
                    .map(|(link, near)| link & !near);
                let count = far.clone().map(u64::count_ones).sum::<u32>();
                self.memory.make_room(&mut self.branches, 2 + 2 * count as usize)?;
                self.branches.extend([vertex, count]);
                members(far).for_each(|member| self.branches.extend([member, EMPTY]));

                let (inner, scratch) = scratch.split_at_mut(link.len());
                for slot in (start + 2..).step_by(2).take(count as usize) {
                    let member = self.branches[slot];
                    self.branches[slot] = self.lunes.vertex(member);
                    remove(link, member);
                    let seed = intersect(simd, link, self.lunes.row(member), inner);
                    self.path.push(self.branches[slot]);
                    self.branches[slot + 1] = self.visit(simd, seed, inner, scratch)?;
                    self.path.pop();
                }
                Ok(node)
            },
        )
    }
}
