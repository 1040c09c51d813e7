use lamph_persistence::filtrations::{EdgeValues, Filtration};
use lamph_persistence::geometry::{Dissimilarity, PointCloud};
use lamph_persistence::{Context, Diagram, Field, PlanarRips, diagram};
use proptest::prelude::*;

use crate::clouds::cloud;
use crate::{Simplex, bars_of, check_cycle, config};

fn planar(points: &PointCloud) -> PlanarRips {
    PlanarRips::new(points, &Context::default()).unwrap().unwrap()
}

fn by_table(points: &PointCloud, field: u32) -> Diagram {
    let context = Context::default();
    let rips = Filtration::new(EdgeValues::new(points.clone()), None, &context).unwrap();
    diagram(&rips, 1, Field::new(field).unwrap(), &context).unwrap()
}

fn skeleton(points: &PointCloud) -> Vec<Simplex> {
    let mut simplices = Vec::new();
    for c in 0..points.len() {
        simplices.push((vec![c], 0.0));
        for b in 0..c {
            simplices.push((vec![b, c], points.get(b, c)));
            let longest = |a| points.get(a, b).max(points.get(a, c)).max(points.get(b, c));
            simplices.extend((0..b).map(|a| (vec![a, b, c], longest(a))));
        }
    }
    simplices
}

/// The fewest edges under `limit` that lead from one point to another.
fn hops(points: &PointCloud, from: usize, to: usize, limit: f64) -> Option<usize> {
    let mut reached = vec![from];
    (1..points.len()).find(|_| {
        let is_near = |&j: &usize| reached.iter().any(|&i| points.get(i, j) < limit);
        reached = (0..points.len()).filter(is_near).collect();
        reached.contains(&to)
    })
}

proptest! {
    #![proptest_config(config(3000))]

    #[test]
    fn the_bars_are_those_of_the_table(
        seed: u64,
        n in prop_oneof![4 => 1_usize..40, 1 => 40_usize..300],
        field in prop::sample::select(vec![2, 3]),
    ) {
        let points = cloud(seed, n, 2);
        prop_assert_eq!(planar(&points).diagram(1, &Context::default()).unwrap(), by_table(&points, field));
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn generators_have_their_values_and_the_fewest_edges(seed: u64, n in 1_usize..36) {
        let points = cloud(seed, n, 2);
        let found = planar(&points).generators(1, &Context::default()).unwrap();
        prop_assert_eq!(bars_of(&found), Vec::from(by_table(&points, 2)));
        let length = |ends: &Vec<usize>| points.get(ends[0], ends[1]);
        for one in found.iter().flatten() {
            prop_assert_eq!(length(&one.birth), one.bar.birth);
            prop_assert_eq!(one.death.as_ref().map_or(f64::INFINITY, length), one.bar.death);
        }
        let simplices = skeleton(&points);
        for one in found[1].iter().take(4) {
            check_cycle(one, &simplices);
            let fewest = hops(&points, one.birth[0], one.birth[1], one.bar.birth);
            prop_assert!(fewest.is_none_or(|fewest| one.cycle.len() <= fewest + 1));
        }
    }
}

/// The hole is filled by a triangle with the corner (0, 1.02). That lies in the lune of a Delaunay
/// edge, but a nearer point hides it from the edge's own triangle.
#[test]
fn a_hidden_point_in_a_lune_helps_to_fill_the_hole() {
    let corners =
        [[-1.0, 0.0], [1.0, 0.0], [1.0, 0.03], [0.0, 1.02], [-1.15, -1.06], [1.15, -1.06]];
    let points = PointCloud::from_rows(corners).unwrap();
    let found = planar(&points).diagram(1, &Context::default()).unwrap();
    assert_eq!(found, by_table(&points, 2));
    assert_eq!(found[1][0].death, points.get(3, 4));
}

#[test]
fn what_the_predicates_cannot_hold_is_left_to_the_table() {
    let is_planar = |rows: &[[f64; 3]]| {
        PlanarRips::new(&PointCloud::from_rows(rows).unwrap(), &Context::default())
            .unwrap()
            .is_some()
    };
    assert!(is_planar(&[[0.0, 5.0, 1e-90], [1.0, 5.0, 0.0]]));
    assert!(!is_planar(&[[0.0, 5.0, 1e-130], [1.0, 5.0, 0.0]]));
    assert!(!is_planar(&[[0.0, 5.0, 1.0], [1.0, 6.0, 0.0]]));
}
