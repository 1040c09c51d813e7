//! Tables of numbers, one row a point.
//!
//! Each module uses only those before it: `options`, `names`, `layout`, `columns`, `cells`, `rows`,
//! `points`.

mod cells;
mod columns;
mod layout;
mod names;
mod options;
mod pixels;
mod points;
mod rows;

pub(crate) use cells::Cells;
pub use cells::Group;
pub(crate) use layout::{Layout, counts_from};
pub use options::TableOptions;
pub(crate) use pixels::read_pixels;
pub use points::{Table, read_points};
pub(crate) use rows::read_plain;
