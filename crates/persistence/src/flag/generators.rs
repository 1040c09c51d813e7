//! The vertices behind each bar, and a cycle for each loop.

use lamph_filtrations::{Edge, Filtration, Storage};
use lamph_runtime::{Context, Halt, grain};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::ledger::Pair;
use super::sparse::Adjacency;
use crate::{Bar, Error, Field};

/// A bar of a flag filtration, and where in the input it comes from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Generator {
    /// The bar.
    pub bar: Bar,
    /// The ends of the edge whose value is the birth; in dimension 0, one vertex twice.
    pub birth: [usize; 2],
    /// The ends of the edge whose value is the death, if the class dies.
    pub death: Option<[usize; 2]>,
    /// In dimension 1, the vertices in turn of a cycle that exists from the birth and bounds nothing
    /// before the death: one with the fewest edges through the birth edge. Otherwise empty.
    pub cycle: Vec<usize>,
}

impl Generator {
    /// Replaces each vertex `v` by `rows[v]`, for a filtration of a selection of rows.
    pub fn renumber(&mut self, rows: &[usize]) {
        self.cycle.iter_mut().for_each(|vertex| *vertex = rows[*vertex]);
        for ends in [&mut self.birth].into_iter().chain(&mut self.death) {
            *ends = ends.map(|vertex| rows[vertex]);
            ends.sort_unstable();
        }
    }
}

/// For each dimension, the generators of the bars of [`diagram`](crate::diagram), in their order.
pub fn generators(
    filtration: &Filtration,
    max_dim: usize,
    field: Field,
    context: &Context,
) -> Result<Vec<Vec<Generator>>, Error> {
    let dimensions = super::pairs(filtration, max_dim, field, context)?.into_iter().enumerate();
    Ok(dimensions
        .map(|(dim, pairs)| describe(filtration, dim, pairs, usize::MAX, context))
        .collect::<Result<_, _>>()?)
}

/// The first `count` generators of dimension 1, without the cost of the other cycles.
pub fn longest_loops(
    filtration: &Filtration,
    count: usize,
    field: Field,
    context: &Context,
) -> Result<Vec<Generator>, Error> {
    Ok(describe(
        filtration,
        1,
        super::pairs(filtration, 1, field, context)?.swap_remove(1),
        count,
        context,
    )?)
}

fn describe(
    filtration: &Filtration,
    dim: usize,
    mut pairs: Vec<Pair>,
    count: usize,
    context: &Context,
) -> Result<Vec<Generator>, Halt> {
    pairs.sort_unstable_by(|x, y| x.bar().longest_first(&y.bar()).then(x.birth.cmp(&y.birth)));
    pairs.truncate(count);
    let cycles =
        if dim == 1 { cycles(filtration, &pairs, context)? } else { vec![Vec::new(); pairs.len()] };
    let ends = |edge: Edge| [edge.b as usize, edge.a as usize];
    let generator = |(pair, cycle): (&Pair, _)| Generator {
        bar: pair.bar(),
        birth: ends(pair.birth),
        death: pair.death.map(ends),
        cycle,
    };
    Ok(pairs.iter().zip(cycles).map(generator).collect())
}

/// Any cycle whose last edge is the birth edge will do: if it bounded before the death, that edge
/// would be the pivot of an earlier column.
fn cycles(
    filtration: &Filtration,
    loops: &[Pair],
    context: &Context,
) -> Result<Vec<Vec<usize>>, Halt> {
    let n = filtration.vertices().len();
    match filtration.storage() {
        Storage::Dense(table) => shortest_cycles(n, loops, context, |vertex, last, visit| {
            let key = |x: u32, y: u32| table.row(x as usize)[y as usize];
            let end = key(last.a, last.b);
            let earlier =
                |&other: &u32| key(vertex, other) < end || table.edge(vertex, other) < last;
            table.neighbours(vertex, n, end + 1).filter(earlier).for_each(visit);
        }),
        Storage::Sparse(list) => {
            let (edges, adjacency) = (list.edges(), Adjacency::new(n, list.edges(), context)?);
            shortest_cycles(n, loops, context, |vertex, last, visit| {
                let earlier =
                    adjacency.of(vertex).iter().filter(|&&[_, rank]| edges[rank as usize] < last);
                earlier.for_each(|&[other, _]| visit(other));
            })
        }
    }
}

/// Breadth-first search between the ends of each birth edge. `neighbours` lists, in ascending order,
/// the vertices joined to one by edges before a given edge.
fn shortest_cycles(
    n: usize,
    loops: &[Pair],
    context: &Context,
    neighbours: impl Fn(u32, Edge, &mut dyn FnMut(u32)) + Sync,
) -> Result<Vec<Vec<usize>>, Halt> {
    const UNSEEN: u32 = u32::MAX;
    let stage = context.stage("cycles", loops.len());
    let search = |parents: &mut Vec<u32>, &Pair { birth, .. }: &Pair| {
        let (mut queue, mut head) = (vec![birth.a], 0);
        parents[birth.a as usize] = birth.a;
        while parents[birth.b as usize] == UNSEEN {
            let vertex = queue[head];
            neighbours(vertex, birth, &mut |other| {
                if parents[other as usize] == UNSEEN {
                    parents[other as usize] = vertex;
                    queue.push(other);
                }
            });
            head += 1;
            context.check()?;
        }
        let parent =
            |&vertex: &usize| (vertex != birth.a as usize).then(|| parents[vertex] as usize);
        let cycle = std::iter::successors(Some(birth.b as usize), parent).collect();
        queue.into_iter().for_each(|vertex| parents[vertex as usize] = UNSEEN);
        stage.advance(1).map(|()| cycle)
    };
    // A cancelled search leaves marks behind, so the next must not start.
    let checked =
        |parents: &mut Vec<u32>, pair| context.check().and_then(|()| search(parents, pair));
    loops.par_iter().with_min_len(grain(2000)).map_init(|| vec![UNSEEN; n], checked).collect()
}
