//! Filtrations and filter functions against their definitions.

use std::assert_matches;

use lamph_filtrations::{Edge, EdgeList, EdgeValues, Error, FilterFunction, Filtration, Storage};
use lamph_geometry::{Axis, Dissimilarity, PointCloud, from_fn, square};
use lamph_kernels::{GaussianKernel, Lambda};
use lamph_runtime::{Context, Halt, MayHalt, SimdLevel};
use petgraph::graph::EdgeReference;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

const LAMBDA: Lambda = Lambda { psi: None, partitions: 50, eta: None, seed: 0 };

fn cloud(seed: u64, n: usize, steps: u32) -> PointCloud {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    PointCloud::new(
        (0..2 * n).map(|_| f64::from(random.random_range(0..steps)) / f64::from(steps)).collect(),
        2,
    )
    .unwrap()
}

fn clouds() -> impl Strategy<Value = PointCloud> {
    (any::<u64>(), 5_usize..100, prop::sample::select(vec![1, 3, 1 << 30]))
        .prop_map(|(seed, n, steps)| cloud(seed, n, steps))
}

fn ascending(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values
}

fn rms(row: &[f64], k: usize) -> f64 {
    (row[..k].iter().map(|d| d * d).sum::<f64>() / k as f64).sqrt()
}

fn radius(row: &[f64], k: usize) -> f64 {
    let positive = row.iter().filter(|&&d| d > 0.0);
    if row[k] > 0.0 { row[k] } else { *positive.take(k).last().unwrap_or(&1.0) }
}

fn row(base: &dyn Dissimilarity, i: usize) -> Vec<f64> {
    ascending((0..base.len()).map(|j| base.get(i, j)))
}

fn close(x: f64, y: f64) -> bool {
    (x - y).abs() <= 1e-14 * x.abs().max(y.abs())
}

/// Each base with no weighting, DTM, CkNN and a Gaussian, in that order.
fn every_kind(points: &PointCloud, k: usize, context: &Context) -> Vec<EdgeValues> {
    let bases =
        [EdgeValues::new(points.clone()), EdgeValues::lambda(points, &LAMBDA, context).unwrap()];
    let weigh = |base: EdgeValues| {
        let gaussian = base.clone().with_gaussian(GaussianKernel::new(0.3).unwrap());
        [Ok(base.clone()), base.clone().with_dtm(k, context), base.with_cknn(k, context), gaussian]
    };
    bases.into_iter().flat_map(weigh).map(Result::unwrap).collect()
}

fn listed(values: &EdgeValues, threshold: f64) -> Vec<Edge> {
    let pairs = (0..values.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let edges = pairs.map(|(a, b)| Edge::new(a as u32, b as u32, values.get(a, b)));
    let mut edges: Vec<_> = edges.filter(|edge| edge.value <= threshold).collect();
    edges.sort();
    edges
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 30,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn weightings_follow_their_definitions(points in clouds(), k in 1_usize..5) {
        for kinds in every_kind(&points, k, &Context::default()).chunks(4) {
            let rows: Vec<_> = (0..points.len()).map(|i| row(&kinds[0], i)).collect();
            for (i, j) in (0..points.len()).flat_map(|i| (0..i).map(move |j| (i, j))) {
                let (length, f, g) = (kinds[0].get(i, j), rms(&rows[i], k), rms(&rows[j], k));
                prop_assert!(close(kinds[1].vertices()[i], 2.0 * f));
                prop_assert!(close(kinds[1].get(i, j), (length + f + g).max(2.0 * f).max(2.0 * g)));
                prop_assert!(close(
                    kinds[2].get(i, j),
                    length / (radius(&rows[i], k) * radius(&rows[j], k)).sqrt()
                ));
                prop_assert!(close(kinds[3].get(i, j), -(-length * length / 0.18).exp_m1()));
            }
        }
    }

    #[test]
    fn a_table_holds_the_edges_in_order(
        points in clouds(),
        k in 1_usize..5,
        threshold in prop::option::of(0_u8..=10),
    ) {
        let (n, threshold) = (points.len(), threshold.map(|tenths| f64::from(tenths) / 10.0));
        let plain = every_kind(&points, k, &Context::default());
        let expected: Vec<_> =
            plain.iter().map(|values| listed(values, threshold.unwrap_or(f64::INFINITY))).collect();
        for (_, level) in SimdLevel::available() {
            let context = Context::default().with_simd(level);
            for ((values, plain), expected) in
                every_kind(&points, k, &context).into_iter().zip(&plain).zip(&expected)
            {
                let all = square(&values, &context).unwrap();
                prop_assert!(
                    all.iter().enumerate().all(|(at, &value)| value == plain.get(at / n, at % n))
                );
                let filtration = Filtration::new(values, threshold, &context).unwrap();
                prop_assert_eq!(&*filtration.edges(&context).unwrap(), &expected[..]);
            }
        }
    }

    #[test]
    fn a_graph_holds_the_filtration_and_gives_it_back(
        points in clouds(),
        threshold in prop::option::of(0_u8..=10),
    ) {
        let context = Context::default();
        let threshold = threshold.map(|tenths| f64::from(tenths) / 10.0);
        for values in every_kind(&points, 3, &context) {
            let expected = listed(&values, threshold.unwrap_or(f64::INFINITY));
            let filtration = Filtration::new(values.clone(), threshold, &context).unwrap();
            for filtration in [filtration.to_sparse(&context).unwrap(), filtration] {
                let graph = filtration.to_graph(&context).unwrap();
                prop_assert!(graph.node_weights().eq(values.vertices()));
                let edges = graph.raw_edges().iter().map(|edge| {
                    Edge::new(edge.source().index() as u32, edge.target().index() as u32, edge.weight)
                });
                prop_assert_eq!(&Vec::from_iter(edges), &expected);

                let weight = |edge: EdgeReference<'_, f64, usize>| *edge.weight();
                let back =
                    Filtration::from_graph(&graph, |(_, &value)| value, weight, threshold, &context)
                        .unwrap();
                prop_assert_eq!(back.vertices(), filtration.vertices());
                prop_assert_eq!(back.threshold(), filtration.threshold());
                prop_assert_eq!(&*back.edges(&context).unwrap(), &expected[..]);
            }
        }
    }

    #[test]
    fn a_function_gives_the_filtrations_of_its_cloud(points in clouds(), k in 1_usize..5) {
        let context = Context::default();
        let own = points.clone();
        let function = EdgeValues::new(from_fn(own.len(), move |i, j| own.get(i, j)));
        let kinds = [
            function.clone(),
            function.clone().with_dtm(k, &context).unwrap(),
            function.clone().with_cknn(k, &context).unwrap(),
            function.with_gaussian(GaussianKernel::new(0.3).unwrap()).unwrap(),
        ];
        for (values, plain) in kinds.into_iter().zip(every_kind(&points, k, &context)) {
            let filtration = Filtration::new(values, None, &context).unwrap();
            prop_assert_eq!(filtration.vertices(), plain.vertices());
            prop_assert_eq!(&*filtration.edges(&context).unwrap(), listed(&plain, f64::INFINITY));
        }
    }

    #[test]
    fn a_selection_keeps_its_values(
        points in clouds(),
        picks in prop::collection::vec(0_usize..100, 1..50),
    ) {
        let (context, rows) =
            (Context::default(), Vec::from_iter(picks.iter().map(|pick| pick % points.len())));
        for values in every_kind(&points, 3, &context) {
            let chosen = values.select(&rows, &context).unwrap();
            for (i, j) in (0..rows.len())
                .flat_map(|i| (0..i).map(move |j| (i, j)))
                .filter(|&(i, j)| rows[i] != rows[j])
            {
                prop_assert_eq!(
                    (chosen.get(i, j), chosen.vertices()[i]),
                    (values.get(rows[i], rows[j]), values.vertices()[rows[i]])
                );
            }
        }
    }

    #[test]
    fn filter_functions_follow_their_definitions(points in clouds(), k in 1_usize..5) {
        let (context, own) = (Context::default(), || points.clone());
        let axis = |samples| Axis { low: -0.5, high: 1.5, samples };
        let grid = PointCloud::grid(&[axis(5), axis(9)], &context).unwrap();
        prop_assert_eq!((grid.point(1), grid.point(44)), (&[-0.5, -0.25][..], &[1.5, 1.5][..]));
        let kernel = LAMBDA.fit(&points, &context).unwrap();
        let similarities = kernel.similarities(&grid, &points, &context).unwrap();
        let functions = [
            FilterFunction::rips(own()),
            FilterFunction::dtm(own(), k).unwrap(),
            FilterFunction::cknn(own(), k, &context).unwrap(),
            FilterFunction::gaussian(own(), GaussianKernel::new(0.3).unwrap()),
            FilterFunction::lambda(own(), kernel.clone(), None).unwrap(),
            FilterFunction::lambda(own(), kernel, Some(k)).unwrap(),
        ];
        let found = functions.map(|function| function.evaluate(&grid, &context).unwrap());
        let radii: Vec<_> = (0..points.len()).map(|i| radius(&row(&points, i), k)).collect();
        for (at, query) in grid.iter().enumerate() {
            let lengths =
                points.iter().map(|point| (point[0] - query[0]).hypot(point[1] - query[1]));
            let ratios = ascending(
                lengths.clone().zip(&radii).map(|(length, radius)| length / radius / 2.0),
            );
            let (lengths, lambda) =
                (ascending(lengths), ascending(similarities.row(at).iter().map(|s| 1.0 - s)));
            let gaussian = -4.0 * (-lengths[0].powi(2) / 0.18).exp_m1();
            let expected = [
                2.0 * lengths[0],
                rms(&lengths, k),
                ratios[0],
                gaussian,
                4.0 * lambda[0],
                rms(&lambda, k),
            ];
            prop_assert!(
                found.iter().zip(expected).all(|(found, expected)| close(found[at], expected))
            );
        }
    }
}

#[test]
fn a_low_threshold_gives_a_list() {
    let context = Context::default();
    // The small cloud is scanned, and the large one searched by a tree.
    for (n, kinds) in [(2100, 0..6), (8100, 0..4)] {
        let all = every_kind(&cloud(0, n, 1 << 30), 4, &context);
        for values in &all[kinds] {
            let threshold = row(values, 0)[8].min(1.0);
            let filtration = Filtration::new(values.clone(), Some(threshold), &context).unwrap();
            let Storage::Sparse(list) = filtration.storage() else {
                panic!("a table for {threshold}")
            };
            for a in (0..n).step_by(211) {
                let expected = (0..a).map(|b| Edge::new(a as u32, b as u32, values.get(a, b)));
                let mut expected: Vec<_> =
                    expected.filter(|edge| edge.value <= threshold).collect();
                expected.sort();
                assert!(list.edges().iter().filter(|edge| edge.a as usize == a).eq(&expected));
            }
        }
    }
}

#[test]
fn a_list_takes_the_place_of_a_table_that_does_not_fit() {
    let values = EdgeValues::new(cloud(0, 2100, 1 << 30));
    // The table takes 8.9 MB. Scratch space grows with the threads, so their number is fixed.
    let small = Context::default().with_memory_budget(6_000_000);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let filter = |threshold, context: &Context| {
        pool.install(|| Filtration::new(values.clone(), Some(threshold), context))
    };

    // About 3% of the pairs are within 0.1: enough for a table, if there is room.
    assert_matches!(filter(0.1, &Context::default()).unwrap().storage(), Storage::Dense(_));
    let filtration = filter(0.1, &small).unwrap();
    assert_matches!(filtration.storage(), Storage::Sparse(_));
    assert_eq!(*filtration.edges(&small).unwrap(), listed(&values, 0.1));

    // With a fifth of them, a list is not tried.
    assert_matches!(
        filter(0.3, &small),
        Err(Error::Halt(Halt::OutOfMemory { purpose, .. })) if purpose.what == "the table of edges"
    );
}

#[test]
fn the_matrix_of_a_list_is_counted_while_it_is_held() {
    // The matrix takes 4 MB, and the table 2.1 MB.
    let context = Context::default().with_memory_budget(5_000_000);
    let list = EdgeList::new(1000, &[(0, 1, 1.0)], None, &context).unwrap();
    let matrix = list.to_matrix(&context).unwrap();
    assert!(list.to_matrix(&context).unwrap_err().is_out_of_memory());
    let refused = Filtration::new(EdgeValues::new(matrix), None, &context).unwrap_err();
    assert!(refused.is_out_of_memory());
    assert_eq!(list.to_matrix(&context).unwrap().get(0, 1), 1.0);
}
