//! Known answers: small inputs of the kinds that break such programs, and GUDHI's diagrams.

use lamph::{
    Bar, Context, Diagram, DistanceMatrix, EdgeList, Error, Filter, Input, Neighbours, PointCloud,
    Settings,
};
use serde_json::Value;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| value.as_str().unwrap().parse().unwrap())
}

fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().unwrap().iter().map(number).collect()
}

fn rows(value: &Value) -> impl Iterator<Item = Vec<f64>> {
    value.as_array().unwrap().iter().map(numbers)
}

fn run(input: &Value) -> Result<Diagram, Error> {
    let (context, whole) =
        (Context::default(), |name: &str| input[name].as_u64().map(|value| value as usize));
    let filter = match (input["action"].as_str(), whole("k").map(Neighbours::Count)) {
        (Some("cknn"), Some(k)) => Filter::Cknn(k),
        (Some("alpha"), _) => Filter::Alpha,
        (_, Some(k)) => Filter::Dtm(k),
        _ => Filter::Rips,
    };
    let (max_dim, field) = (whole("max_dim").unwrap_or(1), whole("field").unwrap_or(2) as u32);
    let options =
        Settings { max_dim, field, threshold: input["threshold"].as_f64(), ..filter.into() };
    let input = if let Some(points) = input.get("points") {
        Input::Points(PointCloud::from_rows(rows(points))?)
    } else if let Some(matrix) = input.get("matrix") {
        Input::Matrix(DistanceMatrix::from_rows(rows(matrix))?, None)
    } else if let Some(upper) = input.get("values") {
        Input::Matrix(DistanceMatrix::from_upper(&numbers(upper))?, None)
    } else {
        let edges: Vec<_> = rows(&input["edges"])
            .map(|edge| (edge[0] as usize, edge[1] as usize, edge[2]))
            .collect();
        Input::Edges(EdgeList::new(whole("n").unwrap(), &edges, None, &context)?)
    };
    Ok(lamph::compute(input, &options, &context)?.diagram)
}

/// Sums may round differently in another program, which also gives bars of no real length.
fn assert_same(id: &str, found: &[Bar], expected: &Value) {
    let real = |bar: &Bar| bar.persistence() > 1e-14 * bar.birth;
    let near = |x: f64, y: f64| x == y || (x - y).abs() <= 1e-14 * x.min(y);
    let mut left: Vec<Bar> = found.iter().copied().filter(real).collect();
    for bar in rows(expected).map(|ends| Bar::new(ends[0], ends[1])).filter(real) {
        let twin =
            left.iter().position(|own| near(own.birth, bar.birth) && near(own.death, bar.death));
        left.swap_remove(twin.unwrap_or_else(|| panic!("{id}: {bar:?} is not in {found:?}")));
    }
    assert_eq!(left, [], "{id}");
}

/// What the message of each refused case must hold.
fn required(id: &str) -> &'static [&'static str] {
    match id {
        "nan-coordinate" => &["NaN", "row 2"],
        "infinite-coordinate" => &["non-finite", "row 1"],
        "ragged-points" => &["row 1", "length 3 instead of 2"],
        "asymmetric-matrix" => &["not symmetric", "(1,2)=2", "(2,1)=3"],
        "nonzero-diagonal" => &["diagonal", "(1,1)"],
        "correlation-matrix" => &["diagonal", "(0,0)"],
        "nan-distance" => &["NaN", "(1,2)"],
        "non-square-matrix" => &["not square", "2 x 3"],
        "conflicting-duplicate-edge" => &["(0,1)", "twice", "1 and 3"],
        "composite-field" => &["9", "prime"],
        "dtm-k-too-large" => &["k = 4", "3 points"],
        "dtm-k-zero" => &["k must be at least 1"],
        "condensed-length-not-triangular" => &["length 5", "n(n-1)/2"],
        _ => panic!("{id} should not be refused"),
    }
}

fn check(file: &str) -> usize {
    let cases: Vec<Value> = serde_json::from_str(file).unwrap();
    let is_diagram = |case: &&Value| {
        let kind = case["input"].get("action").unwrap_or(&case["op"]).as_str().unwrap();
        [
            "diagram_points",
            "diagram_matrix",
            "diagram_edges",
            "dtm",
            "cknn",
            "alpha",
            "condensed_matrix",
        ]
        .contains(&kind)
    };
    for case in cases.iter().filter(is_diagram) {
        let (id, expect) = (case["id"].as_str().unwrap(), &case["expect"]);
        match (run(&case["input"]), expect["dims"].as_object()) {
            (Err(error), _) => required(id)
                .iter()
                .for_each(|part| assert!(error.to_string().contains(part), "{id}: {error}")),
            (Ok(diagram), Some(dims)) => {
                assert_eq!(diagram.max_dim() + 1, dims.len(), "{id}");
                dims.iter()
                    .for_each(|(dim, bars)| assert_same(id, &diagram[dim.parse().unwrap()], bars));
            }
            (Ok(diagram), None) => {
                assert!(expect.get("error").is_none(), "{id} should be refused");
                assert!(diagram.bars().all(|(_, bar)| bar.birth < bar.death), "{id}");
            }
        }
    }
    cases.iter().filter(is_diagram).count()
}

#[test]
fn awkward_inputs() {
    assert_eq!(check(include_str!("../../../../fixtures/cases.json")), 38);
}

#[test]
fn rips_dtm_and_alpha_agree_with_gudhi() {
    assert_eq!(check(include_str!("../../../../fixtures/diagrams.json")), 24);
}
