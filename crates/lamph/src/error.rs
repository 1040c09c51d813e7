//! What can go wrong anywhere in the pipeline.

use lamph_runtime::Halt;

/// An input that lamph refuses, or a computation that was halted.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum Error {
    #[error("mass = {0} is not a share of the points; give one above 0 and up to 1, or give k")]
    Mass(f64),
    #[error("the {0} filtration sets the vertex values itself; leave out either it or them")]
    VerticesWithFilter(&'static str),
    #[error("an image is filtered by its own values; leave out the {0} filtration")]
    ImageWithFilter(&'static str),
    #[error("the threshold is NaN; give a number, or none")]
    NanThreshold,
    #[error("level = {0} is not a probability; give one between 0 and 1, such as 0.05")]
    Level(f64),
    #[error(transparent)]
    Geometry(lamph_geometry::Error),
    #[error(transparent)]
    Kernel(lamph_kernels::Error),
    #[error(transparent)]
    Filtration(lamph_filtrations::Error),
    #[error(transparent)]
    Persistence(lamph_persistence::Error),
    #[error(transparent)]
    Vectorization(lamph_vectorization::Error),
    #[error(transparent)]
    Metrics(lamph_metrics::Error),
    #[error(transparent)]
    Halt(#[from] Halt),
}

lamph_runtime::layer_error!(
    Error,
    Geometry(lamph_geometry::Error) {},
    Kernel(lamph_kernels::Error) { Geometry },
    Filtration(lamph_filtrations::Error) { Geometry, Kernel },
    Persistence(lamph_persistence::Error) { Filtration },
    Vectorization(lamph_vectorization::Error) { Filtration, Persistence },
    Metrics(lamph_metrics::Error) {},
);
