//! Cuts the keys of a table into bands for the [sweep](super::sweep).
//!
//! Each band costs a pass over the table, so there should be few. But the more a lune grows within a
//! band, the less often the sieve can prove it connected, so they should be thin. Any cut gives the
//! same diagram: the constants here are empirical cross-overs that affect only speed.

use lamph_filtrations::Table;

/// The sample has this many keys for each vertex: enough that the first band spans several.
const SAMPLES_PER_VERTEX: usize = 2;
/// The first band has no earlier edges to be sifted by, so all of it is sorted, and it is kept to
/// this many edges for each vertex.
const FIRST_EDGES_PER_VERTEX: usize = 5;
/// No band is planned with fewer edges, so that a tiny table is done in one.
const FEWEST_EDGES: usize = 256;
/// A pass over this many of the table's n² keys is worth the work on one edge.
const KEYS_PER_EDGE: usize = 400;
/// Until bands pay for their pass, each has this many times the edges of all before it.
const EARLY_GROWTH: usize = 2;
/// After that, each has at least this percentage of the edges since the last jump.
const LATE_GROWTH_PERCENT: usize = 30;

/// Chooses bands from a sample of the keys. Sizes are counted in samples.
pub(super) struct Bands {
    sample: Vec<u16>,
    /// The size of the first band.
    first: usize,
    /// The size of a band that pays for its pass over the table.
    paying: usize,
    /// The samples below the key of the last jump.
    origin: usize,
}

impl Bands {
    pub(super) fn new(table: &Table) -> Self {
        let n = table.len();
        let sample = table.sample(SAMPLES_PER_VERTEX * n);
        let samples = |edges: usize| (2 * edges * sample.len()).div_ceil(n * n).max(1);
        let first = samples((FIRST_EDGES_PER_VERTEX * n).max(FEWEST_EDGES));
        let paying = first.max(samples(n * n / KEYS_PER_EDGE));
        Self { sample, first, paying, origin: 0 }
    }

    /// The number of samples below `key`.
    pub(super) fn below(&self, key: u16) -> usize {
        self.sample.partition_point(|&sampled| sampled < key)
    }

    /// Whether skipping from `start` to `next` saves more than it costs, which is a pass over the
    /// table with no sieve: about half a band. If so, bands are thin again from there.
    pub(super) fn jump(&mut self, start: u16, next: u16) -> bool {
        let worthwhile = self.below(next) - self.below(start) > self.paying / 2;
        if worthwhile {
            self.origin = self.below(next);
        }
        worthwhile
    }

    /// The end of the band that begins at `start`.
    pub(super) fn end(&self, start: u16) -> u16 {
        let below = self.below(start);
        let early = (EARLY_GROWTH * below).max(self.first).min(self.paying);
        let late = (below - self.origin) * LATE_GROWTH_PERCENT / 100;
        self.sample.get(below + early.max(late)).map_or(Table::MISSING, |&key| key.max(start + 1))
    }
}
