//! The checks of settings that several summaries share.

use lamph_runtime::{Context, Purpose};

use crate::error::Error;
use crate::grid::Grid;
use crate::{MAX_FEATURES, MAX_VALUE};

fn at_least(least: usize, setting: &'static str, value: usize) -> Result<(), Error> {
    (value >= least).ok_or(Error::TooFew { setting, value, least })
}

fn check_size(columns: usize, rows: usize) -> Result<(), Error> {
    let features = columns as u128 * rows as u128;
    (features <= MAX_FEATURES as u128).ok_or(Error::TooManyFeatures { features })
}

/// A grid is part of the settings, so only the machine's room limits it.
fn admit_grid(values: usize) -> Result<(), Error> {
    const GRID: Purpose = Purpose { what: "the grid", remedy: "lower `samples` or `resolution`" };
    Ok(Context::default().admit(values * size_of::<f64>(), GRID)?)
}

pub(crate) fn check_resolution([columns, rows]: [usize; 2]) -> Result<(), Error> {
    at_least(1, "the resolution", columns.min(rows))?;
    check_size(columns, rows)?;
    admit_grid(columns + rows)
}

pub(crate) fn valid_range(
    setting: &'static str,
    range: Option<[f64; 2]>,
) -> Result<[f64; 2], Error> {
    // Fitted ranges reach somewhat beyond the bars.
    const LIMIT: f64 = 8.0 * MAX_VALUE;
    let [low, high] = range.ok_or(Error::NotFitted)?;
    let valid = -LIMIT <= low && low < high && high <= LIMIT;
    valid.then_some([low, high]).ok_or(Error::InvalidRange { setting, low, high })
}

/// The grid on which each of `layers` curves is sampled.
pub(crate) fn curve_grid(
    range: Option<[f64; 2]>,
    samples: usize,
    layers: usize,
) -> Result<Grid, Error> {
    at_least(2, "the number of samples", samples)?;
    at_least(1, "the number of layers", layers)?;
    check_size(samples, layers)?;
    admit_grid(samples)?;
    Ok(Grid::new(valid_range("range", range)?, samples))
}
