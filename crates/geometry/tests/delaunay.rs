//! The triangulation against its definition, in integers, which owe nothing to its predicates.

use std::collections::{BTreeMap, BTreeSet};

use lamph_geometry::internal::{Cells, Stars, Walker};
use lamph_geometry::{Context, Delaunay, Error, PointCloud};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

type Point = Vec<i128>;

fn determinant(rows: &[Point]) -> i128 {
    let Some((first, rest)) = rows.split_first() else { return 1 };
    let minor =
        |j: usize| Vec::from_iter(rest.iter().map(|row| [&row[..j], &row[j + 1..]].concat()));
    (0..first.len()).map(|j| [1, -1][j % 2] * first[j] * determinant(&minor(j))).sum()
}

fn arms(corners: &[&Point], from: &Point) -> Vec<Point> {
    corners.iter().map(|corner| corner.iter().zip(from).map(|(x, y)| x - y).collect()).collect()
}

fn dot(u: &Point, v: &Point) -> i128 {
    u.iter().zip(v).map(|(x, y)| x * y).sum()
}

fn gram(arms: &[Point]) -> Vec<Point> {
    arms.iter().map(|u| arms.iter().map(|v| dot(u, v)).collect()).collect()
}

/// A simplex within its own line, plane or space.
struct Simplex<'a> {
    first: &'a Point,
    arms: Vec<Point>,
}

impl<'a> Simplex<'a> {
    fn new(corners: &[&'a Point]) -> Self {
        Self { first: corners[0], arms: arms(&corners[1..], corners[0]) }
    }

    /// The determinant of the Gram matrix, and that times the weights on the arms of a point.
    fn weights(&self, point: &Point) -> (i128, Vec<i128>) {
        let arm = &arms(&[point], self.first)[0];
        let gram = gram(&self.arms);
        let weight = |k: usize| {
            let mut rows = gram.clone();
            rows[k] = self.arms.iter().map(|own| dot(own, arm)).collect();
            determinant(&rows)
        };
        (determinant(&gram), Vec::from_fn(self.arms.len(), weight))
    }

    /// Whether the point, lifted to the paraboloid, is below the plane of the lifted corners.
    fn encloses(&self, point: &Point) -> bool {
        let (scale, weights) = self.weights(point);
        let arm = &arms(&[point], self.first)[0];
        let plane: i128 = weights.iter().zip(&self.arms).map(|(w, own)| w * dot(own, own)).sum();
        scale * dot(arm, arm) < plane
    }

    /// Positive on the side of the last corner, of the facet without it.
    fn side(&self, point: &Point) -> i128 {
        self.weights(point).1[self.arms.len() - 1]
    }
}

/// Points that span up to `span` dimensions among `dim`, with many repeats and shared spheres.
fn cloud(random: &mut ChaCha8Rng, n: usize, span: usize, dim: usize) -> Vec<Point> {
    let side = *[2, 3, 5, 40].choose(random).unwrap();
    let is_tilted = random.random_bool(0.5);
    let axis = |k| {
        Vec::from_fn(
            dim,
            |j| if is_tilted { random.random_range(-2..3) } else { i128::from(j == k) },
        )
    };
    let axes = Vec::from_fn(span, axis);
    // In the plane and in space, many points of the lattice are at this distance from the origin.
    let shell = (span > 1 && random.random_bool(0.3)).then_some(if span == 2 { 325 } else { 50 });
    let point = |_| loop {
        let reach = if shell.is_some() { -18..19 } else { 0..side };
        let steps = Vec::from_fn(span, |_| random.random_range(reach.clone()));
        if shell.is_none_or(|shell| dot(&steps, &steps) == shell) {
            break Vec::from_fn(dim, |j| {
                steps.iter().zip(&axes).map(|(step, axis)| step * axis[j]).sum()
            });
        }
    };
    Vec::from_fn(n, point)
}

fn triangulate(points: &[Point], offset: f64, scale: f64) -> Delaunay {
    let rows = points
        .iter()
        .map(|point| Vec::from_iter(point.iter().map(|&x| (x as f64 + offset) * scale)));
    Delaunay::new(&PointCloud::from_rows(rows).unwrap(), &Context::default()).unwrap()
}

fn check(points: &[Point], delaunay: &Delaunay) {
    let simplices: Vec<_> = delaunay.simplices().collect();
    let firsts = (0..points.len()).filter(|&row| !points[..row].contains(&points[row]));
    assert_eq!(BTreeSet::from_iter(simplices.concat()), firsts.collect());
    let simplex =
        |rows: &[usize]| Simplex::new(&Vec::from_iter(rows.iter().map(|&row| &points[row])));
    let mut apexes = BTreeMap::<Vec<usize>, Vec<usize>>::new();
    for rows in &simplices {
        assert_eq!(rows.len(), delaunay.dim() + 1);
        let own = simplex(rows);
        assert!(determinant(&gram(&own.arms)) > 0, "{rows:?} is flat");
        assert!(!points.iter().any(|point| own.encloses(point)), "{rows:?} is not empty");
        for i in (0..rows.len()).filter(|_| rows.len() > 1) {
            apexes.entry([&rows[..i], &rows[i + 1..]].concat()).or_default().push(rows[i]);
        }
    }
    for point in points {
        let own = simplex(&simplices[0]);
        let arms = [own.arms, arms(&[point], own.first)].concat();
        assert_eq!(determinant(&gram(&arms)), 0, "the points span more dimensions");
    }
    // The simplices fill the hull, with no folds.
    for (facet, apexes) in apexes {
        let own = simplex(&[&facet[..], &apexes[..1]].concat());
        match apexes[..] {
            [_] => assert!(points.iter().all(|point| own.side(point) >= 0)),
            [_, other] => assert!(own.side(&points[other]) < 0),
            _ => panic!("{facet:?} has the apexes {apexes:?}"),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn every_sphere_is_empty_and_the_hull_is_filled(
        seed: u64,
        n in 1_usize..45,
        (span, dim) in prop::sample::select(vec![(1, 1), (1, 2), (1, 3), (2, 2), (2, 2), (2, 3), (3, 3), (3, 3)]),
        offset in prop::sample::select(vec![0.0, -1e15]),
        exponent in prop::sample::select(vec![0, -900, 900]),
    ) {
        let points = cloud(&mut ChaCha8Rng::seed_from_u64(seed), n, span, dim);
        check(&points, &triangulate(&points, offset, 2.0_f64.powi(exponent)));
    }

    #[test]
    fn a_walk_meets_every_vertex_by_its_distance(seed: u64, n in 3_usize..120) {
        let context = Context::default();
        let points = cloud(&mut ChaCha8Rng::seed_from_u64(seed), n, 2, 2);
        let delaunay = triangulate(&points, 0.0, 1.0);
        let Cells::Triangles(triangles) = delaunay.cells() else { return Ok(()) };
        let vertices = 0..delaunay.points().len() as u32;
        let stars = Stars::new(vertices.len(), triangles, &context).unwrap();
        let mut walker = Walker::new(&delaunay, &stars, &context).unwrap();
        for start in vertices.clone() {
            let mut walk = Vec::from_iter(walker.from(start));
            prop_assert!(walk.is_sorted_by_key(|&(_, square)| square));
            walk.sort_by_key(|&(vertex, _)| vertex);
            prop_assert!(walk.into_iter().eq(vertices.clone().map(|v| (v, delaunay.square([start, v])))));
        }
    }

    #[test]
    fn the_order_of_the_rows_does_not_matter(seed: u64, n in 1_usize..200, dim in 2_usize..4) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut points = cloud(&mut random, n, dim, dim);
        let simplices = |points: &[Point]| -> BTreeSet<BTreeSet<Point>> {
            let corners = |rows: Vec<usize>| rows.iter().map(|&row| points[row].clone()).collect();
            triangulate(points, 0.0, 1.0).simplices().map(corners).collect()
        };
        let before = simplices(&points);
        points.shuffle(&mut random);
        prop_assert_eq!(simplices(&points), before);
    }
}

/// Rounding leaves these all but cospherical, so that only exact arithmetic can tell.
#[test]
fn rotated_lattices_and_spheres_have_empty_spheres() {
    let (sin, cos) = 0.7_f64.sin_cos();
    let turn = |[x, y, z]: [f64; 3]| [z, cos * x - sin * y, sin * x + cos * y];
    let lattice = Vec::from_fn(216, |i| turn(turn([i % 6, i / 6 % 6, i / 36].map(|k| k as f64))));
    let sphere = Vec::from_fn(200, |i| {
        let [(a, b), (c, d)] = [1.0, 0.3].map(|step| (step * i as f64).sin_cos());
        [a * c, a * d, b]
    });
    for points in [lattice, sphere] {
        let delaunay =
            Delaunay::new(&PointCloud::from_rows(&points).unwrap(), &Context::default()).unwrap();
        let coordinates = |&[x, y, z]: &[f64; 3]| robust::Coord3D { x, y, z };
        assert!(delaunay.simplices().len() > points.len());
        for rows in delaunay.simplices() {
            let [a, b, c, d] = [0, 1, 2, 3].map(|k| coordinates(&points[rows[k]]));
            let sign = robust::orient3d(a, b, c, d);
            assert_ne!(sign, 0.0);
            assert!(
                points
                    .iter()
                    .all(|p| sign.signum() * robust::insphere(a, b, c, d, coordinates(p)) <= 0.0)
            );
        }
    }
}

#[test]
fn only_coordinates_that_vary_count() {
    let point = |i: usize, last| [i & 1, 7, i >> 1 & 1, i >> 2, last].map(|x| x as f64);
    let new = |points: Vec<_>| {
        Delaunay::new(&PointCloud::from_rows(points).unwrap(), &Context::default())
    };
    assert_eq!(new(Vec::from_fn(8, |i| point(i, 0))).unwrap().dim(), 3);
    assert_eq!(new(Vec::from_fn(8, |i| point(i, i))).unwrap_err(), Error::TooManyAxes(4));
}
