//! Matrices and edge lists.

use lamph_io::MatrixFormat::{Binary, Condensed, Dipha, Square};
use lamph_io::Triangle::{Lower, Upper};
use lamph_io::{Matrix, MatrixFormat, Source, TableOptions, read_edges, read_matrix, write_npy};

use crate::written;

fn matrix(bytes: impl Into<Vec<u8>>, format: MatrixFormat) -> Result<Matrix, String> {
    read_matrix(&Source::new("m", bytes), format, &TableOptions::default())
        .map_err(|e| e.to_string())
}

#[test]
fn square_matrices_with_and_without_names() {
    let values = [0.0, 1.0, 2.0, 1.0, 0.0, 3.5, 2.0, 3.5, 0.0];
    let forms = [
        ("0,1,2\n1,0,3.5\n2,3.5,0", ""),
        ("Distances\n\na;b;c\n0;1;2;\n1;0;3,5;\n2;3,5;0;\n", ""),
        ("0,1,2\n0,1,2\n1,0,3.5\n2,3.5,0", ""),
        (",0,1,2\n0,0,1,2\n1,1,0,3.5\n2,2,3.5,0", "012"),
        ("name,7,'=b,c\n7,0,1,2\n'=b,1,0,3.5\nc,2,3.5,0", "7=bc"),
        ("\"1\" \"2\" \"3\"\n\"1\" 0 1 2\n\"2\" 1 0 3.5\n\"3\" 2 3.5 0", "123"),
        ("a\t0\t1\t2\nb\t1\t0\t3.5\nc\t2\t3.5\t0", "abc"),
    ];
    for (text, names) in forms {
        let read = matrix(text, Square).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(
            (&read.values[..], read.names.concat().as_str()),
            (&values[..], names),
            "{text}"
        );
    }
    let header = [8_067_171_840_u64, 7, 3].map(u64::to_le_bytes);
    let dipha = [header.concat(), values.map(f64::to_le_bytes).concat()].concat();
    assert_eq!(matrix(dipha, Dipha).unwrap().values, values);
    assert_eq!(
        matrix(written(|out| write_npy(out, &[3, 3], values)), Square).unwrap().values,
        values
    );
}

#[test]
fn triangles() {
    let values = [1.0, 2.0, 3.5, 4.0, 5.0, f64::INFINITY];
    let forms: [(Vec<u8>, _); 7] = [
        ("\n1,\n2,3.5,\n4,5,inf,\n".into(), Condensed(Lower)),
        ("distances\n1 2 3.5 4\n5 inf".into(), Condensed(Lower)),
        ("\n1\n2,3.5\n4,5,inf\n".into(), Square),
        ("0,,,\n1,0,,\n2,3.5,0,\n4,5,inf,0\n".into(), Square),
        (",1,2,3.5\n,,4,5\n,,,inf\n".into(), Condensed(Upper)),
        (written(|out| write_npy(out, &[6], values)), Condensed(Upper)),
        (values.map(|value| (value as f32).to_le_bytes()).concat(), Binary),
    ];
    for (bytes, format) in forms {
        let read = matrix(bytes, format).unwrap();
        let triangle = if format == Condensed(Upper) { Upper } else { Lower };
        assert_eq!((read.size, &read.values[..], read.triangle), (4, &values[..], Some(triangle)));
    }
}

#[test]
fn matrices_of_the_wrong_shape() {
    let cases = [
        ("1 2 3 4 5", Condensed(Lower), "5 values, which is not n(n-1)/2"),
        ("0\n1 0\n2 3 0", Condensed(Lower), "include the diagonal"),
        ("0 1 2\n0 3\n0", Condensed(Upper), "include the diagonal"),
        ("1\n2 3\n4 5 6", Condensed(Upper), "use `lower`"),
        ("1,,2,3", Condensed(Lower), "line 1: value 2 is missing"),
        ("0,1,2\n1,0,3\n", Square, "2 x 3, not square"),
        (",a,b\na,0,1\nb,1,0\nTotal,1,1", Square, "3 x 2, not square"),
        ("0,1,2\n1,0\n2,3,0\n", Square, "line 2: 2 values where 3"),
        ("0,1,2\n1,0,x\n2,3,0\n", Square, "line 2: column 3 is \"x\""),
        ("1,2,3,4,5,6\n", Binary, "are text"),
    ];
    for (text, format, expected) in cases {
        let error = matrix(text, format).expect_err(text);
        assert!(error.contains(expected), "{text:?}: {error}");
    }
}

#[test]
fn edge_lists() {
    let read = |text| read_edges(&Source::new("e", text), &TableOptions::default());
    for text in [
        "0 1 2\n1 4 0.5\n",
        "i, j, w\n0, 1, 2\n1, 4, 0.5",
        "Weight,Source,Target,Type\n2,0,1,a\n0.5,1,4,b",
        "from,to,weight\n0,1,2\n1.0,4.0,0.5",
        ",i,j,w\n0,0,1,2\n1,1,4,.5",
    ] {
        let graph = read(text).unwrap();
        assert_eq!((graph.vertices, graph.edges), (5, vec![(0, 1, 2.0), (1, 4, 0.5)]));
    }
    for (text, expected) in [
        ("0 1 2\n1 2.5 1\n", "line 2: column \"2\" is \"2.5\", which is not a vertex"),
        ("0 -1 2\n", "not a vertex"),
        ("0 99999999999 2\n", "more than 50000000 vertices"),
        ("0 2\n1 2\n", "2 values where 3"),
        ("from,to\na,b\nb,c\n", "an edge list without values"),
        // A first edge with a word for its value is neither a header nor a row of units.
        ("from,to,weight\nx1,y1,about 1.5\nb,c,2\n", "line 2: column \"weight\" is \"about 1.5\""),
        ("from,to,weight\na,b,far\nb,c,2\n", "line 2: column \"weight\" is \"far\""),
    ] {
        assert!(read(text).unwrap_err().to_string().contains(expected), "{text}");
    }
}
