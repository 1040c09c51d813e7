//! Every search against a plain loop over the pairs, at every vector width.

use lamph_geometry::internal::*;
use lamph_geometry::*;
use lamph_runtime::{Buffer, Purpose};
use nalgebra::DMatrix;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

const TEST: Purpose = Purpose { what: "a test", remedy: "none" };

/// Points on a lattice of `steps` a side: a coarse one gives ties and repeats.
fn cloud(seed: u64, n: usize, dim: usize, steps: u32) -> PointCloud {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    PointCloud::new(
        (0..n * dim).map(|_| 0.1 * f64::from(random.random_range(0..steps))).collect(),
        dim,
    )
    .unwrap()
}

fn clouds() -> impl Strategy<Value = PointCloud> {
    let steps = prop::sample::select(vec![1, 2, 7, 1 << 30]);
    (any::<u64>(), 1_usize..150, 1_usize..6, steps)
        .prop_map(|(seed, n, dim, steps)| cloud(seed, n, dim, steps))
}

fn contexts() -> impl Iterator<Item = Context> {
    SimdLevel::available().into_iter().map(|(_, level)| Context::default().with_simd(level))
}

fn length(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(x, y)| (x - y) * (x - y)).sum::<f64>().sqrt()
}

fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values
}

fn nearest(point: &[f64], cloud: &PointCloud, k: usize) -> Vec<f64> {
    sorted(cloud.iter().map(|other| length(point, other)))[..k].to_vec()
}

fn in_order(distances: &[f64]) -> Vec<f64> {
    let (last, rest) = distances.split_last().unwrap();
    [sorted(rest.iter().copied()), vec![*last]].concat()
}

fn pairs(n: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..n).flat_map(|i| (0..i).map(move |j| (i, j)))
}

fn median(points: &PointCloud) -> Option<f64> {
    let middle = |all: &[f64]| {
        (!all.is_empty()).then(|| (all[(all.len() - 1) / 2] + all[all.len() / 2]) / 2.0)
    };
    let all = sorted(pairs(points.len()).map(|(i, j)| points.get(i, j)));
    middle(&all)
        .filter(|&median| median > 0.0)
        .or(middle(&all[all.partition_point(|&d| d == 0.0)..]))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn distances_in_every_layout(points in clouds()) {
        let (n, cloud) = (points.len(), &points);
        let plain: Vec<_> =
            points.iter().flat_map(|a| cloud.iter().map(move |b| length(a, b))).collect();
        let matrix = DistanceMatrix::from_square(&plain, n).unwrap();
        let upper: Vec<_> = (0..n).flat_map(|i| (i + 1..n).map(move |j| cloud.get(i, j))).collect();
        prop_assert_eq!(&DistanceMatrix::from_upper(&upper).unwrap(), &matrix);
        for context in contexts() {
            prop_assert_eq!(&square(&points, &context).unwrap(), &plain);
            prop_assert_eq!(&square(&matrix, &context).unwrap(), &plain);
        }
        prop_assert!(plain.iter().all(|&d| d <= points.bounds().1 && d <= matrix.bounds().1));
    }

    #[test]
    fn any_asymmetry_is_found(n in 2_usize..80, at: usize) {
        let (row, column) = pairs(n).nth(at % (n * (n - 1) / 2)).unwrap();
        let mut values: Vec<_> = (0..n * n).map(|at| f64::from(at / n != at % n)).collect();
        values[row * n + column] = 1.0005;
        prop_assert_eq!(DistanceMatrix::from_square(&values, n).unwrap().get(column, row), 1.0005);
        for lower in [1.002, f64::INFINITY] {
            values[row * n + column] = lower;
            prop_assert_eq!(
                DistanceMatrix::from_square(&values, n),
                Err(Error::Asymmetric { row, column, lower, upper: 1.0 })
            );
        }
    }

    #[test]
    fn neighbours_by_scan(points in clouds(), k in 0_usize..40) {
        let k = k % points.len() + 1;
        let plain: Vec<_> = points.iter().map(|point| nearest(point, &points, k)).collect();
        for context in contexts() {
            prop_assert_eq!(&nearest_distances(&points, k, &context, in_order).unwrap(), &plain);
            let backwards = Vec::from_iter((0..points.len()).rev());
            let found = nearest_distances_of(&points, &backwards, k, &context, in_order).unwrap();
            prop_assert!(found.iter().rev().eq(&plain));
            prop_assert_eq!(
                &nearest_distances_from(&points, &points, k, &context, in_order).unwrap(),
                &plain
            );
        }
    }

    #[test]
    fn voronoi_cells_and_hausdorff(points in clouds(), seed: u64, count in 1_usize..40) {
        let seeds = cloud(seed, count, points.dim(), 5);
        let squared =
            |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(x, y)| (x - y) * (x - y)).sum::<f64>();
        let label = |point| {
            (0..count as u32)
                .min_by_key(|&seed| squared(point, seeds.point(seed as usize)).to_bits())
                .unwrap()
        };
        let directed =
            |a: &PointCloud, b| a.iter().map(|point| nearest(point, b, 1)[0]).fold(0.0, f64::max);
        for context in contexts() {
            prop_assert_eq!(
                voronoi(&points, &seeds, &context).unwrap(),
                points.iter().map(label).collect::<Vec<_>>()
            );
            prop_assert_eq!(
                hausdorff(&points, &seeds, &context).unwrap(),
                directed(&points, &seeds).max(directed(&seeds, &points))
            );
        }
    }

    #[test]
    fn medians(points in clouds()) {
        prop_assert_eq!(median_distance(&points, &Context::default()).unwrap(), median(&points));
    }

    #[test]
    fn a_function_gives_what_the_cloud_gives(points in clouds(), k in 0_usize..40) {
        let context = Context::default();
        let k = k % points.len() + 1;
        let function = from_fn(points.len(), |i, j| {
            assert!(i > j);
            points.get(i, j)
        });
        prop_assert_eq!(square(&function, &context), square(&points, &context));
        prop_assert_eq!(median_distance(&function, &context), Ok(median(&points)));
        prop_assert_eq!(enclosing_radius(&function, &context), enclosing_radius(&points, &context));
        prop_assert_eq!(
            farthest_points(&function, k, &context),
            farthest_points(&points, k, &context)
        );
        prop_assert_eq!(
            nearest_distances(&function, k, &context, in_order),
            nearest_distances(&points, k, &context, in_order)
        );
    }

    #[test]
    fn a_map_keeps_euclidean_distances(points in clouds()) {
        let map =
            classical_mds(&points, points.dim().min(points.len()), &Context::default()).unwrap();
        for (i, j) in pairs(points.len()) {
            prop_assert!(
                ((map.row(i) - map.row(j)).norm() - points.get(i, j)).abs()
                    <= 1e-7 * points.bounds().1
            );
        }
    }
}

/// Such distances have negative eigenvalues, which may be the largest in size.
#[test]
fn a_map_of_distances_that_are_not_euclidean_has_the_greatest_eigenvalues() {
    let n = 90;
    let mut random = ChaCha8Rng::seed_from_u64(0);
    let lower =
        pairs(n).map(|(i, j)| random.random::<f64>() + if i % 2 == j % 2 { 2.0 } else { 0.0 });
    let distances = DistanceMatrix::from_lower(lower.collect()).unwrap();
    let centring = DMatrix::identity(n, n).add_scalar(-1.0 / n as f64);
    let gram: DMatrix<f64> =
        &centring * DMatrix::from(&distances).map(|d| -0.5 * d * d) * &centring;
    let eigenvalues = sorted(gram.symmetric_eigenvalues().iter().copied());
    assert!(-eigenvalues[0] > eigenvalues[n - 1]);

    let map = classical_mds(&distances, 3, &Context::default()).unwrap();
    for (axis, &eigenvalue) in map.column_iter().zip(eigenvalues.iter().rev()) {
        assert!((axis.norm_squared() - eigenvalue).abs() < 1e-9 * eigenvalue);
        assert!((&gram * axis - axis * eigenvalue).norm() < 1e-9 * gram.norm());
    }
}

#[test]
fn medians_of_more_pairs_than_are_kept() {
    for (n, dim, steps) in [(1500, 1, 2), (1501, 1, 3), (1500, 2, 1000), (1200, 30, 1000)] {
        let points = cloud(0, n, dim, steps);
        assert_eq!(median_distance(&points, &Context::default()).unwrap(), median(&points));
    }
}

#[test]
fn the_tree_agrees_with_the_scan() {
    // The last cloud has runs of adjacent floats, between which a tree finds nowhere to split.
    let adjacent = (0..8400)
        .map(|i| f64::from(i / 40 + 1).to_bits() + u64::from(i as u32 % 2))
        .map(f64::from_bits);
    for points in [
        cloud(1, 8400, 2, 60),
        cloud(2, 8400, 3, 1 << 20),
        PointCloud::new(adjacent.collect(), 1).unwrap(),
    ] {
        let context = Context::default();
        let found = nearest_distances(&points, 4, &context, in_order).unwrap();
        (0..points.len())
            .step_by(97)
            .for_each(|i| assert_eq!(found[i], nearest(points.point(i), &points, 4)));

        let reach = |i: usize| found[i][3] * (i % 3) as f64;
        let keep = |i, j, d| (d <= f64::max(reach(i), reach(j))).then_some((i, j));
        let mut close = close_pairs(&points, reach, keep, TEST, &context).unwrap();
        close.retain(|(i, _)| i % 20 == 0);
        close.sort_unstable();
        let plain = (0..points.len()).step_by(20).flat_map(|i| (0..i).map(move |j| (i, j)));
        assert_eq!(
            close.into_vec(),
            plain.filter_map(|(i, j)| keep(i, j, points.get(i, j))).collect::<Vec<_>>()
        );
    }
}

#[test]
fn extreme_scales_neither_overflow_nor_vanish() {
    for scale in [2.0_f64.powi(-1000), 2.0_f64.powi(990)] {
        let points = PointCloud::from_rows([[0.0, 0.0], [3.0 * scale, 4.0 * scale]]).unwrap();
        assert_eq!(
            square(&points, &Context::default()).unwrap(),
            [0.0, 5.0 * scale, 5.0 * scale, 0.0]
        );
    }
}

#[test]
fn the_budget_counts_what_is_held() {
    let context = Context::default().with_memory_budget(1000);
    let held = Buffer::<u64>::zeroed(100, TEST, &context).unwrap();
    let refused = Halt::OutOfMemory { purpose: TEST, needed: 1100, available: Some(1000) };
    assert_eq!(context.reserve(300, TEST).unwrap_err(), refused);
    drop(held);
    assert!(context.reserve(1000, TEST).is_ok());
    assert!(Buffer::<u64>::zeroed(usize::MAX, TEST, &Context::default()).is_err());
}
