//! Persistence diagrams as vectors of one length, for statistics and machine learning.
//!
//! Choose a [`Summary`], [fit](Vectorizer::fit) it to a collection of diagrams, and apply the
//! resulting [`Vectorizer`] to any diagrams. Here a diagram is the bars of one homology dimension.
//!
//! | Summary | Value | Source |
//! |---|---|---|
//! | [`BettiCurve`] | the number of bars with `birth <= t < death` | |
//! | [`Landscape`] | the k-th highest tent `max(0, min(t - birth, death - t))` | Bubenik, JMLR 2015 |
//! | [`Silhouette`] | a weighted mean of the tents | Chazal et al., SoCG 2014 |
//! | [`PersistenceImage`] | Gaussians at (birth, persistence), integrated over pixels | Adams et al., JMLR 2017 |
//! | [`Histogram`] | counts on a (birth, death) grid, and a diagonal cell | Lacombe et al., NeurIPS 2018 |
//! | [`Entropy`] | the Shannon entropy of the bars' lengths | Chintakunta et al., 2015 |
//!
//! To choose one at run time, parse a [`Summary`] from its name and give it [`SummaryParameters`].
//!
//! A [`TwoParameterLandscape`] (Vipond, JMLR 2020) is fitted and applied likewise, to bifiltrations.
//!
//! # Conventions
//!
//! - Fitting fills in the ranges and bandwidths left as `None`, from the data's own scale. Applying
//!   changes nothing, so a diagram has the same vector alone and in a batch.
//! - Grids include both ends of their range.
//! - Bars may come in any order. Those of length zero are ignored.
//! - Betti curves count infinite bars as they are. The others follow [`InfiniteBars`].
//! - A collection becomes a matrix with one *column* for each diagram.
//!
//! # Example
//!
//! ```
//! use lamph_vectorization::persistence::Bar;
//! use lamph_vectorization::{Context, Landscape, Vectorizer};
//!
//! let diagrams = [vec![Bar::new(0.0, 4.0)], vec![Bar::new(1.0, 3.0), Bar::new(2.0, 4.0)]];
//! let landscape = Landscape { layers: 1, samples: 5, ..Landscape::default() };
//! let vectorizer = Vectorizer::fit(landscape, &diagrams)?;
//!
//! let features = vectorizer.transform(&diagrams, &Context::default())?;
//! assert_eq!(features.column(0).as_slice(), [0.0, 1.0, 2.0, 1.0, 0.0]);
//! assert_eq!(features.column(1), vectorizer.apply(&diagrams[1])?);
//! # Ok::<(), lamph_vectorization::Error>(())
//! ```

mod bars;
mod cells;
mod checks;
mod error;
mod fit;
mod grid;
mod kind;
mod layout;
mod parameters;
mod special;
mod summaries;
mod tent;
mod two_parameter;
mod vectorizer;

// The types of the interface come with it, so that this crate is all that a user must depend on.
pub use lamph_filtrations as filtrations;
pub use lamph_geometry as geometry;
pub use lamph_persistence as persistence;
pub use lamph_runtime::{Context, Halt, MayHalt, Progress, SimdLevel};
pub use nalgebra;

pub use cells::HistogramGrid;
pub use error::Error;
pub use grid::{Bins, Grid};
pub use layout::Layout;
pub use parameters::{InfiniteBars, SummaryParameters};
pub use summaries::{
    BettiCurve, Entropy, Histogram, Landscape, PersistenceImage, Silhouette, Summary,
};
pub use two_parameter::{TwoParameterLandscape, TwoParameterVectorizer};
pub use vectorizer::Vectorizer;

/// The most entries that one vector may have.
pub const MAX_FEATURES: usize = 1 << 24;

/// The largest magnitude of a finite birth or death, which keeps sums of lengths from overflowing.
pub const MAX_VALUE: f64 = 1e290;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
