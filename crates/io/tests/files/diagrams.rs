//! Diagrams out and in again, and what else is written.

use lamph_io::DiagramFormat::{Bincode, Csv, Json, Pers};
use lamph_io::{Computed, Source, read_diagrams, safe_file_name, write_diagram, write_named};
use lamph_persistence::{Bar, Diagram};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::written;

fn read(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Vec<Computed>, String> {
    read_diagrams(&Source::new(name, bytes), 1).map_err(|error| error.to_string())
}

fn bars(record: &Computed) -> Vec<(usize, f64, f64)> {
    record.diagram.bars().map(|(dim, bar)| (dim, bar.birth, bar.death)).collect()
}

fn diagrams() -> impl Strategy<Value = Diagram> {
    use proptest::num::f64::{INFINITE, NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    let any = POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO | INFINITE;
    let end =
        prop_oneof![any, (0..4).prop_map(f64::from), (0..3000).prop_map(|n| f64::from(n) / 1e3)];
    let bar = (end.clone(), end).prop_map(|(a, b)| Bar::new(a.min(b), a.max(b)));
    let dimensions = prop::collection::vec(prop::collection::vec(bar, 0..4), 1..4);
    dimensions.prop_map(|dimensions| Diagram::new(dimensions).unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        cases: 1000,
        ..Default::default()
    })]

    #[test]
    fn every_format_reads_back_exactly(diagram in diagrams()) {
        let mut record = Computed::from(diagram);
        let settings = serde_json::json!({
            "filtration": "lambda", "seed": u64::MAX, "max_dim": record.diagram.max_dim(),
            "input": "points", "size": 3, "psi": 2, "defaults": ["psi"],
        });
        record.provenance = serde_json::from_value(settings).unwrap();
        for format in [Csv, Json, Pers, Bincode] {
            let back = read("-", written(|out| write_diagram(out, &record, format))).unwrap();
            prop_assert_eq!(bars(&back[0]), bars(&record));
            if matches!(format, Json | Bincode) {
                prop_assert_eq!(&back[0], &record);
            }
        }
    }

    #[test]
    fn names_read_back_exactly(
        named in prop::collection::btree_map("[-+=@'#\",;\t\n `aé0-2.]{1,5}", diagrams(), 1..4)
    ) {
        let records = named.into_iter().map(|(name, diagram)| {
            let mut record = Computed::from(diagram);
            record.name = Some(name);
            record
        });
        let records: Vec<_> = records.collect();
        let summary =
            |all: &[Computed]| all.iter().map(|r| (r.name.clone(), bars(r))).collect::<Vec<_>>();
        for format in [Csv, Json] {
            let back = read("-", written(|out| write_named(out, &records, format))).unwrap();
            prop_assert_eq!(summary(&back), summary(&records));
        }
    }
}

#[test]
fn the_diagrams_of_other_programs() {
    let expected = [(0, 0.0, f64::INFINITY), (1, 1.0, 1.5)];
    let ripser = "value range: [1,1.5]\ndistance matrix with 4 points\n\
                  persistence intervals in dim 0:\n [0, )\npersistence intervals in dim 1:\n [1,1.5)\n";
    let spreadsheet = "Birth;Death;Dimension\r\n0;inf;0\r\n1;1,5;1\r\n";
    for text in [ripser, spreadsheet, "# GUDHI\n2 0 0 inf\n2  1 1 1.5\n", "1 1 1.5\n0 0 inf\n"] {
        assert_eq!(bars(&read("d.txt", text).unwrap()[0]), expected, "{text}");
    }
    assert_eq!(bars(&read("d.pers", "1 1.5\n").unwrap()[0]), expected[1..]);
}

#[test]
fn the_dimension_is_found_under_any_usual_name_or_asked_for() {
    let expected = [(0, 0.0, 10.0), (1, 1.0, 2.0)];
    for name in ["homology_dimension", "degree", "H", "Homology degree"] {
        for dims in [["0", "1"], ["0.0", "1.0"], ["H0", "H1"]] {
            let text = format!("birth,death,{name}\n0,10,{}\n1,2,{}\n", dims[0], dims[1]);
            assert_eq!(bars(&read("d", text).unwrap()[0]), expected, "{name}");
        }
    }
    let question = read("d", "birth,death,k\n0,10,0\n1,2,1\n").unwrap_err();
    assert!(question.contains("column \"k\" may be the homology dimension"), "{question}");
    let plain = read("d", ",birth,death,persistence,cell\n0,1,2,1,77\n").unwrap();
    assert_eq!(bars(&plain[0]), expected[1..]);
}

#[test]
fn an_empty_pers_file_is_a_diagram_with_no_bars() {
    for text in ["", "# GUDHI\n\n"] {
        assert_eq!(bars(&read("d.pers", text).unwrap()[0]), []);
        assert!(read("d.csv", text).is_err());
    }
}

#[test]
fn points_are_not_taken_for_bars() {
    for text in ["x,y\n1,2\n3,4\n", "1,2\n3,4\n", "0 1 2\n1 3 4\n"] {
        assert!(read("p.csv", text).unwrap_err().contains("not a persistence diagram"), "{text}");
    }
    assert!(
        read("d", "dim,birth,death\n1,2,1\n").unwrap_err().contains("line 2: (2, 1) has its death")
    );
    assert!(
        read("d", "dim,birth,death\n1e9,1,2\n").unwrap_err().contains("more than 1000 dimensions")
    );
}

#[test]
fn names_stay_text() {
    assert_eq!(
        written(|out| lamph_io::write_row(out, ["=1+1", "a,\"b"], [-1.0, 0.1])),
        b"'=1+1,\"a,\"\"b\",-1,0.1\n"
    );
    let names = ["CD8+ T", "../up", "a/b", "a%2Fb", "NUL.x", "end."].map(safe_file_name);
    assert_eq!(names, ["CD8+ T", "%2E.%2Fup", "a%2Fb", "a%252Fb", "%4EUL.x", "end%2E"]);
}
