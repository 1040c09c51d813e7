//! H0 and H1 of a table by the lune sweep, which sorts and stores almost none of the edges.
//!
//! An edge with an empty lune joins two components or starts a loop. An edge whose lune is
//! connected changes nothing. Each further component of a lune bounds a cycle. This is the reduced
//! Rips complex of Koyama, Mémoli, Robins and Turner. Edges are taken in bands of keys, and while no
//! loop lives the sweep jumps to the next key at which a lune can be empty.
//!
//! Within a band, the edges that the [sieve](super::sieve) has proved harmless are left out of the
//! graph, so the sweep may see only a part of a lune. At each edge, the complex that it sees has the
//! H0 and H1 of the true one, through the inclusion, so the same edges start and end the same bars.
//! In particular it sees an empty lune only if the true one is empty, for no other edge joins two
//! components or adds a loop.

use fearless_simd::Simd;
use lamph_filtrations::{Edge, Table};
use lamph_runtime::{BudgetVec, Context, Halt, dispatch};

use super::bands::Bands;
use super::blocks::Block;
use super::dense::{BitMatrix, Growing};
use super::ledger::Ledger;
use super::lune::{Lunes, flood};
use super::scans::{apex, unsettled_keys};
use super::sieve::doubtful_edges;
use super::{Extent, WORK};

pub(super) fn sweep(
    table: &Table,
    extent: Extent,
    ledger: &mut Ledger,
    context: &Context,
) -> Result<(), Halt> {
    let n = table.len();
    let mut before = BitMatrix::new(n, context)?;
    let mut after = BitMatrix::new(n, context)?;
    let mut edges = BudgetVec::new(WORK, context);
    let mut bands = Bands::new(table);
    let stage = context.stage("persistence", bands.below(extent.end));
    let mut start = 0;
    let mut unsettled = None;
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
        let doubtful = doubtful_edges(n, before.view(), after.view(), context)?;
        table.sort(doubtful.iter().flatten().copied(), band.clone(), &mut edges, context)?;
        let edges = extent.keep(&edges);
        let graph = before.growing();
        dispatch!(context.simd(), simd => enter(simd, table, edges, graph, ledger, context))?;
        std::mem::swap(&mut before, &mut after);
        start = band.end;
        stage.advance(bands.below(start) - from)?;
    }
    Ok(())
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
    let mut lune = Vec::new();
    let mut frontier = vec![Block::default(); table.len().div_ceil(Block::BITS)];
    for &edge in edges {
        context.check()?;
        match graph.open(simd, 0, edge, &mut lune) {
            None => ledger.add_edge(edge)?,
            Some(first) => {
                let mut seed = first;
                while ledger.eldest(1).is_some()
                    && let Some(other) = flood(simd, &mut graph, seed, &mut lune, &mut frontier)
                {
                    let (first, third) = (graph.vertex(first), graph.vertex(other));
                    add_triangle(table, edge, first, third, ledger, context)?;
                    seed = other;
                }
            }
        }
        graph.enter(edge);
    }
    Ok(())
}

/// Adds the triangle on `edge` and `third`, the edge itself being matched through `first`.
///
/// The sweep stores no matching, and never looks at most edges. When the coordinates of an earlier
/// edge are needed, [`apex`] finds a vertex of its true lune afresh. That may not be the vertex that
/// the sweep started from, nor in its component, nor even in the part of the lune that it saw.
///
/// Any will do. The coordinates of an edge are the class of the cycle that it closes in the spanning
/// forest, and the ledger holds H1 of the true complex of all edges before `edge`. Every triangle
/// of that complex bounds, so each gives an edge the same coordinates. And both other sides of the
/// triangle are strictly earlier, ties included, so the recursion ends.
///
/// None of this holds yet of `edge` itself, whose triangles are the very relations being added. It
/// must go through `first` each time: through the component of `third`, the relation would be 0 = 0.
fn add_triangle(
    table: &Table,
    edge: Edge,
    first: u32,
    third: u32,
    ledger: &mut Ledger,
    context: &Context,
) -> Result<(), Halt> {
    let key = |x: u32, y: u32| table.row(x as usize)[y as usize];
    let mut triangle = [edge.a, edge.b, third];
    triangle.sort_unstable();
    ledger.add_simplex(&triangle, edge, |side, eldest| match (side[1], side[0]) {
        (a, b) if (a, b) == (edge.a, edge.b) => Some(first),
        (a, b) if key(a, b) < key(eldest.a, eldest.b) => None,
        (a, b) => apex(table, a, b, context.simd()),
    })
}
