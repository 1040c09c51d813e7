//! What can go wrong anywhere in the pipeline.

use lamph_runtime::Halt;

/// An input that lamph refuses, or a computation that was halted.
///
/// An error of a layer is wrapped once, whichever layers it has come through. Messages put the
/// names of settings in backticks, for front ends to spell in their own way.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each field is")]
pub enum Error {
    /// No filtration has this name.
    #[error("there is no filtration called {name:?}; choose from {choices}")]
    UnknownFilter { name: String, choices: String },
    /// A setting was given that would have no effect.
    #[error("`{setting}` does not apply to {subject}")]
    Unused { setting: &'static str, subject: String },
    /// The filtration is for another kind of input.
    #[error("the {filter} filtration does not apply to {input}; leave it out, or choose another")]
    Unsuited { filter: &'static str, input: &'static str },
    /// The filtration is not decided by the values of its edges.
    #[error("the {0} filtration is no flag complex, and gives no value to each pair; choose rips")]
    NoFlag(&'static str),
    /// The neighbours were given both as a number and as a share.
    #[error("k = {k} and mass = {mass} both set the neighbours; give one")]
    CountAndMass { k: usize, mass: f64 },
    /// The mass is not above 0 and up to 1.
    #[error("mass = {0} is not a share of the points; give one above 0 and up to 1, or give k")]
    Mass(f64),
    /// Vertex values were given to a filtration that has its own.
    #[error("the {0} filtration sets the vertex values itself; leave out either it or them")]
    VerticesWithFilter(&'static str),
    /// The threshold is NaN.
    #[error("the threshold NaN is not a number; give one, or none")]
    NanThreshold,
    /// The level of a test is not one at which it has been calibrated.
    #[error("`level` is {level}, but must be at least {least} and below 1, such as 0.05")]
    Level { level: f64, least: f64 },
    /// Chance is known only for distances that behave as lengths.
    #[error(
        "the distance from {} to {} is {direct}, but by way of {} only {detour}, and loops can be \
         judged only among lengths; if these are squares, or 1 − correlation, take their square roots",
        rows[0], rows[2], rows[1]
    )]
    NotLengths { rows: [usize; 3], direct: f64, detour: f64 },
    /// Nor is chance known where a pair has no distance.
    #[error(
        "the distance from {} to {} is infinite, and loops can be judged only among lengths; give \
         each connected part alone, with the lengths of its shortest paths",
        .0[0], .0[1]
    )]
    NoDistance([usize; 2]),
    /// Nor where distances are too coarse to show the density.
    #[error(
        "these distances count steps, as in a graph, which is too coarse to tell loops from chance; \
         give the lengths of the paths, or the points, or take the diagram"
    )]
    Steps,
    /// Two clouds that should lie among each other have different dimensions.
    #[error("the points have {points} coordinates and the others {others}; give both the same")]
    OtherDimension { points: usize, others: usize },
    /// Only an outline in the plane has an inside.
    #[error(
        "other points can be counted inside a loop only in the plane, and these points vary in {0} \
         coordinates; give two"
    )]
    NotPlanar(usize),
    /// One of several clouds is at fault.
    #[error("cloud {index}: {fault}")]
    Cloud { index: usize, fault: Box<Error> },
    /// No homology dimension was chosen.
    #[error("`dim` names no dimension; give one such as 1")]
    NoDimensions,
    /// A diagram was computed, but not up to this dimension.
    #[error(
        "{name} has no H{dim}, as it was computed up to H{max_dim}; compute it again with \
         `max_dim` {dim}, or choose a lower `dim`"
    )]
    NotComputed { name: String, dim: usize, max_dim: usize },
    /// A diagram has no record, and no bar to show that this dimension was computed.
    #[error(
        "{name} has no bar in H{dim}, and no record that H{dim} was computed; compute it again, \
         or if you know that it was, vouch for it with `assume_max_dim` {dim}"
    )]
    Unvouched { name: String, dim: usize },
    /// The diagrams come from elsewhere, and hold only dimensions above this one.
    #[error("{name} holds only dimensions above H{dim}; choose a higher `dim`")]
    Extract { name: String, dim: usize },
    /// The images have too few axes for any bar in this dimension.
    #[error(
        "{name} is of an image with {axes} {}, which can have no H{dim}; choose `dim` {}",
        if *axes == 1 { "axis" } else { "axes" },
        axes - 1
    )]
    AlwaysEmpty { name: String, axes: usize, dim: usize },
    /// Two diagrams, or a diagram and a model, were made in ways that cannot be compared.
    #[error(
        "{} has {} and {} has {}; compute them alike, or insist with `allow_mixed`",
        names[0], settings[0], names[1], settings[1]
    )]
    Unlike { names: [String; 2], settings: [String; 2] },
    /// No points would be left.
    #[error("`subsample` is 0; give the number of points to keep")]
    EmptySubsample,
    /// Groups cannot be compared as they are.
    #[error(transparent)]
    Unfit(#[from] crate::Unfit),
    /// From [`lamph_geometry`].
    #[error(transparent)]
    Geometry(lamph_geometry::Error),
    /// From [`lamph_kernels`].
    #[error(transparent)]
    Kernel(lamph_kernels::Error),
    /// From [`lamph_filtrations`].
    #[error(transparent)]
    Filtration(lamph_filtrations::Error),
    /// From [`lamph_persistence`].
    #[error(transparent)]
    Persistence(lamph_persistence::Error),
    /// From [`lamph_vectorization`].
    #[error(transparent)]
    Vectorization(lamph_vectorization::Error),
    /// From [`lamph_metrics`].
    #[error(transparent)]
    Metrics(lamph_metrics::Error),
    /// The work was cancelled, or ran out of memory.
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
