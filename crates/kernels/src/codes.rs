//! The Λ distance at η = ∞: the share of partitions that separate two points.
//!
//! Labels are bit-sliced. A word holds one bit of a point's labels in 32 partitions, so two points
//! differ in the partitions set in the OR, over the log₂ψ planes, of the XOR of their words.

use std::sync::{Arc, OnceLock};

use fearless_simd::{prelude::*, u32x16};
use lamph_geometry::Dissimilarity;
use lamph_geometry::internal::{PANEL, Sites, check_rows, padded};
use lamph_runtime::{Buffer, Context, Purpose, Reservation, SimdLevel, dispatch};

use crate::Error;
use crate::draws::Draws;

const CODES: Purpose =
    Purpose { what: "the Voronoi labels", remedy: "lower `partitions`, or subsample the points" };

/// Rows counted together, so that each load of a panel serves several.
const ROWS: usize = 4;

/// The Voronoi labels of some points in every partition. Read it as a [`Dissimilarity`]: the Λ
/// distance at η = ∞, which is the share of partitions that separate two points. Clones are cheap.
#[derive(Clone)]
pub struct Codes {
    n: usize,
    partitions: usize,
    planes: usize,
    /// Words in a code: `planes` for each 32 partitions.
    words: usize,
    /// Word by word within each panel, for many pairs at once.
    panels: Arc<Buffer<[u32; PANEL]>>,
    /// Point by point, for a pair or a row at a time. A panel is copied when first needed, so a
    /// search from a few landmarks copies little of a large cloud.
    points: Arc<[OnceLock<Box<[u32]>>]>,
    /// Covers every such copy from the start, since `get` has no way to fail.
    _points_memory: Arc<Reservation>,
}

impl std::fmt::Debug for Codes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Codes")
            .field("len", &self.n)
            .field("partitions", &self.partitions)
            .finish_non_exhaustive()
    }
}

impl Codes {
    pub(crate) fn new(sites: &Sites, draws: &Draws, context: &Context) -> Result<Self, Error> {
        let n = sites.points();
        let partitions = draws.count();
        let planes = (draws.psi - 1).bit_width().max(1) as usize;
        let words = partitions.div_ceil(32) * planes;
        let mut panels = Buffer::zeroed(n.div_ceil(PANEL).saturating_mul(words), CODES, context)?;
        sites.assign(&draws.partitions, draws.psi, &mut panels, context, |labels, panel| {
            dispatch!(context.simd(), simd => slice(simd, labels, planes, panel));
        })?;
        Self::with_panels(n, partitions, planes, panels, context)
    }

    fn with_panels(
        n: usize,
        partitions: usize,
        planes: usize,
        panels: Buffer<[u32; PANEL]>,
        context: &Context,
    ) -> Result<Self, Error> {
        let points_memory = context.reserve(size_of_val(&panels[..]), CODES)?;
        Ok(Self {
            n,
            partitions,
            planes,
            words: partitions.div_ceil(32) * planes,
            panels: Arc::new(panels),
            points: (0..n.div_ceil(PANEL)).map(|_| OnceLock::new()).collect(),
            _points_memory: Arc::new(points_memory),
        })
    }

    fn code(&self, point: usize) -> &[u32] {
        let codes = self.points[point / PANEL].get_or_init(|| {
            let panel = self.panel(point / PANEL);
            (0..PANEL).flat_map(|lane| panel.iter().map(move |word| word[lane])).collect()
        });
        &codes[point % PANEL * self.words..][..self.words]
    }

    /// The codes of the given rows, in the given order.
    #[doc(hidden)]
    pub fn select(&self, rows: &[usize], context: &Context) -> Result<Self, Error> {
        check_rows(rows, self.n)?;
        let mut panels = Buffer::<[u32; PANEL]>::zeroed(
            rows.len().div_ceil(PANEL) * self.words,
            CODES,
            context,
        )?;
        for (panel, rows) in panels.chunks_exact_mut(self.words).zip(rows.chunks(PANEL)) {
            for (lane, &row) in rows.iter().enumerate() {
                for (to, from) in panel.iter_mut().zip(self.panel(row / PANEL)) {
                    to[lane] = from[row % PANEL];
                }
            }
        }
        Self::with_panels(rows.len(), self.partitions, self.planes, panels, context)
    }

    /// The number of partitions, by which counts are divided to give distances.
    pub fn partitions(&self) -> usize {
        self.partitions
    }

    fn panel(&self, index: usize) -> &[[u32; PANEL]] {
        &self.panels[index * self.words..][..self.words]
    }

    /// The label of a point in a partition.
    pub(crate) fn label(&self, point: usize, partition: usize) -> usize {
        let planes =
            self.panel(point / PANEL)[partition / 32 * self.planes..][..self.planes].iter();
        planes.rev().fold(0, |label, word| {
            label << 1 | (word[point % PANEL] >> (partition % 32) & 1) as usize
        })
    }

    /// The number of partitions that separate point `i` from point `j` of `other`.
    #[inline(always)]
    fn count_pair(&self, i: usize, other: &Self, j: usize) -> u32 {
        let (a, b) = (self.code(i), other.code(j));
        // The baseline has no instruction that counts bits.
        dispatch!(SimdLevel::default(), _ => {
            let mut count = 0;
            for (a, b) in a.chunks_exact(self.planes).zip(b.chunks_exact(self.planes)) {
                count += a.iter().zip(b).fold(0, |differ, (a, b)| differ | (a ^ b)).count_ones();
            }
            count
        })
    }

    /// Sets `rows[r][j]` to the number of partitions that separate point `first + r` from point `j`
    /// of `other`, which has the same partitions. It is quickest on rows that come in fours.
    ///
    /// # Panics
    ///
    /// Unless the codes have one shape, the points from `first` lie in one panel, and the rows are
    /// equally many whole panels of `other` long.
    #[doc(hidden)]
    pub fn count(&self, first: usize, other: &Self, rows: &mut [&mut [u16]], simd: SimdLevel) {
        let Some(width) = rows.first().map(|row| row.len()) else { return };
        assert!(
            self.partitions == other.partitions && self.planes == other.planes,
            "the codes come from different kernels"
        );
        assert!(first % PANEL + rows.len() <= PANEL, "the rows do not lie in one panel");
        assert!(
            width.is_multiple_of(PANEL) && rows.iter().all(|row| row.len() == width),
            "the rows are not equally many whole panels long"
        );
        let (groups, rest) = rows.as_chunks_mut::<ROWS>();
        for (i, row) in (first + groups.len() * ROWS..).zip(rest) {
            for (j, count) in row.iter_mut().enumerate() {
                *count = self.count_pair(i, other, j) as u16;
            }
        }
        let own = self.panel(first / PANEL);
        dispatch!(simd, simd => {
            for index in 0..width / PANEL {
                for (group, rows) in groups.iter_mut().enumerate() {
                    // The minimum changes nothing, but lets the compiler drop a check on each load.
                    let lane = (first % PANEL + group * ROWS).min(PANEL - ROWS);
                    let other = other.panel(index);
                    let own = &own[..other.len()];
                    count_tile(
                        simd,
                        #[inline(always)]
                        |word, row| own[word][lane + row],
                        other,
                        self.planes,
                        rows,
                        index * PANEL,
                    );
                }
            }
        });
    }
}

/// Turns a panel's labels, one array for each partition, into its words.
#[inline(always)]
fn slice<S: Simd>(simd: S, labels: &[[u32; PANEL]], planes: usize, panel: &mut [[u32; PANEL]]) {
    for (labels, words) in labels.chunks(32).zip(panel.chunks_exact_mut(planes)) {
        for (plane, word) in (0..).zip(words) {
            let mut bits = [u32x16::splat(simd, 0); PANEL / 16];
            for labels in labels.iter().rev() {
                for (bits, labels) in bits.iter_mut().zip(labels.as_chunks().0) {
                    *bits = (*bits + *bits) | (u32x16::load_array_ref(simd, labels) >> plane & 1);
                }
            }
            for (bits, word) in bits.iter().zip(word.as_chunks_mut().0) {
                bits.store_array(word);
            }
        }
    }
}

/// Counts `ROWS` points, whose codes `own(word, row)` reads, against all of the panel `other`.
#[inline(always)]
fn count_tile<S: Simd>(
    simd: S,
    own: impl Fn(usize, usize) -> u32,
    other: &[[u32; PANEL]],
    planes: usize,
    rows: &mut [&mut [u16]; ROWS],
    column: usize,
) {
    let len = S::u32s::LEN;
    let zero = S::u32s::splat(simd, 0);
    for offset in (0..PANEL).step_by(2 * len) {
        let mut counts = [[zero; 2]; ROWS];
        let mut word = 0;
        while word < other.len() {
            let mut differ = [[zero; 2]; ROWS];
            let end = other.len().min(word + planes);
            while word < end {
                let other = &other[word];
                let left = S::u32s::from_slice(simd, &other[offset..][..len]);
                let right = S::u32s::from_slice(simd, &other[offset + len..][..len]);
                for (row, differ) in differ.iter_mut().enumerate() {
                    differ[0] |= left ^ own(word, row);
                    differ[1] |= right ^ own(word, row);
                }
                word += 1;
            }
            for row in 0..ROWS {
                counts[row][0] += differ[row][0].count_ones();
                counts[row][1] += differ[row][1].count_ones();
            }
        }
        for (row, [left, right]) in rows.iter_mut().zip(counts) {
            left.narrow(right).store_slice(&mut row[column + offset..][..2 * len]);
        }
    }
}

impl Dissimilarity for Codes {
    fn len(&self) -> usize {
        self.n
    }

    fn get(&self, i: usize, j: usize) -> f64 {
        f64::from(self.count_pair(i, self, j)) / self.partitions as f64
    }

    fn bounds(&self) -> (f64, f64) {
        (0.0, 1.0)
    }

    fn is_validated(&self) -> bool {
        true
    }

    fn fill_panel(&self, rows: &[usize], panel: usize, out: &mut [[f64; PANEL]], simd: SimdLevel) {
        let other = self.panel(panel);
        let partitions = self.partitions as f64;
        dispatch!(simd, simd => {
            for (rows, out) in rows.chunks(ROWS).zip(out.chunks_mut(ROWS)) {
                let code = |row: usize| &self.code(rows[row % rows.len()])[..other.len()];
                let own: [_; ROWS] = std::array::from_fn(code);
                let mut counts = [[0; PANEL]; ROWS];
                let mut tile = counts.each_mut().map(|counts| &mut counts[..]);
                count_tile(
                    simd,
                    #[inline(always)]
                    |word, row| own[row][word],
                    other,
                    self.planes,
                    &mut tile,
                    0,
                );
                for (out, &count) in out.as_flattened_mut().iter_mut().zip(counts.as_flattened()) {
                    *out = f64::from(count) / partitions;
                }
            }
        });
    }

    fn fill(&self, first: usize, width: usize, out: &mut [f64], simd: SimdLevel) {
        debug_assert!(width <= padded(self.n));
        let mut counts = vec![0; out.len()];
        self.count(first, self, &mut counts.chunks_exact_mut(width).collect::<Vec<_>>(), simd);
        let partitions = self.partitions as f64;
        dispatch!(simd, _ => {
            for (out, &count) in out.iter_mut().zip(&counts) {
                *out = f64::from(count) / partitions;
            }
        });
    }
}
