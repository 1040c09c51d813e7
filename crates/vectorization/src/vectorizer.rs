//! A fitted summary.

use lamph_persistence::Bar;
use lamph_runtime::{BudgetVec, Context, Halt, Purpose, SimdLevel, dispatch, grain};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::bars::{clamped, clean};
use crate::error::Error;
use crate::fit::Extent;
use crate::kind::{Plan, SCRATCH, Scratch};
use crate::layout::Layout;
use crate::parameters::InfiniteBars;
use crate::summaries::{AnyPlan, Summary};

/// Room for `count` vectors.
pub(crate) fn zeros(
    features: usize,
    count: usize,
    context: &Context,
) -> Result<DMatrix<f64>, Halt> {
    const VECTORS: Purpose = Purpose {
        what: "the vectors",
        remedy: "lower `samples`, `layers` or `resolution`, or give fewer diagrams at a time",
    };
    let values = BudgetVec::zeroed(features.saturating_mul(count), VECTORS, context)?;
    Ok(DMatrix::from_vec(features, count, values.into_vec()))
}

/// A summary whose ranges and bandwidths are fixed, so that its vectors can be compared.
///
/// It is saved as its [`settings`](Self::settings), which are validated again on loading.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Summary", into = "Summary")]
pub struct Vectorizer {
    settings: Summary,
    plan: AnyPlan,
}

impl Vectorizer {
    /// Takes the settings that `summary` leaves open from the bars of `diagrams`.
    ///
    /// With no finite bar end to go by, ranges start at 0 and end at 1.
    ///
    /// ```
    /// use lamph_vectorization::persistence::Bar;
    /// use lamph_vectorization::{BettiCurve, Vectorizer};
    ///
    /// let diagrams = [vec![Bar::new(1.0, 3.0)], vec![Bar::new(2.0, 5.0)]];
    /// let vectorizer = Vectorizer::fit(BettiCurve::default(), &diagrams)?;
    /// assert_eq!(vectorizer.settings().parameters().range, Some([1.0, 5.0]));
    /// # Ok::<(), lamph_vectorization::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a setting is out of its range, or a bar has a NaN, dies before its birth, or has a finite
    /// end beyond [`MAX_VALUE`](crate::MAX_VALUE).
    pub fn fit<D: AsRef<[Bar]>>(
        summary: impl Into<Summary>,
        diagrams: &[D],
    ) -> Result<Self, Error> {
        let summary = summary.into();
        let mut diagrams = diagrams.iter().map(D::as_ref);
        let extent = Extent::of(&mut diagrams, summary.infinite(), SimdLevel::default())?;
        summary.filled_in(&extent).try_into()
    }

    /// The settings, none of which is `None`.
    pub fn settings(&self) -> Summary {
        self.settings
    }

    /// The shape and axes of the vectors.
    pub fn layout(&self) -> Layout<'_> {
        self.plan.layout()
    }

    /// The length of the vectors.
    pub fn features(&self) -> usize {
        self.layout().features()
    }

    /// A name for each entry, with indices from 0: `betti_7`, `landscape_0_7` (layer, sample),
    /// `silhouette_7`, `entropy`, `image_3_7` and `histogram_3_7` (row, column), and
    /// `histogram_diagonal`.
    pub fn feature_names(&self) -> impl ExactSizeIterator<Item = String> {
        let name = self.settings.name();
        (0..self.features()).map(move |entry| format!("{name}{}", self.plan.suffix(entry)))
    }

    /// The vector of one diagram.
    ///
    /// ```
    /// use lamph_vectorization::persistence::Bar;
    /// use lamph_vectorization::{BettiCurve, Vectorizer};
    ///
    /// let bars = [Bar::new(0.0, 2.0), Bar::new(1.0, 3.0)];
    /// let vectorizer = Vectorizer::fit(BettiCurve { samples: 4, range: None }, &[bars])?;
    /// assert_eq!(vectorizer.apply(&bars)?.as_slice(), [1.0, 2.0, 1.0, 0.0]);
    /// # Ok::<(), lamph_vectorization::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As [`transform`](Self::transform).
    pub fn apply(&self, bars: &[Bar]) -> Result<DVector<f64>, Error> {
        let matrix = self.transform(&[bars], &Context::default())?;
        Ok(DVector::from_vec(matrix.data.into()))
    }

    /// The vectors of `diagrams` as the columns of a matrix, computed in parallel.
    ///
    /// The matrix's storage is also a row-major table with one row for each diagram.
    ///
    /// # Errors
    ///
    /// The first bar that [`fit`](Self::fit) would refuse, or [`Error::Halt`].
    pub fn transform<D: AsRef<[Bar]>>(
        &self,
        diagrams: &[D],
        context: &Context,
    ) -> Result<DMatrix<f64>, Error> {
        let mut vectors = zeros(self.features(), diagrams.len(), context)?;
        self.transform_into(diagrams, vectors.as_mut_slice(), context)?;
        Ok(vectors)
    }

    /// As [`transform`](Self::transform), overwriting `vectors` with one vector after another.
    ///
    /// # Errors
    ///
    /// Also [`Error::OutputLength`], unless `vectors` has exactly the room for them.
    pub fn transform_into<D: AsRef<[Bar]>>(
        &self,
        diagrams: &[D],
        vectors: &mut [f64],
        context: &Context,
    ) -> Result<(), Error> {
        self.write(&diagrams.iter().map(D::as_ref).collect::<Vec<_>>(), vectors, context)
    }

    fn write(
        &self,
        diagrams: &[&[Bar]],
        vectors: &mut [f64],
        context: &Context,
    ) -> Result<(), Error> {
        let features = self.features();
        let needed = features.saturating_mul(diagrams.len());
        if vectors.len() != needed {
            return Err(Error::OutputLength { found: vectors.len(), needed });
        }
        let stage = context.stage("vectorizing", diagrams.len());
        let limits = match self.settings.infinite() {
            InfiniteBars::Clamp => Some(self.plan.limits()),
            InfiniteBars::Drop => None,
        };
        let replace = |bar| clamped(bar, limits?);
        let workspace = || (BudgetVec::new(SCRATCH, context), Scratch::new(context));
        let first_failure = (vectors.par_chunks_exact_mut(features).enumerate())
            .with_min_len(grain(nanoseconds(diagrams, features)))
            .map_init(workspace, |(kept, scratch), (index, vector)| {
                dispatch!(context.simd(), simd => {
                    let bars = clean(simd, diagrams[index], index, replace, kept)?;
                    self.plan.write(simd, bars, scratch, vector, context).map_err(Error::Halt)
                })?;
                Ok(stage.advance(1)?)
            })
            .find_first(Result::is_err);
        first_failure.unwrap_or(Ok(()))
    }
}

/// Roughly how long one of `diagrams` takes: each bar is checked, and may touch every entry.
fn nanoseconds(diagrams: &[&[Bar]], features: usize) -> usize {
    const CHECKING_A_BAR: usize = 2;
    const ENTRIES_IN_A_NANOSECOND: usize = 16;
    let bars: usize = diagrams.iter().map(|bars| bars.len()).sum();
    let bars_each = 1 + bars / diagrams.len().max(1);
    bars_each.saturating_mul(CHECKING_A_BAR + features / ENTRIES_IN_A_NANOSECOND)
}

/// The vectorizer with these settings, of which none may be `None`.
impl TryFrom<Summary> for Vectorizer {
    type Error = Error;

    fn try_from(settings: Summary) -> Result<Self, Error> {
        Ok(Self { settings, plan: settings.plan()? })
    }
}

impl From<Vectorizer> for Summary {
    fn from(vectorizer: Vectorizer) -> Self {
        vectorizer.settings
    }
}
