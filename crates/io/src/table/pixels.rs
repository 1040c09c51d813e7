//! Tables whose values are pixels.

use lamph_runtime::{BudgetVec, Context};

use super::columns::{asked_for, cannot_choose, numeric_columns};
use super::coordinates::numbered_families;
use super::{Layout, TableOptions};
use crate::error::Fault;
use crate::limits::CONTENTS;
use crate::{Array, Cause, Source};

/// The table as an array of the shape `[rows, columns]`, or the bitmap that its one column holds.
pub(crate) fn read_pixels(
    source: &Source,
    options: &TableOptions,
    context: &Context,
) -> Result<Array, Fault> {
    let text = source.table("an image", options)?;
    let mut layout = Layout::of(&text, options, context)?;
    layout.refuse_doubtful_header()?;
    let asked = asked_for(&layout.columns, &options.columns, &[])?;
    let is_guessed = asked.is_none();
    let columns = asked.map_or_else(|| numeric_columns(&layout.columns, &[]), Ok)?;
    let mut values = BudgetVec::new(CONTENTS, context);
    layout.read(&columns, options, context, |record| {
        columns.iter().try_for_each(|&column| Ok(values.push(record.number(column)?)?))
    })?;
    let width = columns.len();
    if is_guessed && width > 1 {
        let is_picture = match layout.has_header() {
            true => numbered_families(&layout.columns, &[]) == [columns],
            false => {
                width > 2
                    || values.len() < 8
                    || !values.iter().step_by(2).is_sorted_by(PartialOrd::lt)
            }
        };
        let reason = "they may be a time and a signal, or all be pixels";
        is_picture.ok_or_else(|| cannot_choose(&layout.columns, reason.into()))?;
    }
    let mut values = values.into_vec();
    let Some(shape) = bitmap_shape(&values).filter(|_| is_guessed && width == 1) else {
        return Ok(Array { shape: vec![values.len() / width, width], values });
    };
    if values.contains(&-1.0) || values[1..=shape.len()].iter().any(|&len| len < 0.0) {
        let found = "a Perseus bitmap that is periodic, or has -1 for absent pixels,";
        return Err(Cause::unsupported(found, "save it as .npy, with inf for those").into());
    }
    values.drain(..=shape.len());
    Ok(Array { shape, values })
}

/// The shape, if `values` are a Perseus bitmap: the number of axes, their lengths, and the pixels with
/// the first axis varying fastest. GUDHI negates the length of a periodic axis.
pub(super) fn bitmap_shape(values: &[f64]) -> Option<Vec<usize>> {
    let whole = |value: f64| (value.fract() == 0.0 && value != 0.0).then(|| value.abs() as usize);
    let (&axes, rest) = values.split_first().filter(|(axes, _)| [1.0, 2.0, 3.0].contains(axes))?;
    let (lengths, pixels) = rest.split_at_checked(axes as usize)?;
    let shape: Vec<_> = lengths.iter().rev().map(|&len| whole(len)).collect::<Option<_>>()?;
    // A signal as short as 1, 2, 3, 4 fits the pattern by chance.
    let size = shape.iter().try_fold(1, |size: usize, &len| size.checked_mul(len))?;
    (size == pixels.len() && size > 3).then_some(shape)
}
