//! Exact tests on points, in the plane for three corners and in space for four.
//!
//! Each is the sign of a determinant, found by the first of three ways that can vouch for it: in `f64`,
//! in twice that precision, and by Shewchuk's exact arithmetic. The middle one decides for points that
//! are on one sphere or plane but for rounding, for which the last is ten times slower.

use std::ops::{Add, Mul, Sub};

use robust::{Coord, Coord3D, incircle, insphere, orient2d, orient3d};

use super::Point;
use super::double::Double;

trait Number: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// A determinant is off by less than this times the sum of the sizes of its terms. No term is
    /// rounded more than 17 times, so this leaves a margin of two or more.
    const ERROR: f64;

    fn difference(x: f64, y: f64) -> Self;

    fn estimate(self) -> f64;
}

impl Number for f64 {
    const ERROR: f64 = 17.0 * f64::EPSILON;

    #[inline(always)]
    fn difference(x: f64, y: f64) -> Self {
        x - y
    }

    #[inline(always)]
    fn estimate(self) -> f64 {
        self
    }
}

impl Number for Double {
    const ERROR: f64 = 34.0 * Double::ROUNDING;

    #[inline(always)]
    fn difference(x: f64, y: f64) -> Self {
        Self::sum(x, -y)
    }

    #[inline(always)]
    fn estimate(self) -> f64 {
        self.high
    }
}

/// The determinant of the steps from `origin` to the `corners`, if its sign is certain. With one corner
/// more than there are axes, the squared lengths of the steps are its last column.
#[inline(always)]
fn determinant<T: Number>(axes: usize, corners: &[&Point], origin: &Point) -> Option<f64> {
    let mut steps = [[T::difference(0.0, 0.0); 3]; 4];
    let mut extents = [0.0; 3];
    for (step, corner) in steps.iter_mut().zip(corners) {
        for axis in 0..axes {
            step[axis] = T::difference(corner[axis], origin[axis]);
            let size = step[axis].estimate().abs();
            extents[axis] = if size > extents[axis] { size } else { extents[axis] };
        }
    }
    let [a, b, c, d] = &steps;
    let area = |u: &[T; 3], v: &[T; 3]| u[0] * v[1] - u[1] * v[0];
    let lift = |u: &[T; 3]| u[0] * u[0] + u[1] * u[1];
    let [x, y, z] = extents;
    // There are n! terms, none larger than the product of the largest entries of the columns.
    let (value, terms) = match (axes, corners.len()) {
        (2, 2) => (area(a, b), 2.0 * x * y),
        (2, _) => {
            let value = lift(a) * area(b, c) - lift(b) * area(a, c) + lift(c) * area(a, b);
            (value, 6.0 * x * y * (x * x + y * y))
        }
        (_, 3) => (a[2] * area(b, c) - b[2] * area(a, c) + c[2] * area(a, b), 6.0 * x * y * z),
        _ => {
            let [ab, ac, ad] = [area(a, b), area(a, c), area(a, d)];
            let [bc, bd, cd] = [area(b, c), area(b, d), area(c, d)];
            let abc = a[2] * bc - b[2] * ac + c[2] * ab;
            let abd = a[2] * bd - b[2] * ad + d[2] * ab;
            let acd = a[2] * cd - c[2] * ad + d[2] * ac;
            let bcd = b[2] * cd - c[2] * bd + d[2] * bc;
            let lift = |u: &[T; 3]| lift(u) + u[2] * u[2];
            let value = (lift(d) * abc - lift(c) * abd) + (lift(b) * acd - lift(a) * bcd);
            (value, 24.0 * x * y * z * (x * x + y * y + z * z))
        }
    };
    (value.estimate().abs() > T::ERROR * terms || terms == 0.0).then_some(value.estimate())
}

fn flat(&[x, y, _]: &Point) -> Coord<f64> {
    Coord { x, y }
}

fn solid(&[x, y, z]: &Point) -> Coord3D<f64> {
    Coord3D { x, y, z }
}

/// A number with the sign of the signed volume of a simplex.
#[inline(always)]
pub(super) fn orientation<const N: usize>(corners: [&Point; N]) -> f64 {
    #[inline(never)]
    fn with_care<const N: usize>(corners: [&Point; N]) -> f64 {
        let doubled = determinant::<Double>(N - 1, &corners[..N - 1], corners[N - 1]);
        doubled.unwrap_or_else(|| match corners[..] {
            [a, b, c] => orient2d(flat(a), flat(b), flat(c)),
            [a, b, c, d] => orient3d(solid(a), solid(b), solid(c), solid(d)),
            _ => unreachable!("cells have three or four corners"),
        })
    }
    match determinant::<f64>(N - 1, &corners[..N - 1], corners[N - 1]) {
        Some(value) => value,
        None => with_care(corners),
    }
}

/// Whether `point` is strictly inside the circumsphere of a simplex of positive orientation.
#[inline(always)]
pub(super) fn in_sphere<const N: usize>(corners: [&Point; N], point: &Point) -> bool {
    #[inline(never)]
    fn with_care<const N: usize>(corners: [&Point; N], point: &Point) -> f64 {
        determinant::<Double>(N - 1, &corners, point).unwrap_or_else(|| match corners[..] {
            [a, b, c] => incircle(flat(a), flat(b), flat(c), flat(point)),
            [a, b, c, d] => insphere(solid(a), solid(b), solid(c), solid(d), solid(point)),
            _ => unreachable!("cells have three or four corners"),
        })
    }
    match determinant::<f64>(N - 1, &corners, point) {
        Some(value) => value > 0.0,
        None => with_care(corners, point) > 0.0,
    }
}

/// Whether three points in space lie on a line, as their shadows along each axis then do.
pub(super) fn are_collinear(corners: [&Point; 3]) -> bool {
    (0..3).all(|axis| {
        let shadows = corners.map(|corner| [corner[axis], corner[(axis + 1) % 3], 0.0]);
        orientation(shadows.each_ref()) == 0.0
    })
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_filters_never_differ_from_exact_arithmetic() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for case in 0..100_000 {
            // On a sphere, a circle, a line or a lattice but for rounding, and at many distances.
            let spread = 0.5_f64.powi(random.random_range(0..40));
            let offset = [0.0, 0.0, 1000.0][case % 3];
            let [a, b, c, d, e] = [(); 5].map(|()| {
                let [s, t] = [(); 2].map(|()| 1.0 + spread * random.random::<f64>());
                let point = match case % 4 {
                    0 => [s.cos() * t.cos(), s.sin() * t.cos(), t.sin()],
                    1 => [s.cos(), s.sin(), 0.3 * s.cos()],
                    2 => [s, 0.3 * s, 0.7 * s],
                    _ => [(); 3].map(|()| 0.1 * f64::from(random.random_range(0..3))),
                };
                point.map(|x| x + offset)
            });
            let [fa, fb, fc, fd] = [&a, &b, &c, &d].map(flat);
            let [sa, sb, sc, sd, se] = [&a, &b, &c, &d, &e].map(solid);
            let sign = |value: f64| value.partial_cmp(&0.0);
            assert_eq!(sign(orientation([&a, &b, &c])), sign(orient2d(fa, fb, fc)));
            assert_eq!(sign(orientation([&a, &b, &c, &d])), sign(orient3d(sa, sb, sc, sd)));
            assert_eq!(in_sphere([&a, &b, &c], &d), incircle(fa, fb, fc, fd) > 0.0);
            assert_eq!(in_sphere([&a, &b, &c, &d], &e), insphere(sa, sb, sc, sd, se) > 0.0);
        }
    }
}
