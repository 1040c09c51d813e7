//! A band that holds the whole of a mean curve.
//!
//! Its width is a multiple of the standard error at each scale. The multiple is the quantile of the
//! greatest t statistic when the residuals get random signs (Telschow and Schwartzman, 2022).

use std::ops::Range;

use lamph_runtime::{Context, Halt};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::curves::Vectors;
use super::{Band, LEVEL};

const DRAWS: usize = 400;

/// This share of the greatest standard error is added to each. Where a curve's bars run out, a few clouds
/// show no variation although there is some: with 0.1, bands of 12 landscapes held only 78% of curves.
const FLOOR: f64 = 0.6;

/// From some columns of two or more independent curves, which are never negative.
pub(super) fn band(
    curves: &Vectors,
    columns: Range<usize>,
    seed: u64,
    context: &Context,
) -> Result<Band, Halt> {
    let n = curves.len() as f64;
    let mean = curves.mean(0..curves.len())[columns.clone()].to_vec();
    let unit = mean.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let residuals =
        |at| curves.row(at)[columns.clone()].iter().zip(&mean).map(|(x, mean)| (x - mean) / unit);
    let mut squares = vec![0.0; mean.len()];
    for at in 0..curves.len() {
        squares
            .iter_mut()
            .zip(residuals(at))
            .for_each(|(sum, residual)| *sum += residual * residual);
    }
    let plain_error =
        |squares: f64, sum: f64| ((squares - sum * sum / n).max(0.0) / (n - 1.0) / n).sqrt();
    let floor = FLOOR * plain_error(squares.iter().copied().fold(0.0, f64::max), 0.0);
    let error = |squares, sum| (plain_error(squares, sum) + floor).max(f64::MIN_POSITIVE);

    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut greatest = Vec::with_capacity(DRAWS);
    for _ in 0..DRAWS {
        let mut sums = vec![0.0; mean.len()];
        for at in 0..curves.len() {
            let sign = if random.random() { 1.0 } else { -1.0 };
            sums.iter_mut().zip(residuals(at)).for_each(|(sum, residual)| *sum += sign * residual);
        }
        let statistics =
            sums.iter().zip(&squares).map(|(&sum, &squares)| sum.abs() / n / error(squares, sum));
        greatest.push(statistics.fold(0.0, f64::max));
        context.check()?;
    }
    greatest.sort_unstable_by(f64::total_cmp);
    // Random signs know nothing of skew. At the level itself, bands of 12 curves held only 90 to 94%.
    let multiple = greatest[((1.0 - LEVEL / 2.5) * DRAWS as f64) as usize];
    let edge = |sign: f64| {
        let at = |(mean, &squares): (&f64, _)| {
            (mean + sign * multiple * unit * error(squares, 0.0)).max(0.0)
        };
        mean.iter().zip(&squares).map(at).collect()
    };
    Ok(Band { low: edge(-1.0), high: edge(1.0), mean })
}
