//! The elder rule on a graph of basins, with as little sorting as possible.
//!
//! Plainly, the rule is Kruskal's algorithm, and that is [`Graph::finish`]:
//!
//! ```text
//! for each join, by time:
//!     if its ends are in different components:
//!         the younger component dies, and becomes part of the elder
//! ```
//!
//! But if a basin's earliest join, its *exit*, leads to an elder basin, it dies there whatever
//! happens elsewhere. Rounds of such local pairs, as in Borůvka's algorithm, read memory in order and
//! usually settle most basins, so they come first:
//!
//! ```text
//! while a round pays:
//!     for each component whose exit leads to an elder one:                merge_locally
//!         it dies at its exit, and the elder is its parent
//!     move the ends of each join to their roots, and drop the loops       contract
//! ```
//!
//! # Invariants
//!
//! 1. The bars of the dead and those of the graph that is left are together those of the whole. For
//!    a component is alone until its exit, and what it meets there is at least as old as its parent,
//!    so it does die there. Its other joins come no earlier, and nor does the exit of its parent come
//!    later. So by the time of any of its joins it is connected to its root, and the join can move.
//! 2. A parent is strictly elder, by [`is_elder`], so parents form a forest.
//! 3. The outside is the last component and the eldest, so it survives every round.
//! 4. Between rounds, each component's exit is an earliest of its open joins.
//!
//! Ties are settled arbitrarily. The joins that merge are still a minimum spanning forest, so there
//! is an order of the ties in which they are exactly the ones that merge.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};
use lamph_runtime::{BudgetVec, Buffer, Context, Halt};

use super::exits::{Exit, Slots};
use super::roots::{WALKS, find_roots};
use super::{CELLS, both, order};
use crate::Bar;
use crate::union_find::root;

/// Joins handled at once: each has two ends to walk from.
pub(super) const BATCH: usize = WALKS / 2;

/// Fewer joins than this are sorted in less time than a round takes to set up. Like the next, this
/// is an empirical cross-over that affects only speed.
const FEWEST_FOR_A_ROUND: usize = 64;
/// Rounds go on while each removes at least one join in this many. Their work is then a geometric
/// series, and so linear, even on a staircase that gives up one basin a round.
const PAYING_SHARE: usize = 4;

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

/// Components, and the joins that may still merge them. Both shrink within their
/// buffers and keep their order, so that neighbours in the image stay near each other in memory.
pub(super) struct Graph<'a> {
    births: Buffer<f64>,
    parents: Buffer<u32>,
    /// The number that each component of the last round has now.
    names: Buffer<u32>,
    slots: Slots,
    joins: Buffer<Join>,
    /// How many of `joins` are left.
    open: usize,
    times: Times<'a>,
}

/// Among equals the later is the elder, so that the outside, which comes last, never dies.
#[inline(always)]
fn is_elder(births: &[f64], a: u32, b: u32) -> bool {
    let (birth, other) = (births[a as usize], births[b as usize]);
    (birth < other) | (birth == other) & (a > b)
}

/// Offers each join as an exit to both of its ends.
#[inline(always)]
fn offer(exits: &mut [Exit], joins: &[Join], times: Times) {
    for &Join { ends: [a, b], index } in joins {
        let time = times.of(index);
        for (from, to) in [(a, b), (b, a)] {
            exits[from as usize].offer(Exit { time, to, index });
        }
    }
}

impl<'a> Graph<'a> {
    /// The last of `births`, if there are any, is that of the outside.
    pub(super) fn new(
        births: Buffer<f64>,
        joins: Buffer<Join>,
        times: Times<'a>,
        context: &Context,
    ) -> Result<Self, Halt> {
        let mut slots = Slots::new(births.len(), context)?;
        for batch in joins.chunks(BATCH) {
            context.check()?;
            offer(slots.exits(), batch, times);
        }
        Ok(Self {
            parents: Buffer::zeroed(births.len(), CELLS, context)?,
            names: Buffer::zeroed(births.len(), CELLS, context)?,
            open: joins.len(),
            births,
            slots,
            joins,
            times,
        })
    }

    /// Merges each component whose exit leads to an elder one, and marks those joins.
    fn merge_locally(&mut self, merged: &mut [bool], context: &Context) -> Result<(), Halt> {
        let count = self.slots.living();
        let births = &mut self.births[..count];
        let parents = &mut self.parents[..count];
        let names = &mut self.names[..count];
        let batches = (0..count).step_by(WALKS).map(|start| start..count.min(start + WALKS));
        let mut nodes = [0; WALKS];
        self.slots.round(|round| {
            let mut survivors = 0;
            for batch in batches.clone() {
                context.check()?;
                // Deaths are unpredictable, so they are listed without a branch and recorded after.
                let mut dying = 0;
                for node in batch {
                    let exit = round.exit(node);
                    let dies = exit.exists() & is_elder(births, exit.to, node as u32);
                    parents[node] = select_unpredictable(dies, exit.to, node as u32);
                    names[node] = survivors as u32;
                    survivors += usize::from(!dies);
                    nodes[dying % WALKS] = node as u32;
                    dying += usize::from(dies);
                }
                for &node in &nodes[..dying] {
                    let exit = round.retire(node as usize, births[node as usize]);
                    merged[exit.index as usize] = true;
                }
            }
            Ok(())
        })?;
        for batch in batches {
            context.check()?;
            nodes[..batch.len()].copy_from_slice(&parents[batch.clone()]);
            find_roots(parents, &mut nodes, batch.len());
            for (node, &root) in batch.zip(&nodes) {
                // No name is above its node, so this overwrites no birth that has yet to move. One
                // that died still has the name of the next survivor, which will write over it.
                births[names[node] as usize] = births[node];
                names[node] = names[root as usize];
            }
        }
        Ok(())
    }

    /// Renames the ends of joins, and removes the loops and those that are `settled`.
    fn contract(&mut self, settled: impl Fn(usize) -> bool, context: &Context) -> Result<(), Halt> {
        let joins = &mut self.joins[..self.open];
        let names = &*self.names;
        let exits = self.slots.exits();
        let mut kept = 0;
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

    /// Merges along the remaining joins in order. `merges` marks those that have merged so far.
    fn finish(mut self, mut merges: BudgetVec<bool>, context: &Context) -> Result<Merged, Halt> {
        let joins = &self.joins[..self.open];
        let births = &*self.births;
        let times = self.times;
        let parents = &mut self.parents[..self.slots.living()];
        for (parent, node) in parents.iter_mut().zip(0..) {
            *parent = node;
        }
        let mut bars = self.slots.into_bars();
        // Joins come in no order of memory. Fetched a batch at a time, their cache misses overlap.
        let mut batch = Vec::new();
        for indices in order::ascending(joins, |join| times.of(join.index), context)?.chunks(BATCH)
        {
            context.check()?;
            batch.extend(indices.iter().map(|&index| joins[index as usize]));
            for Join { ends: [a, b], index } in batch.drain(..) {
                let (a, b) = (root(parents, a), root(parents, b));
                if a != b {
                    let (elder, younger) = if is_elder(births, a, b) { (a, b) } else { (b, a) };
                    parents[younger as usize] = elder;
                    merges[index as usize] = true;
                    bars.push(Bar::new(births[younger as usize], times.of(index)))?;
                }
            }
        }
        bars.retain(|bar| bar.birth < bar.death);
        Ok(Merged { bars, merges })
    }
}

/// What the elder rule finds in a graph.
pub(super) struct Merged {
    /// The bars of the basins that die.
    pub(super) bars: BudgetVec<Bar>,
    /// For each join, whether it merged two components.
    pub(super) merges: BudgetVec<bool>,
}

/// Applies the elder rule to two graphs side by side.
///
/// If they are `dual` plane graphs, a join that merges in one closes a cycle in the other. Each then
/// drops what the other has used, and shrinks much faster than it would alone.
pub(super) fn merge(
    mut first: Graph,
    mut second: Graph,
    dual: bool,
    context: &Context,
) -> Result<(Merged, Merged), Halt> {
    let mut open = first.open + second.open;
    let stage = context.stage("merging components", open);
    let mut first_merges = BudgetVec::zeroed(first.open, CELLS, context)?;
    let mut second_merges = BudgetVec::zeroed(second.open, CELLS, context)?;
    while open >= FEWEST_FOR_A_ROUND {
        both(
            open,
            || first.merge_locally(&mut first_merges, context),
            || second.merge_locally(&mut second_merges, context),
        )?;
        let contract = |graph: &mut Graph, merged_in_other: &[bool]| {
            graph.contract(|index| dual && merged_in_other[index], context)
        };
        both(
            open,
            || contract(&mut first, &second_merges),
            || contract(&mut second, &first_merges),
        )?;
        let before = std::mem::replace(&mut open, first.open + second.open);
        stage.advance(before - open)?;
        if before - open < before / PAYING_SHARE {
            break;
        }
    }
    let merged = both(
        open,
        || first.finish(first_merges, context),
        || second.finish(second_merges, context),
    )?;
    stage.advance(open)?;
    Ok(merged)
}
