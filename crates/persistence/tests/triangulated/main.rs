//! Lists of simplices, alpha and planar Rips, against the plain reduction and the table.

mod alpha;
mod clouds;
mod planar_flag;
mod planar_rips;
mod simplices;

use lamph_persistence::filtrations::SimplicialComplex;
use lamph_persistence::{Complex, Context, Diagram, Field, Generator, complex_diagram};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Ascending vertices, and a value.
type Simplex = (Vec<usize>, f64);

fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

fn facets(vertices: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    let count = if vertices.len() > 1 { vertices.len() } else { 0 };
    (0..count).map(|i| [&vertices[..i], &vertices[i + 1..]].concat())
}

/// The same complex as cells, whose faces are found here.
fn as_cells(simplices: &[Simplex]) -> Complex {
    let mut sorted = simplices.to_vec();
    sorted.sort_by_key(|(vertices, _)| vertices.len());
    let mut complex = Complex::default();
    let mut cells = std::collections::HashMap::new();
    for (vertices, value) in sorted {
        let boundary =
            facets(&vertices).map(|facet| cells[&facet]).zip([1, -1].into_iter().cycle());
        let cell = complex.push(vertices.len() - 1, value, boundary).unwrap();
        cells.insert(vertices, cell);
    }
    complex
}

fn diagram_of(simplices: &[Simplex], max_dim: usize, field: Field) -> Diagram {
    let context = Context::default();
    let listed = simplices.iter().map(|(vertices, value)| (vertices, *value));
    complex_diagram(&SimplicialComplex::new(listed, &context).unwrap(), max_dim, field, &context)
        .unwrap()
}

fn bars_of(generators: &[Vec<Generator>]) -> Vec<Vec<lamph_persistence::Bar>> {
    generators.iter().map(|found| found.iter().map(|one| one.bar).collect()).collect()
}

fn edges_of(cycle: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    cycle.iter().zip(cycle.iter().cycle().skip(1)).map(|(&x, &y)| vec![x.min(y), x.max(y)])
}

/// Checks that a loop's cycle is simple, has its birth edge, exists from the birth, and bounds nothing
/// before the death: a cone over it then kills a class.
fn check_cycle(one: &Generator, simplices: &[Simplex]) {
    const APEX: usize = usize::MAX;
    let value = |edge: &Vec<usize>| simplices.iter().find(|simplex| simplex.0 == *edge).unwrap().1;
    assert_eq!(std::collections::BTreeSet::from_iter(&one.cycle).len(), one.cycle.len());
    assert!(edges_of(&one.cycle).any(|edge| edge == one.birth));
    assert!(edges_of(&one.cycle).all(|edge| value(&edge) <= one.bar.birth));
    let earlier = simplices.iter().filter(|simplex| simplex.1 < one.bar.death);
    let bases =
        edges_of(&one.cycle).chain(one.cycle.iter().map(|&vertex| vec![vertex])).chain([vec![]]);
    let cone = bases.map(|base| ([base, vec![APEX]].concat(), 1.0));
    let coned: Vec<_> = earlier.map(|simplex| (simplex.0.clone(), 0.0)).chain(cone).collect();
    assert!(diagram_of(&coned, 1, Field::default())[1].iter().any(|bar| bar.death == 1.0));
}
