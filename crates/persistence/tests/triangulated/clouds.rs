//! Clouds of many kinds, most of them with ties, repeats or points that share a circle.

use std::f64::consts::TAU;

use lamph_persistence::geometry::PointCloud;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub(crate) fn rotated(point: &mut [f64], angle: f64) {
    let (sin, cos) = angle.sin_cos();
    for axis in 1..point.len() {
        let [x, y] = [point[axis - 1], point[axis]];
        point[axis - 1] = cos * x - sin * y;
        point[axis] = sin * x + cos * y;
    }
}

pub(crate) fn cloud(seed: u64, n: usize, dim: usize) -> PointCloud {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let kind = random.random_range(0..10);
    let side = random.random_range(2..=3 + 2 * n.isqrt());
    let jitter = *[0.0, 0.0, 0.0, 0.002, 0.02, 0.1].choose(&mut random).unwrap();
    let angle = *[0.0, 0.0, random.random_range(0.0..TAU)].choose(&mut random).unwrap();
    let offset = *[0.0, 0.0, 0.0, 1e6].choose(&mut random).unwrap();
    let stretch = random.random_range(0.6..1.0);
    let corners = random.random_range(3..9) as f64;
    let point = |i: usize| {
        let steps = [(); 3].map(|()| random.random_range(0..side) as f64);
        let [u, v, w] = [(); 3].map(|()| random.random::<f64>());
        let on_circle = |turns: f64| [(TAU * turns).cos(), (TAU * turns).sin(), 0.0];
        let [x, y, _] = on_circle(u);
        let point = match kind {
            0 => [u, v, w],
            1 => steps,
            2 => steps.map(|step| 0.1 * step),
            3 => [steps[0] + steps[1] / 2.0, steps[1] * 0.75_f64.sqrt(), steps[2]],
            4 => on_circle(i as f64 / n as f64),
            5 => [x, stretch * y, 0.3 * x * y],
            // A sphere, or a disc.
            6 => [x * (1.0 - v * v).sqrt(), y * (1.0 - v * v).sqrt(), v.copysign(w - 0.5)],
            // Two walls that close in, and clusters on a ring.
            7 => [u, (i % 2) as f64 * (1.0 - stretch * u) * 0.5, 0.0],
            8 => on_circle((u * corners).floor() / corners + 0.05 * v),
            // A plane that is tilted in space.
            _ => [steps[0], steps[1], -steps[0] - 2.0 * steps[1]],
        };
        let mut point = point.map(|x| x + jitter * random.random_range(-1.0..1.0))[..dim].to_vec();
        rotated(&mut point, angle);
        point.iter().map(|x| x + offset).collect::<Vec<_>>()
    };
    PointCloud::from_rows((0..n).map(point)).unwrap()
}
