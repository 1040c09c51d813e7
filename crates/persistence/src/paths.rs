//! Breadth-first search, for the cycles of generators.

use lamph_runtime::{BudgetVec, Context, Halt, Purpose};

const CYCLES: Purpose = Purpose { what: "the cycles", remedy: "leave out `generators`" };

const UNSEEN: u32 = u32::MAX;

/// Room for one search after another, each of which takes time only for the vertices that it sees.
pub(crate) struct Search {
    parents: BudgetVec<u32>,
    /// The vertices that the latest search saw, in that order. It has room for all.
    seen: BudgetVec<u32>,
}

impl Search {
    pub(crate) fn new(vertices: usize, context: &Context) -> Result<Self, Halt> {
        Ok(Self {
            parents: BudgetVec::filled(vertices, UNSEEN, CYCLES, context)?,
            seen: BudgetVec::with_capacity(vertices, CYCLES, context)?,
        })
    }

    /// A path with the fewest edges from `end` to `start`, which must be connected. `neighbours` visits
    /// those of a vertex, and may leave out any that it has visited before.
    pub(crate) fn shortest_path(
        &mut self,
        [start, end]: [u32; 2],
        mut neighbours: impl FnMut(u32, &mut dyn FnMut(u32)),
        context: &Context,
    ) -> Result<Vec<usize>, Halt> {
        let parents = &mut self.parents[..];
        self.seen.edit(0, |seen| {
            seen.drain(..).for_each(|vertex| parents[vertex as usize] = UNSEEN);
            seen.push(start);
            parents[start as usize] = start;
            let mut head = 0;
            while parents[end as usize] == UNSEEN {
                let vertex = seen[head];
                neighbours(vertex, &mut |other| {
                    if parents[other as usize] == UNSEEN {
                        parents[other as usize] = vertex;
                        seen.push(other);
                    }
                });
                head += 1;
                context.check()?;
            }
            Ok(())
        })??;
        let parent = |&vertex: &usize| (vertex != start as usize).then(|| parents[vertex] as usize);
        let path = std::iter::successors(Some(end as usize), parent);
        BudgetVec::collect(path, CYCLES, context).map(BudgetVec::into_vec)
    }
}
