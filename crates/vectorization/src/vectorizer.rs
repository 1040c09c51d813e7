//! A fitted summary.

use lamph_persistence::Bar;
use lamph_runtime::{BudgetVec, Context, Halt, Purpose, dispatch, grain};
use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::fit::Extent;
use crate::plan::{Plan, Scratch};
use crate::{Error, Layout, Summary};

/// Room for `count` vectors.
pub(crate) fn zeros(
    features: usize,
    count: usize,
    context: &Context,
) -> Result<DMatrix<f64>, Halt> {
    const VECTORS: Purpose = Purpose {
        what: "the vectors",
        remedy: "use fewer samples or pixels, or fewer diagrams at a time",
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
    plan: Plan,
}

impl Vectorizer {
    /// Takes the settings that `summary` leaves open from the bars of `diagrams`.
    ///
    /// With no finite bar end to go by, ranges start at 0 and end at 1.
    pub fn fit<D: AsRef<[Bar]>>(
        summary: impl Into<Summary>,
        diagrams: &[D],
    ) -> Result<Self, Error> {
        let mut settings = summary.into();
        Extent::of(&mut diagrams.iter().map(D::as_ref), settings.infinite())?
            .fill_in(&mut settings);
        settings.try_into()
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
        let cell = |kind, entry, width| format!("{kind}_{}_{}", entry / width, entry % width);
        (0..self.features()).map(move |entry| match &self.plan {
            Plan::BettiCurve(_) => format!("betti_{entry}"),
            Plan::Landscape { grid, .. } => cell("landscape", entry, grid.values().len()),
            Plan::Silhouette { .. } => format!("silhouette_{entry}"),
            Plan::Entropy { .. } => "entropy".into(),
            Plan::Image(canvas) => cell("image", entry, canvas.birth.count()),
            Plan::Histogram(grid) if entry == grid.diagonal() => "histogram_diagonal".into(),
            Plan::Histogram(grid) => cell("histogram", entry, grid.birth().count()),
        })
    }

    /// The vector of one diagram.
    pub fn apply(&self, bars: &[Bar]) -> Result<DVector<f64>, Error> {
        let matrix = self.transform(&[bars], &Context::default())?;
        Ok(DVector::from_vec(matrix.data.into()))
    }

    /// The vectors of `diagrams` as the columns of a matrix, computed in parallel.
    ///
    /// The matrix's storage is also a row-major table with one row for each diagram.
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
        let bars: usize = diagrams.iter().map(|bars| bars.len()).sum();
        let nanoseconds = (1 + bars / diagrams.len().max(1)).saturating_mul(2 + features / 16);
        let stage = context.stage("vectorizing", diagrams.len());
        let infinite = self.settings.infinite();
        let first_failure = (vectors.par_chunks_exact_mut(features).enumerate())
            .with_min_len(grain(nanoseconds))
            .map_init(Scratch::default, |scratch, (index, vector)| {
                let diagram = (index, diagrams[index]);
                dispatch!(context.simd(), simd => {
                    self.plan.write(simd, diagram, infinite, scratch, vector, context)
                })?;
                Ok(stage.advance(1)?)
            })
            .find_first(Result::is_err);
        first_failure.unwrap_or(Ok(()))
    }
}

/// The vectorizer with these settings, of which none may be `None`.
impl TryFrom<Summary> for Vectorizer {
    type Error = Error;

    fn try_from(settings: Summary) -> Result<Self, Error> {
        Ok(Self { settings, plan: Plan::new(settings)? })
    }
}

impl From<Vectorizer> for Summary {
    fn from(vectorizer: Vectorizer) -> Self {
        vectorizer.settings
    }
}
