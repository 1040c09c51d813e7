//! From an input to a persistence diagram that knows how it was made.
//!
//! A job is described once, by [`Settings`]. [`compute`] applies them to any [`Input`]: points, a
//! matrix, a graph, an image or a complex. [`batch`] does many jobs in parallel.
//!
//! The result, [`Computed`], carries its [`Provenance`]. A [`Comparison`] or a [`Model`] uses that to
//! refuse what would give a meaningless number, such as Λ against Rips, or a dimension that was
//! never computed.
//!
//! ```
//! use lamph_pipeline::geometry::PointCloud;
//! use lamph_pipeline::metrics::Metric;
//! use lamph_pipeline::{Comparison, Context, Filter, Settings, compute};
//!
//! let context = Context::default();
//! let corners = PointCloud::from_rows([[0.0, 0.0], [3.0, 0.0], [3.0, 4.0], [0.0, 4.0]])?;
//! let rips = compute(&corners, &Filter::Rips.into(), &context)?;
//! let lambda = compute(&corners, &Settings::default(), &context)?;
//! assert_eq!(rips.diagram[1][0].death, 5.0);
//!
//! let twins = [rips.clone(), rips.clone()];
//! let bars = Comparison::default().bars(&twins)?;
//! assert_eq!(Metric::default().pairwise(&bars, &context)?[(0, 1)], 0.0);
//! assert!(Comparison::default().bars(&[rips, lambda]).is_err());
//! # Ok::<(), lamph_pipeline::Error>(())
//! ```

// A new filtration or input must be placed by hand wherever they are told apart.
#![warn(clippy::wildcard_enum_match_arm)]

mod batch;
mod comparison;
mod compute;
mod computed;
mod error;
mod filter;
mod flag;
mod input;
mod model;
mod neighbours;
mod parameters;
mod provenance;
mod recall;
mod settings;
mod stored;
mod subsample;
mod triangulated;
mod two_parameter;
mod unfit;
mod values;

// The types of the interface come with it, so that this crate is all that a user must depend on.
pub use lamph_filtrations as filtrations;
pub use lamph_geometry as geometry;
pub use lamph_kernels as kernels;
pub use lamph_metrics as metrics;
pub use lamph_persistence as persistence;
pub use lamph_runtime::{Context, Halt, MayHalt};
pub use lamph_vectorization as vectorization;

pub use batch::batch;
pub use comparison::Comparison;
pub use compute::{compute, diagram, diagram_from_image};
pub use computed::Computed;
pub use error::Error;
pub use filter::Filter;
pub use flag::Flag;
pub use input::{Input, InputKind};
pub use model::{Model, ModelPart};
pub use neighbours::Neighbours;
pub use parameters::Parameters;
pub use provenance::{Difference, Provenance};
pub use recall::{RecallCurves, compare_summaries};
pub use settings::{Options, Settings};
#[doc(hidden)]
pub use subsample::random_rows;
pub use two_parameter::CodensityLandscape;
pub use unfit::Unfit;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
