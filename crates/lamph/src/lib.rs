//! Persistent homology that withstands noise and uneven density.
//!
//! [`compute`] takes points, a matrix, a graph or an image to a persistence diagram that knows how it
//! was made. Points get the Λ-filter, unless the [`Settings`] name another [`Filter`]. [`diagram`]
//! gives the bars alone, and [`loops`] says which loops are real.
//!
//! This crate only gathers the others. Each step on the way can be used alone: [`geometry`],
//! [`kernels`], [`filtrations`] and [`persistence`], and then [`vectorization`] and [`metrics`].
//!
//! ```
//! use lamph::{Context, PointCloud, Settings};
//!
//! // Two rings, one a tenth the size of the other.
//! let ring = |x: f64, radius: f64| {
//!     let angles = (0..100).map(|i| f64::from(i) * std::f64::consts::TAU / 100.0);
//!     angles.map(move |angle| [x + radius * angle.cos(), radius * angle.sin()])
//! };
//! let points = PointCloud::from_rows(ring(0.0, 10.0).chain(ring(15.0, 1.0)))?;
//!
//! let diagram = lamph::diagram(&points, &Settings::default(), &Context::default())?;
//! assert_eq!(diagram[1].iter().filter(|bar| bar.persistence() > 0.5).count(), 2);
//! # Ok::<(), lamph::Error>(())
//! ```

pub use lamph_filtrations as filtrations;
pub use lamph_geometry as geometry;
pub use lamph_kernels as kernels;
pub use lamph_metrics as metrics;
pub use lamph_persistence as persistence;
pub use lamph_runtime as runtime;
pub use lamph_vectorization as vectorization;

pub use filtrations::{EdgeList, Image, SimplicialComplex};
pub use geometry::{DistanceMatrix, PointCloud};
pub use kernels::Lambda;
pub use lamph_pipeline::{
    CodensityLandscape, Comparison, Computed, Difference, Error, Filter, Flag, Input, InputKind,
    Model, ModelPart, Neighbours, Options, Parameters, Provenance, RecallCurves, Settings, batch,
    compare_summaries, compute, diagram, diagram_from_image,
};
pub use lamph_statistics::{
    self as statistics, CompareOptions, Loop, LoopOptions, Loops, Sample, Verdict, compare,
    compare_diagrams, count_inside, loops, loops_among, loops_from_matrix,
};
pub use persistence::{Bar, Diagram, Generator};
pub use runtime::{Context, Halt, MayHalt};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
