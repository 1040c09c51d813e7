//! H0 and H1 of a table by the lune sweep, which sorts and stores almost none of the edges.
//!
//! An edge with an empty lune joins two components or starts a loop. An edge whose lune is
//! connected changes nothing. Each further component of a lune bounds a cycle. This is the reduced
//! Rips complex of Koyama, Mémoli, Robins and Turner. Edges are taken in bands of keys, and while no
//! loop lives the sweep jumps to the next key at which a lune can be empty.

use fearless_simd::Simd;
use lamph_filtrations::{Edge, Table};
use lamph_runtime::{Context, Halt, dispatch};

use super::bits::Block;
use super::dense::{BitMatrix, Growing};
use super::ledger::Ledger;
use super::lune::{Lunes, flood};
use super::scans::{apex, unsettled_keys};
use super::sieve::doubtful_pairs;
use super::{Extent, WORK};

pub(super) fn sweep(
    table: &Table,
    extent: Extent,
    ledger: &mut Ledger,
    context: &Context,
) -> Result<(), Halt> {
    let n = table.len();
    let (mut before, mut after) = (BitMatrix::new(n, context)?, BitMatrix::new(n, context)?);
    let (mut edges, mut memory) = (Vec::new(), context.reserve(0, WORK)?);
    let mut bands = Bands::new(table);
    let stage = context.stage("persistence", bands.below(extent.end));
    let (mut start, mut unsettled) = (0, None);
    while start < extent.end && !(ledger.max_dim() == 0 && ledger.is_connected()) {
        let from = bands.below(start);
        if start > 0 && ledger.eldest(1).is_none() {
            let keys = match &mut unsettled {
                Some(keys) => keys,
                None => unsettled.insert(unsettled_keys(table, start..extent.end, context)?),
            };
            let Some(&next) = keys.iter().find(|&&key| key >= start) else {
                break;
            };
            if bands.jump(start, next) {
                before.set_below(table, next, context)?;
                start = next;
            }
        }
        let band = start..bands.end(start).min(extent.end);
        after.set_below(table, band.end, context)?;
        let doubtful = doubtful_pairs(n, before.view(), after.view(), context)?;
        let pairs = doubtful.iter().flat_map(|(pairs, _)| pairs).copied();
        table.sort(pairs, band.clone(), &mut edges, &mut memory, context)?;
        let edges = extent.keep(&edges);
        let graph = before.growing();
        dispatch!(context.simd(), simd => enter(simd, table, edges, graph, ledger, context))?;
        std::mem::swap(&mut before, &mut after);
        start = band.end;
        stage.advance(bands.below(start) - from)?;
    }
    Ok(())
}

/// Chooses bands from a sample of the keys. Sizes are counted in samples.
struct Bands {
    sample: Vec<u16>,
    /// Enough edges to pay for a pass over the table.
    smallest: usize,
    /// The samples below the key of the last jump.
    origin: usize,
    /// The first band has no earlier edges to be sifted by, so it is kept small.
    first: usize,
}

impl Bands {
    fn new(table: &Table) -> Self {
        let n = table.len();
        let sample = table.sample(2 * n);
        let samples = |edges: usize| (2 * edges * sample.len()).div_ceil(n * n).max(1);
        let first = samples((5 * n).max(256));
        Self { smallest: first.max(samples(n * n / 400)), first, sample, origin: 0 }
    }

    fn below(&self, key: u16) -> usize {
        self.sample.partition_point(|&sampled| sampled < key)
    }

    /// Whether skipping from `start` to `next` saves more than it costs.
    fn jump(&mut self, start: u16, next: u16) -> bool {
        let worthwhile = self.below(next) - self.below(start) > self.smallest / 2;
        if worthwhile {
            self.origin = self.below(next);
        }
        worthwhile
    }

    /// Bands grow geometrically, so there are few, but gently, so that lunes change little in one.
    fn end(&self, start: u16) -> u16 {
        let below = self.below(start);
        let size =
            self.smallest.min(self.first.max(2 * below)).max((below - self.origin) * 30 / 100);
        self.sample.get(below + size).map_or(Table::MISSING, |&key| key.max(start + 1))
    }
}

/// Adds edges in order, and tells the ledger of those that matter.
#[inline(always)]
fn enter<S: Simd>(
    simd: S,
    table: &Table,
    edges: &[Edge],
    mut graph: Growing,
    ledger: &mut Ledger,
    context: &Context,
) -> Result<(), Halt> {
    let (mut lune, mut frontier) =
        (Vec::new(), vec![Block::default(); table.len().div_ceil(Block::BITS)]);
    for &edge in edges {
        context.check()?;
        match graph.open(simd, 0, edge, &mut lune) {
            None => ledger.add_edge(edge)?,
            Some(first) => {
                let mut seed = first;
                while ledger.eldest(1).is_some()
                    && let Some(other) = flood(simd, &mut graph, seed, &mut lune, &mut frontier)
                {
                    bound(table, edge, graph.vertex(first), graph.vertex(other), ledger, context)?;
                    seed = other;
                }
            }
        }
        graph.enter(edge);
    }
    Ok(())
}

/// Adds the triangle on `edge` and `other`, the edge itself being matched through `first`.
fn bound(
    table: &Table,
    edge: Edge,
    first: u32,
    other: u32,
    ledger: &mut Ledger,
    context: &Context,
) -> Result<(), Halt> {
    let key = |x: u32, y: u32| table.row(x as usize)[y as usize];
    let mut triangle = [edge.a, edge.b, other];
    triangle.sort_unstable();
    ledger.add_simplex(&triangle, edge, |side, eldest| match (side[1], side[0]) {
        (a, b) if (a, b) == (edge.a, edge.b) => Some(first),
        (a, b) if key(a, b) < key(eldest.a, eldest.b) => None,
        (a, b) => apex(table, a, b, context.simd()),
    })
}
