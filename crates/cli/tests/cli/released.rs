//! What version 0.1.0 stored still opens, and gives the same numbers.

use std::fs;

use lamph::{Computed, Context};
use lamph_io::{Source, read_diagrams};

use crate::Sandbox;

fn released() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in
        fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/released")).unwrap()
    {
        let file = file.unwrap();
        sandbox.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    sandbox
}

fn read(sandbox: &Sandbox, name: &str) -> Vec<Computed> {
    read_diagrams(&Source::open(&sandbox.path(name), &Context::default()).unwrap(), 1).unwrap()
}

#[test]
fn diagrams_open_whole_and_are_computed_the_same_again() {
    let sandbox = released();
    for (file, input) in [
        ("diagram.csv", "points.csv"),
        ("diagram.pers", "points.csv"),
        ("diagram.json", "points.csv"),
        ("diagram.bin", "points.csv"),
        ("cycles.json", "points.csv --cycles"),
        ("batch.csv", "groups.csv --group-by part"),
        ("batch.json", "groups.csv --group-by part"),
    ] {
        sandbox.run(&format!("diagram {input} -o new-{file}")).output();
        let mut new = read(&sandbox, &format!("new-{file}"));
        // That is all that format version 1 does not record.
        for record in new.iter_mut().filter_map(|one| one.provenance.as_mut()) {
            record.asked = None;
        }
        let old = read(&sandbox, file);
        assert_eq!(old, new, "{file}");
        assert_eq!(old[0].provenance.is_some(), file.ends_with("json") || file.ends_with("bin"));
        assert_eq!(old[0].generators.is_some(), file == "cycles.json");
        sandbox.run(&format!("distance {file} new-{file}")).output();
    }
    for file in ["diagram.csv", "diagram.pers", "batch.csv"] {
        assert_eq!(sandbox.read(file), sandbox.read(&format!("new-{file}")));
    }
}

#[test]
fn distances_and_features_are_the_same() {
    let sandbox = released();
    for batch in ["batch.csv", "batch.json"] {
        assert_eq!(
            sandbox.run(&format!("distance {batch}")).output(),
            sandbox.read("distances.csv")
        );
        for kind in ["betti", "landscape", "silhouette", "entropy", "image", "histogram"] {
            let found =
                sandbox.run(&format!("vectorize {batch} --model model-{kind}.json")).output();
            let expected = sandbox.read(&format!("features-{kind}.csv"));
            let cells = |table: &str| Vec::from_iter(table.split([',', '\n']).map(str::to_owned));
            assert_eq!(cells(&found).len(), cells(&expected).len());
            for (found, expected) in cells(&found).into_iter().zip(cells(&expected)) {
                // Images and entropies can differ between CPUs in their last digits.
                let is_near = |(x, y): (f64, f64)| (x - y).abs() <= 1e-14 * y.abs().max(1.0);
                let numbers = found.parse().ok().zip(expected.parse().ok());
                let may_round = ["image", "entropy"].contains(&kind);
                assert!(found == expected || may_round && numbers.is_some_and(is_near), "{kind}");
            }
        }
    }
    sandbox.run("plot distances.csv --kind mds").output();
}
