//! Packed files, workbooks, meshes and molecules; and the formats that are only named.

use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use lamph_io::{
    Bar, Cause, Context, MatrixFormat, MayHalt, Source, Table, TableOptions, read_diagrams,
    read_image, read_matrix, read_points,
};

fn read(name: &str, bytes: impl AsRef<[u8]>, options: &TableOptions) -> Result<Table, String> {
    let source = Source::read(name, bytes.as_ref(), &Context::default());
    source.and_then(|source| read_points(&source, options)).map_err(|error| error.to_string())
}

fn values(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<f64>, String> {
    read(name, bytes, &TableOptions::default()).map(|table| table.values)
}

fn data(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)).unwrap()
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn gzip_is_unpacked_whole_or_refused() {
    let expected = Ok(vec![1.0, 2.0, 3.0, 4.0]);
    let whole = gzip("x,y\n1,2\n3,4\n");
    assert_eq!(values("a", &whole), expected);
    assert_eq!(values("a", [gzip("x,y\n1,2\n"), gzip("3,4\n"), gzip("")].concat()), expected);
    assert_eq!(values("a", gzip("1,2\n".repeat(50_000))).unwrap().len(), 100_000);
    for len in 8..whole.len() {
        assert!(values("a", &whole[..len]).unwrap_err().contains("not a valid gzip file"), "{len}");
    }
    let bars = Source::read("d.pers.gz", &gzip("1 1.5\n")[..], &Context::default()).unwrap();
    assert_eq!(read_diagrams(&bars, 1).unwrap()[0].diagram[1], [Bar::new(1.0, 1.5)]);
}

#[test]
fn gzip_that_expands_too_far_is_refused_before_it_takes_memory() {
    let member = gzip(vec![b'1'; 10_000_000]);
    let context = Context::default().with_memory_budget(20 << 20);
    let open = |members| Source::read("a", &member.repeat(members)[..], &context).unwrap_err();
    assert!(open(3).is_out_of_memory());
    std::assert_matches!(open(401).cause, Cause::TooLarge { unit: "bytes", .. });
}

#[test]
fn a_workbook_is_read_as_its_csv_would_be() {
    let options = TableOptions { group_by: vec!["type".into()], ..TableOptions::default() };
    let table = read("a", data("cells.xlsx"), &options).unwrap();
    assert_eq!(table.values, [1200.5, 2.0, -3.0, 4.25, 7.0, 8.0]);
    assert_eq!((&*table.groups[0].key[0], table.lines.get(2)), ("B", Some(6)));

    let diagram = &read_diagrams(&Source::new("d", data("bars.xlsx")), 1).unwrap()[0].diagram;
    let bars: Vec<_> = diagram.bars().collect();
    assert_eq!(bars, [(0, Bar::new(0.0, f64::INFINITY)), (1, Bar::new(1.0, 1.5))]);

    let source = Source::new("m", data("upper.xlsx"));
    let matrix = read_matrix(&source, MatrixFormat::Square, &TableOptions::default()).unwrap();
    assert_eq!(matrix.names, ["a", "b", "c"]);
    let expected = lamph_io::DistanceMatrix::from_lower(vec![1.0, 2.0, 3.5]).unwrap();
    assert_eq!(matrix.into_distances().unwrap(), expected);
}

#[test]
fn several_sheets_are_a_question() {
    let sheet = |name: Option<&str>| {
        let options = TableOptions { sheet: name.map(String::from), ..TableOptions::default() };
        read("a", data("sheets.xlsx"), &options).map(|table| table.values)
    };
    assert!(sheet(None).unwrap_err().ends_with("\"One\", \"Two\", \"Dated\" with `sheet`"));
    assert_eq!(sheet(Some("two")), Ok(vec![3.0, 4.0]));
    assert!(sheet(Some("Three")).unwrap_err().contains("no sheet \"Three\""));
    assert!(sheet(Some("Dated")).unwrap_err().contains("line 4: column \"y\" is \"2026-05-01\""));
}

#[test]
fn every_kind_of_off_file_gives_its_vertices() {
    let expected = Ok(vec![0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.5]);
    for (name, text) in [
        ("a", "OFF\n3 1 0\n0 0 0 #v\n1 0 0\n0 1 0.5\n3 0 1 2\n"),
        ("a", "OFF3 0 0 #counts\n0 0 0 255 0 0\n1 0 0 0 255 0 255\n0 1 0.5 1 1 1\n"),
        ("a", "STOFF\n3 0 0\n0 0 0 .1 .2\n1 0 0 .3 .4\n0 1 0.5 .5 .6\n"),
        ("a", "3 1 0\n0 0 0\n1 0 0\n0 1 0.5\n3 0 1 2\n"),
        ("a.OFF", "3 0 0\n0 0 0\n1 0 0\n0 1 0.5\n"),
    ] {
        assert_eq!(values(name, text), expected, "{text}");
    }
    assert_eq!(values("a", "4OFF\n1 0 0\n1 2 3 4\n"), Ok(vec![1.0, 2.0, 3.0, 4.0]));
    assert!(values("a", "OFF\n1 0 0\n1 2 3 4\n").unwrap_err().contains("4 values where 3"));

    let bare = "3 0 0\n0 0 0\n1 0 0\n0 1 0.5\n";
    assert!(values("a.txt", bare).unwrap_err().contains("line 1: this row counts the others"));
    let header = |header| TableOptions { header: Some(header), ..TableOptions::default() };
    assert_eq!(read("a.txt", bare, &header(true)).map(|table| table.values), expected);
    assert_eq!(read("a.txt", bare, &header(false)).unwrap().rows(), 4);
}

#[test]
fn a_molecule_gives_its_atoms() {
    let water = "O 0 0 0.1\nH 0.76 0 -0.5\nH -0.76 0 -0.5\n";
    let expected = Ok(vec![0.0, 0.0, 0.1, 0.76, 0.0, -0.5, -0.76, 0.0, -0.5]);
    for comment in ["", "1 2 3 4", "Lattice=\"5 0 0 0 5 0 0 0 5\" Properties=species:S:1:pos:R:3"] {
        assert_eq!(values("a", format!("3\n{comment}\n{water}")), expected);
    }
    let numbered = water.replace('O', "8").replace('H', "1").replace('\n', " 0.3\r\n");
    assert_eq!(values("a", format!(" 3\r\nwater\r\n{numbered}")), expected);
    assert_eq!(values("a", format!("3\nwater\n{water}").replace('\n', "\r")), expected);
    let keep = vec!["element=H".parse().unwrap()];
    let options = TableOptions { keep, ..TableOptions::default() };
    assert_eq!(read("a", format!("3\n\n{water}"), &options).unwrap().lines.get(0), Some(4));
    assert!(values("a", format!("3\n\n{water}").repeat(2)).unwrap_err().contains("one frame"));
    assert!(values("a", format!("4\n\n{water}")).unwrap_err().contains("after 3 of 4 atoms"));
}

#[test]
fn a_table_of_pixels_is_told_from_a_signal_and_a_bitmap() {
    let image = |text: &str, columns: &[&str]| {
        let columns = columns.iter().map(|&name| name.to_owned()).collect();
        let options = TableOptions { columns, ..TableOptions::default() };
        read_image(&Source::new("i", text), &options).map_err(|error| error.to_string())
    };
    let bitmap = image(&"2 3 2 0 1 2 3 4 5".replace(' ', "\n"), &[]).unwrap();
    assert_eq!((bitmap.shape, bitmap.values), (vec![2, 3], vec![0.0, 1.0, 2.0, 3.0, 4.0, 5.0]));
    assert!(image(&"2 2 2 5 -1 5 5".replace(' ', "\n"), &[]).unwrap_err().contains("Perseus"));
    for text in ["time,v\n0.1,5\n0.2,7\n0.3,6\n0.4,2\n", "0.1 5\n0.2 7\n0.3 6\n0.4 2\n"] {
        assert!(image(text, &[]).unwrap_err().contains("a time and a signal"), "{text}");
        assert_eq!(image(text, &["2"]).unwrap().values, [5.0, 7.0, 6.0, 2.0]);
        assert_eq!(image(text, &["all"]).unwrap().shape, [4, 2]);
    }
    assert_eq!(image(",V1,V2\n1,5,6\n2,7,8\n", &[]).unwrap().values, [5.0, 6.0, 7.0, 8.0]);
}

#[test]
fn a_format_that_is_not_read_is_named_with_its_remedy() {
    let nifti = [&[0x5c, 1][..], &[0; 342], b"n+1\0"].concat();
    for (bytes, expected) in [
        (&b"PAR1\x15\x04"[..], "a Parquet file cannot be read; convert it with pd.read_parquet"),
        (b"\x89HDF\r\n\x1a\n", "h5ad file cannot be read; save its array"),
        (&gzip(nifti), "a NIfTI volume cannot be read; convert it"),
        (b"BM\x46\0\0\0\0\0\0\0\x36\0", "a BMP image cannot be read; save it as TIFF"),
        (b"GIF89a\x01\0", "a GIF image"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "save it as .xlsx"),
        (b"[\n  [1, 2],\n  [3, 4]\n]", "a JSON file"),
        (b"1\0,\x002\0\n\0", "a file with NUL bytes"),
    ] {
        let error = values("a", bytes).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
    assert_eq!(values("a", "BMI,age\n20.5,30\n"), Ok(vec![20.5, 30.0]));
}

#[test]
fn names_are_read_in_the_encoding_that_excel_saved() {
    let (columns, group_by) = (vec!["Centroid X µm".into()], vec!["type".into()]);
    let options = TableOptions { columns, group_by, ..TableOptions::default() };
    for rows in [1, 3000] {
        let others = b"T,1,2\r\n".repeat(rows);
        let text =
            [b"type,Centroid X \xb5m,Centroid Y \xb5m\r\n", &others[..], b"N\xe9crose,3,4\r\n"];
        let table = read("a", text.concat(), &options).unwrap();
        assert_eq!((&*table.groups[0].key[0], table.row(rows)), ("Nécrose", &[3.0][..]));
    }
    for (encoding, name) in [
        (encoding_rs::WINDOWS_1252, "Area µm²"),
        (encoding_rs::WINDOWS_1252, "Größe"),
        (encoding_rs::SHIFT_JIS, "細胞の中心の座標"),
        (encoding_rs::WINDOWS_1251, "Координата центра клетки"),
    ] {
        let text = format!("{name},b\n1,2\n");
        let table = read("a", encoding.encode(&text).0, &TableOptions::default()).unwrap();
        assert_eq!(table.columns[0], name);
    }
}
