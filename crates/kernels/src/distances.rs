//! The Λ distance, in whichever form suits η.

use lamph_geometry::internal::PANEL;
use lamph_geometry::{Dissimilarity, DistanceMatrix};
use lamph_runtime::{BudgetVec, Context, Halt, Purpose, SimdLevel};

use crate::{Codes, Error};

/// Ten times the error of κ̂ at finite η: a greater distance cannot be a rounded 0.
const NEARLY_ZERO: f64 = 1e-5;

const MATRIX: Purpose =
    Purpose { what: "the Λ distances", remedy: "leave `eta` infinite, or subsample the points" };

/// The Λ distance, 1 − κ̂, among the points of one cloud. Read it as a [`Dissimilarity`].
///
/// Clones are cheap, and its memory counts against the budget until the last is dropped.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum LambdaDistances {
    /// At η = ∞: computed on demand from the labels.
    Hard(Codes),
    /// At finite η: stored.
    Soft(DistanceMatrix),
}

impl LambdaDistances {
    /// Refuses at once `n` points whose products and distances, a triangle each, cannot both fit.
    pub(crate) fn check_soft_size(n: usize, context: &Context) -> Result<(), Halt> {
        context.admit(n.saturating_mul(n).saturating_mul(size_of::<f64>()), MATRIX)
    }

    /// Stores 1 − `similarity` for the pairs of `base`.
    pub(crate) fn soft(
        base: &dyn Dissimilarity,
        similarity: impl Fn(usize, usize) -> f64,
        context: &Context,
    ) -> Result<Self, Error> {
        let n = base.len();
        let mut lower = BudgetVec::with_capacity(n.saturating_mul(n - 1) / 2, MATRIX, context)?;
        for i in 0..n {
            context.check()?;
            // Rounding must not part repeated points.
            let exact = |j, distance: f64| {
                if distance < NEARLY_ZERO && base.get(i, j) == 0.0 { 0.0 } else { distance }
            };
            lower.extend((0..i).map(|j| exact(j, 1.0 - similarity(i, j))))?;
        }
        Ok(Self::Soft(DistanceMatrix::from_counted(lower)?))
    }

    fn form(&self) -> &dyn Dissimilarity {
        match self {
            Self::Hard(codes) => codes,
            Self::Soft(matrix) => matrix,
        }
    }
}

impl Dissimilarity for LambdaDistances {
    fn len(&self) -> usize {
        self.form().len()
    }

    fn get(&self, i: usize, j: usize) -> f64 {
        self.form().get(i, j)
    }

    fn bounds(&self) -> (f64, f64) {
        self.form().bounds()
    }

    fn is_validated(&self) -> bool {
        self.form().is_validated()
    }

    fn fill(&self, first: usize, width: usize, out: &mut [f64], simd: SimdLevel) {
        self.form().fill(first, width, out, simd);
    }

    fn fill_panel(&self, rows: &[usize], panel: usize, out: &mut [[f64; PANEL]], simd: SimdLevel) {
        self.form().fill_panel(rows, panel, out, simd);
    }
}
