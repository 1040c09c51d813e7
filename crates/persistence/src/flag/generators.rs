//! The vertices behind each bar, and a cycle for each loop.

use lamph_filtrations::{Edge, Filtration, Storage};
use lamph_runtime::{BudgetVec, Context, Halt, grain};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::WORK;
use super::ledger::Interval;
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
    ///
    /// # Panics
    ///
    /// If `rows` is too short to have an entry for one of the vertices.
    pub fn renumber(&mut self, rows: &[usize]) {
        for vertex in &mut self.cycle {
            *vertex = rows[*vertex];
        }
        for ends in [&mut self.birth].into_iter().chain(&mut self.death) {
            *ends = ends.map(|vertex| rows[vertex]);
            ends.sort_unstable();
        }
    }
}

/// For each dimension, the generators of the bars of [`diagram`](crate::diagram()), in their order.
///
/// ```
/// use lamph_persistence::filtrations::{EdgeValues, Filtration};
/// use lamph_persistence::geometry::PointCloud;
/// use lamph_persistence::{Context, Field, generators};
///
/// let context = Context::default();
/// let corners = PointCloud::from_rows([[0.0, 0.0], [3.0, 0.0], [3.0, 4.0], [0.0, 4.0]])?;
/// let rips = Filtration::new(EdgeValues::new(corners), None, &context)?;
/// let rim = &generators(&rips, 1, Field::default(), &context)?[1][0];
/// assert_eq!(rim.birth, [0, 3]);
/// assert_eq!(rim.cycle, [0, 1, 2, 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// As for [`diagram`](crate::diagram()).
pub fn generators(
    filtration: &Filtration,
    max_dim: usize,
    field: Field,
    context: &Context,
) -> Result<Vec<Vec<Generator>>, Error> {
    let dimensions = super::intervals(filtration, max_dim, field, context)?.into_iter().enumerate();
    Ok(dimensions
        .map(|(dim, intervals)| describe(filtration, dim, intervals, usize::MAX, context))
        .collect::<Result<_, _>>()?)
}

/// The first `count` generators of dimension 1, without the cost of the other cycles.
#[doc(hidden)]
pub fn longest_loops(
    filtration: &Filtration,
    count: usize,
    field: Field,
    context: &Context,
) -> Result<Vec<Generator>, Error> {
    let loops = super::intervals(filtration, 1, field, context)?.swap_remove(1);
    Ok(describe(filtration, 1, loops, count, context)?)
}

fn describe(
    filtration: &Filtration,
    dim: usize,
    mut intervals: BudgetVec<Interval>,
    count: usize,
    context: &Context,
) -> Result<Vec<Generator>, Halt> {
    intervals.sort_unstable_by(|x, y| x.bar().longest_first(&y.bar()).then(x.birth.cmp(&y.birth)));
    intervals.truncate(count);
    // Each has its generator, and a place in three lists of cycles on their way from the threads.
    let each = size_of::<Generator>() + 3 * size_of::<Vec<usize>>();
    let _generators = context.reserve_each(intervals.len(), each, WORK)?;
    let cycles = if dim == 1 {
        cycles(filtration, &intervals, context)?
    } else {
        vec![Vec::new(); intervals.len()]
    };
    let ends = |edge: Edge| [edge.b as usize, edge.a as usize];
    let generator = |(interval, cycle): (&Interval, _)| Generator {
        bar: interval.bar(),
        birth: ends(interval.birth),
        death: interval.death.map(ends),
        cycle,
    };
    Ok(intervals.iter().zip(cycles).map(generator).collect())
}

/// Any cycle whose last edge is the birth edge will do: if it bounded before the death, that edge
/// would be the pivot of an earlier column.
fn cycles(
    filtration: &Filtration,
    loops: &[Interval],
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
            let edges = list.edges();
            let adjacency = Adjacency::new(n, edges, context)?;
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
    loops: &[Interval],
    context: &Context,
    neighbours: impl Fn(u32, Edge, &mut dyn FnMut(u32)) + Sync,
) -> Result<Vec<Vec<usize>>, Halt> {
    const UNSEEN: u32 = u32::MAX;
    let stage = context.stage("cycles", loops.len());
    let search = |parents: &mut [u32], &Interval { birth, .. }: &Interval| {
        let mut queue = vec![birth.a];
        let mut head = 0;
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
        let cycle = BudgetVec::collect(
            std::iter::successors(Some(birth.b as usize), parent),
            WORK,
            context,
        );
        for vertex in queue {
            parents[vertex as usize] = UNSEEN;
        }
        stage.advance(1).and(cycle).map(BudgetVec::into_vec)
    };
    // A cancelled search leaves marks behind, so the next must not start.
    let start = || -> Result<_, Halt> {
        // The queue grows by doubling.
        let queue = context.reserve_each(n, 2 * size_of::<u32>(), WORK)?;
        Ok((BudgetVec::filled(n, UNSEEN, WORK, context)?, queue))
    };
    let each = loops.par_iter().with_min_len(grain(2000)).map_init(start, |state, interval| {
        let (parents, _) = state.as_mut().map_err(|halt| halt.clone())?;
        context.check()?;
        search(parents, interval)
    });
    each.collect()
}
