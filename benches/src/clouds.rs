//! Point clouds.

use std::f64::consts::TAU;

use lamph::PointCloud;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// Points in the unit cube.
///
/// # Panics
///
/// If `n` or `dim` is 0.
pub fn uniform(n: usize, dim: usize) -> PointCloud {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    PointCloud::new((0..n * dim).map(|_| random.random()).collect(), dim).expect("a valid cloud")
}

/// Points near the unit circle, which give one long bar.
///
/// # Panics
///
/// If `n` is 0.
pub fn circle(n: usize) -> PointCloud {
    let place = |point: &[f64]| {
        [(TAU * point[0]).cos(), (TAU * point[0]).sin()].map(|x| x * (0.9 + 0.2 * point[1]))
    };
    PointCloud::from_rows(uniform(n, 2).iter().map(place)).expect("a valid cloud")
}
