//! The checks on dissimilarities that were not validated when they were made.
//!
//! lamph's own types were, and skip these. Any other is checked in one of two ways. A search that
//! may read few of the pairs goes through [`on_lengths`], which checks each value as it is read. Work
//! that needs bounds reads every pair anyway, and starts with [`measure_bounds`].

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use lamph_runtime::Context;

use crate::rows::{Part, fold_rows};
use crate::{Dissimilarity, Error, PointCloud};

/// Checks a number of points.
///
/// # Errors
///
/// If it is 0, or more than [`PointCloud::MAX_LEN`].
pub fn check_len(n: usize) -> Result<(), Error> {
    match n {
        0 => Err(Error::NoPoints),
        1..=PointCloud::MAX_LEN => Ok(()),
        _ => Err(Error::TooManyPoints { n }),
    }
}

/// The least value off the diagonal and the greatest below `inf`, or zeros if none is below `inf`.
///
/// # Errors
///
/// If there are no points, a value is NaN, or the work is halted.
pub fn measure_bounds(
    distances: &dyn Dissimilarity,
    context: &Context,
) -> Result<(f64, f64), Error> {
    struct Seen {
        low: f64,
        high: f64,
        first_nan: Option<Error>,
    }
    check_len(distances.len())?;
    let start = || Ok(Seen { low: f64::INFINITY, high: f64::NEG_INFINITY, first_nan: None });
    let parts =
        fold_rows(distances, Part::Lower, "bounds", context, start, |seen, row, values| {
            for (column, &value) in values.iter().enumerate() {
                if value < f64::INFINITY {
                    seen.low = seen.low.min(value);
                    seen.high = seen.high.max(value);
                } else if value.is_nan() {
                    seen.first_nan.get_or_insert(Error::NanDistance { row, column });
                }
            }
            Ok(())
        })?;
    let low = parts.iter().map(|seen| seen.low).fold(f64::INFINITY, f64::min);
    let high = parts.iter().map(|seen| seen.high).fold(f64::NEG_INFINITY, f64::max);
    match parts.into_iter().find_map(|seen| seen.first_nan) {
        Some(error) => Err(error),
        None if low <= high => Ok((low, high)),
        None => Ok((0.0, 0.0)),
    }
}

/// Runs `work` on a validated view of `distances`, in which no value is negative.
///
/// # Errors
///
/// Those of `work`; but first if there are no points, if a validated type has a negative value, or
/// if `work` read a negative value or a NaN from another.
pub fn on_lengths<T, E: From<Error>>(
    distances: &dyn Dissimilarity,
    work: impl FnOnce(&dyn Dissimilarity) -> Result<T, E>,
) -> Result<T, E> {
    if distances.is_validated() {
        check_signs(distances)?;
        return work(distances);
    }
    check_len(distances.len())?;
    let watched = Watched { distances, first_fault: AtomicU64::new(Watched::NO_FAULT) };
    let result = work(&watched);
    match watched.fault() {
        Some(error) => Err(error.into()),
        None => result,
    }
}

/// Finds a negative value of a validated type. Its bounds nearly always rule one out.
fn check_signs(distances: &dyn Dissimilarity) -> Result<(), Error> {
    if distances.as_points().is_some() || distances.bounds().0 >= 0.0 {
        return Ok(());
    }
    for row in 0..distances.len() {
        for column in 0..row {
            let value = distances.get(row, column);
            if value < 0.0 {
                return Err(Error::NegativeDistance { row, column, value });
            }
        }
    }
    Ok(())
}

/// Passes on the lower triangle of a dissimilarity. A value that is no length is noted and replaced
/// by 0, so that the reader needs no way to fail.
struct Watched<'a> {
    distances: &'a dyn Dissimilarity,
    /// The least row-major position of a bad value: the least, so that threads do not change it.
    first_fault: AtomicU64,
}

impl Watched<'_> {
    const NO_FAULT: u64 = u64::MAX;

    fn fault(&self) -> Option<Error> {
        let position = self.first_fault.load(Relaxed);
        if position == Self::NO_FAULT {
            return None;
        }
        let row = (position / self.len() as u64) as usize;
        let column = (position % self.len() as u64) as usize;
        Some(match self.distances.get(row, column) {
            value if value.is_nan() => Error::NanDistance { row, column },
            value => Error::NegativeDistance { row, column, value },
        })
    }
}

impl Dissimilarity for Watched<'_> {
    fn len(&self) -> usize {
        self.distances.len()
    }

    fn get(&self, i: usize, j: usize) -> f64 {
        if i == j {
            return 0.0;
        }
        let (row, column) = (i.max(j), i.min(j));
        let value = self.distances.get(row, column);
        if value >= 0.0 {
            // Adding zero turns -0 into 0.
            return value + 0.0;
        }
        self.first_fault.fetch_min(row as u64 * self.len() as u64 + column as u64, Relaxed);
        0.0
    }

    fn bounds(&self) -> (f64, f64) {
        (0.0, f64::MAX)
    }

    fn is_validated(&self) -> bool {
        true
    }
}
