//! Filtrations of point clouds, matrices and graphs: the third layer of lamph.
//!
//! A flag [`Filtration`] is decided by a value for each vertex and edge. [`EdgeValues`] holds the
//! rule for them, where ℓ is Euclidean distance or any other dissimilarity:
//!
//! | Filtration | Vertex | Edge | Made by |
//! |---|---|---|---|
//! | Rips | 0 | ℓ | [`EdgeValues::new`] |
//! | Λ | 0 | 1 − κ̂(x, y) | [`EdgeValues::lambda`] |
//! | DTM | 2f | max(2f(x), 2f(y), ℓ + f(x) + f(y)) | [`EdgeValues::with_dtm`] |
//! | Λ-DTM | as DTM, with 1 − κ̂ for ℓ | likewise | `lambda`, then `with_dtm` |
//! | CkNN | 0 | ℓ / √(r(x) r(y)) | [`EdgeValues::with_cknn`] |
//! | Gaussian | 0 | 1 − exp(−ℓ²/2σ²) | [`EdgeValues::with_gaussian`] |
//!
//! DTM follows the conventions of GUDHI, and CkNN is that of Berry and Sauer. Values are exact in
//! `f64`, thresholds are inclusive, and an infinite value is a missing edge. An [`Image`] filters
//! a cubical complex instead, and a [`Bifiltration`] has a second parameter. A graph comes in as an
//! [`EdgeList`], or from [`petgraph`] through [`Filtration::from_graph`]. A [`SimplicialComplex`] lists
//! every simplex, as that of the [alpha filtration](SimplicialComplex::alpha) does.
//!
//! ```
//! use lamph_filtrations::{EdgeValues, Filtration};
//! use lamph_filtrations::geometry::{Context, PointCloud};
//!
//! let context = Context::default();
//! let points = PointCloud::from_rows([[0.0], [1.0], [5.0]])?;
//! let values = EdgeValues::new(points).with_cknn(1, &context)?;
//! let filtration = Filtration::new(values, Some(2.0), &context)?;
//!
//! // The third point is four times as far from the second, but its own scale is 4.
//! let edges = filtration.edges(&context)?;
//! assert_eq!(edges.iter().map(|edge| edge.value).collect::<Vec<_>>(), [1.0, 2.0]);
//! # Ok::<(), lamph_filtrations::Error>(())
//! ```

mod bifiltration;
mod choices;
mod convert;
mod edge;
mod error;
mod filtration;
mod function;
mod graph;
mod image;
mod keys;
mod measured;
mod scales;
mod selection;
mod simplicial;
mod table;
mod values;
mod vertices;
mod weighting;

// The types of the interface come with it, so that this crate is all that a user must depend on.
pub use lamph_geometry as geometry;
pub use lamph_kernels as kernels;
pub use lamph_runtime::{Context, Halt, MayHalt};
pub use petgraph;

pub use bifiltration::Bifiltration;
pub use choices::{LevelSets, Pixels};
pub use edge::Edge;
pub use error::Error;
pub use filtration::Filtration;
pub use function::FilterFunction;
pub use graph::EdgeList;
pub use image::Image;
pub use simplicial::SimplicialComplex;
pub use values::EdgeValues;

// Machinery for the layer above. It may change in any release.
#[doc(hidden)]
pub use {filtration::Storage, table::Table, weighting::dtm};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
