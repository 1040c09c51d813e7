//! The elder rule on a graph of basins, with as little sorting as possible.
//!
//! If a basin's earliest join leads to an elder basin, it dies there whatever happens elsewhere.
//! Rounds of such local pairs, as in Borůvka's algorithm, read memory in order and usually settle
//! most basins. When a round stops paying, what is left is sorted, as in Kruskal's.
//!
//! Ties are settled arbitrarily. The joins that merge are still a minimum spanning forest, so there
//! is an order of the ties in which they are exactly the ones that merge.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};
use lamph_runtime::{Buffer, Context, Halt, Reservation};

use super::roots::{WALKS, find_roots};
use super::{CELLS, both, order};
use crate::Bar;
use crate::union_find::root;

/// Joins handled at once.
pub(super) const BATCH: usize = WALKS / 2;

/// An edge of the graph.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Join {
    pub(super) ends: [u32; 2],
    /// Its position before any were removed.
    pub(super) index: u32,
}

/// When each join happens, by its index. Dual graphs share the values, with opposite signs.
#[derive(Clone, Copy)]
pub(super) struct Times<'a> {
    pub(super) values: &'a [f64],
    pub(super) sign: f64,
}

impl Times<'_> {
    #[inline(always)]
    fn of(self, index: u32) -> f64 {
        self.sign * self.values[index as usize]
    }
}

/// A component's earliest join.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Exit {
    time: f64,
    to: u32,
    index: u32,
}

impl Exit {
    const NONE: Self = Self { time: f64::NAN, to: 0, index: 0 };
}

/// Components, and the joins that may still merge them. Both shrink within their
/// buffers and keep their order, so that neighbours in the image stay near each other in memory.
pub(super) struct Graph<'a> {
    births: Buffer<f64>,
    parents: Buffer<u32>,
    /// The number that each component of the last round has now.
    names: Buffer<u32>,
    components: usize,
    joins: Buffer<Join>,
    open: usize,
    times: Times<'a>,
    /// A bar for each basin that has died, and then in the same room an [`Exit`] for each component.
    slots: Vec<Bar>,
    _reservation: Reservation,
}

/// Among equals the later is the elder, so that the outside, which comes last, never dies.
#[inline(always)]
fn is_elder(births: &[f64], a: u32, b: u32) -> bool {
    let (birth, other) = (births[a as usize], births[b as usize]);
    (birth < other) | (birth == other) & (a > b)
}

fn exits(slots: &mut [Bar], components: usize) -> &mut [Exit] {
    let dead = slots.len() - components;
    bytemuck::cast_slice_mut(&mut slots[dead..])
}

#[inline(always)]
fn offer(exits: &mut [Exit], joins: &[Join], times: Times) {
    for &Join { ends: [a, b], index } in joins {
        let time = times.of(index);
        for (from, to) in [(a, b), (b, a)] {
            let exit = &mut exits[from as usize];
            // As whole words the choices compile to conditional moves, and later loads of a word
            // come straight from the store before them.
            let keep = exit.time <= time;
            let offered: [u64; 2] = bytemuck::cast(Exit { time, to, index });
            let held: &mut [u64; 2] = bytemuck::cast_mut(exit);
            held[0] = select_unpredictable(keep, held[0], offered[0]);
            held[1] = select_unpredictable(keep, held[1], offered[1]);
        }
    }
}

impl<'a> Graph<'a> {
    /// The last of `births` is that of the outside.
    pub(super) fn new(
        births: Buffer<f64>,
        joins: Buffer<Join>,
        times: Times<'a>,
        context: &Context,
    ) -> Result<Self, Halt> {
        let components = births.len();
        let (mut slots, mut reservation) = (Vec::new(), context.reserve(0, CELLS)?);
        reservation.make_room(&mut slots, components)?;
        slots.resize(components, bytemuck::cast(Exit::NONE));
        for batch in joins.chunks(BATCH) {
            context.check()?;
            offer(bytemuck::cast_slice_mut(&mut slots), batch, times);
        }
        Ok(Self {
            parents: Buffer::zeroed(components, CELLS, context)?,
            names: Buffer::zeroed(components, CELLS, context)?,
            open: joins.len(),
            births,
            components,
            joins,
            times,
            slots,
            _reservation: reservation,
        })
    }

    /// Merges each component whose exit leads to an elder one, and marks those joins.
    fn merge_locally(&mut self, merged: &mut [bool], context: &Context) -> Result<(), Halt> {
        let (count, mut survivors, mut dead) = (self.components, 0, 0);
        let (births, exits) = (&mut self.births[..count], exits(&mut self.slots, count));
        let (parents, names) = (&mut self.parents[..count], &mut self.names[..count]);
        let batches = (0..count).step_by(WALKS).map(|start| start..count.min(start + WALKS));
        let mut nodes = [0; WALKS];
        for batch in batches.clone() {
            context.check()?;
            let mut dying = 0;
            for node in batch {
                let Exit { time, to, .. } = exits[node];
                let dies = !time.is_nan() & is_elder(births, to, node as u32);
                parents[node] = select_unpredictable(dies, to, node as u32);
                names[node] = survivors as u32;
                survivors += usize::from(!dies);
                nodes[dying % WALKS] = node as u32;
                dying += usize::from(dies);
            }
            for &node in &nodes[..dying] {
                let Exit { time, index, .. } = exits[node as usize];
                merged[index as usize] = true;
                exits[dead] = bytemuck::cast(Bar::new(births[node as usize], time));
                dead += 1;
            }
        }
        for batch in batches {
            context.check()?;
            nodes[..batch.len()].copy_from_slice(&parents[batch.clone()]);
            find_roots(parents, &mut nodes, batch.len());
            for (node, &root) in batch.zip(&nodes) {
                // One that died has the name of the next survivor, whose birth comes later and stays.
                births[names[node] as usize] = births[node];
                names[node] = names[root as usize];
            }
        }
        exits[dead..].fill(Exit::NONE);
        self.components = survivors;
        Ok(())
    }

    /// Renames the ends of joins, and removes the loops and those that are `settled`.
    fn contract(&mut self, settled: impl Fn(usize) -> bool, context: &Context) -> Result<(), Halt> {
        let (joins, names, mut kept) = (&mut self.joins[..self.open], &*self.names, 0);
        let exits = exits(&mut self.slots, self.components);
        for start in (0..joins.len()).step_by(BATCH) {
            context.check()?;
            let first = kept;
            for position in start..joins.len().min(start + BATCH) {
                let Join { ends: [a, b], index } = joins[position];
                let ends @ [a, b] = [names[a as usize], names[b as usize]];
                joins[kept] = Join { ends, index };
                kept += usize::from((a != b) & !settled(index as usize));
            }
            offer(exits, &joins[first..kept], self.times);
        }
        self.open = kept;
        Ok(())
    }

    /// Merges along the remaining joins in order, and returns the bars of all basins but the eldest.
    fn finish(mut self, merged: &mut [bool], context: &Context) -> Result<Vec<Bar>, Halt> {
        let (joins, births) = (&self.joins[..self.open], &*self.births);
        let parents = &mut self.parents[..self.components];
        parents.iter_mut().zip(0..).for_each(|(parent, node)| *parent = node);
        let (mut bars, times, mut batch) = (self.slots, self.times, Vec::new());
        bars.truncate(bars.len() - self.components);
        for indices in order::ascending(joins, |join| times.of(join.index), context)?.chunks(BATCH)
        {
            context.check()?;
            batch.extend(indices.iter().map(|&index| joins[index as usize]));
            for Join { ends: [a, b], index } in batch.drain(..) {
                let (a, b) = (root(parents, a), root(parents, b));
                if a != b {
                    let (elder, younger) = if is_elder(births, a, b) { (a, b) } else { (b, a) };
                    (parents[younger as usize], merged[index as usize]) = (elder, true);
                    bars.push(Bar::new(births[younger as usize], times.of(index)));
                }
            }
        }
        bars.retain(|bar| bar.birth < bar.death);
        Ok(bars)
    }
}

/// The bars of a graph, and which of its joins merged components.
pub(super) struct Merged {
    pub(super) bars: Vec<Bar>,
    pub(super) merges: Vec<bool>,
}

/// Applies the elder rule to two graphs side by side. Either may be absent.
///
/// If they are `dual` plane graphs, a join that merges in one closes a cycle in the other. Each then
/// drops what the other has used, and shrinks much faster than it would alone.
pub(super) fn merge(
    mut graphs: [Option<Graph>; 2],
    dual: bool,
    context: &Context,
) -> Result<[Merged; 2], Halt> {
    let open = |graphs: &[Option<Graph>; 2]| {
        graphs.iter().flatten().map(|graph| graph.open).sum::<usize>()
    };
    let stage = context.stage("merging components", open(&graphs));
    let _reservation = context.reserve(open(&graphs), CELLS)?;
    let [mut first, mut second] =
        graphs.each_ref().map(|g| vec![false; g.as_ref().map_or(0, |g| g.open)]);
    let dual = dual && graphs.iter().all(Option::is_some);
    while let before @ 64.. = open(&graphs) {
        let [a, b] = &mut graphs;
        let locally = |graph: &mut Option<Graph>, merged: &mut [bool]| {
            graph.iter_mut().try_for_each(|graph| graph.merge_locally(merged, context))
        };
        both(before, || locally(a, &mut first), || locally(b, &mut second))?;
        let contract = |graph: &mut Option<Graph>, other: &[bool]| {
            graph
                .iter_mut()
                .try_for_each(|graph| graph.contract(|index| dual && other[index], context))
        };
        both(before, || contract(a, &second), || contract(b, &first))?;
        stage.advance(before - open(&graphs))?;
        if open(&graphs) > before - before / 4 {
            break;
        }
    }
    let finish = |graph: Option<Graph>, mut merges: Vec<bool>| {
        let bars = graph.map(|graph| graph.finish(&mut merges, context)).transpose()?;
        Ok(Merged { bars: bars.unwrap_or_default(), merges })
    };
    let (left, [a, b]) = (open(&graphs), graphs);
    let merged = both(left, || finish(a, first), || finish(b, second))?;
    stage.advance(left)?;
    Ok(merged.into())
}
