//! What in a diagram is more than chance.
//!
//! [`loops`] says how many holes a cloud has, how sure that is, and where they lie. [`compare`] says
//! whether groups of clouds differ, and how.
//!
//! ```
//! use lamph_statistics::geometry::PointCloud;
//! use lamph_statistics::{Context, LoopOptions, loops};
//!
//! let angles = (0..80).map(|i| f64::from(i) * std::f64::consts::TAU / 80.0);
//! let ring = PointCloud::from_rows(angles.map(|angle| [5.0 + angle.cos(), angle.sin()]))?;
//! let found = loops(&ring, &LoopOptions::default(), &Context::default())?.loops;
//! assert!(found.len() == 1 && (found[0].centre[0] - 5.0).abs() < 0.05);
//! # Ok::<(), lamph_statistics::Error>(())
//! ```

mod compare;
mod loops;

// The types of the interface come with it, so that this crate is all that a user must depend on.
pub use lamph_geometry as geometry;
pub use lamph_pipeline::{self as pipeline, Context, Error, Halt, MayHalt, Unfit};

pub use compare::{
    Band, CompareOptions, Curve, Exchange, Group, Pair, Place, Sample, Study, Verdict, compare,
    compare_diagrams,
};
pub use loops::{Loop, LoopOptions, Loops, count_inside, loops, loops_among, loops_from_matrix};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
