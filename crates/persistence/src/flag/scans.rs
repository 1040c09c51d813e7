//! What vector passes over the rows of a table can tell about lunes, without sorting any edge.

use fearless_simd::{prelude::*, u16x32};
use lamph_filtrations::{Edge, Table};
use lamph_geometry::internal::PANEL;
use lamph_runtime::{Context, Halt, SimdLevel, dispatch, grain};
use rayon::prelude::*;

use crate::ones::ones;

const MISSING: u16 = Table::MISSING;

/// Keys read between two tests of whether a row is beaten: a few vectors, so that the test is cheap
/// and yet most rows are left early.
const STRETCH: usize = 256;

/// The first edge after which some vertex is joined to all others, so that the complex is a cone.
/// Its value is the enclosing radius.
pub(super) fn enclosing_edge(table: &Table, simd: SimdLevel) -> Option<Edge> {
    let n = table.len();
    // The least of the rows' largest keys, and the rows that have it.
    let mut least = MISSING - 1;
    let mut centres = Vec::new();
    dispatch!(simd, _ => {
        for a in 0..n {
            let row = table.row(a);
            let mut largest = 0;
            let mut chunks = row[..a].chunks(STRETCH).chain(row[a + 1..n].chunks(STRETCH));
            while largest <= least && let Some(chunk) = chunks.next() {
                largest = chunk.iter().fold(largest, |largest, &key| largest.max(key));
            }
            if largest < least {
                least = largest;
                centres.clear();
            }
            if largest == least && (centres.is_empty() || !table.is_exact()) {
                centres.push(a as u32);
            }
        }
    });
    let mut best: Option<Edge> = None;
    for a in centres {
        let tied = (0..).zip(table.row(a as usize)).filter(|&(_, &key)| key == least);
        let mut edges = tied.map(|(b, _)| table.edge(a, b));
        let beats = |edge: &Edge| best.is_none_or(|best| edge.value < best.value);
        let last = edges.try_fold(None, |last, edge| beats(&edge).then(|| last.max(Some(edge))));
        best = last.flatten().or(best);
    }
    best
}

/// Tracks the least key of a row, and where it is.
struct Least<S: Simd> {
    keys: u16x32<S>,
    panels: u16x32<S>,
    panel: u16x32<S>,
}

impl<S: Simd> Least<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = u16x32::splat(simd, 0);
        Self { keys: u16x32::splat(simd, MISSING), panels: zero, panel: zero }
    }

    /// Takes the keys of the next panel. A table that fits in memory has under 2^16 of them.
    #[inline(always)]
    fn see(&mut self, keys: u16x32<S>) {
        self.panels = keys.simd_lt(self.keys).select(self.panel, self.panels);
        self.keys = self.keys.min(keys);
        self.panel += 1;
    }

    #[inline(always)]
    fn finish(self) -> (u16, usize) {
        let key = self.keys.reduce_min();
        let lane = self.keys.simd_eq(key).to_bitmask().trailing_zeros() as usize % PANEL;
        (key, usize::from(self.panels.to_array()[lane]) * PANEL + lane)
    }
}

/// The vertex c with the least max(ac, bc), and that key.
#[inline(always)]
fn midpoint<S: Simd>(simd: S, a: &[u16], b: &[u16]) -> (u16, usize) {
    let mut least = Least::new(simd);
    for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        least.see(u16x32::load_array_ref(simd, a).max(u16x32::load_array_ref(simd, b)));
    }
    least.finish()
}

/// A vertex of the lune that the edge `xy` had when it entered: the most central, if keys can tell.
pub(super) fn apex(table: &Table, x: u32, y: u32, simd: SimdLevel) -> Option<u32> {
    let (row_x, row_y) = (table.row(x as usize), table.row(y as usize));
    let own = row_x[y as usize];
    let (key, vertex) = dispatch!(simd, simd => midpoint(simd, row_x, row_y));
    if key != own {
        return (key < own).then_some(vertex as u32);
    }
    let edge = table.edge(x, y);
    let earlier = |end, row: &[u16], v: u32| row[v as usize] < own || table.edge(end, v) < edge;
    dispatch!(simd, simd => {
        for (panel, (a, b)) in row_x.as_chunks().0.iter().zip(row_y.as_chunks().0).enumerate() {
            let longer = u16x32::load_array_ref(simd, a).max(u16x32::load_array_ref(simd, b));
            let lanes = ones(longer.simd_eq(own).to_bitmask());
            let mut tied = lanes.map(|lane| (panel * PANEL) as u32 + lane);
            if let Some(vertex) = tied.find(|&v| earlier(x, row_x, v) && earlier(y, row_y, v)) {
                return Some(vertex);
            }
        }
        None
    })
}

/// The keys within `keys` at which an edge may have an empty lune, ascending.
///
/// A vertex c *settles* ab if both ac and bc have smaller keys, for then it is in the lune however
/// ties fall. The midpoint of the shortest unsettled edge of a row settles much of that row at once.
pub(super) fn unsettled_keys(
    table: &Table,
    keys: std::ops::Range<u16>,
    context: &Context,
) -> Result<Vec<u16>, Halt> {
    let rows = (1..table.len()).into_par_iter().with_min_len(grain(table.len() / 2));
    let start = || (Vec::new(), Vec::new());
    let parts = rows.try_fold(start, |(mut found, mut pending), a| {
        dispatch!(context.simd(), simd => {
            settle_row(simd, table, a, &keys, &mut pending, &mut found)
        });
        context.check().map(|()| (found, pending))
    });
    let mut found = parts.map(|part| Ok(part?.0)).collect::<Result<Vec<_>, Halt>>()?.concat();
    found.sort_unstable();
    found.dedup();
    Ok(found)
}

#[repr(align(64))]
struct Panel([u16; PANEL]);

#[inline(always)]
fn settle_row<S: Simd>(
    simd: S,
    table: &Table,
    a: usize,
    keys: &std::ops::Range<u16>,
    pending: &mut Vec<Panel>,
    found: &mut Vec<u16>,
) {
    let row = table.row(a);
    let missing = u16x32::splat(simd, MISSING);
    let mut least = Least::new(simd);
    pending.clear();
    for panel in row.as_chunks().0.iter().take(a.div_ceil(PANEL)) {
        let panel = u16x32::load_array_ref(simd, panel);
        let panel = panel.simd_ge(keys.start).select(panel, missing);
        least.see(panel);
        pending.push(Panel(panel.to_array()));
    }
    loop {
        let (key, b) = std::mem::replace(&mut least, Least::new(simd)).finish();
        if key >= keys.end {
            return;
        }
        let known = found.binary_search(&key);
        let (needed, c) = if known.is_ok() { (key, 0) } else { midpoint(simd, row, table.row(b)) };
        if needed < key {
            for (Panel(keys), other) in pending.iter_mut().zip(table.row(c).as_chunks().0) {
                // No pending key is below `key`, which is above ac.
                let own = u16x32::load_array_ref(simd, keys);
                let left = u16x32::load_array_ref(simd, other).simd_lt(own).select(missing, own);
                left.store_array(keys);
                least.see(left);
            }
        } else {
            if let Err(at) = known {
                found.insert(at, key);
            }
            for Panel(keys) in pending.iter_mut() {
                let own = u16x32::load_array_ref(simd, keys);
                let left = own.simd_eq(key).select(missing, own);
                left.store_array(keys);
                least.see(left);
            }
        }
    }
}
