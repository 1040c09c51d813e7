//! The distance between two points of the plane.

use std::f64::consts::SQRT_2;
use std::fmt;
use std::str::FromStr;

use fearless_simd::{f64x8, prelude::*};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::error::Error;

/// The distance between two points of the plane.
///
/// It is displayed and stored as its [name](Self::name), and read from that or from an
/// [alias](Self::aliases).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum Ground {
    /// L∞: the larger of the two differences. A bar is (death − birth) / 2 from the diagonal.
    #[default]
    Chebyshev,
    /// L2. A bar is (death − birth) / √2 from the diagonal.
    Euclidean,
}

impl Ground {
    /// Each ground metric, the default first.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Chebyshev, Self::Euclidean].into_iter()
    }

    /// `chebyshev` or `euclidean`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Chebyshev => "chebyshev",
            Self::Euclidean => "euclidean",
        }
    }

    /// Its other names.
    pub fn aliases(&self) -> &'static [&'static str] {
        match self {
            Self::Chebyshev => &["linf"],
            Self::Euclidean => &["l2"],
        }
    }

    /// One line of help.
    pub fn about(&self) -> &'static str {
        match self {
            Self::Chebyshev => "The larger of the differences in birth and in death",
            Self::Euclidean => "The straight line between two (birth, death) points",
        }
    }

    /// How far a bar is from the diagonal, in units of half its length.
    #[inline]
    pub(crate) fn slope(self) -> f64 {
        match self {
            Self::Chebyshev => 1.0,
            Self::Euclidean => SQRT_2,
        }
    }

    #[inline]
    pub(crate) fn length(self, dx: f64, dy: f64) -> f64 {
        match self {
            Self::Chebyshev => dx.abs().max(dy.abs()),
            Self::Euclidean => dx.hypot(dy),
        }
    }

    #[inline(always)]
    pub(crate) fn lengths<S: Simd>(self, simd: S, dx: f64x8<S>, dy: f64x8<S>) -> f64x8<S> {
        let larger = dx.abs().max(dy.abs());
        match self {
            Self::Chebyshev => return larger,
            Self::Euclidean => {}
        }
        // Squares of extreme values would overflow or vanish, so those are scaled first.
        const STEP: f64 = f64::from_bits((1023 + 600) << 52);
        let huge = larger.simd_gt(1e150);
        let tiny = larger.simd_lt(1e-150);
        let up = f64x8::splat(simd, STEP);
        let down = f64x8::splat(simd, 1.0 / STEP);
        let one = f64x8::splat(simd, 1.0);
        let scale = huge.select(down, tiny.select(up, one));
        let (dx, dy) = (dx * scale, dy * scale);
        (dx * dx + dy * dy).sqrt() * huge.select(up, tiny.select(down, one))
    }
}

impl fmt::Display for Ground {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Ground {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let named = |ground: &Self| ground.name() == name || ground.aliases().contains(&name);
        Self::all().find(named).ok_or_else(|| Error::UnknownName {
            what: "ground metric",
            name: name.into(),
            known: Self::all().map(|ground| ground.name()).collect(),
        })
    }
}

impl Serialize for Ground {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for Ground {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
