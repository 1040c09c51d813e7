//! Persistence diagrams, and the algorithms that compute them: the fourth layer of lamph.
//!
//! A [`Diagram`] lists, for each dimension, the [`Bar`]s of a filtration: the values between which
//! a component, loop or void exists. When components merge the younger dies. Bars of length zero are
//! dropped, and a class that never dies has the death `inf`, also under a threshold. Results are
//! exact in `f64`, and the same on every CPU and at every thread count.
//!
//! [`diagram()`] takes a flag filtration, in any dimension and over any prime [`Field`], and
//! [`image_diagram`] an image. [`alpha_diagram`] and [`PlanarRips`] take millions of points in few
//! dimensions. [`complex_diagram`] takes a list of simplices, and a [`Complex`] lists any cells.
//! [`generators`] also says which vertices and edges each bar of a flag filtration comes from.
//!
//! ```
//! use lamph_persistence::filtrations::{EdgeValues, Filtration};
//! use lamph_persistence::geometry::{Context, PointCloud};
//! use lamph_persistence::{Bar, Field, diagram};
//!
//! let context = Context::default();
//! let corners = PointCloud::from_rows([[0.0, 0.0], [3.0, 0.0], [3.0, 4.0], [0.0, 4.0]])?;
//! let rips = Filtration::new(EdgeValues::new(corners), None, &context)?;
//!
//! // The loop closes with the longer sides, and the diagonals fill it.
//! assert_eq!(diagram(&rips, 1, Field::default(), &context)?[1], [Bar::new(4.0, 5.0)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alpha;
mod complex;
mod cubical;
mod diagram;
mod error;
mod field;
mod flag;
mod generator;
mod ones;
mod paths;
mod plane;
mod reduction;
mod union_find;

// The types of the interface come with it, so that this crate is all that a user must depend on.
pub use lamph_filtrations as filtrations;
pub use lamph_geometry as geometry;
pub use lamph_runtime::{Context, Halt, MayHalt};

pub use alpha::{alpha_diagram, alpha_generators};
pub use complex::Complex;
pub use cubical::image_diagram;
pub use diagram::{Bar, BarFault, Diagram};
pub use error::Error;
pub use field::Field;
pub use flag::{diagram, generators};
pub use generator::Generator;
pub use plane::PlanarRips;
pub use reduction::complex_diagram;

// Machinery for the layers above. It may change in any release.
#[doc(hidden)]
pub use {flag::FlagLoops, plane::planar_loops};

/// The highest homology dimension that can be asked for.
pub const MAX_DIM: usize = 62;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
