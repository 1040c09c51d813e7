//! Every fast path for flag filtrations, against the explicit reduction.

use std::collections::BTreeMap;

use lamph_filtrations::{EdgeList, EdgeValues, Filtration};
use lamph_geometry::{DistanceMatrix, PointCloud};
use lamph_kernels::Lambda;
use lamph_persistence::{Bar, Complex, Diagram, Field, diagram, generators};
use lamph_runtime::{Context, SimdLevel};
use petgraph::algo::min_spanning_tree;
use petgraph::data::Element;
use petgraph::graph::UnGraph;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

fn fields() -> impl Strategy<Value = Field> {
    prop::sample::select(vec![2, 3, 4_294_967_291]).prop_map(|p| Field::new(p).unwrap())
}

fn reference(filtration: &Filtration, max_dim: usize, field: Field) -> Diagram {
    let context = Context::default();
    Complex::from_flag(filtration, max_dim + 1, &context)
        .unwrap()
        .plain_diagram(max_dim, field, &context)
        .unwrap()
}

fn assert_every_level(filtration: &Filtration, max_dim: usize, field: Field, expected: &Diagram) {
    for (name, level) in SimdLevel::available() {
        let context = Context::default().with_simd(level);
        assert_eq!(&diagram(filtration, max_dim, field, &context).unwrap(), expected, "{name}");
    }
}

/// A matrix with `levels` distinct values, some so close that only `f64` parts them.
fn graph(random: &mut ChaCha8Rng, n: usize) -> Filtration {
    let levels = [2, 5, 30, 1_000_000][random.random_range(0..4)];
    let (missing, weighted) =
        ([0.0, 0.0, 0.15, 0.6][random.random_range(0..4)], random.random_bool(0.5));
    let jitter = [0.0, 1e-13][random.random_range(0..2)];
    let threshold = random.random_bool(0.3).then(|| f64::from(random.random_range(0..levels)));
    let vertices: Vec<f64> = (0..n)
        .map(|_| if weighted { f64::from(random.random_range(-levels..levels / 2)) } else { 0.0 })
        .collect();
    let mut lower = Vec::new();
    for (i, j) in (0..n).flat_map(|i| (0..i).map(move |j| (i, j))) {
        let value = f64::from(random.random_range(0..levels))
            + jitter * f64::from(random.random_range(0..3));
        lower.push(if random.random_bool(missing) {
            f64::INFINITY
        } else {
            value.max(vertices[i]).max(vertices[j])
        });
    }
    let values = EdgeValues::new(DistanceMatrix::from_lower(lower).unwrap())
        .with_vertices(&vertices)
        .unwrap();
    Filtration::new(values, threshold, &Context::default()).unwrap()
}

/// Rings, blobs and outliers, perhaps on a lattice, under any filtration.
fn cloud(random: &mut ChaCha8Rng, n: usize) -> Filtration {
    let (dim, context) = (random.random_range(1..5), Context::default());
    let (lattice, rings) =
        ([0.0, 0.0, 4.0, 16.0][random.random_range(0..4)], random.random_range(0..4));
    let mut point = |_| {
        let mut point: Vec<f64> = (0..dim).map(|_| random.random_range(-1.0..1.0)).collect();
        if rings > 0 && random.random_bool(0.9) {
            let ring = f64::from(random.random_range(1..=rings));
            let norm = point.iter().map(|x| x * x).sum::<f64>().sqrt();
            point.iter_mut().for_each(|x| *x = ring * (*x / norm + 3.0 * (ring - 1.0)));
        }
        point
            .iter()
            .map(|x| if lattice > 0.0 { (x * lattice).round() } else { *x })
            .collect::<Vec<_>>()
    };
    let points = PointCloud::from_rows((0..n).map(&mut point)).unwrap();
    let lambda =
        Lambda { partitions: [3, 40, 500][random.random_range(0..3)], ..Lambda::default() };
    let values = match random.random_bool(0.4) {
        true => EdgeValues::lambda(&points, &lambda, &context).unwrap(),
        false => EdgeValues::new(points),
    };
    let values = match random.random_range(0..4) {
        0 => values.with_dtm(n.min(3), &context).unwrap(),
        1 => values.with_cknn(n.div_ceil(5), &context).unwrap(),
        _ => values,
    };
    Filtration::new(values, random.random_bool(0.2).then_some(0.8), &context).unwrap()
}

/// The same edges among many more vertices, so that lunes come from lists, and the bars that adds.
fn diluted(filtration: &Filtration, max_dim: usize, field: Field) -> Diagram {
    let context = Context::default();
    let edges: Vec<_> = filtration
        .edges(&context)
        .unwrap()
        .iter()
        .map(|e| (e.a as usize, e.b as usize, e.value))
        .collect();
    let mut vertices = filtration.vertices().to_vec();
    vertices.resize(vertices.len() + 64 * (edges.len() + 1).isqrt(), 1e9);
    let list = EdgeList::new(vertices.len(), &edges, Some(&vertices), &context).unwrap();
    let sparse =
        Filtration::from_edges(list, Some(filtration.threshold().min(1e8)), &context).unwrap();
    diagram(&sparse, max_dim, field, &context).unwrap()
}

/// Whether a cycle bounds in the flag complex of `edges`: if so, filling it kills no loop.
fn bounds(cycle: &[usize], edges: &BTreeMap<[usize; 2], f64>, n: usize, field: Field) -> bool {
    let mut complex = Complex::default();
    (0..n).for_each(|_| drop(complex.push(0, 0.0, [])));
    let cells: BTreeMap<_, _> = edges
        .keys()
        .map(|&[a, b]| ([a, b], complex.push(1, 0.0, [(b, 1), (a, -1)]).unwrap()))
        .collect();
    for (&[a, b], &ab) in &cells {
        for (&ac, &bc) in (b..n).filter_map(|c| cells.get(&[a, c]).zip(cells.get(&[b, c]))) {
            complex.push(2, 0.0, [(ab, 1), (bc, 1), (ac, -1)]).unwrap();
        }
    }
    let steps = cycle.iter().zip(cycle.iter().cycle().skip(1));
    complex
        .push(
            2,
            1.0,
            steps.map(|(&x, &y)| (cells[&[x.min(y), x.max(y)]], if x < y { 1 } else { -1 })),
        )
        .unwrap();
    complex.plain_diagram(1, field, &Context::default()).unwrap()[1]
        .iter()
        .all(|bar| bar.death != 1.0)
}

fn check_generators(filtration: &Filtration, max_dim: usize, field: Field) {
    let context = Context::default();
    let edges = filtration.edges(&context).unwrap();
    let edges: BTreeMap<_, _> =
        edges.iter().map(|e| ([e.b as usize, e.a as usize], e.value)).collect();
    let found = generators(filtration, max_dim, field, &context).unwrap();
    let bars: Vec<Vec<_>> =
        found.iter().map(|found| found.iter().map(|one| one.bar).collect()).collect();
    assert_eq!(bars, Vec::from(diagram(filtration, max_dim, field, &context).unwrap()));
    for (dim, one) in
        found.iter().enumerate().flat_map(|(dim, found)| found.iter().map(move |one| (dim, one)))
    {
        let birth =
            if dim == 0 { filtration.vertices()[one.birth[0]] } else { edges[&one.birth[..]] };
        assert_eq!(
            (birth, one.death.as_ref().map_or(f64::INFINITY, |ends| edges[&ends[..]])),
            (one.bar.birth, one.bar.death)
        );
        assert_eq!(one.cycle.is_empty(), dim != 1);
        for (&x, &y) in one.cycle.iter().zip(one.cycle.iter().cycle().skip(1)) {
            assert!(edges[&[x.min(y), x.max(y)]] <= birth);
        }
        let earlier = edges
            .iter()
            .filter(|&(_, &value)| value < one.bar.death)
            .map(|(&ends, &value)| (ends, value));
        assert!(
            dim != 1 || !bounds(&one.cycle, &earlier.collect(), filtration.vertices().len(), field)
        );
    }
}

fn check(filtration: &Filtration, max_dim: usize, field: Field, expected: &Diagram) {
    assert_every_level(filtration, max_dim, field, expected);
    assert_every_level(
        &filtration.to_sparse(&Context::default()).unwrap(),
        max_dim,
        field,
        expected,
    );
    assert_eq!(&diluted(filtration, max_dim, field), expected);
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn small_graphs_in_every_dimension(
        seed: u64,
        n in 1_usize..13,
        max_dim in 0_usize..5,
        field in fields(),
    ) {
        let filtration = graph(&mut ChaCha8Rng::seed_from_u64(seed), n);
        check(&filtration, max_dim, field, &reference(&filtration, max_dim, field));
    }

    #[test]
    fn small_clouds_in_every_dimension(
        seed: u64,
        n in 1_usize..13,
        max_dim in 0_usize..4,
        field in fields(),
    ) {
        let filtration = cloud(&mut ChaCha8Rng::seed_from_u64(seed), n);
        check(&filtration, max_dim, field, &reference(&filtration, max_dim, field));
    }
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn loops_over_several_bands(seed: u64, n in 25_usize..50, points: bool, field in fields()) {
        let filtration =
            if points { cloud } else { graph }(&mut ChaCha8Rng::seed_from_u64(seed), n);
        check(&filtration, 1, field, &reference(&filtration, 1, field));
    }

    #[test]
    fn voids_with_deep_matchings(
        seed: u64,
        n in 14_usize..22,
        points: bool,
        max_dim in 2_usize..4,
        field in fields(),
    ) {
        let filtration =
            if points { cloud } else { graph }(&mut ChaCha8Rng::seed_from_u64(seed), n);
        check(&filtration, max_dim, field, &reference(&filtration, max_dim, field));
    }

    /// When all vertices enter at 0, components die at the edges of a minimum spanning forest.
    #[test]
    fn components_die_along_a_spanning_forest(
        seed: u64,
        n in 1_usize..400,
        share in prop::sample::select(vec![0.003, 0.02, 0.3, 1.0]),
        levels in prop::sample::select(vec![3, 200, 1_000_000]),
    ) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut edges = Vec::new();
        for (i, j) in (0..n).flat_map(|i| (0..i).map(move |j| (i, j))) {
            if random.random_bool(share) {
                edges.push((i, j, f64::from(random.random_range(0..levels))));
            }
        }
        let mut bars = Vec::new();
        for element in min_spanning_tree(&UnGraph::<(), f64, usize>::from_edges(&edges)) {
            if let Element::Edge { weight, .. } = element {
                bars.push(Bar::new(0.0, weight));
            }
        }
        bars.resize(n, Bar::new(0.0, f64::INFINITY));

        let context = Context::default();
        let list = EdgeList::new(n, &edges, None, &context)?;
        let filtration = Filtration::from_edges(list, None, &context)?;
        check(&filtration, 0, Field::default(), &Diagram::new(vec![bars])?);
    }

    /// Beyond the reach of the explicit reduction, the sweep's shortcuts answer to the matching.
    #[test]
    fn the_sweep_agrees_with_the_matching(seed: u64, n in 60_usize..700, field in fields()) {
        let filtration = cloud(&mut ChaCha8Rng::seed_from_u64(seed), n);
        let context = Context::default();
        let expected =
            diagram(&filtration.to_sparse(&context).unwrap(), 1, field, &context).unwrap();
        assert_every_level(&filtration, 1, field, &expected);
        if n < 300 {
            assert_eq!(diluted(&filtration, 1, field), expected);
        }
        assert_eq!(diagram(&filtration, 0, field, &context).unwrap()[0], expected[0]);
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn generators_give_their_bars(
        seed: u64,
        n in 1_usize..20,
        points: bool,
        max_dim in 1_usize..3,
        field in fields(),
    ) {
        let filtration =
            if points { cloud } else { graph }(&mut ChaCha8Rng::seed_from_u64(seed), n);
        check_generators(&filtration, max_dim, field);
        check_generators(&filtration.to_sparse(&Context::default()).unwrap(), max_dim, field);
    }
}
