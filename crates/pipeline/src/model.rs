//! A summary fitted to diagrams, which remembers how they were made.

use lamph_persistence::Bar;
use lamph_runtime::Context;
use lamph_vectorization::{Summary, Vectorizer};
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::{Comparison, Computed, Error, Provenance};

/// A summary fitted to some dimensions of some diagrams. It refuses diagrams that were made otherwise.
///
/// ```
/// use lamph_pipeline::geometry::PointCloud;
/// use lamph_pipeline::vectorization::Landscape;
/// use lamph_pipeline::{Comparison, Context, Filter, Model, Settings, compute};
///
/// let context = Context::default();
/// let corners = PointCloud::from_rows([[0.0, 0.0], [3.0, 0.0], [3.0, 4.0], [0.0, 4.0]])?;
/// let rips = [compute(&corners, &Filter::Rips.into(), &context)?];
/// let model = Model::fit(Landscape::default(), &rips, &Comparison::default())?;
/// assert_eq!(model.transform(&rips, false, &context)?[0].shape(), (500, 1));
///
/// let lambda = [compute(&corners, &Settings::default(), &context)?];
/// assert!(model.transform(&lambda, false, &context).is_err());
/// # Ok::<(), lamph_pipeline::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Model {
    /// A part for each dimension. Their features follow one another.
    #[serde(rename = "model")]
    pub parts: Vec<ModelPart>,
    /// Records that stand for all the diagrams that it was fitted on. It is empty if they had none,
    /// or were allowed to be mixed.
    #[serde(default)]
    pub fitted_on: Vec<Provenance>,
}

/// What a [`Model`] does with one dimension.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ModelPart {
    /// The homology dimension.
    pub dim: usize,
    /// The summary, with its ranges fixed.
    pub summary: Vectorizer,
}

fn bars(diagrams: &[Computed], dim: usize) -> Vec<&[Bar]> {
    diagrams.iter().map(|one| &one.diagram[dim]).collect()
}

impl Model {
    /// Fits `summary` to each dimension of the comparison.
    ///
    /// # Errors
    ///
    /// If the comparison refuses the diagrams, or a setting of the summary is out of range.
    pub fn fit(
        summary: impl Into<Summary>,
        diagrams: &[Computed],
        comparison: &Comparison,
    ) -> Result<Self, Error> {
        let summary = summary.into();
        let fitted_on = comparison.check(&Vec::from_iter(diagrams), &[])?;
        let fit = |&dim: &usize| {
            Ok(ModelPart { dim, summary: Vectorizer::fit(summary, &bars(diagrams, dim))? })
        };
        Ok(Self {
            parts: comparison.dims.iter().map(fit).collect::<Result<_, Error>>()?,
            fitted_on,
        })
    }

    /// For each part, the vectors of `diagrams` as the columns of a matrix.
    ///
    /// # Errors
    ///
    /// If a diagram lacks a dimension; if it is unlike those of the fit, unless `allow_mixed`; or if
    /// the work is halted.
    pub fn transform(
        &self,
        diagrams: &[Computed],
        allow_mixed: bool,
        context: &Context,
    ) -> Result<Vec<DMatrix<f64>>, Error> {
        let comparison = Comparison { dims: self.dims(), allow_mixed };
        comparison.check(&Vec::from_iter(diagrams), &self.fitted_on)?;
        let apply = |part: &ModelPart| part.summary.transform(&bars(diagrams, part.dim), context);
        Ok(self.parts.iter().map(apply).collect::<Result<_, _>>()?)
    }

    /// The dimension of each part.
    pub fn dims(&self) -> Vec<usize> {
        self.parts.iter().map(|part| part.dim).collect()
    }

    /// A name for each feature, such as `h1_betti_7`.
    pub fn feature_names(&self) -> impl Iterator<Item = String> {
        self.parts.iter().flat_map(|ModelPart { dim, summary }| {
            summary.feature_names().map(move |name| format!("h{dim}_{name}"))
        })
    }
}
