//! Tables as people save them: the same points, or a message that names the cause.

use lamph_io::{Decimal, Delimiter, Source, Table, TableOptions, read_points};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn read_with(text: impl Into<Vec<u8>>, options: &TableOptions) -> Result<Table, String> {
    read_points(&Source::new("t.csv", text), options).map_err(|error| error.to_string())
}

fn read(text: impl Into<Vec<u8>>) -> Result<Table, String> {
    read_with(text, &TableOptions::default())
}

fn names(list: &str) -> Vec<String> {
    list.split(',').map(str::to_owned).collect()
}

#[test]
fn every_form_gives_the_same_points() {
    let forms = [
        "1200.5,2\n-3,4.25\n7,8\n",
        "x,y\r\n1200.5,2\r\n-3,4.25\r\n7,8",
        "x,y\r1200.5,2\r-3,4.25\r7,8\r",
        "\u{feff}X,Y\n1200.5,2\n\n  \n-3,4.25\n7,8\n,\n,\n",
        "y,x\n2,1200.5\n4.25,-3\n8,7\n",
        "a, b,\n1200.5 , 2,\n-3, 4.25,\n7, 8,\n",
        "\"x\",\"y\"\n\"1200.5\",\"2\"\n\"-3\",\"4.25\"\n\"7\",\"8\"\n",
        "x,y\n\"1200,5\",2\n-3,\"4,25\"\n7,8\n",
        "x,y\n\"1,200.5\",2\n−3,4.25\n7,8e0\n",
        "1200,5;2\n-3;4,25\n7;8\n",
        "x, \"y\"\n１２００．５, \"2\"\n－３,4.25\n7,8\n",
        "sep=;\nx;y\n1.200,5;2\n-3;4,25\n7;8\n",
        "x;y\n1\u{a0}200,5;2\n-3;4,25\n7;8\n",
        "x,y\n-,-\n1200.5 ,2\n-3 ,4.25\n7 ,8\n",
        "id,x,y\n,-,-\n1,1200.5,2\n2,-3,4.25\n3,7,8\n",
        "1200.5;2\n-3;4.25\n7;8\n",
        "1200,5\t2\n-3\t4,25\n7\t8\n",
        "1200,5 2,0\n-3,0 4,25\n7,0 8,0\n",
        "  1200.5    2\n    -3 \t4.25  # late\n     7    8\n",
        "# made by hand, 3 points\n1200.5,2\n#9,9\n-3,4.25\n7,8\n",
        "# x y mass\n1200.5 2 9\n-3 4.25 9\n7 8 9\n",
        "Cells of slide 4\n1200.5 2\n-3 4.25\n7 8\n",
        "Cells,\n,\nExported,2026\nx,y\nµm,µm\n1200.5,2\n-3,4.25\n7,8\n",
        "Position,,\nx (mm),y (mm),mass\n1200.5,2,1\n-3,4.25,1\n7,8,1\n",
        "```csv\nx,y\n1200.5,2\n-3,4.25\n7,8\n```\n",
        ",0,1\n0,1200.5,2\n1,-3,4.25\n2,7,8\n",
        "Unnamed: 0,a,b\n4,1200.5,2\n9,-3,4.25\n2,7,8\n",
        "\"\",\"V1\",\"V2\"\n\"1\",1200.5,2\n\"2\",-3,4.25\n\"3\",7,8\n",
        "\"V1\" \"V2\"\n\"1\" 1200.5 2\n\"5\" -3 4.25\n\"6\" 7 8\n",
        "id,V1,V2\n1,1200.5,2\n2,-3,4.25\n3,7,8\n",
        "#,a,b\n1,1200.5,2\n2,-3,4.25\n3,7,8\n",
        "x,y,405\n1200.5,2,0\n-3,4.25,1\n7,8,1\n",
        "colour,x,y\n#ff0000,1200.5,2\n#00ff00,-3,4.25\nred,7,8\n",
        "x,y,note\n1200.5,2,\"a,\n\"\"b\"\"\"\n-3,4.25,\n7,8,5\" disc\n",
        "Image\tClass\tCentroid X µm\tCentroid Y µm\tArea\nA 1 2\tT\t1200,5\t2\t\nA 1 2\t\t-3\t4,25\tNaN\n\
         A 1 2\tT\t7\t8\t3\n",
        "OFF\n3 0 0\n1200.5 2 0\n-3 4.25 0\n7 8 0\n"
            .replace(" 0\n", "\n")
            .replace("OFF", "nOFF 2")
            .leak(),
    ];
    let utf16 = "\u{feff}x\ty\n1200.5\t2\n-3\t4.25\n7\t8".encode_utf16().flat_map(u16::to_le_bytes);
    let latin1 = b"Centroid X \xb5m,Centroid Y \xb5m,n\n1200.5,2,1\n-3,4.25,1\n7,8,1".to_vec();
    for form in forms.map(Vec::from).into_iter().chain([utf16.collect(), latin1]) {
        let shown = String::from_utf8_lossy(&form).into_owned();
        let table = read(form).unwrap_or_else(|error| panic!("{shown:?}: {error}"));
        assert_eq!(table.values, [1200.5, 2.0, -3.0, 4.25, 7.0, 8.0], "{shown:?}");
        assert_eq!(table.columns.len(), 2, "{shown:?}");
    }
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let cases = [
        ("", "t.csv: the file is empty"),
        ("x,y\n", "no rows of numbers"),
        ("0,0\n1,0,5\n1,1\n", "line 2: 3 values where 2 are expected"),
        ("x,y\n1,2\n3\n", "line 3: 1 values where 2"),
        ("x;y\n1.5;2.5\n3.5;2'120,487\n", "different decimal mark"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "line 1: 2 values where 4 are expected"),
        ("x\n1,5\n2,25\n", "decimal marks"),
        ("x y\n1.5 2 3\n4 5 6\n", "line 1: 2 values where 3"),
        ("x,y\n1,NaN\n3,4\n", "line 2: column \"y\" is \"NaN\""),
        ("x,y\n1,2\n-inf,4\n", "line 3: column \"x\" is \"-inf\""),
        ("x,y\n,2\n3,4\n", "line 2: column \"x\" is empty"),
        ("NA,NA\n3,4\n5,6\n", "line 1: column \"1\" is \"NA\""),
        ("x,y\nNA,NA\n3,4\n5,6\n", "line 2: column \"x\" is \"NA\""),
        ("ca. 1,2\n3,4\n5,6\n", "line 1: column \"1\" is \"ca. 1\""),
        ("x,y\n1,2\n#N/A,#N/A\n5,6\n", "line 3: column \"x\" is \"#N/A\""),
        ("1 2\n#DIV/0! 4\n5 6\n", "line 2"),
        ("x,y\n1,2\nx,y\n3,4\n", "line 3"),
        ("x,y,n\n1,2,\"a\n3,4,b\n", "line 2: a quote opens"),
        ("x;y\n1,5;2\n3.5;4\n", "line 3: \"3.5\" has a different decimal mark"),
        ("x\ty\n1,234\t2\n3\t4\n", "line 2: \"1,234\" may have"),
        ("x;y\n1.234;2\n3;4\n", "`decimal`"),
        ("0,1\n0.5,0.25\n3.5,1.0\n", "line 1: this row only counts the columns"),
        ("t,a,b\n1,5,5\n2,7,1\n3,0,2\n", "`columns` a,b to leave it out"),
        ("0,5,5\n1,7,1\n2,0,2\n", "`columns` 2,3 to leave it out"),
        ("a,b,type\n1,2,T\n3,4,B\n", "choose from \"a\", \"b\", \"type\" with `columns`"),
        ("x,y,X (px)\n1,2,3\n4,5,6\n", "same axis"),
        ("n,x,y\na,1,2\nb,3,4\nTotal,4,6\n", "line 4: the last row is called \"Total\""),
        ("a,b,c\n0,1,?\n3,4,5\n", "line 2: column \"c\" is \"?\""),
        ("x,y,n\n1,2,\"a\n3,4,b\n5,6,\"c\"\n", "line 2: a quote opens"),
        ("OFF\n3 0 0\n1 2 3\n", "ends after 1 of 3 vertices"),
    ];
    for (text, expected) in cases {
        let error = read(text).expect_err(text);
        assert!(error.contains(expected), "{text:?}: {error}");
    }
}

#[test]
fn options_settle_what_is_ambiguous() {
    let default = TableOptions::default;
    let header = |header| TableOptions { header: Some(header), ..default() };
    assert_eq!(read_with("0,1\n0.5,2\n", &header(true)).unwrap().values, [0.5, 2.0]);
    assert_eq!(read_with("0,1\n0.5,2\n", &header(false)).unwrap().values, [0.0, 1.0, 0.5, 2.0]);
    for (mark, value) in [(Decimal::Point, 1234.0), (Decimal::Comma, 1.234)] {
        let options = TableOptions { decimal: Some(mark), ..default() };
        assert_eq!(read_with("1,234\t2\n", &options).unwrap().values, [value, 2.0]);
    }
    let columns = |list| TableOptions { columns: names(list), ..default() };
    let text = "t,Größe µm,b\n1,5,6\n2,7,8\n3,0,2\n";
    assert_eq!(read_with(text, &columns("größe μm,1")).unwrap().row(1), [7.0, 2.0]);
    assert!(read_with(text, &columns("c")).unwrap_err().contains("no column \"c\""));
}

#[test]
fn rows_are_grouped_and_keep_their_lines() {
    let options = TableOptions { group_by: names("type"), ..TableOptions::default() };
    let table = read_with("a,type,b\n5,T,2\n\n3,\"B\n\",4\n5,T ,6\n", &options).unwrap();
    assert_eq!(table.columns, names("a,b"));
    assert_eq!([0, 1, 2, 3].map(|row| table.lines.get(row)), [Some(2), Some(4), Some(6), None]);
    let groups: Vec<_> = table.groups.iter().map(|g| (g.key[0].as_str(), &g.rows[..])).collect();
    assert_eq!(groups, [("B\n", &[1][..]), ("T", &[0, 2])]);
    let mixed = *b"\xef\xbb\xbfx,y,type\n1,2,\xe9\n3,4,\xe8\n";
    assert!(read_with(mixed, &options).unwrap_err().contains("UTF-8"));
}

#[test]
fn small_and_square_tables() {
    assert_eq!(read("3,4").unwrap().rows(), 1);
    assert_eq!(read("Title,,,\n5,6,7,8\n1,2,3,9\n").unwrap().columns, names("1,2,3,4"));
    assert_eq!(read("0\n1\n3\n7\n").unwrap().values, [0.0, 1.0, 3.0, 7.0]);
    let off = read("OFF\n# a triangle\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n").unwrap();
    assert_eq!((off.row(2), off.lines.get(2)), (&[0.0, 1.0, 0.0][..], Some(6)));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        cases: 5000,
        ..Default::default()
    })]

    /// The table is built from its values, so those are the reference.
    #[test]
    fn any_dialect_gives_the_values_and_their_lines(
        rows in prop::collection::vec((
            "[a-c]{1,3}|\"a[,;\t b]{0,3}\"|\"a\"\"b\"",
            (-9999..9999_i32, 1..10_i32),
            "\n|\r\n|\r|\n\n|\n# a \"note\n",
        ), 1..6),
        (delimiter, mark) in prop::sample::select(vec![
            (",", "."), (", ", "."), (";", "."), (";", ","), ("\t", "."), ("\t", ","), ("   ", "."),
        ]),
        order in Just([0, 1, 2]).prop_shuffle(),
    ) {
        // CSV takes a quote after padding for text.
        let order = if delimiter == ", " { [0, 1, 2] } else { order };
        let join = |fields: [&str; 3]| order.map(|at| fields[at]).join(delimiter);
        let mut text = join(["t", "x", "y"]) + "\n";
        let mut expected = Vec::new();
        for (name, (whole, tenths), end) in &rows {
            let x: f64 = format!("{whole}.{tenths}").parse().unwrap();
            let line = text.replace("\r\n", "\n").matches(['\n', '\r']).count() + 1;
            expected.push((vec![x, 1.0], Some(line)));
            text += &(join([name, &format!("{whole}{mark}{tenths}"), "1"]) + end);
        }
        let table = read(&*text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        let row = |at| (table.row(at).to_vec(), table.lines.get(at));
        prop_assert_eq!((0..table.rows()).map(row).collect::<Vec<_>>(), expected, "{:?}", text);
    }
}

#[test]
fn a_lone_column_of_decimal_commas_is_not_taken_for_two() {
    let source = Source::new("a.csv", "1,5\n3,05\n2,25\n");
    let read = |delimiter| {
        let options = TableOptions { delimiter, ..Default::default() };
        read_points(&source, &options).map(|table| table.values)
    };
    let message = read(None).unwrap_err().to_string();
    assert!(message.starts_with("a.csv, line 2: \"3,05\" may be one number"), "{message}");
    assert_eq!(read(Some(Delimiter::Semicolon)).unwrap(), [1.5, 3.05, 2.25]);
    assert_eq!(read(Some(Delimiter::Comma)).unwrap(), [1.0, 5.0, 3.0, 5.0, 2.0, 25.0]);
}
