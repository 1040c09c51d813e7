//! Figures of points, persistence diagrams and their summaries.
//!
//! Each function returns a [`Figure`]: one drawing, which is written as SVG or rendered as PNG with
//! a font of its own. Colours are Okabe and Ito's, and viridis, which people with any kind of colour
//! vision can tell apart; series differ in their markers too. Marks that would fall on the same
//! spot are drawn once, so a figure stays small however much data it shows.
//!
//! | To show | Use |
//! |---|---|
//! | a persistence diagram | [`diagram`], [`barcode`] |
//! | points, with labels, outlines, or a function behind them | [`Scatter`] |
//! | a vector of a fitted summary | [`summary`] |
//! | distances | [`distance_matrix`], [`mds_map`] |
//! | how groups of clouds differ | [`groups`] |
//! | Recall@k | [`recall_curves`] |
//!
//! ```
//! use lamph_plot::persistence::{Bar, Diagram};
//!
//! let bars = Diagram::new(vec![vec![Bar::new(0.0, f64::INFINITY)], vec![Bar::new(1.0, 2.0)]])?;
//! let figure = lamph_plot::diagram(&bars).with_title("A square");
//! assert!(figure.svg().contains(">A square</text>"));
//! assert!(figure.png()?.starts_with(b"\x89PNG"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod axis;
mod bars;
mod canvas;
mod chart;
mod curves;
mod distances;
mod error;
mod figure;
mod groups;
mod heat;
mod memory;
mod palette;
mod scatter;
mod summary;

// The types of the interface come with it, so that this crate is all that a user must depend on.
pub use lamph_geometry as geometry;
pub use lamph_persistence as persistence;
pub use lamph_runtime::{Context, Halt, MayHalt};
pub use lamph_statistics as statistics;
pub use lamph_vectorization as vectorization;

pub use bars::{barcode, diagram};
pub use curves::recall_curves;
pub use distances::{distance_matrix, mds_map};
pub use error::Error;
pub use figure::Figure;
pub use groups::groups;
pub use memory::admit_marks;
pub use scatter::{Outline, Scatter};
pub use summary::summary;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
