//! Tables whose values are pixels.

use lamph_runtime::Context;

use super::{TableOptions, read_plain};
use crate::error::Fault;
use crate::{Array, Cause, Source};

/// The table as an array of the shape `[rows, columns]`.
pub(crate) fn read_pixels(
    source: &Source,
    options: &TableOptions,
    context: &Context,
) -> Result<Array, Fault> {
    let text = source.text("an image")?;
    let (table, layout) = read_plain(&text, &[], options, context)?;
    if let Some(line) = layout.doubtful_header {
        return Err(Cause::AmbiguousHeader.at(line));
    }
    Ok(Array { shape: vec![table.rows(), table.columns.len()], values: table.values.into_vec() })
}
