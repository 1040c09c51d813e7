//! The six layers, the runtime below them and the two crates above form a strict stack.

use std::process::Command;

use serde_json::Value;

const LAYERS: [&str; 9] = [
    "runtime",
    "geometry",
    "kernels",
    "filtrations",
    "persistence",
    "vectorization",
    "metrics",
    "pipeline",
    "statistics",
];

#[test]
fn a_layer_depends_only_on_those_before_it() {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let names = LAYERS.map(|layer| format!("lamph-{layer}"));
    for (height, name) in names.iter().enumerate() {
        let package = metadata["packages"]
            .as_array()
            .unwrap()
            .iter()
            .find(|package| package["name"] == *name);
        // This list has dependencies of every kind: normal, build and development.
        for dependency in package.expect(name)["dependencies"].as_array().unwrap() {
            let other = dependency["name"].as_str().unwrap().to_owned();
            assert!(
                !other.starts_with("lamph") || names[..height].contains(&other),
                "{name} depends on {other}"
            );
        }
    }
}
