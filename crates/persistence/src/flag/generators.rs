//! The vertices behind each bar, and a cycle for each loop.

use lamph_filtrations::{Edge, Filtration, Storage};
use lamph_runtime::{BudgetVec, Context, Halt, grain};
use rayon::prelude::*;

use super::WORK;
use super::ledger::Interval;
use super::sparse::Adjacency;
use crate::paths::Search;
use crate::{Bar, Error, Field, Generator};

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
        .map(|(dim, intervals)| describe(filtration, dim, intervals, context))
        .collect::<Result<_, _>>()?)
}

/// The loops of a filtration over Z/2, for those who need the cycles of only a few.
pub struct FlagLoops<'a> {
    filtration: &'a Filtration,
    intervals: BudgetVec<Interval>,
}

#[expect(clippy::missing_errors_doc, reason = "all that can go wrong is that the work is halted")]
impl<'a> FlagLoops<'a> {
    /// In descending order of `key`.
    pub fn new(
        filtration: &'a Filtration,
        key: impl Fn(Bar) -> f64,
        context: &Context,
    ) -> Result<Self, Error> {
        let mut intervals =
            super::intervals(filtration, 1, Field::default(), context)?.swap_remove(1);
        intervals.sort_unstable_by(|x, y| {
            key(y.bar()).total_cmp(&key(x.bar())).then(x.birth.cmp(&y.birth))
        });
        Ok(Self { filtration, intervals })
    }

    /// The bars.
    pub fn bars(&self) -> impl Iterator<Item = Bar> {
        self.intervals.iter().map(Interval::bar)
    }

    /// The [cycles](Generator::cycle) of the first so many.
    pub fn cycles(&self, count: usize, context: &Context) -> Result<Vec<Vec<usize>>, Halt> {
        cycles(self.filtration, &self.intervals[..count], context)
    }
}

fn describe(
    filtration: &Filtration,
    dim: usize,
    mut intervals: BudgetVec<Interval>,
    context: &Context,
) -> Result<Vec<Generator>, Halt> {
    intervals.sort_unstable_by(|x, y| x.bar().longest_first(&y.bar()).then(x.birth.cmp(&y.birth)));
    // Each has its generator, and a place in three lists of cycles on their way from the threads.
    let each = Generator::BYTES + 3 * size_of::<Vec<usize>>();
    let _generators = context.reserve_each(intervals.len(), each, WORK)?;
    let cycles = if dim == 1 {
        cycles(filtration, &intervals, context)?
    } else {
        vec![Vec::new(); intervals.len()]
    };
    let ends = |edge: Edge| vec![edge.b as usize, edge.a as usize];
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
    let stage = context.stage("cycles", loops.len());
    let start = || Search::new(n, context);
    let each = loops.par_iter().with_min_len(grain(2000)).map_init(start, |search, interval| {
        let birth = interval.birth;
        let search = search.as_mut().map_err(|halt| halt.clone())?;
        let earlier = |vertex, visit: &mut dyn FnMut(u32)| neighbours(vertex, birth, visit);
        let cycle = search.shortest_path([birth.a, birth.b], earlier, context)?;
        stage.advance(1).map(|()| cycle)
    });
    each.collect()
}
