//! Tables of numbers, one row a point.
//!
//! Each module uses only those before it: `options`, `names`, `columns`, `coordinates`, `layout`,
//! `summary`, `body`, `groups`, `pixels`, `values`, `layers`, `points`.

mod body;
pub(crate) mod columns;
mod coordinates;
mod groups;
mod layers;
mod layout;
pub(crate) mod names;
mod options;
mod pixels;
mod points;
mod summary;
mod values;

pub use columns::{Column, ColumnKind};
pub use coordinates::{Coordinate, choose_coordinates};
pub use groups::Group;
pub(crate) use groups::Names;
pub(crate) use layout::Layout;
pub use options::{Condition, Numbering, TableOptions};
pub(crate) use pixels::read_pixels;
pub(crate) use points::array_table;
pub use points::read_points;
pub use values::{Lookalike, Table};
