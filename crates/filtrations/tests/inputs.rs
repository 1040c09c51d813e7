//! The ways in: graphs, names, and values that must be refused.

use std::assert_matches;
use std::fmt::{Debug, Display};
use std::str::FromStr;

use lamph_filtrations::geometry::{self, Dissimilarity, PointCloud, from_fn};
use lamph_filtrations::kernels::GaussianKernel;
use lamph_filtrations::{
    Bifiltration, Context, Edge, EdgeList, EdgeValues, Error, Filtration, LevelSets, MayHalt,
    Pixels,
};
use petgraph::graph::UnGraph;
use petgraph::stable_graph::StableUnGraph;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// `values` with DTM weights, with CkNN's and with a Gaussian.
fn weighted(values: &EdgeValues) -> [Result<EdgeValues, Error>; 3] {
    let context = Context::default();
    [
        values.clone().with_dtm(2, &context),
        values.clone().with_cknn(1, &context),
        values.clone().with_gaussian(GaussianKernel::new(1.0).unwrap()),
    ]
}

/// Points a unit apart, but for one pair.
fn with_one_entry(n: usize, value: f64) -> impl Dissimilarity {
    from_fn(n, move |i, j| if (i, j) == (40, 7) { value } else { 1.0 })
}

#[test]
fn a_dissimilarity_that_breaks_its_contract_is_refused() {
    let context = Context::default();
    let nan = Error::from(geometry::Error::NanDistance { row: 40, column: 7 });
    let negative = Error::EdgeBeforeVertex { a: 7, b: 40, value: -1.0, vertex_value: 0.0 };
    let cases = [
        (0, 1.0, geometry::Error::NoPoints.into()),
        (50, f64::NAN, nan.clone()),
        (50, -1.0, negative),
    ];
    for (n, entry, expected) in cases {
        let values = EdgeValues::new(with_one_entry(n, entry));
        for result in weighted(&values) {
            assert_eq!(result.unwrap_err(), expected);
        }
        assert_eq!(Filtration::new(values, None, &context).unwrap_err(), expected);
        let function = vec![0.0; n];
        assert_eq!(Bifiltration::new(with_one_entry(n, entry), &function).unwrap_err(), expected);
        let by_codensity = Bifiltration::codensity(with_one_entry(n, entry), 1, &context);
        assert_eq!(by_codensity.unwrap_err(), expected);
    }

    // So many points under a low threshold are searched for a list.
    let many = EdgeValues::new(with_one_entry(2100, f64::NAN));
    assert_eq!(Filtration::new(many.clone(), Some(0.5), &context).unwrap_err(), nan);
    let delayed = many.with_delays(&[2.0; 2100]).unwrap();
    assert_eq!(Filtration::new(delayed.clone(), None, &context).unwrap_err(), nan);
    // Only the chosen rows are read.
    assert!(Filtration::new(delayed.select(&[0, 7], &context).unwrap(), None, &context).is_ok());
    assert!(Filtration::new(delayed.select(&[40, 7], &context).unwrap(), None, &context).is_err());
}

#[test]
fn a_hopeless_job_is_refused_before_its_values_are_read() {
    let context = Context::default().with_memory_budget(100_000_000);
    let values = EdgeValues::new(from_fn(100_000, |_, _| unreachable!()));
    assert!(Filtration::new(values, None, &context).unwrap_err().is_out_of_memory());
}

#[test]
fn false_bounds_change_nothing() {
    struct Claiming {
        points: PointCloud,
        bounds: (f64, f64),
    }

    impl Dissimilarity for Claiming {
        fn len(&self) -> usize {
            self.points.len()
        }

        fn get(&self, i: usize, j: usize) -> f64 {
            self.points.get(i, j)
        }

        fn bounds(&self) -> (f64, f64) {
            self.bounds
        }
    }

    let context = Context::default();
    let edges =
        |values| Filtration::new(values, None, &context).unwrap().edges(&context).unwrap().to_vec();
    let points =
        PointCloud::from_rows((0..70).map(|i| [f64::from(i).sin(), f64::from(i % 7)])).unwrap();
    let expected = edges(EdgeValues::new(points.clone()));
    for bounds in [(0.0, 0.5), (2.0, 3.0), (1.0, -1.0), (f64::NAN, f64::NAN)] {
        assert_eq!(edges(EdgeValues::new(Claiming { points: points.clone(), bounds })), expected);
    }
}

#[test]
fn a_weighting_does_not_discard_vertex_values() {
    let plain = EdgeValues::new(PointCloud::from_rows([[0.0], [1.0], [5.0]]).unwrap());
    let given = [0.0, 0.5, 1.0];
    for values in [plain.clone().with_vertices(&given), plain.clone().with_delays(&given)] {
        for result in weighted(&values.unwrap()) {
            assert_matches!(result, Err(Error::VerticesBeforeWeighting { .. }));
        }
    }
    // Zeros are the default, so nothing is lost; and values can follow a weighting.
    for result in weighted(&plain.with_vertices(&[0.0; 3]).unwrap()) {
        assert_eq!(result.unwrap().with_delays(&given).unwrap().vertices(), given);
    }
}

#[test]
fn the_gaps_of_a_stable_graph_are_closed() {
    let mut graph = StableUnGraph::<f64, f64>::default();
    let [a, b, c, d] = [0.1, 0.2, 0.3, 0.4].map(|value| graph.add_node(value));
    graph.extend_with_edges([(a, b, 1.0), (c, d, 3.0), (d, a, 2.0), (a, c, f64::INFINITY)]);
    graph.remove_node(b);
    let context = Context::default();
    let list = EdgeList::from_graph(&graph, |(_, &value)| value, |edge| *edge.weight(), &context);
    let list = list.unwrap();
    assert_eq!(list.vertices(), [0.1, 0.3, 0.4]);
    assert_eq!(list.edges(), [Edge::new(0, 2, 2.0), Edge::new(1, 2, 3.0)]);
}

#[test]
fn a_graph_is_checked_as_a_list_is() {
    let list = |edges: &[(u32, u32, f64)]| {
        let graph = UnGraph::<(), f64>::from_edges(edges);
        EdgeList::from_graph(&graph, |_| 0.0, |edge| *edge.weight(), &Context::default())
    };
    assert_eq!(list(&[(0, 1, 1.0), (1, 0, 1.0)]).unwrap().edges(), [Edge::new(0, 1, 1.0)]);
    assert_eq!(list(&[]), Err(geometry::Error::NoPoints.into()));
    assert_matches!(list(&[(0, 1, 1.0), (1, 0, 2.0)]), Err(Error::ConflictingEdge { .. }));
    assert_matches!(list(&[(1, 1, 1.0)]), Err(Error::SelfLoop { vertex: 1, .. }));
    assert_matches!(list(&[(0, 1, f64::NAN)]), Err(Error::NanEdge { .. }));
    assert_matches!(list(&[(0, 1, -1.0)]), Err(Error::EdgeBeforeVertex { .. }));
}

#[test]
fn a_choice_has_one_name_everywhere() {
    fn assert_named<T>(choice: T, name: &str)
    where
        T: Display + FromStr<Err = Error> + Serialize + DeserializeOwned + PartialEq + Debug,
    {
        assert_eq!(choice.to_string(), name);
        assert_eq!(name.parse::<T>().unwrap(), choice);
        assert_eq!(serde_json::to_value(&choice).unwrap(), name);
        assert_eq!(serde_json::from_value::<T>(name.into()).unwrap(), choice);
        let config = bincode::config::standard();
        let bytes = bincode::serde::encode_to_vec(&choice, config).unwrap();
        assert_eq!(bincode::serde::decode_from_slice::<T, _>(&bytes, config).unwrap().0, choice);
    }

    assert_named(Pixels::TopCells, "cells");
    assert_named(Pixels::Vertices, "vertices");
    assert_named(LevelSets::Sublevel, "sublevel");
    assert_named(LevelSets::Superlevel, "superlevel");
    assert_eq!(
        "corners".parse::<Pixels>().unwrap_err().to_string(),
        r#"pixels = "corners" is unknown; choose cells or vertices"#
    );
}
