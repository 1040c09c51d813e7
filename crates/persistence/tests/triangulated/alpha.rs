use std::collections::BTreeMap;

use lamph_persistence::filtrations::SimplicialComplex;
use lamph_persistence::geometry::nalgebra::{DMatrix, DVector};
use lamph_persistence::geometry::{Delaunay, PointCloud};
use lamph_persistence::{
    Bar, Context, Diagram, Error, Field, MayHalt, PlanarRips, alpha_diagram, alpha_generators,
};
use proptest::prelude::*;

use crate::clouds::{cloud, rotated};
use crate::{Simplex, as_cells, bars_of, check_cycle, config, diagram_of, facets};

fn delaunay(points: &PointCloud) -> Delaunay {
    Delaunay::new(points, &Context::default()).unwrap()
}

fn alpha(points: &PointCloud) -> Diagram {
    alpha_diagram(&delaunay(points), 2, &Context::default()).unwrap()
}

fn listed(points: &PointCloud) -> Vec<Simplex> {
    let complex = SimplicialComplex::alpha(&delaunay(points), &Context::default()).unwrap();
    (0..=complex.dim()).flat_map(|dim| complex.simplices(dim)).collect()
}

/// The smallest ball is centred on the circumcentre of some face, so try them all.
fn diameter(points: &PointCloud, vertices: &[usize]) -> f64 {
    let point = |vertex| DVector::from_row_slice(points.point(vertex));
    let around = |mask: usize| {
        let face =
            Vec::from_iter((0..vertices.len()).filter(|k| mask >> k & 1 == 1).map(|k| vertices[k]));
        let arm = |vertex| point(vertex) - point(face[0]);
        let arms = DMatrix::from_columns(&Vec::from_iter(face.iter().map(|&vertex| arm(vertex))));
        let arms = arms.remove_column(0);
        let gram = arms.transpose() * &arms;
        let centre = match face.len() {
            1 => arm(face[0]),
            _ => &arms * gram.clone().lu().solve(&(gram.diagonal() / 2.0))?,
        };
        vertices.iter().map(|&vertex| 2.0 * (arm(vertex) - &centre).norm()).max_by(f64::total_cmp)
    };
    (1..1 << vertices.len()).filter_map(around).fold(f64::INFINITY, f64::min)
}

/// Every simplex of up to four points.
fn cech(points: &PointCloud) -> Vec<Simplex> {
    let mut values = BTreeMap::<Vec<usize>, f64>::new();
    for mask in (1_usize..1 << points.len()).filter(|mask| mask.count_ones() <= 4) {
        let vertices = Vec::from_iter((0..points.len()).filter(|k| mask >> k & 1 == 1));
        let value = facets(&vertices)
            .map(|facet| values[&facet])
            .fold(diameter(points, &vertices), f64::max);
        values.insert(vertices, value);
    }
    values.into_iter().collect()
}

/// Each bar has a twin within `slack`, unless it is so short that it needs none.
fn assert_near(found: &[Bar], expected: &[Bar], slack: f64) {
    let near = |x: f64, y: f64| x == y || (x - y).abs() <= slack;
    for (own, other) in [(found, expected), (expected, found)] {
        let mut left = other.to_vec();
        for bar in own.iter().filter(|bar| bar.persistence() > 2.0 * slack) {
            let twin = left
                .iter()
                .position(|twin| near(twin.birth, bar.birth) && near(twin.death, bar.death));
            left.swap_remove(twin.unwrap_or_else(|| panic!("{bar:?} is not in {other:?}")));
        }
    }
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn it_has_the_diagram_of_the_cech_complex(
        seed: u64,
        n in 1_usize..12,
        dim in prop::sample::select(vec![1, 2, 2, 3, 3, 3]),
        field in prop::sample::select(vec![2, 3, 11]),
    ) {
        /// The clouds are a few units across, and the brute force rounds in its own way.
        const ROUNDING: f64 = 1e-12;
        let points = cloud(seed, n, dim);
        let field = Field::new(field).unwrap();
        let expected = as_cells(&cech(&points)).plain_diagram(2, field, &Context::default()).unwrap();
        let found = alpha(&points);
        (0..3).for_each(|dim| assert_near(&found[dim], &expected[dim], ROUNDING));
    }

    #[test]
    fn the_fast_paths_agree_with_the_plain_reduction(seed: u64, n in 1_usize..120, dim in 2_usize..4) {
        let points = cloud(seed, n, dim);
        let context = Context::default();
        let expected = as_cells(&listed(&points)).plain_diagram(2, Field::default(), &context).unwrap();
        let found = alpha(&points);
        prop_assert_eq!(&found[0], &expected[0]);
        // The order of a triangle's corners can change the last bit of its value.
        (1..3).for_each(|dim| assert_near(&found[dim], &expected[dim], 1e-13));
        prop_assert_eq!(&alpha_diagram(&delaunay(&points), 1, &context).unwrap()[1], &found[1]);
    }

    #[test]
    fn generators_have_their_values_and_go_around_the_hole(seed: u64, n in 1_usize..50, dim in 1_usize..4) {
        let points = cloud(seed, n, dim);
        let found = alpha_generators(&delaunay(&points), 2, &Context::default()).unwrap();
        prop_assert_eq!(bars_of(&found), Vec::from(alpha(&points)));
        let simplices = listed(&points);
        let values = BTreeMap::from_iter(simplices.iter().cloned());
        for (dim, one) in found.iter().enumerate().flat_map(|(dim, all)| all.iter().map(move |one| (dim, one))) {
            prop_assert_eq!((one.birth.len(), values[&one.birth]), (dim + 1, one.bar.birth));
            prop_assert_eq!(one.death.is_none(), one.bar.death.is_infinite());
            if let Some(death) = &one.death {
                prop_assert_eq!(death.len(), dim + 2);
                prop_assert!((values[death] - one.bar.death).abs() <= 1e-13);
            }
        }
        found[1].iter().filter(|one| one.bar.persistence() > 1e-13).take(4).for_each(|one| {
            let bar = Bar::new(one.bar.birth, one.bar.death - 1e-13);
            check_cycle(&lamph_persistence::Generator { bar, ..one.clone() }, &simplices);
        });
        // The lining alone encloses a cavity from the birth to the death.
        for one in found[2].iter().take(4) {
            let is_within = |simplex: &&Simplex| simplex.0.iter().all(|vertex| one.cycle.contains(vertex));
            let lining: Vec<_> = simplices.iter().filter(is_within).cloned().collect();
            let covers = |bar: &Bar| bar.birth <= one.bar.birth && bar.death >= one.bar.death;
            prop_assert!(diagram_of(&lining, 2, Field::default())[2].iter().any(covers));
        }
    }
}

fn lattice(side: usize, dim: usize, place: impl Fn(&mut [f64])) -> PointCloud {
    let point = |i: usize| {
        let mut point = Vec::from_fn(dim, |axis| (i / side.pow(axis as u32) % side) as f64);
        place(&mut point);
        point
    };
    PointCloud::from_rows((0..side.pow(dim as u32)).map(point)).unwrap()
}

/// Edges enter at 1, squares at √2 and cubes at √3.
fn lattice_bars(side: usize, dim: usize, spacing: f64) -> Vec<Vec<Bar>> {
    let [edge, square, cube] = [1.0, 2.0, 3.0].map(|k| (k * spacing * spacing).sqrt());
    let vertices = side.pow(dim as u32);
    let edges = dim * (side - 1) * vertices / side;
    let mut components = vec![Bar::new(0.0, edge); vertices];
    components[0].death = f64::INFINITY;
    let cubes = if dim == 3 { (side - 1).pow(3) } else { 0 };
    vec![
        components,
        vec![Bar::new(edge, square); edges + 1 - vertices],
        vec![Bar::new(square, cube); cubes],
    ]
}

#[test]
fn an_exact_lattice_has_exactly_its_bars() {
    for (side, dim) in [(40, 2), (11, 3)] {
        for (spacing, offset) in [(1.0, 0.0), (0.375, -1e9), (100_003.0, 1e12), (7.0, 0.5)] {
            let points = lattice(side, dim, |point| {
                point.iter_mut().for_each(|x| *x = *x * spacing + offset)
            });
            assert!(
                Vec::from(alpha(&points)) == lattice_bars(side, dim, spacing),
                "{dim}-D, {spacing}"
            );
        }
    }
}

#[test]
fn a_rotated_lattice_has_them_to_rounding_and_no_others() {
    for (side, dim) in [(40, 2), (9, 3)] {
        for (angle, offset) in
            [(0.3, 0.0), (std::f64::consts::FRAC_PI_4, 0.0), (1e-9, 0.0), (2.0, 1e6)]
        {
            let points = lattice(side, dim, |point| {
                rotated(point, angle);
                point.iter_mut().for_each(|x| *x = *x * 0.1 + offset);
            });
            let slack = 8.0 * f64::EPSILON * (offset + side as f64 * 0.1);
            for (found, expected) in alpha(&points).dimensions().zip(lattice_bars(side, dim, 0.1)) {
                assert_near(found, &expected, slack);
                assert_eq!(found.len(), expected.len(), "{dim}-D, {angle}");
            }
        }
    }
}

/// Two holes side by side, of which the larger has the shorter rim.
#[test]
fn a_cycle_goes_around_its_own_hole() {
    let large = [[0.0, 0.0], [0.0, 4.0], [-3.5, 5.0], [-6.0, 2.0], [-3.5, -1.0]];
    let small = (1..20).map(|i| f64::from(i) * 0.157).map(|t| [2.6 * t.sin(), 2.0 - 2.0 * t.cos()]);
    for dim in [2, 3] {
        let rows = large
            .into_iter()
            .chain(small.clone())
            .map(|[x, y]| [x, y, 1e-3 * x * y][..dim].to_vec());
        let points = PointCloud::from_rows(rows).unwrap();
        let found = alpha_generators(&delaunay(&points), 1, &Context::default()).unwrap();
        let cut_off = found[1].iter().find(|one| one.birth == [0, 1]).unwrap();
        assert!(cut_off.cycle.iter().all(|row| !(2..5).contains(row)), "{cut_off:?}");
    }
}

/// Budgets grow in small steps, so that the refusal comes at many different places.
#[test]
fn a_budget_gives_the_answer_or_an_error() {
    type Way<'a> = &'a dyn Fn(&PointCloud, &Context) -> Result<usize, Error>;
    let generators: Way = &|points, context| {
        let delaunay =
            Delaunay::new(points, context).map_err(lamph_persistence::filtrations::Error::from)?;
        Ok(alpha_generators(&delaunay, 2, context)?.concat().len())
    };
    let rips: Way = &|points, context| {
        Ok(PlanarRips::new(points, context)?.unwrap().generators(1, context)?.concat().len())
    };
    for (way, dim) in [(generators, 2), (generators, 3), (rips, 2)] {
        let points = lattice(if dim == 2 { 20 } else { 7 }, dim, |point| rotated(point, 0.3));
        let budgets = std::iter::successors(Some(16), |bytes| Some(bytes + bytes / 8));
        let mut results =
            budgets.map(|bytes| way(&points, &Context::default().with_memory_budget(bytes)));
        let found = results.find(|result| !result.as_ref().is_err_and(Error::is_out_of_memory));
        assert_eq!(found, Some(way(&points, &Context::default())));
    }
}
