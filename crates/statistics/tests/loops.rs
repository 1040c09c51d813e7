//! Significant loops. `benches/loops` has many more kinds of scene.

use std::f64::consts::TAU;

use lamph_statistics::geometry::{Dissimilarity, DistanceMatrix, PointCloud, from_fn};
use lamph_statistics::{Context, Error, Loop, LoopOptions, Loops};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

type Points = Vec<Vec<f64>>;

fn seeded(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

fn normal(random: &mut ChaCha8Rng) -> f64 {
    (-2.0 * (1.0 - random.random::<f64>()).ln()).sqrt() * (TAU * random.random::<f64>()).cos()
}

fn uniform(random: &mut ChaCha8Rng, n: usize, dim: usize) -> Points {
    Vec::from_fn(n, |_| Vec::from_fn(dim, |_| random.random()))
}

/// Points on a curve of an angle, with normal noise on every axis.
fn curve(random: &mut ChaCha8Rng, n: usize, noise: f64, at: impl Fn(f64) -> Vec<f64>) -> Points {
    let point = |_| {
        let exact = at(TAU * random.random::<f64>());
        exact.into_iter().map(|x| x + noise * normal(random)).collect()
    };
    Vec::from_fn(n, point)
}

/// Clusters of `each` points, with uniform centres in the unit square.
fn thomas(random: &mut ChaCha8Rng, n: usize, each: usize, sigma: f64) -> Points {
    let centres = uniform(random, n / each, 2);
    centres.iter().flat_map(|centre| curve(random, each, sigma, |_| centre.clone())).collect()
}

/// Arcs, as (x of the centre, radius, share of a turn), of 160 points each, among `noise` points.
fn scene(arcs: &[(f64, f64, f64)], noise: usize) -> Points {
    let random = &mut seeded(0);
    let stretch = |point: Vec<f64>| vec![28.0 * point[0] - 11.0, 22.0 * point[1] - 11.0];
    let mut points = Vec::from_iter(uniform(random, noise, 2).into_iter().map(stretch));
    for &(x, radius, turn) in arcs {
        let at = |t: f64| vec![x + radius * (turn * t).cos(), radius * (turn * t).sin()];
        points.extend(curve(random, 160, 0.03 * radius, at));
    }
    points
}

fn is_in_disc(point: &[f64], centre: [f64; 2], radius: f64) -> bool {
    (point[0] - centre[0]).hypot(point[1] - centre[1]) < radius
}

fn cloud(points: &[Vec<f64>]) -> PointCloud {
    PointCloud::from_rows(points).unwrap()
}

fn loops(points: &[Vec<f64>]) -> Vec<Loop> {
    let options = LoopOptions::default();
    lamph_statistics::loops(&cloud(points), &options, &Context::default()).unwrap().loops
}

fn among(ours: &[Vec<f64>], others: &[Vec<f64>]) -> Vec<Loop> {
    let options = LoopOptions::default();
    let found =
        lamph_statistics::loops_among(&cloud(ours), &cloud(others), &options, &Context::default());
    found.unwrap().loops
}

fn of_matrix(
    n: usize,
    distance: impl Fn(usize, usize) -> f64 + Send + Sync,
) -> Result<Loops, Error> {
    let all = from_fn(n, distance);
    let lower = (0..n).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| all.get(a, b));
    let matrix = DistanceMatrix::from_lower(lower.collect()).unwrap();
    lamph_statistics::loops_from_matrix(&matrix, &LoopOptions::default(), &Context::default())
}

/// The centre and the radius of each loop's outline, rounded.
fn circles(points: &[Vec<f64>]) -> Vec<[i32; 2]> {
    let circle = |one: Loop| {
        let radius = (2.0 * one.area.unwrap() / TAU).sqrt();
        [one.centre[0], radius].map(|value| (value / 0.95).round() as i32)
    };
    let mut circles = Vec::from_iter(loops(points).into_iter().map(circle));
    circles.sort_unstable();
    circles
}

#[test]
fn closed_rings_count_once_each_and_nothing_else_counts() {
    assert_eq!(circles(&scene(&[(0.0, 8.0, 1.0), (12.0, 1.0, 1.0)], 80)), [[0, 8], [13, 1]]);
    assert_eq!(circles(&scene(&[(0.0, 8.0, 0.75), (12.0, 1.0, 1.0)], 40)), [[13, 1]]);
    let nested = scene(&[(0.0, 8.0, 1.0), (0.0, 4.0, 1.0), (0.0, 2.0, 1.0)], 100);
    assert_eq!(circles(&nested), [[0, 2], [0, 4], [0, 8]]);
}

#[test]
fn a_sparse_chord_gives_a_dense_ring_two_outlines() {
    let mut points =
        Vec::from_fn(1000, |i| vec![(i as f64 * TAU / 1e3).cos(), (i as f64 * TAU / 1e3).sin()]);
    points.extend((-15..=15).map(|i| vec![f64::from(i) / 16.0, 0.0]));
    let areas = Vec::from_iter(loops(&points).iter().map(|one| one.area.unwrap() / (TAU / 4.0)));
    assert!(
        areas.len() == 2 && areas.iter().all(|share| (0.85..1.01).contains(share)),
        "{areas:?}"
    );
}

#[test]
fn a_cuff_and_the_hole_that_it_lines_are_one_loop() {
    let random = &mut seeded(1);
    let mut points = uniform(random, 2000, 2);
    points.retain(|point| !is_in_disc(point, [0.5; 2], 0.15));
    points.extend(curve(random, 200, 0.005, |t| vec![0.5 + 0.15 * t.cos(), 0.5 + 0.15 * t.sin()]));
    assert_eq!(loops(&points).len(), 1);
}

#[test]
fn an_outline_hugs_its_hole_and_knows_what_is_missing() {
    let mut points = uniform(&mut seeded(2), 4000, 2);
    points.retain(|point| !is_in_disc(point, [0.4, 0.6], 0.12));
    points.push(vec![0.4, 0.6]);
    let [one] = &loops(&points)[..] else { panic!("there is one hole") };
    let area = one.area.unwrap();
    assert!((0.9..1.2).contains(&(area / (0.5 * TAU * 0.12 * 0.12))), "{area}");
    assert!(one.rows.iter().all(|&row| is_in_disc(&points[row], [0.4, 0.6], 0.17)));
    assert!((0.8..1.25).contains(&(one.expected.unwrap() / (4000.0 * area))));
    assert_eq!((one.found, one.p_value), (Some(1), 0.001));
}

#[test]
fn a_loop_may_have_any_shape_and_dimension() {
    let random = &mut seeded(3);
    let star = |t: f64| [t.cos(), t.sin()].map(|x| x * (1.0 + 0.4 * (5.0 * t).cos())).to_vec();
    assert_eq!(loops(&curve(random, 700, 0.02, star)).len(), 1);
    let eight = |t: f64| vec![t.sin(), (2.0 * t).sin() / 2.0];
    assert_eq!(loops(&curve(random, 500, 0.02, eight)).len(), 2);
    let saddle = |t: f64| vec![3.0 + t.cos(), t.sin(), (2.0 * t).cos()];
    let [one] = &loops(&curve(random, 400, 0.03, saddle))[..] else {
        panic!("a saddle is one loop")
    };
    assert_eq!(Vec::from_iter(one.centre.iter().map(|x| x.round())), [3.0, 0.0, 0.0]);
    assert_eq!(one.area, None);
    // The noise is twice as long as the radius.
    let buried = |t: f64| Vec::from_fn(100, |axis| (t + axis as f64).cos() / 50.0_f64.sqrt());
    assert_eq!(loops(&curve(random, 500, 0.2, buried)).len(), 1);
    let mut cylinder = curve(random, 700, 0.02, |t| vec![t.cos(), t.sin(), 0.0]);
    cylinder.iter_mut().for_each(|point| point[2] = random.random_range(0.0..4.0));
    assert_eq!(loops(&cylinder).len(), 1);
}

#[test]
fn units_order_repeats_seeds_and_threads_change_nothing() {
    let flat = scene(&[(0.0, 8.0, 1.0), (0.0, 4.0, 1.0)], 30);
    let bend = |point: &Vec<f64>| vec![point[0], point[1], point[0].sin() / 2.0];
    for points in [Vec::from_iter(flat.iter().map(bend)), flat] {
        let outlines = |given: &[Vec<f64>], unit: f64, seed| {
            let scaled = given.iter().map(|point| Vec::from_iter(point.iter().map(|x| x * unit)));
            let options = LoopOptions { seed, ..LoopOptions::default() };
            let found = lamph_statistics::loops(
                &cloud(&Vec::from_iter(scaled)),
                &options,
                &Context::default(),
            );
            let outline = |one: Loop| {
                let corners = Vec::from_iter(one.rows.iter().map(|&row| given[row].clone()));
                (one.p_value, one.birth / unit, one.centre[0] / unit, corners)
            };
            Vec::from_iter(found.unwrap().loops.into_iter().map(outline))
        };
        let expected = outlines(&points, 1.0, 0);
        assert_eq!(expected.len(), 2);
        let mut shuffled = [&points[..], &points].concat();
        shuffled.shuffle(&mut seeded(4));
        assert_eq!(outlines(&shuffled, 2.0_f64.powi(-700), 1), expected);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        assert_eq!(pool.install(|| outlines(&points, 2.0_f64.powi(700), 2)), expected);
    }
}

#[test]
fn degenerate_clouds_have_no_loops() {
    for dim in [1, 2, 3, 12] {
        let line = Vec::from_fn(200, |i| vec![i as f64; dim]);
        let lattice =
            Vec::from_fn(225, |i| Vec::from_fn(dim, |axis| [i / 15, i % 15][axis % 2] as f64));
        for points in
            [&line[..1], &vec![line[1].clone(); 50], &line[..2], &line[..6], &line, &lattice]
        {
            assert_eq!(loops(points), []);
            assert_eq!(
                of_matrix(points.len(), |a, b| cloud(&[points[a].clone(), points[b].clone()])
                    .get(0, 1))
                .unwrap()
                .loops,
                []
            );
        }
    }
}

#[test]
fn only_clouds_off_the_plane_have_landmarks() {
    let options = LoopOptions { landmarks: Some(300), ..LoopOptions::default() };
    for (lift, landmarks) in [(0.0, None), (1.0, Some(300))] {
        let mut points = curve(&mut seeded(5), 7000, 0.03, |t| vec![t.cos(), t.sin()]);
        points.iter_mut().for_each(|point| point.push(lift * point[0] * point[1]));
        let found =
            lamph_statistics::loops(&cloud(&points), &options, &Context::default()).unwrap();
        assert_eq!((found.landmarks, found.loops.len()), (landmarks, 1));
    }
}

#[test]
fn a_matrix_must_hold_lengths() {
    let around = |a: usize, b: usize| (a - b).min(80 - (a - b)) as f64;
    let [one] = &of_matrix(80, around).unwrap().loops[..] else { panic!("a circle is one loop") };
    assert!(one.centre.is_empty() && one.rows.len() >= 4);
    let squares = of_matrix(80, |a, b| around(a, b).powi(2));
    assert!(matches!(squares, Err(Error::NotLengths { .. })));
    let broken = of_matrix(80, |a, b| if (a, b) == (9, 3) { f64::INFINITY } else { around(a, b) });
    assert!(matches!(broken, Err(Error::NoDistance([9, 3]))));
    let steps = of_matrix(81, |a, b| (a / 9 - b / 9 + (a % 9).abs_diff(b % 9)) as f64);
    assert_eq!(steps, Err(Error::Steps));
    assert!(of_matrix(80, |a, b| around(a, b) - 2.0).is_err());
}

#[test]
fn a_tear_excludes_no_kind_of_cell() {
    let random = &mut seeded(6);
    let mut cells = uniform(random, 9000, 2);
    cells.retain(|cell| !is_in_disc(cell, [0.25, 0.5], 0.15));
    let is_ours =
        |cell: &Vec<f64>| random.random_bool(0.25) && !is_in_disc(cell, [0.75, 0.5], 0.12);
    let (ours, others): (Points, Points) = cells.into_iter().partition(is_ours);
    assert_eq!(loops(&ours).len(), 2);
    let [nest] = &among(&ours, &others)[..] else { panic!("there is one nest") };
    assert!(is_in_disc(&nest.centre, [0.75, 0.5], 0.02));
    let in_disc = others.iter().filter(|cell| is_in_disc(cell, [0.75, 0.5], 0.12)).count();
    assert!(nest.others.unwrap().abs_diff(in_disc) < in_disc / 5);
}

/// If each of 200 clouds raises an alarm with a chance of 5%, more than 18 do so with a chance of 0.6%.
#[test]
fn clouds_with_no_loop_keep_to_the_level() {
    let on_sphere = |random: &mut ChaCha8Rng| {
        let point = Vec::from_fn(3, |_| normal(random));
        let length = point.iter().map(|x| x * x).sum::<f64>().sqrt();
        point.into_iter().map(|x| x / length).collect()
    };
    type Find<'a> = &'a dyn Fn(&mut ChaCha8Rng) -> Vec<Loop>;
    let kinds: [(&str, Find); 9] = [
        ("a few", &|random| loops(&uniform(random, 20, 2))),
        ("uniform", &|random| loops(&uniform(random, 600, 2))),
        ("Gaussian", &|random| loops(&curve(random, 400, 1.0, |_| vec![0.0; 2]))),
        ("tight clusters", &|random| loops(&thomas(random, 600, 12, 0.01))),
        ("soft clusters", &|random| loops(&thomas(random, 600, 6, 0.025))),
        ("an arc", &|random| {
            loops(&curve(random, 200, 0.04, |t| vec![(0.8 * t).cos(), (0.8 * t).sin()]))
        }),
        ("a sphere", &|random| loops(&Vec::from_fn(200, |_| on_sphere(random)))),
        ("noise in 40-D", &|random| loops(&uniform(random, 80, 40))),
        ("shuffled labels around a tear", &|random| {
            let mut cells = thomas(random, 1500, 5, 0.02);
            cells.retain(|cell| !is_in_disc(cell, [0.5; 2], 0.25));
            cells.shuffle(random);
            among(&cells[..400], &cells[400..])
        }),
    ];
    for (name, find) in kinds {
        let alarms = (0..200).filter(|&seed| !find(&mut seeded(1000 + seed)).is_empty()).count();
        assert!(alarms <= 18, "{name}: {alarms} of 200");
    }
}
