//! Significant loops, and landmarks.

use std::f64::consts::TAU;

use lamph::geometry::{Dissimilarity, farthest_points};
use lamph::{
    Context, Filter, Lambda, Landmarks, Loop, LoopOptions, Neighbours, Options, PointCloud,
};
use lamph_runtime::SimdLevel;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// Arcs, as (x of the centre, radius, share of a turn), of 120 points each, among `noise` points.
fn scene(arcs: &[(f64, f64, f64)], noise: usize) -> Vec<[f64; 2]> {
    let (mut random, mut points) = (ChaCha8Rng::seed_from_u64(0), Vec::new());
    for (centre, radius, turn) in arcs.repeat(120) {
        let (angle, radius) =
            (random.random_range(0.0..TAU * turn), radius * random.random_range(0.94..1.06));
        points.push([centre + radius * angle.cos(), radius * angle.sin()]);
    }
    points.extend(
        (0..noise).map(|_| [random.random_range(-11.0..17.0), random.random_range(-11.0..11.0)]),
    );
    points
}

fn loops(points: &[[f64; 2]], landmarks: Option<usize>) -> Vec<Loop> {
    let options = LoopOptions { landmarks, ..LoopOptions::default() };
    lamph::loops(&PointCloud::from_rows(points).unwrap(), &options, &Context::default())
        .unwrap()
        .loops
}

/// The centre and the radius of each loop's outline, rounded.
fn circles(points: &[[f64; 2]], landmarks: Option<usize>) -> Vec<[i32; 2]> {
    let circle = |one: Loop| {
        let radii = one
            .rows
            .iter()
            .map(|&row| (points[row][0] - one.centre[0]).hypot(points[row][1] - one.centre[1]));
        [one.centre[0], radii.sum::<f64>() / one.rows.len() as f64]
            .map(|value| value.round() as i32)
    };
    let mut circles: Vec<_> = loops(points, landmarks).into_iter().map(circle).collect();
    circles.sort_unstable();
    circles
}

#[test]
fn closed_rings_count_once_each_and_nothing_else_counts() {
    let apart = scene(&[(0.0, 10.0, 1.0), (15.0, 1.0, 1.0)], 80);
    assert_eq!(circles(&apart, None), [[0, 10], [15, 1]]);
    assert_eq!(circles(&apart, Some(200)), [[0, 10], [15, 1]]);
    assert_eq!(circles(&scene(&[(0.0, 10.0, 1.0), (0.0, 3.0, 1.0)], 40), None), [[0, 3], [0, 10]]);
    assert_eq!(circles(&scene(&[(0.0, 10.0, 0.7), (15.0, 1.0, 1.0)], 40), None), [[15, 1]]);
    assert_eq!(loops(&scene(&[], 300), None), []);
}

#[test]
fn units_repeats_and_threads_change_nothing() {
    let points = scene(&[(0.0, 5.0, 1.0)], 30);
    let outline = |points: &[[f64; 2]]| {
        Vec::from_iter(loops(points, None).into_iter().map(|one| (one.p_value, one.rows)))
    };
    let expected = outline(&points);
    assert_eq!(expected.len(), 1);
    assert_eq!(
        outline(&Vec::from_iter(points.iter().map(|point| point.map(|x| x * 2.0_f64.powi(-700))))),
        expected
    );
    assert_eq!(outline(&points.repeat(3)), expected);
    assert_eq!(
        rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .build()
            .unwrap()
            .install(|| outline(&points)),
        expected
    );
}

#[test]
fn degenerate_clouds_have_no_loops() {
    let line: Vec<_> = (0..200).map(|i| [f64::from(i), 0.0]).collect();
    let lattice: Vec<_> = (0..225).map(|i| [f64::from(i / 15), f64::from(i % 15)]).collect();
    for points in [&[[0.0; 2]][..], &[[1.0; 2]; 50], &line[..2], &line, &lattice] {
        assert_eq!(loops(points, None), []);
    }
}

fn plain_farthest(distances: &dyn Dissimilarity, count: usize) -> (Vec<usize>, f64) {
    let mut rows = vec![0];
    loop {
        let gap =
            |i: usize| rows.iter().map(|&row| distances.get(i, row)).fold(f64::INFINITY, f64::min);
        let farthest = (0..distances.len()).rev().max_by_key(|&i| gap(i).to_bits()).unwrap();
        if rows.len() == count || gap(farthest) == 0.0 {
            let radius = gap(farthest);
            return (rows, radius);
        }
        rows.push(farthest);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn landmarks_are_farthest_first_and_keep_their_bound(
        seed: u64,
        n in 1_usize..120,
        count in 1_usize..50,
        steps in 2_u32..300,
    ) {
        let (mut random, context) = (ChaCha8Rng::seed_from_u64(seed), Context::default());
        let points =
            PointCloud::new((0..2 * n).map(|_| random.random_range(0..steps).into()).collect(), 2)
                .unwrap();
        let (lambda, k) = (Lambda { partitions: 70, ..Lambda::default() }, Neighbours::Mass(0.1));
        for filter in [
            Filter::Rips,
            Filter::Lambda(lambda),
            Filter::Dtm(k),
            Filter::LambdaDtm(lambda, k),
            Filter::Cknn(k),
            Filter::Gaussian { sigma: None },
        ] {
            let (options, all) =
                (Options::from(filter), filter.values(points.clone(), &context).unwrap());
            let (landmarks, expected) = (
                Landmarks::choose(&points, count, &options, &context).unwrap(),
                plain_farthest(all.base(), count),
            );
            prop_assert_eq!(&(landmarks.rows().to_vec(), landmarks.radius()), &expected);
            for (_, level) in SimdLevel::available() {
                prop_assert_eq!(
                    &farthest_points(all.base(), count, &context.clone().with_simd(level)).unwrap(),
                    &expected
                );
            }
            let (rows, filtration) = (landmarks.rows(), landmarks.filtration(&context).unwrap());
            for edge in filtration.edges(&context).unwrap().iter() {
                prop_assert_eq!(edge.value, all.get(rows[edge.a as usize], rows[edge.b as usize]));
            }
            let Some(bound) = landmarks.bound() else { continue };
            let (rough, exact) = (
                landmarks.diagram(&context).unwrap(),
                lamph::diagram(&points, &options, &context).unwrap(),
            );
            for dim in 0..2 {
                prop_assert!(
                    lamph::metrics::bottleneck(&rough[dim], &exact[dim]).unwrap() <= bound + 1e-12
                );
            }
        }
    }
}
