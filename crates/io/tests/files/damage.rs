//! Every reader, on truncated and damaged files: a result or an error, in little memory.

use std::path::Path;
use std::sync::LazyLock;

use lamph_io::{
    Computed, DiagramFormat, Error, MatrixFormat, Source, TableOptions, Triangle, read_diagrams,
    read_edges, read_image, read_matrix, read_model, read_npy, read_points, write_diagram,
};
use lamph_persistence::{Bar, Diagram};
use lamph_runtime::{Context, MayHalt};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::written;

static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let texts = [
        "Title\n\n,x,y,type\n0,1.5,2,\"a,\"\"b\"\n1,3,4e2,µ\n# note\n2,5,6,a\n",
        "x;y\r\nµm;µm\r\n1.200,5;2\r\n3;4,5\r\n",
        "# x y\n0 1 2\n1 2 0.5\n",
        "name,a,b\na,0,1\nb,1,0\n",
        "\n1,\n2,3,\n4,5,6\n",
        "2\nwater\nO 0 0 0\nH 1 0 0\n",
        "from,to,weight\na,b,1\nb,c,2\n",
        "nOFF\n2\n2 0 0\n1 2\n3 4\n",
        "persistence intervals in dim 0:\n [0, )\n [0,1)\n",
        "name,dim,birth,death\na,0,0,inf\nb,1,1,2\n",
    ];
    let record =
        Computed::from(Diagram::new(vec![vec![Bar::new(0.0, f64::INFINITY); 2]; 2]).unwrap());
    let formats = [DiagramFormat::Json, DiagramFormat::Pers, DiagramFormat::Bincode];
    let dipha = [8_067_171_840_u64, 7, 2, 0, 1 << 62, 1 << 62, 0].map(u64::to_le_bytes).concat();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension != "py"));
    paths.sort();
    (texts.into_iter().map(Vec::from).chain([dipha]))
        .chain(formats.map(|format| written(|out| write_diagram(out, &record, format))))
        .chain(paths.iter().map(|path| std::fs::read(path).unwrap()))
        .collect()
});

/// Runs every reader, and returns the errors.
fn read_every_way(bytes: &[u8]) -> Vec<Error> {
    let context = Context::default().with_memory_budget(500 << 20);
    let source = Source::read("damaged", bytes, &context).unwrap();
    let options = TableOptions::default();
    let grouped =
        TableOptions { group_by: vec!["1".into()], header: Some(true), ..options.clone() };
    let layouts = [Triangle::Lower, Triangle::Upper].map(MatrixFormat::Condensed).into_iter();
    let layouts = layouts.chain([MatrixFormat::Square, MatrixFormat::Dipha, MatrixFormat::Binary]);
    let others = [
        read_points(&source, &options).map(|table| table.lookalike()).err(),
        read_points(&source, &grouped).err(),
        read_edges(&source, &options).err(),
        read_image(&source, &options).err(),
        read_npy(&source).err(),
        read_diagrams(&source, 1).err(),
        read_model(&source).err(),
    ];
    layouts
        .map(|format| read_matrix(&source, format, &options).err())
        .chain(others)
        .flatten()
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        cases: 20_000,
        ..Default::default()
    })]

    #[test]
    fn damage_gives_an_error_with_its_place(
        file: Index,
        cut: Option<Index>,
        edits in prop::collection::vec((any::<Index>(), prop_oneof![
            any::<u8>(),
            prop::sample::select(b"\xff\0\n\r\t \",;#.-019".to_vec()),
        ], 0..3), 0..4),
    ) {
        let mut bytes = file.get(&FILES).clone();
        for (place, byte, kind) in edits {
            let at = place.index(bytes.len());
            match kind {
                0 => bytes[at] = byte,
                1 => bytes.insert(at, byte),
                _ => _ = bytes.remove(at),
            }
        }
        bytes.truncate(cut.map_or(bytes.len(), |cut| cut.index(bytes.len())));
        let lines = bytes.iter().filter(|byte| b"\r\n".contains(byte)).count() + 1;
        for error in read_every_way(&bytes) {
            prop_assert!(error.halt().is_none(), "{error}");
            prop_assert!(error.line.is_none_or(|line| (1..=lines).contains(&line)), "{error}");
            prop_assert!(error.to_string().starts_with("damaged"));
        }
    }
}

#[test]
fn no_truncated_binary_file_is_misread() {
    let options = TableOptions::default();
    for bytes in FILES.iter().filter(|bytes| str::from_utf8(bytes).is_err()) {
        let whole = read_image(&Source::new("whole", &bytes[..]), &options).ok();
        for len in 8..bytes.len() {
            let source = Source::new("cut", &bytes[..len]);
            assert!(read_diagrams(&source, 1).is_err());
            // What follows the last pixel may be lost without harm.
            if let Ok(image) = read_image(&source, &options) {
                assert_eq!(Some(image), whole, "{len} of {} bytes", bytes.len());
            }
        }
    }
}

#[test]
fn a_file_beyond_the_budget_is_refused() {
    let context = Context::default().with_memory_budget(5 << 20);
    assert!(Source::read("endless", std::io::repeat(b'1'), &context).unwrap_err().halt().is_some());
    let source = Source::read("long", "1,2\n".repeat(400_000).as_bytes(), &context).unwrap();
    assert!(read_points(&source, &TableOptions::default()).unwrap_err().halt().is_some());
}

#[test]
fn a_stream_of_any_length_is_read_whole() {
    // The portions of a stream end after 1, 65,537 and 131,074 bytes.
    for len in [1, 2, 65_536, 65_537, 65_538, 131_074, 131_075] {
        let text = format!("{}7", "\n".repeat(len - 1));
        let source = Source::read("stream", text.as_bytes(), &Context::default()).unwrap();
        let table = read_points(&source, &TableOptions::default()).unwrap();
        assert_eq!(table.values, [7.0]);
        assert_eq!(table.lines.get(0), Some(len));
    }
}

#[test]
fn a_source_holds_its_share_of_the_budget_until_it_is_dropped() {
    let context = Context::default().with_memory_budget(100_000);
    let read = || Source::read("stream", &[b'1'; 60_000][..], &context);
    let first = read().unwrap();
    assert!(read().unwrap_err().is_out_of_memory());
    drop(first);
    read().unwrap();
}

#[test]
fn the_diagrams_of_one_file_are_counted_together() {
    let context = Context::default().with_memory_budget(1 << 20);
    let read = |text: String| read_diagrams(&Source::read("many", text.as_bytes(), &context)?, 1);
    let json = |count| r#"{"max_dim":1000,"bars":[]}"#.repeat(count);
    let csv = |count| {
        let rows: String = (0..count).map(|name| format!("d{name},1000,0,1\n")).collect();
        format!("name,dim,birth,death\n{rows}")
    };
    for file in [json as fn(usize) -> String, csv] {
        assert_eq!(read(file(2)).unwrap().len(), 2);
        assert!(read(file(100)).unwrap_err().is_out_of_memory());
    }
}
