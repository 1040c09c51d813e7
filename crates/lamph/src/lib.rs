//! Persistent homology that withstands noise and uneven density.
//!
//! [`diagram`] takes points to a persistence diagram in one call, by the Λ-filter unless the
//! [`Options`] name another [`Filter`]. Each step on the way is a crate of its own, re-exported here:
//! [`geometry`], [`kernels`], [`filtrations`] and [`persistence`], and then those that summarize and
//! compare diagrams.
//!
//! ```
//! use lamph::{Context, Options, PointCloud};
//!
//! // Two rings, one a tenth the size of the other.
//! let ring = |x: f64, radius: f64| {
//!     let angles = (0..100).map(|i| f64::from(i) * std::f64::consts::TAU / 100.0);
//!     angles.map(move |angle| [x + radius * angle.cos(), radius * angle.sin()])
//! };
//! let points = PointCloud::from_rows(ring(0.0, 10.0).chain(ring(15.0, 1.0)))?;
//!
//! let diagram = lamph::diagram(&points, &Options::default(), &Context::default())?;
//! assert_eq!(diagram[1].iter().filter(|bar| bar.persistence() > 0.5).count(), 2);
//! # Ok::<(), lamph::Error>(())
//! ```

mod error;
mod filter;
mod image;
mod landmarks;
mod loops;
mod pipeline;
mod recall;

pub use lamph_filtrations as filtrations;
pub use lamph_geometry as geometry;
pub use lamph_kernels as kernels;
pub use lamph_metrics as metrics;
pub use lamph_persistence as persistence;
pub use lamph_vectorization as vectorization;

pub use error::Error;
pub use filter::{Filter, Neighbours};
pub use filtrations::{EdgeList, Image};
pub use geometry::{DistanceMatrix, PointCloud};
pub use image::diagram_from_image;
pub use kernels::Lambda;
pub use lamph_runtime as runtime;
pub use lamph_runtime::{Context, Halt, MayHalt};
pub use landmarks::Landmarks;
pub use loops::{Loop, LoopOptions, Loops, loops};
pub use persistence::{Bar, Diagram, Generator};
pub use pipeline::{
    Input, Options, batch, diagram, diagram_from_edges, diagram_from_matrix, diagrams,
};
pub use recall::{RecallCurves, compare_summaries};
