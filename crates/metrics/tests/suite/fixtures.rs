//! Known answers: the shared cases, and values from GUDHI and POT.

use lamph_metrics::{Ground, Metric, Transport};
use lamph_persistence::Bar;
use lamph_runtime::Context;
use serde_json::Value;

use crate::common::{Plain, close};

fn read(name: &str) -> Value {
    let path = format!("{}/../../fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().unwrap().iter()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| value.as_str().unwrap().parse().unwrap())
}

fn bars(value: &Value) -> Vec<Bar> {
    list(value).map(|bar| Bar::new(number(&bar[0]), number(&bar[1]))).collect()
}

#[test]
fn the_cases_that_broke_other_tools() {
    let mut checked = 0;
    for case in list(&read("cases.json")) {
        let (id, input) = (&case["id"], &case["input"]);
        let (a, b) = (|| bars(&input["a"]), || bars(&input["b"]));
        let result = match case["op"].as_str().unwrap() {
            "bottleneck" => lamph_metrics::bottleneck(&a(), &b()),
            "wasserstein" => lamph_metrics::wasserstein(&a(), &b(), number(&input["order"])),
            _ => continue,
        };
        if let Some(expected) = case["expect"]["error"].as_str() {
            let message = result.unwrap_err().to_string().replace("its ", "");
            let cause = expected.split(',').next().unwrap();
            assert!(message.contains(cause), "{id}: {message}");
            assert!(message.contains("bar 0 of the first diagram"), "{id}: {message}");
        } else {
            let distance = result.unwrap();
            assert!(close(distance, number(&case["expect"]["value"])), "{id}: {distance}");
        }
        checked += 1;
    }
    assert!(checked >= 19);
}

/// Checks `distance` against each of the values that a case lists.
fn check_distances(case: &Value, distance: impl Fn(Metric) -> f64) {
    for entry in list(&case["distances"]) {
        let ground = if entry[0] == "euclidean" { Ground::Euclidean } else { Ground::Chebyshev };
        let found = distance(Plain { order: number(&entry[1]), ground }.metric());
        assert!(close(found, number(&entry[2])), "{found} is not {entry}");
    }
}

#[test]
fn diagram_distances_agree_with_gudhi() {
    for case in list(&read("distances.json")["diagrams"]) {
        let (a, b) = (bars(&case["a"]), bars(&case["b"]));
        check_distances(case, |metric| metric.distance(&a, &b, &Context::default()).unwrap());
    }
}

#[test]
fn grid_transport_agrees_with_pot() {
    for case in list(&read("distances.json")["grids"]) {
        let [a, b] = ["a", "b"].map(|name| list(&case[name]).map(number).collect::<Vec<_>>());
        // NumPy's last axis runs fastest.
        let shape = [1, 0].map(|axis| number(&case["shape"][axis]) as usize);
        let spacing = [1, 0].map(|axis| number(&case["spacing"][axis]));
        check_distances(case, |metric| {
            let transport = Transport::on_grid(metric, shape, spacing).unwrap();
            transport.distance(&a, &b, &Context::default()).unwrap()
        });
    }
}
