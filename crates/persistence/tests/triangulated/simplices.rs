use std::collections::BTreeMap;

use lamph_persistence::filtrations::SimplicialComplex;
use lamph_persistence::{Complex, Context, Field};
use proptest::prelude::*;
use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom, index};
use rand::{RngExt, SeedableRng};

use crate::{Simplex, as_cells, config, diagram_of, facets};

/// Adds a simplex and its faces, each no sooner than its own faces. Returns its value.
fn close(
    vertices: Vec<usize>,
    values: &mut BTreeMap<Vec<usize>, f64>,
    random: &mut ChaCha8Rng,
) -> f64 {
    if let Some(&value) = values.get(&vertices) {
        return value;
    }
    let own = f64::from(random.random_range(-3..4 * vertices.len() as i32));
    let value = facets(&vertices).map(|facet| close(facet, values, random)).fold(own, f64::max);
    values.insert(vertices, value);
    value
}

/// Random simplices, or parts of a torus or a Klein bottle, whose top cells are a graph.
fn complex(random: &mut ChaCha8Rng) -> Vec<Simplex> {
    let tops: Vec<Vec<usize>> = if random.random_bool(0.5) {
        let n = random.random_range(1..12);
        let largest = random.random_range(1..=n.min(6));
        Vec::from_fn(random.random_range(1..60), |_| {
            let len = random.random_range(1..=largest);
            index::sample(random, n, len).into_vec()
        })
    } else {
        const SIDE: usize = 5;
        let is_twisted = random.random_bool(0.7);
        let vertex = |i: usize, j: usize| {
            i % SIDE * SIDE + if i == SIDE && is_twisted { (SIDE - j) % SIDE } else { j % SIDE }
        };
        let squares = (0..SIDE * SIDE).map(|at| (at / SIDE, at % SIDE));
        let halves = |(i, j)| {
            [vertex(i + 1, j), vertex(i, j + 1)]
                .map(|third| vec![vertex(i, j), third, vertex(i + 1, j + 1)])
        };
        let share = *[1.0, 1.0, 0.9].choose(random).unwrap();
        squares.flat_map(halves).filter(|_| random.random_bool(share)).collect()
    };
    let spread = *[1, 1, 1000].choose(random).unwrap();
    let mut values = BTreeMap::new();
    for mut top in tops {
        top.sort_unstable();
        close(top.iter().map(|vertex| 1 + spread * vertex).collect(), &mut values, random);
    }
    values.into_iter().collect()
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn any_list_has_the_diagram_of_the_plain_reduction(
        seed: u64,
        max_dim in 0_usize..5,
        field in prop::sample::select(vec![2, 3, 5, 4_294_967_291]),
    ) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut simplices = complex(&mut random);
        let (context, field) = (Context::default(), Field::new(field).unwrap());
        let cells = as_cells(&simplices);
        let expected = cells.plain_diagram(max_dim, field, &context).unwrap();
        prop_assert_eq!(&cells.diagram(max_dim, field, &context).unwrap(), &expected);
        simplices.push(simplices.choose(&mut random).unwrap().clone());
        simplices.shuffle(&mut random);
        simplices.iter_mut().for_each(|simplex| simplex.0.shuffle(&mut random));
        prop_assert_eq!(diagram_of(&simplices, max_dim, field), expected);
    }

    /// Any matrix is the boundary of some 1-cells, or of 2-cells on a bunch of circles.
    #[test]
    fn cells_may_have_any_incidence_numbers(
        columns in prop::collection::vec((prop::collection::vec((0..6_usize, -2..3), 0..4), 3..7), 0..9),
        dim in 0_usize..2,
        field in prop::sample::select(vec![2, 3, 7]),
    ) {
        let mut cells = Complex::default();
        for row in 0..6 {
            cells.push(dim, f64::from(row * row % 4), []).unwrap();
        }
        for (boundary, value) in columns {
            cells.push(dim + 1, f64::from(value), boundary).unwrap();
        }
        let (context, field) = (Context::default(), Field::new(field).unwrap());
        prop_assert_eq!(cells.diagram(2, field, &context), cells.plain_diagram(2, field, &context));
    }
}

#[test]
fn a_fault_names_its_simplex() {
    let triangle = [&[1][..], &[5], &[9], &[1, 5], &[1, 9], &[5, 9], &[9, 1, 5]]
        .map(|vertices| (vertices, 1.0));
    let message = |at: usize, simplex: (&[usize], f64)| {
        let mut simplices = triangle;
        simplices[at] = simplex;
        SimplicialComplex::new(simplices, &Context::default()).unwrap_err().to_string()
    };
    for (at, simplex, expected) in [
        (0, (&[2][..], 1.0), "the simplex [1, 5] lacks its face [1]"),
        (3, (&[2], 1.0), "the simplex [1, 5, 9] lacks its face [1, 5]"),
        (5, (&[2], 1.0), "the simplex [1, 5, 9] lacks its face [5, 9]"),
        (4, (&[9, 1], 2.5), "the simplex [1, 5, 9] enters at 1, before its face [1, 9] at 2.5"),
        (6, (&[9, 1], 2.5), "the simplex [1, 9] has the values 1 and 2.5"),
        (6, (&[9], 0.5), "the simplex [9] has the values 0.5 and 1"),
        (6, (&[9, 1, 9], 1.0), "the simplex [1, 9, 9] repeats a vertex"),
        (2, (&[9], f64::NAN), "the simplex [9] has the value NaN"),
        (2, (&[], 1.0), "simplex 2 has 0 vertices"),
        (6, (&[1, 5, 9, 11], 1.0), "the simplex [1, 5, 9, 11] lacks its face [5, 9, 11]"),
    ] {
        assert!(message(at, simplex).starts_with(expected), "{}", message(at, simplex));
    }
}
