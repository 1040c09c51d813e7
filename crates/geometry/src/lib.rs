//! Point clouds, distances, nearest neighbours and Voronoi cells: the first layer of lamph.
//!
//! A [`PointCloud`] (Euclidean distance) and a [`DistanceMatrix`] are validated once, when they are
//! made. Both are a [`Dissimilarity`], as is the Λ distance of the layer above, and searches work
//! on any of them. So is any function of two indices, through [`from_fn`]. Results are exact in
//! `f64`, and the same on every CPU and at every thread count.
//!
//! Points in the plane or in space have a [`Delaunay`] triangulation.
//!
//! Clouds and matrices convert from [`nalgebra`] matrices with `try_from`, and back with `from`.
//!
//! The [`Context`] carries progress, cancellation and a memory budget through every layer. Simple
//! calls pass `&Context::default()`.
//!
//! ```
//! use lamph_geometry::{Context, Dissimilarity, PointCloud, nearest_distances, voronoi};
//!
//! let context = Context::default();
//! let points = PointCloud::from_rows([[0.0, 0.0], [3.0, 4.0], [3.0, 5.0]])?;
//! assert_eq!(points.get(0, 1), 5.0);
//!
//! // A point is its own nearest neighbour, so k = 2 reaches the nearest other point.
//! assert_eq!(nearest_distances(&points, 2, &context, |d| d[1])?, [5.0, 1.0, 1.0]);
//! assert_eq!(voronoi(&points, &points.select([0, 2])?, &context)?, [0, 1, 1]);
//! # Ok::<(), lamph_geometry::Error>(())
//! ```

mod ball;
mod checks;
mod convert;
mod delaunay;
mod dissimilarity;
mod error;
mod farthest;
mod grid;
mod matrix;
mod mds;
mod median;
mod neighbours;
mod order;
mod points;
mod real;
mod rounding;
mod rows;
mod select;
mod shared;
mod table;
mod transpose;
mod tree;
mod voronoi;

// The types of the interface come with it, so that this crate is all that a user must depend on.
pub use lamph_runtime::{Context, Halt, MayHalt, Progress, SimdLevel};
pub use nalgebra;

pub use delaunay::Delaunay;
pub use dissimilarity::{Dissimilarity, FromFn, from_fn};
pub use error::Error;
pub use farthest::farthest_points;
pub use grid::Axis;
pub use matrix::DistanceMatrix;
pub use mds::classical_mds;
pub use median::median_distance;
pub use neighbours::{enclosing_radius, hausdorff, nearest_distances, nearest_distances_from};
pub use points::PointCloud;
pub use rows::square;
pub use table::resembles_distances;
pub use voronoi::voronoi;

/// Machinery for the layers above. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::ball::{circumsphere, enclosing_square};
    pub use crate::checks::{check_len, measure_bounds, on_lengths};
    pub use crate::delaunay::{Cell, Cells, Point, Side, Stars, Walker, rim, squared_distance};
    pub use crate::dissimilarity::{PANEL, STRIP, padded};
    pub use crate::neighbours::{close_pairs, map_distances, nearest_distances_of};
    pub use crate::order::ordered;
    pub use crate::points::{check_rows, scale_to};
    pub use crate::real::{Real, optional as optional_real, plain as real};
    pub use crate::shared::Shared;
    pub use crate::transpose::transpose;
    pub use crate::voronoi::Sites;
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
