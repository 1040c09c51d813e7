//! From files to validated types: the same values, or the line at fault.

use std::assert_matches;

use lamph_io::{
    Cause, Context, DistanceMatrix, EdgeList, Error, MatrixFormat, MayHalt, PointCloud, Source,
    TableOptions, Triangle, filtrations, geometry, read_edges, read_matrix, read_points,
};

fn cloud(text: &str) -> Result<PointCloud, Error> {
    read_points(&Source::new("p.csv", text), &TableOptions::default()).unwrap().into_cloud()
}

fn distances(text: &str, format: MatrixFormat) -> Result<DistanceMatrix, Error> {
    let source = Source::new("m.csv", text);
    read_matrix(&source, format, &TableOptions::default()).unwrap().into_distances()
}

/// A graph whose last edge, on line 4, is `last`.
fn graph(
    last: &str,
    count: Option<usize>,
    values: Option<&[f64]>,
    context: &Context,
) -> Result<EdgeList, Error> {
    let source = Source::new("e.csv", format!("i,j,value\n0,1,0.5\n\n{last}\n"));
    read_edges(&source, &TableOptions::default()).unwrap().into_edge_list(count, values, context)
}

#[test]
fn a_bad_point_is_traced_to_its_line() {
    let expected = PointCloud::new(vec![1.0, 2.0, 3.0, 4.5], 2).unwrap();
    assert_eq!(cloud("x,y\n1,2\n3,4.5\n").unwrap(), expected);
    let error = cloud("x,y\n1,2\n\n# note\n3,1e305\n").unwrap_err();
    assert_matches!(error.cause, Cause::Geometry(geometry::Error::HugeCoordinate { row: 1, .. }));
    assert!(error.to_string().starts_with("p.csv, line 5: row 1 "), "{error}");
}

#[test]
fn every_layout_gives_the_same_distances() {
    let square = distances("0,1,2,4\n1,0,3,5\n2,3,0,6\n4,5,6,0\n", MatrixFormat::Square).unwrap();
    assert_eq!(distances("1 2 3 4 5 6", MatrixFormat::Condensed(Triangle::Lower)).unwrap(), square);
    assert_eq!(distances("1 2 4 3 5 6", MatrixFormat::Condensed(Triangle::Upper)).unwrap(), square);
}

#[test]
fn a_bad_distance_is_traced_to_its_line() {
    for last in ["2,9,0", "2,3,7", "2,NaN,0"] {
        let text = format!("0,1,2\n1,0,3\n\n{last}\n");
        let error = distances(&text, MatrixFormat::Square).unwrap_err();
        assert!(error.to_string().starts_with("m.csv, line 4: "), "{error}");
    }
    let error = distances("1 NaN 3", MatrixFormat::Condensed(Triangle::Lower)).unwrap_err();
    assert!(error.to_string().starts_with("m.csv: "), "{error}");
}

#[test]
fn a_bad_edge_is_traced_to_its_line() {
    let context = Context::default();
    for last in ["1,0,0.7", "2,2,1", "1,2,NaN", "1,2,-1", "1,3,1"] {
        let error = graph(last, Some(3), None, &context).unwrap_err();
        assert!(error.to_string().starts_with("e.csv, line 4: "), "{error}");
    }
}

#[test]
fn vertex_values_give_the_number_of_vertices_unless_it_is_stated() {
    let context = Context::default();
    let values = [0.0; 5];
    graph("1,2,1", None, Some(&values), &context).unwrap();
    let error = graph("1,2,1", Some(4), Some(&values), &context).unwrap_err();
    assert_matches!(
        error.cause,
        Cause::Filtration(filtrations::Error::VertexCount { len: 5, n: 4 })
    );
}

#[test]
fn running_out_of_memory_has_one_shape() {
    let context = Context::default().with_memory_budget(1000);
    let error = graph("1,1000000,1", None, None, &context).unwrap_err();
    assert_matches!(error.cause, Cause::Halt(_));
    assert!(error.is_out_of_memory());
}
