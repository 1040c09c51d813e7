//! The choice of vector instructions.

use std::sync::LazyLock;

use fearless_simd::Level;

/// A set of vector instructions that this CPU can run.
///
/// The default is the best, unless the environment variable `LAMPH_SIMD` names a narrower one that
/// the CPU has: `avx2`, `sse4.2` or `baseline`.
#[derive(Debug, Clone, Copy)]
pub struct SimdLevel(Level);

impl Default for SimdLevel {
    #[inline]
    fn default() -> Self {
        static CHOSEN: LazyLock<SimdLevel> = LazyLock::new(|| {
            let wanted = std::env::var("LAMPH_SIMD").unwrap_or_default();
            let named = SimdLevel::available().into_iter().find(|(name, _)| *name == wanted);
            named.map_or_else(|| SimdLevel(Level::new()), |(_, level)| level)
        });
        *CHOSEN
    }
}

impl SimdLevel {
    /// All that this CPU can run, by name, best first.
    pub fn available() -> Vec<(&'static str, Self)> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("avx512", best.as_avx512().map(Level::Avx512)),
            ("avx2", best.as_avx2().map(Level::Avx2)),
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("baseline", Some(Level::baseline())),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [("baseline", Some(best))];
        levels.into_iter().filter_map(|(name, level)| Some((name, Self(level?)))).collect()
    }

    /// What every CPU of this kind has. Code for it can be inlined into any caller.
    #[inline(always)]
    pub fn baseline() -> Self {
        Self(Level::baseline())
    }

    /// For [`dispatch`] alone, and no part of the interface.
    #[doc(hidden)]
    #[inline(always)]
    pub fn __token(self) -> Level {
        self.0
    }
}

/// Runs `code`, compiled for a [`SimdLevel`]. The calling crate must depend on `fearless_simd`.
#[doc(hidden)]
#[macro_export]
macro_rules! dispatch {
    ($level:expr, $simd:pat => $code:expr) => {
        ::fearless_simd::dispatch!($crate::SimdLevel::__token($level), $simd => $code)
    };
}
