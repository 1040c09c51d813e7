//! From files to validated types: the same values, or the line at fault.

use std::assert_matches;

use lamph_io::{
    Cause, Context, DistanceMatrix, EdgeList, Error, MatrixFormat, MayHalt, Numbering, PointCloud,
    Source, TableOptions, Triangle, filtrations, geometry, read_edges, read_matrix, read_points,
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
fn one_filled_triangle_is_a_matrix() {
    let expected = DistanceMatrix::from_lower(vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]).unwrap();
    for text in [
        "0,1,2,4\n0,0,3,5\n0,0,0,6\n0,0,0,0\n",
        "0,0,0,0\n1,0,0,0\n2,3,0,0\n4,5,6,0\n",
        "0,1,2,4\n,0,3,5\n,,0,6\n,,,0\n",
        ",1,2,4\n,,3,5\n,,,6\n,,,\n",
        "0 1 2 4\n0 3 5\n0 6\n0\n",
        "1 2 4\n3 5\n6\n",
        "0,NA,NA,NA\n1,0,NA,NA\n2,3,0,NA\n4,5,6,0\n",
        "NA,NA,NA,NA\n1,NA,NA,NA\n2,3,NA,NA\n4,5,6,NA\n",
        ",a,b,c,d\na,NA,NA,NA,NA\nb,1,NA,NA,NA\nc,2,3,NA,NA\nd,4,5,6,NA\n",
        ",a,b,c,d\na,,,,\nb,1,,,\nc,2,3,,\nd,4,5,6,\n",
        ",a,b,c,d\na,-,,,\nb,1,-,,\nc,2,3,-,\nd,4,5,6,-\n",
        ",a,b,c,d\na,-,1,2,4\nb,1,-,3,5\nc,2,3,-,6\nd,4,5,6,-\n",
        "1e-16,1,2,4\n1,-2e-16,3,5\n2,3,0,6\n4,5,6,0\n",
    ] {
        let source = Source::new("m.csv", text);
        let matrix = read_matrix(&source, MatrixFormat::Square, &TableOptions::default());
        let matrix = matrix.unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(matrix.names.concat(), if text.contains('a') { "abcd" } else { "" }, "{text:?}");
        assert_eq!(matrix.into_distances().ok().as_ref(), Some(&expected), "{text:?}");
    }
    for text in ["0,1,\n1,0,3\n,3,0\n", "0,1,NA\n1,0,3\nNA,3,0\n"] {
        let error = distances(text, MatrixFormat::Square).unwrap_err().to_string();
        assert!(error.contains("inf") && error.starts_with("m.csv, line "), "{error}");
    }
}

#[test]
fn vertices_are_named_or_numbered_from_where_the_caller_says() {
    let read = |text: &str, numbering| {
        let options = TableOptions { numbering, ..TableOptions::default() };
        read_edges(&Source::new("e.csv", text), &options).unwrap()
    };
    let path = [(0, 1, 0.5), (1, 2, 2.0)];
    for text in [
        "from,to,weight\nTP53,\"a,b\",0.5\n\"a,b\",7,2\n7,TP53,3\n",
        "a b 0.5\nb c 2\n",
        "gene_id,other_id,d\na,b,0.5\nb,c,2\n",
    ] {
        let graph = read(text, None);
        assert_eq!((&graph.edges[..2], graph.names.len()), (&path[..], 3), "{text}");
    }
    assert_eq!(read("7157 19 0.5\n19 4 2\n", Some(Numbering::Names)).edges, path);

    let from_one = "1 2 0.5\n2 3 2\n";
    let finish = |numbering, count| {
        read(from_one, numbering).into_edge_list(count, None, &Context::default())
    };
    assert_eq!(read(from_one, Some(Numbering::FromOne)).edges, path);
    for count in [None, Some(3)] {
        assert_matches!(finish(None, count).unwrap_err().cause, Cause::AmbiguousNumbering);
    }
    assert!(finish(Some(Numbering::FromZero), None).is_ok() && finish(None, Some(4)).is_ok());
}

#[test]
fn a_bad_distance_is_traced_to_its_line() {
    for last in ["2,9,0", "2,3,7", "2,NaN,0"] {
        let text = format!("0,1,2\n1,0,3\n\n{last}\n");
        let error = distances(&text, MatrixFormat::Square).unwrap_err();
        assert!(error.to_string().starts_with("m.csv, line 4: "), "{error}");
    }
    for text in ["NA,1,2\n1,0,3\n2,3,0\n", ",1.5,2\n1.5,0,3\n2,3,0\n"] {
        let error = distances(text, MatrixFormat::Square).unwrap_err();
        assert!(error.to_string().starts_with("m.csv, line 1: "), "{error}");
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
