//! Flag persistence on more than 2,048 vertices, where only a window of each bit row is read.
//!
//! Each space is numbered in two ways. With neighbours close in number, windows are narrow and move
//! from edge to edge. Shuffled, a lune is spread over all the blocks of a row.

use lamph_filtrations::{EdgeList, EdgeValues, Filtration, Storage};
use lamph_geometry::DistanceMatrix;
use lamph_persistence::{Bar, Context, Diagram, Field, diagram};
use lamph_runtime::SimdLevel;
use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

const INF: f64 = f64::INFINITY;

fn fields() -> [Field; 2] {
    [2, 3].map(|p| Field::new(p).unwrap())
}

/// The filtration as a table, numbered in order and then shuffled.
fn tables(n: usize, threshold: f64, distance: impl Fn(usize, usize) -> f64) -> [Filtration; 2] {
    assert!(n > 2048);
    let in_order: Vec<usize> = (0..n).collect();
    let mut shuffled = in_order.clone();
    shuffled.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    [in_order, shuffled].map(|names| {
        let pairs = (0..n).flat_map(|i| (0..i).map(move |j| (i, j)));
        let lower: Vec<f64> = pairs.map(|(i, j)| distance(names[i], names[j])).collect();
        let values = EdgeValues::new(DistanceMatrix::from_lower(lower).unwrap());
        let filtration = Filtration::new(values, Some(threshold), &Context::default()).unwrap();
        assert!(matches!(filtration.storage(), Storage::Dense(_)));
        filtration
    })
}

/// The diagram by way of lists of neighbours, which have no windows. Vertices that never enter make
/// the graph too sparse for bit rows.
fn by_lists(filtration: &Filtration, max_dim: usize, field: Field) -> Diagram {
    let context = Context::default();
    let edges = filtration.edges(&context).unwrap();
    let edges: Vec<_> = edges.iter().map(|e| (e.a as usize, e.b as usize, e.value)).collect();
    let mut vertices = filtration.vertices().to_vec();
    vertices.resize(vertices.len() + 64 * edges.len().isqrt(), filtration.threshold() + 1.0);
    let list = EdgeList::new(vertices.len(), &edges, Some(&vertices), &context).unwrap();
    let sparse = Filtration::from_edges(list, Some(filtration.threshold()), &context).unwrap();
    diagram(&sparse, max_dim, field, &context).unwrap()
}

fn around(length: usize, x: usize, y: usize) -> usize {
    x.abs_diff(y).min(length - x.abs_diff(y))
}

/// The loop of a cycle graph lives until a triangle can go all the way round.
#[test]
fn a_circle_dies_at_a_third_of_its_length() {
    const N: usize = 2100;
    let mut components = vec![Bar::new(0.0, 1.0); N];
    components[0].death = INF;
    let expected = Diagram::new(vec![components, vec![Bar::new(1.0, (N / 3) as f64)]]).unwrap();
    for (circle, field) in tables(N, INF, |i, j| around(N, i, j) as f64).iter().zip(fields()) {
        assert!(diagram(circle, 1, field, &Context::default()).unwrap() == expected);
    }
}

/// In the maximum metric the maximal cliques of a grid are small squares, which cover the surface
/// and meet in rectangles. So from the first edge on, the complex has the homology of the surface.
#[test]
fn a_klein_bottle_has_the_homology_of_its_field() {
    const SIDE: usize = 50;
    let distance = |i: usize, j: usize| {
        let rows = (i / SIDE).abs_diff(j / SIDE);
        let direct = rows.max(around(SIDE, i % SIDE, j % SIDE));
        let mirrored = (SIDE - rows).max(around(SIDE, i % SIDE, SIDE - 1 - j % SIDE));
        direct.min(mirrored) as f64
    };
    let forever = |count| vec![Bar::new(1.0, INF); count];
    let context = Context::default();
    for bottle in tables(SIDE * SIDE, 4.0, distance) {
        for (field, [loops, voids]) in fields().into_iter().zip([[2, 1], [1, 0]]) {
            let swept = diagram(&bottle, 1, field, &context).unwrap();
            assert_eq!(swept[1], forever(loops));
            let matched = diagram(&bottle, 2, field, &context).unwrap();
            assert_eq!(matched[1], forever(loops));
            assert_eq!(matched[2], forever(voids));
        }
    }
}

/// Whole coordinates make many ties, and some points coincide.
#[test]
fn bit_rows_agree_with_lists_on_a_cloud_with_ties() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut points: Vec<[i32; 3]> =
        Vec::from_fn(2700, |_| [90, 24, 24].map(|side| random.random_range(0..side)));
    points.sort_unstable();
    let squared = |i: usize, j: usize| {
        points[i].iter().zip(points[j]).map(|(x, y)| f64::from((x - y).pow(2))).sum()
    };
    for (cloud, field) in tables(points.len(), 60.0, squared).iter().zip(fields()) {
        let expected = by_lists(cloud, 2, field);
        assert!(expected[1].len() > 500 && expected[2].len() > 100);
        assert!(diagram(cloud, 2, field, &Context::default()).unwrap() == expected);
        for (name, level) in SimdLevel::available() {
            let swept = diagram(cloud, 1, field, &Context::default().with_simd(level)).unwrap();
            assert!(swept[0] == expected[0] && swept[1] == expected[1], "{name}");
        }
    }
}
