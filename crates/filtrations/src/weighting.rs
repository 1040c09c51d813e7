//! How an edge's value follows from its length and its ends.

use std::sync::Arc;

use lamph_kernels::GaussianKernel;
use lamph_runtime::{SimdLevel, dispatch};

/// A rule for edges. Its methods take the values of the vertices.
#[derive(Clone)]
pub(crate) enum Weighting {
    None,
    /// An edge waits for its vertices.
    Delayed,
    /// The distance to measure is half the vertex value.
    Dtm,
    /// The radii are multiplied by `scale`, a power of two, so that their products stay in range.
    Cknn {
        radii: Arc<[f64]>,
        scale: f64,
    },
    Gaussian(GaussianKernel),
}

#[inline(always)]
fn larger(x: f64, y: f64) -> f64 {
    if x > y { x } else { y }
}

#[inline(always)]
fn delayed(length: f64, x: f64, y: f64) -> f64 {
    larger(larger(x, y), length)
}

/// The DTM value of an edge, from its length and the values of its ends, which are 2f.
#[inline(always)]
pub fn dtm(length: f64, x: f64, y: f64) -> f64 {
    delayed(length + 0.5 * (x + y), x, y)
}

#[inline(always)]
fn cknn(length: f64, x: f64, y: f64) -> f64 {
    length / larger(x * y, f64::MIN_POSITIVE).sqrt()
}

impl Weighting {
    /// Whether the vertex values come from the rule, and not from the caller.
    pub(crate) fn sets_vertices(&self) -> bool {
        match self {
            Self::None | Self::Delayed => false,
            Self::Dtm | Self::Cknn { .. } | Self::Gaussian(_) => true,
        }
    }

    /// The value of an edge whose ends are `length` apart.
    #[inline]
    pub(crate) fn edge(&self, vertices: &[f64], i: usize, j: usize, length: f64) -> f64 {
        match self {
            Self::Delayed => delayed(length, vertices[i], vertices[j]),
            Self::Dtm => dtm(length, vertices[i], vertices[j]),
            Self::Cknn { radii, scale } => cknn(length * scale, radii[i], radii[j]),
            Self::Gaussian(kernel) if length.is_finite() => kernel.distance(length),
            Self::None | Self::Gaussian(_) => length,
        }
    }

    /// Replaces the lengths of the edges at vertex `i` by their values.
    pub(crate) fn row(&self, vertices: &[f64], i: usize, row: &mut [f64], simd: SimdLevel) {
        match self {
            Self::None => {}
            Self::Delayed => weigh_row(row, i, vertices, simd, delayed),
            Self::Dtm => weigh_row(row, i, vertices, simd, dtm),
            &Self::Cknn { ref radii, scale } => {
                weigh_row(row, i, radii, simd, move |length, x, y| cknn(length * scale, x, y));
            }
            Self::Gaussian(kernel) => kernel.map(row, simd),
        }
    }

    /// A length such that an edge within `threshold` is within the reach of one of its ends.
    pub(crate) fn reach(&self, vertices: &[f64], i: usize, threshold: f64) -> f64 {
        // Far more than the rounding errors of any rule: too long a reach only offers more pairs.
        const ROUNDING: f64 = 1.0 + 1e-9;
        let threshold = threshold.max(threshold * ROUNDING);
        match self {
            Self::None | Self::Delayed => threshold,
            Self::Dtm => threshold - vertices[i],
            Self::Cknn { radii, scale } => threshold * radii[i] / scale,
            Self::Gaussian(kernel) => {
                kernel.sigma() * (-2.0 * (-threshold.min(1.0)).ln_1p()).sqrt()
            }
        }
    }

    /// Bounds on the values, from bounds on the lengths.
    pub(crate) fn bounds(&self, vertices: &[f64], (low, high): (f64, f64)) -> (f64, f64) {
        let least = |values: &[f64]| values.iter().copied().fold(f64::MAX, f64::min);
        let latest = || vertices.iter().copied().fold(f64::MIN, f64::max);
        match self {
            Self::None => (low, high),
            Self::Delayed => (least(vertices), high.max(latest())),
            Self::Dtm => (least(vertices), dtm(high, latest(), latest())),
            Self::Cknn { radii, scale } => (0.0, cknn(high * scale, least(radii), least(radii))),
            Self::Gaussian(_) => (0.0, 1.0),
        }
    }
}

fn weigh_row(
    row: &mut [f64],
    i: usize,
    weights: &[f64],
    simd: SimdLevel,
    rule: impl Fn(f64, f64, f64) -> f64,
) {
    let own = weights[i];
    dispatch!(simd, _ => {
        for (length, &other) in row.iter_mut().zip(weights) {
            *length = rule(*length, own, other);
        }
    });
}
