//! What a diagram is computed from.

use std::fmt;
use std::sync::Arc;

use lamph_filtrations::{EdgeList, Image, SimplicialComplex};
use lamph_geometry::{Dissimilarity, DistanceMatrix, PointCloud};
use lamph_persistence::Complex;
use serde::{Deserialize, Serialize};

/// What a diagram is computed from. Each of these types converts into it.
#[derive(Clone)]
#[non_exhaustive]
pub enum Input<'a> {
    /// Points in Euclidean space.
    Points(PointCloud),
    /// Points in any other metric, whose distances are computed on demand and never all stored.
    Dissimilarity(Arc<dyn Dissimilarity>),
    /// A matrix, and perhaps the values of its vertices, which are otherwise 0.
    Matrix(DistanceMatrix, Option<Vec<f64>>),
    /// A graph.
    Edges(EdgeList),
    /// A signal, picture or volume.
    Image(Image<'a>),
    /// A complex whose cells are all listed.
    Complex(&'a Complex),
    /// A complex whose simplices are all listed.
    Simplices(&'a SimplicialComplex),
}

/// The variants of [`Input`], without their data.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum InputKind {
    /// [`Input::Points`].
    Points,
    /// [`Input::Dissimilarity`].
    Dissimilarity,
    /// [`Input::Matrix`]. Files of format version 1 give the layout that it was read from.
    #[serde(alias = "lower", alias = "upper", alias = "dipha", alias = "binary")]
    Matrix,
    /// [`Input::Edges`].
    Edges,
    /// [`Input::Image`].
    Image,
    /// [`Input::Complex`] and [`Input::Simplices`].
    Complex,
}

impl InputKind {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Points => "points",
            Self::Dissimilarity => "a dissimilarity",
            Self::Matrix => "a matrix",
            Self::Edges => "an edge list",
            Self::Image => "an image",
            Self::Complex => "a complex",
        }
    }

    /// Whether it gives lengths to pairs of vertices, as flag filtrations need.
    pub(crate) fn has_distances(self) -> bool {
        match self {
            Self::Points | Self::Dissimilarity | Self::Matrix | Self::Edges => true,
            Self::Image | Self::Complex => false,
        }
    }

    /// Whether it can be too large to store its distances, which is what landmarks are for.
    pub(crate) fn takes_landmarks(self) -> bool {
        match self {
            Self::Points | Self::Dissimilarity => true,
            Self::Matrix | Self::Edges | Self::Image | Self::Complex => false,
        }
    }
}

impl Input<'_> {
    /// Which variant this is.
    pub fn kind(&self) -> InputKind {
        match self {
            Self::Points(_) => InputKind::Points,
            Self::Dissimilarity(_) => InputKind::Dissimilarity,
            Self::Matrix(..) => InputKind::Matrix,
            Self::Edges(_) => InputKind::Edges,
            Self::Image(_) => InputKind::Image,
            Self::Complex(_) | Self::Simplices(_) => InputKind::Complex,
        }
    }

    /// The number of points, vertices, pixels or cells.
    pub fn size(&self) -> usize {
        match self {
            Self::Points(points) => points.len(),
            Self::Dissimilarity(distances) => distances.len(),
            Self::Matrix(matrix, _) => matrix.len(),
            Self::Edges(list) => list.vertices().len(),
            Self::Image(image) => image.values().len(),
            Self::Complex(complex) => complex.len(),
            Self::Simplices(complex) => complex.len(),
        }
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input").field("kind", &self.kind()).field("size", &self.size()).finish()
    }
}

impl From<PointCloud> for Input<'_> {
    fn from(points: PointCloud) -> Self {
        Self::Points(points)
    }
}

impl From<&PointCloud> for Input<'_> {
    fn from(points: &PointCloud) -> Self {
        Self::Points(points.clone())
    }
}

impl From<Arc<dyn Dissimilarity>> for Input<'_> {
    fn from(distances: Arc<dyn Dissimilarity>) -> Self {
        Self::Dissimilarity(distances)
    }
}

impl From<DistanceMatrix> for Input<'_> {
    fn from(matrix: DistanceMatrix) -> Self {
        Self::Matrix(matrix, None)
    }
}

impl From<&DistanceMatrix> for Input<'_> {
    fn from(matrix: &DistanceMatrix) -> Self {
        Self::Matrix(matrix.clone(), None)
    }
}

impl From<EdgeList> for Input<'_> {
    fn from(list: EdgeList) -> Self {
        Self::Edges(list)
    }
}

impl<'a> From<Image<'a>> for Input<'a> {
    fn from(image: Image<'a>) -> Self {
        Self::Image(image)
    }
}

impl<'a> From<&'a Complex> for Input<'a> {
    fn from(complex: &'a Complex) -> Self {
        Self::Complex(complex)
    }
}

impl<'a> From<&'a SimplicialComplex> for Input<'a> {
    fn from(complex: &'a SimplicialComplex) -> Self {
        Self::Simplices(complex)
    }
}
