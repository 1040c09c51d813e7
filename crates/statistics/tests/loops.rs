//! Significant loops.

use std::f64::consts::TAU;

use lamph_statistics::geometry::PointCloud;
use lamph_statistics::{Context, Loop, LoopOptions};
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
    lamph_statistics::loops(&PointCloud::from_rows(points).unwrap(), &options, &Context::default())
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

#[test]
fn a_tilted_ring_in_space_is_found() {
    let tilt = |&[x, y]: &[f64; 2]| [x, 0.6 * y, 0.8 * y];
    let points = PointCloud::from_rows(scene(&[(3.0, 5.0, 1.0)], 30).iter().map(tilt)).unwrap();
    let found = lamph_statistics::loops(&points, &LoopOptions::default(), &Context::default());
    let [one] = &found.unwrap().loops[..] else { panic!("there is one ring") };
    assert_eq!(Vec::from_iter(one.centre.iter().map(|x| x.round())), [3.0, 0.0, 0.0]);
}

#[test]
fn a_large_cloud_gets_landmarks_unasked() {
    let points = PointCloud::from_rows(scene(&[(0.0, 5.0, 1.0); 50], 100)).unwrap();
    let found = lamph_statistics::loops(&points, &LoopOptions::default(), &Context::default());
    let found = found.unwrap();
    assert_eq!((found.landmarks, found.loops.len()), (Some(2000), 1));
}

/// If each of 40 clouds raises an alarm with a chance of 5%, more than 6 do so with a chance of 0.3%.
#[test]
fn featureless_clouds_keep_to_the_level() {
    let raises_an_alarm = |&seed: &u64| {
        let mut random = ChaCha8Rng::seed_from_u64(1000 + seed);
        let points = PointCloud::new(Vec::from_fn(2 * 150, |_| random.random()), 2).unwrap();
        let options = LoopOptions { seed, ..LoopOptions::default() };
        !lamph_statistics::loops(&points, &options, &Context::default()).unwrap().loops.is_empty()
    };
    let alarms = (0..40).filter(raises_an_alarm).count();
    assert!(alarms <= 6, "{alarms} of 40");
}
