//! Tables of numbers, one row a point.
//!
//! Each module uses only those before it: `options`, `names`, `columns`, `coordinates`, `layout`,
//! `body`, `groups`, `pixels`, `points`.

mod body;
pub(crate) mod columns;
mod coordinates;
mod groups;
mod layout;
pub(crate) mod names;
mod options;
mod pixels;
mod points;

pub use columns::{Column, ColumnKind};
pub use coordinates::{Coordinate, choose_coordinates};
pub use groups::Group;
pub(crate) use groups::Names;
pub(crate) use layout::Layout;
pub use options::{Condition, Numbering, TableOptions};
pub(crate) use pixels::read_pixels;
pub(crate) use points::array_table;
pub use points::{Lookalike, Table, read_points};
