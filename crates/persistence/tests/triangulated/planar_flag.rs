//! Any values on the Delaunay edges, against the reduction of the same complex.

use std::collections::BTreeSet;

use lamph_persistence::geometry::{Delaunay, PointCloud};
use lamph_persistence::{Context, Diagram, Field, planar_loops};
use proptest::prelude::*;

use crate::{config, diagram_of, facets};

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn the_bars_are_those_of_the_listed_complex(
        points in prop::collection::vec([0..12_u8, 0..12_u8], 1..80),
        salt in 0..1000_usize,
    ) {
        let context = Context::default();
        let points = PointCloud::from_rows(points.iter().map(|point| point.map(f64::from))).unwrap();
        let delaunay = Delaunay::new(&points, &context).unwrap();
        // There are few values, so that many are tied.
        let of_edge = |rows: &[usize]| ((rows[0] + salt) * (rows[1] + 7) % 11) as f64;
        let mut simplices = BTreeSet::from_iter(delaunay.simplices());
        for _ in 0..2 {
            simplices.extend(Vec::from_iter(simplices.iter().flat_map(|simplex| facets(simplex))));
        }
        let value = |simplex: &[usize]| match simplex.len() {
            1 => 0.0,
            2 => of_edge(simplex),
            _ => facets(simplex).map(|edge| of_edge(&edge)).fold(0.0, f64::max),
        };
        let listed = Vec::from_iter(simplices.iter().map(|simplex| (simplex.clone(), value(simplex))));

        let found = planar_loops(&delaunay, &|ends| of_edge(&delaunay.sorted_rows(&ends)), &context).unwrap();
        let triangles = Vec::from_iter(delaunay.simplices());
        prop_assert!(found.iter().all(|&(bar, deepest)| bar.death == value(&triangles[deepest])));
        let bars = Diagram::new(vec![Vec::new(), found.iter().map(|&(bar, _)| bar).collect()]).unwrap();
        prop_assert_eq!(&bars[1], &diagram_of(&listed, 1, Field::default())[1]);
    }
}
