//! What can go wrong in this layer.

use lamph_runtime::Halt;

use crate::image::{Image, tuple};

/// An input that this crate refuses, or a computation that was halted. Indices count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names of the fields say what they are")]
pub enum Error {
    /// The number of neighbours is 0.
    #[error("k = 0, but k must be at least 1")]
    NoNeighbours,
    /// There are not so many neighbours.
    #[error(
        "k = {k} is too large for {n} points; choose k from 1 to {max}, or give a mass instead"
    )]
    TooManyNeighbours { k: usize, n: usize, max: usize },
    /// A point has fewer than `k` neighbours at a finite distance.
    #[error(
        "point {point} has too few finite distances for k = {k}; lower k, or fill in the missing distances"
    )]
    TooFewDistances { point: usize, k: usize },
    /// The threshold is NaN, or below 0 and every vertex.
    #[error("the threshold {0} leaves nothing; give a number of at least 0, or none")]
    Threshold(f64),
    /// The threshold is beyond all that the filtration can give, so it was probably meant as a length.
    #[error(
        "the threshold {threshold} is beyond this filtration's values, which end at {ceiling} and are not lengths; give one up to {ceiling}, or none"
    )]
    ThresholdUnits { threshold: f64, ceiling: f64 },
    /// The vertex values are not one for each vertex.
    #[error("there are {len} vertex values for {n} vertices; give one for each")]
    VertexCount { len: usize, n: usize },
    /// A vertex value is NaN or infinite.
    #[error("vertex {vertex} has the value {value}; give a finite one")]
    VertexValue { vertex: usize, value: f64 },
    /// A weighting was applied to vertices that had been given values.
    #[error(
        "{weighting} sets the vertex values itself, and would discard those given; leave them out, or apply them afterwards with with_delays"
    )]
    VerticesBeforeWeighting { weighting: &'static str },
    /// An edge would enter before one of its ends.
    #[error(
        "edge ({a},{b}) has the value {value}, before its vertex at {vertex_value}; no edge may precede its vertices, which are at 0 unless given, so give no negative distances, or lower vertex values"
    )]
    EdgeBeforeVertex { a: usize, b: usize, value: f64, vertex_value: f64 },
    /// An edge names a vertex that does not exist.
    #[error(
        "edge {index}, ({a},{b}), names a vertex that is not among the {n}; count vertices from 0, or raise their number"
    )]
    EdgeOutOfRange { index: usize, a: usize, b: usize, n: usize },
    /// An edge joins a vertex to itself, at another value than its own.
    #[error(
        "edge {index} joins vertex {vertex} to itself at {value}; remove it, and pass vertex values separately"
    )]
    SelfLoop { index: usize, vertex: usize, value: f64 },
    /// The value of an edge is NaN.
    #[error(
        "edge {index}, ({a},{b}), has the value NaN; use inf for a missing edge, or leave it out"
    )]
    NanEdge { index: usize, a: usize, b: usize },
    /// An edge is listed with two values.
    #[error("edge ({a},{b}) is given twice with different values, {first} and {second}; keep one")]
    ConflictingEdge { a: usize, b: usize, first: f64, second: f64 },
    /// An image has no axes, or more than three.
    #[error("the image has the shape {}; give one with 1 to 3 axes", tuple(shape))]
    ImageAxes { shape: Vec<usize> },
    /// An image has no pixels, or more than [`Image::MAX_LEN`].
    #[error(
        "the image has the shape {}; give one with from 1 to {} pixels",
        tuple(shape),
        Image::MAX_LEN
    )]
    ImageSize { shape: Vec<usize> },
    /// The values do not fill the shape of the image.
    #[error(
        "there are {len} values for an image of shape {}; give one for each pixel",
        tuple(shape)
    )]
    ImageShape { shape: Vec<usize>, len: usize },
    /// A pixel is NaN.
    #[error(
        "pixel {} is NaN; fill it in, or mask it with inf (-inf for superlevel sets)",
        tuple(position)
    )]
    NanPixel { position: Vec<usize> },
    /// A string names none of the choices for a setting.
    #[error("{setting} = {name:?} is unknown; choose {}", choices.join(" or "))]
    UnknownName { setting: &'static str, name: String, choices: Vec<&'static str> },
    /// A complex has no simplices.
    #[error("there are no simplices; give at least one vertex")]
    NoSimplices,
    /// A complex has more simplices than 32 bits can count.
    #[error("{0} simplices are more than the limit of 2^32 - 2; use a smaller complex")]
    TooManySimplices(usize),
    /// A simplex has no vertices, or more than any complex can hold the faces of.
    #[error(
        "simplex {index} has {vertices} vertices; give each from 1 to {}",
        crate::SimplicialComplex::MAX_VERTICES
    )]
    SimplexSize { index: usize, vertices: usize },
    /// A simplex has one vertex twice.
    #[error("the simplex {simplex:?} repeats a vertex; give each once")]
    RepeatedVertex { simplex: Vec<usize> },
    /// The value of a simplex is NaN or infinite.
    #[error("the simplex {simplex:?} has the value {value}; give a finite one, or leave it out")]
    SimplexValue { simplex: Vec<usize>, value: f64 },
    /// A simplex is listed with two values.
    #[error("the simplex {simplex:?} has the values {} and {}; give it one", values[0], values[1])]
    ConflictingSimplex { simplex: Vec<usize>, values: [f64; 2] },
    /// A face of a simplex is not listed.
    #[error(
        "the simplex {simplex:?} lacks its face {face:?}; list every face, down to the vertices"
    )]
    MissingFace { simplex: Vec<usize>, face: Vec<usize> },
    /// A face enters after its simplex.
    #[error(
        "the simplex {simplex:?} enters at {value}, before its face {face:?} at {later}; give it at least the value of each face"
    )]
    LateFace { simplex: Vec<usize>, value: f64, face: Vec<usize>, later: f64 },
    /// The settings or input of a kernel were refused.
    #[error(transparent)]
    Kernel(lamph_kernels::Error),
    /// The points or the dissimilarity were refused.
    #[error(transparent)]
    Geometry(lamph_geometry::Error),
    /// The work was cancelled, or ran out of memory.
    #[error(transparent)]
    Halt(#[from] Halt),
}

impl Error {
    /// The ascending vertices of the simplex at fault, if the error is about one.
    pub fn simplex(&self) -> Option<&[usize]> {
        match self {
            Self::RepeatedVertex { simplex }
            | Self::SimplexValue { simplex, .. }
            | Self::ConflictingSimplex { simplex, .. }
            | Self::MissingFace { simplex, .. }
            | Self::LateFace { simplex, .. } => Some(simplex),
            _ => None,
        }
    }
}

lamph_runtime::layer_error!(Error, Geometry(lamph_geometry::Error) {}, Kernel(lamph_kernels::Error) { Geometry });
