//! All the edges of a filtration, in two bytes each.

use fearless_simd::{prelude::*, u16x32};
use lamph_geometry::Dissimilarity;
use lamph_geometry::internal::{PANEL, STRIP, padded, transpose};
use lamph_runtime::{BudgetVec, Buffer, Context, Halt, Purpose, SimdLevel, dispatch, grain};
use rayon::prelude::*;

use crate::keys::{Rounding, sample_pairs};
use crate::{Edge, EdgeValues};

pub(crate) const TABLE: Purpose = Purpose {
    what: "the table of edges",
    remedy: "set a threshold (and a fixed k), lower max_dim, or use landmarks to subsample the points",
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

impl Table {
    /// The key of the diagonal, of padding, and of edges that are missing or beyond the threshold.
    pub const MISSING: u16 = u16::MAX;

    pub(crate) fn new(values: EdgeValues, threshold: f64, context: &Context) -> Result<Self, Halt> {
        let (n, simd) = (values.len(), context.simd());
        let stride = padded(n);
        let mut keys = Buffer::<u16>::zeroed(stride.saturating_mul(stride), TABLE, context)?;
        // Each row is split after its diagonal tile: the left is computed, the right is mirrored.
        let (mut left, mut right): (Vec<_>, Vec<_>) = keys
            .chunks_exact_mut(stride)
            .enumerate()
            .map(|(i, row)| row.split_at_mut(padded(i + 1)))
            .unzip();
        let rounding = values.codes().is_none().then(|| Rounding::new(&values, threshold));
        let stage = context.stage("edges", stride * (stride + PANEL) / 2);
        let panels = left.par_chunks_mut(PANEL).enumerate().with_min_len(grain(PANEL * n / 2));
        panels.try_for_each_init(Vec::new, |strip, (panel, rows)| {
            let first = panel * PANEL;
            if let Some(rounding) = rounding {
                round(&values, rounding, first, rows, strip, simd);
            } else if let Some(codes) = values.codes() {
                codes.count(first, codes, rows, simd);
                cut_counts(rows, codes.partitions(), threshold);
            }
            for (i, row) in (first..).zip(rows) {
                row[if i < n { n.min(first + PANEL) } else { 0 }..].fill(Self::MISSING);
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
        Edge::new(
            a,
            b,
            self.divisor.map_or_else(|| self.values.get(i, j), |t| f64::from(self.row(i)[j]) / t),
        )
    }

    /// The keys of about `count` pairs spread evenly over the table, ascending.
    pub fn sample(&self, count: usize) -> Vec<u16> {
        let mut keys: Vec<_> =
            sample_pairs(self.len(), count).map(|(i, j)| self.row(i)[j]).collect();
        keys.sort_unstable();
        keys
    }

    /// Replaces `out` by the edges `(a, b)` in the order in which they enter, by a counting sort of
    /// their keys. `pairs` is walked several times.
    pub fn sort(
        &self,
        pairs: impl Iterator<Item = (u32, u32)> + Clone,
        keys: std::ops::Range<u16>,
        out: &mut BudgetVec<Edge>,
        context: &Context,
    ) -> Result<(), Halt> {
        let most = pairs.size_hint().1.unwrap_or(self.len() * self.len() / 2);
        let shift = (keys.len() / (4 * most + 1) + 1).ilog2();
        let bucket = |(a, b): (u32, u32)| {
            usize::from(self.row(a as usize)[b as usize] - keys.start) >> shift
        };
        let mut starts = vec![0; (keys.len() >> shift) + 1];
        pairs.clone().for_each(|pair| starts[bucket(pair)] += 1);
        let total =
            starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        out.clear();
        out.resize(total, Edge::default())?;
        let mut pairs = pairs;
        pairs.try_for_each(|(a, b)| {
            let next = &mut starts[bucket((a, b))];
            out[*next] = self.edge(a, b);
            *next += 1;
            context.check()
        })?;
        let mut start = 0;
        for end in starts {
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
                let bit = (bits != 0).then(|| bits.trailing_zeros())?;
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

fn round(
    values: &EdgeValues,
    rounding: Rounding,
    first: usize,
    rows: &mut [&mut [u16]],
    strip: &mut Vec<f64>,
    simd: SimdLevel,
) {
    let width = first + PANEL;
    strip.resize(STRIP * width + 8, 0.0);
    let aligned = strip.as_ptr().align_offset(64).min(8);
    let strip = &mut strip[aligned..][..STRIP * width];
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

fn cut_counts(rows: &mut [&mut [u16]], partitions: usize, threshold: f64) {
    if threshold < 1.0 {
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
