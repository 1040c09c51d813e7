//! Distances between persistence diagrams and between their summaries, and search by them.
//!
//! # Definitions
//!
//! A *matching* of two diagrams pairs some bars of one with bars of the other, and sends the rest
//! to the diagonal. A pair costs the [`Ground`] distance between its two (birth, death) points, L∞
//! by default, and a bar on its own costs its distance to the diagonal, (death − birth) / 2 in L∞.
//! The *p-Wasserstein distance* is the least p-norm of the costs over all matchings, and the
//! *bottleneck distance* is the least maximum. These are the conventions of GUDHI and Hera.
//!
//! Infinite bars are matched among themselves in the order of their finite ends, and unequal
//! numbers of them are infinitely far apart. Results are exact, up to rounding, unless a
//! [tolerance](Metric::with_tolerance) is set. They do not depend on the order of the bars or of
//! the arguments, nor on the number of threads.
//!
//! | To compare | Use |
//! |---|---|
//! | two diagrams | [`bottleneck`], [`wasserstein`], [`Metric::distance`], [`Metric::matching`] |
//! | collections | [`Metric::pairwise`], [`Metric::cross`], [`Metric::nearest`] |
//! | histograms, images | [`Transport`] |
//! | vectors | [`lp_distance`], [`lp_pairwise`], [`lp_cross`] |
//! | a summary's neighbours with the true ones | [`recall`], [`recall_curve`] |
//!
//! For a choice at run time, parse a [`Metric`] from its name and give it [`MetricParameters`].
//!
//! # Example
//!
//! ```
//! use lamph_metrics::persistence::Bar;
//! use lamph_metrics::{Context, Metric, bottleneck, wasserstein};
//!
//! let a = vec![Bar::new(0.0, 10.0), Bar::new(20.0, 22.0)];
//! let b = vec![Bar::new(3.0, 14.0)];
//! // The long bars are 4 apart, and the short one is 1 from the diagonal.
//! assert_eq!(bottleneck(&a, &b)?, 4.0);
//! assert_eq!(wasserstein(&a, &b, 1.0)?, 5.0);
//!
//! let collection = [vec![], b];
//! let found = Metric::wasserstein(1.0)?.nearest(&[a], &collection, 1, &Context::default())?;
//! assert_eq!((found[0][0].index, found[0][0].distance), (1, 5.0));
//! # Ok::<(), lamph_metrics::Error>(())
//! ```
//!
//! # References
//!
//! Fasy, Qin, Summa and Wenk, *Comparing Distance Metrics on Vectorized Persistence Summaries*
//! (NeurIPS 2020 workshop), for transport between histograms and for Recall@k. Their equation 1
//! charges a lone bar its whole length, twice the cost here.

mod assignment;
mod barcode;
mod bottleneck;
mod collection;
mod cost;
mod distance;
mod error;
mod flow;
mod grid;
mod ground;
mod lanes;
mod line;
mod matching;
mod matrix;
mod memory;
mod metric;
mod parameters;
mod problem;
mod recall;
mod screen;
mod search;
mod transport;
mod vectors;
mod wasserstein;

// The types of the interface come with it, so that this crate is all that a user must depend on.
pub use lamph_geometry as geometry;
pub use lamph_persistence as persistence;
pub use lamph_runtime::{Context, Halt, MayHalt, Progress, SimdLevel};
pub use lamph_vectorization as vectorization;
pub use nalgebra;

pub use collection::Barcodes;
pub use error::{Error, Operand};
pub use ground::Ground;
pub use matching::{Matching, Pair};
pub use metric::{Metric, bottleneck, wasserstein};
pub use parameters::MetricParameters;
pub use recall::{DistanceRows, recall, recall_curve};
pub use search::Neighbour;
pub use transport::Transport;
pub use vectors::{lp_cross, lp_distance, lp_pairwise};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
