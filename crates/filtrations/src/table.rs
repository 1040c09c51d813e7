//! All the edges of a filtration, in two bytes each.

use fearless_simd::{prelude::*, u16x32};
use lamph_geometry::Dissimilarity;
use lamph_geometry::internal::{PANEL, STRIP, padded, transpose};
use lamph_kernels::Codes;
use lamph_runtime::{BudgetVec, Buffer, Context, Halt, Purpose, SimdLevel, dispatch, grain};
use rayon::prelude::*;

use crate::keys::{Rounding, sample_pairs};
use crate::{Edge, EdgeValues};

pub(crate) const TABLE: Purpose = Purpose {
    what: "the table of edges",
    remedy: "set a `threshold` (and a fixed `k`), or subsample the points with `landmarks`",
};

/// A square, symmetric table with a key for each edge.
///
/// A smaller key means a smaller value. For Λ at η = ∞ the key is the count of separating
/// partitions, and so exact; otherwise equal keys are told apart by the `f64` values, on demand.
#[derive(Debug)]
pub struct Table {
    keys: Buffer<u16>,
    stride: usize,
    values: EdgeValues,
    /// What a key is divided by to give its value, if keys are exact.
    divisor: Option<f64>,
}

/// Where keys come from.
#[derive(Clone, Copy)]
enum Source<'a> {
    Counts(&'a Codes),
    Values(Rounding),
}

/// [`Table::sort`] merges neighbouring keys until it has about this many buckets for each edge, so
/// that a short list does not pay for 65,536 of them. It affects only speed.
const BUCKETS_AN_EDGE: usize = 4;

impl Table {
    /// The key of the diagonal, of padding, and of edges that are missing or beyond the threshold.
    pub const MISSING: u16 = u16::MAX;

    /// The least that it takes to use a table of `n` vertices: its keys, and two bits a pair more.
    /// Persistence keeps two graphs as bits, or else a list of edges.
    pub(crate) fn bytes(n: usize) -> usize {
        let stride = n.checked_next_multiple_of(PANEL).unwrap_or(usize::MAX);
        let pairs = stride.saturating_mul(stride);
        pairs.saturating_mul(size_of::<u16>()).saturating_add(pairs / 4)
    }

    pub(crate) fn new(values: EdgeValues, threshold: f64, context: &Context) -> Result<Self, Halt> {
        let n = values.len();
        let simd = context.simd();
        let stride = padded(n);
        context.admit(Self::bytes(n), TABLE)?;
        let mut keys = Buffer::<u16>::zeroed(stride.saturating_mul(stride), TABLE, context)?;
        // Each row is split after its diagonal tile: the left is computed, the right is mirrored.
        let (mut left, mut right): (Vec<_>, Vec<_>) = keys
            .chunks_exact_mut(stride)
            .enumerate()
            .map(|(i, row)| row.split_at_mut(padded(i + 1)))
            .unzip();
        let (source, strip_len) = match values.codes() {
            Some(codes) => (Source::Counts(codes), 0),
            None => (Source::Values(Rounding::new(&values, threshold)), STRIP * stride),
        };
        let new_strip = || Buffer::<f64>::zeroed(strip_len, TABLE, context);
        let stage = context.stage("edges", stride * (stride + PANEL) / 2);
        let panels = left.par_chunks_mut(PANEL).enumerate().with_min_len(grain(PANEL * n / 2));
        panels.try_for_each_init(new_strip, |strip, (panel, rows)| {
            let first = panel * PANEL;
            let strip = strip.as_mut().map_err(|halt| halt.clone())?;
            match source {
                Source::Values(rounding) => round(&values, rounding, first, rows, strip, simd),
                Source::Counts(codes) => {
                    codes.count(first, codes, rows, simd);
                    cut_counts(rows, codes.partitions(), threshold);
                }
            }
            for (i, row) in (first..).zip(rows) {
                let padding = if i < n { n.min(first + PANEL) } else { 0 };
                row[padding..].fill(Self::MISSING);
                row[i] = Self::MISSING;
            }
            stage.advance(PANEL * (first + PANEL))
        })?;
        let pairs = right.par_chunks_mut(2 * PANEL).enumerate().with_min_len(grain(8 * n));
        pairs.try_for_each(|(pair, rows)| {
            dispatch!(simd, simd => mirror(simd, &left, 2 * pair, rows));
            context.check()
        })?;
        let divisor = values.codes().map(|codes| codes.partitions() as f64);
        Ok(Self { keys, stride, values, divisor })
    }

    /// The number of vertices.
    #[expect(clippy::len_without_is_empty, reason = "there is always a vertex")]
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// The keys of the edges at vertex `a`, padded to whole panels.
    #[inline(always)]
    pub fn row(&self, a: usize) -> &[u16] {
        &self.keys[a * self.stride..][..self.stride]
    }

    /// Whether equal keys mean equal values.
    pub fn is_exact(&self) -> bool {
        self.divisor.is_some()
    }

    /// The edge between `a` and `b`, which must not be missing.
    #[inline]
    pub fn edge(&self, a: u32, b: u32) -> Edge {
        let (i, j) = (a as usize, b as usize);
        let value = match self.divisor {
            Some(divisor) => f64::from(self.row(i)[j]) / divisor,
            None => self.values.get(i, j),
        };
        Edge::new(a, b, value)
    }

    /// The keys of about `count` pairs spread evenly over the table, ascending.
    pub fn sample(&self, count: usize) -> Vec<u16> {
        let mut keys: Vec<_> =
            sample_pairs(self.len(), count).map(|(i, j)| self.row(i)[j]).collect();
        keys.sort_unstable();
        keys
    }

    /// Replaces `out` by the edges `(a, b)` in the order in which they enter, by a counting sort of
    /// their keys, which must be in `keys`. `pairs` is walked twice.
    ///
    /// # Errors
    ///
    /// [`Halt`], if the work is cancelled or the edges do not fit in the memory budget.
    pub fn sort(
        &self,
        mut pairs: impl Iterator<Item = (u32, u32)> + Clone,
        keys: std::ops::Range<u16>,
        out: &mut BudgetVec<Edge>,
        context: &Context,
    ) -> Result<(), Halt> {
        let most = pairs.size_hint().1.unwrap_or(self.len() * self.len() / 2);
        let shift = (keys.len() / (BUCKETS_AN_EDGE * most + 1) + 1).ilog2();
        let bucket = |(a, b): (u32, u32)| {
            usize::from(self.row(a as usize)[b as usize] - keys.start) >> shift
        };
        // For each bucket: first its size, then where its next edge goes, and so at last its end.
        let mut cursors = vec![0; (keys.len() >> shift) + 1];
        pairs.clone().for_each(|pair| cursors[bucket(pair)] += 1);
        let mut total = 0;
        for cursor in &mut cursors {
            let size = std::mem::replace(cursor, total);
            total += size;
        }
        out.clear();
        out.resize(total, Edge::default())?;
        let out = &mut out[..];
        pairs.try_for_each(|(a, b)| {
            let next = &mut cursors[bucket((a, b))];
            out[*next] = self.edge(a, b);
            *next += 1;
            context.check()
        })?;
        let mut start = 0;
        for end in cursors {
            out[start..end].sort_unstable();
            start = end;
            context.check()?;
        }
        Ok(())
    }

    /// The vertices below `limit` whose edges to `a` have keys below `end`, ascending.
    #[inline]
    pub fn neighbours(&self, a: u32, limit: usize, end: u16) -> impl Iterator<Item = u32> + Clone {
        let panels = self.row(a as usize)[..padded(limit)].as_chunks::<PANEL>().0.iter();
        panels.zip((0..).step_by(PANEL)).flat_map(move |(keys, first)| {
            let below = dispatch!(SimdLevel::baseline(), simd => {
                u16x32::load_array_ref(simd, keys).simd_lt(end).to_bitmask()
            });
            let mut bits = below & !(u64::MAX << (limit - first).min(PANEL));
            std::iter::from_fn(move || {
                let bit = bits.lowest_one()?;
                bits &= bits - 1;
                Some(first as u32 + bit)
            })
        })
    }

    /// The pairs `(a, b)` with `a > b` whose keys are below `end`.
    pub fn pairs(&self, end: u16) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..self.len() as u32)
            .flat_map(move |a| self.neighbours(a, a as usize, end).map(move |b| (a, b)))
    }

    pub(crate) fn vertices(&self) -> &[f64] {
        self.values.vertices()
    }
}

/// Writes the keys of the panel of rows from `first`, up to its diagonal tile.
fn round(
    values: &EdgeValues,
    rounding: Rounding,
    first: usize,
    rows: &mut [&mut [u16]],
    strip: &mut [f64],
    simd: SimdLevel,
) {
    let width = first + PANEL;
    let strip = &mut strip[..STRIP * width];
    for (first, rows) in (first..values.len()).step_by(STRIP).zip(rows.as_chunks_mut::<STRIP>().0) {
        values.fill(first, width, strip, simd);
        dispatch!(simd, simd => {
            for (keys, values) in rows.iter_mut().zip(strip.chunks_exact(width)) {
                for (keys, values) in keys.as_chunks_mut().0.iter_mut().zip(values.as_chunks().0) {
                    rounding.keys(simd, values, keys);
                }
            }
        });
    }
}

/// Marks as missing the counts whose share of the partitions is beyond `threshold`.
fn cut_counts(rows: &mut [&mut [u16]], partitions: usize, threshold: f64) {
    if threshold < 1.0 {
        // The product may round either way, so the first count beyond is found as values are made.
        let near = (threshold * partitions as f64) as u16;
        let end =
            (near.saturating_sub(1)..).find(|&key| f64::from(key) / partitions as f64 > threshold);
        let end = end.unwrap_or(Table::MISSING);
        for row in rows {
            row.iter_mut().for_each(|key| *key = if *key < end { *key } else { Table::MISSING });
        }
    }
}

/// Fills the right parts of the rows of a few panels, from `first`, with the transposed tiles of
/// the left parts. Neighbouring panels go together because their tiles share pairs of cache lines.
#[inline(always)]
fn mirror<S: Simd>(simd: S, left: &[&mut [u16]], first: usize, right: &mut [&mut [u16]]) {
    for (source, from) in left.as_chunks::<PANEL>().0.iter().enumerate().skip(first + 1) {
        for (panel, to) in (first..source).zip(right.as_chunks_mut::<PANEL>().0) {
            let mut tile = [u16x32::splat(simd, 0); PANEL];
            for (vector, row) in tile.iter_mut().zip(from) {
                *vector = u16x32::from_slice(simd, &row[panel * PANEL..][..PANEL]);
            }
            for (vector, row) in transpose(tile).iter().zip(to) {
                vector.store_slice(&mut row[(source - panel - 1) * PANEL..][..PANEL]);
            }
        }
    }
}
