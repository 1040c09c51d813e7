//! The largest inputs that the readers accept. A memory budget may refuse less.

use lamph_runtime::Purpose;

/// What the readers' memory is for, should the budget refuse it.
pub(crate) const CONTENTS: Purpose =
    Purpose { what: "the contents of the file", remedy: "split the file, or subsample it" };

/// Bytes in a file: 4 GB.
pub const FILE_BYTES: usize = 4_000_000_000;
/// Columns in a table.
pub const COLUMNS: usize = 1_000_000;
/// Pixels in an image, or in all the pages of a TIFF.
pub const PIXELS: usize = 1_000_000_000;
/// Vertices in an edge list.
pub const VERTICES: usize = 50_000_000;
/// The homology dimension of a bar.
pub const DIMENSION: usize = 1_000;
