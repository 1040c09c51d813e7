//! Sparse graphs in which one lune holds nearly every vertex.

use lamph_filtrations::{EdgeList, Filtration};
use lamph_persistence::{Bar, Context, Diagram, Field, diagram};

/// Two hubs are joined to `n` vertices, at 1 and at 2, and to each other at 3. The lune of that last
/// edge is the graph of the `links` between those vertices, which enter at 2.5.
fn two_hubs(n: usize, links: impl Iterator<Item = (usize, usize)>, max_dim: usize) -> Diagram {
    let spokes = (0..n).flat_map(|vertex| [(n, vertex, 1.0), (n + 1, vertex, 2.0)]);
    let links = links.map(|(a, b)| (a, b, 2.5));
    let edges: Vec<_> = spokes.chain(links).chain([(n, n + 1, 3.0)]).collect();
    // The lune's square of bits would take 50 MB. Each thread has its own scratch space.
    let context = Context::default().with_memory_budget(30_000_000);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| {
        let list = EdgeList::new(n + 2, &edges, None, &context).unwrap();
        let filtration = Filtration::from_edges(list, None, &context).unwrap();
        diagram(&filtration, max_dim, Field::default(), &context).unwrap()
    })
}

const N: usize = 20_000;

/// The graph is a suspension of the lune, so it has a loop for each component of that but one.
#[test]
fn the_last_edge_fills_a_loop_for_each_component_of_its_lune() {
    const PATH: usize = 5;
    for max_dim in [1, 2] {
        let links = (1..N).filter(|vertex| vertex % PATH != 0).map(|vertex| (vertex - 1, vertex));
        let mut loops = vec![Bar::new(2.0, 3.0); N / PATH - 1];
        loops.resize(N - 1, Bar::new(2.0, 2.5));
        assert!(two_hubs(N, links, max_dim)[1] == loops);
    }
}

/// And it has a void for each loop of the lune.
#[test]
fn the_last_edge_fills_a_void_for_each_loop_of_its_lune() {
    let squares = (0..N).map(|vertex| (vertex, vertex - vertex % 4 + (vertex + 1) % 4));
    assert!(two_hubs(N, squares, 2)[2] == vec![Bar::new(2.5, 3.0); N / 4]);
}
