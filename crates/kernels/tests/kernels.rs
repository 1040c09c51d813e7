//! The kernels against their definitions.

use std::fmt::Debug;

use lamph_geometry::internal::PANEL;
use lamph_geometry::{Dissimilarity, DistanceMatrix, PointCloud, from_fn, square};
use lamph_kernels::{Codes, Error, GaussianKernel, Lambda, LambdaDistances, LambdaKernel};
use lamph_runtime::{Context, Purpose, SimdLevel};
use nalgebra::DMatrix;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde::Serialize;
use serde::de::DeserializeOwned;

const INFINITY: f64 = f64::INFINITY;

/// Points of the unit cube, on a lattice of `steps` a side.
fn cloud(seed: u64, n: usize, dim: usize, steps: u32) -> PointCloud {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let coordinates =
        (0..n * dim).map(|_| f64::from(random.random_range(0..steps)) / f64::from(steps));
    PointCloud::new(coordinates.collect(), dim).unwrap()
}

/// The paper's feature map, in `f64`.
fn features(
    points: &PointCloud,
    fitted: &PointCloud,
    partitions: &[Vec<usize>],
    eta: f64,
) -> DMatrix<f64> {
    let map = |point: &[f64], seeds: &Vec<usize>| {
        let length = |&seed: &usize| {
            point.iter().zip(fitted.point(seed)).map(|(x, y)| (x - y) * (x - y)).sum::<f64>().sqrt()
        };
        let lengths: Vec<f64> = seeds.iter().map(length).collect();
        let nearest = (0..seeds.len()).min_by_key(|&at| lengths[at].to_bits()).unwrap();
        let weight = |at: usize| {
            if eta == INFINITY {
                f64::from(at == nearest)
            } else {
                (eta * (lengths[nearest] - lengths[at])).exp()
            }
        };
        let norm = ((0..seeds.len()).map(|at| weight(at).powi(2)).sum::<f64>()
            * partitions.len() as f64)
            .sqrt();
        (0..seeds.len()).map(|at| weight(at) / norm).collect::<Vec<_>>()
    };
    let rows =
        points.iter().flat_map(|point| partitions.iter().flat_map(move |seeds| map(point, seeds)));
    DMatrix::from_row_iterator(points.len(), partitions.len() * partitions[0].len(), rows)
}

fn all(distances: &LambdaDistances, context: &Context) -> DMatrix<f64> {
    let n = distances.len();
    let matrix = DMatrix::from_vec(n, n, square(distances, context).unwrap());
    assert_eq!(matrix, DMatrix::from_fn(n, n, |i, j| distances.get(i, j)));
    matrix
}

fn assert_round_trips<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let json = serde_json::to_string(value).unwrap();
    assert_eq!(&serde_json::from_str::<T>(&json).unwrap(), value);
    let config = bincode::config::standard();
    let bytes = bincode::serde::encode_to_vec(value, config).unwrap();
    assert_eq!(&bincode::serde::decode_from_slice::<T, _>(&bytes, config).unwrap().0, value);
}

prop_compose! {
    fn cases()(
        seed: u64, n in 1_usize..80, dim in 1_usize..4, steps in prop::sample::select(vec![1, 4, 1 << 20]),
        psi in 0_usize..40, partitions in 1_usize..70, eta in prop::sample::select(vec![0.5, 20.0, 500.0, INFINITY, INFINITY]),
    ) -> (PointCloud, Lambda) {
        (cloud(seed, n, dim, steps), Lambda { psi: Some(psi % n + 1), partitions, eta: Some(eta), seed })
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn lambda_follows_its_definition((points, lambda) in cases()) {
        let kernel = lambda.fit(&points, &Context::default()).unwrap();
        let (partitions, new) =
            (Vec::from_iter(kernel.partitions()), cloud(1, 37, points.dim(), 8));
        prop_assert!(partitions.iter().all(|seeds| seeds.is_sorted_by(|a, b| a < b)));
        let [own, other] =
            [&points, &new].map(|mapped| features(mapped, &points, &partitions, kernel.eta()));
        let (gram, across) = (&own * own.transpose(), &other * own.transpose());
        let tolerance = if kernel.eta() == INFINITY { 1e-14 } else { 1e-6 };
        let matrix = DistanceMatrix::from_square(
            &square(&points, &Context::default()).unwrap(),
            points.len(),
        )
        .unwrap();
        let function = from_fn(points.len(), |i, j| points.get(i, j));
        for (_, level) in SimdLevel::available() {
            let context = Context::default().with_simd(level);
            prop_assert!((kernel.features(&new, &context).unwrap() - &other).amax() < tolerance);
            prop_assert!((kernel.gram(&points, &context).unwrap() - &gram).amax() < tolerance);
            prop_assert!(
                (kernel.similarities(&new, &points, &context).unwrap() - &across).amax()
                    < tolerance
            );
            for base in [&points as &dyn Dissimilarity, &matrix, &function] {
                let distances = all(&lambda.distances(base, &context).unwrap(), &context);
                prop_assert!((distances + &gram).add_scalar(-1.0).amax() < tolerance);
            }
        }
    }

    #[test]
    fn gram_matrices_are_positive_semidefinite((points, lambda) in cases()) {
        let context = Context::default();
        let least = |gram: DMatrix<f64>| {
            (gram.clone() == gram.transpose()).then(|| gram.symmetric_eigenvalues().min()).unwrap()
        };
        let entry_error = if lambda.eta == Some(INFINITY) { 1e-14 } else { 1e-6 };
        prop_assert!(
            least(lambda.fit(&points, &context).unwrap().gram(&points, &context).unwrap())
                > -entry_error * points.len() as f64
        );
        prop_assert!(
            least(GaussianKernel::fit(&points, &context).unwrap().gram(&points, &context).unwrap())
                > -1e-12
        );
    }

    #[test]
    fn a_kernel_survives_serde((points, lambda) in cases()) {
        let kernel = lambda.fit(&points, &Context::default()).unwrap();
        let mut stored = serde_json::to_value(&kernel).unwrap();
        assert_round_trips(&lambda);
        assert_round_trips(&kernel);
        stored["draws"]["partitions"][0] = 1000.into();
        prop_assert!(serde_json::from_value::<LambdaKernel>(stored).is_err());
    }
}

#[test]
fn finite_eta_keeps_its_accuracy_at_the_default_size() {
    let (points, context) = (cloud(0, 200, 2, 1 << 20), Context::default());
    for eta in [0.01, 3.0, 30.0, 100.0] {
        let kernel = Lambda { eta: Some(eta), ..Lambda::default() }.fit(&points, &context).unwrap();
        let exact = features(&points, &points, &Vec::from_iter(kernel.partitions()), eta);
        let error = (kernel.gram(&points, &context).unwrap() - &exact * exact.transpose()).amax();
        assert!(error < 1e-6, "{eta}: {error}");
    }
}

#[test]
fn the_estimate_approaches_the_mean_over_all_seed_sets() {
    let (points, context) = (cloud(3, 8, 2, 1 << 20), Context::default());
    for (psi, eta) in [(2, INFINITY), (3, INFINITY), (5, INFINITY), (3, 4.0)] {
        let sets = (0_u32..256).filter(|set| set.count_ones() as usize == psi);
        let sets: Vec<Vec<_>> =
            sets.map(|set| (0..8).filter(|row| set >> row & 1 == 1).collect()).collect();
        let exact = features(&points, &points, &sets, eta);
        for partitions in [100, 2500, 62_500] {
            let kernel = Lambda { psi: Some(psi), partitions, eta: Some(eta), seed: 0 }
                .fit(&points, &context)
                .unwrap();
            let error =
                (kernel.gram(&points, &context).unwrap() - &exact * exact.transpose()).amax();
            // Four standard deviations of a mean of values in [0, 1].
            assert!(
                error < 2.0 / (partitions as f64).sqrt(),
                "{psi}, {eta}, {partitions}: {error}"
            );
        }
    }
}

/// A seed promises the same diagram in every release, so these draws must never change.
#[test]
fn draws_are_pinned_and_depend_on_the_size_alone() {
    let lambda = Lambda { psi: Some(4), partitions: 2, eta: None, seed: 42 };
    for points in [cloud(0, 100, 2, 9), cloud(1, 100, 5, 1000)] {
        let drawn = Vec::from_iter(lambda.fit(&points, &Context::default()).unwrap().partitions());
        assert_eq!(drawn, [[42, 62, 66, 93], [14, 27, 30, 80]]);
    }
}

#[test]
fn stored_forms_are_pinned() {
    let stored = r#"{"draws":{"psi":1,"pool":[3],"partitions":[0,0]},"seeds":{"dim":1,"coordinates":[0.5]},"eta":null}"#;
    let kernel: LambdaKernel = serde_json::from_str(stored).unwrap();
    assert_eq!(Vec::from_iter(kernel.partitions()), [[3], [3]]);
    assert_eq!(serde_json::to_string(&kernel).unwrap(), stored);

    let settings = |json| serde_json::from_str::<Lambda>(json).unwrap();
    assert_eq!(settings("{}"), Lambda::default());
    assert_eq!(
        settings(r#"{"psi": 4, "eta": null}"#),
        Lambda { psi: Some(4), ..Lambda::default() }
    );
    assert_eq!(settings(r#"{"eta": "inf"}"#).eta, Some(INFINITY));
    assert_round_trips(&Lambda::default());

    assert_round_trips(&GaussianKernel::new(0.1).unwrap());
    assert!(serde_json::from_str::<GaussianKernel>("0.0").is_err());
}

#[test]
fn a_dissimilarity_that_is_no_length_is_refused() {
    let context = Context::default();
    let one_entry = |n, value| from_fn(n, move |i, j| if (i, j) == (5, 2) { value } else { 1.0 });
    let negative = DistanceMatrix::from_lower(vec![1.0, -2.0, 3.0]).unwrap();
    let cases: [(&dyn Dissimilarity, Error); 4] = [
        (&one_entry(0, 1.0), lamph_geometry::Error::NoPoints.into()),
        (&one_entry(9, f64::NAN), lamph_geometry::Error::NanDistance { row: 5, column: 2 }.into()),
        (&one_entry(9, -2.0), Error::NegativeDistance(-2.0)),
        (&negative, Error::NegativeDistance(-2.0)),
    ];
    for (base, expected) in cases {
        assert_eq!(GaussianKernel::fit(base, &context).unwrap_err(), expected);
        for eta in [None, Some(1.0)] {
            let settings = Lambda { eta, ..Lambda::default() };
            assert_eq!(settings.distances(base, &context).unwrap_err(), expected);
        }
    }
}

#[test]
fn draws_and_stored_distances_are_counted_while_they_are_held() {
    const BUDGET: usize = 10_000_000;
    let context = Context::default().with_memory_budget(BUDGET);
    let holds_under =
        |bytes| context.admit(BUDGET - bytes + 1, Purpose { what: "", remedy: "" }).is_ok();
    let points = cloud(0, 200, 2, 1 << 20);
    let settings = Lambda { psi: Some(4), partitions: 100, eta: Some(3.0), seed: 0 };

    let kernel = settings.fit(&points, &context).unwrap();
    assert!(!holds_under(4 * 100 * size_of::<u32>()));
    let distances = kernel.distances(&points, &context).unwrap();
    let copy = distances.clone();
    drop((kernel, distances));
    assert!(!holds_under(200 * 199 / 2 * size_of::<f64>()));
    drop(copy);
    assert!(holds_under(1));
}

fn codes(psi: usize) -> Codes {
    let context = Context::default();
    let points = cloud(0, 2 * PANEL, 2, 1 << 20);
    let settings = Lambda { psi: Some(psi), partitions: 64, ..Lambda::default() };
    settings.fit(&points, &context).unwrap().codes(&points, &context).unwrap()
}

#[test]
fn any_number_of_rows_is_counted() {
    let codes = codes(5);
    for (first, len) in [(0, 0), (0, 1), (3, 7), (PANEL + 26, 6), (PANEL, PANEL)] {
        let mut counts = vec![[u16::MAX; 2 * PANEL]; len];
        let mut rows: Vec<_> = counts.iter_mut().map(|row| &mut row[..]).collect();
        codes.count(first, &codes, &mut rows, SimdLevel::default());
        for (i, row) in (first..).zip(counts) {
            assert_eq!(row, std::array::from_fn(|j| (64.0 * codes.get(i, j)) as u16));
        }
    }
}

#[test]
#[should_panic = "different kernels"]
fn codes_of_different_shapes_are_not_compared() {
    codes(2).count(0, &codes(5), &mut [&mut [0; PANEL]], SimdLevel::default());
}

#[test]
#[should_panic = "one panel"]
fn rows_across_two_panels_are_not_counted() {
    let codes = codes(2);
    codes.count(PANEL - 1, &codes, &mut [&mut [0; PANEL], &mut [0; PANEL]], SimdLevel::default());
}

#[test]
#[should_panic = "whole panels"]
fn part_of_a_panel_is_not_counted() {
    let codes = codes(2);
    codes.count(0, &codes, &mut [&mut [0; PANEL + 1]], SimdLevel::default());
}
